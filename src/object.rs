//! What a handler is given: objects, and the statuses that member clusters reported.

use std::ops::Deref;

use crate::{Field, Result, options::Counts};

/// A Kubernetes object. It dereferences to its root [`Field`].
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    root: Field<'a>,
    namespace: &'a str,
    /// What the object's counts are unless it is annotated.
    pub(crate) default_counts: Counts,
    /// Absent, but in the observed object of a Retain that needs them.
    pub(crate) managed_fields: Field<'a>,
}

impl<'a> Object<'a> {
    /// `namespace` stands in where the object names none.
    pub(crate) fn new(root: Field<'a>, namespace: &'a str) -> Result<Self> {
        let namespace = root.at("metadata.namespace").identifier()?.unwrap_or(namespace);
        Ok(Self { root, namespace, default_counts: Counts::default(), managed_fields: root.absent() })
    }

    /// The same request's object, after a change.
    pub(crate) fn with_root<'b>(&self, root: Field<'b>) -> Object<'b>
    where
        'a: 'b,
    {
        Object { root, ..*self }
    }

    /// The namespace, which is empty for a cluster-scoped object.
    pub fn namespace(&self) -> &'a str {
        self.namespace
    }

    /// One of `metadata.annotations`.
    pub fn annotation(&self, key: &str) -> Field<'a> {
        self.root.get("metadata").get("annotations").get(key)
    }

    /// One of `metadata.labels`.
    pub fn label(&self, key: &str) -> Field<'a> {
        self.root.get("metadata").get("labels").get(key)
    }

    /// `metadata.generation`, or 0 if there is none.
    pub fn generation(&self) -> Result<i64> {
        Ok(self.root.get("metadata").get("generation").int()?.unwrap_or(0))
    }

    /// Whether the template has Karmada's label by which members keep their own counts.
    pub fn keeps_replicas(&self) -> Result<bool> {
        Ok(self.label("resourcetemplate.karmada.io/retain-replicas").str()? == Some("true"))
    }

    /// An annotation that is `"true"` or `"false"`.
    pub fn annotation_flag(&self, key: &str) -> Result<Option<bool>> {
        let annotation = self.annotation(key);
        let parse =
            |text: &str| text.trim().to_ascii_lowercase().parse().map_err(|_| annotation.expected("true or false"));
        annotation.name()?.map(parse).transpose()
    }

    /// The entries of a comma-separated annotation.
    pub(crate) fn annotation_list(&self, key: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        let list = self.annotation(key).str()?.unwrap_or_default();
        Ok(list.split(',').map(str::trim).filter(|entry| !entry.is_empty()))
    }
}

impl<'a> Deref for Object<'a> {
    type Target = Field<'a>;

    fn deref(&self) -> &Field<'a> {
        &self.root
    }
}
