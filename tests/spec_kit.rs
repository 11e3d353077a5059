//! The shims against Spec Kit's own scripts, which are the test.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde_json::Value;

use crate::util::{Dir, Run, bin_dir, source};

const SCRIPTS: [&str; 5] =
    ["create-new-feature", "setup-plan", "setup-tasks", "check-prerequisites", "resolve-template"];

fn install(dir: &Dir, flags: &str) -> Run {
    dir.sh(&format!("'{}' {flags} .", source("contrib/spec-kit/install").display()))
}

fn stand_ins() -> Dir {
    let dir = Dir::project(&[]);
    for name in SCRIPTS {
        dir.write(&format!(".specify/scripts/bash/{name}.sh"), format!("echo {name} \"$@\"\n"));
    }
    dir
}

#[test]
fn installing_twice_is_harmless_and_uninstalling_restores_every_byte() {
    let dir = stand_ins();
    let (before, modes) = (dir.snapshot(), dir.out("ls -l .specify/scripts/bash"));
    install(&dir, "").exits(0);
    let installed = dir.snapshot();
    install(&dir, "").exits(0);
    assert!(installed != before && installed == dir.snapshot());
    install(&dir, "--uninstall").exits(0);
    install(&dir, "--uninstall").exits(0);
    assert!(before == dir.snapshot() && modes == dir.out("ls -l .specify/scripts/bash"));
    install(&Dir::bare(), "").exits(2);
}

#[test]
fn a_shim_hands_over_when_the_tools_are_missing() {
    let dir = stand_ins();
    install(&dir, "").exits(0);
    for name in SCRIPTS {
        dir.out("mkdir -p ../bin && ln -sf \"$(command -v bash)\" ../bin");
        assert_eq!(
            dir.out(&format!("PATH=$HOME/bin .specify/scripts/bash/{name}.sh --json 'a  b'")),
            format!("{name} --json a  b")
        );
    }
}

/// Shell functions for the states below.
const PRELUDE: &str = r#"
feature() { mkdir -p "$1" && for doc in ${2-spec plan tasks}; do echo "$doc" >"$1/$doc.md"; done; }
point() { printf '{"feature_directory":"%s"}\n' "$1" >.specify/feature.json; }
ready() { feature specs/001-a && feature specs/002-b && point specs/001-a; }
unplanned() { feature specs/001-a spec && point specs/001-a; }
layer() { mkdir -p "$1" && for t in spec plan tasks checklist constitution; do printf '%s "%s" \\ é\n{CORE_TEMPLATE}\n\n' "$1" $t >"$1/$t-template.md"; done; }
preset() {
    layer "src/$1/templates"
    printf 'schema_version: "1.0"\npreset: {id: %s, name: P, version: 1.0.0, description: P}\nrequires: {speckit_version: ">=0.1.0"}\nprovides:\n  templates:\n' "$1" >"src/$1/preset.yml"
    for t in spec plan tasks checklist constitution; do
        printf '    - type: template\n      name: %s-template\n      file: templates/%s-template.md\n      strategy: %s\n' $t $t "$2"
    done >>"src/$1/preset.yml"
    specify preset add --dev "src/$1" --priority "${3-10}"
}
"#;

