//! Bytes to text: UTF-8, or what a byte order mark announces, such as the UTF-16 that PowerShell writes.

use std::borrow::Cow;

#[derive(Debug, thiserror::Error)]
#[error("not UTF-8 text; save it as UTF-8")]
pub(crate) struct NotText {
    /// The line of the first bad byte.
    pub line: u64,
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => Err(NotText { line: 1 + line_breaks(text.split('\u{fffd}').next().unwrap_or_default()) }),
    }
}

pub(super) fn line_breaks(text: &str) -> u64 {
    text.matches('\n').count() as u64
}
