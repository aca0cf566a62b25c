//! What healthy means: what the statuses of working objects have in common, among what the schema points to.

mod conditions;
mod counter;
mod evidence;
mod held;
mod phase;

use self::{
    conditions::{all_true, is_not_false, is_true},
    counter::Counter,
    evidence::Sign,
};
pub(super) use self::{evidence::Evidence, phase::Phase};
use super::{
    count::Count,
    examples::Example,
    text::{Text, is_identifier, quoted},
};

/// Only an object that was changed can be in an update.
const IS_CHANGED: &str = "metadata.?generation.orValue(1) > 1";
const UPDATING: &str = "updating";
/// Flags that say less than that an object serves, and are taken where nothing says more.
const WEAK_FLAGS: [&str; 7] = ["ok", "synced", "active", "provisioned", "bound", "initialized", "created"];
const RELEASES: [&str; 4] = ["lastAppliedRevision", "lastSuccessful", "latestReady", "artifact"];

/// An object must show every sign.
pub(super) struct Rule(Vec<Sign>);

/// How many replicas serve, and CEL for how many should if that is known.
struct Tally<'c> {
    counter: Counter,
    wanted: Option<&'c str>,
}

impl Tally<'_> {
    fn sign(&self) -> Sign {
        let Counter { path, serving, .. } = &self.counter;
        let Some(wanted) = self.wanted else {
            return Sign::new(format!("{serving} > 0"), format!("Each object has some in {path}."));
        };
        let floor = format!("availabilityFloor({wanted}, {{}}, {{'maxUnavailable': '25%'}})");
        Sign::new(format!("{serving} >= {wanted}"), format!("Each object's {path} reaches its count."))
            .or(Some(format!("{IS_CHANGED} && {serving} >= {floor}")), "After a change, three quarters are enough.")
    }
}

impl Rule {
    /// None unless every example has a status. `count` is one that they bear out.
    pub fn learn(evidence: Evidence<'_>, count: Option<&Count>) -> Option<Self> {
        let are_reported = !evidence.examples.is_empty() && evidence.all(Example::has_status);
        are_reported.then(|| evidence.rule(count, "replicas"))?
    }

    /// Whether it asks no more than the convention that `ready` follows.
    fn is_the_convention(&self) -> bool {
        matches!(self.0.as_slice(), [only] if only.check == format!("{} || {UPDATING}", is_true("Ready")))
    }

    pub fn write(&self, evidence: Evidence<'_>, text: &mut Text) {
        if self.is_the_convention() {
            text.comment("Each object has Ready True. An update is no reason to move it.");
            text.line(format_args!("healthy: ready || {UPDATING}"));
        } else {
            text.line("healthy:");
            for Sign { check, basis } in &self.0 {
                text.indented_comment("  ", basis);
                text.expression("  -", check);
            }
        }
        if let Some(release) = evidence.last_release() {
            text.comment(
                "Each object has this, so with it an earlier release is taken to serve while the controller works.",
            );
            text.line(format_args!(
                "lastGood: {}",
                quoted(format!("status.condition('Ready') == 'True' || has(status.{release})"))
            ));
        } else if self.is_the_convention() {
            text.expression("lastGood:", &is_true("Ready"));
        }
        if let Some(Sign { check, basis }) = evidence.held() {
            text.comment(&basis);
            text.expression("held:", &check);
        }
    }
}

/// Says why health is left to Karmada, and what the schema suggests.
pub(super) fn suggest(Evidence { version, examples }: Evidence<'_>, count: Option<&Count>, text: &mut Text) {
    let (why, may_guess) = match examples.iter().filter(|example| example.has_status()).count() {
        _ if examples.is_empty() => ("No object shows what a good status looks like", true),
        reported if reported < examples.len() => ("Objects of this kind work without a status", false),
        _ => ("No rule was found that holds for every object", false),
    };
    text.comment(&format!("{why}, so Karmada takes the kind for healthy."));
    let expression = count.map(|count| format!("({})", count.expression())).unwrap_or_default();
    let rule = (Evidence { version, examples: &[] }).rule(count, &expression).filter(|_| may_guess);
    if let Some(Sign { check, .. }) = rule.as_ref().and_then(|rule| rule.0.first()) {
        text.comment("The schema suggests this rule. To use it, also take InterpretHealth out of the list below.");
        text.suggestion(format_args!(
            "healthy: {}",
            if *check == is_true("Ready") { "ready".to_owned() } else { quoted(check) }
        ));
    }
}

