//! Which fields an expression reads, as far as its text tells.

use cel::{
    IdedExpr,
    common::ast::{CallExpr, Expr, LiteralValue, operators},
};

use serde_json::Value;

use super::{
    metering::{CHECKPOINT, EQUAL, UNEQUAL, WITHIN},
    tree::children,
};
use crate::json::{Path, Step};

/// What an expression reads. Each path starts with the name of a variable.
#[derive(Debug, Default)]
pub(crate) struct Reads {
    pub paths: Vec<Path>,
    /// The types that it looks up in the status's conditions.
    pub conditions: Vec<String>,
    /// Each constant that it compares with a field, or else with the state of a condition.
    pub comparisons: Vec<(Option<Path>, Value)>,
}

pub(super) fn of<'t>(trees: impl Iterator<Item = &'t IdedExpr>) -> Reads {
    let mut walk = Walk::default();
    trees.for_each(|tree| walk.visit(&mut tree.clone()));
    walk.reads
}

#[derive(Default)]
struct Walk {
    reads: Reads,
    /// The loop variables in scope, with the fields that they run over if those are known.
    locals: Vec<(String, Option<Path>)>,
}

impl Walk {
    fn visit(&mut self, node: &mut IdedExpr) {
        self.reads.paths.extend(self.path_of(node));
        if let Expr::Call(CallExpr { func_name, target, args }) = &node.expr {
            match (func_name.as_str(), args.as_slice()) {
                (EQUAL | UNEQUAL | WITHIN, [left, right]) => {
                    self.compare(left, right);
                    if func_name != WITHIN {
                        self.compare(right, left);
                    }
                }
                ("condition", [name])
                    if target.as_deref().and_then(|it| self.path_of(it)) == Some(Path::dotted("status")) =>
                {
                    self.reads.conditions.extend(literal(name));
                }
                _ => {}
            }
        }
        let Expr::Comprehension(each) = &mut node.expr else {
            return children(node).into_iter().for_each(|child| self.visit(child));
        };
        self.visit(&mut each.iter_range);
        self.visit(&mut each.accu_init);
        let (outer, items) = (self.locals.len(), self.path_of(&each.iter_range).map(|list| list.then(Step::Every)));
        self.locals.extend([(each.iter_var.clone(), items), (each.accu_var.clone(), None)]);
        [&mut each.loop_step, &mut each.result].into_iter().for_each(|part| self.visit(part));
        self.locals.truncate(outer);
    }

    fn compare(&mut self, subject: &IdedExpr, other: &IdedExpr) {
        let (mut constants, field) = (constants(other), self.path_of(subject));
        match &unchecked(subject).expr {
            // A fallback may be a value that the field itself never has.
            Expr::Call(call) if call.func_name == "orValue" => {
                constants.retain(|constant| !call.args.iter().flat_map(self::constants).any(|it| it == *constant));
            }
            Expr::Call(call) if call.func_name == "condition" => {
                return self.reads.comparisons.extend(constants.into_iter().map(|constant| (None, constant)));
            }
            _ => {}
        }
        self.reads
            .comparisons
            .extend(constants.into_iter().filter_map(|constant| Some((Some(field.clone()?), constant))));
    }

    fn path_of(&self, node: &IdedExpr) -> Option<Path> {
        match &node.expr {
            Expr::Ident(name) => match self.locals.iter().rfind(|(local, _)| local == name) {
                Some((_, items)) => items.clone(),
                None => Some(Path::default().join(name)),
            },
            Expr::Select(select) => Some(self.path_of(&select.operand)?.join(&select.field)),
            Expr::Call(CallExpr { func_name, target, args }) => match (func_name.as_str(), args.as_slice()) {
                (CHECKPOINT, [value]) => self.path_of(value),
                ("orValue", _) => self.path_of(target.as_deref()?),
                (operators::OPT_SELECT | operators::INDEX | operators::OPT_INDEX, [parent, key]) => {
                    Some(self.path_of(parent)?.then(literal(key).map_or(Step::Every, Step::Key)))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn unchecked(node: &IdedExpr) -> &IdedExpr {
    match &node.expr {
        Expr::Call(call) if call.func_name == CHECKPOINT => call.args.first().map_or(node, unchecked),
        _ => node,
    }
}

fn literal(node: &IdedExpr) -> Option<String> {
    match &unchecked(node).expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner().to_owned()),
        _ => None,
    }
}

/// A text or a boolean, or those in a list.
fn constants(node: &IdedExpr) -> Vec<Value> {
    match &unchecked(node).expr {
        Expr::Literal(LiteralValue::Boolean(flag)) => vec![(*flag.inner()).into()],
        Expr::List(list) => list.elements.iter().flat_map(constants).collect(),
        _ => literal(node).map(Value::from).into_iter().collect(),
    }
}
