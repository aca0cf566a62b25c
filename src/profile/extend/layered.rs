//! Extending a kind that is written in Rust, by laying the profile's answers over its own.

use serde_json::Value;

use crate::{
    Handler, Operation, Replicas, Requirements, Status, StatusExt,
    handler::Functions,
    profile::{
        check::{Mistake, NO_REPLICAS},
        compile::Compiled,
        health::Inherited,
        scope::Scope,
    },
};

/// Changes only the operations of which the profile, `written`, says something.
pub(super) fn extend(base: Handler, extension: &Compiled, written: &Value) -> Result<Handler, Mistake> {
    let (profile, states) = (&extension.profile, |keys: &[&str]| keys.iter().any(|key| written.get(key).is_some()));
    let mut handler = with_components(with_replicas(base, extension), extension);
    if profile.offers(Operation::InterpretDependency) {
        handler = with_dependencies(handler, extension);
    }
    if states(&["retain", "retainManagers"]) || profile.replicas.is_some() && handler.offers(Operation::Retain) {
        handler = with_retained(handler, extension);
    }
    if let Some(status) = written.get("status") {
        handler = with_status(handler, extension, status);
    }
    if states(&["healthy", "held", "lastGood"]) {
        let mut expressions = profile.healthy.iter().chain(&profile.held).chain(&profile.last_good);
        if !handler.offers(Operation::InterpretReplica) && expressions.any(|expression| expression.uses("replicas")) {
            return Err(Mistake::at("healthy", NO_REPLICAS));
        }
        handler = with_health(handler, extension);
    }
    Ok(profile.skip.iter().copied().fold(handler, Handler::without))
}

fn with_replicas(handler: Handler, extension: &Compiled) -> Handler {
    let (profile, inherited) = (extension.profile.clone(), handler.functions().replica);
    let has_pods = profile.pods().has_references();
    let handler = match &profile.replicas {
        Some(count) if count.divisible => {
            let profile = profile.clone();
            handler.revise_replica(move |object, share, patch| profile.revise(object, share, patch))
        }
        Some(_) => handler.without(Operation::ReviseReplica),
        None if has_pods && inherited.is_some() => handler,
        None => return handler,
    };
    handler.interpret_replica(move |object| {
        let inherited = inherited.as_ref().map(|replicas| replicas(object)).transpose()?;
        let own = match &inherited {
            Some(Replicas { count, .. }) if profile.replicas.is_none() => {
                Replicas::new(*count, profile.pods().requirements(&Scope::of(object), None)?)
            }
            _ if profile.replicas.as_ref().is_some_and(|count| count.total) => profile.total(object)?,
            _ => Replicas::new(profile.count(object)?, profile.requirements(object)?),
        };
        let pods = inherited.map(|replicas| replicas.requirements).into_iter().chain([own.requirements]);
        Ok(Replicas::new(own.count, Requirements::largest(pods)))
    })
}

fn with_components(handler: Handler, extension: &Compiled) -> Handler {
    let (profile, inherited) = (extension.profile.clone(), handler.functions().component);
    if profile.components.is_empty() {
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

/// The profile decides the top-level fields that it has `written` of, and the kind the others.
fn with_status(handler: Handler, extension: &Compiled, written: &Value) -> Handler {
    let status = extension.status.clone();
    let Functions { status: Some(reflect), aggregate: Some(aggregate), .. } = handler.functions() else {
        return status.answering(handler);
    };
    let states_conditions =
        ["conditions", "badWhenTrue", "conditionOrder"].iter().any(|key| written.get(key).is_some());
    let fields: Vec<String> =
        status.fields().filter(|key| states_conditions || *key != "conditions").map(str::to_owned).collect();
    let (reflected_fields, reflecting) = (fields.clone(), status.clone());
    handler
        .interpret_status(move |object| {
            let member = object.get("status");
            let mut reflected: Status =
                serde_json::from_str(reflect(object)?.get()).map_err(|error| member.invalid(error))?;
            for key in reflected_fields.iter().filter(|key| member.get(key).exists()) {
                reflected.insert(key.clone(), member.get(key).to_value()?);
            }
            Ok(reflecting.without_omitted(reflected))
        })
        .aggregate_status(move |template, members| {
            let (mut aggregated, mut own) = (aggregate(template, members)?, status.aggregate(template, members)?);
            fields.iter().for_each(|key| aggregated.put(key, own.remove(key)));
            Ok(aggregated)
        })
}

fn with_health(handler: Handler, extension: &Compiled) -> Handler {
    let (Compiled { profile, status }, Functions { count, health, .. }) = (extension.clone(), handler.functions());
    handler.interpret_health(move |object| {
        let inherited = Inherited {
            count: count.as_ref().and_then(|count| count(object).ok()),
            health: health.as_ref().map(|health| health(object)).transpose()?,
        };
        profile.health(object, &status, inherited)
    })
}
