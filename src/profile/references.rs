//! A profile's dependencies.

use std::collections::BTreeMap;

use super::{
    cel::holds,
    format::{Profile, Reference, Shape},
    operand::Operand,
    scope::Scope,
    shorthand::Short,
};
use crate::{
    Dependencies, Field, Object, Result,
    json::Step,
    rules::{
        pod_references::{ClaimTemplates, claim_templates},
        selector::LabelSelector,
    },
};

/// The kinds for which a reference needs no `apiVersion`.
pub(super) const CORE_KINDS: [&str; 5] = ["ConfigMap", "PersistentVolumeClaim", "Secret", "Service", "ServiceAccount"];

impl Profile {
    pub fn dependencies(&self, object: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
        let root = Scope::of(object);
        let claims = claim_templates(root.fields(&self.claim_templates)?.into_iter().flat_map(Field::one_or_many))?;

        self.pods().add_references(&root, &claims, dependencies)?;
        for part in &self.components {
            part.for_each(object, |scope| part.pods().add_references(scope, &claims, dependencies))?;
        }
        for reference in &self.references {
            reference.for_each(&root, |scope, beside| match reference.shape {
                Some(shape) => shape.add(scope.value, &claims, dependencies),
                None => reference.add(scope, beside, &self.api_versions, dependencies),
            })?;
        }
        Ok(())
    }
}

impl Shape {
    fn add(self, found: Field<'_>, claims: &ClaimTemplates<'_>, dependencies: &mut Dependencies) -> Result<()> {
        found.one_or_many().try_for_each(|part| match self {
            Self::PodSpec => dependencies.add_pod_with(part, &[], claims),
            Self::Container => dependencies.add_environment(part),
            Self::Volume => dependencies.add_volume(part, claims),
        })
    }
}

impl Reference {
    /// Visits each field at `path` for which `when` holds, with the namespace beside it. Without a path it visits once.
    fn for_each(&self, root: &Scope<'_>, mut visit: impl FnMut(&Scope<'_>, Field<'_>) -> Result<()>) -> Result<()> {
        let mut visit_if_wanted = |scope: &Scope<'_>, beside: Field<'_>| {
            if holds(self.when.as_ref(), scope)? { visit(scope, beside) } else { Ok(()) }
        };
        if self.path.is_empty() {
            return visit_if_wanted(root, root.object.absent());
        }
        for (last, parent) in self.path.iter().filter_map(|path| path.steps().split_last()) {
            // As in any path, a wildcard passes over an object's scalars.
            let is_passed_over = |(key, item): &(String, Field<'_>)| {
                parent.last() == Some(&Step::Every) && item.is_scalar() && key.parse::<usize>().is_err()
            };
            for (_, item) in root.find(&[parent.to_vec().into()])?.into_iter().filter(|found| !is_passed_over(found)) {
                let fields = match last {
                    Step::Key(key) => vec![item.child(key).reachable()?],
                    Step::Every => item.children().map(|(_, value)| value).collect(),
                    Step::Pick(pick) => item.picked(pick).map(|(_, value)| value).collect(),
                };
                // Beside a `secretName`, a `namespace` could be about anything.
                let beside = if last.key() == Some("name") { item.get("namespace") } else { item.absent() };
                for value in fields.into_iter().filter(|value| value.exists() && value.as_str() != Some("")) {
                    visit_if_wanted(&Scope { item, value, ..*root }, beside)?;
                }
            }
        }
        Ok(())
    }

    fn add(
        &self,
        scope: &Scope<'_>,
        beside: Field<'_>,
        known: &BTreeMap<String, String>,
        dependencies: &mut Dependencies,
    ) -> Result<()> {
        let Some(kind) = &self.kind else { return Ok(()) };
        let (names, mut selector) = (self.names(scope)?, self.selector(scope)?);
        if names.is_empty() && selector.is_none() {
            return Ok(());
        }
        let kind = kind.text(scope)?.ok_or_else(|| kind.absence(scope))?;
        let own = scope.object.namespace();
        let stated = self.namespace(scope, beside)?;
        let stated = stated.as_deref().unwrap_or(own);
        // No name has a slash, so what stands before one is a namespace. Karmada could never look the whole up.
        let names = names.iter().map(|name| name.split_once('/').unwrap_or((stated, name)));
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            names.partition(|(namespace, name)| *namespace == own && !name.contains('/'));
        elsewhere.iter().for_each(|(namespace, name)| dependencies.add_elsewhere(&kind, namespace, name));
        if let Some(selector) = selector.take_if(|_| stated != own) {
            dependencies.add_elsewhere(&kind, stated, &selector.to_string());
        }
        if here.is_empty() && selector.is_none() {
            return Ok(());
        }
        let api_version = self.api_version(&kind, scope, known, dependencies)?;
        here.iter().for_each(|(_, name)| dependencies.add_referenced(&api_version, &kind, name, scope.item));
        selector.into_iter().for_each(|selector| dependencies.add_matching(&api_version, &kind, selector));
        Ok(())
    }

