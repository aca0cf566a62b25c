//! What has been read about an object that has a binding.

use std::time::SystemTime;

use serde_json::Value;

use super::{
    events::Event,
    record::{self, Record},
};
use crate::{
    Operation,
    tools::{
        fleet::{
            api::Api,
            diff::{Observed, Review},
            propagated::{Fleet, Store},
        },
        karmada::binding::{Binding, Reference, Work},
    },
};

pub(super) struct Subject<'a> {
    pub api: &'a Api,
    pub fleet: &'a Fleet<'a>,
    pub store: &'a Store,
    pub binding: &'a Binding,
    pub record: &'a Record,
    /// Null if it was not read.
    pub template: &'a Value,
    /// None if they were not read.
    pub works: Option<&'a [Work]>,
    pub observed: &'a Observed,
    pub review: &'a Review,
    pub events: &'a [Event],
    pub now: SystemTime,
}

impl Subject<'_> {
    pub fn asks_dragoman(&self, operation: Operation) -> bool {
        self.fleet.interpreters.today().asks_dragoman(self.binding.template().gvk(), operation)
    }

    pub fn work_in(&self, cluster: &str) -> Option<&Work> {
        self.works?.iter().find(|work| work.cluster() == cluster)
    }

    pub fn binding_of(&self, object: &Reference) -> Option<&Binding> {
        let (name, kind) = (record::binding_name(object), object.qualified_kind());
        self.fleet
            .bindings
            .iter()
            .find(|bound| bound.metadata.name == name && bound.template().qualified_kind() == kind)
    }

    /// The remedy for an answer that has outlived its cause.
    pub fn resync(&self) -> String {
        let object = self.binding.template();
        let namespace = if object.namespace.is_empty() { String::new() } else { format!(" -n {}", object.namespace) };
        format!("run `dragoman resync {}/{}{namespace}`", object.qualified_kind().to_lowercase(), object.name)
    }
}
