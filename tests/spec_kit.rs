//! Installing the preset and the shims, and the shims against Spec Kit's own scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::spec_setup::round_trip;
use crate::util::{Dir, Run, bin_dir, source, warns};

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

#[test]
fn a_shim_guesses_no_feature_where_the_tools_would() {
    let dir = stand_ins();
    install(&dir, "").exits(0);
    dir.make(&["specs/001-a/plan.md", "specs/002-b/plan.md"]).git_init();
    let shim = ".specify/scripts/bash/check-prerequisites.sh --json";
    for setup in [
        "true",
        "git switch -q -c 001-a",
        "git worktree add -q ../other && spec-docs 1 --select >/dev/null && cd ../other",
    ] {
        let run = dir.sh(&format!("{setup} && spec-docs && {shim}")).exits(1);
        assert!(run.stderr.starts_with("ERROR: no current feature"), "{}", run.dump);
    }
    assert_eq!(dir.json(shim)["FEATURE_DIR"], dir.path("specs/001-a"));
}

/// Writes the options that `specify init` records.
fn initialised<'a>(dir: &'a Dir, version: &str, script: &str) -> &'a Dir {
    let options = json!({"integration": "gemini", "script": script, "speckit_version": version});
    dir.write(".specify/init-options.json", options.to_string())
}

#[test]
fn spec_setup_installs_the_shims_of_contrib() {
    let dir = stand_ins();
    round_trip(initialised(&dir, "1.2.3", "sh"), "shims", || {
        for name in SCRIPTS {
            let shim = std::fs::read(source(&format!("contrib/spec-kit/shims/{name}.sh"))).unwrap();
            assert!(dir.bytes(&format!(".specify/scripts/bash/{name}.sh")) == shim, "{name}");
        }
        assert_eq!(dir.out("spec-setup --check -r INSTALLED"), "shims");
    });
}

#[test]
fn shims_that_nothing_would_call_are_refused() {
    for kind in ["py", "ps"] {
        let dir = stand_ins();
        initialised(&dir, "1.2.3", kind).refuses("spec-setup shims", 2, "spec-setup spec-kit");
        install(&dir, "").exits(2);
    }
}

#[test]
fn a_spec_kit_that_is_too_old_is_refused_with_the_upgrade_line() {
    let line = "specify init --here --force --ignore-agent-tools --integration gemini --script";
    let dir = stand_ins();
    initialised(&dir, "0.13.4", "ps").refuses("spec-setup spec-kit", 2, &format!("{line} ps\n"));
    assert!(warns(&dir.json("spec-setup"), line));
    initialised(&dir, "1.0.1", "sh").write(".specify/scripts/bash/setup-plan.sh", "echo SPECS_DIR");
    dir.refuses("spec-setup shims", 2, &format!("{line} sh\n"));
    let early = Dir::project(&[".specify/scripts/bash/setup-plan.sh", "GEMINI.md"]);
    early.refuses("spec-setup shims", 2, &format!("{line} sh\n"));
    for unusable in ["x; touch y", "windsurf"] {
        early.write(".specify/init-options.json", json!({"ai": unusable}).to_string());
        early.refuses("spec-setup spec-kit", 2, &format!("{line} sh\n"));
    }
}

#[test]
fn an_upgrade_under_the_shims_is_noticed() {
    let dir = stand_ins();
    initialised(&dir, "1.2.0", "sh").json("spec-setup shims");
    initialised(&dir, "1.2.3", "sh");
    // Installing again mends nothing, and must not hide it.
    assert!(warns(&dir.json("spec-setup shims"), "scripts of Spec Kit 1.2.0"));
    dir.sh("spec-setup shims --check").exits(1);
    assert!(dir.sh("spec-setup --check -r RUN").exits(1).stdout.contains("integration upgrade"));
    // A forced upgrade replaces the shims, and then installing again is all it takes.
    for name in SCRIPTS {
        dir.write(&format!(".specify/scripts/bash/{name}.sh"), "newer");
    }
    assert!(dir.sh("spec-setup --check -r RUN").exits(1).stdout.ends_with("spec-setup shims\n"));
    dir.out("spec-setup shims && spec-setup --check");
    assert_eq!(dir.read(".specify/scripts/bash/setup-plan.original.sh"), "newer");
    assert!(dir.read(".specify/scripts/bash/setup-plan.outdated.sh").starts_with("echo"));
}

#[test]
fn the_preset_comes_with_the_specify_line_that_is_due() {
    let dir = Dir::project(&[".specify/presets/", ".specify/templates/spec-template.md"]);
    round_trip(initialised(&dir, "1.2.3", "py"), "spec-kit", || {
        let run = |flags: &str| dir.out(&format!("spec-setup spec-kit {flags} -r RUN"));
        let (preset, copy) = (".specify/spec-tools-preset", ".specify/presets/spec-tools");
        let ours = source("contrib/spec-kit/preset");
        dir.out(&format!("diff -r -x spec-setup.json '{}' {preset}", ours.display()));
        assert_eq!(run(""), format!("specify preset add --dev {preset}"));
        dir.out(&format!("cp -R {preset} {copy}"));
        assert_eq!(run("--check"), "");
        // It composes prompts and no template, so the tools can still start documents.
        dir.json("spec-template spec");
        dir.make(&[&format!("{copy}/commands/speckit.analyze.md")]);
        assert_eq!(run(""), format!("specify preset update spec-tools --dev {preset}"));
        dir.sh("spec-setup --check").exits(1);
        let removal = dir.sh("spec-setup spec-kit --remove --check -r RUN").exits(1);
        assert_eq!(removal.stdout, "specify preset remove spec-tools\n");
        dir.out(&format!("rm -r {copy}"));
    });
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
