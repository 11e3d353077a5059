//! Tasks that are blocked, skipped, for a person, added and reopened.

use serde_json::json;

use super::{TASKS, check, read};
use crate::manual::{app, between, replay};
use crate::util::{Dir, column, pick, saved_forms, warns};

const STATES: &str = "\
## Phase 1: Pay
**Goal**: take money
- [ ] T1 Call the bank in bank.go
  - _Blocked: no key; see keys.md, after T9, FR-007_
- [x] T2 Add a cache _Skipped: fast enough_
- [x] ~~T3 Add a queue~~
- [ ] T4 [manual] Try it
- [ ] ~~T5 Print~~
- [ ] T6 Ship
  BLOCKED: no
## Phase 2: Later (deferred)
- [ ] T7 Refund
";

#[test]
fn each_state_comes_with_the_words_that_it_went_by() {
    check(
        STATES,
        "STATE",
        json!(["blocked", "skipped", "skipped", "manual", "deferred", null, "deferred"]),
    );
    let struck = "struck through";
    check(
        STATES,
        "REASON",
        json!([
            "no key; see keys.md, after T9, FR-007",
            "fast enough",
            struck,
            "[manual]",
            struck,
            null,
            "deferred"
        ]),
    );
    let record = read(STATES);
    assert_eq!(column(&record["BLOCKED"], "ID"), json!(["T1", "T4", "T5", "T7"]));
    assert_eq!(column(&record["SKIPPED"], "ID"), json!(["T2", "T3"]));
    assert_eq!(column(&record["NEXT"], "ID"), json!(["T4"]));
}

#[test]
fn a_field_is_no_part_of_a_tasks_words() {
    let items = &read(STATES)["ITEMS"];
    assert_eq!(
        [&items[0]["FILES"], &items[1]["TEXT"]],
        [&json!(["bank.go"]), &json!("Add a cache")]
    );
    assert!(items[0]["DEPENDS_ON"].is_null() && items[0]["REQUIREMENTS"].is_null());
}

#[test]
fn a_brief_and_a_gate_say_what_is_left() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, STATES);
    let brief = dir.out("spec-tasks --show T5 --text");
    for words in [
        "State: deferred: struck",
        "Phase 1: Pay",
        "take money",
        "T1 Call the bank in bank.go (blocked: no key",
    ] {
        assert!(brief.contains(words), "{brief}");
    }
    assert_eq!(dir.out("spec-tasks --show T5 -r BLOCKED.ID"), "T1\nT4");
    for line in ["spec-tasks --require-done", "spec-tasks --all --require-done"] {
        let complaint = dir.sh(line).exits(1).stderr;
        assert!(
            ["T1 (blocked: no key", "T6, T7", "--done T1"]
                .iter()
                .all(|words| complaint.contains(words)),
            "{complaint}"
        );
    }
}

#[test]
fn after_an_edit_the_text_only_confirms_it() {
    let text = Dir::project(&[]).write(TASKS, STATES).out("spec-tasks --skip T6 --note why --text");
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), ["  [x] T6 Ship (skipped: why)"]);
}

#[test]
fn the_page_on_a_tasks_life_is_true() {
    let (dir, page) = (app(), crate::manual::read("docs/tasks.md"));
    let sessions = between(&page, "```console", "```");
    assert!(sessions.iter().map(|session| replay(&dir, session)).sum::<usize>() > 6);
}

#[test]
fn every_task_of_every_sample_is_blocked_skipped_and_taken_back_exactly() {
    let dir = Dir::bare();
    for name in [
        "kiro-nested",
        "kiro-pictures",
        "openspec-task-headings",
        "openspec-unnumbered",
        "spec-kit-statuses",
    ] {
        let text = crate::manual::read(&format!("tests/fixtures/task-lists/{name}.md"));
        for saved in &saved_forms(&text)[..2] {
            let items =
                dir.write("t.md", saved).json("spec-tasks --file t.md --list")["ITEMS"].clone();
            let open = items.as_array().unwrap().iter().filter(|task| task["DONE"] == false);
            let line_of = |task: &serde_json::Value| {
                saved.lines().nth(task["LINE"].as_u64().unwrap() as usize - 1).unwrap()
            };
            // We write no other open box than `[ ]`.
            for task in open
                .filter(|task| !["[-]", "[~]"].iter().any(|other| line_of(task).contains(other)))
            {
                for (flag, key) in [("block", "BLOCKED"), ("skip", "SKIPPED")] {
                    let at = format!("@{}", task["LINE"]);
                    let reasons = dir
                        .sh(&format!(
                            "spec-tasks --file t.md --{flag} {at} --note why -r {key}.REASON"
                        ))
                        .exits(0)
                        .stdout;
                    assert!(reasons.lines().any(|reason| reason == "why"), "{name} {at}");
                    dir.sh(&format!("spec-tasks --file t.md --undo {at}")).exits(0);
                    assert_eq!(&dir.read("t.md"), saved, "{name} {flag} {at}");
                }
            }
        }
    }
}

