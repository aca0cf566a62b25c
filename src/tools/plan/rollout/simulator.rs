//! The controllers around the planner, enough to play a rollout through.

use serde::Serialize;

use super::planner::{MachineSet, State, plan};
use crate::rules::rolling::Bounds;

/// The machines at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Step {
    pub old: i64,
    pub new: i64,
    pub available: i64,
}

impl State {
    /// A full old set, just after the template has changed.
    fn before_rollout(replicas: i64) -> Self {
        Self {
            old: vec![MachineSet { spec: replicas, current: replicas, available: replicas }],
            new: MachineSet::default(),
        }
    }

    fn run_planner(&mut self, bounds: Bounds) {
        let intent = plan(self, bounds);
        self.sets_mut().zip(intent.old.into_iter().chain([intent.new])).for_each(|(set, spec)| set.spec = spec);
    }

    fn sets_mut(&mut self) -> impl Iterator<Item = &mut MachineSet> {
        self.old.iter_mut().chain([&mut self.new])
    }

    fn step(&self) -> Step {
        Step {
            old: self.old.iter().map(|set| set.current).sum(),
            new: self.new.current,
            available: self.total(|set| set.available),
        }
    }
}

impl MachineSet {
    /// Creates or deletes machines, the unavailable ones first.
    fn reconcile(&mut self) {
        self.current = self.spec;
        self.available = self.available.min(self.current);
    }
}

/// The steps of a rollout in which the controllers do all they can before any new machine is available.
pub(super) fn steps(bounds: Bounds) -> impl Iterator<Item = Step> {
    let states = std::iter::successors(Some(State::before_rollout(bounds.replicas)), move |state| {
        let mut next = state.clone();
        next.run_planner(bounds);
        next.sets_mut().for_each(MachineSet::reconcile);
        if next == *state {
            next.new.available = next.new.current;
        }
        (next != *state).then_some(next)
    });
    states.map(|state| state.step())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        rules::rolling::{Amount, RollingUpdate},
        testing::seeded,
    };

    fn bounds(replicas: i32, surge: u32, unavailable: u32) -> Bounds {
        RollingUpdate { max_surge: Amount::Whole(surge), max_unavailable: Amount::Whole(unavailable) }.bounds(replicas)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_rollout_ends_within_both_bounds_in_any_controller_order(replicas in 0..14, surge in 0..5_u32, unavailable in 0..5_u32, oldest in 0..14_i64, seed: u64) {
            let bounds = bounds(replicas, surge, unavailable);
            let oldest = oldest.min(bounds.replicas);
            let mut state = State::before_rollout(oldest);
            state.old.extend(State::before_rollout(bounds.replicas - oldest).old);
            let mut random = fastrand::Rng::with_seed(seed);
            for _ in 0..2000 {
                match random.usize(..5) {
                    3 => state.run_planner(bounds),
                    4 => state.new.available = state.new.current.min(state.new.available + 1),
                    set => state.sets_mut().nth(set).unwrap().reconcile(),
                }
                let step = state.step();
                prop_assert!(step.old + step.new <= bounds.ceiling() && step.available >= bounds.floor(), "{state:?}");
            }
            prop_assert_eq!(state.step(), Step { old: 0, new: bounds.replicas, available: bounds.replicas });
        }

        #[test]
        fn the_drawn_steps_reach_the_floor_and_keep_under_the_ceiling(replicas in 1..30, surge in 0..9_u32, unavailable in 0..9_u32) {
            let bounds = bounds(replicas, surge, unavailable);
            prop_assert_eq!(steps(bounds).map(|step| step.available).min(), Some(bounds.floor()));
            let most = steps(bounds).map(|step| step.old + step.new).max().unwrap();
            prop_assert!(most <= bounds.ceiling() && (unavailable > 0 || most == bounds.ceiling()));
        }
    }
}
