//! From the paths that were typed to the files to read.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use shared::{Result, input, markdown};

const SKIPPED: [&str; 3] = [".git", "node_modules", "target"];

/// Each file once, however many links lead to it. A typed file is read whatever its name.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut walk = Walk::default();
    for path in paths {
        walk.pending.push(path.clone());
        input::metadata(path)?.ok_or_else(|| input::missing(path))?;
        while let Some(path) = walk.pending.pop().or_else(|| walk.links.pop()) {
            walk.visit(&path)?;
        }
    }
    Ok(walk.files)
}

#[derive(Default)]
struct Walk {
    pending: Vec<PathBuf>,
    /// Links wait until the rest is walked, so that a file goes by its own name where it can.
    links: Vec<PathBuf>,
    seen: HashSet<(u64, u64)>,
    files: Vec<PathBuf>,
}

impl Walk {
    fn visit(&mut self, path: &Path) -> Result<()> {
        let Some(meta) =
            input::metadata(path)?.filter(|meta| self.seen.insert((meta.dev(), meta.ino())))
        else {
            return Ok(());
        };
        if !meta.is_dir() {
            self.files.push(path.to_owned());
            return Ok(());
        }
        let mut entries = input::entries(path)?;
        entries.sort_unstable_by(|a, b| b.name.cmp(&a.name));
        for entry in entries {
            let wanted = if entry.is_dir {
                !SKIPPED.iter().any(|name| entry.name == *name)
            } else {
                markdown::is_markdown(entry.name.as_ref())
            };
            let path = path.join(&entry.name);
            if wanted && !entry.is_link {
                self.pending.push(path);
            } else if wanted && path.exists() {
                self.links.push(path);
            }
        }
        Ok(())
    }
}