#[test]
fn any_note_or_text_stays_text() {
    let pieces = [
        "<!--", "-->", "_", "*", "**", "`", "|", "\\", " ", " ", "a", "- [ ] ", "# ", "<b>", "é",
        "T2", ":",
    ];
    let (dir, mut rng) = (Dir::bare(), fastrand::Rng::with_seed(1));
    for _ in 0..60 {
        let middle: String = (0..rng.usize(1..7)).map(|_| pick(&mut rng, &pieces)).collect();
        let note = format!("x {middle} y");
        let tasks = pick(
            &mut rng,
            &[
                "- [ ] T1 a\n- [ ] T9 b <!-- c -->\n",
                "| T1 | Add a | [ ] |\n| T9 | b <!-- c --> | [ ] |\n",
            ],
        );
        dir.write("t.md", tasks);
        let run = |words: &[&str]| {
            dir.run(&[&["spec-tasks", "--file", "t.md"], words].concat()).exits(0).json()
        };
        let record = run(&["--block", "T1", "--note", &note]);
        assert_eq!(
            [&record["TASK_COUNT"], &record["BLOCKED"][0]["REASON"]],
            [&json!(2), &json!(note)],
            "{}",
            dir.read("t.md")
        );
        run(&["--undo", "T1"]);
        assert_eq!(dir.read("t.md"), tasks);
        let record = run(&["--add", &note, "--after", "T1"]);
        assert_eq!(
            [&record["TASK_COUNT"], &record["TASK"]["ID"]],
            [&json!(3), &json!("T10")],
            "{note}"
        );
    }
}

#[test]
fn bad_input_changes_nothing() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] T1 a\n- [x] T2 b\n");
    for (flags, status, words) in [
        ("--block T1", 2, "needs a reason"),
        ("--skip T1 --note ' '", 2, "empty"),
        ("--note why", 2, "--note needs"),
        ("--block T1 --note 'a\n- [ ] b'", 2, "one line"),
        ("--add 'a\n# b'", 2, "one line"),
        ("--add --text", 2, "not an option"),
        ("--block T1,T9 --note why", 1, "no task T9"),
        ("--add c --after T9", 1, "no task T9"),
        ("--after T1", 2, "--add"),
        ("--skip T2 --note why", 2, "--undo T2"),
        ("--block T1 --note no", 2, "would not read back"),
        ("--release ann --note why", 1, "holds no task"),
    ] {
        dir.refuses(&format!("spec-tasks {flags}"), status, words);
    }
}

#[test]
fn no_words_of_a_task_are_lost_in_silence() {
    let dir = Dir::project(&[]);
    let tasks = "- [ ] T1 Show the **Blocked:** label in ui.rs\n  - Skipped: in grey\n";
    let record =
        dir.write(TASKS, format!("{tasks}  - Blocked: in red\n")).json("spec-tasks --done T1");
    assert_eq!(dir.read(TASKS), tasks.replace("[ ]", "[x]"));
    assert!(
        warns(&record, "removed: - Blocked: in red") && warns(&record, "stays skipped"),
        "{record}"
    );
    dir.write(TASKS, "- [x] 1. a _Skipped: b_\n  - [ ] 1.1 c\n");
    dir.refuses("spec-tasks --add d --after 1.1", 2, "open task");
    let record = dir.sh("spec-tasks --claim . --wait 0s --pick OUTCOME,TASK.ID").exits(1).json();
    assert_eq!([&record["OUTCOME"], &record["TASK"]], [&json!("finished"), &json!(null)]);
}

#[test]
fn a_note_stays_for_whoever_comes_next() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] T1 a\n  - _Blocked: no key_\n- [ ] T2 b\n");
    dir.sh("spec-tasks --done T1 --note 'used the sandbox' --claim ann").exits(0);
    dir.sh("spec-tasks --release ann --note 'half done'").exits(0);
    assert_eq!(
        dir.read(TASKS),
        "- [x] T1 a\n  - _Note: used the sandbox_\n- [ ] T2 b\n  - _Note: half done_\n"
    );
}

#[test]
fn a_skip_closes_what_is_under_it_and_leaves_its_parent() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [ ] 1. a\n  - [ ] 1.1 b\n    - [ ] c\n");
    let record = dir.json("spec-tasks --skip 1.1 --note why");
    assert!(warns(&record, "--done 1"), "{record}");
    assert_eq!(column(&record["NEXT"], "ID"), json!(["1"]));
    dir.sh("spec-tasks --done 1 --require-done").exits(0);
    assert!(warns(&dir.json("spec-tasks --done 1.1"), "stays skipped"));
}

#[test]
fn a_ref_holds_when_lines_are_inserted() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "## Now\n- [ ] Test\n## Some day\n- [ ] Test\n");
    let refs = dir.out("spec-tasks --list -r ITEMS.REF");
    let (first, second) = refs.split_once('\n').unwrap();
    assert!(first != second && second.len() == 5 && second.as_bytes()[1].is_ascii_lowercase());
    assert!(dir.out("spec-tasks --phase 'some day' --text").contains(second));
    dir.sh(&format!("spec-tasks --add Plan --after {first} && spec-tasks --done {second}"))
        .exits(0);
    assert_eq!(dir.read(TASKS), "## Now\n- [ ] Test\n- [ ] Plan\n## Some day\n- [x] Test\n");
}

