//! Every command that writes, made to fail at every step.
//!
//! `strace` first lists the calls by which a command changes files. The command then runs once for
//! each of them with that call failing, and once with a `kill -9` in its place.

mod looks;
mod races;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::util::{Dir, Run, installed};

/// A command that writes, and what it needs beyond the project that `Scene::new` makes.
#[derive(Clone, Copy)]
struct Writer {
    /// Words with spaces between them; no shell reads this.
    command: &'static str,
    setup: &'static str,
    /// What must succeed after a kill, if the command itself cannot be run twice.
    next: Option<&'static str>,
    /// The feature directory that the command makes.
    new_feature: Option<&'static str>,
}

const fn writer(command: &'static str) -> Writer {
    Writer { command, setup: "true", next: None, new_feature: None }
}

impl Writer {
    const fn after(self, setup: &'static str) -> Self {
        Self { setup, ..self }
    }

    const fn then(self, next: &'static str) -> Self {
        Self { next: Some(next), ..self }
    }

    const fn making(self, feature: &'static str) -> Self {
        Self { new_feature: Some(feature), ..self }
    }
}

const WORKFLOW: &str = "wf-state init w && wf-state set K=v";
const USED_WORKFLOW: &str = "wf-state init w && wf-state transition research && \
    wf-state checkpoint save c K=v && wf-state log add notes K=v";
const FEATURE_WORKFLOW: &str = "spec-docs 2 | wf-state init --machine spec";
const FINISHED_WORKFLOWS: &str = "wf-state init v && wf-state fail gone --final && \
    wf-state init w && wf-state fail gone --final";
const COLLISION: &str = "mkdir specs/001-other && echo See 001-maps. >specs/001-maps/spec.md";
const CLAIM: &str = "spec-tasks --claim ann";
const CONFLICT: &str = r"printf '%s\n' '<<<<<<< a' '- [x] T004' ======= '- [ ] T004' '>>>>>>> b' \
    >>specs/001-maps/tasks.md";
const SPEC_KIT: &str = r#"echo '{"speckit_version":"1.2.3"}' >.specify/init-options.json &&
    mkdir -p .specify/scripts/bash && cd .specify/scripts/bash &&
    for name in create-new-feature setup-plan setup-tasks check-prerequisites resolve-template
    do echo "echo $name" >$name.sh; done"#;
const BLOCKS: &str = "md-marker-merge a.md b.md --from text.md";

