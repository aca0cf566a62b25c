//! The command line, a file for each subcommand. Results go to stdout, and all else to stderr.

mod certs;
mod choice;
mod crds;
mod diff;
mod explain;
mod failure;
mod findings;
mod flags;
mod gate;
mod infer;
mod interpret;
mod kinds;
mod pause;
mod plan;
mod profile;
mod register;
mod resync;
mod screen;
mod serve;
mod unregister;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::{failure::Failure, screen::Screen};
use crate::{Registry, tools::fleet::ApiError};

/// A resource interpreter webhook for Karmada
#[derive(Parser)]
#[command(
    name = "dragoman",
    version,
    max_term_width = 100,
    after_help = "Examples:
  dragoman serve
  dragoman diff --kubeconfig karmada.config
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
    Diff(diff::Args),
    Explain(explain::Args),
    Register(register::Args),
    Unregister(unregister::Args),
    Resync(resync::Args),
    /// Withdraw the registration at once, in an emergency. It checks nothing and clears nothing
    #[command(after_help = "Examples:
  dragoman pause --kubeconfig karmada.config")]
    Pause(pause::Args),
    /// Put a paused registration back
    #[command(after_help = "Examples:
  dragoman resume --kubeconfig karmada.config")]
    Resume(pause::Args),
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

/// Runs the `dragoman` command line with `registry` in place of the built-in kinds.
pub fn run(registry: Registry) -> ExitCode {
    let mut screen = Screen::default();
    let outcome = match Cli::try_parse().unwrap_or_else(|message| screen::exit_with(&message)).command {
        Command::Serve(args) => args.run(registry),
        Command::Certs(args) => args.run(),
        Command::Diff(args) => args.run(registry, &mut screen),
        Command::Explain(args) => args.run(registry, &mut screen),
        Command::Register(args) => args.run(registry, &mut screen),
        Command::Unregister(args) => args.run(&registry, &mut screen),
        Command::Resync(args) => args.run(registry, &mut screen),
        Command::Pause(args) => args.pause(&mut screen),
        Command::Resume(args) => args.resume(&mut screen),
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
        Err(Failure::Logged) => ExitCode::FAILURE,
        Err(failure) => {
            screen::error(&failure);
            if let Failure::Refused { way_out, .. } = &failure {
                way_out.lines().for_each(screen::inform);
            }
            let is_misuse = matches!(failure, Failure::Usage(_) | Failure::Api(ApiError::NotAName(_)));
            ExitCode::from(if is_misuse { 2 } else { 1 })
        }
    }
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
