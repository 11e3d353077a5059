//! Finding a template. Spec Kit's order is overrides, presets, extensions, core.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use frame::input;
use serde_json::Value;

use crate::layout::Templates;
use crate::layout::spec_kit::{self, EXTENSIONS, OVERRIDES, PRESETS, TEMPLATES};
use crate::preset::{self, PresetEffect};
use crate::{Layout, Project, Role};

const DEFAULT_PRIORITY: i64 = 10;

pub struct Template {
    pub file: PathBuf,
    pub content: Vec<u8>,
}

impl Template {
    /// Whether `name` can name a template, a preset or an extension.
    pub fn is_name(name: &str) -> bool {
        !name.is_empty() && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    }

    /// What `layout` calls the template of `document`, which has `role`.
    pub fn name_for(layout: &Layout, role: Option<Role>, document: &str) -> String {
        let artifact = layout.artifacts.iter().find(|artifact| artifact.generates == document);
        match layout.templates {
            Templates::Layered => {
                role.map_or(document.trim_end_matches(".md"), |role| role.name()).into()
            }
            Templates::In(_) => {
                artifact.and_then(|artifact| artifact.template.clone()).unwrap_or(document.into())
            }
        }
    }
}

fn first(files: impl IntoIterator<Item = PathBuf>) -> Result<Option<PathBuf>> {
    for file in files {
        if input::is_file(&file)? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// The directories of the enabled presets and extensions, the strongest first.
pub(super) struct Layers {
    presets: Vec<PathBuf>,
    extensions: Vec<PathBuf>,
}

impl Project {
    /// The enabled presets and extensions, looked for once.
    fn layers(&self) -> Result<&Layers> {
        if let Some(layers) = self.layers.get() {
            return Ok(layers);
        }
        let base = self.specify_dir();
        let layers =
            Layers { presets: enabled(&base, PRESETS)?, extensions: enabled(&base, EXTENSIONS)? };
        Ok(self.layers.get_or_init(|| layers))
    }

    /// The template of the document `STEM.md`, in this project's layout.
    pub fn template(&self, stem: &str) -> Result<Option<Template>> {
        let name = format!("{stem}.md");
        self.template_of(self.layout, self.layout.role_of(&name), &name)
    }

    /// The template of the document `name`, which has `role` in `layout`.
    pub fn template_of(
        &self,
        layout: &Layout,
        role: Option<Role>,
        name: &str,
    ) -> Result<Option<Template>> {
        let read = |file: PathBuf| Ok(Template { content: input::read_text(&file)?, file });
        self.template_file(layout, &Template::name_for(layout, role, name))?.map(read).transpose()
    }

    /// The directory that the templates of `layout` are looked for in.
    pub fn templates_dir(&self, layout: &Layout) -> PathBuf {
        let Templates::In(dir) = layout.templates else { return self.specify_dir() };
        // The layout's files may be in a package below the root.
        let package = self.own_specs.as_ref().ok().and_then(|specs| layout.project_of(specs));
        package.unwrap_or(&self.root.dir).join(dir)
    }

    /// The file of the template that [`Template::name_for`] has named. Spec Kit's is
    /// `NAME-template` or, failing that, `NAME`.
    pub(super) fn template_file(&self, layout: &Layout, name: &str) -> Result<Option<PathBuf>> {
        if layout.templates != Templates::Layered {
            return first([self.templates_dir(layout).join(name)]);
        }
        self.named_template(&format!("{name}-template"))?
            .map_or_else(|| self.named_template(name), |file| Ok(Some(file)))
    }

    fn named_template(&self, name: &str) -> Result<Option<PathBuf>> {
        if !Template::is_name(name) {
            return Ok(None);
        }
        let (base, file) = (self.specify_dir(), format!("{name}.md"));
        if let Some(found) = first([base.join(OVERRIDES).join(&file)])? {
            return Ok(Some(found));
        }
        let usual = |dir: &Path| vec![dir.join(TEMPLATES).join(&file), dir.join(&file)];
        let Layers { presets, extensions } = self.layers()?;
        for dir in presets {
            let manifest = input::try_read_text(&dir.join("preset.yml"))?.unwrap_or_default();
            let files = match preset::effect(&manifest, name) {
                PresetEffect::Silent => usual(dir),
                PresetEffect::Replaces(file) => vec![dir.join(file)],
                PresetEffect::Unclear => {
                    let id = dir.file_name().unwrap_or_default().display();
                    let refusal = format!(
                        "preset '{id}' may do more than replace {name}, and presets are not composed here"
                    );
                    return Err(Error::bad(refusal)
                        .hint(format!("save the result as {}/{OVERRIDES}/{file}", spec_kit::DIR)));
                }
            };
            if let Some(found) = first(files)? {
                return Ok(Some(found));
            }
        }
        let files = extensions.iter().flat_map(|dir| usual(dir));
        first(files.chain([base.join(TEMPLATES).join(&file)]))
    }
}

/// The directories of the enabled presets or extensions, the strongest first.
fn enabled(base: &Path, kind: &str) -> Result<Vec<PathBuf>> {
    let dir = base.join(kind);
    let entries = input::entries(&dir)?;
    if entries.is_empty() {
        return Ok(vec![]);
    }
    let registry = input::try_read_json(&dir.join(".registry"))?;
    let mut ranked = vec![];
    for id in entries.iter().filter(|entry| entry.is_dir).filter_map(|entry| entry.name.to_str()) {
        let priority = match registry.as_ref().map(|registry| registry.get(kind)?.get(id)) {
            Some(Some(entry)) if !is_enabled(entry) => continue,
            Some(Some(entry)) => priority(&entry["priority"]),
            // An extension counts without being registered; a preset only if none is.
            Some(None) if kind == PRESETS => continue,
            _ => DEFAULT_PRIORITY,
        };
        if Template::is_name(id) {
            ranked.push((priority, id));
        }
    }
    ranked.sort_unstable();
    Ok(ranked.iter().map(|(_, id)| dir.join(id)).collect())
}

fn is_enabled(entry: &Value) -> bool {
    let off = |flag: &Value| flag.is_null() || *flag == false || *flag == 0 || *flag == "";
    entry.is_object() && !entry.get("enabled").is_some_and(off)
}

fn priority(value: &Value) -> i64 {
    let number = value.as_f64().map(|n| n as i64).or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| *number >= 1).unwrap_or(DEFAULT_PRIORITY)
}