/// How to set a project up, and what precedes each call in it.
const STATES: [(&str, &str); 40] = [
    ("true", ""),
    ("ready", ""),
    ("unplanned", ""),
    ("feature specs/001-a", ""),
    ("feature specs/001-a plan && point specs/001-a", ""),
    ("feature specs/001-a 'spec plan' && point specs/001-a", ""),
    ("feature specs/001-a '' && point specs/001-a", ""),
    ("ready && : >specs/001-a/plan.md", ""),
    ("ready && cp .specify/templates/plan-template.md specs/001-a/plan.md", ""),
    (
        "ready && feature specs/001-a 'research quickstart data-model notes' && feature specs/001-a/contracts api",
        "",
    ),
    ("ready && mkdir specs/001-a/contracts", ""),
    ("point specs/007-gone", ""),
    ("feature specs/001-a && echo {} >.specify/feature.json", ""),
    ("feature 'docs/sam é' && point 'docs/sam é'", ""),
    ("feature specs/20260301-142500-x && point specs/20260301-142500-x", ""),
    ("feature specs/999-a && point specs/999-a/", ""),
    ("feature ../out/001-a spec && point ../app/../out/001-a", ""),
    ("ready", "SPECIFY_FEATURE=002-b"),
    ("ready", "SPECIFY_FEATURE=topic/login"),
    ("feature specs/001-a", "SPECIFY_FEATURE=001-a"),
    ("ready", "SPECIFY_FEATURE_DIRECTORY=specs/002-b"),
    ("ready", "SPECIFY_FEATURE_DIRECTORY=$PWD/specs/003-new"),
    ("ready", "SPECIFY_FEATURE_NO_PERSIST=1 SPECIFY_FEATURE_DIRECTORY=specs/002-b"),
    ("ready", "SPECIFY_REPO_ROOT=/nowhere"),
    ("ready", "SPECIFY_INIT_DIR=specs"),
    ("ready", "cd specs/002-b &&"),
    ("ready", "cd .. &&"),
    ("ready && git init -q vendor", "cd vendor &&"),
    ("git init -q && mkdir web && cp -R .specify web && cd web && ready", "cd web &&"),
    (
        "git init -q && mkdir web && cp -R .specify web && cd web && unplanned",
        "SPECIFY_INIT_DIR=web",
    ),
    ("ready && sed -i.bak s/sequential/timestamp/ .specify/init-options.json", ""),
    ("ready && rm .specify/templates/*.md", ""),
    ("unplanned && : >.specify/templates/plan-template.md", ""),
    ("ready && layer .specify/templates/overrides && preset wrapper wrap", ""),
    (
        "ready && preset weak replace 20 && preset strong replace 5 && preset idle replace 1 && specify preset disable idle",
        "",
    ),
    ("unplanned && preset mine replace && specify preset add lean", ""),
    ("ready && layer .specify/extensions/mine/templates && specify extension add git", ""),
    ("unplanned && layer .specify/presets/loose && layer .specify/extensions/mine", ""),
    ("ready && preset wrapper wrap", ""),
    ("unplanned && preset tail append && preset head prepend 5", ""),
];

/// The calls that no prompt makes, with slugs on which both sides agree.
const OTHER_CALLS: [&str; 9] = [
    "create-new-feature.sh --json Export monthly reports",
    "create-new-feature.sh --json --short-name 'User Auth!' --number 012 \"It's a -test\"",
    "create-new-feature.sh --json --dry-run --number 1 --short-name again x",
    "create-new-feature.sh --json --allow-existing-branch --number 1 --short-name a x",
    "create-new-feature.sh --json",
    "resolve-template.sh plan-template",
    "resolve-template.sh plan --json",
    "check-prerequisites.sh --json",
    "setup-plan.sh --jsno",
];

/// Every call of a script in the project's prompts.
fn prompt_calls(project: &Dir) -> BTreeSet<String> {
    let prompts = project.out("cat .claude/skills/*/SKILL.md");
    prompts
        .split("`.specify/scripts/bash/")
        .skip(1)
        .map(|rest| rest.split('`').next().unwrap().to_owned())
        .collect()
}

/// Whether a call succeeded, what it printed, and the files after it.
type Outcome = (bool, Value, BTreeMap<PathBuf, Option<Vec<u8>>>);

fn outcome(state: &Dir, shims: bool, path: &str, before: &str, call: &str) -> Outcome {
    let dir = Dir::bare();
    dir.run(&["cp", "-R", &state.path("../."), ".."]).exits(0);
    if shims {
        install(&dir, "").exits(0);
    }
    let (open_pipe, _writer) = std::io::pipe().unwrap();
    let line = format!("PATH='{path}'; {before} '{}'/{call}", dir.path(".specify/scripts/bash"));
    let run = Run::of(dir.command("sh").args(["-c", &line]).stdin(open_pipe));
    let home = dir.root.parent().unwrap();
    let stdout = run
        .stdout
        .replace(home.to_str().unwrap(), "")
        .replace("/app/../app/..", "")
        .replace("-a//", "-a/")
        .replace("-a/\"", "-a\"");
    let mut printed = serde_json::from_str(&stdout).unwrap_or(Value::from(stdout));
    // Intended: AVAILABLE_DOCS is longer, and in another order.
    if let Some(Value::Array(docs)) = printed.get_mut("AVAILABLE_DOCS") {
        let listed = ["research.md", "data-model.md", "contracts/", "quickstart.md", "tasks.md"];
        let listed = &listed[..if call.contains("--include-tasks") { 5 } else { 4 }];
        docs.retain(|doc| !shims || listed.iter().any(|name| doc == name));
        docs.sort_by_key(Value::to_string);
    }
    let files = dir
        .snapshot()
        .into_iter()
        .filter(|(path, _)| !path.starts_with(dir.path(".specify/scripts")));
    let mut files: BTreeMap<_, _> =
        files.map(|(path, bytes)| (path.strip_prefix(home).unwrap().to_owned(), bytes)).collect();
    // Intended: queries write nothing, where the originals save the variable in the pointer.
    if before.contains("SPECIFY_FEATURE_DIRECTORY")
        && (call.starts_with("check") || call.starts_with("setup-tasks"))
    {
        let pointer = files.remove(&PathBuf::from("app/.specify/feature.json")).flatten();
        assert!(!shims || pointer == Some(state.bytes(".specify/feature.json")), "{}", run.dump);
    }
    (run.status == Some(0), printed, files)
}

