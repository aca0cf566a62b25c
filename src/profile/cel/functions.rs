//! The functions that expressions can call: CEL's own, and a few for rules that paths cannot state.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use cel::{
    Context, DeclarationError, Env, ExecutionError, FunctionContext,
    common::{
        types::{CelDouble, CelInt, CelMap, CelMapKey, CelString, Kind},
        value::{CowVal, Val},
    },
    extensions,
    parser::Parser,
};
use serde_json::Value;

use super::{
    metering::{self, Function, Outcome},
    patterns,
    values::{elements, entries, from_json, is, member, text, to_json, unwrapped, whole, wrong_type},
};
use crate::{
    Field, ListMerge,
    json::Document,
    overlay,
    rules::{
        quantity::Quantity,
        rolling::{self, Amount, RollingUpdate},
    },
};

/// Every function's name. The library cannot list its own.
#[rustfmt::skip]
pub(super) const FUNCTIONS: &[&str] = &[
    "availabilityFloor", "condition", "flinkMemory", "merged", "overlaid", "quantity", "rollingFloor", "scaled", "sparkMemory", "sum",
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

type BoxedFunction = Box<dyn for<'b, 'v> Fn(&mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> + Send + Sync>;

impl Library {
    fn new() -> Result<Self, DeclarationError> {
        let mut env = Env::stdlib();
        env.add_extension(extensions::strings)?;
        env.add_extension(extensions::lists)?;
        env.add_extension(extensions::math)?;
        let env = Arc::new(env);

        let mut root = Context::with_env(Arc::clone(&env));
        let own: [(&str, Function); 11] = [
            (patterns::MATCHES, patterns::matches),
            ("condition", condition),
            ("sum", sum),
            ("merged", merged),
            ("overlaid", overlaid),
            ("quantity", quantity),
            ("rollingFloor", rolling_floor),
            ("availabilityFloor", availability_floor),
            ("scaled", scaled),
            ("flinkMemory", flink_memory),
            ("sparkMemory", spark_memory),
        ];
        for (name, function) in own.into_iter().chain(metering::FUNCTIONS) {
            root.add_function(name, Box::new(function) as BoxedFunction)?;
        }
        Ok(Self { env, root })
    }

    pub fn parser(&self) -> Parser {
        self.env.parser().enable_optional_syntax(true).enable_ident_escape_syntax(true)
    }

    pub fn context<'v>(&self) -> Context<'_, 'v> {
        self.root.new_inner_scope()
    }
}

/// A call's arguments, of which the first may stand before the dot. An optional stands for what it holds.
fn arguments<'b, 'v, const N: usize>(
    call: &mut FunctionContext<'b, 'v>,
) -> Result<[CowVal<'b, 'v>; N], ExecutionError> {
    let all: Vec<_> = call.this.take().into_iter().chain(call.args.drain(..)).map(unwrapped).collect();
    all.try_into().map_err(|all: Vec<_>| ExecutionError::invalid_argument_count(N, all.len()))
}

fn of_kind<'b, 'v>(kind: Kind, name: &str, value: &'b (dyn Val + 'v)) -> Result<&'b (dyn Val + 'v), ExecutionError> {
    if is(kind, value) { Ok(value) } else { Err(wrong_type(value, name)) }
}

/// `status.condition('Ready')` is `'True'`, `'False'` or `'Unknown'`, or `''` without such a condition.
fn condition<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [holder, name] = arguments(call)?;
    let name = text(&*name).ok_or_else(|| wrong_type(&*name, "string"))?;
    let conditions = match holder.get_type().kind() {
        Kind::List => Some(CowVal::Borrowed(&*holder)),
        Kind::NullType => None,
        _ => member(of_kind(Kind::Map, "map or list", &*holder)?, "conditions"),
    };
    let mut conditions = conditions.iter().flat_map(|conditions| elements(&**conditions));
    let found =
        conditions.find(|condition| member(*condition, "type").is_some_and(|found| text(&*found) == Some(name)));
    let state = found.and_then(|condition| member(condition, "status"));
    Ok(state.map_or(CowVal::owned(CelString::from("")), |state| state.into_owned().into()))
}

fn sum<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [terms] = arguments(call)?;
    let mut terms = elements(of_kind(Kind::List, "list", &*terms)?);
    let first = terms.next().map_or(Box::new(CelInt::from(0)) as _, Val::clone_as_boxed);
    let total = terms.try_fold(first, |sum, term| {
        let adder = sum.as_adder().ok_or_else(|| wrong_type(&*sum, "number"))?;
        metering::checked(adder.add(term)?).map(CowVal::into_owned)
    });
    Ok(total?.into())
}

/// The entries of several maps, of which a later one's win. An absent map has none.
fn merged<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [maps] = arguments(call)?;
    let mut merged = HashMap::new();
    let maps = elements(of_kind(Kind::List, "list", &*maps)?).map(|map| unwrapped(CowVal::Borrowed(map)));
    for map in maps.filter(|map| !is(Kind::NullType, &**map)) {
        for (key, value) in entries(of_kind(Kind::Map, "map", &*map)?) {
            merged.insert(CelMapKey::try_from(key.clone_as_boxed())?, value.into_owned());
        }
    }
    Ok(CowVal::owned(CelMap::from(merged)))
}

