//! The manual pages and the completions, under a prefix.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base::{Error, Result};
use frame::input;

use crate::assets;
use crate::bundle::{Bundle, Place};
use crate::plan::{Direction, Plan};

/// Where a shell looks for the completions of a tool: `BEFORE`, the tool's name, `AFTER`.
struct Shell {
    name: &'static str,
    before: &'static str,
    after: &'static str,
}

impl Shell {
    fn path(&self, tool: &str) -> String {
        format!("{}{tool}{}", self.before, self.after)
    }
}

const SHELLS: [Shell; 3] = [
    Shell { name: "bash", before: "share/bash-completion/completions/", after: "" },
    Shell { name: "zsh", before: "share/zsh/site-functions/_", after: "" },
    Shell { name: "fish", before: "share/fish/vendor_completions.d/", after: ".fish" },
];

pub fn plan(prefix: &Path, direction: Direction) -> Result<Plan> {
    let mut bundle =
        Bundle::new(&Place { base: prefix.to_owned(), dir: "share/spec-tools/".into() })?;
    let mut warnings = vec![];
    bundle.add("share/man/man7/spec-tools.7".into(), assets::OVERVIEW_PAGE);
    for page in assets::TOOL_PAGES {
        let tool = page.name;
        bundle.add(format!("share/man/man1/{tool}.1"), page.text);
        SHELLS.iter().for_each(|shell| bundle.reserve(shell.path(tool)));
        for shell in SHELLS.iter().filter(|_| direction == Direction::Install) {
            let Some(script) = completions(tool, shell.name)? else {
                warnings.push(format!("{tool} is not installed, so it gets no completions"));
                break;
            };
            bundle.add(shell.path(tool), script);
        }
    }
    Ok(Plan { warnings, ..bundle.plan(direction)? })
}

/// What `TOOL --generate SHELL` prints, since only the tool knows its flags. `None` without the tool.
fn completions(tool: &str, shell: &str) -> Result<Option<Vec<u8>>> {
    let program = sibling(tool)?.unwrap_or_else(|| tool.into());
    match Command::new(&program).args(["--generate", shell]).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(Some(output.stdout)),
        Ok(_) => Err(Error::bad(format!("{} --generate {shell} failed", program.display()))),
        Err(e) if e.kind() == ErrorKind::NotFound => Ok(None),
        Err(e) => Err(Error::io("run", &program, e)),
    }
}

/// The tool beside this program, which is of the same release as the pages.
fn sibling(tool: &str) -> Result<Option<PathBuf>> {
    let own = std::env::current_exe().map_err(|e| Error::io("find", Path::new("spec-setup"), e))?;
    let Some(own) = input::real_path(&own)? else { return Ok(None) };
    let program = own.with_file_name(tool);
    Ok(input::is_file(&program)?.then_some(program))
}
