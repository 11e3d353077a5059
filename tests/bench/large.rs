//! Time and memory on inputs far larger than usual.

use std::path::{Path, PathBuf};

use crate::measure::{Job, figure, race};
use crate::sample::{self, sh, write};
use crate::table::{Target, header, row, versus, versus_header};

pub fn many_files(scratch: &Path) {
    versus_header("Many files");
    let dir = sample::spec_kit(scratch, 2000);
    let job = |line: &str| Job::new(&dir, line);
    let grep = job("grep -rc --include=tasks.md T0 specs");
    for (line, target) in [
        ("spec-tasks --all", Target::AtMost(2.0)),
        ("spec-docs --all", Target::None),
        ("spec-check --all", Target::None),
    ] {
        let what = format!("`{line}`, 2,000 features");
        versus(&what, &job(line), "`grep -rc` over the task lists", &grep, target);
    }

    let dir = scratch.join("parallel");
    (1..=2000).for_each(|i| {
        write(dir.join(format!("specs/{i:03}-report/tasks.md")), &sample::parallel_tasks(40))
    });
    sh(&dir, "git init -q && sync");
    let line = "spec-tasks --all --pick FEATURES.FEATURE_ID,FEATURES.OPEN_COUNT";
    let [counts, grep] = [line, "grep -rc T0 specs"].map(|line| Job::new(&dir, line));
    versus(
        &format!("`{line}`, all tasks parallel"),
        &counts,
        "`grep -rc`",
        &grep,
        Target::AtMost(2.0),
    );

    let dir = sample::one_changed(scratch);
    let lines = ["spec-check --all --since HEAD", "git diff --name-only HEAD", "spec-check 25"];
    let cells =
        race(lines.map(|line| Job::new(&dir, line)).each_ref()).map(|[since, diff, one]| {
            let ratio = Target::AtMost(3.0).cells(since.ms / (diff.ms + one.ms));
            format!(
                "{since} | `git diff --name-only` and one check | {} ms | {ratio}",
                figure(diff.ms + one.ms)
            )
        });
    row("`spec-check --all --since HEAD`, one of 2,000 changed", cells);

    let dir = scratch.join("numbers");
    (1..=10_000).for_each(|i| write(dir.join(format!("specs/{i:03}-report/spec.md")), ""));
    let [ours, ls] = ["spec-next-id", "ls -f specs"].map(|line| Job::new(&dir, line));
    versus("`spec-next-id`, 10,000 features", &ours, "`ls -f`", &ls, Target::AtMost(1.5));

    let [many, one] = [500, 1]
        .map(|branches| Job::new(&sample::repository(scratch, branches), "spec-next-id --git"));
    let cells = race([&many, &one]).map(|[many, one]| {
        let verdict = Target::AtMost(100.0).verdict(many.ms - one.ms);
        format!("{many} | one branch | {one} | {} | added ms {verdict}", figure(many.ms / one.ms))
    });
    row("`spec-next-id --git`, 500 branches", cells);

    let dir = scratch.join("lint");
    for i in 0..10_000 {
        write(dir.join(format!("prompts/{}/{i}.md", i / 100)), &sample::prompt(i % 10 == 0));
    }
    sh(&dir, "sync");
    let lint = Job::new(&dir, "md-bash-lint prompts").finding();
    let what = "`md-bash-lint`, 10,000 prompts, one in ten with a finding";
    versus(
        what,
        &lint,
        "`grep -rc`",
        &Job::new(&dir, "grep -rc bash prompts"),
        Target::AtMost(3.0),
    );
}

pub fn growth(scratch: &Path) {
    header("Growth", "Ours | Small | Ten times that | A hundred times | Last step | Target");
    // Linear work takes ten times as long, and somewhat more once it outgrows the caches.
    let linear = Target::AtMost(15.0);
    let grow = |what: &str, job: &dyn Fn(usize) -> Job| {
        let cells = race([1, 10, 100].map(job).each_ref()).map(|[small, medium, large]| {
            format!("{small} | {medium} | {large} | {}", linear.cells(large.ms / medium.ms))
        });
        row(what, cells);
    };
    let dir = scratch.join("growth");
    for (shape, list) in [
        ("in steps of four", sample::numbered_tasks as fn(usize) -> String),
        ("all parallel", sample::parallel_tasks),
        ("each needing the next", sample::chained_tasks),
    ] {
        grow(&format!("`spec-tasks`, from 1,000 tasks {shape}"), &|scale| {
            write(dir.join(format!("{scale}.md")), &list(1000 * scale));
            Job::new(&dir, &format!("spec-tasks --file {scale}.md"))
        });
    }
    grow("`spec-check`, from a usual feature", &|scale| {
        sample::write_feature(&dir.join(format!("specs/{scale:03}-report")), scale);
        Job::new(&dir, &format!("spec-check {scale:03}-report"))
    });
    let block = "<!-- BEGIN GENERATED -->\ntext\n<!-- END GENERATED -->\n";
    (0..20_000).for_each(|i| write(dir.join(format!("f/{i}.md")), block));
    write(dir.join("text"), "text\n");
    grow("`md-marker-merge --check`, from 200 files", &|scale| {
        let files: String = (0..200 * scale).map(|i| format!(" f/{i}.md")).collect();
        Job::new(&dir, &format!("md-marker-merge --check --from text{files}"))
    });
}

pub fn memory(scratch: &Path) {
    header("Memory", "Ours | Input | Cost | Target in MB");
    let weigh = |what: &str, job: Job, input: PathBuf| {
        let megabytes = input.metadata().unwrap().len() as f64 / 1e6;
        let target = Target::AtMost(4.0 * megabytes);
        let cells = race([&job]).map(|[cost]| {
            format!("{megabytes:.1} MB | {cost} | {}", target.verdict(cost.megabytes))
        });
        row(what, cells);
    };
    let dir = scratch.join("memory");
    let list = dir.join("tasks.md");
    write(list.clone(), &sample::numbered_tasks(100_000));
    sh(&dir, "cp tasks.md whole.md");
    let count = "spec-tasks --file tasks.md";
    weigh("Counting 100,000 tasks", Job::new(&dir, count), list.clone());
    for edit in ["--done T90000", "--block T90000 --note why", "--add more --after T90000"] {
        let job = Job::new(&dir, &format!("{count} {edit}")).undone_by("cp whole.md tasks.md");
        weigh(&format!("`{edit}` among them"), job, list.clone());
    }
    let dir = sample::workflows(scratch);
    let log = dir.join(".wf-state/long/logs/events.jsonl");
    weigh("`wf-state log show`, 100,000 entries", Job::new(&dir, "wf-state log show -w long"), log);
}
