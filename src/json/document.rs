//! JSON parsed in one pass into one flat list that borrows the input.

use std::{borrow::Cow, collections::BTreeMap, fmt};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value, value::RawValue};

/// A container with more children than this has a table, so that no lookup takes long.
pub(super) const FEW_CHILDREN: usize = 32;

/// Bounds on the shape of a document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ParseLimits {
    pub nesting: usize,
    pub values: usize,
}

impl Default for ParseLimits {
    fn default() -> Self {
        Self { nesting: 100, values: 1_000_000 }
    }
}

/// Every value of a JSON text, each container directly before its contents.
#[derive(Default)]
pub(crate) struct Document<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// The children of each large container, by its index: a list's in order, and an object's sorted by key.
    pub(super) tables: BTreeMap<usize, Vec<usize>>,
    /// The `managedFields` of a request's `observedObject`, not yet parsed, with the index of its `metadata`.
    pub(super) managed_fields: Option<(usize, Box<RawValue>)>,
}

pub(super) struct Node<'a> {
    /// Empty unless the parent is an object.
    pub key: Cow<'a, str>,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    /// `end` is the index after the last descendant.
    List {
        end: usize,
    },
    /// `keys` has the [`fingerprint`] of each key.
    Object {
        end: usize,
        keys: u64,
    },
    /// An entry whose key comes again. As in Go, only the last one counts.
    Shadowed {
        end: usize,
    },
}

impl Node<'_> {
    /// The index after this node, which is at `index`, and all its descendants.
    pub fn end(&self, index: usize) -> usize {
        match self.content {
            Content::List { end } | Content::Object { end, .. } | Content::Shadowed { end } => end,
            _ => index + 1,
        }
    }
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, limits: ParseLimits) -> serde_json::Result<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        // Kubernetes objects spend twenty bytes or more on a value.
        let document = Self::read(&mut parser, limits, (text.len() / 18).min(limits.values))?;
        parser.end()?;
        Ok(document)
    }

    /// A view of a value that is already in memory, and so needs no limits.
    pub fn of(value: &'a Value) -> Self {
        let unlimited = ParseLimits { nesting: usize::MAX, values: usize::MAX };
        // Only a limit or a syntax error fails a read, and a `Value` can cause neither.
        Self::read(value, unlimited, 0).unwrap_or_default()
    }

    fn read<D: Deserializer<'a>>(from: D, limits: ParseLimits, capacity: usize) -> Result<Self, D::Error> {
        let mut document = Self { nodes: Vec::with_capacity(capacity), ..Self::default() };
        Unkeyed(&mut Reader { document: &mut document, limits, depth: 0, is_in_observed: false }).deserialize(from)?;
        Ok(document)
    }

    /// The indexes of the children of the container at `index`, which is being read.
    fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let next = |child: &usize| Some(self.nodes.get(*child)?.end(*child));
        std::iter::successors(Some(index + 1), next).take_while(|child| *child < self.nodes.len())
    }

    /// The entries of the object that is being read, sorted by key. Those whose key comes again are hidden and left
    /// out.
    fn sorted_entries(&mut self, index: usize) -> Vec<usize> {
        let mut entries: Vec<_> = self.children(index).collect();
        entries.sort_by_key(|entry| self.key(*entry));
        entries.dedup_by(|later, earlier| {
            let is_repeat = self.key(*later) == self.key(*earlier);
            if is_repeat && let Some(node) = self.nodes.get_mut(*earlier) {
                node.content = Content::Shadowed { end: node.end(*earlier) };
                *earlier = *later;
            }
            is_repeat
        });
        entries
    }

    pub(super) fn key(&self, index: usize) -> &str {
        self.nodes.get(index).map_or("", |node| &node.key)
    }
}

/// Reads one value into the last node, and appends its descendants.
struct Reader<'r, 'a> {
    document: &'r mut Document<'a>,
    limits: ParseLimits,
    depth: usize,
    is_in_observed: bool,
}

impl<'a> Reader<'_, 'a> {
    #[inline(always)]
    fn append<E: Error>(&mut self, key: Cow<'a, str>) -> Result<(), E> {
        if self.document.nodes.len() >= self.limits.values {
            return Err(beyond("more than", self.limits.values, "values (--max-json-values)"));
        }
        self.document.nodes.push(Node { key, content: Content::Null });
        Ok(())
    }

    #[inline(always)]
    fn fill<E>(&mut self, content: Content<'a>) -> Result<(), E> {
        if let Some(node) = self.document.nodes.last_mut() {
            node.content = content;
        }
        Ok(())
    }

    /// Gives the container's index, for `close` once its end is known.
    fn open<E: Error>(&mut self) -> Result<usize, E> {
        if self.depth >= self.limits.nesting {
            return Err(beyond("nesting deeper than", self.limits.nesting, "levels (--max-nesting)"));
        }
        self.depth += 1;
        Ok(self.document.nodes.len() - 1)
    }

    fn close(&mut self, index: usize, content: Content<'a>) {
        self.depth -= 1;
        if let Some(node) = self.document.nodes.get_mut(index) {
            node.content = content;
        }
    }
}

#[cold]
fn beyond<E: Error>(before: &str, limit: usize, after: &str) -> E {
    E::custom(format_args!("{before} {limit} {after}"))
}