    fn names(&self, scope: &Scope<'_>) -> Result<Vec<String>> {
        let owned = |name: Field<'_>| Ok(name.name()?.map(str::to_owned));
        match &self.name {
            Some(name) => {
                let all = |found: Field<'_>| {
                    found.one_or_many().filter_map(|name| owned(name).transpose()).collect::<Result<Vec<_>>>()
                };
                Ok(name
                    .read(scope, |found| Ok(Some(all(found)?).filter(|names| !names.is_empty())))?
                    .unwrap_or_default())
            }
            None if self.label_selector.is_some() => Ok(Vec::new()),
            None => Ok(owned(scope.value)?.into_iter().collect()),
        }
    }

    fn selector(&self, scope: &Scope<'_>) -> Result<Option<LabelSelector>> {
        self.label_selector.as_ref().map_or(Ok(None), |selector| selector.read(scope, read_selector))
    }

    fn namespace(&self, scope: &Scope<'_>, beside: Field<'_>) -> Result<Option<String>> {
        match &self.namespace {
            Some(namespace) => namespace.text(scope),
            None => Ok(beside.name()?.map(str::to_owned)),
        }
    }

    /// What the object itself says, else what the user has set, else what the profile supposes.
    fn api_version(
        &self,
        kind: &str,
        scope: &Scope<'_>,
        known: &BTreeMap<String, String>,
        dependencies: &Dependencies,
    ) -> Result<String> {
        let text = |operand: &Option<Short<Operand>>| operand.as_ref().map_or(Ok(None), |operand| operand.text(scope));
        let path = self.api_version.as_deref().and_then(|operand: &Operand| operand.path.as_ref());
        if let Some(stated) = path.map_or(Ok(None), |path| scope.get(path).identifier())? {
            return Ok(stated.to_owned());
        }
        match (text(&self.api_version)?, text(&self.group)?) {
            (Some(supposed), _) => Ok(dependencies.api_version_or(supposed, kind)),
            (None, Some(group)) => dependencies.api_version_of(&group, kind, known),
            (None, None) if CORE_KINDS.contains(&kind) => Ok("v1".to_owned()),
            (None, None) => Err(scope.item.invalid(format_args!("the reference to a {kind} names no apiVersion"))),
        }
    }
}

