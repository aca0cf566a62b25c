//! The fields that a member has added to its copy, and that an update lacks.
//!
//! A copy is also full of defaults, which come back after each update. The API server fills those in before it records
//! who wrote what, so they count as Karmada's, and the copy's `managedFields` tell them from the member's own.

use std::collections::BTreeSet;

use serde_json::Value;

use super::status::is_alike;
use crate::{
    Object,
    gvk::Gvk,
    json::{Document, Path, Pick, Step},
    rules::generation,
};

/// The fields by which a list's items are told apart, the likeliest first.
const KEYS: [&str; 7] = ["mountPath", "name", "key", "port", "containerPort", "type", "ip"];
/// What the API server allocates for a Service, and carries over by itself.
const ALLOCATED: [&str; 4] = ["clusterIPs", "ipFamilies", "ipFamilyPolicy", "nodePort"];

/// Their paths, as `dragoman/retain` takes them. None if the copy does not record who wrote its fields.
pub(super) fn fields(update: &Value, copy: &Value) -> Option<Vec<String>> {
    let [sent, member, record] = [update, copy, &copy["metadata"]["managedFields"]].map(Document::of);
    let mut owned = Object::new(member.root(), "").ok()?;
    owned.managed_fields = record.root();
    owned.written_by_karmada("metadata")?;
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| copy[key].as_str().unwrap_or_default());
    let mut walk = Walk {
        owned,
        is_same_template: generation::is_same_template(&Object::new(sent.root(), "").ok()?, &owned) != Some(false),
        is_service: Gvk::new(api_version, kind).is("", "Service"),
        erased: Vec::new(),
    };
    // Karmada itself merges the metadata, and an update does not write the status.
    for (key, value) in copy.as_object()?.iter().filter(|(key, _)| !["metadata", "status"].contains(&key.as_str())) {
        walk.visit(&Place::default().entry(key), &update[key], value);
    }
    Some(walk.erased)
}

#[derive(Default)]
struct Place {
    /// It leads there in any copy, where the lists allow.
    named: Path,
    /// It leads there in this copy.
    exact: Path,
}

impl Place {
    fn entry(&self, key: &str) -> Self {
        Self { named: self.named.join(key), exact: self.exact.join(key) }
    }

    fn item(&self, position: usize, pick: Pick) -> Self {
        Self { named: self.named.then(Step::Pick(pick)), exact: self.exact.join(&position.to_string()) }
    }

    fn key(&self) -> &str {
        self.named.steps().last().and_then(Step::key).unwrap_or_default()
    }
}

struct Walk<'a> {
    owned: Object<'a>,
    is_same_template: bool,
    is_service: bool,
    erased: Vec<String>,
}

impl Walk<'_> {
    fn visit(&mut self, place: &Place, sent: &Value, present: &Value) {
        if sent == present || is_alike(present, &Value::Null) && sent.is_null() {
            return;
        }
        if self.is_service && ALLOCATED.contains(&place.key()) {
            return;
        }
        let by_karmada = self.owned.written_by_karmada(&place.exact.to_string());
        let is_members = by_karmada == Some(false);
        match present {
            // To keep one of these whole would also keep out the entries that a later template adds.
            Value::Object(entries)
                if !(sent.is_null() && is_members) || ["annotations", "labels"].contains(&place.key()) =>
            {
                entries.iter().for_each(|(key, value)| self.visit(&place.entry(key), &sent[key], value));
            }
            Value::Array(items) if is_members || sent.is_array() || by_karmada == Some(true) => {
                self.visit_items(place, sent.as_array().map(Vec::as_slice), items, is_members);
            }
            _ if is_members => self.erased.push(place.named.to_string()),
            _ => {}
        }
    }

    fn visit_items(&mut self, place: &Place, sent: Option<&[Value]>, present: &[Value], is_members: bool) {
        // An atomic list has one owner. What it has more than an unchanged template was added in the member.
        let is_added = |walk: &Self, item: &Place| match walk.owned.written_by_karmada(&item.exact.to_string()) {
            Some(by_karmada) => !by_karmada,
            None => is_members || sent.is_some() && walk.is_same_template,
        };
        let sent = sent.unwrap_or_default();
        let Some(key) = KEYS.into_iter().find(|key| [sent, present].iter().all(|items| are_distinct(items, key)))
        else {
            let mut pairs =
                present.iter().enumerate().map(|(at, item)| (place.entry(&at.to_string()), sent.get(at), item));
            if is_members || pairs.clone().any(|(place, sent, _)| sent.is_none() && is_added(self, &place)) {
                self.erased.push(place.named.to_string());
            } else if sent.len() == present.len() {
                pairs.by_ref().for_each(|(place, sent, item)| self.visit(&place, sent.unwrap_or(&Value::Null), item));
            }
            return;
        };
        for (position, item) in present.iter().enumerate() {
            let place =
                place.item(position, Pick { field: key.to_owned(), value: text(&item[key]).unwrap_or_default() });
            match sent.iter().find(|partner| partner[key] == item[key]) {
                Some(partner) => self.visit(&place, partner, item),
                None if is_added(self, &place) => self.erased.push(place.named.to_string()),
                None => {}
            }
        }
    }
}

fn are_distinct(items: &[Value], key: &str) -> bool {
    items.iter().filter_map(|item| text(&item[key])).collect::<BTreeSet<_>>().len() == items.len()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_i64().map(|number| number.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::yaml;

    /// `owned` is Karmada's record of the copy's spec.
    fn erased(sent: &str, present: &str, owned: &str) -> Vec<String> {
        let fields = json!({"f:metadata": {"f:labels": {}}, "f:spec": yaml(owned)});
        let record = json!([{"manager": "karmada-agent", "apiVersion": "v1", "fieldsV1": fields}]);
        let object = |spec| json!({"apiVersion": "v1", "kind": "Widget", "metadata": {"managedFields": record}, "spec": yaml(spec)});
        super::fields(&object(sent), &object(present)).unwrap()
    }

    #[test]
    fn a_default_or_a_value_of_an_earlier_template_is_not_the_members() {
        let owned = "{'f:a': {}, 'f:default': {}, 'f:types': {}, 'f:atomic': {}}";
        let present = "{a: 1, default: 2, types: [x], atomic: [{name: n, default: 3}], empty: {}}";
        assert!(erased("{a: 5, atomic: [{name: n}]}", present, owned).is_empty());
    }

    #[test]
    fn what_the_member_added_is_named_by_keys_and_never_by_a_whole_map_of_annotations() {
        let owned = r#"{'f:containers': {'k:{"name":"app"}': {'.': {}, 'f:name': {}}}}"#;
        let present =
            "{containers: [{name: mesh}, {name: app, env: [{name: A}]}], annotations: {a/b: c}, zone: {id: 1}}";
        assert_eq!(
            erased("containers: [{name: app}]", present, owned),
            [
                r#"spec.annotations["a/b"]"#,
                "spec.containers[name=mesh]",
                "spec.containers[name=app].env[name=A]",
                "spec.zone"
            ]
        );
    }

    #[test]
    fn an_item_that_was_added_to_an_atomic_list_is_found() {
        let (sent, present) =
            ("{args: [a], tolerations: [{key: a}]}", "{args: [a, b], tolerations: [{key: a}, {key: b}]}");
        assert_eq!(
            erased(sent, present, "{'f:args': {}, 'f:tolerations': {}}"),
            ["spec.args", "spec.tolerations[key=b]"]
        );
    }

    #[test]
    fn without_a_record_nothing_is_claimed() {
        assert_eq!(super::fields(&yaml("spec: {}"), &yaml("spec: {a: 1}")), None);
    }
}
