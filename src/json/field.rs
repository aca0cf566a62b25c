//! A cursor into a document, whose errors name the field.

use std::fmt;

use serde::{Serialize, Serializer, de::DeserializeOwned};
use serde_json::{Map, Number, Value};

use super::{
    Document, Path, Step,
    document::{Content, Node},
};
use crate::{Error, Result, error::excerpt};

const TOO_MANY_VALUES: &str = "holds too many values for a Kubernetes object";

/// A place in a JSON document, which may be empty.
///
/// Walking never fails. Reading gives `None` where the field is absent or null, and an error that
/// names the field where it, or anything on the way to it, has the wrong type.
///
/// ```
/// use dragoman::{Object, Result};
///
/// fn size(object: &Object<'_>) -> Result<i32> {
///     Ok(object.at("spec.size").count()?.unwrap_or(1))
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Field<'a> {
    document: &'a Document<'a>,
    /// Where the paths in errors start.
    origin: usize,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    At(usize),
    Absent,
    /// The walk met a value that is not an object, at this index.
    Blocked(usize),
}

impl<'a> Field<'a> {
    pub(super) fn root_of(document: &'a Document<'a>) -> Self {
        Self { document, origin: 0, place: Place::At(0) }
    }

    /// The same field, as the start of the paths in errors.
    pub(crate) fn as_origin(self) -> Self {
        match self.place {
            Place::At(origin) => Self { origin, ..self },
            _ => self,
        }
    }

    pub(crate) fn absent(self) -> Self {
        Self { place: Place::Absent, ..self }
    }

    /// The value under one key.
    pub fn get(self, key: &str) -> Self {
        let place = match (self.content(), self.place) {
            (Some(Content::Object { .. }), _) => return self.scan(|_, name| name == key),
            (Some(_), Place::At(index)) | (_, Place::Blocked(index)) => Place::Blocked(index),
            _ => Place::Absent,
        };
        Self { place, ..self }
    }

    /// The value under dotted keys, such as `spec.replicas`.
    pub fn at(self, path: &str) -> Self {
        path.split('.').fold(self, Self::get)
    }

    /// Like [`get`](Self::get), but in a list the key is a position.
    pub(crate) fn child(self, key: &str) -> Self {
        match key.parse::<usize>() {
            Ok(wanted) if self.is_list() => self.scan(|position, _| position == wanted),
            _ => self.get(key),
        }
    }

    /// The first child whose position and key are the wanted ones.
    fn scan(self, is_wanted: impl Fn(usize, &str) -> bool) -> Self {
        let Some(allowance) = self.document.scan_allowance.get() else { return self.absent() };
        let mut passed = 0;
        let found = self.children().find(|(key, _)| {
            passed += 1;
            is_wanted(passed - 1, key)
        });
        self.document.scan_allowance.set(allowance.checked_sub(passed));
        found.map_or(self.absent(), |(_, field)| field)
    }

    /// Runs `read`, and discards its result if lookups in this document gave up on the way.
    pub(crate) fn soundly<T>(self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = read();
        self.document.scan_allowance.get().map_or_else(|| Err(self.as_origin().invalid(TOO_MANY_VALUES)), |_| result)
    }

