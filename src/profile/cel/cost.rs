//! A limit on loop steps. The library has none, and a timeout would not stop its work.
//!
//! Each loop's range passes through a function that spends from this thread's allowance.

use std::cell::Cell;

use cel::{ExecutionError, FunctionContext, common::value::CowVal};

/// A name that no expression can spell.
pub(super) const SPEND: &str = "@spend";

/// A few seconds of work.
pub(crate) const FULL_ALLOWANCE: u64 = 10_000_000;

#[derive(Clone, Copy)]
enum Allowance {
    /// No one has set one, so each expression gets the full allowance.
    Unset,
    Left(u64),
    Exhausted,
}

thread_local! {
    static ALLOWANCE: Cell<Allowance> = const { Cell::new(Allowance::Unset) };
}

/// Runs `work` with `steps` for all its expressions together.
pub(crate) fn within<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    let outer = ALLOWANCE.replace(Allowance::Left(steps));
    let result = work();
    ALLOWANCE.set(outer);
    result
}

/// Whether an expression in the current [`within`] ran out of steps.
pub(crate) fn is_exhausted() -> bool {
    matches!(ALLOWANCE.get(), Allowance::Exhausted)
}

/// Evaluates one expression. Its result is void if it ran out, since `||` may swallow the error.
pub(super) fn metered<T>(evaluate: impl FnOnce() -> T) -> Option<T> {
    let checked = || Some(evaluate()).filter(|_| !is_exhausted());
    if matches!(ALLOWANCE.get(), Allowance::Unset) { within(FULL_ALLOWANCE, checked) } else { checked() }
}

pub(super) fn spend<'context, 'call>(
    call: &mut FunctionContext<'context, 'call>,
) -> Result<CowVal<'context, 'call>, ExecutionError> {
    let range = call.args.pop().ok_or(ExecutionError::MissingArgumentOrTarget)?;
    let steps = range.as_sizer().map_or(0, |sized| sized.size().inner().unsigned_abs());
    match ALLOWANCE.get() {
        Allowance::Left(left) if left >= steps => {
            ALLOWANCE.set(Allowance::Left(left - steps));
            Ok(range)
        }
        _ => {
            ALLOWANCE.set(Allowance::Exhausted);
            Err(call.error("out of steps"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRequest;

    #[test]
    fn nested_loops_stop_at_the_allowance_even_behind_an_or() {
        let widget =
            TestRequest::widget("healthy: spec.a.all(p, spec.a.all(q, p + q > 0)) || true", "spec: {a: [1, 2, 3]}");
        assert!(within(12, || widget.is_healthy()));
        assert!(within(11, || widget.refusal("InterpretHealth")).contains("too many steps"));
    }
}
