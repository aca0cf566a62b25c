//! Bytes to text: UTF-8, or the UTF-16 that PowerShell writes, with or without a byte order mark.

use std::borrow::Cow;

#[derive(Debug, thiserror::Error)]
#[error("not UTF-8 or UTF-16 text; save it as UTF-8")]
pub(crate) struct NotText {
    /// The line of the first bad byte.
    pub line: u64,
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // YAML and JSON begin with ASCII, so a zero byte there tells the byte order.
        [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest)
            .map(Cow::Borrowed)
            .map_err(|error| NotText { line: line_after(rest.get(..error.valid_up_to()).unwrap_or_default()) }),
    }
}

/// The number of the line that follows these bytes' last line break.
pub(super) fn line_after(bytes: &[u8]) -> u64 {
    bytes.iter().map(|byte| u64::from(*byte == b'\n')).sum::<u64>() + 1
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, str>, NotText> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let character = character.map_err(|_| NotText { line: line_after(text.as_bytes()) })?;
        text.push(character);
    }
    if odd_byte.is_empty() { Ok(text.into()) } else { Err(NotText { line: line_after(text.as_bytes()) }) }
}
