//! Which members would have a copy, and how large each would be.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{
    demand::{self, Demand},
    gauge::Gauge,
    object::Compared,
    placement::{self, Placed},
};
use crate::{
    Operation::{self, InterpretComponent, InterpretDependency, InterpretReplica, Retain, ReviseReplica},
    json::patched,
    karmada_alone::BuiltIn,
    rules::{dependencies::Target, members::SPEC_REPLICAS},
    tools::{
        fleet::findings::Consequence::{self, Change, Harm, Unknown},
        karmada::{
            binding::{Binding, Shares, parsed},
            interpreters::Interpreter,
            policy::Strategy,
        },
    },
};

const CAUSES: [Operation; 4] = [InterpretReplica, InterpretComponent, ReviseReplica, Retain];

/// Gives the clusters that the object would be scheduled to.
pub(super) fn compare(object: &mut Compared<'_, '_>) -> BTreeSet<String> {
    let transition = object.transition;
    find_borrowers(object);
    // Karmada neither counts nor revises an object that only follows others.
    if object.binding.spec.placement.is_none() || !CAUSES.into_iter().any(|operation| transition.moves(operation)) {
        return object.binding.scheduled().into_keys().collect();
    }
    let shares = match object.comparison.has_components {
        None if transition.after(InterpretComponent).is_some() => under_either_gate(object),
        gate => under_gate(object, gate == Some(true)),
    };
    shares.into_keys().collect()
}

/// Finds each template of 0 that would start to follow this workload, and be revised with its shares.
fn find_borrowers(leader: &mut Compared<'_, '_>) {
    let (fleet, transition) = (leader.comparison.fleet, leader.transition);
    let may_lend = leader.binding.spec.propagate_deps
        && transition.asks_dragoman(InterpretDependency)
        && transition.after(InterpretReplica).is_some();
    let Some(reply) = may_lend.then(|| leader.ask(InterpretDependency, json!({}))).flatten() else { return };
    for dependency in reply.dependencies.iter().filter(|named| BuiltIn::revises(named.group(), &named.kind)) {
        let is_named = |binding: &&Binding| {
            let template = binding.template();
            matches!(&dependency.target, Target::Name(name) if *name == template.name)
                && template.namespace == dependency.namespace
                && template.gvk().is(dependency.group(), &dependency.kind)
        };
        let Some(follower) = fleet.bindings.iter().find(is_named) else { continue };
        let mut its_own = transition;
        its_own.gvk = follower.template().gvk();
        // One that has borrowed a share already is compared by its own copies.
        if is_revised_at_zero(follower)
            && !has_borrowed(follower)
            && its_own.after(ReviseReplica) == Some(Interpreter::Karmada)
            && Gauge::of(leader).size(&leader.template).is_some_and(|count| count > 0)
        {
            let summary = format!("a template of 0 follows it, and would run its shares again; {}", remedy(follower));
            leader.report(InterpretDependency, Harm, summary, follower.template().to_string());
        }
    }
}

/// Only a policy of its own gets an object counted, and only requirements make a count of 0 a workload's.
fn is_revised_at_zero(binding: &Binding) -> bool {
    binding.spec.placement.is_some() && binding.spec.replicas == 0 && Demand::recorded(binding).is_workload()
}

fn has_borrowed(binding: &Binding) -> bool {
    binding.borrowed().values().any(|share| *share > 0)
}

fn remedy(follower: &Binding) -> String {
    format!("register with --also-revise {}", follower.template().qualified_kind())
}

fn under_either_gate(object: &mut Compared<'_, '_>) -> Shares {
    let [(on, _), (off, shares)] = [true, false].map(|gate| {
        let earlier = object.found.len();
        let shares = under_gate(object, gate);
        (object.found.split_off(earlier), shares)
    });
    for (found, other, state) in [(&on, &off, "on"), (&off, &on, "off")] {
        for mut finding in found.iter().cloned() {
            if other.iter().all(|other| other.essence() != finding.essence()) {
                finding.summary += &format!(", if Karmada's gate MultiplePodTemplatesScheduling is {state}");
                finding.consequence = if finding.consequence == Change { Unknown } else { finding.consequence };
            } else if state == "off" {
                continue;
            }
            object.found.push(finding);
        }
    }
    shares
}

