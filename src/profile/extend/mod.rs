//! Profiles with `extend: true`, which add to whatever answers for their kinds.
//!
//! Where that is a profile, the two are merged as they were written. Where it is code, each operation is layered.

mod layered;
mod merged;
mod status;

use super::compile::Compiled;
use crate::{
    Handler, Registry,
    gvk::Gvk,
    handler::Origin,
    input::{Fault, Parsed},
    json::Path,
};

pub(super) fn extend(registry: &mut Registry, extension: &Compiled, parsed: &Parsed) -> Result<(), Fault> {
    for mut target in extension.profile.target.handlers() {
        let file = parsed.file.to_string();
        target.origin = Origin::File(file.clone());
        for base in bases(registry, &target) {
            let mut handler = match base.profile.clone() {
                Some(profile) => merged::extend(base, &profile, parsed)?,
                None => layered::extend(base, extension, &parsed.value).map_err(|mistake| mistake.located(parsed))?,
            };
            if handler.origin != target.origin {
                handler.extensions.push(file.clone());
            }
            registry.replace(handler).map_err(|error| parsed.fault_at(&Path::dotted("components"), error))?;
        }
    }
    Ok(())
}

/// The handlers that answer at the target's versions, each narrowed to those. The target stands in where none does.
fn bases(registry: &Registry, target: &Handler) -> Vec<Handler> {
    let mut bases: Vec<_> = registry.overlapping(target).cloned().collect();
    if bases.is_empty() {
        return vec![target.clone()];
    }
    if target.versions.is_empty() {
        // A handler for every version displaces those for one, so it goes back in first.
        bases.sort_by_key(|base| !base.versions.is_empty());
        return bases;
    }
    let at_version = |version: &String| {
        let mut base =
            registry.find(Gvk { group: &target.group, version, kind: &target.kind }).unwrap_or(target).clone();
        base.versions = vec![version.clone()];
        base
    };
    target.versions.iter().map(at_version).collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        Health, Operation, Registry,
        input::Source,
        profile::overlay,
        testing::{KARMADA, TestRequest, yaml},
    };

    const DEPLOYMENT: &str = "{group: apps, kind: Deployment}";
    const ROLLOUT: &str = "{group: argoproj.io, kind: Rollout}";
    const POD: &str = "{spec: {serviceAccountName: robot, containers: [{resources: {requests: {cpu: 1}}}]}}";

    fn extension(target: &str, keys: &str) -> Source {
        Source::new(
            "p.yaml",
            format!("{{apiVersion: dragoman/v1alpha1, kind: Profile, extend: true, target: {target}, {keys}}}"),
        )
    }

    /// A native kind and a built-in profile, each extended by `keys`.
    fn extended(keys: &str, body: &str) -> [TestRequest; 2] {
        [("apps/v1", "Deployment", DEPLOYMENT), ("argoproj.io/v1alpha1", "Rollout", ROLLOUT)].map(
            |(api_version, kind, target)| {
                TestRequest::new(api_version, kind, body).with_profiles(&[extension(target, keys)])
            },
        )
    }

    #[test]
    fn one_retain_line_leaves_every_other_answer_of_every_kind_as_it_was() {
        let before = Registry::builtin().unwrap();
        let body = format!(
            "{{spec: {{replicas: 2, template: {POD}}}, status: {{phase: Healthy, updatedReplicas: 2, availableReplicas: 2}}}}"
        );
        for handler in before.handlers() {
            let version = handler.versions.first().map_or("v1", String::as_str);
            let plain =
                TestRequest::new(format!("{}/{version}", handler.group).trim_start_matches('/'), &handler.kind, &body)
                    .with("replicas", "0")
                    .members(&["{replicas: 1}"]);
            let target = format!("{{group: '{}', kind: {}}}", handler.group, handler.kind);
            let extended = plain.with_profiles(&[extension(&target, "retain: [extra]")]);
            assert_eq!(extended.retained("extra: 1")["extra"], 1);
            for operation in Operation::ALL.map(Operation::as_str).into_iter().filter(|name| *name != "Retain") {
                assert_eq!(extended.response(operation), plain.response(operation), "{target} {operation}");
            }
        }
    }

    #[test]
    fn lists_add_up() {
        let keys = "retain: [spec.extra], retainManagers: tuner, references: [{path: spec.token, kind: Secret}], \
                    podTemplate: spec.helper, status: {sum: [widgets]}";
        let helper = "{spec: {containers: [{resources: {requests: {memory: 1Gi}}}]}}";
        let labels = "{resourcetemplate.karmada.io/retain-replicas: 'true'}";
        let body = format!(
            "{{metadata: {{labels: {labels}}}, spec: {{replicas: 2, token: t, template: {POD}, helper: {helper}}}, status: {{widgets: 4, replicas: 1}}}}"
        );
        for workload in extended(keys, &body) {
            assert_eq!(workload.dependencies(), ["Secret/t", "ServiceAccount/robot"]);
            let needs = workload.answer("InterpretReplica")["replicaRequirements"].take();
            assert_eq!(needs, yaml("resourceRequest: {cpu: '1', memory: 1Gi}"));
            let managers = [(KARMADA, "spec: {replicas: {}, extra: {}}"), ("tuner", "spec: {tuned: {}}")];
            let spec = workload.retained_from("spec: {replicas: 7, extra: 1, tuned: 2}", &managers)["spec"].take();
            assert_eq!([&spec["replicas"], &spec["extra"], &spec["tuned"]], [7, 1, 2]);
            let member = workload.reflected().to_string();
            let status = workload.aggregated(&[&member, &member]);
            assert_eq!([&status["widgets"], &status["replicas"]], [8, 2]);
        }
    }

    #[test]
    fn a_condition_that_is_named_joins_a_jobs_own_and_a_part_of_the_work_is_not_complete() {
        let job = TestRequest::new("batch/v1", "Job", "spec: {completions: 10}");
        let says = |name| format!("{{type: {name}, status: 'True'}}");
        let member = format!("{{completions: 4, succeeded: 4, conditions: [{}, {}]}}", says("Complete"), says("Foo"));
        let types = |job: TestRequest| {
            let conditions = job.aggregated(&[&member])["conditions"].as_array().cloned().unwrap_or_default();
            conditions.iter().map(|condition| condition["type"].clone()).collect::<Vec<_>>()
        };
        let source = extension("{group: batch, kind: Job}", "status: {badWhenTrue: [Foo]}");
        assert_eq!(types(job.with_profiles(&[source])), ["Foo"]);
        assert!(types(job).is_empty());
    }

    #[test]
    fn each_key_of_a_status_takes_effect_beside_the_kinds_own_rules() {
        let member = "{replicas: 2, odd: 3, list: [1, 2], more: {conditions: [{type: B, status: 'True'}]}, \
                      conditions: [{type: A, status: 'True'}, {type: C, status: 'True'}]}";
        for (keys, pointer, expected) in [
            ("required: {replicas: 0, extra: 1}", "/extra", "1"),
            ("maxItems: {conditions: 1}", "/conditions/1", "null"),
            ("conditionOrder: [C, A]", "/conditions/1/type", "A"),
            ("conditions: more.conditions", "/more/conditions/0/type", "B"),
            ("conditions: more.conditions", "/conditions/0/type", "A"),
            ("conditions: false", "/conditions", "null"),
            ("expr: {twice: status.replicas * 2}", "/twice", "8"),
            ("expr: {first: 'members[0].status.odd'}", "/first", "3"),
            ("same: odd, follow: {list: odd}", "/list", "[1, 2]"),
        ] {
            let [in_a_member, templates] = [format!("status: {member}"), "{}".to_owned()]
                .map(|body| extended(&format!("status: {{{keys}}}"), &body));
            for (copy, template) in in_a_member.iter().zip(templates) {
                let reflected = copy.reflected().to_string();
                let status = template.aggregated(&[&reflected, &reflected]);
                assert_eq!(status.pointer(pointer).cloned().unwrap_or_default(), yaml(expected), "{keys}: {status}");
                assert_eq!(status["replicas"], 4, "{keys}");
            }
        }
    }

    #[test]
    fn a_kind_that_merges_no_conditions_can_be_given_them_and_they_go_when_the_members_do() {
        let source = extension("{group: apps, kind: StatefulSet}", "status: {conditions: true}");
        let set = TestRequest::new("apps/v1", "StatefulSet", "status: {conditions: [{type: Old, status: 'True'}]}");
        let status = set.with_profiles(&[source]).aggregated(&["conditions: [{type: New, status: 'True'}]"]);
        assert_eq!(status["conditions"], yaml("[{type: New, status: 'True', message: m1}]"));
    }

    #[test]
    fn added_containers_add_to_the_kinds_own_pod() {
        let body = format!("spec: {{template: {POD}, proxy: {{resources: {{requests: {{cpu: 2}}}}}}}}");
        for workload in extended("containers: spec.proxy", &body) {
            assert_eq!(workload.answer("InterpretReplica")["replicaRequirements"], yaml("resourceRequest: {cpu: '3'}"));
        }
    }

    #[test]
    fn a_custom_kind_in_rust_is_extended_as_a_profile_would_be() {
        let extended = |api_version: &str, kind, keys, body| {
            let target = format!("{{group: {}, kind: {kind}}}", api_version.split('/').next().unwrap());
            TestRequest::new(api_version, kind, body).with_profiles(&[extension(&target, keys)])
        };
        let spark = |keys| extended("sparkoperator.k8s.io/v1beta2", "SparkApplication", keys, "{}");
        assert_eq!(spark("replicas: {total: true}").answer("InterpretReplica")["replicas"], 2);
        let alone = spark("status: {lone: true}").aggregated(&["{odd: 1, applicationState: {state: RUNNING}}"]);
        assert_eq!(alone, yaml("{odd: 1, applicationState: {state: RUNNING}, driverInfo: {}}"));

        let flink = extended("flink.apache.org/v1beta1", "FlinkDeployment", "components: [{name: proxy}]", "{}");
        assert_eq!(flink.answer("InterpretReplica")["replicas"], 3);

        let body = "{metadata: {generation: 5}, status: {observedGeneration: 1, up: true}}";
        assert!(extended("serving.kserve.io/v1beta1", "InferenceService", "healthy: status.up", body).is_healthy());

        let united =
            extended("apps.kruise.io/v1beta1", "UnitedDeployment", "status: {sum: subsetStatuses.*.odd}", "{}");
        let member = "subsetStatuses: [{name: a, replicas: 1, odd: 2}]";
        assert_eq!(united.aggregated(&[member; 2])["subsetStatuses"], yaml("[{name: a, replicas: 2, odd: 4}]"));
    }

    #[test]
    fn a_stated_health_rule_replaces_and_what_is_held_stays_healthy() {
        let healthy = |keys, body| extended(keys, body).map(|workload| workload.is_healthy());
        let rule = "healthy: status.up >= replicas";
        assert_eq!(healthy(rule, "{spec: {replicas: 2}, status: {up: 2}}"), [true; 2]);
        assert_eq!(
            healthy(
                rule,
                "{spec: {replicas: 3}, status: {up: 2, phase: Healthy, updatedReplicas: 3, availableReplicas: 3}}"
            ),
            [false; 2]
        );
        assert_eq!(healthy(rule, "spec: {replicas: 0}"), [true; 2]);
        assert_eq!(healthy("held: spec.parked", "spec: {parked: true}"), [true; 2]);
        assert_eq!(healthy("held: spec.parked", "spec: {parked: false}"), [false; 2]);
    }

    #[test]
    fn a_stated_count_replaces_and_the_pods_stay() {
        let body = format!("spec: {{replicas: 2, size: 5, template: {POD}}}");
        for workload in extended("replicas: {path: spec.size, divisible: true}", &body) {
            let answer = workload.answer("InterpretReplica");
            assert_eq!(
                (&answer["replicas"], &answer["replicaRequirements"]),
                (&5.into(), &yaml("resourceRequest: {cpu: '1'}"))
            );
            let spec = workload.revised(1)["spec"].take();
            assert_eq!([&spec["replicas"], &spec["size"]], [2, 1]);
        }
    }

    #[test]
    fn with_no_kind_to_extend_it_offers_only_what_it_states() {
        let offered = |keys| {
            let registry =
                overlay(&Registry::default(), &[extension("{group: example.org, kind: [A, B]}", keys)]).unwrap();
            registry.handler("example.org/v1", "B").unwrap().operations().collect::<Vec<_>>()
        };
        assert_eq!(offered("retain: []"), [Operation::Retain]);
        assert_eq!(offered("healthy: ready, replicas: 1"), [Operation::InterpretReplica, Operation::InterpretHealth]);
        assert_eq!(offered("status: {sum: a}"), [Operation::AggregateStatus, Operation::InterpretStatus]);
    }

    #[test]
    fn extensions_stack_and_one_version_can_be_extended_alone() {
        let sources = [
            extension("{group: ray.io, kind: RayCluster}", "retain: [a]"),
            extension("{group: ray.io, kind: RayCluster, versions: v1}", "retain: [b]"),
        ];
        let keeps = |version| {
            let retained =
                TestRequest::new(version, "RayCluster", "{}").with_profiles(&sources).retained("{a: 1, b: 1}");
            ["a", "b"].map(|key| retained[key] == 1)
        };
        assert_eq!([keeps("ray.io/v1"), keeps("ray.io/v1alpha1")], [[true, true], [true, false]]);
    }

    #[test]
    fn a_programs_change_to_a_built_in_profile_survives_an_extension() {
        let mut registry = Registry::builtin().unwrap();
        let changed = registry.handler("argoproj.io/v1alpha1", "Rollout").unwrap();
        registry.replace(changed.interpret_health(|_| Ok(Health::new(true, "always")))).unwrap();
        let registry = overlay(&registry, &[extension(ROLLOUT, "retain: [a]")]).unwrap();
        let rollout = yaml("{apiVersion: argoproj.io/v1alpha1, kind: Rollout}");
        assert!(format!("{:?}", registry.ask(Operation::InterpretHealth, &rollout, yaml("{}"))).contains("always"));
    }

    #[test]
    fn a_mistake_that_shows_only_beside_the_kind_is_reported() {
        let fault =
            |target, keys| overlay(&Registry::builtin().unwrap(), &[extension(target, keys)]).unwrap_err().to_string();
        assert!(
            fault("{group: '', kind: Service}", "healthy: replicas > 0")
                .starts_with("p.yaml:1: healthy: `replicas` exists only")
        );
        assert!(fault(ROLLOUT, "status: {max: replicas}").contains("overlaps another field's rule"));
        assert!(fault(DEPLOYMENT, "components: [{name: a}]").contains("scale it to zero"));
        for (target, keys, expected) in [
            ("{group: '', kind: Pod}", "status: {lone: true}", "status.lone: Pod builds its status in code"),
            ("{group: batch, kind: Job}", "status: {conditions: true}", "status.conditions: Job.batch merges its"),
            (DEPLOYMENT, "claimTemplates: spec.claims", "claimTemplates: Deployment.apps is written in Rust"),
            (DEPLOYMENT, "replicas: {total: true}", "replicas.total: there are no components"),
        ] {
            assert!(fault(target, keys).contains(expected), "{}", fault(target, keys));
        }
    }

    #[test]
    fn a_divided_count_takes_the_place_of_components_whose_pods_still_count() {
        let keys = "replicas: {path: 'spec.tasks[0].replicas', divisible: true, revise: {spec.minAvailable: share}}";
        let body = format!("spec: {{minAvailable: 4, tasks: [{{name: a, replicas: 4, template: {POD}}}]}}");
        let job = TestRequest::new("batch.volcano.sh/v1alpha1", "Job", &body)
            .with_profiles(&[extension("{group: batch.volcano.sh, kind: Job}", keys)]);
        let (answer, spec) = (job.answer("InterpretReplica"), job.revised(1)["spec"].take());
        assert!(answer["replicas"] == 4 && answer["replicaRequirements"] == yaml("resourceRequest: {cpu: '1'}"));
        assert_eq!([&spec["tasks"][0]["replicas"], &spec["minAvailable"]], [1, 1]);
        assert_eq!(job.dependencies(), ["ServiceAccount/robot"]);
        assert!(job.refusal("InterpretComponent").contains("does not offer"));

        let keys = "replicas: {path: spec.executor.instances, divisible: true}";
        let spark =
            TestRequest::new("sparkoperator.k8s.io/v1beta2", "SparkApplication", "spec: {executor: {instances: 4}}")
                .with_profiles(&[extension("{group: sparkoperator.k8s.io, kind: SparkApplication}", keys)]);
        assert!(
            spark.revised(1)["spec"]["executor"]["instances"] == 1
                && spark.refusal("InterpretComponent").contains("offer")
        );
    }
}
