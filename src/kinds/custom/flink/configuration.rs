//! `spec.flinkConfiguration`.

use std::collections::BTreeMap;

use crate::{Field, Object, Result};

#[derive(Clone, Copy)]
pub(super) struct Configuration<'a>(Field<'a>);

impl<'a> Configuration<'a> {
    pub fn of(deployment: &Object<'a>) -> Self {
        Self(deployment.at("spec.flinkConfiguration"))
    }

    /// A setting, which may be written flat or nested.
    pub fn get(self, key: &str) -> Field<'a> {
        let (flat, nested) = (self.0.get(key), self.0.at(key));
        if flat.exists() || !nested.exists() { flat } else { nested }
    }

    /// The items of a list, or the parts of a text between separators.
    pub fn list(self, key: &str, separator: char) -> Result<Vec<&'a str>> {
        let setting = self.get(key);
        let items = match setting.items() {
            Ok(items) => items.map(|item| Ok(item.str()?.unwrap_or_default())).collect::<Result<_>>()?,
            Err(_) => setting.str().ok().flatten().unwrap_or_default().split(separator).collect::<Vec<_>>(),
        };
        Ok(items.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect())
    }

    /// A list of maps, written as `a:1,b:2;a:3`. What is quoted, or written as YAML inside the text, is left out.
    pub fn maps(self, key: &str) -> Result<Vec<BTreeMap<&'a str, &'a str>>> {
        let is_plain = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:, ".contains(c));
        let pairs = |text: &'a str| {
            let pairs = text.split(',').filter_map(|pair| pair.split_once(':'));
            pairs.map(|(key, value)| (key.trim(), value.trim())).collect()
        };
        Ok(self.list(key, ';')?.into_iter().filter(is_plain).map(pairs).collect())
    }
}
