//! The one error type: a line for people and an exit status for scripts.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error {
    pub(crate) status: u8,
    message: String,
}

impl Error {
    /// The answer is no: exit status 1.
    pub fn no(message: impl Into<String>) -> Self {
        Self { status: 1, message: message.into() }
    }

    /// Bad usage, bad input or a failure: exit status 2.
    pub fn bad(message: impl Into<String>) -> Self {
        Self { status: 2, message: message.into() }
    }

    /// A failure to `verb` the file at `path`.
    pub fn io(verb: &str, path: &Path, cause: io::Error) -> Self {
        let cause = cause.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default();
        Self::bad(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// Names where the error happened.
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds what to do about it.
    pub fn hint(self, hint: impl Display) -> Self {
        Self { message: format!("{}; {hint}", self.message), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}
