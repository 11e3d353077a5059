//! Reading the documents of a feature.

use std::path::PathBuf;

use base::Result;
use frame::input;
use project::{Feature, Part, Project, Role, read_parts};

pub struct Document {
    pub role: Role,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it is one of OpenSpec's further parts of a specification.
    pub is_delta: bool,
}

/// The documents that exist, in the order of their roles.
pub fn read(project: &Project, feature: &Feature) -> Result<Vec<Document>> {
    let mut documents = vec![];
    for role in Role::ALL {
        let Some(path) = project.document(feature, role) else { continue };
        if let Some(bytes) = input::try_read_text(&path)? {
            documents.push(Document { role, path, bytes, is_delta: false });
        }
        if role == Role::Spec {
            for Part { path, bytes } in read_parts(project, feature)? {
                documents.push(Document { role, path, bytes, is_delta: true });
            }
        }
    }
    Ok(documents)
}
