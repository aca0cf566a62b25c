//! Profiles: a few lines of YAML that answer for a custom kind, over the same rules as the native ones.

pub(crate) mod cases;
mod cel;
mod check;
mod format;
mod health;
pub(crate) mod infer;
mod operand;
mod paths;
mod references;
mod scope;
mod shorthand;
mod status;
mod workload;

use std::{sync::Arc, thread};

use format::Profile;

use self::{cel::holds, scope::Scope};
use crate::{
    Handler, Object, Operation, Patch, Registry, Result,
    handler::Origin,
    input::{Fault, Parsed, Source},
    json::Path,
    rules::retain::{Keep, Kept},
};

/// Each built-in profile's file and text.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/profiles.rs"));

pub(crate) fn built_in() -> Result<Vec<Handler>, Fault> {
    let sources: Vec<_> = BUILT_IN.iter().map(|(file, text)| Source::new(file, *text)).collect();
    Ok(load(&sources, |_| Origin::BuiltInProfile)?.into_iter().map(|(handler, _)| handler).collect())
}

/// `base` with a user's profiles, each of which replaces whatever answered for its kind.
pub(crate) fn overlay(base: &Registry, sources: &[Source]) -> Result<Registry, Fault> {
    let mut registry = base.clone();
    for (handler, parsed) in load(sources, |parsed| Origin::File(parsed.file.to_string()))? {
        if let Some(rival) = registry.overlapping(&handler).find(|earlier| matches!(earlier.origin, Origin::File(_))) {
            let cause = format!(
                "{} already has a profile in {}; keep one, or give each its own versions",
                handler.name(),
                rival.origin
            );
            return Err(parsed.fault_at(&Path::dotted("target"), cause));
        }
        registry.replace(handler).map_err(|error| parsed.fault_at(&Path::dotted("components"), error))?;
    }
    Ok(registry)
}

/// The JSON Schema of a profile.
pub(crate) fn schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Profile>()
}

fn load(sources: &[Source], origin: fn(&Parsed) -> Origin) -> Result<Vec<(Handler, Parsed)>, Fault> {
    let load_all = || {
        let mut loaded = Vec::new();
        for source in sources {
            let documents = source.documents()?;
            // It may be caught halfway through being written, and its kind would fall back on another's answers.
            if documents.is_empty() {
                return Err(Fault::in_file(&source.name, "is empty; write a profile in it, or remove it"));
            }
            for parsed in documents.into_iter().filter(is_meant_as_profile) {
                let profile: Profile = parsed.decode()?;
                let handlers = check::check(&profile)
                    .and_then(|()| handlers(profile))
                    .map_err(|mistake| mistake.located(&parsed))?;
                for mut handler in handlers {
                    handler.origin = origin(&parsed);
                    loaded.push((handler, parsed.clone()));
                }
            }
        }
        Ok(loaded)
    };
    // The CEL parser recurses deeply: 15 nested parentheses overflow a usual stack in a debug build.
    thread::scope(|scope| {
        let loader = thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, load_all);
        loader
            .map_err(|error| Fault::in_file("profiles", error))?
            .join()
            .unwrap_or_else(|_| Err(Fault::in_file("profiles", "the parser failed")))
    })
}

/// Test cases and other projects' objects may lie beside profiles. Anything else must be one.
fn is_meant_as_profile(parsed: &Parsed) -> bool {
    let api_version = parsed.value.get("apiVersion").and_then(|version| version.as_str());
    let is_foreign =
        api_version.is_some_and(|version| !version.starts_with("dragoman")) && parsed.value.get("target").is_none();
    !is_foreign && parsed.kind() != Some(cases::KIND)
}

/// A closure that calls a method on its own clone of an `Arc`.
macro_rules! shared {
    ($owner:ident.$method:ident($($argument:ident),*)) => {{
        let $owner = Arc::clone(&$owner);
        move |$($argument),*| $owner.$method($($argument),*)
    }};
}

