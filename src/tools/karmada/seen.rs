//! An object as a member has it, for a profile to be learnt from.

use serde_json::Value;

pub(crate) struct Seen {
    /// Empty for one from a file.
    pub cluster: String,
    pub object: Value,
    /// What the cluster was sent, if that is known.
    pub sent: Option<Value>,
}
