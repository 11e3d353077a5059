//! Reading the documents of a feature.

use std::path::{Path, PathBuf};

use shared::project::{Project, Role, layout};
use shared::{Error, Result, input, markdown};

/// The most bytes that the parts of one specification may have together.
const MAX_SPEC_BYTES: usize = 64 << 20;

pub struct Document {
    pub role: Role,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it is one of OpenSpec's further parts of a specification.
    pub is_delta: bool,
}

/// The documents that exist, in the order of their roles.
pub fn read(project: &Project, dir: &Path) -> Result<Vec<Document>> {
    let mut documents = vec![];
    for role in Role::ALL {
        let path = project.document(dir, role);
        if let Some(bytes) = input::try_read_text(&path)? {
            documents.push(Document { role, path, bytes, is_delta: false });
        }
        if role == Role::Spec && project.layout_of(dir).name == layout::OPENSPEC.name {
            add_deltas(dir, &mut documents)?;
        }
    }
    Ok(documents)
}

fn add_deltas(dir: &Path, documents: &mut Vec<Document>) -> Result<()> {
    let mut size: usize = documents.iter().map(|document| document.bytes.len()).sum();
    for path in delta_files(dir)? {
        let Some(bytes) = input::try_read_text(&path)? else { continue };
        size += bytes.len();
        if size > MAX_SPEC_BYTES {
            let limit = MAX_SPEC_BYTES >> 20;
            let error = Error::bad(format!("the parts of the spec are larger than {limit} MiB"));
            return Err(error.at(dir.display()).hint("split the change"));
        }
        documents.push(Document { role: Role::Spec, path, bytes, is_delta: true });
    }
    Ok(())
}

/// The Markdown files under a change's directory of deltas. Links to directories are not followed.
fn delta_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let others = layout::OPENSPEC.other_documents.iter();
    let mut pending: Vec<_> = others
        .filter_map(|other| other.name.strip_suffix('/'))
        .map(|name| dir.join(name))
        .collect();
    let mut files = vec![];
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
