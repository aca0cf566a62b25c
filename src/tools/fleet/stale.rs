//! The fields of templates' statuses that only Dragoman writes, and that would freeze when Karmada stops asking it.

use std::{collections::BTreeMap, thread, time::Duration};

use serde_json::{Value, json};

use super::{
    api::{Api, ApiError},
    findings::{
        Consequence::{Change, Unknown, Unread},
        Finding, Findings,
    },
    propagated::{Fleet, Lookup, Store},
    proposal::Proposal,
    source::{Source, SourceError},
};
use crate::{
    Operation::AggregateStatus,
    gvk::Gvk,
    karmada_alone::BuiltIn,
    rules::retain::KARMADA_MANAGERS,
    tools::karmada::{
        binding::{Binding, Reference},
        interpreters::Interpreter,
    },
};

/// The time for Karmada's controllers to see the new registration, and to write the last answers that they got.
const SETTLING: Duration = Duration::from_secs(2);
const CLEARED: &str = "status fields that would freeze are cleared";

/// What nothing would write again in each template's status.
type Stale = BTreeMap<Reference, StaleFields>;

#[derive(Default)]
struct StaleFields {
    names: Vec<String>,
    /// A schema may require fields of a status, and still allow none at all.
    are_all: bool,
}

pub(super) fn foresee(fleet: &Fleet<'_>, proposal: Proposal<'_>, store: &Store) -> Result<Vec<Finding>, SourceError> {
    let (stale, mut findings) = find(fleet, proposal, store)?;
    findings.extend(stale.iter().map(|(object, fields)| {
        Finding::about(object, AggregateStatus, Change, CLEARED).with_detail(fields.names.join(", "))
    }));
    Ok(findings)
}

/// Fails unless the status of each kind that is to be cleared may be written.
pub(crate) fn rehearse(api: &Api, findings: &Findings) -> Result<(), ApiError> {
    let cleared = findings.list.iter().filter(|finding| finding.summary == CLEARED);
    let objects = cleared.filter_map(|finding| finding.object.as_ref());
    let one_of_each: BTreeMap<_, _> = objects.map(|object| ((&object.api_version, &object.kind), object)).collect();
    let no_fields = one_of_each.into_values().map(|object| (object.clone(), StaleFields::default())).collect();
    let mut refusals = write(api, &no_fields, true)?.into_iter().map(|(_, refusal)| refusal);
    refusals.find(|refusal| matches!(refusal, ApiError::Forbidden { .. })).map_or(Ok(()), Err)
}

/// Clears them after the registration has changed. It gives how many statuses it changed, and each failure.
pub(crate) fn clear(api: &Api, fleet: &Fleet<'_>, proposal: Proposal<'_>) -> Result<(usize, Vec<String>), SourceError> {
    thread::sleep(SETTLING);
    let (stale, _) = find(fleet, proposal, &Store::default())?;
    let refusals = write(api, &stale, false)?;
    let failures: Vec<_> = refusals.iter().map(|(object, refusal)| format!("{object}: {refusal}")).collect();
    Ok((stale.len() - failures.len(), failures))
}

fn find(fleet: &Fleet<'_>, proposal: Proposal<'_>, store: &Store) -> Result<(Stale, Vec<Finding>), SourceError> {
    let (before, after) = (fleet.interpreters.today(), fleet.interpreters.registering(proposal.rules));
    let built_in = |gvk: Gvk<'_>| fleet.interpreters.built_in(gvk, AggregateStatus);
    let may_freeze = |gvk: Gvk<'_>| {
        after.who(gvk, AggregateStatus).is_none_or(|next| next == Interpreter::Karmada)
            && built_in(gvk).is_none_or(BuiltIn::may_leave_fields)
    };
    // Leaving also clears what an earlier registration, or an interrupted run, has left behind.
    let is_swept = |object: &Reference| {
        proposal.rules.0.is_empty()
            && (before.rules.0.is_empty() || proposal.registry.find(object.gvk()).is_ok())
            && has_status(fleet, object)
    };
    let bindings = fleet.bindings_of(|gvk| proposal.concerns(gvk) && may_freeze(gvk));
    let mut candidates: Vec<_> = bindings.into_iter().map(Binding::template).collect();
    candidates.retain(|object| before.asks_dragoman(object.gvk(), AggregateStatus) || is_swept(object));
    fleet.fetch(store, candidates.iter().copied())?;

    let (mut stale, mut unread) = (Stale::new(), Vec::new());
    for object in candidates {
        let (built_in, is_withdrawn) = (built_in(object.gvk()), before.asks_dragoman(object.gvk(), AggregateStatus));
        if let Lookup::Unread(reason) = store.look_up(object) {
            unread.push(Finding::about(object, AggregateStatus, if is_withdrawn { Unread } else { Unknown }, reason));
        }
        let template = store.template(object).unwrap_or_default();
        let fields = template["status"].as_object().into_iter().flatten().map(|(field, _)| field);
        let is_native = built_in.is_some_and(|built_in| !built_in.is_script);
        let fields = fields.filter(|field| {
            built_in.is_none_or(|built_in| built_in.leaves_alone(field))
                && (is_withdrawn || is_native || was_aggregated(&template, field))
        });
        let names: Vec<_> = fields.cloned().collect();
        let are_all = template["status"].as_object().is_some_and(|status| status.len() == names.len());
        stale.extend((!names.is_empty()).then(|| (object.clone(), StaleFields { names, are_all })));
    }
    Ok((stale, unread))
}

/// Karmada writes an aggregate only through the status subresource. A kind that cannot be looked up may have one.
fn has_status(fleet: &Fleet<'_>, object: &Reference) -> bool {
    let Source::Live(api) = fleet.source else { return false };
    let resource = api.resource(&object.api_version, &object.kind);
    resource.map_or(true, |resource| resource.is_some_and(|resource| resource.has_status))
}

/// Whether Karmada wrote the field, and not a controller that runs against the control plane.
fn was_aggregated(template: &Value, field: &str) -> bool {
    let mut entries = template["metadata"]["managedFields"].as_array().into_iter().flatten();
    entries.any(|entry| {
        KARMADA_MANAGERS.iter().any(|manager| entry["manager"] == *manager)
            && entry["subresource"] == "status"
            && entry["fieldsV1"]["f:status"][format!("f:{field}")].is_object()
    })
}

/// Gives the refusals that concern one object only.
fn write<'s>(api: &Api, stale: &'s Stale, dry_run: bool) -> Result<Vec<(&'s Reference, ApiError)>, ApiError> {
    let mut refusals = Vec::new();
    for of_kind in stale.iter().collect::<Vec<_>>().chunk_by(|(a, _), (b, _)| a.gvk() == b.gvk()) {
        let Some((first, _)) = of_kind.first() else { continue };
        let Some(resource) = api.resource(&first.api_version, &first.kind)? else { continue };
        let patches: Vec<_> = of_kind
            .iter()
            .map(|(object, fields)| {
                let cleared =
                    (!fields.are_all).then(|| fields.names.iter().map(|name| (name, Value::Null)).collect::<Value>());
                (&*object.namespace, &*object.name, json!({"status": cleared}))
            })
            .collect();
        for ((object, _), outcome) in of_kind.iter().zip(api.patch_statuses(&resource, &patches, dry_run)) {
            match outcome {
                Err(refusal) if refusal.may_be_for_one_object() => refusals.push((*object, refusal)),
                other => other?,
            }
        }
    }
    Ok(refusals)
}
