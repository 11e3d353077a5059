//! `spec-check`, through its executable. The forms of single lines are tested beside their readers.

mod agreement;
mod pull_request;
mod random;
mod since;

use serde_json::json;

use crate::util::{Dir, column, saved_forms, utf16, warns};

const SPEC_KIT: &str = "specs/001-export";
const KIRO: &str = ".kiro/specs/export";
const OPENSPEC: &str = "openspec/changes/export";

const SPEC: &str = "# Export

### User Story 1 - Export rows (Priority: P1)

### User Story 2 - Export totals (Priority: P2)

## Requirements

- **FR-001**: Rows are sorted
  by date
- **FR-002**: Totals are shown
";

const TASKS: &str = "## Phase 1

- [ ] T001 [P] [US1] Sort rows in src/rows.py (FR-001)
- [ ] T002 [P] [US2] Add totals in src/totals.py
";

const CRITERIA: &str = "### Requirement 1: Rows

#### Acceptance Criteria

1. WHEN rows are exported THEN they are sorted
2. IF there is no row THEN the file is empty

### Requirement 2

1. WHEN totals are asked for THEN they are shown
";

const NESTED: &str =
    "### Requirement 1\n##### 1.1 Header\n1. Has names\n##### 1.2 Rows\n1. Are sorted\n";

/// A project with one feature, in the layout that `feature` implies.
fn project(feature: &str, documents: &[(&str, &str)]) -> Dir {
    let dir = Dir::bare();
    dir.make(&[".git/"]);
    for (name, text) in documents {
        dir.write(&format!("{feature}/{name}"), text);
    }
    dir
}

fn spec_kit(spec: &str, tasks: &str) -> Dir {
    project(SPEC_KIT, &[("spec.md", spec), ("tasks.md", tasks)])
}

fn kiro(tasks: &str) -> Dir {
    project(KIRO, &[("requirements.md", CRITERIA), ("tasks.md", tasks)])
}

