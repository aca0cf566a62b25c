//! A Job's status. The API server refuses one that is inconsistent, and a terminal one is final,
//! so nothing is declared here until it is certain.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{INDEX_OFFSET, indexes::Indexes, is_indexed};
use crate::{
    Combine, Field, Member, Object, Result, Status, StatusExt, StatusRules, Time,
    conditions::{self, is_true},
};

/// The counts of pods that exist now, and below those of pods that have ended.
const LIVE: [&str; 3] = ["active", "ready", "terminating"];
const ENDED: [&str; 2] = ["succeeded", "failed"];

/// The fields of a member's spec that say how much of the work it was given.
const SHARES: [&str; 2] = ["completions", "parallelism"];

/// The annotation that says that a failed member will be replaced. The request does not show the failover policy.
pub(crate) const AWAIT_FAILOVER: &str = "dragoman/await-failover";

static RULES: LazyLock<StatusRules> = LazyLock::new(|| {
    StatusRules::default()
        .with(Combine::Count, &LIVE)
        .with(Combine::Count, &ENDED)
        .with(Combine::Condition("Suspended"), &["conditions"])
        .reflecting(&["startTime", "completionTime", "completedIndexes", "failedIndexes"])
});

pub(super) fn reflect(job: &Object<'_>) -> Result<Status> {
    let mut reflected = RULES.reflect(job)?;
    if job.get("status").exists() {
        for share in SHARES {
            reflected.put(share, job.get("spec").get(share).count()?);
        }
        reflected.put("indexOffset", index_offset(job)?);
    }
    Ok(reflected)
}

fn index_offset(job: &Object<'_>) -> Result<Option<i32>> {
    let annotation = job.annotation(INDEX_OFFSET);
    let parse = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|offset| *offset >= 0)
            .ok_or_else(|| annotation.expected("a whole number of 0 or more"))
    };
    annotation.str()?.map(parse).transpose()
}

pub(super) fn aggregate(template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
    let stored = template.get("status");
    if is_finished(stored)? {
        return stored.to_map();
    }
    let mut status = RULES.aggregate(template, members)?;
    let count = |status: &Status, key: &str| status.get(key).and_then(Value::as_i64).unwrap_or(0);
    // A member that leaves takes its counts along, but these may not fall.
    for key in ENDED {
        if let Some(floor) = stored.get(key).int()?.filter(|floor| *floor > count(&status, key)) {
            status.put(key, Some(floor));
        }
    }
    let active = count(&status, "active");
    if count(&status, "ready") > active {
        status.put("ready", Some(active));
    }

    let started = Time::read(stored.get("startTime"))?.or(times(members, "startTime")?.into_iter().min());
    status.put("startTime", started);
    put_indexes(&mut status, template, members)?;
    if let Some(ending) = Ending::of(template, members)? {
        ending.write(&mut status, started);
    }
    Ok(status)
}

fn is_finished(status: Field<'_>) -> Result<bool> {
    Ok(is_true(status, "Complete")? || is_true(status, "Failed")?)
}

fn times<'a>(members: &[Member<'a>], key: &str) -> Result<Vec<Time<'a>>> {
    members.iter().filter_map(|member| Time::read(member.status.get(key)).transpose()).collect()
}

/// How the whole Job ended.
struct Ending<'a> {
    failed: bool,
    at: Time<'a>,
    reason: &'a str,
    message: String,
}

