//! The command line, a file for each subcommand. Results go to stdout, and all else to stderr.

mod certs;
mod interpret;
mod kinds;
mod plan;
mod profile;
mod register;
mod screen;
mod serve;

use std::{io, path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand, builder::BoolishValueParser};

use self::screen::Screen;
use crate::{
    Operation, Registry,
    error::suggestion,
    input::{Fault, read_sources},
    options::{ApiVersions, Counts, Options},
    server::{ServeError, tls::TlsError},
};

/// A resource interpreter webhook for Karmada
#[derive(Parser)]
#[command(
    name = "dragoman",
    version,
    max_term_width = 100,
    after_help = "Examples:
  dragoman serve
  dragoman interpret -f app.yaml
  dragoman plan -f app.yaml --clusters ams=2,fra=1

Exit status: 0 done, 1 failed, 2 bad usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Args),
    Certs(certs::Args),
    Register(register::Args),
    Kinds(kinds::Args),
    Interpret(interpret::Args),
    Plan(plan::Args),
    Profile(profile::Args),
    /// Print a shell's completion script
    #[command(after_help = "Examples:
  source <(dragoman completions bash)
  dragoman completions fish > ~/.config/fish/completions/dragoman.fish")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// The flags of every command that uses the registry.
#[derive(clap::Args)]
struct RegistryArgs {
    /// A folder of profiles, which replace the built-in ones of their kinds
    #[arg(long, env = "DRAGOMAN_PROFILES", value_name = "DIR")]
    profiles: Vec<PathBuf>,
    /// Versions for references that give only a group, as Kind.group=version,...
    #[arg(long, env = "DRAGOMAN_API_VERSIONS", value_name = "LIST")]
    api_versions: Option<ApiVersions>,
    /// The counts that a duplicated workload shows: the sum of its copies, or its least advanced copy
    #[arg(long, env = "DRAGOMAN_COUNTS", value_name = "MODE", default_value = "sum")]
    counts: Counts,
    /// Accept a share of 0. Set this if karmada-scheduler has the flag of the same name
    #[arg(long, env = "DRAGOMAN_ENABLE_EMPTY_WORKLOAD_PROPAGATION", value_parser = BoolishValueParser::new())]
    enable_empty_workload_propagation: bool,
}

impl RegistryArgs {
    /// `base` as the flags set it up, but for the profiles.
    fn configure(&self, mut base: Registry) -> Registry {
        base.options = Options {
            api_versions: self.api_versions.clone().unwrap_or_default(),
            counts: self.counts,
            empty_workload_propagation: self.enable_empty_workload_propagation,
        };
        base
    }

    fn load(&self, base: Registry) -> Result<Registry, Fault> {
        let base = self.configure(base);
        let registry = crate::profile::overlay(&base, &read_sources(&self.profiles)?)?;
        for lost in base.withdrawn_in(&registry) {
            screen::warn(format_args!("a profile offers less than the one that it replaces; it lacks {lost}"));
        }
        Ok(registry)
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    Serve(#[from] ServeError),
    #[error("cannot make certificates: {0}")]
    Certificates(#[from] rcgen::Error),
    #[error("cannot write the result: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Failed(String),
    /// A mistake in the flags that the parser cannot see.
    #[error("{0}")]
    Usage(String),
}

/// Runs the `dragoman` command line with `registry` in place of the built-in kinds.
pub fn run(registry: Registry) -> ExitCode {
    let mut screen = Screen::default();
    let outcome = match Cli::parse().command {
        Command::Serve(args) => args.run(registry),
        Command::Certs(args) => args.run(),
        Command::Register(args) => args.run(registry, &mut screen),
        Command::Kinds(args) => args.run(registry, &mut screen),
        Command::Interpret(args) => args.run(registry, &mut screen),
        Command::Plan(args) => args.run(registry, &mut screen),
        Command::Profile(args) => args.run(registry, &mut screen),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dragoman", &mut script);
            screen.verbatim(&String::from_utf8_lossy(&script));
            Ok(())
        }
    };
    // What a command found before it failed is still its result.
    match screen.flush().map_err(Failure::from).and(outcome) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            screen::error(&failure);
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

/// An operation's name, in any letter case.
fn operation(name: &str) -> Result<Operation, String> {
    let found = Operation::ALL.into_iter().find(|operation| operation.as_str().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("no such operation{}", suggestion(name, Operation::ALL.map(Operation::as_str))))
}

/// `1 case`, `2 cases`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_serve_flag_has_its_twin_in_the_environment() {
        let command = Cli::command();
        for flag in command.find_subcommand("serve").unwrap().get_arguments() {
            let twin = format!("DRAGOMAN_{}", flag.get_long().unwrap().to_uppercase().replace('-', "_"));
            assert_eq!(flag.get_env(), Some(twin.as_ref()));
        }
    }

    #[test]
    fn every_command_shows_examples() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            assert!(
                command.get_after_help().is_some_and(|help| help.to_string().contains("dragoman ")),
                "{}",
                command.get_name()
            );
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
