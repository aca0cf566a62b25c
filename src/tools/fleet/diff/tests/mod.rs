//! Fleets as kubectl prints them, each with what `diff` must say of it.

mod borrowing;
mod hazards;
mod removing;
mod sizes;

use serde_json::{Value, json};

use super::{Also, Proposal};
use crate::{
    Registry,
    input::{self, manifests_of},
    testing::yaml,
    tools::{
        fleet::{Consequence, Files, Findings, Fleet, Source},
        karmada::webhook_rules::{RuleWithOperations, WebhookRules},
    },
};

const DIVIDED: &str =
    "placement: {clusterAffinity: {clusterNames: [ams, fra]}, replicaScheduling: {replicaSchedulingType: Divided}}";
const UNCOUNTED: &str = "clusters: [{name: ams}, {name: fra}]";
const HALVES: &str =
    "clusters: [{name: ams, replicas: 3, sent: {replicas: 3}}, {name: fra, replicas: 3, sent: {replicas: 3}}]";
const POOL: &str = "example.org/v1/Pool";
const ROLLOUT: &str = "argoproj.io/v1alpha1/Rollout";

#[derive(Default)]
struct Dump(Vec<Value>);

impl Dump {
    /// A template `x` with its binding, and a Work that holds the whole template in each of its clusters.
    fn with(self, kind: &str, body: &str, binding: &str) -> Self {
        self.with_named(kind, "x", body, binding)
    }

    fn with_named(mut self, kind: &str, name: &str, body: &str, binding: &str) -> Self {
        let (api_version, kind) = kind.rsplit_once('/').unwrap();
        let mut template =
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "shop"}});
        json_patch::merge(&mut template, &yaml(&format!("{{{body}}}")));
        let id = format!("{name}-{}", kind.to_lowercase());
        let labels = json!({"resourcebinding.karmada.io/permanent-id": id});
        let mut spec = yaml(&format!("{{{binding}}}"));
        spec["resource"] =
            json!({"apiVersion": api_version, "kind": kind, "namespace": "shop", "name": name, "uid": "even"});
        let (items, recorded) = (spec["members"].take(), spec["recorded"].take());
        for cluster in spec["clusters"].as_array().into_iter().flatten() {
            let mut manifest = template.clone();
            json_patch::merge(
                &mut manifest,
                &json!({"status": null, "spec": cluster.get("sent").unwrap_or(&json!({}))}),
            );
            let namespace = format!("karmada-es-{}", cluster["name"].as_str().unwrap());
            let metadata = json!({"name": id, "namespace": namespace, "labels": labels, "annotations": cluster.get("annotations").unwrap_or(&json!({}))});
            let spec = json!({"workload": {"manifests": [manifest]}});
            self.0.push(
                json!({"apiVersion": "work.karmada.io/v1alpha1", "kind": "Work", "metadata": metadata, "spec": spec}),
            );
        }
        let annotations = json!({"resourcebinding.karmada.io/dependencies": recorded.to_string()});
        self.0.push(json!({
            "apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding",
            "metadata": {"name": id, "namespace": "shop", "labels": labels, "annotations": annotations},
            "spec": spec, "status": {"aggregatedStatus": items.as_array().unwrap_or(&Vec::new())},
        }));
        self.0.push(template);
        self
    }

    fn and(mut self, object: &str) -> Self {
        self.0.push(yaml(object));
        self
    }

    fn with_webhook(self, name: &str, operations: &str) -> Self {
        let rule = format!("{{apiGroups: ['*'], apiVersions: ['*'], kinds: ['*'], operations: {operations}}}");
        let header = "apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterWebhookConfiguration";
        self.and(&format!("{{{header}, metadata: {{name: {name}}}, webhooks: [{{rules: [{rule}]}}]}}"))
    }

    fn fleet(&self) -> Fleet<'static> {
        self.fleet_on(Some("1.19"))
    }

    fn fleet_on(&self, release: Option<&str>) -> Fleet<'static> {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": self.0});
        let manifests = manifests_of(&[input::Source::new("dump.json", list.to_string())], "").unwrap();
        Fleet::read(Source::Files(Files::new(manifests)), "dragoman", "", release.map(|text| text.parse().unwrap()))
            .unwrap()
    }

    /// The customization `mine`, with a script under each of these keys.
    fn with_lua(self, kind: &str, keys: &[&str]) -> Self {
        let (api_version, kind) = kind.rsplit_once('/').unwrap();
        let scripts: Value = keys.iter().map(|key| (*key, json!({"luaScript": "x"}))).collect();
        let header = "apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization";
        let spec = json!({"target": {"apiVersion": api_version, "kind": kind}, "customizations": scripts});
        self.and(&format!("{{{header}, metadata: {{name: mine}}, spec: {spec}}}"))
    }

    fn registering(&self) -> Findings {
        self.serving(&Registry::builtin().unwrap())
    }

    /// With a profile for the kind Pool, which has these lines.
    fn profiled(&self, lines: &str) -> Findings {
        let header = "apiVersion: dragoman/v1alpha1, kind: Profile, target: {group: example.org, kind: Pool}";
        let profile = input::Source::new("pool.yaml", format!("{{{header}, {lines}}}"));
        self.serving(&crate::profile::overlay(&Registry::builtin().unwrap(), &[profile]).unwrap())
    }

    fn serving(&self, registry: &Registry) -> Findings {
        let rules =
            registry.handlers().into_iter().map(|handler| RuleWithOperations::of(handler, handler.operations()));
        let proposal = Proposal { registry, rules: &WebhookRules(rules.collect()), is_partial: false };
        super::compare(&self.fleet(), proposal, Also::Removals).unwrap()
    }

    fn leaving(&self) -> Findings {
        self.leaving_on(Some("1.19"))
    }

    fn leaving_on(&self, release: Option<&str>) -> Findings {
        let registry = Registry::builtin().unwrap();
        let proposal = Proposal { registry: &registry, rules: &WebhookRules::default(), is_partial: false };
        super::compare(&self.fleet_on(release), proposal, Also::Nothing).unwrap()
    }

    /// Each finding's detail, or its summary where it has none, if the summary has these words.
    fn says(&self, consequence: Consequence, words: &str) -> Vec<String> {
        said(&self.registering(), consequence, words)
    }
}

