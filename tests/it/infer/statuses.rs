//! How a draft adds the members' statuses up.

use super::*;

#[test]
fn status_rules_follow_from_names_and_types() {
    let time = json!({"type": "string", "format": "date-time"});
    let fields = json!({"conditions": null, "observedGeneration": {"type": "string"}, "startTime": time, "lastSync": time, "port": {"type": "integer"}, "maxSize": {"type": "integer"}, "phase": {"enum": ["Running", "Pending", "Failed"]}});
    let expected = json!({
        "sum": ["readyReplicas", "size"],
        "earliest": "startTime",
        "latest": "lastSync",
        "same": ["maxSize", "port", "selector"],
        "worst": {"phase": ["Failed", "Pending", "Running"]},
        "conditions": false,
        "observedGeneration": "string",
    });
    assert_eq!(inferred(&with_fields("status", fields))["status"], expected);
}

#[test]
fn counters_add_up_inside_nested_objects() {
    let member = "{proxy: {ready: 1, port: 80}, roles: {worker: {active: 2}}}";
    answers(
        &of_status(
            &[],
            "proxy: {FIELDS: {ready: COUNT, port: COUNT}}, roles: {type: object, additionalProperties: {FIELDS: {active: COUNT}}}",
        ),
        "",
        &format!(
            "members: {{a: {member}, b: {member}}}, expect: {{status: {{proxy: {{ready: 2, port: 80}}, roles: {{worker: {{active: 4}}}}}}}}"
        ),
    );
}

#[test]
fn a_state_within_an_object_and_an_error_show_from_the_member_that_has_them() {
    answers(
        &of_status(&[], "release: {FIELDS: {state: TEXT, revision: TEXT}}, error: TEXT"),
        "status: {release: {state: deployed}}",
        "members: {a: {release: {state: deployed}}, b: {release: {state: failed}, error: full}}, expect: {status: {release: {state: failed}, error: full}}
         members: {a: {release: {state: deployed}}, b: {release: {state: deployed}}}, expect: {status: {error: null}}
         object: {status: {release: {state: failed}}}, expect: {healthy: false}",
    );
}
