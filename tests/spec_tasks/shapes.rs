//! Lists as people and agents write them.

use serde_json::{Value, json};

use super::{TASKS, check, read};
use crate::util::{Dir, column, source, warns};

/// Each task as its id or line, with + after it if it is done, and < and its parent.
fn outline(rows: &Value) -> String {
    let describe = |task: &Value| {
        let name = task["ID"].as_str().map_or(format!("@{}", task["LINE"]), str::to_owned);
        let parent = task["PARENT"].as_str().map_or(String::new(), |parent| format!("<{parent}"));
        format!("{name}{}{parent}", if task["DONE"] == true { "+" } else { "" })
    };
    rows.as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn fixture(name: &str) -> Value {
    read(&std::fs::read_to_string(source(&format!("tests/fixtures/task-lists/{name}.md"))).unwrap())
}

#[test]
fn each_sample_list_gives_its_tasks_and_what_is_next() {
    for (name, items, next) in [
        ("openspec-numbered", "1.1+ 1.2+ 1.2a 2.1 @10+<2.1 @11<2.1 2.2 @13", "1.2a"),
        ("openspec-task-headings", "@5<1 @15+<2 @16<2", "2"),
        ("openspec-unnumbered", "@3+ @4 @5<@4 @6<@4 @8", "@5<@4"),
        ("openspec-chinese", "1.1+ 1.2 2.1", "2.1"),
        ("kiro-nested", "1+ 2 2.1+<2 2.2<2 2.3<2 3 3.1<3", "2.2<2"),
        ("kiro-flat", "1 1.1+<1 1.2<1 1.3<1 1.4<1 2", "1.2<1 1.3<1"),
        ("kiro-waves", "1 1.1<1 1.2<1 2 3 3.1<3", "1.1<1 3.1<3"),
        ("kiro-pictures", "1.1+<1 2.1<2", "2.1<2"),
        ("spec-kit-statuses", "US1-T001+ US1-T002 @13", "US1-T002"),
        ("spec-kit-remarks", "T001 T002 T003 T005", "T002"),
    ] {
        let record = fixture(name);
        assert_eq!([outline(&record["ITEMS"]), outline(&record["NEXT"])], [items, next], "{name}");
        assert_eq!(record.get("WARNINGS"), None, "{name}");
    }
}

#[test]
fn a_task_has_only_the_keys_that_apply_to_it() {
    let items = &fixture("kiro-nested")["ITEMS"];
    assert_eq!(
        items[0],
        json!({"ID": "1", "TEXT": "Lay out the catalogue", "LINE": 3, "DONE": true, "PARALLEL": false, "STORIES": []})
    );
    assert_eq!(items[1]["REQUIREMENTS"], json!(["4.1"]));
    assert_eq!(items[3]["REQUIREMENTS"], json!(["1.2", "2.1", "2.2", "2.3"]));
    assert_eq!(items[3]["FILES"], json!(["src/search.ts"]));
    assert_eq!(column(items, "OPTIONAL"), json!([null, null, null, null, true, null, true]));
    let items = &fixture("kiro-flat")["ITEMS"];
    assert_eq!(
        [&items[2]["DEPENDS_ON"], &items[3]["REQUIREMENTS"]],
        [&json!(["1.1"]), &json!(["3.2"])]
    );
    let items = &fixture("spec-kit-remarks")["ITEMS"];
    assert_eq!(column(items, "STORIES"), json!([["US1", "US2"], ["US1"], [], []]));
    assert_eq!(fixture("openspec-numbered")["ITEMS"][2]["FILES"], json!(["docs/schema.md"]));
}

#[test]
fn numbered_and_underlined_headings_are_phases() {
    let names = |record: Value| column(&record["PHASES"], "NAME");
    assert_eq!(names(fixture("openspec-numbered")), json!(["1. Storage", "2. Reminders"]));
    assert_eq!(names(read("Phase 1: Setup\n---\n- [ ] a")), json!(["Phase 1: Setup"]));
    assert_eq!(names(read("## Phase 1\n### 1. Models\n- [ ] a")), json!(["Phase 1"]));
    let record = read("## Phase 1\n- [ ] a\n\n**Checkpoint**: it runs\n---\n- [ ] b");
    assert_eq!(record["PHASES"][0]["TASK_COUNT"], 2);
}

#[test]
fn unfinished_work_is_never_read_as_done() {
    let dir = Dir::project(&[]);
    for tasks in [
        "### T001: Parse\n**Status**: Completed 2 of 5",
        "### T001: Show a ✅ next to finished rows",
        "### Phase 1\n- [x] a\n### Phase 2\n**Status:** pending",
        "- [x] T001 a\n\nT002 Write docs",
        "- [x] a\n  ```\n  ls\n- [ ] b\n- [x] c\n  ```\n  ls\n  ```",
        "- [x] 1. a\n  - [ ] 1.1 b",
        "- [x] T001 a\n- [~] T002 Print (SKIPPED)",
    ] {
        dir.write(TASKS, tasks);
        assert_eq!(dir.sh("spec-tasks --require-done").exits(1).json()["OPEN_COUNT"], 1, "{tasks}");
    }
    assert!(warns(&read("- [x] T001 a\n\nT002 write docs"), "line 3: T002 has no box"));
    check("## Phase 1\nStatus: pending\n### Tests\n- [x] a", "DONE", json!([true]));
}

#[test]
fn a_fence_whose_body_is_not_indented_still_hides_it() {
    check("- [x] a\n  ```yaml\n- T001: b\n  ```\n- [ ] c", "LINE", json!([1, 5]));
}

#[test]
fn optional_tasks_do_not_hold_up_the_gate() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] 1. a\n  - [ ] 1.1 b\n  - [ ]* 1.2 c\n");
    dir.sh("spec-tasks --require-done").exits(1);
    assert_eq!(dir.out("spec-tasks --done 1.1 --require-done -r NEXT.ID"), "1.2");
    assert_eq!(dir.read(TASKS), "- [x] 1. a\n  - [x] 1.1 b\n  - [ ]* 1.2 c\n");
    assert_eq!(dir.out("spec-tasks --all --require-done -r OPEN_COUNT"), "1");
}

