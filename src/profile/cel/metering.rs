//! Keeping evaluation within a request's [`cost`]. The library has no limits, and a timeout would not stop its work.
//!
//! So an expression is rewritten when it loads. Each value that it makes passes a checkpoint, and the few functions
//! whose one call can take long or make much are foreseen, or replaced.

use std::{collections::HashSet, mem, time::Duration};

use cel::{
    ExecutionError, FunctionContext, IdedExpr,
    common::{
        ast::{CallExpr, Expr, LiteralValue, operators},
        types::{CelBool, CelBytes, CelList, CelMap, CelOptional, Kind},
        value::{CowVal, Val},
    },
};

use super::{
    tree::{children, is_made_by_macro},
    values::{elements, equal, is, text, whole, wrong_type},
};
use crate::cost;

// Names that no expression can spell.
pub(super) const CHECKPOINT: &str = "@checkpoint";
const FORESEEN: &str = "@foreseen";
pub(super) const EQUAL: &str = "@equal";
pub(super) const UNEQUAL: &str = "@unequal";
pub(super) const WITHIN: &str = "@within";
const DISTINCT: &str = "@distinct";

const RANGE: &str = "lists.range";

pub(super) type Outcome<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;
pub(super) type Function = for<'b, 'v> fn(&mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v>;

/// The functions that a rewritten expression calls.
pub(super) const FUNCTIONS: [(&str, Function); 6] = [
    (CHECKPOINT, checkpoint),
    (FORESEEN, foreseen),
    (EQUAL, |call| compare(call, |a, b| Ok(equal(a, b)))),
    (UNEQUAL, |call| compare(call, |a, b| Ok(!equal(a, b)))),
    (WITHIN, |call| compare(call, within)),
    (DISTINCT, distinct),
];

/// Roughly what the library holds for a value, besides its text.
const BYTES_PER_VALUE: usize = 64;

pub(super) fn rewrite(tree: &mut IdedExpr) {
    visit(tree, false);
}

/// Outside a loop, a name or a literal is evaluated once and needs no checkpoint.
fn visit(node: &mut IdedExpr, in_loop: bool) {
    // The library knows its macros by their shape, and would be slower or stricter with another.
    let is_frame = is_made_by_macro(node);
    let is_loop = matches!(node.expr, Expr::Comprehension(_));
    for child in children(node) {
        match &mut child.expr {
            Expr::List(appended) if is_frame => appended.elements.iter_mut().for_each(|item| visit(item, true)),
            _ => visit(child, in_loop || is_loop),
        }
    }
    let needs_checkpoint = match &mut node.expr {
        _ if is_frame => false,
        Expr::Call(call) => {
            replace(call);
            true
        }
        Expr::Literal(literal) => in_loop && matches!(literal, LiteralValue::String(_) | LiteralValue::Bytes(_)),
        Expr::Select(_) => false,
        _ => in_loop || is_loop,
    };
    if needs_checkpoint {
        node.expr =
            Expr::Call(CallExpr { func_name: CHECKPOINT.to_owned(), target: None, args: vec![mem::take(node)] });
    }
}

fn replace(call: &mut CallExpr) {
    let replacement = match call.func_name.as_str() {
        operators::EQUALS => EQUAL,
        operators::NOT_EQUALS => UNEQUAL,
        operators::IN => WITHIN,
        "distinct" => DISTINCT,
        "indexOf" | "join" | "lastIndexOf" | "matches" | RANGE | "replace" | "split" => FORESEEN,
        _ => return,
    };
    let name = mem::replace(&mut call.func_name, replacement.to_owned());
    call.args.splice(..0, call.target.take().map(|target| *target));
    if replacement == FORESEEN {
        call.args.push(IdedExpr { id: 0, expr: Expr::Literal(LiteralValue::String(name.into())) });
    }
}

pub(super) fn over_the_limit() -> ExecutionError {
    ExecutionError::function_error(CHECKPOINT, "over the limit")
}

fn checkpoint<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    checked(call.args.pop().ok_or(ExecutionError::MissingArgumentOrTarget)?)
}

/// Passes a value on, if there is room for the copy that may be made of it next.
pub(super) fn checked<'b, 'v>(value: CowVal<'b, 'v>) -> Outcome<'b, 'v> {
    if cost::spend_bytes(size(&*value)) { Ok(value) } else { Err(over_the_limit()) }
}

fn size(value: &dyn Val) -> usize {
    let contents = if let Some(list) = value.downcast_ref::<CelList>() {
        list.iter().map(|item| size(&**item)).sum()
    } else if let Some(map) = value.downcast_ref::<CelMap>() {
        map.iter().map(|(key, value)| size(key.inner()) + size(&**value)).sum()
    } else if let Some(optional) = value.downcast_ref::<CelOptional>() {
        optional.option().map_or(0, size)
    } else {
        text(value).map(str::len).or(value.downcast_ref::<CelBytes>().map(|bytes| bytes.inner().len())).unwrap_or(0)
    };
    BYTES_PER_VALUE + contents
}

