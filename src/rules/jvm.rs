//! Memory sizes as Spark and Flink write them.

use crate::{Field, Result};

impl Field<'_> {
    /// Reads the bytes of a size such as `2g` or `512 MB`, in which every unit is binary. A plain number counts in
    /// units of `bare` bytes.
    pub fn jvm_bytes(self, bare: f64) -> Result<Option<f64>> {
        if !self.reachable()?.exists() {
            return Ok(None);
        }
        let bytes = match self.as_number() {
            Some(number) => number.as_f64().map(|number| number * bare),
            None => self.as_str().and_then(|text| parse(&text.trim().to_ascii_lowercase(), bare)),
        };
        bytes.map(Some).ok_or_else(|| self.expected("a size such as 512m or 2g"))
    }
}

fn parse(text: &str, bare: f64) -> Option<f64> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let factor = match text.get(number.len()..)? {
        "" => bare,
        "b" | "bytes" => 1.0,
        unit => (1..).zip(['k', 'm', 'g', 't', 'p']).find_map(|(power, prefix)| {
            let rest = unit.strip_prefix(prefix)?;
            (["", "b", "i", "ib"].contains(&rest) || rest.ends_with("bibytes")).then(|| 1024_f64.powi(power))
        })?,
    };
    Some(number.trim().parse::<f64>().ok()? * factor)
}
