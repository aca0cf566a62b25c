//! Laying what some rules have made of a status over what others have.

use std::collections::HashMap;

use serde_json::Value;

use super::{FieldRule, StatusRules};
use crate::{
    Status, StatusExt,
    json::{Path, Step},
};

impl StatusRules {
    /// Gives `status`, which the `inherited` rules have made, the values in `own` that these rules name.
    pub(crate) fn lay_over(&self, status: &mut Status, mut own: Status, inherited: &Self) {
        let followed: Vec<_> = self.follow.iter().map(|(key, _)| (key, own.get(key).cloned())).collect();
        lay_fields(&self.fields, status, &mut own, &Path::default(), inherited);
        followed.into_iter().for_each(|(key, value)| status.put(key, value));
    }
}

fn lay_fields(fields: &[(String, FieldRule)], base: &mut Status, own: &mut Status, at: &Path, inherited: &StatusRules) {
    for (key, rule) in fields {
        let laid = lay(rule, base.remove(key), own.remove(key), &at.join(key), inherited);
        base.put(key, laid);
    }
}

fn lay(rule: &FieldRule, base: Option<Value>, own: Option<Value>, at: &Path, inherited: &StatusRules) -> Option<Value> {
    let lay_entry = |entry: &FieldRule, base, own| lay(entry, base, Some(own), &at.then(Step::Every), inherited);
    match (rule, base, own) {
        (FieldRule::Fields(fields), Some(Value::Object(mut base)), mut own) => {
            lay_fields(
                fields,
                &mut base,
                own.as_mut().and_then(Value::as_object_mut).unwrap_or(&mut Status::new()),
                at,
                inherited,
            );
            (!base.is_empty()).then_some(base.into())
        }
        // Entries that no inherited rule makes are only those that were stored.
        (FieldRule::Entries { .. }, _, own) if !inherited.covers(at) => own,
        (FieldRule::Entries { entry, .. }, Some(Value::Object(mut base)), Some(Value::Object(own))) => {
            for (key, own) in own {
                let laid = lay_entry(entry, base.remove(&key), own);
                base.put(&key, laid);
            }
            Some(base.into())
        }
        (FieldRule::Entries { keys, entry }, Some(Value::Array(base)), Some(Value::Array(own))) => {
            let identity = |item: &Value| keys.iter().map(|key| item[key].clone()).collect::<Vec<_>>();
            let mut own: HashMap<_, _> = own.into_iter().map(|item| (identity(&item), item)).collect();
            let laid = base.into_iter().filter_map(|item| match own.remove(&identity(&item)) {
                Some(own) => lay_entry(entry, Some(item), own),
                None => Some(item),
            });
            Some(laid.collect())
        }
        (FieldRule::Entries { .. }, base, None) => base,
        (_, _, own) => own,
    }
}
