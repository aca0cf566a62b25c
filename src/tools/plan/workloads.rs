//! Finding the workloads whose pods a selector picks.

use std::collections::HashMap;

use super::entry::Entry;
use crate::rules::selector::LabelSelector;

pub(super) struct Workloads {
    /// Their positions, by namespace and by each label of their pods. All are also under no label.
    index: HashMap<(String, Option<Label>), Vec<usize>>,
    /// By position.
    pod_labels: HashMap<usize, Vec<Label>>,
}

type Label = (String, String);

impl Workloads {
    pub fn of(entries: &[Entry<'_>]) -> Self {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        let mut pod_labels = HashMap::new();
        for (position, Entry { manifest, .. }) in entries.iter().enumerate() {
            let template = if manifest.gvk().is("", "Pod") { "" } else { "/spec/template" };
            let Some(template) = manifest.at(template) else { continue };
            let labels = template["metadata"]["labels"].as_object().into_iter().flatten();
            let labels = labels.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())));
            let labels: &Vec<_> = pod_labels.entry(position).or_insert(labels.collect());
            for label in labels.iter().cloned().map(Some).chain([None]) {
                index.entry((manifest.namespace.clone(), label)).or_default().push(position);
            }
        }
        Self { index, pod_labels }
    }

    pub fn selected<'e, 'a>(
        &self,
        namespace: &str,
        selector: &LabelSelector,
        entries: &'e [Entry<'a>],
    ) -> Vec<&'e Entry<'a>> {
        let under = |label| self.index.get(&(namespace.to_owned(), label)).map_or(&[][..], Vec::as_slice);
        let rarest =
            selector.match_labels.clone().into_iter().map(|label| under(Some(label))).min_by_key(|found| found.len());
        let likely = rarest.unwrap_or_else(|| under(None)).iter();
        let label = |at, key: &str| Some(self.pod_labels.get(at)?.iter().find(|label| label.0 == key)?.1.as_str());
        likely.filter(|at| selector.matches(|key| label(*at, key))).filter_map(|at| entries.get(*at)).collect()
    }
}
