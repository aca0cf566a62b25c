//! How a draft judges an object.

use super::*;

#[test]
fn good_counts_do_not_outweigh_a_ready_condition_that_is_false() {
    answers(
        &of_status(&[], "readyReplicas: COUNT, conditions: CONDITIONS"),
        "spec: {replicas: 2}, status: {readyReplicas: 2}",
        "object: {metadata: {generation: 2}, spec: {replicas: 4}, status: {readyReplicas: 3}}, expect: {healthy: true}
         object: {spec: {replicas: 4}, status: {readyReplicas: 3}}, expect: {healthy: false}
         object: {metadata: {generation: 2}, spec: {replicas: 4}, status: {readyReplicas: 1}}, expect: {healthy: false}
         object: {spec: {replicas: 4}, status: {readyReplicas: 4, conditions: [{type: Ready, status: 'False'}]}}, expect: {healthy: false}",
    );
}

#[test]
fn health_comes_from_the_printed_conditions() {
    let printed =
        |name: &str| of_status(&[&format!(".status.conditions[?(@.type=='{name}')].status")], "conditions: CONDITIONS");
    let case = |name, state, healthy| {
        format!(
            "object: {{status: {{conditions: [{{type: {name}, status: '{state}'}}]}}}}, expect: {{healthy: {healthy}}}\n"
        )
    };
    answers(
        &printed("AllNodesReady"),
        "status: {conditions: [{type: AllNodesReady, status: 'True'}]}",
        &(case("AllNodesReady", "True", true) + &case("AllNodesReady", "Unknown", false)),
    );
    answers(
        &printed("Succeeded"),
        "status: {conditions: [{type: Succeeded, status: 'True'}]}",
        &(case("Succeeded", "Unknown", true) + &case("Succeeded", "False", false)),
    );
}

#[test]
fn a_phase_is_judged_and_merged_by_the_usual_names() {
    answers(
        &of_status(&[".status.phase"], "phase: TEXT"),
        "status: {phase: Running}",
        "object: {status: {phase: Succeeded}}, expect: {healthy: true}
         object: {status: {phase: CreateFailed}}, expect: {healthy: false}
         object: {status: {phase: initializing}}, expect: {healthy: false}
         members: {a: {phase: Running}, b: {phase: error}, c: null}, expect: {status: {phase: error}}
         members: {a: {phase: Succeeded}, b: {phase: Running}}, expect: {status: {phase: Running}}
         members: {a: {phase: Running}, b: null}, expect: {status: {phase: null}}",
    );
}

#[test]
fn a_stage_is_a_phase() {
    answers(
        &of_status(
            &[],
            "stage: {type: string, enum: [initialization, started, finished, error]}, conditions: CONDITIONS",
        ),
        "status: {stage: started}",
        "object: {status: {stage: started}}, expect: {healthy: true}
         object: {status: {stage: error}}, expect: {healthy: false}
         object: {status: {stage: initialization}}, expect: {healthy: false}
         members: {a: {stage: finished}, b: {stage: error}}, expect: {status: {stage: error}}
         members: {a: {stage: finished}, b: {stage: started}}, expect: {status: {stage: started}}",
    );
}

#[test]
fn a_kind_that_works_without_a_status_is_not_judged() {
    let version = of_status(&[".status.conditions[?(@.type=='Ready')].status"], "conditions: CONDITIONS");
    let text = answers(&version, "spec: {replicas: 2}", "object: {spec: {replicas: 3}}, expect: {replicas: 3}");
    assert_eq!(profile(&text)["skip"], json!(["InterpretHealth"]));
}

#[test]
fn an_object_that_does_not_serve_teaches_nothing() {
    answers(
        &of_status(&[".status.phase"], "phase: TEXT"),
        "status: {phase: Serving}
         status: {phase: Pending}
         metadata: {name: only-named}
         metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}, status: {phase: Draining}",
        "object: {status: {phase: Serving}}, expect: {healthy: true}
         object: {status: {phase: Ready}}, expect: {healthy: true}
         object: {status: {phase: Pending}}, expect: {healthy: false}
         object: {status: {phase: Draining}}, expect: {healthy: false}",
    );
}

