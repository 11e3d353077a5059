use serde_json::{Value, json};

use crate::util::{Dir, column, saved_forms, warns};

const TASKS: &str = "specs/001-a/tasks.md";

/// What `tasks` holds, which must be the same however it was saved.
fn read(tasks: &str) -> Value {
    let dir = Dir::project(&[]);
    let [first, others @ ..] = saved_forms(&format!("{tasks}\n"))
        .map(|form| dir.write(TASKS, form).json("spec-tasks --list"));
    others.iter().for_each(|other| assert_eq!(*other, first, "{tasks}"));
    first
}

#[track_caller]
fn check(tasks: &str, key: &str, expected: Value) {
    assert_eq!(column(&read(tasks)["ITEMS"], key), expected, "{tasks}");
}

#[test]
fn only_an_x_is_done() {
    check("- [x] a\n- [X] b\n- [ x ] c", "DONE", json!([true, true, true]));
    check(
        "- [ ] a\n- [  ] b\n- [~] c\n- [-] d\n- [/] e\n- [] f\n- [WIP] T009 g",
        "DONE",
        json!(vec![false; 7]),
    );
}

#[test]
fn any_bullet_and_indentation_counts() {
    check(
        "  - [ ] a\n1. [ ] b\n* [ ] c\n\t+ [ ] d\n2) [ ] e\n> - [ ] f",
        "TEXT",
        json!(["a", "b", "c", "d", "e", "f"]),
    );
}

#[test]
fn ids_lose_their_decoration() {
    let tasks = "- [ ] T001 a\n- [ ] **T002** a\n- [ ] T003: a\n- [ ] **T004 [P]** a\n- [ ] T012a a\n- [ ] T1.2 a\n\
        - [ ] T-201 a\n- [ ] CHK001 - a\n- [ ] [T005] a\n- [ ] **T006: a**";
    check(
        tasks,
        "ID",
        json!(["T001", "T002", "T003", "T004", "T012a", "T1.2", "T-201", "CHK001", "T005", "T006"]),
    );
    check(tasks, "TEXT", json!(vec!["a"; 10]));
    check(
        "- [ ] All tests pass\n- [ ] S3 is set up\n- [ ] E2E runs\n- [ ] UTF-8 works",
        "ID",
        json!([null, null, null, null]),
    );
}

#[test]
fn tags_come_in_any_order() {
    let tasks =
        "- [ ] T001 [US1] [P] a\n- [ ] T002 [US1] [US2] b\n- [ ] T003 [P1] c\n- [ ] [P] T004 d";
    check(tasks, "PARALLEL", json!([true, false, false, true]));
    check(tasks, "STORIES", json!([["US1"], ["US1", "US2"], [], []]));
    check(tasks, "TEXT", json!(["a", "b", "[P1] c", "d"]));
}

#[test]
fn headings_are_tasks_where_no_box_stands_for_them() {
    let tasks = "### T001: Add x ✅\n### [x] T002 y\n### T003: z\n**Status**: Complete\n### T004: w\n**Status**: Not complete\n\
        ### T005: boxed ✅\n- [ ] step\n### T006: listed\n## List\n- [ ] T006 listed";
    check(tasks, "ID", json!(["T001", "T002", "T003", "T004", null, "T006"]));
    check(tasks, "DONE", json!([true, true, true, false, false, false]));
}

#[test]
fn table_rows_are_tasks() {
    let tasks = "| ID | Done | Task |\n|---|---|---|\n| T001 | [X] | Add x |\n| T002 | [ ] | Add y |\n| T001 | needs | T002 |";
    check(tasks, "DONE", json!([true, false]));
    check(tasks, "TEXT", json!(["Add x", "Add y"]));
}

#[test]
fn look_alikes_are_no_tasks() {
    let tasks = "---\nnote:\n  - [ ] a\n---\n- T003 blocks T007\n- [P] means parallel\n- [x](link)\n```\n- [ ] b\n```\n\
        <!--\n- [ ] c\n-->\n- [ ] real `<!--`\n- [ ] too -->";
    check(tasks, "TEXT", json!(["real `<!--`", "too -->"]));
}

#[test]
fn what_is_never_closed_hides_no_task() {
    for tasks in [
        "- [x] a\n```bash\nls\n- [ ] b",
        "- [x] a\n```bash\nls\n- [ ] b\n```json\n{}\n```",
        "- [x] a\n<!-- note\n- [ ] b",
    ] {
        let record = read(tasks);
        assert_eq!([&record["TASK_COUNT"], &record["OPEN_COUNT"]], [2, 1], "{tasks}");
        assert!(warns(&record, "line 2"), "{record}");
    }
}

#[test]
fn phases_are_headings_with_a_number_or_a_letter() {
    let tasks = "## Phase 1: Setup\n### Tests\n- [x] a\n- [ ] b\n## Phase 3.1\n- [ ] c\n## Phase A\n## 阶段 2：核心\n- [ ] d\n\
        ## Order\n### Phase Dependencies\n### Phase 1 first\n- [ ] e";
    let phases = &read(tasks)["PHASES"];
    assert_eq!(
        column(phases, "NAME"),
        json!(["Phase 1: Setup", "Phase 3.1", "Phase A", "阶段 2：核心", "Phase 1 first"])
    );
    assert_eq!(
        phases[0],
        json!({"NAME": "Phase 1: Setup", "TASK_COUNT": 2, "DONE_COUNT": 1, "OPEN_COUNT": 1})
    );
    assert_eq!(
        column(&read("## Phase 1\n- [ ] a\n## Order\n### Phase 1 first")["PHASES"], "NAME"),
        json!(["Phase 1"])
    );
}

