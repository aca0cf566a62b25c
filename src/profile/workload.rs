//! A profile's replicas and components, and the pods behind them.

use super::{
    cel::holds,
    format::{Count, Part, PodSpec, Profile},
    operand::Operand,
    paths::Paths,
    scope::Scope,
    shorthand::Short,
};
use crate::{
    Component, Dependencies, Field, Object, Patch, Replicas, Requirements, Result,
    json::Document,
    rules::{
        pod_references::ClaimTemplates,
        quantity::Quantity,
        requirements::{OwnContainer, Resources},
    },
};

/// Where the pods of a profile or of one component are.
pub(crate) struct Pods<'p> {
    templates: &'p Paths,
    specs: &'p [Short<PodSpec>],
    containers: &'p Paths,
}

impl Pods<'_> {
    pub fn has_references(&self) -> bool {
        !(self.templates.is_empty() && self.specs.is_empty() && self.containers.is_empty())
    }

    /// Visits the pod specs; an absent one if there is none, since added containers make a pod too.
    fn for_each_spec(&self, scope: &Scope<'_>, mut visit: impl FnMut(Field<'_>) -> Result<()>) -> Result<()> {
        let mut is_podless = true;
        let mut found = |spec: Field<'_>| {
            is_podless = false;
            visit(spec)
        };
        scope.fields(self.templates)?.into_iter().try_for_each(|template| found(template.get("spec")))?;
        for spec in self.specs {
            scope.fields(&spec.path)?.into_iter().try_for_each(&mut found)?;
            if let Some(expr) = &spec.expr
                && let Some(built) = expr.evaluate(scope)?
            {
                Document::of(&built)
                    .root()
                    .one_or_many()
                    .try_for_each(&mut found)
                    .map_err(|error| expr.failure(error))?;
            }
        }
        if is_podless { visit(scope.object.absent()) } else { Ok(()) }
    }

    /// What the added containers request, if there are any.
    pub fn added(&self, scope: &Scope<'_>) -> Result<Option<Resources>> {
        let mut added: Option<Resources> = None;
        for container in scope.fields(self.containers)? {
            added.get_or_insert_default().add(Resources::requested(container.get("resources"))?, container)?;
        }
        Ok(added)
    }

    pub fn requirements(&self, scope: &Scope<'_>, own: Option<OwnContainer>) -> Result<Requirements> {
        let added = self.added(scope)?.or_else(|| own.as_ref().map(|_| Resources::default()));
        let mut pods = Vec::new();
        self.for_each_spec(scope, |spec| {
            pods.push(match &added {
                Some(added) => Requirements::of_pod_with(spec, added.clone(), own.as_ref())?,
                None => Requirements::of_pod(spec)?,
            });
            Ok(())
        })?;
        Ok(Requirements::largest(pods))
    }

    pub fn add_references(
        &self,
        scope: &Scope<'_>,
        claims: &ClaimTemplates<'_>,
        dependencies: &mut Dependencies,
    ) -> Result<()> {
        let containers = scope.fields(self.containers)?;
        // The added containers are the same for every pod, so they are read with the first alone.
        let mut added = Some(containers.as_slice());
        self.for_each_spec(scope, |spec| dependencies.add_pod_with(spec, added.take().unwrap_or_default(), claims))
    }
}

impl Profile {
    pub fn pods(&self) -> Pods<'_> {
        Pods { templates: &self.pod_template, specs: &self.pod_spec, containers: &self.containers }
    }

    pub fn count(&self, object: &Object<'_>) -> Result<i32> {
        self.replicas.as_deref().map(Count::operand).unwrap_or_default().count(&Scope::of(object))
    }

    pub fn requirements(&self, object: &Object<'_>) -> Result<Requirements> {
        match self.replicas.as_deref() {
            Some(count) if count.stays_at_zero && self.count(object)? == 0 => Ok(Requirements::default()),
            Some(count) if count.group => Ok(Replicas::together(self.components(object)?)),
            Some(count) if count.divisible && !self.components.is_empty() && !self.pods().has_references() => {
                Ok(Replicas::total(self.components(object)?)?.requirements)
            }
            _ => self.pods().requirements(&Scope::of(object), None),
        }
    }

    pub fn total(&self, object: &Object<'_>) -> Result<Replicas> {
        Replicas::total(self.components(object)?)
    }

    pub fn revise(&self, object: &Object<'_>, share: i32, patch: &mut Patch) -> Result<()> {
        let Some(Count { path: Some(path), only_if_set, revise, .. }) = self.replicas.as_deref() else { return Ok(()) };
        let current = object.follow(path);
        if *only_if_set && current.as_int().is_none() {
            return Ok(());
        }
        current.count()?;
        patch.set(&object.keys_to(path)?, share);
        // A copy of full size is the template, and a template of 0 has nothing to share out.
        let Some(count) = self.count(object).ok().filter(|count| ![0, share].contains(count)) else { return Ok(()) };
        for (path, expression) in revise {
            let scope = Scope { replicas: Some(count), share, value: object.follow(path), ..Scope::of(object) };
            if scope.value.exists()
                && let Some(revised) = expression.evaluate(&scope)?
            {
                patch.set(&object.keys_to(path)?, revised);
            }
        }
        Ok(())
    }

    pub fn components(&self, object: &Object<'_>) -> Result<Vec<Component>> {
        let mut components = Vec::new();
        for part in &self.components {
            part.for_each(object, |scope| {
                components.push(part.component(scope)?);
                Ok(())
            })?;
        }
        Ok(components)
    }
}

