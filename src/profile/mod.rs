//! Profiles: a few lines of YAML that answer for a custom kind, over the same rules as the native ones.

pub(crate) mod cel;
pub(crate) mod check;
pub(crate) mod compile;
mod extend;
pub(crate) mod format;
mod health;
pub(crate) mod loaded;
pub(crate) mod operand;
pub(crate) mod paths;
pub(crate) mod quoting;
mod references;
mod retain;
mod scope;
pub(crate) mod shorthand;
mod status;
mod workload;

pub(crate) use self::check::meant_root;
use self::{
    format::Profile,
    loaded::{Loaded, built_in_sources, load, with_deep_stack},
};
use crate::{
    Handler, Operation, Registry,
    handler::Origin,
    input::{Fault, Source},
    json::Path,
};

pub(crate) fn built_in() -> Result<Vec<Handler>, Fault> {
    with_deep_stack(|| {
        Ok(load(&built_in_sources())?.iter().flat_map(|loaded| loaded.handlers(Origin::BuiltInProfile)).collect())
    })
}

/// `base` with a user's profiles. Each replaces whatever answered for its kind, or else extends that.
pub(crate) fn overlay(base: &Registry, sources: &[Source]) -> Result<Registry, Fault> {
    with_deep_stack(|| {
        let mut registry = base.clone();
        registry.profiles.extend_from_slice(sources);
        registry.warnings.extend(sources.iter().flat_map(quoting::dropped_starts).map(|fault| fault.to_string()));
        let (extensions, whole): (Vec<_>, Vec<_>) =
            load(sources)?.into_iter().partition(|loaded| loaded.compiled.profile.extend);
        for loaded in whole {
            loaded.replace_in(&mut registry)?;
        }
        for Loaded { compiled, parsed } in extensions {
            extend::extend(&mut registry, &compiled, &parsed)?;
        }
        Ok(registry)
    })
}

impl Loaded {
    fn handlers(&self, origin: Origin) -> impl Iterator<Item = Handler> {
        self.compiled.profile.target.handlers().map(move |mut handler| {
            handler.origin = origin.clone();
            handler.profile = Some(self.parsed.value.to_string().into());
            self.compiled.answering(handler)
        })
    }

    fn replace_in(&self, registry: &mut Registry) -> Result<(), Fault> {
        let parsed = &self.parsed;
        for handler in self.handlers(Origin::File(parsed.file.to_string())) {
            if let Some(rival) =
                registry.overlapping(&handler).find(|earlier| matches!(earlier.origin, Origin::File(_)))
            {
                let cause = format!(
                    "{} already has a profile in {}; keep one, give each its own versions, or add `extend: true`",
                    handler.name(),
                    rival.origin
                );
                return Err(parsed.fault_at(&Path::dotted("target"), cause));
            }
            if handler.offers(Operation::InterpretHealth) && !self.speaks_of_status() {
                let cause = format!(
                    "{} is unhealthy unless it has a Ready condition, since this profile says nothing of its status; \
                     add `extend: true` to change only what it states, or state `healthy`",
                    handler.name()
                );
                registry.warnings.push(parsed.fault_at(&Path::dotted("target"), cause).to_string());
            }
            registry.replace(handler).map_err(|error| parsed.fault_at(&Path::dotted("components"), error))?;
        }
        Ok(())
    }

    fn speaks_of_status(&self) -> bool {
        ["status", "healthy", "lastGood"].iter().any(|key| self.parsed.value.get(key).is_some())
    }
}

/// The JSON Schema of a profile.
pub(crate) fn schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Profile>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRequest;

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
    fn built_in_profiles_are_short() {
        let mut lengths: Vec<_> = built_in_sources().iter().map(|source| source.text.lines().count()).collect();
        lengths.sort_unstable();
        assert!(lengths[lengths.len() / 2] <= 35 && lengths[lengths.len() - 1] <= 80, "{lengths:?}");
    }

    #[test]
    fn a_profile_that_would_be_unhealthy_only_by_default_gets_a_warning() {
        let warnings = |lines: &str| {
            let text = format!(
                "apiVersion: dragoman/v1alpha1\nkind: Profile\ntarget: {{group: apps, kind: Deployment}}\n{lines}"
            );
            overlay(&Registry::default(), &[Source::new("p.yaml", text)]).unwrap().warnings
        };
        let [warning] = &warnings("retain: [spec.paused]")[..] else { panic!() };
        assert!(warning.starts_with("p.yaml:3: Deployment.apps is unhealthy") && warning.contains("`extend: true`"));
        for meant in ["extend: true", "healthy: ready", "status: {sum: replicas}", "skip: [InterpretHealth]"] {
            assert!(warnings(meant).is_empty(), "{meant}");
        }
    }
}
