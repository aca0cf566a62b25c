//! A cursor into a document, whose errors name the field.
//!
//! Whatever a handler does, it does by walking fields. So each step checks the request's [`cost`]. Once a limit is
//! reached, every field looks absent and every read fails.

mod copy;
mod error;
mod find;
mod read;

use std::ops::Range;

pub(crate) use self::read::whole;
use super::{
    Document,
    document::{Content, FEW_CHILDREN, fingerprint},
};
use crate::cost;

/// A place in a JSON document, which may be empty.
///
/// Walking never fails. Reading gives `None` where the field is absent or null, and an error that
/// names the field where it, or anything on the way to it, has the wrong type.
///
/// ```
/// use dragoman::{Object, Result};
///
/// fn size(object: &Object<'_>) -> Result<i32> {
///     Ok(object.at("spec.size").count()?.unwrap_or(1))
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Field<'a> {
    document: &'a Document<'a>,
    /// Where the paths in errors start.
    origin: usize,
    reached: Reached,
}

#[derive(Clone, Copy)]
enum Reached {
    At(usize),
    Absent,
    /// The walk met a value that is not an object, at this index.
    Blocked(usize),
}

impl Document<'_> {
    pub fn root(&self) -> Field<'_> {
        Field { document: self, origin: 0, reached: Reached::At(0) }
    }
}

impl<'a> Field<'a> {
    /// The same field, as the start of the paths in errors.
    pub(crate) fn as_origin(self) -> Self {
        match self.reached {
            Reached::At(origin) => Self { origin, ..self },
            _ => self,
        }
    }

    pub(crate) fn absent(self) -> Self {
        Self { reached: Reached::Absent, ..self }
    }

    /// The value under one key.
    #[inline]
    pub fn get(self, key: &str) -> Self {
        let reached = match (self.content(), self.reached) {
            (Some(Content::Object { keys, .. }), _) if keys & fingerprint(key) == 0 => Reached::Absent,
            (Some(Content::Object { end, .. }), Reached::At(index)) => return self.entry(key, index + 1..*end),
            (Some(_), Reached::At(index)) | (_, Reached::Blocked(index)) => Reached::Blocked(index),
            _ => Reached::Absent,
        };
        Self { reached, ..self }
    }

    /// The value under dotted keys, such as `spec.replicas`.
    pub fn at(self, path: &str) -> Self {
        // `split('.')` would set up a search that is slower than this on such short keys.
        path.split(['.']).fold(self, Self::get)
    }

    /// Like [`get`](Self::get), but in a list the key is a position.
    pub(crate) fn child(self, key: &str) -> Self {
        match key.parse::<usize>() {
            Ok(position) if self.is_list() => self.item(position),
            _ => self.get(key),
        }
    }

    /// The item at a position in a list.
    pub(crate) fn item(self, position: usize) -> Self {
        match self.table() {
            Some(items) => self.moved_to(items.get(position)),
            None => self.children().nth(position).map_or(self.absent(), |(_, item)| item),
        }
    }

    /// Most of a handler's time goes here, so it passes over the nodes themselves.
    fn entry(self, key: &str, mut descendants: Range<usize>) -> Self {
        if let Some(entries) = self.table() {
            let found = entries.binary_search_by_key(&key, |entry| self.document.key(*entry));
            return self.moved_to(found.ok().and_then(|position| entries.get(position)));
        }
        while let Some(node) = self.document.nodes.get(descendants.start).filter(|_| !descendants.is_empty()) {
            if node.key == key && !matches!(node.content, Content::Shadowed { .. }) {
                return self.moved_to(Some(&descendants.start));
            }
            descendants.start = node.end(descendants.start);
        }
        self.absent()
    }

    /// The number of a list's items, or of an object's entries.
    pub(crate) fn len(self) -> usize {
        self.table().map_or_else(|| self.children().count(), <[usize]>::len)
    }

    fn table(self) -> Option<&'a [usize]> {
        let Reached::At(index) = self.reached else { return None };
        (self.end_of(index) - index > FEW_CHILDREN).then(|| self.document.tables.get(&index))?.map(Vec::as_slice)
    }

    fn moved_to(self, index: Option<&usize>) -> Self {
        Self { reached: index.filter(|_| cost::step()).map_or(Reached::Absent, |index| Reached::At(*index)), ..self }
    }

    /// The text of the `managedFields` in this `metadata`, which the document has only for a request's
    /// `observedObject`.
    pub(crate) fn managed_fields(self) -> Option<&'a str> {
        let (metadata, text) = self.document.managed_fields.as_ref()?;
        matches!(self.reached, Reached::At(index) if index == *metadata).then(|| text.get())
    }

    /// The range of its document that it takes up. That of any field inside it starts within this.
    pub(crate) fn span(self) -> Range<usize> {
        match self.reached {
            Reached::At(index) => index..self.end_of(index),
            _ => 0..0,
        }
    }

    /// Whether there is a value other than null.
    pub fn exists(self) -> bool {
        self.content().is_some()
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.content(), Some(Content::List { .. }))
    }

    pub(crate) fn is_object(self) -> bool {
        matches!(self.content(), Some(Content::Object { .. }))
    }

    pub(crate) fn is_scalar(self) -> bool {
        self.exists() && !self.is_list() && !self.is_object()
    }

    /// The items of a list, or else the field itself.
    pub(crate) fn one_or_many(self) -> impl Iterator<Item = Field<'a>> {
        let items = self.children().filter(move |_| self.is_list()).map(|(_, item)| item);
        items.chain(Some(self).filter(|field| !field.is_list()))
    }

    /// Whether Kubernetes would omit the value: absent, zero, false or empty.
    pub fn is_empty(self) -> bool {
        match self.content() {
            None | Some(Content::Null | Content::Shadowed { .. } | Content::Bool(false)) => true,
            Some(Content::Bool(true)) => false,
            Some(Content::Number(number)) => number.as_i64() == Some(0),
            Some(Content::String(text)) => text.is_empty(),
            Some(Content::List { .. } | Content::Object { .. }) => self.children().next().is_none(),
        }
    }

    /// The entries of an object, or the items of a list under empty keys.
    pub(crate) fn children(self) -> impl Iterator<Item = (&'a str, Field<'a>)> + Clone {
        let (mut next, end) = match self.reached {
            Reached::At(index) => (index + 1, self.end_of(index)),
            _ => (0, 0),
        };
        std::iter::from_fn(move || {
            loop {
                let index = next;
                let node = self.document.nodes.get(index).filter(|_| index < end && cost::step())?;
                next = node.end(index);
                if !matches!(node.content, Content::Shadowed { .. }) {
                    return Some((&*node.key, Self { reached: Reached::At(index), ..self }));
                }
            }
        })
    }

    fn content(self) -> Option<&'a Content<'a>> {
        let Reached::At(index) = self.reached else { return None };
        Some(&self.document.nodes.get(index)?.content).filter(|content| !matches!(content, Content::Null))
    }

    fn end_of(self, index: usize) -> usize {
        self.document.nodes.get(index).map_or(index + 1, |node| node.end(index))
    }
}
