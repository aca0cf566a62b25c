//! Following a path, which may have wildcards.

use super::Field;
use crate::{
    Result,
    json::path::{Path, Pick, Step},
};

impl<'a> Field<'a> {
    /// The one field at a path without wildcards. Of several items that a step picks, it takes the first.
    pub(crate) fn follow(self, path: &Path) -> Self {
        path.steps().iter().fold(self, |field, step| match step {
            Step::Key(key) => field.child(key),
            Step::Pick(pick) => field.picked(pick).next().map_or(field.absent(), |(_, item)| item),
            Step::Every => field.absent(),
        })
    }

    /// The keys and positions that lead to the field that [`follow`](Self::follow) gives.
    pub(crate) fn keys_to(self, path: &Path) -> Result<Vec<String>> {
        let (mut field, mut keys) = (self, Vec::new());
        for step in path.steps() {
            let key = match step {
                Step::Pick(pick) => field.picked(pick).next().map(|(position, _)| position.to_string()),
                step => step.key().map(str::to_owned),
            };
            let key = key.ok_or_else(|| self.invalid(format_args!("it lacks the item that `{path}` names")))?;
            field = field.child(&key);
            keys.push(key);
        }
        Ok(keys)
    }

    /// The items of this list that are picked, with their positions.
    pub(crate) fn picked(self, pick: &Pick) -> impl Iterator<Item = (usize, Field<'a>)> {
        let items = self.children().map(|(_, item)| item).enumerate();
        items.filter(move |(_, item)| self.is_list() && item.is_picked_by(pick))
    }

    pub(crate) fn is_picked_by(self, pick: &Pick) -> bool {
        let field = self.get(&pick.field);
        field.as_str() == Some(&pick.value)
            || field.as_int().is_some_and(|number| pick.value.parse() == Ok(number))
            || field.as_bool().is_some_and(|flag| pick.value.parse() == Ok(flag))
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
        Some((Step::Pick(pick), rest)) => {
            field.picked(pick).try_for_each(|(position, item)| find(rest, &position.to_string(), item, found))?;
        }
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
