mod layouts;
mod life;
mod reading;
mod review;
mod schedule;
mod shapes;

use serde_json::{Value, json};

use crate::util::{Dir, column, warns};

const TASKS: &str = "specs/001-a/tasks.md";

fn read(tasks: &str) -> Value {
    Dir::project(&[]).json_however_saved(TASKS, tasks, "spec-tasks --list")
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
    let tasks = "---\nnote:\n  - [ ] a\n---\n- T003 blocks T007\n- T008 needs the schema\n- [P] means parallel\n- [x](link)\n```\n- [ ] b\n```\n\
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
        ("- [ ] T1 [P]\n- [x] T2 [P]\n- [ ] T3 [P]", json!(["T1", "T3"])),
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
fn an_ambiguous_id_changes_nothing() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] T1\n- [ ] T2\n- [ ] T2\n### T3 plain\n");
    dir.refuses("spec-tasks --done T1,T9", 1, "no task T9");
    dir.refuses("spec-tasks --done T1,T2", 2, "lines: 2, 3");
    dir.refuses("spec-tasks --done T1 --undo T1", 2, "twice");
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

#[test]
fn a_line_that_starts_with_an_id_needs_no_box() {
    let tasks = "T001. a [X]\nT002 [P] - b\n- Status: done\n\nT003: c, after T001\n\n## More\n\
        1. **T004 [P][x]** – d\n2. **T005** – e\n- [P] T006 F\n- T007 G\n- ✅ T008: h\n\
        - T009 Draw a ✅ for `- [x]` and list[x]";
    let ids: Vec<_> = (1..=9).map(|i| format!("T00{i}")).collect();
    check(tasks, "ID", json!(ids));
    check(tasks, "DONE", json!([true, true, false, true, false, false, false, true, false]));
    check(tasks, "PARALLEL", json!([false, true, false, true, false, true, false, false, false]));
}

#[test]
fn mentions_of_tasks_add_none() {
    let tasks = "- T001: first of all\n- [x] T001 a\n### T002: b\n- [x] step\n## Order\n- T002 comes last\n\
        - T003, T004 together\n- T005-T009: later\n- T010 → T011\nT012 was dropped.\n- T5 is the model\n\
        - FR-001: covered\n- T013a-c soon\n\n| Id | Needs |\n|-|-|\n| T001 | nothing |\n| CHK001 | T001 |";
    check(tasks, "LINE", json!([2, 4]));
    check(tasks, "DONE", json!([true, true]));
    check("### T001: a\n## Review\n- ✅ T001: names its file", "DONE", json!([false]));
}

#[test]
fn a_status_column_stands_for_a_box() {
    let tasks = "| # | ID | Task | Parallel | Status |\n|-|-|-|-|-|\n| 1 | T001 | a | | [x] |\n| 2 | T002 | b | | To do |\n\
        | 3 | T003 | c | | ✅ |\n| 4 | T004 | d | | **Done** (today) |\n| 5 | T005 | e | ✅ | |\n\
        | 6 | T006 | f | | ✅ Ready to start |\n| 7 | T007 | g | [x] | ⏳ |\n| 8 | FR-001 | h | | Open |\n\n\
        | ID | Task |\n|-|-|\n| T008 | Done |\n\n| ID | 状态 |\n|-|-|\n| CHK001 | 已完成 |\n| CHK002 | 未完成 |";
    let done = [true, false, true, true, false, false, false, false, true, false];
    check(tasks, "DONE", json!(done));
}

#[test]
fn a_task_is_open_if_any_of_its_shapes_is() {
    for tasks in [
        "- [x] T001 a\n\n| T001 | [ ] |",
        "- [x] T001 a\n\n| Task | Status |\n|-|-|\n| T001 | Blocked |",
        "- [ ] T001 a\n\n| Task | Status |\n|-|-|\n| T001 | Done |",
        "### [ ] T001 a\n## Summary\n- [x] T001 a",
        "### T001 a ✅\nStatus: in progress",
        "### [x] T001 a\nStatus: in progress\nStatus: done",
    ] {
        let record = read(tasks);
        assert_eq!([&record["TASK_COUNT"], &record["OPEN_COUNT"]], [1, 1], "{tasks}");
        assert!(warns(&record, "T001 is open here"), "{record}");
    }
    check("### T001 a\n## Log\n| Task | Status |\n|-|-|\n| T001 | Done |", "DONE", json!([true]));
    check("| T001 | [x] | a |\n| T001 | [ ] | b |", "DONE", json!([true, false]));
}

