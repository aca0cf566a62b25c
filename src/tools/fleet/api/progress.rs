//! A count on the terminal while a long read goes on.

use std::io::{self, IsTerminal, Write};

use crate::error::excerpt;

pub(super) struct Progress {
    action: Option<String>,
    count: usize,
}

impl Progress {
    pub fn start(action: &str) -> Self {
        let action = io::stderr().is_terminal().then(|| excerpt(action, 60).escape_debug().to_string());
        Self { action, count: 0 }
    }

    pub fn advance(&mut self, objects: usize) {
        self.count += objects;
        if let Some(action) = &self.action {
            let _ = write!(io::stderr(), "\r{action}: {}", self.count);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.action.is_some() {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
