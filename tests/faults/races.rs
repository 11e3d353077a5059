//! A file that changes while it is being read.
//!
//! `strace` stops a command after one of its calls on the file. The test changes the file, and lets
//! the command go on. It does so at every call in turn, so nothing is left to timing.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::util::{Dir, installed};

const LIST: &str = "specs/001-a/tasks.md";
const CALLS: &str = "trace=/^(statx|(new)?[fl]?stat(at)?(64)?|open(at)?|read)$";

/// `spec-tasks` under `strace`, which reports each call on the list to standard error.
fn traced(dir: &Dir, options: &[&str]) -> Command {
    let mut strace = dir.command("strace");
    strace.args(["-f", "-qq", "-o", "/dev/stderr", "-P", &dir.path(LIST), "-e", CALLS]);
    strace.args(options).args(["spec-tasks", "--require-done", "--pick", "DONE_COUNT,OPEN_COUNT"]);
    strace.stdout(Stdio::piped()).stderr(Stdio::piped());
    strace
}

/// A line of the trace, as the id of the process and what it did.
fn event(line: &str) -> (&str, &str) {
    line.split_once(' ').map_or(("", ""), |(process, event)| (process, event.trim_start()))
}

/// What is printed if the shell line `change` runs after each call on a list that holds `text`.
fn answers(text: &str, change: &str) -> Vec<String> {
    let fresh = || {
        let dir = Dir::project(&[]);
        dir.write(LIST, text);
        dir
    };
    let trace = String::from_utf8(traced(&fresh(), &[]).output().unwrap().stderr).unwrap();
    let names = trace.lines().filter_map(|line| Some(event(line).1.split_once('(')?.0));
    let mut counts = BTreeMap::new();
    let answer = |name| {
        let nth = *counts.entry(name).and_modify(|count| *count += 1).or_insert(1);
        let (dir, stop) = (fresh(), format!("inject={name}:signal=STOP:when={nth}"));
        let mut strace = traced(&dir, &["-e", &stop]).spawn().unwrap();
        let mut complaint = String::new();
        for line in BufReader::new(strace.stderr.take().unwrap()).lines().map(Result::unwrap) {
            match event(&line) {
                (process, "--- stopped by SIGSTOP ---") => {
                    dir.out(&format!("cd specs/001-a && {change}; kill -CONT {process}"));
                }
                ("spec-tasks:", message) => complaint = message.to_owned(),
                _ => {}
            }
        }
        String::from_utf8(strace.wait_with_output().unwrap().stdout).unwrap() + &complaint
    };
    names.map(answer).collect()
}

#[test]
fn a_file_that_changes_is_read_as_it_was_or_as_it_is() {
    if !installed("strace") {
        return;
    }
    let longer = r"printf -- '- [ ] T001 Draw a map\n- [ ] T002 Zoom\n'";
    for (change, new) in [
        (format!("{longer} >new && mv new tasks.md"), r#"{"DONE_COUNT":0,"OPEN_COUNT":2,"#),
        (format!("{longer} >tasks.md"), r#"{"DONE_COUNT":0,"OPEN_COUNT":2,"#),
        ("echo '- [ ] T002 Zoom' >>tasks.md".into(), r#"{"DONE_COUNT":1,"OPEN_COUNT":1,"#),
        ("rm tasks.md && mkfifo tasks.md".into(), "not a regular file"),
    ] {
        let answers = answers("- [x] T001 Draw\n", &change);
        let old = "{\"DONE_COUNT\":1,\"OPEN_COUNT\":0}\n";
        // The change is seen up to some call, and not after it.
        let seen = answers.iter().take_while(|answer| answer.contains(new)).count();
        assert!(seen > 0 && answers[seen..].iter().all(|a| a == old), "{change}: {answers:#?}");
        // What is written to the file itself is missed only after the read that finds its end.
        let is_in_place = change.ends_with(">tasks.md");
        assert!(!is_in_place || seen == answers.len() - 1, "{change}: {answers:#?}");
    }
}
