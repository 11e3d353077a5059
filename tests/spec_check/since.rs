//! `--since`: which features differ, which findings are new, and what is stale.

use super::{KIRO, NONE, OPENSPEC, SPEC, TASKS, found, project};
use crate::util::{Dir, installed, saved_forms, utf16, warns};

const SINCE: &str = "--all --since main";
const SPEC_FILE: &str = "specs/001-export/spec.md";
const TASKS_FILE: &str = "specs/001-export/tasks.md";

/// A repository with these files on `main`, and another branch checked out.
fn branched(files: &[(&str, &str)]) -> Dir {
    let dir = Dir::bare();
    files.iter().for_each(|(path, text)| _ = dir.write(path, text));
    dir.git_init().out("git switch -q -c work");
    dir
}

/// Two features, each with an old finding.
fn two_features() -> Dir {
    let spec = format!("{SPEC}\n**Created**: [DATE]\n");
    branched(&[(SPEC_FILE, &spec), (TASKS_FILE, TASKS), ("specs/002-maps/spec.md", "[DATE]\n")])
}

#[track_caller]
fn count(dir: &Dir) -> u64 {
    dir.sh(&format!("spec-check {SINCE}")).json()["FEATURE_COUNT"].as_u64().unwrap()
}

#[test]
fn only_features_whose_files_differ_are_checked() {
    for (change, expected) in [
        ("echo a >code.rs && echo a >specs/README.md && git add -A && git commit -qm a", 0),
        ("touch -t 200001010000 specs/*/*.md && chmod +x specs/*/spec.md", 0),
        ("echo '*.bak' >.gitignore && echo a >specs/001-export/spec.bak", 0),
        ("git rm -q --cached specs/001-export/spec.md", 0),
        ("rm -r specs/002-maps", 0),
        ("echo a >>specs/001-export/spec.md", 1),
        ("echo a >>specs/001-export/spec.md && git commit -qam a", 1),
        ("echo a >'specs/001-export/é \"a\".md' && rm specs/001-export/tasks.md", 1),
        ("mkdir specs/003-new && echo a >specs/003-new/spec.md", 1),
        // What the other branch did meanwhile is not ours.
        (
            "git switch -q main && git rm -qr specs/002-maps && git commit -qm a && git switch -q -",
            0,
        ),
    ] {
        let dir = two_features();
        dir.out(change);
        let index = dir.bytes(".git/index");
        assert_eq!((count(&dir), found(&dir, SINCE)), (expected, vec![]), "{change}");
        assert!(index == dir.bytes(".git/index"), "{change}");
    }
}

#[test]
fn a_feature_that_was_moved_is_the_same_feature() {
    for (mover, from, to) in [
        ("git mv", "specs/001-export", "specs/007-export"),
        ("mv", "specs/001-export", "specs/001-reports"),
        ("mv", "specs/001-export", "specs/done/2026-03-01-001-export"),
        ("git mv", OPENSPEC, "openspec/changes/archive/2026-03-01-export"),
        ("mv", KIRO, ".kiro/specs/reports"),
    ] {
        let mut files = vec![(format!("{from}/tasks.md"), "- [ ] TXXX a\n")];
        files.extend([
            (format!("{from}/design.md"), "a\n"),
            (format!("{from}/specs/a/spec.md"), "[DATE]\n"),
        ]);
        let dir = branched(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, *text))));
        dir.out(&format!("mkdir -p $(dirname {to}) && {mover} {from} {to}"));
        assert_eq!(count(&dir), 0, "{to}");
        assert_eq!(found(&dir, &format!("{to} --since main")), NONE, "{to}");
        dir.out(&format!("echo '[DATE]' >>{to}/tasks.md"));
        assert_eq!(found(&dir, SINCE), ["tasks.md:2:placeholder"], "{to}");
    }
    let dir = two_features();
    dir.out("mv specs/002-maps specs/003-maps && echo a >>specs/003-maps/spec.md");
    assert_eq!((count(&dir), found(&dir, SINCE)), (1, vec![]));
    dir.out("mv specs/003-maps specs/002-atlas");
    assert_eq!((count(&dir), found(&dir, SINCE)), (1, vec![]));
    dir.out("cp -R specs/001-export specs/004-export");
    assert_eq!(found(&dir, SINCE), ["spec.md:13:placeholder"]);
}

