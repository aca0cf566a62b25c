//! A profile's dependencies.

use std::collections::BTreeMap;

use super::{
    cel::holds,
    format::{Profile, Reference},
    operand::Operand,
    scope::Scope,
    shorthand::Short,
};
use crate::{
    Dependencies, Field, Object, Result,
    json::{Path, Step},
    rules::pod_references::claim_templates,
};

/// The kinds for which a reference needs no `apiVersion`.
pub(super) const CORE_KINDS: [&str; 5] = ["ConfigMap", "PersistentVolumeClaim", "Secret", "Service", "ServiceAccount"];

impl Profile {
    pub fn dependencies(&self, object: &Object<'_>, dependencies: &mut Dependencies) -> Result<()> {
        let root = Scope::of(object);
        let mut templates = Vec::new();
        for found in root.fields(&self.claim_templates)? {
            if found.is_list() { templates.extend(found.items()?) } else { templates.push(found) }
        }
        let claims = claim_templates(templates.into_iter())?;

        self.pods().add_references(&root, &claims, dependencies)?;
        for part in &self.components {
            part.for_each(object, |scope| part.pods().add_references(scope, &claims, dependencies))?;
        }
        for reference in &self.references {
            for path in reference.path.iter() {
                reference.add_at(path, &root, &self.api_versions, dependencies)?;
            }
        }
        Ok(())
    }
}

impl Reference {
    fn add_at(
        &self,
        path: &Path,
        root: &Scope<'_>,
        known: &BTreeMap<String, String>,
        dependencies: &mut Dependencies,
    ) -> Result<()> {
        let Some((last, parent)) = path.steps().split_last() else { return Ok(()) };
        for holder in root.fields(&[parent.to_vec().into()])? {
            let scope = Scope { item: holder, ..*root };
            // Beside a `secretName`, a `namespace` could be about anything.
            let namespace = if last.key() == Some("name") { holder.get("namespace") } else { holder.absent() };
            let names = match last {
                Step::Key(key) => vec![holder.child(key)],
                Step::Every => holder.children().map(|(_, name)| name).collect(),
            };
            for name in names {
                if let Some(name) = name.name()?
                    && holds(self.when.as_ref(), &scope)?
                {
                    self.add(name, namespace, &scope, known, dependencies)?;
                }
            }
        }
        Ok(())
    }

    fn add(
        &self,
        name: &str,
        namespace: Field<'_>,
        scope: &Scope<'_>,
        known: &BTreeMap<String, String>,
        dependencies: &mut Dependencies,
    ) -> Result<()> {
        let text = |operand: &Option<Short<Operand>>| operand.as_ref().map_or(Ok(None), |operand| operand.text(scope));
        let kind = self.kind.text(scope)?.ok_or_else(|| self.kind.absence(scope))?;
        let namespace =
            if self.namespace.is_some() { text(&self.namespace)? } else { namespace.name()?.map(str::to_owned) };
        if let Some(namespace) = namespace.filter(|namespace| namespace != scope.object.namespace()) {
            dependencies.add_elsewhere(&kind, &namespace, name);
            return Ok(());
        }
        let api_version = match (text(&self.api_version)?, text(&self.group)?) {
            (Some(api_version), _) => api_version,
            (None, Some(group)) => dependencies.api_version_of(&group, &kind, known)?,
            (None, None) if CORE_KINDS.contains(&kind.as_str()) => "v1".to_owned(),
            (None, None) => {
                return Err(scope.item.invalid(format_args!("the reference to a {kind} names no apiVersion")));
            }
        };
        dependencies.add_referenced(&api_version, &kind, name);
        Ok(())
    }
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
}
