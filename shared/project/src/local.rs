//! The state of one checkout, which is kept at its root and out of git's sight.

use base::Result;
use frame::{Changes, IGNORE_FILE, Locked, Origin, Target};

use crate::Root;
use crate::layout::LOCAL_DIR;

impl Root {
    /// The two targets for a file in our local directory: the file, and the `.gitignore` that
    /// [`hide_from_git`] writes.
    pub fn local_targets(&self, name: &str) -> Result<[Target; 2]> {
        let target =
            |name| self.boundary().target(&self.dir.join(LOCAL_DIR).join(name), Origin::Derived);
        Ok([target(name)?, target(IGNORE_FILE)?])
    }
}

/// Writes `ignore_file`, unless it exists, so that git sees nothing in its directory. List it
/// before what it hides.
pub fn hide_from_git(ignore_file: &Locked, changes: &mut Changes) {
    if !ignore_file.exists() {
        changes.replace(ignore_file, b"*\n".into());
    }
}
