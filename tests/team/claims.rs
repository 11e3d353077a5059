//! `--claim`, `--expire`, `--release` and `--claims`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{LIST, TASKS, aged, project, worktrees};
use crate::util::{Dir, column, warns};

/// The id of the task that the agent gets in the worktree of its name.
#[track_caller]
fn claim_in(dir: &Dir, agent: &str) -> String {
    dir.out(&format!("spec-tasks -C ../{agent} --claim {agent} -r TASK.ID"))
}

/// What a claim that must find nothing ready is waiting for.
#[track_caller]
fn waiting(dir: &Dir, options: &str) -> String {
    let run = dir.sh(&format!("spec-tasks {options}")).exits(1);
    let record: Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(record["TASK"].is_null() && run.stderr.lines().count() == 1, "{}", run.dump);
    record["WAITING"].to_string()
}

fn agents(dir: &Dir) -> Value {
    column(&dir.json("spec-tasks --claims")["CLAIMS"], "AGENT")
}

fn age(dir: &Dir, worktree: &str, agent: &str) {
    let file = format!("../{worktree}/.spec-tools/claims.json");
    dir.write(&file, aged(&dir.read(&file), agent));
}

#[test]
fn each_agent_gets_a_task_of_its_own_without_git() {
    let dir = project(LIST);
    for (agent, id) in [("ann", "T001"), ("bob", "T002"), ("ann", "T001"), ("cy", "T003")] {
        let task = &dir.json(&format!("spec-tasks --claim {agent}"))["TASK"];
        assert_eq!([&task["ID"], &task["CLAIMED_BY"]], [id, agent]);
    }
    assert!(waiting(&dir, "--claim dee").contains("ann"));
    assert_eq!(dir.read(TASKS), LIST);
    let record = dir.json("spec-tasks --list");
    assert_eq!(record["NEXT"], json!([]));
    assert_eq!(column(&record["ITEMS"], "CLAIMED_BY"), json!(["ann", "bob", "cy", null]));
    assert_eq!(dir.json("spec-tasks --all")["FEATURES"][0]["NEXT"], json!([]));

    assert_eq!(dir.out("spec-tasks --release bob -r NEXT.ID"), "T002");
    assert_eq!(dir.out("spec-tasks --release bob -r CHANGED"), "false");
    dir.json("spec-tasks --done T001,T002");
    assert_eq!(agents(&dir), json!(["cy"]));
    assert_eq!(dir.out("spec-tasks --done T003 --claim cy -r TASK.ID"), "T004");
    dir.json("spec-tasks --done T004");
    assert!(dir.sh("spec-tasks --claim cy").exits(1).stderr.contains("no task is open"));
}

#[test]
fn nothing_is_stored_until_something_is_claimed() {
    let dir = worktrees(LIST, &["ann"]);
    dir.out("spec-tasks --claims && spec-tasks --done T001 && spec-tasks --release ann");
    assert!(!dir.has(".spec-tools"));
    claim_in(&dir, "ann");
    assert_eq!(dir.out("git -C ../ann status --porcelain -uall"), "");
}

#[test]
fn agents_that_ask_at_once_get_different_tasks() {
    let list: String = (1..=12).map(|n| format!("- [ ] T{n:03} [P] Work\n")).collect();
    let dir = worktrees(&list, &["w0", "w1", "w2"]);
    let runs =
        dir.race((0..16).map(|n| format!("spec-tasks -C ../w{} --claim a{n} -r TASK.ID", n % 3)));
    let given: Vec<_> =
        runs.iter().filter(|run| run.status == Some(0)).map(|run| &run.stdout).collect();
    assert_eq!((given.len(), BTreeSet::from_iter(&given).len()), (12, 12));
}

#[test]
fn a_held_task_keeps_its_files_to_itself() {
    let dir = worktrees(&LIST.replace("zoom.rs", "draw.rs"), &["ann", "bob"]);
    assert_eq!([claim_in(&dir, "ann"), claim_in(&dir, "bob")], ["T001", "T003"]);
    assert!(waiting(&dir, "--claim cy").contains("ann"));
}

