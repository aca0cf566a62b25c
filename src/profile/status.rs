//! A profile's status.

use std::{collections::BTreeMap, slice, sync::Arc};

use serde_json::Value;

use super::{
    cel::Expression,
    check::Mistake,
    format::{Count, GenerationType, Profile, Source, StatusFields, Switch},
    paths::{OnePath, StatusPaths},
    scope::Scope,
};
use crate::{
    Handler, Member, Object, Result, Status,
    json::{Document, Path, Step},
    rules::{
        readiness::Readiness,
        status::{Combine, Desired, FieldRule, ObservedGeneration, Polarity, Reflected, RuleConflict, StatusRules},
    },
};

#[derive(Clone)]
pub(crate) struct Compiled {
    pub rules: StatusRules,
    pub readiness: Readiness,
    from: Option<Source>,
    reflected: Vec<(Path, Expression)>,
    computed: Vec<(Path, Expression)>,
    max_items: Vec<(Path, usize)>,
    required: Vec<(Path, Value)>,
    omitted: Vec<Path>,
}

impl Compiled {
    pub fn new(profile: &Profile) -> Result<Self, Mistake> {
        let status = &profile.status;
        Ok(Self {
            rules: rules(profile)?,
            readiness: readiness(status),
            from: status.from.as_deref().cloned(),
            reflected: expressions(&status.reflect),
            computed: expressions(&status.expr),
            max_items: by_path(&status.max_items),
            required: by_path(&status.required),
            omitted: omitted(status).cloned().collect(),
        })
    }

    pub fn aggregate(&self, template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
        let status = self.rules.aggregate(template, self.shown(members))?;
        self.finished(status, template, members, |field| self.rules.covers(field))
    }

