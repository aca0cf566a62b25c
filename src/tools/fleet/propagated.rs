//! What a control plane has propagated, and who interprets it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Value, value::RawValue};

use super::{
    findings::{Consequence, Finding},
    source::{Source, SourceError, Templates},
};
use crate::{
    Operation,
    gvk::Gvk,
    input::Fault,
    karmada_alone::Release,
    tools::karmada::{
        binding::{BINDING_KINDS, Binding, Reference, WORK_GROUP, Work, parsed},
        interpreters::{CONFIG_VERSION, CONFIGURATION, CUSTOMIZATION, Interpreters},
    },
};

pub(crate) struct Fleet<'a> {
    pub(super) source: Source<'a>,
    /// Empty for all.
    pub(super) namespace: String,
    pub interpreters: Interpreters,
    pub(super) bindings: Vec<Binding>,
}

/// The templates that have been looked for.
#[derive(Default)]
pub(super) struct Store {
    found: HashMap<Reference, Box<RawValue>>,
    /// Why a kind's templates are not known, by `apiVersion` and kind. None if the kind is not served.
    failed: BTreeMap<(String, String), Option<String>>,
    sought: HashSet<Reference>,
}

pub(super) enum Lookup<'s> {
    Found,
    Missing,
    NotServed,
    /// It could not be read, for this reason.
    Unread(&'s str),
}

impl<'a> Fleet<'a> {
    /// `own_name` is the name of Dragoman's configuration.
    pub fn read(
        source: Source<'a>,
        own_name: &str,
        namespace: &str,
        release: Option<Release>,
    ) -> Result<Self, SourceError> {
        let mut bindings: Vec<Binding> = Vec::new();
        for kind in BINDING_KINDS.iter().take(if namespace.is_empty() { 2 } else { 1 }) {
            bindings.extend(source.all(&format!("{WORK_GROUP}/v1alpha2"), kind, namespace)?);
        }
        if bindings.is_empty() && matches!(source, Source::Files(_)) {
            let remedy =
                "holds no bindings to compare; add `kubectl get resourcebindings,clusterresourcebindings -A -o yaml`";
            return Err(Fault::in_file("the input", remedy).into());
        }
        bindings.retain(|binding| binding.metadata.deleted_at.is_none());
        let (customizations, configurations) =
            (source.all(CONFIG_VERSION, CUSTOMIZATION, "")?, source.all(CONFIG_VERSION, CONFIGURATION, "")?);
        let interpreters = Interpreters::new(own_name, release, customizations, configurations);
        Ok(Self { source, namespace: namespace.to_owned(), interpreters, bindings })
    }

    /// Says where a comparison rests on Karmada's release, for the operations that `changes_hands`.
    pub(super) fn doubts(&self, changes_hands: impl Fn(Gvk<'_>, Operation) -> bool) -> impl Iterator<Item = Finding> {
        let mut doubts = BTreeSet::new();
        for gvk in self.bindings.iter().map(|binding| binding.template().gvk()) {
            let doubted = Operation::ALL.into_iter().filter(|operation| changes_hands(gvk, *operation));
            doubts.extend(doubted.filter_map(|operation| self.interpreters.doubt(gvk, operation)));
        }
        doubts.into_iter().map(|doubt| Finding::general(Consequence::Unknown, doubt))
    }

    /// Adds the templates that `store` has not looked for yet. A Secret is never read.
    pub(super) fn fetch<'r>(
        &self,
        store: &mut Store,
        wanted: impl Iterator<Item = &'r Reference>,
    ) -> Result<(), SourceError> {
        let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for reference in wanted.filter(|reference| !reference.is_secret() && store.sought.insert((*reference).clone()))
        {
            by_kind.entry((reference.api_version.clone(), reference.kind.clone())).or_default().push(reference);
        }
        for (kind, wanted) in by_kind {
            match self.source.templates(&kind.0, &kind.1, &self.namespace, &wanted)? {
                Templates::Found(found) => store.found.extend(found),
                Templates::NotServed => drop(store.failed.insert(kind, None)),
                Templates::Unread(reason) => drop(store.failed.insert(kind, Some(reason))),
            }
        }
        Ok(())
    }

    /// The Works of these bindings, by the binding's id.
    pub(super) fn works<'b>(
        &self,
        bindings: impl Iterator<Item = &'b Binding>,
    ) -> Result<HashMap<String, Vec<Work>>, SourceError> {
        let ids = bindings
            .filter(|binding| !binding.template().is_secret())
            .filter_map(|binding| binding.metadata.binding_id());
        let mut by_binding: HashMap<_, Vec<_>> = HashMap::new();
        for work in self.source.works(&ids.collect())? {
            by_binding.entry(work.metadata.binding_id().unwrap_or_default().to_owned()).or_default().push(work);
        }
        Ok(by_binding)
    }
}

impl Store {
    pub fn look_up(&self, reference: &Reference) -> Lookup<'_> {
        match self.found.get(reference) {
            Some(_) => Lookup::Found,
            None if reference.is_secret() => Lookup::Unread("Secrets are never read"),
            None => match self.failed.get(&(reference.api_version.clone(), reference.kind.clone())) {
                Some(Some(reason)) => Lookup::Unread(reason),
                Some(None) => Lookup::NotServed,
                None => Lookup::Missing,
            },
        }
    }

    /// The items of a list do not say their own kind.
    pub fn template(&self, reference: &Reference) -> Option<Value> {
        let mut template = parsed(self.found.get(reference)?);
        let fields = template.as_object_mut()?;
        fields.insert("apiVersion".to_owned(), reference.api_version.as_str().into());
        fields.insert("kind".to_owned(), reference.kind.as_str().into());
        Some(template)
    }
}
