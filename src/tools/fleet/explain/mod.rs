//! Why one live object is as it is. It reads that object's binding, Works, copies and dependencies, and no others'.

mod account;
mod delivery;
mod dependencies;
mod events;
mod failover;
mod members;
mod problem;
mod record;
mod subject;

use std::time::SystemTime;

use self::subject::Subject;
pub(crate) use self::{
    account::{Account, Member, Needed},
    problem::{Cause, Problem},
};
use super::{
    api::Api,
    diff::{Observed, Review},
    findings::Consequence,
    propagated::{Fleet, Lookup, Store},
    source::{Source, SourceError},
};
use crate::{
    Operation, Registry,
    karmada_alone::Release,
    tools::karmada::{binding::Reference, policy::Strategy},
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExplainError {
    #[error("there is no {0} in the Karmada API server; check the name and --namespace")]
    Missing(Reference),
    #[error(transparent)]
    Source(#[from] SourceError),
}

/// `own_name` is the name of Dragoman's configuration.
pub(crate) fn explain(
    api: &Api,
    registry: &Registry,
    own_name: &str,
    release: Option<Release>,
    object: Reference,
) -> Result<Account, ExplainError> {
    let (bound, record) = record::read(api, &object)?.unzip();
    let object = bound.as_ref().map_or(object, |binding| binding.template().clone());
    let (mut fleet, store) =
        (Fleet::around(Source::Live(api), own_name, &object.namespace, release)?, Store::default());
    fleet.fetch(&store, [&object].into_iter())?;
    let template = store.template(&object).unwrap_or_default();
    let who = |operation| fleet.interpreters.today().who(object.gvk(), operation).map(|who| who.to_string());
    let interpreters = Operation::ALL.into_iter().map(|operation| (operation, who(operation))).collect();
    let mut account = Account { object: object.clone(), interpreters, ..Account::default() };
    match store.look_up(&object) {
        Lookup::Found => {}
        Lookup::Unread(reason) => account.not_seen.push(format!("the template: {reason}")),
        Lookup::Missing | Lookup::NotServed => return Err(ExplainError::Missing(object)),
    }
    let uid = bound.as_ref().map_or(template["metadata"]["uid"].as_str(), |bound| Some(&*bound.spec.resource.uid));
    let events = uid.map_or(Ok(Vec::new()), |uid| events::read(api, &object, uid));
    let events = account.if_allowed("its events", events)?.unwrap_or_default();
    let (Some(bound), Some(record)) = (bound, record) else {
        account.problems.push(problem::unbound(&template, &events));
        return Ok(Account { events, ..account });
    };

    let named = dependencies::Named::of(registry, &bound, &template);
    fleet.bindings = named.bindings(api, &bound)?;
    fleet.bindings.push(bound);
    let Some(binding) = fleet.bindings.last() else { return Err(ExplainError::Missing(object)) };
    let works = account.if_allowed("its Works", fleet.works([binding].into_iter()))?;
    let has_works = works.is_some() && !object.is_secret();
    let works = works.unwrap_or_default();
    let clusters = members::clusters(binding, &record);
    let observed = Observed::read(api, clusters.iter().map(|cluster| (&object, cluster.as_str())))?;
    let review = Review::of(&fleet, registry, binding, &store, &works, &observed)?;
    let subject = Subject {
        api,
        fleet: &fleet,
        store: &store,
        binding,
        record: &record,
        template: &template,
        works: has_works.then(|| works.values().next().map_or(&[][..], Vec::as_slice)),
        observed: &observed,
        review: &review,
        events: &events,
        now: SystemTime::now(),
    };
    account.add_placement(&subject);
    members::add(&subject, &clusters, &mut account)?;
    named.add(&subject, &mut account)?;
    account.add_differences(&subject);
    account.problems.sort_by_key(|problem| problem.cause);
    Ok(Account { events, ..account })
}

impl Account {
    fn add_placement(&mut self, subject: &Subject<'_>) {
        let Subject { binding, record, .. } = subject;
        self.policy = problem::policy(|key| binding.metadata.annotations.get(key).map(String::as_str));
        self.follows = binding.spec.required_by.iter().map(|requirer| requirer.name.clone()).collect();
        self.scheduling = binding.spec.placement.as_ref().map(|placement| match placement.strategy() {
            Strategy::Duplicated => "duplicated",
            Strategy::StaticWeight(_) => "divided by static weights",
            Strategy::DynamicWeight => "divided by free room",
            Strategy::Aggregated => "packed into the fewest members",
        });
        self.problems.extend(record.scheduling_problem(binding));
    }

    fn add_differences(&mut self, subject: &Subject<'_>) {
        let findings = &subject.review.findings;
        let differences = [Consequence::Harm, Consequence::Change].into_iter().flat_map(|kind| findings.of(kind));
        self.differences = differences.cloned().collect();
        let resync = subject.resync();
        // A status lags whenever a member is busy, so that alone is nothing wrong.
        for finding in self
            .differences
            .iter()
            .filter(|finding| finding.is_harm() || finding.operations != [Operation::AggregateStatus])
        {
            let remedy = match finding.is_harm() {
                true => "Karmada asks at the next change. Check the profiles and flags before then".to_owned(),
                false => resync.clone(),
            };
            self.problems.push(Problem::new(
                Cause::Stale,
                format!("if Karmada asked again, {}", finding.sentence()),
                remedy,
            ));
        }
        for gap in findings.of(Consequence::Gap) {
            let whose = gap.object.as_ref().filter(|other| **other != self.object);
            self.problems.extend(whose.map(|other| {
                Problem::new(
                    Cause::Dependency,
                    format!("{other} needs more: {}", gap.detail),
                    "Karmada follows one step only, so give that a policy",
                )
            }));
        }
    }
}
