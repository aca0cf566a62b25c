use serde_json::json;

use super::*;
use crate::command::read;

#[test]
fn each_hazard_is_warned_of_and_its_harmless_twin_is_not() {
    let workload = |kind: &str, spec: &str| format!("{{apiVersion: {kind}, metadata: {{name: a}}, spec: {{{spec}}}}}");
    let deployment = |spec| workload("apps/v1, kind: Deployment", spec);
    let budget = |limit| read("examples/manifests/shop.yaml").replace("minAvailable: 4", limit);
    let job =
        |mode| workload("batch/v1, kind: Job", &format!("completions: 8, parallelism: 4, completionMode: {mode}"));
    let kudu = workload("kuduoperator.cluster/v1, kind: KuduCluster", "num-masters: 3, num-tservers: 3");
    let flux = |namespace| {
        workload(
            "kustomize.toolkit.fluxcd.io/v1, kind: Kustomization",
            &format!("dependsOn: [{{name: a, namespace: {namespace}}}]"),
        )
    };
    let set = |claim| {
        let pod = format!(
            "{{containers: [{{volumeMounts: [{{name: v}}]}}], volumes: [{{name: v, persistentVolumeClaim: {{claimName: {claim}}}}}]}}"
        );
        let spec = format!("volumeClaimTemplates: [{{metadata: {{name: data}}}}], template: {{spec: {pod}}}");
        format!(
            "{}\n---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: {claim}}}}}",
            workload("apps/v1, kind: StatefulSet", &spec)
        )
    };
    for (code, hazard, harmless) in [
        ("budget-copied", budget("maxUnavailable: 1"), budget("minAvailable: 50%")),
        (
            "rolling-update-multiplied",
            deployment("replicas: 4, strategy: {rollingUpdate: {maxSurge: 2}}"),
            deployment("replicas: 4, strategy: {rollingUpdate: {maxSurge: 50%, maxUnavailable: 0}}"),
        ),
        ("indexes-overlap", job("Indexed"), job("NonIndexed")),
        ("not-divisible", kudu.clone(), workload("v1, kind: Pod", "")),
        ("dependency-missing", deployment("template: {spec: {serviceAccountName: robot}}"), deployment("")),
        ("dependency-elsewhere", flux("flux-system"), flux("default")),
        ("claim-named-like-template", set("data"), set("logs")),
    ] {
        assert_eq!(codes(&hazard, "--clusters a,b"), [code]);
        assert!(codes(&harmless, "--clusters a,b").is_empty(), "{code}");
        assert!(plan(&hazard, "--clusters a,b --strict").fails(1, "1 warning").stdout.contains("remedy"));
        plan(&harmless, "--clusters a,b --strict").ok();
    }
}

#[test]
fn a_spread_constraint_gives_one_copy_only_where_karmada_heeds_it() {
    let billing = |placement: &str| {
        let one_copy =
            format!("{placement}, spreadConstraints: [{{spreadByField: cluster, minGroups: 1, maxGroups: 1}}]");
        object("batch/v1/CronJob", "billing", "spec: {}")
            + &policy("p", "{apiVersion: batch/v1, kind: CronJob}", &one_copy)
    };
    assert_eq!(codes(&billing(DIVIDED), ""), ["spread-ignored", "not-divisible"]);
    assert_eq!(column(&planned(&billing(DIVIDED), ""), "name"), json!(["a", "b"]));
    assert_eq!(column(&planned(&billing(COPIED), "--strict"), "name"), json!(["a"]));
}

#[test]
fn a_divided_stateful_set_with_claims_repeats_its_ordinals_until_each_member_starts_elsewhere() {
    let sets = "{apiVersion: apps/v1, kind: StatefulSet}";
    let db = |claims: &str, placement| {
        object("apps/v1/StatefulSet", "db", &format!("spec: {{replicas: 4, volumeClaimTemplates: [{claims}]}}"))
            + &policy("p", sets, placement)
    };
    let claim = "{metadata: {name: data}}";
    let starting = |start| db(claim, DIVIDED) + &override_in_b(sets, &set("/spec/ordinals", json!({"start": start})));
    for repeating in [db(claim, DIVIDED), starting(1)] {
        assert_eq!(codes(&repeating, ""), ["ordinals-repeat"]);
    }
    for harmless in [db("", DIVIDED), db(claim, COPIED), starting(2)] {
        plan(&harmless, "--strict").ok();
    }
}

