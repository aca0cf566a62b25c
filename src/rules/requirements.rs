//! What one pod asks of a node, counted as the Kubernetes scheduler counts it.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{NodeSelector, Toleration};
use serde::Serialize;
use serde_json::{Value, json};

use super::quantity::Quantity;
use crate::{Field, Result, json::Document};

/// What one replica needs: resources, and the nodes that it may run on.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Requirements {
    #[serde(skip_serializing_if = "Resources::is_empty")]
    pub(crate) resource_request: Resources,
    #[serde(skip_serializing_if = "NodeClaim::is_empty")]
    pub(crate) node_claim: NodeClaim,
    /// Karmada's estimator chooses resource quotas by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) priority_class_name: Option<String>,
}

/// Amounts by resource name.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Resources(pub BTreeMap<String, Quantity>);

/// The container that an operator makes. A pod template may have a draft of it, under the same name.
pub(crate) struct OwnContainer {
    pub name: Option<String>,
    /// These override the draft's.
    pub requests: Resources,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NodeClaim {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub node_selector: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tolerations: Vec<Toleration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hard_node_affinity: Option<NodeSelector>,
}

impl Requirements {
    /// The requirements of a pod spec; none if it is absent.
    pub fn of_pod(spec: Field<'_>) -> Result<Self> {
        let pod_level = spec.get("resources");
        let mut total = Resources::of_containers(spec, Resources::default(), None)?;
        // Kubernetes defaults a pod-level request to the containers' total, and only failing that to the limit.
        for (name, limit) in Resources::read(pod_level.get("limits"))?.0.into_iter().filter(is_pod_level) {
            total.0.entry(name).or_insert(limit);
        }
        total.0.extend(Resources::read(pod_level.get("requests"))?.0.into_iter().filter(is_pod_level));
        Self::with_overhead(spec, total)
    }

    /// The requirements of a `resources` field with `requests` and `limits`, for a kind that has no pod spec.
    pub fn of_resources(resources: Field<'_>) -> Result<Self> {
        Self::of_pod_with(resources.absent(), Resources::requested(resources)?, None)
    }

    /// Requirements that you have worked out, such as `[("cpu", "500m"), ("memory", "2Gi")]`.
    pub fn requesting(amounts: &[(&str, &str)]) -> Result<Self> {
        let resources = json!({"requests": amounts.iter().copied().collect::<Value>()});
        Self::of_resources(Document::of(&resources).root())
    }

    /// The requirements of a pod to which an operator adds containers that request `added`.
    /// Such a spec's own `resources` are one container's, and not the pod's.
    pub(crate) fn of_pod_with(spec: Field<'_>, added: Resources, own: Option<&OwnContainer>) -> Result<Self> {
        Self::with_overhead(spec, Resources::of_containers(spec, added, own)?)
    }

    fn with_overhead(spec: Field<'_>, mut total: Resources) -> Result<Self> {
        total.add(Resources::read(spec.get("overhead"))?, spec)?;
        total.0.retain(|_, amount| !amount.is_zero());
        let priority_class_name = spec.get("priorityClassName").identifier()?.map(str::to_owned);
        Ok(Self { resource_request: total, node_claim: NodeClaim::of(spec)?, priority_class_name })
    }

    /// The most of each resource that any of `pods` asks for, with the nodes and the priority of the first to name any.
    pub fn largest(pods: impl IntoIterator<Item = Self>) -> Self {
        pods.into_iter().fold(Self::default(), |mut largest, pod| {
            largest.resource_request.raise_to(pod.resource_request);
            if largest.node_claim.is_empty() {
                largest.node_claim = pod.node_claim;
            }
            largest.priority_class_name = largest.priority_class_name.or(pod.priority_class_name);
            largest
        })
    }

    pub(crate) fn needs_nothing(&self) -> bool {
        self.resource_request.is_empty() && self.node_claim.is_empty()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.needs_nothing() && self.priority_class_name.is_none()
    }
}

fn is_pod_level((name, _): &(String, Quantity)) -> bool {
    name == "cpu" || name == "memory" || name.starts_with("hugepages-")
}

impl Resources {
    fn read(amounts: Field<'_>) -> Result<Self> {
        let read = |(name, amount): (&str, Field<'_>)| Ok((name.to_owned(), Quantity::read_request(amount)?));
        amounts.entries()?.filter(|(_, amount)| amount.exists()).map(read).collect::<Result<_>>().map(Self)
    }

    /// What a `resources` field requests. A limit with no request counts as the request.
    pub fn requested(resources: Field<'_>) -> Result<Self> {
        let mut requested = Self::read(resources.get("limits"))?;
        requested.0.extend(Self::read(resources.get("requests"))?.0);
        Ok(requested)
    }

    /// What so many pods of each sort request together.
    pub fn of_pods<'r>(pods: impl IntoIterator<Item = (&'r Requirements, i64)>) -> Self {
        let mut total = Self::default();
        for (pod, count) in pods {
            for (name, amount) in &pod.resource_request.0 {
                let sum = total.0.entry(name.clone()).or_default();
                *sum = sum.saturating_add(amount.saturating_mul(count));
            }
        }
        total
    }

