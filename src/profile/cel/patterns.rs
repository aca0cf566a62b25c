//! Regular expressions that are written out in an expression. The library would compile one at every call.

use std::{any::Any, sync::Arc, time::Duration};

use cel::{
    ExecutionError, FunctionContext, IdedExpr,
    common::{
        ast::{Expr, LiteralValue},
        types::{CelBool, Type},
        value::{CowVal, StaticVal, Val},
    },
};
use regex::Regex;

use super::{
    metering::{Outcome, over_the_limit, regex_states, search_nanoseconds},
    tree::children,
    values::{text, wrong_type},
};
use crate::cost;

/// A name that no expression can spell.
pub(super) const MATCHES: &str = "@matches";

static PATTERN_TYPE: Type = Type::new_unspecified_type("pattern");

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// The name by which the expression now refers to it.
    pub name: Arc<str>,
    regex: Arc<Regex>,
    states: usize,
}

/// Compiles each literal pattern, and puts a name in its place. A bad one is left to fail where it is used.
pub(super) fn extract(node: &mut IdedExpr, patterns: &mut Vec<Pattern>) {
    children(node).into_iter().for_each(|child| extract(child, patterns));
    if let Expr::Call(call) = &mut node.expr
        && call.func_name == "matches"
        && let Some(argument) = call.args.last_mut()
        && let Expr::Literal(LiteralValue::String(source)) = &argument.expr
        && let Ok(regex) = Regex::new(source.inner())
    {
        // It is named after its text, since an expression shares its names with the variables that it uses.
        let name = source.inner().bytes().fold("pattern".to_owned(), |name, byte| format!("{name}_{byte}"));
        patterns.push(Pattern {
            name: name.as_str().into(),
            states: regex_states(source.inner()),
            regex: regex.into(),
        });
        argument.expr = Expr::Ident(name);
        call.func_name = MATCHES.to_owned();
        call.args.splice(..0, call.target.take().map(|target| *target));
    }
}

pub(super) fn matches<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [subject, pattern] = call.args.as_slice() else {
        return Err(ExecutionError::invalid_argument_count(2, call.args.len()));
    };
    let subject = text(&**subject).ok_or_else(|| wrong_type(&**subject, "string"))?;
    let pattern = pattern.downcast_ref::<Pattern>().ok_or_else(|| wrong_type(&**pattern, "pattern"))?;
    if !cost::affords(Duration::from_nanos(search_nanoseconds(pattern.states, subject) as u64), 0) {
        return Err(over_the_limit());
    }
    Ok(CowVal::owned(CelBool::from(pattern.regex.is_match(subject))))
}

impl Val for Pattern {
    fn get_type(&self) -> &Type {
        &PATTERN_TYPE
    }

    fn cel_type() -> &'static Type {
        &PATTERN_TYPE
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl StaticVal for Pattern {}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::TestRequest;

    #[test]
    fn a_pattern_that_is_written_out_is_not_compiled_for_each_item() {
        // To compile it for each key would pass the limit on time.
        let profile = r"healthy: spec.l.all(key, key.matches(r'^spark[.]\w{1,50}$') && !matches(key, '^x'))";
        let keys: Vec<_> = (0..5000).map(|at| format!("spark.k{at}")).collect();
        let widget = TestRequest::widget(profile, "{}").with_spec(json!({"l": keys}));
        assert!(widget.is_healthy());
    }
}
