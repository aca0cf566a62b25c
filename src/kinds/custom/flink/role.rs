//! The JobManager and the TaskManagers. This follows FlinkConfigBuilder.java and FlinkUtils.java, where a field wins
//! over a setting.

use serde_json::{Map, Value, json};

use super::{
    super::{
        pod,
        settings::{first, is_on, number},
    },
    configuration::Configuration,
};
use crate::{Component, Field, ListMerge, Object, Replicas, Requirements, Result, StatusExt, overlay};

const TASK_MANAGER: &str = "taskmanager";

#[derive(Clone, Copy)]
pub(super) struct Role<'a> {
    name: &'static str,
    /// The role's own part of the deployment's `spec`.
    fields: Field<'a>,
    spec: Field<'a>,
    configuration: Configuration<'a>,
}

impl<'a> Role<'a> {
    pub fn both(deployment: &Object<'a>) -> [Self; 2] {
        let (spec, configuration) = (deployment.get("spec"), Configuration::of(deployment));
        [("jobmanager", "jobManager"), (TASK_MANAGER, "taskManager")].map(|(name, key)| Self {
            name,
            fields: spec.get(key),
            spec,
            configuration,
        })
    }

    pub fn component(self) -> Result<Component> {
        let requirements = pod::read(&self.pod()?, self.spec, Requirements::of_pod)?;
        Ok(Component::new(self.name, Replicas::new(self.count()?, requirements)))
    }

    /// Unless it is stated, there are as many TaskManagers as the job's parallelism needs.
    fn count(self) -> Result<i32> {
        match (self.fields.get("replicas").count()?, self.spec.at("job.parallelism").count()?) {
            (Some(stated), _) => Ok(stated),
            (None, Some(parallelism)) if self.name == TASK_MANAGER => {
                let slots: Option<f64> = number(self.configuration.get("taskmanager.numberOfTaskSlots"))?;
                Ok((f64::from(parallelism) / slots.unwrap_or(1.0).max(1.0)).ceil() as i32)
            }
            (None, _) => Ok(1),
        }
    }

    /// The role's template is merged over the common one. Flink then adds what its settings say.
    fn pod(self) -> Result<Value> {
        let by_name = is_on(self.configuration.get("kubernetes.operator.pod-template.merge-arrays-by-name"))?;
        let ways: &[_] = if by_name { &[ListMerge::Name, ListMerge::Position] } else { &[ListMerge::Position] };
        let mut pod = self.spec.at("podTemplate.spec").to_value()?;
        overlay(&mut pod, self.fields.at("podTemplate.spec").to_value()?, ways);

        let maps = |setting| self.configuration.maps(&format!("kubernetes.{}.{setting}", self.name));
        let selector: Value = maps("node-selector")?.into_iter().flatten().collect();
        let mut tolerations = maps("tolerations")?;
        // It is text here and a number in a pod, and says nothing of where the pod may start.
        tolerations.iter_mut().for_each(|toleration| _ = toleration.remove("tolerationSeconds"));
        overlay(&mut pod, json!({"nodeSelector": selector, "tolerations": tolerations}), &[ListMerge::Append]);

        let draft = pod::container_named(&pod, "flink-main-container");
        pod::request(&mut pod, draft, self.requests()?);
        Ok(pod)
    }

    /// `resources` has the form that Kubernetes uses. Beside it, only the older `resource` counts, and no setting.
    fn requests(self) -> Result<Map<String, Value>> {
        let (resources, resource) = (self.fields.get("resources"), self.fields.get("resource"));
        let (mut cpu, mut memory) = (resource.get("cpu"), resource.get("memory"));
        if !resources.exists() {
            let setting = |key: &str| self.configuration.get(&key.replace('*', self.name));
            cpu = first(cpu, &[setting("kubernetes.*.cpu.amount"), setting("kubernetes.*.cpu")]);
            memory = first(memory, &[setting("*.memory.process.size")]);
        }
        let mut requests = resources.get("limits").to_map()?;
        requests.extend(resources.get("requests").to_map()?);
        let mut stated = Map::new();
        stated.put("cpu", pod::amount(cpu)?);
        stated.put("memory", memory.jvm_bytes(1.0)?.map(pod::memory));
        stated.put("ephemeral-storage", pod::amount(resource.get("ephemeralStorage"))?);
        requests.extend(stated);
        Ok(requests)
    }
}
