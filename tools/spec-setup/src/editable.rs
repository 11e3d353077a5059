//! Which of a project's files an agent may edit unasked: the features' documents, and no more.

use std::path::Path;

use base::Result;
use frame::paths;
use project::Project;

use crate::rules::may_overlap;

#[derive(Default)]
pub struct Editable {
    /// From the root, such as `specs/**`.
    pub patterns: Vec<String>,
    pub warnings: Vec<String>,
}

impl Editable {
    /// `guarded` are the files that tell an agent what it may do, which no pattern may reach.
    pub fn of(project: &Project, guarded: &[String]) -> Result<Self> {
        let (patterns, too_wide): (_, Vec<_>) =
            project.document_globs()?.into_iter().partition(|glob| is_narrow(glob, guarded));
        let warning = |glob| {
            format!(
                "no rule allows edits of {glob}, which could be more than the features' documents"
            )
        };
        Ok(Self { patterns, warnings: too_wide.iter().map(warning).collect() })
    }
}

/// The pattern comes from a setting, which anyone may have written.
fn is_narrow(glob: &str, guarded: &[String]) -> bool {
    let path = glob.strip_suffix("/**").unwrap_or_else(|| glob.strip_suffix(".md").unwrap_or(""));
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/._- *".contains(c));
    let is_guarded = |file: &String| may_overlap(&glob.to_lowercase(), &file.to_lowercase());
    !path.is_empty()
        && is_plain
        && paths::stays_inside(Path::new(path))
        && !guarded.iter().any(is_guarded)
}
