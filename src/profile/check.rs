//! Mistakes that a profile's shape alone does not reveal. They fail at load, and not in production.

use std::{fmt, slice};

use serde_json::Value;

use super::{
    cel::{Expression, Variable},
    format::{Count, Part, PodSpec, Profile, Reference, Switch, Target},
    operand::Operand,
    paths::within_item,
    references::{CORE_KINDS, read_selector},
    shorthand::Short,
};
use crate::{
    Field, Result,
    error::suggestion,
    gvk::{is_group, is_kind, is_kind_of_a_crd, is_version},
    input::{Fault, Parsed},
    json::{Document, Path, Step},
    rules::{quantity::Quantity, requirements::Resources},
};

pub(crate) struct Mistake {
    key: Path,
    pub problem: String,
}

impl Mistake {
    pub fn at(key: &str, problem: impl fmt::Display) -> Self {
        Self::at_path(Path::dotted(key), problem)
    }

    pub fn at_path(key: Path, problem: impl fmt::Display) -> Self {
        Self { key, problem: problem.to_string() }
    }

    /// For a key in its longest form. It is cut where the profile has a scalar, which is short for a list or a map.
    pub fn located_as_written(&self, profile: &Parsed) -> Fault {
        let (mut key, mut value) = (Path::default(), Some(&profile.value));
        for name in self.key.steps().iter().filter_map(Step::key) {
            let position = name.parse::<usize>().ok();
            value = match (value, position) {
                (Some(Value::Array(items)), Some(position)) => items.get(position),
                (Some(Value::Object(_)), Some(_)) => continue,
                (Some(Value::Object(entries)), None) => entries.get(name),
                (Some(_), _) => break,
                (None, _) => None,
            };
            key = key.join(name);
        }
        Self::at_path(key, &self.problem).located(profile)
    }

    pub fn located(&self, profile: &Parsed) -> Fault {
        profile.fault_at(&self.key, format_args!("{}: {}", self.key, self.problem))
    }
}

pub(crate) const NO_REPLICAS: &str =
    "`replicas` exists only in healthy, held, lastGood and replicas.revise, where the kind has a count";

type Checked = Result<(), Mistake>;

fn require(holds: bool, key: &str, problem: impl fmt::Display) -> Checked {
    if holds { Ok(()) } else { Err(Mistake::at(key, problem)) }
}

pub(crate) fn check(profile: &Profile) -> Checked {
    target(&profile.target)?;
    variables(&profile.variables)?;
    let top = Setting { variables: &profile.variables, ..Setting::default() };
    for (key, paths) in [
        ("podTemplate", &profile.pod_template),
        ("containers", &profile.containers),
        ("claimTemplates", &profile.claim_templates),
    ] {
        top.paths(key, paths)?;
    }
    top.pod_specs(&profile.pod_spec)?;
    let health =
        Setting { has_replicas: profile.replicas.as_ref().map_or(profile.extend, |count| !count.total), ..top.clone() };
    health.expressions("healthy", profile.healthy.iter())?;
    health.expressions("held", &profile.held)?;
    health.expressions("lastGood", &profile.last_good)?;
    top.expressions("rolledOut", &profile.rolled_out)?;
    require(
        profile.rolled_out.is_none() || profile.status.can_hold_a_record(),
        "rolledOut",
        "this needs a status with an observedGeneration, and with conditions whose order does not matter",
    )?;
    if let Some(count) = &profile.replicas {
        replicas(&top, count, profile)?;
    }
    for (position, retained) in profile.retain.iter().enumerate() {
        top.paths(&format!("retain.{position}"), &retained.path)?;
        let has_item = retained.path.iter().all(|path| path.keys().is_none());
        require(
            !retained.exactly || !retained.unless_set.as_ref().is_some_and(Switch::is_on),
            &format!("retain.{position}.exactly"),
            "give either exactly or unlessSet",
        )?;
        Setting { has_observed: true, has_value: true, has_item, ..top.clone() }
            .expressions(&format!("retain.{position}.when"), &retained.when)?;
        let has_wildcard = retained.path.iter().any(Path::has_wildcard);
        require(
            has_wildcard || retained.key.is_empty(),
            &format!("retain.{position}.key"),
            "no path has a `*` whose items it could pair",
        )?;
    }
    Setting { has_members: true, ..top.clone() }.expressions("status.expr", profile.status.expr.values())?;
    top.expressions("status.reflect", profile.status.reflect.values())?;
    for (position, part) in profile.components.iter().enumerate() {
        component(Setting { prefix: format!("components.{position}."), ..top.clone() }, part)?;
    }
    for (position, entry) in profile.references.iter().enumerate() {
        reference(Setting { prefix: format!("references.{position}."), ..top.clone() }, entry)?;
    }
    Ok(())
}

