//! Whether a status of no known shape tells of an update. Many controllers take Ready away for that long.
//!
//! Karmada alone takes such a kind for healthy, and a wrong "unhealthy" moves an object that serves. So where an update
//! and a first start look alike, an object that was changed is taken to be in an update.

mod tally;

use self::tally::Tally;
use super::{generation, readiness::Readiness};
use crate::{Field, Object, Result, json::Step};

/// Fields that are set only while something is wrong.
pub(crate) const ERRORS: [&str; 4] = ["error", "errorMessage", "failureMessage", "failureReason"];
/// How the name of a field ends that holds a phase.
const PHASES: [&str; 5] = ["phase", "state", "status", "stage", "progress"];
const FAILURES: [&str; 8] = ["fail", "error", "invalid", "stalled", "terminal", "deadline", "timeout", "crash"];
/// How a phase, a reason or a condition's type ends if it speaks of work on something that already runs.
const UPDATES: [&str; 17] = [
    "updating",
    "upgrading",
    "modifying",
    "scaling",
    "scalingup",
    "scalingdown",
    "resizing",
    "expanding",
    "promoting",
    "restarting",
    "backingup",
    "maintenance",
    "rollingout",
    "rollingupdate",
    "rollingrestart",
    "updateinprogress",
    "upgradeinprogress",
];
/// Likewise of any work, which a first start is too.
const WORK: [&str; 3] = ["progressing", "reconciling", "inprogress"];
/// Many operators go back to their first phase for an update.
const STARTS: [&str; 3] = ["pending", "initializing", "creating"];

/// `replicas` is the object's count, if it has one.
pub(crate) fn is_updating(object: &Object<'_>, readiness: &Readiness, replicas: Option<i32>) -> Result<bool> {
    let (status, current) = (object.get("status"), object.generation()?);
    if current <= 1 {
        return Ok(false);
    }
    // Conditions of another shape than the usual one say nothing.
    let conditions = status.find(&readiness.conditions.then(Step::Every)).unwrap_or_default();
    let conditions: Vec<_> = conditions.into_iter().map(|(_, condition)| condition).collect();
    let (phases, Remarks { states, reasons }) = (Names::of(phases(status)), Remarks::of(&conditions));
    let tallies = Tally::all(status, &conditions, replicas);

    // Some operators call it a failure that a pod is away, so numbers say more than a reason does.
    let has_failed = phases.mention(&FAILURES)
        || states.mention(&FAILURES)
        || tallies.is_empty() && reasons.mention(&FAILURES)
        || has_an_error(status);
    if has_failed || !tallies.iter().all(Tally::keeps_its_floor) {
        return Ok(false);
    }
    let observed = conditions.iter().chain([&status]).filter_map(|it| generation::observed(*it)).min();
    let is_behind = observed.is_some_and(|observed| observed < current);
    let is_at_work = reasons.end_in(&WORK) || readiness.signs_of_work(object).is_ok_and(|signs| !signs.is_empty());
    let may_be_starting = is_at_work || states.end_in(&WORK) || phases.end_in(&STARTS);
    Ok([&phases, &states, &reasons].iter().any(|names| names.end_in(&UPDATES))
        || phases.end_in(&WORK)
        || phases.end_in(&STARTS) && Names::of(status.get("message").as_str()).mention(&UPDATES)
        || reasons.end_in(&["updated"])
        || tallies.iter().any(Tally::is_rolling)
        || may_be_starting && !tallies.is_empty()
        || is_at_work && tells_of_a_release(status)
        // Some controllers report on a generation only when its rollout is over.
        || is_behind && readiness.says_ready(object).unwrap_or(false))
}

/// The status's own, and those of a part that stands for the whole, as in `cluster.status`.
fn phases(status: Field<'_>) -> impl Iterator<Item = &str> {
    let inner = status.children().filter(|(name, _)| is_a_phase(name) || *name == "cluster");
    let fields = status.children().chain(inner.flat_map(|(_, part)| part.children()));
    fields.filter(|(name, _)| is_a_phase(name)).filter_map(|(_, phase)| phase.as_str())
}

fn is_a_phase(field: &str) -> bool {
    let field = field.to_lowercase();
    PHASES.iter().any(|ending| field.ends_with(ending)) && !field.starts_with("last")
}

/// What the conditions say.
struct Remarks {
    /// The types that are True.
    states: Names,
    /// Why something good is not so, or why the controller is at work.
    reasons: Names,
}

