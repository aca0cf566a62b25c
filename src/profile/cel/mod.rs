//! CEL, behind the one module that knows the library.

mod functions;
mod metering;
mod names;
mod patterns;
pub(crate) mod reads;
mod tree;
mod values;

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap},
    fmt,
    sync::{Arc, OnceLock},
};

use cel::{
    Context, ExecutionError, IdedExpr,
    common::{
        types::{CelBool, CelInt, CelNull, CelString},
        value::Val,
    },
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::Value;

use self::{names::Names, patterns::Pattern};
use super::scope::Scope;
use crate::{
    Error, Result, cost,
    error::{excerpt, suggestion},
};

const MAX_LENGTH: usize = 4096;

/// An expression whose names are known to exist.
#[derive(Clone, Debug)]
pub(crate) struct Expression(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    /// On one line, for messages.
    text: String,
    tree: IdedExpr,
    names: Names,
    patterns: Vec<Pattern>,
    needs: OnceLock<Vec<Variable>>,
    reads: OnceLock<reads::Reads>,
}

/// A named expression, which others use as `variables.NAME`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a name and an expression")]
pub(crate) struct Variable {
    pub name: String,
    /// It may use the variables before it, and sees what the expression that uses it sees.
    pub expression: Expression,
}

impl Expression {
    fn compile(source: &str) -> Result<Self, String> {
        if source.len() > MAX_LENGTH {
            return Err(format!("the expression is longer than {MAX_LENGTH} bytes; split it"));
        }
        let mut tree =
            functions::library()?.parser().parse(source).map_err(|failure| match failure.errors.first() {
                Some(first) => format!("bad CEL at column {}: {}", first.pos.1, excerpt(&first.msg, 120)),
                None => "bad CEL".to_owned(),
            })?;
        let names = names::resolve(&mut tree)?;
        let mut patterns = Vec::new();
        patterns::extract(&mut tree, &mut patterns);
        metering::rewrite(&mut tree);
        Ok(Self(Arc::new(Compiled {
            text: source.split_whitespace().collect::<Vec<_>>().join(" "),
            tree,
            names,
            patterns,
            needs: OnceLock::new(),
            reads: OnceLock::new(),
        })))
    }

    /// Finds the variables that it needs among those that are `declared`. It can be evaluated only after this.
    pub fn link(&self, declared: &[Variable]) -> Result<(), String> {
        let known = || declared.iter().map(|variable| variable.name.as_str());
        let mut needed = BTreeSet::new();
        for name in &self.0.names.declared {
            let variable = declared
                .iter()
                .find(|variable| variable.name == *name)
                .ok_or_else(|| format!("`variables` declares no `{name}` before this{}", suggestion(name, known())))?;
            needed.extend(variable.expression.needs().iter().chain([variable]).map(|variable| &variable.name));
        }
        self.0
            .needs
            .get_or_init(|| declared.iter().filter(|variable| needed.contains(&variable.name)).cloned().collect());
        Ok(())
    }

    /// The variables that it uses, directly or not, in the order of their declaration.
    fn needs(&self) -> &[Variable] {
        self.0.needs.get().map_or(&[], Vec::as_slice)
    }

    /// The expressions of those variables, and then itself.
    fn parts(&self) -> impl Iterator<Item = &Compiled> {
        self.needs().iter().map(|variable| &*variable.expression.0).chain([&*self.0])
    }

    pub fn uses(&self, variable: &str) -> bool {
        self.parts().any(|part| part.names.given.contains(variable))
    }

    pub fn reads(&self) -> &reads::Reads {
        self.0.reads.get_or_init(|| reads::of(self.parts().map(|part| &part.tree)))
    }

    /// The value; none if it is null, or the expression names a field that is not there.
    pub fn evaluate(&self, scope: &Scope<'_>) -> Result<Option<Value>> {
        let mut context = self.context(scope)?;
        // A variable that fails stays unbound, so that its failure counts only where its value would have.
        let mut failures = HashMap::new();
        let original = |error: ExecutionError, failures: &HashMap<String, ExecutionError>| match &error {
            ExecutionError::UndeclaredReference(name) => failures.get(&**name).cloned().unwrap_or(error),
            _ => error,
        };
        for Variable { name, expression } in self.needs() {
            match cel::Value::resolve_val(&expression.0.tree, &context).map(|value| value.into_owned()) {
                Ok(value) => context.add_variable_as_val(names::qualified(name), value),
                Err(error) => drop(failures.insert(names::qualified(name), original(error, &failures))),
            }
        }
        let result = match cel::Value::resolve_val(&self.0.tree, &context).map_err(|error| original(error, &failures)) {
            Ok(value) => values::to_json(&*value),
            Err(ExecutionError::NoSuchKey(_) | ExecutionError::IndexOutOfBounds(_)) => Ok(Value::Null),
            Err(ExecutionError::UndeclaredReference(name)) if *name == "status" => Ok(Value::Null),
            Err(error) => Err(without_operands(&error)),
        };
        // `||` may have swallowed the error, and the refusal should name this expression.
        let result = if cost::step() { result } else { Err("it was cut short".to_owned()) };
        result.map(|json| Some(json).filter(|json| !json.is_null())).map_err(|cause| self.failure(cause))
    }

    /// Binds what it names of the scope.
    fn context<'v>(&self, scope: &Scope<'v>) -> Result<Context<'v, 'v>> {
        let mut context = functions::library().map_err(|cause| self.failure(cause))?.context();
        for pattern in self.parts().flat_map(|part| &part.patterns) {
            context.add_variable_as_val(&*pattern.name, Box::new(pattern.clone()));
        }
        for variable in self.parts().flat_map(|part| &part.names.given) {
            let value: Box<dyn Val> = match (*variable, scope.replicas) {
                ("key", _) => Box::new(CelString::from(scope.key)),
                ("replicas", Some(count)) => Box::new(CelInt::from(i64::from(count))),
                ("replicas", None) => Box::new(CelNull),
                ("share", _) => Box::new(CelInt::from(i64::from(scope.share))),
                ("ready", _) => Box::new(CelBool::from(scope.is_ready()?)),
                ("updating", _) => Box::new(CelBool::from(scope.is_updating()?)),
                ("status", _) => match scope.status {
                    Some(status) => values::variable(status),
                    None => continue,
                },
                ("item", _) => values::variable(scope.item),
                ("value", _) => values::variable(scope.value),
                ("observed", _) => values::variable(scope.observed),
                ("members", _) => values::members(scope.members),
                ("object", _) => values::variable(*scope.object),
                (top_level, _) => values::variable(scope.object.get(top_level)),
            };
            context.add_variable_as_val(*variable, value);
        }
        Ok(context)
    }

    /// Like [`evaluate`](Self::evaluate), for an expression that must be true or false.
    pub fn test(&self, scope: &Scope<'_>) -> Result<Option<bool>> {
        self.evaluate(scope)?
            .map(|value| value.as_bool().ok_or_else(|| self.failure("it gives neither true nor false")))
            .transpose()
    }

    pub fn failure(&self, cause: impl fmt::Display) -> Error {
        Error::Expression { expression: self.to_string(), cause: excerpt(&cause.to_string(), 200).into_owned() }
    }
}

