//! What healthy means: what the statuses of working objects have in common, among what the schema points to.

use super::{
    count::Count,
    examples::Example,
    phase,
    place::Words,
    text::{Text, literal, optional, quoted},
};
use crate::{json::Path, tools::authoring::crd::Version};

/// Condition types that say by themselves whether an object serves, the most telling first.
const SERVING: [&str; 4] = ["Ready", "Available", "Programmed", "Healthy"];
/// The last words of other types that may say so.
const GOOD_ENDINGS: [&str; 9] =
    ["available", "ready", "healthy", "success", "reconciled", "synced", "established", "accepted", "valid"];
/// A job is in one of these states unless it has yet to start, or has failed.
const OF_JOBS: [&str; 4] = ["Running", "Succeeded", "Complete", "Completed"];
const READY_COUNTERS: [&str; 7] =
    ["availableReplicas", "readyReplicas", "readyInstances", "availableNodes", "readyNodes", "readyPods", "ready"];
/// A replica that is in use may no longer count as ready.
const BUSY_COUNTERS: [&str; 2] = ["allocatedReplicas", "reservedReplicas"];
/// Condition types that are True while the operator carries out a change.
const CHANGING: [&str; 6] = ["Progressing", "UpdateInProgress", "Updating", "Upgrading", "RollingOut", "ScalingUp"];
const IS_CHANGED: &str = "metadata.?generation.orValue(1) > 1";
const HOLDS: [&str; 6] = ["suspend", "suspended", "paused", "pause", "stopped", "hibernate"];

#[derive(Default)]
pub(super) struct Rule {
    /// There are none for the Ready condition, which is the default.
    checks: Vec<String>,
    basis: Vec<String>,
    /// The field that holds the phase, with its good values.
    pub phase: Option<(Path, Vec<String>)>,
}

/// The examples, of which there may be none. Whatever is true of all of them is then only a guess.
#[derive(Clone, Copy)]
struct Evidence<'e> {
    version: Version<'e>,
    examples: &'e [Example<'e>],
}

impl Rule {
    /// None unless every example has a status, and they share a sign of serving. `count` is one that they bear out.
    pub fn learn(version: Version<'_>, count: Option<&Count>, examples: &[Example<'_>]) -> Option<Self> {
        let are_reported = !examples.is_empty() && examples.iter().all(Example::has_status);
        are_reported.then(|| Evidence { version, examples }.rule(count, "replicas"))?
    }

    fn of(check: String, basis: String) -> Self {
        Self { checks: vec![check], basis: vec![basis], phase: None }
    }

    fn and(mut self, other: Self) -> Self {
        self.checks.extend(other.checks);
        self.basis.extend(other.basis);
        self
    }

    pub fn write(&self, version: Version<'_>, text: &mut Text) {
        let default = if self.checks.is_empty() { " That is the default rule, and needs no line." } else { "" };
        text.comment(&(self.basis.join(" ") + default));
        text.list("healthy", &self.checks);
        let spec = version.schema().property("spec");
        let holds: Vec<_> =
            HOLDS.iter().filter(|name| spec.property(name).is("boolean")).map(|name| format!("spec.{name}")).collect();
        if holds.iter().any(|field| field != "spec.suspend") {
            text.comment(
                "By the schema, this stops it on purpose, and it would then be stopped in any other cluster too.",
            );
            text.line(format_args!("held: {}", quoted(holds.join(" || "))));
        }
    }
}

/// Says why health is left to Karmada, and what the schema suggests.
pub(super) fn suggest(version: Version<'_>, count: Option<&Count>, examples: &[Example<'_>], text: &mut Text) {
    let (why, may_guess) = match examples.iter().filter(|example| example.has_status()).count() {
        _ if examples.is_empty() => ("No object shows what a good status looks like", true),
        reported if reported < examples.len() => ("Objects of this kind work without a status", false),
        _ => ("The objects' statuses share no sign of serving", false),
    };
    text.comment(&format!("{why}, so Karmada takes the kind for healthy."));
    let expression = count.map(|count| format!("({})", count.expression())).unwrap_or_default();
    if let Some(Rule { checks, .. }) =
        (Evidence { version, examples: &[] }).rule(count, &expression).filter(|_| may_guess)
    {
        text.comment("The schema suggests this rule. To use it, also take InterpretHealth out of the list below.");
        text.suggestion(format_args!(
            "healthy: {}",
            if checks.is_empty() { "ready".to_owned() } else { quoted(checks.join(" && ")) }
        ));
    }
}

