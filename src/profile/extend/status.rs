//! Extending the status of a kind that is written in Rust. The kind aggregates first, and the profile's rules then
//! change only what they name.

use std::sync::Arc;

use serde_json::Value;

use crate::{
    Field, Handler, Member, Object, Result, Status, StatusExt, StatusRules,
    handler::{Aggregate, Functions},
    json::Path,
    profile::{check::Mistake, compile::Compiled, format::Switch, status},
    rules::status::put_in_order,
};

const CONDITIONS: &str = "conditions";
const OBSERVED_GENERATION: &str = "observedGeneration";

struct Layer {
    aggregate: Aggregate,
    /// The kind's rules, as far as they are known.
    inherited: Arc<StatusRules>,
    own: Arc<status::Compiled>,
    conditions: Conditions,
    decides_generation: bool,
}

/// What the profile does to the top-level conditions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Conditions {
    /// It merges only the types in `badWhenTrue` and `goodWhenTrue`.
    Named,
    /// It merges them all, for a kind that does not.
    All,
    /// They stay as they are on the template.
    Off,
}

/// `written` is the profile's `status`.
pub(super) fn with_status(mut handler: Handler, extension: &Compiled, written: &Value) -> Result<Handler, Mistake> {
    let (own, stated) = (Arc::clone(&extension.status), &extension.profile.status);
    let refusal = |key: &str, remedy: &str| Mistake::at(key, format_args!("{} {remedy}", handler.name()));
    let Functions { rules, aggregates_by_rules, .. } = handler.functions();
    let states_conditions = written.get(CONDITIONS).is_some() && own.rules.covers(&Path::dotted(CONDITIONS));
    let conditions = match &rules {
        _ if matches!(stated.conditions, Switch::Plain(false)) => Conditions::Off,
        Some(rules) if states_conditions && !rules.covers(&Path::dotted(CONDITIONS)) => Conditions::All,
        None if states_conditions && handler.functions().aggregate.is_some() => {
            return Err(refusal("status.conditions", "merges its conditions itself; name more types in badWhenTrue"));
        }
        _ => Conditions::Named,
    };
    match (&rules, stated.lone) {
        (Some(rules), Some(copies_lone_member)) if aggregates_by_rules => {
            handler = handler.status(StatusRules { copies_lone_member, ..(**rules).clone() }.reflecting_all());
        }
        (_, Some(true)) if handler.functions().aggregate.is_some() => {
            return Err(refusal("status.lone", "builds its status in code; give each field that you need a rule"));
        }
        _ => {}
    }
    let Functions { status: reflect, aggregate: Some(aggregate), .. } = handler.functions() else {
        return Ok(own.answering(handler));
    };
    let decides_generation = written.get(OBSERVED_GENERATION).is_some();
    let layer =
        Arc::new(Layer { aggregate, inherited: rules.unwrap_or_default(), own, conditions, decides_generation });
    if let Some(reflect) = reflect {
        let layer = Arc::clone(&layer);
        handler = handler.interpret_status(move |object| {
            let reflected = serde_json::from_str(reflect(object)?.get());
            layer.reflect(object, reflected.map_err(|error| object.get("status").invalid(error))?)
        });
    }
    Ok(handler.aggregate_status(move |template, members| layer.aggregate(template, members)))
}

impl Layer {
    /// Adds the fields that the profile reads to what the kind has `reflected`.
    fn reflect(&self, object: &Object<'_>, mut reflected: Status) -> Result<Status> {
        let reads_conditions = self.conditions == Conditions::All || self.own.rules.polarity.states_any();
        let is_read = |key: &str| match key {
            CONDITIONS => reads_conditions,
            OBSERVED_GENERATION => self.decides_generation,
            _ => self.own.rules.covers(&Path::default().join(key)),
        };
        for (key, value) in object.get("status").entries()? {
            // An expression may read any field.
            if is_read(key) || self.own.has_expressions() && !reflected.contains_key(key) {
                reflected.insert(key.to_owned(), value.to_value()?);
            }
        }
        self.own.finish_reflection(object, reflected)
    }

    fn aggregate(&self, template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
        let shown = self.own.shown(members);
        let mut status = self.inherited_aggregate(template, shown)?;
        let (rules, mut own) = (&self.own.rules, self.own.rules.aggregate(template, shown)?);
        if self.decides_generation {
            status.put(OBSERVED_GENERATION, own.remove(OBSERVED_GENERATION));
        }
        let conditions = self.conditions(status.remove(CONDITIONS), own.remove(CONDITIONS));
        rules.lay_over(&mut status, own, &self.inherited);
        status.put(CONDITIONS, conditions);
        let is_ruled = |field: &Path| rules.covers(field) || self.inherited.covers(field);
        self.own.finished(status, template, members, is_ruled)
    }

    fn inherited_aggregate(&self, template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
        if self.conditions != Conditions::All {
            return (self.aggregate)(template, members);
        }
        // The kind would carry the stored conditions over, and they could not be told from those that it writes.
        let mut bare = template.to_value()?;
        Path::dotted("status.conditions").remove(&mut bare);
        Field::reading(&bare, |bare| (self.aggregate)(&template.with_root(bare), members))
    }

    fn conditions(&self, inherited: Option<Value>, own: Option<Value>) -> Option<Value> {
        let rules = &self.own.rules;
        let is_named =
            |condition: &Value| condition["type"].as_str().and_then(|name| rules.polarity.stated(name)).is_some();
        let items = |list: &Option<Value>| list.as_ref().and_then(Value::as_array).cloned().unwrap_or_default();
        let (mut merged, mut added) = (items(&inherited), items(&own));
        match self.conditions {
            Conditions::Off => return own,
            Conditions::All => added.retain(|condition| merged.iter().all(|kept| kept["type"] != condition["type"])),
            Conditions::Named => {
                merged.retain(|condition| !is_named(condition));
                added.retain(is_named);
            }
        }
        merged.extend(added);
        put_in_order(&mut merged, &rules.condition_order);
        // A schema may require the list, so one that the kind left empty stays.
        (!merged.is_empty() || inherited == Some(Value::Array(Vec::new()))).then_some(merged.into())
    }
}