#[test]
fn a_task_finished_elsewhere_is_waited_for() {
    for tick in ["spec-tasks --done T001", "sed -i.old 's/. . T001/[x] T001/' specs/*/tasks.md"] {
        let dir = worktrees("- [ ] T001 Draw\n- [ ] T002 Zoom\n", &["ann", "bob"]);
        claim_in(&dir, "ann");
        dir.out(&format!("cd ../ann && {tick} && git commit -qam draw"));
        let claim = &dir.json("spec-tasks --claims")["CLAIMS"][0];
        assert_eq!(
            [&claim["ID"], &claim["AGENT"], &claim["FINISHED"]],
            [&json!("T001"), &json!("ann"), &json!(true)]
        );
        assert_eq!(claim["WORKTREE"], dir.root.with_file_name("ann").to_str().unwrap());
        dir.out("git -C ../ann branch -m drawing");
        assert!(waiting(&dir, "-C ../bob --claim bob --expire 0s").contains("drawing"));
        dir.out("git -C ../bob merge -q drawing");
        assert_eq!(claim_in(&dir, "bob"), "T002");
    }
}

#[test]
fn a_tick_that_is_thrown_away_frees_the_task() {
    let dir = worktrees(LIST, &["ann", "bob"]);
    claim_in(&dir, "ann");
    dir.out("cd ../ann && spec-tasks --done T001 && git checkout -q .");
    assert_eq!(claim_in(&dir, "bob"), "T001");
}

#[test]
fn a_tick_on_a_branch_that_was_left_still_counts_until_it_is_undone() {
    let dir = worktrees("- [ ] T001 Draw\n", &[]);
    dir.out("git switch -qc draw && spec-tasks --claim ann && spec-tasks --done T001");
    dir.out("git commit -qam draw && git switch -q main");
    assert!(waiting(&dir, "--claim ann").contains("draw"));
    assert_eq!(dir.out("spec-tasks --undo T001 -r NEXT.ID"), "T001");
}

#[test]
fn a_task_that_is_undone_after_the_merge_is_offered_again() {
    let dir = worktrees(LIST, &["ann"]);
    claim_in(&dir, "ann");
    dir.out("cd ../ann && spec-tasks --done T001 && git commit -qam draw");
    dir.out("git merge -q ann && spec-tasks --undo T001");
    assert_eq!(dir.out("spec-tasks --claim bob -r TASK.ID"), "T001");
}

#[test]
fn a_tick_made_by_hand_elsewhere_can_be_given_up() {
    let dir = worktrees("- [ ] T001 Draw\n", &["ann"]);
    claim_in(&dir, "ann");
    dir.write(&format!("../ann/{TASKS}"), "- [x] T001 Draw\n");
    assert!(waiting(&dir, "--claim bob").contains("--undo T001"));
    assert_eq!(dir.out("spec-tasks --undo T001 --claim bob -r TASK.ID"), "T001");
}

#[test]
fn a_tick_does_not_follow_the_current_feature_away_from_its_claim() {
    for worktree in ["app", "ann"] {
        let dir = project(LIST);
        dir.write("specs/002-pins/tasks.md", LIST).git_init().worktree("ann", "ann");
        let there = |options: &str| format!("spec-tasks -C ../{worktree} {options}");
        dir.json("spec-docs 1 --select");
        dir.json(&there("--claim ann"));
        dir.json("spec-docs 2 --select");
        dir.refuses(&there("--done t001"), 2, "ann holds T001 of specs/001-maps/tasks.md");
        let piped = format!("cd ../{worktree} && spec-docs | spec-tasks - --done T001");
        dir.refuses(&piped, 2, "name the feature");
        assert!(warns(&dir.json(&there("--release ann")), "001-maps"));
        assert_eq!(dir.out(&there("--done T002 -r FEATURE_ID")), "002-pins");
        assert_eq!(dir.out(&there("1 --done T001 -r FEATURE_ID")), "001-maps");
        assert_eq!(dir.out(&there("--done T001 -r FEATURE_ID")), "002-pins");
    }
}

