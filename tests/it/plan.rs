use serde_json::{Value, json};

use crate::command::{Folder, Ran, assert_golden, read, run};

fn plan(input: &str, flags: &str) -> Ran {
    Folder::new().pipe(input, &format!("plan -f - {flags}"))
}

fn column(object: &Value, key: &str) -> Value {
    object["clusters"].as_array().unwrap().iter().map(|share| share[key].clone()).collect()
}

fn warnings(input: &str, flags: &str) -> Vec<Value> {
    let plan = plan(input, &format!("{flags} -o json")).json();
    plan["objects"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|object| object["warnings"].as_array().unwrap())
        .map(|warning| warning["code"].clone())
        .collect()
}

fn policy(name: &str, selector: &str, placement: &str) -> String {
    format!(
        "\n---\n{{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {{name: {name}}}, spec: {{resourceSelectors: [{selector}], placement: {{{placement}}}}}}}\n"
    )
}

/// Each rule's object, after its plaintext overriders.
fn overridden(object: &Value, policy: &Value) -> Vec<Value> {
    let apply = |rule: &Value| {
        let mut object = object.clone();
        let patch: json_patch::Patch =
            serde_json::from_str(&rule["overriders"]["plaintext"].to_string().replace("\"operator\"", "\"op\""))
                .unwrap();
        json_patch::patch(&mut object, &patch).unwrap();
        object
    };
    policy["spec"]["overrideRules"].as_array().unwrap().iter().map(apply).collect()
}

#[test]
fn shares_follow_the_weights_and_carry_their_resources() {
    let web = run("plan -f examples/manifests/shop.yaml --clusters ams=2,fra=1 -o json").json()["objects"][0].take();
    assert_eq!(column(&web, "replicas"), json!([4, 2]));
    assert_eq!(column(&web, "resources"), json!([{"cpu": "1", "memory": "1Gi"}, {"cpu": "500m", "memory": "512Mi"}]));
    assert_eq!((&web["dependencies"][0]["name"], &web["tieDependsOnUid"]), (&json!("web"), &json!(false)));
}

#[test]
fn a_tie_is_pointed_out_unless_the_uid_settles_it() {
    let odd = |metadata: &str| {
        format!("{{apiVersion: apps/v1, kind: Deployment, metadata: {{{metadata}}}, spec: {{replicas: 3}}}}")
    };
    assert!(plan(&odd(""), "--clusters a,b").ok().contains("UID"));
    let settled = plan(&odd("uid: b"), "--clusters a,b -o json").json()["objects"][0].take();
    assert_eq!((column(&settled, "replicas"), &settled["tieDependsOnUid"]), (json!([1, 2]), &json!(false)));
}

#[test]
fn the_closest_policy_in_the_input_gives_the_weights() {
    let shop = read("examples/manifests/shop.yaml");
    let deployments = "{apiVersion: apps/v1, kind: Deployment}";
    let weighted = "replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [a, b]}, weight: 1}, {targetCluster: {clusterNames: [c]}, weight: 4}]}}";
    let copies = policy("copies", deployments, "clusterAffinity: {clusterNames: [a, b]}");
    let shares =
        |policies: String| column(&plan(&format!("{shop}{policies}"), "-o json").json()["objects"][0], "replicas");
    assert_eq!(shares(copies.clone()), json!([6, 6]));
    assert_eq!(
        shares(copies.clone() + &policy("named", "{apiVersion: apps/v1, kind: Deployment, name: web}", weighted)),
        json!([1, 1, 4])
    );
    assert!(warnings(&format!("{shop}{copies}"), "").is_empty());

    plan(
        &(shop.clone()
            + &policy("p", deployments, "replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}")),
        "",
    )
    .fails(1, "give the weights with --clusters");
    plan(&shop, "").fails(2, "--clusters");
}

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
        assert_eq!(warnings(&hazard, "--clusters a,b"), [code]);
        assert!(warnings(&harmless, "--clusters a,b").is_empty(), "{code}");
        assert!(plan(&hazard, "--clusters a,b --strict").fails(1, "1 warning").stdout.contains("remedy"));
        plan(&harmless, "--clusters a,b --strict").ok();
    }
    let one_copy = "clusterAffinity: {clusterNames: [a, b]}, replicaScheduling: {}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]";
    assert!(
        warnings(&(kudu + &policy("p", "{apiVersion: kuduoperator.cluster/v1, kind: KuduCluster}", one_copy)), "")
            .is_empty()
    );
}