impl<'e> Evidence<'e> {
    fn all(self, holds: impl Fn(&Example<'e>) -> bool) -> bool {
        self.examples.iter().all(holds)
    }

    /// `replicas` is CEL for the count.
    fn rule(self, count: Option<&Count>, replicas: &str) -> Option<Rule> {
        let (phase, by_phase) = self.by_phase().unzip();
        let by_fields = || {
            let by_counter = count.and_then(|count| self.by_counter(count, replicas));
            [by_phase, self.by_flag(), by_counter].into_iter().flatten().reduce(Rule::and)
        };
        let by_conditions = self.by_conditions().map(|rule| self.allowing_updates(rule, count, replicas));
        let rule = by_conditions.or_else(|| self.as_job()).or_else(by_fields).or_else(|| self.by_good_ending())?;
        Some(Rule { phase, ..rule })
    }

    /// The types in columns such as `.status.conditions[?(@.type=="Ready")].status`, and the first if that is printed.
    fn printed(self) -> Vec<&'e str> {
        let filters = self
            .version
            .columns()
            .filter_map(|(_, path)| path.strip_prefix(".status.conditions[")?.strip_suffix(".status"));
        let first = self.examples.first().and_then(|example| example.condition_types().next());
        filters.filter_map(|filter| if filter == "0]" { first } else { filter.split(['"', '\'']).nth(1) }).collect()
    }

    fn all_true(self, types: &[&str]) -> Option<Rule> {
        let basis = format!("Each object has {} True.", types.join(" and "));
        let checks = types.iter().filter(|_| types != ["Ready"]).map(|name| is(name, "== 'True'")).collect();
        (!types.is_empty()).then(|| Rule { checks, basis: vec![basis], phase: None })
    }

    fn by_conditions(self) -> Option<Rule> {
        let is_true = |name: &&str| self.all(|example| example.condition(name) == "True");
        let mut printed = self.printed();
        printed.retain(|name| is_true(name) && (SERVING.contains(name) || Words::of(name).ends_with(&GOOD_ENDINGS)));
        let usual =
            |name: &&str| printed.contains(name) || printed.is_empty() && !self.examples.is_empty() && is_true(name);
        self.all_true(&SERVING.into_iter().find(usual).map_or(printed.clone(), |name| vec![name]))
    }

    fn by_good_ending(self) -> Option<Rule> {
        let types: Vec<_> = self
            .examples
            .first()?
            .condition_types()
            .filter(|name| self.all(|it| it.condition(name) == "True"))
            .collect();
        let is_good = |name: &str, ending| Words::of(name).ends_with(&[ending]) && !Words::of(name).has(&["not", "no"]);
        self.all_true(&[GOOD_ENDINGS
            .into_iter()
            .find_map(|ending| types.iter().copied().find(|name| is_good(name, ending)))?])
    }

    fn as_job(self) -> Option<Rule> {
        let is_seen = !self.examples.is_empty();
        let has_running = self.examples.iter().any(|example| example.condition_types().any(|name| name == "Running"));
        // Knative's convention has one condition, which is Unknown while the job runs.
        let says_succeeded = self.all(|example| ["True", "Unknown"].contains(&example.condition("Succeeded")));
        if says_succeeded && !has_running && self.printed().contains(&"Succeeded") {
            let basis = "Each object has Succeeded True or Unknown, as a job does that has not failed.";
            return Some(Rule::of(is("Succeeded", "in ['True', 'Unknown']"), basis.to_owned()));
        }
        // Without having seen how a job says that it runs, a running one would be unhealthy.
        let runs_or_is_done = self.all(|example| OF_JOBS.iter().any(|name| example.condition(name) == "True"));
        (is_seen && has_running && runs_or_is_done).then(|| {
            let states = OF_JOBS.map(literal).join(", ");
            let mut rule = Rule::of(
                is("Failed", "!= 'True'"),
                "Each object has a condition that says that it runs or has finished.".to_owned(),
            );
            rule.checks.push(format!("[{states}].exists(name, status.condition(name) == 'True')"));
            rule
        })
    }

