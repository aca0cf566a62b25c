//! What is unreadable in one member's status must not freeze the status of all.

use serde_json::{Value, json};

use crate::{
    Error, Field, Member, Result,
    json::{Document, Path},
};

const ITEMS: &str = "aggregatedStatus";

/// A member with more unreadable fields than this counts as not having reported at all.
const MAX_UNREAD_FIELDS: usize = 16;

/// A field of a member's status that was taken as not reported.
#[derive(Clone, Debug)]
pub(crate) struct Unread {
    pub cluster: String,
    /// The field, and what is wrong with it.
    pub cause: String,
}

/// Calls `aggregate` with the members that `items` lists, without the fields that it fails on.
///
/// Only the handler knows what it reads, so its errors say what to leave out. Handlers are pure and can be asked again.
pub(crate) fn aggregate<T>(
    items: Field<'_>,
    aggregate: impl Fn(&[Member<'_>]) -> Result<T>,
) -> Result<(T, Vec<Unread>)> {
    let attempt = |items: Field<'_>| aggregate(&items.items()?.map(Member::new).collect::<Result<Vec<_>>>()?);
    match attempt(items) {
        Err(error) if Culprit::of(&error).is_some() => {}
        result => return result.map(|status| (status, Vec::new())),
    }

    let mut unread = Vec::new();
    let mut settle = |request: &mut Value| {
        let mut tries = 0;
        loop {
            let error = match attempt(Document::of(request).root().get(ITEMS)) {
                Ok(status) => return Ok(status),
                Err(error) => error,
            };
            tries += 1;
            let left_out =
                Culprit::of(&error).and_then(|culprit| culprit.leave_out(request, tries > MAX_UNREAD_FIELDS));
            unread.push(left_out.ok_or(error)?);
        }
    };
    // Clean each member's status on its own first. To retry the whole list for each fault would take quadratic time.
    let mut readable = Vec::new();
    for item in items.items()? {
        let mut alone = json!({ITEMS: [item.to_value()?]});
        // An error that is not about this member's status can be ignored here, since the last call repeats it.
        let _ = settle(&mut alone);
        readable.extend(alone.pointer_mut(&format!("/{ITEMS}/0")).map(Value::take));
    }
    let status = settle(&mut Value::from_iter([(ITEMS, readable)]))?;
    Ok((status, unread))
}

/// A field in one member's status that an error names.
struct Culprit<'a> {
    member: usize,
    /// It starts at `status`.
    path: Path,
    problem: &'a str,
}

impl<'a> Culprit<'a> {
    fn of(error: &'a Error) -> Option<Self> {
        let (Error::Field { problem, .. }, Some(path)) = (error, error.path()) else { return None };
        let [ITEMS, member, "status", ..] = path.keys()?[..] else { return None };
        Some(Self { member: member.parse().ok()?, path: path.steps().get(2..)?.to_vec().into(), problem })
    }

    /// Removes the field from the request, or else the member's whole status. Gives nothing if neither is there.
    fn leave_out(self, request: &mut Value, whole_status: bool) -> Option<Unread> {
        let item = request.get_mut(ITEMS)?.get_mut(self.member)?;
        let cluster = item.get("clusterName").and_then(Value::as_str).unwrap_or_default().to_owned();
        if whole_status || self.path.remove(item).is_none() {
            item.as_object_mut()?.remove("status")?;
        }
        Some(Unread { cluster, cause: format!("{}: {}", self.path, self.problem) })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn only_the_unreadable_field_of_only_that_member_is_left_out() {
        let widget = TestRequest::widget("status: {sum: [a, b, pools.*.ready], latest: at}", "{}");
        let sound = "{a: 1, b: 1, at: '2026-01-01T00:00:00Z', pools: [{name: p, ready: 1}]}";
        let odd = "{a: 2, b: lots, at: noon, conditions: {}, pools: [{name: p, ready: true}, {name: q, ready: 5}]}";
        assert_eq!(
            widget.aggregated(&[odd, sound, "7"]),
            yaml("{a: 3, b: 1, at: '2026-01-01T00:00:00Z', pools: [{name: p, ready: 1}, {name: q, ready: 5}]}")
        );
    }

    #[test]
    fn a_value_of_another_shape_than_the_stored_one_or_the_majority_is_the_unreadable_one() {
        let widget = TestRequest::widget("status: {sum: [a, b], count: c}", "status: {b: {x: 0}}");
        let status = widget.aggregated(&["{a: {}, b: {x: 1}, c: '1'}", "{a: 2, b: 1, c: 2}"]);
        assert_eq!(status, yaml("{a: 2, b: {x: 1}, c: 2}"));
    }

    #[test]
    fn a_member_with_too_many_faults_counts_as_silent() {
        let junk = format!("{{a: 5, conditions: [{}]}}", "1,".repeat(100));
        assert_eq!(TestRequest::widget("status: {sum: a}", "{}").aggregated(&[&junk, "a: 1"]), yaml("a: 1"));
    }

    #[test]
    fn a_kinds_own_code_is_covered_too() {
        let members = ["{active: 1, startTime: soon}", "{active: 2, startTime: '2026-01-01T00:00:00Z'}"];
        let status = TestRequest::new("batch/v1", "Job", "{}").aggregated(&members);
        assert_eq!(status, yaml("{active: 3, startTime: '2026-01-01T00:00:00Z'}"));
    }

    #[test]
    fn a_fault_in_the_template_still_fails_the_request() {
        let job = TestRequest::new("batch/v1", "Job", "spec: {completions: all}").members(&["startTime: soon"]);
        assert!(job.refusal("AggregateStatus").starts_with("spec.completions: "));
    }
}
