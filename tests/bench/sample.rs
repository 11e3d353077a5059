//! What the benchmark runs on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const FIRST_COMMIT: &str = "git init -q -b main && git config user.name bench
    git config user.email bench@example.com && git add -A && git commit -q -m start";

pub fn sh(dir: &Path, script: &str) {
    let output = Command::new("bash").args(["-ec", script]).current_dir(dir).output().unwrap();
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
}

pub fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn prose(bytes: usize) -> String {
    let line = "The report lists each order of the month, with `total` and **tax**.\n";
    line.repeat(bytes / line.len())
}

/// A prompt of about 3 kB with four shell blocks, of which one is too long if it is `faulty`.
pub fn prompt(faulty: bool) -> String {
    let last = if faulty { "# Build\ncd web\nnpm run build" } else { "cd web && npm run build" };
    let blocks = [
        "spec-docs --require spec -r FEATURE_DIR",
        "git status --short",
        "npm test -- --run",
        last,
    ];
    blocks.map(|code| format!("## Step\n\n{}\n```bash\n{code}\n```\n\n", prose(700))).concat()
}

/// The directory `name`, which `make` fills the first time that it is asked for.
fn once(scratch: &Path, name: &str, make: impl FnOnce(&Path)) -> PathBuf {
    let dir = scratch.join(name);
    if !dir.exists() {
        fs::create_dir(&dir).unwrap();
        make(&dir);
        sh(&dir, "sync");
    }
    dir
}

fn task_text(number: usize) -> String {
    format!("Add the query for the month's orders in db/report_{number}.sql")
}

/// The box of a list whose first half is done.
fn tick(number: usize, count: usize) -> char {
    if number <= count / 2 { 'x' } else { ' ' }
}

/// A Spec Kit list, half done, in which three parallel tasks alternate with one that is not.
pub fn numbered_tasks(count: usize) -> String {
    let task = |i: usize| {
        let phase =
            if i % 20 == 1 { format!("\n## Phase {}: Reports\n\n", i / 20 + 1) } else { "".into() };
        let parallel = if i.is_multiple_of(4) { "" } else { "[P] " };
        format!("{phase}- [{}] T{i:03} {parallel}[US1] {}\n", tick(i, count), task_text(i))
    };
    (1..=count).map(task).collect()
}

pub fn parallel_tasks(count: usize) -> String {
    (1..=count).map(|i| format!("- [ ] T{i:03} [P] {}\n", task_text(i))).collect()
}

/// Tasks that can be done only from the last to the first.
pub fn chained_tasks(count: usize) -> String {
    let task = |i| format!("- [ ] T{i:03} {} (depends on T{:03})\n", task_text(i), i + 1);
    (1..count).map(task).collect::<String>() + &format!("- [ ] T{count:03} Start here\n")
}

fn plan(scale: usize) -> String {
    "## Technical Context\n\n**Language/Version**: Go 1.24\n\
        **Primary Dependencies**: chi (routing), pgx\n**Storage**: PostgreSQL\n**Testing**: go test\n\
        **Target Platform**: Linux\n**Project Type**: web\n\n## Design\n\n"
        .to_owned()
        + &prose(6000 * scale)
}

/// A Spec Kit feature. At a `scale` of 1 it has 15 requirements, 40 tasks and 6 kB a document.
pub fn write_feature(dir: &Path, scale: usize) {
    let requirement = |i| format!("- **FR-{i:03}**: The report MUST list each order.\n");
    let requirements: String = (1..=15 * scale).map(requirement).collect();
    let story = format!("### User Story 1 - Read a report\n\n{}", prose(5300 * scale));
    write(dir.join("spec.md"), &format!("{story}\n## Requirements\n\n{requirements}"));
    write(dir.join("plan.md"), &plan(scale));
    let notes = prose(3000 * scale);
    write(dir.join("tasks.md"), &format!("{}\n## Notes\n\n{notes}", numbered_tasks(40 * scale)));
}

