//! Keeping what the member itself added, as `kubectl apply` would.
//!
//! The API server records who wrote each field before it runs mutating admission and its allocators. So a field that
//! nobody owns is the member's own, and one that Karmada owns came from an earlier template.

use std::borrow::Cow;

use super::{
    owners::{ItemOwners, Owner, Owners},
    pairing::Order,
    pod_schema,
};
use crate::{Field, Object, Patch, Result, error::excerpt};

/// Karmada itself merges the metadata, and an update does not write the status.
fn is_content(key: &str) -> bool {
    !["apiVersion", "kind", "metadata", "status"].contains(&key)
}

/// Whether the member may have something that the template lacks. If not, its `managedFields` need not be parsed.
pub(super) fn member_has_more(desired: &Object<'_>, observed: &Object<'_>) -> bool {
    observed.children().any(|(key, theirs)| is_content(key) && has_more(desired.get(key), theirs))
}

fn has_more(desired: Field<'_>, observed: Field<'_>) -> bool {
    if observed.is_list() && desired.is_list() {
        let is_other =
            |ours: Field<'_>, theirs: Field<'_>| match theirs.get("image").exists() && theirs.get("name").exists() {
                // Containers pair by name, so the usual update, a new image, does not look like an added item.
                true => !ours.get("name").same_as(theirs.get("name")) || has_more(ours, theirs),
                false => !ours.same_as(theirs),
            };
        observed.len() > desired.len()
            || desired.children().zip(observed.children()).any(|((_, ours), (_, theirs))| is_other(ours, theirs))
    } else if observed.is_object() && desired.is_object() {
        observed.children().any(|(key, theirs)| has_more(desired.get(key), theirs))
    } else {
        observed.exists() && (!desired.exists() || desired.is_empty() && !observed.is_empty())
    }
}

/// Whose fields are kept.
#[derive(Clone, Copy)]
pub(super) struct ByOwnership<'r> {
    pub keeps_unowned: bool,
    pub is_native: bool,
    /// What these managers wrote is kept, even where the template has another value.
    pub managers: &'r [&'r str],
}

impl ByOwnership<'_> {
    pub fn apply(mut self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        let Some(owners) = Owners::of(observed) else { return Ok(()) };
        let mut content = observed.children().filter(|(key, _)| is_content(key));
        // After a server-side apply nobody owns the defaults in a native kind's spec, although the record is sound.
        let mut judged = content.clone().filter(|(key, _)| !self.is_native || *key != "spec");
        self.keeps_unowned &= !judged.any(|(key, theirs)| owners.of_field(key).leave_out(desired.get(key), theirs));
        let mut walk = Walk { rule: self, patch, keys: Vec::new(), is_in_pod_spec: false };
        content.try_for_each(|(key, theirs)| walk.enter(key, desired.get(key), theirs, &owners))
    }

    fn may_keep_from(self, desired: Field<'_>, observed: Field<'_>) -> bool {
        observed.exists() && (!self.managers.is_empty() || has_more(desired, observed))
    }

    fn names(self, owner: &Owner<'_>) -> bool {
        !owner.is_karmada && self.managers.contains(&owner.manager)
    }

    /// Why a value that the template lacks is kept whole, if it is.
    fn reason_to_keep(self, owners: &Owners<'_>, is_declined: bool) -> Option<Reason> {
        match owners.iter().find(|owner| self.names(owner) && owner.owns_whole()) {
            Some(owner) => Some(written_by(owner)),
            None => (self.keeps_unowned && owners.is_nobody() && !is_declined).then_some(UNOWNED.into()),
        }
    }
}

type Reason = Cow<'static, str>;

const UNOWNED: &str = "nobody owns it, so the member's admission or API server added it";

fn written_by(owner: &Owner<'_>) -> Reason {
    format!("the manager {} wrote it", excerpt(owner.manager, 128)).into()
}

struct Walk<'w> {
    rule: ByOwnership<'w>,
    patch: &'w mut Patch,
    /// The way from the root of the desired object to here.
    keys: Vec<String>,
    /// Whether that leads through a pod spec whose schema has Kubernetes' own list types.
    is_in_pod_spec: bool,
}

