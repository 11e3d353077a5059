//! `spec-setup git`, with real merges.

use serde_json::json;

use super::round_trip;
use crate::util::{Dir, saved_forms, warns};

const LIST: &str = "specs/001-a/tasks.md";
const TASKS: &str = "- [ ] T001 [P] One\n- [ ] T002 [P] Two\n";
const ATTRIBUTES: &str = ".git/info/attributes";

fn repository() -> Dir {
    let dir = Dir::project(&[".specify/keep"]);
    dir.write(LIST, TASKS).git_init();
    dir
}

fn driver_of(dir: &Dir, file: &str) -> String {
    let answer = dir.run(&["git", "check-attr", "-z", "merge", file]).exits(0).stdout;
    answer.split('\0').nth(2).unwrap().to_owned()
}

/// Ticks neighbouring lines, here and in the worktree `ann`.
fn tick_both(dir: &Dir) {
    dir.out("spec-tasks --done T001 && git commit -qam one");
    dir.out("cd ../ann && spec-tasks --done T002 && git commit -qam two");
}

#[test]
fn ticks_merge_without_a_conflict_in_every_worktree() {
    let dir = repository();
    dir.worktree("ann", "ann");
    round_trip(&dir, "git -C ../ann", || assert_eq!(dir.out("spec-setup -r INSTALLED"), "git"));
    dir.json("spec-setup git -C ../ann");
    assert_eq!(dir.out("git status --porcelain && spec-setup git --check -r CHANGED"), "false");
    tick_both(&dir);
    dir.sh("git merge --no-edit ann").exits(0);
    assert_eq!(dir.read(LIST), TASKS.replace("[ ]", "[x]"));
    assert_eq!(dir.out("git status --porcelain"), "");
}

#[test]
fn without_the_program_or_with_two_wordings_the_conflict_is_an_ordinary_one() {
    let dir = repository();
    dir.worktree("ann", "ann").json("spec-setup git");
    tick_both(&dir);
    dir.sh("PATH=${PATH#*:} git merge --no-edit ann").exits(1);
    assert!(dir.read(LIST).starts_with("<<<<<<< "));
    dir.out("git merge --abort");
    dir.write(LIST, "- [ ] T001 Mine\n").write(&format!("../ann/{LIST}"), "- [ ] T001 Hers\n");
    dir.out("git commit -qam mine && git -C ../ann commit -qam hers");
    dir.sh("git merge --no-edit ann").exits(1);
    assert!(dir.read(LIST).contains("Mine") && dir.read(LIST).contains("Hers"));
}

#[test]
fn the_users_attributes_and_driver_keep_their_effect() {
    for text in saved_forms("specs/002-b/tasks.md merge=union\n") {
        let dir = repository();
        round_trip(dir.write(ATTRIBUTES, text), "git", || {
            assert_eq!(driver_of(&dir, LIST), "spec-tasks");
            assert_eq!(driver_of(&dir, "specs/002-b/tasks.md"), "union");
            assert_eq!(driver_of(&dir, "specs/001-a/plan.md"), "unspecified");
        });
    }
    let dir = repository();
    dir.out("git config merge.spec-tasks.driver mine");
    assert!(warns(&dir.json("spec-setup git"), "stays 'mine'"));
    dir.json("spec-setup git --remove");
    assert_eq!(dir.out("git config --get-all merge.spec-tasks.driver"), "mine");

    dir.out("git config --remove-section merge.spec-tasks && spec-setup git");
    dir.out("git config merge.spec-tasks.name Mine && spec-setup git --remove");
    assert_eq!(dir.out("git config --get-regexp ^merge"), "merge.spec-tasks.name Mine");
}

#[test]
fn each_project_of_a_monorepo_has_its_own_lines() {
    let dir = Dir::bare();
    let (odd, kiro) = ("pkg/a [\"é\"]/specs/001-a/tasks.md", "pkg/b/.kiro/specs/cart/tasks.md");
    dir.make(&["pkg/a [\"é\"]/.specify/", "pkg/b/.specify/", odd, kiro]).git_init();
    let before = dir.snapshot();
    dir.out("spec-setup git -C pkg/a* && spec-setup git -C pkg/b --layout kiro");
    assert_eq!([driver_of(&dir, odd), driver_of(&dir, kiro)], ["spec-tasks"; 2]);
    assert_eq!(driver_of(&dir, LIST), "unspecified");
    dir.out("spec-setup git -C pkg/a* --check && spec-setup git -C pkg/a* --remove");
    assert_eq!([driver_of(&dir, odd), driver_of(&dir, kiro)], ["unspecified", "spec-tasks"]);
    dir.out("git config merge.spec-tasks.driver && spec-setup git -C pkg/b --remove");
    assert!(before == dir.snapshot());
}

#[test]
fn it_follows_the_layouts_patterns() {
    for (pattern, list, other) in [
        ("TODO.md", "TODO.md", "docs/TODO.md"),
        ("my plans/{name}.md", "my plans/a.md", "my plans/a.txt"),
    ] {
        let dir = Dir::bare();
        dir.write("spec-tools.json", json!({"layout": {"tasks": pattern}}).to_string());
        dir.write(list, TASKS).git_init().worktree("ann", "ann").json("spec-setup git");
        assert_eq!(driver_of(&dir, other), "unspecified");
        tick_both(&dir);
        dir.sh("git merge --no-edit ann").exits(0);
    }
}

#[test]
fn a_worktree_of_a_bare_repository_is_set_up() {
    let dir = repository();
    dir.out("git clone -q --bare . ../bare.git && git -C ../bare.git worktree add -q ../ann");
    round_trip(&dir, "git -C ../ann", || {
        assert!(dir.out(&format!("git -C ../ann check-attr merge {LIST}")).ends_with("spec-tasks"));
    });
}

#[test]
fn the_survey_offers_it_and_notices_lists_that_moved() {
    let dir = repository();
    assert!(dir.out("spec-setup --text").contains("spec-setup git"));
    dir.worktree("ann", "ann");
    assert_eq!(dir.json("spec-setup")["RUN"], json!(["spec-setup claude", "spec-setup git"]));
    dir.out("spec-setup git && spec-setup --check");
    dir.write("spec-tools.json", r#"{"specs_dir": "work"}"#);
    assert_eq!(dir.sh("spec-setup --check").exits(1).json()["OUTDATED"], json!(["git"]));
    dir.json("spec-setup git");
    assert_eq!(driver_of(&dir, "work/001-a/tasks.md"), "spec-tasks");
    assert_eq!(driver_of(&dir, LIST), "unspecified");
}

#[test]
fn it_needs_a_repository_and_follows_no_link_out_of_it() {
    Dir::project(&[]).refuses("spec-setup git", 2, "not a git repository");
    let dir = repository();
    dir.make(&["../notes"]).out("ln -s ../../../notes .git/info/attributes");
    dir.refuses("spec-setup git", 2, "outside the project");
}