impl Remarks {
    fn of(conditions: &[Field<'_>]) -> Self {
        let (mut states, mut reasons) = (Vec::new(), Vec::new());
        for condition in conditions {
            let [name, state, reason] =
                ["type", "status", "reason"].map(|key| condition.get(key).as_str().unwrap_or(""));
            // `Failed` may be False for the reason `NoError`.
            let is_bad = Names::of([name]).mention(&FAILURES) || name == "Degraded";
            states.extend((state == "True").then_some(name));
            reasons.extend((state != "True" && !is_bad || state == "True" && name == "Reconciling").then_some(reason));
        }
        Self { states: Names::of(states), reasons: Names::of(reasons) }
    }
}

fn has_an_error(status: Field<'_>) -> bool {
    ERRORS.iter().any(|name| status.get(name).as_str().is_some_and(|error| !["", "None"].contains(&error)))
}

/// A first start has little more than conditions to report, and an earlier release leaves a version or an address.
fn tells_of_a_release(status: Field<'_>) -> bool {
    let is_a_verdict = |name| is_a_phase(name) || ["conditions", "message", "reason"].contains(&name);
    status.children().any(|(name, field)| {
        !is_a_verdict(name)
            && field.as_str().map_or(field.children().next().is_some(), |text| !["", "unknown"].contains(&text))
    })
}

/// Names in lower case, with nothing between their words.
struct Names(Vec<String>);

impl Names {
    fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(|name| name.to_lowercase().replace(['_', '-', ' '], "")).collect())
    }

    fn mention(&self, words: &[&str]) -> bool {
        self.0.iter().any(|name| words.iter().any(|word| name.contains(word)))
    }

    fn end_in(&self, endings: &[&str]) -> bool {
        self.0.iter().any(|name| !name.starts_with("not") && endings.iter().any(|ending| name.ends_with(ending)))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    fn judged(check: &str, generation: i64, status: &str) -> bool {
        let status = status.replace("UNREADY", "type: Ready, status: 'False'");
        let object = format!("{{metadata: {{generation: {generation}}}, spec: {{size: 4}}, status: {{{status}}}}}");
        TestRequest::widget(&format!("replicas: {{path: spec.size}}\nhealthy: {check}"), &object).is_healthy()
    }

    /// No first generation is in an update.
    #[track_caller]
    fn assert_updates(updates: &[&str], others: &[&str]) {
        for status in updates {
            assert!(judged("updating", 2, status) && !judged("updating", 1, status), "{status}");
        }
        for status in others {
            assert!(!judged("updating", 2, status), "{status}");
        }
    }

    #[test]
    fn a_phase_a_reason_or_a_condition_may_name_the_update() {
        assert_updates(
            &[
                "status: UPDATING",
                "phase: rolling-update",
                "dbInstanceStatus: backing-up",
                "cluster: {phase: Progressing}",
                "phase: Pending, message: Scaling to 5 members",
                "conditions: [{UNREADY, reason: ReplicaSetUpdating}]",
                "conditions: [{type: Upgrading, status: 'True'}, {type: Failed, status: 'False', reason: NoError}]",
            ],
            &[
                "phase: Pending, state: {}, lastPhase: Updating, message: No quota",
                "conditions: [{type: Updating, status: 'False'}, {type: Updated, status: 'True'}]",
                "conditions: [{type: Synced, status: 'True', reason: Updated}]",
            ],
        );
    }

    #[test]
    fn conditions_of_another_shape_are_no_error() {
        for odd in ["conditions: up", "conditions: {ready: true}", "conditions: [up, 2]", "conditions: [{type: 1}]"] {
            assert_updates(&[&format!("phase: Updating, {odd}")], &[&format!("observedGeneration: 1, {odd}")]);
        }
    }

    #[test]
    fn what_has_failed_is_in_no_update() {
        assert_updates(
            &["readyReplicas: 3, conditions: [{UNREADY, reason: HealthCheckFailed}]"],
            &[
                "conditions: [{UNREADY, reason: FailedUpdating}]",
                "phase: Updating, conditions: [{type: Stalled, status: 'True'}]",
                "phase: Updating, error: no database",
                "phase: UpdateFailed, readyReplicas: 3",
                "version: v1, conditions: [{type: Reconciling, status: 'True', reason: RetryingAfterFailure}]",
            ],
        );
    }

    #[test]
    fn a_pod_that_is_away_shows_an_update_while_every_part_keeps_its_floor() {
        assert_updates(
            &[
                "readyReplicas: 3",
                "unavailableReplicas: 1",
                "db: {size: 3, ready: 2}, proxy: {size: 1, ready: 1}, unused: {size: 0}, backups: {count: 9}, ports: [80]",
                "pools: [{set: {replicas: 8, availableReplicas: 6}}]",
                "conditions: [{UNREADY, message: 'Ready: masters 3/3, filers 2/3.'}]",
                "phase: Pending, readyReplicas: 4",
            ],
            &[
                "phase: Updating, readyReplicas: 2",
                "readyReplicas: 3, updatedReplicas: 4",
                "db: {size: 3}, proxy: {size: 3, ready: 2}",
                "phase: Updating, readyMembers: 0/1",
                "conditions: [{UNREADY, message: step 2/3}]",
                "db: {size: 9223372036854775807, unavailable: -9223372036854775808, updated: 9223372036854775807}",
            ],
        );
    }

    #[test]
    fn work_is_an_update_where_an_earlier_release_has_left_a_trace() {
        let at_work = "conditions: [{UNREADY}, {type: Reconciling, status: 'True'}]";
        assert_updates(
            &[&format!("url: x, {at_work}"), "url: x, conditions: [{UNREADY, reason: Reconciling}]"],
            &[at_work, &format!("url: '', phase: New, {at_work}")],
        );
    }

    #[test]
    fn a_check_that_allows_for_updates_goes_by_an_older_generations_status() {
        let (ready, unready) = ("[{type: Ready, status: 'True'}]", "[{UNREADY}]");
        let of_first =
            |check, conditions| judged(check, 2, &format!("observedGeneration: 1, up: true, conditions: {conditions}"));
        assert!(of_first("ready || updating", ready) && !of_first("ready || updating", unready));
        assert!(of_first("status.up || updating", unready) && !of_first("status.up", ready));
    }
}
