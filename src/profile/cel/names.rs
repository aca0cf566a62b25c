//! What an expression names. CEL has no checker here, so this walk catches misspellings at load,
//! and learns which fields are read so that no others are converted.

use cel::{
    IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators},
};

use super::{convert::Reads, cost, functions::FUNCTIONS};
use crate::error::suggestion;

const VARIABLES: [&str; 8] = ["spec", "status", "metadata", "object", "ready", "replicas", "item", "key"];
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

/// Checks every name, meters every loop, and returns what is read, by variable.
pub(super) fn resolve(tree: &mut IdedExpr) -> Result<Reads, String> {
    let mut walk = Walk::default();
    walk.visit(tree, 0)?;
    Ok(walk.reads)
}

#[derive(Default)]
struct Walk {
    reads: Reads,
    /// The loop variables in scope.
    locals: Vec<String>,
}

impl Walk {
    fn visit(&mut self, node: &mut IdedExpr, depth: usize) -> Result<(), String> {
        let keys = selection(node);
        if depth + keys.as_ref().map_or(0, Vec::len) > MAX_DEPTH {
            return Err(format!("the expression nests deeper than {MAX_DEPTH} levels; split it"));
        }
        if let Some(keys) = keys {
            let only_tests_presence = matches!(&node.expr, Expr::Select(select) if select.test);
            return self.read(keys, !only_tests_presence);
        }
        let depth = depth + 1;
        match &mut node.expr {
            Expr::Select(select) => self.visit(&mut select.operand, depth),
            Expr::Call(call) => self.call(call, depth),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension, depth),
            Expr::List(list) => list.elements.iter_mut().try_for_each(|element| self.visit(element, depth)),
            Expr::Map(map) => map.entries.iter_mut().try_for_each(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => {
                    self.visit(&mut entry.key, depth).and_then(|()| self.visit(&mut entry.value, depth))
                }
                EntryExpr::StructField(field) => self.visit(&mut field.value, depth),
            }),
            Expr::Struct(literal) => {
                Err(format!("unknown type `{}`; write a map as {{'key': value}}", literal.type_name))
            }
            Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => Ok(()),
        }
    }

    fn read(&mut self, keys: Vec<String>, is_whole: bool) -> Result<(), String> {
        let name = keys.first().map_or("", String::as_str);
        if self.locals.iter().any(|local| local == name) || TYPES.contains(&name) {
            return Ok(());
        }
        if !VARIABLES.contains(&name) {
            let known = VARIABLES
                .into_iter()
                .chain(self.locals.iter().map(String::as_str).filter(|local| is_spelt_by_users(local)));
            return Err(format!("unknown name `{name}`{}", suggestion(name, known)));
        }
        keys.into_iter().fold(&mut self.reads, |reads, key| reads.keys.entry(key).or_default()).is_whole |= is_whole;
        Ok(())
    }

    fn call(&mut self, call: &mut CallExpr, depth: usize) -> Result<(), String> {
        let namespace = call.target.as_ref().and_then(|target| match &target.expr {
            Expr::Ident(name) if NAMESPACES.contains(&name.as_str()) && !self.locals.contains(name) => Some(name),
            _ => None,
        });
        let name =
            namespace.map_or_else(|| call.func_name.clone(), |namespace| format!("{namespace}.{}", call.func_name));
        if MACROS.contains(&name.as_str()) {
            return Err(format!(
                "`{name}` has the wrong arguments; write it as in has(spec.a) or spec.items.all(x, x > 0)"
            ));
        }
        if is_spelt_by_users(&name) && !FUNCTIONS.contains(&name.as_str()) {
            return Err(format!(
                "unknown function `{name}`{}",
                suggestion(&name, FUNCTIONS.iter().copied().chain(MACROS))
            ));
        }
        if namespace.is_none()
            && let Some(target) = &mut call.target
        {
            match selection(target).filter(|keys| name == "condition" && keys.len() < MAX_DEPTH) {
                Some(keys) => self.read([keys, vec!["conditions".to_owned()]].concat(), true)?,
                None => self.visit(target, depth)?,
            }
        }
        call.args.iter_mut().try_for_each(|argument| self.visit(argument, depth))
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

        let range = std::mem::take(&mut comprehension.iter_range);
        comprehension.iter_range.expr =
            Expr::Call(CallExpr { func_name: cost::SPEND.to_owned(), target: None, args: vec![range] });
        Ok(())
    }
}

/// Operators and what macros expand to have names such as `_+_` and `@result`.
fn is_spelt_by_users(name: &str) -> bool {
    name.chars().all(|character| character.is_alphanumeric() || matches!(character, '.' | '_'))
}

/// The variable and keys of a plain chain such as `spec.?a['b']`.
fn selection(mut node: &IdedExpr) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    loop {
        match &node.expr {
            Expr::Ident(name) => {
                keys.push(name.clone());
                keys.reverse();
                return Some(keys);
            }
            Expr::Select(select) => {
                keys.push(select.field.clone());
                node = &select.operand;
            }
            Expr::Call(call)
                if [operators::OPT_SELECT, operators::INDEX, operators::OPT_INDEX]
                    .contains(&call.func_name.as_str()) =>
            {
                let [operand, IdedExpr { expr: Expr::Literal(LiteralValue::String(key)), .. }] = call.args.as_slice()
                else {
                    return None;
                };
                keys.push(key.inner().to_owned());
                node = operand;
            }
            _ => return None,
        }
    }
}
