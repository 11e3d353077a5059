use serde_json::json;

use crate::util::{Dir, column, saved_forms, utf16, warns};

const POINTER: &str = ".specify/feature.json";

fn chosen(dir: &Dir, line: &str) -> String {
    let record = dir.json(line);
    format!(
        "{} {}",
        record["FEATURE_ID"].as_str().unwrap(),
        record["FEATURE_SOURCE"].as_str().unwrap()
    )
}

#[test]
fn the_feature_goes_by_precedence() {
    let dir = Dir::project(&[
        "specs/001-a/",
        "specs/002-b/",
        "specs/003-c/",
        "specs/archive/009-old/",
        "else/where/",
    ]);
    assert_eq!(chosen(&dir, "spec-docs"), "003-c latest");
    for form in saved_forms("{\n\"feature_directory\": \"specs\\\\002-b\\\\\"\n}\n") {
        assert_eq!(chosen(dir.write(POINTER, form), "spec-docs"), "002-b pointer");
    }
    let before = dir.snapshot();
    for (line, expected) in [
        ("SPECIFY_FEATURE=001-a spec-docs", "001-a env"),
        (
            "cd specs && SPECIFY_FEATURE=001-a SPECIFY_FEATURE_DIRECTORY=else/where spec-docs",
            "where env",
        ),
        (r#"echo '{"FEATURE_ID":"003-c"}' | SPECIFY_FEATURE=001-a spec-docs -"#, "003-c record"),
        ("spec-docs 1 | spec-docs -", "001-a record"),
        ("spec-docs 1 | spec-docs - c", "003-c argument"),
        ("echo 9 | spec-docs -", "009-old argument"),
        ("spec-docs archive/009-old", "009-old argument"),
        ("cd specs/001-a && spec-docs .", "001-a argument"),
    ] {
        assert_eq!(chosen(&dir, line), expected, "{line}");
    }
    assert_eq!(
        dir.out("SPECIFY_FEATURE=001-a spec-docs -r IMPL_PLAN"),
        dir.path("specs/001-a/plan.md")
    );
    assert!(warns(&dir.json("SPECIFY_FEATURE=main spec-docs"), "matches no feature"));
    assert!(before == dir.snapshot());
    dir.json("spec-docs a --select");
    assert_eq!(chosen(&dir, "spec-docs"), "001-a pointer");
}

#[test]
fn a_choice_never_falls_through() {
    let dir = Dir::project(&["specs/001-a/", "specs/001-b/"]);
    dir.refuses("spec-docs 001", 2, "001-a, 001-b");
    dir.refuses("spec-docs", 2, "001-a, 001-b");
    dir.refuses("spec-docs zzz", 1, "001-a");
    dir.refuses("SPECIFY_FEATURE=main spec-docs", 1, "SPECIFY_FEATURE");
    dir.write(POINTER, r#"{"feature_directory":"specs/005-gone"}"#).refuses(
        "spec-docs",
        1,
        "005-gone",
    );
    dir.write(POINTER, "{\"feature_dir").refuses("spec-docs", 2, "feature.json: not valid JSON");
    dir.refuses("spec-docs a --select", 2, "mend or delete it");
    Dir::project(&[]).refuses("spec-docs", 1, "spec-next-id --create");
}

#[test]
fn the_latest_is_the_latest_date_or_else_the_highest_number() {
    let dir = Dir::project(&["specs/2026-03-02-b/", "specs/20260301-142500-a/"]);
    assert_eq!(chosen(&dir, "spec-docs"), "2026-03-02-b latest");
    let record = dir.make(&["specs/001-c/"]).json("spec-docs");
    assert!(record["FEATURE_ID"] == "2026-03-02-b" && warns(&record, "both numbers and dates"));
}

#[test]
fn a_branch_selects_its_feature_unless_a_pointer_does() {
    let dir = Dir::project(&["specs/001-a/", "specs/002-b/"]);
    let record = dir.git_init().json("git switch -q -c feature/001-a && spec-docs");
    assert_eq!([&record["BRANCH"], &record["FEATURE_SOURCE"]], ["001-a", "branch"]);
    let record = dir.json("spec-docs 2 --select >/dev/null && spec-docs");
    assert!(record["BRANCH"] == "002-b" && warns(&record, "001-a"));
    assert!(dir.json("spec-docs 2")["WARNINGS"].is_null());
}

#[test]
fn all_lists_what_is_a_feature() {
    let dir = Dir::project(&[
        "specs/SPEC-1a2b3c4d/spec.md",
        "specs/album_cleanup/plan.md",
        "specs/1000-b/",
        "specs/999-a/",
        "specs/README.md",
        "specs/007-notes.md",
        "specs/archive/002-c/",
    ]);
    let features = &dir.json("spec-docs --all")["FEATURES"];
    assert_eq!(
        column(features, "FEATURE_ID"),
        json!(["SPEC-1a2b3c4d", "album_cleanup", "999-a", "1000-b", "002-c"])
    );
    assert_eq!(
        features[0],
        json!({"FEATURE_ID": "SPEC-1a2b3c4d", "FEATURE_DIR": dir.path("specs/SPEC-1a2b3c4d"), "AVAILABLE_DOCS": ["spec.md"], "NEXT_DOC": "plan.md", "STAGE": "plan"})
    );
}

#[test]
fn documents_are_listed_in_order() {
    let dir = Dir::project(&[]);
    for doc in [
        "z.md",
        "api/x",
        "contracts/api.yaml",
        "empty/",
        ".hidden",
        "research.md",
        "tasks.md",
        "spec.md",
        "plan.md",
    ] {
        dir.make(&[&format!("specs/001-a/{doc}")]);
    }
    let record =
        dir.json("spec-docs --include-tasks --require spec,plan.md,contracts,contracts/api.yaml");
    assert_eq!(
        record["AVAILABLE_DOCS"],
        json!(["spec.md", "plan.md", "tasks.md", "research.md", "contracts/", "api/", "z.md"])
    );
    assert_eq!([&record["NEXT_DOC"], &record["TASKS_CONTENT"]], [&json!(null), &json!("text\n")]);
    assert!(dir.out("spec-docs --text").contains("  ✓ research.md\n  ✗ data-model.md\n"));
}

#[test]
fn a_template_is_not_a_written_document() {
    let dir = Dir::project(&[]);
    dir.write(".specify/templates/spec-template.md", "# Spec\n\nFill in.\n")
        .write("specs/001-a/plan.md", "\u{feff} \n");
    for form in saved_forms("# Spec\n\nFill in.\n") {
        dir.write("specs/001-a/spec.md", form);
        dir.refuses(
            "spec-docs --require spec,plan,tasks",
            1,
            "spec.md is still the template, plan.md is empty, tasks.md is missing",
        );
    }
    let long = "Fill in. ".repeat(100);
    dir.write(".specify/templates/research-template.md", &long);
    dir.write("specs/001-a/research.md", &long).refuses(
        "spec-docs --require research",
        1,
        "still the template",
    );
    dir.write("specs/001-a/research.md", long + "Mine.").json("spec-docs --require research");
    assert_eq!(dir.out("spec-docs --require-spec --require-plan -r NEXT_DOC"), "spec.md");
    dir.refuses("spec-docs --require-tasks", 1, "tasks.md is missing");
    assert_eq!(
        dir.out("spec-docs --require-tasks --paths-only -r CONTRACTS_DIR"),
        dir.path("specs/001-a/contracts")
    );
}

#[test]
fn a_path_means_the_feature_that_it_is_in() {
    let dir = Dir::project(&[
        "specs/001-a/contracts/api.yaml",
        "specs/007-notes.md",
        "specs/archive/009-old/",
        "specs/ABC-42-b/spec.md",
    ]);
    for operand in
        ["specs/001-a/contracts/api.yaml", "specs/001-a/contracts", "specs/001-a/plan.md"]
    {
        assert_eq!(chosen(&dir, &format!("spec-docs {operand}")), "001-a argument");
    }
    assert_eq!(chosen(&dir, "spec-docs ABC-42"), "ABC-42-b argument");
    for operand in ["specs/007-notes.md", "specs/archive", "specs/", "."] {
        dir.refuses(&format!("spec-template plan {operand} --create"), 1, "is not a feature");
    }
    dir.write(POINTER, "\u{feff}{}\r\n").json("spec-docs 1 --select");
    assert_eq!(dir.read(POINTER), "\u{feff}{\"feature_directory\":\"specs/001-a\"}\r\n");
}

#[test]
fn the_stage_is_read_from_the_files() {
    let dir = Dir::project(&["specs/001-a/"]);
    let template = "# Tasks\n\n- [ ] T001 An example\n";
    dir.write(".specify/templates/tasks-template.md", template);
    for (file, text, stage) in [
        ("spec.md", "", "specify"),
        ("spec.md", "Maps.", "plan"),
        ("plan.md", "Tiles.", "tasks"),
        ("tasks.md", template, "tasks"),
        ("tasks.md", "To be planned.", "tasks"),
        ("tasks.md", "- [x] T001 Draw\n- [ ] T002 Zoom", "implement"),
        ("tasks.md", "- [x] T001 Draw\n- [x] T002 Zoom", "complete"),
        ("spec.md", "", "complete"),
        ("tasks.md", "- [ ] T001 Draw", "implement"),
    ] {
        let record = dir.json_however_saved(&format!("specs/001-a/{file}"), text, "spec-docs");
        assert_eq!(record["STAGE"], stage, "{file}: {text}");
        assert_eq!(dir.out("spec-docs --all -r FEATURES.STAGE"), stage);
        assert_eq!(dir.json("spec-docs --all -r FEATURES.0")["STAGE"], stage);
    }
    let record = dir.write("specs/001-a/tasks.md", utf16("- [ ] T001")).json("spec-docs");
    assert!(record["STAGE"].is_null() && warns(&record, "UTF-16"));
}

#[test]
fn unselect_lets_the_branch_choose_again() {
    let dir = Dir::project(&["specs/001-a/", "specs/002-b/", "specs/003-c/"]);
    dir.git_init().json("spec-docs 1 --select");
    assert!(warns(&dir.json("git switch -qc 002-b && spec-docs"), "spec-docs --unselect"));
    assert_eq!(dir.out("spec-docs --unselect -r CHANGED"), "true");
    assert!(!dir.has(POINTER));
    assert_eq!(chosen(&dir, "spec-docs"), "002-b branch");
    assert_eq!(dir.out("spec-docs --unselect -r CHANGED"), "false");
    dir.write(POINTER, "{\"feature_directory\":\"specs/001-a\",\"theirs\":1}\r\n");
    dir.refuses("spec-docs 1 --unselect", 2, "1");
    dir.json("spec-docs --unselect");
    assert_eq!(dir.read(POINTER), "{\"theirs\":1}\r\n");
}
