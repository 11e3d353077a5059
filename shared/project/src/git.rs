//! Running git, only ever to read.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use base::{Error, Result};
use bstr::ByteSlice;

/// Git, to be run in one directory.
#[derive(Clone, Copy)]
pub struct Git<'a> {
    dir: &'a Path,
}

impl<'a> Git<'a> {
    pub fn at(dir: &'a Path) -> Self {
        Self { dir }
    }

    /// Starts git with a pipe for each of its streams.
    pub fn spawn(self, args: &[&str]) -> Result<Child> {
        let mut git = Command::new("git");
        // A partial clone would fetch what it lacks, and a look at the status would lock the index.
        git.args(["-c", "protocol.allow=never"]).args(args);
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
        // A hook's variables name another repository.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"] {
            git.env_remove(name);
        }
        git.current_dir(self.dir);
        git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        git.spawn().map_err(|e| cannot_run(e).hint("install git"))
    }

    /// Runs git to its end on `input`, whatever its exit status.
    pub fn run(self, args: &[&str], input: &[u8]) -> Result<Output> {
        let mut git = self.spawn(args)?;
        let stdin = git.stdin.take();
        // git answers while it reads, so writing everything first could fill both pipes. If the
        // write fails, git has died, and its status says why.
        std::thread::scope(|scope| {
            let write = move || stdin.map(|mut stdin| stdin.write_all(input));
            let writer = std::thread::Builder::new().spawn_scoped(scope, write);
            let output = git.wait_with_output();
            writer.and(output).map_err(cannot_run)
        })
    }

    /// What git prints for `input`. A failure is an error, in git's own words.
    pub fn output(self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        succeeded(self.run(args, input)?, args[0])
    }
}

/// Waits for a `command` that [`Git::spawn`] started, and gives what is left of its output.
pub fn finish(git: Child, command: &str) -> Result<Vec<u8>> {
    succeeded(git.wait_with_output().map_err(cannot_run)?, command)
}

/// What `command` printed or, if it failed, an error in git's own words.
pub fn succeeded(output: Output, command: &str) -> Result<Vec<u8>> {
    if !output.status.success() {
        let why = output.stderr.lines().next().unwrap_or_default().to_str_lossy();
        return Err(Error::bad(format!("git {command} failed: {why}")));
    }
    Ok(output.stdout)
}

fn cannot_run(cause: std::io::Error) -> Error {
    Error::io("run", Path::new("git"), cause)
}
