//! Files that follow from the program. `UPDATE_GOLDEN=1 cargo test` rewrites them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use serde_json::Value;

use crate::{
    command::{Folder, assert_golden, read, run},
    support::make_certificates,
};

const NOTICE: &str = "<!-- Generated: `UPDATE_GOLDEN=1 cargo test` rewrites this page. -->";

#[test]
fn the_cli_reference_is_the_parsers_help() {
    let mut page = format!("# Commands\n\n{NOTICE}\n");
    let mut described = BTreeSet::new();
    let mut commands = vec!["dragoman".to_owned()];
    while let Some(command) = commands.pop() {
        let help = run(&format!("{} --help", command.trim_start_matches("dragoman"))).ok();
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names: Vec<_> = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name))
            .collect();
        commands.extend(names.iter().rev().map(|name| format!("{command} {name}")));
        page += &section(&command, &help, &mut described);
    }
    assert_golden("docs/cli.md", &page);
}

/// A command's help, in which a flag that an earlier command has described is only named.
fn section(command: &str, help: &str, described: &mut BTreeSet<String>) -> String {
    let lines: Vec<_> = help.lines().map(str::trim_end).collect();
    let (mut shown, mut repeated) = (Vec::new(), Vec::new());
    // clap indents the rest of a flag's description by ten spaces or more.
    for entry in lines.chunk_by(|_, next| next.starts_with(&" ".repeat(10))) {
        let words: Vec<_> = entry.iter().flat_map(|line| line.split_whitespace()).collect();
        let flag = words.iter().take_while(|word| word.starts_with('-')).last();
        match flag {
            Some(flag) if *flag != "--help" && !described.insert(words.join(" ")) => repeated.push(format!("`{flag}`")),
            _ => shown.extend_from_slice(entry),
        }
    }
    let mut section = format!("\n## {command}\n\n```text\n{}\n```\n", shown.join("\n"));
    if !repeated.is_empty() {
        writeln!(section, "\nIt also takes these flags, as described above: {}.", repeated.join(", ")).unwrap();
    }
    section
}

#[test]
fn each_kind_is_named_once_in_the_manual_with_what_the_registry_offers() {
    let kinds = run("kinds -o json").json();
    let name = |kind: &Value| format!("{}.{}", kind["kind"].as_str().unwrap(), kind["group"].as_str().unwrap());
    let kinds = kinds.as_array().unwrap().iter();
    let mut unnamed: BTreeMap<_, _> =
        kinds.map(|kind| (name(kind).trim_end_matches('.').to_owned(), offer(kind))).collect();
    let mut page = String::new();
    for line in read("docs/kinds.md").lines() {
        let Some((names, _)) = line.strip_prefix("- `").and_then(|line| line.split_once("`:")) else {
            writeln!(page, "{line}").unwrap();
            continue;
        };
        let offers = names
            .split("`, `")
            .map(|name| unnamed.remove(name).unwrap_or_else(|| panic!("{name} is unknown, or named twice")));
        let offers: BTreeSet<_> = offers.collect();
        assert_eq!(offers.len(), 1, "{names} differ, so give each its own line");
        writeln!(page, "- `{names}`: {}", offers.first().unwrap()).unwrap();
    }
    assert_eq!(unnamed, BTreeMap::new(), "these have no section");
    assert_golden("docs/kinds.md", &page);
}

/// Such as `v1, opt-in; retain, status`.
fn offer(kind: &Value) -> String {
    let texts = |key: &str| kind[key].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect::<Vec<_>>();
    let (mut versions, operations) = (texts("versions"), texts("operations"));
    versions.extend((kind["registeredByDefault"] == false).then_some("opt-in"));
    let has_both = operations.contains(&"AggregateStatus") && operations.contains(&"InterpretStatus");
    let short = operations.iter().filter_map(|operation| match *operation {
        "AggregateStatus" if has_both => None,
        "AggregateStatus" | "InterpretStatus" if !has_both => Some(format!("{operation} alone")),
        "ReviseReplica" => Some("revise".to_owned()),
        other => Some(other.trim_start_matches("Interpret").to_lowercase()),
    });
    format!("{}; {}", versions.join(", "), short.collect::<Vec<_>>().join(", "))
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
