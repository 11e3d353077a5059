//! The root, the settings, and the edge of the project.

use serde_json::json;

use crate::util::{Dir, saved_forms, warns};

#[test]
fn the_nearest_marker_is_the_root() {
    let dir = Dir::bare();
    dir.git_init().make(&["web/.specify/", "web/src/", "api/.specify"]);
    let web = json!({"REPO_ROOT": dir.path("web"), "ROOT_MARKER": ".specify", "HAS_GIT": "true", "SPECS_DIR": dir.path("web/specs"), "LAYOUT": "spec-kit"});
    assert_eq!(dir.json("cd web/src && spec-root"), web);
    assert_eq!(
        dir.out("spec-root -C api --pick REPO_ROOT,ROOT_MARKER --text"),
        format!("REPO_ROOT: {}\nROOT_MARKER: .git", dir.path(""))
    );
}

#[test]
fn a_linked_worktree_is_its_own_root() {
    let dir = Dir::bare();
    dir.git_init().out("git worktree add -q tree && mkdir tree/src");
    assert_eq!(dir.out("spec-root -C tree/src -r REPO_ROOT"), dir.path("tree"));
}

#[test]
fn home_counts_only_from_home() {
    let dir = Dir::bare();
    dir.make(&["../.specify/"]);
    let record = dir.json("spec-root");
    assert_eq!(
        [&record["REPO_ROOT"], &record["ROOT_MARKER"], &record["HAS_GIT"]],
        [&json!(dir.path("")), &json!(null), &json!("false")]
    );
    assert_eq!(dir.out("spec-root -C .. -r ROOT_MARKER"), ".specify");
    dir.refuses("spec-root --require-marker", 1, "no .specify or .git or .jj");
}

#[test]
fn other_markers_replace_the_usual_ones() {
    let dir = Dir::project(&["Cargo.toml", "sub/.git/"]);
    assert_eq!(
        dir.out("spec-root -C sub --marker go.mod --marker Cargo.toml -r REPO_ROOT"),
        dir.path("")
    );
}

