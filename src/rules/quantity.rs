//! Kubernetes quantities, exact to a billionth.

use std::{cmp::Ordering, fmt, str::FromStr};

use serde::{Serialize, Serializer};

use crate::{Field, Result};

const NANOS: i128 = 1_000_000_000;
/// Each is a thousand times the one before, starting at a billionth.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// Each is 1024 times the one before, starting at one.
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// An amount such as `250m` or `1Gi`. Amounts compare by value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quantity {
    nanos: i128,
    /// Whether it is written with Ki, Mi and so on where it can be.
    binary: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NotAQuantity;

impl Quantity {
    /// Reads a string or, as YAML leaves `cpu: 0.5`, a number.
    pub fn read(field: Field<'_>) -> Result<Self> {
        let parsed = match field.as_number() {
            Some(number) => number.to_string().parse(),
            None => field.as_str().map_or(Err(NotAQuantity), |text| text.trim().parse()),
        };
        parsed.map_err(|NotAQuantity| field.expected("a quantity such as 250m, 2G or 2Gi"))
    }

    /// Reads an amount of a resource, which cannot be negative.
    pub fn read_request(field: Field<'_>) -> Result<Self> {
        Some(Self::read(field)?)
            .filter(|amount| amount.nanos >= 0)
            .ok_or_else(|| field.expected("a quantity of 0 or more"))
    }

    /// The sum, in the style of the first term that is not zero.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let binary = if self.nanos == 0 { other.binary } else { self.binary };
        Some(Self { nanos: self.nanos.checked_add(other.nanos)?, binary })
    }

    pub fn saturating_add(self, other: Self) -> Self {
        self.checked_add(other).unwrap_or(Self { nanos: self.nanos.saturating_add(other.nanos), ..self })
    }

    pub fn saturating_mul(self, factor: i64) -> Self {
        Self { nanos: self.nanos.saturating_mul(factor.into()), ..self }
    }

    pub fn is_zero(self) -> bool {
        self.nanos == 0
    }

    pub fn as_f64(self) -> f64 {
        self.nanos as f64 / NANOS as f64
    }
}

impl Field<'_> {
    /// Reads a quantity such as `10Gi` or `500m`, as a number to compare by.
    pub fn amount(self) -> Result<Option<f64>> {
        self.reachable()?.exists().then(|| Quantity::read(self).map(Quantity::as_f64)).transpose()
    }
}

impl FromStr for Quantity {
    type Err = NotAQuantity;

    fn from_str(text: &str) -> Result<Self, NotAQuantity> {
        parse(text).ok_or(NotAQuantity)
    }
}

fn parse(text: &str) -> Option<Quantity> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let number_end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
    let (number, suffix) = unsigned.split_at_checked(number_end)?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let digits = whole
        .chars()
        .chain(fraction.chars())
        .try_fold(0_i128, |value, digit| value.checked_mul(10)?.checked_add(digit.to_digit(10)?.into()))?;

    let position = |suffixes: &[&str]| (0_u8..).zip(suffixes).find(|(_, known)| **known == suffix).map(|(at, _)| at);
    let (power_of_ten, power_of_two) = match (position(&DECIMAL_SUFFIXES), position(&BINARY_SUFFIXES)) {
        (Some(thousands), _) => (3 * i64::from(thousands), 0),
        (None, Some(kibis)) => (9, 10 * u32::from(kibis)),
        (None, None) => (9 + i64::from(suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?), 0),
    };

    let scaled = digits.checked_mul(1 << power_of_two)?;
    let shift = power_of_ten - i64::try_from(fraction.len()).ok()?;
    let scale = u32::try_from(shift.unsigned_abs()).ok().and_then(|power| 10_i128.checked_pow(power));
    let magnitude = match scale {
        _ if scaled == 0 => 0,
        _ if shift >= 0 => scaled.checked_mul(scale?)?,
        // Like Kubernetes, round up to the next billionth.
        Some(scale) => (scaled - 1) / scale + 1,
        None => 1,
    };
    Some(Quantity { nanos: if text.starts_with('-') { -magnitude } else { magnitude }, binary: power_of_two > 0 })
}

/// The canonical form: no fraction, and the largest suffix that allows that.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.nanos == 0 {
            return f.write_str("0");
        }
        let (mut value, base, suffixes) = if self.binary && self.nanos % NANOS == 0 {
            (self.nanos / NANOS, 1024, BINARY_SUFFIXES.as_slice())
        } else {
            (self.nanos, 1000, DECIMAL_SUFFIXES.as_slice())
        };
        let mut suffixes = suffixes.iter();
        let mut suffix = suffixes.next();
        while value % base == 0 && suffixes.len() > 0 {
            value /= base;
            suffix = suffixes.next();
        }
        write!(f, "{value}{}", suffix.unwrap_or(&""))
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn quantity(text: &str) -> Quantity {
        text.parse().unwrap()
    }

    #[test]
    fn amounts_are_written_canonically() {
        for (text, canonical) in [
            ("1000m", "1"),
            ("1.5Gi", "1536Mi"),
            ("0.5", "500m"),
            (".5Ki", "512"),
            ("12e6", "12M"),
            ("1E", "1E"),
            ("1E3", "1k"),
            ("+5.", "5"),
            ("-1.50", "-1500m"),
            ("0Gi", "0"),
            ("1e-12", "1n"),
            ("1e-2147483648", "1n"),
            ("9007199254740993", "9007199254740993"),
        ] {
            assert_eq!(quantity(text).to_string(), canonical, "{text}");
        }
    }

    #[test]
    fn what_is_no_quantity_is_rejected() {
        for text in
            ["", "Mi", "2GB", "2g", "1K", "--1", "1.2.3", ".", "1e", "1e1.5", "1 Gi", "1e40", "1e2147483647", "１"]
        {
            assert_eq!(text.parse::<Quantity>(), Err(NotAQuantity), "{text}");
        }
    }

    #[test]
    fn a_sum_that_overflows_is_refused() {
        assert_eq!(quantity("1e29").checked_add(quantity("1e29")), None);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn quantities_add_exactly(terms in prop::collection::vec((0..4_000_000_000_i128, 0..7_usize), 1..8)) {
            let units = [("n", 1), ("m", 1_000_000), ("", NANOS), ("Ki", NANOS << 10), ("M", NANOS * 1_000_000), ("Gi", NANOS << 30), ("Ti", NANOS << 40)];
            let expected: i128 = terms.iter().map(|(amount, unit)| amount * units[*unit].1).sum();
            let sum = terms.iter().fold(Quantity::default(), |sum, (amount, unit)| {
                sum.checked_add(quantity(&format!("{amount}{}", units[*unit].0))).unwrap()
            });
            prop_assert_eq!(quantity(&sum.to_string()).nanos, expected);
        }
    }
}