fn under_gate(object: &mut Compared<'_, '_>, has_components: bool) -> Shares {
    let gauge = Gauge::of(object);
    let demand = demand::foresee(object, &gauge, has_components);
    let (placed, scheduled) = (placement::foresee(object, demand), object.binding.scheduled());
    let mut copies = Copies { object, gauge, demand };
    copies.find_stale_shares();
    match placed {
        Placed::In(shares) => {
            copies.compare(&shares);
            return shares;
        }
        Placed::Divided => copies.compare_total(),
        Placed::Further => {
            copies.report(Harm, "it spreads to any other cluster that its policy allows", String::new());
            copies.compare(&scheduled.keys().map(|cluster| (cluster.clone(), demand.count)).collect());
        }
    }
    scheduled
}

struct Copies<'o, 'c, 'a> {
    object: &'o mut Compared<'c, 'a>,
    gauge: Gauge<'a>,
    demand: Demand,
}

impl Copies<'_, '_, '_> {
    fn compare(&mut self, shares: &Shares) {
        let binding = self.object.binding;
        let [now, next] = [binding.scheduled(), shares.clone()].map(|own| -> Shares {
            // Where it only follows another workload, it is revised with that one's share.
            binding.borrowed().into_iter().chain(own).collect()
        });
        let (mut left, mut sizes, mut waiting) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for cluster in now.keys().chain(next.keys()).collect::<BTreeSet<_>>() {
            let present = now.get(cluster).filter(|_| !binding.was_never_sent_to(cluster));
            let was = present.map_or(0, |share| self.size_now(cluster, *share));
            match next.get(cluster) {
                Some(share) => {
                    let will_be = match present {
                        Some(old) if self.keeps_size(cluster, old == share) => was,
                        Some(_) => self.size_next(*share).unwrap_or(was),
                        None if self.is_revised_next() => self.size_next(*share).unwrap_or(0),
                        // A count of 0 may be the very mistake that sends it here.
                        None => self.whole().max(binding.spec.replicas),
                    };
                    let list = if binding.is_suspended_in(cluster) { &mut waiting } else { &mut sizes };
                    list.insert(cluster, (was, will_be));
                }
                None if present.is_some() => {
                    left.push(cluster.as_str());
                    sizes.insert(cluster, (was, if binding.is_preserved() { was } else { 0 }));
                }
                None => {}
            }
        }
        let (consequence, fate) =
            if binding.is_preserved() { (Change, "is no longer updated in") } else { (Harm, "is removed from") };
        if !left.is_empty() {
            self.report(consequence, &format!("it gets no share in some members, and {fate} them"), left.join(", "));
        }
        let growth: i64 = sizes.values().map(|(was, will_be)| i64::from(*will_be) - i64::from(*was)).sum();
        let transition = self.object.transition;
        // Under Dragoman's count, leaving the shares to Karmada is a choice of flags.
        let is_left = transition.returns_to(ReviseReplica).is_some() && transition.asks_dragoman(InterpretReplica);
        let borrows = (is_left && growth > 0 && is_revised_at_zero(binding) && has_borrowed(binding))
            .then(|| format!("its count is 0, and it would run the shares of what it follows; {}", remedy(binding)));
        let resized = borrows.as_deref().map_or(resized(growth), |summary| (Harm, summary));
        for (sizes, (consequence, summary)) in
            [(sizes, resized), (waiting, (Change, "members' replicas change once its dispatching resumes"))]
        {
            let changed = sizes.into_iter().filter(|(_, (was, will_be))| was != will_be);
            let changes: Vec<_> =
                changed.map(|(cluster, (was, will_be))| format!("{cluster} {was} → {will_be}")).collect();
            if !changes.is_empty() {
                self.report(consequence, summary, changes.join(", "));
            }
        }
    }

    /// For a division that cannot be foreseen.
    fn compare_total(&mut self) {
        let (binding, count) = (self.object.binding, self.demand.count);
        let mut scheduled = binding.scheduled();
        scheduled.retain(|cluster, _| !binding.was_never_sent_to(cluster));
        let sizes: Vec<_> = scheduled.iter().map(|(cluster, share)| self.size_now(cluster, *share)).collect();
        let follows_shares =
            scheduled.keys().any(|cluster| !binding.is_suspended_in(cluster) && !self.keeps_size(cluster, false));
        let was: i64 = sizes.iter().copied().map(i64::from).sum();
        // A revision that writes to the wrong field leaves each copy whole.
        let whole = follows_shares.then(|| self.size_next(count)).flatten();
        match whole.map(|whole| (whole, whole == count && self.is_revised_next())) {
            Some((whole, false)) if sizes.iter().any(|size| *size != whole) => {
                self.report(Harm, "it runs at its full size in each member that gets a share", format!("{whole} each"));
            }
            Some((_, true)) if was != i64::from(count) => {
                let (consequence, summary) = resized(i64::from(count) - was);
                self.report(consequence, summary, format!("{was} → {count} in all"));
            }
            _ => {}
        }
        let is_packed =
            matches!(binding.division(), Some(Strategy::Aggregated)) && !Demand::recorded(binding).has_shares();
        let is_too_few = usize::try_from(count).is_ok_and(|count| count < scheduled.len());
        if (is_too_few || is_packed && scheduled.len() > 1) && !binding.is_preserved() {
            self.report(
                Harm,
                "the scheduler puts it in fewer members, and removes it from the others with what follows it",
                String::new(),
            );
        }
        let summary = "the scheduler divides it again, by what only it knows; if it finds no room, changes to it stop";
        self.object.report(InterpretReplica, Unknown, summary, "");
    }

    /// Karmada revises a newly counted object with the 0 that its binding has had so far. Only Dragoman refuses that.
    fn find_stale_shares(&mut self) {
        let (binding, transition) = (self.object.binding, self.object.transition);
        let obeys = transition.after(ReviseReplica).is_some() && !transition.asks_dragoman(ReviseReplica);
        let is_running = binding.scheduled().keys().any(|cluster| !binding.is_suspended_in(cluster));
        if obeys && is_running && self.demand.count > 0 && !Demand::recorded(binding).is_workload() {
            self.report(Harm, "it is scaled to 0 until the scheduler has given it shares", String::new());
        }
    }

    fn is_revised_now(&self) -> bool {
        Demand::recorded(self.object.binding).is_workload() && self.object.transition.before(ReviseReplica).is_some()
    }

    fn is_revised_next(&self) -> bool {
        self.demand.is_workload() && self.object.transition.after(ReviseReplica).is_some()
    }

    /// Whether a member keeps its own count today.
    fn has_own_count(&self) -> bool {
        self.object.keeps_replicas(self.object.transition.before(Retain))
    }

    /// Whether nothing that decides the size of an existing copy changes.
    fn keeps_size(&self, cluster: &str, has_same_share: bool) -> bool {
        let (object, transition) = (&*self.object, self.object.transition);
        let is_sent_the_same = match (self.is_revised_now(), self.is_revised_next()) {
            (true, true) => has_same_share && !transition.moves(ReviseReplica),
            (now, next) => now == next,
        };
        object.keeps_replicas(transition.after(Retain))
            || object.work_in(cluster).is_some_and(|work| self.gauge.is_overridden(work))
            || is_sent_the_same && !self.has_own_count()
    }

    fn size_now(&mut self, cluster: &str, share: i32) -> i32 {
        let reflected = self.object.binding.status_in(cluster).and_then(|item| item.status.as_deref());
        let own =
            reflected.filter(|_| self.has_own_count()).map(parsed).and_then(|status| status[SPEC_REPLICAS].as_i64());
        let work = self.object.work_in(cluster);
        if work.is_none() && self.object.transition.asks_dragoman(ReviseReplica) {
            self.object.lacks_work(ReviseReplica, cluster);
        }
        let known = own.and_then(|own| own.try_into().ok()).or_else(|| self.gauge.size(&work?.manifest()));
        known.unwrap_or_else(|| if self.is_revised_now() { share } else { self.whole() })
    }

    /// None if Dragoman refuses the share, so that the Work stays as it is.
    fn size_next(&mut self, share: i32) -> Option<i32> {
        if !self.is_revised_next() {
            return Some(self.whole());
        }
        if !self.object.transition.asks_dragoman(ReviseReplica) {
            return Some(share);
        }
        let patch = self.object.ask(ReviseReplica, json!({"replicas": share}))?.patch;
        let revised = patched(&self.object.template, &patch).ok();
        Some(revised.and_then(|revised| self.gauge.size(&revised)).unwrap_or(share))
    }

    /// The size of a copy that is not revised.
    fn whole(&self) -> i32 {
        self.gauge.size(&self.object.template).unwrap_or(self.object.binding.spec.replicas.max(self.demand.count))
    }

    fn report(&mut self, consequence: Consequence, summary: &str, detail: String) {
        let transition = self.object.transition;
        let causes = CAUSES.into_iter().filter(|cause| *cause != Retain && transition.moves(*cause));
        let causes: Vec<_> = causes.collect();
        self.object.is_resized = true;
        let finding = self.object.report(Retain, consequence, summary, detail);
        if !causes.is_empty() {
            finding.operations = causes;
        }
    }
}

fn resized(growth: i64) -> (Consequence, &'static str) {
    match growth {
        1.. => (Harm, "members' replicas change, and its total size grows"),
        0 => (Change, "members' replicas change"),
        ..0 => (Harm, "members' replicas change, and its total size shrinks"),
    }
}
