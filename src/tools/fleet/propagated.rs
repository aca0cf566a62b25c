//! What a control plane has propagated, and who interprets it.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
};

use serde::de::DeserializeOwned;
use serde_json::{Value, value::RawValue};

use super::{
    api::ApiError,
    manifests,
    source::{Reach, Source, SourceError, Templates},
};
use crate::{
    gvk::Gvk,
    input::{Fault, Manifest},
    karmada_alone::Release,
    tools::karmada::{
        binding::{BINDING_KINDS, Binding, Reference, WORK_GROUP, Work, parsed},
        interpreters::{CONFIG_VERSION, CONFIGURATION, CUSTOMIZATION, Interpreters},
        inventory::CLUSTER_VERSION,
    },
};

pub(crate) struct Fleet<'a> {
    pub(super) source: Source<'a>,
    /// Empty for all.
    pub(super) namespace: String,
    pub interpreters: Interpreters,
    pub(super) bindings: Vec<Binding>,
    /// Whether a comparison reads the members' own objects.
    pub reads_members: bool,
    /// Whether it is only a few objects, so that no kind is listed for them.
    is_narrow: bool,
}

/// The templates that have been looked for.
#[derive(Default)]
pub(super) struct Store(RefCell<Stored>);

#[derive(Default)]
struct Stored {
    found: HashMap<Reference, Box<RawValue>>,
    /// Why a kind's templates are not known, by `apiVersion` and kind. None if the kind is not served.
    failed: BTreeMap<(String, String), Option<String>>,
    sought: HashSet<Reference>,
}

pub(super) enum Lookup {
    Found,
    Missing,
    NotServed,
    /// It could not be read, for this reason.
    Unread(String),
}

impl<'a> Fleet<'a> {
    /// `own_name` is the name of Dragoman's configuration.
    pub fn read(
        source: Source<'a>,
        own_name: &str,
        namespace: &str,
        release: Option<Release>,
    ) -> Result<Self, SourceError> {
        let mut bindings: Vec<Binding> = read_bindings(&source, namespace)?;
        if bindings.is_empty() && matches!(&source, Source::Files(files) if !files.is_empty()) {
            let remedy =
                "holds no bindings to compare; add `kubectl get resourcebindings,clusterresourcebindings -A -o yaml`";
            return Err(Fault::in_file("the input", remedy).into());
        }
        bindings.retain(|binding| binding.metadata.deleted_at.is_none());
        Ok(Self { bindings, is_narrow: false, ..Self::around(source, own_name, namespace, release)? })
    }

    /// The interpreters alone, for the caller to add the few bindings that it wants.
    pub(super) fn around(
        source: Source<'a>,
        own_name: &str,
        namespace: &str,
        release: Option<Release>,
    ) -> Result<Self, SourceError> {
        let (customizations, configurations) =
            (source.all(CONFIG_VERSION, CUSTOMIZATION, "")?, source.all(CONFIG_VERSION, CONFIGURATION, "")?);
        let interpreters = Interpreters::new(own_name, release, customizations, configurations);
        Ok(Self {
            source,
            namespace: namespace.to_owned(),
            interpreters,
            bindings: Vec::new(),
            reads_members: false,
            is_narrow: true,
        })
    }

    /// The kinds that are propagated.
    pub(super) fn kinds(&self) -> impl Iterator<Item = Gvk<'_>> {
        let templates = self.bindings.iter().map(Binding::template);
        let kinds: BTreeSet<_> = templates.map(|template| (&template.api_version, &template.kind)).collect();
        kinds.into_iter().map(|(api_version, kind)| Gvk::new(api_version, kind))
    }

    pub(super) fn bindings_of(&self, is_wanted: impl Fn(Gvk<'_>) -> bool) -> Vec<&Binding> {
        let kinds: Vec<_> = self.kinds().filter(|gvk| is_wanted(*gvk)).collect();
        self.bindings.iter().filter(|binding| kinds.contains(&binding.template().gvk())).collect()
    }

    /// The member clusters. None if they cannot be read, and a comparison then goes by the names in the policies.
    pub(super) fn clusters(&self) -> Vec<Manifest> {
        let listed = self.source.all(CLUSTER_VERSION, "Cluster", "").unwrap_or_default();
        manifests::of_items("the clusters", CLUSTER_VERSION, "Cluster", listed).unwrap_or_default()
    }

    /// The version at which a kind is served. Files tell it only by a binding.
    pub(super) fn served_version(&self, group: &str, kind: &str) -> Option<String> {
        match self.source {
            Source::Live(api) => api.served_version(group, kind),
            Source::Files(_) => Some(self.kinds().find(|gvk| gvk.is(group, kind))?.version.to_owned()),
        }
    }

    /// Adds the templates that `store` has not looked for yet. A Secret is never read.
    pub(super) fn fetch<'r>(
        &self,
        store: &Store,
        wanted: impl Iterator<Item = &'r Reference>,
    ) -> Result<(), SourceError> {
        let (mut store, mut by_kind) = (store.0.borrow_mut(), BTreeMap::<_, Vec<_>>::new());
        for reference in wanted.filter(|reference| !reference.is_secret() && store.sought.insert((*reference).clone()))
        {
            by_kind.entry((reference.api_version.clone(), reference.kind.clone())).or_default().push(reference);
        }
        let reach = if self.is_narrow { Reach::OneByOne } else { Reach::Listing(&self.namespace) };
        for (kind, wanted) in by_kind {
            let templates = match self.source.templates(&kind.0, &kind.1, reach, &wanted) {
                Err(SourceError::Api(error @ ApiError::Unavailable { .. })) => Templates::Unread(error.to_string()),
                templates => templates?,
            };
            match templates {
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

/// Those of one namespace, or all.
pub(super) fn read_bindings<T: DeserializeOwned>(source: &Source<'_>, namespace: &str) -> Result<Vec<T>, SourceError> {
    let mut bindings = Vec::new();
    for kind in BINDING_KINDS.iter().take(if namespace.is_empty() { 2 } else { 1 }) {
        bindings.extend(source.all(&format!("{WORK_GROUP}/v1alpha2"), kind, namespace)?);
    }
    Ok(bindings)
}

impl SourceError {
    pub(super) fn is_forbidden(&self) -> bool {
        matches!(self, Self::Api(ApiError::Forbidden { .. }))
    }

    pub(super) fn is_unserved(&self) -> bool {
        matches!(self, Self::Api(ApiError::NotKarmada { .. }))
    }
}

impl Store {
    pub fn look_up(&self, reference: &Reference) -> Lookup {
        let Stored { found, failed, .. } = &*self.0.borrow();
        match found.get(reference) {
            Some(_) => Lookup::Found,
            None if reference.is_secret() => Lookup::Unread("Secrets are never read".to_owned()),
            None => match failed.get(&(reference.api_version.clone(), reference.kind.clone())) {
                Some(Some(reason)) => Lookup::Unread(reason.clone()),
                Some(None) => Lookup::NotServed,
                None => Lookup::Missing,
            },
        }
    }

    /// The items of a list do not say their own kind.
    pub fn template(&self, reference: &Reference) -> Option<Value> {
        let mut template = parsed(self.0.borrow().found.get(reference)?);
        let fields = template.as_object_mut()?;
        fields.insert("apiVersion".to_owned(), reference.api_version.as_str().into());
        fields.insert("kind".to_owned(), reference.kind.as_str().into());
        Some(template)
    }
}
