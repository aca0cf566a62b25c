//! JSON parsed in one pass into one flat list that borrows the input.

use std::{borrow::Cow, cell::Cell, fmt};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

/// The memory that copies out of one document may take. An owned tree of tiny objects is a
/// hundred times the size of its text, so the limit on bodies alone would not bound it.
const COPY_ALLOWANCE: usize = 48 << 20;

/// How often each value may be passed over in looking for a key. Lookups are linear, so without a
/// bound, a long list beside an object of very many keys would take time by their product.
const SCANS_PER_VALUE: usize = 256;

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
pub(crate) struct Document<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) copy_allowance: Cell<usize>,
    /// None once it is spent. Lookups then find nothing, so the answer must be discarded.
    pub(super) scan_allowance: Cell<Option<usize>>,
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
    Object {
        end: usize,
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
            Content::List { end } | Content::Object { end } | Content::Shadowed { end } => end,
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
        Self::read(value, unlimited, 0).unwrap_or_else(|_| Self::with(Vec::new()))
    }

    fn read<D: Deserializer<'a>>(from: D, limits: ParseLimits, capacity: usize) -> Result<Self, D::Error> {
        let mut nodes = Vec::with_capacity(capacity);
        Reader { nodes: &mut nodes, limits: &limits, key: Cow::Borrowed(""), depth: 0 }.deserialize(from)?;
        Ok(Self::with(nodes))
    }

    fn with(nodes: Vec<Node<'a>>) -> Self {
        let scans = SCANS_PER_VALUE * (nodes.len() + 4096);
        Self { nodes, copy_allowance: Cell::new(COPY_ALLOWANCE), scan_allowance: Cell::new(Some(scans)) }
    }
}

/// Appends one value and its descendants.
struct Reader<'r, 'a> {
    nodes: &'r mut Vec<Node<'a>>,
    limits: &'r ParseLimits,
    key: Cow<'a, str>,
    depth: usize,
}

impl<'a> Reader<'_, 'a> {
    fn push<E: Error>(&mut self, content: Content<'a>) -> Result<(), E> {
        if self.nodes.len() >= self.limits.values {
            return Err(E::custom(format_args!("more than {} values (--max-json-values)", self.limits.values)));
        }
        self.nodes.push(Node { key: std::mem::take(&mut self.key), content });
        Ok(())
    }

    /// Reserves a container's place, which `close` fills once its end is known.
    fn open<E: Error>(&mut self) -> Result<usize, E> {
        if self.depth >= self.limits.nesting {
            return Err(E::custom(format_args!("nesting deeper than {} levels (--max-nesting)", self.limits.nesting)));
        }
        self.push(Content::Null)?;
        Ok(self.nodes.len() - 1)
    }

    fn close(self, index: usize, content: Content<'a>) {
        if let Some(node) = self.nodes.get_mut(index) {
            node.content = content;
        }
    }

    fn child(&mut self, key: Cow<'a, str>) -> Reader<'_, 'a> {
        Reader { nodes: self.nodes, limits: self.limits, key, depth: self.depth + 1 }
    }
}

impl<'a> DeserializeSeed<'a> for Reader<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Reader<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: Error>(mut self) -> Result<(), E> {
        self.push(Content::Null)
    }

    fn visit_bool<E: Error>(mut self, value: bool) -> Result<(), E> {
        self.push(Content::Bool(value))
    }

    fn visit_i64<E: Error>(mut self, value: i64) -> Result<(), E> {
        self.push(Content::Number(value.into()))
    }

    fn visit_u64<E: Error>(mut self, value: u64) -> Result<(), E> {
        self.push(Content::Number(value.into()))
    }

    fn visit_f64<E: Error>(mut self, value: f64) -> Result<(), E> {
        self.push(Number::from_f64(value).map_or(Content::Null, Content::Number))
    }

    fn visit_borrowed_str<E: Error>(mut self, value: &'a str) -> Result<(), E> {
        self.push(Content::String(Cow::Borrowed(value)))
    }

    fn visit_str<E: Error>(mut self, value: &str) -> Result<(), E> {
        self.push(Content::String(Cow::Owned(value.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        let index = self.open()?;
        while items.next_element_seed(self.child(Cow::Borrowed("")))?.is_some() {}
        let end = self.nodes.len();
        self.close(index, Content::List { end });
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut entries: A) -> Result<(), A::Error> {
        // `request.*.metadata.managedFields` is often half of a request, and no rule reads it.
        let is_object_metadata = self.depth == 3 && self.key == "metadata";
        let index = self.open()?;
        let (mut fingerprints, mut may_repeat) = (0, false);
        while let Some(Key(key)) = entries.next_key()? {
            let bit = fingerprint(&key);
            may_repeat |= fingerprints & bit != 0;
            fingerprints |= bit;
            if is_object_metadata && key == "managedFields" {
                entries.next_value::<IgnoredAny>()?;
            } else {
                entries.next_value_seed(self.child(key))?;
            }
        }
        if may_repeat {
            shadow_repeats(self.nodes, index + 1);
        }
        let end = self.nodes.len();
        self.close(index, Content::Object { end });
        Ok(())
    }
}

/// One bit, the same for equal keys. Most objects have no two alike, and need no closer look.
fn fingerprint(key: &str) -> u128 {
    let [first, last] =
        [key.as_bytes().first(), key.as_bytes().last()].map(|byte| usize::from(byte.copied().unwrap_or(0)));
    1 << ((key.len() * 23 + first * 5 + last) % 128)
}

/// Hides each of the entries from `first` on whose key comes again.
fn shadow_repeats(nodes: &mut [Node<'_>], first: usize) {
    let entry = |index: usize| nodes.get(index).map(|node| (&*node.key, index, node.end(index)));
    let mut entries: Vec<_> = std::iter::successors(entry(first), |(_, _, end)| entry(*end)).collect();
    entries.sort_unstable();
    let repeats = entries.iter().zip(entries.iter().skip(1)).filter(|(earlier, later)| earlier.0 == later.0);
    for (index, end) in repeats.map(|((_, index, end), _)| (*index, *end)).collect::<Vec<_>>() {
        nodes.get_mut(index).into_iter().for_each(|node| node.content = Content::Shadowed { end });
    }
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
}
