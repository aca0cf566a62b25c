use std::fmt;

use serde_json::Value;

use crate::json::{Path, Step};

const WIDTH: usize = 118;

/// YAML written by hand, since no serializer keeps comments.
#[derive(Default)]
pub(super) struct Text(pub String);

impl Text {
    pub fn line(&mut self, line: impl fmt::Display) {
        self.0 += &format!("{line}\n");
    }

    /// Prose, in lines that fit a screen.
    pub fn comment(&mut self, comment: &str) {
        self.indented_comment("", comment);
    }

    pub fn indented_comment(&mut self, indent: &str, comment: &str) {
        let mut lines: Vec<String> = Vec::new();
        for word in comment.split_whitespace() {
            match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(format!("{indent}# {word}")),
            }
        }
        lines.iter().for_each(|line| self.line(line));
    }

    /// CEL after a key or a dash. A long one gets a line for each alternative, and goes on below after an `&&`.
    pub fn expression(&mut self, lead: &str, expression: &str) {
        if lead.len() + quoted(expression).len() < WIDTH {
            return self.line(format_args!("{lead} {}", quoted(expression)));
        }
        let mut lines: Vec<String> = Vec::new();
        for term in expression.split_inclusive(" || ").flat_map(|alternative| alternative.split_inclusive(" && ")) {
            match lines.last_mut().filter(|line| !line.ends_with(" || ") && line.len() + term.len() < WIDTH - 4) {
                Some(line) => *line += term,
                None => lines.push(term.to_owned()),
            }
        }
        self.line(format_args!("{lead} >-"));
        lines.iter().for_each(|line| self.line(format_args!("    {}", line.trim_end())));
    }

    /// One line that is valid by itself once its `#` is gone.
    pub fn suggestion(&mut self, line: impl fmt::Display) {
        self.line(format_args!("# {line}"));
    }

    pub fn gap(&mut self) {
        if !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    /// `key: item`, or a list; nothing without items.
    pub fn list(&mut self, key: &str, items: &[impl fmt::Display]) {
        let indent = " ".repeat(key.len() - key.trim_start().len());
        match items {
            [] => {}
            [item] => self.line(format_args!("{key}: {}", quoted(item))),
            _ if key.len() + flow(items).len() <= 100 => self.line(format_args!("{key}: {}", flow(items))),
            _ => {
                self.line(format_args!("{key}:"));
                items.iter().for_each(|item| self.line(format_args!("{indent}  - {}", quoted(item))));
            }
        }
    }
}

/// A scalar that reads back as this very text, in any position.
pub(super) fn quoted(text: impl fmt::Display) -> String {
    let text = text.to_string();
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-*/".contains(c));
    let is_keyword = ["true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf"]
        .contains(&text.to_ascii_lowercase().as_str());
    if is_word && !is_keyword { text } else { Value::from(text).to_string() }
}

pub(super) fn flow(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    format!("[{}]", items.into_iter().map(quoted).collect::<Vec<_>>().join(", "))
}

/// A string in CEL.
pub(super) fn literal(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || " ._-/".contains(c)) {
        format!("'{text}'")
    } else {
        Value::from(text).to_string()
    }
}

/// CEL that asks whether a string is one of these, if there are any.
pub(super) fn is_among(string: impl fmt::Display, values: &[impl AsRef<str>]) -> Option<String> {
    let literals: Vec<_> = values.iter().map(|value| literal(value.as_ref())).collect();
    (!values.is_empty()).then(|| format!("{string} in [{}]", literals.join(", ")))
}

/// Whether CEL can name a field after a dot.
pub(super) fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !["in", "true", "false", "null"].contains(&key)
}

/// CEL that reads the field at a path without wildcards, as an optional.
pub(super) fn optional(path: &Path) -> String {
    let mut keys = path.steps().iter().filter_map(Step::key).peekable();
    let root = keys.next_if(|first| ["spec", "status", "item"].contains(first)).unwrap_or("object");
    let steps = keys.map(|key| if is_identifier(key) { format!(".?{key}") } else { format!("[?{}]", literal(key)) });
    format!("{root}{}", steps.collect::<String>())
}