#[test]
fn an_update_that_takes_a_replica_away_is_healthy_although_the_condition_is_false() {
    let status = |ready, available, progressing| {
        let conditions =
            format!("[{{type: Available, status: '{available}'}}, {{type: Progressing, status: '{progressing}'}}]");
        format!("spec: {{replicas: 4}}, status: {{readyReplicas: {ready}, conditions: {conditions}}}")
    };
    let cases = [(2, 3, "True", true), (1, 3, "True", false), (2, 1, "True", false), (2, 4, "False", false)].map(
        |(generation, ready, progressing, healthy)| {
            let object = status(ready, "False", progressing);
            format!("object: {{metadata: {{generation: {generation}}}, {object}}}, expect: {{healthy: {healthy}}}\n")
        },
    );
    answers(
        &of_status(&[], "readyReplicas: COUNT, conditions: CONDITIONS"),
        &status(4, "True", "False"),
        &cases.concat(),
    );
}

fn verdicts(cases: &[(u32, &str, bool)]) -> String {
    let case = |(generation, status, healthy): &(u32, &str, bool)| {
        let object = format!("{{metadata: {{generation: {generation}}}, spec: {{replicas: 4}}, status: {{{status}}}}}");
        format!("object: {object}, expect: {{healthy: {healthy}}}\n")
    };
    cases.iter().map(case).collect()
}

fn conditions(states: &str) -> String {
    let each = states.split(' ').filter_map(|state| state.split_once('='));
    let each: Vec<_> = each.map(|(name, state)| format!("{{type: {name}, status: '{state}'}}")).collect();
    format!("conditions: [{}]", each.join(", "))
}

#[test]
fn a_phase_that_says_update_is_healthy_only_after_a_change_and_a_job_in_progress_always() {
    answers(
        &of_status(&[], "phase: {type: string, enum: [Progressing, Ready, Paused, UpdateFailed]}"),
        "status: {phase: Ready}",
        &verdicts(&[
            (1, "phase: Progressing", false),
            (2, "phase: Progressing", true),
            (2, "phase: UpdateFailed", false),
            (1, "phase: Paused", true),
        ]),
    );
    answers(
        &of_status(&[], "phase: {type: string, enum: [ReadyToStart, InProgress, Completed]}"),
        "status: {phase: Completed}",
        &verdicts(&[(1, "phase: InProgress", true), (1, "phase: ReadyToStart", false)]),
    );
    answers(
        &of_status(&[], "health: TEXT"),
        "status: {health: green}",
        &verdicts(&[(1, "health: yellow", true), (1, "health: red", false)]),
    );
}

#[test]
fn conditions_of_other_names_are_learnt_and_one_that_says_error_outweighs_them() {
    let working = conditions("Deployed=True Error=False Draining=False");
    answers(
        &of_status(&[], "conditions: CONDITIONS"),
        &format!("status: {{{working}}}"),
        &(verdicts(&[
            (1, &conditions("Deployed=True"), true),
            (1, &conditions("Deployed=Unknown"), false),
            (1, &conditions("Deployed=True Error=True"), false),
        ]) + &format!(
            "members: {{a: {{{}}}, b: {{{}}}}}, expect: {{status: {{{1}}}}}",
            conditions("Draining=False"),
            conditions("Draining=True")
        )),
    );
}

#[test]
fn a_kind_with_conditions_for_each_parent_is_judged_by_those_of_its_generation() {
    let parents = |states: &[&str]| {
        let entries: Vec<_> = states.iter().map(|states| format!("{{{}}}", conditions(states))).collect();
        format!("parents: [{}]", entries.join(", "))
    };
    let former = parents(&["Accepted=True", "Accepted=False"]).replace("'False'", "'False', observedGeneration: 1");
    let updated = former.replace("'True'", "'True', observedGeneration: 2");
    answers(
        &of_status(&[], "parents: {type: array, items: {FIELDS: {name: TEXT, conditions: CONDITIONS}}}").replace(
            "CONDITIONS",
            "{type: array, items: {FIELDS: {type: TEXT, status: TEXT, observedGeneration: COUNT}}}",
        ),
        &format!("metadata: {{generation: 1}}, status: {{{}}}", parents(&["Accepted=True ResolvedRefs=True"])),
        &verdicts(&[
            (1, &parents(&["Accepted=True"]), true),
            (1, &parents(&[]), false),
            (1, &parents(&["Accepted=True ResolvedRefs=False"]), false),
            (1, &former, false),
            (2, &updated, true),
        ]),
    );
}