/// Each finding as `file:line:rule`. The exit status must agree with them.
#[track_caller]
fn found(dir: &Dir, flags: &str) -> Vec<String> {
    let run = dir.sh(&format!("spec-check {flags}"));
    let record: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.dump);
    let findings = record["FINDINGS"].as_array().unwrap();
    run.exits(i32::from(!findings.is_empty()));
    let short = |finding: &serde_json::Value| {
        let file = finding["FILE"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{file}:{}:{}", finding["LINE"], finding["RULE"].as_str().unwrap())
    };
    findings.iter().map(short).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn a_clean_feature_passes_and_missing_documents_are_no_finding() {
    let dir = spec_kit(SPEC, TASKS);
    let record = dir.json("spec-check");
    assert_eq!((&record["FILE_COUNT"], &record["FINDINGS"]), (&json!(2), &json!([])));
    assert_eq!(record["FEATURE_DIR"], dir.path(SPEC_KIT));
    assert_eq!(dir.out("spec-check --text"), "");
    dir.make(&["specs/002-empty/"]);
    assert_eq!(dir.out("spec-check 002 --enable uncovered -r FILE_COUNT"), "0");
}

#[test]
fn each_fault_of_a_specification_is_found_on_its_line() {
    for (added, expected) in [
        ("Keep rows for [NEEDS CLARIFICATION: how long?]", "spec.md:12:clarification"),
        ("**Created**: [DATE]", "spec.md:12:placeholder"),
        ("- **FR-002**: Totals are rounded", "spec.md:12:duplicate-id"),
        ("### User Story 3 - Print (Priority: P3)", "spec.md:12:story-without-task"),
        ("<<<<<<< HEAD\n- **FR-3**: a\n=======\n- **FR-3**: b\n>>>>>>> b", "spec.md:12:conflict"),
    ] {
        for saved in saved_forms(&format!("{SPEC}{added}\n")) {
            assert_eq!(found(&spec_kit(&saved, TASKS), ""), [expected], "{saved:?}");
        }
    }
}

#[test]
fn each_fault_of_a_task_list_is_found_on_its_line() {
    for (added, expected) in [
        ("- [ ] TXXX Tidy up", "tasks.md:5:placeholder"),
        ("- [ ] T002 Print", "tasks.md:5:duplicate-id"),
        ("- [ ] T003 [US3] Print", "tasks.md:5:unknown-id"),
        ("- [ ] T003 Print (FR-009)", "tasks.md:5:unknown-id"),
        ("- [ ] T003 Print (depends on T009)", "tasks.md:5:unknown-id"),
        ("- [ ] T003 [P] Round in `src/rows.py`", "tasks.md:5:parallel-clash"),
        ("- [ ] T003 [P] a specs/x.md\n- [ ] T004 [P] b specs/x.md", "tasks.md:6:parallel-clash"),
        ("- [ ] T003 a (depends on T004)\n- [ ] T004 b (depends on T003)", "tasks.md:5:cycle"),
        ("<<<<<<< HEAD\n- [ ] T003 a\n=======\n- [x] T003 a\n>>>>>>> b", "tasks.md:5:conflict"),
    ] {
        for saved in saved_forms(&format!("{TASKS}{added}\n")) {
            assert_eq!(found(&spec_kit(SPEC, &saved), ""), [expected], "{saved:?}");
        }
    }
}

#[test]
fn what_only_looks_like_a_fault_passes() {
    for (spec, tasks) in [
        ("## Summary\n- **FR-001**: Sorted rows\n\n| FR-002 | US2 |", ""),
        ("### User Story 3 - Print (deferred)", ""),
        ("### User Story 3 - Print", "## Phase 2: User Stories 2 & 3\n- [ ] T003 Print"),
        ("- **FR-005a**: Pages are numbered", "- [ ] T003 Print (FR-001–FR-005)"),
        ("", "- [ ] T003 Follow spec 002 FR-009"),
        ("", "- [ ] T003 Follow FR-009 of 002-search"),
        ("", "- [ ] T003 Meet SC-001"),
        ("", "## Phase 2: User Story 9 of spec 002\n- [ ] T003 [US9] Print"),
        ("", "- [ ] T003 [P] Add src/print.py beside the others in src/"),
        ("", "- [x] T003 [P] Round in src/rows.py"),
        ("", "- [ ] T003 [P] Add src/print.py, like `src/rows.py`"),
        ("", "- [ ] T003 [P] Run the checks in src/rows.py"),
        (
            "",
            "- [ ] T003 [P] Do part 1 of quickstart.md\n- [ ] T004 [P] Do part 2 of quickstart.md",
        ),
        ("", "- [ ] T003 [P] Meet contracts/a.md\n- [ ] T004 [P] Test contracts/a.md"),
        ("", "- [ ] T003 Round in src/rows.py"),
        ("", "- [x] T001–T002 Both are merged"),
        ("", "- [ ] 6.5小时\n- [ ] 6.5小时\n- [ ] 2.5 GB at most\n- [ ] 2.5 GB at least"),
        ("", "- [ ] FR-001 is tested\n- [ ] FR-001 is documented"),
        ("", "- [ ] T003 a\n  - T004 depends on T003\n- [ ] T004 b (depends on T003)"),
        ("", "- [ ] T003 a (it should pass after T004)\n- [ ] T004 b (depends on T003)"),
        ("", "- [ ] T003a a\n- [ ] T003b b\n- [ ] T004 c (depends on T003a-b)"),
        ("", "- [ ] T003a-b a\n- [ ] T004 c (depends on T003a-b)"),
        ("", "- [ ] T003 [P] Round in src/rows.py (depends on T001)"),
    ] {
        let dir = spec_kit(&format!("{SPEC}{spec}\n"), &format!("{TASKS}{tasks}\n"));
        assert_eq!(found(&dir, ""), NONE, "{spec}{tasks}");
    }
    assert_eq!(found(&spec_kit(SPEC, "- [ ] T001 No task has a story\n"), ""), NONE);
}

#[test]
fn only_the_lists_own_ids_can_be_duplicates() {
    let many: String = (1..=9).map(|number| format!("- [ ] T{number} a\n")).collect();
    for (tasks, expected) in [
        (format!("{many}- [ ] P95 is low\n- [ ] P95 is logged"), None),
        ("- [ ] B01 a\n- [ ] B02 b\n- [ ] B02 c".into(), Some(3)),
        ("## A\n- [ ] 1. a\n- [ ] 2. b\n## B\n- [ ] 1. c\n- [ ] 2. d".into(), None),
        ("## A\n- [ ] 1. a\n- [ ] 2. b\n## B\n- [ ] 2. c\n- [ ] 3. d".into(), Some(5)),
        ("- [x] T1 a\n## Progress log\n### May 3\n- [x] T1 Did a".into(), Some(4)),
        ("## Cart\n- [ ] T1 a\n## Order entry\n- [ ] T1 b".into(), Some(4)),
        ("## Remaining work\n- [ ] T1 a\n- [ ] T1 b".into(), Some(3)),
        ("- [ ] T1 a\n## Notes\n## Phase 2: Status page\n- [ ] T1 b".into(), Some(4)),
        ("- [ ] 1. a\n- [ ] 1. b".into(), Some(2)),
        ("- [ ] 1.1 a\n- [ ] 1.2 b\n- [ ] 1.1, 1.2 are merged".into(), None),
    ] {
        let expected = Vec::from_iter(expected.map(|line| format!("tasks.md:{line}:duplicate-id")));
        assert_eq!(found(&spec_kit("", &tasks), ""), expected, "{tasks}");
    }
}

#[test]
fn kiro_criteria_must_be_cited() {
    let task = |cited| kiro(&format!("- [ ] 1. Export\n  - _Requirements: {cited}_\n"));
    assert_eq!(found(&task("1.1-1.2, 2.1"), ""), NONE);
    assert_eq!(found(&task("1, 2"), ""), NONE);
    assert_eq!(found(&task("All"), ""), NONE);
    assert_eq!(found(&task("1.1_\n  - _Meets: 1.2, R2"), ""), NONE);
    let depends = "- [ ] 2.1 a\n- [ ] 2.2 b\n  - _Depends: 2.1_\n  - _Requirements: 1_\n";
    assert_eq!(found(&kiro(depends), ""), ["requirements.md:10:uncovered"]);
    let many = format!("### Requirement 1\n{}", "1. WHEN a THEN b\n".repeat(11));
    let dir = project(KIRO, &[("requirements.md", &many), ("tasks.md", "- [ ] 1. a\n")]);
    assert_eq!(found(&dir, ""), ["requirements.md:2:uncovered"]);
    assert_eq!(found(&task("1.1, 2.1"), ""), ["requirements.md:6:uncovered"]);
    assert_eq!(found(&task("1.1, 2.1"), "--disable uncovered"), NONE);
    assert_eq!(found(&task("1, 2.1, 2.2, 3.1"), ""), ["tasks.md:1:unknown-id"; 2]);
    assert_eq!(found(&kiro("# No tasks yet\n"), ""), NONE);
    assert_eq!(found(&spec_kit(SPEC, TASKS), "--enable uncovered"), ["spec.md:11:uncovered"]);
}

#[test]
fn criteria_are_defined_and_cited_in_each_of_their_forms() {
    let two = "### Requirement 1\n1. a\n2. b\n";
    for (spec, cited, expected) in [
        ("### Requisito 1\n1. a\n", "_Requisitos: 1.1, 9.9_", Some("tasks.md:1:unknown-id")),
        ("### Wymaganie 1\n1. a\n2. b\n", "_Wymagania: 1.1_", Some("requirements.md:3:uncovered")),
        (
            "### Requirement 1\n1.1 `out.csv` has a header\n1.2 rows are sorted\n1.3 The file ends\n",
            "_Requirements: 1.1, 1.2, 1.3_",
            None,
        ),
        (NESTED, "_Requirements: 1.1.1, 1.2.1_", None),
        (NESTED, "_Requirements: 1_", None),
        (NESTED, "_Requirements: 1.2.1_", Some("requirements.md:3:uncovered")),
        (
            "Requirement 1\n---\n1. a\n2. b\n",
            "_Requirements: 1.1_",
            Some("requirements.md:4:uncovered"),
        ),
        (two, "_Requirements: Allocation 1.1_", Some("requirements.md:3:uncovered")),
        (two, "_Requirements: All users 1.1_", Some("requirements.md:3:uncovered")),
        (two, "_需求: 全文检索 1.1_", Some("requirements.md:3:uncovered")),
        (two, "_Requirements: all requirements, 1.1 most_", None),
        (two, "_Requirements: 1.1_\n  - _Note: 1.2 is next_", Some("requirements.md:3:uncovered")),
    ] {
        for saved in saved_forms(spec) {
            let tasks = format!("- [ ] 1. Export\n  - {cited}\n");
            let dir = project(KIRO, &[("requirements.md", &saved), ("tasks.md", &tasks)]);
            assert_eq!(found(&dir, ""), Vec::from_iter(expected), "{saved:?} {cited}");
        }
    }
}

#[test]
fn a_requirement_is_covered_only_by_a_task_that_will_meet_it() {
    let spec =
        "- **AUTH-01**: Users log in\n- **FR-002**: Rows are kept\n- **UTF-8**: An encoding\n";
    let (first, second) = (&["spec.md:1:uncovered"][..], &["spec.md:2:uncovered"][..]);
    for (tasks, expected) in [
        ("- [ ] T1 Meet AUTH-01 and FR-002 in UTF-16", &[][..]),
        ("- [ ] T1 Meet FR-002", first),
        ("- [ ] T1 Meet AUTH-01, AUTH-09 and FR-002", &["tasks.md:1:unknown-id"]),
        ("- [ ] T1 Meet AUTH-01; see spec 007 FR-002", second),
        ("- [ ] T1 Meet AUTH-01\n  - _Requirements: FR-002 of 007-search_", second),
        ("- [ ] T1 Meet AUTH-01; see spec 001 FR-002", &[]),
        ("- [ ] T1 Meet AUTH-01\n- [x] T2 Meet FR-002 and FR-009\n  - _Skipped: no need_", second),
        (
            "- [ ] T1 Meet AUTH-01\n- [x] T2 a\n  - _Requirements: all_\n  - _Skipped: no need_",
            second,
        ),
        ("- [ ] T1 Meet AUTH-01\n  - _Blocked: FR-002 is unclear_", second),
    ] {
        assert_eq!(found(&spec_kit(spec, tasks), "--enable uncovered"), expected, "{tasks}");
    }
}

#[test]
fn what_sets_a_task_aside_sets_a_story_aside() {
    for (remark, is_aside) in [
        ("(cancelled)", true),
        ("(withdrawn)", true),
        ("(out of scope)", true),
        ("(future)", true),
        ("(removed)", true),
        ("— postponed to v2", true),
        ("(dropped by a worker)", false),
    ] {
        let spec = format!("{SPEC}### User Story 3 - Print {remark}\n");
        let dir = spec_kit(&spec, &format!("{TASKS}- [ ] T003 Print {remark}\n"));
        assert_eq!(found(&dir, "").is_empty(), is_aside, "{remark}");
        let task = &dir.json("spec-tasks --show T003")["TASK"];
        assert_eq!(task["STATE"] == "deferred", is_aside, "{remark}");
    }
}

#[test]
fn the_dependencies_of_phases_are_checked() {
    let phases = |first, second| {
        let tasks = format!(
            "## Phase 1\n_Depends: {first}_\n- [ ] T1 a\n## Phase 2\n_Depends: {second}_\n- [ ] T2 b\n"
        );
        spec_kit("", &tasks)
    };
    assert_eq!(found(&phases("none", "Phase 1"), ""), NONE);
    assert_eq!(found(&phases("none", "Phase 9"), ""), ["tasks.md:5:unknown-id"]);
    assert_eq!(found(&phases("Phase 2", "Phase 1"), ""), ["tasks.md:2:cycle"]);
    assert!(warns(&phases("none", "on the weather").json("spec-check"), "line 5"));
}

#[test]
fn markdown_has_the_findings_and_the_requirements_as_text() {
    let dir =
        spec_kit("- **FR-001**: <b>a</b> | [NEEDS CLARIFICATION: *how*?]\n", "- [ ] T1 FR-001\n");
    let expected = r"### Spec check: 1 finding

| Where | Rule | Finding |
| --- | --- | --- |
| specs/001-export/spec.md:1 | clarification | \[NEEDS CLARIFICATION: \*how\*?\] is open; write the answer in its place |

| Id | Tasks | Requirement or story |
| --- | --- | --- |
| FR-001 | T1 | \<b>a\</b> \| \[NEEDS CLARIFICATION: \*how\*?\] |
";
    assert_eq!(
        dir.sh("spec-check -C specs --list --markdown").exits(1).json()["MARKDOWN"],
        expected
    );
    assert_eq!(dir.sh("spec-check --list --markdown --text").exits(1).stdout, expected);
    let clean = spec_kit(SPEC, TASKS).json("spec-check --all --markdown");
    assert_eq!(clean["MARKDOWN"], "### Spec check: no findings\n");
    let flood = spec_kit(&"[DATE]\n".repeat(203), "").sh("spec-check --markdown --text").exits(1);
    assert!(flood.stdout.ends_with("|\n\nAnd 3 more.\n"), "{}", flood.dump);
}

#[test]
fn a_kiro_bugfix_and_its_waves_are_read() {
    let tasks = "- [ ] 1. Sort in `src/a.ts`\n  - _Requirements: 2.1_\n- [ ] 2. Sum in `src/a.ts`\n\n\
        ## Task Dependency Graph\n\n```json\n{\"waves\":[[\"1\",\"2\"]]}\n```\n";
    let bugfix = "2.1 WHEN a THEN b\n\n3.1 WHEN c THEN d\n";
    let dir = project(KIRO, &[("bugfix.md", bugfix), ("tasks.md", tasks)]);
    assert_eq!(found(&dir, ""), ["bugfix.md:3:uncovered", "tasks.md:3:parallel-clash"]);
}

#[test]
fn the_deltas_of_an_openspec_change_are_parts_of_its_specification() {
    let delta = "### Requirement: Sorted rows\n### Requirement: Totals\n### Requirement: Totals\n";
    let dir = project(
        OPENSPEC,
        &[
            ("proposal.md", "## Why\n"),
            ("design.md", "Use [NEEDS CLARIFICATION: which format?]\n"),
            ("specs/reports/csv/spec.md", delta),
            ("specs/print/spec.md", "### Requirement: Totals\n"),
            ("tasks.md", "- [ ] 1.1 Meet \"Sorted rows\"\n- [ ] 1.2 <!-- Task description -->\n"),
        ],
    );
    assert_eq!(
        found(&dir, ""),
        ["spec.md:3:duplicate-id", "design.md:1:clarification", "tasks.md:2:placeholder"]
    );
    let file = dir.path("openspec/changes/export/specs/reports/csv/spec.md");
    assert_eq!(
        dir.json("spec-check --list --only plan --disable clarification")["REQUIREMENTS"][1],
        json!({"ID": "Sorted rows", "FILE": file, "LINE": 1, "TEXT": "Sorted rows", "TASKS": ["1.1"]})
    );
}

#[test]
fn a_shown_task_has_the_delta_requirements_that_it_cites() {
    let (rows, totals) =
        ("### Requirement: Sorted rows\n#### Scenario: a", "### Requirement: Totals");
    let tasks = "- [ ] 1. Meet \"Sorted rows\"\n- [ ] 1.1 Sort\n- [ ] 2. Add totals\n\
        - [ ] 3. Print (Sorted rows)\n  - `specs/print/spec.md`, _Requirement: Totals_\n";
    let csv = format!("{rows}\n### Requirement: Other\n");
    let dir = project(
        OPENSPEC,
        &[("specs/csv/spec.md", &csv), ("specs/print/spec.md", totals), ("tasks.md", tasks)],
    );
    let context = |id| dir.json(&format!("spec-tasks --show {id}"))["TASK"]["CONTEXT"].clone();
    assert_eq!(context("1.1"), rows);
    assert_eq!(context("2"), json!(null));
    assert_eq!(context("3"), format!("{rows}\n\n{totals}"));
}

#[test]
fn the_list_gives_each_requirement_and_story_its_tasks() {
    let dir = spec_kit(SPEC, TASKS);
    let record = dir.json("spec-check --list");
    assert_eq!(
        record["REQUIREMENTS"],
        json!([
            {"ID": "FR-001", "LINE": 9, "TEXT": "Rows are sorted by date", "TASKS": ["T001"]},
            {"ID": "FR-002", "LINE": 11, "TEXT": "Totals are shown"},
        ])
    );
    assert_eq!(column(&record["STORIES"], "TASKS"), json!([["T001"], ["T002"]]));
    assert!(dir.out("spec-check --list --text").contains("FR-001  T001   Rows are sorted by date"));
    let dir = kiro("- [ ] 1. a\n  - _Requirements: 1.1, 2_\n- [ ] 2. b\n  - _Requirements: 1_\n");
    let requirements = &dir.json("spec-check --list")["REQUIREMENTS"];
    assert_eq!(column(requirements, "ID"), json!(["1", "1.1", "1.2", "2", "2.1"]));
    assert_eq!(column(requirements, "TASKS"), json!([["2"], ["1", "2"], ["2"], ["1"], ["1"]]));
}

#[test]
fn flags_and_comments_narrow_the_check() {
    let dir = spec_kit(&format!("{SPEC}[DATE]\n"), &format!("{TASKS}- [ ] T003 [US3] Print\n"));
    dir.write("specs/001-export/plan.md", "**Storage**: NEEDS CLARIFICATION\n");
    assert_eq!(found(&dir, "--only tasks"), ["tasks.md:5:unknown-id"]);
    assert_eq!(
        found(&dir, "--only spec.md,plan --disable placeholder"),
        ["plan.md:1:clarification"]
    );
    let ignored = format!("{TASKS}- [ ] T003 [US3] a <!-- spec-check: ignore unknown-id -->\n");
    assert_eq!(found(&spec_kit(SPEC, &ignored), ""), NONE);
    let dir = spec_kit("a <!-- spec-check: ignore typo -->\n", "");
    assert!(warns(&dir.json("spec-check"), "line 1: unknown rule 'typo'"));
    dir.refuses("spec-check --disable typo", 2, "rules: clarification, placeholder");
    dir.refuses("spec-check --only research", 2, "spec, plan, tasks");
    dir.refuses("spec-check --enable cycle --disable cycle", 2, "both enabled and disabled");
    dir.refuses("spec-check --all 001", 2, "--all");
    dir.refuses("spec-check --open", 2, "--all");
    dir.refuses("spec-check --only spec plan", 1, "--only spec,plan");
}

#[test]
fn the_projects_own_template_says_what_a_fill_in_is() {
    let dir = spec_kit("# Export\n**Owner**: [team on call]\n[DRAFT] Page [team on call]\n", "");
    assert_eq!(found(&dir, "--enable template-line"), NONE);
    dir.write(".specify/templates/spec-template.md", "# [Title]\n**Owner**: [team on call]\n");
    assert_eq!(found(&dir, "--enable template-line"), ["spec.md:2:template-line"]);
    assert_eq!(found(&dir, ""), NONE);
}

#[test]
fn repeated_ids_and_cycles_are_found_unasked() {
    let dir = spec_kit(SPEC, &format!("{TASKS}- [ ] T002 a\n- [ ] T003 b (depends on T003)\n"));
    assert_eq!(found(&dir, ""), ["tasks.md:5:duplicate-id", "tasks.md:6:cycle"]);
}

#[test]
fn a_failed_check_says_why_and_stops_a_transition() {
    let dir = spec_kit("# Export\n**Created**: [DATE]\n", "");
    let finding = "specs/001-export/spec.md:2: placeholder: \
        [DATE] is left from the template; fill it in or remove it";
    let run = dir.sh("spec-check --text").exits(1);
    assert_eq!(run.stdout, format!("{finding}\n"));
    assert_eq!(run.stderr, format!("spec-check: 1 finding, at {finding}\n"));
    dir.json("spec-docs | wf-state init --machine spec -");
    dir.sh("spec-check | wf-state transition plan -").exits(1);
    assert_eq!(dir.out("wf-state status -r CURRENT_STATE"), "specify");
    dir.write("specs/001-export/spec.md", SPEC).json("spec-check | wf-state transition plan -");
    assert_eq!(dir.out("wf-state status -r CURRENT_STATE"), "plan");
}

#[test]
fn all_checks_every_feature_past_one_that_cannot_be_read() {
    let dir = spec_kit(SPEC, TASKS);
    dir.write("specs/archive/002-old/plan.md", "[DATE]\n");
    assert_eq!(found(&dir, "--all"), ["plan.md:1:placeholder"]);
    assert_eq!(dir.out("spec-check --all --open -r FEATURE_COUNT"), "1");
    dir.write("specs/001-export/spec.md", utf16(SPEC));
    let run = dir.sh("spec-check --all --text").exits(2);
    assert!(run.stdout.starts_with("specs/archive/002-old/plan.md:1: "), "{}", run.dump);
    assert!(run.stderr.contains("001-export/spec.md") && run.stderr.contains("UTF-16"));
    dir.refuses("spec-check 001", 2, "UTF-16");
}

#[test]
fn a_flood_of_findings_is_cut_and_users_text_stays_text() {
    let run = spec_kit(&"[DATE]\n".repeat(10_002), "").sh("spec-check --text").exits(1);
    assert_eq!(run.stdout.lines().count(), 10_000);
    assert!(run.stderr.contains("10002 findings") && run.stderr.contains("2 are not printed"));
    let run = spec_kit("[NEEDS CLARIFICATION: \x1b[2J?]\n", "").sh("spec-check --text").exits(1);
    assert!(!run.stdout.contains('\x1b') && !run.stderr.contains('\x1b'), "{}", run.dump);
}
