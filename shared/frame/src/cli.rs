//! The frame around every tool: parse, work, render, commit, print.

use std::process::ExitCode;

use base::{Error, Result};

use crate::output::{self, Reply};
use crate::{Args, Context, Flag, Tool, complete, help, input};

pub type Work = fn(Args, &mut Context) -> Result<Reply>;

/// How often the work is tried while another program keeps changing a file that it would write.
const ATTEMPTS: usize = 100;
/// As much output as a pipe takes without making us wait.
const FIRST_OUTPUT: usize = 4096;

impl Tool {
    pub fn main(&'static self, work: Work) -> ExitCode {
        ExitCode::from(self.run(work).unwrap_or_else(|error| {
            output::complain(self.name, &error.to_string());
            error.status()
        }))
    }

    fn run(&'static self, work: Work) -> Result<u8> {
        let args = Args::parse(self, lexopt::Parser::from_env())?;
        if let Some(page) = self.page(&args)? {
            return output::print(page.as_bytes()).map(|()| 0);
        }
        if let Some(dir) = args.path(Flag::DIRECTORY)? {
            std::env::set_current_dir(&dir).map_err(|e| Error::io("enter", &dir, e))?;
        }
        input::look_at_stdin()?;
        for _ in 1..ATTEMPTS {
            match self.attempt(args.clone(), work) {
                Err(error) if error.is_changed() => {}
                result => return result,
            }
        }
        self.attempt(args, work)
    }

    fn attempt(&self, args: Args, work: Work) -> Result<u8> {
        let mut cx = Context::new(&args)?;
        let reply = work(args, &mut cx).map_err(|error| {
            let cause = cx.likely_cause.take().filter(|cause| *cause != error.to_string());
            error.hints(cause)
        })?;
        // Rendering can fail, and a call that fails must change nothing: so it comes first.
        let rendered = cx.format.render(reply, &cx)?;
        // Printing can fail too. Its start is tried while the changes can still be undone.
        let committed = cx.changes.commit()?;
        let (first, rest) = rendered.bytes.split_at(rendered.bytes.len().min(FIRST_OUTPUT));
        if let Err(error) = output::print(first) {
            return Err(committed.undo_because(error));
        }
        let left_behind = committed.keep();
        output::print(rest)?;
        for warning in rendered.warnings.iter().chain(&left_behind) {
            output::complain(self.name, &format!("warning: {warning}"));
        }
        for line in cx.skipped.iter().map(Error::to_string).chain(rendered.complaint) {
            output::complain(self.name, &line);
        }
        Ok(if cx.skipped.is_empty() { u8::from(rendered.check_failed) } else { 2 })
    }

    /// The fixed text that the arguments ask for in place of work, if any.
    fn page(&self, args: &Args) -> Result<Option<String>> {
        if args.has(Flag::HELP) {
            return Ok(Some(help::page(self)));
        }
        if args.has(Flag::VERSION) {
            return Ok(Some(format!("{} {}\n", self.name, env!("CARGO_PKG_VERSION"))));
        }
        Ok(args.choice(Flag::GENERATE)?.map(|kind| match kind {
            "bash" => complete::bash(self),
            "zsh" => complete::zsh(self),
            "fish" => complete::fish(self),
            _ => self.man.to_owned(),
        }))
    }
}