#[test]
fn ticked_steps_do_not_hide_an_open_heading() {
    check("### T001 a\n- [x] step\n\n**Status**: Blocked", "DONE", json!([false, true]));
    check("### [ ] T001 a\n- [x] step", "DONE", json!([false, true]));
    check("### [ ] T001 a\n- [ ] step", "ID", json!([null]));
    check(
        "**T001: a**\n- [x] step\n\n**T002: b**\n- [x] T003 c",
        "ID",
        json!([null, "T002", "T003"]),
    );
    check("### T001 a\n\n---\nStatus: Complete\n- [x] reviewed", "DONE", json!([false, true]));
}

#[test]
fn headings_take_bullets_numbers_and_boxed_statuses() {
    let tasks = "### - [x] T001 a\n### 2. T002 b [DONE]\n### Task 3: c\n### T004 d\n- **Status**: [ ] Complete\n\
        ### T005 Parse `[x]`\n### Task list";
    check(tasks, "ID", json!(["T001", "T002", "3", "T004", "T005"]));
    check(tasks, "DONE", json!([true, true, false, false, false]));
}

#[test]
fn tags_may_end_a_task_that_has_an_id() {
    let tasks = "### T001: a [Story: US1] [US2] [P] ✅\n## B\n- [ ] T002 b [P]\n- [ ] T003 Explain [P] here\n- [ ] Check each [P]";
    check(tasks, "PARALLEL", json!([true, true, false, false]));
    check(tasks, "STORIES", json!([["US1", "US2"], [], [], []]));
    check(tasks, "TEXT", json!(["a", "b", "Explain [P] here", "Check each [P]"]));
}

#[test]
fn a_short_label_is_an_id_and_the_subject_of_a_sentence_is_not() {
    check(
        "- [ ] B-1: a\n- [ ] Task T002: b\n- [ ] T003を見直す",
        "ID",
        json!(["B-1", "T002", null]),
    );
}

#[test]
fn a_document_saved_inside_a_fence_is_read() {
    let tasks = "````markdown\n# Tasks\n- [x] a\n```\n- [ ] example\n```\n- [ ] b\n````\n- [ ] c";
    check(tasks, "LINE", json!([3, 7, 9]));
    check("# Tasks\n```markdown\n# Example\n- [ ] a\n```", "LINE", json!([]));
}

#[test]
fn finding_no_task_is_a_warning() {
    assert!(warns(&read("# Tasks\nWrite it, then ship it."), "no task was found"));
}

#[test]
fn flipping_reaches_every_box_of_a_task() {
    let dir = Dir::project(&[]);
    let open = "T002. b [P] [ ]\n### T003 c\n- **Status**: - [ ]\n## List\n- [ ] T001 a\n\n| T001 | [ ] |\n";
    dir.write(TASKS, open);
    assert_eq!(dir.out("spec-tasks --done T001,T002,T003 -r OPEN_COUNT"), "0");
    assert_eq!(dir.read(TASKS), open.replace("[ ]", "[x]"));
    assert_eq!(dir.out("spec-tasks --undo T001,T002,T003 -r DONE_COUNT"), "0");
    assert_eq!(dir.read(TASKS), open);
    dir.write(TASKS, "### [x] T001 a\nStatus: Pending\n");
    assert_eq!(dir.out("spec-tasks --done T001 -r OPEN_COUNT"), "0");
    assert_eq!(dir.read(TASKS), "### [x] T001 a\nStatus: Done <!-- was: Pending -->\n");
}

#[test]
fn a_tick_never_turns_a_task_into_a_link() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] T001 a\n- T002 [ ](optional) b\n");
    dir.refuses("spec-tasks --done T001,T002", 2, "line 2: a tick would turn the box into a link");
}

#[test]
fn a_check_with_no_box_is_open() {
    let dir = Dir::project(&[]);
    dir.write("specs/001-a/checklists/ux.md", "- **CHK001**: a?\n### CHK002: b?\n");
    assert_eq!(dir.sh("spec-tasks --checklists --require-done").exits(1).json()["OPEN_COUNT"], 2);
}

#[test]
fn a_heading_may_have_any_kind_of_space_around_it() {
    let record = read("##\u{a0}Phase 1: Setup\u{3000}\n- [ ] a");
    assert_eq!(column(&record["PHASES"], "NAME"), json!(["Phase 1: Setup"]));
    let dir = Dir::project(&[]);
    dir.write(TASKS, "### [ ] T001 a\u{a0}\n").json("spec-tasks --done T001");
    assert_eq!(dir.read(TASKS), "### [x] T001 a\u{a0}\n");
}