#[test]
fn a_ready_condition_does_not_outweigh_pods_of_which_none_serves() {
    let ready = conditions("Ready=True");
    answers(
        &of_status(&[], "replicas: COUNT, readyReplicas: COUNT, conditions: CONDITIONS"),
        &format!("status: {{replicas: 2, readyReplicas: 2, {ready}}}"),
        &verdicts(&[
            (1, &format!("replicas: 4, {ready}"), false),
            (1, &format!("replicas: 4, readyReplicas: 1, {ready}"), true),
        ]),
    );
    answers(
        &of_status(&[".status.pods"], "pods: TEXT, conditions: CONDITIONS").replace("Status", "Ready"),
        &format!("status: {{pods: 2/2, {ready}}}"),
        &verdicts(&[(1, &format!("pods: 0/4, {ready}"), false), (1, &format!("pods: 0/0, {ready}"), true)]),
    );
}

#[test]
fn a_flag_says_whether_it_serves_and_the_member_that_does_not_says_why() {
    answers(
        &of_status(&[], "readyToUse: {type: boolean}, message: TEXT"),
        "status: {readyToUse: true}",
        &(verdicts(&[(1, "readyToUse: true", true), (1, "readyToUse: false", false)])
            + "members: {a: {readyToUse: true, message: fine}, b: {readyToUse: false, message: full}}, expect: {status: {readyToUse: false, message: full}}"),
    );
}

#[test]
fn a_spec_that_asks_for_a_stop_holds_it_unless_working_objects_ask_the_same() {
    let fields = "paused: {type: boolean}, shutdown: {type: boolean}, runPolicy: {FIELDS: {suspend: {type: boolean}}},
        running: {type: boolean}, stop: {type: string, enum: ['yes', 'no']},
        desiredState: {type: string, enum: [Running, Stopped]}, failureStrategy: {type: string, enum: [Stopped]}, image: TEXT";
    answers(
        &of_status(&[], "conditions: CONDITIONS").replace("image: TEXT", fields),
        &format!("spec: {{paused: true}}, status: {{{}}}", conditions("Ready=True")),
        "object: {spec: {desiredState: Stopped}}, expect: {healthy: true}
         object: {spec: {runPolicy: {suspend: true}}}, expect: {healthy: true}
         object: {spec: {shutdown: true}}, expect: {healthy: true}
         object: {spec: {running: false}}, expect: {healthy: true}
         object: {spec: {stop: 'yes'}}, expect: {healthy: true}
         object: {spec: {desiredState: Running, paused: true, running: true, stop: 'no', failureStrategy: Stopped}}, expect: {healthy: false}",
    );
}

#[test]
fn completed_is_a_jobs_end_only_where_no_pod_is_left() {
    let in_progress = |is_a_job| verdicts(&[(1, "status: InProgress", is_a_job), (2, "status: InProgress", true)]);
    let merged = "members: {a: {status: Completed}, b: {status: Aborted}}, expect: {status: {status: Aborted}}";
    let (version, working) = (of_status(&[], "status: TEXT"), "status: {status: Completed}");
    answers(&version, working, &(in_progress(true) + merged));
    answers(&version, &format!("{working}{}", running(1, "0")), &in_progress(false));
}

#[test]
fn what_was_applied_before_keeps_an_object_healthy_while_it_reconciles() {
    let status = |revision: &str, states| format!("{revision} {}", conditions(states));
    answers(
        &of_status(&[], "lastAppliedRevision: TEXT, conditions: CONDITIONS"),
        &format!("status: {{{}}}", status("lastAppliedRevision: a,", "Ready=True")),
        &verdicts(&[
            (2, &status("lastAppliedRevision: a,", "Ready=Unknown"), true),
            (2, &status("lastAppliedRevision: a,", "Ready=False"), false),
            (2, &status("", "Ready=Unknown"), false),
        ]),
    );
}

