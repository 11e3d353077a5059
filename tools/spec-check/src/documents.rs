//! Reading the documents of a feature.

use std::path::PathBuf;

use base::Result;
use frame::input;
use project::since::Since;
use project::{Feature, Part, Project, Role, read_parts};

pub struct Document {
    pub role: Role,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it is one of OpenSpec's further parts of a specification.
    pub is_delta: bool,
}

/// The documents that exist, in the order of their roles: now, or at the base of `since`.
pub fn read(project: &Project, feature: &Feature, since: Option<&Since>) -> Result<Vec<Document>> {
    let mut documents = vec![];
    for role in Role::ALL {
        let Some(path) = project.document(feature, role) else { continue };
        let bytes =
            since.map_or_else(|| input::try_read_text(&path), |s| s.read(feature, &path))?;
        documents.extend(bytes.map(|bytes| Document { role, path, bytes, is_delta: false }));
        if role == Role::Spec {
            let parts =
                since.map_or_else(|| read_parts(project, feature), |s| s.read_parts(feature))?;
            for Part { path, bytes } in parts {
                documents.push(Document { role, path, bytes, is_delta: true });
            }
        }
    }
    Ok(documents)
}
