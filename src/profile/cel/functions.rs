//! The functions that expressions can call: CEL's own, and a few for rules that paths cannot state.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use cel::{
    Context, DeclarationError, Env, ExecutionError, FunctionContext, ResolveResult, Value,
    common::value::CowVal,
    extensions,
    extractors::This,
    objects::{KeyRef, Map},
    parser::Parser,
};

use super::{convert::to_json, cost};
use crate::{
    Field,
    json::Document,
    rules::{
        quantity::Quantity,
        rolling::{self, Amount, RollingUpdate},
    },
};

/// Every function's name. The library cannot list its own.
#[rustfmt::skip]
pub(super) const FUNCTIONS: &[&str] = &[
    "availabilityFloor", "condition", "flinkMemory", "merged", "quantity", "rollingFloor", "scaled", "sparkMemory", "sum",
    "bool", "bytes", "double", "dyn", "int", "string", "type", "uint",
    "contains", "endsWith", "matches", "size", "startsWith",
    "hasValue", "or", "orValue", "value", "optional.none", "optional.of", "optional.ofNonZeroValue",
    "charAt", "format", "indexOf", "join", "lastIndexOf", "lowerAscii", "replace", "split", "substring", "trim", "upperAscii", "strings.quote",
    "distinct", "flatten", "reverse", "slice", "sort", "lists.range",
    "math.abs", "math.ceil", "math.floor", "math.round", "math.sign", "math.sqrt", "math.trunc",
];

const MEBIBYTE: f64 = 1_048_576.0;

pub(super) struct Library {
    env: Arc<Env>,
    root: Context<'static, 'static>,
}

/// Built once: a new context costs ten times what a typical expression does.
pub(super) fn library() -> Result<&'static Library, String> {
    static LIBRARY: LazyLock<Result<Library, DeclarationError>> = LazyLock::new(Library::new);
    LIBRARY.as_ref().map_err(ToString::to_string)
}

type RawFunction =
    Box<dyn for<'a, 'b> Fn(&mut FunctionContext<'a, 'b>) -> Result<CowVal<'a, 'b>, ExecutionError> + Send + Sync>;

impl Library {
    fn new() -> Result<Self, DeclarationError> {
        let mut env = Env::stdlib();
        env.add_extension(extensions::strings)?;
        env.add_extension(extensions::lists)?;
        env.add_extension(extensions::math)?;
        let env = Arc::new(env);

        let mut root = Context::with_env(Arc::clone(&env));
        root.add_function(cost::SPEND, Box::new(cost::spend) as RawFunction)?;
        root.add_function("condition", condition)?;
        root.add_function("sum", sum)?;
        root.add_function("merged", merged)?;
        root.add_function("quantity", quantity)?;
        root.add_function("rollingFloor", rolling_floor)?;
        root.add_function("availabilityFloor", availability_floor)?;
        root.add_function("scaled", scaled)?;
        root.add_function("flinkMemory", flink_memory)?;
        root.add_function("sparkMemory", spark_memory)?;
        Ok(Self { env, root })
    }

    pub fn parser(&self) -> Parser {
        self.env.parser().enable_optional_syntax(true).enable_ident_escape_syntax(true)
    }

    pub fn context(&self) -> Context<'_, 'static> {
        self.root.new_inner_scope()
    }
}

fn member<'v>(map: &'v Value, key: &str) -> Option<&'v Value> {
    match map {
        Value::Map(map) => map.get(&KeyRef::String(key)),
        _ => None,
    }
}

/// `status.condition('Ready')` is `'True'`, `'False'` or `'Unknown'`, or `''` without such a condition.
fn condition(This(holder): This<Value>, name: Arc<String>) -> Value {
    let Some(Value::List(conditions)) = member(&holder, "conditions") else { return "".into() };
    let name = Value::String(name);
    let found = conditions.iter().find(|condition| member(condition, "type") == Some(&name));
    found.and_then(|condition| member(condition, "status")).cloned().unwrap_or("".into())
}

