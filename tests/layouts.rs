//! Layouts, the names of features, and which feature is the current one.

mod nearby;
mod own_tools;
mod patterns;

use serde_json::json;

use crate::util::{Dir, column, utf16, warns};

const OPEN: &str = "- [ ] T001 Draw\n";
const DONE: &str = "- [x] T001 Draw\n";

fn repository(files: &[&str]) -> Dir {
    let dir = Dir::bare();
    dir.make(files).git_init();
    dir
}

fn current(dir: &Dir, before: &str) -> String {
    dir.out(&format!("{before} spec-docs --pick FEATURE_ID,FEATURE_SOURCE --text"))
        .replace("FEATURE_ID: ", "")
        .replace("\nFEATURE_SOURCE:", " by")
}

#[test]
fn each_layout_is_found_and_gives_its_own_names() {
    for (layout, feature, spec, plan, next) in [
        ("spec-kit", "specs/001-maps", "spec.md", "plan.md", "plan.md"),
        ("openspec", "openspec/changes/maps", "proposal.md", "design.md", "tasks.md"),
        ("kiro", ".kiro/specs/maps", "requirements.md", "design.md", "design.md"),
        ("kiro", ".kiro/specs/maps", "bugfix.md", "design.md", "design.md"),
    ] {
        let dir = repository(&[&format!("{feature}/{spec}"), "src/deep/", "specs/api.yaml"]);
        let record = dir.json("cd src/deep && spec-docs --need spec");
        assert_eq!([&record["LAYOUT"], &record["NEXT_DOC"]], [layout, next]);
        assert_eq!(record["FEATURE_SPEC"], dir.path(&format!("{feature}/{spec}")));
        assert_eq!(dir.out("spec-root -r LAYOUT"), layout);
        dir.refuses("spec-docs --need spec,plan", 1, &format!("{plan} is missing"));
        let created = dir.json("spec-template plan --create");
        assert_eq!(
            [&created["FILE"], &created["IMPL_PLAN"]],
            [&dir.path(&format!("{feature}/{plan}")); 2]
        );
    }
}

#[test]
fn a_new_feature_is_what_the_layout_expects() {
    let dir = repository(&["openspec/config.yaml"]);
    let record = dir.json("spec-slug Add pins | spec-next-id --create");
    assert_eq!([&record["FEATURE_ID"], &record["FEATURE_NUM"]], [&json!("add-pins"), &json!(null)]);
    assert!(
        dir.read("openspec/changes/add-pins/.openspec.yaml")
            .starts_with("schema: spec-driven\ncreated: 2")
    );
    dir.json("spec-next-id add-maps --create");
    assert_eq!(current(&dir, ""), "add-maps by pointer");
    assert_eq!(dir.out("git status --porcelain"), "?? openspec/changes/");
    dir.refuses("spec-next-id Add-Pins --create", 1, "already exists");
    dir.refuses("spec-next-id archive --create", 1, "finished features");
    assert!(!dir.has(".specify"));

    let dir = repository(&[".kiro/specs/01-a/design.md", ".kiro/specs/02-b/spec.json"]);
    dir.write(".kiro/settings/templates/specs/requirements.md", "# Requirements\n");
    assert_eq!(
        dir.out("spec-next-id c --create -r SPEC_FILE"),
        dir.path(".kiro/specs/03-c/requirements.md")
    );
    dir.refuses("spec-docs --need spec", 1, "requirements.md is still the template");
}

#[test]
fn only_a_sequence_makes_features_numbered() {
    for (names, next) in [
        ("404-page", "x"),
        ("404-page 500-page", "x"),
        ("007-a b c", "x"),
        ("007-a", "008-x"),
        ("1-click-pay", "x"),
        ("1-a 2-b", "3-x"),
        ("11-a 12-b c", "13-x"),
    ] {
        let dir = Dir::bare();
        for name in names.split(' ') {
            dir.write(&format!("openspec/changes/{name}/proposal.md"), "text");
        }
        assert_eq!(dir.out("spec-next-id x -r FEATURE_ID"), next, "{names}");
    }
}

#[test]
fn a_name_that_another_worktree_took_is_taken() {
    let dir = repository(&[".kiro/specs/a/design.md"]);
    dir.worktree("two", "two").json("cd ../two && spec-next-id maps --create");
    dir.refuses("spec-next-id maps --create --git", 1, "already exists");
}

