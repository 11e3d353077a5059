//! A tool's reply on its way out, and the only code that prints.

mod fields;
mod render;
mod reply;
mod rows;
pub(crate) mod shell;

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use base::{Error, Result, text};

use crate::platform;

pub use reply::Reply;
pub use rows::Rows;

/// Writes to standard output. A reader that has gone away is no error.
pub(crate) fn print(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    match platform::stdout().and_then(|mut out| out.write_all(bytes)) {
        Err(e) if e.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write", Path::new("standard output"), e))
        }
        _ => Ok(()),
    }
}

pub(crate) fn complain(tool: &str, message: &str) {
    let line = format!("{tool}: {}\n", text::one_line(message));
    // There is nowhere left to report a failure to report.
    let _ = io::stderr().write_all(line.as_bytes());
}
