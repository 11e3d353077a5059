//! `--resolve`, on the conflicts that git really makes.

use super::{LIST, TASKS, driver, project, worktrees};
use crate::util::{Dir, saved_forms, warns};

const STYLES: [&str; 3] = ["merge", "diff3", "zdiff3"];

/// Commits `ours` on `main` and `theirs` on `b`, and starts to bring them together in `main`.
fn collide(base: &str, ours: &str, theirs: &str, style: &str, verb: &str) -> Dir {
    let dir = worktrees(base, &["b"]);
    dir.write(TASKS, ours).write(&format!("../b/{TASKS}"), theirs);
    dir.out("git commit -qam ours && git -C ../b commit -qam theirs");
    dir.sh(&format!("git -c merge.conflictStyle={style} {verb} b")).exits(1);
    dir
}

fn ticked(list: &str, ids: &[&str]) -> String {
    ids.iter()
        .fold(list.into(), |list, id| list.replace(&format!("[ ] {id}"), &format!("[x] {id}")))
}

#[test]
fn neighbouring_ticks_are_joined_in_every_style() {
    for style in STYLES {
        for verb in ["merge", "rebase"] {
            let (ours, theirs) = (ticked(LIST, &["T001", "T002"]), ticked(LIST, &["T001", "T003"]));
            let dir = collide(LIST, &ours, &theirs, style, verb);
            dir.refuses("spec-tasks --claim ann", 2, "--resolve");
            assert_eq!(
                dir.out("spec-tasks --resolve --pick CHANGED,OPEN_COUNT"),
                r#"{"CHANGED":true,"OPEN_COUNT":1}"#
            );
            assert_eq!(dir.read(TASKS), ticked(LIST, &["T001", "T002", "T003"]));
            assert_eq!(dir.out("spec-tasks --resolve -r CHANGED"), "false");
        }
    }
}

#[test]
fn an_untick_is_kept_in_every_style() {
    let base = ticked(LIST, &["T001"]);
    for style in STYLES {
        for verb in ["merge", "rebase"] {
            let dir = collide(&base, LIST, &ticked(&base, &["T002"]), style, verb);
            dir.json("spec-tasks --resolve");
            assert_eq!(dir.read(TASKS), ticked(LIST, &["T002"]), "{style} {verb}");
        }
    }
}

#[test]
fn a_revert_unticks_its_task() {
    let dir = worktrees(LIST, &[]);
    dir.out("for id in T001 T002; do spec-tasks --done $id && git commit -qam $id; done");
    dir.sh("git revert --no-edit HEAD~").exits(1);
    let conflict = dir.read(TASKS);
    dir.json("spec-tasks --resolve");
    assert_eq!(dir.read(TASKS), ticked(LIST, &["T002"]));
    let without_git = "tool=$(command -v spec-tasks) && PATH= $tool --resolve";
    assert!(warns(&dir.write(TASKS, conflict).json(without_git), "an untick is kept only if"));
}

#[test]
fn fields_and_added_tasks_are_joined_with_and_without_the_driver() {
    let base = "- [ ] T001 Draw\n  - _Blocked: no pen_\n- [ ] T002 Zoom\n";
    let ours = "- [ ] T001 Draw\n- [ ] T002 Zoom\n  - _Note: slow_\n- [ ] T004 Pan\n  - in blue\n";
    let theirs = format!("{}- [ ] T003 Tilt\n  - in blue\n", ticked(base, &["T002"]));
    let joined = "- [ ] T001 Draw\n- [x] T002 Zoom\n  - _Note: slow_\n- [ ] T003 Tilt\n  - in blue\n- [ ] T004 Pan\n  - in blue\n";
    for style in STYLES {
        let dir = collide(base, ours, &theirs, style, "merge");
        dir.json("spec-tasks --resolve");
        assert_eq!(dir.read(TASKS), joined, "{style}");
        driver(&dir);
        dir.sh("git reset -q --hard && git merge --no-edit b").exits(0);
        assert_eq!(dir.read(TASKS), joined);
        assert_eq!(dir.out("git status --porcelain --ignored"), "");
    }
}

