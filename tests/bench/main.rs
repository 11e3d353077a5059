//! The benchmark that `tests/bench/run` starts. Every ratio is of commands timed in one race.
#![allow(clippy::print_stdout)]

mod measure;
mod sample;

use std::path::{Path, PathBuf};

use measure::{Job, figure, race};
use sample::{project, sh, write};

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let scratch = tempfile::tempdir().unwrap();
    let sections = [
        ("queries", queries as fn(&Path)),
        ("spec-kit", spec_kit),
        ("state", state),
        ("bulk", bulk),
    ];
    for (_, section) in
        sections.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name))
    {
        section(scratch.path());
    }
}

fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

fn header(cells: &str) {
    println!("\n| {cells} |\n|---{}|", "|--:".repeat(cells.matches('|').count()));
}

fn queries(scratch: &Path) {
    let static_bin = PathBuf::from(std::env::var("STATIC_BIN").unwrap());
    header("Query | 50 features | × empty | static, × empty | 500 features | 10,000 features");
    for line in [
        "empty",
        "spec-root",
        "spec-slug Real-time chat system",
        "spec-next-id",
        "spec-docs",
        "spec-template plan",
        "spec-stack",
        "spec-tasks",
        "wf-state get",
        "wf-state status",
        "md-marker-merge CLAUDE.md --from stack.md --check",
        "md-bash-lint prompt.md",
        "spec-docs --all",
        "spec-tasks --all",
    ] {
        let [small, medium, large] =
            [50, 500, 10_000].map(|features| Job::new(&project(scratch, features), line));
        let beside = |line: &str| Job::new(&project(scratch, 50), line);
        let linked = beside(&if line == "empty" {
            line.into()
        } else {
            format!("{}/{line}", static_bin.display())
        });
        let [empty, dynamic, linked] = race([&beside("empty"), &small, &linked]);
        let linked = if line == "empty" { String::new() } else { figure(linked.ms / empty.ms) };
        let [medium, large] = [medium, large].map(|job| race([&job])[0].to_string());
        row(&[
            format!("`{line}`"),
            dynamic.to_string(),
            figure(dynamic.ms / empty.ms),
            linked,
            medium,
            large,
        ]);
    }
}

fn spec_kit(scratch: &Path) {
    header(
        "Ours, and the script that it replaces | Features | Ours | bash | Python | Times faster",
    );
    for (ours, script, flags) in [
        ("spec-next-id report --dry-run", "create-new-feature", " --dry-run --short-name report x"),
        ("spec-docs --paths-only", "check-prerequisites", " --paths-only"),
        (
            "spec-docs --require plan,tasks",
            "check-prerequisites",
            " --require-tasks --include-tasks",
        ),
        ("spec-template plan --create", "setup-plan", ""),
        ("spec-template tasks 025-monthly-report", "setup-tasks", ""),
    ] {
        // Only numbering depends on how many features there are.
        for &features in if script == "create-new-feature" { &[50, 500, 10_000][..] } else { &[50] }
        {
            let bash = format!("bash .specify/scripts/bash/{script}.sh --json{flags}");
            let python = format!(
                "python3 .specify/scripts/python/{}.py --json{flags}",
                script.replace('-', "_")
            );
            let jobs =
                [ours, &bash, &python].map(|line| Job::new(&project(scratch, features), line));
            let [own, bash, python] = race(jobs.each_ref());
            let costs = format!("{own} | {bash} | {python}");
            row(&[
                format!("`{ours}`, {script}"),
                features.to_string(),
                costs,
                figure(bash.ms.min(python.ms) / own.ms),
            ]);
        }
    }
}

/// A row for `ours` beside `other`, and the ratio of their times.
fn versus(what: &str, ours: &Job, beside: &str, other: &Job) {
    let [a, b] = race([ours, other]);
    row(&[what.into(), a.to_string(), beside.into(), b.to_string(), figure(a.ms / b.ms)]);
}

