//! Where a template is held up on its way to a member: at the Work, at its dispatch, or in the member itself.

use serde_json::Value;

use super::{
    events,
    problem::{Cause, Problem},
    subject::Subject,
};
use crate::{
    json::Document,
    rules::{
        generation,
        members::{GENERATION, TEMPLATE_GENERATION},
    },
    tools::{
        fleet::diff::Sight,
        karmada::binding::{Binding, parsed},
    },
};

/// What a binding itself says against a member's having the latest of it.
pub(super) fn obstacle(binding: &Binding, cluster: &str) -> Option<Problem> {
    if binding.is_suspended_in(cluster) {
        let effect = if binding.was_never_sent_to(cluster) { "it has not been sent" } else { "it gets no update" };
        let summary = format!("its dispatching is suspended, so {effect}");
        return Some(Problem::new(Cause::Suspended, summary, "lift spec.suspension in its policy"));
    }
    let item = binding.status_in(cluster).filter(|item| !item.applied && !item.applied_message.is_empty())?;
    let summary = format!("its Work was refused: {}", events::quoted(binding.template(), &item.applied_message));
    Some(Problem::new(Cause::Refused, summary, "fix what the message names; Karmada then tries again by itself"))
}

pub(super) fn problem(subject: &Subject<'_>, cluster: &str, sight: &Sight<'_>) -> Option<Problem> {
    const DISPATCHER: &str =
        "if this lasts, check the member's karmada-agent, or in push mode karmada-controller-manager";
    let lagging = |summary: String, remedy| Some(Problem::new(Cause::Lagging, summary, remedy));
    if let Some(obstacle) = obstacle(subject.binding, cluster) {
        return Some(obstacle);
    }
    let (work, failure) = (subject.work_in(cluster), events::last_failure(subject.events));
    if subject.works.is_some() && work.is_none() {
        return lagging(format!("Karmada has made no Work for it{failure}"), events::REMEDY);
    }
    let wanted = subject.template["metadata"][GENERATION].as_i64();
    let is_behind = |generation: &i64| wanted.is_some_and(|wanted| *generation < wanted);
    let of_wanted =
        |generation| format!("generation {generation} of the template, which is at {}", wanted.unwrap_or(0));
    if let Some(sent) = work.and_then(|work| made_from(&work.manifest())).filter(is_behind) {
        return lagging(format!("its Work still holds {}{failure}", of_wanted(sent)), events::REMEDY);
    }
    let item = subject.binding.status_in(cluster);
    let reflected = item.and_then(|item| item.status.as_deref()).map(parsed).unwrap_or_default();
    let reported = reflected[TEMPLATE_GENERATION].as_i64();
    let (own, status, received) = match sight {
        Sight::Present(copy) => (&copy["metadata"][GENERATION], &copy["status"], made_from(copy)),
        Sight::Absent => return lagging("the member has no copy".to_owned(), DISPATCHER),
        _ if !item.is_some_and(|item| item.applied) => {
            return lagging("its Work has not been applied".to_owned(), DISPATCHER);
        }
        _ => (&reflected[GENERATION], &reflected, reported),
    };
    if let Some(received) = received.filter(is_behind) {
        return lagging(format!("the member still has {}", of_wanted(received)), DISPATCHER);
    }
    if let Some((observed, own)) =
        status["observedGeneration"].as_i64().zip(own.as_i64()).filter(|(observed, own)| observed < own)
    {
        let summary =
            format!("the member's controller has observed generation {observed} of its copy, which is at {own}");
        return lagging(summary, "if this lasts, check that controller in the member");
    }
    let reported = reported.filter(is_behind)?;
    lagging(format!("the status that Karmada holds is still of {}", of_wanted(reported)), DISPATCHER)
}

/// The generation of the template from which a copy was made.
fn made_from(copy: &Value) -> Option<i64> {
    let document = Document::of(&copy["metadata"]["annotations"]);
    generation::read(document.root().get(generation::TEMPLATE_GENERATION_ANNOTATION))
}