/// Whether a `when` is true, or there is none.
pub(super) fn holds(when: Option<&Expression>, scope: &Scope<'_>) -> Result<bool> {
    when.map_or(Ok(true), |when| Ok(when.test(scope)? == Some(true)))
}

/// The library's own messages print whole operands, which are the user's data and end up in logs.
fn without_operands(error: &ExecutionError) -> String {
    match error {
        ExecutionError::ValuesNotComparable(a, b) => format!("{} and {} cannot be compared", a.type_of(), b.type_of()),
        ExecutionError::UnsupportedBinaryOperator(operator, a, b) => {
            format!("cannot {operator} {} and {}", a.type_of(), b.type_of())
        }
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => "division by zero".to_owned(),
        ExecutionError::Overflow(operator, ..) => format!("{operator} overflows"),
        ExecutionError::NoSuchOverload(_)
        | ExecutionError::UnexpectedType { .. }
        | ExecutionError::InvalidArgumentCount { .. }
        | ExecutionError::UndeclaredReference(_)
        | ExecutionError::FunctionError { .. } => error.to_string(),
        _ => "a value has the wrong type".to_owned(),
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&excerpt(&self.0.text, 120))
    }
}

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(source) => Self::compile(&source),
            // YAML has read `true` or `3` before CEL could.
            scalar @ (Value::Bool(_) | Value::Number(_)) => Self::compile(&scalar.to_string()),
            _ => Err("expected CEL; quote an expression that has `: ` in it or starts with a bracket".to_owned()),
        }
        .map_err(D::Error::custom)
    }
}

