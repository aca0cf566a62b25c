//! The one place that knows the YAML library. JSON is read here too.

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};
use serde_saphyr::{Spanned, options::DuplicateKeyPolicy};

use super::{Fault, Parsed, parsed::Lines, text::line_breaks};
use crate::json::whole;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RepeatedKeys {
    LastWins,
    Refuse,
}

/// The documents that are not empty.
pub(super) fn parse(file: &Arc<str>, text: &str, repeated: RepeatedKeys) -> Result<Vec<Parsed>, Fault> {
    let documents = match json_stream(text).filter(|_| repeated == RepeatedKeys::LastWins) {
        Some(documents) => documents,
        // Files joined by `cat` keep their byte order marks.
        None => yaml_stream(&text.replace("\n\u{feff}", "\n"), repeated).map_err(|error| {
            let error = error.without_snippet();
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            Fault { line: error.location().map(|location| location.line()), ..Fault::in_file(file, cause) }
        })?,
    };
    let documents = documents.into_iter().filter(|(value, _)| !value.is_null());
    Ok(documents.map(|(value, lines)| Parsed { value, file: file.clone(), lines }).collect())
}

/// JSON objects one after another, as `jq` prints them. That is not YAML, but kubectl reads it.
fn json_stream(text: &str) -> Option<Vec<(Value, Lines)>> {
    let mut documents = Vec::new();
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Map<String, Value>>();
    let (mut start, mut lines_before) = (0, 0);
    while let Some(value) = values.next() {
        let value = value.ok()?;
        let piece = text.get(start..values.byte_offset())?;
        let as_yaml = yaml_stream(piece, RepeatedKeys::LastWins).ok().and_then(|mut parsed| parsed.pop());
        let lines = as_yaml.map_or(Lines { line: 1, ..Lines::default() }, |(_, lines)| lines);
        documents.push((value.into(), lines.moved_down(lines_before)));
        start = values.byte_offset();
        lines_before += line_breaks(piece);
    }
    Some(documents)
}

fn yaml_stream(text: &str, repeated: RepeatedKeys) -> Result<Vec<(Value, Lines)>, serde_saphyr::Error> {
    // The defaults are too small for a dump of CRDs. Growing them with the text still stops an alias bomb.
    let allowance = 250_000 + text.len();
    let options = serde_saphyr::options! {
        legacy_octal_numbers: true,
        duplicate_keys: if repeated == RepeatedKeys::Refuse { DuplicateKeyPolicy::Error } else { DuplicateKeyPolicy::LastWins },
        budget: serde_saphyr::budget! {
            max_depth: 100,
            max_documents: allowance,
            max_nodes: allowance,
            max_events: 4 * allowance,
            enforce_alias_anchor_ratio: false,
        },
    };
    let documents: Vec<Spanned<Node>> = serde_saphyr::from_str_multiple_with_options(text, options)?;
    Ok(documents.into_iter().map(located).collect())
}

/// Writes one document, quoting any text that a reader could take for something else.
pub(crate) fn to_string(value: &impl Serialize) -> Result<String, serde_saphyr::SerializeError> {
    serde_saphyr::to_string_with_options(value, serde_saphyr::ser_options! { prefer_block_scalars: false })
}

struct Node(Value, BTreeMap<String, Lines>);

fn located(node: Spanned<Node>) -> (Value, Lines) {
    let Node(value, children) = node.value;
    (value, Lines { line: node.referenced.line(), children })
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

fn scalar<E>(value: impl Into<Value>) -> Result<Node, E> {
    Ok(Node(value.into(), BTreeMap::new()))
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

    /// kubectl sends `1e3` and `2.0` as integers.
    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        scalar(whole(value).map_or(Value::from(value), Value::from))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        scalar(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let (mut values, mut children) = (Vec::new(), BTreeMap::new());
        while let Some((value, lines)) = items.next_element()?.map(located) {
            children.insert(values.len().to_string(), lines);
            values.push(value);
        }
        Ok(Node(values.into(), children))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let (mut values, mut children) = (Map::new(), BTreeMap::new());
        while let Some((key, key_lines)) = entries.next_key()?.map(located) {
            let key = match key {
                Value::String(key) => key,
                Value::Bool(_) | Value::Number(_) => key.to_string(),
                _ => return Err(A::Error::custom("a key must be plain text; if this is a template, render it first")),
            };
            let (value, lines) = located(entries.next_value()?);
            children.insert(key.clone(), Lines { line: key_lines.line, ..lines });
            values.insert(key, value);
        }
        Ok(Node(values.into(), children))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::source::Source, *};
    use crate::{json::Path, testing::yaml};

    #[test]
    fn scalars_read_as_in_kubectl() {
        assert_eq!(
            yaml("[0644, 0o644, 0x1F, 1e3, 2.0, 0.5, 1_000, yes, 'no', 500m, 2026-01-02, ~]"),
            json!([420, 420, 31, 1000, 2, 0.5, 1000, true, "no", "500m", "2026-01-02", null])
        );
        assert_eq!(yaml("{on: 1, 80: 2, a: 1, a: 3}"), json!({"true": 1, "80": 2, "a": 3}));
    }

    #[test]
    fn every_value_knows_its_line() {
        let text = "# note\n---\n---\na:\n  b:\n  - 1\n  - c: 2\n";
        let parsed = Source::new("f", text).manifests().unwrap();
        let line = |path: &str| parsed[0].fault_at(&path.parse().unwrap(), "").line;
        assert_eq!([line("a"), line("a.b[1].c"), line("a.b.absent")], [Some(4), Some(7), Some(5)]);

        let parsed = Source::new("f", "{\"a\": 1}\n{\n\t\"b\": 2\n}").manifests().unwrap();
        assert_eq!(parsed[1].fault_at(&Path::dotted("b"), "").line, Some(3));
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
        assert!(Source::new("f", format!("a0: &a0 x\n{}", levels.collect::<String>())).manifests().is_err());
    }

    #[test]
    fn printed_text_reads_back_as_the_same_text() {
        let texts = [
            "yes",
            "y",
            "0644",
            "08",
            "1e3",
            "1_000",
            "0x1F",
            "null",
            "~",
            "",
            " a",
            "a: b",
            "a #b",
            "*x",
            "---",
            "a\n---\nb",
            "\u{1b}[31m",
            "<<",
            "400",
        ];
        let value: Value = texts.iter().map(|text| (*text, json!([text]))).collect();
        assert_eq!(yaml(&to_string(&value).unwrap()), value);
    }
}