#[test]
fn a_condition_of_an_unusual_name_counts_only_where_no_phase_or_counter_says_more() {
    answers(
        &of_status(&[".status.conditions[?(@.type=='AdviceProvided')].status"], "conditions: CONDITIONS"),
        &format!("status: {{{}}}", conditions("AdviceProvided=True")),
        &verdicts(&[(1, &conditions("AdviceProvided=True"), true), (1, &conditions("AdviceProvided=False"), false)]),
    );
    answers(
        &of_status(&[".status.conditions[?(@.type=='Rotated')].status"], "phase: TEXT, conditions: CONDITIONS"),
        &format!("status: {{phase: Ready, {}}}", conditions("Rotated=True")),
        &verdicts(&[(1, &format!("phase: Ready, {}", conditions("Rotated=False")), true)]),
    );
    let status = |ready, states| format!("instances: [{{name: a, readyReplicas: {ready}}}], {}", conditions(states));
    answers(
        &of_status(
            &[],
            "instances: {type: array, items: {FIELDS: {name: TEXT, readyReplicas: COUNT}}}, conditions: CONDITIONS",
        ),
        &format!("status: {{{}}}", status(2, "BackupReady=True")),
        &verdicts(&[(1, &status(1, "BackupReady=False"), true), (1, &status(0, "BackupReady=True"), false)]),
    );
}

#[test]
fn statuses_that_say_little_tell_only_an_object_that_is_not_seen_or_says_that_it_failed() {
    let version =
        of_status(&[], "conditions: {type: array, items: {FIELDS: {type: TEXT, status: TEXT, reason: TEXT}}}");
    let (formed, over) = (conditions("Formed=True"), conditions("Formed=False"));
    let failed = over.replace('}', ", reason: Error}");
    answers(
        &version,
        &format!("status: {{{formed}}}"),
        &verdicts(&[(1, "", false), (1, &over, true), (1, &failed, false)]),
    );
    answers(
        &version,
        &format!("status: {{{formed}}}{}", running(1, "0")),
        &verdicts(&[(1, &formed, true), (1, &over, false)]),
    );
}

#[test]
fn without_a_count_an_update_is_measured_against_what_the_status_reports() {
    let status = |ready, states| format!("members: 4, readyMembers: {ready}, {}", conditions(states));
    answers(
        &of_status(&[], "members: COUNT, readyMembers: COUNT, conditions: CONDITIONS"),
        &format!("status: {{{}}}", status(4, "Available=True Progressing=False")),
        &verdicts(&[
            (2, &status(3, "Available=False Progressing=True"), true),
            (2, &status(2, "Available=False Progressing=True"), false),
        ]),
    );
}

#[test]
fn a_job_that_was_seen_only_while_it_ran_is_healthy_at_its_end() {
    let version = of_status(&[], "phase: TEXT, readyReplicas: COUNT, conditions: CONDITIONS");
    for (working, over) in [(conditions("Ready=True"), conditions("Ready=False")), Default::default()] {
        answers(
            &version,
            &format!("spec: {{replicas: 2}}, status: {{phase: Running, readyReplicas: 2, {working}}}"),
            &verdicts(&[
                (1, &format!("phase: Succeeded, {over}"), true),
                (1, &format!("phase: Running, {over}"), false),
            ]),
        );
    }
}

#[test]
fn being_available_is_enough_for_a_kind_that_also_says_whether_all_is_well() {
    answers(
        &of_status(&[], "conditions: CONDITIONS"),
        &format!("status: {{{}}}", conditions("Ready=True Healthy=True")),
        &verdicts(&[(2, &conditions("Ready=True Healthy=False"), true)]),
    );
    answers(
        &of_status(&[], "health: {FIELDS: {healthy: {type: boolean}, available: {type: boolean}}}"),
        "status: {health: {healthy: true, available: true}}",
        &verdicts(&[(2, "health: {available: true}", true), (2, "health: {healthy: false}", false)]),
    );
}