#[test]
fn a_dependency_follows_only_under_propagate_deps_and_only_one_step() {
    let objects = web("serviceAccountName: robot") + &object("v1/ServiceAccount", "robot", "");
    assert_eq!(
        found(&(objects.clone() + &policy("p", DEPLOYMENTS, DIVIDED)), "", "remedy"),
        ["add `propagateDeps: true` to the policy"]
    );
    let following = objects + &policy_with("p", DEPLOYMENTS, DIVIDED, "propagateDeps: true");
    plan(&following, "--strict").ok();

    let annotated = "name: web, annotations: {dragoman/dependencies: networking.k8s.io/v1/Ingress/door}";
    let chain = following.replace("name: web", annotated)
        + &object("networking.k8s.io/v1/Ingress", "door", "spec: {tls: [{secretName: tls}]}")
        + &object("v1/Secret", "tls", "");
    assert_eq!(
        found(&chain, "", "message"),
        ["Secret/tls does not reach a, b, since Karmada does not follow a dependency's own"]
    );
    plan(&(chain + &policy("q", "{apiVersion: v1, kind: Secret}", COPIED)), "--strict").ok();
}

#[test]
fn what_is_optional_or_always_there_or_made_by_another_object_is_not_missing() {
    let mounting = |source: &str| web(&format!("volumes: [{{name: v, {source}}}]"));
    let certificate = object("cert-manager.io/v1/Certificate", "web", "spec: {secretName: tls}");
    for harmless in [
        mounting("configMap: {name: extra, optional: true}"),
        mounting("configMap: {name: kube-root-ca.crt}"),
        web("containers: [{envFrom: [{secretRef: {name: extra, optional: true}}]}]"),
        mounting("secret: {secretName: tls}") + &certificate,
    ] {
        plan(&harmless, "--clusters a,b --strict").ok();
    }
    let also_required = web(
        "volumes: [{name: v, configMap: {name: x, optional: true}}], containers: [{envFrom: [{configMapRef: {name: x}}]}]",
    );
    assert_eq!(codes(&also_required, "--clusters a,b"), ["dependency-missing"]);
}

#[test]
fn one_missing_object_is_one_warning() {
    let first = web("serviceAccountName: robot");
    assert_eq!(codes(&(first.replace("name: web", "name: api") + &first), "--clusters a,b"), ["dependency-missing"]);
}

#[test]
fn a_job_under_application_failover_must_await_it() {
    let failover = "propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 60}}}";
    let job = |metadata, more| {
        object("batch/v1/Job", metadata, "spec: {}")
            + &policy_with("p", "{apiVersion: batch/v1, kind: Job}", COPIED, more)
    };
    assert_eq!(codes(&job("sweep", failover), ""), ["failover-not-awaited"]);
    plan(&job("sweep, annotations: {dragoman/await-failover: 'true'}", failover), "--strict").ok();
    plan(&job("sweep", ""), "--strict").ok();
}

#[test]
fn a_time_to_live_runs_a_custom_job_again_but_not_a_native_one() {
    let codes = |kind, spec| codes(&object(kind, "train", &format!("spec: {{{spec}}}")), "--clusters a");
    assert_eq!(codes("kubeflow.org/v1/PyTorchJob", "runPolicy: {ttlSecondsAfterFinished: 60}"), ["runs-again"]);
    assert_eq!(codes("jobset.x-k8s.io/v1alpha2/JobSet", "ttlSecondsAfterFinished: 0"), ["runs-again"]);
    assert!(codes("batch/v1/Job", "ttlSecondsAfterFinished: 60").is_empty());
}

#[test]
fn a_script_that_karmada_would_ask_first_is_a_warning() {
    let beside = |kind: &str| {
        let spec = format!(
            "spec: {{target: {{apiVersion: apps/v1, kind: {kind}}}, customizations: {{replicaResource: {{luaScript: x}}}}}}"
        );
        web("") + &object("config.karmada.io/v1alpha1/ResourceInterpreterCustomization", "mine", &spec)
    };
    assert!(
        plan(&beside("Deployment"), "--clusters a --strict")
            .fails(1, "1 warning")
            .stdout
            .contains("mine answers InterpretReplica")
    );
    plan(&beside("StatefulSet"), "--clusters a --strict").ok();
}

#[test]
fn a_kind_that_is_ours_but_for_letter_case_is_a_warning() {
    assert_eq!(codes(&web("").replace("Deployment", "deployment"), "--clusters a"), ["kind-misspelt"]);
}

