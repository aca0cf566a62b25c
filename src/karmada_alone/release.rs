//! A minor release of Karmada. A control plane does not tell its own, since its API server is Kubernetes'.

use std::{fmt, str::FromStr};

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Release {
    minor: u16,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a version of Karmada from {} on, such as 1.19 or v1.19.1", Release::OLDEST)]
pub(crate) struct BadRelease;

impl Release {
    /// The oldest that Dragoman works with.
    pub(crate) const OLDEST: Self = Self::v1(11);
    /// The one whose rules hold where the user names none.
    pub(crate) const LATEST: Self = Self::v1(19);

    pub(crate) const fn v1(minor: u16) -> Self {
        Self { minor }
    }
}

impl FromStr for Release {
    type Err = BadRelease;

    fn from_str(text: &str) -> Result<Self, BadRelease> {
        let minor = text
            .trim()
            .trim_start_matches('v')
            .strip_prefix("1.")
            .and_then(|rest| rest.split('.').next()?.parse().ok());
        minor.map(|minor| Self { minor }).filter(|release| *release >= Self::OLDEST).ok_or(BadRelease)
    }
}

impl TryFrom<String> for Release {
    type Error = BadRelease;

    fn try_from(text: String) -> Result<Self, BadRelease> {
        text.parse()
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_read_as_karmada_prints_it() {
        let read = |text: &str| text.parse::<Release>().ok().map(|release| release.to_string());
        assert_eq!(["1.19", "v1.19.1", "v1.20.0-beta.0"].map(|text| read(text).unwrap()), ["1.19", "1.19", "1.20"]);
        assert_eq!(["19", "1.x", "1.9", "v0.0.0-master"].map(read), [None, None, None, None]);
    }
}