fn said(findings: &Findings, consequence: Consequence, words: &str) -> Vec<String> {
    let found = findings.of(consequence).into_iter().filter(|finding| finding.summary.contains(words));
    found.map(|finding| if finding.detail.is_empty() { &finding.summary } else { &finding.detail }.clone()).collect()
}

/// Each harm's detail, whether it comes now or once another interpreter is removed.
fn harms(findings: &Findings) -> Vec<String> {
    let all = findings.of(Consequence::Harm).into_iter().chain(findings.shadowed());
    let harms = all.filter(|finding| finding.consequence == Consequence::Harm);
    harms.map(|harm| format!("{}{}", if harm.shadowed_by.is_some() { "later: " } else { "" }, harm.detail)).collect()
}

fn pod(volumes: &str) -> String {
    format!("template: {{spec: {{containers: [{{name: app}}], volumes: [{volumes}]}}}}")
}

#[test]
fn a_kind_that_karmada_could_not_count_is_divided_by_its_static_weights() {
    let placed = |scheduling: &str, count| {
        let binding = format!("{UNCOUNTED}, placement: {{replicaScheduling: {{{scheduling}}}}}");
        Dump::default().with(ROLLOUT, &format!("spec: {{replicas: {count}}}"), &binding)
    };
    let weights = "weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [ams]}, weight: 2}, {targetCluster: {clusterNames: [fra]}, weight: 1}]}";
    assert_eq!(placed(weights, 6).says(Consequence::Harm, "members' replicas"), ["ams 6 → 4, fra 6 → 2"]);
    assert_eq!(placed(weights, 1).says(Consequence::Harm, "is removed from"), ["fra"]);
    let all_but = "weightPreference: {staticWeightList: [{targetCluster: {exclude: [ams]}, weight: 2}]}";
    assert_eq!(placed(all_but, 6).says(Consequence::Harm, "is removed from"), ["ams"]);
    assert_eq!(placed("ofALaterRelease: true", 6).says(Consequence::Unknown, "by what only it knows").len(), 1);
    assert!(placed("replicaSchedulingType: Duplicated", 6).says(Consequence::Harm, "").is_empty());
    let dynamic = placed("weightPreference: {dynamicWeight: AvailableReplicas}", 6);
    assert_eq!(dynamic.says(Consequence::Harm, "members"), ["12 → 6 in all"]);
    assert_eq!(dynamic.says(Consequence::Unknown, "divides it again").len(), 1);
}

