//! Timing commands against each other, and weighing them.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const BUDGET_MS: f64 = 3000.0;
const TURN_MS: f64 = 10.0;

/// A command, run with no shell. Where it has `#`, that is 0 and 1 by turns, so that every run of
/// a writer has something to change.
pub struct Job {
    dir: PathBuf,
    words: Vec<String>,
    odd: Cell<bool>,
}

impl Job {
    /// `line` is split at spaces, up to an optional ` -c ` whose script is one word.
    pub fn new(dir: &Path, line: &str) -> Self {
        let (head, script) = line.split_once(" -c ").map_or((line, None), |(a, b)| (a, Some(b)));
        let mut words: Vec<_> = head
            .split(' ')
            .chain(script.into_iter().flat_map(|script| ["-c", script]))
            .map(String::from)
            .collect();
        // Looking the program up once keeps the length of PATH out of the figures.
        let path = std::env::var_os("PATH").unwrap();
        let found =
            std::env::split_paths(&path).map(|dir| dir.join(&words[0])).find(|file| file.is_file());
        words[0] =
            found.unwrap_or_else(|| panic!("{} is not installed", words[0])).display().to_string();
        Self { dir: dir.to_owned(), words, odd: Cell::new(false) }
    }

    fn command(&self, wrapper: &[&str]) -> Command {
        let turn = u8::from(self.odd.replace(!self.odd.get())).to_string();
        let mut words = wrapper
            .iter()
            .map(|word| word.to_string())
            .chain(self.words.iter().map(|word| word.replace('#', &turn)));
        let mut command = Command::new(words.next().unwrap());
        // Not /dev/null, at the sight of which grep stops at a file's first match.
        let sink = File::options().write(true).open("/dev/zero").unwrap();
        command.args(words).current_dir(&self.dir).stdin(Stdio::null()).stdout(sink);
        command
    }

    fn time(&self) -> f64 {
        let mut command = self.command(&[]);
        let start = Instant::now();
        let status = command.stderr(Stdio::null()).status().unwrap();
        let elapsed = start.elapsed();
        let found_something = status.code() == Some(1) && self.words[0].ends_with("md-bash-lint");
        assert!(status.success() || found_something, "{:?} failed", self.words);
        elapsed.as_secs_f64() * 1000.0
    }

    /// Runs once under GNU time, for the peak resident memory of the largest process.
    fn weigh(&self) -> Cost {
        let start = Instant::now();
        let report = self.command(&["/usr/bin/time", "-f", "%M"]).output().unwrap().stderr;
        let kilobytes: f64 =
            String::from_utf8_lossy(&report).lines().last().unwrap().parse().unwrap();
        Cost { ms: start.elapsed().as_secs_f64() * 1000.0, megabytes: kilobytes * 1024.0 / 1e6 }
    }
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub ms: f64,
    megabytes: f64,
}

impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ms, {:.1} MB", figure(self.ms), self.megabytes)
    }
}

/// The median cost of each job. They take turns, so that drift touches all alike, and a turn lasts
/// a few runs, so that a quick job does not always find the caches as a slow one left them.
pub fn race<const N: usize>(jobs: [&Job; N]) -> [Cost; N] {
    // The first run warms the caches. A job that outlasts the whole budget gets just one more.
    let mut costs = jobs.map(|job| {
        job.time();
        job.weigh()
    });
    let (mut times, mut spent) = ([const { vec![] }; N], 0.0);
    let quick: Vec<_> = (0..N).filter(|&i| costs[i].ms <= BUDGET_MS).collect();
    for round in 0.. {
        if round >= 5 && spent > BUDGET_MS || quick.is_empty() {
            break;
        }
        for &i in &quick {
            let end = spent + TURN_MS;
            while spent < end {
                let ms = jobs[i].time();
                times[i].push(ms);
                spent += ms;
            }
        }
    }
    for i in quick {
        times[i].sort_by(f64::total_cmp);
        costs[i].ms = times[i][times[i].len() / 2];
    }
    costs
}

/// A figure to about three digits.
pub fn figure(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 100.0) + usize::from(value < 10.0))
}
