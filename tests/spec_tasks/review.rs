//! `--since` and `--markdown`.

use serde_json::json;

use super::TASKS;
use crate::util::{Dir, column};

fn changed_project() -> Dir {
    let dir = Dir::project(&[]);
    dir.write(TASKS, "## Phase 1\n- [ ] T1 Read\n- [x] T2 Write\n- [ ] T3 Draw\n")
        .write("specs/002-old/tasks.md", "- [ ] T1 Never done\n")
        .git_init();
    dir.write(TASKS, "## Phase 1\n- [x] T1 Read\n- [ ] T2 Write\n- [ ] T4 Print\n");
    dir
}

#[test]
fn since_says_what_became_of_each_task() {
    let dir = changed_project();
    let (one, all) =
        (dir.json("spec-tasks 1 --since HEAD"), dir.json("spec-tasks --all --since HEAD"));
    assert_eq!(column(&all["FEATURES"], "FEATURE_ID"), json!(["001-a"]));
    for (key, id) in [("TICKED", "T1"), ("REOPENED", "T2"), ("ADDED", "T4"), ("REMOVED", "T3")] {
        assert_eq!(column(&one[key], "ID"), json!([id]));
        assert_eq!(all["FEATURES"][0][key], one[key]);
    }
    assert_eq!(dir.out(&format!("spec-tasks --file {TASKS} --since HEAD -r ADDED.ID")), "T4");
    assert_eq!(dir.json("spec-tasks 2 --since HEAD")["TICKED"], json!([]));
    dir.refuses("spec-tasks --since nope", 2, "nope");
}

#[test]
fn the_gate_judges_only_changed_features_that_have_tasks() {
    let dir = changed_project();
    let gate = "spec-tasks --all --since HEAD --require-done";
    assert!(dir.sh(gate).exits(1).stderr.contains("in 001-a, T2, T4"));
    dir.write("specs/003-new/spec.md", "An idea.\n").sh("spec-tasks 1 --done T2,T4").exits(0);
    assert_eq!(dir.out(&format!("{gate} -r FEATURES.FEATURE_ID")), "001-a\n003-new");
    dir.sh(&format!("git add -A && git commit -qm all && {gate}")).exits(0);
}

#[test]
fn the_report_keeps_words_as_text_and_draws_the_phases() {
    let dir = changed_project();
    let tasks = "## Phase 1: \"A\" <b>\n- [x] T1 Read\n## Phase 2\n_Depends: none_\n- [ ] T2 a|b [c](d) <i>\n  - _Blocked: e|f_\n## Phase 3\n- [ ] T3 Draw\n";
    dir.write(TASKS, tasks);
    for feature in ["1", "--all"] {
        let page = dir.out(&format!("spec-tasks {feature} --since HEAD --markdown -r MARKDOWN"));
        for words in [
            "1 of 3 tasks done",
            r"| **T2** a\|b \[c\](d) \<i> | blocked | e\|f |",
            "| **T1** Read | ticked |",
            "p0[\"Phase 1#58; #34;A#34; #60;b#62;<br>1/1 ✓\"]",
            "  p0 --> p2\n  p1 --> p2\n```",
        ] {
            assert!(page.contains(words), "{words}\n{page}");
        }
        assert!(!page.contains(&dir.path("")));
    }
    assert!(!dir.out("spec-tasks 2 --markdown -r MARKDOWN").contains("mermaid"));
}
