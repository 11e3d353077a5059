//! OpenSpec's schemas, and new features that OpenSpec and cc-sdd take for their own.

use super::{DONE, OPEN, repository};
use crate::util::{Dir, saved_forms, warns};

const SCHEMA: &str = "openspec/schemas/lean/schema.yaml";
const LEAN: &str = r#"name: lean
artifacts:
  - id: steps
    generates: steps.md # the list
    template: list.md
    instruction: |
      generates: other.md
    requires: [idea, notes]
  - id: idea
    generates: "idea.md"
    template: first.md
  - id: notes
    generates: specs/**/*.md
    requires:
      - idea
apply:
  tracks: steps.md
"#;

fn lean_project() -> Dir {
    let dir = repository(&[]);
    dir.write("openspec/config.yml", "schema: lean\n").write(SCHEMA, LEAN);
    dir.write("openspec/schemas/lean/templates/first.md", "# Idea\n");
    dir
}

#[test]
fn a_schema_says_what_is_next_and_where_the_tasks_are() {
    let dir = lean_project();
    assert_eq!(
        dir.out("spec-next-id a --create -r SPEC_FILE"),
        dir.path("openspec/changes/a/idea.md")
    );
    assert_eq!(dir.out("ls -A openspec/changes/a"), ".openspec.yaml");
    assert!(dir.read("openspec/changes/a/.openspec.yaml").starts_with("schema: lean\n"));
    assert_eq!(dir.out("spec-template idea -r TEMPLATE_NAME"), "first");
    dir.json("spec-template spec --create");
    dir.refuses(
        "spec-docs --need idea,notes",
        1,
        "idea.md is still the template, specs/**/*.md is missing",
    );
    for (file, text, next, stage) in [
        ("idea.md", "Maps.", "specs/**/*.md", "plan"),
        ("specs/maps/notes.txt", "Tiles.", "specs/**/*.md", "plan"),
        ("specs/maps/spec.md", "Tiles.", "steps.md", "tasks"),
    ] {
        dir.write(&format!("openspec/changes/a/{file}"), text);
        for form in saved_forms(LEAN) {
            let record = dir.write(SCHEMA, form).json("spec-docs");
            assert_eq!([&record["NEXT_DOC"], &record["STAGE"]], [next, stage]);
        }
    }
    dir.write("openspec/changes/a/steps.md", OPEN).json("spec-tasks --done T001");
    assert_eq!(dir.read("openspec/changes/a/steps.md"), DONE);
}

#[test]
fn a_change_may_have_a_schema_of_its_own() {
    let dir = lean_project();
    dir.write("openspec/changes/a/steps.md", OPEN).write("openspec/changes/b/tasks.md", OPEN);
    dir.write("openspec/changes/b/.openspec.yaml", "schema: spec-driven\n");
    assert_eq!(dir.out("spec-tasks --all -r FEATURES.OPEN_COUNT"), "1\n1");
    assert_eq!(dir.out("spec-docs --all -r FEATURES.NEXT_DOC"), "idea.md\nproposal.md");
    dir.write("openspec/changes/c/.openspec.yaml", "schema: lean\nskip_specs: true\n");
    assert_eq!(
        dir.make(&["openspec/changes/c/idea.md"]).out("spec-docs c -r NEXT_DOC"),
        "steps.md"
    );
}

#[test]
fn what_cannot_be_followed_is_refused_by_name() {
    for (from, to, words) in [
        ("tracks: steps.md", "tracks: ../steps.md", "line 17: '../steps.md' is no path inside"),
        ("tracks: steps.md", "tracks: steps/*.md", "several files"),
        ("\"idea.md\"", "*anchor", "line 10: expected"),
        ("- idea", "- steps", "requires what is missing, or itself"),
        ("artifacts:", "things:", "1 to 100 artifacts"),
    ] {
        let dir = lean_project();
        dir.write(SCHEMA, LEAN.replace(from, to)).refuses("spec-next-id a --create", 2, words);
        dir.write("openspec/changes/b/.openspec.yaml", "");
        dir.refuses("spec-tasks b", 2, "the schema 'lean' cannot be followed");
    }

    let dir = repository(&[]);
    dir.write("openspec/config.yaml", "schema: elsewhere\n")
        .write("openspec/changes/a/tasks.md", OPEN);
    for line in ["spec-next-id b --create", "spec-docs", "spec-template plan --create"] {
        dir.refuses(line, 2, "the schema 'elsewhere' is not in the project");
    }
    assert!(warns(&dir.json("spec-tasks --done T001"), "'elsewhere'"));
}

#[test]
fn a_store_is_refused_where_openspec_would_use_it() {
    let dir = repository(&[]);
    dir.write("openspec/config.yaml", "store: team\n");
    for line in ["spec-next-id a --create", "spec-tasks --all"] {
        dir.refuses(line, 2, "the store 'team'");
    }
    assert_eq!(dir.write("openspec/changes/a/tasks.md", OPEN).out("spec-tasks -r OPEN_COUNT"), "1");
}

#[test]
fn no_empty_file_is_left_for_openspec_to_call_done() {
    let dir = repository(&[]);
    dir.write("openspec/config.yml", "# Nothing yet.\n").json("spec-next-id a --create");
    assert_eq!(dir.out("spec-template plan --create -r CREATED"), "false");
    assert_eq!(dir.out("ls -A openspec/changes/a"), ".openspec.yaml");
}

#[test]
fn a_new_feature_has_what_cc_sdd_starts_one_with() {
    let (dir, templates) =
        (repository(&[".kiro/specs/idea/brief.md"]), ".kiro/settings/templates/specs");
    assert_eq!(dir.out("spec-docs idea -r NEXT_DOC"), "requirements.md");
    dir.write(
        &format!("{templates}/init.json"),
        r#"{"feature_name":"{{FEATURE_NAME}}","created_at":"{{TIMESTAMP}}"}"#,
    );
    dir.write(
        &format!("{templates}/requirements-init.md"),
        "# Wish\n{{PROJECT_DESCRIPTION}}\n\n## Needs\n",
    );
    dir.json("spec-slug Late fees | spec-next-id --create");
    let state = dir.json("cat .kiro/specs/late-fees/spec.json; echo");
    assert!(
        state["feature_name"] == "late-fees"
            && state["created_at"].as_str().unwrap().ends_with('Z')
    );
    let (file, draft) =
        (".kiro/specs/late-fees/requirements.md", "# Wish\nLate fees\n\n## Needs\n");
    assert_eq!(dir.read(file), draft);
    dir.refuses("spec-docs --need spec", 1, "still the template");
    dir.write(file, format!("{draft}1. A fee is charged.\n")).json("spec-docs --need spec");
}
