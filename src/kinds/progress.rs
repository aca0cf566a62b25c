//! Keeping a workload's summed counts acceptable to the API server, and honest to the tools that wait on them.

use serde_json::{Value, json};

use super::workload;
use crate::{Member, Object, Result, Status, StatusExt, conditions};

/// The condition by which kstatus knows that any object is in progress. No native controller sets it.
const RECONCILING: &str = "Reconciling";

/// The counts of one status.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub replicas: i64,
    pub updated: i64,
    pub ready: i64,
    pub available: i64,
}

impl Progress {
    fn new(count: impl Fn(&str) -> Option<i64>) -> Self {
        let [replicas, updated, ready, available] =
            ["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"].map(|key| count(key).unwrap_or(0));
        Self { replicas, updated, ready, available }
    }
}

/// Raises each count to at least those that are part of it, such as `replicas` to `readyReplicas`, as the API server
/// demands. A sum can fall short where a member's count was unreadable.
pub(super) fn make_consistent(status: &mut Status) {
    const PARTS: [(&str, &str); 5] = [
        ("availableReplicas", "readyReplicas"),
        ("readyReplicas", "replicas"),
        ("updatedReplicas", "replicas"),
        ("currentReplicas", "replicas"),
        ("fullyLabeledReplicas", "replicas"),
    ];
    for (part, whole) in PARTS {
        let [part_count, whole_count] = [part, whole].map(|key| status.get(key).and_then(Value::as_i64).unwrap_or(0));
        if part_count > whole_count {
            status.put(whole, Some(part_count));
        }
    }
}

/// Keeps the tools waiting while the counts look done and some member is not. With three replicas duplicated, one
/// member's three ready pods hide that the other has none.
///
/// kubectl waits for `observedGeneration`, so that is held one short. kstatus needs the condition too, since it
/// overlooks an `observedGeneration` of 0. `is_done` is the kind's test of counts against the number wanted.
pub(super) fn wait_for_lagging(
    status: &mut Status,
    template: &Object<'_>,
    members: &[Member<'_>],
    is_done: impl Fn(Progress, i64) -> bool,
) -> Result<()> {
    let lags = |member: &&Member<'_>| match member.replicas() {
        Some(desired) => !is_done(Progress::new(|key| member.status.get(key).int().ok()?), desired.into()),
        None => !member.status.exists(),
    };
    let lagging: Vec<_> = members.iter().filter(lags).map(|member| member.cluster).collect();
    let is_misleading = !lagging.is_empty()
        && members.iter().any(|member| member.replicas().is_some())
        && is_done(Progress::new(|key| status.get(key)?.as_i64()), workload::replicas(template)?.into());

    let mut conditions = conditions::take_all_but(status, &[RECONCILING]);
    if is_misleading {
        let observed = status.get("observedGeneration").and_then(Value::as_i64).unwrap_or(0);
        let held = observed.min(template.generation()?.saturating_sub(1));
        status.put("observedGeneration", (held > 0).then_some(held));

        let clusters = conditions::list_clusters(lagging);
        let message = format!("the rollout has not finished in {clusters}");
        conditions.push(json!({"type": RECONCILING, "status": "True", "reason": "MemberLagging", "message": message}));
    }
    status.put("conditions", (!conditions.is_empty()).then_some(conditions));
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::TestRequest;

    const KINDS: [&str; 3] = ["Deployment", "ReplicaSet", "StatefulSet"];

    fn template(kind: &str, generation: i32, status: &Value) -> TestRequest {
        TestRequest::new(
            "apps/v1",
            kind,
            &format!("{{metadata: {{generation: {generation}}}, spec: {{replicas: 3}}, status: {status}}}"),
        )
    }

    fn member(desired: i32, pods: i32) -> String {
        format!(
            "{{generation: 1, observedGeneration: 1, resourceTemplateGeneration: 2, specReplicas: {desired},
              replicas: {pods}, updatedReplicas: {pods}, readyReplicas: {pods}, availableReplicas: {pods}}}"
        )
    }

    #[test]
    fn tools_wait_while_the_sums_hide_a_copy_that_lags_and_no_longer() {
        for kind in KINDS {
            let done = template(kind, 2, &Value::Null).aggregated(&[&member(3, 3), &member(3, 3)]);
            assert_eq!((&done["observedGeneration"], done.get("conditions")), (&2.into(), None));
            for other in [&member(3, 0), "null"] {
                let held = template(kind, 2, &done).aggregated(&[&member(3, 3), other]);
                assert_eq!([&held["observedGeneration"], &held["readyReplicas"]], [1, 3], "{kind}");
                assert_eq!(held["conditions"][0]["message"], "the rollout has not finished in m2");
                assert_eq!(template(kind, 2, &held).aggregated(&[&member(3, 3), &member(3, 3)]), done);
            }
        }
    }

    #[test]
    fn the_first_generation_is_held_as_unobserved() {
        let held = template("StatefulSet", 1, &Value::Null).aggregated(&[&member(3, 3), &member(3, 0)]);
        assert_eq!((held.get("observedGeneration"), &held["conditions"][0]["type"]), (None, &"Reconciling".into()));
    }

    #[test]
    fn counts_that_show_the_lag_themselves_are_left_to_speak() {
        for kind in KINDS {
            let status = template(kind, 2, &Value::Null).aggregated(&[&member(2, 2), &member(1, 0)]);
            assert_eq!((&status["observedGeneration"], status.get("conditions")), (&2.into(), None));
        }
    }

    #[test]
    fn a_missed_deadline_is_not_hidden_behind_the_wait() {
        let late = member(3, 0)
            .replace('}', ", conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}");
        let status = template("Deployment", 2, &Value::Null).aggregated(&[&member(3, 3), &late]);
        assert_eq!((&status["observedGeneration"], status["conditions"].as_array().unwrap().len()), (&2.into(), 1));
    }

    #[test]
    fn no_count_exceeds_one_that_it_is_part_of() {
        let status = template("ReplicaSet", 1, &Value::Null).aggregated(&["{replicas: two, availableReplicas: 2}"]);
        assert_eq!([&status["replicas"], &status["readyReplicas"]], [2, 2]);
    }
}