/// Several values, each laid over those before it. The second argument lists the ways in which to merge lists.
fn overlaid<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [layers, ways] = arguments(call)?;
    let ways: Vec<ListMerge> = serde_json::from_value(json(call, &*ways)?)
        .map_err(|_| call.error("its second argument must be a list of 'name', 'position' and 'append'"))?;
    let mut result = Value::Null;
    for layer in elements(of_kind(Kind::List, "list", &*layers)?) {
        overlay(&mut result, json(call, layer)?, &ways);
    }
    Ok(CowVal::Owned(from_json(result)))
}

fn json(call: &FunctionContext<'_, '_>, argument: &dyn Val) -> Result<Value, ExecutionError> {
    to_json(argument).map_err(|cause| call.error(cause))
}

/// Applies a shared rule, which reads JSON, to a function's argument.
fn reading<T>(
    call: &FunctionContext<'_, '_>,
    argument: &dyn Val,
    read: impl FnOnce(Field<'_>) -> crate::Result<T>,
) -> Result<T, ExecutionError> {
    Field::reading(&json(call, argument)?, read).map_err(|error| call.error(error.problem()))
}

fn count(total: &dyn Val) -> Result<i32, ExecutionError> {
    let total = whole(total).ok_or_else(|| wrong_type(total, "int"))?;
    Ok(i32::try_from(total.max(0)).unwrap_or(i32::MAX))
}

/// `quantity('1Ki')` is `1024.0`.
fn quantity<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [amount] = arguments(call)?;
    Ok(CowVal::owned(CelDouble::from(reading(call, &*amount, Quantity::read)?.as_f64())))
}

/// A whole number as it is, or a percentage of `total`, rounded up.
fn scaled<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [amount, total] = arguments(call)?;
    let (amount, total) = (reading(call, &*amount, Amount::read)?, count(&*total)?);
    Ok(CowVal::owned(CelInt::from(amount.map_or(0, |amount| amount.rounded_up(total)))))
}

/// The fewest replicas that a `rollingUpdate` keeps available.
fn rolling_floor<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [rolling_update, replicas] = arguments(call)?;
    let update = reading(call, &*rolling_update, |fields| RollingUpdate::ONE_BY_ONE.overridden_by(fields))?;
    Ok(CowVal::owned(CelInt::from(update.bounds(count(&*replicas)?).floor())))
}

/// The fewest replicas that must be available under `strategy`, which may be absent and takes what it lacks from `defaults`.
fn availability_floor<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [replicas, strategy, defaults] = arguments(call)?;
    let (strategy, defaults) = (json(call, &*strategy)?, json(call, &*defaults)?);
    let settings = [Document::of(&defaults), Document::of(&strategy)];
    let floor = rolling::availability_floor(count(&*replicas)?, &settings.each_ref().map(Document::root));
    Ok(CowVal::owned(CelInt::from(floor)))
}

/// Flink's memory size as a quantity. Its `m` and `g` are mebibytes and gibibytes.
fn flink_memory<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [size] = arguments(call)?;
    Ok(CowVal::owned(as_quantity(jvm_bytes(call, &*size, 1.0)?)))
}

/// What Spark requests for a driver or an executor: its heap, its overhead, and any memory outside the heap.
fn spark_memory<'b, 'v>(call: &mut FunctionContext<'b, 'v>) -> Outcome<'b, 'v> {
    let [pod, factor] = arguments(call)?;
    let overhead_factor = json(call, &*factor)?.as_f64().ok_or_else(|| wrong_type(&*factor, "double"))?;
    let size = |key| member(&*pod, key).map(|size| jvm_bytes(call, &*size, MEBIBYTE)).transpose();
    let heap = size("memory")?.unwrap_or(1024.0 * MEBIBYTE);
    let overhead = size("memoryOverhead")?.unwrap_or((heap * overhead_factor).max(384.0 * MEBIBYTE));
    let outside = size("offHeap")?.unwrap_or(0.0) + size("pyspark")?.unwrap_or(0.0);
    Ok(CowVal::owned(as_quantity(heap + overhead + outside)))
}

fn jvm_bytes(call: &FunctionContext<'_, '_>, size: &dyn Val, bare: f64) -> Result<f64, ExecutionError> {
    reading(call, size, |size| size.jvm_bytes(bare)?.ok_or_else(|| size.expected("a size")))
}

fn as_quantity(bytes: f64) -> CelString<'static> {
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
                    cel::Value::resolve(&tree, &library().unwrap().context()),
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
            "object.?status.condition('A') == 'False' && status.?next.condition('A') == ''",
            "status.conditions.condition('A') == 'False' && status.?conditions.condition('A') == 'False'",
            "merged([spec.?absent, optional.of({'a': 1}), {'b': 2}]) == {'a': 1, 'b': 2}",
            "quantity(sparkMemory(optional.of({'memory': '512m'}), 0.1)) == quantity('896Mi')",
            "overlaid([{'a': {'x': 1, 'y': 1}}, spec.?absent, {'a': {'y': 2}}], []) == {'a': {'x': 1, 'y': 2}}",
            "overlaid([[{'name': 'a', 'x': 1}], [{'name': 'b'}, {'name': 'a', 'y': 2}]], ['name']) == [{'name': 'a', 'x': 1, 'y': 2}, {'name': 'b'}]",
            "overlaid([[{'x': 1}], [{'y': 2}]], ['name']) == [{'y': 2}] && overlaid([[1], [2]], ['name', 'append']) == [1, 2]",
            "overlaid([[{'x': 1}, {'z': 1}], [{'y': 2}]], ['name', 'position']) == [{'x': 1, 'y': 2}, {'z': 1}]",
            "overlaid([{'n': 3}], []).n - 5 == -2 && overlaid([spec.?absent], []) == null",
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
