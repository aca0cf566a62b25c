//! Files that follow from the program. `UPDATE_GOLDEN=1 cargo test` rewrites them.

use std::fmt::Write;

use crate::{
    command::{Folder, assert_golden, read, run},
    support::make_certificates,
};

const NOTICE: &str = "<!-- Generated: `UPDATE_GOLDEN=1 cargo test` rewrites this page. -->";

#[test]
fn the_cli_reference_is_the_parsers_help() {
    let mut page = format!("# Commands\n\n{NOTICE}\n");
    let mut commands = vec!["dragoman".to_owned()];
    while let Some(command) = commands.pop() {
        let help = run(&format!("{} --help", command.trim_start_matches("dragoman"))).ok();
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names: Vec<_> = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name))
            .collect();
        commands.extend(names.iter().rev().map(|name| format!("{command} {name}")));
        let help: Vec<_> = help.lines().map(str::trim_end).collect();
        write!(page, "\n## {command}\n\n```text\n{}\n```\n", help.join("\n")).unwrap();
    }
    assert_golden("docs/cli.md", &page);
}

#[test]
fn the_kind_tables_are_the_registrys() {
    let operations = [
        "InterpretReplica",
        "InterpretComponent",
        "ReviseReplica",
        "Retain",
        "AggregateStatus",
        "InterpretStatus",
        "InterpretHealth",
        "InterpretDependency",
    ];
    let kinds = run("kinds -o json").json();
    let mut page = format!(
        "# Kinds\n\n{NOTICE}\n\n`dragoman register` leaves out the kinds marked * unless it is given `--all` or their names.\n"
    );
    for (title, source) in [("Native kinds", "native"), ("Custom kinds", "built-in")] {
        let heads = operations.map(|operation| {
            operation
                .trim_start_matches("Interpret")
                .replace("ReviseReplica", "Revise")
                .replace("AggregateStatus", "Aggregate")
        });
        write!(
            page,
            "\n## {title}\n\n| Kind | Group | Versions | {} |\n|---|---|---|{}\n",
            heads.join(" | "),
            ":-:|".repeat(8)
        )
        .unwrap();
        for kind in kinds.as_array().unwrap().iter().filter(|kind| kind["source"].as_str().unwrap().starts_with(source))
        {
            let marks = operations.map(|operation| {
                if kind["operations"].as_array().unwrap().contains(&operation.into()) { "✓" } else { "" }
            });
            let versions: Vec<_> =
                kind["versions"].as_array().unwrap().iter().map(|version| version.as_str().unwrap()).collect();
            let [name, group] = ["kind", "group"].map(|key| kind[key].as_str().unwrap());
            let star = if kind["registeredByDefault"] == true { "" } else { " *" };
            writeln!(page, "| {name}{star} | {group} | {} | {} |", versions.join(", "), marks.join(" | ")).unwrap();
        }
    }
    assert_golden("docs/kinds.md", &page);
}

#[test]
fn the_example_registration_is_what_register_prints() {
    let folder = Folder::new();
    make_certificates(&folder.path(""));
    let command = "register --service dragoman-system/dragoman --ca-file ca.crt";
    let mut example = format!(
        "# To read, and not to apply. It is what this prints, but for the caBundle, which holds your own CA:\n#   dragoman {command}\n"
    );
    example.extend(folder.run(command).ok().split_inclusive('\n').filter(|line| !line.contains("caBundle")));
    assert_golden("manifests/registration.example.yaml", &example);
}

#[test]
fn the_output_shown_in_the_docs_is_real() {
    for page in ["README.md", "docs/deploy.md", "docs/keeping.md", "docs/plan.md", "docs/profiles.md"] {
        let text = read(page);
        let mut pieces = text.split("```console\n$ dragoman ");
        let mut fresh = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (command, rest) = piece.split_once('\n').unwrap();
            write!(
                fresh,
                "```console\n$ dragoman {command}\n{}```{}",
                run(command).ok(),
                rest.split_once("```").unwrap().1
            )
            .unwrap();
        }
        assert!(fresh.contains("```console"), "{page} shows no output");
        assert_golden(page, &fresh);
    }
}