fn compare<'b, 'v>(
    call: &FunctionContext<'b, 'v>,
    holds: fn(&dyn Val, &dyn Val) -> Result<bool, ExecutionError>,
) -> Outcome<'b, 'v> {
    let [a, b] = call.args.as_slice() else { return Err(ExecutionError::invalid_argument_count(2, call.args.len())) };
    Ok(CowVal::Borrowed(if holds(&**a, &**b)? { &CelBool::TRUE } else { &CelBool::FALSE }))
}

fn within(wanted: &dyn Val, container: &dyn Val) -> Result<bool, ExecutionError> {
    match container.downcast_ref::<CelList>() {
        Some(list) => Ok(list.iter().any(|item| equal(&**item, wanted))),
        None => container.as_container().ok_or_else(|| wrong_type(container, "list or map"))?.contains(wanted),
    }
}

fn distinct<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [list] = call.args.as_slice() else { return Err(ExecutionError::invalid_argument_count(1, call.args.len())) };
    if !is(Kind::List, &**list) {
        return Err(wrong_type(&**list, "list"));
    }
    let (mut names, mut others) = (HashSet::new(), Vec::new());
    let firsts = elements(&**list).filter(|item| match text(*item) {
        Some(name) => names.insert(name),
        None if others.iter().any(|other| equal(*other, *item)) => false,
        None => {
            others.push(*item);
            true
        }
    });
    Ok(CowVal::owned(CelList::from(firsts.map(|item| item.clone_as_boxed()).collect::<Vec<_>>())))
}

/// Calls the library's function that the last argument names, if there is time and room for it.
fn foreseen<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let name = call.args.pop().ok_or(ExecutionError::MissingArgumentOrTarget)?;
    let name = text(&*name).unwrap_or_default();
    let (nanoseconds, bytes) = forecast(name, &call.args);
    if !cost::affords(Duration::from_nanos(nanoseconds as u64), bytes) {
        return Err(over_the_limit());
    }
    let mut scope = call.ptx.new_inner_scope();
    let mut args = Vec::new();
    for (position, value) in call.args.drain(..).enumerate() {
        scope.add_variable_as_val(format!("@{position}"), value.into_owned());
        args.push(IdedExpr { id: 0, expr: Expr::Ident(format!("@{position}")) });
    }
    let target = (name != RANGE && !args.is_empty()).then(|| Box::new(args.remove(0)));
    let original = IdedExpr { id: 0, expr: Expr::Call(CallExpr { func_name: name.to_owned(), target, args }) };
    Ok(CowVal::Owned(cel::Value::resolve_val(&original, &scope)?.into_owned()))
}

/// The nanoseconds and the bytes that a call may take.
fn forecast(function: &str, args: &[CowVal<'_, '_>]) -> (usize, usize) {
    let [this, first, second] =
        [0, 1, 2].map(|position| args.get(position).and_then(|arg| text(&**arg)).unwrap_or_default());
    let count = |measure: fn(&dyn Val) -> Option<i64>| {
        args.first().and_then(|arg| usize::try_from(measure(&**arg)?).ok()).unwrap_or(0)
    };
    let making = |values: usize| (values.saturating_mul(20), values.saturating_mul(BYTES_PER_VALUE));
    match function {
        "join" => (0, count(|list| Some(*list.as_sizer()?.size().inner())).saturating_mul(first.len())),
        "replace" => (this.len(), this.matches(first).count().saturating_mul(second.len())),
        "split" => making(this.matches(first).count()),
        RANGE => making(count(whole).min(1_000_000)),
        "matches" => {
            let states = regex_states(first);
            // The library stops compiling at a size that takes about a tenth of a second.
            (states.min(10_000) * 10_000 + search_nanoseconds(states, this), 0)
        }
        // The search is naive, over 32-bit characters.
        _ => (this.len().saturating_mul(first.len()) / 8, this.len() * 4),
    }
}

pub(super) fn search_nanoseconds(states: usize, subject: &str) -> usize {
    states.min(1 << 20).saturating_mul(subject.len())
}