impl<'a> Ending<'a> {
    fn of(template: &Object<'_>, members: &[Member<'a>]) -> Result<Option<Self>> {
        let mut members = members.to_vec();
        if template.annotation_flag(AWAIT_FAILOVER)? == Some(true) {
            members = replacing_failed(members)?;
        }
        let members = members.as_slice();
        let mut failures = Vec::new();
        let mut ends = times(members, "completionTime")?;
        for member in members {
            if !is_finished(member.status)? {
                return Ok(None);
            }
            let failed = is_true(member.status, "Failed")?;
            let verdict = conditions::find(member.status, if failed { "Failed" } else { "Complete" })?;
            if failed || !member.status.get("completionTime").exists() {
                ends.extend(
                    Time::read(verdict.get("lastTransitionTime"))?.or(Time::read(member.status.get("startTime"))?),
                );
            }
            if failed {
                failures.push((member.cluster, verdict));
            }
        }
        let Some(at) = ends.into_iter().max() else { return Ok(None) };

        // The API server lets neither SuccessCriteriaMet nor FailureTarget be withdrawn, or stand beside the other. So
        // once one is stored, the opposite ending cannot be declared.
        let stored = template.get("status");
        Ok(match failures.first() {
            Some(_) if is_true(stored, "SuccessCriteriaMet")? => None,
            Some((_, verdict)) => Some(Self {
                failed: true,
                at,
                reason: verdict.get("reason").name()?.unwrap_or("JobFailed"),
                message: conditions::attributed(*verdict, failures.iter().map(|(cluster, _)| *cluster))?,
            }),
            None if is_true(stored, "FailureTarget")? || !shares_cover(template, members)? => None,
            None => Some(Self {
                failed: false,
                at,
                reason: "CompletionsReached",
                message: "completed in every member cluster".to_owned(),
            }),
        })
    }

    fn write(self, status: &mut Status, started: Option<Time<'a>>) {
        let started = started.unwrap_or(self.at);
        let at = self.at.max(started);
        status.put("startTime", Some(started));
        status.put("completionTime", (!self.failed).then_some(at));
        for key in LIVE {
            status.remove(key);
        }

        let types = if self.failed { ["FailureTarget", "Failed"] } else { ["SuccessCriteriaMet", "Complete"] };
        let mut conditions = conditions::take_all_but(status, &types);
        conditions.extend(types.map(|name| {
            json!({"type": name, "status": "True", "reason": self.reason, "message": self.message, "lastProbeTime": Value::from(at), "lastTransitionTime": Value::from(at)})
        }));
        status.put("conditions", Some(conditions));
    }
}

/// The members that are not failing. Failover removes the failing ones, though the policy's `purgeMode` may keep them
/// listed for good.
fn replacing_failed<'a>(members: Vec<Member<'a>>) -> Result<Vec<Member<'a>>> {
    let listed = members.len();
    let mut others = Vec::new();
    for member in members {
        if !is_true(member.status, "Failed")? && !is_true(member.status, "FailureTarget")? {
            others.push(member);
        }
    }
    // If a member has failed, the others must have taken over its work. Without their shares that cannot be checked, so
    // no member is given, and the Job does not end.
    let has_share = |member: &Member<'_>| SHARES.iter().any(|share| member.status.get(share).exists());
    Ok(if others.len() == listed || others.iter().all(has_share) { others } else { Vec::new() })
}

/// Whether the listed members were given all the work: the completions, or a work queue's workers. Karmada may list
/// fewer members than it scheduled. Items that its built-in interpreter wrote lack the number, and are trusted.
fn shares_cover(template: &Object<'_>, members: &[Member<'_>]) -> Result<bool> {
    let share = if template.at("spec.completions").exists() { "completions" } else { "parallelism" };
    let shares = members.iter().map(|member| Ok(member.status.get(share).count()?.map(i64::from)));
    let total = shares.sum::<Result<Option<i64>>>()?;
    Ok(total.zip(template.get("spec").get(share).count()?).is_none_or(|(total, wanted)| total >= wanted.into()))
}