    /// Whether there is a value other than null.
    pub fn exists(self) -> bool {
        self.content().is_some()
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.content(), Some(Content::List { .. }))
    }

    pub(crate) fn is_object(self) -> bool {
        matches!(self.content(), Some(Content::Object { .. }))
    }

    /// Whether Kubernetes would omit the value: absent, zero, false or empty.
    pub(crate) fn is_empty(self) -> bool {
        match self.content() {
            None | Some(Content::Null | Content::Shadowed { .. } | Content::Bool(false)) => true,
            Some(Content::Bool(true)) => false,
            Some(Content::Number(number)) => number.as_i64() == Some(0),
            Some(Content::String(text)) => text.is_empty(),
            Some(Content::List { .. } | Content::Object { .. }) => self.children().next().is_none(),
        }
    }

    /// Reads a string.
    pub fn str(self) -> Result<Option<&'a str>> {
        self.read("a string", Self::as_str)
    }

    /// Reads a string, taking an empty one as absent, as Kubernetes does for names.
    pub(crate) fn name(self) -> Result<Option<&'a str>> {
        Ok(self.str()?.filter(|name| !name.is_empty()))
    }

    /// Reads a name that an answer may repeat many times, and so must be of a length that Kubernetes allows.
    pub(crate) fn identifier(self) -> Result<Option<&'a str>> {
        match self.name()? {
            Some(name) if name.len() > 317 => Err(self.expected("a name of at most 317 bytes")),
            name => Ok(name),
        }
    }

    /// Reads a boolean.
    pub fn bool(self) -> Result<Option<bool>> {
        self.read("true or false", Self::as_bool)
    }

    /// Reads a whole number.
    pub fn int(self) -> Result<Option<i64>> {
        self.read("a whole number", Self::as_int)
    }

    /// Reads a count: a whole number from 0 up, within Kubernetes' 32 bits.
    pub fn count(self) -> Result<Option<i32>> {
        self.read("a whole number from 0 to 2147483647", |field| {
            i32::try_from(field.as_int()?).ok().filter(|count| *count >= 0)
        })
    }

    /// The items of a list; none if it is absent.
    pub fn items(self) -> Result<impl Iterator<Item = Field<'a>> + Clone> {
        self.read("a list", |field| field.is_list().then_some(()))?;
        Ok(self.children().map(|(_, item)| item))
    }

    /// The keys and values of an object; none if it is absent.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a str, Field<'a>)> + Clone> {
        self.read("an object", |field| field.is_object().then_some(()))?;
        Ok(self.children())
    }

    /// Copies the value out, unknown fields and all. An absent field gives null.
    pub fn to_value(self) -> Result<Value> {
        self.charge_copy()?;
        serde_json::to_value(self).map_err(|error| self.invalid(error))
    }

    /// Copies an object out. An absent field gives an empty one.
    pub(crate) fn to_map(self) -> Result<Map<String, Value>> {
        match self.to_value()? {
            Value::Object(entries) => Ok(entries),
            Value::Null => Ok(Map::new()),
            _ => Err(self.expected("an object")),
        }
    }

    /// Compares with an owned value without copying.
    pub(crate) fn equals(self, other: &Value) -> bool {
        match other {
            Value::Null => !self.exists(),
            Value::Bool(value) => self.as_bool() == Some(*value),
            Value::Number(number) => self.as_number() == Some(number),
            Value::String(text) => self.as_str() == Some(text),
            Value::Array(items) => {
                self.is_list()
                    && self.children().count() == items.len()
                    && self.children().zip(items).all(|((_, item), other)| item.equals(other))
            }
            Value::Object(entries) => {
                self.is_object()
                    && self.children().count() == entries.len()
                    && self.children().all(|(key, value)| entries.get(key).is_some_and(|other| value.equals(other)))
            }
        }
    }

    /// Decodes the value into a type of your own. Keep it to small subtrees.
    pub fn decode<T: DeserializeOwned>(self) -> Result<Option<T>> {
        serde_json::from_value(self.to_value()?).map_err(|error| self.invalid(excerpt(&error.to_string(), 200)))
    }

    /// An error that names this field, which should exist.
    pub fn invalid(self, problem: impl fmt::Display) -> Error {
        let path = self.path();
        let field = if path.steps().is_empty() { "the object".to_owned() } else { path.to_string() };
        Error::Field { field, problem: problem.to_string() }
    }

    /// An error that names the dotted path which this object lacks.
    pub(crate) fn missing(self, path: &str) -> Error {
        let field = path.split('.').fold(self.path(), |parent, key| parent.join(key)).to_string();
        Error::Field { field, problem: "is required".to_owned() }
    }

    /// An error that says what belongs here and what is here.
    pub(crate) fn expected(self, wanted: &str) -> Error {
        let found = match self.content() {
            None | Some(Content::Null | Content::Shadowed { .. }) => "nothing".to_owned(),
            Some(Content::Bool(value)) => value.to_string(),
            Some(Content::Number(value)) => value.to_string(),
            Some(Content::String(text)) => format!("{:?}", excerpt(text, 64)),
            Some(Content::List { .. }) => "a list".to_owned(),
            Some(Content::Object { .. }) => "an object".to_owned(),
        };
        self.invalid(format_args!("expected {wanted}, found {found}"))
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        match self.content()? {
            Content::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        match self.content()? {
            Content::Bool(value) => Some(*value),
            _ => None,
        }
    }

    pub(crate) fn as_number(self) -> Option<&'a Number> {
        match self.content()? {
            Content::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A whole number, even if it was written as `2.0`.
    pub(crate) fn as_int(self) -> Option<i64> {
        let number = self.as_number()?;
        number.as_i64().or_else(|| whole(number.as_f64()?))
    }

    /// The entries of an object, or the items of a list under empty keys.
    pub(crate) fn children(self) -> impl Iterator<Item = (&'a str, Field<'a>)> + Clone {
        let (mut next, end) = match self.place {
            Place::At(index) => (index + 1, self.end_of(index)),
            _ => (0, 0),
        };
        std::iter::from_fn(move || {
            loop {
                let index = next;
                let node = self.document.nodes.get(index).filter(|_| index < end)?;
                next = node.end(index);
                if !matches!(node.content, Content::Shadowed { .. }) {
                    return Some((&*node.key, Self { place: Place::At(index), ..self }));
                }
            }
        })
    }

    /// Fails if the way here led through something that is not an object.
    pub(crate) fn reachable(self) -> Result<Self> {
        match self.place {
            // Without its value: this may be the way into a Secret's data.
            Place::Blocked(index) => Err(Self { place: Place::At(index), ..self }.invalid("expected an object")),
            _ => Ok(self),
        }
    }

    /// Takes the memory that an owned copy needs from the document's allowance.
    pub(crate) fn charge_copy(self) -> Result<()> {
        let Place::At(index) = self.reachable()?.place else { return Ok(()) };
        let nodes = self.document.nodes.get(index..self.end_of(index)).unwrap_or_default();
        let allowance = &self.document.copy_allowance;
        let left = allowance.get().checked_sub(nodes.iter().map(copy_size).sum());
        allowance.set(left.ok_or_else(|| self.invalid(TOO_MANY_VALUES))?);
        Ok(())
    }

    fn read<T>(self, wanted: &str, convert: impl FnOnce(Self) -> Option<T>) -> Result<Option<T>> {
        if !self.reachable()?.exists() {
            return Ok(None);
        }
        convert(self).map(Some).ok_or_else(|| self.expected(wanted))
    }

    fn content(self) -> Option<&'a Content<'a>> {
        let Place::At(index) = self.place else { return None };
        Some(&self.document.nodes.get(index)?.content).filter(|content| !matches!(content, Content::Null))
    }

    fn end_of(self, index: usize) -> usize {
        self.document.nodes.get(index).map_or(index + 1, |node| node.end(index))
    }

    /// Finds the way down from the origin. Only errors need it, so walking does not record it.
    fn path(self) -> Path {
        let (Place::At(target) | Place::Blocked(target)) = self.place else { return Path::default() };
        let holds_target =
            |field: Self| matches!(field.place, Place::At(index) if (index..self.end_of(index)).contains(&target));
        let mut steps = Vec::new();
        let mut parent = Self { place: Place::At(self.origin), ..self };
        while let Some((position, (key, child))) =
            parent.children().enumerate().find(|(_, (_, child))| holds_target(*child))
        {
            steps.push(Step::Key(if parent.is_list() { position.to_string() } else { excerpt(key, 128).into_owned() }));
            parent = child;
        }
        steps.into()
    }
}

/// The integer that a float holds exactly, if any.
pub(crate) fn whole(float: f64) -> Option<i64> {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    (float.fract() == 0.0 && float.abs() <= EXACT).then_some(float as i64)
}

/// Roughly what a node takes as a `serde_json::Value`, whose maps start with room for eleven entries.
fn copy_size(node: &Node<'_>) -> usize {
    node.key.len()
        + match &node.content {
            Content::Object { .. } => 704,
            Content::String(text) => 96 + text.len(),
            _ => 64,
        }
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.content() {
            None | Some(Content::Null | Content::Shadowed { .. }) => serializer.serialize_unit(),
            Some(Content::Bool(value)) => serializer.serialize_bool(*value),
            Some(Content::Number(number)) => number.serialize(serializer),
            Some(Content::String(text)) => serializer.serialize_str(text),
            Some(Content::List { .. }) => serializer.collect_seq(self.children().map(|(_, item)| item)),
            Some(Content::Object { .. }) => serializer.collect_map(self.children()),
        }
    }
}