/// Roughly how large a pattern is once its counted repeats are written out. Only those of groups can multiply.
pub(super) fn regex_states(pattern: &str) -> usize {
    let (mut of_groups, mut longest) = (1_usize, 1);
    for (before, after) in pattern.split('{').zip(pattern.split('{').skip(1)) {
        let counts = after.split('}').take(1).flat_map(|counts| counts.split(','));
        let most = counts.filter_map(|count| count.trim().parse().ok()).fold(1, usize::max);
        if before.ends_with([')', '}']) {
            of_groups = of_groups.saturating_mul(most)
        } else {
            longest = most.max(longest)
        }
    }
    pattern.len().saturating_mul(of_groups).saturating_mul(longest)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use serde_json::json;

    use crate::{cost::Allowance, testing::TestRequest};

    fn checking(expression: &str) -> TestRequest {
        let items: Vec<_> = (0..1500).map(|at| json!({"name": format!("n{at}")})).collect();
        TestRequest::widget(&format!("healthy: {}", json!(expression)), "{}")
            .with_spec(json!({"l": items, "s": "ab".repeat(20_000)}))
    }

    #[test]
    fn whatever_swells_stops_at_the_limit_on_memory_even_behind_an_or() {
        for swelling in [
            "spec.l.map(a, spec.l.map(b, 1))",
            "spec.l.map(a, spec.l).flatten()",
            "spec.l.map(a, spec.s + spec.s)",
            "spec.l.map(a, spec.s).join()",
            "spec.l.map(a, '').join(spec.s)",
            "spec.s.replace('a', spec.s)",
            "spec.s.replace('a', 'aaaaaaaaaaaaaaaaaaaa').split('')",
            "lists.range(1000000)",
            "'%s'.format([spec.l.map(a, spec.l)])",
            "[spec.l.map(a, 1)].map(ones, spec.l.map(a, ones))",
            "[{'k': spec.l.map(a, 1)}].map(m, spec.l.map(a, m.k))",
            "spec.l.map(a, spec.l).sum()",
        ] {
            let widget = checking(&format!("size({swelling}) > 0 || true"));
            let refusal = widget.within(Allowance { memory: 4 << 20, ..Allowance::FULL }).refusal("InterpretHealth");
            assert!(
                refusal.contains("limit of 4 MiB of memory") && refusal.contains("expression `size("),
                "{swelling}: {refusal}"
            );
        }
    }

    #[test]
    fn whatever_would_take_minutes_stops_at_the_limit_on_time() {
        for slow in [
            "spec.l.all(a, spec.l.all(b, spec.l.all(c, true)))",
            "spec.l.all(a, size(spec.l.distinct()) > 0)",
            "spec.l.all(a, spec.l.all(b, a in spec.l))",
            "spec.l.all(a, spec.l.all(b, spec.l == spec.l))",
            "spec.l.all(a, spec.l.all(b, {'conditions': spec.l}.condition('X') == ''))",
            "(spec.s + spec.s).indexOf(spec.s + 'c') > 0",
            "spec.s.matches('((a|b){100}){100}c')",
        ] {
            let brief = Allowance { time: Duration::from_millis(20), ..Allowance::FULL };
            let refusal = checking(slow).within(brief).refusal("InterpretHealth");
            assert!(refusal.contains("limit of 20ms"), "{slow}: {refusal}");
        }
    }

    #[test]
    fn naming_a_list_in_its_own_loop_copies_nothing() {
        let widget = checking("spec.l.map(a, {'name': a.name, 'all': spec.l}).all(m, size(m.all) == 1500)");
        assert!(widget.within(Allowance { memory: 4 << 20, ..Allowance::FULL }).is_healthy());
    }

    #[test]
    fn the_rewritten_functions_give_the_librarys_values() {
        for expression in [
            "[spec.l[0], 1, {'name': 'n0'}, 1.0, 'a', 'a'].distinct() == [{'name': 'n0'}, 1, 'a']",
            "{'name': 'n7'} in spec.l && spec.l[7] in [{'name': 'n7'}] && 'l' in spec && !('x' in spec)",
            "[spec.l[0]] == spec.l.slice(0, 1) && optional.of(spec.l[1]) == spec.l[?1] && spec.l != []",
            "'a-b'.replace('-', '+').split('+').join('/') == 'a/b' && 'a-a'.replace('a', 'b', 1) == 'b-a'",
            "'abab'.indexOf('b') == 1 && 'abab'.lastIndexOf('b') == 3 && lists.range(2) == [0, 1]",
            "matches('a1', '^[a-z][0-9]{1,3}$') && spec.s.matches('^(ab)+$')",
            "spec.l.sortBy(a, a.name)[1499].name == 'n999' && spec.?l.optMap(l, size(l)).value() == 1500",
            "spec.l.exists_one(a, a.name == 'n3') && spec.l.filter(a, type(a) == map).size() == 1500",
            "[0, 1].exists(n, 1 / n == 1) && math.greatest(spec.l.map(a, size(a.name))) == 5",
        ] {
            assert!(checking(expression).is_healthy(), "{expression}");
        }
    }
}