#[test]
fn claims_follow_a_feature_that_is_renumbered() {
    let dir = worktrees(LIST, &["ann", "bob"]);
    claim_in(&dir, "ann");
    dir.out("spec-next-id --renumber 1 && git add -A && git commit -qm renumber");
    assert_eq!(dir.out("spec-tasks --claim cy -r TASK.ID"), "T002");
    assert_eq!(claim_in(&dir, "bob"), "T003");
    dir.out("git -C ../ann merge -q main");
    assert_eq!(claim_in(&dir, "ann"), "T001");
    dir.json("spec-tasks -C ../ann --done T001");
    let claims = &dir.json("spec-tasks -C ../bob --claims")["CLAIMS"];
    assert_eq!(column(claims, "FINISHED"), json!([true, false, false]));
}

#[test]
fn a_claim_outlasts_the_renumbering_of_its_own_words() {
    for (id, has_old_copy) in [("T001 ", false), ("T001 ", true), ("", false), ("", true)] {
        let dir = project(&format!("- [ ] {id}Edit specs/001-maps/x.md\n"));
        if has_old_copy {
            dir.git_init().worktree("old", "old");
        }
        dir.json("spec-tasks --claim ann");
        for number in ["1", "2"] {
            dir.json(&format!("spec-next-id --renumber {number}"));
            let record = dir.sh("spec-tasks --claim bob").exits(1).json();
            assert!(record["WAITING"].to_string().contains("held by ann"), "{record}");
        }
    }
}

#[test]
fn two_features_with_one_slug_keep_their_claims_apart() {
    let dir = project(LIST);
    dir.write("specs/002-maps/tasks.md", LIST).json("spec-tasks 1 --claim ann");
    assert_eq!(dir.out("spec-tasks 2 --claim bob -r TASK.ID"), "T001");
}

#[test]
fn an_id_in_place_of_a_name_draws_a_warning() {
    let dir = project("- [ ] 1. Draw\n- [ ] T002 Zoom\n");
    assert!(dir.json("spec-tasks --claim 1")["WARNINGS"].is_null());
    assert!(warns(&dir.json("spec-tasks --release T002"), "name of an agent"));
}

#[test]
fn only_an_old_claim_is_taken_over_and_only_when_asked() {
    let dir = worktrees("- [ ] T001 Draw\n- [ ] T002 Zoom\n", &["ann", "bob"]);
    claim_in(&dir, "ann");
    waiting(&dir, "-C ../bob --claim bob --expire 1h");
    age(&dir, "ann", "ann");
    waiting(&dir, "-C ../bob --claim bob");
    let record = dir.json("spec-tasks -C ../bob --claim bob --expire 1h");
    assert_eq!([&record["TASK"]["ID"], &record["TAKEN_FROM"]], ["T001", "ann"]);
    assert!(waiting(&dir, "-C ../ann --claim ann --expire 1h").contains("bob"));
    assert!(warns(&dir.json("spec-tasks -C ../ann --done T001"), "bob"));
}

#[test]
fn a_claim_is_released_from_anywhere_and_goes_with_its_worktree() {
    let dir = worktrees(LIST, &["ann", "bob"]);
    claim_in(&dir, "ann");
    claim_in(&dir, "bob");
    assert_eq!(dir.out("spec-tasks --release ann -r RELEASED"), "T001");
    assert_eq!(agents(&dir), json!(["bob"]));
    assert_eq!(claim_in(&dir, "ann"), "T001");
    dir.out("git worktree remove ../bob");
    assert_eq!(agents(&dir), json!(["ann"]));
    dir.out("rm -r ../ann");
    assert_eq!(agents(&dir), json!([]));
}

#[test]
fn a_name_that_holds_a_task_in_another_worktree_is_warned() {
    let dir = worktrees(LIST, &["ann"]);
    claim_in(&dir, "ann");
    let record = dir.json("spec-tasks --claim ann");
    assert!(record["TASK"]["ID"] == "T001" && warns(&record, "worktree"), "{record}");
}

