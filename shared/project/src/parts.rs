//! A specification that is spread over files, as an OpenSpec change's is:
//!
//! ```text
//! proposal.md               the document with the role `spec`
//! specs/export/spec.md      a part, which defines `### Requirement: Monthly totals`
//! ```

use std::path::PathBuf;

use base::{Error, Result};
use frame::input;

use crate::{Feature, Project};

/// The most bytes that the parts of one specification may have together.
const MAX_BYTES: usize = 64 << 20;

pub struct Part {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The further parts of the specification of `feature`, in the order of their paths.
pub fn read_parts(project: &Project, feature: &Feature) -> Result<Vec<Part>> {
    let Some((dir, name)) = feature.dir().zip(project.layout_of(feature).spec_parts_dir) else {
        return Ok(vec![]);
    };
    let (mut parts, mut size) = (vec![], 0);
    for path in markdown_files(dir.join(name))? {
        let Some(bytes) = input::try_read_text(&path)? else { continue };
        size += bytes.len();
        if size > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            let error = Error::bad(format!("the parts of the spec are larger than {limit} MiB"));
            return Err(error.at(dir.display()).hint("split the change"));
        }
        parts.push(Part { path, bytes });
    }
    Ok(parts)
}

/// The Markdown files under `top`. Links to directories are not followed.
fn markdown_files(top: PathBuf) -> Result<Vec<PathBuf>> {
    let (mut pending, mut files) = (vec![top], vec![]);
    while let Some(dir) = pending.pop() {
        for entry in input::entries(&dir)?.iter().filter(|entry| !entry.is_hidden()) {
            let path = dir.join(&entry.name);
            if entry.is_dir && !entry.is_link {
                pending.push(path);
            } else if !entry.is_dir && markdown::is_markdown(&path) {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
