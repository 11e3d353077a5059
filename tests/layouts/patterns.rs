//! Layouts that the settings spell out, and the further built-in ones.

use serde_json::{Value, json};

use super::{DONE, OPEN, current, repository};
use crate::manual::{between, read, replay};
use crate::util::{Dir, saved_forms, warns};

const SETTINGS: &str = "spec-tools.json";

fn with_layout(layout: Value) -> Dir {
    let dir = repository(&[]);
    dir.write(SETTINGS, json!({"layout": layout}).to_string());
    dir
}

#[test]
fn a_feature_is_a_directory_a_file_or_the_one_file() {
    for (pattern, list, id, feature_dir) in [
        ("work/{name}/todo.md", "work/maps/todo.md", "maps", Some("work/maps")),
        ("work/f-{name}/docs/todo.md", "work/f-maps/docs/todo.md", "maps", Some("work/f-maps")),
        ("{name}/TODO.md", "maps/TODO.md", "maps", Some("maps")),
        (".\\docs\\plans\\{name}.md", "docs/plans/maps.md", "maps", None),
        ("PLAN-{name}.md", "PLAN-maps.md", "maps", None),
        (".plans/.{name}.md", ".plans/.maps.md", "maps", None),
        ("TODO.md", "TODO.md", "TODO", None),
        ("tasks/todo.md", "tasks/todo.md", "todo", None),
    ] {
        let dir = with_layout(json!({"tasks": pattern}));
        dir.make(&["README.md", "docs/plans/README.md", "src/deep/PLAN-other.md", "work/notes.md"]);
        let record = dir.write(list, OPEN).json("cd src && spec-docs");
        assert_eq!(
            [&record["LAYOUT"], &record["FEATURE_ID"], &record["STAGE"]],
            ["custom", id, "implement"]
        );
        assert_eq!(
            record["FEATURE_DIR"],
            json!(feature_dir.map(|path| dir.path(path))),
            "{pattern}"
        );
        assert_eq!(record["TASKS"], dir.path(list));
        assert!(
            ["FEATURE_SPEC", "IMPL_PLAN", "NEXT_DOC", "WARNINGS"]
                .iter()
                .all(|key| record[key].is_null())
        );
        assert_eq!(dir.out("spec-tasks --all -r FEATURES.FEATURE_ID"), id);
        for line in [
            format!("spec-docs {id} --select"),
            format!("spec-docs ./{list}"),
            "spec-tasks | spec-docs -".into(),
            "spec-docs --pick FEATURE_ID | spec-docs -".into(),
            "spec-docs --need spec,plan,tasks".into(),
        ] {
            assert_eq!(dir.out(&format!("{line} -r TASKS")), dir.path(list), "{line}");
        }
        dir.json("spec-docs | spec-check -");
        assert_eq!(dir.out("spec-tasks --claim ann -r TASK.ID"), "T001");
        dir.json("spec-docs | spec-tasks - --done T001 --require-done");
        assert_eq!(dir.read(list), DONE);
    }
}

#[test]
fn the_setting_means_the_same_however_it_is_saved() {
    let dir = repository(&["plans/a.md"]);
    for form in
        saved_forms("{\n\"layout\": {\n\"tasks\": \" ./plans//{name}.md\",\n\"plan\": null}}\n")
    {
        assert_eq!(current(dir.write(SETTINGS, form), ""), "a by only");
    }
}

