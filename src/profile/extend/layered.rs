//! Extending a kind that is written in Rust, by laying the profile's answers over its own.

use std::sync::Arc;

use serde_json::Value;

use super::status::with_status;
use crate::{
    Handler, Object, Operation, Replicas, Requirements,
    handler::Functions,
    profile::{
        check::{Mistake, NO_REPLICAS},
        compile::Compiled,
        health::Inherited,
        scope::Scope,
    },
    rules::status::ObservedGeneration,
};

/// Changes only the operations of which the profile, `written`, says something.
pub(super) fn extend(base: Handler, extension: &Compiled, written: &Value) -> Result<Handler, Mistake> {
    let (profile, states) = (&extension.profile, |keys: &[&str]| keys.iter().any(|key| written.get(key).is_some()));
    // Only a profile's own pods and references go by these.
    for key in ["claimTemplates", "apiVersions"] {
        if states(&[key]) && !profile.offers(Operation::InterpretDependency) {
            let problem =
                format!("{} is written in Rust, so this needs pods or references of this profile's own", base.name());
            return Err(Mistake::at(key, problem));
        }
    }
    let mut handler = with_replicas(base, extension)?;
    if profile.offers(Operation::InterpretDependency) {
        handler = with_dependencies(handler, extension);
    }
    if states(&["retain", "retainManagers"]) || profile.replicas.is_some() && handler.offers(Operation::Retain) {
        handler = with_retained(handler, extension);
    }
    if states(&["healthy", "held", "lastGood"]) {
        let mut expressions = profile.healthy.iter().chain(&profile.held).chain(&profile.last_good);
        if !handler.offers(Operation::InterpretReplica) && expressions.any(|expression| expression.uses("replicas")) {
            return Err(Mistake::at("healthy", NO_REPLICAS));
        }
        handler = with_health(handler, extension);
    }
    if let Some(status) = written.get("status") {
        handler = with_status(handler, extension, status)?;
    }
    let rolled_out = extension.rolled_out().or(handler.functions().rolled_out);
    Ok(profile.skip.iter().copied().fold(handler.rolled_out(rolled_out), Handler::without))
}

/// Gives the handler the profile's count, pods and components.
fn with_replicas(base: Handler, extension: &Compiled) -> Result<Handler, Mistake> {
    let (profile, Functions { replica, count, component, .. }) = (Arc::clone(&extension.profile), base.functions());
    let (stated, mut handler) = (profile.replicas.as_deref(), with_components(base, extension));
    match stated {
        Some(count) if count.divisible => {
            let profile = Arc::clone(&profile);
            handler = handler.revise_replica(move |object, share, patch| profile.revise(object, share, patch));
            // What is divided is not placed whole.
            if !extension.profile.offers(Operation::InterpretComponent) {
                handler = handler.without(Operation::InterpretComponent);
            }
        }
        Some(_) => handler = handler.without(Operation::ReviseReplica),
        None => {}
    }
    // The count of a kind that has components is their total, which grows with them.
    let grows = replica.is_some() && component.is_some() && !profile.components.is_empty();
    if stated.map_or(grows, |count| count.total) {
        let all = handler.functions().component;
        let all = all.ok_or_else(|| Mistake::at("replicas.total", "there are no components to add up"))?;
        return Ok(handler.interpret_replica(move |object| Replicas::total(all(object)?)));
    }
    let count = match (stated, count) {
        (Some(_), _) => {
            let profile = Arc::clone(&profile);
            Arc::new(move |object: &Object<'_>| profile.count(object))
        }
        (None, Some(count)) if profile.pods().has_references() => count,
        (None, _) => return Ok(handler),
    };
    let requirements = move |object: &Object<'_>| {
        let count = profile.replicas.as_deref();
        if count.is_some_and(|count| count.group)
            || count.is_some_and(|count| count.stays_at_zero) && profile.count(object)? == 0
        {
            return profile.requirements(object);
        }
        let Some(replica) = &replica else {
            let parts = component.as_ref().map_or(Ok(Vec::new()), |components| components(object))?;
            let parts = parts.into_iter().filter(|_| count.is_some_and(|count| count.divisible));
            return Ok(Requirements::largest([profile.requirements(object)?, Replicas::total(parts)?.requirements]));
        };
        let mut inherited = replica(object)?.requirements;
        inherited.resource_request.add(profile.pods().added(&Scope::of(object))?.unwrap_or_default(), **object)?;
        Ok(Requirements::largest([inherited, profile.requirements(object)?]))
    };
    Ok(handler.replicas(move |object| count(object), requirements))
}

fn with_components(handler: Handler, extension: &Compiled) -> Handler {
    let (profile, inherited) = (extension.profile.clone(), handler.functions().component);
    if !profile.offers(Operation::InterpretComponent) {
        return handler;
    }
    handler.interpret_component(move |object| {
        let mut components = inherited.as_ref().map_or(Ok(Vec::new()), |components| components(object))?;
        components.extend(profile.components(object)?);
        Ok(components)
    })
}

fn with_dependencies(handler: Handler, extension: &Compiled) -> Handler {
    let (profile, inherited) = (extension.profile.clone(), handler.functions().dependency);
    handler.interpret_dependency(move |object, dependencies| {
        inherited.iter().try_for_each(|collect| collect(object, dependencies))?;
        profile.dependencies(object, dependencies)
    })
}

fn with_retained(mut handler: Handler, extension: &Compiled) -> Handler {
    let (profile, inherited) = (extension.profile.clone(), handler.functions().retain);
    handler.retained_managers.extend(profile.retain_managers.iter().cloned());
    handler.retain(move |desired, observed, patch| {
        inherited.iter().try_for_each(|retain| retain(desired, observed, patch))?;
        profile.retain(desired, observed, patch)
    })
}

fn with_health(handler: Handler, extension: &Compiled) -> Handler {
    let (profile, mut status) = (Arc::clone(&extension.profile), (*extension.status).clone());
    let Functions { count, health, rules, .. } = handler.functions();
    if rules.is_some_and(|rules| rules.observed_generation == ObservedGeneration::Omitted) {
        (status.rules.observed_generation, status.readiness.keeps_generation) = (ObservedGeneration::Omitted, false);
    }
    handler.interpret_health(move |object| {
        let inherited = Inherited {
            count: count.as_ref().and_then(|count| count(object).ok()),
            health: health.as_ref().map(|health| health(object)).transpose()?,
        };
        profile.health(object, &status, inherited)
    })
}