fn sum(This(terms): This<Arc<Vec<Value>>>) -> ResolveResult {
    let mut terms = terms.iter().cloned();
    let first = terms.next().unwrap_or(Value::Int(0));
    terms.try_fold(first, |sum, term| sum + term)
}

/// The entries of several maps, of which a later one's win.
fn merged(maps: Arc<Vec<Value>>) -> ResolveResult {
    let mut entries = HashMap::new();
    for map in maps.iter() {
        let Value::Map(map) = map else {
            return Err(ExecutionError::function_error("merged", "expected a list of maps"));
        };
        entries.extend(map.map.iter().map(|(key, value)| (key.clone(), value.clone())));
    }
    Ok(Value::Map(Map { map: Arc::new(entries) }))
}

/// Applies a shared rule, which reads JSON, to a function's argument.
fn reading<T>(
    function: &str,
    argument: &Value,
    read: impl FnOnce(Field<'_>) -> crate::Result<T>,
) -> Result<T, ExecutionError> {
    let json = to_json(argument).map_err(|cause| ExecutionError::function_error(function, cause))?;
    read(Document::of(&json).root()).map_err(|error| ExecutionError::function_error(function, error.problem()))
}

fn as_count(total: i64) -> i32 {
    i32::try_from(total.max(0)).unwrap_or(i32::MAX)
}

/// `quantity('1Ki')` is `1024.0`.
fn quantity(amount: Value) -> Result<f64, ExecutionError> {
    reading("quantity", &amount, Quantity::read).map(Quantity::as_f64)
}

/// A whole number as it is, or a percentage of `total`, rounded up.
fn scaled(amount: Value, total: i64) -> Result<i64, ExecutionError> {
    Ok(reading("scaled", &amount, Amount::read)?.map_or(0, |amount| amount.rounded_up(as_count(total))))
}

/// The fewest replicas that a `rollingUpdate` keeps available.
fn rolling_floor(rolling_update: Value, replicas: i64) -> Result<i64, ExecutionError> {
    let update = reading("rollingFloor", &rolling_update, |fields| RollingUpdate::ONE_BY_ONE.overridden_by(fields))?;
    Ok(update.bounds(as_count(replicas)).floor())
}

/// The fewest replicas that must be available under `strategy`, which may be absent and takes what it lacks from `defaults`.
fn availability_floor(replicas: i64, strategy: Value, defaults: Value) -> Result<i64, ExecutionError> {
    reading("availabilityFloor", &Value::List(Arc::new(vec![defaults, strategy])), |settings| {
        Ok(rolling::availability_floor(as_count(replicas), &settings.items()?.collect::<Vec<_>>()))
    })
}

/// Flink's memory size as a quantity. Its `m` and `g` are mebibytes and gibibytes.
fn flink_memory(size: Value) -> ResolveResult {
    Ok(as_quantity(jvm_bytes("flinkMemory", &size, 1.0)?))
}

/// What Spark requests for a driver or an executor: its heap, its overhead, and any memory outside the heap.
fn spark_memory(pod: Value, overhead_factor: f64) -> ResolveResult {
    let size = |key| member(&pod, key).map(|size| jvm_bytes("sparkMemory", size, MEBIBYTE)).transpose();
    let heap = size("memory")?.unwrap_or(1024.0 * MEBIBYTE);
    let overhead = size("memoryOverhead")?.unwrap_or((heap * overhead_factor).max(384.0 * MEBIBYTE));
    let outside = size("offHeap")?.unwrap_or(0.0) + size("pyspark")?.unwrap_or(0.0);
    Ok(as_quantity(heap + overhead + outside))
}

/// A size such as `2g` or `512 MB`, in which every unit is binary. `bare` is the unit of a plain number.
fn jvm_bytes(function: &str, size: &Value, bare: f64) -> Result<f64, ExecutionError> {
    let text = match size {
        Value::String(text) => text.trim().to_ascii_lowercase(),
        other => to_json(other).unwrap_or_default().to_string(),
    };
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text.get(number.len()..).unwrap_or_default();
    let power = (1..).zip(['k', 'm', 'g', 't', 'p']).find_map(|(power, prefix)| {
        let rest = unit.strip_prefix(prefix)?;
        (["", "b", "i", "ib"].contains(&rest) || rest.ends_with("bibytes")).then_some(power)
    });
    let factor = match unit {
        "" => Some(bare),
        "b" | "bytes" => Some(1.0),
        _ => power.map(|power| 1024_f64.powi(power)),
    };
    let bytes = number.trim().parse::<f64>().ok().zip(factor).map(|(number, factor)| number * factor);
    bytes.ok_or_else(|| ExecutionError::function_error(function, format!("{text:?} is not a size such as 512m or 2g")))
}

fn as_quantity(bytes: f64) -> Value {
    // Six places of a mebibyte are about a byte.
    if bytes >= MEBIBYTE { format!("{:.6}Mi", bytes / MEBIBYTE) } else { format!("{bytes:.0}") }.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRequest;

    #[test]
    fn every_listed_function_exists() {
        for name in FUNCTIONS {
            let is_declared = |call: String| {
                let tree = library().unwrap().parser().parse(&call).unwrap();
                !matches!(
                    Value::resolve(&tree, &library().unwrap().context()),
                    Err(ExecutionError::UndeclaredReference(_))
                )
            };
            assert!(is_declared(format!("{name}(1)")) || is_declared(format!("'a'.{name}(1)")), "{name}");
        }
    }

    #[test]
    fn our_functions_give_these_values() {
        for expression in [
            "status.condition('A') == 'False' && status.condition('B') == '' && spec.condition('A') == ''",
            "[1, 2].sum() == 3 && [].sum() == 0 && [0.5, 1.0].sum() == 1.5",
            "quantity('1Ki') == 1024.0 && quantity(2) > quantity('1500m')",
            "scaled('25%', 10) == 3 && scaled(4, 10) == 4 && scaled('99.5%', 1000) == 995",
            "rollingFloor({'maxUnavailable': '25%'}, 10) == 8 && rollingFloor({}, 3) == 3",
            "availabilityFloor(10, {'rollingUpdate': {'maxUnavailable': '25%'}}, {'maxUnavailable': 5}) == 8",
            "availabilityFloor(10, spec.?absent, {}) == 9 && availabilityFloor(10, {'type': 'OnDelete'}, {}) == 10",
            "availabilityFloor(10, {'maxUnavailable': '25%'}, {'roundUp': true}) == 7",
            "availabilityFloor(10, {'maxUnavailable': '25%', 'maxSurge': 1}, {'roundUp': true}) == 8",
            "availabilityFloor(10, {'maxUnavailable': 'lots'}, {}) == 10",
            "availabilityFloor(3, {'maxUnavailable': '100%'}, {}) == 1 && availabilityFloor(0, {}, {}) == 0",
            "['2g', '2048m', '2Gi', '2 GB', '2gibibytes'].all(size, quantity(flinkMemory(size)) == quantity('2Gi'))",
            "quantity(sparkMemory({'memory': '512m'}, 0.1)) == quantity('896Mi')",
            "quantity(sparkMemory({'memory': '5g'}, 0.4)) == quantity('7Gi')",
            "quantity(sparkMemory({'memoryOverhead': '512'}, 0.1)) == quantity('1536Mi')",
            "quantity(sparkMemory({'memory': '5g', 'offHeap': '2g', 'pyspark': '512'}, 0.1)) == quantity('8Gi')",
        ] {
            let widget = TestRequest::widget(
                &format!("healthy: {}", serde_json::json!(expression)),
                "status: {conditions: [{type: A, status: 'False'}]}",
            );
            assert!(widget.is_healthy(), "{expression}");
        }
    }
}
