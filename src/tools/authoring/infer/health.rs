//! What healthy means, going by the printer columns and the usual names.

use super::{
    phase,
    place::Words,
    text::{Text, literal, optional},
};
use crate::{
    json::Path,
    tools::authoring::crd::{Schema, Version},
};

/// Condition types that say by themselves whether an object serves, the most telling first.
const SERVING: [&str; 4] = ["Ready", "Available", "Programmed", "Healthy"];
/// The last words of other types that a kind may print for that.
const GOOD_ENDINGS: [&str; 9] =
    ["ready", "available", "healthy", "success", "reconciled", "synced", "established", "accepted", "valid"];
const FINISHED: [&str; 3] = ["Succeeded", "Complete", "Completed"];
const READY_COUNTERS: [&str; 7] =
    ["availableReplicas", "readyReplicas", "readyInstances", "availableNodes", "readyNodes", "readyPods", "ready"];
/// A replica that is in use may no longer count as ready.
const BUSY_COUNTERS: [&str; 2] = ["allocatedReplicas", "reservedReplicas"];

/// Says whether the CRD gave any evidence of what healthy means.
pub(super) fn write(version: Version<'_>, has_count: bool, text: &mut Text) -> bool {
    let status = version.schema().property("status");
    let has_conditions = !status.exists() || status.is_open() || status.property("conditions").is_conditions();
    let printed = printed_conditions(version);
    let is_named = |name: &&str| has_conditions && (printed.contains(name) || is_described(name, status));
    let is_true = |name: &str| format!("status.condition('{name}') == 'True'");

    let checks = match SERVING.into_iter().find(|name| printed.contains(name)).or(SERVING.into_iter().find(is_named)) {
        Some("Ready") => {
            text.comment("GUESS: it is healthy when Ready, and neither Reconciling nor Stalled. That needs no line.");
            return true;
        }
        Some(name) => vec![is_true(name), "status.condition('Ready') != 'False'".to_owned()],
        None => {
            let good = printed.iter().filter(|name| Words::of(name).ends_with(&GOOD_ENDINGS));
            let mut checks: Vec<_> = good.map(|name| is_true(name)).collect();
            if checks.is_empty() {
                checks.extend(by_phase(version).into_iter().flatten().chain(by_fields(status, has_count)));
            }
            if has_conditions {
                checks.extend(objections(FINISHED.iter().any(is_named) || status.has("completionTime")));
            }
            checks
        }
    };
    if !checks.is_empty() {
        text.comment("GUESS: what healthy means. Application failover acts on this, where a policy asks for it.");
        text.list("healthy", &checks);
    }
    !checks.is_empty()
}

/// The types in columns such as `.status.conditions[?(@.type=="Ready")].status`.
fn printed_conditions(version: Version<'_>) -> Vec<&str> {
    let filters = version.columns().filter_map(|(_, path)| path.strip_prefix(".status.conditions["));
    let types =
        filters.filter(|filter| filter.ends_with(".status")).filter_map(|filter| filter.split(['"', '\'']).nth(1));
    types.filter(|name| name.chars().all(char::is_alphanumeric)).collect()
}

/// Whether the schema of the conditions names a type. The text that generators copy from Kubernetes does not count.
fn is_described(name: &str, status: Schema<'_>) -> bool {
    let (list, of_type) = (status.property("conditions"), status.property("conditions").entry().property("type"));
    let texts =
        [list.text("description"), of_type.text("description")].into_iter().filter(|text| !text.contains("CamelCase"));
    of_type.texts("enum").contains(&name)
        || texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).any(|word| word == name)
}

/// What no count and no phase may outweigh.
fn objections(is_job: bool) -> [String; 2] {
    let good = if is_job { "['Succeeded']" } else { "['Ready', 'Available']" };
    [
        format!("{good}.all(name, status.condition(name) != 'False')"),
        "['Failed', 'NotReady', 'Stalled'].all(name, status.condition(name) != 'True')".to_owned(),
    ]
}

/// The field that holds the object's phase: one that is printed as that, else one that is named so.
fn by_phase(version: Version<'_>) -> Option<Vec<String>> {
    let root = version.schema();
    let printed = |wanted: &&str| {
        let mut columns = version.columns().filter(|(name, _)| Words::of(name).ends_with(&[wanted]));
        let path = columns.find_map(|(_, path)| path.parse::<Path>().ok())?;
        let is_text = root.at(&path).is("string") || !root.at(&path).exists();
        let is_prose = path.split_key().is_none_or(|(_, name)| Words::of(name).ends_with(&["message", "reason"]));
        (path.starts_with("status") && path.keys().is_some() && is_text && !is_prose).then_some(path)
    };
    let mut named = phase::FIELDS.iter().map(|name| Path::dotted("status").join(name));
    let path = phase::FIELDS.iter().find_map(printed).or_else(|| named.find(|path| root.at(path).is("string")))?;
    let (field, phases) = (optional(&path), root.at(&path).texts("enum"));
    if phases.is_empty() {
        return Some(phase::are_healthy(&field).into());
    }
    let healthy: Vec<_> = phases.into_iter().filter(|phase| phase::is_healthy(phase)).map(literal).collect();
    (!healthy.is_empty()).then(|| vec![format!("{field}.orValue('') in [{}]", healthy.join(", "))])
}

fn by_fields(status: Schema<'_>, has_count: bool) -> Option<String> {
    if status.property("ready").is("boolean") {
        return Some("status.ready".to_owned());
    }
    let is_counter = |name: &&str| status.property(name).is("integer");
    let ready = READY_COUNTERS.into_iter().find(is_counter).filter(|_| has_count)?;
    let terms = [ready].into_iter().chain(BUSY_COUNTERS.into_iter().filter(is_counter));
    let serving = terms.map(|name| format!("status.?{name}.orValue(0)")).collect::<Vec<_>>().join(" + ");
    // A first start needs every replica, and a rolling update must stay healthy.
    let floor = "availabilityFloor(replicas, {}, {'maxUnavailable': '25%'})";
    Some(format!("{serving} >= (metadata.?generation.orValue(1) > 1 ? {floor} : replicas)"))
}
