//! SparkApplication, as the Spark operator 2.5 runs it.

mod references;
mod role;

use self::role::Role;
use crate::{Combine, Handler, Health, Keep, Object, Patch, Result, Status, StatusRules};

/// From worst to best.
#[rustfmt::skip]
const STATES: [&str; 14] = [
    "FAILED", "SUBMISSION_FAILED", "FAILING", "INVALIDATING", "UNKNOWN", "SUSPENDING", "SUSPENDED", "RESUMING",
    "PENDING_RERUN", "", "SUBMITTED", "RUNNING", "SUCCEEDING", "COMPLETED",
];

pub(super) fn handler() -> Handler {
    let state = Combine::WorstOr(STATES.map(Into::into).into(), "".into());
    let status = StatusRules::default()
        .within("applicationState", StatusRules::default().with(state, &["state"]))
        .following("applicationState.state", &["applicationState", "driverInfo", "sparkApplicationId", "submissionID"])
        .with(Combine::Sum32, &["executionAttempts", "submissionAttempts"])
        .with(Combine::Union, &["executorState"])
        .with(Combine::Latest, &["lastSubmissionAttemptTime"])
        .with(Combine::Completed, &["terminationTime"])
        .copying_lone_member()
        .finished_by(|_, _, status| {
            // The schema requires it.
            status.entry("driverInfo").or_insert(Status::new().into());
            Ok(())
        });
    Handler::new("sparkoperator.k8s.io", &["v1beta2"], "SparkApplication")
        .interpret_component(|application| Role::both(application).into_iter().map(Role::component).collect())
        .interpret_dependency(references::add)
        .retain(retain)
        .status(status)
        .interpret_health(health)
}

/// On admitting it, Kueue writes into the roles, and moves the shared node selector there.
fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    if !desired.label("kueue.x-k8s.io/queue-name").exists() || observed.at("spec.suspend").bool()? != Some(false) {
        return Ok(());
    }
    patch.because("Kueue has admitted it").keep("spec.nodeSelector", Keep::Exactly, desired, observed)?;
    for role in ["driver", "executor"] {
        for key in ["labels", "annotations", "nodeSelector", "tolerations", "template"] {
            patch.keep(&format!("spec.{role}.{key}"), Keep::Exactly, desired, observed)?;
        }
    }
    Ok(())
}

/// This follows sparkapplication/controller.go. SUBMITTED means that the driver is pending.
fn health(application: &Object<'_>) -> Result<Health> {
    let of_state =
        |state| Health::new(matches!(state, "RUNNING" | "SUCCEEDING" | "COMPLETED"), format!("it is {state}"));
    let state = application.at("status.applicationState.state").name()?;
    Ok(Health::suspended(application).or(state.map(of_state)).unwrap_or_else(Health::no_status))
}
