//! Merging the members' conditions into one of each type.

use indexmap::IndexMap;
use serde_json::Value;

use super::aggregation::{Aggregation, Report, is_among};
use crate::{
    Field, Result, Status,
    rules::{
        conditions::{attributed, list_clusters},
        generation,
    },
};

/// Merges the members' conditions of the types that `is_merged` holds for. `stored` is the template's list.
pub(super) fn merge(
    lists: &[Report<'_>],
    stored: Field<'_>,
    aggregation: &Aggregation<'_>,
    is_merged: impl Fn(&str) -> bool,
) -> Result<Option<Value>> {
    let (mut stored_by_type, mut merged) = (IndexMap::new(), Vec::new());
    for condition in stored.items()? {
        match condition.get("type").name()? {
            Some(name) if is_merged(name) => drop(stored_by_type.insert(name, condition)),
            Some(_) => merged.push(condition.to_value()?),
            None => {}
        }
    }
    let mut by_type: IndexMap<&str, Vec<Report<'_>>> = IndexMap::new();
    for list in lists {
        for condition in list.value.items()? {
            let Some(name) = condition.get("type").name()?.filter(|name| is_merged(name)) else { continue };
            let reports = by_type.entry(name).or_default();
            if reports.last().is_none_or(|last| last.member != list.member) {
                reports.push(list.with(condition));
            }
        }
    }
    // While every member is silent, what the template last knew turns Unknown and does not vanish.
    if aggregation.reporting() == 0 && !aggregation.members.is_empty() {
        by_type.extend(stored_by_type.keys().map(|name| (*name, Vec::new())));
    }
    let lists: Vec<_> = lists.iter().copied().filter(|list| !list.value.is_empty()).collect();
    let excused = aggregation.members.iter().filter(|member| aggregation.has_dropped_conditions(member)).count()
        + aggregation.listing.len().saturating_sub(aggregation.having.len());
    for (name, reports) in &by_type {
        let stored = stored_by_type.get(name).copied().unwrap_or(stored.absent());
        merged.push(merge_type(name, reports, &lists, stored, aggregation, excused)?.into());
    }
    put_in_order(&mut merged, aggregation.condition_order);
    Ok((!merged.is_empty()).then_some(merged.into()))
}

/// For kinds of which `kubectl get` prints the type of the last condition, whatever its status. So a state that only
/// some members have reached must not be listed at all.
pub(crate) fn put_in_order(conditions: &mut Vec<Value>, order: &[String]) {
    let position = |condition: &Value| order.iter().position(|name| condition["type"] == *name);
    conditions.retain(|condition| position(condition).is_none() || condition["status"] != "Unknown");
    conditions.sort_by_key(|condition| position(condition).filter(|_| condition["status"] == "True"));
}

fn merge_type(
    name: &str,
    reports: &[Report<'_>],
    lists: &[Report<'_>],
    stored: Field<'_>,
    aggregation: &Aggregation<'_>,
    excused: usize,
) -> Result<Status> {
    let true_is_bad = aggregation.polarity.is_bad_when_true(name);
    let (bad, good) = if true_is_bad { ("True", "False") } else { ("False", "True") };
    let (mut in_bad, mut unknown, mut in_good) = (Vec::new(), Vec::new(), Vec::new());
    // A state of the kind's own, such as Degraded, lies between the bad one and Unknown.
    let (mut own_state, mut in_own) = (None, Vec::new());
    for report in reports {
        match report.value.get("status").str()? {
            Some(state) if state == bad => in_bad.push(*report),
            Some(state) if state == good => in_good.push(*report),
            Some(state) if !["", "Unknown"].contains(&state) && *own_state.get_or_insert(state) == state => {
                in_own.push(*report)
            }
            _ => unknown.push(*report),
        }
    }
    // Where True is bad, a member that reports without the type is taken to mean False.
    let silent = if true_is_bad {
        aggregation.unreported.len()
    } else {
        (aggregation.members.len() - reports.len()).saturating_sub(excused)
    };

    let (state, deciders) = match own_state {
        _ if !in_bad.is_empty() => (bad, in_bad),
        Some(state) => (state, in_own),
        None if !unknown.is_empty() || silent > 0 => ("Unknown", unknown),
        None => (good, in_good),
    };
    // Copying a real condition keeps the fields that this kind's schema requires.
    let model = deciders.first().or(reports.first()).map_or(stored, |report| report.value);
    let mut merged = model.to_map()?;
    let message = if deciders.is_empty() {
        merged.insert("reason".to_owned(), "NotReported".into());
        if true_is_bad {
            format!("waiting for {}", list_clusters(aggregation.unreported.iter().copied()))
        } else if lacking(lists, aggregation).next().is_some() {
            format!("waiting for {}", list_clusters(lacking(lists, aggregation)))
        } else {
            format!("not reported by {}", list_clusters(lacking(reports, aggregation)))
        }
    } else {
        attributed(model, deciders.iter().map(|report| report.cluster))?
    };
    merged.insert("status".to_owned(), state.into());
    merged.insert("message".to_owned(), message.into());

    if stored.get("status").as_str() == Some(state)
        && let Some(since) = stored.get("lastTransitionTime").as_str()
    {
        merged.insert("lastTransitionTime".to_owned(), since.into());
    }
    if merged.remove("observedGeneration").is_some() {
        let observed =
            aggregation.advanced_generation.or_else(|| generation::observed(stored)).or(aggregation.stored_generation);
        merged.extend(
            observed
                .filter(|observed| *observed >= 0)
                .map(|observed| ("observedGeneration".to_owned(), observed.into())),
        );
    }
    Ok(merged)
}

/// The members that have nothing among `reports`.
fn lacking<'a>(reports: &[Report<'_>], aggregation: &Aggregation<'a>) -> impl Iterator<Item = &'a str> {
    let lacks = |index: &usize| !is_among(*index, reports) && !aggregation.has_other_entries(*index);
    let members = aggregation.members.iter().enumerate();
    members
        .filter(move |(index, member)| lacks(index) && !aggregation.has_dropped_conditions(member))
        .map(|(_, member)| member.cluster)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    fn merged(stored: &str, members: &[&str]) -> Value {
        let template = TestRequest::new(
            "autoscaling/v2",
            "HorizontalPodAutoscaler",
            &format!("{{metadata: {{generation: 4}}, status: {{conditions: [{stored}]}}}}"),
        );
        template.aggregated(members)["conditions"].take()
    }

    fn says(name: &str, state: &str) -> String {
        format!("conditions: [{{type: {name}, status: '{state}', reason: Was{state}, message: words}}]")
    }

    #[test]
    fn the_bad_state_wins_then_unknown_then_the_good_one() {
        let state = |members: &[&str]| merged("", members)[0]["status"].take();
        let (yes, no) = (says("AbleToScale", "True"), says("AbleToScale", "False"));
        assert_eq!(state(&[&yes, "null", &no]), "False");
        assert_eq!(state(&[&yes, "null"]), "Unknown");
        assert_eq!(state(&[&yes, "{}"]), "Unknown");
        assert_eq!(state(&[&yes, "{desiredReplicas: 1, conditions: []}"]), "Unknown");
        assert_eq!(state(&[&yes, &yes]), "True");
    }

    #[test]
    fn where_true_is_bad_a_member_without_the_type_counts_as_false() {
        let state = |members: &[&str]| merged("", members)[0]["status"].take();
        let (yes, no) = (says("ScalingLimited", "True"), says("ScalingLimited", "False"));
        assert_eq!(state(&[&no, &yes]), "True");
        assert_eq!(state(&[&no, "desiredReplicas: 1"]), "False");
        assert_eq!(state(&[&no, "null"]), "Unknown");
        assert_eq!(state(&[&says("NotReady", "True"), "desiredReplicas: 1"]), "True");
    }

    #[test]
    fn the_deciding_member_gives_the_reason_and_is_named() {
        let conditions = merged("", &[&says("AbleToScale", "True"), &says("AbleToScale", "False")]);
        assert_eq!(conditions, yaml("[{type: AbleToScale, status: 'False', reason: WasFalse, message: 'm2: words'}]"));
        assert_eq!(merged("", &[&says("AbleToScale", "True"), "null"])[0]["message"], "waiting for m2");
        assert_eq!(
            merged("", &[&says("AbleToScale", "True"), &says("Other", "True")])[0]["message"],
            "not reported by m2"
        );
    }

    #[test]
    fn the_message_stays_short_with_500_clusters() {
        let conditions = merged("", &[says("AbleToScale", "False").as_str(); 500]);
        assert_eq!(conditions[0]["message"], "m1: words (also m2, m3, m4 and 496 more)");
    }

    #[test]
    fn the_transition_time_moves_only_with_the_state() {
        let member = "conditions: [{type: AbleToScale, status: 'True', lastTransitionTime: '2026-02-02T00:00:00Z'}]";
        let since = |state| {
            merged(
                &format!("{{type: AbleToScale, status: '{state}', lastTransitionTime: '2026-01-01T00:00:00Z'}}"),
                &[member],
            )[0]["lastTransitionTime"]
                .take()
        };
        assert_eq!(since("True"), "2026-01-01T00:00:00Z");
        assert_eq!(since("False"), "2026-02-02T00:00:00Z");
    }

    #[test]
    fn a_conditions_generation_is_the_templates_and_never_a_members() {
        let generation = |template| {
            let member = format!(
                "{{generation: 9, resourceTemplateGeneration: {template}, conditions: [{{type: A, status: 'True', observedGeneration: 9}}]}}"
            );
            merged("{type: A, status: 'True', observedGeneration: 3}", &[&member])[0]["observedGeneration"].take()
        };
        assert_eq!(generation(4), 4);
        assert_eq!(generation(3), 3);
    }

    #[test]
    fn stored_conditions_turn_unknown_while_all_are_silent_and_go_when_none_is_listed() {
        let stored = "{type: AbleToScale, status: 'True'}";
        assert_eq!(merged(stored, &["null"])[0]["status"], "Unknown");
        assert_eq!(merged(stored, &[]), Value::Null);
    }

    #[test]
    fn an_item_in_karmadas_own_shape_turns_no_condition_unknown_but_a_member_without_any_does() {
        let ready = "conditions: [{type: Available, status: 'True'}]";
        let status = "status: {replicas: 1, currentReplicas: 1}";
        for subject in [
            TestRequest::new("apps/v1", "Deployment", status),
            TestRequest::new("autoscaling/v2", "HorizontalPodAutoscaler", status),
            TestRequest::widget("replicas: {path: spec.size, default: 1}", status),
        ] {
            let beside_ready =
                |others: &[&str]| subject.aggregated(&[&[ready], others].concat())["conditions"][0].take();
            assert_eq!(beside_ready(&["replicas: 1"])["status"], "True");
            assert_eq!(beside_ready(&["replicas: 1", "null"])["message"], "waiting for m3");
            assert_eq!(beside_ready(&[&subject.reflected().to_string()])["status"], "Unknown");
        }
    }
}