/// A Spec Kit project with both kinds of script, and its 25th feature selected.
pub fn spec_kit(scratch: &Path, features: usize) -> PathBuf {
    let init = |script| {
        format!("specify init {script} --integration claude --script {script} --ignore-agent-tools")
    };
    once(scratch, "specify", |dir| sh(dir, &format!("{} && {}", init("sh"), init("py"))));
    once(scratch, &format!("spec-kit-{features}"), |dir| {
        (1..=features)
            .for_each(|i| write_feature(&dir.join(format!("specs/{i:03}-monthly-report")), 1));
        write(dir.join("prompt.md"), &prompt(false));
        write(dir.join("CLAUDE.md"), &prose(3000));
        sh(
            dir,
            "cp -R ../specify/sh/. . && cp -R ../specify/py/.specify/scripts/python .specify/scripts
            git init -q && spec-docs 25 --select | wf-state init --machine spec
            spec-stack -r MARKDOWN >stack.md && md-marker-merge CLAUDE.md --from stack.md",
        );
    })
}

/// A repository of 2,000 features, in which the 25th has a change that is not committed.
pub fn one_changed(scratch: &Path) -> PathBuf {
    once(scratch, "one-changed", |dir| {
        (1..=2000).for_each(|i| write_feature(&dir.join(format!("specs/{i:03}-report")), 1));
        // Git reads again the files that are as new as its index.
        sh(dir, &format!("sleep 1 && {FIRST_COMMIT} && spec-tasks 25 --done T021"));
    })
}

/// The length of the list that we, OpenSpec and Backlog.md are each given.
const SHARED_TASKS: usize = 30;

/// An OpenSpec project with its first change selected.
pub fn openspec(scratch: &Path, open: usize, archived: usize) -> PathBuf {
    let task = |i: usize| {
        let (group, member) = ((i - 1) / 5 + 1, (i - 1) % 5 + 1);
        let heading = if member == 1 { format!("\n## {group}. Reports\n\n") } else { "".into() };
        format!("{heading}- [{}] {group}.{member} {}\n", tick(i, SHARED_TASKS), task_text(i))
    };
    let tasks: String = (1..=SHARED_TASKS).map(task).collect();
    let requirement = "## ADDED Requirements\n\n### Requirement: Monthly report\n\
        The system SHALL list each order.\n\n#### Scenario: A month ends\n- **THEN** it is listed\n";
    let names = (1..=open).map(|i| format!("monthly-report-{i}"));
    let names = names.chain((1..=archived).map(|i| format!("archive/2026-03-01-report-{i}")));
    once(scratch, &format!("openspec-{open}-{archived}"), |dir| {
        write(dir.join("openspec/config.yaml"), "schema: spec-driven\n");
        for name in names {
            let change = dir.join("openspec/changes").join(name);
            write(change.join(".openspec.yaml"), "schema: spec-driven\n");
            write(change.join("proposal.md"), &format!("## Why\n\n{}", prose(3000)));
            write(change.join("design.md"), &plan(1));
            write(change.join("specs/reports/spec.md"), requirement);
            write(change.join("tasks.md"), &tasks);
        }
        sh(dir, "git init -q && spec-docs monthly-report-1 --select");
    })
}

/// A Kiro project with its first feature selected. Each has 8 requirements and 40 tasks.
pub fn kiro(scratch: &Path, features: usize) -> PathBuf {
    let (mut requirements, mut tasks) = (String::new(), String::new());
    for group in 1..=8 {
        requirements +=
            &format!("### Requirement {group}\n\n{}\n#### Acceptance Criteria\n\n", prose(500));
        tasks += &format!("\n- [{}] {group}. Reports\n", tick(group, 8));
        for member in 1..=4 {
            requirements +=
                &format!("{member}. WHEN a month ends THE report SHALL list its orders\n");
            let (id, text) = (format!("{group}.{member}"), task_text(4 * group + member));
            tasks += &format!("  - [{}] {id} {text}\n    - _Requirements: {id}_\n", tick(group, 8));
        }
    }
    once(scratch, "kiro", |dir| {
        for i in 1..=features {
            let feature = dir.join(format!(".kiro/specs/monthly-report-{i}"));
            write(feature.join("requirements.md"), &requirements);
            write(feature.join("design.md"), &plan(1));
            write(feature.join("tasks.md"), &tasks);
        }
        sh(dir, "git init -q && spec-docs monthly-report-1 --select");
    })
}

