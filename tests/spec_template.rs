use serde_json::json;

use crate::util::{Dir, warns};

#[test]
fn templates_resolve_in_spec_kits_order() {
    let dir = Dir::project(&[]);
    dir.write(
        ".specify/presets/.registry",
        r#"{"presets":{"a":{},"b":{"priority":1},"off":{"priority":1,"enabled":false}}}"#,
    );
    dir.make(&[
        ".specify/presets/off/plan-template.md",
        ".specify/presets/unregistered/plan-template.md",
    ]);
    dir.refuses("spec-template plan", 1, "no template plan-template");
    for layer in [
        "templates",
        "extensions/x/templates",
        "presets/a",
        "presets/b/templates",
        "templates/overrides",
    ] {
        let file = format!(".specify/{layer}/plan-template.md");
        let expected = json!({"TEMPLATE_NAME": "plan-template", "TEMPLATE_FILE": dir.path(&file), "TEMPLATE_CONTENT": layer});
        assert_eq!(dir.write(&file, layer).json("spec-template plan"), expected);
    }
    dir.refuses("spec-template ../plan", 2, "cannot name a template");
}

#[test]
fn a_composing_preset_is_refused_by_name() {
    let dir = Dir::project(&[
        ".specify/templates/spec-template.md",
        ".specify/presets/audit/templates/spec-template.md",
        "specs/001-a/spec.md",
    ]);
    let manifest = "provides:\n  templates:\n    - type: template\n      name: spec-template\n      file: templates/spec-template.md\n";
    assert!(
        dir.write(".specify/presets/audit/preset.yml", manifest)
            .out("spec-template spec -r TEMPLATE_FILE")
            .contains("audit")
    );
    dir.write(".specify/presets/audit/preset.yml", format!("{manifest}      strategy: append\n"));
    dir.refuses("spec-template spec", 2, "preset 'audit'");
    dir.refuses("spec-next-id b --create", 2, "preset 'audit'");
    assert!(warns(&dir.json("spec-docs"), "preset 'audit'"));
}

#[test]
fn creating_never_overwrites_content() {
    let dir = Dir::project(&["specs/001-a/spec.md"]);
    dir.write(".specify/templates/plan-template.md", b"caf\xe9\r\n");
    let created = dir.json("spec-template plan --create");
    assert_eq!(
        [&created["FILE"], &created["CREATED"]],
        [&json!(dir.path("specs/001-a/plan.md")), &json!(true)]
    );
    assert_eq!(dir.bytes("specs/001-a/plan.md"), b"caf\xe9\r\n");
    let named = dir.json("spec-template plan 1");
    for (key, value) in dir.json("spec-docs").as_object().unwrap() {
        assert!(
            created[key] == *value && (named[key] == *value || key == "FEATURE_SOURCE"),
            "{key}"
        );
    }
    assert_eq!(
        dir.write("specs/001-a/plan.md", "mine").out("spec-template plan --create -r CREATED"),
        "false"
    );
    assert_eq!(dir.read("specs/001-a/plan.md"), "mine");
    assert_eq!(
        dir.write("specs/001-a/plan.md", "\n").out("spec-template plan --create -r CREATED"),
        "true"
    );
}

#[test]
fn only_a_path_makes_a_feature() {
    let dir = Dir::project(&[]);
    dir.refuses("spec-template plan 002-b --create", 1, "no feature");
    dir.write(".specify/feature.json", r#"{"feature_directory":"specs/002-b"}"#).refuses(
        "spec-template plan --create",
        1,
        "no feature",
    );
    assert!(warns(
        &dir.json("spec-template research specs/002-b --create"),
        "research.md is empty"
    ));
    assert_eq!(dir.read("specs/002-b/research.md"), "");
    dir.make(&[".specify/templates/research.md"]).json("spec-template research --create");
    dir.refuses("spec-docs --require research", 1, "still the template");
}

#[test]
fn a_mistyped_variable_is_warned_of() {
    let dir = Dir::project(&["specs/001-a/", ".specify/templates/plan-template.md"]);
    let line = "SPECIFY_FEATURE_DIRECTORY=specs/001-b spec-template plan --create";
    assert!(warns(&dir.json(line), "SPECIFY_FEATURE_DIRECTORY names, so it is made"));
    assert!(dir.json(line)["WARNINGS"].is_null());
}

#[test]
fn a_project_without_templates_misses_none() {
    let dir = Dir::bare();
    dir.make(&["specs/001-a/spec.md"]).git_init();
    assert_eq!(dir.out("spec-template plan --create -r CREATED"), "true");
}
