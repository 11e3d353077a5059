//! Which of a project's files an agent may edit unasked: the features' documents, and no more.

use base::Result;
use project::Project;

#[derive(Default)]
pub struct Editable {
    /// From the root, such as `specs/**`.
    pub patterns: Vec<String>,
    pub warnings: Vec<String>,
}

impl Editable {
    pub fn of(project: &Project) -> Result<Self> {
        let specs = project.specs()?;
        let dir = specs.strip_prefix(&project.root.dir).ok().and_then(|dir| dir.to_str());
        let is_literal =
            |dir: &str| dir.chars().all(|c| c.is_alphanumeric() || "/._- ".contains(c));
        let holds_settings =
            |dir: &str| [".claude", ".gemini", ".opencode", ".cursor"].contains(&dir);
        let mut editable = Self::default();
        match dir.filter(|dir| is_literal(dir) && !dir.is_empty() && !holds_settings(dir)) {
            Some(dir) => editable.patterns.push(format!("{dir}/**")),
            None => editable.warnings.push(format!(
                "no rule allows edits in {}, since it could allow more than the features' documents",
                specs.display()
            )),
        }
        Ok(editable)
    }
}