#[test]
fn a_feature_may_be_a_file() {
    let (plan, spec) = ("docs/superpowers/plans/maps.md", "docs/superpowers/specs/maps-design.md");
    let files = [(plan, "- [x] Draw (FR-001)\n- [ ] TXXX\n"), (spec, "- **FR-001**: In red\n")];
    for moves in
        [":", "mv plans/maps.md plans/done", "mv plans/maps.md plans/done; mv specs/m* specs/done"]
    {
        let dir = branched(&files);
        dir.out(&format!("cd docs/superpowers && mkdir plans/done specs/done && {moves}"));
        assert_eq!(count(&dir), 0, "{moves}");
        dir.out("echo '  and blue' >>$(find docs -name maps-design.md)");
        assert_eq!(found(&dir, SINCE), ["maps.md:1:stale"], "{moves}");
    }
    let dir = branched(&[("docs/superpowers/plans/001-a.md", "[DATE]\n")]);
    dir.out("cd docs/superpowers/plans && mv 001-a.md 002-a.md && echo a >>002-a.md");
    assert_eq!((count(&dir), found(&dir, SINCE)), (1, vec![]));
    let settings = r#"{"layout": {"tasks": "TODO.md"}}"#;
    let dir = branched(&[("spec-tools.json", settings), ("TODO.md", "[DATE]\n")]);
    assert_eq!(count(dir.write("code.rs", "")), 0);
    dir.write("TODO.md", "[DATE]\n[FEATURE]\n");
    assert_eq!(found(&dir, SINCE), ["TODO.md:2:placeholder"]);
    assert_eq!(found(&dir, "--since main"), ["TODO.md:2:placeholder"]);
}

#[test]
fn nothing_passes_unseen_in_silence() {
    let dir = branched(&[(".gitignore", "specs\n"), (SPEC_FILE, "[DATE]\n")]);
    assert_eq!(found(&dir, "--since main"), ["spec.md:1:placeholder"]);
    let dir = branched(&[("pkg/a/openspec/changes/x/tasks.md", "[DATE]\n")]);
    assert!(warns(&dir.json(&format!("spec-check {SINCE}")), "pkg/a"));
}

#[test]
fn old_findings_are_left_out_wherever_their_lines_have_moved() {
    let spec = format!(
        "{SPEC}- **FR-002**: Again\n\n**Created**: [DATE]\nKeep [NEEDS CLARIFICATION: for how long?]\n"
    );
    let tasks = format!(
        "{TASKS}- [ ] T003 [P] Round in src/rows.py (FR-009)\n- [ ] T003 a\n- [ ] T004 (depends on T004)\n"
    );
    let dir = branched(&[(SPEC_FILE, &spec), (TASKS_FILE, &tasks)]);
    assert_eq!(found(&dir, "").len(), 7);
    for saved in saved_forms(&format!("Draft\n\n{}", spec.replace("for how", "for\nhow"))) {
        dir.write(SPEC_FILE, saved)
            .write(TASKS_FILE, format!("\n{}", tasks.replace("Round", "Sum")));
        assert_eq!((count(&dir), found(&dir, SINCE)), (1, vec![]));
    }
    dir.write(SPEC_FILE, format!("**Due**: [DATE]\n{}", spec.replace("for how long", "what")));
    dir.write(TASKS_FILE, tasks.replace("FR-009", "FR-008"));
    let new = ["spec.md:1:placeholder", "spec.md:16:clarification", "tasks.md:5:unknown-id"];
    assert_eq!(found(&dir, SINCE), new);
    assert_eq!(found(&dir, "001 --since main"), new);
    let markdown = dir.sh("spec-check --since main --markdown --text").stdout;
    assert!(markdown.starts_with("### Spec check: 3 new findings\n"), "{markdown}");
}

#[test]
fn a_change_in_one_document_can_make_a_finding_in_another() {
    let dir = branched(&[(SPEC_FILE, SPEC), (TASKS_FILE, TASKS)]);
    dir.write(SPEC_FILE, SPEC.replace("FR-001", "FR-003"));
    assert_eq!(found(&dir, SINCE), ["tasks.md:3:unknown-id"]);
}

#[test]
fn citing_the_first_of_many_requirements_makes_no_finding_of_the_rest() {
    let (spec, tasks) = (format!("{KIRO}/requirements.md"), format!("{KIRO}/tasks.md"));
    let many = format!("### Requirement 1\n{}", "1. WHEN a THEN b\n".repeat(12));
    let dir = branched(&[(&spec, &many), (&tasks, "- [ ] 1. a\n")]);
    dir.write(&tasks, "- [ ] 1. a\n  - _Requirements: 1.1_\n");
    assert_eq!((found(&dir, "").len(), found(&dir, SINCE)), (11, vec![]));
}

