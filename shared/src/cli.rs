//! The frame around every tool: parse, work, render, commit, print.

use std::process::ExitCode;

use crate::flags::{self, Args, Flag};
use crate::output::{self, Reply};
use crate::{Context, Error, Result, complete, help};

/// Everything the frame, the help and the completions know about a tool.
pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    /// What follows the name, a line for each form.
    pub usage: &'static [&'static str],
    pub commands: &'static [Command],
    pub flags: &'static [Flag],
    pub examples: &'static [&'static str],
    pub man: &'static str,
}

/// A subcommand.
pub struct Command {
    /// One or two words.
    pub name: &'static str,
    pub operands: &'static str,
    pub help: &'static str,
    /// The flags that go only with the commands that name them.
    pub flags: &'static [&'static str],
}

pub type Work = fn(Args, &mut Context) -> Result<Reply>;

impl Tool {
    pub fn main(&'static self, work: Work) -> ExitCode {
        ExitCode::from(self.run(work).unwrap_or_else(|error| {
            output::complain(self.name, &error.to_string());
            error.status
        }))
    }

    pub(crate) fn all_flags(&self) -> impl Iterator<Item = &'static Flag> + Clone {
        self.flags.iter().chain(flags::COMMON)
    }

    fn run(&'static self, work: Work) -> Result<u8> {
        let args = Args::parse(self, lexopt::Parser::from_env())?;
        if let Some(page) = self.page(&args)? {
            return output::print(page.as_bytes()).map(|()| 0);
        }
        if let Some(dir) = args.path("directory")? {
            std::env::set_current_dir(&dir).map_err(|e| Error::io("enter", &dir, e))?;
        }
        let mut cx = Context::new(&args)?;
        let reply = work(args, &mut cx)?;
        // Rendering can fail, and a call that fails must change nothing: so it comes first.
        let rendered = cx.format.render(reply, &cx.record, &cx.warnings)?;
        cx.commit()?;
        output::print(&rendered.bytes)?;
        for warning in rendered.warnings {
            output::complain(self.name, &format!("warning: {warning}"));
        }
        Ok(rendered.status)
    }

    /// The fixed text that the arguments ask for in place of work, if any.
    fn page(&self, args: &Args) -> Result<Option<String>> {
        if args.has("help") {
            return Ok(Some(help::page(self)));
        }
        if args.has("version") {
            return Ok(Some(format!("{} {}\n", self.name, env!("CARGO_PKG_VERSION"))));
        }
        Ok(args.choice("generate")?.map(|kind| match kind {
            "bash" => complete::bash(self),
            "zsh" => complete::zsh(self),
            "fish" => complete::fish(self),
            _ => self.man.to_owned(),
        }))
    }
}