#[test]
fn claims_survive_edits_that_move_lines() {
    let dir = project("- [ ] [P] Test\n- [ ] [P] Test\n- [ ] T003 [P] Pan\n- [ ] [P] Ship\n");
    dir.out("spec-tasks --claim ann && spec-tasks --claim bob && spec-tasks --claim cy");
    dir.write(
        TASKS,
        "# New\n- [ ] T003 [P] Scroll\n- [ ] [P] Ship\n- [ ] [P] Test\n- [ ] [P] Test\n",
    );
    let items = &dir.json("spec-tasks --list")["ITEMS"];
    assert_eq!(column(items, "CLAIMED_BY"), json!(["cy", null, "ann", "bob"]));
    dir.json("spec-tasks --done @5");
    assert_eq!(agents(&dir), json!(["cy", "ann"]));
}

#[test]
fn a_claim_that_has_lost_its_task_draws_a_warning_until_it_is_ended() {
    for end in ["--release ann", "--claim ann"] {
        let dir = project("- [ ] Draw\n");
        dir.json("spec-tasks --claim ann");
        assert!(warns(&dir.write(TASKS, "- [ ] Paint\n").json("spec-tasks"), "ann holds 'Draw'"));
        dir.json(&format!("spec-tasks {end}"));
        assert!(dir.json("spec-tasks")["WARNINGS"].is_null());
    }
}

#[test]
fn a_tick_that_a_rebase_has_yet_to_replay_still_counts() {
    let dir = worktrees("- [ ] T001 Draw\n", &["bob"]);
    dir.out("git worktree add -q --detach ../ann");
    claim_in(&dir, "ann");
    dir.out("cd ../ann && spec-tasks --done T001 && git commit -qam draw");
    dir.out("echo break >../todo && cd ../ann && GIT_SEQUENCE_EDITOR='cp ../todo' git rebase -qi main 2>&1");
    assert_eq!(dir.read(&format!("../ann/{TASKS}")), "- [ ] T001 Draw\n");
    assert!(waiting(&dir, "-C ../bob --claim bob").contains("finished elsewhere"));
}

#[test]
fn claims_work_in_every_layout_and_on_any_file() {
    let list = "- [ ] 1.1 Read\n- [ ] 1.2 Write\n";
    for (file, options) in [
        ("openspec/changes/maps/tasks.md", ""),
        (".kiro/specs/maps/tasks.md", ""),
        ("notes/TODO.md", "--file notes/TODO.md"),
    ] {
        let dir = Dir::bare();
        dir.write(file, list).git_init().out("git worktree add -q ../ann");
        assert_eq!(
            dir.out(&format!("spec-tasks -C ../ann {options} --claim ann -r TASK.ID")),
            "1.1"
        );
        assert!(waiting(&dir, &format!("{options} --claim bob")).contains("ann"));
        assert!(
            waiting(&dir, &format!("-C / --file {} --claim bob", dir.path(file))).contains("ann")
        );
        assert!(!dir.has("../ann/.specify"));
    }
}

#[test]
fn a_file_outside_any_project_has_the_same_claims_from_every_directory() {
    let dir = Dir::bare();
    dir.write("notes/TODO.md", LIST);
    assert_eq!(dir.out("spec-tasks --file notes/TODO.md --claim ann -r TASK.ID"), "T001");
    assert_eq!(dir.out("cd notes && spec-tasks --file TODO.md --claim bob -r TASK.ID"), "T002");
}

#[test]
fn a_project_below_the_top_of_its_repository_shares_its_claims() {
    let dir = Dir::bare();
    dir.make(&["web/.specify/keep"]).write(&format!("web/{TASKS}"), LIST);
    dir.git_init().out("git worktree add -q ../ann");
    dir.json("spec-tasks -C ../ann/web --claim ann");
    assert_eq!(dir.out("spec-tasks -C web --claim bob -r TASK.ID"), "T002");
}

