//! The one comparison: what Karmada would do to a fleet if other interpreters answered, or Dragoman answered otherwise.
//!
//! The answers in force are those that bindings, Works and templates hold. They are compared with what each operation's
//! next interpreter says, and followed through the scheduler to the members.

mod answers;
mod comparison;
mod copies;
mod demand;
mod dependencies;
mod erased;
mod gaps;
mod gauge;
mod handover;
mod hazards;
mod health;
mod keeping;
mod lazy;
mod members;
mod needs;
mod object;
mod observed;
mod placement;
mod review;
mod status;
#[cfg(test)]
mod tests;
mod unapplied;
mod versions;

use std::{
    cell::OnceCell,
    collections::{BTreeSet, HashMap, HashSet},
};

use self::{
    answers::Answers,
    comparison::Comparison,
    dependencies::Followers,
    object::{Compared, Transition},
};
pub(super) use self::{
    dependencies::{recorded_dependencies, reference},
    keeping::annotation,
    observed::{Observed, Sight},
    review::Review,
};
pub(crate) use super::proposal::Proposal;
use super::{
    findings::{Consequence, Finding, Findings},
    probe::Running,
    propagated::{Fleet, Lookup, Store},
    source::{Source, SourceError},
    stale,
};
use crate::{
    Operation,
    gvk::Gvk,
    tools::karmada::{
        binding::{Binding, Reference, Work},
        interpreters::{Interpreter, Lineup},
    },
};

/// What to compare a proposal with, beside the answers in force.
#[derive(Clone, Copy)]
pub(crate) enum Also<'a> {
    /// With the removal of each script or webhook that answers for one of its kinds. It also finds the gaps.
    Removals,
    /// With the Dragoman that answers today, if that can be reached. Harm that it would do as well is standing harm.
    Running(&'a dyn Fn() -> Option<Running<'a>>),
    Nothing,
}

/// What the proposal would do, once each object has next changed.
pub(crate) fn compare<'a>(fleet: &Fleet<'_>, proposal: Proposal<'_>, also: Also<'a>) -> Result<Findings, SourceError> {
    let (before, after) = (fleet.interpreters.today(), fleet.interpreters.registering(proposal.rules));
    let is_ours = |gvk: Gvk<'_>, operation| before.rules.cover(gvk, operation) || after.rules.cover(gvk, operation);
    let bindings_with = |operations: &[Operation]| {
        let has_any = |gvk: Gvk<'_>| operations.iter().any(|operation| is_ours(gvk, *operation));
        fleet.bindings_of(|gvk| proposal.concerns(gvk) && has_any(gvk))
    };
    let (bindings, store) = (bindings_with(&Operation::ALL), Store::default());
    let retain = Vec::from_iter(fleet.reads_members.then_some(Operation::Retain));
    let [of_templates, of_members] = [&object::OF_TEMPLATES[..], &object::OF_MEMBERS]
        .map(|operations| bindings_with(&[operations, &retain].concat()));
    fleet.fetch(&store, of_templates.into_iter().map(Binding::template))?;
    let works = match fleet.works(of_members.iter().copied()) {
        // The bindings hold all that leaving depends on, but for overrides.
        Err(error) if error.is_forbidden() && proposal.rules.0.is_empty() => HashMap::new(),
        works => works?,
    };
    let observed = match fleet.source {
        Source::Live(api) if fleet.reads_members => {
            let copies = of_members
                .iter()
                .flat_map(|binding| works_of(&works, binding).iter().map(|work| (binding.template(), work.cluster())));
            Observed::read(api, copies)?
        }
        _ => Observed::default(),
    };

    let clusters = OnceCell::new();
    let comparison = Comparison::new(fleet, proposal.registry, &store, &works, &observed, &clusters);

    let mut findings = comparison.run(&bindings, after, Answers::Of(proposal.registry))?;
    match also {
        Also::Removals => {
            comparison.add_removals(&bindings, after, &mut findings)?;
            findings.list.extend(gaps::find(fleet, proposal));
            findings.list.extend(hazards::find(&comparison, &bindings));
        }
        Also::Running(connect) => comparison.set_aside_standing_harm(&bindings, connect, &mut findings)?,
        Also::Nothing => {}
    }
    findings.list.extend(stale::foresee(fleet, proposal, &store)?);
    findings.list.extend(lazy::pending(fleet, proposal, &store)?);
    Ok(findings)
}

fn works_of<'w>(works: &'w HashMap<String, Vec<Work>>, binding: &Binding) -> &'w [Work] {
    binding.metadata.binding_id().and_then(|id| works.get(id)).map_or(&[], Vec::as_slice)
}