/// The root, or an item of a list.
struct Unkeyed<'s, 'r, 'a>(&'s mut Reader<'r, 'a>);

impl<'a> DeserializeSeed<'a> for Unkeyed<'_, '_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.append(Cow::Borrowed(""))?;
        deserializer.deserialize_any(self.0)
    }
}

impl<'a> DeserializeSeed<'a> for &mut Reader<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut Reader<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.fill(Content::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.fill(Content::Bool(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.fill(Content::Number(value.into()))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.fill(Content::Number(value.into()))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.fill(Number::from_f64(value).map_or(Content::Null, Content::Number))
    }

    fn visit_borrowed_str<E: Error>(self, value: &'a str) -> Result<(), E> {
        self.fill(Content::String(Cow::Borrowed(value)))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        self.fill(Content::String(Cow::Owned(value.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        let index = self.open()?;
        let mut count = 0;
        while items.next_element_seed(Unkeyed(self))?.is_some() {
            count += 1;
        }
        if count > FEW_CHILDREN {
            let items = self.document.children(index).collect();
            self.document.tables.insert(index, items);
        }
        let end = self.document.nodes.len();
        self.close(index, Content::List { end });
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        let is_named = |name: &str| self.document.nodes.last().is_some_and(|node| node.key == name);
        // `request.*.metadata.managedFields` is often half of a request, and only some Retains read it.
        let is_object_metadata = self.depth == 3 && is_named("metadata");
        if self.depth == 2 {
            self.is_in_observed = is_named("observedObject");
        }
        let index = self.open()?;
        let (mut count, mut fingerprints, mut may_repeat) = (0, 0, false);
        while let Some(Key(key)) = entries.next_key()? {
            let bit = fingerprint(&key);
            // While an object has few keys, to look for a repeat now is quicker than to sort them afterwards.
            may_repeat |= fingerprints & bit != 0
                && count <= FEW_CHILDREN
                && self.document.children(index).any(|entry| self.document.key(entry) == key);
            fingerprints |= bit;
            count += 1;
            if !is_object_metadata || key != "managedFields" {
                self.append(key)?;
                entries.next_value_seed(&mut *self)?;
            } else if self.is_in_observed {
                self.document.managed_fields = Some((index, entries.next_value()?));
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        if may_repeat || count > FEW_CHILDREN {
            let sorted = self.document.sorted_entries(index);
            if count > FEW_CHILDREN {
                self.document.tables.insert(index, sorted);
            }
        }
        let end = self.document.nodes.len();
        self.close(index, Content::Object { end, keys: fingerprints });
        Ok(())
    }
}

/// Hashes a key to one of 64 bits. Keys with different bits differ, which spares most comparisons of their text.
pub(super) fn fingerprint(key: &str) -> u64 {
    let [first, last] =
        [key.as_bytes().first(), key.as_bytes().last()].map(|byte| usize::from(byte.copied().unwrap_or(0)));
    1 << ((key.len() * 23 + first * 5 + last) % 64)
}

/// A key that is borrowed unless it has escapes. A bare `Cow` would always be copied.
#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_limit_is_named_when_it_is_passed() {
        let limits = ParseLimits { nesting: 2, values: 4 };
        let error = |text| Document::parse(text, limits).err().unwrap().to_string();
        assert!(Document::parse("[[1,2]]", limits).is_ok());
        assert!(error("[[[]]]").contains("--max-nesting"));
        assert!(error("[1,2,3,4]").contains("--max-json-values"));
    }

    #[test]
    fn of_a_repeated_key_only_the_last_counts() {
        let document =
            Document::parse(r#"{"a": {"b": [1]}, "c": 1, "a": 2, "a": {"d": 3}}"#, ParseLimits::default()).unwrap();
        assert_eq!(document.root().at("a.d").int().unwrap(), Some(3));
        assert_eq!(document.root().entries().unwrap().map(|(key, _)| key).collect::<Vec<_>>(), ["c", "a"]);
    }

    #[test]
    fn only_the_objects_own_managed_fields_are_skipped() {
        let metadata = json!({"name": "a", "managedFields": [1]});
        let sent = json!({"request": {"object": {"metadata": metadata, "spec": {"metadata": metadata}}}});
        assert_eq!(
            Document::of(&sent).root().at("request.object").to_value().unwrap(),
            json!({"metadata": {"name": "a"}, "spec": {"metadata": metadata}})
        );
    }

    #[test]
    fn a_large_container_is_looked_up_as_a_small_one_is() {
        for size in [FEW_CHILDREN - 1, FEW_CHILDREN, FEW_CHILDREN + 1, 500] {
            let entries: String = (0..size).map(|at| format!(r#""k{at}": [{at}], "#)).collect();
            let text = format!(r#"{{"map": {{{entries}"k3": [-1]}}, "list": {}}}"#, json!(Vec::from_iter(0..size)));
            let document = Document::parse(&text, ParseLimits::default()).unwrap();
            let (map, list) = (document.root().get("map"), document.root().get("list"));
            for at in 0..=size {
                let present = Some(at as i64).filter(|_| at < size);
                assert_eq!(list.child(&at.to_string()).as_int(), present);
                assert_eq!(map.at(&format!("k{at}")).child("0").as_int(), if at == 3 { Some(-1) } else { present });
            }
            assert_eq!((map.len(), list.len()), (size, size));
        }
    }
}