#[test]
fn lists_do_not_share_claims_and_those_of_finished_lists_are_forgotten() {
    let dir = project("- [ ] T001 Draw\n");
    dir.write("specs/002-pins/tasks.md", LIST).write("specs/003-tiles/tasks.md", LIST);
    assert_eq!(dir.out("spec-tasks 1 --claim ann -r TASK.ID"), "T001");
    assert_eq!(dir.out("spec-tasks 2 --claim bob -r TASK.ID"), "T001");
    assert_eq!(dir.out("spec-tasks 1 --claims -r CLAIMS.AGENT"), "ann");
    dir.out("spec-tasks 1 --done T001 && spec-tasks 3 --claim ann");
    let stored = dir.read(".spec-tools/claims.json");
    assert!(!stored.contains("001-maps") && stored.contains("002-pins"), "{stored}");
}

#[test]
fn only_the_claimers_worktree_need_be_writable_and_no_process_starts() {
    let dir = worktrees(LIST, &["ann", "bob"]);
    claim_in(&dir, "ann");
    age(&dir, "ann", "ann");
    let script = "chmod -R a-w . ../ann && tool=$(command -v spec-tasks) && cd ../bob && \
        PATH= $tool --claim bob --expire 1h -r TASK.ID && PATH= $tool --done T001 -r OPEN_COUNT; \
        chmod -R u+w ..";
    let run = dir.unprivileged("spec-tasks", script);
    assert_eq!((&*run.stdout, &*run.stderr), ("T001\n3\n", ""));
}

#[test]
fn the_text_shows_who_holds_what_and_for_how_long() {
    let dir = worktrees(LIST, &["ann", "bob"]);
    claim_in(&dir, "ann");
    claim_in(&dir, "bob");
    age(&dir, "ann", "ann");
    dir.json("spec-tasks -C ../bob --done T002");
    let text = dir.out("spec-tasks --text");
    let row = |id| text.lines().find(|line| line.trim_start().starts_with(id)).expect(&text);
    assert!(row("T001").contains("ann") && row("T001").contains("d "), "{text}");
    assert!(row("T002").contains("finished"), "{text}");
}

#[test]
fn bad_arguments_change_nothing() {
    let dir = project(LIST);
    dir.json("spec-tasks --claim ann");
    for (options, status, words) in [
        ("--claim ''", 2, "empty"),
        ("--claim ' '", 2, "empty"),
        ("--release ''", 2, "empty"),
        ("--claim 'a\nb'", 2, "name"),
        ("--claim --text", 2, "--claim"),
        ("--claim bob --expire 30", 2, "duration"),
        ("--claim bob --expire 1w", 2, "duration"),
        ("--expire 30m", 2, "--claim"),
        ("--claim bob --release ann", 2, "--release"),
        ("--claim bob --all", 2, "--all"),
        ("--claim bob --checklists", 2, "--checklists"),
        ("--claim bob --file - <specs/001-maps/tasks.md", 2, "standard input"),
        ("--claim bob --done T009", 1, "T009"),
        ("--show T009", 1, "T009"),
    ] {
        dir.refuses(&format!("spec-tasks {options}"), status, words);
    }
}

#[test]
fn a_link_does_not_lead_the_claims_outside() {
    let dir = project(LIST);
    dir.out("mkdir ../out && ln -s ../out .spec-tools");
    dir.refuses("spec-tasks --claim ann", 2, "outside");
}

#[test]
fn an_unmarked_project_has_one_claims_file_wherever_agents_start() {
    let dir = Dir::bare();
    dir.write("specs/001-a/tasks.md", "- [ ] T001 [P] Draw\n- [ ] T002 [P] Zoom\n");
    assert_eq!(dir.out("spec-tasks --claim ann -r TASK.ID"), "T001");
    let inside = "cd specs && spec-tasks --file 001-a/tasks.md --claim bob -r TASK.ID";
    assert_eq!(dir.out(inside), "T002");
}
