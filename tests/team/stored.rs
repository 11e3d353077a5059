//! The claims file as a stored format.

use serde_json::json;

use super::{LIST, worktrees};
use crate::util::{column, saved_forms, source, utf16, warns};

const FILE: &str = ".spec-tools/claims.json";

fn fixture(name: &str) -> String {
    std::fs::read_to_string(source("tests/fixtures/claims-v1").join(name)).unwrap()
}

#[test]
fn version_1_is_read() {
    let dir = worktrees(&fixture("tasks.md"), &[]);
    for form in saved_forms(&fixture("claims.json")) {
        let record = dir.write(FILE, form).json("spec-tasks --claims");
        let claims = &record["CLAIMS"];
        assert_eq!(column(claims, "ID"), json!(["T001", "T002", null]));
        assert_eq!(column(claims, "LINE"), json!([1, 2, 5]));
        assert_eq!(column(claims, "AGENT"), json!(["ann", "bob", "dee"]));
        assert_eq!(column(claims, "FINISHED"), json!([false, true, false]));
        assert_eq!(claims[0]["SINCE"], "2026-03-01T14:25:00.000000Z");
        assert_eq!(column(&record["NEXT"], "LINE"), json!([3, 4]));
    }
}

#[test]
fn version_1_is_written() {
    let dir = worktrees(LIST, &[]);
    dir.json("spec-tasks --claim ann");
    let stored = dir.read(FILE);
    let since = stored.split_once("\"since\":").unwrap().1.split(',').next().unwrap();
    let first = fixture("claims.json").lines().take(2).collect::<Vec<_>>().join("\n");
    let expected = first.replace("\"turn\":2", "\"turn\":1").replace("1772375100", since);
    let expected = expected.trim_end_matches([',', '}']);
    assert_eq!(stored, format!("{expected},\"words\":\"Draw in src/draw.rs\"}}\n]}}\n"));
}

#[test]
fn the_optional_keys_are_read_and_kept() {
    let fixture = |name| crate::manual::read(&format!("tests/fixtures/claims-optional-v1/{name}"));
    let dir = worktrees(&fixture("tasks.md"), &[]);
    dir.write(FILE, fixture("claims.json"));
    assert_eq!(dir.out("spec-tasks --claims -r CLAIMS.ID"), "T002");
    assert_eq!(dir.out("spec-tasks --claim eve -r TASK.ID"), "T001");
    let stored = dir.read(FILE);
    assert!(
        fixture("claims.json").lines().all(|line| stored.contains(line.trim_end_matches(','))),
        "{stored}"
    );
}

#[test]
fn a_damaged_or_newer_file_is_kept_and_stops_claims_but_not_counts() {
    let good = fixture("claims.json");
    let dir = worktrees(LIST, &["ann"]);
    for (content, words) in [
        (vec![], "is damaged"),
        (good[..100].into(), "is damaged"),
        (utf16(&good), "is damaged"),
        ("[]".into(), "is damaged"),
        (r#"{"claims":[]}"#.into(), "\"version\""),
        (r#"{"version":1,"claims":[7]}"#.into(), "\"list\""),
        (good.replace("\"held\"", "\"lent\"").into(), "\"state\""),
        (good.replace("1772375100", "99999999999999999").into(), "\"since\""),
        (r#"{"version":2}"#.into(), "upgrade"),
    ] {
        dir.write(FILE, content);
        for options in ["", "--claims", "--all", "-C ../ann"] {
            assert!(warns(&dir.json(&format!("spec-tasks {options}")), &dir.path(FILE)));
        }
        for options in ["--claim bob", "--release ann", "--done T001", "-C ../ann --claim bob"] {
            dir.refuses(&format!("spec-tasks {options}"), 2, &dir.path(FILE));
        }
        dir.refuses("spec-tasks --claim bob", 2, words);
    }
}
