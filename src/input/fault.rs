use std::{fmt, sync::Arc};

/// Something wrong in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct Fault {
    pub file: Arc<str>,
    pub line: Option<u64>,
    pub cause: String,
}

impl Fault {
    pub fn in_file(file: &str, cause: impl fmt::Display) -> Self {
        Self { file: file.into(), line: None, cause: cause.to_string() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}