/// A handler for each of the profile's groups.
fn handlers(profile: Profile) -> Result<Vec<Handler>, check::Mistake> {
    let status = Arc::new(status::Compiled::new(&profile)?);
    let profile = Arc::new(profile);
    let versions: Vec<&str> = profile.target.versions.iter().map(String::as_str).collect();
    let handlers = profile.target.group.iter().map(|group| {
        let mut handler = Handler::new(group, &versions, &profile.target.kind)
            .interpret_replica(shared!(profile.replicas(object)))
            .interpret_component(shared!(profile.components(object)))
            .revise_replica(shared!(profile.revise(object, share, patch)))
            .retain(shared!(profile.retain(desired, observed, patch)))
            .interpret_dependency(shared!(profile.dependencies(object, dependencies)))
            .status(status.rules.clone())
            .aggregate_status(shared!(status.aggregate(template, members)))
            .interpret_health({
                let (profile, status) = (Arc::clone(&profile), Arc::clone(&status));
                move |object| profile.health(object, status.observed(object.get("status")))
            });
        handler.retained_managers = profile.retain_managers.to_vec();
        Operation::ALL.into_iter().filter(|operation| !profile.offers(*operation)).fold(handler, Handler::without)
    });
    Ok(handlers.collect())
}

impl Profile {
    fn offers(&self, operation: Operation) -> bool {
        let has_what_it_takes = match operation {
            Operation::InterpretReplica => self.replicas.is_some(),
            Operation::InterpretComponent => !self.components.is_empty(),
            Operation::ReviseReplica => self.replicas.as_ref().is_some_and(|replicas| replicas.divisible),
            Operation::InterpretHealth => !self.healthy.is_empty() || self.status.conditions.is_on(),
            Operation::InterpretDependency => {
                !self.references.is_empty()
                    || self.pods().has_references()
                    || self.components.iter().any(|part| part.pods().has_references())
            }
            Operation::Retain | Operation::AggregateStatus | Operation::InterpretStatus => true,
        };
        has_what_it_takes && !self.skip.contains(&operation)
    }

    fn retain(&self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        if let Some(count) = self.replicas.as_ref().and_then(|replicas| replicas.path.as_ref())
            && desired.keeps_replicas()?
        {
            patch.because("the template has the label retain-replicas");
            Kept { path: count, when: Keep::Always, key: &[] }.apply(desired, observed, patch)?;
        }
        for retained in &self.retain {
            if holds(retained.when.as_ref(), &Scope { observed: **observed, ..Scope::of(desired) })? {
                let when = if retained.unless_set { Keep::WhereUnset } else { Keep::Always };
                patch.because(match when {
                    Keep::WhereUnset => "its profile keeps it while the template leaves it unset",
                    _ => "its profile keeps it",
                });
                for path in retained.path.iter() {
                    Kept { path, when, key: &retained.key }.apply(desired, observed, patch)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn a_member_keeps_what_the_profile_lists() {
        let profile = "
            retain:
            - spec.paused
            - {path: spec.class, unlessSet: true}
            - {path: spec.size, when: has(spec.autoscaler)}
            - spec.pools.*.{id,zone}";
        let observed = "spec: {paused: false, class: b, size: 9, pools: [{name: b, id: 2}, {name: a, id: 1, zone: z}]}";
        let spec = |desired| TestRequest::widget(profile, desired).retained(observed)["spec"].take();
        assert_eq!(spec("spec: {paused: true, class: a, size: 1}"), yaml("{paused: false, class: a, size: 1}"));
        assert_eq!(
            spec("spec: {autoscaler: {}, pools: [{name: a}]}"),
            yaml("{autoscaler: {}, paused: false, class: b, size: 9, pools: [{name: a, id: 1, zone: z}]}")
        );
    }

    #[test]
    fn a_profile_offers_only_what_it_describes() {
        assert!(TestRequest::widget("", "{}").refusal("InterpretReplica").contains("does not offer"));
        assert!(
            TestRequest::widget("status: {conditions: false}", "{}")
                .refusal("InterpretHealth")
                .contains("does not offer")
        );
        assert!(TestRequest::widget("skip: [Retain]", "{}").refusal("Retain").contains("does not offer"));
    }

    #[test]
    fn two_profiles_for_one_kind_are_refused() {
        let text = "{apiVersion: dragoman/v1alpha1, kind: Profile, target: {group: example.org, kind: Widget}}";
        let fault =
            overlay(&Registry::default(), &[Source::new("a.yaml", text), Source::new("b.yaml", text)]).unwrap_err();
        assert!(
            fault.to_string().starts_with("b.yaml:1: Widget.example.org already has a profile in a.yaml"),
            "{fault}"
        );
    }

    #[test]
    fn the_median_built_in_profile_is_short() {
        let mut lengths: Vec<_> = BUILT_IN.iter().map(|(_, text)| text.lines().count()).collect();
        lengths.sort_unstable();
        assert!(lengths[lengths.len() / 2] <= 40, "{lengths:?}");
    }
}