#[test]
fn a_heading_with_boxes_is_offered_and_ticked_whole() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "### T001 [P] Draw\n- [ ] It zooms\n- [ ] It pans\n### Task 2: Add pins [P]\n- [ ] In red\n");
    assert_eq!(dir.out("spec-tasks -r NEXT.ID"), "T001\n2");
    assert_eq!(dir.out("spec-tasks --done T001 -r DONE_COUNT"), "2");
    assert_eq!(dir.out("spec-tasks --done @5 -r OPEN_COUNT"), "0");
}

#[test]
fn what_is_ambiguous_is_named_and_nothing_is_written() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] 1.1 a\n- [ ] 1.1 b\n\n- [ ] 1.2 c\n");
    assert!(warns(&dir.json("spec-tasks"), "line 2: 1.1 is also the id of line 1"));
    dir.refuses("spec-tasks --done 1.1", 2, "as @1");
    dir.refuses("spec-tasks --done @3", 1, "no task @3");
    dir.refuses("spec-tasks --done 1.2,@4", 2, "@4 is given twice");
    dir.refuses("spec-tasks --done 1.2 1.3", 1, "--done 1.2,1.3");
    dir.refuses("spec-tasks --undo 1.1 1.2 1.3", 2, "--undo 1.1,1.2,1.3");
    dir.write(TASKS, "<<<<<<< HEAD\n- [x] T1\n=======\n- [ ] T1\n>>>>>>> maps\n- [ ] T2\n");
    dir.refuses("spec-tasks", 2, "--resolve");
    dir.refuses("spec-tasks --done T2", 2, "line 1: git left a conflict");
    check("- [ ] Explain this:\n```\n<<<<<<< HEAD\n```", "LINE", json!([1]));
}

#[test]
fn too_many_tasks_are_refused() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ]\n".repeat(1_000_001));
    dir.refuses("spec-tasks", 2, "more than the limit of 1000000 tasks");
}

#[test]
fn a_phase_may_have_its_status_in_its_heading() {
    let dir = Dir::bare();
    let phases =
        "### Phase 1 [PENDING]\n- [x] a\n### Phase 2 [In Progress]\nText\n### Phase 3 [P]\n";
    dir.write("t.md", phases).sh("spec-tasks --file t.md --require-done").exits(1);
    let record = dir.json("spec-tasks --file t.md --done @3 --require-done");
    assert_eq!(record["DONE_COUNT"], 2);
    assert_eq!(dir.read("t.md"), phases.replace("In Progress", "x"));
    for (ending, open) in [("(pending)", 1), ("— Not started", 1), ("(MVP)", 0), ("- Pins", 0)] {
        dir.write("t.md", format!("### Phase 1\n- [x] a\n### Phase 2 {ending}\n"));
        assert_eq!(dir.json("spec-tasks --file t.md")["OPEN_COUNT"], open, "{ending}");
    }
}

#[test]
fn a_tick_reaches_the_status_that_would_keep_its_task_open() {
    let dir = Dir::bare();
    dir.write("t.md", "### T001 Draw\n**Status**: In progress\n- [ ] It zooms\n");
    dir.sh("spec-tasks --file t.md --done T001 --require-done").exits(0);
    assert!(dir.read("t.md").contains("**Status**: Done <!-- was: In progress -->\n- [x] It"));
}
