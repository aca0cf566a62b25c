//! CEL that YAML takes for something else.

use crate::input::{Fault, Source, yaml};

const ADVICE: &str = "put the expression in double quotes, since YAML reads a leading `!` and any ` : ` in its own way";

/// Each expression of which YAML has dropped the start. Such a profile may load, and then means something else.
pub(crate) fn dropped_starts(source: &Source) -> impl Iterator<Item = Fault> {
    let fault = |line| Fault { line: Some(line), ..Fault::in_file(&source.name, ADVICE) };
    yaml::tagged_lines(&source.text).into_iter().map(fault)
}

/// The fault, with advice if it is on a line that looks like unquoted CEL.
pub(super) fn advised(mut fault: Fault, source: &Source) -> Fault {
    let line = fault.line.and_then(|line| source.text.lines().nth(usize::try_from(line).ok()?.checked_sub(1)?));
    let unquoted = line.and_then(|line| line.split('"').next()).unwrap_or_default();
    let is_cel = [": !", "- !", "[!"].iter().any(|start| unquoted.contains(start))
        || unquoted.contains(" ? ") && unquoted.contains(" : ");
    if is_cel && !fault.cause.contains("quote") {
        fault.cause += &format!("; {ADVICE}");
    }
    fault
}
