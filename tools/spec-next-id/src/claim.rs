//! What claiming a number makes: a feature, a bare directory, or files.

use std::path::{Path, PathBuf};

use shared::project::Project;
use shared::{Context, Error, Record, Result, input, record};

use crate::args::{Mode, Options};

/// The longest file name that Linux and macOS allow.
const MAX_NAME: usize = 255;

/// Everything that can be settled before the number is known, and so before the lock is taken.
pub struct Claim<'a> {
    options: &'a Options,
    project: &'a Project,
    /// What the new files hold; `None` for a bare directory.
    content: Option<Vec<u8>>,
    /// The pointer to write, if any.
    pub pointer: Option<PathBuf>,
}

impl<'a> Claim<'a> {
    pub fn prepare(options: &'a Options, project: &'a Project, cx: &mut Context) -> Result<Self> {
        let mut claim = Self { options, project, content: None, pointer: None };
        if !matches!(options.mode, Mode::Create | Mode::DryRun) {
            return Ok(claim);
        }
        if !options.extensions.is_empty() {
            let text = options.from.as_ref().map(|path| cx.read_from(path)).transpose()?;
            claim.content = Some(text.unwrap_or_default());
        } else if project.is_own_specs()? {
            let template = project.template("spec")?;
            claim.content = Some(template.map(|template| template.content).unwrap_or_default());
            if options.select && input::is_dir(&project.specify_dir())? {
                claim.pointer = Some(project.pointer_target()?);
            }
        }
        Ok(claim)
    }

    /// The keys for `id`. With `--create`, also makes it in `locked`, the real specs directory.
    pub fn make(self, id: &str, locked: &Path, cx: &mut Context) -> Result<Record> {
        let Self { options, project, content, pointer } = self;
        let files: Vec<_> =
            options.extensions.iter().map(|extension| format!("{id}.{extension}")).collect();
        for name in files.iter().map(String::as_str).chain(files.is_empty().then_some(id)) {
            if name.len() > MAX_NAME {
                let hint = "shorten the slug with spec-slug --max-bytes";
                return Err(
                    Error::bad(format!("the name is longer than {MAX_NAME} bytes")).hint(hint)
                );
            }
            if project.specs.join(name).symlink_metadata().is_ok() {
                return Err(Error::no(format!(
                    "{} already exists",
                    project.specs.join(name).display()
                )));
            }
        }
        let (create, dir) = (options.mode == Mode::Create, project.specs.join(id));
        let mut keys = record! { "FEATURE_ID" => id };
        if files.is_empty() {
            keys.extend(record! { "FEATURE_DIR" => record::path(&dir)?, "SPEC_FILE" => record::path(&dir.join("spec.md"))? });
        } else {
            let paths = files.iter().map(|name| record::path(&project.specs.join(name)));
            keys.insert("FILES".into(), paths.collect::<Result<_>>()?);
        }
        keys.insert("CREATED".into(), create.into());
        let repointed =
            pointer.as_ref().map(|pointer| project.repointed(pointer, &dir)).transpose()?;
        if !create {
            return Ok(keys);
        }
        for name in &files {
            cx.changes.replace(locked.join(name), content.clone().unwrap_or_default());
        }
        if files.is_empty() {
            cx.changes.lock([&*locked.join(id)])?;
            content
                .into_iter()
                .for_each(|spec| cx.changes.replace(locked.join(id).join("spec.md"), spec));
        }
        if let Some((pointer, content)) = pointer.zip(repointed.flatten()) {
            cx.changes.replace(pointer, content);
        }
        Ok(keys)
    }
}
