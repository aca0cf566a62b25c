//! Reading profiles from their files.

use std::thread;

use super::{compile::Compiled, quoting::advised};
use crate::input::{Fault, Parsed, Source};

/// Each built-in profile's file and text.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/profiles.rs"));

/// The kind of a document with test cases.
pub(crate) const CASES_KIND: &str = "ProfileTest";

pub(crate) struct Loaded {
    pub compiled: Compiled,
    pub parsed: Parsed,
}

pub(crate) fn built_in_sources() -> Vec<Source> {
    BUILT_IN.iter().map(|(file, text)| Source::new(file, *text)).collect()
}

pub(crate) fn load(sources: &[Source]) -> Result<Vec<Loaded>, Fault> {
    let mut loaded = Vec::new();
    for source in sources {
        let documents = source.documents().map_err(|fault| advised(fault, source))?;
        // It may be caught halfway through being written, and its kind would fall back on another's answers.
        if documents.is_empty() {
            return Err(Fault::in_file(&source.name, "is empty; write a profile in it, or remove it"));
        }
        for parsed in documents.into_iter().filter(is_meant_as_profile) {
            let compiled = Compiled::new(parsed.decode()?).map_err(|mistake| mistake.located(&parsed))?;
            loaded.push(Loaded { compiled, parsed });
        }
    }
    Ok(loaded)
}

/// The CEL parser recurses deeply: 15 nested parentheses overflow a usual stack in a debug build.
pub(crate) fn with_deep_stack<T: Send>(load: impl FnOnce() -> Result<T, Fault> + Send) -> Result<T, Fault> {
    thread::scope(|scope| {
        let loader = thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, load);
        loader
            .map_err(|error| Fault::in_file("profiles", error))?
            .join()
            .unwrap_or_else(|_| Err(Fault::in_file("profiles", "the parser failed")))
    })
}

/// Test cases and other projects' objects may lie beside profiles. Anything else must be one.
fn is_meant_as_profile(parsed: &Parsed) -> bool {
    let api_version = parsed.value.get("apiVersion").and_then(|version| version.as_str());
    let is_foreign =
        api_version.is_some_and(|version| !version.starts_with("dragoman")) && parsed.value.get("target").is_none();
    !is_foreign && parsed.kind() != Some(CASES_KIND)
}
