//! Finding and reading files, folders and standard input.

use std::{
    collections::HashSet,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{Fault, Source, text};

pub(super) struct Found {
    pub path: PathBuf,
    /// The user named its folder, and may not have meant the file.
    pub is_in_folder: bool,
}

/// Reads each path: `-` is standard input, and a folder stands for the YAML and JSON files below it.
pub(crate) fn read_sources(paths: &[PathBuf]) -> Result<Vec<Source>, Fault> {
    find(paths)?.iter().map(|file| read_file(&file.path)).collect()
}

pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Fault> {
    let mut files = Vec::new();
    let mut visited = HashSet::new();
    for path in paths {
        if path.is_dir() {
            walk(path, &mut visited, &mut files)?;
        } else {
            files.push(Found { path: path.clone(), is_in_folder: false });
        }
    }
    Ok(files)
}

pub(crate) fn read_file(path: &Path) -> Result<Source, Fault> {
    let (name, bytes) = if path.as_os_str() == "-" {
        let mut bytes = Vec::new();
        ("stdin".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.to_string_lossy(), fs::read(path))
    };
    let bytes = bytes.map_err(|error| Fault::in_file(&name, error))?;
    let text =
        text::decode(&bytes).map_err(|error| Fault { line: Some(error.line), ..Fault::in_file(&name, error) })?;
    Ok(Source::new(&name, text))
}

fn walk(folder: &Path, visited: &mut HashSet<PathBuf>, files: &mut Vec<Found>) -> Result<(), Fault> {
    let fault = |error| Fault::in_file(&folder.to_string_lossy(), error);
    // Links may lead in a circle.
    if !visited.insert(folder.canonicalize().map_err(fault)?) {
        return Ok(());
    }
    let mut entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(fault)?;
    entries.sort_by_key(fs::DirEntry::file_name);
    // Hidden entries are editors' scratch files, and the `..data` behind a ConfigMap's links.
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry.path();
        if path.is_dir() {
            walk(&path, visited, files)?;
        } else if path
            .extension()
            .is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
        {
            files.push(Found { path, is_in_folder: true });
        }
    }
    Ok(())
}
