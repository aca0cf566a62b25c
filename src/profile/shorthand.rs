//! Short spellings in profiles. Serde's untagged enums would read them too, but lose the place and
//! the cause of a mistake.

use std::{borrow::Cow, fmt, ops::Deref};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer,
    de::{
        Error, MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use serde_json::Value;

/// A list, in which a lone item needs no brackets.
#[derive(Clone, Debug)]
pub(crate) struct OneOrMany<T>(pub Vec<T>);

/// A map that can be written as a scalar instead.
#[derive(Debug)]
pub(crate) struct Short<T>(T);

pub(crate) trait FromScalar: Sized {
    fn from_scalar(scalar: Value) -> Result<Self, String>;
}

impl<T: for<'de> Deserialize<'de>> FromScalar for OneOrMany<T> {
    fn from_scalar(scalar: Value) -> Result<Self, String> {
        T::deserialize(scalar).map(|item| Self(vec![item])).map_err(|error| error.to_string())
    }
}

impl<T: FromScalar> FromScalar for Short<T> {
    fn from_scalar(scalar: Value) -> Result<Self, String> {
        T::from_scalar(scalar).map(Self)
    }
}

impl<'de, T: for<'any> Deserialize<'any>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either { from_list: Self, from_map: |lone| Self(vec![lone]) })
    }
}

impl<'de, T: Deserialize<'de> + FromScalar> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either { from_list: Self, from_map: Self })
    }
}

/// Reads a scalar as a `T`, and a list or a map as a longer form of one.
struct Either<List, Map, T> {
    from_list: fn(List) -> T,
    from_map: fn(Map) -> T,
}

impl<'de, List: Deserialize<'de>, Map: Deserialize<'de>, T: FromScalar> Visitor<'de> for Either<List, Map, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        T::from_scalar(value.into()).map_err(E::custom)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<T, E> {
        T::from_scalar(value.into()).map_err(E::custom)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<T, E> {
        T::from_scalar(value.into()).map_err(E::custom)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        T::from_scalar(value.into()).map_err(E::custom)
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<T, E> {
        T::from_scalar(value.into()).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        List::deserialize(SeqAccessDeserializer::new(items)).map(self.from_list)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<T, A::Error> {
        Map::deserialize(MapAccessDeserializer::new(entries)).map(self.from_map)
    }
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> Deref for Short<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()]})
    }
}

impl<T: JsonSchema> JsonSchema for Short<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Short{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": ["string", "number", "boolean"]}, generator.subschema_for::<T>()]})
    }
}