const WRITERS: &[Writer] = &[
    writer("spec-next-id pins --create").making("specs/003-pins"),
    writer("spec-next-id pins --create --git").making("specs/003-pins"),
    writer("spec-next-id pins --create").after("rm -r specs").making("specs/001-pins"),
    writer("spec-next-id users --create --dir db/changes --ext up.sql,down.sql --from text.md"),
    writer("spec-next-id pins --create --layout openspec")
        .making("openspec/changes/pins")
        .then("spec-next-id tiles --create --layout openspec"),
    writer("spec-next-id pins --create --layout kiro")
        .making(".kiro/specs/pins")
        .then("spec-next-id tiles --create --layout kiro"),
    writer("spec-next-id --renumber 001-maps")
        .after(COLLISION)
        .then("test -d specs/003-maps || spec-next-id --renumber 001-maps"),
    writer("spec-next-id --renumber 001-b --dir db --ext up.sql,down.sql")
        .after("mkdir db && cd db && touch 001-a.up.sql 001-b.up.sql 001-b.down.sql")
        .then("spec-next-id c --create --dir db --ext sql"),
    writer("spec-docs 2 --select"),
    writer("spec-template plan --create"),
    writer("spec-template checklist --create"),
    writer("spec-tasks --done T001,T002"),
    writer("spec-tasks --undo T003"),
    writer("spec-tasks --checklists --done CHK001,CHK002"),
    writer("spec-tasks --claim ann"),
    writer("spec-tasks --claim bob --expire 0s").after(CLAIM),
    writer("spec-tasks --release ann").after(CLAIM),
    writer("spec-tasks --done T001 --claim ann").after(CLAIM),
    writer("spec-tasks --resolve").after(CONFLICT),
    writer("md-marker-merge a.md b.md new/c.md --from text.md"),
    writer("md-marker-merge a.md b.md --remove").after(BLOCKS),
    writer("md-marker-merge a.md --whole --from text.md"),
    writer("md-bash-lint --fix a.md b.md"),
    writer("wf-state init w"),
    writer("wf-state init w --force").after(USED_WORKFLOW),
    writer("wf-state set K=other").after(WORKFLOW),
    writer("wf-state unset K").after(WORKFLOW),
    writer("wf-state push LIST item").after(WORKFLOW),
    writer("wf-state incr N").after(WORKFLOW),
    writer("wf-state transition research").after(WORKFLOW),
    writer("wf-state transition plan").after(USED_WORKFLOW),
    writer("wf-state fail broken").after(USED_WORKFLOW),
    writer("wf-state checkpoint save c K=v").after(WORKFLOW),
    writer("wf-state log add notes K=v").after(WORKFLOW),
    writer("wf-state log add notes K=w").after(USED_WORKFLOW),
    writer("wf-state rename w v")
        .after(USED_WORKFLOW)
        .then("wf-state status -w v || wf-state rename w v"),
    writer("wf-state rename 002-search 003-search")
        .after(FEATURE_WORKFLOW)
        .then("wf-state status -w 003-search || wf-state rename 002-search 003-search"),
    writer("wf-state drop w").after(USED_WORKFLOW).then("wf-state init w"),
    writer("wf-state drop --finished").after(FINISHED_WORKFLOWS),
    writer("spec-setup claude"),
    writer("spec-setup claude --remove").after("spec-setup claude"),
    writer("spec-setup cursor"),
    writer("spec-setup gemini --user"),
    writer("spec-setup spec-kit").after(SPEC_KIT),
    writer("spec-setup shims").after(SPEC_KIT),
];

/// The calls that change a file. Their names differ between processors.
const CALLS: &str =
    "trace=/^(p?writev?(64)?|f(data)?sync|(rename|link|unlink|mkdir)(at2?)?|rmdir)$";

/// Paths with the content of each file, and `None` for a directory.
type Files = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// One call of a run: the `nth` of its name, counted from 1.
struct Call {
    name: String,
    nth: usize,
    /// The line of the trace.
    shown: String,
}

/// A project that is ready for a writer, and can be put back as it was.
struct Scene {
    writer: Writer,
    dir: Dir,
    before: Files,
    scratch: tempfile::TempDir,
}

impl Scene {
    fn new(writer: Writer) -> Self {
        let dir = Dir::project(&["text.md", "specs/001-maps/spec.md", "specs/002-search/spec.md"]);
        let prompt = "# Steps\n\n```bash\nmkdir out\nls out\n```\n";
        let tasks = "- [ ] T001 [P] Draw\n- [ ] T002 [P] Zoom\n- [x] T003 Pan\n";
        dir.write("a.md", prompt)
            .write("b.md", prompt)
            .write(".specify/feature.json", r#"{"feature_directory":"specs/001-maps"}"#)
            .write("specs/001-maps/tasks.md", tasks)
            .write("specs/001-maps/checklists/a.md", "- [ ] CHK001 Clear\n")
            .write("specs/001-maps/checklists/b.md", "- [ ] CHK002 Whole\n");
        for name in ["spec", "plan", "checklist"] {
            dir.write(&format!(".specify/templates/{name}-template.md"), format!("# A {name}\n"));
        }
        if writer.new_feature.is_some() {
            dir.out("git init -q -b main --template= . && git add -A && git commit -q -m start");
        }
        dir.sh(writer.setup).exits(0);
        Self { writer, before: dir.snapshot(), dir, scratch: tempfile::tempdir().unwrap() }
    }

    fn restore(&self) {
        let now = self.dir.snapshot();
        let changed = differences(&now, &self.before);
        for path in changed.iter().rev().filter(|path| now.contains_key(**path)) {
            fs::remove_file(path).or_else(|_| fs::remove_dir(path)).unwrap();
        }
        for path in changed {
            match self.before.get(path) {
                Some(Some(content)) => fs::write(path, content).unwrap(),
                Some(None) => fs::create_dir(path).unwrap(),
                None => {}
            }
        }
    }

    fn words(&self) -> Vec<&'static str> {
        self.writer.command.split(' ').collect()
    }