#[test]
fn a_task_is_added_to_a_phase_or_starts_a_list() {
    let dir = Dir::project(&["specs/001-a/"]);
    assert!(warns(&dir.json("spec-tasks --add 'Mend it'"), "was started"));
    assert_eq!(dir.read(TASKS), "- [ ] Mend it\n");
    dir.write(TASKS, "## 1. Read\n- [ ] 1.1 a\n\n## 2. Write\n\n## 3. Ship\n- [ ] 3.1 b\n");
    let ids = dir.out("for phase in 1 2; do spec-tasks --add c --phase $phase -r TASK.ID; done");
    assert_eq!(ids, "1.2\n2.1");
    assert_eq!(dir.out("spec-tasks -r PHASES.TASK_COUNT"), "2\n1\n1");
}

#[test]
fn edits_at_the_same_time_all_land() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, (1..=20).map(|i| format!("- [ ] T{i:03} a\n")).collect::<String>());
    let line = |i| match i % 2 {
        0 => format!("spec-tasks --block T{i:03} --note why && spec-tasks --add b"),
        _ => format!("spec-tasks --skip T{i:03} --note why"),
    };
    dir.race((1..=20).map(line)).into_iter().for_each(|run| _ = run.exits(0));
    let record = dir.json("spec-tasks");
    let length = |key: &str| record[key].as_array().unwrap().len();
    assert_eq!((length("BLOCKED"), length("SKIPPED"), &record["TASK_COUNT"]), (10, 10, &json!(30)));
    assert_eq!(record.get("WARNINGS"), None);
}

#[test]
fn a_block_is_not_lifted_in_silence() {
    let dir = Dir::project(&[]);
    let parent = "- [ ] 1. Ship\n  - _Blocked: legal must approve_\n  - [ ] 1.1 Pack\n";
    let record = dir.write(TASKS, parent).json("spec-tasks --done 1.1");
    assert!(warns(&record, "nothing under 1 is open now"));
    assert_eq!(dir.read(TASKS), parent.replace("[ ] 1.1", "[x] 1.1"));
    assert!(dir.sh("spec-tasks --require-done").exits(1).stderr.contains("legal must approve"));
    for (tasks, name) in [
        ("- [ ] T1 Ship\n  - [ ] Sign\n    - _Blocked: no key_\n", "T1"),
        ("### T1 Ship\n_Blocked: no key_\n- [ ] Sign\n", "@3"),
    ] {
        let record = dir.write(TASKS, tasks).json(&format!("spec-tasks --done {name}"));
        assert!(warns(&record, "no longer blocked for: no key"), "{record}");
    }
}

#[test]
fn a_call_that_would_not_do_what_it_says_is_told_of() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "- [x] T1 [US1] Pay\n  - _Note: it holds_\n- [ ] T2 [US2] Refund\n");
    dir.refuses("spec-tasks --add Print --story US1", 2, "--story");
    assert!(warns(&dir.json("spec-tasks --done T1 --note 'it holds'"), "nothing was written"));
}

#[test]
fn the_ref_of_a_phase_outlasts_its_status() {
    for tasks in ["## Phase 1: Pay [PENDING]\n", "## Phase 1: Pay (pending)\n"] {
        let dir = Dir::project(&[]);
        let name = dir.write(TASKS, tasks).out("spec-tasks -r NEXT.REF");
        dir.out(&format!("spec-tasks --skip {name} --note why && spec-tasks --undo {name}"));
        assert_eq!(dir.read(TASKS), tasks);
    }
}

#[test]
fn an_empty_phase_is_named_at_any_level() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "## Phase 1: Pay\n- [x] T1 a\n### Phase 2: Export\nTBD\n### Phase 1 notes\n");
    let record = dir.json("spec-tasks --require-done");
    assert!(warns(&record, "'Phase 2: Export' has no task") && !warns(&record, "notes"));
}

#[test]
fn a_version_is_no_task() {
    check(
        "- [ ] 1. Port (depends on 2.x of React)\n- [ ] 2. Ship\n",
        "DEPENDS_ON",
        json!([null, null]),
    );
}

#[test]
fn a_line_under_another_detail_gives_no_state_unless_it_is_written_as_a_field() {
    check("- [ ] T1 a\n  - Show:\n    - Blocked: red\n", "STATE", json!([null]));
    check("- [ ] T1 a\n  - Show:\n    - _Blocked: no\n      key_\n", "REASON", json!(["no key"]));
}

#[test]
fn a_tick_that_would_undo_the_next_heading_is_refused() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "T1: a\n---\nT2: b\n---\n").refuses("spec-tasks --done T1", 2, "headings");
}