#[test]
fn two_layouts_need_a_choice() {
    let dir = repository(&["openspec/changes/a/proposal.md", ".kiro/specs/b/design.md"]);
    dir.refuses("spec-docs", 2, "--layout");
    dir.refuses("spec-next-id c --create", 2, "--layout");
    dir.refuses("spec-docs --layout trello", 2, "spec-kit, openspec, kiro");
    assert_eq!(dir.out("spec-root -r REPO_ROOT"), dir.path(""));
    for line in [
        "spec-docs --layout kiro",
        "spec-docs --dir .kiro/specs",
        "spec-docs .kiro/specs/b/design.md",
        "spec-docs --layout kiro | spec-docs -",
        "spec-root --layout kiro | spec-docs -",
        r#"echo '{"layout":"kiro"}' >spec-tools.json && spec-docs"#,
    ] {
        assert_eq!(
            dir.out(&format!("{line} -r IMPL_PLAN")),
            dir.path(".kiro/specs/b/design.md"),
            "{line}"
        );
    }
    dir.json("spec-docs --layout openspec --select");
    assert_eq!(current(&dir, ""), "b by only");
}

#[test]
fn spec_kit_comes_first_and_then_the_nearest() {
    let dir =
        repository(&["openspec/changes/a/proposal.md", "web/.kiro/specs/b/design.md", "web/src/"]);
    assert_eq!([current(&dir, ""), current(&dir, "cd web/src &&")], ["a by only", "b by only"]);
    assert_eq!(dir.out("spec-root -C web -r REPO_ROOT"), dir.path(""));
    assert!(warns(&dir.make(&[".specify/"]).json("spec-root"), "--layout openspec"));
    let record = dir.make(&["specs/001-c/"]).json("cd web && spec-docs");
    assert!(record["FEATURE_ID"] == "001-c" && warns(&record, "--layout kiro"));
}

#[test]
fn the_only_unfinished_feature_is_the_current_one() {
    let dir = repository(&["openspec/changes/a/specs/maps/spec.md"]);
    dir.write("openspec/changes/b/tasks.md", DONE)
        .write("openspec/changes/archive/2026-03-01-c/tasks.md", OPEN);
    assert_eq!(current(&dir, ""), "a by only");
    assert_eq!(dir.out("spec-docs --all -r FEATURES.FEATURE_ID"), "a\nb\n2026-03-01-c");
    assert_eq!(dir.out("spec-docs --all --open -r FEATURES.FEATURE_ID"), "a");
    assert_eq!(dir.out("spec-docs c -r FEATURE_ID"), "2026-03-01-c");
    dir.write("openspec/changes/b/tasks.md", OPEN).refuses(
        "spec-tasks --done T001",
        2,
        "name one of: a, b",
    );
    dir.json("spec-docs b --select");
    dir.out("cd openspec/changes && mv b archive/2026-03-02-b");
    let record = dir.json("spec-docs");
    assert!(record["FEATURE_ID"] == "a" && warns(&record, "moved to archive/2026-03-02-b"));
    dir.refuses("spec-template plan --create", 1, "spec-docs --unselect");
}

#[test]
fn a_finished_pointer_names_what_is_unfinished() {
    for specs in ["openspec/changes", ".kiro/specs"] {
        let dir = repository(&[]);
        dir.write(&format!("{specs}/one/tasks.md"), DONE).json("spec-docs --select");
        assert!(dir.json("spec-tasks --require-done")["WARNINGS"].is_null());
        dir.make(&[&format!("{specs}/two/design.md")]);
        assert!(warns(&dir.json("spec-tasks --require-done"), "unfinished: two"));
        assert!(dir.json("spec-tasks one --require-done")["WARNINGS"].is_null());
    }
}

#[test]
fn a_path_into_a_nested_feature_means_that_one() {
    let dir = repository(&[".kiro/specs/shop/checklists/requirements.md"]);
    let (shop, cart) = (".kiro/specs/shop/tasks.md", ".kiro/specs/shop/cart/tasks.md");
    dir.write(shop, OPEN).write(cart, OPEN).json("spec-tasks .kiro/specs/shop/cart --done T001");
    assert_eq!([dir.read(shop), dir.read(cart)], [OPEN, DONE]);
    assert_eq!(dir.out("spec-docs .kiro/specs/shop/checklists -r FEATURE_ID"), "shop");
}