impl<'a> Comparison<'a> {
    fn compared<'c>(&'c self, binding: &'a Binding, after: Lineup<'a>, answers: Answers<'c>) -> Compared<'c, 'a> {
        Compared {
            comparison: self,
            binding,
            template: self.store.template(binding.template()).unwrap_or_default(),
            works: works_of(self.works, binding),
            transition: Transition::new(&self.fleet.interpreters, after, binding.template().gvk()),
            answers,
            found: Vec::new(),
            is_resized: false,
        }
    }

    fn run(&self, bindings: &[&'a Binding], after: Lineup<'a>, answers: Answers<'_>) -> Result<Findings, SourceError> {
        let (mut findings, mut followers, mut doubts) = (Findings::default(), HashMap::new(), BTreeSet::new());
        for binding in bindings {
            let mut object = self.compared(binding, after, answers);
            doubts.extend(object.transition.doubts());
            handover::report(&mut object);
            if !object.template.is_null() || !object.needs_template() {
                findings.compared += usize::from(!object.template.is_null());
                let clusters = copies::compare(&mut object);
                object.try_retain();
                keeping::compare(&mut object);
                let members = members::of(&object);
                health::compare(&mut object, &members);
                status::compare(&mut object, &members);
                followers.insert(binding.template(), Followers::of(&mut object, clusters));
            } else {
                findings.list.extend(self.unread(binding.template()));
            }
            findings.list.append(&mut object.found);
        }
        findings.list.extend(dependencies::compare(self, &followers)?);
        findings.list.extend(doubts.into_iter().map(|doubt| Finding::general(Consequence::Unknown, doubt)));
        Ok(findings)
    }

    fn unread(&self, template: &Reference) -> Option<Finding> {
        let reason = match (self.store.look_up(template), &self.fleet.source) {
            (Lookup::Unread(reason), _) => reason,
            (_, Source::Files(_)) => "the input lacks its template".to_owned(),
            // Karmada is about to delete the binding.
            (_, Source::Live(_)) => return None,
        };
        let consequence = if template.is_secret() { Consequence::Unknown } else { Consequence::Unread };
        Some(Finding { object: Some(template.clone()), ..Finding::general(consequence, reason) })
    }

    fn add_removals(
        &self,
        bindings: &[&'a Binding],
        after: Lineup<'a>,
        findings: &mut Findings,
    ) -> Result<(), SourceError> {
        let known: HashSet<_> = findings.list.iter().map(Finding::essence).collect();
        for removed in self.fleet.kinds().flat_map(|gvk| removable(after, gvk)).collect::<BTreeSet<_>>() {
            let its_own = |binding: &&Binding| removable(after, binding.template().gvk()).any(|other| other == removed);
            let bindings: Vec<_> = bindings.iter().copied().filter(its_own).collect();
            let later = self.run(&bindings, after.without(removed), Answers::Of(self.registry))?;
            let further = later.list.into_iter().filter(|finding| !known.contains(&finding.essence()));
            findings.list.extend(further.map(|finding| Finding { shadowed_by: Some(removed.to_string()), ..finding }));
            findings.shadowing.extend((later.compared > 0).then(|| (removed.to_string(), later.compared)));
        }
        Ok(())
    }

    fn set_aside_standing_harm<'r>(
        &self,
        bindings: &[&'a Binding],
        connect: &dyn Fn() -> Option<Running<'r>>,
        findings: &mut Findings,
    ) -> Result<(), SourceError> {
        let today = self.fleet.interpreters.today();
        let harmed: HashSet<_> = findings.of(Consequence::Harm).iter().filter_map(|harm| harm.object.clone()).collect();
        let is_in_doubt =
            |binding: &&Binding| harmed.contains(binding.template()) && today.rules.mention(binding.template().gvk());
        let bindings: Vec<_> = bindings.iter().copied().filter(is_in_doubt).collect();
        if bindings.is_empty() {
            return Ok(());
        }
        let Some(running) = connect() else {
            let summary = "the running webhook cannot be reached from here, so harm that it does already counts as new; \
                           forward a port and pass --check-address";
            findings.list.push(Finding::general(Consequence::Unknown, summary));
            return Ok(());
        };
        let standing = self.run(&bindings, today, Answers::Running(&running))?;
        let standing: HashSet<_> = standing.of(Consequence::Harm).into_iter().map(Finding::essence).collect();
        let same = findings.list.iter_mut().filter(|finding| standing.contains(&finding.essence()));
        same.for_each(|finding| finding.consequence = Consequence::Standing);
        Ok(())
    }
}

/// The user's other interpreters of a kind that Dragoman is to answer for.
fn removable<'a>(lineup: Lineup<'a>, gvk: Gvk<'_>) -> impl Iterator<Item = Interpreter<'a>> {
    let answering = Operation::ALL.into_iter().filter_map(move |operation| lineup.who(gvk, operation));
    answering.filter(move |interpreter| interpreter.is_foreign() && lineup.rules.mention(gvk))
}
