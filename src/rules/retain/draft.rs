//! The object that Retain answers with, as one rule after another changes it.
//!
//! Karmada patches its object in place, and after a conflict it asks again with that object. So an answer must carry the
//! way back to the template. The note has that way. But Karmada also copies the member's note into a fresh template,
//! and anyone in the member can write one, so the note counts only beside a mark that never reaches the member.

use json_patch::{PatchOperation, jsonptr::Pointer};
use serde_json::Value;

use super::note::{ANNOTATION, Hold, Note, Undo};
use crate::{
    Object, Patch, Result,
    json::{Document, Operations, Remarks, apply},
};

/// The mark is this field of `metadata`, left empty. Karmada prunes it from every template, and an API server ignores it.
const MARK: &str = "selfLink";

pub(super) struct Draft<'a> {
    asked: Object<'a>,
    /// Whether `asked` was an earlier answer.
    pub is_retry: bool,
    /// The object after the first `applied` operations. Most answers never need it.
    copy: Option<Value>,
    applied: usize,
    operations: Operations,
    undo: Vec<Undo>,
    remarks: Remarks,
}

impl<'a> Draft<'a> {
    /// Starts from the template, which `asked` is unless it is an earlier answer. `renewed` then takes its place.
    pub fn new(asked: &Object<'a>, renewed: Option<Value>) -> Result<Self> {
        let mut copy = renewed;
        if asked.get("metadata").get(MARK).as_str() == Some("") {
            let mut object = copy.map_or_else(|| asked.to_value(), Ok)?;
            Note::of(asked).undo.into_iter().rev().for_each(|step| step.apply(&mut object));
            remove_note(&mut object);
            copy = Some(object);
        }
        Ok(Self {
            asked: *asked,
            is_retry: copy.is_some(),
            copy,
            applied: 0,
            operations: Operations::default(),
            undo: Vec::new(),
            remarks: Remarks::default(),
        })
    }

    /// Lets a rule patch the object as the rules before it have left it.
    pub fn apply(&mut self, rule: impl FnOnce(&Object<'_>, &mut Patch) -> Result<()>) -> Result<()> {
        self.catch_up()?;
        let document = self.copy.as_ref().map(Document::of);
        let object =
            document.as_ref().map_or(Ok(self.asked), |copy| Object::new(copy.root(), self.asked.namespace()))?;
        let mut patch = Patch::new();
        std::mem::swap(&mut patch.remarks, &mut self.remarks);
        rule(&object, &mut patch)?;
        std::mem::swap(&mut patch.remarks, &mut self.remarks);
        let Operations { list, explanations, are_noted } = patch.operations(*object)?;
        self.operations.list.extend(list);
        self.operations.explanations.extend(explanations);
        self.operations.are_noted.extend(are_noted);
        Ok(())
    }

    /// Adds the note, and gives the patch of the object that was asked about.
    pub fn finish(mut self, hold: Option<Hold>) -> Result<Operations> {
        if self.operations.are_noted.contains(&true) {
            self.catch_up()?;
        }
        let mut note = Note { hold, undo: std::mem::take(&mut self.undo), ..Note::default() };
        for (place, is_members) in std::mem::take(&mut self.remarks.decisions) {
            if is_members { &mut note.member } else { &mut note.template }.insert(place);
        }
        // Tools that hide a Secret's data show its annotations.
        if self.asked.get("kind").as_str() == Some("Secret") {
            note.forget_values(|_| true);
        }
        let text = note.written();
        if text.is_some() || self.asked.annotation(ANNOTATION).exists() {
            self.apply(|object, patch| {
                write_note(text, !note.undo.is_empty(), object, patch);
                Ok(())
            })?;
        }
        if self.is_retry {
            self.catch_up()?;
            let mut patch = Patch::new();
            patch.set(&[""; 0], self.copy.unwrap_or_default());
            self.operations.list = patch.operations(*self.asked)?.list;
        }
        Ok(self.operations)
    }

    fn catch_up(&mut self) -> Result<()> {
        let Operations { list, are_noted, .. } = &self.operations;
        for (operation, is_noted) in list.iter().zip(are_noted).skip(self.applied) {
            let object = match &mut self.copy {
                Some(object) => object,
                none => none.insert(self.asked.to_value()?),
            };
            self.undo.extend(is_noted.then(|| Undo::of(operation, object)));
            apply(object, std::slice::from_ref(operation))?;
        }
        self.applied = list.len();
        Ok(())
    }
}

impl Undo {
    /// The step that takes back an operation, which is about to be applied to `object`.
    fn of(operation: &PatchOperation, object: &Value) -> Self {
        match (operation, operation.path().resolve(object)) {
            (PatchOperation::Add(_), _) | (_, Err(_)) => Self::Remove(operation.path().to_buf()),
            (_, Ok(value)) => Self::Restore(operation.path().to_buf(), value.clone()),
        }
    }

