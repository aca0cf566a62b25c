//! The driver and the executors. This follows submission.go and sparkpod_defaulter.go, which pass `sparkConf` to Spark
//! first and a role's fields after it, so that the fields win.

use serde_json::{Map, Value, json};

use super::super::{
    pod::{self, MEBIBYTE},
    settings::{first, is_on, number, text},
};
use crate::{Component, Field, ListMerge, Object, Replicas, Requirements, Result, StatusExt, overlay};

const EXECUTOR: &str = "executor";

#[derive(Clone, Copy)]
pub(super) struct Role<'a> {
    name: &'static str,
    /// The role's own part of the application's `spec`.
    pub fields: Field<'a>,
    spec: Field<'a>,
    conf: Field<'a>,
}

impl<'a> Role<'a> {
    pub fn both(application: &Object<'a>) -> [Self; 2] {
        let spec = application.get("spec");
        ["driver", EXECUTOR].map(|name| Self { name, fields: spec.get(name), spec, conf: spec.get("sparkConf") })
    }

    /// The entry of `sparkConf` in whose key the role's name stands for `*`.
    fn setting(self, key: &str) -> Field<'a> {
        self.conf.get(&key.replace('*', self.name))
    }

    /// Spark starts from the role's template, and the operator's webhook adds the rest.
    pub fn pod(self) -> Result<Value> {
        let (fields, mut pod) = (self.fields, self.fields.at("template.spec").to_value()?);
        let added = json!({
            "tolerations": fields.get("tolerations"),
            "initContainers": fields.get("initContainers"),
            "containers": fields.get("sidecars"),
            "volumes": self.spec.get("volumes"),
        });
        overlay(&mut pod, added, &[ListMerge::Append]);
        let account =
            first(fields.get("serviceAccount"), &[self.setting("spark.kubernetes.authenticate.*.serviceAccountName")]);
        let replaced = [
            ("affinity", fields.get("affinity")),
            ("priorityClassName", fields.get("priorityClassName")),
            ("serviceAccountName", account),
        ];
        for (key, value) in replaced.into_iter().filter(|(_, value)| value.exists()) {
            pod[key] = value.to_value()?;
        }
        Ok(pod)
    }

    pub fn component(self) -> Result<Component> {
        let mut pod = self.pod()?;
        overlay(&mut pod, json!({"nodeSelector": self.node_selector()?}), &[]);
        // Spark's own container is the template's container of this name, or else its first.
        let first_draft = (!self.fields.at("template.spec.containers").is_empty()).then_some(0);
        let draft = pod::container_named(&pod, &format!("spark-kubernetes-{}", self.name)).or(first_draft);
        pod::request(&mut pod, draft, self.requests()?);
        let count = if self.name == EXECUTOR { self.executors()? } else { 1 };
        Ok(Component::new(self.name, Replicas::new(count, pod::read(&pod, self.spec, Requirements::of_pod)?)))
    }

    fn node_selector(self) -> Result<Map<String, Value>> {
        let mut selector = Map::new();
        let of_role = format!("spark.kubernetes.{}.node.selector.", self.name);
        for (prefix, fields) in [("spark.kubernetes.node.selector.", self.spec), (&of_role, self.fields)] {
            for (label, value) in
                self.conf.entries()?.filter_map(|(key, value)| Some((key.strip_prefix(prefix)?, value)))
            {
                selector.insert(label.to_owned(), value.to_value()?);
            }
            selector.extend(fields.get("nodeSelector").to_map()?);
        }
        Ok(selector)
    }

    fn requests(self) -> Result<Map<String, Value>> {
        let (fields, mut requests) = (self.fields, Map::new());
        let cores =
            [self.setting("spark.kubernetes.*.request.cores"), fields.get("cores"), self.setting("spark.*.cores")];
        requests.put("cpu", pod::amount(first(fields.get("coreRequest"), &cores))?.or(Some(1.into())));
        requests.put("memory", Some(pod::memory(self.memory()?)));
        let (gpu, vendor) = (fields.get("gpu"), text(self.setting("spark.*.resource.gpu.vendor"))?);
        match gpu.get("name").name()? {
            Some(name) => requests.put(name, pod::amount(gpu.get("quantity"))?),
            None if vendor.is_empty() => {}
            None => requests.put(&format!("{vendor}/gpu"), pod::amount(self.setting("spark.*.resource.gpu.amount"))?),
        }
        Ok(requests)
    }

    /// The heap, its overhead, and what an executor has outside the heap, in bytes.
    fn memory(self) -> Result<f64> {
        let size =
            |key: &str| first(self.fields.get(key), &[self.setting(&format!("spark.*.{key}"))]).jvm_bytes(MEBIBYTE);
        let language = self.spec.get("type").str()?.unwrap_or_default();
        // The application's factor is the one field that sparkConf overrides.
        let factors = [self.conf.get("spark.kubernetes.memoryOverheadFactor"), self.spec.get("memoryOverheadFactor")];
        let factor = number(first(self.setting("spark.*.memoryOverheadFactor"), &factors))?;
        let factor: f64 = factor.unwrap_or(if matches!(language, "Python" | "R") { 0.4 } else { 0.1 });

        let heap = size("memory")?.unwrap_or(1024.0 * MEBIBYTE);
        let least = size("minMemoryOverhead")?.unwrap_or(0.0).max(384.0 * MEBIBYTE);
        let mut total = heap + size("memoryOverhead")?.unwrap_or((heap * factor).max(least));
        if self.name == EXECUTOR && is_on(self.conf.get("spark.memory.offHeap.enabled"))? {
            total += self.conf.get("spark.memory.offHeap.size").jvm_bytes(1.0)?.unwrap_or(0.0);
        }
        if self.name == EXECUTOR && language == "Python" {
            total += self.conf.get("spark.executor.pyspark.memory").jvm_bytes(MEBIBYTE)?.unwrap_or(0.0);
        }
        Ok(total)
    }

    /// Dynamic allocation starts with the largest of three counts. Where nothing is stated it starts with none, but
    /// needs one to do any work.
    fn executors(self) -> Result<i32> {
        let instances = first(self.fields.get("instances"), &[self.conf.get("spark.executor.instances")]);
        let mut count = number(instances)?.unwrap_or(1).max(0);
        // Its fields are passed on only if they enable it.
        let fields = Some(self.spec.get("dynamicAllocation")).filter(|fields| !fields.get("enabled").is_empty());
        if fields.is_some() || is_on(self.conf.get("spark.dynamicAllocation.enabled"))? {
            for key in ["initialExecutors", "minExecutors"] {
                let setting = self.conf.get(&format!("spark.dynamicAllocation.{key}"));
                let stated = fields.map_or(setting, |fields| first(fields.get(key), &[setting]));
                count = count.max(number(stated)?.unwrap_or(0));
            }
        }
        Ok(count)
    }
}
