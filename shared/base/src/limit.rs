//! The size of the largest input.

use crate::Error;

/// The most that is read from, or written to, one file.
pub const MAX_BYTES: u64 = 64 << 20;

pub fn too_large() -> Error {
    Error::bad(format!("larger than the limit of {} MiB", MAX_BYTES >> 20))
}
