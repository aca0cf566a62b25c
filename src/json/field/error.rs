//! Errors that name a field.

use std::fmt;

use super::{Field, Reached};
use crate::{
    Error, Result, cost,
    error::excerpt,
    json::{
        document::Content,
        path::{Path, Step},
    },
};

impl Error {
    pub(crate) fn field(path: &Path, problem: impl fmt::Display) -> Self {
        let field = if path.steps().is_empty() { "the object".to_owned() } else { path.to_string() };
        let keys = path.steps().iter().map_while(Step::key).map(str::to_owned).collect();
        Self::Field { field, problem: problem.to_string(), keys }
    }

    /// The field that it is about, if any.
    pub(crate) fn path(&self) -> Option<Path> {
        let Self::Field { keys, .. } = self else { return None };
        Some(keys.iter().cloned().map(Step::Key).collect::<Vec<_>>().into())
    }
}

impl Field<'_> {
    /// An error that names this field, which should exist.
    pub fn invalid(self, problem: impl fmt::Display) -> Error {
        Error::field(&self.path(), problem)
    }

    /// An error that says that a dotted path below this field "is required".
    pub fn missing(self, path: &str) -> Error {
        Error::field(&path.split('.').fold(self.path(), |parent, key| parent.join(key)), "is required")
    }

    /// An error that says what belongs here and what is here.
    pub fn expected(self, wanted: &str) -> Error {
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

    /// Fails if the way here led through something that is not an object, or if the request has cost too much.
    #[inline]
    pub(crate) fn reachable(self) -> Result<Self> {
        match self.reached {
            // The message leaves out the value, which may be a Secret's data.
            Reached::Blocked(index) => Err(Self { reached: Reached::At(index), ..self }.invalid("expected an object")),
            _ if cost::step() => Ok(self),
            _ => Err(self.absent().invalid("was not read")),
        }
    }

    /// Finds the way down from the origin. Only errors need it, so walking does not record it.
    fn path(self) -> Path {
        let (Reached::At(target) | Reached::Blocked(target)) = self.reached else { return Path::default() };
        let holds_target =
            |field: Self| matches!(field.reached, Reached::At(index) if (index..self.end_of(index)).contains(&target));
        let mut steps = Vec::new();
        let mut parent = Self { reached: Reached::At(self.origin), ..self };
        while let Some((position, (key, child))) =
            parent.children().enumerate().find(|(_, (_, child))| holds_target(*child))
        {
            steps.push(Step::Key(if parent.is_list() { position.to_string() } else { excerpt(key, 128).into_owned() }));
            parent = child;
        }
        steps.into()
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

    use crate::json::Document;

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
}