#[test]
fn a_bad_pattern_names_the_setting() {
    for (layout, words) in [
        (json!({"tasks": "{name}/{name}.md"}), "layout.tasks may have {name} only once"),
        (json!({"tasks": "/tmp/{name}.md"}), "layout.tasks must be relative"),
        (
            json!({"tasks": "a/{name}.md", "spec": "a/../../{name}.md"}),
            "layout.spec must stay inside",
        ),
        (json!({"tasks": "a/{name}.md", "notes": "b.md"}), "unknown role 'notes'"),
        (json!({"spec": "a/{name}.md"}), "needs the role tasks"),
        (json!({"tasks": "a/*.md"}), "no wildcard but {name}"),
        (json!({"tasks": "a/{id}.md"}), "no wildcard but {name}"),
        (json!({"tasks": "a/{name}/"}), "must name a file"),
        (json!({"tasks": ""}), "must name a file"),
        (json!({"tasks": 7}), "layout.tasks must be a path"),
        (json!({"tasks": ".git/{name}.md"}), "inside .git"),
        (json!({"tasks": "TODO.md", "spec": "{name}.md"}), "so layout.tasks must too"),
        (json!({"tasks": "out/{name}.md"}), "layout.tasks leads out"),
        (json!({"tasks": "out.md"}), "layout.tasks leads out"),
        (json!(["TODO.md"]), "layout must be"),
    ] {
        let dir = with_layout(layout);
        dir.make(&["../other/a.md"]).out("ln -s ../other out && ln -s ../other/a.md out.md");
        dir.refuses("spec-tasks", 2, words);
        dir.refuses("spec-next-id a --create", 2, SETTINGS);
    }
}

#[test]
fn documents_may_lie_apart_or_be_shared() {
    let dir = with_layout(
        json!({"tasks": "plans/{name}.md", "plan": "plans/{name}-design.md", "spec": "SPEC.md"}),
    );
    dir.make(&["SPEC.md", "plans/a-design.md", "plans/b-design.md"]).write("plans/done/b.md", DONE);
    assert_eq!(dir.out("spec-docs --all -r FEATURES.FEATURE_ID"), "a\nb");
    assert_eq!(dir.out("spec-docs --all --open -r FEATURES.FEATURE_ID"), "a");
    let record = dir.json("spec-docs");
    assert_eq!(record["AVAILABLE_DOCS"], json!(["SPEC.md", "a-design.md"]));
    assert_eq!([&record["NEXT_DOC"], &record["STAGE"]], ["a.md", "tasks"]);
    assert_eq!(dir.out("spec-docs plans/b-design.md -r TASKS"), dir.path("plans/done/b.md"));
    assert_eq!(dir.out("spec-docs b -r IMPL_PLAN"), dir.path("plans/b-design.md"));
    assert_eq!(dir.out("spec-template tasks --create -r FILE"), dir.path("plans/a.md"));
    dir.refuses("spec-docs --need tasks", 1, "a.md is empty");
    dir.refuses("spec-docs --need research", 2, "is a file");
    dir.refuses("spec-next-id c-design --create", 1, "would not be found");
}

#[test]
fn a_pipe_keeps_two_files_of_one_name_apart() {
    let dir = with_layout(json!({"tasks": "plans/{name}.md"}));
    dir.write("plans/a.md", OPEN).write("plans/old/a.md", OPEN);
    dir.json("spec-docs old/a | spec-tasks - --done T001");
    assert_eq!([dir.read("plans/a.md"), dir.read("plans/old/a.md")], [OPEN, DONE]);
    dir.refuses("spec-template plan a --create", 1, "has no plan");
}

#[test]
fn a_branch_and_the_pointer_choose_among_files() {
    let dir = with_layout(json!({"tasks": "PLAN-{name}.md"}));
    dir.write("PLAN-a.md", OPEN).write("PLAN-b.md", OPEN).refuses(
        "spec-tasks",
        2,
        "name one of: a, b",
    );
    assert_eq!(current(&dir, "git switch -qc work/b &&"), "b by branch");
    assert_eq!(
        current(&dir, "git switch -q main && spec-docs a --select >/dev/null &&"),
        "a by pointer"
    );
    let record = dir.json("rm PLAN-a.md && spec-docs");
    assert!(record["FEATURE_ID"] == "b" && warns(&record, "--unselect"));
}