impl Count {
    pub fn operand(&self) -> Operand {
        Operand { path: self.path.clone(), expr: self.expr.clone(), default: self.default.map(Into::into) }
    }
}

impl Part {
    pub fn pods(&self) -> Pods<'_> {
        Pods { templates: &self.pod_template, specs: &self.pod_spec, containers: &self.containers }
    }

    /// Visits each component that this part stands for.
    pub fn for_each(&self, object: &Object<'_>, mut visit: impl FnMut(&Scope<'_>) -> Result<()>) -> Result<()> {
        let root = Scope::of(object);
        let mut items = root.find(&self.each)?;
        items.extend(
            self.at.iter().map(|path| (path.split_key().map_or("", |(_, key)| key).to_owned(), root.get(path))),
        );
        if self.each.is_empty() && self.at.is_empty() {
            items.push((String::new(), root.item));
        }
        for (key, item) in &items {
            let scope = Scope { item: *item, key, ..root };
            if holds(self.when.as_ref(), &scope)? {
                visit(&scope)?;
            }
        }
        Ok(())
    }

    fn component(&self, scope: &Scope<'_>) -> Result<Component> {
        let name = match &self.name {
            Some(name) => name.text(scope)?.ok_or_else(|| name.absence(scope))?,
            None => scope.item.get("name").as_str().filter(|name| !name.is_empty()).unwrap_or(scope.key).to_owned(),
        };
        let count = self.replicas.as_ref().map_or(Ok(1), |replicas| replicas.count(scope))?;
        Ok(Component::new(&name, Replicas::new(count, self.pods().requirements(scope, self.own_container(scope)?)?)))
    }

    fn own_container(&self, scope: &Scope<'_>) -> Result<Option<OwnContainer>> {
        let mut added = match &self.resources {
            Some(resources) => resources
                .read(scope, |field| field.reachable()?.exists().then(|| Resources::requested(field)).transpose())?,
            None => None,
        };
        for (name, amount) in &self.requests {
            let amount = amount
                .read(scope, |field| field.reachable()?.exists().then(|| Quantity::read_request(field)).transpose())?;
            added.get_or_insert_default().0.extend(amount.map(|amount| (name.clone(), amount)));
        }
        let name = self.container.as_ref().map_or(Ok(None), |name| name.text(scope))?;
        Ok(added.map(|requests| OwnContainer { name, requests }))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    const POD: &str = "{spec: {containers: [{resources: {requests: {cpu: 1}}}]}}";

    #[test]
    fn a_divisible_count_is_read_defaulted_revised_and_retained() {
        let profile = "replicas: {path: spec.num-pods, default: 2, divisible: true}\npodTemplate: spec.pods";
        let widget = TestRequest::widget(
            profile,
            &format!(
                "{{metadata: {{labels: {{resourcetemplate.karmada.io/retain-replicas: 'true'}}}}, spec: {{pods: {POD}}}}}"
            ),
        );
        let answer = widget.answer("InterpretReplica");
        assert_eq!(
            (&answer["replicas"], &answer["replicaRequirements"]),
            (&2.into(), &yaml("resourceRequest: {cpu: '1'}"))
        );
        assert_eq!(widget.revised(1)["spec"]["num-pods"], 1);
        assert_eq!(widget.retained("spec: {num-pods: 7}")["spec"]["num-pods"], 7);
    }

    #[test]
    fn a_count_without_a_value_is_refused_and_never_zero() {
        assert!(
            TestRequest::widget("replicas: {path: spec.size}", "{}")
                .refusal("InterpretReplica")
                .starts_with("spec.size: has no value")
        );
        assert!(
            TestRequest::widget("replicas: {expr: spec.a * 2}", "{}")
                .refusal("InterpretReplica")
                .contains("has no value")
        );
        assert!(
            TestRequest::widget("replicas: {expr: spec.a - 2}", "spec: {a: 1}")
                .refusal("InterpretReplica")
                .contains("found -1")
        );
    }

    #[test]
    fn a_share_is_written_without_a_look_at_the_pods() {
        let endless = "spec.l.map(a, spec.l.map(b, spec.l.map(c, 1)))";
        let profile = format!("replicas: {{path: spec.size, divisible: true}}\npodSpec: {{expr: '{endless}'}}");
        let widget = TestRequest::widget(&profile, "{}").with_spec(serde_json::json!({"size": 4, "l": vec![0; 900]}));
        assert_eq!(widget.revised(1)["spec"]["size"], 1);
    }

    #[test]
    fn a_field_that_is_stated_against_the_count_is_revised_with_a_share() {
        let profile = "replicas: {path: spec.size, divisible: true, revise: {spec.spare: value * share / replicas}}";
        let revised = |spec, share| TestRequest::widget(profile, spec).revised(share)["spec"].take();
        assert_eq!(revised("spec: {size: 8, spare: 4}", 2), yaml("{size: 2, spare: 1}"));
        assert_eq!(revised("spec: {size: 8}", 2), yaml("size: 2"));
        assert_eq!(revised("spec: {size: 0, spare: 4}", 2), yaml("{size: 0, spare: 4}"));
    }

    #[test]
    fn an_unset_limit_stays_unset() {
        let revised = |spec| {
            TestRequest::widget("replicas: {path: spec.limit, default: 1, divisible: true, onlyIfSet: true}", spec)
                .revised(3)["spec"]
                .take()
        };
        assert_eq!(revised("spec: {}"), yaml("{}"));
        assert_eq!(revised("spec: {limit: 9}"), yaml("limit: 3"));
    }

    #[test]
    fn components_are_fixed_or_one_for_each_entry() {
        let profile = "
            replicas: {total: true}
            components:
            - {name: head, requests: {memory: {path: spec.memory, default: 1Gi}}}
            - {at: spec.cache, replicas: {path: item.size, default: 2}}
            - {each: [spec.pools.*, spec.roles.*], when: '!has(item.off2)', replicas: {expr: item.size * 2}, podTemplate: item.pod}";
        let widget = TestRequest::widget(
            profile,
            &format!("spec: {{pools: [{{name: a, size: 1, pod: {POD}}}, {{off2: true}}], roles: {{b: {{size: 3}}}}}}"),
        );
        let expected = "
            - {name: head, replicas: 1, replicaRequirements: {resourceRequest: {memory: 1Gi}}}
            - {name: cache, replicas: 2}
            - {name: a, replicas: 2, replicaRequirements: {resourceRequest: {cpu: '1'}}}
            - {name: b, replicas: 6}";
        assert_eq!(widget.answer("InterpretComponent")["components"], yaml(expected));
        let total = widget.answer("InterpretReplica");
        assert_eq!(
            (&total["replicas"], &total["replicaRequirements"]),
            (&11.into(), &yaml("resourceRequest: {cpu: '1', memory: 1Gi}"))
        );
    }

    #[test]
    fn an_expression_can_gather_a_pod_from_several_places() {
        let profile = "
            replicas: 1
            podSpec: {expr: \"{?'volumes': spec.?disks, 'nodeSelector': merged([spec.nodes, spec.role.nodes])}\"}";
        let spec =
            "spec: {disks: [{secret: {secretName: a}}], nodes: {pool: all, disk: ssd}, role: {nodes: {pool: gpu}}}";
        let widget = TestRequest::widget(profile, spec);
        assert_eq!(widget.dependencies(), ["Secret/a"]);
        assert_eq!(
            widget.answer("InterpretReplica")["replicaRequirements"],
            yaml("nodeClaim: {nodeSelector: {pool: gpu, disk: ssd}}")
        );
    }

    #[test]
    fn the_operators_own_container_counts_once_and_its_amounts_override_the_templates() {
        let profile = "components: [{name: a, podSpec: spec, container: main, requests: {cpu: 2}}]";
        let requests = |name| {
            let containers = format!("[{{name: {name}, resources: {{requests: {{cpu: 1, memory: 1Gi}}}}}}]");
            TestRequest::widget(profile, &format!("spec: {{containers: {containers}}}")).answer("InterpretComponent")
                ["components"][0]["replicaRequirements"]["resourceRequest"]
                .take()
        };
        assert_eq!(requests("main"), yaml("{cpu: '2', memory: 1Gi}"));
        assert_eq!(requests("sidecar"), yaml("{cpu: '3', memory: 1Gi}"));
    }

    #[test]
    fn an_expression_can_give_several_pods_of_which_a_replica_needs_the_most() {
        let profile = "replicas: 1\npodSpec: {expr: \"spec.sizes.map(size, {'containers': [{'resources': {'requests': size}}]})\"}";
        let widget = TestRequest::widget(profile, "spec: {sizes: [{cpu: 2, memory: 1Gi}, {cpu: 1, memory: 2Gi}]}");
        assert_eq!(
            widget.answer("InterpretReplica")["replicaRequirements"],
            yaml("resourceRequest: {cpu: '2', memory: 2Gi}")
        );
    }
}