#[test]
fn one_id_added_twice_stays_a_conflict() {
    let dir = collide(
        LIST,
        &format!("{LIST}- [ ] T005 Tilt\n"),
        &format!("{LIST}- [ ] T005 Spin\n"),
        "merge",
        "merge",
    );
    assert_eq!(dir.sh("spec-tasks --resolve -r CONFLICTS.LINE").exits(1).stdout, "5\n");
    driver(&dir);
    dir.sh("git reset -q --hard && git merge --no-edit b").exits(1);
    assert!(["Tilt", "Spin", "<<<<<<<"].iter().all(|words| dir.read(TASKS).contains(words)));
}

#[test]
fn the_way_a_list_is_saved_is_kept() {
    for list in saved_forms("- [ ] T001 Draw\n- [ ] T002 Zoom\n") {
        for style in STYLES {
            let dir = collide(
                &list,
                &ticked(&list, &["T001"]),
                &ticked(&list, &["T002"]),
                style,
                "merge",
            );
            dir.json("spec-tasks --resolve");
            // Git itself ends the last line of a hunk.
            let ending = if list.ends_with('\n') { "" } else { "\n" };
            assert_eq!(dir.read(TASKS), ticked(&list, &["T001", "T002"]) + ending);
        }
    }
}

#[test]
fn a_conflict_of_words_stays_and_the_rest_is_settled() {
    let base = format!("{LIST}\nOne\nTwo\nThree\nFour\n\nOwner: nobody\n");
    let ours = ticked(&base, &["T001"]).replace("nobody", "ann");
    let theirs = ticked(&base, &["T002"]).replace("nobody", "bob");
    let dir = collide(&base, &ours, &theirs, "merge", "merge");
    let run = dir.sh("spec-tasks --resolve -r CONFLICTS.LINE").exits(1);
    assert_eq!(run.stdout, "11\n");
    assert!(run.stderr.contains("line 11"), "{}", run.dump);
    let left = "<<<<<<< HEAD\nOwner: ann\n=======\nOwner: bob\n>>>>>>> b";
    assert_eq!(dir.read(TASKS), ticked(&base, &["T001", "T002"]).replace("Owner: nobody", left));
}

#[test]
fn any_file_and_the_checklists_can_be_resolved() {
    let hunk = "<<<<<<< a\n- [x] One\n- [ ] Two\n=======\n- [ ] One\n- [x] Two\n>>>>>>> b\n";
    let dir = project(LIST);
    for (file, option) in
        [("TODO.md", "--file TODO.md"), ("specs/001-maps/checklists/ux.md", "--checklists")]
    {
        dir.write(file, hunk).json(&format!("spec-tasks --resolve {option}"));
        assert_eq!(dir.read(file), "- [x] One\n- [x] Two\n");
    }
    dir.refuses("spec-tasks --resolve --file - <TODO.md", 2, "standard input");
}

#[test]
fn random_ticks_are_never_lost() {
    let mut rng = fastrand::Rng::with_seed(7);
    let dir = Dir::bare();
    for round in 0..60 {
        // The side that ticks each task: 1 for ours, 2 for theirs, 3 for both.
        let sides: Vec<u8> = (0..rng.usize(2..30)).map(|_| rng.u8(..4)).collect();
        let list = |side: u8| -> String {
            let line = |(n, by): (usize, &u8)| {
                let detail = if n % 3 == 0 { "  - _Requirements: 1.1_\n\n" } else { "" };
                format!("- [{}] T{n:03} Work\n{detail}", if by & side == 0 { ' ' } else { 'x' })
            };
            sides.iter().enumerate().map(line).collect()
        };
        dir.write("base", list(0)).write("ours", list(1)).write("theirs", list(2));
        let style = ["", "--diff3", "--zdiff3"][round % 3];
        dir.json(&format!(
            "git merge-file -q {style} ours base theirs; spec-tasks --resolve --file ours"
        ));
        assert_eq!(dir.read("ours"), list(3), "round {round}");
    }
}
