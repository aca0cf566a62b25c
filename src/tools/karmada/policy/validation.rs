//! Collecting every reason for which Karmada would refuse a policy.

use std::fmt::Display;

use crate::karmada_alone::Release;

/// A field by its dotted path, and what is wrong with it.
pub(super) struct Objection {
    pub field: String,
    pub problem: String,
}

pub(crate) struct Validation {
    pub(super) release: Release,
    /// The field that is being looked at.
    path: String,
    pub(super) objections: Vec<Objection>,
}

impl Validation {
    pub(super) fn of_spec(release: Release) -> Self {
        Self { release, path: "spec".to_owned(), objections: Vec::new() }
    }

    pub(super) fn require(&mut self, holds: bool, field: &str, problem: impl Display) {
        if !holds {
            self.objections.push(Objection { field: format!("{}.{field}", self.path), problem: problem.to_string() });
        }
    }

    /// Objects to a field that is set, if the release is older than the `first` to have it.
    pub(super) fn since(&mut self, first: Release, is_set: bool, field: &str) {
        let release = self.release;
        self.require(
            !is_set || release >= first,
            field,
            format_args!("Karmada has this from {first}, not in {release}"),
        );
    }

    pub(super) fn require_label_key(&mut self, key: &str, field: &str) {
        self.require(super::labels::is_key(key), field, format_args!("`{key}` must have the form of a label's key"));
    }

    pub(super) fn within<T>(&mut self, field: &str, part: Option<T>, validate: impl FnOnce(T, &mut Self)) {
        let Some(part) = part else { return };
        let outer = self.path.len();
        self.path.extend([".", field]);
        validate(part, self);
        self.path.truncate(outer);
    }

    pub(super) fn each<'p, T>(&mut self, field: &str, items: &'p [T], mut validate: impl FnMut(&'p T, &mut Self)) {
        for (position, item) in items.iter().enumerate() {
            self.within(&format!("{field}.{position}"), Some(item), &mut validate);
        }
    }
}