fn state(scratch: &Path) {
    let dir = scratch.join("state");
    let entry = "{\"TIME\":\"2026-03-01T14:25:00.000000Z\",\"EVENT\":\"transition\",\"FROM\":\"test\",\"TO\":\"debug\",\"FORCED\":false}\n";
    write(dir.join("get.sql"), "select v from s where k = 'K';");
    (0..2).for_each(|turn| {
        write(
            dir.join(format!("set{turn}.sql")),
            &format!("replace into s values ('K', '{turn}');"),
        )
    });
    sh(&dir, "sqlite3 s.db 'create table s (k primary key, v)' && echo '{\"K\":1}' >s.json
        for w in short long; do wf-state init $w && wf-state set -w $w K=x; done
        for i in {1..500}; do wf-state transition -w long test --force && wf-state transition -w long debug; done");
    for (name, entries) in [("short", 10), ("long", 100_000)] {
        for log in ["events", "added"] {
            write(dir.join(format!(".wf-state/{name}/logs/{log}.jsonl")), &entry.repeat(entries));
        }
    }
    sh(&dir, "sync");
    let job = |line: &str| Job::new(&dir, line);
    let (get, set) = (job("wf-state get -w short -r K"), job("wf-state set -w short K=#"));
    header("Ours | Cost | Beside | Cost | Ratio");
    versus("`wf-state get`", &get, "bash and jq", &job("bash -c jq -r .K s.json"));
    versus("`wf-state get`", &get, "sqlite3", &job("sqlite3 -init get.sql s.db"));
    versus(
        "`wf-state set`",
        &set,
        "write, sync, rename",
        &job("synced-write .wf-state/short/state.json copy.json"),
    );
    versus(
        "`wf-state set`",
        &set,
        "bash, jq and mv: no lock, no sync",
        &job("bash -c jq .K=# s.json >t && mv t s.json"),
    );
    versus("`wf-state set`", &set, "sqlite3", &job("sqlite3 -init set#.sql s.db"));
    for command in ["get -r K", "set K=#", "log add added K=1", "log show --last 10"] {
        let [long, short] =
            ["long", "short"].map(|name| job(&format!("wf-state {command} -w {name}")));
        versus(
            &format!("`wf-state {}`, 100,000 log entries", command.replace('#', "1")),
            &long,
            "the same, starting at 10",
            &short,
        );
    }
}

fn bulk(scratch: &Path) {
    header("Ours | Cost | Beside | Cost | Ratio");
    let dir = project(scratch, 10_000);
    versus(
        "`spec-next-id`, 10,000 features",
        &Job::new(&dir, "spec-next-id"),
        "`ls -f`",
        &Job::new(&dir, "ls -f specs"),
    );
    let [many, one] = [500, 1]
        .map(|branches| Job::new(&sample::repository(scratch, branches), "spec-next-id --git"));
    versus("`spec-next-id --git`, 500 branches", &many, "one branch", &one);

    let dir = scratch.join("bulk");
    let job = |line: &str| Job::new(&dir, line);
    (0..2).for_each(|turn| write(dir.join(format!("new{turn}")), &format!("{turn}\n")));
    let copy = job("synced-write large.md copy.md");
    for (name, text) in sample::large_documents() {
        write(dir.join("large.md"), &text);
        versus(
            &format!("Merge into 10 MB: {name}"),
            &job("md-marker-merge large.md --from new#"),
            "synced copy",
            &copy,
        );
        (0..2).for_each(|turn| write(dir.join(format!("large{turn}")), &format!("{text}{turn}\n")));
        sh(&dir, "rm -f block.md && sync");
        versus(
            &format!("Replace a 10 MB block: {name}"),
            &job("md-marker-merge block.md --block X --from large#"),
            "synced copy",
            &copy,
        );
    }
    for (what, faulty_every) in [("one in ten", 10), ("each", 1)] {
        (0..10_000).for_each(|i| {
            write(
                dir.join(format!("prompts/{}/{i}.md", i / 100)),
                &sample::prompt(i % faulty_every == 0),
            )
        });
        sh(&dir, "sync");
        versus(
            &format!("`md-bash-lint`, 10,000 prompts, {what} with a finding"),
            &job("md-bash-lint prompts"),
            "`grep -rc`",
            &job("grep -rc bash prompts"),
        );
    }
}