/// A label selector, or a map of labels as in a Service.
pub(super) fn read_selector(found: Field<'_>) -> Result<Option<LabelSelector>> {
    if found.get("matchLabels").is_object() || found.get("matchExpressions").is_list() {
        return LabelSelector::read(found);
    }
    found.reachable()?.exists().then(|| LabelSelector::of_labels(found)).transpose()
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    fn widget(reference: &str, spec: &str) -> TestRequest {
        TestRequest::widget(
            &format!("references: [{reference}]"),
            &format!("{{metadata: {{namespace: shop}}, spec: {spec}}}"),
        )
    }

    #[test]
    fn a_kind_can_come_from_a_field() {
        let widget = widget(
            "{path: spec.from.*.name, kind: {path: item.kind, default: Secret}}",
            "{from: [{kind: ConfigMap, name: a}, {name: b}, {}]}",
        );
        assert_eq!(widget.dependencies(), ["ConfigMap/a", "Secret/b"]);
    }

    #[test]
    fn a_reference_into_another_namespace_is_not_followed() {
        let widget = widget(
            "{path: spec.from.*.name, kind: Secret}",
            "{from: [{name: a, namespace: shop}, {name: b, namespace: bank}, {name: c, namespace: ''}]}",
        );
        assert_eq!(widget.dependencies(), ["Secret/a", "Secret/c"]);
    }

    #[test]
    fn a_name_may_start_with_its_namespace() {
        let widget = widget("{path: spec.from.*, kind: Secret}", "{from: [shop/a, bank/b, shop/c/d, /e, shop/]}");
        assert_eq!(widget.dependencies(), ["Secret/a"]);
    }

    #[test]
    fn a_list_of_plain_names_is_read() {
        assert_eq!(
            widget("{path: spec.accounts.*, kind: ServiceAccount}", "{accounts: [a, default]}").dependencies(),
            ["ServiceAccount/a"]
        );
    }

    #[test]
    fn a_version_is_never_guessed() {
        let reference = "{path: spec.ref.name, kind: {path: item.kind}, apiVersion: {path: item.apiVersion}, group: {path: item.apiGroup}}";
        let stated =
            widget(reference, "{ref: {name: a, kind: Pool, apiVersion: example.org/v2}}").answer("InterpretDependency");
        assert_eq!(
            stated["dependencies"],
            yaml("[{apiVersion: example.org/v2, kind: Pool, namespace: shop, name: a}]")
        );
        assert!(
            widget(reference, "{ref: {name: a, kind: Pool, apiGroup: example.org}}")
                .refusal("InterpretDependency")
                .contains("Pool.example.org")
        );
        assert!(
            widget(reference, "{ref: {name: a, kind: Pool}}").refusal("InterpretDependency").starts_with("spec.ref: ")
        );
    }

    #[test]
    fn claim_templates_replace_volumes_as_in_a_stateful_set() {
        let spec = "spec: {claims: [{metadata: {name: data}}], pod: {volumes: [{name: data, secret: {secretName: a}}, {name: b, secret: {secretName: b}}]}}";
        assert_eq!(
            TestRequest::widget("podSpec: spec.pod\nclaimTemplates: spec.claims", spec).dependencies(),
            ["Secret/b"]
        );
    }

    #[test]
    fn a_name_can_be_constant_or_computed_from_the_object_or_from_each_field() {
        let references = r#"{name: shared, kind: ConfigMap},
            {name: {expr: "['a-', 'b-'].map(prefix, prefix + metadata.namespace)"}, kind: Secret},
            {name: {expr: spec.absent}, kind: Secret}, {name: never, when: has(spec.absent), kind: Secret},
            {path: spec.uris.*, when: "value.startsWith('pvc://')", name: {expr: "value.split('/')[2]"}, kind: PersistentVolumeClaim}"#;
        assert_eq!(
            widget(&references.replace('\n', ""), "{uris: [pvc://weights/v3, s3://bucket/v3]}").dependencies(),
            ["ConfigMap/shared", "PersistentVolumeClaim/weights", "Secret/a-shop", "Secret/b-shop"]
        );
    }

    #[test]
    fn a_selector_or_a_map_of_labels_selects_in_the_namespace_and_an_empty_one_selects_nothing() {
        let followed = |selector: &str| {
            widget("{labelSelector: {path: spec.of}, kind: ConfigMap}", &format!("{{of: {selector}}}"))
                .answer("InterpretDependency")["dependencies"]
                .take()
        };
        let whole = "{matchLabels: {app: a}, matchExpressions: [{key: tier, operator: Exists}]}";
        assert_eq!(
            followed(whole),
            yaml(&format!("[{{apiVersion: v1, kind: ConfigMap, namespace: shop, labelSelector: {whole}}}]"))
        );
        assert_eq!(followed("{app: a}")[0]["labelSelector"], yaml("matchLabels: {app: a}"));
        for empty in ["null", "{}", "{matchLabels: {}}"] {
            assert_eq!(followed(empty), yaml("[]"), "{empty}");
        }
    }

    #[test]
    fn the_parts_of_a_pod_are_followed_wherever_they_lie_and_ask_for_nothing() {
        let profile = "
            replicas: 1
            claimTemplates: spec.claims
            references: [{path: spec.disks, as: Volume}, {path: spec.steps.*, as: Container}, {path: spec.patch, as: PodSpec}]";
        let widget = TestRequest::widget(
            profile,
            "spec: {claims: [{metadata: {name: own}}], disks: [{name: own, secret: {secretName: replaced}}, {configMap: {name: a}}],
                    steps: [{envFrom: [{secretRef: {name: b}}], resources: {requests: {cpu: 1}}}],
                    patch: {serviceAccountName: c, nodeSelector: {pool: x}}}",
        );
        assert_eq!(widget.dependencies(), ["ConfigMap/a", "Secret/b", "ServiceAccount/c"]);
        assert_eq!(widget.answer("InterpretReplica").get("replicaRequirements"), None);
    }

    #[test]
    fn the_users_version_wins_over_the_profiles_and_the_objects_own_over_both() {
        let version = |profiles: &str, users: &str, own: &str| {
            let profile = format!("references: [{{path: spec.ref.name, kind: Pool, apiVersion: {profiles}}}]");
            let body = format!(
                "{{metadata: {{annotations: {{dragoman/api-versions: '{users}'}}}}, spec: {{ref: {{name: a, apiVersion: {own}}}}}}}"
            );
            TestRequest::widget(&profile, &body).answer("InterpretDependency")["dependencies"][0]["apiVersion"].take()
        };
        for profiles in
            ["{path: item.apiVersion, default: example.org/v1}", "{path: item.apiVersion, expr: object.apiVersion}"]
        {
            assert_eq!(version(profiles, "", "null"), "example.org/v1");
            assert_eq!(version(profiles, "Pool.example.org=v2", "null"), "example.org/v2");
            assert_eq!(version(profiles, "Pool.example.org=v2", "example.org/v3"), "example.org/v3");
        }
        assert_eq!(version("example.org/v1", "Pool.example.org=v2", "null"), "example.org/v2");
    }

    #[test]
    fn a_wildcard_passes_over_the_scalars_of_an_object_but_not_of_a_list() {
        let reference = "{path: spec.keys.*.name, kind: Secret}";
        assert_eq!(widget(reference, "{keys: {inherit: true, id: {name: a}}}").dependencies(), ["Secret/a"]);
        assert!(widget(reference, "{keys: [a]}").refusal("InterpretDependency").starts_with("spec.keys[0]: "));
    }
}
