//! What is said of features that the layout in use does not reach.

use super::{DONE, OPEN, repository};
use crate::util::warns;

#[test]
fn an_unfinished_feature_of_another_layout_is_warned_of() {
    for (list, layout) in
        [("openspec/changes/a/tasks.md", "openspec"), ("conductor/tracks/a/plan.md", "conductor")]
    {
        let dir = repository(&[]);
        dir.write("specs/001-old/tasks.md", DONE).write(list, OPEN);
        let record = dir.json("spec-tasks --require-done");
        assert!(warns(&record, &format!("unfinished feature a; pass --layout {layout}")));
        assert!(dir.json("spec-tasks --layout spec-kit")["WARNINGS"].is_null());
        assert!(dir.write(list, DONE).json("spec-tasks")["WARNINGS"].is_null());
    }
}

#[test]
fn features_in_both_of_spec_kits_places_are_warned_of() {
    let dir = repository(&["specs/002-b/spec.md", ".specify/specs/001-a/spec.md"]);
    assert!(warns(&dir.json("spec-docs --all"), ".specify/specs are passed over"));
}

#[test]
fn a_sub_project_is_named_with_the_option_that_reaches_it() {
    for (list, option) in [
        ("openspec/changes/x/tasks.md", "-C"),
        ("docs/superpowers/plans/x.md", "-C"),
        ("specs/001-x/tasks.md", "--root"),
    ] {
        let dir = repository(&[]);
        dir.write(".gitignore", "vendor/\n");
        for package in ["pkg/a", "vendor/b", "far/too/deep/down"] {
            dir.write(&format!("{package}/{list}"), OPEN);
        }
        let reach = format!("{option} pkg/a");
        dir.refuses("spec-tasks", 1, &reach);
        for line in ["spec-tasks --all", "spec-check --all", "spec-next-id y --dry-run"] {
            let record = dir.json(line);
            assert!(
                warns(&record, &reach) && !warns(&record, "vendor") && !warns(&record, "deep"),
                "{record}"
            );
        }
        assert_eq!(dir.out(&format!("spec-tasks {reach} -r OPEN_COUNT")), "1");
    }
}

#[test]
fn a_loose_list_is_named_with_a_setting_that_works() {
    for (lists, pattern) in [
        (&["TODO.md"][..], "TODO.md"),
        (&["tasks/todo.md"], "tasks/todo.md"),
        (&["docs/plans/maps.md"], "docs/plans/{name}.md"),
        (&["work/a/todo.md", "work/b/todo.md"], "work/{name}/todo.md"),
    ] {
        let dir = repository(&["PLANETS.md"]);
        lists.iter().for_each(|list| _ = dir.write(list, OPEN));
        let setting = format!(r#"{{"layout":{{"tasks":"{pattern}"}}}}"#);
        dir.refuses("spec-tasks", 1, &format!("put {setting} in spec-tools.json"));
        assert!(!warns(&dir.json("spec-docs --all"), "PLANETS"));
        dir.write("spec-tools.json", setting);
        assert_eq!(dir.out("spec-tasks --all -r OPEN_COUNT"), lists.len().to_string());
    }
}

#[test]
fn a_feature_that_is_not_to_be_selected_warns_if_it_may_be_taken() {
    let dir = repository(&["specs/001-a/spec.md"]);
    assert!(warns(&dir.json("spec-next-id idea --create --no-select"), "002-idea may be taken"));
    dir.json("spec-docs 1 --select");
    assert!(dir.json("spec-next-id more --create --no-select")["WARNINGS"].is_null());
    assert_eq!(dir.out("spec-docs -r FEATURE_ID"), "001-a");
}

#[test]
fn a_package_with_settings_of_its_own_is_named_and_checked() {
    let dir = repository(&[]);
    dir.write("pkg/spec-tools.json", r#"{"layout": {"tasks": "work/{name}/todo.md"}}"#);
    dir.write("pkg/work/a/todo.md", "- [ ] T001 a\n- [ ] T001 b\n");
    dir.refuses("spec-tasks", 1, "pass --root pkg");
    let checked = dir.sh("spec-check --files pkg/work/a/todo.md").exits(1).json();
    assert_eq!(checked["FINDINGS"][0]["RULE"], "duplicate-id");
    assert!(warns(&dir.json("spec-setup git"), "pass --root pkg"));
    dir.write("spec-tools.json", r#"{"layout": {"tasks": "pkg/TODO.md"}}"#);
    dir.write("pkg/TODO.md", "- [ ] T001 a\n- [ ] T001 b\n");
    let checked = dir.sh("spec-check --files pkg/TODO.md pkg/work/a/todo.md").exits(1).json();
    assert_eq!(checked["FEATURE_COUNT"], 2);
}

#[test]
fn finding_nothing_is_said_even_with_nothing_near_by() {
    let dir = repository(&["README.md"]);
    for tool in ["spec-docs", "spec-tasks", "spec-check"] {
        for since in ["", "--since HEAD"] {
            assert!(warns(&dir.json(&format!("{tool} --all {since}")), "there is no feature in"));
        }
    }
}

#[test]
fn a_slug_names_a_feature_wherever_its_date_stands() {
    for (list, id) in [
        ("conductor/tracks/auth_20260202/plan.md", "auth_20260202"),
        ("agent-os/specs/2026-01-01-1430-auth/tasks.md", "2026-01-01-1430-auth"),
    ] {
        assert_eq!(repository(&[list]).out("spec-docs auth -r FEATURE_ID"), id);
    }
}
