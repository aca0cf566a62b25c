//! Running the command line in a folder of its own.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::Stdio,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::dragoman;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

/// Runs a command line from the repository's root.
pub fn run(line: &str) -> Ran {
    run_in(&in_repository(""), line, b"")
}

fn run_in(folder: &Path, line: &str, stdin: &[u8]) -> Ran {
    let mut command = dragoman(&line.split_whitespace().collect::<Vec<_>>());
    let mut child = command
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(stdin).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), stdout, stderr }
}

/// Compares with a file in the repository, or rewrites that when `UPDATE_GOLDEN` is set.
#[track_caller]
pub fn assert_golden(path: &str, actual: &str) {
    if env::var_os("UPDATE_GOLDEN").is_some() {
        fs::write(in_repository(path), actual).unwrap();
    }
    let expected = read(path);
    assert!(
        expected == actual,
        "{path} is stale; UPDATE_GOLDEN=1 cargo test rewrites it\n{}",
        similar::TextDiff::from_lines(expected.as_str(), actual).unified_diff()
    );
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe("", line)
    }

    pub fn pipe(&self, stdin: impl AsRef<[u8]>, line: &str) -> Ran {
        run_in(self.0.path(), line, stdin.as_ref())
    }
}

impl Ran {
    /// What it printed, given that it succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) -> Self {
        assert!(self.code == code && self.stderr.contains(cause), "expected {code} and {cause:?}: {self:#?}");
        self
    }
}
