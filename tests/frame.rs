//! The rules that every tool shares.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use serde_json::json;

use crate::util::{Dir, Run, TOOLS, installed, utf16, warns};

/// A call of each tool that needs nothing from standard input, and writes nothing.
const QUERIES: [&str; 12] = [
    "spec-root",
    "spec-slug a b",
    "spec-next-id x",
    "spec-docs",
    "wf-state status",
    "md-marker-merge --list notes.md",
    "spec-template plan",
    "spec-stack",
    "spec-tasks",
    "md-bash-lint notes.md",
    "spec-check",
    "spec-setup",
];

fn sample() -> Dir {
    let dir = Dir::project(&[
        "specs/001-a/plan.md",
        "specs/001-a/tasks.md",
        "notes.md",
        ".specify/templates/plan-template.md",
    ]);
    dir.json("wf-state init w");
    dir
}

#[test]
fn the_main_job_runs_in_a_bare_directory() {
    let dir = Dir::bare();
    let status = dir.json("spec-slug Real-time chat system with history | spec-next-id --create | wf-state init --machine spec");
    assert_eq!(
        [&status["WORKFLOW_ID"], &status["CURRENT_STATE"], &status["SLUG"]],
        ["001-real-time-chat", "specify", "real-time-chat"]
    );
    assert_eq!(status["WORKFLOW_DESCRIPTION"], "Real-time chat system with history");
    dir.refuses("spec-docs --require spec && wf-state transition plan", 1, "spec.md is empty");
    dir.write("specs/001-real-time-chat/spec.md", "# Chat\n")
        .out("spec-docs --require spec && wf-state transition plan");
    dir.json("spec-docs --text | md-marker-merge CLAUDE.md --block FEATURE");
    assert!(dir.read("CLAUDE.md").contains("FEATURE_ID: 001-real-time-chat\n"));
    assert_eq!(dir.out("wf-state get -r FEATURE_ID"), "001-real-time-chat");
    assert!(!dir.has(".specify"));
}

#[test]
fn a_failed_first_stage_fails_the_pipeline_and_creates_nothing() {
    let dir = Dir::project(&[]);
    let before = dir.snapshot();
    let run =
        dir.sh("spec-slug '!!!' | spec-next-id --create | wf-state init --machine spec").exits(2);
    assert!(run.stdout.is_empty() && run.stderr.contains("wf-state: standard input is empty"));
    dir.refuses("true | md-marker-merge CLAUDE.md", 2, "empty");
    assert!(before == dir.snapshot());
}

#[test]
fn a_complete_command_does_not_wait_for_standard_input() {
    let dir = sample();
    let writers = [
        "spec-next-id y --create",
        "wf-state init w",
        "wf-state set A=1",
        "md-marker-merge a.md --from notes.md",
    ];
    for line in QUERIES.iter().chain(&writers) {
        let (pipe, _open) = std::io::pipe().unwrap();
        let (socket, _peer) = UnixStream::pair().unwrap();
        for stdin in [Stdio::from(pipe), OwnedFd::from(socket).into()] {
            Run::of(dir.command("sh").args(["-c", line]).stdin(stdin)).exits(0);
        }
    }
    // A socket is no sign of input, so an incomplete command does not wait for it either.
    for line in [
        "spec-slug",
        "spec-next-id --create",
        "wf-state init",
        "wf-state set",
        "md-marker-merge a.md",
    ] {
        let (socket, _peer) = UnixStream::pair().unwrap();
        Run::of(dir.command("sh").args(["-c", line]).stdin(OwnedFd::from(socket))).exits(2);
    }
    assert_eq!(
        dir.out("printf 'a\\nb\\n' | while read -r w; do spec-slug -r SLUG $w; done"),
        "a\nb"
    );
}

#[test]
fn a_forgotten_dash_is_never_silent() {
    let dir = sample();
    assert!(warns(&dir.json("spec-root | spec-docs"), "add -"));
    assert!(warns(&dir.json("spec-slug a | spec-next-id"), "add -"));
    assert!(dir.json("spec-root | spec-docs -")["WARNINGS"].is_null());
    dir.refuses("spec-root | spec-docs --select", 2, "add -");
    dir.refuses("spec-root | spec-template spec --create", 2, "add -");
}