#[test]
fn next_is_the_first_open_task_and_its_parallel_run() {
    for (tasks, next) in [
        ("- [x] T1\n- [ ] T2\n- [ ] T3 [P]", json!(["T2"])),
        ("- [ ] T1 [P]\n- [ ] T2 [P]\n- [ ] T3\n- [ ] T4 [P]", json!(["T1", "T2"])),
        ("- [ ] T1 [P]\n- [x] T2 [P]\n- [ ] T3 [P]", json!(["T1"])),
        ("- [ ] T1 [P]\n### Other\n- [ ] T2 [P]", json!(["T1"])),
        ("- [x] T1", json!([])),
    ] {
        assert_eq!(column(&read(tasks)["NEXT"], "ID"), next, "{tasks}");
    }
}

#[test]
fn flipping_changes_only_the_boxes() {
    let dir = Dir::project(&[]);
    let file = |boxes: [&str; 4]| {
        let [a, b, c, d] = boxes;
        let text = format!(
            "\u{feff}- [{a}] T1 <!-- [ ] -->\r\n| T2 | [{b}] | x |\r\n### T3 [{c}] y \r\n## Z\r\n- [{d}] T4 caf"
        );
        [text.as_bytes(), b"\xe9"].concat()
    };
    dir.write(TASKS, file([" ", "~", " ", "X"]));
    assert_eq!(dir.json("spec-tasks --done t1,T2 --done T3 --undo T4")["DONE_COUNT"], 3);
    assert_eq!(dir.bytes(TASKS), file(["x", "x", "x", " "]));
}

#[test]
fn a_doubtful_id_changes_nothing() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] T1\n- [ ] T2\n- [ ] T2\n### T3 plain\n");
    dir.refuses("spec-tasks --done T1,T9", 1, "no task T9");
    dir.refuses("spec-tasks --done T1,T2", 2, "lines: 2, 3");
    dir.refuses("spec-tasks --done T1 --undo T1", 2, "twice");
    dir.refuses("spec-tasks --done T3", 2, "has no box");
    dir.refuses("echo {} | spec-tasks --done T1", 2, "add -");
}

#[test]
fn sixty_concurrent_ticks_all_land() {
    let dir = Dir::project(&[]);
    let tasks: String = (1..=60).map(|i| format!("- [ ] T{i:03} Task {i}\n")).collect();
    dir.write(TASKS, &tasks);
    dir.race((1..=60).map(|i| format!("spec-tasks --done T{i:03}")))
        .into_iter()
        .for_each(|run| _ = run.exits(0));
    assert_eq!(dir.read(TASKS), tasks.replace("[ ]", "[x]"));
}

#[test]
fn require_done_needs_tasks_and_all_of_them_done() {
    let dir = Dir::project(&["specs/001-a/"]);
    dir.refuses("spec-tasks --require-done", 1, "tasks.md is missing");
    for (tasks, status) in [("# None\n", 1), ("- [x] a\n- [~] b\n", 1), ("- [x] a\n", 0)] {
        dir.write(TASKS, tasks);
        for line in [
            "spec-tasks --require-done",
            "spec-tasks --all --require-done",
            "spec-tasks --require-done --file - <specs/001-a/tasks.md",
        ] {
            assert!(dir.sh(line).exits(status).json()["TASK_COUNT"].is_number());
        }
    }
}

#[test]
fn checklists_are_counted_a_file_each() {
    let dir = Dir::project(&["specs/001-a/"]);
    assert_eq!(dir.json("spec-tasks --checklists --require-done")["CHECKLISTS"], json!([]));
    dir.write("specs/001-a/checklists/ux.md", "- [ ] CHK001 a\n")
        .write("specs/001-a/checklists/api.md", "- [x] CHK002 b\n");
    let rows = &dir.sh("spec-tasks --checklists --require-done").exits(1).json()["CHECKLISTS"];
    assert_eq!(
        [column(rows, "NAME"), column(rows, "OPEN_COUNT")],
        [json!(["api.md", "ux.md"]), json!([0, 1])]
    );
    assert_eq!(dir.out("spec-tasks --checklists --done CHK001 --require-done -r DONE_COUNT"), "2");
}

#[test]
fn the_overview_is_an_aligned_table() {
    let dir = Dir::project(&["specs/002-报表/spec.md"]);
    dir.write(TASKS, "- [x] T001 a\n- [ ] T002 b\n").write("specs/003-c/tasks.md", "- [x] a\n");
    let table = "\
FEATURE   PROGRESS                   TASKS  NEXT
001-a     ██████████░░░░░░░░░░  50%    1/2  T002 b
002-报表  ░░░░░░░░░░░░░░░░░░░░   0%    0/0  write plan.md
003-c     ████████████████████ 100%    1/1  ✓ done
total     █████████████░░░░░░░  66%    2/3";
    assert_eq!(dir.out("spec-tasks --all --text"), table);
}
