//! Fields of a status that hold a phase.

use super::evidence::{Evidence, Sign};
use crate::{
    json::Path,
    tools::authoring::infer::{
        examples::Example,
        meaning::{FIELDS, Meaning},
        place::Words,
        pods::HELPERS,
        text::{is_among, optional, quoted},
    },
};

/// Names for a schema that lists none.
const OF_JOBS: [&str; 4] = ["Running", "InProgress", "Succeeded", "Completed"];
const OF_UPDATES: [&str; 8] =
    ["Updating", "Upgrading", "Scaling", "Expanding", "RollingUpdate", "Progressing", "Reconciling", "InProgress"];
const OF_HOLDS: [&str; 3] = ["Paused", "Stopped", "Suspended"];

pub struct Phase {
    pub path: Path,
    /// The CRD prints it as the object's state, or it is simply called so.
    pub(super) is_plain: bool,
    /// Some example has run to its end, and has no pods left.
    pub(super) has_ended: bool,
    seen: Vec<String>,
    /// The schema's `enum`.
    listed: Vec<String>,
}

impl Phase {
    /// Those that every example has, the most telling first.
    pub fn all(evidence: Evidence<'_>) -> Vec<Self> {
        let printed = FIELDS.iter().flat_map(|wanted| {
            let columns = evidence.version.columns().filter(|(name, _)| Words::of(name).ends_with(&[wanted]));
            columns.filter_map(|(_, path)| path.parse::<Path>().ok())
        });
        let named = FIELDS
            .iter()
            .flat_map(|name| ["", ".phase", ".state"].map(|part| Path::dotted(&format!("status.{name}{part}"))));
        let plain = printed.chain(named).filter_map(|path| Self::at(evidence, path, true));

        // Any other field counts if its name ends as theirs, or its values say by themselves that all is well.
        let fields = evidence.version.schema().property("status").properties();
        let fields =
            fields.filter(|(name, _)| !Words::of(name).has(&HELPERS) && !Words::of(name).has(&["last", "previous"]));
        let paths: Vec<_> = fields.map(|(name, _)| Path::dotted("status").join(name)).collect();
        let nested = paths.iter().flat_map(|path| FIELDS.iter().chain(&["result"]).map(|name| path.join(name)));
        let others = paths.iter().cloned().chain(nested).filter_map(|path| Self::at(evidence, path, false));
        let says_so = |phase: &Self| {
            let is_named_so =
                phase.path.steps().len() == 2 && Words::of(&phase.path.to_string()).ends_with(&["phase", "state"]);
            let is_good =
                |it: &String| Meaning::of(it) >= Meaning::Serving || is_named_so && Meaning::of(it) == Meaning::Unclear;
            !phase.seen.is_empty() && phase.seen.iter().all(|it| Words::of(it).0.len() <= 2 && is_good(it))
        };
        let mut all = Vec::<Self>::new();
        for phase in plain.chain(others.filter(says_so)) {
            all.extend(Some(phase).filter(|phase| all.iter().all(|other| other.path != phase.path)));
        }
        all
    }

    fn at(evidence: Evidence<'_>, path: Path, is_plain: bool) -> Option<Self> {
        let is_in_status =
            path.starts_with("status") && path.keys().is_some() && !path.to_pointer().contains("/conditions/");
        let field = evidence.version.schema().at(&path);
        let seen = evidence
            .examples
            .iter()
            .map(|example| example.at(&path).as_str().filter(|it| !it.is_empty()).map(str::to_owned));
        let mut seen: Vec<_> = seen.collect::<Option<_>>()?;
        seen.sort_unstable();
        seen.dedup();
        let is_a_verdict = |it: &String| is_plain && Words::of(it).0.len() == 1 && Meaning::of(it) == Meaning::Serving;
        let is_prose = Words::of_field(&path).ends_with(&["message", "reason"])
            && (seen.is_empty() || !seen.iter().all(is_a_verdict));
        let listed = field.texts("enum").into_iter().map(str::to_owned).collect();
        let is_done =
            |example: &Example<'_>| example.at(&path).as_str().is_some_and(|it| Meaning::of(it) == Meaning::Done);
        let has_ended = evidence.examples.iter().any(|example| is_done(example) && example.sorts.is_empty());
        (is_in_status && !is_prose && field.is("string")).then_some(Self { path, is_plain, has_ended, seen, listed })
    }

    /// The schema's values that have this meaning, or else the `usual` ones, spelt like those that were seen.
    fn named(&self, has_meaning: impl Fn(&str) -> bool, usual: &[&str]) -> Vec<String> {
        let spelt = usual.iter().map(|name| match self.seen.first() {
            Some(like) if *like == like.to_lowercase() => name.to_lowercase(),
            Some(like) if *like == like.to_uppercase() => name.to_uppercase(),
            _ => (*name).to_owned(),
        });
        let listed = self.listed.iter().filter(|phase| has_meaning(phase)).cloned();
        listed.chain(spelt.filter(|_| self.listed.is_empty())).filter(|phase| !self.seen.contains(phase)).collect()
    }

    /// What was seen serves, whatever its name.
    fn serving(&self) -> Vec<String> {
        let usual: &[_] = if self.has_ended {
            &OF_JOBS
        } else if self.seen.iter().all(|phase| phase.eq_ignore_ascii_case("running")) {
            &["Running", "Succeeded", "Completed"]
        } else if self.seen.iter().any(|phase| phase.eq_ignore_ascii_case("green")) {
            &["Yellow"]
        } else if self.seen.iter().any(|phase| phase.eq_ignore_ascii_case("valid")) {
            &["Warning"]
        } else {
            &["Ready", "Running"]
        };
        // A job that is in progress does what it is there for.
        let serves = |phase: &str| {
            Meaning::of(phase) >= Meaning::Serving || self.has_ended && Words::of(phase).0 == ["in", "progress"]
        };
        let mut serving = [self.seen.clone(), self.named(serves, usual)].concat();
        serving.sort_by_cached_key(|phase| Meaning::of(phase) == Meaning::Done);
        serving
    }

    fn stopped(&self) -> Vec<String> {
        self.named(|phase| Meaning::of(phase) == Meaning::Stopped, &OF_HOLDS)
    }

    fn changing(&self) -> Vec<String> {
        let (serving, mut changing) =
            (self.serving(), self.named(|it| Meaning::of(it) == Meaning::Changing, &OF_UPDATES));
        changing.retain(|phase| !serving.contains(phase));
        changing
    }

    /// The values that are no reason to move an object, from worst to best.
    pub fn good(&self) -> Vec<String> {
        [self.changing(), self.stopped(), self.serving()].concat()
    }

    fn is_among(&self, phases: &[String]) -> Option<String> {
        is_among(format_args!("{}.orValue('')", optional(&self.path)), phases)
    }

    /// Whether it was stopped or has ended, so that no other sign of serving is left.
    pub(super) fn is_over(&self) -> Option<String> {
        let ends = self.serving().into_iter().filter(|it| Meaning::of(it) == Meaning::Done && !self.seen.contains(it));
        self.is_among(&self.stopped().into_iter().chain(ends).collect::<Vec<_>>())
    }

    /// Also true of an object that is stopped on purpose.
    pub(super) fn serves(&self) -> Option<Sign> {
        let seen: Vec<_> = self.seen.iter().map(quoted).collect();
        let basis = format!(
            "The objects have {} in {}. Any other value is there for what its name says.",
            seen.join(" or "),
            self.path
        );
        Some(Sign::new(self.is_among(&[self.serving(), self.stopped()].concat())?, basis))
    }
}