fn put_indexes(status: &mut Status, template: &Object<'_>, members: &[Member<'_>]) -> Result<()> {
    // Every member numbers from 0, so two without offsets ran the same indexes and no list is true.
    let without_offset: Vec<_> = members.iter().filter(|member| !member.status.get("indexOffset").exists()).collect();
    let collide = without_offset.len() > 1 && without_offset.iter().any(|member| member.status.exists());
    let (mut completed, mut failed) = (Indexes::default(), Indexes::default());
    if is_indexed(template)? && !collide {
        completed = merged_indexes(members, "completedIndexes")?;
        if template.at("spec.backoffLimitPerIndex").exists() {
            failed = merged_indexes(members, "failedIndexes")?;
        }
    }
    let completions = template.at("spec.completions").count()?.map_or(0, i32::unsigned_abs);
    let disjoint = !completed.overlaps(&failed);
    for (key, indexes) in [("completedIndexes", completed), ("failedIndexes", failed)] {
        let acceptable = disjoint && indexes.last().is_some_and(|last| last < completions.into());
        status.put(key, acceptable.then(|| indexes.to_string()));
    }
    Ok(())
}

fn merged_indexes(members: &[Member<'_>], key: &str) -> Result<Indexes> {
    let lists = members.iter().map(|member| {
        let list = member.status.get(key);
        let indexes = list.str()?.unwrap_or_default().parse().map_err(|_| list.expected("indexes such as 0-3,5"))?;
        Ok((indexes, member.status.get("indexOffset").count()?.map_or(0, i32::unsigned_abs)))
    });
    Ok(Indexes::union(lists.collect::<Result<Vec<_>>>()?))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    const RUNNING: &str = "{completions: 4, active: 2, ready: 1, startTime: '2026-05-01T10:00:00Z'}";
    const COMPLETE: &str = "{completions: 4, succeeded: 4, startTime: '2026-05-01T09:00:00Z', completionTime: '2026-05-01T11:00:00Z', conditions: [{type: Complete, status: 'True'}]}";
    const FAILED: &str = "{completions: 4, failed: 1, conditions: [{type: Failed, status: 'True', reason: DeadlineExceeded, lastTransitionTime: '2026-05-01T12:00:00Z'}]}";

    fn job(more: &str) -> TestRequest {
        TestRequest::new(
            "batch/v1",
            "Job",
            &format!("{{spec: {{completions: 8, completionMode: Indexed, backoffLimitPerIndex: 1}}, {more}}}"),
        )
    }

    fn types(members: &[&str]) -> Vec<Value> {
        job("").aggregated(members)["conditions"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|condition| condition["type"].clone())
            .collect()
    }

    #[test]
    fn it_completes_with_every_member_at_the_latest_time() {
        assert_eq!(types(&[COMPLETE, COMPLETE]), ["SuccessCriteriaMet", "Complete"]);
        let status = job("").aggregated(&[COMPLETE, &COMPLETE.replace("T11", "T13")]);
        assert_eq!([&status["startTime"], &status["completionTime"]], ["2026-05-01T09:00:00Z", "2026-05-01T13:00:00Z"]);
    }

    #[test]
    fn nothing_ends_while_a_member_runs_is_silent_or_is_not_listed() {
        for members in [&[COMPLETE, RUNNING][..], &[FAILED, RUNNING], &[FAILED, "null"], &[COMPLETE], &[]] {
            assert!(types(members).is_empty(), "{members:?}");
            assert_eq!(job("").aggregated(members)["completionTime"], Value::Null);
        }
    }

    #[test]
    fn an_item_in_karmadas_own_shape_is_trusted() {
        assert_eq!(types(&[&COMPLETE.replace("completions: 4,", "")]), ["SuccessCriteriaMet", "Complete"]);
    }

    #[test]
    fn it_fails_once_all_have_finished_and_one_has_failed() {
        assert_eq!(types(&[COMPLETE, FAILED]), ["FailureTarget", "Failed"]);
        let failed = job("").aggregated(&[COMPLETE, FAILED])["conditions"][1].take();
        assert_eq!([&failed["reason"], &failed["message"]], ["DeadlineExceeded", "m2"]);
    }

    #[test]
    fn stored_counts_and_the_start_time_never_go_back() {
        let status = job("status: {succeeded: 3, active: 9, startTime: '2026-05-01T10:30:00Z'}").aggregated(&[RUNNING]);
        assert_eq!(status, yaml("{succeeded: 3, active: 2, ready: 1, startTime: '2026-05-01T10:30:00Z'}"));
    }

    #[test]
    fn a_finished_template_is_left_alone() {
        assert_eq!(job(&format!("status: {FAILED}")).aggregated(&[RUNNING]), yaml(FAILED));
    }

    #[test]
    fn index_lists_move_by_their_offsets_or_are_left_out() {
        let lists = |members: &[&str]| {
            ["completedIndexes", "failedIndexes"]
                .map(|key| job("").aggregated(members)[key].as_str().unwrap_or("none").to_owned())
        };
        let first = "{indexOffset: 0, completedIndexes: '0,2-3', failedIndexes: '1'}";
        assert_eq!(lists(&[first, "{indexOffset: 4, completedIndexes: '0-1'}"]), ["0,2-5", "1"]);
        assert_eq!(lists(&[first, "{indexOffset: 4, completedIndexes: '4'}"]), ["none", "1"]);
        assert_eq!(lists(&[first, "{indexOffset: 1, completedIndexes: '0'}"]), ["none", "none"]);
        assert_eq!(lists(&["completedIndexes: '0'", "completedIndexes: '1'"]), ["none", "none"]);
        assert_eq!(lists(&["completedIndexes: '0'"]), ["0", "none"]);
    }

    #[test]
    fn reflection_carries_the_share_and_the_offset() {
        let member = |offset| {
            job(&format!("metadata: {{annotations: {{dragoman/index-offset: '{offset}'}}}}, status: {{ready: 1}}"))
        };
        assert_eq!(member("400").reflected(), yaml("{ready: 1, completions: 8, indexOffset: 400}"));
        assert!(member("-1").refusal("InterpretStatus").contains("dragoman/index-offset"));
    }

    #[test]
    fn awaiting_failover_no_failure_is_final_and_the_replacement_completes_it() {
        let ended = |members: &[&str]| {
            job("metadata: {annotations: {dragoman/await-failover: 'true'}}").aggregated(members)["conditions"][1]["type"].clone()
        };
        let unsized_member = COMPLETE.replace("completions: 4,", "");
        for members in [&[FAILED][..], &[FAILED, FAILED], &[FAILED, COMPLETE], &[FAILED, &unsized_member]] {
            assert_eq!(ended(members), Value::Null, "{members:?}");
        }
        assert_eq!(ended(&[COMPLETE, COMPLETE]), "Complete");
        assert_eq!(ended(&[FAILED, COMPLETE, COMPLETE]), "Complete");
        let misspelt = job("metadata: {annotations: {dragoman/await-failover: ture}}").refusal("AggregateStatus");
        assert!(misspelt.contains("await-failover") && misspelt.contains("true or false"), "{misspelt}");
    }

    #[test]
    fn a_work_queue_completes_only_when_all_its_workers_are_listed() {
        let queue = TestRequest::new("batch/v1", "Job", "{spec: {parallelism: 4}, status: {}}");
        assert_eq!(queue.reflected(), yaml("parallelism: 4"));
        let half = COMPLETE.replace("completions: 4", "parallelism: 2");
        assert_eq!(queue.aggregated(&[&half])["conditions"], Value::Null);
        assert_eq!(queue.aggregated(&[&half, &half])["conditions"][1]["type"], "Complete");
    }

    #[test]
    fn suspended_is_merged_and_other_stored_conditions_stay() {
        let member = |state| {
            format!("conditions: [{{type: Suspended, status: '{state}'}}, {{type: FailureTarget, status: 'True'}}]")
        };
        let conditions = |members: &[&str]| {
            job("status: {conditions: [{type: Other, status: 'True'}]}").aggregated(members)["conditions"].take()
        };
        let expected = |state| {
            yaml(&format!("[{{type: Other, status: 'True'}}, {{type: Suspended, status: '{state}', message: m1}}]"))
        };
        assert_eq!(conditions(&[&member("True"), &member("False")]), expected("True"));
        assert_eq!(conditions(&[&member("False"), RUNNING]), expected("False"));
    }
}
