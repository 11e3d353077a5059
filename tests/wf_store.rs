//! Where wf-state keeps workflows, and what they survive.

mod all_or_nothing;
mod limits;
mod namesakes;
mod places;
mod rename;

use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::util::{Dir, column, source, warns};

const STATE: &str = ".wf-state/w/state.json";

fn started() -> Dir {
    let dir = Dir::project(&[]);
    dir.json("wf-state init w");
    dir
}

#[test]
fn a_workflow_is_never_shared_by_accident() {
    let dir = Dir::project(&[]);
    dir.refuses("wf-state get", 2, "wf-state init NAME");
    dir.refuses("wf-state set -w a X=1", 2, "wf-state init a");
    dir.out("wf-state init a && wf-state init b");
    dir.refuses("wf-state set X=1", 2, "b, a");
    for (line, name) in [
        ("WF_STATE_ID=a wf-state status", "a"),
        (r#"echo '{"FEATURE_ID":"b"}' | WF_STATE_ID=a wf-state status -"#, "b"),
        (r#"echo '{"FEATURE_ID":"b","WORKFLOW_ID":"a"}' | wf-state status -"#, "a"),
        ("wf-state status -w a | wf-state status - -w b", "b"),
    ] {
        assert_eq!(dir.json(line)["WORKFLOW_ID"], name, "{line}");
    }
    // Whoever finished b must not find itself in a.
    dir.json("wf-state fail -w b over --final");
    dir.refuses("wf-state set X=1", 2, "b (finished), a");
    assert_eq!(dir.out("wf-state init a >/dev/null && wf-state status -r WORKFLOW_ID"), "a");
}

#[test]
fn moving_another_features_workflow_is_not_silent() {
    let dir = Dir::project(&[]);
    dir.out("spec-next-id a --create | wf-state init --machine spec && spec-next-id b --create");
    dir.refuses(
        "spec-docs | wf-state transition plan -",
        2,
        "workflows: 001-a; start it with: wf-state init 002-b --machine spec",
    );
    assert!(warns(&dir.json("wf-state transition plan"), "the current feature is 002-b"));
    assert!(
        dir.json("spec-docs 1 --select >/dev/null && wf-state transition tasks")["WARNINGS"]
            .is_null()
    );
}

#[test]
fn the_same_holds_where_features_have_no_numbers() {
    let dir = Dir::bare();
    dir.make(&[".kiro/specs/"]).git_init();
    dir.out("spec-next-id a --create | wf-state init --machine spec && spec-next-id b --create");
    dir.refuses("spec-docs | wf-state transition plan -", 2, "wf-state init b --machine spec");
    assert!(warns(&dir.json("wf-state transition plan"), "the current feature is b"));
}

#[test]
fn names_cannot_leave_the_store() {
    let dir = started();
    for line in [
        "get -w ''",
        "init -w ../x",
        "drop ..",
        "init .x",
        "log add a/b K=1",
        "checkpoint load ../c",
    ] {
        dir.refuses(&format!("wf-state {line}"), 2, "cannot name");
    }
    dir.json("wf-state init 001-हिन्दी.v2");
}

#[test]
fn an_empty_variable_is_refused_as_an_empty_option_is() {
    let dir = started();
    dir.refuses("WF_STATE_ID= wf-state set K=v", 2, "WF_STATE_ID is empty");
    dir.refuses("WF_STATE_DIR= wf-state set K=v", 2, "WF_STATE_DIR is empty");
    dir.out("export WF_STATE_ID=; wf-state set -w w K=v && wf-state list && wf-state rename w v");
}

#[test]
fn only_workflows_are_dropped() {
    let dir = started();
    dir.make(&[".wf-state/mine/notes"])
        .out("wf-state init done && wf-state fail -w done x --final");
    dir.refuses("wf-state drop mine --force", 2, "no workflow");
    dir.refuses("wf-state drop --finished -r TYPO", 1, "no key");
    dir.refuses("wf-state incr -w w WORKFLOW_ID", 2, "key of the result");
    dir.refuses("wf-state init mine", 2, "holds files");
    dir.refuses("WF_STATE_ID=w wf-state drop", 2, "needs NAME");
    assert_eq!(column(&dir.json("wf-state list")["WORKFLOWS"], "FINISHED"), json!([true, false]));
    assert_eq!(
        dir.out(
            "wf-state drop --finished -r DROPPED && wf-state drop w -r DROPPED && ls .wf-state"
        ),
        "done\nw\nmine"
    );
}

#[test]
fn the_store_is_private_ignored_and_found_from_below() {
    let dir = Dir::bare();
    dir.make(&["sub/"])
        .out("wf-state init w && wf-state log add l A=1 && wf-state checkpoint save -C sub c A=1");
    assert_eq!(dir.out("find .wf-state -perm -040 -o -perm -004"), "");
    assert_eq!(dir.out("git init -q -b main && git status --porcelain"), "");
    assert_eq!(
        dir.out("WF_STATE_DIR=../a wf-state init v -r STATE_DIR"),
        dir.path("../a/v").replace("app/../", "")
    );
    assert_eq!(
        dir.out("WF_STATE_DIR=../a wf-state init v --state-dir b -r STATE_DIR"),
        dir.path("b/v")
    );
}

#[test]
fn a_linked_worktree_finds_the_main_ones_workflows_by_name() {
    let dir = started();
    dir.git_init().out("git worktree add -q ../tree && cd ../tree && wf-state set -w w A=1");
    assert_eq!(dir.out("wf-state get -r A"), "1");
    dir.refuses("wf-state get -C ../tree", 2, "main worktree");
    assert!(warns(&dir.json("wf-state init w -C ../tree"), "main worktree"));
    dir.out("wf-state init w --force -C ../tree && wf-state drop w -C ../tree && wf-state get A");
    dir.json("wf-state init own -C ../tree");
    assert!(dir.has("../tree/.wf-state/own") && !dir.has("../tree/.wf-state/w"));
}

#[test]
fn the_main_worktree_is_found_wherever_git_keeps_its_directory() {
    for (set_up, main) in [
        (
            "git init -q -b main lib && git -C lib commit -q --allow-empty -m a && git init -q -b main . && git -c protocol.file.allow=always submodule -q add ./lib sub",
            "sub",
        ),
        (
            "git init -q -b main --separate-git-dir ../meta . && git commit -q --allow-empty -m a",
            ".",
        ),
    ] {
        let dir = Dir::bare();
        let tree = dir.path("../tree");
        dir.out(&format!("{set_up} && cd {main} && git worktree add -q {tree} && wf-state init w"));
        dir.json("wf-state set -C ../tree -w w A=1");
        assert_eq!(dir.out(&format!("wf-state get -C {main} -r A")), "1");
    }
}

#[test]
fn a_forged_git_pointer_reaches_no_other_projects_workflows() {
    let dir = Dir::bare();
    dir.out("git init -q -b main ../out && wf-state init rel -C ../out");
    dir.make(&["fake/"])
        .write("fake/commondir", "../../out/.git\n")
        .write("fake/gitdir", dir.path(".git"));
    for pointer in ["../out/.git", "fake"] {
        dir.write(".git", format!("gitdir: {pointer}\n"));
        for command in ["drop rel", "set -w rel A=1", "rename rel mine", "get -w rel"] {
            dir.refuses(&format!("wf-state {command}"), 2, "no workflow 'rel'");
        }
    }
}

#[test]
fn a_version_2_workflow_opens_with_its_guards() {
    let dir = Dir::project(&[".wf-state/"]);
    let fixture = source("tests/fixtures/state-v2/launch");
    dir.run(&["cp", "-R", fixture.to_str().unwrap(), ".wf-state"]).exits(0);
    assert_eq!(dir.json("wf-state get"), json!({"REVIEWS": 2}));
    assert_eq!(
        dir.json("wf-state log show --pick ENTRIES.UNMET,ENTRIES.NOTE")["ENTRIES"],
        json!([{"UNMET": ["REVIEWS is not set"], "NOTE": "a rehearsal"}])
    );
    dir.refuses("wf-state transition ship", 1, "APPROVED is not set");
    dir.json("wf-state set APPROVED=yes");
    dir.refuses("wf-state transition ship", 1, "notes.md is missing");
    assert_eq!(dir.make(&["notes.md"]).out("wf-state transition ship -r FINISHED"), "true");
}

#[test]
fn a_version_1_workflow_opens_whole() {
    let dir = Dir::project(&[".wf-state/"]);
    dir.run(&[
        "cp",
        "-R",
        source("tests/fixtures/state-v1/release").to_str().unwrap(),
        ".wf-state",
    ])
    .exits(0);
    let status = json!({
        "WORKFLOW_ID": "release", "CURRENT_STATE": "test", "COMPLETED_STATES": ["initialize", "research", "plan", "implement"],
        "NEXT_STATES": ["debug", "document"], "WORKFLOW_SCOPE": "full-implementation", "WORKFLOW_DESCRIPTION": "Ship 2.0",
        "RETRY_COUNT": 1, "LAST_ERROR": "2 tests failed", "FINISHED": false,
    });
    let found = dir.json("wf-state status");
    status.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(found[key], *value));
    let values =
        r#"{"VERSION":"2.0","BIG":12345678901234567890123,"NOTES":["it's \"done\"\n","导出"]}"#;
    assert_eq!(dir.out("wf-state get"), values);
    assert_eq!(dir.json("wf-state checkpoint load built"), json!({"SHA": "abc123", "SIZE": 42}));
    assert_eq!(dir.json("wf-state checkpoint list")["CHECKPOINTS"][0]["STATE"], "implement");
    assert_eq!(
        column(&dir.json("wf-state log show workers")["ENTRIES"], "WORKER"),
        json!(["api", "ui"])
    );
    dir.json("wf-state transition debug");
    assert_eq!(dir.json("wf-state log show")["ENTRIES"].as_array().unwrap().len(), 6);
    assert_eq!(dir.out("wf-state get"), values);
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_kept() {
    let dir = started();
    let good = dir.read(STATE);
    for (bad, why) in [
        ("", "damaged"),
        (&good[..40], "damaged"),
        ("{}", "damaged"),
        (&good.replace(r#""state":"initialize""#, r#""state":"x""#), "damaged"),
        (&good.replace(r#""version":1"#, r#""version":3"#), "upgrade"),
    ] {
        dir.write(STATE, bad);
        for command in ["get", "set A=1", "init w", "log add l A=1", "drop w"] {
            dir.refuses(&format!("wf-state {command}"), 2, why);
        }
        assert!(warns(&dir.json("wf-state drop --finished"), why) && dir.read(STATE) == bad);
    }
    dir.json("wf-state drop w --force");
}

#[test]
fn a_failed_write_leaves_the_old_state_and_says_why() {
    let dir = started();
    dir.write("big", "x".repeat(100_000));
    if cfg!(target_os = "linux") {
        for command in [
            "0 && wf-state set A=1",
            "8 && wf-state set A --from big",
            "0 && wf-state transition research",
        ] {
            dir.refuses(&format!("ulimit -f {command}"), 2, "file size limit");
        }
    }
    let run = dir
        .unprivileged(
            "wf-state",
            "chmod 500 .wf-state/w; wf-state set A=1; s=$?; chmod 700 .wf-state/w; exit $s",
        )
        .exits(2);
    assert!(run.stderr.to_lowercase().contains("permission denied"), "{}", run.dump);
    assert_eq!(dir.out("wf-state get"), "{}");
}

#[test]
fn concurrent_writers_lose_nothing() {
    let dir = started();
    let lines = (0..32).map(|i| format!("for n in $(seq 25); do wf-state incr N || exit; done && wf-state set K{i}=1 && wf-state log add l I={i}"));
    dir.race(lines).into_iter().for_each(|run| _ = run.exits(0));
    let values = dir.json("wf-state get");
    assert_eq!((&values["N"], values.as_object().unwrap().len()), (&json!(800), 33));
    assert_eq!(dir.json("wf-state log show l")["ENTRIES"].as_array().unwrap().len(), 32);
}

#[test]
fn of_thirty_concurrent_claims_one_wins() {
    let dir = started();
    dir.json("wf-state set OWNER=none");
    let runs = dir.race((0..30).map(|i| format!("wf-state set OWNER={i} --if OWNER=none")));
    let winners: Vec<_> =
        (0..30).filter(|&i| runs[i].status != Some(1)).map(|i| i.to_string()).collect();
    assert_eq!(winners, [dir.out("wf-state get -r OWNER")]);
}

#[test]
fn a_killed_writer_leaves_the_old_or_the_new_state() {
    let (dir, mut rng) = (started(), fastrand::Rng::with_seed(9));
    let clock = Instant::now();
    dir.json("wf-state set A=0 B=0");
    // Kills are spread over a writer's life, however long that is on this machine.
    let (mut life, mut old, mut landed) = (clock.elapsed(), json!({"A": "0", "B": "0"}), 0);
    for i in 1..=1000 {
        let mut writer = dir
            .command("wf-state")
            .args(["set", &format!("A={i}"), &format!("B={i}")])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(life.mul_f64(2.0 * rng.f64()));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let now = dir.run(&["wf-state", "get"]).exits(0).json();
        assert!(now == old || now == json!({"A": i.to_string(), "B": i.to_string()}), "{now}");
        assert!(std::fs::read_dir(dir.path(".wf-state/w")).unwrap().count() <= 3);
        life = life.mul_f64(if now == old { 1.05 } else { 0.95 }).min(Duration::from_millis(50));
        landed += usize::from(now != old);
        old = now;
    }
    assert!((1..1000).contains(&landed), "{landed} of the writes landed");
    assert_eq!(
        dir.out("wf-state set A=x >/dev/null && ls -A .wf-state/w | sort"),
        ".gitignore\nstate.json"
    );
}

#[test]
fn a_stopped_writer_is_waited_for_and_never_robbed() {
    let dir = started();
    dir.write("big", "x".repeat(2_000_000)).json("wf-state set BIG --from big");
    let is_locked = || File::open(dir.path(".wf-state/w")).unwrap().try_lock().is_err();
    let start =
        |pair| dir.command("wf-state").args(["set", pair]).stdout(Stdio::null()).spawn().unwrap();
    let stop_one_with_the_lock = |_| {
        let mut writer = start("A=1");
        while !is_locked() && writer.try_wait().unwrap().is_none() {}
        dir.sh(&format!("kill -STOP {} && sleep 0.05", writer.id()));
        if is_locked() {
            Some(writer)
        } else {
            writer.kill().and_then(|()| writer.wait()).map(|_| None).unwrap()
        }
    };
    let mut stopped = (0..100).find_map(stop_one_with_the_lock).unwrap();
    let mut next = start("B=1");
    std::thread::sleep(Duration::from_millis(300));
    let waited = next.try_wait().unwrap().is_none();
    stopped.kill().and_then(|()| stopped.wait()).unwrap();
    assert!(next.wait().unwrap().success() && waited);
    assert_eq!(
        dir.out("wf-state get -r B && wf-state get -r BIG | wc -c | tr -d ' '"),
        "1\n2000001"
    );
}
