use serde_json::json;

use super::plan;
use crate::command::{assert_golden, read};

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
