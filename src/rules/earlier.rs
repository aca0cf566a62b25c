//! What earlier specs named, which their pods or machines still need while an update replaces them.
//!
//! Karmada deletes a dependency as soon as it is no longer named, and InterpretDependency sees only the template. Of
//! that, an interpreter can write only the status, so the names are recorded in a condition there.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    conditions,
    dependencies::{Dependencies, Dependency, Target},
};
use crate::{Object, Result, Status};

const TYPE: &str = "dragoman/Dependencies";
const VERSION: u8 = 1;
/// Schemas commonly allow 32 conditions, with messages of 32768 bytes.
const MAX_CONDITIONS: usize = 32;
const MAX_MESSAGE: usize = 32768;

/// The condition's message. Each dependency is written as `apiVersion/Kind/name`.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    v: u8,
    /// The template's generation, and whether every member runs only that.
    generation: i64,
    rolled_out: bool,
    named: BTreeSet<String>,
    earlier: BTreeSet<String>,
}

impl Record {
    /// A record that is damaged, or has another version, counts as absent.
    fn stored(template: &Object<'_>) -> Result<Self> {
        let message = conditions::find(template.get("status"), TYPE)?.get("message").as_str();
        let record = message.and_then(|message| serde_json::from_str::<Self>(message).ok());
        Ok(record.filter(|record| record.v == VERSION).unwrap_or_default())
    }

    /// What follows this generation of the template only for the sake of earlier ones.
    ///
    /// The end of a rollout changes nothing until the next generation. Karmada would not ask again sooner, and a
    /// controller may claim to be done for a moment before it has noticed its old replicas.
    fn earlier(&self, template: &Object<'_>, named: &Dependencies) -> Result<BTreeSet<Dependency>> {
        let is_recorded = self.generation == template.generation()?;
        let replaced = self.named.iter().filter(|_| !is_recorded);
        let older = self.earlier.iter().filter(|_| is_recorded || !self.rolled_out);
        let earlier = replaced.chain(older).filter_map(|entry| named.parsed(entry));
        Ok(earlier
            .map(|earlier| at_present_version(earlier, named))
            .filter(|it| !named.followed.contains(it))
            .collect())
    }
}

/// Karmada retries for ever at a version that is no longer served.
fn at_present_version(earlier: Dependency, named: &Dependencies) -> Dependency {
    let alike = named.followed.iter().find(|named| named.kind == earlier.kind && named.group() == earlier.group());
    alike.map_or(earlier.clone(), |alike| Dependency { api_version: alike.api_version.clone(), ..earlier })
}

/// Adds what earlier specs named to what the template's own spec has `named`.
pub(crate) fn follow(template: &Object<'_>, named: &mut Dependencies) -> Result<()> {
    let earlier = Record::stored(template)?.earlier(template, named)?;
    named.optional.extend(earlier.iter().cloned());
    named.followed.extend(earlier);
    Ok(())
}

/// Puts the record into the template's new `status`. `named` is none where the spec's references cannot be read.
pub(crate) fn record(
    template: &Object<'_>,
    named: Option<&Dependencies>,
    rolled_out: bool,
    status: &mut Status,
) -> Result<()> {
    let stored = conditions::find(template.get("status"), TYPE)?;
    let message = match named {
        Some(named) => message(template, named, rolled_out)?,
        None => stored.get("message").as_str().map(str::to_owned),
    };
    let had_conditions = status.contains_key("conditions");
    // A member has no say in what is sent to the others.
    let mut list = conditions::take_all_but(status, &[TYPE]);
    let model = if stored.exists() { Some(stored.to_value()?) } else { list.first().cloned() };
    if let Some((message, model)) = message.zip(model).filter(|_| list.len() < MAX_CONDITIONS) {
        let mut condition = json!({"type": TYPE, "status": "True", "reason": "Recorded", "message": message});
        // Which times a condition must have differs between kinds, and a real one tells.
        for key in ["lastTransitionTime", "lastUpdateTime"] {
            if let (Some(time), Value::Object(condition)) = (model.get(key), &mut condition) {
                condition.insert(key.to_owned(), time.clone());
            }
        }
        list.push(condition);
    }
    if had_conditions || !list.is_empty() {
        status.insert("conditions".to_owned(), list.into());
    }
    Ok(())
}

