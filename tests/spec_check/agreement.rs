//! `spec-tasks` and `spec-check` have one view of a list.

use std::collections::BTreeSet;

use serde_json::Value;

use super::spec_kit;
use crate::util::pick;

const IDS: &[&str] = &["T001", "T002", "T003", "T004", "T005", "T006", "t002", "T007", "T008"];
const OPENINGS: &[&str] =
    &["- [ ] ", "- [ ] ", "- [ ] ", "* [ ] ", "  - [ ] ", "1. [ ] ", "> - [ ] "];
#[rustfmt::skip]
const OTHER_LINES: &[&str] = &[
    "", "## Cart", "## Progress log", "## Order entry", "Phase 2\n---", "Some words.", "---",
    "```\n- [ ] T001 An example (FR-001)\n```", "<!-- - [ ] T002 Hidden (FR-001) -->",
];

/// A list in which all tasks are open, and cite FR-001.
fn list(rng: &mut fastrand::Rng) -> String {
    let mut list = "# Tasks\n\n- [ ] T001 First (FR-001)\n".to_owned();
    for number in 0..rng.usize(2..12) {
        let (opening, id) = (pick(rng, OPENINGS), pick(rng, IDS));
        list += &match rng.u8(..8) {
            0..2 => pick(rng, OTHER_LINES).to_owned(),
            2..5 => format!("{opening}{id} Job {number} (FR-001) (depends on {})", pick(rng, IDS)),
            5 => format!("{opening}Job {number} (FR-001)"),
            _ => format!("{opening}{id} Job {number} (FR-001)"),
        };
        list += "\n";
    }
    list
}

fn rows<'v>(record: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> {
    record[key].as_array().into_iter().flatten()
}

#[test]
fn both_see_the_same_tasks_duplicates_unknown_dependencies_and_cycles() {
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(21), BTreeSet::new());
    for _ in 0..60 {
        let text = list(&mut rng);
        let dir = spec_kit("- **FR-001**: Rows are sorted\n", &text);
        let check = dir.sh("spec-check --list").json();
        let tasks = dir.json("spec-tasks --list");
        let findings = |rule| rows(&check, "FINDINGS").filter(move |found| found["RULE"] == rule);

        let names: Vec<_> =
            rows(&tasks, "ITEMS").map(|task| task.get("REF").unwrap_or(&task["ID"])).collect();
        assert_eq!(Vec::from_iter(rows(&check["REQUIREMENTS"][0], "TASKS")), names, "{text}");

        for (rule, words) in [("unknown-id", "which is no task"), ("cycle", "a cycle")] {
            let warnings = rows(&tasks, "WARNINGS").filter_map(Value::as_str);
            let warned: BTreeSet<_> = warnings
                .filter(|warning| warning.contains(words))
                .filter_map(|warning| {
                    warning.split_once("line ")?.1.split(':').next()?.parse().ok()
                })
                .collect();
            let found = BTreeSet::from_iter(findings(rule).filter_map(|f| f["LINE"].as_u64()));
            assert_eq!(found, warned, "{rule}\n{text}");
            seen.extend(found.first().map(|_| rule));
        }

        let repeated: BTreeSet<_> = findings("duplicate-id")
            .filter_map(|found| found["MESSAGE"].as_str()?.split(' ').nth(1))
            .map(str::to_uppercase)
            .collect();
        let id = pick(&mut rng, IDS).to_uppercase();
        let id = repeated.first().filter(|_| rng.bool()).unwrap_or(&id);
        let is_refused =
            dir.sh(&format!("spec-tasks --done {id}")).stderr.contains("several tasks");
        assert_eq!(repeated.contains(id), is_refused, "{id}\n{text}");
        seen.insert(if is_refused { "duplicate-id" } else { "one task" });
    }
    assert_eq!(seen.len(), 4, "the lists had only {seen:?}");
}