#[test]
fn a_workload_at_zero_leaves_its_members_only_where_the_scheduler_places_it_again() {
    let leaves = |placement: &str| {
        let body = "spec: {replicas: 0, template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}";
        Dump::default()
            .with(ROLLOUT, body, &format!("{UNCOUNTED}, {placement}"))
            .says(Consequence::Harm, "is removed from")
    };
    assert_eq!(leaves("placement: {}"), ["ams, fra"]);
    assert!(leaves(DIVIDED).is_empty());
}

#[test]
fn a_count_that_an_override_or_the_member_decides_does_not_change() {
    let overridden = r#"annotations: {policy.karmada.io/applied-overrides: '[{"overriders":{"plaintext":[{"path":"/spec/replicas"}]}}]'}"#;
    let binding = format!("clusters: [{{name: ams}}, {{name: fra, sent: {{replicas: 9}}, {overridden}}}], {DIVIDED}");
    let changes = |metadata: &str| {
        let dump = Dump::default().with(ROLLOUT, &format!("metadata: {{{metadata}}}, spec: {{replicas: 6}}"), &binding);
        dump.says(Consequence::Harm, "members' replicas")
    };
    assert_eq!(changes(""), ["ams 6 → 3"]);
    assert!(changes("labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}").is_empty());
}

#[test]
fn answers_that_are_in_force_already_are_no_change() {
    let member = |name| {
        format!(
            "{{clusterName: {name}, health: Healthy, status: {{replicas: 2, updatedReplicas: 2, availableReplicas: 2, readyReplicas: 2, specReplicas: 2, conditions: []}}}}"
        )
    };
    let clusters = "[{name: ams, replicas: 2, sent: {replicas: 2}}, {name: fra, replicas: 2, sent: {replicas: 2}}]";
    let binding =
        format!("replicas: 4, clusters: {clusters}, {DIVIDED}, members: [{}, {}]", member("ams"), member("fra"));
    let body = "spec: {replicas: 4}, status: {replicas: 4, updatedReplicas: 4, availableReplicas: 4, readyReplicas: 4}";
    let dump = Dump::default().with("apps/v1/Deployment", body, &binding);
    assert_eq!(dump.says(Consequence::Change, ""), ["its status gains what members report of conditions"]);
    let findings = dump.with_webhook("dragoman", "[InterpretStatus, AggregateStatus]").registering();
    assert!(findings.compared == 1 && findings.list.is_empty(), "{findings:?}");
}

#[test]
fn a_dependency_is_deleted_only_where_nothing_else_holds_it() {
    let harm = |claim: &str| {
        let set = format!(
            "spec: {{{}, volumeClaimTemplates: [{{metadata: {{name: data}}}}]}}",
            pod("{name: data, persistentVolumeClaim: {claimName: old}}")
        );
        let clusters = "clusters: [{name: ams, replicas: 1}, {name: fra, replicas: 1}]";
        let dump = Dump::default()
            .with(
                "apps/v1/StatefulSet",
                &set,
                &format!("replicas: 1, propagateDeps: true, placement: {{}}, {clusters}"),
            )
            .with_named(
                "v1/PersistentVolumeClaim",
                "old",
                "",
                &format!("requiredBy: [{{name: x-statefulset, {clusters}}}], {claim}"),
            );
        dump.says(Consequence::Harm, "PersistentVolumeClaim no longer follows")
    };
    assert_eq!(harm(""), ["old from ams, fra"]);
    assert_eq!(harm("placement: {}, clusters: [{name: ams}]"), ["old from fra"]);
    assert!(harm("preserveResourcesOnDeletion: true").is_empty());
}

