//! Which item of a member's list is which of the template's.

use std::collections::HashMap;

use serde::{Serialize, Serializer};

use crate::{Field, Result};

/// The fields that tell a list's items apart. Without any, the list is a set of values.
#[derive(Clone, Debug)]
pub(super) struct ItemKey(pub Vec<String>);

impl ItemKey {
    pub fn of(names: &[impl AsRef<str>]) -> Self {
        Self(names.iter().map(|name| name.as_ref().to_owned()).collect())
    }

    /// For a list whose key nobody states: `name`, or else a field that is named as keys are. `kept` is never the key.
    pub fn guess(lists: [Field<'_>; 2], kept: Option<&str>) -> Self {
        let sounds_like_key = |name: &str| {
            ["id", "key", "type", "role"].contains(&name) || ["Name", "Id", "ID"].iter().any(|end| name.ends_with(end))
        };
        let texts = |list: Field<'_>| {
            let fields = list.children().flat_map(|(_, item)| item.children());
            fields.filter(|(_, value)| value.as_str().is_some()).map(|(name, _)| name.to_owned()).collect::<Vec<_>>()
        };
        let [desired, observed] = lists.map(texts);
        let is_named = desired.iter().chain(&observed).any(|name| name == "name");
        let other = desired.into_iter().find(|name| !is_named && sounds_like_key(name) && Some(name.as_str()) != kept);
        Self(vec![other.unwrap_or_else(|| "name".to_owned())])
    }

    /// Whether any item of the list has this key.
    pub fn fits(&self, list: Field<'_>) -> bool {
        list.children().any(|(_, item)| self.is_stated(item))
    }

    /// The item as `managedFields` names it: its keys, or else its value, in compact JSON.
    pub fn identity(&self, item: Field<'_>) -> Result<String> {
        let keys = self.0.iter().map(|name| (name, item.get(name))).filter(|(_, value)| value.exists());
        let mut text = Vec::with_capacity(64);
        let mut writer = serde_json::Serializer::new(&mut text);
        let written = if self.0.is_empty() { item.serialize(&mut writer) } else { writer.collect_map(keys) };
        written.map_err(|error| item.invalid(error))?;
        String::from_utf8(text).map_err(|error| item.invalid(error))
    }

    /// For each of the template's items, the position of the member's, if it has one.
    ///
    /// An item that does not state its key, which admission may then have made up, pairs with the one in its place.
    pub fn pair(&self, desired: Field<'_>, observed: Field<'_>) -> Result<Vec<Option<usize>>> {
        let mut is_taken = vec![false; observed.len()];
        let mut take =
            |position: &usize| is_taken.get_mut(*position).is_some_and(|taken| !std::mem::replace(taken, true));
        // Items may repeat a key, and those pair in their order.
        let (mut first, mut next_alike) = (HashMap::with_capacity(observed.len()), vec![None; observed.len()]);
        for (position, next) in next_alike.iter_mut().enumerate().rev() {
            *next = first.insert(self.identity(observed.item(position))?, Some(position)).flatten();
        }
        let mut partners = Vec::new();
        for (_, item) in desired.children() {
            let alike = if self.is_stated(item) { first.get_mut(&self.identity(item)?) } else { None };
            let partner = alike.and_then(|alike| std::mem::replace(alike, *next_alike.get((*alike)?)?));
            partners.push(partner.filter(&mut take));
        }
        for (position, ((_, item), partner)) in desired.children().zip(&mut partners).enumerate() {
            if !self.is_stated(item) {
                *partner = Some(position).filter(&mut take);
            }
        }
        Ok(partners)
    }

    pub fn is_stated(&self, item: Field<'_>) -> bool {
        self.0.is_empty() || self.0.iter().any(|name| item.get(name).exists())
    }
}

/// Follows a member's list, item by item, to find the places in the template's of the items that are put back. Each goes
/// after the one that it follows in the member, since the order of containers and variables matters.
pub(super) struct Order {
    /// As [`ItemKey::pair`] gives them.
    partners: Vec<Option<usize>>,
    /// The reverse: for each of the member's items, the position of the template's.
    positions: Vec<Option<usize>>,
    next: usize,
}

impl Order {
    pub fn new(partners: Vec<Option<usize>>, observed: Field<'_>) -> Self {
        let mut positions = vec![None; observed.len()];
        for (ours, theirs) in partners.iter().enumerate() {
            theirs.and_then(|theirs| positions.get_mut(theirs)).into_iter().for_each(|position| *position = Some(ours));
        }
        Self { partners, positions, next: 0 }
    }

    /// Moves on to the member's item at this position, and gives the position of the template's, if it has one.
    pub fn partner(&mut self, theirs: usize) -> Option<usize> {
        (*self.positions.get(theirs)?).inspect(|ours| self.next = ours + 1)
    }

    /// The position of the template's item before which the item in hand belongs.
    pub fn place(&self) -> usize {
        self.next
    }

    /// Passes an item that is not put back. A new item of the template may stand where it stood.
    pub fn pass(&mut self) {
        if self.partners.get(self.next) == Some(&None) {
            self.next += 1;
        }
    }
}