impl<'e> Evidence<'e> {
    /// The field in which a status with a Ready condition names what it last got to work.
    fn last_release(self) -> Option<&'e str> {
        let has_ready = self.conditions_that_are("True").contains(&"Ready");
        let names = self.version.schema().property("status").properties().map(|(name, _)| name);
        let mut releases = names.filter(|name| has_ready && RELEASES.iter().any(|start| name.starts_with(start)));
        releases.find(|name| is_identifier(name) && self.all(|it| !it.object["status"][name].is_null()))
    }

    /// By the most telling signs that the examples share. `replicas` is CEL for the count.
    fn rule(self, count: Option<&Count>, replicas: &str) -> Option<Rule> {
        let (plain, others): (Vec<_>, Vec<_>) = Phase::all(self).into_iter().partition(|phase| phase.is_plain);
        let (phase, serving) = (plain.first(), self.serving_conditions());
        // What has run to its end has nothing left that serves.
        let counter = self.counter(count).filter(|_| !phase.is_some_and(|phase| phase.has_ended));
        let wanted = count.map(|count| count.wanted(replicas));
        let tally = counter.map(|counter| Tally { counter, wanted: wanted.as_deref() });
        let some_pod_serves =
            || self.some_pod_serves(tally.as_ref().map(|tally| &tally.counter), count.map(|_| replicas));

        let mut signs: Vec<_> = match self.by_serving_conditions(&serving, phase) {
            Some(sign) => {
                let unless_over = some_pod_serves().map(|sign| sign.or(phase.and_then(Phase::is_over), ""));
                [sign].into_iter().chain(unless_over).collect()
            }
            None => match self.as_job() {
                Some(sign) => vec![sign],
                None => self.by_fields(phase, tally.as_ref(), some_pod_serves()),
            },
        };
        if signs.is_empty() {
            let by_other_phase = || others.first()?.serves();
            let by_entries = || self.by_entries().or_else(|| self.by_counters_of_entries());
            let by_less = || self.by_any_conditions().or_else(by_other_phase).or_else(|| self.by_flag(&WEAK_FLAGS));
            let by_the_rest = || Some(self.allowing_updates(self.by_other_conditions().or_else(by_less)?));
            signs.push(by_entries().or_else(by_the_rest).or_else(|| self.by_being_reported())?);
            signs.extend(some_pod_serves());
        }
        signs.extend(self.no_failure());
        Some(Rule(signs))
    }

    fn by_serving_conditions(self, serving: &[&str], phase: Option<&Phase>) -> Option<Sign> {
        let lesser = self.lesser_condition(serving);
        let basis = format!("After a change, {} is enough.", lesser.unwrap_or_default());
        let sign = all_true(serving)?.or(lesser.map(|name| format!("{IS_CHANGED} && {}", is_true(name))), &basis);
        Some(
            self.allowing_updates(sign).or(phase.and_then(Phase::is_over), "What was stopped or has ended is healthy."),
        )
    }

    /// A schema alone does not show that the sign ever goes away.
    fn allowing_updates(self, sign: Sign) -> Sign {
        sign.or((!self.examples.is_empty()).then(|| UPDATING.to_owned()), "An update is no reason to move it.")
    }

    fn by_fields(self, phase: Option<&Phase>, tally: Option<&Tally<'_>>, some_pod_serves: Option<Sign>) -> Vec<Sign> {
        let is_counted = tally.is_some_and(|tally| tally.wanted.is_some());
        let by_phase = phase.and_then(Phase::serves).map(|sign| self.allowing_updates(sign));
        let is_over = phase.and_then(Phase::is_over);
        let by_flag = self.by_ready_flag().map(|sign| self.allowing_updates(sign));
        let by_counter = match tally {
            Some(tally) if is_counted || by_phase.is_none() && by_flag.is_none() => Some(tally.sign()),
            _ => some_pod_serves.filter(|_| by_phase.is_some() || by_flag.is_some()),
        };
        let others = [by_flag, by_counter].into_iter().flatten().map(|sign| sign.or(is_over.clone(), ""));
        let mut signs: Vec<_> = by_phase.into_iter().chain(others).collect();
        let has_conditions = self.version.schema().property("status").property("conditions").is_conditions();
        if phase.is_none() && tally.is_some() && has_conditions {
            signs
                .push(Sign::new(is_not_false("Ready"), "Good counts do not outweigh a Ready condition that is False."));
        }
        signs
    }
}