#[test]
fn a_named_root_goes_by_precedence() {
    let dir = Dir::project(&["a/", "b/", "c/", "d/", "e/.git/"]);
    let env = "SPECIFY_INIT_DIR=a SPECIFY_REPO_ROOT=b spec-root -r REPO_ROOT";
    let record = format!(r#"echo '{{"REPO_ROOT":"{}"}}' | {env} -"#, dir.path("c"));
    for (line, root) in [
        ("SPECIFY_INIT_DIR=a SPECIFY_REPO_ROOT= spec-root -r REPO_ROOT", "a"),
        (env, "b"),
        (&record, "c"),
        (&format!("{record} -C e"), "e"),
        (&format!("{record} -C e --root ../d"), "d"),
    ] {
        assert_eq!(dir.out(line), dir.path(root), "{line}");
    }
    dir.refuses("SPECIFY_INIT_DIR=gone spec-root", 2, "SPECIFY_INIT_DIR");
}

#[test]
fn an_awkward_folder_name_stays_text() {
    let dir = Dir::bare();
    let name = r#"sam's "app" $HOME"#;
    dir.make(&[&format!("{name}/.specify/")]);
    assert_eq!(dir.json("cd sam* && spec-root")["REPO_ROOT"], dir.path(name));
    assert_eq!(
        dir.out(r#"cd sam* && eval "$(spec-root --shell)" && printf %s "$REPO_ROOT""#),
        dir.path(name)
    );
}

#[test]
fn settings_are_obeyed_and_checked() {
    let dir = Dir::project(&[".specify/specs/004-a/"]);
    assert_eq!(dir.out("spec-next-id -r FEATURE_NUM"), "005");
    for form in saved_forms("{\n\"specs_dir\": \"docs\\\\specs/\",\n\"width\": 4\n}\n") {
        dir.write(".specify/spec-tools.json", form);
        assert_eq!(dir.out("spec-next-id a -r FEATURE_DIR"), dir.path("docs/specs/0001-a"));
    }
    assert_eq!(
        dir.out("cd .specify && spec-next-id a --dir x --width 2 -r FEATURE_DIR"),
        dir.path("x/01-a")
    );
    assert!(warns(
        &dir.write(".specify/spec-tools.json", r#"{"widht":4}"#).json("spec-root"),
        "widht"
    ));
    dir.write(".specify/spec-tools.json", r#"{"width":"4"}"#).refuses(
        "spec-next-id a --create",
        2,
        "width must be",
    );
    dir.write(".specify/spec-tools.json", "{").refuses(
        "spec-next-id a --create",
        2,
        "not valid JSON",
    );
}

#[test]
fn nothing_but_the_caller_sends_a_write_outside() {
    let dir = Dir::project(&["../out/001-a/", "../out/notes.md", ".git/hooks/"]);
    dir.write("../out/001-a/tasks.md", "- [ ] T1\n");
    for (setup, line) in [
        ("ln -s ../out/notes.md a.md", "echo x | md-marker-merge a.md"),
        ("ln -s .git/hooks/pre-commit b.md", "echo x | md-marker-merge b.md"),
        ("ln -s ../out/state .wf-state", "wf-state init w"),
        (
            r#"echo '{"feature_directory":"../out/001-a"}' >.specify/feature.json"#,
            "spec-tasks --done T1",
        ),
        ("true", r#"echo '{"FEATURE_DIR":"../out/002-b"}' | spec-template plan - --create"#),
        ("true", r#"echo '{"REPO_ROOT":".git","SLUG":"x"}' | spec-next-id --create"#),
        (
            "mkdir ../other && ln -s ../out/notes.md c.md",
            "echo x | md-marker-merge -C ../other ../app/c.md",
        ),
        ("ln -s ../out specs", "spec-next-id c --create"),
        (r#"echo '{"specs_dir":".git/x"}' >.specify/spec-tools.json"#, "spec-next-id d --create"),
    ] {
        dir.out(setup);
        dir.refuses(line, 2, "--allow-outside");
        dir.json(&format!("{line} --allow-outside"));
    }
    dir.json("echo x | md-marker-merge ../out/typed.md");
    dir.json("spec-next-id e --create --dir ../out");
}

#[test]
fn an_empty_dot_git_is_a_root_only_outside_any_repository() {
    let dir = Dir::bare();
    dir.make(&["src/.git/", "lib/deep/", "specs/001-a/spec.md", "specs/002-b/spec.md"]);
    assert_eq!(dir.out("spec-root -C src -r REPO_ROOT"), dir.path("src"));
    dir.out("git init -q -b 001-a . && touch lib/.git");
    for start in ["src", "lib/deep"] {
        assert_eq!(dir.out(&format!("spec-root -C {start} -r REPO_ROOT")), dir.path(""));
    }
    assert_eq!(dir.out("mkdir .git/x src/.specify src/specs src/specs/001-a src/specs/002-c && spec-docs -C src -r FEATURE_SOURCE"), "branch");
}

#[test]
fn jujutsu_marks_a_root() {
    let dir = Dir::bare();
    dir.make(&[".jj/", "src/.git/"]);
    assert_eq!(dir.out("spec-next-id -C src a --create -r FEATURE_DIR"), dir.path("specs/001-a"));
    assert_eq!(dir.out("spec-root -C src -r ROOT_MARKER"), ".jj");
}

#[test]
fn the_branch_is_known_in_a_reftable() {
    let dir = Dir::project(&["specs/001-a/spec.md", "specs/002-b/spec.md"]);
    // Git has had reftables since 2.45.
    if dir.sh("git init -q --ref-format=reftable -b 001-a .").status != Some(0) {
        assert!(std::env::var_os("SPEC_TOOLS_TEST_ALL").is_none(), "git has no reftables");
        return;
    }
    assert_eq!(dir.out("spec-docs -r FEATURE_ID"), "001-a");
    dir.refuses("PATH=${PATH%%:*} spec-docs", 2, "install git");
    dir.out("git add -A && git commit -qm a && git switch -q --detach");
    assert_eq!(dir.out("spec-docs -r FEATURE_SOURCE"), "latest");
}