impl Walk<'_> {
    /// Visits an entry of an object, whose owners are `parents`.
    fn enter(&mut self, key: &str, desired: Field<'_>, observed: Field<'_>, parents: &Owners<'_>) -> Result<()> {
        if !self.rule.may_keep_from(desired, observed) || self.is_in_pod_spec && pod_schema::is_alias(key) {
            return Ok(());
        }
        let (owners, was_in_pod_spec) = (parents.of_field(key), self.is_in_pod_spec);
        self.keys.push(key.to_owned());
        self.is_in_pod_spec |= key == "spec" && owners.of_field("containers").records_parts();
        self.visit(key, desired, observed, &owners)?;
        self.is_in_pod_spec = was_in_pod_spec;
        self.keys.pop();
        Ok(())
    }

    fn visit(&mut self, name: &str, desired: Field<'_>, observed: Field<'_>, owners: &Owners<'_>) -> Result<()> {
        let both_are = |is: fn(Field<'_>) -> bool| is(observed) && (is(desired) || !desired.exists());
        if owners.is_nobody() && !desired.exists() {
            self.keep(observed, self.reason_to_keep(observed, owners))
        } else if both_are(|field| field.is_list())
            && let Some(items) = self.item_owners(name, owners)
        {
            self.merge_items(desired, observed, &items)
        } else if both_are(|field| field.is_object()) && self.has_separate_entries(desired, observed, owners) {
            self.merge_entries(desired, observed, owners)
        } else {
            // It is one value, in which only a named manager wins over the template.
            self.keep(observed, self.reason_to_keep(observed, owners).filter(|_| !owners.is_nobody()))
        }
    }

    /// None if the list is atomic.
    fn item_owners<'a>(&self, name: &str, owners: &Owners<'a>) -> Option<ItemOwners<'a>> {
        if owners.records_parts() {
            return owners.of_items();
        }
        // A manager stays the owner of a list whose last item it has removed, and that looks like an atomic one. In a
        // custom kind's pod template it may really be one, and all its items would then seem to be nobody's.
        let is_keyed = owners.is_nobody() || self.is_in_pod_spec && self.rule.is_native;
        pod_schema::key_of_list(name).filter(|_| is_keyed).map(ItemOwners::nobody)
    }

    /// Whether some of a map's entries can stay while others go.
    fn has_separate_entries(&self, desired: Field<'_>, observed: Field<'_>, owners: &Owners<'_>) -> bool {
        let is_named = |owner: &Owner<'_>| self.rule.names(owner);
        // When a strategy's `type` changes, the defaults of the old type would be refused, so nothing in it is kept.
        // That does not go for `spec` itself, which has unrelated fields beside its `type`.
        let is_retyped =
            self.keys.len() > 1 && desired.get("type").exists() && !desired.get("type").same_as(observed.get("type"));
        if is_retyped && !owners.of_field("type").iter().any(is_named) {
            return false;
        }
        // Part of a struct that the template has dropped might not be valid alone.
        pod_schema::is_granular_map(&self.keys)
            || owners.records_parts() && (desired.exists() || owners.iter().all(is_named))
    }

    /// A profile's false `when` wins over the general rule, also for a field inside the value.
    fn reason_to_keep(&self, observed: Field<'_>, owners: &Owners<'_>) -> Option<Reason> {
        self.rule.reason_to_keep(owners, self.patch.remarks.declined.range(observed.span()).next().is_some())
    }

    fn keep(&mut self, observed: Field<'_>, reason: Option<Reason>) -> Result<()> {
        if let Some(reason) = reason {
            self.patch.because(reason).set(&self.keys, observed.to_value()?);
        }
        Ok(())
    }

    fn merge_entries(&mut self, desired: Field<'_>, observed: Field<'_>, owners: &Owners<'_>) -> Result<()> {
        observed.children().try_for_each(|(key, theirs)| self.enter(key, desired.get(key), theirs, owners))
    }

    fn merge_item(
        &mut self,
        place: usize,
        desired: Field<'_>,
        observed: Field<'_>,
        items: &ItemOwners<'_>,
    ) -> Result<()> {
        let owners = self.rule.may_keep_from(desired, observed).then(|| items.of(observed)).transpose()?;
        // Once the template states an item that admission added, a mix of the two might not be valid.
        if let Some(owners) = owners.filter(Owners::records_parts) {
            self.keys.push(place.to_string());
            self.merge_entries(desired, observed, &owners)?;
            self.keys.pop();
        }
        Ok(())
    }

    fn merge_items(&mut self, desired: Field<'_>, observed: Field<'_>, items: &ItemOwners<'_>) -> Result<()> {
        let mut order = Order::new(items.key.pair(desired, observed)?, observed);
        for (from, (_, theirs)) in observed.children().enumerate() {
            if let Some(place) = order.partner(from) {
                self.merge_item(place, desired.item(place), theirs, items)?;
            } else if let Some(reason) = self.reason_to_keep(theirs, &items.of(theirs)?) {
                self.patch.because(reason).insert(&self.keys, order.place(), from, theirs.to_value()?);
            } else {
                order.pass();
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::{
        options::Options,
        testing::{KARMADA, TestRequest, yaml},
    };

    fn widget(annotations: &str, spec: &str) -> TestRequest {
        TestRequest::widget("", &format!("{{metadata: {{annotations: {{{annotations}}}}}, spec: {spec}}}"))
            .under(Options { retains_unowned: true, ..Options::default() })
    }

    /// The spec that the member is sent, where Karmada owns `owned` of it.
    fn sent(desired: &str, observed: &str, owned: &str) -> Value {
        widget("", desired).retained_from(&format!("spec: {observed}"), &[(KARMADA, &format!("spec: {owned}"))])["spec"]
            .take()
    }

    #[test]
    fn what_nobody_owns_stays_and_what_anyone_wrote_goes() {
        let managers = [(KARMADA, "spec: {size: {}, dropped: {}}"), ("kubectl-edit", "spec: {edited: {}}")];
        let observed =
            "{metadata: {labels: {a: b}}, spec: {size: 1, dropped: 1, edited: 1, added: {x: 1}}, status: {a: 1}}";
        let retained = widget("", "{size: 2}").retained_from(observed, &managers);
        assert_eq!(retained["spec"], yaml("{size: 2, added: {x: 1}}"));
        assert!(retained["status"].is_null() && retained["metadata"]["labels"].is_null());
    }

    #[test]
    fn kept_items_stay_in_their_place() {
        let names = |desired: &str| {
            let list = |names: &str| {
                format!("{{l: [{}]}}", names.chars().map(|name| format!("{{name: {name}}},")).collect::<String>())
            };
            let sent = sent(&list(desired), &list("XaZbQ"), "{l: {name=a: {name: {}}, name=b: {name: {}}}}");
            sent["l"].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect::<String>()
        };
        for (desired, expected) in
            [("ab", "XaZbQ"), ("a", "XaZQ"), ("", "XZQ"), ("abc", "XaZbQc"), ("cb", "XcZbQ"), ("ba", "XbQaZ")]
        {
            assert_eq!(names(desired), expected, "{desired}");
        }
    }

    #[test]
    fn items_go_by_the_recorded_keys_or_by_value() {
        let owned = "{ports: {'port=53,protocol=TCP': {port: {}, protocol: {}}}, tags: {'v:\"old\"': {}}}";
        let observed = "{ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP, node: 7}], tags: [old, added]}";
        assert_eq!(
            sent("{ports: [{port: 53, protocol: TCP}], tags: [new]}", observed, owned),
            yaml("{ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP, node: 7}], tags: [new, added]}")
        );
    }

    #[test]
    fn a_key_is_recognized_however_it_is_escaped_and_repeated_keys_pair_in_order() {
        let widget = widget("", "{l: [{name: twice}, {name: twice}]}");
        let owned = r#"{'k:{"name":"a\u003cb"}': {}, 'k:{"name":"twice"}': {f:name: {}}}"#;
        let entry =
            format!("{{manager: {KARMADA}, apiVersion: example.org/v1, fieldsV1: {{f:spec: {{f:l: {owned}}}}}}}");
        let items = "[{name: a<b}, {name: twice, added: 1}, {name: twice, added: 2}]";
        let observed =
            format!("{{apiVersion: example.org/v1, metadata: {{managedFields: [{entry}]}}, spec: {{l: {items}}}}}");
        assert_eq!(widget.retained(&observed)["spec"]["l"], yaml("[{name: twice, added: 1}, {name: twice, added: 2}]"));
    }

    #[test]
    fn nothing_is_kept_inside_an_atomic_value() {
        let desired = "{selector: {a: x}, env: [{name: a}], podSelector: {}}";
        let observed = "{selector: {a: x, b: x}, env: [{name: a, c: 1}, {name: b}], podSelector: {a: x}}";
        assert_eq!(sent(desired, observed, "{selector: {}, env: {}, podSelector: {}}"), yaml(desired));
    }

    #[test]
    fn a_dropped_struct_or_item_goes_whole_and_a_dropped_collection_leaves_what_was_added() {
        let observed = "{probe: {path: /, timeout: 1}, l: [{name: a, added: 1}], env: [{name: a}, {name: b}], labels: {a: x, b: x}}";
        let owned = "{probe: {path: {}}, l: {name=a: {name: {}}}, env: {name=a: {name: {}}}, labels: {a: {}}}";
        assert_eq!(sent("{}", observed, owned), yaml("{env: [{name: b}], labels: {b: x}}"));
    }

    #[test]
    fn what_was_added_stays_when_the_template_starts_to_fill_the_same_collection() {
        let observed = "{size: 1, annotations: {mesh: x}, volumes: [{name: mesh}], nodeSelector: {pool: x}, resources: {limits: {cpu: 1}}}";
        let desired = "{annotations: {restarted: x}, volumes: [{name: data}], nodeSelector: {zone: x}, resources: {}}";
        let expected = "{annotations: {mesh: x, restarted: x}, volumes: [{name: mesh}, {name: data}], nodeSelector: {zone: x}, resources: {limits: {cpu: 1}}}";
        assert_eq!(sent(desired, observed, "{size: {}, resources: {}}"), yaml(expected));
    }

    #[test]
    fn what_was_added_stays_after_the_last_of_karmadas_own_entries_has_gone() {
        let observed = "{annotations: {mesh: x}, containers: [{name: a, env: [{name: b}]}], volumes: [{name: mesh}]}";
        let owned = "{annotations: {}, containers: {name=a: {name: {}, env: {}}}, volumes: {}}";
        let desired = "{metadata: {annotations: {dragoman/retain-unowned: 'true'}}, spec: {containers: [{name: a}]}}";
        let managers = [(KARMADA, &*format!("spec: {owned}"))];
        let native = TestRequest::new("v1", "Service", desired).retained_from(&format!("spec: {observed}"), &managers);
        assert_eq!(native["spec"], yaml(observed));
    }

    #[test]
    fn an_item_can_be_removed_from_an_atomic_list_in_a_custom_kinds_pod_template() {
        let desired = "{containers: [{name: a}], volumes: [{name: data}]}";
        let observed = "{containers: [{name: a}], volumes: [{name: data}, {name: old}]}";
        assert_eq!(sent(desired, observed, "{containers: {name=a: {name: {}}}, volumes: {}}"), yaml(desired));
    }

    #[test]
    fn a_record_that_leaves_out_what_the_template_states_keeps_nothing() {
        let observed = "{l: [{name: a, image: x, args: [a]}, {name: b}], labels: {a: x, b: x}}";
        for (desired, owned) in [
            ("{l: [{name: a, image: x}]}", "{l: {name=a: {image: {}}}}"),
            ("{l: [{name: a}]}", "{l: {name=c: {name: {}}}}"),
            ("{l: [{name: a}]}", "{size: {}}"),
            ("{labels: {a: x}}", "{size: {}}"),
        ] {
            assert_eq!(sent(desired, observed, owned), yaml(desired));
        }
    }

    #[test]
    fn a_profiles_false_when_wins_even_inside_a_value_that_nobody_owns() {
        let profile = "retain: [{path: [spec.image, spec.vault.image], when: '!has(spec.catalog)'}]";
        let widget = TestRequest::widget(profile, "spec: {catalog: a}")
            .under(Options { retains_unowned: true, ..Options::default() });
        let retained =
            widget.retained_from("spec: {image: a, vault: {image: a}, other: 1}", &[(KARMADA, "spec: {size: {}}")]);
        assert_eq!(retained["spec"], yaml("{catalog: a, other: 1}"));
    }

    #[test]
    fn a_default_that_nobody_owns_goes_with_the_value_that_it_was_made_for() {
        let pod = "containers: [{name: a}]";
        let observed =
            format!("{{strategy: {{type: Rolling, rolling: 1}}, {pod}, serviceAccountName: a, serviceAccount: a}}");
        let owned = "{strategy: {type: {}}, containers: {name=a: {name: {}}}, serviceAccountName: {}}";
        let desired = format!("{{strategy: {{type: Recreate}}, {pod}}}");
        assert_eq!(sent(&desired, &observed, owned), yaml(&desired));
        assert_eq!(sent("{strategy: {type: Rolling}}", &observed, owned)["strategy"]["rolling"], 1);
    }

    #[test]
    fn an_added_item_that_the_template_now_states_is_the_templates() {
        let desired = "{env: [{name: a}, {name: b, valueFrom: x}]}";
        assert_eq!(
            sent(desired, "{env: [{name: a}, {name: b, value: x}]}", "{env: {name=a: {name: {}}}}"),
            yaml(desired)
        );
    }

    #[test]
    fn ownership_is_known_only_from_karmadas_entry_at_this_version() {
        let keeps = |entries: &str| {
            let observed = format!(
                "{{apiVersion: example.org/v1, metadata: {{managedFields: [{entries}]}}, spec: {{size: 1, added: 1}}}}"
            );
            widget("", "{}").retained(&observed)["spec"] == yaml("added: 1")
        };
        let entry = |manager: &str, version: &str, field: &str| {
            format!(
                "{{manager: {manager}, apiVersion: example.org/{version}, fieldsV1: {{f:spec: {{f:{field}: {{}}}}}}}},"
            )
        };
        let karmada = entry("karmada-agent", "v1", "size");
        let renamed =
            entry("mine", "v1", "size").replace("f:spec", "f:metadata: {f:labels: {f:karmada.io/managed: {}}}, f:spec");
        assert!(keeps(&karmada) && keeps(&renamed) && keeps(&(entry("helm", "v0", "size") + &karmada)));
        assert!(keeps(&(entry("operator, subresource: status", "v1", "added") + &karmada)));
        assert!(!keeps("") && !keeps(&entry("helm", "v1", "size")) && !keeps(&entry(KARMADA, "v0", "size")));
        assert!(!keeps(&(entry("helm", "v0", "addedUnderItsOldName") + &karmada)));
    }

    #[test]
    fn only_the_annotation_or_the_flag_turns_it_on_and_the_annotation_wins() {
        let keeps = |annotation: &str, options| {
            let widget = widget(annotation, "{}").under(options);
            widget.retained_from("spec: {size: 1, added: 1}", &[(KARMADA, "spec: {size: {}}")])["spec"]
                == yaml("added: 1")
        };
        let flag = || Options { retains_unowned: true, ..Options::default() };
        assert!(keeps("", flag()) && keeps("dragoman/retain-unowned: 'true'", Options::default()));
        assert!(!keeps("", Options::default()) && !keeps("dragoman/retain-unowned: 'false'", flag()));
    }

    #[test]
    fn a_named_manager_keeps_what_it_added_and_what_it_changed() {
        let managers = [
            (KARMADA, "spec: {env: {name=a: {name: {}}}, annotations: {old: {}}}"),
            ("Reloader", "spec: {env: {name=hash: {.: {}, name: {}}}, probe: {.: {}, path: {}}}"),
            ("kubectl-rollout", "spec: {annotations: {restarted: {}}}"),
            ("kubectl-edit", "spec: {env: {name=debug: {.: {}, name: {}}}}"),
        ];
        let observed = "spec: {env: [{name: a}, {name: debug}, {name: hash}], annotations: {old: x, restarted: later}, probe: {path: /}}";
        let desired = "{env: [{name: a}], annotations: {restarted: earlier}}";
        let expected = yaml("{env: [{name: a}, {name: hash}], annotations: {restarted: later}, probe: {path: /}}");
        let by_annotation =
            widget("dragoman/retain-managers: 'Reloader, kubectl-rollout, karmada-controller-manager'", desired);
        let by_profile =
            TestRequest::widget("retainManagers: [Reloader, kubectl-rollout]", &format!("spec: {desired}"));
        for widget in [by_annotation, by_profile] {
            assert_eq!(widget.retained_from(observed, &managers)["spec"], expected);
        }
        assert_eq!(widget("", desired).retained_from(observed, &managers)["spec"], yaml(desired));
    }

    #[test]
    fn managed_fields_are_read_only_when_the_member_has_more() {
        let unreadable = Value::from(vec![0; 1_000_001]);
        let observed = |spec: &str| serde_json::json!({"metadata": {"managedFields": unreadable}, "spec": yaml(spec)});
        let widget = widget("", "{containers: [{name: a, image: new}], size: 2}");
        widget
            .with_value("observedObject", observed("{containers: [{name: a, image: old}], size: 1}"))
            .answer("Retain");
        assert!(widget.with_value("observedObject", observed("{more: 1}")).refusal("Retain").contains("managedFields"));
    }
}
