//! What an expression names. CEL has no checker here, so this walk catches misspellings at load.

use std::collections::BTreeSet;

use cel::{
    IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, Expr},
};

use super::{
    functions::FUNCTIONS,
    tree::{children, is_spelt_by_users},
};
use crate::error::suggestion;

const VARIABLES: [&str; 13] = [
    "spec", "status", "metadata", "object", "observed", "ready", "updating", "replicas", "share", "item", "key",
    "value", "members",
];
const DECLARED: &str = "variables";
const TYPES: [&str; 11] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "optional_type", "string", "type", "uint"];
const NAMESPACES: [&str; 4] = ["lists", "math", "optional", "strings"];
/// These are expanded by the parser, so one that is still a call has the wrong arguments.
const MACROS: [&str; 11] = [
    "all",
    "exists",
    "exists_one",
    "filter",
    "has",
    "map",
    "optFlatMap",
    "optMap",
    "sortBy",
    "math.greatest",
    "math.least",
];
/// Evaluation recurses, and must fit a thread's stack.
const MAX_DEPTH: usize = 48;

/// What an expression names.
#[derive(Debug, Default)]
pub(super) struct Names {
    /// Of [`VARIABLES`].
    pub given: BTreeSet<&'static str>,
    /// Of the profile's own `variables`.
    pub declared: BTreeSet<String>,
}

/// Checks every name but those of the profile's own variables, which are not known yet.
pub(super) fn resolve(tree: &mut IdedExpr) -> Result<Names, String> {
    let mut walk = Walk::default();
    walk.visit(tree, 0)?;
    Ok(walk.names)
}

/// The one name that `variables.NAME` becomes, so that each variable can be bound by itself.
pub(super) fn qualified(name: &str) -> String {
    format!("{DECLARED}.{name}")
}

#[derive(Default)]
struct Walk {
    names: Names,
    /// The loop variables in scope.
    locals: Vec<String>,
}

impl Walk {
    fn visit(&mut self, node: &mut IdedExpr, depth: usize) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err(format!("the expression nests deeper than {MAX_DEPTH} levels; split it"));
        }
        match &mut node.expr {
            Expr::Ident(name) => return self.name(name),
            Expr::Select(select) if !select.test && self.is_declared(&select.operand) => {
                self.names.declared.insert(select.field.clone());
                node.expr = Expr::Ident(qualified(&select.field));
                return Ok(());
            }
            Expr::Comprehension(comprehension) => return self.comprehension(comprehension, depth + 1),
            Expr::Struct(literal) => {
                return Err(format!("unknown type `{}`; write a map as {{'key': value}}", literal.type_name));
            }
            Expr::Call(call) => self.function(call)?,
            _ => {}
        }
        children(node).into_iter().try_for_each(|child| self.visit(child, depth + 1))
    }

    fn is_declared(&self, parent: &IdedExpr) -> bool {
        matches!(&parent.expr, Expr::Ident(name) if name == DECLARED && !self.locals.contains(name))
    }

    fn name(&mut self, name: &str) -> Result<(), String> {
        if self.locals.iter().any(|local| local == name) || TYPES.contains(&name) {
            return Ok(());
        }
        if name == DECLARED {
            return Err("write a variable as variables.NAME, and not inside has()".to_owned());
        }
        let variable = VARIABLES.into_iter().find(|variable| *variable == name).ok_or_else(|| {
            let locals = self.locals.iter().map(String::as_str).filter(|local| is_spelt_by_users(local));
            format!("unknown name `{name}`{}", suggestion(name, VARIABLES.into_iter().chain([DECLARED]).chain(locals)))
        })?;
        self.names.given.insert(variable);
        Ok(())
    }

    /// Makes a namespace such as `math` part of the function's name, where it would read as a variable.
    fn function(&self, call: &mut CallExpr) -> Result<(), String> {
        if let Some(Expr::Ident(namespace)) = call.target.as_ref().map(|target| &target.expr)
            && NAMESPACES.contains(&namespace.as_str())
            && !self.locals.contains(namespace)
        {
            call.func_name = format!("{namespace}.{}", call.func_name);
            call.target = None;
        }
        let name = call.func_name.as_str();
        if MACROS.contains(&name) {
            return Err(format!(
                "`{name}` has the wrong arguments; write it as in has(spec.a) or spec.items.all(x, x > 0)"
            ));
        }
        if is_spelt_by_users(name) && !FUNCTIONS.contains(&name) {
            return Err(format!(
                "unknown function `{name}`{}",
                suggestion(name, FUNCTIONS.iter().copied().chain(MACROS))
            ));
        }
        Ok(())
    }

    fn comprehension(&mut self, comprehension: &mut ComprehensionExpr, depth: usize) -> Result<(), String> {
        self.visit(&mut comprehension.iter_range, depth)?;
        self.visit(&mut comprehension.accu_init, depth)?;
        let outer = self.locals.len();
        self.locals.extend(
            [&comprehension.iter_var, &comprehension.accu_var].into_iter().chain(&comprehension.iter_var2).cloned(),
        );
        for part in [&mut comprehension.loop_cond, &mut comprehension.loop_step, &mut comprehension.result] {
            self.visit(part, depth)?;
        }
        self.locals.truncate(outer);
        Ok(())
    }
}
