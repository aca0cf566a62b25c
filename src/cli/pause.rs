//! The emergency switch, and its way back. Neither reads the fleet.

use super::{
    failure::Failure,
    flags::ConfigurationArgs,
    screen::{GOOD, PLAIN, Screen, WARNING},
};
use crate::tools::fleet::{Connection, registration::Registration};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    configuration: ConfigurationArgs,
}

impl Args {
    pub fn pause(self, screen: &mut Screen) -> Result<(), Failure> {
        let (api, name) = (self.connection.open()?, &self.configuration.name);
        let registration = Registration::read(&api, name)?;
        let paused = registration.paused().ok_or_else(|| Failure::Unregistered(name.clone()))?;
        if !registration.is_paused() {
            registration.write(&paused, false)?;
        }
        screen.line(GOOD, format_args!("The registration {name} is paused. `dragoman resume` undoes that."));
        screen.line(
            WARNING,
            "Meanwhile, a workload that only Dragoman divides grows to its full size in every member when it next changes. \
             Another loses the dependencies that Karmada does not name.",
        );
        Ok(())
    }

    pub fn resume(self, screen: &mut Screen) -> Result<(), Failure> {
        let (api, name) = (self.connection.open()?, &self.configuration.name);
        let registration = Registration::read(&api, name)?;
        match registration.resumed() {
            Some(content) => {
                registration.write(&content, false)?;
                screen.line(
                    GOOD,
                    format_args!("Resumed the registration {name}. `dragoman resync` renews stale answers."),
                );
            }
            None if registration.exists() => screen.line(PLAIN, format_args!("The registration {name} is not paused.")),
            None => return Err(Failure::Unregistered(name.clone())),
        }
        Ok(())
    }
}
