//! Which fields an expression reads, as far as its text tells.

use cel::{
    IdedExpr,
    common::ast::{CallExpr, Expr, LiteralValue, operators},
};

use super::{metering::CHECKPOINT, tree::children};
use crate::json::{Path, Step};

/// Each path starts with the name of a variable.
pub(super) fn paths(tree: &IdedExpr) -> Vec<Path> {
    let mut walk = Walk::default();
    walk.visit(&mut tree.clone());
    walk.paths
}

#[derive(Default)]
struct Walk {
    paths: Vec<Path>,
    /// The loop variables in scope, with the fields that they run over if those are known.
    locals: Vec<(String, Option<Path>)>,
}

impl Walk {
    fn visit(&mut self, node: &mut IdedExpr) {
        self.paths.extend(self.path_of(node));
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

fn literal(node: &IdedExpr) -> Option<String> {
    match &node.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner().to_owned()),
        Expr::Call(call) if call.func_name == CHECKPOINT => literal(call.args.first()?),
        _ => None,
    }
}