/// A Backlog.md project with the tasks of an OpenSpec change, each needing the one before it. It
/// looks at no other branch and no remote, which is its quickest setting.
pub fn backlog(scratch: &Path) -> PathBuf {
    once(scratch, "backlog", |dir| {
        sh(
            dir,
            "git init -q && backlog init reports --defaults --integration-mode none \
                --check-branches false --include-remote false",
        );
        for i in 1..=SHARED_TASKS {
            let status = if tick(i, SHARED_TASKS) == 'x' { "Done" } else { "To Do" };
            let needs = if i > 1 { format!("TASK-{}", i - 1) } else { String::new() };
            let fields = format!("id: TASK-{i}\ntitle: {}\nstatus: {status}\n", task_text(i));
            let text =
                format!("---\n{fields}created_date: '2026-03-01'\ndependencies: [{needs}]\n---\n");
            write(dir.join(format!("backlog/tasks/task-{i} - Add-the-query.md")), &text);
        }
        sh(dir, "backlog task list --ready --plain | grep TASK-16");
    })
}

/// The last of `count` worktrees that share a list of parallel `tasks`. An agent in each holds one.
pub fn worktrees(scratch: &Path, count: usize, tasks: usize) -> PathBuf {
    let top = once(scratch, &format!("worktrees-{count}"), |dir| {
        write_feature(&dir.join("1/specs/001-report"), 1);
        write(dir.join("1/specs/001-report/tasks.md"), &parallel_tasks(tasks));
        let script = format!(
            "{FIRST_COMMIT}
            for i in {{2..{count}}}; do git worktree add -q ../$i; done
            for i in {{1..{count}}}; do spec-tasks -C ../$i --claim agent-$i; done"
        );
        sh(&dir.join("1"), &script);
    });
    top.join(count.to_string())
}

/// The workflows `short` and `long`, whose logs have 10 and 100,000 entries, and the same value in
/// a JSON file and in an SQLite database.
pub fn workflows(scratch: &Path) -> PathBuf {
    let entry = r#"{"TIME":"2026-03-01T14:25:00.000000Z","EVENT":"transition","FROM":"test","TO":"debug","FORCED":false}"#;
    once(scratch, "workflows", |dir| {
        write(dir.join("s.json"), r#"{"K":1}"#);
        write(dir.join("get.sql"), "select v from s where k = 'K';");
        for turn in 0..2 {
            let statement = format!("replace into s values ('K', '{turn}');");
            write(dir.join(format!("set{turn}.sql")), &statement);
        }
        sh(
            dir,
            "sqlite3 s.db 'create table s (k primary key, v)'
            for w in short long; do wf-state init $w && wf-state set -w $w K=x; done
            for i in {1..500}; do
                wf-state transition -w long test --force && wf-state transition -w long debug
            done",
        );
        for (name, entries) in [("short", 10), ("long", 100_000)] {
            for log in ["events", "added"] {
                let file = dir.join(format!(".wf-state/{name}/logs/{log}.jsonl"));
                write(file, &format!("{entry}\n").repeat(entries));
            }
        }
    })
}

/// A repository with this many branches, each with a feature of its own on top of 50.
pub fn repository(scratch: &Path, branches: usize) -> PathBuf {
    let dir = scratch.join(format!("g{branches}"));
    let commit = |branch: &str| {
        format!("commit refs/heads/{branch}\ncommitter bench <bench@example.com> 0 +0000\ndata 0\n")
    };
    let feature = |i: usize| format!("M 644 inline specs/{i:03}-report/spec.md\ndata 0\n");
    let mut stream = commit("main") + &(1..=50).map(feature).collect::<String>();
    stream.extend(
        (1..branches)
            .map(|i| commit(&format!("b{i}")) + "from refs/heads/main\n" + &feature(50 + i)),
    );
    write(dir.join("stream"), &stream);
    sh(&dir, "git init -q -b main && git fast-import --quiet <stream && git reset -q --hard");
    dir
}

/// Documents of 10 MB, by what they are made of, each ending in an empty block.
pub fn large_documents() -> [(&'static str, String); 3] {
    let blocks = (0..50_000)
        .map(|i| format!("<!-- BEGIN B{i:05} -->\n{}\n<!-- END B{i:05} -->\n", "text ".repeat(31)));
    [
        ("prose", prose(10_000_000)),
        ("100,000 markers", blocks.collect()),
        ("one line", "text ".repeat(2_000_000) + "\n"),
    ]
    .map(|(name, text)| (name, text + "<!-- BEGIN GENERATED -->\n<!-- END GENERATED -->\n"))
}
