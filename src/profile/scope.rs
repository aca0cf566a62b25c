//! What a profile's paths and expressions can see.

use super::paths::within_item;
use crate::{
    Field, Member, Object, Result,
    json::Path,
    rules::{readiness::Readiness, updating},
};

/// The object, and within a component or a reference the entry in hand.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub object: Object<'a>,
    /// Without one, an expression that needs the status has no value.
    pub status: Option<Field<'a>>,
    /// What `ready` and `updating` read, if not the usual fields.
    pub readiness: Option<&'a Readiness>,
    pub item: Field<'a>,
    pub key: &'a str,
    /// In a reference, the field at its path.
    pub value: Field<'a>,
    /// The object's count, for the expressions about health and about a share.
    pub replicas: Option<i32>,
    /// The part of that count which a member gets.
    pub share: i32,
    /// The member's object, for the expressions about what it keeps.
    pub observed: Field<'a>,
    /// For the expressions that give a field of the aggregate.
    pub members: &'a [Member<'a>],
}

impl<'a> Scope<'a> {
    pub fn of(object: &Object<'a>) -> Self {
        let (status, absent) = (Some(object.get("status")), object.absent());
        Self {
            object: *object,
            status,
            readiness: None,
            item: absent,
            key: "",
            value: absent,
            replicas: None,
            share: 0,
            observed: absent,
            members: &[],
        }
    }

    pub fn is_ready(&self) -> Result<bool> {
        Ok(self.readiness.unwrap_or(&Readiness::default()).ready(&self.object)?.healthy)
    }

    pub fn is_updating(&self) -> Result<bool> {
        updating::is_updating(&self.object, self.readiness.unwrap_or(&Readiness::default()), self.replicas)
    }

    pub fn get(&self, path: &Path) -> Field<'a> {
        within_item(path).map_or_else(|| self.object.follow(path), |rest| self.item.follow(&rest))
    }

    /// Every existing field at any of `paths`, with its key.
    pub fn find(&self, paths: &[Path]) -> Result<Vec<(String, Field<'a>)>> {
        let mut found = Vec::new();
        for path in paths {
            found.extend(within_item(path).map_or_else(|| self.object.find(path), |rest| self.item.find(&rest))?);
        }
        Ok(found)
    }

    pub fn fields(&self, paths: &[Path]) -> Result<Vec<Field<'a>>> {
        Ok(self.find(paths)?.into_iter().map(|(_, field)| field).collect())
    }
}