#[test]
fn many_new_findings_with_one_cause_are_one() {
    let task = |number| format!("- [x] T00{number} [US1] Step {number}\n");
    let dir = branched(&[(SPEC_FILE, SPEC), (TASKS_FILE, &String::from_iter((1..=4).map(task)))]);
    dir.write(SPEC_FILE, SPEC.replace("Export rows", "Print rows"));
    dir.write("specs/001-export/plan.md", "[DATE]\n[FEATURE]\n[DATE]\n");
    let each = ["plan.md:1:placeholder", "plan.md:2:placeholder", "plan.md:3:placeholder"];
    let expected = [&each[..], &["tasks.md:1:stale"]].concat();
    assert_eq!(found(&dir, SINCE), expected);
    let text = dir.sh("spec-check --since main --only tasks --text").stdout;
    assert!(text.ends_with(" (3 more like it; lines: 2, 3, 4)\n"), "{text}");
    dir.write("specs/001-export/plan.md", "[DATE]\n".repeat(4));
    assert_eq!(found(&dir, "--since main --only plan"), each[..1]);
    assert_eq!(found(&dir, "--only plan").len(), 4);
    dir.write(
        TASKS_FILE,
        "- [ ] T1 [P] a in src/a.py\n- [ ] T2 [P] b in src/a.py\n- [ ] T3 [P] c in src/a.py\n",
    );
    assert_eq!(found(&dir, "--since main --only tasks"), ["tasks.md:2:parallel-clash"]);
}

#[test]
fn a_ticked_task_is_stale_once_what_it_cites_is_reworded() {
    let ticked = TASKS.replacen("[ ]", "[x]", 1);
    let dir = branched(&[(SPEC_FILE, SPEC), (TASKS_FILE, &ticked)]);
    let requirement = "- **FR-001**: Rows are sorted\n  by date\n";
    let moved = |form| SPEC.replace(requirement, "") + "\n## Sorting\n\n" + form;
    for same in [
        SPEC.replace("sorted\n  by", "\n  sorted by").replace('\n', "\r\n"),
        SPEC.replace("Totals are", "Sums are").replace("Export totals", "Export sums"),
        moved(requirement),
        moved("| FR-001 | Rows are *sorted* by date. |"),
    ] {
        assert_eq!(found(dir.write(SPEC_FILE, &same), SINCE), NONE, "{same}");
    }
    for other in [
        SPEC.replace("by date", "by name"),
        SPEC.replace("by date", "by date\n  - newest first"),
        SPEC.replace("(Priority: P1)\n", "(Priority: P1)\n1. **Given** no rows, no file\n"),
    ] {
        assert_eq!(found(dir.write(SPEC_FILE, &other), SINCE), ["tasks.md:3:stale"], "{other}");
    }
    assert_eq!(found(&dir, "--all"), NONE);
    assert_eq!(found(&dir, "--since main --disable stale"), NONE);
    for remedy in [
        "--undo T001",
        "--done T001 --note 'still holds'",
        "--undo T001 && spec-tasks --skip T001 --note gone",
    ] {
        dir.write(TASKS_FILE, &ticked).out(&format!("spec-tasks {remedy}"));
        assert_eq!(found(&dir, SINCE), NONE, "{remedy}");
    }
    // T002 was ticked after the change, and T001 is the same task under another id.
    dir.write(TASKS_FILE, TASKS.replace("[ ]", "[x]").replace("T001", "T007"));
    dir.write(SPEC_FILE, SPEC.replace("Export ", "Print "));
    assert_eq!(found(&dir, SINCE), ["tasks.md:3:stale"]);
}

#[test]
fn criteria_and_named_requirements_go_stale_too() {
    let spec = format!("{KIRO}/requirements.md");
    let tasks = "- [x] 1. a\n  - _Requirements: 1.1_\n- [x] 2. b\n  - _Requirements: 1_\n";
    let dir = branched(&[
        (&spec, "### Requirement 1\n1. a\n2. b\n"),
        (&format!("{KIRO}/tasks.md"), tasks),
    ]);
    assert_eq!(
        found(dir.write(&spec, "### Requirement 1\n1. a\n2. c\n"), SINCE),
        ["tasks.md:3:stale"]
    );

    let (delta, text) = (format!("{OPENSPEC}/specs/a/spec.md"), "### Requirement: Totals\nShown\n");
    let dir =
        branched(&[(&delta, text), (&format!("{OPENSPEC}/tasks.md"), "- [x] 1.1 \"Totals\"\n")]);
    dir.out(&format!("mv {OPENSPEC}/specs/a {OPENSPEC}/specs/b"));
    assert_eq!(found(&dir, SINCE), NONE);
    dir.out(&format!("echo in bold >>{OPENSPEC}/specs/b/spec.md"));
    assert_eq!(found(&dir, SINCE), ["tasks.md:1:stale"]);
}