#[test]
fn a_new_name_follows_those_that_are_there() {
    let today = Dir::bare().out("date -u +%F");
    for (pattern, there, made) in [
        ("plans/{name}.md", "plans/maps.md", "plans/pins.md".to_owned()),
        ("plans/{name}.md", "plans/07_maps.md", "plans/08_pins.md".into()),
        ("PLAN-{name}.md", "PLAN-001-maps.md", "PLAN-002-pins.md".into()),
        ("plans/{name}.md", "plans/2025-03-01-maps.md", format!("plans/{today}-pins.md")),
        ("w/{name}/a/b.md", "w/2025-03-01-maps/a/b.md", format!("w/{today}-pins/a/b.md")),
        (
            "w/{name}/b.md",
            "w/maps_20250301/b.md",
            format!("w/pins_{}/b.md", today.replace('-', "")),
        ),
        ("TODO.md", "README.md", "TODO.md".into()),
    ] {
        let dir = with_layout(json!({"tasks": pattern}));
        let line = "spec-next-id pins --create | spec-docs - -r TASKS";
        assert_eq!(dir.make(&[there]).out(line), dir.path(&made));
        assert_eq!(
            [dir.read(&made), dir.out("spec-docs -r TASKS")],
            [String::new(), dir.path(&made)]
        );
        if !made.contains("_pins") && !made.contains("002") {
            dir.refuses("spec-next-id pins --create", 1, "already exists");
        }
    }
}

#[test]
fn files_are_counted_on_branches_and_renumbered_together() {
    let dir = with_layout(json!({"tasks": "plans/{name}.md", "spec": "briefs/{name}.md"}));
    dir.make(&["plans/001-a.md", "plans/001-b.md", "briefs/001-b.md"]);
    dir.out("git add -A && git commit -qm a && git switch -qc other && touch plans/004-c.md && git add -A && git commit -qm c && git switch -q main");
    assert_eq!(
        dir.sh("spec-next-id --duplicates").exits(1).json()["DUPLICATES"][0]["NAMES"],
        json!(["001-a", "001-b"])
    );
    assert_eq!(dir.out("spec-next-id --renumber 001-b --git -r FEATURE_ID"), "005-b");
    assert!(dir.has("plans/005-b.md") && dir.has("briefs/005-b.md") && !dir.has("briefs/001-b.md"));
    assert_eq!(dir.out("spec-next-id d --create -r SPEC_FILE"), dir.path("briefs/006-d.md"));
    assert_eq!(dir.out("spec-next-id e --create -r FEATURE_ID"), "007-e");
    dir.out("git add -A && git commit -qm d && echo more >>briefs/005-b.md");
    assert_eq!(dir.out("spec-docs --all --since HEAD -r FEATURES.FEATURE_ID"), "005-b");
}

#[test]
fn further_layouts_are_found_but_never_guessed_for_a_new_feature() {
    for (layout, list, spec) in [
        ("superpowers", "docs/superpowers/plans/maps.md", "docs/superpowers/specs/maps-design.md"),
        ("conductor", "conductor/tracks/maps/plan.md", "conductor/tracks/maps/spec.md"),
        ("agent-os", "agent-os/specs/maps/tasks.md", "agent-os/specs/maps/spec.md"),
    ] {
        let dir = repository(&["src/"]);
        let record = dir.write(list, OPEN).json("cd src && spec-docs");
        assert_eq!(
            [&record["LAYOUT"], &record["TASKS"], &record["FEATURE_SPEC"]],
            [layout, &dir.path(list), &dir.path(spec)]
        );
        assert_eq!(record["NEXT_DOC"].is_null(), layout == "superpowers");
        let line = format!("spec-next-id pins --create --layout {layout} | spec-docs - -r TASKS");
        assert_eq!(dir.out(&line), dir.path(&list.replace("maps", "pins")));
        assert_eq!(current(&dir, ""), "pins by pointer");

        dir.write(&list.replace("maps", "1-old"), OPEN);
        assert_eq!(dir.out("spec-next-id --renumber old -r FEATURE_ID"), "2-old");

        let record = dir.json("spec-next-id zoom --create");
        assert!(
            record["FEATURE_DIR"] == dir.path("specs/001-zoom")
                && warns(&record, &format!("--layout {layout}"))
        );
        assert_eq!(dir.json("spec-root")["LAYOUT"], "spec-kit");
        assert_eq!(dir.json(&format!("spec-tasks {list} | spec-docs -"))["TASKS"], dir.path(list));
    }
}

