//! Paths such as `spec.workers[*].template` and `metadata.labels["app.kubernetes.io/name"]`.

mod edit;
mod text;

use json_patch::jsonptr::PointerBuf;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    /// A key of an object, or in a list a position.
    Key(String),
    /// Every item of a list or every value of an object.
    Every,
    Pick(Pick),
}

/// The items of a list whose `field` has this value, as in `containers[name=mesh]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pick {
    pub field: String,
    /// A number or a boolean is compared by its text.
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path(Vec<Step>);

impl Path {
    /// A path of plain dotted keys and `*`, as the native kinds write them.
    pub fn dotted(path: &str) -> Self {
        Self(path.split('.').map(|key| if key == "*" { Step::Every } else { Step::Key(key.to_owned()) }).collect())
    }

    /// As an RFC 6901 pointer, for a path without wildcards.
    pub fn to_pointer(&self) -> String {
        PointerBuf::from_tokens(self.0.iter().filter_map(Step::key)).to_string()
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn join(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    pub fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn followed_by(&self, steps: &[Step]) -> Self {
        Self([&self.0, steps].concat())
    }

    /// The path to the parent, and the last key; nothing if the path does not end in a key.
    pub fn split_key(&self) -> Option<(Self, &str)> {
        match self.0.split_last()? {
            (Step::Key(key), parent) => Some((parent.to_vec().into(), key)),
            (Step::Every | Step::Pick(_), _) => None,
        }
    }

    /// The path as far as its last wildcard or pick.
    pub fn up_to_last_item(&self) -> Option<Self> {
        let last = self.0.iter().rposition(|step| step.key().is_none())?;
        Some(Self(self.0.get(..=last)?.to_vec()))
    }

    pub fn has_wildcard(&self) -> bool {
        self.0.contains(&Step::Every)
    }

    pub fn has_pick(&self) -> bool {
        self.0.iter().any(|step| matches!(step, Step::Pick(_)))
    }

    /// The keys, unless there is a wildcard or a pick among them.
    pub fn keys(&self) -> Option<Vec<&str>> {
        self.0.iter().map(Step::key).collect()
    }

    pub fn starts_with(&self, key: &str) -> bool {
        self.0.first().and_then(Step::key) == Some(key)
    }
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Every | Self::Pick(_) => None,
        }
    }
}

impl From<Vec<Step>> for Path {
    fn from(steps: Vec<Step>) -> Self {
        Self(steps)
    }
}
