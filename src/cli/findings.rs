//! Showing what a change of answers would do: the worst first, and like findings together.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::screen::{BAD, DIM, PLAIN, Screen, WARNING};
use crate::tools::fleet::{Consequence, Finding, Findings};

pub(super) fn show(findings: &Findings, screen: &mut Screen) {
    for consequence in [Consequence::Standing].into_iter().chain(Consequence::ALL).collect::<BTreeSet<_>>() {
        let found = findings.of(consequence);
        if !found.is_empty() {
            screen.heading(names(consequence).0);
            show_groups(&found, screen);
        }
    }
    for held_back in
        findings.shadowed().chunk_by(|a, b| (&a.shadowed_by, a.consequence) == (&b.shadowed_by, b.consequence))
    {
        if let Some(Finding { shadowed_by: Some(interpreter), consequence, .. }) = held_back.first() {
            screen.heading(format_args!("{}, once {interpreter} is removed", names(*consequence).0));
            show_groups(held_back, screen);
        }
    }
}

pub(super) fn data(findings: &Findings, not_compared: &str) -> Value {
    let lists = Consequence::ALL.map(|consequence| (names(consequence).1, json!(findings.of(consequence))));
    let rest = [
        ("shadowed", json!(findings.shadowed())),
        ("compared", findings.compared.into()),
        ("notCompared", not_compared.into()),
    ];
    lists.into_iter().chain(rest).collect()
}

/// Its heading, and its key for programs.
fn names(consequence: Consequence) -> (&'static str, &'static str) {
    match consequence {
        Consequence::Harm => ("Harm", "harm"),
        Consequence::Unread => ("Not read", "unread"),
        Consequence::Standing => ("Harmed already, whether or not this goes ahead", "standing"),
        Consequence::Change => ("Changes", "changes"),
        Consequence::Gap => ("Gaps", "gaps"),
        Consequence::Unknown => ("Not known", "unknown"),
    }
}

fn show_groups(findings: &[&Finding], screen: &mut Screen) {
    for group in findings.chunk_by(|a, b| (a.kind(), &a.summary) == (b.kind(), &b.summary)) {
        let Some(first) = group.first() else { continue };
        let (style, shown) = match first.consequence {
            Consequence::Harm => (BAD, usize::MAX),
            Consequence::Unread | Consequence::Standing => (WARNING, 5),
            Consequence::Change | Consequence::Gap | Consequence::Unknown => (PLAIN, 5),
        };
        let subject = match (first.kind(), group.len()) {
            (None, _) => String::new(),
            (Some(kind), 1) => format!("{kind}: "),
            (Some(kind), count) => format!("{kind}, {count} times: "),
        };
        screen.line(style, format_args!("  {subject}{}", first.summary));
        for finding in group.iter().take(shown) {
            let parts = finding.object.iter().map(|object| object.namespaced_name()).chain([finding.detail.clone()]);
            let line = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
            if !line.is_empty() {
                screen.line(PLAIN, format_args!("    {line}"));
            }
        }
        if group.len() > shown {
            screen.line(DIM, format_args!("    and {} more", group.len() - shown));
        }
    }
}
