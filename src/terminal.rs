//! Text that is safe to show: nothing in it can steer a terminal, forge a line, or reorder what stands around it.

use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, Write},
};

/// The C0 and C1 controls, the bidirectional controls, the separators of lines, and the marks that hide text.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
        )
}

/// A control other than those that lay out a text of many lines.
pub(crate) fn is_stray_control(character: char) -> bool {
    is_control(character) && !matches!(character, '\n' | '\t')
}

/// One line for people, with its controls spelt out.
pub(crate) fn printable(text: impl Display) -> String {
    let mut printable = String::new();
    for character in text.to_string().chars() {
        if is_control(character) { printable.extend(character.escape_default()) } else { printable.push(character) }
    }
    printable
}

/// Writes stray controls as `\u202e`, which JSON and YAML read back as the same text between double quotes.
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(is_stray_control) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_stray_control(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// A remark on stderr, which is no part of a command's result.
pub(crate) fn inform(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}
