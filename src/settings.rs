//! All that decides Dragoman's answers, beside its version. The registration records it, so that a command can answer
//! as the deployed webhook does.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Registry,
    input::{Fault, Source},
    options::{ApiVersions, Counts, Options},
    profile,
    rules::replicas::fnv1a,
};

/// The response header in which `GET /kinds` gives the fingerprint.
pub(crate) const FINGERPRINT: &str = "dragoman-fingerprint";

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    /// Each file's name and text, in the order in which they load.
    pub profiles: Vec<(String, String)>,
    pub api_versions: BTreeMap<String, String>,
    pub counts: Counts,
    pub enable_empty_workload_propagation: bool,
    pub retain_unowned: bool,
}

impl Settings {
    pub fn of(registry: &Registry) -> Self {
        let Options { api_versions, counts, empty_workload_propagation, retains_unowned, ignored_warnings: _ } =
            &registry.options;
        let file = |source: &Source| {
            let name = Path::new(&*source.name).file_name().unwrap_or_default();
            (name.to_string_lossy().into_owned(), source.text.clone())
        };
        Self {
            profiles: registry.profiles.iter().map(file).collect(),
            api_versions: api_versions.0.clone(),
            counts: *counts,
            enable_empty_workload_propagation: *empty_workload_propagation,
            retain_unowned: *retains_unowned,
        }
    }

    /// `base` as these set it up, but for the profiles.
    pub fn configure(&self, mut base: Registry) -> Registry {
        base.options = Options {
            api_versions: ApiVersions(self.api_versions.clone()),
            counts: self.counts,
            empty_workload_propagation: self.enable_empty_workload_propagation,
            retains_unowned: self.retain_unowned,
            ignored_warnings: Vec::new(),
        };
        base
    }

    pub fn load(self, base: Registry) -> Result<Registry, Fault> {
        let base = self.configure(base);
        let sources: Vec<_> = self.profiles.into_iter().map(|(name, text)| Source::new(&name, text)).collect();
        profile::overlay(&base, &sources)
    }

    /// The same for two programs that answer alike. It does not reveal the settings.
    pub fn fingerprint(mut self) -> String {
        self.profiles.iter_mut().for_each(|(name, _)| name.clear());
        format!("{}-{:08x}", env!("CARGO_PKG_VERSION"), fnv1a(&json!(self).to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored() -> Registry {
        let settings: Settings = serde_json::from_str(include_str!("../tests/stored/settings.json")).unwrap();
        settings.load(Registry::default()).unwrap()
    }

    #[test]
    fn stored_settings_give_the_registry_that_they_were_taken_from() {
        let registry = stored();
        assert!(registry.handler("example.org/v1", "Pool").unwrap().is_divisible());
        let options = &registry.options;
        assert!(options.counts == Counts::PerCopy && options.empty_workload_propagation && options.retains_unowned);
        assert_eq!(options.api_versions.0["Disk.example.org"], "v2");
    }

    #[test]
    fn the_fingerprint_changes_with_a_profile_or_a_flag_and_not_with_a_files_name() {
        let after = |edit: fn(&mut Settings)| {
            let mut settings = Settings::of(&stored());
            edit(&mut settings);
            settings.fingerprint()
        };
        let same = after(|_| ());
        assert_eq!(after(|settings| settings.profiles[0].0.push('x')), same);
        assert_ne!(after(|settings| settings.profiles[0].1.push('x')), same);
        assert_ne!(after(|settings| settings.counts = Counts::Sum), same);
    }
}