#[test]
fn the_session_of_the_docs_runs() {
    let page = read("docs/layouts.md");
    let section = page.split_once("## Your own layout").unwrap().1;
    assert!(replay(&repository(&[]), between(section, "```console", "```")[0]) > 3);
}

#[test]
fn a_file_feature_has_its_own_workflow_and_claims() {
    let dir = with_layout(json!({"tasks": "plans/{name}.md", "spec": "briefs/{name}.md"}));
    dir.write("plans/a.md", OPEN).write("plans/b.md", "- [ ] T001 Zoom\n");
    dir.json("spec-docs a | wf-state init --machine spec");
    dir.refuses("wf-state transition plan -w a --need spec", 1, "briefs/a.md is missing");
    dir.make(&["briefs/a.md"]).json("spec-docs a | wf-state transition plan - --need spec");
    assert_eq!(dir.out("wf-state get -w a | spec-tasks - --claim ann -r TASK.TEXT"), "Draw");
    assert_eq!(dir.out("spec-tasks b --claim bob -r TASK.TEXT"), "Zoom");
    assert_eq!(dir.sh("spec-tasks a --claim cy").status, Some(1));
}

#[test]
fn the_file_of_a_feature_travels_down_a_pipe() {
    let dir = with_layout(json!({"tasks": "plans/{name}.md"}));
    dir.write("plans/a.md", OPEN).write("plans/archive/a.md", OPEN);
    dir.json("spec-docs plans/archive/a.md | wf-state init | spec-tasks - --done T001");
    assert_eq!([dir.read("plans/a.md"), dir.read("plans/archive/a.md")], [OPEN, DONE]);
}

#[test]
fn a_new_feature_does_not_get_the_workflow_of_an_archived_one() {
    for pattern in ["plans/{name}.md", "plans/{name}/t.md", "plans/p-{name}.md"] {
        let dir = with_layout(json!({"tasks": pattern}));
        dir.write(&pattern.replace("{name}", "login"), OPEN);
        dir.json("spec-docs | wf-state init --machine spec --at implement");
        dir.out("mkdir plans/archive && mv plans/*login* plans/archive");
        dir.out("spec-next-id login --create >made.json");
        dir.refuses("wf-state init --machine spec <made.json", 1, "is that of the feature now at");
        dir.out("wf-state drop login && spec-docs login | wf-state init");
        dir.json("spec-docs login | wf-state status -");
    }
}

#[test]
fn a_shared_document_belongs_to_every_feature() {
    let dir = with_layout(json!({"tasks": "plans/{name}.md", "spec": "SPEC.md"}));
    dir.write("plans/a.md", OPEN).write("plans/b.md", OPEN).write("SPEC.md", "Maps\n");
    dir.out("git add -A && git commit -qm plans");
    let differing = "spec-docs --all --since HEAD -r FEATURES.FEATURE_ID";
    assert_eq!(dir.write("NOTES.md", "Pins\n").out(differing), "");
    assert_eq!(dir.write("SPEC.md", "[NEEDS CLARIFICATION: which?]\n").out(differing), "a\nb");
    for options in ["--files SPEC.md", "--all --since HEAD"] {
        let record = dir.sh(&format!("spec-check {options}")).exits(1).json();
        assert_eq!(record["FINDINGS"][0]["RULE"], "clarification", "{options}");
    }
}

#[test]
fn a_design_of_another_day_belongs_to_its_plan() {
    let (dir, design) = (repository(&[]), "docs/superpowers/specs/2026-02-27-b-design.md");
    dir.write(design, "Maps\n").write("docs/superpowers/plans/2026-02-28-b.md", DONE);
    assert_eq!(dir.out("spec-docs b -r FEATURE_SPEC"), dir.path(design));
    assert_eq!(dir.out(&format!("spec-docs {design} -r FEATURE_ID")), "2026-02-28-b");
    dir.json("spec-tasks --all --require-done");
    dir.write("docs/superpowers/specs/2026-02-27-c-design.md", "Pins\n");
    assert_eq!(dir.out("spec-docs --all -r FEATURES.FEATURE_ID"), "2026-02-27-c\n2026-02-28-b");
}