fn message(template: &Object<'_>, named: &Dependencies, rolled_out: bool) -> Result<Option<String>> {
    let written = |dependencies: &BTreeSet<Dependency>| {
        dependencies.iter().filter(|it| matches!(it.target, Target::Name(_))).map(Dependency::as_annotated).collect()
    };
    let record = Record {
        v: VERSION,
        generation: template.generation()?,
        rolled_out,
        named: written(&named.followed),
        earlier: written(&Record::stored(template)?.earlier(template, named)?),
    };
    let is_empty = record.named.is_empty() && record.earlier.is_empty();
    Ok(serde_json::to_string(&record).ok().filter(|message| !is_empty && message.len() <= MAX_MESSAGE))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{input::Source, testing::TestRequest};

    const PROFILE: &str = "
        references: [{path: spec.config, kind: Part, apiVersion: {path: spec.version, default: example.org/v1}}]
        status: {count: [old]}
        rolledOut: status.?old.orValue(0) == 0";
    const READY: &str = "{type: Ready, status: 'True', lastTransitionTime: '2026-01-01T00:00:00Z'}";

    /// A template over time.
    #[derive(Default)]
    struct Widget {
        generation: i64,
        spec: Value,
        status: Value,
    }

    impl Widget {
        fn request(&self) -> TestRequest {
            let body = json!({"metadata": {"generation": self.generation}, "spec": self.spec, "status": self.status});
            TestRequest::widget(PROFILE, &body.to_string())
        }

        /// Changes the spec, and gives what follows it, which Karmada may ask before or after it aggregates.
        fn names(&mut self, config: &str) -> Vec<String> {
            (self.generation, self.spec) = (self.generation + 1, json!({"config": config}));
            let before = self.request().dependencies();
            self.status = self.request().aggregated(&[&member(self.generation - 1, 0)]);
            assert_eq!(self.request().dependencies(), before);
            before
        }

        fn has_old_replicas(&mut self, old: i32) {
            self.status = self.request().aggregated(&[&member(self.generation, old)]);
        }
    }

    fn member(generation: i64, old: i32) -> String {
        format!("{{resourceTemplateGeneration: {generation}, old: {old}, conditions: [{READY}]}}")
    }

    #[test]
    fn what_old_replicas_need_follows_until_the_first_change_after_the_last_has_gone() {
        let mut widget = Widget::default();
        assert_eq!(widget.names("a"), ["Part/a"]);
        widget.has_old_replicas(0);
        assert_eq!(widget.names("b"), ["Part/a", "Part/b"]);
        widget.has_old_replicas(1);
        assert_eq!(widget.names("c"), ["Part/a", "Part/b", "Part/c"]);
        widget.has_old_replicas(0);
        assert_eq!(widget.request().dependencies(), ["Part/a", "Part/b", "Part/c"]);
        assert_eq!(widget.names("c"), ["Part/c"]);
    }

    #[test]
    fn a_controller_that_claims_to_be_done_for_a_moment_loses_nothing() {
        let mut widget = Widget::default();
        widget.names("a");
        widget.names("b");
        [0, 1].into_iter().for_each(|old| widget.has_old_replicas(old));
        assert_eq!(widget.names("b"), ["Part/a", "Part/b"]);
    }

    #[test]
    fn the_record_outlasts_silent_members_and_a_spec_that_cannot_be_read() {
        let mut widget = Widget::default();
        widget.names("a");
        for members in [&["null"][..], &[]] {
            widget.status = widget.request().aggregated(members);
        }
        (widget.generation, widget.spec) = (2, json!({"config": {"not": "a name"}}));
        widget.has_old_replicas(0);
        assert_eq!(widget.names("b"), ["Part/a", "Part/b"]);
    }

    #[test]
    fn an_earlier_dependency_follows_at_the_version_that_is_named_now() {
        let mut widget = Widget::default();
        widget.names("a");
        (widget.generation, widget.spec) = (2, json!({"config": "b", "version": "example.org/v2"}));
        let answer = widget.request().answer("InterpretDependency");
        assert_eq!([0, 1].map(|at| answer["dependencies"][at]["apiVersion"].clone()), ["example.org/v2"; 2]);
    }

    #[test]
    fn a_member_cannot_make_an_object_follow() {
        let record = json!({"v": 1, "generation": 1, "rolledOut": false, "named": [], "earlier": ["v1/Secret/root"]});
        let member = json!({"conditions": [{"type": super::TYPE, "status": "True", "message": record.to_string()}]});
        let mut widget = Widget { generation: 1, spec: json!({}), ..Widget::default() };
        widget.status = widget.request().aggregated(&[&member.to_string()]);
        assert!(!widget.status.to_string().contains("root") && widget.request().dependencies().is_empty());
    }

    #[test]
    fn one_line_gives_a_deployment_the_same() {
        let profile = "{apiVersion: dragoman/v1alpha1, kind: Profile, target: {group: apps, kind: Deployment}, \
                       extend: true, rolledOut: status.updatedReplicas == status.replicas}";
        let deployment = |generation, account, status: &Value| {
            let spec = json!({"template": {"spec": {"serviceAccountName": account}}});
            let body = json!({"metadata": {"generation": generation}, "spec": spec, "status": status});
            TestRequest::new("apps/v1", "Deployment", &body.to_string())
                .with_profiles(&[Source::new("p.yaml", profile)])
        };
        let status = deployment(1, "a", &Value::Null).aggregated(&[&member(1, 0)]);
        assert_eq!(deployment(2, "b", &status).dependencies(), ["ServiceAccount/a", "ServiceAccount/b"]);
    }
}