    fn traced(&self, calls: &str, options: &[&str]) -> (Run, String) {
        let log = self.scratch.path().join("trace");
        let strace =
            ["strace", "-qqy", "-o", log.to_str().unwrap(), "-e", "signal=none", "-e", calls];
        let run = self.dir.run(&[&strace, options, &self.words()].concat());
        (run, fs::read_to_string(log).unwrap())
    }

    /// Runs the command undisturbed, and gives those of its calls that are `wanted`.
    fn calls(&self, wanted: &str) -> Vec<Call> {
        let (run, trace) = self.traced(wanted, &[]);
        run.exits(0);
        let mut counts = BTreeMap::new();
        let call = |line: &str| {
            let name = line.split_once('(')?.0.to_owned();
            let nth = *counts.entry(name.clone()).and_modify(|n| *n += 1).or_insert(1);
            Some(Call { name, nth, shown: line.to_owned() })
        };
        trace.lines().filter_map(call).collect()
    }

    /// Runs the command from the start, with `fault` in place of `call`.
    fn inject(&self, call: &Call, fault: &str) -> Run {
        self.restore();
        let injection = format!("inject={}:{fault}:when={}", call.name, call.nth);
        self.traced(&format!("trace={}", call.name), &["-e", &injection]).0
    }

    /// The files as they are now, less temporary ones.
    fn files(&self) -> Files {
        comparable(self.dir.snapshot())
    }

    /// What is wrong after a `run` with an error: it must fail and change nothing, or succeed whole.
    fn judge(&self, run: Run, finished: &Files) -> Option<String> {
        let (now, expected) = match run.status {
            Some(0) => {
                // A directory that was emptied, and then could not be removed, may stay.
                let mut now = self.files();
                now.retain(|path, content| {
                    content.is_some()
                        || finished.contains_key(path)
                        || !self.before.contains_key(path)
                });
                (now, finished)
            }
            // A tool that goes on past a bad file also reports on the others.
            Some(2) if run.stderr.lines().count() == 1 || !run.stdout.is_empty() => {
                (self.dir.snapshot(), &self.before)
            }
            _ => return Some(run.dump),
        };
        let wrong = differences(&now, expected);
        (!wrong.is_empty())
            .then(|| format!("exit {:?}, and these are wrong: {wrong:?}", run.status))
    }

    /// The lines of `git status`, where a new feature is made.
    fn seen_by_git(&self) -> BTreeSet<String> {
        if self.writer.new_feature.is_none() {
            return BTreeSet::new();
        }
        let status = self.dir.out("git --no-optional-locks status --porcelain -uall");
        status.lines().map(String::from).collect()
    }
}

/// `files` without the temporary ones, and with the times in them blanked.
fn comparable(files: Files) -> Files {
    let is_temporary = |path: &Path| path.to_string_lossy().contains(".spec-tools-tmp");
    let kept = files.into_iter().filter(|(path, _)| !is_temporary(path));
    kept.map(|(path, content)| (path, content.map(without_times))).collect()
}

fn without_times(mut bytes: Vec<u8>) -> Vec<u8> {
    for shape in [&b"0000-00-00T00:00:00.000000Z"[..], b"\"since\":0000000000"] {
        let fits =
            |(byte, wanted): (&u8, &u8)| byte == wanted || *wanted == b'0' && byte.is_ascii_digit();
        for start in 0..(bytes.len() + 1).saturating_sub(shape.len()) {
            let window = &mut bytes[start..start + shape.len()];
            if window.iter().zip(shape).all(fits) {
                window.copy_from_slice(shape);
            }
        }
    }
    bytes
}

