//! How a path is written.

use std::{fmt, str::FromStr};

use json_patch::jsonptr::Pointer;
use serde_json::Value;

use super::{Path, Pick, Step};
use crate::error::excerpt;

/// Deep enough for any CRD, and shallow enough for the functions that recurse on steps.
const MAX_STEPS: usize = 64;
const MAX_ALTERNATIVES: usize = 256;
const QUOTES: [char; 2] = ['"', '\''];

#[derive(Debug, thiserror::Error)]
#[error("bad path `{path}`: {problem}")]
pub(crate) struct BadPath {
    path: String,
    problem: &'static str,
}

impl BadPath {
    fn new(path: &str, problem: &'static str) -> Self {
        Self { path: excerpt(path, 200).into_owned(), problem }
    }
}

impl Path {
    /// Reads an RFC 6901 pointer, in which `*` is a wildcard.
    pub fn from_pointer(pointer: &str) -> Option<Self> {
        let pointer = Pointer::parse(pointer).ok()?;
        let step = |key: &str| if key == "*" { Step::Every } else { Step::Key(key.to_owned()) };
        let steps: Vec<Step> = pointer.tokens().map(|token| step(&token.decoded())).collect();
        (1..=MAX_STEPS).contains(&steps.len()).then_some(Self(steps))
    }

    /// Reads a path in which `a.{b,c}` stands for both `a.b` and `a.c`.
    pub fn alternatives(text: &str) -> Result<Vec<Self>, BadPath> {
        let (mut pending, mut paths) = (vec![text.to_owned()], Vec::new());
        while let Some(next) = pending.pop() {
            match first_braces(&next) {
                Some((before, choices, after)) => pending.extend(
                    choices
                        .rsplit(',')
                        .take(MAX_ALTERNATIVES + 1)
                        .map(|choice| format!("{before}{}{after}", choice.trim())),
                ),
                None => paths.push(next.parse()?),
            }
            if pending.len() + paths.len() > MAX_ALTERNATIVES || text.len() > 4096 {
                return Err(BadPath::new(text, "it is too long, or stands for more than 256 paths"));
            }
        }
        Ok(paths)
    }
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

fn is_plain_key(key: &str) -> bool {
    !key.is_empty() && key.chars().all(is_plain)
}

/// Anything else needs quotes, so that `[name==a]`, `[name=a*]` and `[a=b,c=d]` are errors and do not just match nothing.
fn is_bare_value(value: &str) -> bool {
    !value.is_empty() && value.chars().all(|character| is_plain(character) || "./:@".contains(character))
}

fn is_position(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit())
}

impl FromStr for Path {
    type Err = BadPath;

