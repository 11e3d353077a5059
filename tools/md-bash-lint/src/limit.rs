//! How much one run takes on, so that it stays within 1 GB. Each is far above any real prompt.

use base::{Error, Result};

pub struct Limit {
    pub most: usize,
    of: &'static str,
}

pub const SHELL_ITEMS: Limit = Limit { most: 1_000_000, of: "shell words and operators in a file" };
pub const TRAPPED_FILES: Limit =
    Limit { most: 100_000, of: "files that the EXIT traps of a file remove" };
pub const FINDINGS: Limit = Limit { most: 200_000, of: "findings in one run" };
pub const LISTED_BLOCKS: Limit = Limit { most: 200_000, of: "blocks in one list" };
pub const PERMISSION_RULES: Limit = Limit { most: 100_000, of: "permission rules" };
pub const LISTED_BYTES: Limit = Limit { most: 64 << 20, of: "bytes in one list" };
/// Fixed files are held until all of them can be written.
pub const FIXED_BYTES: Limit = Limit { most: 256 << 20, of: "bytes of fixed files in one run" };

impl Limit {
    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        Err(Error::bad(format!("more than the limit of {} {}", self.most, self.of)))
    }
}
