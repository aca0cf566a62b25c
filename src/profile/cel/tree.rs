//! The shape of a parsed expression.

use cel::{
    IdedExpr,
    common::ast::{EntryExpr, Expr},
};

pub(super) fn children(node: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    match &mut node.expr {
        Expr::Select(select) => vec![&mut select.operand],
        Expr::Call(call) => call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        Expr::Comprehension(each) => {
            vec![&mut each.iter_range, &mut each.accu_init, &mut each.loop_cond, &mut each.loop_step, &mut each.result]
        }
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => {
            let entries = map.entries.iter_mut().flat_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                EntryExpr::StructField(field) => vec![&mut field.value],
            });
            entries.collect()
        }
        Expr::Struct(_) | Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => Vec::new(),
    }
}

/// Operators and what macros expand to have names such as `_+_` and `@result`.
pub(super) fn is_spelt_by_users(name: &str) -> bool {
    name.chars().all(|character| character.is_alphanumeric() || matches!(character, '.' | '_'))
}

/// Whether this is a macro's accumulator, or a call that works on it.
pub(super) fn is_made_by_macro(node: &IdedExpr) -> bool {
    match &node.expr {
        Expr::Ident(name) => !is_spelt_by_users(name),
        Expr::Call(call) => call.args.iter().any(is_made_by_macro),
        _ => false,
    }
}
