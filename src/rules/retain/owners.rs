//! Who wrote a field of a member's object, by its `managedFields`.

use std::{borrow::Cow, collections::BTreeSet};

use serde_json::{Map, Value};

use super::pairing::ItemKey;
use crate::{Field, Object, Result, json::Path};

pub(crate) const KARMADA_MANAGERS: [&str; 2] = ["karmada-controller-manager", "karmada-agent"];

/// The managers that own a field, or anything inside it.
#[derive(Clone, Debug, Default)]
pub(super) struct Owners<'a>(Vec<Owner<'a>>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Owner<'a> {
    pub manager: &'a str,
    pub is_karmada: bool,
    /// Its set of fields from here down, in the format FieldsV1.
    fields: Field<'a>,
}

/// The owners of a list's items.
pub(super) struct ItemOwners<'a> {
    pub key: ItemKey,
    /// Sorted by the items' identities.
    recorded: Vec<(Cow<'a, str>, Owner<'a>)>,
}

impl<'a> Owners<'a> {
    /// The owners of a whole object. None where its record cannot be trusted to name all who wrote to it.
    pub fn of(object: &Object<'a>) -> Option<Self> {
        let api_version = object.get("apiVersion").as_str();
        let (mut owners, mut knows_karmada) = (Vec::new(), false);
        for (_, entry) in object.managed_fields.children() {
            if entry.get("subresource").as_str() == Some("status") {
                continue;
            }
            let (manager, fields) = (entry.get("manager").as_str().unwrap_or_default(), entry.get("fieldsV1"));
            // A manager is named after its binary, which may be renamed. Under any name, Karmada owns this label.
            let is_karmada = KARMADA_MANAGERS.contains(&manager)
                || fields.get("f:metadata").get("f:labels").get("f:karmada.io/managed").exists();
            let is_same_version = entry.get("apiVersion").as_str() == api_version;
            // A field that another version calls by another name would seem to be nobody's.
            if !fields.is_object() || !(is_same_version || names_only_what_is_in(fields, **object)) {
                return None;
            }
            knows_karmada |= is_karmada && is_same_version;
            owners.push(Owner { manager, is_karmada, fields });
        }
        knows_karmada.then_some(Self(owners))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Owner<'a>> {
        self.0.iter()
    }

    pub fn include_karmada(&self) -> bool {
        self.iter().any(|owner| owner.is_karmada)
    }

    pub fn is_nobody(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the record goes on inside this field. It does not inside an atomic list or map.
    pub fn records_parts(&self) -> bool {
        self.iter().any(|owner| owner.parts().next().is_some())
    }

    pub fn of_field(&self, key: &str) -> Self {
        let key = ["f:", key].concat();
        let inside = self.iter().map(|owner| Owner { fields: owner.fields.get(&key), ..*owner });
        Self(inside.filter(|owner| owner.fields.exists()).collect())
    }

    /// None unless this is a list whose items are recorded one by one.
    pub fn of_items(&self) -> Option<ItemOwners<'a>> {
        let (mut recorded, mut names) = (Vec::new(), BTreeSet::new());
        for owner in self.iter() {
            for (element, fields) in owner.parts() {
                let identity = match element.split_once(':')? {
                    ("k", keys) => compact_keys(keys, &mut names)?,
                    ("v", item) => serde_json::from_str::<Value>(item).ok()?.to_string().into(),
                    _ => return None,
                };
                recorded.push((identity, Owner { fields, ..*owner }));
            }
        }
        recorded.sort_by(|(a, _), (b, _)| a.cmp(b));
        let key = ItemKey(names.into_iter().map(Cow::into_owned).collect());
        (!recorded.is_empty()).then_some(ItemOwners { key, recorded })
    }

    /// Whether nobody owns a value that the template states and the member has. Then the record has lost a user's own
    /// fields, as when a CRD's upgrade turns an atomic list into a keyed one.
    pub fn leave_out(&self, desired: Field<'_>, observed: Field<'_>) -> bool {
        if !self.is_nobody() && !self.records_parts() || !observed.exists() {
            return false;
        }
        if desired.is_object() {
            return desired.children().any(|(key, ours)| self.of_field(key).leave_out(ours, observed.get(key)));
        }
        if !desired.is_list() {
            return self.is_nobody() && desired.same_as(observed);
        }
        let items = self.of_items().unwrap_or_else(|| ItemOwners::nobody(ItemKey::guess([desired, observed], None)));
        let partners = items.key.pair(desired, observed).unwrap_or_default();
        desired.children().zip(partners).any(|((_, ours), theirs)| {
            let theirs = theirs.map_or(observed.absent(), |position| observed.item(position));
            items.of(theirs).is_ok_and(|owners| owners.leave_out(ours, theirs))
        })
    }

    /// The owners of an entry or an item of `parent`, which this describes. None inside an atomic value.
    fn of_child(&self, parent: Field<'_>, key: &str) -> Option<Self> {
        match parent.is_list() {
            _ if self.is_nobody() => Some(Self::default()),
            true => self.of_items()?.of(parent.child(key)).ok(),
            false => self.records_parts().then(|| self.of_field(key)),
        }
    }
}

impl<'a> Owner<'a> {
    /// Whether it made the field itself, and not only something inside.
    pub fn owns_whole(&self) -> bool {
        self.fields.get(".").exists() || self.parts().next().is_none()
    }

    fn parts(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> + use<'a> {
        self.fields.children().filter(|(element, _)| *element != ".")
    }
}

impl<'a> ItemOwners<'a> {
    /// For a list that nobody owns.
    pub fn nobody(key: ItemKey) -> Self {
        Self { key, recorded: Vec::new() }
    }

    pub fn of(&self, item: Field<'_>) -> Result<Owners<'a>> {
        let identity = self.key.identity(item)?;
        let from = self.recorded.iter().skip(self.recorded.partition_point(|(other, _)| **other < *identity));
        Ok(Owners(from.take_while(|(other, _)| *other == identity).map(|(_, owner)| *owner).collect()))
    }
}

/// An item's keys as [`ItemKey::identity`] writes them. It adds their names to `names`.
fn compact_keys<'a>(keys: &'a str, names: &mut BTreeSet<Cow<'a, str>>) -> Option<Cow<'a, str>> {
    // Nearly every item has one key with nothing to escape, and its text is then in that form already.
    if !keys.contains([',', '\\', ' ']) {
        names.insert(keys.split('"').nth(1)?.into());
        return Some(keys.into());
    }
    let keys: Map<String, Value> = serde_json::from_str(keys).ok()?;
    names.extend(keys.keys().cloned().map(Cow::Owned));
    Some(Value::from(keys).to_string().into())
}

fn names_only_what_is_in(fields: Field<'_>, value: Field<'_>) -> bool {
    fields.children().all(|(element, inside)| match element.strip_prefix("f:") {
        Some(key) => value.get(key).exists() && names_only_what_is_in(inside, value.get(key)),
        None => true,
    })
}

impl Object<'_> {
    /// Whether Karmada wrote the value at a path such as `spec.schedulingGates[0]`, in the observed object of a Retain.
    ///
    /// It is `None` where `managedFields` does not tell, as inside an atomic list. Ask only about what the template
    /// lacks.
    pub fn written_by_karmada(&self, path: &str) -> Option<bool> {
        let path: Path = path.parse().ok()?;
        let start = (Owners::of(self)?, **self);
        let (owners, _) = path
            .keys()?
            .into_iter()
            .try_fold(start, |(owners, parent), key| Some((owners.of_child(parent, key)?, parent.child(key))))?;
        Some(owners.include_karmada())
    }
}