fn variables(variables: &[Variable]) -> Checked {
    for (position, Variable { name, expression }) in variables.iter().enumerate() {
        let (key, earlier) = (format!("variables.{position}"), variables.get(..position).unwrap_or_default());
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        require(is_name, &key, "expected a name such as workerGroups, of letters, digits and _")?;
        require(
            earlier.iter().all(|other| other.name != *name),
            &key,
            format_args!("`{name}` is declared already; choose another name"),
        )?;
        expression.link(earlier).map_err(|problem| Mistake::at(&key, problem))?;
    }
    Ok(())
}

fn target(target: &Target) -> Checked {
    let groups_are_sound =
        !target.group.is_empty() && target.group.iter().all(|group| group.is_empty() || is_group(group));
    require(groups_are_sound, "target.group", "expected an API group such as example.org, without a version")?;
    require(
        !target.kind.is_empty() && target.kind.iter().all(|kind| is_kind_of_a_crd(kind)),
        "target.kind",
        "expected a kind such as Widget",
    )?;
    require(
        target.versions.iter().all(|version| is_version(version)),
        "target.versions",
        "expected versions such as v1; leave it out for every version",
    )
}

fn replicas(top: &Setting<'_>, count: &Count, profile: &Profile) -> Checked {
    if count.total {
        require(
            profile.extend || !profile.components.is_empty(),
            "replicas.total",
            "there are no components to add up",
        )?;
        require(count.path.is_none() && count.expr.is_none(), "replicas.total", "a total takes neither path nor expr")?;
    } else {
        top.sources("replicas", &count.operand(), |field| field.count().map(drop))?;
    }
    require(
        !count.group || !count.total && !profile.components.is_empty(),
        "replicas.group",
        "describe the pods of one replica in `components`, and count the replicas with a path",
    )?;
    require(!count.stays_at_zero || !count.total, "replicas.staysAtZero", "a total cannot have this")?;
    require(!count.divisible || count.path.is_some(), "replicas.divisible", "a share needs a path to be written to")?;
    for (key, is_stated) in [("replicas.onlyIfSet", count.only_if_set), ("replicas.revise", !count.revise.is_empty())] {
        require(count.divisible || !is_stated, key, "this is about dividing; add `divisible: true`")?;
    }
    for path in count.revise.keys() {
        top.paths("replicas.revise", slice::from_ref(path))?;
        require(!path.has_wildcard(), "replicas.revise", "each path must name one field, so it cannot have a `*`")?;
    }
    Setting { has_replicas: true, has_share: true, has_value: true, ..top.clone() }
        .expressions("replicas.revise", count.revise.values())
}

fn component(mut setting: Setting<'_>, part: &Part) -> Checked {
    setting.paths("each", &part.each)?;
    setting.paths("at", &part.at)?;
    require(!part.at.iter().any(Path::has_wildcard), &setting.key("at"), "a wildcard belongs in `each`")?;
    setting.has_item = !(part.each.is_empty() && part.at.is_empty());
    require(
        setting.has_item || part.name.is_some(),
        &setting.key("name"),
        "a component needs a name, or `each` or `at` to take one from",
    )?;

    for (key, paths) in [("podTemplate", &part.pod_template), ("containers", &part.containers)] {
        setting.paths(key, paths)?;
    }
    setting.pod_specs(&part.pod_spec)?;
    setting.expressions("when", &part.when)?;
    setting.operand("name", part.name.as_deref(), |field| field.str().map(drop))?;
    setting.operand("container", part.container.as_deref(), |field| field.str().map(drop))?;
    setting.operand("replicas", part.replicas.as_deref(), |field| field.count().map(drop))?;
    setting.operand("resources", part.resources.as_deref(), |field| Resources::requested(field).map(drop))?;
    part.requests.values().try_for_each(|amount| {
        setting.operand("requests", Some(amount), |field| Quantity::read_request(field).map(drop))
    })
}