#[test]
fn a_worktree_works_on_its_branch_or_on_the_main_worktrees_feature() {
    let dir = Dir::project(&[".specify/memory.md"]);
    for feature in ["001-a", "002-b", "003-c"] {
        dir.write(&format!("specs/{feature}/tasks.md"), OPEN);
    }
    dir.git_init().json("spec-docs 1 --select");
    assert_eq!(dir.out("git status --porcelain"), "");
    dir.worktree("plain", "work").worktree("named", "team/002-b");
    assert_eq!(current(&dir, "cd ../named &&"), "002-b by branch");
    dir.json("cd ../plain && spec-tasks --done T001");
    assert_eq!(dir.read("../plain/specs/001-a/tasks.md"), DONE);
    dir.json("spec-next-id d --create");
    let record = dir.json("cd ../plain && spec-docs");
    assert!(
        warns(&record, "004-d, is not in this worktree") && warns(&record, "merge --no-edit main")
    );
}

#[test]
fn a_write_to_the_latest_of_several_unfinished_features_warns() {
    let dir = Dir::project(&[]);
    dir.write("specs/001-a/tasks.md", OPEN).write("specs/002-b/tasks.md", OPEN);
    assert!(dir.json("spec-tasks")["WARNINGS"].is_null());
    assert!(warns(&dir.json("spec-tasks --done T001"), "001-a is unfinished too"));
    assert!(
        dir.write("specs/001-a/tasks.md", DONE).json("spec-tasks --undo T001")["WARNINGS"]
            .is_null()
    );
}

#[test]
fn a_pointer_outside_a_typed_directory_does_not_count() {
    let dir = Dir::project(&[]);
    dir.write("specs/001-a/tasks.md", OPEN)
        .write("other/001-b/tasks.md", OPEN)
        .json("spec-docs --select");
    dir.json("spec-tasks --dir other --done T001");
    assert_eq!([dir.read("specs/001-a/tasks.md"), dir.read("other/001-b/tasks.md")], [OPEN, DONE]);
}

#[test]
fn years_and_dates_are_no_numbers() {
    for (files, next) in [
        (&["specs/017-a/", "specs/done/2025/089-b/"][..], "090"),
        (&["specs/017-a/", "specs/2025-q1/019-b/", "specs/2026/", "specs/99/020-c/"], "021"),
        (&["specs/001-a/", "specs/2026-07-voice/", "specs/31-05-2026-b/"], "002"),
        (&["specs/7/", "specs/8/spec.md", "specs/8/100-notes/"], "009"),
        (&["specs/", ".specify/specs/001-maps/"], "002"),
    ] {
        assert_eq!(Dir::project(files).out("spec-next-id -r FEATURE_NUM"), next, "{files:?}");
    }
    let dir = repository(&["specs/001-a/spec.md"]);
    dir.out("git checkout -q -b old && mkdir -p specs/done/2025/089-b && touch specs/done/2025/089-b/spec.md && git add -A && git commit -qm b && git checkout -q main");
    assert_eq!(dir.out("spec-next-id --git -r FEATURE_NUM"), "090");
}

#[test]
fn a_feature_is_found_as_people_type_it() {
    let dir = Dir::project(&["specs/ABC-42-fix-tax/spec.md", "specs/002-café/"]);
    for typed in ["fix-tax", "abc-42", "abc-42-Fix-Tax"] {
        assert_eq!(dir.out(&format!("spec-docs {typed} -r FEATURE_ID")), "ABC-42-fix-tax");
    }
    assert_eq!(dir.out("spec-docs CAFÉ -r FEATURE_ID"), "002-café");
    dir.refuses("spec-docs cafe\u{301}", 1, "decomposed Unicode");
    assert!(warns(&dir.json("spec-next-id more --prefix ABC-42"), "ABC-42-fix-tax"));
    assert!(dir.json("spec-next-id more --prefix ABC-4")["WARNINGS"].is_null());
    dir.refuses("spec-docs --need spec plan", 1, "--need spec,plan");
}

