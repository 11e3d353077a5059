//! Timing commands against each other, and weighing them.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// How long the commands of one race run, together.
const RACE_MS: f64 = 900.0;
const TURN_MS: f64 = 10.0;
const FEWEST_ROUNDS: usize = 3;

/// A command that fails is reported in its row, and the other rows are still measured.
pub type Result<T> = std::result::Result<T, String>;

/// A command, run with no shell. Where it has `#`, that is 0 and 1 by turns, so that every run of
/// a writer has something to change.
pub struct Job {
    dir: PathBuf,
    words: Vec<String>,
    odd: Cell<bool>,
    /// The exit status that it must give.
    status: i32,
    undo: Option<Box<Job>>,
}

impl Job {
    /// `line` is split at spaces, up to an optional ` -c ` whose script is one word.
    pub fn new(dir: &Path, line: &str) -> Self {
        let (head, script) = line.split_once(" -c ").map_or((line, None), |(a, b)| (a, Some(b)));
        let mut words: Vec<_> = head.split(' ').map(String::from).collect();
        words.extend(script.into_iter().flat_map(|script| ["-c".into(), script.into()]));
        // Looking the program up once keeps the length of PATH out of the figures.
        let path = std::env::var_os("PATH").unwrap();
        let mut places = std::env::split_paths(&path).map(|dir| dir.join(&words[0]));
        if let Some(file) = places.find(|file| file.is_file()) {
            words[0] = file.display().to_string();
        }
        Self { dir: dir.to_owned(), words, odd: Cell::new(false), status: 0, undo: None }
    }

    /// Like `new`, for one of our programs as the wheel holds it.
    pub fn packed(dir: &Path, line: &str) -> Self {
        let mut job = Self::new(dir, line);
        let bin = PathBuf::from(std::env::var_os("STATIC_BIN").expect("tests/bench/run sets it"));
        job.words[0] = bin.join(line.split(' ').next().unwrap()).display().to_string();
        job
    }

    /// For a check that is to find something.
    pub fn finding(self) -> Self {
        Self { status: 1, ..self }
    }

    /// Runs `line`, untimed, after each run.
    pub fn undone_by(self, line: &str) -> Self {
        Self { undo: Some(Box::new(Self::new(&self.dir, line))), ..self }
    }

    fn command(&self, wrapper: &[&str]) -> Command {
        let turn = u8::from(self.odd.replace(!self.odd.get())).to_string();
        let own = self.words.iter().map(|word| word.replace('#', &turn));
        let mut words = wrapper.iter().map(|word| word.to_string()).chain(own);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(&self.dir).stdin(Stdio::null());
        command
    }

    /// Checks the exit `status` of a run, and undoes the run.
    fn finish(&self, status: Option<i32>, complaint: &str) -> Result<()> {
        if status != Some(self.status) {
            return Err(format!("`{}` gave {status:?}: {complaint}", self.words.join(" ")));
        }
        self.undo.as_ref().map_or(Ok(()), |undo| undo.time().map(drop))
    }

    fn time(&self) -> Result<f64> {
        let mut command = self.command(&[]);
        // Not /dev/null, at the sight of which grep stops at a file's first match.
        let sink = File::options().write(true).open("/dev/zero").unwrap();
        command.stdout(sink).stderr(Stdio::null());
        let start = Instant::now();
        let status = command.status().map_err(|e| format!("{}: {e}", self.words[0]))?;
        let ms = start.elapsed().as_secs_f64() * 1000.0;
        self.finish(status.code(), "").map(|()| ms)
    }

    /// Runs once under GNU time, which also warms the caches.
    fn weigh(&self) -> Result<Cost> {
        let mut command = self.command(&["/usr/bin/time", "-f", "%M"]);
        let output = command.output().map_err(|e| format!("/usr/bin/time: {e}"))?;
        let report = String::from_utf8_lossy(&output.stderr);
        self.finish(output.status.code(), report.lines().next().unwrap_or_default())?;
        let kilobytes: f64 = report.lines().last().unwrap().parse().unwrap();
        Ok(Cost { ms: 0.0, megabytes: kilobytes * 1024.0 / 1e6, printed: output.stdout.len() })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub ms: f64,
    /// The peak resident memory of the largest process.
    pub megabytes: f64,
    /// The bytes on standard output.
    pub printed: usize,
}

impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ms, {:.1} MB", figure(self.ms), self.megabytes)
    }
}

/// The median cost of each job. They take turns, so that drift touches all alike, and a turn lasts
/// a few runs, so that a quick job does not always find the caches as a slow one left them.
pub fn race<const N: usize>(jobs: [&Job; N]) -> Result<[Cost; N]> {
    let mut costs = [Cost::default(); N];
    for (cost, job) in costs.iter_mut().zip(jobs) {
        *cost = job.weigh()?;
    }
    let (mut times, mut spent, mut rounds) = ([const { vec![] }; N], 0.0, 0);
    while rounds < FEWEST_ROUNDS || spent < RACE_MS {
        for (times, job) in times.iter_mut().zip(jobs) {
            let end = spent + TURN_MS;
            while spent < end {
                let ms = job.time()?;
                times.push(ms);
                spent += ms;
            }
        }
        rounds += 1;
    }
    for (cost, mut times) in costs.iter_mut().zip(times) {
        times.sort_by(f64::total_cmp);
        cost.ms = times[times.len() / 2];
    }
    Ok(costs)
}

/// A figure to about three digits.
pub fn figure(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 100.0) + usize::from(value < 10.0))
}