#[test]
#[ignore = "needs specify-cli 1.2.3: set SPEC_KIT_BIN to its virtual environment's bin directory"]
fn shims_and_originals_agree() {
    let full = format!(
        "{}:{}:{}",
        std::env::var("SPEC_KIT_BIN").unwrap(),
        bin_dir().display(),
        std::env::var("PATH").unwrap()
    );
    let project = Dir::bare();
    project.sh(&format!("PATH='{full}' specify init --here --integration claude --script sh --ignore-agent-tools")).exits(0);
    let mut calls = prompt_calls(&project);
    assert!(calls.len() >= 7, "{calls:?}");
    calls.extend(OTHER_CALLS.map(String::from));
    // With no bash either, a shim that hands over when it need not is caught too.
    project.out("mkdir ../bin && ln -s \"$(command -v mkdir)\" \"$(command -v cat)\" ../bin");
    let bare = format!("{}:{}", bin_dir().display(), project.path("../bin"));
    let compare = |(setup, before): &(&str, &str)| {
        let state = Dir::bare();
        state.run(&["cp", "-R", &project.path(".specify"), "."]).exits(0);
        state.sh(&format!("PATH='{full}'; {PRELUDE} {setup}")).exits(0);
        let composes =
            !setup.contains("overrides") && (setup.contains(" wrap") || setup.contains(" append"));
        for call in &calls {
            let original = outcome(&state, false, &full, before, call);
            let shim = outcome(&state, true, if composes { &full } else { &bare }, before, call);
            assert_eq!((shim.0, &shim.1), (original.0, &original.1), "{setup}\n{before} {call}");
            let differing: Vec<_> = original
                .2
                .keys()
                .chain(shim.2.keys())
                .filter(|path| original.2.get(*path) != shim.2.get(*path))
                .collect();
            assert!(differing.is_empty(), "{setup}\n{before} {call}\n{differing:?}");
        }
    };
    std::thread::scope(|scope| {
        STATES.chunks(10).for_each(|states| _ = scope.spawn(|| states.iter().for_each(compare)))
    });
}

#[test]
#[ignore = "needs specify-cli 1.2.3: set SPEC_KIT_BIN to its virtual environment's bin directory"]
fn the_main_job_runs_in_a_spec_kit_project() {
    let dir = Dir::bare();
    let specify = std::env::var("SPEC_KIT_BIN").unwrap() + "/specify";
    dir.sh(&format!(
        "'{specify}' init --here --integration claude --script sh --ignore-agent-tools"
    ))
    .exits(0);
    dir.json("spec-slug Real-time chat system with history | spec-next-id --create | wf-state init --machine spec");
    dir.refuses("spec-docs --require spec && wf-state transition plan", 1, "still the template");
    dir.write("specs/001-real-time-chat/spec.md", "# Chat\n")
        .out("spec-docs --require spec && wf-state transition plan");
    assert_eq!(
        dir.json(".specify/scripts/bash/check-prerequisites.sh --json --paths-only")["BRANCH"],
        dir.out("wf-state get -r FEATURE_ID")
    );
    let stack = dir.json("spec-template plan --create | spec-stack -");
    assert!(
        stack["LANGUAGE_VERSION"].is_null()
            && stack["PROJECT_TYPE"].is_null()
            && stack["WARNINGS"].is_null(),
        "{stack}"
    );
}
