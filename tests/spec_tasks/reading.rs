//! Lines that look like one thing and are another.

use serde_json::json;

use super::{TASKS, check, read};
use crate::util::{Dir, column, warns};

#[test]
fn a_sign_of_open_work_anywhere_in_a_status_counts() {
    for status in ["Done for 1 of 3 formats", "Complete (pending review)", "✅ Done, docs TODO"] {
        check(&format!("### T001 Export\n**Status**: {status}"), "DONE", json!([false]));
    }
    check("### T001 Export\n**Status**: Done for 3 of 3 formats", "DONE", json!([true]));
}

#[test]
fn a_gate_that_passes_names_a_phase_with_no_task() {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "## Phase 1\n### Phase 1.1\n- [x] a\n## Phase 3\n- [x] b\n## Phase 2: Export\nTo be planned\n");
    for line in ["spec-tasks --require-done", "spec-tasks --all --require-done"] {
        let record = dir.json(line);
        assert!(warns(&record, "line 6: 'Phase 2: Export' has no task"), "{record}");
        assert_eq!(record["WARNINGS"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_word_inside_a_sentence_sets_nothing_aside() {
    for text in ["Show a (skipped) badge", "Handle jobs (dropped by worker)"] {
        let record = read(&format!("- [ ] T001 {text}\n- [ ] T002 b"));
        assert_eq!(
            [column(&record["NEXT"], "ID"), record["BLOCKED"].clone()],
            [json!(["T001"]), json!([])]
        );
    }
    check(
        "- [ ] T1 a (cancelled)\n- [ ] T2 b (withdrawn)",
        "STATE",
        json!(["deferred", "deferred"]),
    );
}

#[test]
fn the_neighbours_decide_what_is_an_id() {
    check(
        "- [ ] 1.1 Form\n- [ ] 1.2 min and max validators\n- [ ] 1.3 day picker",
        "ID",
        json!(["1.1", "1.2", "1.3"]),
    );
    check("- [ ] H.264 encoder\n- [ ] ESP32 port", "ID", json!([null, null]));
    check("- [ ] H.264 encoder\n- [ ] ESP32 port", "TEXT", json!(["H.264 encoder", "ESP32 port"]));
    let task = &read("- [ ] 3 (P). Add parser")["ITEMS"][0];
    assert_eq!(
        [&task["ID"], &task["TEXT"], &task["PARALLEL"]],
        [&json!("3"), &json!("Add parser"), &json!(true)]
    );
}

#[test]
fn a_line_with_no_mark_under_a_numbered_box_is_a_detail() {
    check(
        "- [x] 4.1 Add tests\n  - T1: an empty key gives nil\n  | T2 | A long key |",
        "ID",
        json!(["4.1"]),
    );
}

#[test]
fn a_number_may_name_another_feature_or_a_section() {
    check(
        "- [ ] 1. Beta (depends on 002-export)\n- [ ] 2. Gamma",
        "DEPENDS_ON",
        json!([null, null]),
    );
    let record = read(
        "## 4. Check\n- [ ] 4.1 Check after tasks 5 and 6\n## 5. Read\n- [x] 5.1 Read\n## 6. Write\n- [ ] 6.1 Write",
    );
    assert_eq!(column(&record["NEXT"], "ID"), json!(["6.1"]));
    assert_eq!(record.get("WARNINGS"), None);
}

#[test]
fn an_address_or_a_redirection_is_no_file() {
    check(
        "- [ ] Serve /openapi.json\n- [ ] Try `run 2>>err.txt` in a.sh",
        "FILES",
        json!([null, ["a.sh"]]),
    );
}

#[test]
fn the_tools_agree_on_what_a_duplicate_is() {
    let dir = Dir::project(&[]);
    for (tasks, is_duplicate) in [
        ("- [ ] T001 Add\n## Progress log\n- [x] T001 Added", true),
        ("## Cart\n- [ ] T001 Add\n## Order entry\n- [ ] T001 Send", true),
        ("- [ ] T001 Add\n## Progress log\n- [x] T001-T003 are merged", false),
        ("- [ ] T001 Add\n## Progress log\n- T001: begun", false),
    ] {
        dir.write(TASKS, tasks);
        assert_eq!(dir.sh("spec-check").stdout.contains("duplicate-id"), is_duplicate, "{tasks}");
        dir.sh("spec-tasks --done T001").exits(if is_duplicate { 2 } else { 0 });
    }
}

#[test]
fn a_phase_that_cannot_say_what_it_waits_for_waits_for_all_above_it() {
    for (value, next, warning) in [
        ("none", json!(["T1", "T2"]), None),
        ("the API", json!(["T1"]), Some("line 4: Depends: 'the API' is not a list")),
        ("Phase 7", json!(["T1"]), Some("line 4: Depends: 'Phase 7' is no phase")),
        ("Phase 2", json!(["T1"]), Some("line 4: a cycle of phases: Phase 2")),
    ] {
        let record =
            read(&format!("## Phase 1\n- [ ] T1\n## Phase 2\n**depends**: {value}\n- [ ] T2"));
        assert_eq!(column(&record["NEXT"], "ID"), next, "{value}");
        assert!(
            warning.map_or(record["WARNINGS"].is_null(), |words| warns(&record, words)),
            "{record}"
        );
    }
}
