//! Reading a field as a type.

use serde_json::Number;

use super::Field;
use crate::{Result, cost, json::document::Content};
impl<'a> Field<'a> {
    /// Reads a string.
    pub fn str(self) -> Result<Option<&'a str>> {
        self.read("a string", Self::as_str)
    }

    /// Reads a string, taking an empty one as absent, as Kubernetes does for names.
    pub fn name(self) -> Result<Option<&'a str>> {
        Ok(self.str()?.filter(|name| !name.is_empty()))
    }

    /// Reads a name that an answer may repeat many times, and so must be of a length that Kubernetes allows.
    pub(crate) fn identifier(self) -> Result<Option<&'a str>> {
        match self.name()? {
            Some(name) if name.len() > 317 => Err(self.expected("a name of at most 317 bytes")),
            name => Ok(name),
        }
    }

    /// Reads a boolean.
    pub fn bool(self) -> Result<Option<bool>> {
        self.read("true or false", Self::as_bool)
    }

    /// Reads a whole number.
    pub fn int(self) -> Result<Option<i64>> {
        self.read("a whole number", Self::as_int)
    }

    /// Reads a count: a whole number from 0 up, within Kubernetes' 32 bits.
    pub fn count(self) -> Result<Option<i32>> {
        self.read("a whole number from 0 to 2147483647", |field| {
            i32::try_from(field.as_int()?).ok().filter(|count| *count >= 0)
        })
    }

    /// The items of a list; none if it is absent.
    pub fn items(self) -> Result<impl Iterator<Item = Field<'a>> + Clone> {
        self.read("a list", |field| field.is_list().then_some(()))?;
        Ok(self.children().map(|(_, item)| item))
    }

    /// The keys and values of an object; none if it is absent.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a str, Field<'a>)> + Clone> {
        self.read("an object", |field| field.is_object().then_some(()))?;
        Ok(self.children())
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        match self.content()? {
            Content::String(text) if cost::spend_bytes(text.len()) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        match self.content()? {
            Content::Bool(value) => Some(*value),
            _ => None,
        }
    }

    pub(crate) fn as_number(self) -> Option<&'a Number> {
        match self.content()? {
            Content::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A whole number, even if it was written as `2.0`.
    pub(crate) fn as_int(self) -> Option<i64> {
        let number = self.as_number()?;
        number.as_i64().or_else(|| whole(number.as_f64()?))
    }

    fn read<T>(self, wanted: &str, convert: impl FnOnce(Self) -> Option<T>) -> Result<Option<T>> {
        if !self.reachable()?.exists() {
            return Ok(None);
        }
        convert(self).map(Some).ok_or_else(|| self.expected(wanted))
    }
}

/// The integer that a float holds exactly, if any.
pub(crate) fn whole(float: f64) -> Option<i64> {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    (float.fract() == 0.0 && float.abs() <= EXACT).then_some(float as i64)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::json::Document;

    #[test]
    fn a_count_is_whole_and_within_32_bits() {
        let count = |value: Value| Document::of(&value).root().count().ok();
        assert_eq!(count(json!(2.0)), Some(Some(2)));
        for bad in [json!(-1), json!(2.5), json!(2_147_483_648_i64), json!("2"), json!(1e300)] {
            assert_eq!(count(bad), None);
        }
    }
}
