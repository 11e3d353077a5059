//! A fresh directory and a clean environment for each test, and a full dump when one fails.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub const TOOLS: [&str; 12] = [
    "spec-root",
    "spec-slug",
    "spec-next-id",
    "spec-docs",
    "wf-state",
    "md-marker-merge",
    "spec-template",
    "spec-stack",
    "spec-tasks",
    "md-bash-lint",
    "spec-check",
    "spec-setup",
];

pub fn bin_dir() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_spec-root")).parent().unwrap()
}

/// A file of this repository.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether an optional program is there. CI has them all, and must not pass for lack of one.
pub fn installed(program: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|dir| dir.join(program).is_file());
    assert!(
        found || std::env::var_os("SPEC_TOOLS_TEST_ALL").is_none(),
        "{program} is not installed"
    );
    found
}

/// The directory `app` in a scratch `$HOME`.
pub struct Dir {
    pub root: PathBuf,
    _home: tempfile::TempDir,
}

impl Dir {
    pub fn bare() -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = home.path().canonicalize().unwrap().join("app");
        fs::create_dir(&root).unwrap();
        Self { root, _home: home }
    }

    /// A project with these files; a name that ends in `/` is a directory.
    pub fn project(files: &[&str]) -> Self {
        let dir = Self::bare();
        dir.make(&[".specify/"]).make(files);
        dir
    }

    pub fn make(&self, files: &[&str]) -> &Self {
        for file in files {
            if file.ends_with('/') {
                fs::create_dir_all(self.root.join(file)).unwrap()
            } else {
                _ = self.write(file, "text\n")
            }
        }
        self
    }

    pub fn path(&self, path: &str) -> String {
        self.root.join(path).to_str().unwrap().trim_end_matches('/').to_owned()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.root.join(path)).unwrap()
    }

    pub fn read(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Every file and directory under `$HOME`, with its content.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let (mut all, mut pending) =
            (BTreeMap::new(), vec![self.root.parent().unwrap().to_owned()]);
        while let Some(dir) = pending.pop() {
            for entry in fs::read_dir(dir).into_iter().flatten().map(Result::unwrap) {
                let kind = entry.file_type().unwrap();
                pending.extend(kind.is_dir().then(|| entry.path()));
                all.insert(
                    entry.path(),
                    kind.is_file().then(|| fs::read(entry.path()).ok()).flatten(),
                );
            }
        }
        all
    }

    /// Makes a linked worktree beside the project.
    pub fn worktree(&self, name: &str, branch: &str) -> &Self {
        self.out(&format!("git worktree add -q -b {branch} ../{name}"));
        self
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(if TOOLS.contains(&program) {
            bin_dir().join(program)
        } else {
            program.into()
        });
        let path = format!("{}:{}", bin_dir().display(), std::env::var("PATH").unwrap());
        command
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .env_clear()
            .env("PATH", path)
            .env("HOME", self.root.parent().unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// Runs a program with exactly these arguments.
    pub fn run(&self, words: &[&str]) -> Run {
        Run::of(self.command(words[0]).args(&words[1..]))
    }

    /// Runs a line in a fresh shell.
    pub fn sh(&self, line: &str) -> Run {
        self.run(&["sh", "-c", line])
    }

    /// Runs a line that must succeed, and gives its record.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.sh(line).exits(0).json()
    }

    /// The record that a line gives for `text` in `file`, which must not depend on how it was saved.
    #[track_caller]
    pub fn json_however_saved(&self, file: &str, text: &str, line: &str) -> Value {
        let [first, others @ ..] =
            saved_forms(&format!("{text}\n")).map(|form| self.write(file, form).json(line));
        others.iter().for_each(|other| assert_eq!(*other, first, "{text}"));
        first
    }

    /// Runs a line that must succeed quietly, and gives its output less the last newline.
    #[track_caller]
    pub fn out(&self, line: &str) -> String {
        let run = self.sh(line).exits(0);
        assert_eq!(run.stderr, "", "{}", run.dump);
        run.stdout.strip_suffix('\n').unwrap_or(&run.stdout).to_owned()
    }

    /// Runs a line that must fail with one line that holds `words`, and change no file.
    #[track_caller]
    pub fn refuses(&self, line: &str, status: i32, words: &str) {
        let before = self.snapshot();
        let run = self.sh(line).exits(status);
        assert!(run.stdout.is_empty() && run.stderr.lines().count() == 1, "{}", run.dump);
        assert!(run.stderr.contains(words), "expected '{words}'\n{}", run.dump);
        assert!(before == self.snapshot(), "files changed\n{}", run.dump);
    }

    /// Runs a line as a user whom file modes bind, which root is not.
    pub fn unprivileged(&self, tool: &str, line: &str) -> Run {
        let mut command = self.command("sh");
        if self.out("id -u") == "0" {
            // That user may not be able to reach the build directory.
            self.run(&["cp", bin_dir().join(tool).to_str().unwrap(), ".."]).exits(0);
            self.out("chown -R 65534 ..");
            command
                .uid(65534)
                .gid(65534)
                .env("PATH", self.root.parent().unwrap().join(":/usr/bin:/bin"));
        }
        Run::of(command.args(["-c", line]))
    }

    /// Runs the lines all at once.
    pub fn race(&self, lines: impl IntoIterator<Item = String>) -> Vec<Run> {
        let lines: Vec<_> = lines.into_iter().collect();
        let gate = &std::sync::Barrier::new(lines.len());
        std::thread::scope(|scope| {
            let start = |line| scope.spawn(move || (gate.wait(), self.sh(line)).1);
            let threads: Vec<_> = lines.iter().map(String::as_str).map(start).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        })
    }

    /// Makes this a git repository with everything committed.
    pub fn git_init(&self) -> &Self {
        self.out("git init -q -b main . && git add -A && git commit -q --allow-empty -m start");
        self
    }
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub dump: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let [stdout, stderr] =
            [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let words: Vec<_> = command.get_args().collect();
        let dump = format!(
            "{:?} {words:?}\n{status}\nstdout: {stdout:.4000}\nstderr: {stderr:.4000}",
            command.get_program()
        );
        Self { status: status.code(), stdout, stderr, dump }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.dump);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.stdout.ends_with("}\n") && self.stdout.lines().count() == 1, "{}", self.dump);
        let record: Value = serde_json::from_str(&self.stdout).unwrap();
        // Standard error is silent, but for the line that says why a check failed.
        match record["FAILED_CHECK"].as_str().filter(|_| self.status != Some(0)) {
            Some(reason) => {
                assert!(self.stderr.contains(&format!(": {reason}\n")), "{}", self.dump)
            }
            None => assert!(self.stderr.is_empty(), "{}", self.dump),
        }
        record
    }
}

/// The value of `key` in each of `rows`.
pub fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// Whether a record has a warning that holds `words`.
pub fn warns(record: &Value, words: &str) -> bool {
    record["WARNINGS"]
        .as_array()
        .is_some_and(|warnings| warnings.iter().any(|w| w.as_str().unwrap().contains(words)))
}

/// `text` as editors save it: clean, with CRLF, with a BOM, with both, and with no final newline.
pub fn saved_forms(text: &str) -> [String; 5] {
    let crlf = text.replace('\n', "\r\n");
    [
        text.to_owned(),
        format!("\u{feff}{text}"),
        format!("\u{feff}{crlf}"),
        crlf,
        text.trim_end_matches('\n').to_owned(),
    ]
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn pick<'a>(rng: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}
