//! Following a path, which may have wildcards.

use super::Field;
use crate::{
    Result,
    json::path::{Path, Step},
};

impl<'a> Field<'a> {
    /// The one field at a path without wildcards.
    pub(crate) fn follow(self, path: &Path) -> Self {
        path.steps().iter().fold(self, |field, step| step.key().map_or(field.absent(), |key| field.child(key)))
    }

    /// Every existing field at a path, with its last key or position.
    pub(crate) fn find(self, path: &Path) -> Result<Vec<(String, Field<'a>)>> {
        let mut found = Vec::new();
        find(path.steps(), "", self, &mut found)?;
        Ok(found)
    }
}

fn find<'a>(steps: &[Step], key: &str, field: Field<'a>, found: &mut Vec<(String, Field<'a>)>) -> Result<()> {
    if !field.reachable()?.exists() {
        return Ok(());
    }
    match steps.split_first() {
        None => found.push((key.to_owned(), field)),
        Some((Step::Key(key), rest)) => find(rest, key, field.child(key), found)?,
        Some((Step::Every, rest)) if field.is_object() => {
            // A map may mix objects and scalars. If the path goes on, it cannot mean the scalars, so skip them.
            let mut entries = field.entries()?.filter(|(_, value)| rest.is_empty() || !value.is_scalar());
            entries.try_for_each(|(key, value)| find(rest, key, value, found))?;
        }
        Some((Step::Every, rest)) => {
            field
                .items()?
                .enumerate()
                .try_for_each(|(position, item)| find(rest, &position.to_string(), item, found))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;

    #[test]
    fn a_wildcard_visits_lists_and_maps_and_skips_what_is_absent() {
        let object = json!({"a": [{"b": {"x": 1, "y": 2}}, {}, {"b": [3]}], "m": {"flag": true, "n": {"x": 4}}});
        let document = Document::of(&object);
        let found = document.root().find(&Path::dotted("a.*.b.*")).unwrap();
        let found: Vec<_> = found.iter().map(|(key, field)| (key.as_str(), field.as_int().unwrap())).collect();
        assert_eq!(found, [("x", 1), ("y", 2), ("0", 3)]);
        assert_eq!(document.root().find(&Path::dotted("m.*.x")).unwrap().len(), 1);
    }
}
