//! JSON to CEL and back. The library's own conversions make `5` unsigned, so that `3 - 5`
//! overflows, and turn an optional that holds a value into null.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use cel::{
    Value,
    objects::{Key, Map, OptionalValue},
};
use serde_json::Value as Json;

use crate::{Field, Result};

/// The parts of a value that an expression reads.
#[derive(Debug, Default)]
pub(super) struct Reads {
    pub is_whole: bool,
    pub keys: BTreeMap<String, Reads>,
}

impl Reads {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.keys.iter().map(|(key, reads)| (key.as_str(), reads))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.keys.keys()
    }
}

/// What an expression reads of a variable. An absent one is an empty map, so that `status.?a` works.
pub(super) fn variable(field: Field<'_>, reads: &Reads) -> Result<Value> {
    if field.exists() { partial(field, reads) } else { Ok(map(HashMap::new())) }
}

fn partial(field: Field<'_>, reads: &Reads) -> Result<Value> {
    if reads.is_whole || !field.is_object() {
        field.charge_copy()?;
        return Ok(whole(field));
    }
    let present = reads.iter().map(|(key, reads)| (key, field.get(key), reads)).filter(|(_, value, _)| value.exists());
    present.map(|(key, value, reads)| Ok((key.into(), partial(value, reads)?))).collect::<Result<_>>().map(map)
}

fn whole(field: Field<'_>) -> Value {
    if field.is_object() {
        // To Kubernetes a null member is an absent one, but `has` would find it.
        return map(field
            .children()
            .filter(|(_, value)| value.exists())
            .map(|(key, value)| (key.into(), whole(value)))
            .collect());
    }
    if field.is_list() {
        return Value::List(Arc::new(field.children().map(|(_, item)| whole(item)).collect()));
    }
    let number = || field.as_int().map(Value::Int).or_else(|| field.as_number()?.as_f64().map(Value::Float));
    field.as_str().map(Value::from).or(field.as_bool().map(Value::Bool)).or_else(number).unwrap_or(Value::Null)
}

fn map(entries: HashMap<Key, Value>) -> Value {
    Value::Map(Map { map: Arc::new(entries) })
}

pub(super) fn to_json(value: &Value) -> Result<Json, String> {
    Ok(match value {
        Value::Null => Json::Null,
        Value::Bool(value) => (*value).into(),
        Value::Int(value) => (*value).into(),
        Value::UInt(value) => (*value).into(),
        Value::Float(value) if value.is_finite() => (*value).into(),
        Value::String(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(to_json).collect::<Result<_, _>>()?,
        Value::Map(entries) => entries
            .map
            .iter()
            .map(|(key, value)| Ok((key.to_string(), to_json(value)?)))
            .collect::<Result<_, String>>()?,
        other => match <&OptionalValue>::try_from(other) {
            Ok(optional) => optional.value().map_or(Ok(Json::Null), to_json)?,
            Err(_) => return Err(format!("it gives a {} that JSON cannot hold", other.type_of())),
        },
    })
}
