//! What a replica needs, in a form in which two interpreters' answers can be compared.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::rules::quantity::Quantity;

/// Each difference between two `replicaRequirements`, such as `cpu 100m → 200m`.
pub(super) fn differences(before: &Value, after: &Value) -> Vec<String> {
    let (before, after) = (needs(before), needs(after));
    let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let changed = names.into_iter().filter(|name| before.get(*name) != after.get(*name));
    let shown = |need: Option<&Need>| match need {
        Some(Need::Amount(amount)) => amount.to_string(),
        Some(Need::Other(value)) => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        None => "none".to_owned(),
    };
    changed.map(|name| format!("{name} {} → {}", shown(before.get(name)), shown(after.get(name)))).collect()
}

#[derive(PartialEq)]
enum Need {
    Amount(Quantity),
    Other(Value),
}

/// Without what is zero or empty, and without the namespace, which Karmada adds itself.
fn needs(requirements: &Value) -> BTreeMap<String, Need> {
    let entries = |key: &str| requirements.get(key).and_then(Value::as_object).into_iter().flatten();
    let amounts = entries("resourceRequest").filter_map(|(name, amount)| {
        let amount: Quantity = amount.as_str().map_or_else(|| amount.to_string(), str::to_owned).parse().ok()?;
        (!amount.is_zero()).then(|| (name.clone(), Need::Amount(amount)))
    });
    let class = requirements.get("priorityClassName").map(|class| ("priorityClassName", class));
    let others = entries("nodeClaim").map(|(name, value)| (name.as_str(), value)).chain(class);
    amounts.chain(others.filter_map(|(name, value)| Some((name.to_owned(), Need::Other(pruned(value)?))))).collect()
}

fn pruned(value: &Value) -> Option<Value> {
    let pruned: Value = match value {
        Value::Object(entries) => entries.iter().filter_map(|(key, value)| Some((key, pruned(value)?))).collect(),
        Value::Array(items) => items.iter().map(|item| pruned(item).unwrap_or_default()).collect(),
        scalar => scalar.clone(),
    };
    let is_empty = pruned.is_null()
        || pruned == ""
        || pruned == Value::Array(Vec::new())
        || pruned == Value::Object(Default::default());
    (!is_empty).then_some(pruned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn amounts_compare_by_value_and_what_is_empty_is_absent() {
        let before = yaml(
            "{namespace: shop, resourceRequest: {cpu: 1000m, memory: 1Gi, pods: '0'}, nodeClaim: {tolerations: [], nodeSelector: {}}}",
        );
        assert!(differences(&before, &yaml("resourceRequest: {cpu: '1', memory: 1024Mi}")).is_empty());
        let after = yaml("{resourceRequest: {cpu: '2', memory: 1Gi}, priorityClassName: high}");
        assert_eq!(differences(&before, &after), ["cpu 1 → 2", "priorityClassName none → high"]);
    }
}
