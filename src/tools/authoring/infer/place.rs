//! A field of a schema, with what its name and its description say of it.

use heck::ToSnakeCase;

use crate::{
    json::{Path, Step},
    tools::authoring::crd::Schema,
};

/// The items of a list have the name and the description of the list.
#[derive(Clone)]
pub(super) struct SchemaPlace<'a> {
    pub path: Path,
    pub schema: Schema<'a>,
    /// The object that has this field.
    pub holder: Schema<'a>,
    pub name: Words,
    pub description: String,
}

impl<'a> SchemaPlace<'a> {
    pub fn new(path: Path, schema: Schema<'a>) -> Self {
        let name = Words::of(path.steps().iter().rev().find_map(Step::key).unwrap_or_default());
        Self { path, schema, holder: Schema::new(None), name, description: schema.description() }
    }

    pub fn field(&self, name: &str) -> Self {
        Self { holder: self.schema, ..Self::new(self.path.join(name), self.schema.property(name)) }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'a str, Self)> {
        self.schema.properties().map(|(name, _)| (name, self.field(name)))
    }

    pub fn entry(&self) -> Self {
        Self { path: self.path.then(Step::Every), schema: self.schema.entry(), ..self.clone() }
    }

    /// Whether this field or one around it has any of these words in its name.
    pub fn lies_within(&self, words: &[&str]) -> bool {
        self.path.steps().iter().filter_map(Step::key).any(|key| Words::of(key).has(words))
    }
}

/// How much of a field has been accounted for.
pub(super) enum Read {
    Whole,
    Fields(&'static [&'static str]),
}

/// The words of a name such as `clientCASecret`, in lower case.
#[derive(Clone)]
pub(super) struct Words(pub Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        Self(name.to_snake_case().split('_').map(str::to_owned).collect())
    }

    pub fn of_field(path: &Path) -> Self {
        Self::of(path.split_key().map_or("", |(_, name)| name))
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    pub fn starts_with(&self, words: &[&str]) -> bool {
        self.0.first().is_some_and(|word| words.contains(&word.as_str()))
    }

    pub fn ends_with(&self, words: &[&str]) -> bool {
        self.0.last().is_some_and(|word| words.contains(&word.as_str()))
    }
}

pub(super) fn mentions(text: &str, parts: &[&str]) -> bool {
    let text = text.to_lowercase();
    parts.iter().any(|part| text.contains(part))
}

/// The object that has a field.
pub(super) fn holder_of(field: &Path) -> Path {
    field.split_key().map(|(holder, _)| holder).unwrap_or_default()
}

/// Whether a path of the schema is that of an object's field. A schema has `*` for the keys of a map.
pub(super) fn stands_for(path: &Path, field: &Path) -> bool {
    path.steps().len() == field.steps().len()
        && path.steps().iter().zip(field.steps()).all(|(ours, theirs)| *ours == Step::Every || ours == theirs)
}
