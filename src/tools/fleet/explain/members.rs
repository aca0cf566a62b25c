//! The object in each of its members.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    account::{Account, Kept, Member},
    delivery, failover,
    problem::{Cause, Problem},
    record::{self, Record},
    subject::Subject,
};
use crate::{
    Operation::{InterpretHealth, Retain},
    tools::{
        fleet::{
            diff::{Sight, annotation},
            source::SourceError,
        },
        karmada::{binding::Binding, interpreters::Interpreter, inventory::CLUSTER_VERSION},
    },
};

/// Where it is meant to be.
pub(super) fn targets(binding: &Binding) -> BTreeSet<String> {
    binding.scheduled().into_keys().chain(binding.borrowed().into_keys()).collect()
}

/// Those, and the members that it is leaving.
pub(super) fn clusters(binding: &Binding, record: &Record) -> BTreeSet<String> {
    targets(binding).into_iter().chain(record.evictions.iter().map(|eviction| eviction.from_cluster.clone())).collect()
}

pub(super) fn add(subject: &Subject<'_>, names: &BTreeSet<String>, account: &mut Account) -> Result<(), SourceError> {
    let clusters = account.if_allowed("the clusters", subject.fleet.source.all(CLUSTER_VERSION, "Cluster", ""))?;
    let (clusters, targets): (Vec<Value>, _) = (clusters.unwrap_or_default(), targets(subject.binding));
    for name in names {
        let cluster = clusters.iter().find(|cluster| cluster["metadata"]["name"] == *name).unwrap_or(&Value::Null);
        let sight = subject.observed.of(subject.binding.template(), name);
        let member = Member::of(subject, name, cluster, &sight);
        let mut problems = Vec::from_iter(not_ready(cluster));
        if targets.contains(name) {
            problems.extend(delivery::problem(subject, name, &sight));
            problems.extend(
                [
                    member.overridden(subject),
                    member.not_applied(subject),
                    member.unhealthy(subject),
                    member.losing(subject),
                ]
                .into_iter()
                .flatten(),
            );
        }
        problems.extend(member.failover.as_ref().map(|next| Problem::new(Cause::Eviction, &next.summary, next.remedy)));
        problems.into_iter().for_each(|problem| problem.add_for(name, &mut account.problems));

        match (sight, subject.review.copies.get(name).and_then(|copy| copy.keeping.as_ref())) {
            (Sight::Unread(reason), _) => {
                account.not_seen.push(format!("the copy in {name}, with what it keeps and its true health: {reason}"));
            }
            (_, Some(Err(reason))) => account.not_seen.push(format!("in {name}, {reason}")),
            _ => {}
        }
        account.members.push(member);
    }
    Ok(())
}

fn not_ready(cluster: &Value) -> Option<Problem> {
    let ready = record::condition(cluster, "Ready").filter(|ready| ready["status"] != "True")?;
    let why = ready["message"].as_str().unwrap_or_default();
    let summary = format!("the cluster is not ready, so what Karmada holds of it may be old: {why}");
    Some(Problem::new(Cause::ClusterNotReady, summary, "check its API server, and in pull mode its karmada-agent"))
}

impl Member {
    fn of(subject: &Subject<'_>, name: &str, cluster: &Value, sight: &Sight<'_>) -> Self {
        let (binding, copy) = (subject.binding, subject.review.copies.get(name));
        let recorded = binding.status_in(name).map(|item| item.health.as_str()).filter(|health| !health.is_empty());
        let health = recorded.unwrap_or("Unknown");
        let verdict = copy.and_then(|copy| copy.verdict.as_ref());
        let verdict = verdict.map(|verdict| (if verdict.healthy { "Healthy" } else { "Unhealthy" }, &verdict.reason));
        let reason = match (subject.fleet.interpreters.today().who(binding.template().gvk(), InterpretHealth), verdict)
        {
            (None, _) if health == "Healthy" => Some("nothing judges its kind".to_owned()),
            (Some(_), Some((today, reason))) if today == health => Some(reason.to_string()),
            (Some(Interpreter::Dragoman), Some((today, reason))) => {
                Some(format!("today's answer is {}: {reason}", today.to_lowercase()))
            }
            (Some(other), _) if health != "Unknown" && other != Interpreter::Dragoman => {
                Some(format!("{other} says so"))
            }
            _ => None,
        };
        let keeping = copy.and_then(|copy| copy.keeping.as_ref()?.as_ref().ok());
        let kept = keeping.into_iter().flat_map(|keeping| &keeping.kept);
        Self {
            cluster: name.to_owned(),
            mode: cluster["spec"]["syncMode"].as_str().map(str::to_owned),
            share: binding.scheduled().get(name).copied().filter(|_| binding.spec.replicas > 0),
            sent: copy.and_then(|copy| copy.sent),
            present: copy.and_then(|copy| copy.present),
            seen: matches!(sight, Sight::Present(_) | Sight::Absent),
            health: health.to_owned(),
            reason,
            failover: failover::foresee(binding, subject.record, name, cluster, subject.now),
            kept: kept.map(|kept| Kept { path: kept.path.to_string(), reason: kept.reason.to_string() }).collect(),
            erased: keeping.map(|keeping| keeping.erased.clone()),
        }
    }

    fn overridden(&self, subject: &Subject<'_>) -> Option<Problem> {
        subject.review.copies.get(&self.cluster).filter(|copy| copy.is_overridden)?;
        let (share, sent) = self.share.zip(self.sent).filter(|(share, sent)| share != sent)?;
        let policies = Vec::from_iter(subject.work_in(&self.cluster)?.override_policies()).join(", ");
        Some(Problem::new(
            Cause::Overridden,
            format!(
                "an override changes its count from {share} to {sent}, so the template's status counts other replicas than its spec"
            ),
            format!("take the count out of the override policy ({policies}), and set shares by weights"),
        ))
    }

    fn not_applied(&self, subject: &Subject<'_>) -> Option<Problem> {
        let keeping = subject.review.copies.get(&self.cluster)?.keeping.as_ref()?.as_ref().ok()?;
        (!keeping.unapplied.is_empty()).then(|| {
            Problem::new(
                Cause::NotApplied,
                format!("an edit is not applied, since the copy cannot change at {}", keeping.unapplied.join(", ")),
                "undo the edit, or delete the template and create it again; if the member's admission made the difference, do nothing",
            )
        })
    }

    fn unhealthy(&self, subject: &Subject<'_>) -> Option<Problem> {
        let reason = self.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let verdict = subject.review.copies.get(&self.cluster).and_then(|copy| copy.verdict.as_ref());
        let remedy = match subject.asks_dragoman(InterpretHealth) && verdict.is_some_and(|verdict| verdict.healthy) {
            true => subject.resync(),
            false => "look at the copy and its events in the member; if it is sound, correct the rule for its health"
                .to_owned(),
        };
        (self.health == "Unhealthy")
            .then(|| Problem::new(Cause::Unhealthy, format!("Karmada holds it unhealthy{reason}"), remedy))
    }

    fn losing(&self, subject: &Subject<'_>) -> Option<Problem> {
        let erased = self.erased.as_ref().filter(|erased| !erased.is_empty())?;
        let first = if subject.asks_dragoman(Retain) { "" } else { "let Dragoman answer Retain for its kind, and " };
        Some(Problem::new(
            Cause::Erased,
            format!("the next update erases {}, unless the member's admission adds that again", erased.join(", ")),
            format!("to keep it, {first}annotate the template with {}", annotation(subject.template, erased)),
        ))
    }
}