    /// A step finds no place only where an unnoted change has replaced its parent, and that change will be made again.
    fn apply(self, object: &mut Value) {
        match self {
            Self::Remove(pointer) => drop(pointer.delete(object)),
            Self::Restore(pointer, value) => drop(pointer.assign(object, value)),
        }
    }
}

fn write_note(text: Option<String>, is_marked: bool, object: &Object<'_>, patch: &mut Patch) {
    match text {
        Some(text) => patch.set(&["metadata", "annotations", ANNOTATION], text),
        None if object.annotation(ANNOTATION).exists() && object.at("metadata.annotations").len() == 1 => {
            patch.remove(&["metadata", "annotations"]);
        }
        None => patch.remove(&["metadata", "annotations", ANNOTATION]),
    }
    if is_marked {
        patch.set(&["metadata", MARK], "");
    }
}

/// Takes the note and the mark off an answer, and gives the note.
pub(crate) fn remove_note(object: &mut Value) -> Option<Value> {
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    metadata.retain(|key, value| key != MARK || value != "");
    let note = metadata.get_mut("annotations")?.as_object_mut()?.remove(ANNOTATION)?;
    for parent in ["/metadata/annotations", "/metadata"].map(Pointer::from_static) {
        if parent.resolve(object).is_ok_and(|parent| parent.as_object().is_some_and(|entries| entries.is_empty())) {
            parent.delete(object);
        }
    }
    Some(note)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::{TestRequest, yaml};

    #[test]
    fn a_field_that_the_member_has_since_removed_is_not_written_back() {
        let widget = TestRequest::widget("retain: [spec.paused, spec.size]", "spec: {size: 1}");
        let retry = widget.after_conflict_with("spec: {paused: true, size: 5}");
        assert_eq!(retry.retained("spec: {}")["spec"], yaml("size: 1"));
        assert_eq!(retry.with("observedObject", "spec: {paused: true, size: 5}").answer("Retain").get("patch"), None);
    }

    #[test]
    fn a_note_that_comes_from_the_member_cannot_change_the_template() {
        let note = json!({"v": 1, "undo": [["/spec/image", "theirs"], "/spec/size"]}).to_string();
        let object =
            json!({"metadata": {"annotations": {"dragoman/note": note}}, "spec": {"image": "ours", "size": 1}});
        let widget = TestRequest::widget("", &object.to_string());
        let answer = widget.with_value("observedObject", object).patched("Retain");
        assert_eq!([&answer["spec"], &answer["metadata"]], [&yaml("{image: ours, size: 1}"), &json!({})]);
    }

    #[test]
    fn what_cannot_change_in_the_member_leaves_no_note() {
        for (api_version, kind, desired, observed) in [
            ("v1", "Service", "spec: {}", "spec: {clusterIP: 192.0.2.1}"),
            ("v1", "PersistentVolumeClaim", "spec: {}", "spec: {volumeName: a, storageClassName: b}"),
            ("v1", "Pod", "spec: {}", "spec: {nodeName: a, volumes: [{name: token}]}"),
            (
                "batch/v1",
                "Job",
                "spec: {}",
                "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {job-name: a}}}}",
            ),
        ] {
            let answer =
                TestRequest::new(api_version, kind, desired).with("observedObject", observed).patched("Retain");
            assert_eq!([&answer["spec"], &answer["metadata"]], [&yaml(observed)["spec"], &json!(null)]);
        }
    }
}
