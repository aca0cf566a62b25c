//! What happens when Karmada stops asking Dragoman, for all its kinds or for some.

use std::{collections::BTreeMap, thread, time::Duration};

use serde_json::{Value, json};

use super::{
    api::{Api, ApiError},
    findings::{
        Consequence::{self, Change, Harm, Unknown, Unread},
        Finding, Findings,
    },
    propagated::{Fleet, Lookup, Store},
    source::{Source, SourceError},
};
use crate::{
    Operation::{self, AggregateStatus, InterpretDependency, InterpretHealth, InterpretReplica, Retain, ReviseReplica},
    gvk::Gvk,
    karmada_alone::BuiltIn,
    rules::retain::KARMADA_MANAGERS,
    tools::karmada::{
        binding::{Binding, Reference},
        webhook_rules::WebhookRules,
    },
};

/// The time for Karmada's controllers to see the new registration, and to write the last answers that they got.
const SETTLING: Duration = Duration::from_secs(2);

/// Karmada going from the registration that it has to one that names only `kept`.
pub(crate) struct Leaving<'a> {
    pub fleet: &'a Fleet<'a>,
    pub kept: &'a WebhookRules,
    /// Also clears what an earlier registration has left behind, in kinds that are not registered now.
    pub sweeps: bool,
}

/// What nothing would write again in each template's status.
pub(crate) type Stale = BTreeMap<Reference, StaleFields>;

#[derive(Clone)]
pub(crate) struct StaleFields {
    names: Vec<String>,
    /// A schema may require fields of a status, and still allow none at all.
    are_all: bool,
}

impl Leaving<'_> {
    pub fn foresee(&self) -> Result<(Findings, Stale), SourceError> {
        let mut findings = Findings::default();
        for binding in &self.fleet.bindings {
            let withdrawn =
                Operation::ALL.into_iter().filter(|operation| self.withdraws(binding.template().gvk(), *operation));
            findings.list.extend(withdrawn.filter_map(|operation| self.consequence(binding, operation)));
        }
        findings.list.extend(self.fleet.doubts(|gvk, operation| self.withdraws(gvk, operation)));
        let (stale, unread) = self.stale()?;
        findings.list.extend(unread);
        findings.list.extend(stale.iter().map(|(object, fields)| {
            Finding::about(object, AggregateStatus, Change, "status fields that would freeze are cleared")
                .with_detail(fields.names.join(", "))
        }));
        Ok((findings, stale))
    }

    /// Finds the stale fields afresh and clears them. It gives how many statuses it changed, and each failure.
    pub fn clear(&self, api: &Api) -> Result<(usize, Vec<String>), SourceError> {
        thread::sleep(SETTLING);
        let (stale, _) = self.stale()?;
        let failures = write(api, &stale, false)?;
        Ok((stale.len() - failures.len(), failures))
    }

    fn withdraws(&self, gvk: Gvk<'_>, operation: Operation) -> bool {
        self.fleet.interpreters.asks_us(gvk, operation) && !self.kept.cover(gvk, operation)
    }

    fn consequence(&self, binding: &Binding, operation: Operation) -> Option<Finding> {
        let (object, spec) = (binding.template(), &binding.spec);
        let finding =
            |consequence: Consequence, summary: &str| Some(Finding::about(object, operation, consequence, summary));
        if let Some(other) = self.fleet.interpreters.other(object.gvk(), operation) {
            return finding(Unknown, &format!("{other} takes over {operation}"));
        }
        let has_built_in = self.fleet.interpreters.built_in(object.gvk(), operation).is_some();
        let short = spec.clusters.iter().filter(|cluster| cluster.replicas < spec.replicas);
        let growth: Vec<_> =
            short.map(|cluster| format!("{} {} → {}", cluster.name, cluster.replicas, spec.replicas)).collect();
        let is_divided = binding.division().is_some() && spec.replicas > 0;
        match operation {
            InterpretDependency if spec.propagate_deps && has_built_in => finding(
                Unknown,
                "Karmada names its dependencies again, and deletes from the members any that only Dragoman named",
            ),
            Retain => finding(Change, "its next update erases what only Dragoman keeps in the members"),
            _ if has_built_in => None,
            InterpretDependency if spec.propagate_deps => {
                finding(Change, "what follows it stays as it is, whatever it names later")
            }
            InterpretHealth if binding.fails_over() => {
                finding(Change, "it always counts as healthy, so it no longer fails over")
            }
            ReviseReplica if is_divided && !growth.is_empty() => Some(
                finding(Harm, "it grows to its full size in every member at its next change")?
                    .with_detail(growth.join(", ")),
            ),
            // Without a count, Karmada sends it to every candidate, also to those that got no share.
            InterpretReplica if is_divided && !binding.is_in_every_candidate() => {
                finding(Harm, "it spreads to every cluster that its policy allows at its next change")
            }
            _ => None,
        }
    }

    fn stale(&self) -> Result<(Stale, Vec<Finding>), SourceError> {
        let mut candidates = Vec::new();
        for binding in &self.fleet.bindings {
            let (object, is_withdrawn) =
                (binding.template(), self.withdraws(binding.template().gvk(), AggregateStatus));
            let built_in = self.fleet.interpreters.built_in(object.gvk(), AggregateStatus);
            if (is_withdrawn || self.sweeps && self.has_status(object)?)
                && self.fleet.interpreters.other(object.gvk(), AggregateStatus).is_none()
                && built_in.is_none_or(BuiltIn::may_leave_fields)
            {
                candidates.push((object, built_in, is_withdrawn));
            }
        }
        let mut store = Store::default();
        self.fleet.fetch(&mut store, candidates.iter().map(|(object, ..)| *object))?;

        let (mut stale, mut unread) = (Stale::new(), Vec::new());
        for (object, built_in, is_withdrawn) in candidates {
            if let Lookup::Unread(reason) = store.look_up(object) {
                unread.push(Finding::about(
                    object,
                    AggregateStatus,
                    if is_withdrawn { Unread } else { Unknown },
                    reason,
                ));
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

    /// Karmada writes an aggregate only through the status subresource.
    fn has_status(&self, object: &Reference) -> Result<bool, ApiError> {
        let Source::Live(api) = self.fleet.source else { return Ok(false) };
        Ok(api.resource(&object.api_version, &object.kind)?.is_some_and(|resource| resource.has_status))
    }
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

/// Fails unless the status of each kind may be written.
pub(crate) fn rehearse(api: &Api, stale: &Stale) -> Result<(), ApiError> {
    let mut one_of_each: Vec<_> = stale.iter().collect();
    one_of_each.dedup_by_key(|(object, _)| object.gvk());
    write(api, &one_of_each.into_iter().map(|(object, fields)| (object.clone(), fields.clone())).collect(), true)
        .map(drop)
}

/// Gives the refusals that concern one object only.
fn write(api: &Api, stale: &Stale, dry_run: bool) -> Result<Vec<String>, ApiError> {
    let mut failures = Vec::new();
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
                Err(refusal @ ApiError::Refused { .. }) => failures.push(format!("{object}: {refusal}")),
                other => other?,
            }
        }
    }
    Ok(failures)
}
