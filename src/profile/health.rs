//! A profile's health: held on purpose, else healthy by its checks, else still serving through an update.

use indexmap::IndexSet;

use super::{
    cel::{Expression, holds},
    format::Profile,
    scope::Scope,
    status,
};
use crate::{
    Field, Health, Object, Result,
    rules::{generation, health, readiness::Readiness},
};

/// What the kind that a profile extends says of an object.
#[derive(Default)]
pub(crate) struct Inherited {
    pub count: Option<i32>,
    pub health: Option<Health>,
}

impl Profile {
    pub fn health(&self, object: &Object<'_>, status: &status::Compiled, inherited: Inherited) -> Result<Health> {
        let (readiness, observed) = (&status.readiness, status.rules.observed(object.get("status")));
        let mut scope = Scope { readiness: Some(readiness), ..Scope::of(object) };
        // A count that cannot be read is for InterpretReplica to report.
        let count = self.replicas.as_deref().filter(|count| !count.total);
        scope.replicas = count.map_or(inherited.count, |count| count.operand().count(&scope).ok());

        let held_by_default = match &inherited.health {
            Some(health) => health.is_held.then(|| health.clone()),
            None => Health::suspended(object),
        };
        if let Some(held) = self.held(&scope, held_by_default)? {
            return Ok(held);
        }
        let inherited = inherited.health.filter(|_| self.healthy.is_empty());
        let has_default_last_good = self.healthy.is_empty() && inherited.is_none();
        let verdict = inherited.map_or_else(|| self.checked(&scope, readiness, observed), Ok)?;
        let last_good_serves = || match &self.last_good {
            Some(last_good) => holds(Some(last_good), &scope),
            None => readiness.says_ready(object),
        };
        let may_have_one = self.last_good.is_some() || has_default_last_good;
        if !verdict.healthy && may_have_one && readiness.is_reconciling(object, observed)? && last_good_serves()? {
            return Ok(Health::new(true, "its last good release serves while it reconciles"));
        }
        Ok(verdict)
    }

    fn held(&self, scope: &Scope<'_>, by_default: Option<Health>) -> Result<Option<Health>> {
        // A constant 0 means that the kind runs no pods, and a limit of 0 may mean none at all.
        let path = self.replicas.as_deref().filter(|count| !count.only_if_set).and_then(|count| count.path.as_ref());
        if scope.replicas == Some(0) && path.is_some_and(|path| scope.get(path).as_int() == Some(0)) {
            return Ok(Some(Health::scaled_to_zero()));
        }
        Ok(match &self.held {
            Some(held) => holds(Some(held), scope)?.then(|| Health::held(&format!("`{held}` is true"))),
            None => by_default,
        })
    }

    fn checked(&self, scope: &Scope<'_>, readiness: &Readiness, observed: Option<i64>) -> Result<Health> {
        let object = &scope.object;
        // A status that describes an older spec is evidence of nothing, unless the checks allow for an update.
        // Below 1, nothing was observed at all.
        let allows_updates = self.healthy.iter().any(|check| check.uses("updating"));
        if let Some(observed) = observed.filter(|observed| *observed > 0 && !allows_updates) {
            let current = health::generation_is(observed, object.generation()?);
            if !current.healthy {
                return Ok(current);
            }
        }
        if self.healthy.is_empty() {
            return readiness.ready(object);
        }
        // "It has not failed" is also true of an object that no controller has seen.
        let scope = Scope { status: scope.status.filter(|status| is_reported(*status)), ..*scope };
        for check in self.healthy.iter() {
            let outcome = match check.test(&scope)? {
                Some(true) => continue,
                _ if scope.status.is_none() => return Ok(Health::no_status()),
                Some(false) => "is false",
                None => "lacks a value",
            };
            return Ok(Health::new(false, format!("{}`{check}` {outcome}", facts(check, object, readiness))));
        }
        Ok(Health::new(true, "it meets its profile's checks"))
    }
}

