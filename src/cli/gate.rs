//! What every write to the registration passes through.

use std::env;

use super::{
    failure::Failure,
    findings,
    screen::{self, PLAIN, Screen},
};
use crate::{
    error::counted,
    karmada_alone::Release,
    tools::fleet::{
        Api, Consequence, Findings, Fleet, Source,
        diff::{self, Also, Proposal},
        stale,
    },
};

/// The chart's hooks set this to what a refusal must add, since their user has no flag to pass.
const WAY_OUT: &str = "DRAGOMAN_WAY_OUT";
/// A missing role fails every object alike.
pub(super) const REFUSALS_SHOWN: usize = 20;

pub(super) struct Gate<'a> {
    pub api: &'a Api,
    /// The configuration's name.
    pub name: &'a str,
    pub release: Option<Release>,
    pub force: bool,
    pub proposal: Proposal<'a>,
}

impl<'a> Gate<'a> {
    /// Shows what the write would do, and refuses harm. It gives the fleet, unless force has overridden a failure to read it.
    pub fn pass(&self, also: Also<'_>, screen: &mut Screen) -> Result<Option<Fleet<'a>>, Failure> {
        match self.check(also, screen) {
            Ok(fleet) => Ok(Some(fleet)),
            Err(failure) if self.force => {
                screen::warn(format_args!("{failure}; going on by force, so statuses may stay stale"));
                Ok(None)
            }
            Err(failure) => {
                Err(Failure::Refused { cause: failure.to_string(), way_out: env::var(WAY_OUT).unwrap_or_default() })
            }
        }
    }

    fn check(&self, also: Also<'_>, screen: &mut Screen) -> Result<Fleet<'a>, Failure> {
        let fleet = Fleet::read(Source::Live(self.api), self.name, "", self.release)?;
        let findings = diff::compare(&fleet, self.proposal, also)?;
        findings::show(&findings, screen);
        if !self.force {
            refuse_harm(&findings)?;
        }
        match stale::rehearse(self.api, &findings) {
            Err(error) if self.force => screen::warn(format_args!("{error}; going on by force, to clear the others")),
            rehearsed => rehearsed?,
        }
        Ok(fleet)
    }

    /// After the write, clears the statuses that would freeze. That failing does not fail a forced write.
    pub fn clear(&self, fleet: &Fleet<'_>, screen: &mut Screen) -> Result<(), Failure> {
        let cause = match stale::clear(self.api, fleet, self.proposal) {
            Ok((cleared, failures)) => {
                screen.line(PLAIN, format_args!("Cleared stale status fields in {}.", counted(cleared, "object")));
                failures.iter().take(REFUSALS_SHOWN).for_each(screen::error);
                (!failures.is_empty()).then(|| format!("{} could not be cleared", counted(failures.len(), "object")))
            }
            Err(error) => Some(error.to_string()),
        };
        let remedy = match self.proposal.rules.0.is_empty() {
            true => "run this again to clear the rest",
            false => "the withdrawn kinds' statuses may be stale",
        };
        match cause.map(|cause| format!("{cause}; the registration has changed, so {remedy}")) {
            Some(unfinished) if self.force => screen::warn(unfinished),
            Some(unfinished) => return Err(Failure::Failed(unfinished)),
            None => {}
        }
        Ok(())
    }
}

pub(super) fn refuse_harm(findings: &Findings) -> Result<(), Failure> {
    let causes = [(Consequence::Harm, "this would do harm"), (Consequence::Unread, "harm cannot be ruled out")];
    match causes.into_iter().find(|(consequence, _)| !findings.of(*consequence).is_empty()) {
        Some((_, cause)) => {
            Err(Failure::Failed(format!("{cause}, so nothing was changed; mend that, or pass --force")))
        }
        None => Ok(()),
    }
}