#[test]
fn a_new_dependency_is_a_change_if_it_exists_and_is_not_there_yet() {
    let volumes = "{configMap: {name: exists}}, {configMap: {name: missing}}, {configMap: {name: there}}, {secret: {secretName: hidden}}";
    let changes = |recorded: &str| {
        Dump::default()
            .with(
                ROLLOUT,
                &format!("spec: {{{}}}", pod(volumes)),
                &format!("propagateDeps: true, placement: {{}}, {UNCOUNTED}, recorded: {recorded}"),
            )
            .with_named("v1/ConfigMap", "there", "", "placement: {}, clusters: [{name: ams}]")
            .and("{apiVersion: v1, kind: ConfigMap, metadata: {name: exists, namespace: shop}}")
            .says(Consequence::Change, "starts to follow")
    };
    assert_eq!(changes("[]"), ["exists to ams, fra", "there to fra", "hidden to ams, fra"]);
    assert_eq!(changes("[{apiVersion: v1, kind: Secret, namespace: shop, name: hidden}]").len(), 2);
}

#[test]
fn what_a_dependency_needs_in_turn_is_a_gap() {
    let release = "spec: {chart: {spec: {sourceRef: {kind: HelmRepository, name: charts}}}}";
    let source = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts, namespace: shop}, spec: {secretRef: {name: auth}}}";
    let dump = Dump::default()
        .with(
            "helm.toolkit.fluxcd.io/v2/HelmRelease",
            release,
            &format!("propagateDeps: true, placement: {{}}, {UNCOUNTED}"),
        )
        .with_named("v1/Secret", "auth", "", "placement: {}, clusters: [{name: ams}]")
        .and(source);
    assert_eq!(dump.says(Consequence::Gap, "its own Secret"), ["auth is not propagated to fra"]);
}

#[test]
fn turning_unhealthy_is_harm_only_under_failover() {
    let failed =
        "[{clusterName: ams, health: Healthy, status: {failed: 1, conditions: [{type: Failed, status: 'True'}]}}]";
    let job = |more: &str| {
        let binding =
            format!("replicas: 1, placement: {{}}, clusters: [{{name: ams, replicas: 1}}], members: {failed}, {more}");
        Dump::default().with("batch/v1/Job", "spec: {}", &binding)
    };
    assert_eq!(job("failover: {application: {}}").says(Consequence::Harm, "unhealthy"), ["in ams, Failed is True"]);
    assert!(job("").says(Consequence::Harm, "").is_empty());
    assert_eq!(job("").says(Consequence::Change, "unhealthy").len(), 1);
}

#[test]
fn an_object_that_would_be_refused_is_harm() {
    let dump = Dump::default().with(ROLLOUT, "spec: {replicas: many}", &format!("{UNCOUNTED}, {DIVIDED}"));
    let [harm] = &dump.says(Consequence::Harm, "would refuse InterpretReplica")[..] else { panic!() };
    assert!(harm.starts_with("spec.replicas: expected a whole number"));
}

#[test]
fn components_are_a_change_only_where_a_binding_shows_that_karmada_asks_for_them() {
    let dump = || {
        Dump::default().with(
            "jobset.x-k8s.io/v1alpha2/JobSet",
            "spec: {replicatedJobs: [{name: a, template: {spec: {}}}]}",
            &format!("{UNCOUNTED}, {DIVIDED}"),
        )
    };
    let beside = |binding: &str| dump().with("batch.volcano.sh/v1alpha1/Job", "spec: {}", binding).registering();
    let count = |findings: &Findings, consequence| {
        said(findings, consequence, "components").iter().filter(|said| *said == "a none → 1").count()
    };
    assert_eq!(count(&dump().registering(), Consequence::Unknown), 1);
    assert_eq!(count(&beside("placement: {}, components: [{name: b}]"), Consequence::Change), 1);
    assert!(Consequence::ALL.iter().all(|consequence| count(&beside("placement: {}"), *consequence) == 0));
}

