//! What the benchmark runs on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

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

/// A Spec Kit project with both kinds of script, and this many features of 6 kB a document.
pub fn project(scratch: &Path, features: usize) -> PathBuf {
    let dir = scratch.join(format!("p{features}"));
    if dir.exists() {
        return dir;
    }
    for (name, script) in [(format!("p{features}"), "sh"), ("python".into(), "py")] {
        sh(
            scratch,
            &format!(
                "test -d {name} || specify init {name} --integration claude --script {script} --ignore-agent-tools"
            ),
        );
    }
    let fields = "## Technical Context\n\n**Language/Version**: Go 1.24\n**Primary Dependencies**: chi (routing), pgx\n**Storage**: PostgreSQL\n\
        **Testing**: go test\n**Target Platform**: Linux\n**Project Type**: web\n\n## Design\n\n";
    let task = |i| {
        format!(
            "- [{}] T{i:03} {}[US1] Add the query for the month's orders in db/reports.sql\n",
            if i <= 20 { 'x' } else { ' ' },
            if i % 4 == 0 { "" } else { "[P] " }
        )
    };
    let tasks = format!(
        "## Phase 1: Setup\n\n{}\n## Notes\n\n{}",
        (1..=40).map(task).collect::<String>(),
        prose(3000)
    );
    for i in 1..=features {
        for (doc, text) in [
            ("spec", &prose(6000)),
            ("plan", &(fields.to_owned() + &prose(6000))),
            ("tasks", &tasks),
        ] {
            write(dir.join(format!("specs/{i:03}-monthly-report/{doc}.md")), text);
        }
    }
    write(dir.join("prompt.md"), &prompt(false));
    write(dir.join("CLAUDE.md"), &prose(3000));
    sh(&dir, "cp -R ../python/.specify/scripts/python .specify/scripts && git init -q && spec-docs 25 --select
        spec-docs | wf-state init --machine spec && spec-stack -r MARKDOWN >stack.md && md-marker-merge CLAUDE.md --from stack.md && sync");
    dir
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
