//! What `diff` prints of files, and how it exits.

use crate::command::{Folder, read};

const SCRIPT: &str =
    "{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: mine},
  spec: {target: {apiVersion: argoproj.io/v1alpha1, kind: Rollout},
  customizations: {replicaResource: {luaScript: x}, dependencyInterpretation: {luaScript: x}}}}";

#[test]
fn harm_that_only_a_script_holds_back_is_counted_and_fails_a_strict_diff() {
    let folder = Folder::new().with("fleet.yaml", read("examples/fleet.yaml")).with("script.yaml", SCRIPT);
    let said = folder.run("diff -f .").ok();
    assert!(said.contains("Harm, once ResourceInterpreterCustomization mine is removed"), "{said}");
    assert!(said.contains("Compared 1 object: 2 harms") && !said.contains("agrees"), "{said}");
    folder
        .run("diff -f . --kinds Rollout --strict")
        .fails(1, "it would not be safe to remove ResourceInterpreterCustomization mine");
}

#[test]
fn an_empty_list_is_an_empty_fleet_but_objects_without_bindings_are_a_mistake() {
    let folder = Folder::new();
    let said = folder.pipe("{apiVersion: v1, kind: List, items: []}", "diff -f - --strict").ok();
    assert!(said.contains("Compared 0 objects"), "{said}");
    folder.pipe(SCRIPT, "diff -f -").fails(1, "holds no bindings");
}
