//! What claims do when lists, worktrees and agents do not keep to the plan; and `--task`.

use serde_json::json;

use super::{LIST, TASKS, age, project, worktrees};
use crate::util::{column, warns};

#[test]
fn a_claim_goes_with_its_words_to_a_new_id() {
    let old = "- [ ] T001 [P] Draw\n- [ ] T002 [P] Zoom\n";
    let new = "- [ ] T001 [P] Lay out\n- [ ] T002 [P] Draw\n- [ ] T003 [P] Zoom\n";
    for bobs in ["app", "bob"] {
        let dir = worktrees(old, &["bob"]);
        dir.json("spec-tasks --claim ann");
        dir.write(TASKS, new).write(&format!("../bob/{TASKS}"), new);
        for (agent, id) in [("bob", "T001"), ("cy", "T003")] {
            assert_eq!(dir.out(&format!("spec-tasks -C ../{bobs} --claim {agent} -r TASK.ID")), id);
        }
        dir.refuses("spec-tasks --done T001", 2, "is now T002");
        assert_eq!(dir.out("spec-tasks --claim ann -r TASK.ID"), "T002");
        dir.json(&format!("spec-tasks -C ../{bobs} --done T001"));
        assert!(dir.json("spec-tasks --done T002")["WARNINGS"].is_null());
    }
}

#[test]
fn a_held_task_may_be_reworded() {
    let dir = project("- [ ] T001 [P] Test\n- [ ] T002 [P] Test\n- [ ] T003 [P] Pan\n");
    dir.out("spec-tasks --claim ann && spec-tasks --claim bob --task T003");
    dir.write(TASKS, "- [ ] T001 [P] Test it\n- [ ] T002 [P] Test\n- [ ] T003 [P] Scroll\n");
    assert_eq!(
        column(&dir.json("spec-tasks --list")["ITEMS"], "CLAIMED_BY"),
        json!(["ann", null, "bob"])
    );
    assert!(dir.json("spec-tasks --done T001,T003")["WARNINGS"].is_null());
}

#[test]
fn a_worktree_that_git_has_lost_is_warned_of() {
    let dir = worktrees(LIST, &["ann"]);
    dir.out("spec-tasks -C ../ann --claim . && mv ../ann ../moved");
    for options in ["", "--wait 0s", "-C ../moved"] {
        assert!(warns(
            &dir.json(&format!("spec-tasks --claim . {options}")),
            "git worktree repair"
        ));
    }
    dir.refuses("spec-tasks -C ../moved --claim . --wait 0s", 2, "git worktree repair");
    dir.sh("git worktree repair ../moved").exits(0);
    assert!(dir.json("spec-tasks --claim bob")["WARNINGS"].is_null());

    let run = dir
        .unprivileged("spec-tasks", "chmod 0 ../moved; spec-tasks --claim cy; chmod 700 ../moved");
    assert!(warns(&run.json(), "unreadable"), "{}", run.dump);
    dir.write("../moved/.git", "gitdir: ../nowhere\n");
    assert!(warns(&dir.json("spec-tasks -C ../moved --claim ."), "git worktree repair"));
}

#[test]
fn a_tick_that_may_be_anothers_or_early_is_warned_of() {
    let dir = project(LIST);
    dir.json("spec-tasks --claim ann");
    assert!(warns(&dir.json("spec-tasks --done T001 --claim bob"), "held by ann"));
    dir.json("spec-tasks --claim cy --expire 0s");
    assert!(warns(&dir.json("spec-tasks --done T002"), "taken over from bob"));

    let dir = worktrees(LIST, &["ann", "bob"]);
    dir.json("spec-tasks -C ../ann --claim .");
    age(&dir, "ann");
    dir.json("spec-tasks -C ../bob --claim . --expire 1h");
    assert!(dir.json("spec-tasks -C ../bob --done T001")["WARNINGS"].is_null());
    assert!(warns(&dir.json("spec-tasks -C ../ann --done T001"), "already finished by bob"));

    let dir = project("- [ ] T001 Draw\n- [ ] T002 Zoom (depends on T001)\n");
    assert!(warns(&dir.json("spec-tasks --done T002"), "depends on T001"));
}

#[test]
fn two_features_of_one_slug_in_two_worktrees_are_apart() {
    let dir = worktrees(LIST, &["ann", "bob"]);
    dir.write("../ann/specs/002-fix/tasks.md", "- [ ] T001 Mend the map\n- [ ] T002 Ship\n");
    dir.write("../bob/specs/003-fix/tasks.md", "- [ ] T001 Mend the pins\n- [ ] T002 Ship\n");
    assert_eq!(dir.out("spec-tasks -C ../ann 2 --claim . -r TASK.ID"), "T001");
    assert_eq!(dir.out("spec-tasks -C ../bob 3 --claim . -r TASK.ID"), "T001");
}

#[test]
fn a_claim_on_the_current_feature_is_quick_beside_a_long_list_with_many_claims() {
    let long: String = (1..=10_000).map(|n| format!("- [ ] T{n:05} [P] Part {n}\n")).collect();
    let dir = project(&long);
    let entry = |n| json!({"list": TASKS, "task": format!("T{n:05}"), "repeat": 0, "turn": 1, "agent": format!("a{n}"), "since": 0, "state": "held"});
    let claims = json!({"version": 1, "claims": (1..=5000).map(entry).collect::<Vec<_>>()});
    dir.write(".spec-tools/claims.json", claims.to_string()).write("specs/002-pins/tasks.md", LIST);
    dir.json("spec-docs 2 --select");
    // Reading the long list once for each claim would take many minutes of the processor.
    assert_eq!(dir.out("ulimit -t 20 && spec-tasks --claim z -r TASK.ID"), "T001");
}

#[test]
fn a_task_can_be_asked_for() {
    let dir = project(
        &(LIST.replace("pan.rs", "zoom.rs") + "- [ ] T005 [manual] Try it\n- [x] T006 Plan\n"),
    );
    let record = dir.json("spec-tasks --claim ann --task t003");
    assert!(record["TASK"]["ID"] == "T003" && record["WARNINGS"].is_null(), "{record}");
    for (task, words) in
        [("T003", "held by ann"), ("T002", "shares src/zoom.rs"), ("T006", "is done")]
    {
        let record = dir.sh(&format!("spec-tasks --claim bob --task {task}")).exits(1).json();
        assert!(record["WAITING"][0].as_str().unwrap().contains(words), "{record}");
    }
    assert!(warns(&dir.json("spec-tasks --claim bob --task T005"), "early"));
    assert_eq!(dir.out("spec-tasks --claim cy --task T003 --expire 0s -r TAKEN_FROM"), "ann");
    assert!(warns(&dir.json("spec-tasks --claim bob --task T001"), "no longer holds T005"));
    assert_eq!(column(&dir.json("spec-tasks --claims")["CLAIMS"], "AGENT"), json!(["bob", "cy"]));
    dir.refuses("spec-tasks --claim bob --task T009", 1, "T009");
    dir.refuses("spec-tasks --task T001", 2, "--claim");
}
