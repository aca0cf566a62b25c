//! What the conditions of working objects have in common.

use serde_json::Value;

use super::evidence::{Evidence, Sign};
use crate::{
    json::Path,
    tools::authoring::infer::{
        examples::{items, state, types},
        meaning::Meaning,
        place::Words,
        text::{is_among, is_identifier, literal},
    },
};

/// Types that say by themselves whether an object serves, the most telling first.
const SERVING: [&str; 4] = ["Ready", "Available", "Programmed", "Healthy"];
/// The last words of other types that may say so, likewise.
const GOOD_ENDINGS: [&str; 22] = [
    "available",
    "ready",
    "healthy",
    "success",
    "reconciled",
    "synced",
    "synchronized",
    "established",
    "active",
    "deployed",
    "applied",
    "provisioned",
    "installed",
    "bound",
    "accepted",
    "admitted",
    "valid",
    "successful",
    "succeeded",
    "configured",
    "initialized",
    "created",
];
/// A job is in one of these states unless it has yet to start, or has failed.
const OF_JOBS: [&str; 4] = ["Running", "Succeeded", "Complete", "Completed"];
const FAILURES: [&str; 5] = ["error", "errors", "failed", "failure", "stalled"];

fn is(name: &str, comparison: &str) -> String {
    format!("status.condition({}) {comparison}", literal(name))
}

pub(super) fn is_true(name: &str) -> String {
    is(name, "== 'True'")
}

pub(super) fn is_not_false(name: &str) -> String {
    is(name, "!= 'False'")
}

pub(super) fn all_true(types: &[&str]) -> Option<Sign> {
    let checks: Vec<_> = types.iter().map(|name| is_true(name)).collect();
    (!types.is_empty())
        .then(|| Sign::new(checks.join(" && "), format!("Each object has {} True.", types.join(" and "))))
}

/// The types whose names are the most telling.
fn most_telling<'t>(types: &[&'t str]) -> Vec<&'t str> {
    let with = |ending| {
        let is_good = |name: &&str| Words::of(name).ends_with(&[ending]) && !Words::of(name).has(&["not", "no"]);
        types.iter().copied().filter(is_good).collect::<Vec<_>>()
    };
    GOOD_ENDINGS.into_iter().map(with).find(|types| !types.is_empty()).unwrap_or_default()
}

/// The types that have this state in every one of the statuses.
fn shared<'v>(statuses: &[&'v Value], wanted: &str) -> Vec<&'v str> {
    let first = statuses.iter().take(1).flat_map(|status| types(status));
    first.filter(|name| statuses.iter().all(|status| state(status, name) == wanted)).collect()
}