    /// By the field that holds the phase: one that is printed as that, else one that is named so.
    fn by_phase(self) -> Option<((Path, Vec<String>), Rule)> {
        let root = self.version.schema();
        let printed = phase::FIELDS.iter().flat_map(|wanted| {
            let columns = self.version.columns().filter(|(name, _)| Words::of(name).ends_with(&[wanted]));
            columns.filter_map(|(_, path)| path.parse::<Path>().ok())
        });
        let named = phase::FIELDS
            .iter()
            .flat_map(|name| ["", ".phase", ".state"].map(|part| Path::dotted(&format!("status.{name}{part}"))));
        let path = printed.chain(named).find(|path| {
            let is_prose = path.split_key().is_none_or(|(_, name)| Words::of(name).ends_with(&["message", "reason"]));
            let is_in_status =
                path.starts_with("status") && path.keys().is_some() && !path.to_pointer().contains("/conditions/");
            is_in_status
                && !is_prose
                && root.at(path).is("string")
                && self.all(|example| example.at(path).as_str().is_some_and(|phase| !phase.is_empty()))
        })?;
        let mut seen: Vec<_> = self.examples.iter().filter_map(|example| example.at(&path).as_str()).collect();
        seen.sort_unstable();
        seen.dedup();
        let listed = root.at(&path).texts("enum");
        let good = phase::good(if seen.is_empty() && listed.is_empty() { &["Running"] } else { &seen }, &listed);
        let literals: Vec<_> = good.iter().map(|phase| literal(phase)).collect();
        let check = format!("{}.orValue('') in [{}]", optional(&path), literals.join(", "));
        let others = if good.len() > seen.len() { " The other values are there for what their names say." } else { "" };
        let basis =
            format!("The objects have {} in {path}.{others}", seen.iter().map(quoted).collect::<Vec<_>>().join(" or "));
        (!good.is_empty()).then(|| ((path, good), Rule::of(check, basis)))
    }

    fn by_flag(self) -> Option<Rule> {
        let has_flag = self.version.schema().property("status").property("ready").is("boolean");
        (has_flag && self.all(|example| example.object["status"]["ready"] == true)).then(|| {
            Rule::of("status.?ready.orValue(false)".to_owned(), "Each object has status.ready true.".to_owned())
        })
    }

    /// Some operators call an object unavailable as soon as an update takes one replica away.
    fn allowing_updates(self, mut rule: Rule, count: Option<&Count>, replicas: &str) -> Rule {
        let is_seen = |name: &&str| self.examples.iter().any(|example| !example.condition(name).is_empty());
        let changing: Vec<_> = CHANGING.into_iter().filter(is_seen).map(|name| is(name, "== 'True'")).collect();
        let Some((ready, serving)) = count.and_then(|count| self.serving(count)).filter(|_| !changing.is_empty())
        else {
            return rule;
        };
        let at_rest = if rule.checks.is_empty() { is("Ready", "== 'True'") } else { rule.checks.join(" && ") };
        let enough = format!("{serving} >= {}", floor(replicas));
        rule.checks = vec![format!("{at_rest} || {IS_CHANGED} && ({}) && {enough}", changing.join(" || "))];
        rule.basis.push(format!("During an update, three quarters of its count in {ready} are enough."));
        rule
    }

    /// The counter that reaches each example's count, and CEL for it together with the replicas that are in use.
    fn serving(self, count: &Count) -> Option<(&'static str, String)> {
        let status = self.version.schema().property("status");
        let busy: Vec<_> = BUSY_COUNTERS.into_iter().filter(|name| status.property(name).is("integer")).collect();
        let ready = READY_COUNTERS.into_iter().filter(|name| status.property(name).is("integer")).find(|ready| {
            let serving = |example: &Example<'_>| {
                let counters = busy.iter().chain([ready]).filter_map(|name| example.object["status"][name].as_i64());
                counters.fold(0, i64::saturating_add)
            };
            self.all(|example| serving(example) >= count.of(example))
        })?;
        let terms: Vec<_> = [ready].iter().chain(&busy).map(|name| format!("status.?{name}.orValue(0)")).collect();
        Some((ready, terms.join(" + ")))
    }

    fn by_counter(self, count: &Count, replicas: &str) -> Option<Rule> {
        let (ready, serving) = self.serving(count)?;
        let mut rule = Rule::of(
            format!("{serving} >= ({IS_CHANGED} ? {} : {replicas})", floor(replicas)),
            format!(
                "Each object's {ready} reaches its count. A first start needs every replica, and an update three quarters."
            ),
        );
        let has_conditions = self.version.schema().property("status").property("conditions").is_conditions();
        rule.checks.extend(has_conditions.then(|| is("Ready", "!= 'False'")));
        Some(rule)
    }
}

fn floor(replicas: &str) -> String {
    format!("availabilityFloor({replicas}, {{}}, {{'maxUnavailable': '25%'}})")
}

fn is(condition: &str, comparison: &str) -> String {
    format!("status.condition({}) {comparison}", literal(condition))
}