#[test]
fn the_project_may_lie_anywhere_in_the_repository() {
    let dir = branched(&[
        ("a*/.specify/x", ""),
        ("a*/docs/001-a/spec.md", "[DATE]\n"),
        ("ab/docs/x", ""),
    ]);
    dir.out("ln -s docs 'a*/specs' && echo '[FEATURE]' >>'a*/docs/001-a/spec.md' && rm ab/docs/x");
    assert_eq!(found(&dir, "-C 'a*' --all --since main"), ["spec.md:2:placeholder"]);
    assert_eq!(found(&dir, "'a*/docs/001-a' --since main"), ["spec.md:2:placeholder"]);
}

#[test]
fn line_endings_that_git_converts_and_links_are_read_as_git_has_them() {
    let dir =
        branched(&[(".gitattributes", "*.md text\n"), (SPEC_FILE, "a\n"), ("plan.md", "[DATE]\n")]);
    dir.out("ln -s ../../plan.md specs/001-export && git add -A && git commit -qm a");
    dir.out("git branch -f main");
    assert_eq!(count(dir.write(SPEC_FILE, "a\r\n")), 0);
    dir.out("rm specs/001-export/plan.md && cp plan.md specs/001-export");
    assert_eq!((count(&dir), found(&dir, SINCE)), (1, vec![]));
}

#[test]
fn what_cannot_be_compared_is_an_error_with_its_remedy() {
    let dir = Dir::project(&[SPEC_FILE]);
    dir.refuses("spec-check --since main", 2, "is not in a git repository; run git init");
    dir.out("git init -q -b main");
    dir.refuses("spec-check --since main", 2, "no commit yet to compare with; commit first");
    dir.write(SPEC_FILE, utf16(SPEC)).out("git add -A && git commit -qm a");
    dir.write(SPEC_FILE, SPEC).refuses("spec-check --since main", 2, "spec.md as it was in commit");
    for (reference, words) in [
        ("mian", "git knows no commit 'mian'; check the name"),
        ("main..HEAD", "git knows no commit"),
        ("main:specs", "git knows no commit"),
        ("--output=x", "'--output=x' is not the name of a commit"),
        ("", "--since"),
    ] {
        dir.refuses(&format!("spec-check --all --since='{reference}'"), 2, words);
    }
    dir.out("git commit -qam b && git checkout -q --orphan other && git commit -qm c");
    dir.refuses("spec-check --since main", 2, "no commit in common");
    let without_git = format!("PATH={} spec-check --since main", crate::util::bin_dir().display());
    dir.refuses(&without_git, 2, "install git");
    project(KIRO, &[("tasks.md", "")]).refuses("spec-check --enable stale", 2, "needs --since");
}

#[test]
fn neither_processes_nor_reads_grow_with_the_features() {
    if !installed("strace") {
        return;
    }
    let files = Vec::from_iter((100..140).map(|number| format!("specs/{number}-a/spec.md")));
    let dir = branched(&Vec::from_iter(files.iter().map(|file| (&**file, "[DATE]\n"))));
    files[1..].iter().for_each(|file| _ = dir.write(file, "a\n[DATE]\n"));
    dir.out(&format!("strace -f -z -e trace=execve -o ../runs spec-check {SINCE}"));
    assert_eq!(dir.read("../runs").matches("/git\",").count(), 5);
    dir.out(&format!("strace -e trace=%file -o ../looks spec-check {SINCE}"));
    let looks = dir.read("../looks");
    assert!(looks.contains("101-a") && !looks.contains("100-a"), "{looks}");
}

#[test]
fn the_remedy_for_a_stale_task_names_its_feature() {
    let (ticked, other) = (TASKS.replacen("[ ]", "[x]", 1), "specs/002-maps/tasks.md");
    let dir = branched(&[(SPEC_FILE, SPEC), (TASKS_FILE, &ticked), (other, "- [ ] T001 Draw\n")]);
    dir.write(SPEC_FILE, SPEC.replace("by date", "by name"));
    let finding = dir.sh(&format!("spec-check {SINCE} -r FINDINGS.MESSAGE")).stdout;
    dir.out(&finding[finding.find("spec-tasks").unwrap()..]);
    assert_eq!(found(&dir, SINCE), NONE);
    assert_eq!(dir.read(other), "- [ ] T001 Draw\n");
}

#[test]
fn a_feature_that_names_itself_is_not_changed_by_renumbering() {
    let dir = branched(&[(SPEC_FILE, "Branch: `001-export`\n"), (TASKS_FILE, TASKS)]);
    dir.out("spec-next-id --renumber 001-export");
    assert_eq!(dir.read("specs/002-export/spec.md"), "Branch: `002-export`\n");
    assert_eq!(count(&dir), 0);
    assert_eq!(count(dir.write("specs/002-export/spec.md", "Trunk: `002-export`\n")), 1);
}
