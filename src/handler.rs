//! One kind's answers.

use std::{fmt, sync::Arc};

use json_patch::PatchOperation;
use serde::Serialize;
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use crate::{
    Component, Dependencies, Error, Field, Health, Member, Object, Operation, Patch, Replicas, Requirements, Result,
    Status,
    cost::Meter,
    gvk::qualified,
    json::{Explanation, Operations},
    karmada_alone::BuiltIn,
    options::Options,
    rules::{
        earlier, generation,
        retain::{self, Retained},
        status::StatusRules,
        unreadable::{self, Unread},
    },
};

type Interpret<T> = Arc<dyn Fn(&Object<'_>) -> Result<T> + Send + Sync>;
type Revise = Arc<dyn Fn(&Object<'_>, i32, &mut Patch) -> Result<()> + Send + Sync>;
type Retain = Arc<dyn Fn(&Object<'_>, &Object<'_>, &mut Patch) -> Result<()> + Send + Sync>;
pub(crate) type Aggregate = Arc<dyn Fn(&Object<'_>, &[Member<'_>]) -> Result<Status> + Send + Sync>;
pub(crate) type RolledOut = Arc<dyn Fn(&Object<'_>, Field<'_>) -> Result<bool> + Send + Sync>;
type Collect = Arc<dyn Fn(&Object<'_>, &mut Dependencies) -> Result<()> + Send + Sync>;

/// The answers for one kind. It offers exactly the operations that it is given a function for.
///
/// The functions run on the server's own threads, so they must be quick, and pure: no clock and
/// no I/O. A panic in one fails that request alone, and so does taking too much time or memory.
#[derive(Clone, Default)]
#[must_use]
pub struct Handler {
    pub(crate) group: String,
    /// Empty for every version.
    pub(crate) versions: Vec<String>,
    pub(crate) kind: String,
    pub(crate) origin: Origin,
    /// The profile that it was made from, as JSON, so that an extending profile can be merged into it.
    pub(crate) profile: Option<Arc<str>>,
    /// The files of the profiles that extend it.
    pub(crate) extensions: Vec<String>,
    /// Left out of the registration unless it is asked for.
    pub(crate) opt_in: bool,
    /// The managers whose fields a member keeps.
    pub(crate) retained_managers: Vec<String>,
    functions: Functions,
}

/// A function for each operation that is offered.
#[derive(Clone, Default)]
pub(crate) struct Functions {
    pub replica: Option<Interpret<Replicas>>,
    /// The count of `replica` alone, which may be far cheaper.
    pub count: Option<Interpret<i32>>,
    pub component: Option<Interpret<Vec<Component>>>,
    pub revise: Option<Revise>,
    pub retain: Option<Retain>,
    pub aggregate: Option<Aggregate>,
    pub status: Option<Interpret<Box<RawValue>>>,
    /// The rules that `aggregate` starts from, if they are known, and whether it does no more than apply them.
    pub rules: Option<Arc<StatusRules>>,
    pub aggregates_by_rules: bool,
    pub health: Option<Interpret<Health>>,
    pub dependency: Option<Collect>,
    /// Whether a template's new status has no replica of an earlier spec, for a kind whose old replicas need their own
    /// dependencies.
    pub rolled_out: Option<RolledOut>,
}

/// Where a handler comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    Native,
    /// A custom kind that is written in Rust.
    BuiltIn,
    BuiltInProfile,
    /// A user's profile, with its file.
    File(String),
    #[default]
    Program,
}

/// An operation with what it needs besides the object.
pub(crate) enum Question<'a> {
    InterpretReplica,
    InterpretComponent,
    ReviseReplica(i32),
    Retain(Object<'a>),
    /// The field is the list of the members' status items.
    AggregateStatus(Field<'a>),
    InterpretStatus,
    InterpretHealth,
    InterpretDependency,
}

#[derive(Debug)]
pub(crate) enum Answer {
    Replicas(Replicas),
    Components(Vec<Component>),
    Patch(Change),
    Status(Box<RawValue>),
    Health(Health),
    Dependencies(Dependencies),
}

/// A patch, with the details that the log and `interpret` show beside it.
#[derive(Debug, Default)]
pub(crate) struct Change {
    pub operations: Vec<PatchOperation>,
    pub explanations: Vec<Explanation>,
    pub unread: Vec<Unread>,
    /// The replicas of a template that was revised, if they can be read.
    pub template_count: Option<i32>,
    /// A Retain was to keep fields by who owns them, and could not.
    pub lacks_managed_fields: bool,
}

impl Handler {
    /// A handler that offers nothing yet. The core group is `""`, and no versions means every version.
    pub fn new(group: &str, versions: &[&str], kind: &str) -> Self {
        Self {
            group: group.to_owned(),
            versions: versions.iter().map(|version| (*version).to_owned()).collect(),
            kind: kind.to_owned(),
            ..Self::default()
        }
    }

    /// Offers InterpretReplica.
    pub fn interpret_replica(mut self, f: impl Fn(&Object<'_>) -> Result<Replicas> + Send + Sync + 'static) -> Self {
        let replicas: Interpret<Replicas> = Arc::new(f);
        self.functions.replica = Some(Arc::clone(&replicas));
        self.functions.count = Some(Arc::new(move |object| Ok(replicas(object)?.count)));
        self
    }

    /// Offers InterpretReplica in two parts, so that an operation which needs only the count looks at no pod.
    pub fn replicas(
        mut self,
        count: impl Fn(&Object<'_>) -> Result<i32> + Send + Sync + 'static,
        requirements: impl Fn(&Object<'_>) -> Result<Requirements> + Send + Sync + 'static,
    ) -> Self {
        let count: Interpret<i32> = Arc::new(count);
        self.functions.count = Some(Arc::clone(&count));
        self.functions.replica = Some(Arc::new(move |object| Ok(Replicas::new(count(object)?, requirements(object)?))));
        self
    }

    /// Offers InterpretComponent, which no kind may offer beside ReviseReplica.
    pub fn interpret_component(
        mut self,
        f: impl Fn(&Object<'_>) -> Result<Vec<Component>> + Send + Sync + 'static,
    ) -> Self {
        self.functions.component = Some(Arc::new(f));
        self
    }

    /// Offers ReviseReplica: `f` writes a member's share into the patch.
    ///
    /// Karmada sometimes asks for a share that its scheduler never assigned, and two such shares never take effect. A
    /// share of 0 is refused while the template's count is above 0, and a template of 0 is never revised upward.
    pub fn revise_replica(
        mut self,
        f: impl Fn(&Object<'_>, i32, &mut Patch) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.functions.revise = Some(Arc::new(f));
        self
    }

    /// Offers Retain: `f` gets the desired and the observed object, and patches the desired one. The annotation
    /// `dragoman/retain` is honoured afterwards.
    ///
    /// After a conflict, Karmada asks about the object that it has already patched. `f` still gets the template.
    pub fn retain(
        mut self,
        f: impl Fn(&Object<'_>, &Object<'_>, &mut Patch) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.functions.retain = Some(Arc::new(f));
        self
    }

    /// Offers AggregateStatus: `f` returns the template's whole new status.
    ///
    /// If `f` fails on a field of one member's status, it is called again without that field.
    pub fn aggregate_status(
        mut self,
        f: impl Fn(&Object<'_>, &[Member<'_>]) -> Result<Status> + Send + Sync + 'static,
    ) -> Self {
        self.functions.aggregate = Some(Arc::new(f));
        self.functions.aggregates_by_rules = false;
        self
    }

    /// Offers InterpretStatus: `f` returns what Karmada is to keep of a member's status.
    pub fn interpret_status(mut self, f: impl Fn(&Object<'_>) -> Result<Status> + Send + Sync + 'static) -> Self {
        self.functions.status = Some(Arc::new(move |object| raw(object, &f(object)?)));
        self
    }

    /// Offers InterpretHealth. An object without a status is unhealthy, and not an error.
    pub fn interpret_health(mut self, f: impl Fn(&Object<'_>) -> Result<Health> + Send + Sync + 'static) -> Self {
        self.functions.health = Some(Arc::new(f));
        self
    }

    /// Offers InterpretDependency. The annotation `dragoman/dependencies` is honoured afterwards.
    pub fn interpret_dependency(
        mut self,
        f: impl Fn(&Object<'_>, &mut Dependencies) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.functions.dependency = Some(Arc::new(f));
        self
    }

    /// Offers AggregateStatus and InterpretStatus by `rules`.
    pub fn status(mut self, rules: StatusRules) -> Self {
        let rules = Arc::new(rules);
        let (reflecting, aggregating) = (Arc::clone(&rules), Arc::clone(&rules));
        self.functions.status = Some(Arc::new(move |object| raw(object, &reflecting.reflection(object)?)));
        self.functions.aggregate = Some(Arc::new(move |template, members| aggregating.aggregate(template, members)));
        (self.functions.rules, self.functions.aggregates_by_rules) = (Some(rules), true);
        self
    }

    /// Has the dependencies of earlier specs follow until `f` holds for the template's status.
    pub(crate) fn rolled_out(mut self, f: Option<RolledOut>) -> Self {
        self.functions.rolled_out = f;
        self
    }

    /// Leaves the kind out of what `register` prints by default, which suits a kind that holds secrets, or that a whole
    /// cluster depends on.
    pub fn opt_in(mut self) -> Self {
        self.opt_in = true;
        self
    }

    /// Takes the operations that it lacks from `other`.
    pub(crate) fn or(self, other: &Self) -> Self {
        let (ours, theirs) = (self.functions, other.functions.clone());
        let aggregating = if ours.aggregate.is_some() { &ours } else { &theirs };
        let functions = Functions {
            rules: aggregating.rules.clone(),
            aggregates_by_rules: aggregating.aggregates_by_rules,
            replica: ours.replica.or(theirs.replica),
            count: ours.count.or(theirs.count),
            component: ours.component.or(theirs.component),
            revise: ours.revise.or(theirs.revise),
            retain: ours.retain.or(theirs.retain),
            aggregate: ours.aggregate.or(theirs.aggregate),
            status: ours.status.or(theirs.status),
            health: ours.health.or(theirs.health),
            dependency: ours.dependency.or(theirs.dependency),
            rolled_out: ours.rolled_out.or(theirs.rolled_out),
        };
        Self { functions, ..self }
    }

    /// A copy of this handler's functions, for another handler that wraps them.
    pub(crate) fn functions(&self) -> Functions {
        self.functions.clone()
    }

    /// Withdraws an operation.
    pub(crate) fn without(mut self, operation: Operation) -> Self {
        match operation {
            Operation::InterpretReplica => (self.functions.replica, self.functions.count) = (None, None),
            Operation::InterpretComponent => self.functions.component = None,
            Operation::ReviseReplica => self.functions.revise = None,
            Operation::Retain => self.functions.retain = None,
            Operation::AggregateStatus => self.functions.aggregate = None,
            Operation::InterpretStatus => self.functions.status = None,
            Operation::InterpretHealth => self.functions.health = None,
            Operation::InterpretDependency => self.functions.dependency = None,
        }
        self
    }

    pub(crate) fn offers(&self, operation: Operation) -> bool {
        match operation {
            Operation::InterpretReplica => self.functions.replica.is_some(),
            Operation::InterpretComponent => self.functions.component.is_some(),
            Operation::ReviseReplica => self.functions.revise.is_some(),
            Operation::Retain => self.functions.retain.is_some(),
            Operation::AggregateStatus => self.functions.aggregate.is_some(),
            Operation::InterpretStatus => self.functions.status.is_some(),
            Operation::InterpretHealth => self.functions.health.is_some(),
            Operation::InterpretDependency => self.functions.dependency.is_some(),
        }
    }

    pub(crate) fn operations(&self) -> impl Iterator<Item = Operation> {
        Operation::ALL.into_iter().filter(|operation| self.offers(*operation))
    }

    /// Whether we or Karmada write a member's share into the object.
    pub(crate) fn is_divisible(&self) -> bool {
        self.offers(Operation::ReviseReplica) || BuiltIn::revises(&self.group, &self.kind)
    }

    /// `Kind.group`, as kubectl writes it.
    pub(crate) fn name(&self) -> String {
        qualified(&self.kind, &self.group)
    }

    /// What it answers for, as `GET /kinds` and `dragoman kinds` list it.
    pub(crate) fn offer(&self) -> Value {
        let operations: Vec<_> = self.operations().collect();
        json!({"group": self.group, "versions": self.versions, "kind": self.kind, "operations": operations})
    }

    /// Where its answers come from, for people.
    pub(crate) fn source(&self) -> String {
        self.extensions.iter().fold(self.origin.to_string(), |source, file| format!("{source} + {file}"))
    }

    pub(crate) fn not_offered(&self, operation: Operation) -> Error {
        Error::NotOffered { kind: self.name(), operation }
    }

    /// Every call to a handler's functions comes through here, from the server and from the commands.
    pub(crate) fn answer(
        &self,
        object: &Object<'_>,
        question: &Question<'_>,
        options: &Options,
        meter: Meter,
    ) -> Result<Answer> {
        meter.run(|| self.call(object, question, options))
    }

    fn call(&self, object: &Object<'_>, question: &Question<'_>, options: &Options) -> Result<Answer> {
        match question {
            Question::InterpretReplica => {
                self.offered(&self.functions.replica, Operation::InterpretReplica)?(object).map(Answer::Replicas)
            }
            Question::InterpretComponent => self.components(object).map(Answer::Components),
            Question::InterpretHealth => {
                let health = self.offered(&self.functions.health, Operation::InterpretHealth)?(object)?;
                Ok(Answer::Health(retain::unless_waiting(health, object)))
            }
            Question::InterpretDependency => self.dependencies(object, options).map(Answer::Dependencies),
            Question::InterpretStatus => {
                self.offered(&self.functions.status, Operation::InterpretStatus)?(object).map(Answer::Status)
            }
            Question::ReviseReplica(share) => self.revise(object, *share, options).map(Answer::Patch),
            Question::Retain(observed) => self.retained(object, observed, options).map(Answer::Patch),
            Question::AggregateStatus(items) => self.aggregate(object, *items, options).map(Answer::Patch),
        }
    }

    fn retained(&self, desired: &Object<'_>, observed: &Object<'_>, options: &Options) -> Result<Change> {
        let of_kind = self.offered(&self.functions.retain, Operation::Retain)?;
        let kind = retain::Kind { is_native: self.origin == Origin::Native, managers: &self.retained_managers };
        let Retained { operations: Operations { list, explanations, .. }, lacks_managed_fields } =
            retain::retain(desired, observed, &kind, options, &**of_kind)?;
        Ok(Change { operations: list, explanations, lacks_managed_fields, ..Change::default() })
    }

    fn aggregate(&self, template: &Object<'_>, items: Field<'_>, options: &Options) -> Result<Change> {
        let mut template = *template;
        template.default_counts = options.counts;
        let aggregate = self.offered(&self.functions.aggregate, Operation::AggregateStatus)?;
        let (mut status, unread) = unreadable::aggregate(items, |members| aggregate(&template, members))?;
        if let Some(rolled_out) = &self.functions.rolled_out {
            let is_rolled_out = Field::reading(&status.clone().into(), |status| {
                Ok::<_, Error>(
                    generation::observed(status) == Some(template.generation()?) && rolled_out(&template, status)?,
                )
            })?;
            // References that cannot be read are for InterpretDependency to report.
            earlier::record(&template, self.named(&template, options).ok().as_ref(), is_rolled_out, &mut status)?;
        }
        let mut patch = Patch::new();
        if !status.is_empty() || template.get("status").exists() {
            patch.set(&["status"], status);
        }
        Ok(Change { operations: patch.operations(*template)?.list, unread, ..Change::default() })
    }

    /// Writes a share, unless it is one that Karmada cannot have meant.
    fn revise(&self, object: &Object<'_>, share: i32, options: &Options) -> Result<Change> {
        let mut patch = Patch::new();
        self.offered(&self.functions.revise, Operation::ReviseReplica)?(object, share, &mut patch)?;
        let operations = patch.operations(**object)?.list;
        let count = self.functions.count.as_ref().and_then(|count| count(object).ok());

        // A workload that is another's dependency is revised with that one's share.
        if count == Some(0) && share > 0 {
            return Ok(Change::default());
        }
        // The binding of a kind that Karmada could not count before lists its clusters without replicas, and
        // Karmada revises with that 0 before it schedules again. It has always counted the native kinds.
        let may_be_stale = share == 0 && self.origin != Origin::Native && !options.empty_workload_propagation;
        if may_be_stale && count.map_or(!operations.is_empty(), |count| count > 0) {
            return Err(Error::SharesNotAssigned);
        }
        Ok(Change { operations, template_count: count, ..Change::default() })
    }

    fn components(&self, object: &Object<'_>) -> Result<Vec<Component>> {
        let components = self.offered(&self.functions.component, Operation::InterpretComponent)?(object)?;
        Component::check_unique(&components)?;
        Ok(components)
    }

    fn dependencies(&self, object: &Object<'_>, options: &Options) -> Result<Dependencies> {
        let mut dependencies = self.named(object, options)?;
        if self.functions.rolled_out.is_some() && self.offers(Operation::AggregateStatus) {
            earlier::follow(object, &mut dependencies)?;
        }
        dependencies.finish(object)
    }

    /// What the object's spec refers to.
    fn named(&self, object: &Object<'_>, options: &Options) -> Result<Dependencies> {
        let collect = self.offered(&self.functions.dependency, Operation::InterpretDependency)?;
        let mut dependencies = Dependencies::of(object, &options.api_versions)?;
        collect(object, &mut dependencies)?;
        Ok(dependencies)
    }

    fn offered<'a, F>(&self, function: &'a Option<F>, operation: Operation) -> Result<&'a F> {
        function.as_ref().ok_or_else(|| self.not_offered(operation))
    }
}

fn raw(object: &Object<'_>, status: &impl Serialize) -> Result<Box<RawValue>> {
    to_raw_value(status).map_err(|error| object.get("status").invalid(error))
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handler")
            .field("kind", &self.name())
            .field("versions", &self.versions)
            .field("operations", &self.operations().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Native => "native",
            Self::BuiltIn => "built-in",
            Self::BuiltInProfile => "built-in profile",
            Self::File(file) => file,
            Self::Program => "program",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRequest;

    const DIVISIBLE: &str = "replicas: {path: spec.replicas, divisible: true}";

    #[test]
    fn a_share_of_zero_is_refused_while_the_template_has_replicas() {
        let widget = TestRequest::widget(DIVISIBLE, "spec: {replicas: 6}");
        assert!(widget.with("replicas", "0").refusal("ReviseReplica").contains("has not assigned shares yet"));
        let allowed = widget.under(Options { empty_workload_propagation: true, ..Options::default() });
        assert_eq!(allowed.revised(0)["spec"]["replicas"], 0);
    }

    #[test]
    fn a_handler_that_cannot_count_is_refused_a_zero_that_would_change_the_object() {
        let handler = Handler::new("example.org", &[], "Widget").revise_replica(|_, share, patch| {
            patch.set(&["spec", "size"], share);
            Ok(())
        });
        let widget = |body| TestRequest::handled_by(handler.clone(), body);
        assert!(widget("spec: {size: 6}").with("replicas", "0").refusal("ReviseReplica").contains("not assigned"));
        assert_eq!(widget("spec: {size: 0}").revised(0)["spec"]["size"], 0);
    }

    #[test]
    fn a_template_of_zero_is_never_revised_upward() {
        let zero = "spec: {replicas: 0, parallelism: 0}";
        for workload in [
            TestRequest::widget(DIVISIBLE, zero),
            TestRequest::new("apps/v1", "Deployment", zero),
            TestRequest::new("batch/v1", "Job", zero),
        ] {
            for share in ["0", "4"] {
                assert_eq!(workload.with("replicas", share).answer("ReviseReplica").get("patch"), None);
            }
        }
    }
}