    /// The members whose statuses make the template's. During a move, a new member has not reported yet.
    pub fn shown<'m, 'a>(&self, members: &'m [Member<'a>]) -> &'m [Member<'a>] {
        let Some(Source { cluster }) = &self.from else { return members };
        let reporting = members.iter().filter(|member| member.status.exists());
        reporting
            .min_by_key(|member| (cluster.as_deref() != Some(member.cluster), member.cluster))
            .map_or(members, slice::from_ref)
    }

    /// Applies `expr`, `maxItems` and `required` to what the rules have made. `is_ruled` tells the fields that they write.
    pub fn finished(
        &self,
        status: Status,
        template: &Object<'_>,
        members: &[Member<'_>],
        is_ruled: impl Fn(&Path) -> bool,
    ) -> Result<Status> {
        let computed = self.compute(&status, template, members, is_ruled)?;
        Ok(edited(status, |status| {
            write(computed, status);
            for (list, limit) in &self.max_items {
                list.find_mut(status)
                    .into_iter()
                    .filter_map(Value::as_array_mut)
                    .for_each(|items| items.truncate(*limit));
            }
            self.required.iter().for_each(|(path, value)| path.fill(status, value));
        }))
    }

    /// The values of the fields in `expr`, each from what the rules have made of the status.
    fn compute(
        &self,
        status: &Status,
        template: &Object<'_>,
        members: &[Member<'_>],
        is_ruled: impl Fn(&Path) -> bool,
    ) -> Result<Vec<(&Path, Option<Value>)>> {
        if self.computed.is_empty() {
            return Ok(Vec::new());
        }
        // An expression that saw its own last result could change the status on every pass.
        let mut ruled = Value::Object(status.clone());
        self.computed
            .iter()
            .map(|(field, _)| field)
            .filter(|field| !is_ruled(field))
            .for_each(|field| field.remove_all(&mut ruled));
        let ruled = Document::of(&ruled);
        let scope = Scope { status: Some(ruled.root()), members, ..Scope::of(template) };
        self.computed.iter().map(|(field, expr)| Ok((field, expr.evaluate(&scope)?))).collect()
    }

    /// Gives `handler` both operations on statuses.
    pub fn answering(self: &Arc<Self>, handler: Handler) -> Handler {
        let (reflecting, aggregating) = (Arc::clone(self), Arc::clone(self));
        let handler = handler.status(self.rules.clone());
        let handler = handler.aggregate_status(move |template, members| aggregating.aggregate(template, members));
        // The rules leave out top-level fields by themselves, and need no copy for that.
        if self.reflected.is_empty() && self.omitted.iter().all(|path| top_level(path).is_some()) {
            return handler;
        }
        handler.interpret_status(move |object| reflecting.finish_reflection(object, reflecting.rules.reflect(object)?))
    }

    /// Applies `reflect` and `omit`. A member without a status must go on counting as silent.
    pub fn finish_reflection(&self, object: &Object<'_>, reflected: Status) -> Result<Status> {
        let fields = self.reflected.iter().filter(|_| object.get("status").exists());
        let computed = fields.map(|(field, expr)| Ok((field, expr.evaluate(&Scope::of(object))?)));
        let computed = computed.collect::<Result<_>>()?;
        Ok(edited(reflected, |status| {
            write(computed, status);
            self.omitted.iter().for_each(|path| path.remove_all(status));
        }))
    }

    pub fn has_expressions(&self) -> bool {
        !self.computed.is_empty()
    }
}

/// Of several lists of conditions, the usual one says whether the object is ready, and else the first.
fn readiness(status: &StatusFields) -> Readiness {
    let usual = Readiness::default().conditions;
    let other = match &status.conditions {
        Switch::Set(lists) if !lists.contains(&usual) => lists.first().cloned(),
        _ => None,
    };
    Readiness { conditions: other.unwrap_or(usual), keeps_generation: status.observed_generation.is_on() }
}

fn expressions(fields: &BTreeMap<OnePath, Expression>) -> Vec<(Path, Expression)> {
    fields.iter().map(|(field, expr)| (Path::clone(field), expr.clone())).collect()
}

fn write(computed: Vec<(&Path, Option<Value>)>, status: &mut Value) {
    for (field, value) in computed {
        field.remove_all(status);
        value.iter().for_each(|value| field.fill(status, value));
    }
}

fn by_path<T: Clone>(settings: &BTreeMap<StatusPaths, T>) -> Vec<(Path, T)> {
    settings.iter().flat_map(|(paths, setting)| paths.0.iter().map(|path| (path.clone(), setting.clone()))).collect()
}

fn omitted(status: &StatusFields) -> impl Iterator<Item = &Path> {
    status.omit.iter().flat_map(|paths| &paths.0)
}

fn top_level(path: &Path) -> Option<&str> {
    path.split_key().filter(|(parent, _)| parent.steps().is_empty()).map(|(_, key)| key)
}

fn edited(status: Status, edit: impl FnOnce(&mut Value)) -> Status {
    let mut status = Value::Object(status);
    edit(&mut status);
    status.as_object_mut().map(std::mem::take).unwrap_or_default()
}

fn rules(profile: &Profile) -> Result<StatusRules, Mistake> {
    let status = &profile.status;
    let mut fields = Vec::new();
    let mut add = |key: &str, path: &Path, combine: Combine| {
        let mistake = |problem: String| Mistake::at(&format!("status.{key}"), problem);
        match path.steps() {
            [Step::Key(first), _, ..] if first == "status" => {
                Err(mistake(format!("paths here start inside status; drop `status.` from `{path}`")))
            }
            [Step::Key(first)] if first == "observedGeneration" => {
                Err(mistake("observedGeneration follows a rule of its own; leave it out".to_owned()))
            }
            _ if path.has_pick() => {
                Err(mistake(format!("`{path}` picks one item; a rule holds for all, so write `*`")))
            }
            steps => FieldRule::insert(&mut fields, steps, combine).map_err(|RuleConflict| {
                mistake(format!("`{path}` overlaps another field's rule; state each field once, by name"))
            }),
        }
    };

    match &status.conditions {
        Switch::Plain(false) => {}
        Switch::Plain(true) => add("conditions", &Path::dotted("conditions"), Combine::Conditions)?,
        Switch::Set(lists) => lists.iter().try_for_each(|list| add("conditions", list, Combine::Conditions))?,
    }
    for (key, paths, combine) in [
        ("count", &status.count, Combine::Sum32),
        ("sum", &status.sum, Combine::Sum),
        ("max", &status.max, Combine::Max),
        ("min", &status.min, Combine::Min),
        ("earliest", &status.earliest, Combine::Earliest),
        ("latest", &status.latest, Combine::Latest),
        ("completed", &status.completed, Combine::Completed),
        ("same", &status.same, Combine::Same),
        ("union", &status.union, Combine::Union),
    ] {
        paths.iter().try_for_each(|path| add(key, path, combine.clone()))?;
    }
    for (path, order) in &status.worst {
        let silent = status.silent.get(path).cloned();
        add(
            "worst",
            path,
            silent.map_or(Combine::Worst(order.clone()), |silent| Combine::WorstOr(order.clone(), silent)),
        )?;
    }
    if let Some(stray) = status.silent.keys().find(|field| !status.worst.contains_key(field)) {
        return Err(Mistake::at(
            "status.silent",
            format!("`{}` is not among the fields of `worst`; add it there", **stray),
        ));
    }
    for (key, fields) in [("status.expr", &status.expr), ("status.reflect", &status.reflect)] {
        if let Some(bad) = fields.keys().find(|field| field.keys().is_none() || field.starts_with("status")) {
            return Err(Mistake::at(key, format!("`{}` must be one field, named from inside status", **bad)));
        }
    }

    for (list, identifying) in &status.keys {
        let Some(FieldRule::Entries { keys, .. }) = FieldRule::find(&mut fields, list.steps()) else {
            return Err(Mistake::at(
                "status.keys",
                format!("no rule reaches into `{0}`; add one such as `{0}.*.ready`", **list),
            ));
        };
        *keys = identifying.to_vec();
    }
    for (field, leader) in &status.follow {
        let is_decided = matches!(FieldRule::find(&mut fields, leader.steps()), Some(FieldRule::Combine(_)))
            && leader.keys().is_some();
        if !is_decided || field.contains('.') {
            return Err(Mistake::at(
                "status.follow",
                format!("`{field}` must be a top-level field, and `{}` one that has a rule", **leader),
            ));
        }
    }

    let observed_generation = match status.observed_generation {
        Switch::Plain(false) => ObservedGeneration::Omitted,
        Switch::Plain(true) | Switch::Set(GenerationType::Integer) => ObservedGeneration::Integer,
        Switch::Set(GenerationType::String) => ObservedGeneration::String,
    };
    // A limit on parallel work, a total of unlike components or a kind's constant 0 is not what the status counts.
    let count = profile.replicas.as_deref().filter(|count| !count.only_if_set && !count.total).map(Count::operand);
    let count = count.filter(|count| count.literal() != Some(&0.into()));
    let desired = count.map(|count| Desired::new(move |workload| count.count(&Scope::of(workload))));
    // Karmada's scripts for workloads reflect little more than their counts.
    let karmada_drops_conditions = profile.replicas.is_some() && fields.iter().any(|(name, _)| name == "conditions");
    // Users' failover rules may read any of a member's status, so all of it is kept.
    let reflected = Reflected::AllBut(omitted(status).filter_map(top_level).map(str::to_owned).collect());
    Ok(StatusRules {
        reflected,
        fields,
        polarity: Polarity {
            bad_when_true: status.bad_when_true.clone(),
            good_when_true: status.good_when_true.clone(),
        },
        condition_order: status.condition_order.clone(),
        copies_lone_member: status.lone.unwrap_or(true),
        observed_generation,
        desired,
        karmada_drops_conditions,
        follow: status.follow.iter().map(|(field, leader)| (field.clone(), Path::clone(leader))).collect(),
        finish: None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::testing::{TestRequest, yaml};

    fn aggregated(rules: &str, members: &[&str]) -> Value {
        TestRequest::widget(&format!("status: {rules}"), "{}").aggregated(members)
    }

    #[test]
    fn numbers_quantities_and_maps_are_summed() {
        let members = [
            "{a: 1, b: 1Gi, c: {x: {n2: 1}, z: 500m}, d: 0.1}",
            "{a: 2, b: 512Mi, c: {x: {n2: 2}, w: 1, z: 1}, d: 0.2}",
        ];
        assert_eq!(
            aggregated("{sum: [a, b, c, d]}", &members),
            yaml("{a: 3, b: 1536Mi, c: {x: {n2: 3}, w: 1, z: 1500m}, d: 0.3}")
        );
    }

    #[test]
    fn the_largest_number_and_the_longest_duration_win() {
        assert_eq!(aggregated("{max: [a, b]}", &["{a: 9, b: 100s}", "{a: 10, b: 1m2.5s}"]), yaml("{a: 10, b: 100s}"));
    }

    #[test]
    fn times_are_earliest_latest_or_wait_for_all() {
        let rules = "{earliest: a, latest: b, completed: c}";
        let (may, june) = ("'2026-05-01T00:00:00Z'", "'2026-06-01T00:00:00Z'");
        let member = |time| format!("{{a: {time}, b: {time}, c: {time}}}");
        assert_eq!(
            aggregated(rules, &[&member(june), &member(may)]),
            yaml(&format!("{{a: {may}, b: {june}, c: {june}}}"))
        );
        assert_eq!(aggregated(rules, &[&member(may), "null"]), yaml(&format!("{{a: {may}, b: {may}}}")));
    }

    #[test]
    fn a_value_is_the_same_only_if_every_reporting_member_has_it() {
        assert_eq!(
            aggregated("{same: [a, b, c]}", &["{a: {x: [1]}, b: 1, c: 1}", "{a: {x: [1]}, b: 2}", "null"]),
            yaml("a: {x: [1]}")
        );
    }

    #[test]
    fn the_worst_value_wins_and_the_best_needs_every_member() {
        let status =
            |members: &[&str]| aggregated("{worst: {phase: [Failed, Running, Done]}, follow: {why: phase}}", members);
        assert_eq!(
            status(&["{phase: Done, why: a}", "{phase: Failed, why: b}", "null"]),
            yaml("{phase: Failed, why: b}")
        );
        assert_eq!(status(&["phase: Done", "phase: Novel"]), yaml("phase: Novel"));
        assert_eq!(status(&["phase: Done", "null"]), Value::Null);
        assert_eq!(
            aggregated("{worst: {phase: ['*', Running, Done]}}", &["phase: Running", "phase: Novel"]),
            yaml("phase: Novel")
        );
    }

    #[test]
    fn unions_have_no_repeats_and_respect_the_schema() {
        let rules = "{union: [a, b, c], maxItems: {a: 3}, required: {c: []}}";
        assert_eq!(
            aggregated(rules, &["{a: [1, 2], b: {x: 1}}", "{a: [2, 3, 4], b: {z: 2}}"]),
            yaml("{a: [1, 2, 3], b: {x: 1, z: 2}, c: []}")
        );
    }

    #[test]
    fn list_items_are_matched_by_their_keys_down_to_their_conditions() {
        let rules = "{sum: ports.*.hits, keys: {ports: id}, conditions: ports.*.conditions, badWhenTrue: [Busy]}";
        let port = |id, busy| format!("{{id: {id}, hits: 1, conditions: [{{type: Busy, status: '{busy}'}}]}}");
        let status = aggregated(
            rules,
            &[
                &format!("ports: [{}, {}]", port(1, "False"), port(2, "False")),
                &format!("ports: [{}]", port(2, "True")),
            ],
        );
        let expected = "[{id: 1, hits: 1, conditions: [{type: Busy, status: 'False', message: m1}]}, {id: 2, hits: 2, conditions: [{type: Busy, status: 'True', message: m2}]}]";
        assert_eq!(status["ports"], yaml(expected));
    }

    #[test]
    fn conditions_and_the_generation_need_no_line_and_can_be_dropped() {
        let member = "{generation: 7, observedGeneration: 7, resourceTemplateGeneration: 2, conditions: [{type: Ready, status: 'True'}]}";
        let status =
            |profile, member: &str| TestRequest::widget(profile, "metadata: {generation: 2}").aggregated(&[member]);
        assert_eq!(
            status("", member),
            yaml("{observedGeneration: 2, conditions: [{type: Ready, status: 'True', message: m1}]}")
        );
        assert_eq!(
            status("", &member.replace("observedGeneration: 7", "observedGeneration: '7'"))["observedGeneration"],
            "2"
        );
        assert_eq!(status("status: {conditions: false, observedGeneration: false}", member), Value::Null);
    }

    #[test]
    fn reflection_keeps_all_but_what_is_omitted() {
        let widget = TestRequest::widget(
            "status: {omit: [inventory]}",
            "{metadata: {generation: 2}, status: {inventory: [1], other: 1}}",
        );
        assert_eq!(widget.reflected(), yaml("{generation: 2, other: 1}"));
    }

    #[test]
    fn a_sum_stops_at_the_range_of_its_field() {
        let member = "{pods: 2000000000, bytes: 2000000000, unbounded: 2147483647, huge: 9000000000000000000}";
        assert_eq!(
            aggregated("{count: pods, sum: [bytes, unbounded, huge]}", &[member, member]),
            yaml("{pods: 2147483647, bytes: 4000000000, unbounded: 2147483647, huge: 9223372036854775807}")
        );
    }

    #[test]
    fn items_without_a_name_are_told_apart_by_their_other_fields_and_else_by_their_order() {
        let pools = |members: &[&str]| aggregated("{sum: pools.*.ready}", members)["pools"].take();
        assert_eq!(
            pools(&[
                "pools: [{zone: a, ready: 1}, {zone: b, ready: 2}]",
                "pools: [{zone: b, ready: 4}, {zone: c, ready: 8}]"
            ]),
            yaml("[{zone: a, ready: 1}, {zone: b, ready: 6}, {zone: c, ready: 8}]")
        );
        assert_eq!(
            pools(&["pools: [{ready: 1}, {ready: 2}]", "pools: [{ready: 4}]"]),
            yaml("[{ready: 5}, {ready: 2}]")
        );
    }

    #[test]
    fn required_omit_and_max_items_read_paths_as_the_rules_do() {
        let rules = "{sum: pools.*.ready, union: 'net.{v4,v6}', maxItems: {'status.net.{v4,v6}': 1}, \
                     required: {next.count: 0, pools.*.ready: 0, pools.*.tags: [], example.org/odd: 1}}";
        assert_eq!(
            aggregated(rules, &["{pools: [{name: a, ready: 2}], net: {v4: [1, 2], v6: [3, 4]}}"]),
            yaml(
                "{pools: [{name: a, ready: 2, tags: []}], net: {v4: [1], v6: [3]}, next: {count: 0}, example.org/odd: 1}"
            )
        );
        let widget = TestRequest::widget(
            "status: {omit: [status.a, b.bulk, 'c.*.{x,z}']}",
            "status: {a: 1, b: {bulk: 1, kept: 1}, c: [{x: 1, z: 1, kept: 1}]}",
        );
        assert_eq!(widget.reflected(), yaml("{b: {kept: 1}, c: [{kept: 1}]}"));
    }

    #[test]
    fn the_smallest_number_and_the_shortest_duration_win() {
        assert_eq!(aggregated("{min: [a, b]}", &["{a: 9, b: 100s}", "{a: 10, b: 1m2s}"]), yaml("{a: 9, b: 1m2s}"));
    }

    #[test]
    fn a_silent_member_counts_as_the_profile_says() {
        let phase = |members: &[&str]| {
            aggregated("{worst: {phase: [Failed, Starting, Paused, Up]}, silent: {phase: Starting}}", members)["phase"]
                .take()
        };
        assert_eq!([phase(&["phase: Up", "null"]), phase(&["phase: Paused", "other: 1"]), phase(&[])], ["Starting"; 3]);
        assert_eq!([phase(&["phase: Failed", "null"]), phase(&["phase: Up"])], ["Failed", "Up"]);
    }

    #[test]
    fn a_lone_members_status_is_copied_but_for_its_generations_and_goes_when_another_joins() {
        let profile = "status: {sum: pool.ready}";
        let member =
            "{generation: 7, observedGeneration: 7, resourceTemplateGeneration: 2, url: a, pool: {ready: 1, zone: z}}";
        let alone = TestRequest::widget(profile, "metadata: {generation: 2}").aggregated(&[member]);
        assert_eq!(alone, yaml("{observedGeneration: 2, url: a, pool: {ready: 1, zone: z}}"));
        let stored = TestRequest::widget(profile, &format!("{{metadata: {{generation: 2}}, status: {alone}}}"));
        assert_eq!(stored.aggregated(&[member, "null"]), yaml("{observedGeneration: 2, pool: {ready: 1}}"));
    }

    #[test]
    fn an_expression_lists_the_clusters_or_reads_the_aggregate_but_never_its_own_last_result() {
        let rules = r#"{sum: [up, all], expr: {
            clusters: "members.map(m, {'name': m.cluster, ?'up': m.status.?up})",
            shown.ready: "'%d/%d'.format([status.up, status.all])",
            all: status.all * 10, passes: "status.?passes.orValue(0) + 1", gone: status.absent}}"#;
        assert_eq!(
            aggregated(&rules.replace('\n', ""), &["{up: 1, all: 3}", "null"]),
            yaml("{up: 1, all: 30, clusters: [{name: m1, up: 1}, {name: m2}], shown: {ready: 1/3}, passes: 1}")
        );
    }

    #[test]
    fn the_last_condition_is_the_state_of_the_whole() {
        let types = |members: &[&[&str]]| {
            let says = |name: &&str| format!("{{type: {name}, status: 'True'}}");
            let members: Vec<_> = members
                .iter()
                .map(|types| format!("conditions: [{}]", types.iter().map(says).collect::<Vec<_>>().join(",")))
                .collect();
            let rules = "{badWhenTrue: [Running], conditionOrder: [Running, Succeeded, Failed]}";
            let status = aggregated(rules, &members.iter().map(String::as_str).collect::<Vec<_>>());
            status["conditions"]
                .as_array()
                .unwrap()
                .iter()
                .map(|condition| condition["type"].clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(types(&[&["Failed"], &["Running"], &["Succeeded"]]), ["Running", "Failed"]);
        assert_eq!(types(&[&["Succeeded"], &["Running"]]), ["Running"]);
        assert_eq!(types(&[&["Succeeded", "Other"], &["Succeeded"]]), ["Other", "Succeeded"]);
    }

    #[test]
    fn a_stored_map_of_sums_keeps_its_keys_while_no_member_has_it() {
        let widget = TestRequest::widget("status: {sum: rules}", "status: {rules: {mutate: 2, verify: 1}}");
        assert_eq!(widget.aggregated(&["null"]), yaml("rules: {mutate: 0, verify: 0}"));
    }

    #[test]
    fn a_kind_without_pods_is_not_done_before_a_member_is_listed() {
        assert_eq!(TestRequest::widget("replicas: 0", "metadata: {generation: 2}").aggregated(&[]), Value::Null);
    }

    #[test]
    fn a_profile_states_either_direction_against_what_a_name_suggests() {
        let says = |name, state| format!("conditions: [{{type: {name}, status: '{state}'}}]");
        let state = |rules, name| {
            aggregated(rules, &[&says(name, "True"), &says(name, "False")])["conditions"][0]["status"].take()
        };
        assert_eq!([state("{}", "NoLag"), state("{goodWhenTrue: [NoLag]}", "NoLag")], ["True", "False"]);
        assert_eq!([state("{}", "Lag"), state("{badWhenTrue: [Lag]}", "Lag")], ["False", "True"]);
    }

    #[test]
    fn a_field_that_no_member_reports_stays_beside_several_and_without_lone_beside_one() {
        let stored = |rules| TestRequest::widget(&format!("status: {rules}"), "status: {own: 1}");
        assert_eq!(stored("{}").aggregated(&["url: a", "url: b"]), yaml("own: 1"));
        assert_eq!(stored("{lone: false}").aggregated(&["url: a"]), yaml("own: 1"));
    }

    #[test]
    fn the_whole_status_comes_from_the_first_or_a_named_member_that_has_reported() {
        let url = |from, members: &[&str]| aggregated(&format!("{{from: {from}, sum: up}}"), members);
        let (a, b) = ("{url: a, up: 1}", "{url: b, up: 2}");
        assert_eq!(
            [url("first", &[a, b]), url("{cluster: m2}", &[a, "null"]), url("{cluster: gone}", &[a, b])],
            [a; 3].map(yaml)
        );
        assert_eq!([url("first", &["null", b]), url("{cluster: m2}", &[a, b])], [b; 2].map(yaml));
    }

    #[test]
    fn a_value_is_reflected_from_the_members_own_object_once_that_has_a_status() {
        let reflected = |status| {
            let profile = "status: {reflect: {missing: spec.size - status.up}, omit: up}";
            TestRequest::widget(profile, &format!("{{spec: {{size: 3}}, status: {status}}}")).reflected()
        };
        assert_eq!([reflected("{up: 1}"), reflected("null")], [yaml("missing: 2"), yaml("{}")]);
    }

    #[test]
    fn a_route_shows_the_gateways_that_overrides_give_its_members() {
        let route = |body: &str| TestRequest::new("gateway.networking.k8s.io/v1", "HTTPRoute", body);
        let [ams, fra] = ["ams", "fra"].map(|name| {
            let parent = format!("{{parentRef: {{name: {name}}}, conditions: [{{type: Accepted, status: 'True'}}]}}");
            route(&format!("{{spec: {{parentRefs: [{{name: {name}}}]}}, status: {{parents: [{parent}]}}}}"))
                .reflected()
                .to_string()
        });
        let parents = route("spec: {parentRefs: [{name: edge}]}").aggregated(&[&ams, &fra])["parents"].take();
        let shown = [0, 1].map(|at| [&parents[at]["parentRef"]["name"], &parents[at]["conditions"][0]["status"]]);
        assert_eq!(shown, [["ams", "True"], ["fra", "True"]]);
    }
}