#[test]
fn what_another_interpreter_answers_first_is_a_gap_and_its_differences_are_held_back() {
    let rollout = "spec: {replicas: 6}, status: {phase: Progressing}";
    let dump = || Dump::default().with(ROLLOUT, rollout, &format!("{UNCOUNTED}, {DIVIDED}"));
    let lua = "{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: mine},
        spec: {target: {apiVersion: argoproj.io/v1alpha1, kind: Rollout}, customizations: {replicaResource: {luaScript: x}}}}";
    for shadowed in [dump().and(lua), dump().with_webhook("dragoman-2", "[InterpretReplica]")] {
        let findings = shadowed.registering();
        assert_eq!(said(&findings, Consequence::Gap, "in Dragoman's place"), ["InterpretReplica"]);
        assert!(
            said(&findings, Consequence::Change, "").is_empty() && harms(&findings) == ["later: ams 6 → 3, fra 6 → 3"],
            "{findings:?}"
        );
    }
    assert_eq!(dump().with_webhook("later", "[InterpretReplica]").says(Consequence::Harm, "members").len(), 1);
}

#[test]
fn what_a_script_does_and_dragoman_would_not_is_never_taken_for_agreement() {
    let lua = "{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: mine},
        spec: {target: {apiVersion: argoproj.io/v1alpha1, kind: Rollout},
        customizations: {dependencyInterpretation: {luaScript: x}, statusAggregation: {luaScript: x}}}}";
    let binding = format!("propagateDeps: true, {UNCOUNTED}");
    let requirers = format!("requiredBy: [{{name: a-rollout, {UNCOUNTED}}}, {{name: b-rollout, {UNCOUNTED}}}]");
    let findings = Dump::default()
        .with_named(ROLLOUT, "a", "status: {phase: Progressing, invoice: paid}", &binding)
        .with_named(ROLLOUT, "b", "status: {phase: Progressing}", &binding)
        .with("v1/ConfigMap", "", &requirers)
        .and(lua)
        .registering();
    let held_back: Vec<_> =
        findings.shadowed().iter().map(|finding| (finding.consequence, &*finding.summary)).collect();
    let dropped = (Consequence::Harm, "its ConfigMap no longer follows it, and would be deleted from members");
    assert_eq!(held_back, [dropped, dropped, (Consequence::Change, "its status is no longer updated in invoice")]);
}

#[test]
fn a_custom_kind_that_nothing_interprets_comes_with_the_command_that_infers_its_profile() {
    let dump = Dump::default()
        .with("example.org/v1/Policy", "", "placement: {}")
        .with("networking.k8s.io/v1/NetworkPolicy", "", "placement: {}")
        .with("example.org/v1/Follower", "", "");
    assert_eq!(dump.says(Consequence::Gap, ""), ["dragoman profile infer --kind policies.example.org > policy.yaml"]);
}

#[test]
fn what_the_input_lacks_is_said_and_is_never_no_change() {
    let lacking = |kind: &str| {
        let mut dump = Dump::default().with(ROLLOUT, "spec: {replicas: 6}", &format!("{UNCOUNTED}, {DIVIDED}"));
        dump.0.retain(|object| object["kind"] != kind);
        dump.registering().of(Consequence::Unread).iter().map(|finding| finding.summary.clone()).collect::<String>()
    };
    assert!(lacking("Rollout").contains("add `kubectl get rollouts.argoproj.io -A -o yaml`"));
    assert!(lacking("Work").contains("add `kubectl get works -A -o yaml`"));
}

#[test]
fn a_job_whose_failover_is_armed_is_told_to_await_it() {
    let advice = |metadata: &str, failover: &str| {
        let binding = format!("replicas: 1, placement: {{}}, clusters: [{{name: ams, replicas: 1}}], {failover}");
        let job = Dump::default().with("batch/v1/Job", &format!("metadata: {{{metadata}}}"), &binding);
        job.says(Consequence::Change, "dragoman/await-failover").len()
    };
    let (annotated, failover) = ("annotations: {dragoman/await-failover: 'true'}", "failover: {application: {}}");
    assert_eq!([advice("", failover), advice(annotated, failover), advice("", "")], [1, 0, 0]);
}