impl JsonSchema for Expression {
    fn schema_name() -> Cow<'static, str> {
        "Cel".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "boolean", "number"], "description": "A CEL expression."})
    }
}

#[cfg(test)]
mod tests {
    use crate::{Registry, input::Source, profile::overlay, testing::TestRequest};

    fn checking(expression: &str, body: &str) -> TestRequest {
        TestRequest::widget(&format!("healthy: {}", serde_json::json!(expression)), body)
    }

    #[test]
    fn json_integers_are_signed_and_null_is_absent() {
        assert!(
            checking("spec.a - 5 == -2 && spec.?b.orValue(7) == 7 && !has(spec.b)", "spec: {a: 3, b: null}")
                .is_healthy()
        );
    }

    #[test]
    fn the_objects_maps_and_lists_behave_as_literals_do() {
        let body = "{metadata: {labels: {a/b: c}}, spec: {m: {x: 1, z: 2}, l: [{k: 1}], e: {}}}";
        for expression in [
            "metadata.labels['a/b'] == 'c' && metadata.?labels[?'nope'].orValue('') == ''",
            "has(spec.m) && has(spec.e) && has(spec.l) && spec.m.x == 1 && size(spec.m) == 2",
            "'z' in spec.m && spec.m.all(key, spec.m[key] > 0)",
            "spec.l.exists(spec, spec.k == 1) && object.spec.l[0].k == 1 && object.kind == 'Widget'",
        ] {
            assert!(checking(expression, body).is_healthy(), "{expression}");
        }
    }

    #[test]
    fn a_variable_sees_earlier_ones_and_its_users_scope_and_is_evaluated_only_for_those_who_name_it() {
        let profile = "
            variables:
            - {name: hosts, expression: 'item.?hosts.orValue(1)'}
            - {name: pods, expression: item.size * variables.hosts}
            - {name: endless, expression: 'spec.l.map(a, spec.l.map(b, spec.l.map(c, 1)))'}
            components: [{each: spec.groups.*, replicas: {expr: '[7].map(item, variables.pods + item)[0]'}}]";
        let spec = serde_json::json!({"groups": {"a": {"size": 2}, "b": {"size": 2, "hosts": 3}}, "l": vec![0; 900]});
        let components =
            TestRequest::widget(profile, "{}").with_spec(spec).answer("InterpretComponent")["components"].take();
        assert_eq!([&components[0]["replicas"], &components[1]["replicas"]], [9, 13]);
    }

    #[test]
    fn a_variables_failure_counts_only_where_its_value_does() {
        let widget = |healthy: &str| {
            let variables = "[{name: absent, expression: spec.none}, {name: alias, expression: variables.absent}, \
                             {name: wrong, expression: 1 / spec.zero}]";
            TestRequest::widget(&format!("variables: {variables}\nhealthy: '{healthy}'"), "spec: {zero: 0}")
        };
        assert!(widget("spec.zero == 0 || variables.wrong > 0").is_healthy());
        assert!(!widget("variables.alias > 0").is_healthy());
        assert!(widget("variables.wrong > 0").refusal("InterpretHealth").contains("division by zero"));
    }

    #[test]
    fn a_type_error_is_a_refusal_that_quotes_no_data() {
        for expression in [
            "spec.token > 1",
            "spec.token + 1 == 2",
            "spec.token",
            "spec[spec.token] + spec == 1",
            "spec.token.all(x, x)",
        ] {
            let refusal = checking(expression, "spec: {token: hunter2, hunter2: 1}").refusal("InterpretHealth");
            assert!(refusal.contains("the profile's expression") && !refusal.contains("hunter2"), "{refusal}");
        }
    }

    #[test]
    fn an_expression_too_deep_to_evaluate_fails_at_load() {
        for deep in [
            format!("{}true{}", "(".repeat(500), ")".repeat(500)),
            format!("{}1 > 0", "1 + ".repeat(500)),
            format!("spec{}", ".a".repeat(900)),
        ] {
            let text = format!(
                "{{apiVersion: dragoman/v1alpha1, kind: Profile, target: {{group: a.org, kind: A}}, healthy: '{deep}'}}"
            );
            assert!(
                overlay(&Registry::default(), &[Source::new("p", text)])
                    .unwrap_err()
                    .to_string()
                    .starts_with("p:1: healthy: ")
            );
        }
    }
}