#[test]
fn a_kind_that_may_have_no_status_before_its_first_run_is_not_judged_by_having_one() {
    let version = of_status(&[], "lastRun: TEXT").replace("image: TEXT", "schedule: TEXT");
    assert_eq!(profile(&answers(&version, "status: {lastRun: monday}", ""))["skip"], json!(["InterpretHealth"]));
}

#[test]
fn a_first_phase_that_comes_back_is_an_update_while_enough_replicas_serve() {
    for phase in ["phase: TEXT", "phase: {type: string, enum: [Initializing, Ready, Failed]}"] {
        answers(
            &of_status(&[], &format!("{phase}, readyReplicas: COUNT")),
            "spec: {replicas: 2}, status: {phase: Ready, readyReplicas: 2}",
            &verdicts(&[
                (2, "phase: Initializing, readyReplicas: 3", true),
                (2, "phase: Initializing, readyReplicas: 1", false),
                (1, "phase: Initializing, readyReplicas: 4", false),
                (2, "phase: Failed, readyReplicas: 4", false),
            ]),
        );
        answers(&of_status(&[], phase), "status: {phase: Ready}", &verdicts(&[(2, "phase: Initializing", false)]));
    }
}

#[test]
fn an_operator_that_says_only_that_it_is_paused_holds_the_object() {
    let draft = |working: &str, cases: &[(&str, bool)]| {
        let cases: String =
            cases.iter().map(|(states, healthy)| verdicts(&[(1, &conditions(states), *healthy)])).collect();
        answers(&of_status(&[], "conditions: CONDITIONS"), &format!("status: {{{}}}", conditions(working)), &cases);
    };
    draft(
        "Ready=True",
        &[
            ("ReconciliationPaused=True", true),
            ("Suspended=True Ready=False", true),
            ("Paused=False Ready=False", false),
        ],
    );
    answers(
        &of_status(&[], "conditions: CONDITIONS"),
        &format!("status: {{{}}}", conditions("Ready=True")),
        &verdicts(&[
            (1, "conditions: [{reason: Odd}]", false),
            (1, "conditions: [{}, {type: Ready, status: 'True'}]", true),
        ]),
    );
    draft("Ready=True BackupsPaused=True", &[("BackupsPaused=True Ready=False", false)]);
}

#[test]
fn an_operator_that_stays_at_work_with_an_error_is_in_no_update() {
    answers(
        &of_status(&[], "state: TEXT, error: TEXT"),
        "status: {state: stable}",
        &verdicts(&[(2, "state: reconciling", true), (2, "state: reconciling, error: no database", false)]),
    );
}

#[test]
fn a_column_tells_that_a_flag_or_a_message_of_one_word_is_the_verdict() {
    answers(
        &of_status(&[".status.generated"], "generated: {type: boolean}").replace("Status", "Rules OK"),
        "status: {generated: true}",
        &verdicts(&[(1, "generated: true", true), (1, "generated: false", false)]),
    );
    let printed = of_status(&[".status.message"], "message: TEXT");
    answers(
        &printed,
        "status: {message: Healthy}",
        &verdicts(&[(1, "message: Healthy", true), (1, "message: No key", false)]),
    );
    answers(&printed, "status: {message: 2 are ready}", &verdicts(&[(1, "message: 3 are ready", true)]));
}

#[test]
fn a_kind_with_a_schedule_and_a_phase_is_healthy_before_its_first_run() {
    answers(
        &of_status(&[], "phase: TEXT").replace("image: TEXT", "schedule: TEXT"),
        "status: {phase: Active}",
        &(verdicts(&[(1, "", true), (1, "phase: Invalid", false)]) + "object: {}, expect: {healthy: true}"),
    );
}

