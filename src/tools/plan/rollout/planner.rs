//! One pass of a MachineDeployment's rolling update: from a state to the sizes wanted next.

use crate::rules::rolling::Bounds;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct MachineSet {
    /// The machines that it is told to have.
    pub spec: i64,
    pub current: i64,
    pub available: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    /// Oldest first.
    pub old: Vec<MachineSet>,
    pub new: MachineSet,
}

/// The `spec` that each set is to get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Intent {
    pub old: Vec<i64>,
    pub new: i64,
}

impl State {
    pub fn sets(&self) -> impl Iterator<Item = &MachineSet> {
        self.old.iter().chain([&self.new])
    }

    pub fn total(&self, count: impl Fn(&MachineSet) -> i64) -> i64 {
        self.sets().map(count).sum()
    }
}

pub(super) fn plan(state: &State, bounds: Bounds) -> Intent {
    let mut intent = Intent { old: state.old.iter().map(|set| set.spec).collect(), new: new_size(state, bounds) };
    shrink_old_sets(state, bounds, &mut intent);
    unblock(state, &mut intent);
    intent
}

/// The new set grows into the room that the surge leaves. A machine takes room until it is gone.
fn new_size(state: &State, bounds: Bounds) -> i64 {
    let room = bounds.replicas + bounds.max_surge - state.total(|set| set.spec.max(set.current));
    (state.new.spec + room.max(0)).min(bounds.replicas)
}

fn shrink_old_sets(state: &State, bounds: Bounds, intent: &mut Intent) {
    let staying =
        || state.sets().zip(intent.old.iter().chain([&intent.new])).map(|(set, planned)| (set, set.spec.min(*planned)));
    let pending_removals: i64 = staying().map(|(set, stays)| (set.current - stays).max(0)).sum();
    let mut spare = staying().map(|(set, stays)| set.available.min(stays)).sum::<i64>() - bounds.floor();
    let mut budget =
        state.total(|set| set.spec) - pending_removals - bounds.floor() - (state.new.spec - state.new.available).max(0);

    for unavailable_only in [true, false] {
        for (set, planned) in state.old.iter().zip(&mut intent.old) {
            let removable = if unavailable_only { *planned - set.available } else { *planned };
            let mut cut = removable.min(budget).max(0);
            // Which machines go is not ours to choose, so assume that each was available.
            if set.available > 0 {
                let not_yet_created = (*planned - set.current).max(0);
                cut = cut.min(not_yet_created + spare.max(0));
                spare -= (cut - not_yet_created).max(0);
            }
            *planned -= cut;
            budget -= cut;
        }
    }
}

/// That caution would wait for ever on an old machine that never becomes available.
fn unblock(state: &State, intent: &mut Intent) {
    let is_idle = state
        .sets()
        .zip(intent.old.iter().chain([&intent.new]))
        .all(|(set, planned)| set.spec == *planned && set.spec == set.current);
    let stuck = state.old.iter().zip(&mut intent.old).find(|(set, _)| set.available < set.current);
    if let Some((_, planned)) = stuck.filter(|_| is_idle && state.new.available == state.new.current) {
        *planned -= 1;
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::*;
    use crate::rules::rolling::{Amount, RollingUpdate};

    fn set(spec: i64, current: i64, available: i64) -> MachineSet {
        MachineSet { spec, current, available }
    }

    #[test]
    fn a_new_set_above_the_replicas_is_cut() {
        let state = State { old: vec![], new: set(9, 9, 9) };
        assert_eq!(plan(&state, RollingUpdate::ONE_BY_ONE.bounds(4)).new, 4);
    }

    #[test]
    fn an_old_machine_that_never_becomes_available_does_not_block_for_ever() {
        let state = State { old: vec![set(3, 3, 2)], new: set(1, 1, 1) };
        assert_eq!(plan(&state, RollingUpdate::ONE_BY_ONE.bounds(3)), Intent { old: vec![2], new: 1 });
    }

    /// The numbers in a line of a trace, without its list of machines.
    fn numbers(line: &str) -> Vec<i64> {
        line.split(" (")
            .next()
            .unwrap()
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok())
            .collect()
    }

    #[test]
    #[ignore = "reads Cluster API's golden traces from the folder in ROLLOUT_TRACES"]
    fn every_decision_in_cluster_apis_traces_is_ours() {
        let (mut traces, mut decisions) = (0, 0);
        for file in fs::read_dir(env::var("ROLLOUT_TRACES").unwrap()).unwrap() {
            let trace = fs::read_to_string(file.unwrap().path()).unwrap();
            let parameters = numbers(trace.lines().find(|line| line.starts_with("[Test] Rollout")).unwrap());
            let update = RollingUpdate {
                max_surge: Amount::Whole(parameters[1] as u32),
                max_unavailable: Amount::Whole(parameters[2] as u32),
            };
            for snapshot in trace.split("Result of rollout planner\n").skip(1) {
                let lines: Vec<_> = snapshot.lines().take_while(|line| line.starts_with(' ')).map(str::trim).collect();
                let (mut sets, mut expected) = (Vec::new(), Vec::new());
                for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.starts_with("ms")) {
                    let is_created = lines.get(at + 1).is_some_and(|next| next.contains(" created, it is now"));
                    let (before, after) = match numbers(line)[1..] {
                        [current, spec, _, planned, available, _] => (set(spec, current, available), planned),
                        [current, spec, available, _] => {
                            (set(if is_created { 0 } else { spec }, current, available), spec)
                        }
                        _ => panic!("{line}"),
                    };
                    sets.push(before);
                    expected.push(after);
                }
                let state = State { new: sets.pop().unwrap(), old: sets };
                let intent = plan(&state, update.bounds(numbers(lines[0])[1] as i32));
                assert_eq!(intent, Intent { new: expected.pop().unwrap(), old: expected }, "{}", lines.join("\n"));
                decisions += 1;
            }
            traces += 1;
        }
        assert!(decisions > 0);
        println!("{decisions} decisions in {traces} traces agree");
    }
}