impl<'e> Evidence<'e> {
    pub fn conditions_that_are(self, state: &str) -> Vec<&'e str> {
        shared(&self.examples.iter().map(|example| &example.object["status"]).collect::<Vec<_>>(), state)
    }

    fn has_condition(self, name: &str) -> bool {
        self.examples.iter().any(|example| !example.condition(name).is_empty())
    }

    /// The types in columns such as `.status.conditions[?(@.type=="Ready")].status`, and the first if that is printed.
    fn printed(self) -> Vec<&'e str> {
        let filters = self
            .version
            .columns()
            .filter_map(|(_, path)| path.strip_prefix(".status.conditions[")?.strip_suffix(".status"));
        let first = self.examples.first().and_then(|example| types(&example.object["status"]).next());
        filters.filter_map(|filter| if filter == "0]" { first } else { filter.split(['"', '\'']).nth(1) }).collect()
    }

    /// The types that the CRD prints or convention names as those of an object that serves.
    pub(super) fn serving_conditions(self) -> Vec<&'e str> {
        let is_true = |name: &&str| self.all(|example| example.condition(name) == "True");
        let mut printed = self.printed();
        printed.retain(|name| !OF_JOBS.contains(name));
        printed.retain(|name| is_true(name) && (SERVING.contains(name) || !most_telling(&[name]).is_empty()));
        let usual = |name: &&str| printed.contains(name) || !self.examples.is_empty() && is_true(name);
        let usual = SERVING.into_iter().filter(usual).min_by_key(|name| !printed.contains(name));
        usual.map_or(printed, |name| vec![name])
    }

    pub(super) fn by_other_conditions(self) -> Option<Sign> {
        all_true(&most_telling(&self.conditions_that_are("True")))
    }

    /// Whatever their names, if the CRD prints them. Otherwise only pods that run on show that no end is to come, with
    /// which they would turn False.
    pub(super) fn by_any_conditions(self) -> Option<Sign> {
        let (mut types, runs_on) = (self.conditions_that_are("True"), self.all(|example| !example.sorts.is_empty()));
        let says_nothing = |name: &str| Meaning::of(name) == Meaning::Unclear && !Words::of(name).has(&["updated"]);
        types.retain(|name| says_nothing(name) && (runs_on || self.printed().contains(name)));
        all_true(&types)
    }

    /// It tells only an object that no controller has seen, or that says in so many words that it has failed.
    pub(super) fn by_being_reported(self) -> Option<Sign> {
        let mut checks = vec!["size(status) > 0".to_owned()];
        let status = self.version.schema().property("status");
        checks.extend(self.no_errors());
        checks.extend(status.property("conditions").is_conditions().then(|| is("Failed", "!= 'True'")));
        if status.property("conditions").entry().has("reason") {
            checks.push(is_not_false("Ready"));
            checks.push(
                "!status.?conditions.orValue([]).exists(c, c.?reason.orValue('') in ['Error', 'Failed'])".to_owned(),
            );
        }
        let basis = "Each object has a status, but they share no sign of serving. So an object that fails may still be \
                     taken for healthy, as Karmada alone takes it.";
        (!self.examples.is_empty() && !self.may_await_a_first_run()).then(|| Sign::new(checks.join(" && "), basis))
    }

    /// A type that stays True while enough replicas serve, where `serving` are those that ask for all of them.
    pub(super) fn lesser_condition(self, serving: &[&str]) -> Option<&'e str> {
        let ends = |name: &str, ending| Words::of(name).ends_with(&[ending]);
        let is_lesser = |name: &&str| match serving {
            ["Ready"] => *name == "Available",
            _ => ends(name, "available") && serving.iter().any(|name| ends(name, "ready")),
        };
        self.conditions_that_are("True").into_iter().find(is_lesser)
    }

    /// What outweighs any other sign.
    pub(super) fn no_failure(self) -> Option<Sign> {
        let is_failure = |name: &&str| Words::of(name).ends_with(&FAILURES) && Words::of(name).0.len() <= 2;
        let failures = self.conditions_that_are("False").into_iter().filter(is_failure);
        let checks: Vec<_> = failures.map(|name| is(name, "!= 'True'")).collect();
        (!checks.is_empty())
            .then(|| Sign::new(checks.join(" && "), "No object has a condition that says that it fails."))
    }

    pub(super) fn as_job(self) -> Option<Sign> {
        // Knative's convention has one condition, which is Unknown while the job runs.
        let says_succeeded = self.all(|example| ["True", "Unknown"].contains(&example.condition("Succeeded")));
        if says_succeeded && !self.has_condition("Running") && self.printed().contains(&"Succeeded") {
            let basis = "Each object has Succeeded True or Unknown, as a job does that has not failed.";
            return Some(Sign::new(is("Succeeded", "in ['True', 'Unknown']"), basis));
        }
        // Without having seen how a job says that it runs, a running one would be unhealthy.
        let runs_or_is_done = self.all(|example| OF_JOBS.iter().any(|name| example.condition(name) == "True"));
        (self.has_condition("Running") && runs_or_is_done).then(|| {
            let states = OF_JOBS.map(literal).join(", ");
            Sign::new(
                format!("{} && [{states}].exists(name, status.condition(name) == 'True')", is("Failed", "!= 'True'")),
                "Each object has a condition that says that it runs or has finished.",
            )
        })
    }

    /// By a list whose entries each have conditions, such as a route's parents.
    pub(super) fn by_entries(self) -> Option<Sign> {
        self.version.schema().property("status").properties().find_map(|(name, schema)| {
            let path = Path::dotted("status").join(name);
            let entries: Vec<_> = self.examples.iter().flat_map(|example| items(example.at(&path))).collect();
            let mut good = shared(&entries, "True");
            let main = *most_telling(&good).first().filter(|_| self.all(|it| items(it.at(&path)).next().is_some()))?;
            good.retain(|name| !most_telling(&[name]).is_empty() || Words::of(name).has(&["resolved", "programmed"]));
            let list = if is_identifier(name) { path.to_string() } else { format!("object.status[{}]", literal(name)) };
            // A controller may leave an entry behind that the spec no longer asks for.
            let is_current = match schema.entry().property("conditions").entry().has("observedGeneration") {
                true => " && !(has(c.observedGeneration) && c.observedGeneration < metadata.?generation.orValue(0))",
                false => "",
            };
            let check = format!(
                "{list}.exists(entry, entry.condition({}) == 'True') && {list}.all(entry, !entry.?conditions.orValue([]).exists(c, \
                 {} && c.status == 'False'{is_current}))",
                literal(main),
                is_among("c.type", &good)?
            );
            Some(Sign::new(check, format!("Each entry in the objects' {path} has {main} True.")))
        })
    }
}