/// The paths at which two sets of files differ.
fn differences<'a>(one: &'a Files, other: &'a Files) -> BTreeSet<&'a PathBuf> {
    one.keys().chain(other.keys()).filter(|path| one.get(*path) != other.get(*path)).collect()
}

/// What is wrong once the command was killed at `call`.
fn after_kill(
    scene: &Scene,
    call: &Call,
    finished: &Files,
    seen: &BTreeSet<String>,
) -> Option<String> {
    let run = scene.inject(call, "signal=KILL");
    assert!(matches!(run.status, None | Some(137)), "it was not killed\n{}", run.dump);
    let (before, now) = (comparable(scene.before.clone()), scene.files());
    let unfinished = differences(&now, finished);
    let is_harmless = |path: &PathBuf| match now.get(path) {
        // An empty log is as whole as a missing one.
        Some(Some(content)) if content.is_empty() => {
            !before.contains_key(path) && path.extension() == Some("jsonl".as_ref())
        }
        // A file that is to be moved may have its new content in its old place.
        Some(content @ Some(_)) => {
            !finished.contains_key(path) && finished.values().any(|new| new == content)
        }
        Some(None) => true,
        None => false,
    };
    let changed = differences(&now, &before);
    if let Some(path) = changed.intersection(&unfinished).find(|path| !is_harmless(path)) {
        return Some(format!("{path:?} is neither old nor new"));
    }
    if let Some(feature) = scene.writer.new_feature {
        let feature = scene.dir.root.join(feature);
        if feature.exists() && unfinished.iter().any(|path| path.starts_with(&feature)) {
            return Some("the feature is there in part".into());
        }
        if let Some(litter) = scene.seen_by_git().difference(seen).next() {
            return Some(format!("git sees {litter}"));
        }
    }
    let next = scene.dir.sh(scene.writer.next.unwrap_or(scene.writer.command));
    (next.status != Some(0)).then(|| format!("the next run fails\n{}", next.dump))
}

fn sweep(writer: Writer) -> Vec<String> {
    let scene = Scene::new(writer);
    let mut seen = scene.seen_by_git();
    let calls = scene.calls(CALLS);
    seen.extend(scene.seen_by_git());
    let finished = scene.files();
    assert!(finished != comparable(scene.before.clone()), "{} writes nothing", writer.command);
    assert!(calls.len() > 1, "{} was not traced", writer.command);
    let mut faults = vec![];
    for call in &calls {
        let report =
            |fault, wrong| format!("{}: {fault} at {}: {wrong}", writer.command, call.shown);
        let failed = scene.inject(call, "error=EIO");
        faults.extend(scene.judge(failed, &finished).map(|wrong| report("error", wrong)));
        faults
            .extend(after_kill(&scene, call, &finished, &seen).map(|wrong| report("kill", wrong)));
    }
    faults
}

/// Runs `sweep` for every writer, and fails with all that it finds wrong.
fn sweep_all(sweep: fn(Writer) -> Vec<String>) {
    if !installed("strace") {
        return;
    }
    let faults: Vec<_> = std::thread::scope(|scope| {
        let start = |writer: &'static Writer| scope.spawn(move || sweep(*writer));
        let sweeps: Vec<_> = WRITERS.iter().map(start).collect();
        sweeps.into_iter().flat_map(|sweep| sweep.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_error_at_any_call_changes_nothing_and_a_kill_tears_nothing() {
    sweep_all(sweep);
}

#[test]
fn a_mistyped_output_key_changes_nothing() {
    // More workflows than are dropped in one batch.
    let many = writer("wf-state drop --finished").after(
        "wf-state init w && wf-state fail gone --final && cd .wf-state && \
         mkdir $(seq 250) && tee $(seq -f %g/state.json 250) <w/state.json",
    );
    // It writes as the other operands do, but too many files to fail at each.
    let manual = writer("spec-setup manual");
    for writer in WRITERS.iter().chain([&many, &manual]) {
        let scene = Scene::new(*writer);
        for option in ["-r", "--pick"] {
            scene.dir.refuses(&format!("{} {option} TYPO", writer.command), 1, "TYPO");
        }
    }
}