fn reference(mut setting: Setting<'_>, reference: &Reference) -> Checked {
    setting.paths("path", &reference.path)?;
    (setting.has_item, setting.has_value) = (!reference.path.is_empty(), !reference.path.is_empty());
    setting.expressions("when", &reference.when)?;
    let has_target = reference.name.is_some() || reference.label_selector.is_some();
    require(setting.has_item || has_target, &setting.key("path"), "give a path, a name or a labelSelector")?;
    let kind = match (&reference.kind, reference.shape) {
        (Some(kind), None) => kind,
        (None, None) => return Err(Mistake::at(&setting.key("kind"), "a reference needs a kind, such as Secret")),
        (None, Some(_)) if !has_target => return Ok(()),
        (_, Some(_)) => {
            return Err(Mistake::at(&setting.key("as"), "this takes a path, and no kind, name or labelSelector"));
        }
    };
    let has_both = reference.name.is_some() && reference.label_selector.is_some();
    require(!has_both, &setting.key("name"), "give either name or labelSelector")?;
    setting.operand("name", reference.name.as_deref(), |field| field.str().map(drop))?;
    setting.operand("labelSelector", reference.label_selector.as_deref(), |field| read_selector(field).map(drop))?;
    let sound = |is_sound: fn(&str) -> bool, wanted: &'static str| {
        move |field: Field<'_>| {
            field.as_str().filter(|text| is_sound(text)).map(drop).ok_or_else(|| field.expected(wanted))
        }
    };
    setting.operand("kind", Some(kind), sound(is_kind, "a kind such as Secret"))?;
    if let Some(api_version) = &reference.api_version {
        let is_api_version = |text: &str| text.rsplit('/').next().is_some_and(is_version);
        setting.sources("apiVersion", api_version, sound(is_api_version, "an apiVersion such as example.org/v1"))?;
    }
    setting.operand("group", reference.group.as_deref(), sound(is_group, "an API group such as example.org"))?;
    setting.operand("namespace", reference.namespace.as_deref(), |field| field.str().map(drop))?;

    match kind.literal().and_then(|kind| kind.as_str()) {
        Some(kind) if reference.api_version.is_none() && reference.group.is_none() && !CORE_KINDS.contains(&kind) => {
            Err(Mistake::at(
                &setting.key("kind"),
                format!("`{kind}` needs an apiVersion, unless it is a core kind{}", suggestion(kind, CORE_KINDS)),
            ))
        }
        _ => Ok(()),
    }
}

/// Where in the profile a setting stands, and which variables exist there.
#[derive(Clone, Default)]
struct Setting<'p> {
    variables: &'p [Variable],
    prefix: String,
    has_item: bool,
    has_value: bool,
    has_replicas: bool,
    has_share: bool,
    has_observed: bool,
    has_members: bool,
}

