//! A profile's health: held on purpose, else healthy by its checks, else still serving through an update.

use super::{cel::holds, format::Profile, scope::Scope};
use crate::{
    Health, Object, Result,
    rules::{conditions, health},
};

/// What the kind that a profile extends says of an object.
#[derive(Default)]
pub(super) struct Inherited {
    pub count: Option<i32>,
    pub health: Option<Health>,
}

impl Profile {
    /// `observed` is the generation that the object's status describes.
    pub fn health(&self, object: &Object<'_>, observed: Option<i64>, inherited: Inherited) -> Result<Health> {
        let mut scope = Scope::of(object);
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
        let verdict = inherited.map_or_else(|| self.checked(&scope, observed), Ok)?;
        if !verdict.healthy && self.serves_while_reconciling(&scope, observed, has_default_last_good)? {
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

    fn checked(&self, scope: &Scope<'_>, observed: Option<i64>) -> Result<Health> {
        let object = &scope.object;
        // A status that describes an older spec is evidence of nothing. Below 1, nothing was observed at all.
        if let Some(observed) = observed.filter(|observed| *observed > 0) {
            let current = health::generation_is(observed, object.generation()?);
            if !current.healthy {
                return Ok(current);
            }
        }
        if self.healthy.is_empty() {
            return health::ready(object);
        }
        for check in self.healthy.iter() {
            match check.test(scope)? {
                Some(true) => {}
                _ if object.get("status").is_empty() => return Ok(Health::no_status()),
                Some(false) => return Ok(Health::new(false, format!("`{check}` is false"))),
                None => return Ok(Health::new(false, format!("`{check}` names a field that is not set"))),
            }
        }
        Ok(Health::new(true, "it meets its profile's checks"))
    }

    fn serves_while_reconciling(&self, scope: &Scope<'_>, observed: Option<i64>, has_default: bool) -> Result<bool> {
        let object = &scope.object;
        Ok(match &self.last_good {
            Some(last_good) => health::is_reconciling(object, observed)? && holds(Some(last_good), scope)?,
            None => {
                has_default
                    && health::is_reconciling(object, observed)?
                    && conditions::is_true(object.get("status"), "Ready")?
            }
        })
    }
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
}
