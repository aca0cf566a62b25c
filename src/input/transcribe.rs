//! YAML rewritten as JSON text, with every value on the line that it had.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;
use serde_saphyr::Spanned;

/// A value as JSON text, from its first line to its last.
pub(super) struct Transcript {
    pub json: String,
    pub line: u64,
    last_line: u64,
}

/// A value whose own line is not known yet.
enum Node {
    Scalar(Value),
    /// Its brackets, and its items or entries.
    Container([char; 2], Vec<Transcript>),
}

impl Transcript {
    /// `prefix` is the key and its colon, for an entry of a map.
    fn new(prefix: String, line: u64, node: Node) -> Self {
        let (mut json, mut last_line) = (prefix, line);
        match node {
            Node::Scalar(value) => json += &value.to_string(),
            Node::Container([open, close], children) => {
                json.push(open);
                for (position, child) in children.into_iter().enumerate() {
                    json.extend((position > 0).then_some(','));
                    json.extend((last_line..child.line).map(|_| '\n'));
                    json += &child.json;
                    last_line = last_line.max(child.line) + (child.last_line - child.line);
                }
                json.push(close);
            }
        }
        Self { json, line, last_line }
    }
}

impl<'de> Deserialize<'de> for Transcript {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let node = Spanned::<Node>::deserialize(deserializer)?;
        Ok(Self::new(String::new(), node.referenced.line(), node.value))
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

fn scalar<E>(value: impl Into<Value>) -> Result<Node, E> {
    Ok(Node::Scalar(value.into()))
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        scalar(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        scalar(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        scalar(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        scalar(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        scalar(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        scalar(value)
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        scalar(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        Ok(Node::Container(['[', ']'], items.collect::<Result<_, _>>()?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        while let Some(Spanned { value: key, referenced, .. }) = map.next_key()? {
            let prefix = match key {
                Node::Scalar(key @ Value::String(_)) => format!("{key}:"),
                Node::Scalar(key @ (Value::Bool(_) | Value::Number(_))) => format!("\"{key}\":"),
                _ => return Err(A::Error::custom("a key must be plain text; if this is a template, render it first")),
            };
            entries.push(Transcript::new(prefix, referenced.line(), map.next_value()?));
        }
        // What `<<` merges in comes last, wherever it stands.
        entries.sort_by_key(|entry| entry.line);
        Ok(Node::Container(['{', '}'], entries))
    }
}
