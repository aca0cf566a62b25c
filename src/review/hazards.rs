//! Faults that no answer of an interpreter can prevent. `docs/hazards.md` says why, from Karmada's source.

use super::warning::{Code, Warning};
use crate::{Handler, Object, rules::dependencies::Dependency};

/// Where custom jobs say when their controller is to delete them.
const TIMES_TO_LIVE: [&str; 5] = [
    "spec.ttlSecondsAfterFinished",
    "spec.runPolicy.ttlSecondsAfterFinished",
    "spec.completionPolicy.ttlSecondsAfterFinished",
    "spec.timeToLiveSeconds",
    "spec.ttlStrategy",
];
/// Where workloads say what becomes of their pods' claims.
const CLAIM_RETENTIONS: [&str; 2] =
    ["spec.persistentVolumeClaimRetentionPolicy", "spec.leaderWorkerTemplate.persistentVolumeClaimRetentionPolicy"];

/// For a divided workload whose deletion destroys what scaling it to 0 would spare.
pub(crate) fn state_lost(handler: &Handler, workload: &Object<'_>) -> Option<Warning> {
    let loses_claims = CLAIM_RETENTIONS.map(|path| workload.at(path)).iter().any(|policy| {
        policy.get("whenDeleted").as_str() == Some("Delete") && policy.get("whenScaled").as_str() != Some("Delete")
    });
    let state = match handler.name().as_str() {
        "Fleet.agones.dev" => "its live games",
        _ if loses_claims => "its pods' claims",
        _ => return None,
    };
    let message = format!("when it is divided, a member whose share falls to 0 loses its copy with {state}");
    Some(Warning::new(Code::StateLost, message))
}

pub(crate) fn runs_again(handler: &Handler, job: &Object<'_>) -> Option<Warning> {
    // Karmada takes a native Job's time to live off its copies, and a RayJob's is that of its cluster.
    let is_safe = ["Job.batch", "RayJob.ray.io"].contains(&handler.name().as_str());
    let field = TIMES_TO_LIVE.into_iter().find(|path| !is_safe && job.at(path).exists())?;
    let message = format!("its member deletes it after {field}, and Karmada then creates it and it runs again");
    Some(Warning::new(Code::RunsAgain, message))
}

/// For a dependency that the controller looks for only once. It is `called` so in the message.
pub(crate) fn arrives_late(handler: &Handler, dependency: &Dependency, called: &str) -> Option<Warning> {
    let is_fatal = match handler.name().as_str() {
        "PipelineRun.tekton.dev" => dependency.group() == "tekton.dev" || dependency.kind == "ServiceAccount",
        "Workflow.argoproj.io" => dependency.kind == "WorkflowTemplate",
        _ => false,
    };
    let message = || format!("it fails for good if {called} only follows it, and reaches a member a moment later");
    is_fatal.then(|| Warning::new(Code::DependencyLate, message()))
}

/// For an object that is usually another's dependency, and that no policy has claimed.
pub(crate) fn second_step(handler: &Handler, dependency: &Dependency) -> Option<Warning> {
    let usually_follows = handler.group == "source.toolkit.fluxcd.io"
        || ["TriggerAuthentication.keda.sh", "Issuer.cert-manager.io", "SecretStore.external-secrets.io"]
            .contains(&handler.name().as_str());
    usually_follows.then(|| {
        let message = format!("if this only follows another object, {dependency} does not follow with it");
        Warning::new(Code::DependencyNotFollowing, message)
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRequest;

    #[test]
    fn admission_warns_of_each_hazard_and_of_nothing_that_only_looks_like_one() {
        let retention = |scaled| {
            format!("spec: {{persistentVolumeClaimRetentionPolicy: {{whenDeleted: Delete, whenScaled: {scaled}}}}}")
        };
        let token = "spec: {secretTargetRef: [{name: token}]}";
        let claimed = format!("{{metadata: {{labels: {{propagationpolicy.karmada.io/permanent-id: a}}}}, {token}}}");
        for (kind, harmful, harmless, words) in [
            ("apps/v1/StatefulSet", retention("Retain").as_str(), retention("Delete").as_str(), "its pods' claims"),
            ("jobset.x-k8s.io/v1alpha2/JobSet", "spec: {ttlSecondsAfterFinished: 0}", "spec: {}", "runs again"),
            (
                "tekton.dev/v1/PipelineRun",
                "spec: {pipelineRef: {name: a}}",
                "spec: {pipelineSpec: {}}",
                "Pipeline/a only follows",
            ),
            ("keda.sh/v1alpha1/TriggerAuthentication", token, &claimed, "Secret/token does not follow"),
        ] {
            let (api_version, kind) = kind.rsplit_once('/').unwrap();
            let warns = |body| TestRequest::new(api_version, kind, body).warnings().contains(words);
            assert!(warns(harmful) && !warns(harmless), "{kind}");
        }
    }
}