#[test]
fn a_flag_or_an_annotation_silences_one_code_and_no_other() {
    let input = web("serviceAccountName: robot")
        .replace("replicas: 6", "replicas: 6, strategy: {rollingUpdate: {maxSurge: 2}}");
    let ignoring = |code: &str| {
        input.replace("name: web", &format!("name: web, annotations: {{dragoman/ignore-warnings: {code}}}"))
    };
    assert_eq!(codes(&input, "--clusters a,b --ignore dependency-missing"), ["rolling-update-multiplied"]);
    assert_eq!(codes(&ignoring("rolling-update-multiplied"), "--clusters a,b"), ["dependency-missing"]);
    plan(&ignoring("dependency-mising"), "--clusters a,b").fails(1, "did you mean `dependency-missing`?");
    plan(&input, "--clusters a,b --ignore nothing").fails(2, "dependency-missing");
}

#[test]
fn a_service_accounts_pull_secret_needs_a_policy_of_its_own() {
    let input = web("serviceAccountName: robot")
        + &object("v1/ServiceAccount", "robot", "imagePullSecrets: [{name: pull}]")
        + &object("v1/Secret", "pull", "")
        + &policy_with("p", DEPLOYMENTS, DIVIDED, "propagateDeps: true");
    assert_eq!(codes(&input, ""), ["dependency-not-following"]);
    plan(&(input + &policy("q", "{apiVersion: v1, kind: Secret}", COPIED)), "--strict").ok();
}

#[test]
fn the_job_that_makes_a_secret_must_run_wherever_that_is_needed() {
    let job = |verb| {
        let spec = format!("spec: {{template: {{spec: {{containers: [{{args: [{verb}, --secret-name=tls]}}]}}}}}}");
        object("batch/v1/Job", verb, &spec)
    };
    let copying = |verb| {
        let selectors = format!("{DEPLOYMENTS}, {{apiVersion: batch/v1, kind: Job, name: {verb}}}");
        web("volumes: [{name: v, secret: {secretName: tls}}]")
            + &job("create")
            + &job("patch")
            + &policy("p", &selectors, COPIED)
    };
    plan(&copying("create"), "--strict").ok();
    let message = "Secret/tls does not reach a, b, since Job default/create, which makes it, does not";
    assert_eq!(found(&copying("patch"), "", "message"), [message]);
}

#[test]
fn a_divided_fleet_may_lose_its_games_unless_empty_workloads_are_propagated() {
    let fleet = object("agones.dev/v1/Fleet", "game", "spec: {replicas: 2}");
    assert_eq!(codes(&fleet, "--clusters a,b"), ["state-lost"]);
    assert!(codes(&fleet, "--clusters a").is_empty());
    assert!(codes(&fleet, "--clusters a,b --enable-empty-workload-propagation").is_empty());
}

#[test]
fn a_pipeline_that_only_follows_its_run_may_come_too_late() {
    let selector = |kind| format!("{{apiVersion: tekton.dev/v1, kind: {kind}}}");
    let run = object("tekton.dev/v1/PipelineRun", "run", "spec: {pipelineRef: {name: build}}")
        + &object("tekton.dev/v1/Pipeline", "build", "spec: {}")
        + &policy_with("runs", &selector("PipelineRun"), COPIED, "propagateDeps: true");
    assert_eq!(codes(&run, ""), ["dependency-late"]);
    assert!(codes(&(run + &policy("pipelines", &selector("Pipeline"), COPIED)), "").is_empty());
}

#[test]
fn a_partition_that_its_kind_divides_is_not_copied() {
    let spec = "spec: {replicas: 4, rolloutStrategy: {rollingUpdateConfiguration: {partition: 2}}}";
    assert!(codes(&object("leaderworkerset.x-k8s.io/v1/LeaderWorkerSet", "llm", spec), "--clusters a,b").is_empty());
}

#[test]
fn without_policies_a_dependency_is_not_taken_to_have_one_of_its_own() {
    let credentials =
        object("keda.sh/v1alpha1/TriggerAuthentication", "auth", "spec: {secretTargetRef: [{name: token}]}")
            + &object("v1/Secret", "token", "data: {}");
    assert_eq!(codes(&credentials, "--clusters a"), ["dependency-not-following"]);
    let run = object("tekton.dev/v1/PipelineRun", "run", "spec: {pipelineRef: {name: build}}")
        + &object("tekton.dev/v1/Pipeline", "build", "spec: {}");
    assert_eq!(codes(&run, "--clusters a"), ["dependency-late"]);
}