impl Setting<'_> {
    const NO_ITEM: &'static str = "`item` and `key` exist only in a reference with a path, a component that has `each` or `at`, and the `when` of a retain entry whose paths have `*` or `[name=…]`";

    const NO_OBSERVED: &'static str = "`observed` exists only in the `when` of a retain entry";

    const NO_VALUE: &'static str =
        "`value` exists only in a reference with a path, in the `when` of a retain entry, and in replicas.revise";

    const NO_SHARE: &'static str = "`share` exists only in replicas.revise";

    const NO_MEMBERS: &'static str = "`members` exists only in status.expr";

    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn paths(&self, key: &str, paths: &[Path]) -> Checked {
        for path in paths {
            require(self.has_item || within_item(path).is_none(), &self.key(key), Self::NO_ITEM)?;
            if let Some(meant) = path.steps().first().and_then(|step| step.key()).and_then(meant_root) {
                return Err(Mistake::at(&self.key(key), format!("bad path `{path}`: did you mean `{meant}`?")));
            }
        }
        Ok(())
    }

    fn pod_specs(&self, specs: &[Short<PodSpec>]) -> Checked {
        specs.iter().try_for_each(|spec| {
            require(spec.path.is_empty() != spec.expr.is_none(), &self.key("podSpec"), "give either path or expr")?;
            self.paths("podSpec", &spec.path)?;
            self.expressions("podSpec", &spec.expr)
        })
    }

    fn expressions<'e>(&self, key: &str, expressions: impl IntoIterator<Item = &'e Expression>) -> Checked {
        expressions.into_iter().try_for_each(|expression| {
            expression.link(self.variables).map_err(|problem| Mistake::at(&self.key(key), problem))?;
            require(
                self.has_item || !(expression.uses("item") || expression.uses("key")),
                &self.key(key),
                Self::NO_ITEM,
            )?;
            require(self.has_observed || !expression.uses("observed"), &self.key(key), Self::NO_OBSERVED)?;
            require(self.has_value || !expression.uses("value"), &self.key(key), Self::NO_VALUE)?;
            require(self.has_share || !expression.uses("share"), &self.key(key), Self::NO_SHARE)?;
            require(self.has_members || !expression.uses("members"), &self.key(key), Self::NO_MEMBERS)?;
            require(self.has_replicas || !expression.uses("replicas"), &self.key(key), NO_REPLICAS)
        })
    }

    fn operand(
        &self,
        key: &str,
        operand: Option<&Operand>,
        check_default: impl Fn(Field<'_>) -> Result<()>,
    ) -> Checked {
        let Some(operand) = operand else { return Ok(()) };
        require(operand.path.is_none() || operand.expr.is_none(), &self.key(key), "give either path or expr")?;
        self.sources(key, operand, check_default)
    }

    fn sources(&self, key: &str, operand: &Operand, check_default: impl Fn(Field<'_>) -> Result<()>) -> Checked {
        require(
            operand.path.is_some() || operand.expr.is_some() || operand.default.is_some(),
            &self.key(key),
            "give a path, an expr or a default",
        )?;
        if let Some(path) = &operand.path {
            require(
                !path.has_wildcard(),
                &self.key(key),
                format_args!("bad path `{}`: one value cannot come from a wildcard", **path),
            )?;
            self.paths(key, std::slice::from_ref(path))?;
        }
        self.expressions(key, &operand.expr)?;
        let Some(default) = &operand.default else { return Ok(()) };
        let hint = if operand.literal().is_some() { "; to read a field, write {path: …}" } else { "" };
        check_default(Document::of(default).root())
            .map_err(|error| Mistake::at(&self.key(key), format_args!("{}{hint}", error.problem())))
    }
}

/// What a path's first key is a slip for. It would otherwise read as a field that is never set.
pub(crate) fn meant_root(first: &str) -> Option<&'static str> {
    let mut roots = ["spec", "metadata", "status", "item"].into_iter();
    roots.find(|root| !["items", "specs"].contains(&first) && strsim::damerau_levenshtein(first, root) == 1)
}

#[cfg(test)]
mod tests {
    use crate::{Registry, input::Source, profile::overlay};

    /// The fault in a profile whose own lines start at line 4.
    fn fault(target: &str, lines: &str) -> String {
        let text = format!("apiVersion: dragoman/v1alpha1\nkind: Profile\ntarget: {target}\n{lines}");
        overlay(&Registry::default(), &[Source::new("p.yaml", text)]).unwrap_err().to_string()
    }

