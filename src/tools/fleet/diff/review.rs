//! One object, compared with what its present interpreters would answer if Karmada asked them again.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, HashMap},
};

use serde_json::json;

use super::{
    answers::Answers,
    comparison::Comparison,
    gauge::Gauge,
    keeping::{self, Keeping},
    members,
    observed::{Observed, Sight},
};
use crate::{
    Health,
    Operation::{InterpretHealth, Retain},
    Registry,
    tools::{
        fleet::{
            findings::Findings,
            propagated::{Fleet, Store},
            source::SourceError,
        },
        karmada::binding::{Binding, Work},
    },
};

pub(in crate::tools::fleet) struct Review {
    pub findings: Findings,
    /// By member, for each that has a Work.
    pub copies: BTreeMap<String, Reviewed>,
}

pub(in crate::tools::fleet) struct Reviewed {
    /// The count in its Work.
    pub sent: Option<i32>,
    pub is_overridden: bool,
    /// The count in the member, if that was seen.
    pub present: Option<i32>,
    /// Dragoman's, whoever is asked.
    pub verdict: Option<Health>,
    /// None if the member was not seen. An error says why else it is not known.
    pub keeping: Option<Result<Keeping, String>>,
}

impl Review {
    pub fn of(
        fleet: &Fleet<'_>,
        registry: &Registry,
        binding: &Binding,
        store: &Store,
        works: &HashMap<String, Vec<Work>>,
        observed: &Observed,
    ) -> Result<Self, SourceError> {
        let clusters = OnceCell::new();
        let comparison = Comparison::new(fleet, registry, store, works, observed, &clusters);
        let (today, answers) = (fleet.interpreters.today(), Answers::Of(registry));
        let mut findings = comparison.run(&[binding], today, answers)?;
        // What is kept is no answer that Karmada records.
        findings.list.retain(|finding| finding.operations != [Retain]);

        let mut object = comparison.compared(binding, today, answers);
        let (gauge, members, mut copies) = (Gauge::of(&object), members::of(&object), BTreeMap::new());
        for work in object.works {
            let seen = match object.sight_in(work.cluster()) {
                Sight::Present(copy) => Some(copy),
                _ => None,
            };
            let member = members.iter().find(|member| member.item.cluster_name == work.cluster());
            let judged = seen.as_ref().or_else(|| member.filter(|member| member.item.applied)?.object.as_ref());
            let reviewed = Reviewed {
                sent: gauge.size(&work.manifest()),
                is_overridden: gauge.is_overridden(work),
                present: seen.as_ref().and_then(|copy| gauge.size(copy)),
                verdict: judged.and_then(|copy| answers.ask(InterpretHealth, copy, json!({})).ok()?.verdict),
                keeping: seen.map(|copy| keeping::foresee(&mut object, work, &copy)),
            };
            copies.insert(work.cluster().to_owned(), reviewed);
        }
        // A refusal of Retain does count.
        findings.list.append(&mut object.found);
        Ok(Self { findings, copies })
    }
}
