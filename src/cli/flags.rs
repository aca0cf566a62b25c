//! What several commands take.

use std::path::PathBuf;

use clap::{ArgAction, ArgGroup, builder::BoolishValueParser};

use super::{failure::Failure, screen};
use crate::{
    Operation, Registry,
    error::suggestion,
    input::{Fault, read_sources},
    karmada_alone::Release,
    options::{ApiVersions, Counts},
    review::Code,
    settings::Settings,
    tools::fleet::{Connection, registration::Registration},
};

/// The flags of every command that uses the registry.
#[derive(clap::Args)]
pub(super) struct RegistryArgs {
    /// A folder of profiles, which replace or extend the built-in kinds that they name
    #[arg(long, env = "DRAGOMAN_PROFILES", value_name = "DIR")]
    pub profiles: Vec<PathBuf>,
    /// Versions for references that give only a group, as Kind.group=version,...
    #[arg(long, env = "DRAGOMAN_API_VERSIONS", value_name = "LIST")]
    api_versions: Option<ApiVersions>,
    /// The counts that a duplicated workload shows: the sum of its copies, or its least advanced copy
    #[arg(long, env = "DRAGOMAN_COUNTS", value_name = "MODE", default_value = "sum")]
    counts: Counts,
    /// Accept a share of 0. Set this if karmada-scheduler has the flag of the same name
    #[arg(long, env = "DRAGOMAN_ENABLE_EMPTY_WORKLOAD_PROPAGATION", value_parser = BoolishValueParser::new())]
    enable_empty_workload_propagation: bool,
    /// Keep the fields of a member's object that nobody owns, such as an injected sidecar. It has no effect on Karmada 1.19 and later
    #[arg(long, env = "DRAGOMAN_RETAIN_UNOWNED", value_name = "BOOL", default_value = "false", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    retain_unowned: bool,
}

impl RegistryArgs {
    /// All but the profiles, which a server reads again and again.
    pub fn settings(&self) -> Settings {
        Settings {
            profiles: Vec::new(),
            api_versions: self.api_versions.clone().unwrap_or_default().0,
            counts: self.counts,
            enable_empty_workload_propagation: self.enable_empty_workload_propagation,
            retain_unowned: self.retain_unowned,
        }
    }

    pub fn load(&self, base: Registry) -> Result<Registry, Fault> {
        let base = self.settings().configure(base);
        let registry = crate::profile::overlay(&base, &read_sources(&self.profiles)?)?;
        for lost in base.withdrawn_in(&registry) {
            screen::warn(format_args!("a profile offers less than the one that it replaces; it lacks {lost}"));
        }
        registry.warnings.iter().for_each(screen::warn);
        Ok(registry)
    }

    /// Without any of these flags, it takes those with which the webhook was registered.
    pub fn load_or_deployed(&self, base: Registry, registration: &Registration<'_>) -> Result<Registry, Fault> {
        let is_unset = self.profiles.is_empty() && self.settings() == Settings::default();
        if is_unset { registration.settings()?.load(base) } else { self.load(base) }
    }
}

/// The flags of the commands that need no server, but can take their settings from one.
#[derive(clap::Args)]
pub(super) struct SettingsArgs {
    /// Take the profiles and flags with which the webhook was registered
    #[arg(long, conflicts_with = "RegistryArgs")]
    deployed: bool,
    #[command(flatten)]
    configuration: ConfigurationArgs,
    #[command(flatten)]
    registry: RegistryArgs,
}

impl SettingsArgs {
    pub fn load(&self, base: Registry, connection: &Connection) -> Result<Registry, Failure> {
        if !self.deployed {
            return Ok(self.registry.load(base)?);
        }
        let (api, name) = (connection.open()?, &self.configuration.name);
        let registration = Registration::read(&api, name)?;
        if !registration.exists() {
            return Err(Failure::Unregistered(name.clone()));
        }
        Ok(registration.settings()?.load(base)?)
    }
}

/// Refuses these flags without `--deployed`, which alone gives them a use.
pub(super) fn only_if_deployed(flags: &[&'static str]) -> ArgGroup {
    ArgGroup::new("server").args(flags).multiple(true).requires("deployed")
}

/// The flag of the commands that read or write the registration.
#[derive(clap::Args)]
pub(super) struct ConfigurationArgs {
    /// The name of Dragoman's configuration
    #[arg(long, default_value = "dragoman")]
    pub name: String,
}

/// The flag of the commands that foresee what Karmada answers by itself.
#[derive(clap::Args)]
pub(super) struct ReleaseArgs {
    /// Karmada's version, such as 1.19, which decides the kinds that it has its own rules for [default: the latest]
    #[arg(long, env = "DRAGOMAN_KARMADA_VERSION", value_name = "VERSION")]
    pub karmada_version: Option<Release>,
}

/// The flag of the commands that give warnings.
#[derive(clap::Args)]
pub(super) struct WarningArgs {
    /// Warnings to leave out, by their codes
    #[arg(long, env = "DRAGOMAN_IGNORE", value_name = "CODE", value_delimiter = ',', hide_possible_values = true)]
    ignore: Vec<Code>,
}

impl WarningArgs {
    pub fn configure(&self, mut registry: Registry) -> Registry {
        registry.options.ignored_warnings = self.ignore.iter().map(|code| code.name()).collect();
        registry
    }
}

/// An operation's name, in any letter case.
pub(super) fn operation(name: &str) -> Result<Operation, String> {
    let found = Operation::ALL.into_iter().find(|operation| operation.as_str().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("no such operation{}", suggestion(name, Operation::ALL.map(Operation::as_str))))
}