    /// The larger of what runs together and what each init container needs in its turn.
    fn of_containers(spec: Field<'_>, mut running: Self, own: Option<&OwnContainer>) -> Result<Self> {
        running.add(own.map(|own| own.requests.clone()).unwrap_or_default(), spec)?;
        for container in spec.get("containers").items()? {
            let mut requested = Self::requested(container.get("resources"))?;
            if let Some(own) =
                own.filter(|own| own.name.is_some() && own.name.as_deref() == container.get("name").as_str())
            {
                requested.0.retain(|resource, _| !own.requests.0.contains_key(resource));
            }
            running.add(requested, container)?;
        }
        let mut sidecars = Self::default();
        let mut starting = Self::default();
        for container in spec.get("initContainers").items()? {
            let mut requested = Self::requested(container.get("resources"))?;
            if container.get("restartPolicy").str()? == Some("Always") {
                sidecars.add(requested, container)?;
                continue;
            }
            // Add the earlier sidecars only to the resources that this init container requests. For the others,
            // `running` is at least as large, since it has every sidecar.
            for (name, amount) in &mut requested.0 {
                *amount = sum(*amount, sidecars.0.get(name).copied().unwrap_or_default(), container)?;
            }
            starting.raise_to(requested);
        }
        running.add(sidecars, spec)?;
        running.raise_to(starting);
        Ok(running)
    }

    /// Adds `other`, naming `source` if a sum overflows.
    pub fn add(&mut self, other: Self, source: Field<'_>) -> Result<()> {
        for (name, amount) in other.0 {
            let total = self.0.entry(name).or_default();
            *total = sum(*total, amount, source)?;
        }
        Ok(())
    }

    fn raise_to(&mut self, other: Self) {
        for (name, amount) in other.0 {
            let largest = self.0.entry(name).or_default();
            *largest = amount.max(*largest);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn sum(a: Quantity, b: Quantity, source: Field<'_>) -> Result<Quantity> {
    a.checked_add(b).ok_or_else(|| source.invalid("the resource requests overflow when added"))
}

impl NodeClaim {
    fn of(spec: Field<'_>) -> Result<Self> {
        let selector = spec.get("nodeSelector");
        let label = |(key, value): (&str, Field<'_>)| Ok((key.to_owned(), value.str()?.unwrap_or_default().to_owned()));
        Ok(Self {
            node_selector: selector.entries()?.map(label).collect::<Result<_>>()?,
            tolerations: spec
                .get("tolerations")
                .items()?
                .filter_map(|item| item.decode().transpose())
                .collect::<Result<_>>()?,
            hard_node_affinity: spec
                .at("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution")
                .decode()?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.node_selector.is_empty() && self.tolerations.is_empty() && self.hard_node_affinity.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{json::Document, testing::yaml};

    fn of(spec: &str) -> Result<serde_json::Value> {
        Requirements::of_pod(Document::of(&yaml(spec)).root()).map(|found| serde_json::json!(found))
    }

    fn requests(spec: &str) -> serde_json::Value {
        of(spec).unwrap()["resourceRequest"].take()
    }

    #[test]
    fn a_limit_counts_only_where_there_is_no_request() {
        let spec = "containers: [{resources: {requests: {cpu: 0.1, memory: 0}, limits: {cpu: 2, memory: 1Gi, example.org/fpga: 1}}}]";
        assert_eq!(requests(spec), yaml("{cpu: 100m, example.org/fpga: '1'}"));
    }

    #[test]
    fn an_init_container_runs_beside_the_sidecars_before_it_only() {
        let spec = "
            containers: [{resources: {requests: {cpu: 100m, memory: 64Mi}}}]
            initContainers:
            - {restartPolicy: Always, resources: {requests: {cpu: 200m, memory: 16Mi}}}
            - {resources: {requests: {cpu: 1}}}
            - {restartPolicy: Always, resources: {requests: {cpu: 400m, memory: 32Mi}}}";
        assert_eq!(requests(spec), yaml("{cpu: 1200m, memory: 112Mi}"));
    }

    #[test]
    fn pod_level_requests_replace_the_total_and_overhead_comes_last() {
        let spec = "
            containers: [{resources: {requests: {cpu: 1, memory: 1Gi, ephemeral-storage: 1G}}}]
            resources: {requests: {cpu: 3, ephemeral-storage: 9G}, limits: {memory: 4Gi, hugepages-2Mi: 8Mi}}
            overhead: {cpu: 50m}";
        assert_eq!(requests(spec), yaml("{cpu: 3050m, memory: 1Gi, ephemeral-storage: 1G, hugepages-2Mi: 8Mi}"));
    }

    #[test]
    fn the_node_claim_has_only_what_is_required() {
        let terms = "{nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}";
        let spec = format!("
            nodeSelector: {{disk: ssd}}
            tolerations: [{{key: spot, operator: Exists}}]
            affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {terms}, preferredDuringSchedulingIgnoredDuringExecution: [{{weight: 1}}]}}}}");
        let claim = format!(
            "nodeClaim: {{nodeSelector: {{disk: ssd}}, tolerations: [{{key: spot, operator: Exists}}], hardNodeAffinity: {terms}}}"
        );
        assert_eq!(of(&spec).unwrap(), yaml(&claim));
    }

    #[test]
    fn a_bad_amount_is_named_with_its_field() {
        let error = |amount: &str| {
            let container = format!("{{resources: {{limits: {{memory: '{amount}'}}}}}}");
            of(&format!("containers: [{container}, {container}]")).unwrap_err().to_string()
        };
        assert!(
            error("2GB").starts_with("containers[0].resources.limits.memory: expected a quantity")
                && error("2GB").contains("2GB")
        );
        assert!(error("-1").contains("0 or more"));
        assert!(error("1e29").starts_with("containers[1]: the resource requests overflow"));
    }

    #[test]
    fn a_kind_without_a_pod_states_its_requests_and_a_bad_one_is_named() {
        let requesting = |cpu| super::Requirements::requesting(&[("cpu", cpu), ("memory", "0")]);
        assert_eq!(serde_json::json!(requesting("0.5").unwrap()), yaml("resourceRequest: {cpu: 500m}"));
        assert!(requesting("lots").unwrap_err().to_string().starts_with("requests.cpu: "));
    }
}
