use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

/// A way to merge two lists.
#[derive(Clone, Copy, Debug, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "camelCase")]
pub enum ListMerge {
    /// Items of the same `name` are merged. This fits only lists in which every item has one.
    Name,
    /// Items in the same position are merged.
    Position,
    /// All items are kept.
    Append,
}

/// Lays one value over another, as operators do with pod templates.
///
/// Maps are merged key by key, and lists in the first of `ways` that fits them. Null changes nothing, and all else is
/// replaced.
pub fn overlay(base: &mut Value, over: Value, ways: &[ListMerge]) {
    match (base, over) {
        (_, Value::Null) => {}
        (Value::Object(base), Value::Object(over)) => {
            over.into_iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value, ways));
        }
        (Value::Array(base), Value::Array(over)) => overlay_list(base, over, ways),
        (base, over) => *base = over,
    }
}

fn overlay_list(base: &mut Vec<Value>, over: Vec<Value>, ways: &[ListMerge]) {
    let name = |item: &Value| Some(item.get("name")?.as_str()?.to_owned());
    let all_have_names = base.iter().chain(&over).all(|item| name(item).is_some());
    let Some(way) = ways.iter().find(|way| all_have_names || !matches!(way, ListMerge::Name)) else {
        return *base = over;
    };
    let named: HashMap<_, _> = base.iter().enumerate().map(|(position, item)| (name(item), position)).collect();
    for (position, item) in over.into_iter().enumerate() {
        let partner = match way {
            ListMerge::Name => named.get(&name(&item)).copied(),
            ListMerge::Position => Some(position),
            ListMerge::Append => None,
        };
        match partner.and_then(|partner| base.get_mut(partner)) {
            Some(partner) => overlay(partner, item, ways),
            None => base.push(item),
        }
    }
}
