//! What a rule of health is learnt from, and what it is made of.

use crate::{
    rules::updating::ERRORS,
    tools::authoring::{
        crd::Version,
        infer::{examples::Example, place::Words},
    },
};

/// The examples, of which there may be none. Whatever is true of all of them is then only a guess.
#[derive(Clone, Copy)]
pub struct Evidence<'e> {
    pub version: Version<'e>,
    pub examples: &'e [Example<'e>],
}

/// Something that is true of an object that serves.
pub(super) struct Sign {
    pub check: String,
    pub basis: String,
}

impl<'e> Evidence<'e> {
    pub(super) fn all(self, holds: impl Fn(&Example<'e>) -> bool) -> bool {
        self.examples.iter().all(holds)
    }

    /// What runs on a schedule may have no status until then, unless its controller notes each generation.
    pub(super) fn may_await_a_first_run(self) -> bool {
        let mut fields = self.version.schema().property("spec").properties();
        fields.any(|(name, _)| Words::of(name).ends_with(&["schedule", "schedules"]) || Words::of(name).has(&["cron"]))
            && !self.all(|example| example.object["status"]["observedGeneration"].is_i64())
    }

    /// A check for each field that would hold an error.
    pub(super) fn no_errors(self) -> impl Iterator<Item = String> {
        let status = self.version.schema().property("status");
        let errors = ERRORS.into_iter().filter(move |name| status.property(name).is("string"));
        errors.map(|name| format!("status.?{name}.orValue('') == ''"))
    }
}

impl Sign {
    pub fn new(check: String, basis: impl Into<String>) -> Self {
        Self { check, basis: basis.into() }
    }

    /// Also true of an object that meets another check, if there is one.
    pub fn or(self, check: Option<String>, basis: &str) -> Self {
        match check {
            Some(check) => Self::new(format!("{} || {check}", self.check), format!("{} {basis}", self.basis)),
            None => self,
        }
    }
}
