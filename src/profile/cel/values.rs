//! JSON as CEL values, and back.
//!
//! The library would copy a list or a map wherever it is named. So an object's own lists and maps are views of the
//! request, which cost nothing to pass around.

use std::{collections::HashMap, sync::OnceLock};

use cel::{
    ExecutionError,
    common::{
        traits::{self, Adder, Container, Indexer, Iterable, Sizer, Zeroer},
        types::{
            CelBool, CelDouble, CelInt, CelList, CelMap, CelMapKey, CelNull, CelOptional, CelString, CelUInt, Kind,
            LIST_TYPE, MAP_TYPE, Type,
        },
        value::{CowVal, Val},
    },
};
use serde_json::Value;

use crate::{Field, Member, cost, json};

/// An absent variable is an empty map, so that `status.?a` works.
pub(super) fn variable(field: Field<'_>) -> Box<dyn Val + '_> {
    if field.exists() { value(field) } else { Box::new(View::of(field)) }
}

/// Each member as `{cluster, status}`.
pub(super) fn members<'a>(members: &[Member<'a>]) -> Box<dyn Val + 'a> {
    let as_map = |member: &Member<'a>| -> Box<dyn Val + 'a> {
        let fields = [("cluster", Box::new(CelString::from(member.cluster)) as _), ("status", variable(member.status))];
        Box::new(CelMap::from(HashMap::from(fields.map(|(key, value)| (CelMapKey::from(key), value)))))
    };
    Box::new(CelList::from(members.iter().map(as_map).collect::<Vec<_>>()))
}

/// Whole numbers are signed, or `3 - 5` would overflow.
fn value(field: Field<'_>) -> Box<dyn Val + '_> {
    if field.is_object() || field.is_list() {
        Box::new(View::of(field))
    } else if let Some(text) = field.as_str() {
        Box::new(CelString::from(text))
    } else if let Some(whole) = field.as_int() {
        Box::new(CelInt::from(whole))
    } else if let Some(number) = field.as_number().and_then(|number| number.as_f64()) {
        Box::new(CelDouble::from(number))
    } else if let Some(flag) = field.as_bool() {
        Box::new(CelBool::from(flag))
    } else {
        Box::new(CelNull)
    }
}

/// A list or a map in the request. To Kubernetes a null entry of a map is an absent one.
#[derive(Debug)]
struct View<'a> {
    field: Field<'a>,
    /// The items or the keys, once a loop has asked for them.
    elements: OnceLock<CelList<'a>>,
}

impl<'a> View<'a> {
    fn of(field: Field<'a>) -> Self {
        Self { field, elements: OnceLock::new() }
    }

    fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.field.children().filter(|(_, value)| value.exists()).map(|(key, _)| key)
    }

    fn elements(&self) -> &CelList<'a> {
        self.elements.get_or_init(|| {
            let elements: Vec<Box<dyn Val>> = match self.field.is_list() {
                true => self.field.children().map(|(_, item)| value(item)).collect(),
                false => self.keys().map(|key| Box::new(CelString::from(key)) as _).collect(),
            };
            elements.into()
        })
    }

    fn at(&self, index: &dyn Val) -> Result<Box<dyn Val + 'a>, ExecutionError> {
        if !self.field.is_list() {
            let entry = text(index).map(|key| self.field.get(key)).filter(|entry| entry.exists());
            return entry.map(value).ok_or_else(|| ExecutionError::no_such_key(""));
        }
        let position = whole(index).ok_or_else(|| wrong_type(index, "int"))?;
        let within = usize::try_from(position).ok().filter(|position| *position < self.field.len());
        within.map(|position| value(self.field.item(position))).ok_or(ExecutionError::IndexOutOfBounds(position.into()))
    }
}

impl Val for View<'_> {
    fn get_type(&self) -> &Type {
        if self.field.is_list() { &LIST_TYPE } else { &MAP_TYPE }
    }

    fn cel_type() -> &'static Type {
        &MAP_TYPE
    }

    fn as_adder<'b, 'v>(&'b self) -> Option<&'b (dyn Adder + 'v)>
    where
        Self: 'v,
    {
        self.field.is_list().then(|| self.elements() as _)
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)>
    where
        Self: 'v,
    {
        Some(self)
    }

    fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)>
    where
        Self: 'v,
    {
        Some(self.elements())
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        Some(self)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        equal(self, other)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        Box::new(Self::of(self.field))
    }
}

impl Indexer for View<'_> {
    fn get<'b, 'v>(&'b self, index: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError>
    where
        Self: 'v,
    {
        Ok(CowVal::Owned(self.at(index)?))
    }

    fn steal<'v>(self: Box<Self>, index: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError>
    where
        Self: 'v,
    {
        self.at(index)
    }
}

impl Container for View<'_> {
    fn contains(&self, wanted: &dyn Val) -> Result<bool, ExecutionError> {
        if !self.field.is_list() {
            return Ok(text(wanted).is_some_and(|key| self.field.get(key).exists()));
        }
        Ok(self.field.children().any(|(_, item)| equal(&*value(item), wanted)))
    }
}

impl Sizer for View<'_> {
    fn size(&self) -> CelInt {
        let size = if self.field.is_list() { self.field.len() } else { self.keys().count() };
        i64::try_from(size).unwrap_or(i64::MAX).into()
    }
}

impl Zeroer for View<'_> {
    fn is_zero_value(&self) -> bool {
        *self.size().inner() == 0
    }
}