#[test]
fn each_directory_counts_once() {
    let dir = Dir::project(&["specs/001-a/", "specs/002-b/spec.md", "elsewhere/003-c/"]);
    dir.out("cd specs && for n in $(seq 30); do ln -s . l$n; done && ln -s 002-b current && ln -s .. up && ln -s ../elsewhere e1 && ln -s ../elsewhere e2");
    assert_eq!(dir.out("spec-docs --all -r FEATURES.FEATURE_ID"), "001-a\n002-b\n003-c");
}

#[test]
fn one_bad_feature_does_not_hide_the_others() {
    let dir = Dir::project(&["specs/001-a/spec.md", "specs/003-c/spec.md", "specs/lost+found/"]);
    let run = dir.write("specs/002-b/spec.md", utf16("# B")).sh("spec-docs --all").exits(2);
    assert_eq!(column(&run.json()["FEATURES"], "FEATURE_ID"), json!(["001-a", "003-c"]));
    assert!(run.stderr.contains("002-b/spec.md: the text is UTF-16"), "{}", run.dump);
    let line = |tool| {
        format!("chmod 0 specs/lost+found; {tool}; s=$?; chmod 755 specs/lost+found; exit $s")
    };
    let run = dir.unprivileged("spec-next-id", &line("spec-next-id -r FEATURE_NUM")).exits(2);
    assert!(run.stdout == "004\n" && run.stderr.contains("lost+found"), "{}", run.dump);
    let run = dir.unprivileged("spec-docs", &line("spec-docs -r FEATURE_ID")).exits(0);
    assert!(run.stdout == "003-c\n" && run.stderr.contains("lost+found"), "{}", run.dump);
}

#[test]
fn the_root_is_on_the_path_that_the_shell_took() {
    let dir = Dir::project(&["../other/.git/", "../other/specs/001-a/"]);
    dir.out("ln -s ../other/specs specs");
    assert_eq!(dir.out("cd specs/001-a && PWD=$PWD spec-root -r REPO_ROOT"), dir.path(""));
    assert!(dir.out("cd -P specs && spec-root -r REPO_ROOT").ends_with("/other"));
}

#[test]
fn a_gate_is_not_passed_by_an_older_template_or_by_empty_files() {
    let dir = Dir::project(&["specs/001-a/spec.md"]);
    dir.write(".specify/templates/plan-template.md", "# Plan: [FEATURE]\n\n**Date**: [DATE]\n");
    dir.write("specs/001-a/plan.md", "# Implementation: [FEATURE]\n\n**Language**: [e.g., Go]\n");
    dir.refuses("spec-docs --need plan", 1, "plan.md is still the template");
    dir.write("specs/001-a/reports/a.md", "").write("specs/001-a/reports/more/b.md", "\n");
    dir.refuses("spec-docs --need reports/", 1, "reports/ is empty");
    dir.write("specs/001-a/reports/more/b.md", "Found.\n").json("spec-docs --need reports/");
    assert!(warns(&dir.json("spec-template checklist --create"), "--checklists"));
}

#[test]
fn an_error_names_the_layout_that_has_the_features() {
    let dir = Dir::project(&["openspec/changes/add-pins/tasks.md"]);
    dir.refuses("spec-tasks add-pins", 1, "pass --layout openspec");
}

#[test]
fn a_template_is_not_guessed_between_two_layouts() {
    let dir = Dir::bare();
    dir.make(&[".git/", "openspec/changes/a/tasks.md", ".kiro/specs/b/tasks.md"]);
    dir.refuses("spec-template spec", 2, "--layout");
}

#[test]
fn a_name_that_openspec_would_refuse_is_warned_of() {
    let dir = Dir::bare();
    dir.make(&[".git/", "openspec/changes/"]);
    assert!(warns(&dir.json("spec-next-id Add_Pins --create"), "single hyphens"));
    assert!(dir.json("spec-next-id add-2-tiles --create")["WARNINGS"].is_null());
}

#[test]
fn a_link_to_a_feature_names_that_feature() {
    let dir = Dir::project(&["specs/001-a/spec.md", "specs/002-b/spec.md"]);
    assert_eq!(dir.out("ln -s 001-a specs/current && spec-docs current -r FEATURE_ID"), "001-a");
}
