use super::{Consequence::Gap, DIVIDED, Dump, HALVES};

#[test]
fn a_fleet_is_warned_of_losing_its_games_only_where_it_is_divided() {
    let warnings = |binding: &str| {
        Dump::default().with("agones.dev/v1/Fleet", "spec: {replicas: 6}", binding).says(Gap, "live games").len()
    };
    assert_eq!(warnings(&format!("replicas: 6, {DIVIDED}, {HALVES}")), 1);
    assert_eq!(warnings("replicas: 6, clusters: [{name: ams, replicas: 6}, {name: fra, replicas: 6}]"), 0);
}

#[test]
fn a_run_is_warned_of_its_pipeline_until_that_has_been_placed_in_its_clusters() {
    let warnings = |clusters: &str| {
        let binding = "propagateDeps: true, clusters: [{name: ams}]";
        let run = Dump::default().with("tekton.dev/v1/PipelineRun", "spec: {pipelineRef: {name: build}}", binding);
        run.with_named("tekton.dev/v1/Pipeline", "build", "spec: {}", clusters).says(Gap, "fails for good").len()
    };
    assert_eq!(warnings("requiredBy: [{name: x-pipelinerun, namespace: shop, clusters: [{name: ams}]}]"), 1);
    assert_eq!(warnings("clusters: [{name: fra}]"), 1);
    assert_eq!(warnings("clusters: [{name: ams}, {name: fra}]"), 0);
}

#[test]
fn a_job_set_with_a_time_to_live_is_warned_of_running_again() {
    let kind = "jobset.x-k8s.io/v1alpha2/JobSet";
    let warnings = |spec| Dump::default().with(kind, spec, "clusters: [{name: ams}]").says(Gap, "runs again").len();
    assert_eq!((warnings("spec: {ttlSecondsAfterFinished: 5}"), warnings("spec: {}")), (1, 0));
}