/// What a check found in the status, as the start of a reason.
fn facts(check: &Expression, object: &Object<'_>, readiness: &Readiness) -> String {
    let (reads, status) = (check.reads(), object.get("status"));
    let mut facts: IndexSet<_> = reads
        .conditions
        .iter()
        .filter_map(|name| Some(Health::of_condition(false, status, name).ok()?.reason.into_owned()))
        .collect();
    if check.uses("ready") {
        let unready = readiness.ready(object).ok().filter(|ready| !ready.healthy);
        facts.extend(unready.map(|ready| ready.reason.into_owned()));
    }
    for path in reads.paths.iter().filter(|path| path.starts_with("status") && !path.has_wildcard()) {
        match object.follow(path) {
            field if !field.exists() => facts.insert(format!("{path} is not set")),
            // A long text is a message, which may quote anything.
            field if field.is_scalar() && field.as_str().is_none_or(|text| text.len() <= 40) => {
                facts.insert(format!("{path} is {}", field.to_value().unwrap_or_default()))
            }
            _ => false,
        };
    }
    facts.truncate(3);
    if facts.is_empty() { String::new() } else { format!("{}, so ", Vec::from_iter(facts).join(" and ")) }
}

/// A schema may give every object a status that says only that nothing has been observed.
fn is_reported(status: Field<'_>) -> bool {
    status.len() > usize::from(generation::observed(status).is_some_and(|observed| observed <= 0))
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    #[test]
    fn health_follows_the_ready_convention_by_default() {
        let healthy = |status| {
            TestRequest::widget("", &format!("{{metadata: {{generation: 2}}, status: {status}}}")).is_healthy()
        };
        assert!(healthy("{conditions: [{type: Ready, status: 'True'}, {type: Stalled, status: 'False'}]}"));
        assert!(!healthy("{conditions: [{type: Ready, status: 'True'}, {type: Stalled, status: 'True'}]}"));
        assert!(!healthy("{conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}"));
        assert!(!healthy("{observedGeneration: -1, conditions: [{type: Ready, status: 'True'}]}"));
        assert!(!healthy("{observedGeneration: 2}") && !healthy("null"));
    }

    #[test]
    fn a_missing_field_or_a_stale_status_is_unhealthy_and_no_error() {
        let healthy = |status| {
            TestRequest::widget(
                "healthy: status.pods[0].ready > 0",
                &format!("{{metadata: {{generation: 2}}, status: {status}}}"),
            )
            .is_healthy()
        };
        assert!(healthy("{pods: [{ready: 1}]}"));
        for status in
            ["null", "{}", "{pods: []}", "{pods: [{ready: null}]}", "{observedGeneration: 1, pods: [{ready: 1}]}"]
        {
            assert!(!healthy(status), "{status}");
        }
    }

    #[test]
    fn what_is_held_on_purpose_is_healthy_whatever_its_status() {
        let healthy = |profile, body| {
            ["null", "{observedGeneration: 1, conditions: [{type: Ready, status: 'False'}]}"].map(|status| {
                TestRequest::widget(
                    profile,
                    &format!("{{metadata: {{generation: 2}}, spec: {body}, status: {status}}}"),
                )
                .is_healthy()
            })
        };
        assert_eq!(healthy("", "{suspend: true}"), [true; 2]);
        assert_eq!(healthy("held: spec.state == 'stopped'", "{state: stopped}"), [true; 2]);
        assert_eq!(healthy("replicas: {path: spec.size}", "{size: 0}"), [true; 2]);

        assert_eq!(healthy("", "{suspend: false, paused: true}"), [false; 2]);
        assert_eq!(healthy("held: spec.state == 'stopped'", "{suspend: true}"), [false; 2]);
        assert_eq!(healthy("replicas: 0", "{}"), [false; 2]);
        assert_eq!(healthy("replicas: {path: spec.size, expr: spec.size + 1}", "{size: 0}"), [false; 2]);
    }

    #[test]
    fn an_update_is_healthy_while_the_last_good_release_serves_and_a_first_start_is_not() {
        let healthy = |release: &str, ready: &str, generation: i32| {
            let conditions = format!(
                "[{{type: Reconciling, status: 'True', observedGeneration: {generation}}}, {{type: Ready, status: '{ready}'}}]"
            );
            let status = format!("{{observedGeneration: 1, release: {release}, conditions: {conditions}}}");
            TestRequest::widget(
                "lastGood: has(status.release)",
                &format!("{{metadata: {{generation: 2}}, status: {status}}}"),
            )
            .is_healthy()
        };
        assert!(healthy("v1", "Unknown", 2));
        assert!(!healthy("null", "Unknown", 2));
        assert!(!healthy("v1", "False", 2));
        assert!(!healthy("v1", "Unknown", 1));
    }

    #[test]
    fn by_default_an_object_that_stays_ready_while_it_reconciles_is_healthy() {
        let healthy = |profile, ready| {
            let conditions = format!("[{{type: Reconciling, status: 'True'}}, {{type: Ready, status: '{ready}'}}]");
            TestRequest::widget(profile, &format!("status: {{conditions: {conditions}}}")).is_healthy()
        };
        assert!(healthy("", "True"));
        assert!(!healthy("", "Unknown") && !healthy("healthy: ready", "True"));
    }

    #[test]
    fn default_health_reads_the_conditions_where_the_profile_says_they_are() {
        let healthy = |at: &str, status: &str| {
            let status = status
                .replace("YES", "[{type: Ready, status: 'True'}]")
                .replace("NO", "[{type: Ready, status: 'False'}]");
            ["", "healthy: ready"].map(|line| {
                TestRequest::widget(&format!("status: {{conditions: {at}}}\n{line}"), &format!("status: {status}"))
                    .is_healthy()
            })
        };
        assert_eq!(healthy("next.conditions", "{next: {conditions: YES}}"), [true; 2]);
        assert_eq!(healthy("next.conditions", "{next: {conditions: NO}, conditions: YES}"), [false; 2]);
        assert_eq!(healthy("[old, conditions]", "{old: NO, conditions: YES}"), [true; 2]);
        assert_eq!(healthy("zones.*.checks", "{zones: [{checks: YES}, {checks: YES}]}"), [true; 2]);
        assert_eq!(healthy("zones.*.checks", "{zones: [{checks: YES}, {checks: NO}]}"), [false; 2]);
        assert_eq!(healthy("zones.*.checks", "{zones: []}"), [false; 2]);
    }

    #[test]
    fn a_generation_that_the_kind_does_not_keep_up_is_not_read() {
        let healthy = |of_condition: &str| {
            let status = format!(
                "{{observedGeneration: 1, conditions: [{{type: Ready, status: 'True', observedGeneration: {of_condition}}}]}}"
            );
            let body = format!("{{metadata: {{generation: 2}}, status: {status}}}");
            TestRequest::widget("status: {observedGeneration: false}", &body).is_healthy()
        };
        assert!(healthy("null") && healthy("2") && !healthy("1"));
    }

    #[test]
    fn without_a_status_only_a_check_that_needs_none_holds() {
        let healthy = |check: &str| {
            ["null", "{}", "{observedGeneration: -1}"].map(|status| {
                let body = format!("{{spec: {{passive: true}}, status: {status}}}");
                TestRequest::widget(&format!("healthy: \"{check}\""), &body).is_healthy()
            })
        };
        for negative in ["status.condition('Failed') != 'True'", "!has(status.error)", "status.?failed.orValue(0) == 0"]
        {
            assert_eq!(healthy(negative), [false; 3], "{negative}");
        }
        for of_spec in ["true", "status.up || spec.passive", "spec.passive || ready"] {
            assert_eq!(healthy(of_spec), [true; 3], "{of_spec}");
        }
    }
}