#[test]
fn context_keys_and_warnings_travel_and_results_do_not() {
    let dir = sample();
    let record = dir.json(r#"echo '{"WORKFLOW_ID":"w","DESCRIPTION":"A b","OTHER":1,"WARNINGS":["x"]}' | spec-slug | spec-root -"#);
    assert_eq!(
        [&record["WORKFLOW_ID"], &record["SLUG"], &record["OTHER"], &record["WARNINGS"]],
        [&json!("w"), &json!("a-b"), &json!(null), &json!(["x"])]
    );
    let anew = dir.json("spec-next-id b --create | spec-docs - 1");
    assert_eq!([&anew["FEATURE_ID"], &anew["FEATURE_NUM"]], [&json!("001-a"), &json!(null)]);
    assert!(
        anew["SLUG"].is_null() && dir.json("spec-docs 1 | spec-next-id -")["FEATURE_ID"].is_null()
    );
    assert!(dir.json(r#"echo '{"FEATURE_NUM":"001"}' | spec-docs -"#)["FEATURE_NUM"].is_null());
    assert_eq!(
        dir.make(&["other/"]).out("spec-root | wf-state init v - --root other -r REPO_ROOT"),
        dir.path("other")
    );
    let run = dir
        .sh(r#"echo '{"WARNINGS":["x"]}' | spec-root - --pick WARNINGS,HAS_GIT -r HAS_GIT"#)
        .exits(0);
    assert_eq!([run.stdout, run.stderr], ["false\n", "spec-root: warning: x\n"]);
}

#[test]
fn output_options_shape_the_record() {
    let dir = sample();
    dir.json(r#"wf-state set S=x N:=1 L:='["a",{"b":2}]' O:='{"k":null}' Z:=null"#);
    for (flags, expected) in [
        ("-r S", "x"),
        ("--raw=L", "a\n{\"b\":2}"),
        ("-r O", r#"{"k":null}"#),
        ("--json --pick N,T=S", r#"{"N":1,"T":"x"}"#),
        ("--pick T=S -r T", "x"),
        ("--text --pick S,Z,N", "S: x\nZ:\nN: 1"),
        ("--shell --pick T=S,Z", "export T='x'\nexport Z=''"),
    ] {
        assert_eq!(dir.out(&format!("wf-state get {flags}")), expected);
    }
    dir.refuses("wf-state get -r Z", 1, "null");
    dir.refuses("wf-state get --pick Q", 1, "no key Q");
    dir.refuses("wf-state get --text --shell", 2, "does not go with");
    for name in [
        "PATH",
        "IFS",
        "PS1",
        "BASH_ENV",
        "LD_PRELOAD",
        "RANDOM",
        "OPTIND",
        "LINES",
        "SECONDS",
        "path",
        "a-b",
        "1a",
    ] {
        dir.refuses(&format!("wf-state get --shell --pick {name}=S"), 2, name);
    }
    dir.json(r#"wf-state set S:='"a\u0000"'"#);
    dir.refuses("wf-state get S --shell", 2, "NUL");
}

#[test]
fn a_reply_that_cannot_be_printed_changes_nothing() {
    let dir = sample();
    dir.refuses("spec-next-id b --create -r TYPO", 1, "no key TYPO");
    dir.refuses("wf-state incr PATH --shell", 2, "PATH");
    if cfg!(target_os = "linux") {
        for line in QUERIES.iter().chain(&[
            "spec-next-id b --create",
            "wf-state init v",
            "spec-root --help",
        ]) {
            dir.refuses(&format!("{line} >/dev/full"), 2, "No space left");
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let dir = sample();
    for line in QUERIES {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(
            Run::of(dir.command("sh").args(["-c", line]).stdout(writer)).exits(0).stderr,
            ""
        );
    }
}

#[test]
fn bad_usage_gets_one_line() {
    let dir = sample();
    for tool in TOOLS {
        dir.refuses(
            &format!("{tool} --jsno"),
            2,
            &format!("{tool}: unknown option --jsno; did you mean --json?"),
        );
        dir.refuses(&format!("{tool} -r"), 2, "missing argument");
        dir.refuses(&format!("{tool} --text=x"), 2, "--text");
        dir.refuses(&format!("{tool} --generate csh"), 2, "man|bash|zsh|fish");
        assert_eq!(dir.out(&format!("{tool} -V")), format!("{tool} {}", env!("CARGO_PKG_VERSION")));
    }
    dir.refuses("spec-root extra", 2, "unexpected operand");
    dir.refuses("spec-root -C 'no\nwhere'", 2, "no\\nwhere");
    dir.refuses(r#"echo '{"SLUG":"a' | spec-next-id --create"#, 2, "not valid JSON");
    dir.refuses(r#"echo '{"SLUG":7}' | spec-next-id --create"#, 2, "SLUG is not a string");
    dir.write("in", utf16("words")).refuses("spec-slug <in", 2, "UTF-16");
    assert_eq!(dir.out("spec-slug -r SLUG -- --help me"), "help-me");
}

#[test]
fn an_unreadable_directory_is_an_error_and_not_an_empty_one() {
    let dir = sample();
    let run = dir
        .unprivileged(
            "spec-next-id",
            "chmod 0 specs; spec-next-id b --create; s=$?; chmod 755 specs; exit $s",
        )
        .exits(2);
    assert!(run.stderr.contains("Permission denied") && !dir.has("specs/001-b"), "{}", run.dump);
}

#[test]
fn limits_are_named() {
    let dir = sample();
    std::fs::File::create(dir.path("big.md")).unwrap().set_len((64 << 20) + 1).unwrap();
    for line in [
        "spec-slug <big.md",
        "spec-stack --from big.md",
        "md-bash-lint big.md",
        "echo x | md-marker-merge big.md",
    ] {
        assert!(dir.sh(line).exits(2).stderr.contains("limit of 64 MiB"));
    }
    let dir = sample();
    let nested = |levels| format!("{}1{}", r#"{"A":"#.repeat(levels), "}".repeat(levels));
    dir.write("in", nested(100))
        .json("wf-state set <in && wf-state checkpoint save c <in >/dev/null");
    assert_eq!(
        [dir.out("wf-state get"), dir.out("wf-state checkpoint load c")],
        [nested(100), nested(100)]
    );
    for levels in [101, 100_000] {
        dir.write("in", nested(levels)).refuses("wf-state set <in", 2, "limit of 100 levels");
    }
}

#[test]
fn odd_things_where_a_file_should_be_are_refused_at_once() {
    for make in ["mkfifo", "mkdir"] {
        for (file, line) in [
            ("specs/001-a/plan.md", "spec-stack"),
            ("specs/001-a/tasks.md", "spec-tasks --done T1"),
            ("specs/001-a/spec.md", "spec-docs"),
            (".specify/feature.json", "spec-docs"),
            (".specify/spec-tools.json", "spec-root"),
            (".wf-state/w/state.json", "wf-state set A=1"),
            ("notes.md", "echo x | md-marker-merge notes.md"),
            ("notes.md", "spec-slug --from notes.md"),
        ] {
            let dir = sample();
            dir.out(&format!("rm -f {file} && {make} {file}"));
            dir.refuses(line, 2, file);
        }
    }
}

#[test]
fn a_deleted_working_directory_is_an_error() {
    let dir = sample();
    for line in QUERIES.iter().filter(|line| !line.starts_with("spec-slug")) {
        let run = dir.sh(&format!("mkdir gone && cd gone && rmdir ../gone && {line}")).exits(2);
        assert_eq!(run.stderr.lines().count(), 1, "{}", run.dump);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_json_cannot_carry_is_refused() {
    let dir = sample();
    dir.out(r#"mkdir -p "$(printf 'caf\351')/.specify" "specs/$(printf '007-caf\351')""#);
    dir.refuses("cd caf* && spec-next-id a --create", 2, "not UTF-8");
    assert_eq!(dir.out("spec-next-id -r FEATURE_NUM"), "008");
}

#[test]
fn a_query_writes_nothing_and_starts_no_process() {
    let dir = sample();
    let before = dir.git_init().snapshot();
    for line in QUERIES {
        dir.json(line);
        // spec-setup asks git whether the merge driver is set up.
        if cfg!(target_os = "linux") && line != "spec-setup" && installed("strace") {
            let calls = dir.sh(&format!("strace -f -e trace=%process {line}")).exits(0).stderr;
            assert!(
                calls.matches("execve(").count() == 1
                    && !["fork(", "clone(", "clone3("].iter().any(|call| calls.contains(call)),
                "{calls}"
            );
        }
    }
    assert!(before == dir.snapshot());
}

#[test]
fn dotted_keys_reach_into_values_and_rows() {
    let dir = sample();
    dir.make(&["specs/002-b/spec.md"]).json(r#"wf-state set 'R:={"path":"a","n":[1,2]}' R.n=own"#);
    for (line, expected) in [
        ("wf-state get -r R.path", "a"),
        ("wf-state get -r R.n", "own"),
        ("wf-state get --pick P=R.path --shell", "export P='a'"),
        ("spec-docs --all -r FEATURES.1.FEATURE_ID", "002-b"),
        ("spec-docs --all -r FEATURES.AVAILABLE_DOCS", "plan.md\ntasks.md\nspec.md"),
        (
            "spec-docs --all --pick FEATURES.FEATURE_ID,LAYOUT,FEATURES.NEXT_DOC",
            r#"{"FEATURES":[{"FEATURE_ID":"001-a","NEXT_DOC":"spec.md"},{"FEATURE_ID":"002-b","NEXT_DOC":"plan.md"}],"LAYOUT":"spec-kit"}"#,
        ),
    ] {
        assert_eq!(dir.out(line), expected);
    }
    dir.refuses("spec-docs --all --pick FEATURES.TYPO", 1, "keys in FEATURES: FEATURE_ID");
    dir.refuses("spec-docs --all -r FEATURES.2", 1, "no key FEATURES.2");
}

#[test]
fn a_failed_check_says_why_all_the_way_down_a_pipeline() {
    let dir = sample();
    let run =
        dir.make(&["specs/001-b/"]).sh("spec-next-id --duplicates --pick REPO_ROOT | spec-root -");
    assert!(run.stderr.starts_with("spec-next-id: 001-a and 001-b share 001;"), "{}", run.dump);
    assert!(run.stdout.contains(r#""FAILED_CHECK":"001-a and 001-b share 001;"#), "{}", run.dump);
    dir.refuses("true | spec-root -", 2, "the command before this one may have failed");
}

#[test]
fn json_with_too_many_values_is_refused() {
    let dir = sample();
    dir.write("in", format!(r#"{{"A":[{}1]}}"#, "1,".repeat(1_000_000)));
    dir.refuses("spec-root - <in", 2, "limit of 1000000 values");
}
