//! What gives the requirements of one replica, and its keys in a profile.

use std::collections::BTreeMap;

use super::text::{Text, flow, literal, optional, quoted};
use crate::{json::Path, rules::requirements::Resources};

#[derive(Clone, Default)]
pub(super) struct Replica {
    pub pod: Option<Pod>,
    pub flat: Option<Flat>,
    /// Any one of these pod specs might be it.
    pub candidates: Vec<Path>,
    pub basis: String,
}

/// A pod template or a pod spec within the object's spec.
#[derive(Clone)]
pub(super) struct Pod {
    pub path: Path,
    pub is_template: bool,
    /// It is not in a list, and neither a change to a pod nor a mere set of sidecars.
    pub may_be_replica: bool,
}

/// The pod that the operator builds from fields that lie flat. Each string is CEL.
#[derive(Clone, Default)]
pub(super) struct Flat {
    pub containers: Vec<Container>,
    /// Lists of further containers.
    pub sidecars: Vec<String>,
    /// The pod's other fields.
    pub entries: Vec<String>,
}

/// One that the operator makes. Each string is CEL.
#[derive(Clone, Default)]
pub(super) struct Container {
    /// Known only from a pod.
    pub name: Option<String>,
    /// Where the spec states its resources.
    pub source: Option<String>,
    /// Or else where it states each amount.
    pub amounts: Vec<(String, String)>,
    /// What it requests where the spec does not.
    pub default: Resources,
    /// What turns it on.
    pub switch: Option<String>,
}

impl Pod {
    pub fn spec(&self) -> Path {
        if self.is_template { self.path.join("spec") } else { self.path.clone() }
    }
}

impl Container {
    pub fn is_stated(&self) -> bool {
        self.source.is_some() || !self.amounts.is_empty()
    }

    fn expression(&self) -> String {
        let mut amounts: BTreeMap<_, _> =
            self.default.0.iter().map(|(name, amount)| (name, format!("{}: '{amount}'", literal(name)))).collect();
        amounts.extend(self.amounts.iter().map(|(name, field)| match self.default.0.get(name) {
            Some(default) => (name, format!("\n         {}: {field}.orValue('{default}')", literal(name))),
            None => (name, format!("\n         ?{}: {field}", literal(name))),
        }));
        let amounts = Vec::from_iter(amounts.into_values()).join(", ").replace(" \n", "\n");
        let default = (!amounts.is_empty()).then(|| format!("{{'requests': {{{amounts}}}}}"));
        let resources = match (&self.source, default) {
            (Some(source), Some(default)) => Some(format!(
                "'resources': optional.ofNonZeroValue({source}.orValue({{}}))\n         .orValue({default})"
            )),
            (Some(source), None) => Some(format!("?'resources': {source}")),
            (None, default) => default.map(|default| format!("'resources': {default}")),
        };
        let fields: Vec<_> = self.name.iter().map(|name| format!("'name': {name}")).chain(resources).collect();
        format!("{{{}}}", fields.join(", "))
    }
}

impl Flat {
    /// With the spec's own containers laid over it, and then `pod`.
    fn expression(&self, pod: Option<String>) -> String {
        let always = self.containers.iter().filter(|it| it.switch.is_none()).map(Container::expression);
        let mut own = match always.collect::<Vec<_>>().as_slice() {
            [only] if only.len() < 80 => format!("{{'containers': [{only}]"),
            all => format!("{{'containers': [\n       {}]", all.join(",\n       ")),
        };
        for (switch, container) in self.containers.iter().filter_map(|it| Some((it.switch.as_ref()?, it.expression())))
        {
            own += &format!(" +\n       ({switch} ?\n         [{container}] : [])");
        }
        own.extend(self.entries.iter().map(|entry| format!(",\n     {entry}")));
        own.push('}');
        let layers: String = self
            .sidecars
            .iter()
            .map(|list| format!("{{?'containers': {list}}}"))
            .chain(pod)
            .map(|layer| format!(",\n     {layer}"))
            .collect();
        if layers.is_empty() { own } else { format!("overlaid([{own}{layers}], ['name', 'append'])") }
    }
}

impl Replica {
    pub fn unknown(basis: &str) -> Self {
        Self { basis: basis.to_owned(), ..Self::default() }
    }

    pub fn is_stamped_from_a_template(&self) -> bool {
        self.pod.is_some() && self.flat.iter().flat_map(|flat| &flat.containers).all(|it| !it.is_stated())
    }

    pub fn lines(&self) -> String {
        let built = |expression: String| format!("podSpec:\n  expr: >-\n    {expression}\n");
        let Some(flat) = &self.flat else {
            let key = |pod: &Pod| if pod.is_template { "podTemplate" } else { "podSpec" };
            return self.pod.iter().map(|pod| format!("{}: {}\n", key(pod), quoted(&pod.path))).collect();
        };
        match self.pod.as_ref().map(|pod| optional(&pod.spec())) {
            // Without names, the containers of the two cannot be paired, so the larger pod counts.
            Some(pod) if flat.containers.iter().any(|it| it.name.is_none()) => {
                built(format!("[?{pod}, {}]", flat.expression(None)))
            }
            pod => built(flat.expression(pod)),
        }
    }

    pub fn write(&self, text: &mut Text) {
        text.gap();
        text.comment(&self.basis);
        if !self.candidates.is_empty() {
            text.suggestion(format_args!("podSpec: {}", flow(&self.candidates)));
        }
        text.0 += &self.lines();
    }
}
