//! `--claim . --wait`: each outcome, and what counts towards it.

use serde_json::{Value, json};

use super::{LIST, TASKS, age, command_in, project, worktrees};
use crate::util::{Dir, warns};

const CHAIN: &str = "- [ ] T001 Draw\n- [ ] T002 Zoom\n";

#[track_caller]
fn ask_with(dir: &Dir, worktree: &str, options: &str) -> Value {
    let run = dir.sh(&format!("cd ../{worktree} && spec-tasks --claim . --wait 0s {options}"));
    let record = run.json();
    run.exits(i32::from(record["OUTCOME"] != "claimed"));
    record
}

/// The outcome, and then the task or the branches.
#[track_caller]
fn ask(dir: &Dir, worktree: &str) -> String {
    let record = ask_with(dir, worktree, "");
    let words = [&record["OUTCOME"], &record["TASK"]["ID"]]
        .into_iter()
        .chain(record["MERGE"].as_array().unwrap());
    words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

/// The text, which says all that there is to say.
#[track_caller]
fn text(dir: &Dir, worktree: &str) -> String {
    let run = dir.sh(&format!("cd ../{worktree} && spec-tasks --claim . --wait 0s --text"));
    assert!(
        run.stderr.is_empty() && run.stdout.lines().last().unwrap().starts_with("Next: "),
        "{}",
        run.dump
    );
    run.stdout
}

#[track_caller]
fn follow(dir: &Dir, worktree: &str) -> Option<i32> {
    dir.sh(&format!(
        "cd ../{worktree} && {}",
        command_in(text(dir, worktree).lines().last().unwrap())
    ))
    .status
}

#[track_caller]
fn commit(dir: &Dir, worktree: &str, options: &str) {
    dir.out(&format!("cd ../{worktree} && spec-tasks {options} && git commit -qam work"));
}

#[test]
fn the_outcomes_come_in_turn() {
    let dir = worktrees(CHAIN, &["ann", "bob"]);
    assert_eq!(
        [ask(&dir, "ann"), ask(&dir, "ann"), ask(&dir, "bob")],
        ["claimed T001", "claimed T001", "wait"]
    );
    assert!(text(&dir, "ann").contains("\nNext: do T001,"));
    assert!(text(&dir, "bob").contains("ann has held T001 for "));
    dir.json("spec-tasks -C ../ann --done T001");
    assert!(text(&dir, "bob").contains("ann changed T001 "));
    dir.out("git -C ../ann commit -qam draw");
    assert_eq!(ask(&dir, "bob"), "merge ann");
    assert!(text(&dir, "bob").contains("ann brings: T001."));
    assert_eq!(follow(&dir, "bob"), Some(0));
    assert_eq!(ask(&dir, "bob"), "claimed T002");
    dir.json("spec-tasks -C ../bob --done T002");
    assert_eq!(ask(&dir, "bob"), "commit");
    assert_eq!(follow(&dir, "bob"), Some(0));
    assert_eq!(text(&dir, "bob"), "Branch: bob\nNext: stop; the list is finished.\n");
    assert_eq!([ask(&dir, "ann"), ask(&dir, "app")], ["merge bob", "merge bob"]);
}

#[test]
fn a_merge_that_frees_no_task_waits_until_nothing_is_held() {
    let dir = worktrees(LIST, &["ann", "bob", "cy"]);
    assert_eq!(
        ["ann", "bob", "cy"].map(|name| ask(&dir, name)),
        ["claimed T001", "claimed T002", "claimed T003"]
    );
    commit(&dir, "ann", "--done T001");
    commit(&dir, "bob", "--done T002");
    assert_eq!(ask(&dir, "ann"), "wait");
    commit(&dir, "cy", "--done T003");
    assert_eq!(ask(&dir, "ann"), "merge bob cy");
}

#[test]
fn what_needs_a_person_is_left_and_named() {
    let list = "- [ ] T001 Pay\n- [ ]* T002 Polish\n- [ ] T003 Print (deferred)\n- [ ] T004 Refund (depends on T001)\n- [ ] T005 [manual] Try it\n";
    let dir = worktrees(list, &["ann"]);
    assert_eq!(ask(&dir, "ann"), "claimed T001");
    commit(&dir, "ann", "--block T001 --note 'no key'");
    assert_eq!(dir.out("spec-tasks --claims --pick CLAIMS"), r#"{"CLAIMS":[]}"#);
    assert_eq!(ask(&dir, "ann"), "blocked");
    let text = text(&dir, "ann");
    for words in ["T001 Pay (blocked: no key)", "T003", "T004", "T005", "Branch: ann\nNext: stop"] {
        assert!(text.contains(words) && !text.contains("T002"), "{text}");
    }
    assert_eq!(ask(&worktrees("# Tasks\n", &[]), "app"), "blocked");
    assert_eq!(ask(&worktrees("- [x] T001 Draw\n- [ ]* T002 Polish\n", &[]), "app"), "finished");
}

#[test]
fn only_the_main_worktree_and_those_that_claimed_count() {
    let dir = worktrees(CHAIN, &["ann", "old"]);
    commit(&dir, "old", "--done T001");
    dir.write(TASKS, CHAIN.replace("Zoom", "Zoom well")).out("git commit -qam reword");
    assert_eq!(ask(&dir, "ann"), "claimed T001");
    dir.json("spec-tasks -C ../ann --release .");
    commit(&dir, "app", "--done T001");
    assert_eq!(ask(&dir, "ann"), "merge main");
}

#[test]
fn a_task_whose_worktree_is_gone_is_merged_from_main() {
    let dir = worktrees(CHAIN, &["ann", "bob"]);
    ask(&dir, "ann");
    commit(&dir, "ann", "--done T001");
    dir.out("git merge -q ann && git worktree remove ../ann");
    assert_eq!(ask(&dir, "bob"), "merge main");
    assert!(warns(&dir.json("spec-tasks -C ../bob --claim ."), "T001 is already ticked"));
}

#[test]
fn a_task_added_elsewhere_before_the_next_one_is_merged_first() {
    let dir = worktrees("- [x] T001 Draw\n- [ ] T002 Zoom\n", &["ann"]);
    commit(&dir, "app", "--add Scale --after T001");
    assert_eq!(ask(&dir, "ann"), "merge main");
    follow(&dir, "ann");
    assert_eq!(ask(&dir, "ann"), "claimed T003");
}

#[test]
fn no_two_worktrees_add_one_id() {
    let dir = worktrees(CHAIN, &["ann", "bob", "cy"]);
    let runs = dir.race(
        ["ann", "bob", "cy"].map(|name| format!("spec-tasks -C ../{name} --add {name} -r TASK.ID")),
    );
    let mut ids: Vec<_> = runs.into_iter().map(|run| run.exits(0).stdout).collect();
    ids.sort();
    assert_eq!(ids, ["T003\n", "T004\n", "T005\n"]);
}

#[test]
fn a_block_that_was_lifted_stays_lifted() {
    for take_in in ["git merge -q ann", "git merge -q --squash ann && git commit -qm squash"] {
        let dir = worktrees("- [ ] T001 Pay\n", &["ann"]);
        ask(&dir, "ann");
        commit(&dir, "ann", "--block T001 --note 'no key'");
        dir.sh(take_in).exits(0);
        commit(&dir, "app", "--undo T001");
        assert_eq!(ask(&dir, "app"), "claimed T001");
    }
}

#[test]
fn an_undo_overrules_a_teammates_tick_for_all() {
    let dir = worktrees(CHAIN, &["ann", "bob", "cy"]);
    ask(&dir, "ann");
    commit(&dir, "ann", "--done T001");
    dir.json("spec-tasks -C ../bob --undo T001");
    assert_eq!([ask(&dir, "bob"), ask(&dir, "cy")], ["claimed T001", "wait"]);
    commit(&dir, "bob", "--done T001");
    assert_eq!(ask(&dir, "cy"), "merge bob");

    let dir = worktrees(CHAIN, &["ann"]);
    commit(&dir, "app", "--done T001");
    dir.json("spec-tasks -C ../ann --undo T001");
    assert_eq!(ask(&dir, "ann"), "claimed T001");
}

#[test]
fn a_tick_that_stays_uncommitted_expires() {
    let dir = worktrees(CHAIN, &["ann", "bob"]);
    ask(&dir, "ann");
    age(&dir, "ann");
    dir.json("spec-tasks -C ../ann --done T001");
    assert_eq!(ask_with(&dir, "bob", "--expire 1h")["OUTCOME"], "wait");
    age(&dir, "ann");
    assert_eq!(ask(&dir, "bob"), "wait");
    let record = ask_with(&dir, "bob", "--expire 1h");
    assert_eq!([&record["TASK"]["ID"], &record["TAKEN_FROM"]], ["T001", "ann"]);
    // If ann wakes, her work is put aside.
    assert_eq!(follow(&dir, "ann"), Some(0));
    assert_eq!(
        (dir.read(&format!("../ann/{TASKS}")), ask(&dir, "ann")),
        (CHAIN.into(), "wait".into())
    );
}

#[test]
fn a_tick_counts_while_a_rebase_hides_it_and_on_a_branch_that_was_left() {
    for hide in [
        "echo break >../todo && GIT_SEQUENCE_EDITOR='cp ../todo' git rebase -qi main",
        "git switch -qc other main",
    ] {
        let dir = worktrees(CHAIN, &["ann", "bob"]);
        ask(&dir, "ann");
        commit(&dir, "ann", "--done T001");
        dir.sh(&format!("cd ../ann && {hide}")).exits(0);
        assert_eq!(ask(&dir, "bob"), "merge ann");
    }
}

#[test]
fn the_merge_line_names_the_right_commit_whatever_the_branch_is_called() {
    for (rename, merge) in [
        ("git branch -m \"it's;\\$a&(b)\"", "it's;$a&(b)".to_owned()),
        ("git tag ann main", "refs/heads/ann".into()),
        ("git switch -q --detach", String::new()),
    ] {
        let dir = worktrees(CHAIN, &["ann", "bob"]);
        dir.out(&format!("cd ../ann && {rename}"));
        ask(&dir, "ann");
        commit(&dir, "ann", "--done T001");
        let merge = if merge.is_empty() { dir.out("git -C ../ann rev-parse HEAD") } else { merge };
        assert_eq!(ask_with(&dir, "bob", "")["MERGE"], json!([merge]));
        assert_eq!((follow(&dir, "bob"), ask(&dir, "bob")), (Some(0), "claimed T002".into()));
    }
}

#[test]
fn a_conflict_of_words_is_left_to_the_worker() {
    let dir = worktrees(CHAIN, &["ann"]);
    dir.write(TASKS, CHAIN.replace("Draw", "Paint")).out("git commit -qam paint");
    dir.write(&format!("../ann/{TASKS}"), CHAIN.replace("Draw", "Sketch"));
    dir.sh("cd ../ann && git commit -qam sketch && git merge main").exits(1);
    assert_eq!(ask(&dir, "ann"), "commit");
    assert!(text(&dir, "ann").contains(&format!("Next: settle the conflicts in {TASKS},")));
}

#[test]
fn line_endings_that_a_checkout_changes_are_no_change() {
    let dir = worktrees(LIST, &[]);
    dir.out("git config core.autocrlf true");
    dir.worktree("ann", "ann").worktree("bob", "bob");
    assert!(dir.read(&format!("../ann/{TASKS}")).contains('\r'));
    assert_eq!([ask(&dir, "ann"), ask(&dir, "bob")], ["claimed T001", "claimed T002"]);
}

#[test]
fn each_worktree_has_a_name_of_its_own() {
    let dir = worktrees(LIST, &[]);
    dir.out("git worktree add -qb one ../one/app && git worktree add -qb two ../two/app");
    let mut names = ["app", "one/app", "two/app"]
        .map(|name| ask_with(&dir, name, "")["TASK"]["CLAIMED_BY"].to_string());
    names.sort();
    assert_eq!(names, [r#""app""#, r#""app1""#, r#""app~2""#]);
    assert_eq!(dir.out("git switch -qc other && spec-tasks --release . -r RELEASED"), "T001");
}

#[test]
fn a_sleeper_holds_no_lock_and_wakes_for_a_commit() {
    let dir = worktrees(CHAIN, &["ann", "bob"]);
    ask(&dir, "ann");
    let runs = dir.race([
        "spec-tasks -C ../bob --claim . --wait 10m -r OUTCOME".into(),
        "cd ../ann && sleep 0.5 && spec-tasks --done T001 && sleep 0.5 && git commit -qam draw"
            .into(),
    ]);
    assert_eq!((&*runs[0].stdout, runs[1].status), ("merge\n", Some(0)));
}

#[test]
fn a_sleeper_wakes_for_an_expiry_and_when_its_time_is_up() {
    let dir = worktrees(CHAIN, &["ann", "bob"]);
    ask(&dir, "ann");
    assert_eq!(
        dir.sh("spec-tasks -C ../bob --claim . --wait 1s -r OUTCOME").exits(1).stdout,
        "wait\n"
    );
    assert_eq!(
        dir.out("spec-tasks -C ../bob --claim . --wait 10m --expire 3s -r TAKEN_FROM"),
        "ann"
    );
}

#[test]
fn agents_in_one_directory_wait_without_git_and_save_their_ticks_first() {
    let dir = project("- [ ] T001 [P] Draw\n- [ ] T002 [P] Zoom\n- [ ] T003 Ship\n");
    dir.out("spec-tasks --claim ann && spec-tasks --claim bob");
    let runs = dir.race([
        "spec-tasks --done T001 --note once --claim ann --wait 10m -r TASK.ID".into(),
        format!("for n in $(seq 600); do grep -q 'x. T001' {TASKS} && break; sleep 0.1; done; spec-tasks --done T002"),
    ]);
    assert_eq!(runs[0].stdout, "T003\n", "{}", runs[0].dump);
    assert_eq!(dir.read(TASKS).matches("once").count(), 1);
}

#[test]
fn nothing_is_handed_out_on_a_guess() {
    let dir = worktrees(LIST, &["ann"]);
    let wait = "--claim . --wait 0s";
    dir.refuses(&format!("tool=$(command -v spec-tasks) && PATH= $tool {wait}"), 2, "git");
    dir.write("../bin/git", "#!/bin/sh\necho broken >&2\nexit 1\n").out("chmod +x ../bin/git");
    dir.refuses(&format!("PATH=$HOME/bin:$PATH spec-tasks {wait}"), 2, "broken");

    dir.write("specs/002-pins/tasks.md", LIST)
        .out("git add -A && git commit -qm pins && spec-docs 2 --select");
    dir.refuses(&format!("spec-tasks -C ../ann {wait}"), 2, "git merge --no-edit main");
    dir.out("git switch -qc 001-maps");
    dir.refuses(&format!("spec-tasks {wait}"), 2, "name the feature");
    assert_eq!(dir.out(&format!("spec-tasks 1 {wait} -r TASK.ID")), "T001");

    for (options, words) in [
        ("--wait 1s", "--claim"),
        ("--claim . --wait 1", "duration"),
        ("--claim . --wait 1s --task T001", "--task"),
    ] {
        dir.refuses(&format!("spec-tasks 1 {options}"), 2, words);
    }
}

#[test]
fn a_list_that_git_ignores_is_refused_once_it_would_have_to_be_shared() {
    let dir = project(LIST);
    dir.write(".gitignore", "specs\n").git_init().worktree("ann", "ann").out("cp -R specs ../ann");
    ask(&dir, "ann");
    dir.refuses("spec-tasks --claim . --wait 0s", 2, "git add -f");
}

#[test]
fn a_worker_that_was_given_up_on_is_told_so() {
    let dir = worktrees(LIST, &["ann", "bob"]);
    ask(&dir, "ann");
    ask_with(&dir, "bob", "--expire 0s");
    assert!(warns(&ask_with(&dir, "ann", ""), "bob has taken over T001"));
    assert!(ask_with(&dir, "ann", "")["WARNINGS"].is_null());
}

#[test]
fn a_team_works_on_lists_of_any_place_and_shape() {
    for (pattern, file, list) in [
        ("TODO.md", "TODO.md", "- [ ] Draw\n- [ ] Zoom\n"),
        (
            "docs/plans/{name}.md",
            "docs/plans/maps.md",
            "### Task 1: Draw\n\n- [ ] Test\n\n### Task 2: Zoom\n\n- [ ] Test\n",
        ),
        (
            "work/{name}/todo.md",
            "work/my maps/todo.md",
            "### T001 Draw\n\nIn blue.\n\n### T002 Zoom\n",
        ),
        (
            "TODO.md",
            "TODO.md",
            "| ID | Task | Done |\n|---|---|---|\n| T001 | Draw | [ ] |\n| T002 | Zoom | [ ] |\n",
        ),
    ] {
        let dir = Dir::bare();
        dir.write("spec-tools.json", json!({"layout": {"tasks": pattern}}).to_string());
        dir.write(file, list).git_init().worktree("ann", "ann").worktree("bob", "bob");
        let name = |worktree| {
            let task = &ask_with(&dir, worktree, "")["TASK"];
            task["REF"].as_str().or(task["ID"].as_str()).expect(list).to_owned()
        };
        let first = name("ann");
        assert_eq!(ask(&dir, "bob"), "wait");
        commit(&dir, "ann", &format!("--done {first} --note quick"));
        assert_eq!(follow(&dir, "bob"), Some(0));
        commit(&dir, "bob", &format!("--block {} --note 'no lens'", name("bob")));
        assert_eq!(follow(&dir, "ann"), Some(0));
        assert!(text(&dir, "ann").contains("Zoom (blocked: no lens)"), "{list}");
    }
}

#[test]
fn two_lists_in_one_directory_have_claims_of_their_own() {
    let dir = Dir::bare();
    dir.write("spec-tools.json", r#"{"layout": {"tasks": "plans/{name}.md"}}"#);
    dir.write("plans/001-maps.md", CHAIN)
        .write("plans/002-pins.md", CHAIN)
        .git_init()
        .worktree("ann", "ann");
    assert_eq!(ask_with(&dir, "ann", "001-maps")["OUTCOME"], "claimed");
    assert_eq!(ask_with(&dir, "app", "002-pins")["OUTCOME"], "claimed");
    dir.out("git mv plans/001-maps.md plans/003-maps.md && git commit -qm renumber");
    commit(&dir, "ann", "001-maps --done T001");
    assert_eq!(ask_with(&dir, "app", "003-maps")["MERGE"], json!(["ann"]));
}

#[test]
fn the_examples_of_a_template_are_not_handed_out() {
    let dir = project(CHAIN);
    dir.write(".specify/templates/tasks-template.md", CHAIN);
    let record = dir.sh("spec-tasks --claim . --wait 0s").exits(1).json();
    assert_eq!(record["OUTCOME"], "blocked");
    assert!(record["WAITING"][0].as_str().unwrap().ends_with("is still the template"));
}

#[test]
fn a_block_that_ends_a_teammates_claim_says_so() {
    let dir = worktrees(CHAIN, &["ann", "bob"]);
    assert_eq!(ask(&dir, "ann"), "claimed T001");
    let record = dir.json("cd ../bob && spec-tasks --block T001 --note why");
    assert!(warns(&record, "T001 was held by ann"));
}

#[test]
fn a_late_fix_waits_for_no_person() {
    let dir = worktrees("- [x] T001 Draw\n- [ ] T002 [manual] Try it\n", &["ann"]);
    assert_eq!(ask(&dir, "ann"), "blocked");
    commit(&dir, "ann", "--add Mend --after T001");
    assert_eq!(ask(&dir, "ann"), "claimed T003");
}