    fn from_str(text: &str) -> Result<Self, BadPath> {
        let bad = |problem| BadPath::new(text, problem);
        // kubectl and CRDs write a leading dot.
        let mut rest = text.strip_prefix('.').unwrap_or(text);
        let mut steps = Vec::new();
        loop {
            let (step, after) = match rest.strip_prefix('[') {
                Some(inside) => {
                    bracketed(inside).ok_or_else(|| bad(r#"write brackets as in a[*], a[0], a[name=b] or a["b.c"]"#))?
                }
                None => plain(rest).ok_or_else(|| bad("a key is missing; write it as in spec.template.spec"))?,
            };
            steps.push(step);
            if steps.len() > MAX_STEPS {
                return Err(bad("it has more than 64 steps"));
            }
            rest = match after.strip_prefix('.') {
                Some(next) => next,
                None if after.is_empty() => return Ok(Self(steps)),
                None if after.starts_with('[') => after,
                None => return Err(bad(r#"quote a key that has more than letters, digits, - and _, as in a["b/c"]"#)),
            };
        }
    }
}

/// Splits around the first braces that are not part of a quoted key.
fn first_braces(text: &str) -> Option<(&str, &str, &str)> {
    let is_outside_brackets = |before: &&str| before.matches('[').count() == before.matches(']').count();
    let before = text.match_indices('{').filter_map(|(at, _)| text.get(..at)).find(is_outside_brackets)?;
    let (choices, after) = text.get(before.len() + 1..)?.split_once('}')?;
    Some((before, choices, after))
}

fn plain(text: &str) -> Option<(Step, &str)> {
    if let Some(rest) = text.strip_prefix('*') {
        return Some((Step::Every, rest));
    }
    let (key, rest) = text.split_at_checked(text.find(|c| !is_plain(c)).unwrap_or(text.len()))?;
    (!key.is_empty()).then(|| (Step::Key(key.to_owned()), rest))
}

fn bracketed(text: &str) -> Option<(Step, &str)> {
    if text.starts_with(QUOTES) {
        return quoted(text).map(|(key, rest)| (Step::Key(key), rest));
    }
    match text.split_once(']')? {
        ("*" | "", rest) => Some((Step::Every, rest)),
        (position, rest) if is_position(position) => Some((Step::Key(position.to_owned()), rest)),
        _ => pick(text).map(|(pick, rest)| (Step::Pick(pick), rest)),
    }
}

fn pick(text: &str) -> Option<(Pick, &str)> {
    let (field, rest) = text.split_once('=')?;
    let (field, rest) = (field.trim(), rest.trim_start());
    let (value, rest) = match rest.starts_with(QUOTES) {
        true => quoted(rest)?,
        false => {
            let (value, rest) = rest.split_once(']').filter(|(value, _)| is_bare_value(value.trim_end()))?;
            (value.trim_end().to_owned(), rest)
        }
    };
    is_plain_key(field).then(|| (Pick { field: field.to_owned(), value }, rest))
}

/// A quoted text, and what follows the bracket after it.
fn quoted(text: &str) -> Option<(String, &str)> {
    if let Some(inside) = text.strip_prefix('\'') {
        return inside.split_once("']").map(|(inside, rest)| (inside.to_owned(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let inside = strings.next()?.ok()?;
    Some((inside, text.get(strings.byte_offset()..)?.strip_prefix(']')?))
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            let dot = if position == 0 { "" } else { "." };
            match step {
                Step::Every => write!(f, "{dot}*")?,
                Step::Key(key) if is_position(key) => write!(f, "[{key}]")?,
                Step::Key(key) if is_plain_key(key) => write!(f, "{dot}{key}")?,
                Step::Key(key) => write!(f, "[{}]", Value::from(key.as_str()))?,
                Step::Pick(Pick { field, value }) if is_bare_value(value) => write!(f, "[{field}={value}]")?,
                Step::Pick(Pick { field, value }) => write!(f, "[{field}={}]", Value::from(value.as_str()))?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn every_spelling_reads_as_the_same_path() {
        for text in [
            r#"spec.num-masters.*["a.b/c"][0]"#,
            ".spec.num-masters[*]['a.b/c'].0",
            r#"spec["num-masters"][]["a.b/c"][0]"#,
        ] {
            assert_eq!(text.parse::<Path>().unwrap().to_string(), r#"spec.num-masters.*["a.b/c"][0]"#);
        }
    }

    #[test]
    fn malformed_paths_are_rejected() {
        for text in ["", "a..b", "a.", "a[", "a[x]", "a[0]b", "a b", "a/b", "{.spec}", "a*", r#"a["b]"#] {
            assert!(text.parse::<Path>().is_err(), "{text}");
        }
    }

    #[test]
    fn braces_expand_in_order_but_not_inside_a_quoted_key() {
        let expanded = |text| Path::alternatives(text).unwrap().iter().map(Path::to_string).collect::<Vec<_>>();
        assert_eq!(expanded("a.{b, c.d}.{x,y}"), ["a.b.x", "a.b.y", "a.c.d.x", "a.c.d.y"]);
        assert_eq!(expanded(r#"a["{b,c}"]"#), [r#"a["{b,c}"]"#]);
    }

    #[test]
    fn an_explosion_of_alternatives_is_refused() {
        assert!(Path::alternatives(&"{a,b}".repeat(40)).unwrap_err().to_string().contains("more than 256 paths"));
    }

    #[test]
    fn an_item_is_picked_by_a_bare_or_a_quoted_value() {
        let written = |text: &str| text.parse::<Path>().map(|path| path.to_string()).ok();
        for text in ["a[name=b.c/d].e", "a[ name = b.c/d ].e", r#"a[name="b.c/d"].e"#, "a[name='b.c/d'].e"] {
            assert_eq!(written(text).unwrap(), "a[name=b.c/d].e");
        }
        assert_eq!(written("a[name='b] c']").unwrap(), r#"a[name="b] c"]"#);
        for text in ["a[name=]", "a[=b]", "a[name==b]", "a[name=b*]", "a[b=c,d=e]", "a[b.c=d]", "a[name=b"] {
            assert_eq!(written(text), None, "{text}");
        }
    }
}