#[test]
fn an_open_spec_may_be_suspended_beside_its_other_ways_to_stop() {
    answers(
        "SCHEMA: {openAPIV3Schema: {FIELDS: {spec: OPAQUE, status: OPAQUE}}}",
        "spec: {paused: false}, status: {phase: Active}",
        "object: {spec: {suspend: true}}, expect: {healthy: true}
         object: {spec: {paused: true}}, expect: {healthy: true}
         object: {spec: {}}, expect: {healthy: false}",
    );
}

#[test]
fn an_update_that_no_phase_names_shows_in_the_updated_replicas() {
    let status =
        |updated, ready| format!("phase: Running, readyReplicas: 3, updatedReplicas: {updated}, {}", conditions(ready));
    answers(
        &of_status(
            &[],
            "phase: {type: string, enum: [Pending, Running]}, readyReplicas: COUNT, updatedReplicas: COUNT, conditions: CONDITIONS",
        ),
        &format!("spec: {{replicas: 3}}, status: {{{}}}", status(3, "Ready=True")),
        &verdicts(&[(2, &status(1, "Ready=False"), true), (2, &status(4, "Ready=False"), false)]),
    );
}

#[test]
fn a_lone_counter_tells_an_update_from_an_outage_whatever_the_condition_says() {
    let status = |ready, states| format!("readyCount: {ready}, {}", conditions(states));
    answers(
        &of_status(&[], "readyCount: COUNT, conditions: CONDITIONS"),
        &format!("spec: {{replicas: 2}}, status: {{{}}}", status(2, "Ready=True")),
        &verdicts(&[
            (2, &status(3, "Ready=False"), true),
            (2, &status(2, "Ready=False"), false),
            (2, &status(4, "Ready=False"), false),
            (1, &status(3, "Ready=False"), false),
            (2, &status(0, "Ready=True"), false),
        ]),
    );
}

#[test]
fn a_first_phase_that_comes_back_is_an_update_while_a_printed_ratio_shows_that_some_pod_serves() {
    answers(
        &of_status(&[".status.phase", ".status.readyMembers"], "phase: TEXT, readyMembers: TEXT"),
        "status: {phase: Running, readyMembers: 3/3}",
        &verdicts(&[
            (2, "phase: Pending, readyMembers: 2/3", true),
            (2, "phase: Pending, readyMembers: 0/3", false),
            (1, "phase: Pending, readyMembers: 2/3", false),
        ]),
    );
}

#[test]
fn replicas_that_are_called_available_do_not_serve_unless_they_are_ready() {
    answers(
        &of_status(&[], "availableReplicas: COUNT, readyReplicas: COUNT"),
        "spec: {replicas: 2}, status: {availableReplicas: 2, readyReplicas: 2}",
        &verdicts(&[
            (1, "availableReplicas: 4, readyReplicas: 0", false),
            (1, "availableReplicas: 0, readyReplicas: 4", true),
        ]),
    );
}

#[test]
fn an_update_that_no_object_showed_is_healthy_where_the_status_names_it() {
    let because = |reason| format!("conditions: [{{type: Ready, status: 'False', reason: {reason}}}]");
    answers(
        &of_status(&[], "conditions: CONDITIONS"),
        &format!("status: {{{}}}", conditions("Ready=True")),
        &verdicts(&[
            (2, &because("Updating"), true),
            (2, &because("Unavailable"), false),
            (2, &conditions("Ready=True Reconciling=True"), true),
            (2, &conditions("Ready=True Stalled=True"), false),
        ]),
    );
}

#[test]
fn a_valid_object_with_a_warning_is_healthy() {
    let cases = verdicts(&[(1, "state: Warning", true), (1, "state: Invalid", false)]);
    answers(&of_status(&[], "state: TEXT"), "status: {state: Valid}", &cases);
}

#[test]
fn a_kind_of_one_pod_may_be_stopped_by_an_annotation() {
    answers(
        &of_status(&[], "conditions: CONDITIONS").replace("replicas: COUNT, ", ""),
        &format!("status: {{{}}}{}", conditions("Ready=True"), running(1, "0")),
        "object: {metadata: {annotations: {example.org/stopped: monday}}}, expect: {healthy: true}
         object: {metadata: {annotations: {example.org/owner: ann}}}, expect: {healthy: false}",
    );
}