#[test]
fn overrides_give_an_indexed_job_disjoint_ranges_in_every_container() {
    let containers = json!([{"name": "a"}, {"name": "b", "env": [{"name": "X"}]}, {"name": "c", "env": [{"name": "JOB_COMPLETION_INDEX_OFFSET", "value": "0"}]}]);
    let spec = json!({"completionMode": "Indexed", "completions": 800, "parallelism": 4, "template": {"spec": {"initContainers": [{"name": "i"}], "containers": containers}}});
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "sweep"}, "spec": spec});
    let policy = plan(&job.to_string(), "--clusters ams,fra --overrides -o json").json();
    for (at, (member, offset)) in overridden(&job, &policy).iter().zip(["0", "400"]).enumerate() {
        assert_eq!(member["spec"]["completions"], 400);
        assert_eq!(
            policy["spec"]["overrideRules"][at]["overriders"]["annotationsOverrider"][0]["value"],
            json!({"dragoman/index-offset": offset})
        );
        assert_eq!(
            member
                .to_string()
                .matches(&json!({"name": "JOB_COMPLETION_INDEX_OFFSET", "value": offset}).to_string())
                .count(),
            4
        );
    }
}

#[test]
fn no_ranges_are_printed_while_the_uid_decides_which_clusters_run_the_job() {
    let job = read("examples/manifests/sweep.yaml").replace("parallelism: 100", "parallelism: 2");
    assert_eq!(plan(&job, "--clusters a,b,c --overrides").fails(1, "depends on its UID").stdout, "");
}

#[test]
fn a_budget_is_shared_out_and_a_member_that_cannot_be_drained_is_named() {
    let shares = |limit: &str| {
        let ran = plan(
            &read("examples/manifests/shop.yaml").replace("minAvailable: 4", limit),
            "--clusters ams=2,fra=1 --overrides -o json",
        );
        let stuck = ran.stderr.contains("fra could not be drained");
        (
            overridden(&json!({"spec": {}}), &ran.json())
                .iter()
                .map(|budget| budget["spec"].clone())
                .collect::<Value>(),
            stuck,
        )
    };
    assert_eq!(shares("minAvailable: 4"), (json!([{"minAvailable": 3}, {"minAvailable": 1}]), false));
    assert_eq!(shares("minAvailable: 5"), (json!([{"minAvailable": 3}, {"minAvailable": 2}]), true));
    assert_eq!(shares("maxUnavailable: 1"), (json!([{"maxUnavailable": 1}, {"maxUnavailable": 0}]), true));
}

#[test]
fn the_printed_overrides_clear_the_warnings() {
    let input = read("examples/manifests/shop.yaml") + "---\n" + &read("examples/manifests/sweep.yaml");
    let overrides = plan(&input, "--clusters a,b --overrides").ok();
    assert_eq!(warnings(&input, "--clusters a,b").len(), 2);
    plan(&format!("{input}---\n{overrides}"), "--clusters a,b --strict").ok();
}

#[test]
fn a_deployment_gets_the_fleets_worst_case() {
    let worst = |strategy: &str| {
        let deployment =
            format!("{{apiVersion: apps/v1, kind: Deployment, spec: {{replicas: 9, strategy: {{{strategy}}}}}}}");
        let rollout = plan(&deployment, "--clusters a,b,c --rollout -o json").json()["objects"][0]["rollout"].take();
        json!([rollout["mostAtOnce"], rollout["fewestAvailable"]])
    };
    assert_eq!(
        [worst(""), worst("rollingUpdate: {maxSurge: 0, maxUnavailable: 2}"), worst("type: Recreate")],
        [json!([12, 9]), json!([9, 3]), json!([9, 0])]
    );
}

#[test]
fn rollouts_go_as_their_transcripts_say() {
    for (name, bounds) in [
        ("surge", "maxSurge: 1, maxUnavailable: 0"),
        ("no-surge", "maxSurge: 0, maxUnavailable: 2"),
        ("percent", "maxSurge: 50%, maxUnavailable: 25%"),
    ] {
        let machines = format!(
            "{{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, metadata: {{name: workers}}, spec: {{replicas: 6, strategy: {{rollingUpdate: {{{bounds}}}}}}}}}"
        );
        assert_golden(
            &format!("tests/golden/rollout-{name}.txt"),
            &plan(&machines, "--clusters ams=2,fra=1 --rollout").ok(),
        );
    }
}

#[test]
fn a_huge_fleet_is_planned_without_walking_it() {
    let machines = read("examples/manifests/machines.yaml").replace("replicas: 6", "replicas: 2147483647");
    assert!(plan(&machines, "--clusters a=4294967295,b=1 --rollout").ok().contains("and so on"));
}
