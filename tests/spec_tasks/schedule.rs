//! What may start, in one feature and in all.

use serde_json::json;

use super::{TASKS, read};
use crate::util::{Dir, column, utf16, warns};

#[test]
fn the_example_of_the_manual_is_true() {
    let page = crate::manual::read("man/spec-tasks.1");
    let (_, example) = page.split_once("is T002 and T004:\n").unwrap();
    let record = read(example.split_once(".Ed").unwrap().0);
    assert_eq!(column(&record["NEXT"], "ID"), json!(["T002", "T004"]));
}

#[test]
fn a_cycle_an_unknown_id_and_broken_waves_are_only_warnings() {
    let record = read("- [ ] T1 (after T2)\n- [ ] T2 (after T1, T9)\n```json\n{\"waves\": [\n```");
    assert_eq!(column(&record["NEXT"], "ID"), json!(["T1"]));
    for words in
        ["line 1: a cycle of dependencies: T1, T2", "line 2: T2 depends on T9", "line 3: the waves"]
    {
        assert!(warns(&record, words), "{record}");
    }
}

#[test]
fn a_story_or_a_phase_narrows_the_counts_and_the_gate() {
    let dir = Dir::project(&[]);
    dir.write(
        TASKS,
        "## Phase 1\n- [ ] T1\n## Phase 2\n- [ ] T2 [US1]\n- [ ] T3 [US2]\n- [ ] T4\n",
    );
    let record = dir.sh("spec-tasks --story us2 --list --require-done").exits(1).json();
    assert_eq!(record["TASK_COUNT"], 1);
    assert_eq!(
        [column(&record["NEXT"], "ID"), column(&record["ITEMS"], "ID")],
        [json!(["T1"]), json!(["T3"])]
    );
    assert_eq!(dir.out("spec-tasks --phase 2 -r NEXT.ID"), "T2");
    assert_eq!(dir.out("spec-tasks --done T1 --story US2 -r NEXT.ID"), "T3");
    assert_eq!(dir.json("spec-tasks --done T3 --story US2 --require-done")["NEXT"], json!([]));
    assert_eq!(dir.out("spec-tasks --phase 1 --require-done -r PHASES.NAME"), "Phase 1");
    dir.refuses("spec-tasks --done T2 --story US3", 1, "stories: US1, US2");
    dir.refuses("spec-tasks --phase 3", 1, "phases: 1, 2");
}

#[test]
fn the_open_features_are_the_unfinished_ones_outside_containers() {
    let dir = Dir::project(&["specs/003-new/spec.md"]);
    dir.write(TASKS, "- [ ] a\n")
        .write("specs/002-done/tasks.md", "- [x] a\n- [ ]* b\n")
        .write("specs/archive/000-old/tasks.md", "- [ ] a\n");
    assert_eq!(dir.out("spec-tasks --all --open -r FEATURES.FEATURE_ID"), "001-a\n003-new");
    assert_eq!(dir.out("spec-tasks --all --open -r TASK_COUNT"), "1");
    dir.write(TASKS, "- [x] a\n").write("specs/003-new/tasks.md", "- [x] a\n");
    assert_eq!(dir.json("spec-tasks --all --open --require-done")["FEATURES"], json!([]));
    dir.refuses("spec-tasks --open", 2, "--all");
}

#[test]
fn one_bad_list_among_many_is_named_and_the_rest_are_given_in_order() {
    let dir = Dir::project(&[]);
    let mut names: Vec<_> = (1..=300).map(|number| format!("{number:03}-a")).collect();
    names.iter().for_each(|name| _ = dir.write(&format!("specs/{name}/tasks.md"), "- [ ] a\n"));
    dir.write("specs/200-a/tasks.md", utf16("- [ ] a\n"));
    names.remove(199);
    let run = dir.sh("spec-tasks --all").exits(2);
    assert!(run.stderr.contains("200-a/tasks.md: the text is UTF-16"), "{}", run.dump);
    assert_eq!(column(&run.json()["FEATURES"], "FEATURE_ID"), json!(names));
    assert_eq!(run.json()["OPEN_COUNT"], 299);
}

#[test]
fn without_labels_a_story_is_known_by_its_heading() {
    let dir = Dir::bare();
    let tasks = "## Phase 1: Setup\n- [x] T1 a\n## Phase 2: User Story 1\n- [ ] T2 b\n\
        ## Phase 3: User Story 2 - Pins\n### Tests\n- [ ] T3 c\n- [ ] T4 d\n";
    let record = dir.write("t.md", tasks).json("spec-tasks --file t.md --story US2");
    assert_eq!((&record["OPEN_COUNT"], column(&record["NEXT"], "ID")), (&json!(2), json!(["T3"])));
}

#[test]
fn waves_of_too_many_values_are_not_read() {
    let waves = format!("- [ ] 1. a\n```json\n{{\"waves\":[{}[]]}}\n```\n", "[],".repeat(600_000));
    let record = Dir::bare().write("t.md", waves).json("spec-tasks --file t.md");
    assert!(warns(&record, "past its limits"));
}