#[test]
fn a_work_that_was_not_sent_evicts_nothing() {
    let harms_where = |spec: &str, item: &str| {
        let status = "{generation: 1, observedGeneration: 1, replicas: 4, updatedReplicas: 4, availableReplicas: 4}";
        let binding = format!(
            "replicas: 10, placement: {{}}, clusters: [{{name: ams, replicas: 10}}], failover: {{application: {{}}}},
            members: [{{clusterName: ams, health: Healthy, status: {status}, {item}}}], {spec}"
        );
        Dump::default().with("apps/v1/Deployment", "spec: {replicas: 10}", &binding).says(Consequence::Harm, "").len()
    };
    let elsewhere = "suspension: {dispatchingOnClusters: {clusterNames: [fra]}}";
    assert_eq!([harms_where("", "applied: true"), harms_where(elsewhere, "applied: true")], [1, 1]);
    assert_eq!(harms_where("suspension: {dispatching: true}", "applied: true"), 0);
    assert_eq!(harms_where(&elsewhere.replace("fra", "ams"), "applied: true"), 0);
    assert_eq!(harms_where("", "appliedMessage: denied"), 0);
}

#[test]
fn an_annotation_that_retain_would_refuse_is_harm() {
    let body = "metadata: {annotations: {dragoman/retain: 'no pointer'}}";
    let dump = Dump::default().with("apps/v1/Deployment", body, &format!("placement: {{}}, {UNCOUNTED}"));
    assert_eq!(dump.says(Consequence::Harm, "would refuse Retain").len(), 1);
}

#[test]
fn a_lazy_policy_is_named_with_the_objects_that_lag_behind_it() {
    let pending = |activation: &str, cluster: &str| {
        let placement = |cluster| format!("placement: {{clusterAffinity: {{clusterNames: [{cluster}]}}}}");
        let mut dump = Dump::default().with("apps/v1/Deployment", "", &placement("ams")).and(&format!(
            "{{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {{name: all, namespace: shop}},
            spec: {{resourceSelectors: [{{apiVersion: apps/v1, kind: Deployment}}], propagateDeps: false, {}, {activation}}}}}",
            placement(cluster)
        ));
        dump.0[0]["metadata"]["annotations"] =
            yaml("{propagationpolicy.karmada.io/name: all, propagationpolicy.karmada.io/namespace: shop}");
        dump.says(Consequence::Change, "its PropagationPolicy shop/all is Lazy and pending")
    };
    assert_eq!(pending("activationPreference: Lazy", "fra").len(), 1);
    assert!(pending("activationPreference: Lazy", "ams").is_empty() && pending("", "fra").is_empty());
}

#[test]
fn every_version_that_a_reference_lacks_is_given_as_the_exact_setting() {
    let machines = "spec: {replicas: 1, template: {spec: {
        bootstrap: {configRef: {apiGroup: b.example.org, kind: BootTemplate, name: a}},
        infrastructureRef: {apiGroup: i.example.org, kind: MetalTemplate, name: a}}}}";
    let dump = || Dump::default().with("cluster.x-k8s.io/v1beta2/MachineDeployment", machines, "propagateDeps: true");
    let refusals = |dump: Dump| dump.says(Consequence::Harm, "InterpretDependency").concat();
    assert!(refusals(dump()).contains("=VERSION"));
    let served =
        dump().with("b.example.org/v2/BootTemplate", "", "").with("i.example.org/v1beta1/MetalTemplate", "", "");
    let harm = refusals(served);
    for setting in ["BootTemplate.b.example.org=v2", "apiVersions.MetalTemplate\\.i\\.example\\.org=v1beta1"] {
        assert!(harm.contains(setting), "{harm}");
    }
}

#[test]
fn naming_kinds_compares_those_and_withdraws_no_other() {
    let dump = Dump::default()
        .with(ROLLOUT, "spec: {replicas: 6}", &format!("replicas: 6, {HALVES}, {DIVIDED}"))
        .with("apps/v1/Deployment", "", "")
        .with_webhook("dragoman", "[InterpretReplica, ReviseReplica]");
    let registry = Registry::builtin().unwrap();
    let handler = registry.handler("apps/v1", "Deployment").unwrap();
    let rules = WebhookRules(vec![RuleWithOperations::of(&handler, handler.operations())]);
    let compare = |is_partial| {
        super::compare(&dump.fleet(), Proposal { registry: &registry, rules: &rules, is_partial }, Also::Nothing)
            .unwrap()
    };
    assert_eq!(harms(&compare(false)), ["ams 3 → 6, fra 3 → 6"]);
    let partial = compare(true);
    assert!(partial.compared == 1 && partial.list.iter().all(|finding| finding.kind() != Some("Rollout")));
}
