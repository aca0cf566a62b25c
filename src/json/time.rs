//! Times and durations, as Go writes them.

use serde_json::Value;
use time::{OffsetDateTime, format_description::well_known::Rfc3339};

use super::Field;
use crate::Result;

/// A time that orders by the instant and is written back as it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time<'a> {
    unix_nanos: i128,
    text: &'a str,
}

impl<'a> Time<'a> {
    /// Reads a time as Kubernetes writes it.
    pub fn read(field: Field<'a>) -> Result<Option<Self>> {
        let Some(text) = field.name()? else { return Ok(None) };
        let instant =
            OffsetDateTime::parse(text, &Rfc3339).map_err(|_| field.expected("a time such as 2026-01-31T12:00:00Z"))?;
        Ok(Some(Self { unix_nanos: instant.unix_timestamp_nanos(), text }))
    }
}

impl From<Time<'_>> for Value {
    fn from(time: Time<'_>) -> Self {
        time.text.into()
    }
}

/// The length of a duration such as `1h2m3.5s`. It is negative where a clock was skewed.
pub(crate) fn seconds(duration: &str) -> Option<f64> {
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut rest = duration.strip_prefix(['+', '-']).unwrap_or(duration);
    if rest == "0" {
        return Some(0.0);
    }
    let mut total = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at_checked(rest.find(|character| !is_numeric(character))?)?;
        let (unit, after) = after.split_at_checked(after.find(is_numeric).unwrap_or(after.len()))?;
        // Go takes both the micro sign and the Greek letter.
        let unit = humantime::parse_duration(&format!("1{}", unit.replace(['µ', 'μ'], "u"))).ok()?;
        *total.get_or_insert(0.0) += number.parse::<f64>().ok()? * unit.as_secs_f64();
        rest = after;
    }
    total.map(|total| if duration.starts_with('-') { -total } else { total })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;

    #[test]
    fn times_order_by_instant_across_zones_from_the_first_year_to_the_last() {
        let times = json!([
            "0000-01-01T00:00:00+01:00",
            "0001-01-01T00:00:00Z",
            "2026-01-01T12:00:00+02:00",
            "2026-01-01T11:00:00.000000001Z",
            "9999-12-31T23:59:59Z",
            "9999-12-31T23:59:59-08:00",
        ]);
        let document = Document::of(&times);
        assert!(document.root().items().unwrap().map(|item| Time::read(item).unwrap().unwrap()).is_sorted());
    }

    #[test]
    fn every_duration_that_go_reads_is_read() {
        for (text, expected) in [
            ("0", 0.0),
            ("-1.25s", -1.25),
            ("+.5m", 30.0),
            ("1.5h30m", 7200.0),
            ("1s1m", 61.0),
            ("2.s", 2.0),
            ("500000µs", 0.5),
            ("500000μs", 0.5),
            ("-2562047h", -9_223_369_200.0),
            ("1d 2h", 93_600.0),
        ] {
            assert_eq!(seconds(text), Some(expected), "{text}");
        }
        assert_eq!(["", "-", "5", "s", "1x", "1..2s", "1s2"].map(seconds), [None; 7]);
    }
}