    #[test]
    fn a_mistake_is_reported_with_its_line_and_a_remedy() {
        for (lines, expected) in [
            ("podTemplte: spec.pod", "p.yaml:4: podTemplte: unknown key `podTemplte`; did you mean `podTemplate`?"),
            (
                "replicas:\n  path: spec.size\n  divisable: true",
                "p.yaml:6: replicas.divisable: unknown key `divisable`; did you mean `divisible`?",
            ),
            ("retain:\n- spec.a\n- spec..b", "p.yaml:6: retain[1]: bad path `spec..b`: a key is missing"),
            ("replicas: {path: sepc.size}", "p.yaml:4: replicas: bad path `sepc.size`: did you mean `spec`?"),
            ("replicas: {path: spec.*.size}", "p.yaml:4: replicas: bad path `spec.*.size`: one value cannot"),
            ("replicas: {expr: '2', divisible: true}", "p.yaml:4: replicas.divisible: a share needs a path"),
            ("healthy: staus.ready", "p.yaml:4: healthy: unknown name `staus`; did you mean `status`?"),
            (
                "healthy:\n- ready\n- status.a.exist(x, x > 1)",
                "p.yaml:6: healthy[1]: unknown function `exist`; did you mean `exists`?",
            ),
            ("healthy: status.a >", "p.yaml:4: healthy: bad CEL at column"),
            ("healthy: replicas > 0", "p.yaml:4: healthy: `replicas` exists only"),
            ("replicas: {expr: replicas}", "p.yaml:4: replicas: `replicas` exists only"),
            ("healthy: observed.ready", "p.yaml:4: healthy: `observed` exists only"),
            ("retain: [{path: spec.a, key: id}]", "p.yaml:4: retain[0].key: no path has a `*`"),
            ("retain: [{path: spec.a, when: item.b}]", "p.yaml:4: retain[0].when: `item` and `key` exist only"),
            ("retain: [{path: spec.a, unlessSet: decided}]", "p.yaml:4: retain[0].unlessSet: unknown"),
            ("retain: [{path: spec.a, unlessSet: true, exactly: true}]", "p.yaml:4: retain[0].exactly: give either"),
            ("healthy: item.ready", "p.yaml:4: healthy: `item` and `key` exist only"),
            (
                "components:\n- {name: a, replicas: spec.size}",
                "p.yaml:5: components[0].replicas: expected a whole number",
            ),
            ("components:\n- {replicas: 1}", "p.yaml:5: components[0].name: a component needs a name"),
            (
                "references:\n- {path: spec.a, kind: Secrets}",
                "p.yaml:5: references[0].kind: `Secrets` needs an apiVersion, unless it is a core kind; did you mean `Secret`?",
            ),
            ("references: [{path: spec.a}]", "p.yaml:4: references[0].kind: a reference needs a kind"),
            ("references: [{kind: Secret}]", "p.yaml:4: references[0].path: give a path, a name or"),
            ("references: [{path: spec.a, as: Volume, kind: Secret}]", "p.yaml:4: references[0].as: this takes a path"),
            ("references: [{labelSelector: spec.a, kind: Secret}]", "p.yaml:4: references[0].labelSelector: "),
            ("references: [{name: {expr: value}, kind: Secret}]", "p.yaml:4: references[0].name: `value` exists only"),
            ("status:\n  sum: [a]\n  same: [a]", "p.yaml:6: status.same: `a` overlaps another field's rule"),
            ("status: {silent: {phase: New}}", "p.yaml:4: status.silent: `phase` is not among the fields of `worst`"),
            ("status: {expr: {a.*: '1'}}", "p.yaml:4: status.expr: `a.*` must be one field"),
            ("status: {omit: [a, 'b..c']}", "p.yaml:4: status.omit[1]: bad path `b..c`"),
            ("status: {omit: 'a[name=b]'}", "p.yaml:4: status.omit: `a[name=b]` picks one item"),
            ("status: {required: {'a[': 0}}", "p.yaml:4: status.required"),
            (
                "variables: [{name: size, expression: '1'}]\nhealthy: variables.sise > 0",
                "p.yaml:5: healthy: `variables` declares no `sise` before this; did you mean `size`?",
            ),
            ("variables: [{name: a, expression: variables.a}]", "p.yaml:4: variables[0]: `variables` declares no `a`"),
            (
                "variables: [{name: a, expression: 1}, {name: a, expression: 2}]",
                "p.yaml:4: variables[1]: `a` is declared",
            ),
            ("variables: [{name: a-b, expression: 1}]", "p.yaml:4: variables[0]: expected a name"),
            ("variables: [{name: a, expression: item.a}]\nheld: variables.a", "p.yaml:5: held: `item` and `key` exist"),
            ("healthy: has(variables.a)", "p.yaml:4: healthy: write a variable as variables.NAME"),
            ("healthy: size(members) > 0", "p.yaml:4: healthy: `members` exists only"),
            ("status: {sum: [status.a]}", "p.yaml:4: status.sum: paths here start inside status"),
            (
                "skip: [InterpretHelth]",
                "p.yaml:4: skip[0]: unknown value `InterpretHelth`; did you mean `InterpretHealth`?",
            ),
            ("skip: []\nskip: []", "p.yaml:5: duplicate"),
            (
                "replicas: {path: spec.a, divisible: true}\ncomponents: [{name: a}]",
                "p.yaml:5: Widget.example.org can be revised",
            ),
        ] {
            let fault = fault("{group: example.org, kind: Widget}", lines);
            assert!(fault.starts_with(expected), "{fault}");
        }
    }

    #[test]
    fn components_are_refused_on_a_kind_that_karmada_revises() {
        assert!(
            fault("{group: apps.kruise.io, kind: CloneSet}", "components: [{name: a}]").contains("scale it to zero")
        );
    }

    #[test]
    fn a_version_in_the_group_is_caught() {
        assert!(fault("{group: example.org/v1, kind: Widget}", "").starts_with("p.yaml:3: target.group: "));
    }
}
