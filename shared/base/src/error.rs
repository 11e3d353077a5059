//! The one error type: a line for people and an exit status for scripts.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub struct Error {
    kind: Kind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    No,
    Bad,
    Changed,
}

impl Error {
    /// The answer is no: exit status 1.
    pub fn no(message: impl Into<String>) -> Self {
        Self { kind: Kind::No, message: message.into() }
    }

    /// Bad usage, bad input or a failure: exit status 2.
    pub fn bad(message: impl Into<String>) -> Self {
        Self { kind: Kind::Bad, message: message.into() }
    }

    /// Something changed between the look at it and the write, so the frame will do the work again.
    pub fn changed(message: impl Into<String>) -> Self {
        Self { kind: Kind::Changed, message: message.into() }
    }

    pub fn is_no(&self) -> bool {
        self.kind == Kind::No
    }

    pub fn is_changed(&self) -> bool {
        self.kind == Kind::Changed
    }

    pub fn status(&self) -> u8 {
        if self.is_no() { 1 } else { 2 }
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

    /// Adds each of `hints`, of which there may be none.
    pub fn hints(self, hints: impl IntoIterator<Item = impl Display>) -> Self {
        hints.into_iter().fold(self, Self::hint)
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
