use serde::Serialize;

use super::{overrides::OverridePolicy, placement::Placement, rollout::Rollout, share::Share};
use crate::{
    Handler,
    review::{
        Footprint, Warning,
        divide::{Division, Tiebreak},
        warnings::Spread,
    },
    rules::dependencies::Dependency,
};

/// What becomes of one object.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Planned {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// None for a kind that has no replicas.
    pub replicas: Option<i64>,
    pub divided: bool,
    pub tie_depends_on_uid: bool,
    pub clusters: Vec<Share>,
    pub dependencies: Vec<Dependency>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rollout: Option<Rollout>,
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// What mends the warnings, or why nothing can.
    #[serde(skip)]
    pub remedy: Option<Result<OverridePolicy, String>>,
    #[serde(skip)]
    pub(super) division: Option<Division>,
}

impl Planned {
    /// Fills in the clusters, and says how the object is spread over them.
    pub(super) fn share_out(
        &mut self,
        handler: &Handler,
        footprint: &Footprint,
        placement: &Placement,
        tiebreak: Tiebreak,
    ) -> Spread {
        let count =
            footprint.replicas.as_ref().filter(|_| footprint.components.is_none()).map(|replicas| replicas.count);
        let division = count.map(|count| match placement.divides {
            true => Division::new(count, &placement.weights, tiebreak),
            false => Division::copies(count, &placement.weights),
        });
        self.divided = placement.divides && handler.is_divisible() && division.is_some();
        self.tie_depends_on_uid = division.as_ref().is_some_and(Division::depends_on_uid);

        let whole = self.replicas.unwrap_or(0);
        for (position, (name, weight)) in placement.weights.iter().enumerate() {
            // The scheduler divides even what cannot be revised, and a cluster with no share is not selected.
            let size = |share: i32| if self.divided || share == 0 { share.into() } else { whole };
            let shares = division.as_ref().and_then(|division| division.shares.get(position));
            let (replicas, otherwise) =
                shares.map_or((whole, whole), |share| (size(share.replicas), size(share.otherwise)));
            let resources = footprint.resources(replicas);
            self.clusters.push(Share {
                name: name.clone(),
                weight: *weight,
                replicas,
                or_replicas: (otherwise != replicas).then_some(otherwise),
                completions: None,
                resources,
            });
        }
        let selected = division.as_ref().map_or(placement.weights.len(), Division::selected);
        self.division = division.filter(|_| self.divided || !placement.divides);
        if placement.divides && selected > 1 { Spread::Over(selected) } else { Spread::Intended }
    }
}
