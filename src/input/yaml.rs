//! The one place that knows the YAML library. JSON is read here too.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, value::RawValue};
use serde_saphyr::{
    granit_parser::{Event, Parser, ScalarStyle},
    options::DuplicateKeyPolicy,
};

use super::{
    Fault,
    fragment::{Fragment, json_fault, without_position},
    transcribe::Transcript,
};
use crate::terminal::is_stray_control;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RepeatedKeys {
    LastWins,
    Refuse,
}

/// The documents that are not empty.
pub(super) fn parse(file: &Arc<str>, text: &str, repeated: RepeatedKeys) -> Result<Vec<Fragment>, Fault> {
    let as_json = match json_stream(text) {
        Ok(documents)
            if repeated == RepeatedKeys::LastWins && documents.iter().all(|json| json.starts_with(['{', '['])) =>
        {
            return Ok(Fragment::within(file, 1, text, documents).collect());
        }
        other => other,
    };
    // Files joined by `cat` keep their byte order marks.
    let documents = yaml_stream(&text.replace("\n\u{feff}", "\n"), repeated).map_err(|error| {
        if let Err(error) = &as_json
            && file.to_lowercase().ends_with(".json")
        {
            return json_fault(file, 1, error);
        }
        let error = error.without_snippet();
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let line = error.location().map(|location| location.line());
        Fault { line, ..Fault::in_file(file, without_position(&message)) }
    })?;
    let documents = documents.into_iter().filter(|document| document.json != "null");
    Ok(documents
        .map(|Transcript { json, line, .. }| Fragment { file: file.clone(), line, json: json.into() })
        .collect())
}

/// JSON values one after another, as `jq` prints them. That is not YAML, but kubectl reads it.
fn json_stream(text: &str) -> serde_json::Result<Vec<&str>> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    values.map(|value| value.map(RawValue::get)).collect()
}

fn yaml_stream(text: &str, repeated: RepeatedKeys) -> Result<Vec<Transcript>, serde_saphyr::Error> {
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
    serde_saphyr::from_str_multiple_with_options::<Transcript, _>(text, options)
}

/// Writes one document, quoting any text that a reader could take for something else.
pub(crate) fn to_string(value: &impl Serialize) -> Result<String, serde_saphyr::SerializeError> {
    serde_saphyr::to_string_with_options(value, serde_saphyr::ser_options! { prefer_block_scalars: false })
}

/// The lines that have a tag which is not one of YAML's own, up to any fault. A value that starts with `!` is one.
pub(crate) fn tagged_lines(text: &str) -> Vec<u64> {
    let mut lines = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let Event::Scalar { tag: Some(tag), .. } = event
            && !tag.is_yaml_core_schema()
        {
            // An empty scalar lies where the next thing starts, so go back to its tag.
            let before = span.byte_range().and_then(|place| text.get(..place.start)).unwrap_or_default();
            let before = before.rsplit_once('!').map_or(before, |(before, _)| before);
            lines.push(before.matches('\n').count() as u64 + 1);
        }
    }
    lines
}

/// Puts each scalar that has a stray control between double quotes, since only there can YAML escape it.
pub(crate) fn quote_controls(text: &str) -> String {
    let mut rest = 0;
    let mut quoted = String::new();
    let events = text.contains(is_stray_control).then(|| Parser::new_from_str(text));
    for (event, span) in events.into_iter().flatten().map_while(Result::ok) {
        if let Event::Scalar {
            value: scalar, style: ScalarStyle::Plain { .. } | ScalarStyle::SingleQuoted { .. }, ..
        } = event
            && let Some(place) = span.byte_range().filter(|_| scalar.contains(is_stray_control))
        {
            quoted += text.get(rest..place.start).unwrap_or_default();
            quoted += &Value::from(scalar).to_string();
            rest = place.end;
        }
    }
    quoted + text.get(rest..).unwrap_or_default()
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
        assert_eq!(yaml(r#"{"json": [1e3, 2.0, 0.5]}"#), json!({"json": [1000, 2, 0.5]}));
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
    fn aliases_merges_and_long_texts_shift_no_line() {
        let text = "a: &a\n  x: 1\n\n  w: [2]\nb:\n  <<: *a\n  text: |\n    one\n    two\n  x: 3\nc: *a\nd: {\n  e: 4}\nd:\n  e: 5\n";
        let parsed = Source::new("f", text).manifests().unwrap().remove(0);
        let lines =
            ["a.w", "b.w", "b.text", "b.x", "c.w", "d.e"].map(|path| parsed.fault_at(&Path::dotted(path), "").line);
        assert_eq!(lines, [4, 6, 7, 10, 11, 15].map(Some));
        assert_eq!(parsed.value["b"], json!({"x": 3, "w": [2], "text": "one\ntwo\n"}));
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