/// Shows the path and never the value, which may be secret.
impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Field({})", self.path())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_error_names_the_field_and_its_value() {
        let object = json!({"spec": {"pods": [{}, {"a.b/c": "three"}]}});
        let document = Document::of(&object);
        let error = document.root().at("spec.pods").child("1").get("a.b/c").int().unwrap_err();
        assert_eq!(error.to_string(), r#"spec.pods[1]["a.b/c"]: expected a whole number, found "three""#);
    }

    #[test]
    fn a_wrong_type_on_the_way_is_not_taken_for_absence() {
        let object = json!({"spec": "hunter2", "status": null});
        let document = Document::of(&object);
        assert_eq!(document.root().at("spec.a.b").int().unwrap_err().to_string(), "spec: expected an object");
        assert_eq!(document.root().at("status.a.b").int().unwrap(), None);
    }

    #[test]
    fn a_count_is_whole_and_within_32_bits() {
        let count = |value: Value| Document::of(&value).root().count().ok();
        assert_eq!(count(json!(2.0)), Some(Some(2)));
        for bad in [json!(-1), json!(2.5), json!(2_147_483_648_i64), json!("2"), json!(1e300)] {
            assert_eq!(count(bad), None);
        }
    }

    #[test]
    fn a_subtree_that_would_swell_when_copied_is_refused() {
        let text = format!(r#"{{"status":[{}{{}}]}}"#, "{},".repeat(100_000));
        let document = Document::parse(&text, Default::default()).unwrap();
        assert!(
            document.root().get("status").to_value().unwrap_err().to_string().starts_with("status: holds too many")
        );
    }
}