/// What an optional holds, or null. Any other value is itself.
pub(super) fn unwrapped<'b, 'v>(value: CowVal<'b, 'v>) -> CowVal<'b, 'v> {
    match value.downcast_ref::<CelOptional>().map(CelOptional::option) {
        Some(Some(held)) => CowVal::Owned(held.clone_as_boxed()),
        Some(None) => CowVal::owned(CelNull),
        None => value,
    }
}

pub(super) fn text(value: &dyn Val) -> Option<&str> {
    value.downcast_ref::<CelString>().map(CelString::inner)
}

pub(super) fn whole(value: &dyn Val) -> Option<i64> {
    let unsigned = || i64::try_from(*value.downcast_ref::<CelUInt>()?.inner()).ok();
    let double = || json::whole(*value.downcast_ref::<CelDouble>()?.inner());
    value.downcast_ref::<CelInt>().map(|int| *int.inner()).or_else(unsigned).or_else(double)
}

pub(super) fn wrong_type(value: &dyn Val, wanted: &str) -> ExecutionError {
    ExecutionError::UnexpectedType { got: value.get_type().name().to_owned(), want: wanted.to_owned() }
}

pub(super) fn is(kind: Kind, value: &dyn Val) -> bool {
    value.get_type().kind() == kind
}

/// A list's items, or a map's keys.
pub(super) fn elements<'b, 'v>(value: &'b (dyn Val + 'v)) -> impl Iterator<Item = &'b (dyn Val + 'v)> {
    let mut elements = value.as_iterable().map(Iterable::iter);
    std::iter::from_fn(move || traits::Iterator::next(&mut **elements.as_mut()?).filter(|_| cost::step()))
}

/// A map's keys and values.
pub(super) fn entries<'b, 'v>(map: &'b (dyn Val + 'v)) -> impl Iterator<Item = (&'b (dyn Val + 'v), CowVal<'b, 'v>)> {
    elements(map).filter_map(|key| Some((key, map.as_indexer()?.get(key).ok()?)))
}

/// The value under a key, if this is a map that has it.
pub(super) fn member<'b, 'v>(map: &'b (dyn Val + 'v), key: &str) -> Option<CowVal<'b, 'v>> {
    map.as_indexer()?.get(&CelString::from(key)).ok()
}

/// CEL's equality. The library's own lists and maps would equal no view.
pub(super) fn equal(a: &dyn Val, b: &dyn Val) -> bool {
    let size = |value: &dyn Val| value.as_sizer().map(|sized| *sized.size().inner());
    if let (Some(a), Some(b)) = (a.downcast_ref::<CelOptional>(), b.downcast_ref::<CelOptional>()) {
        return match (a.option(), b.option()) {
            (Some(a), Some(b)) => equal(a, b),
            (a, b) => a.is_none() && b.is_none(),
        };
    }
    match a.get_type().kind() {
        Kind::List => is(Kind::List, b) && size(a) == size(b) && elements(a).zip(elements(b)).all(|(a, b)| equal(a, b)),
        Kind::Map => {
            let is_in_b = |(key, value): (_, CowVal<'_, '_>)| {
                b.as_indexer().is_some_and(|b| b.get(key).is_ok_and(|other| equal(&*value, &*other)))
            };
            is(Kind::Map, b) && size(a) == size(b) && entries(a).all(is_in_b)
        }
        _ => cost::spend_bytes(text(a).map_or(0, str::len)) && a.equals(b),
    }
}

pub(super) fn from_json(json: Value) -> Box<dyn Val> {
    match json {
        Value::Null => Box::new(CelNull),
        Value::Bool(flag) => Box::new(CelBool::from(flag)),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Box::new(CelInt::from(whole)),
            None => Box::new(CelDouble::from(number.as_f64().unwrap_or_default())),
        },
        Value::String(text) => Box::new(CelString::from(text)),
        Value::Array(items) => Box::new(CelList::from(items.into_iter().map(from_json).collect::<Vec<_>>())),
        Value::Object(entries) => {
            let set = entries.into_iter().filter(|(_, value)| !value.is_null());
            Box::new(CelMap::from(set.map(|(key, value)| (key.into(), from_json(value))).collect::<HashMap<_, _>>()))
        }
    }
}

/// An optional stands for what it holds, and an empty one for null.
pub(super) fn to_json(value: &dyn Val) -> Result<Value, String> {
    let no_json = || format!("it gives a {} that JSON cannot hold", value.get_type().name());
    if let Some(optional) = value.downcast_ref::<CelOptional>() {
        return optional.option().map_or(Ok(Value::Null), to_json);
    }
    if let Some(text) = text(value) {
        return Ok(if cost::spend_bytes(text.len()) { text } else { "" }.into());
    }
    match value.get_type().kind() {
        Kind::List => elements(value).map(to_json).collect(),
        Kind::Map => {
            let key = |key| text(key).map_or_else(|| to_json(key).map(|key| key.to_string()), |key| Ok(key.to_owned()));
            entries(value).map(|(name, value)| Ok((key(name)?, to_json(&*value)?))).collect()
        }
        _ => match cel::Value::try_from(value).map_err(|_| no_json())? {
            cel::Value::Null => Ok(Value::Null),
            cel::Value::Bool(flag) => Ok(flag.into()),
            cel::Value::Int(whole) => Ok(whole.into()),
            cel::Value::UInt(whole) => Ok(whole.into()),
            cel::Value::Float(number) if number.is_finite() => Ok(number.into()),
            cel::Value::String(type_name) => Ok(type_name.as_str().into()),
            _ => Err(no_json()),
        },
    }
}
