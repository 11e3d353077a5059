//! `spec-template`: resolve a template, start a document from it.

mod args;

use base::{Error, Record, Result, encoding, record};
use bstr::ByteSlice;
use frame::{Args, Context, Reply, input, key};
use project::layout::{CHECKLISTS_DIR, Templates};
use project::{Docs, Feature, Need, Project, Role, STAGE};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let operand = options.feature.or(piped);
    let project = Project::open(cx)?;
    let stem = options.name.strip_suffix("-template").unwrap_or(&options.name);
    if options.create {
        let feature = project.feature(cx, operand.as_deref(), Need::Create)?;
        return create(&project, &feature, stem, cx);
    }
    // With two layouts in use, either's template could be meant.
    project.specs()?;
    let stem = Role::named(stem)
        .map_or(stem, |role| project.layout.names(role)[0].trim_end_matches(".md"));
    let template = project.template(stem)?.ok_or_else(|| Error::no(missing(&project, stem)))?;
    cx.warn_of_encoding(&template.content, &template.file);
    let mut keys = record! {
        "TEMPLATE_NAME" => template.file.file_stem().unwrap_or_default().to_string_lossy(),
        "TEMPLATE_FILE" => record::path(&template.file)?,
        "TEMPLATE_CONTENT" => template.content.to_str_lossy(),
    };
    if operand.is_some() || cx.names_feature()? {
        let feature = project.feature(cx, operand.as_deref(), Need::Read)?;
        keys.extend(described(
            &project,
            &feature,
            Docs::new(&project).available(&feature.path)?,
            cx,
        )?);
    }
    Ok(Reply::new(keys))
}

fn missing(project: &Project, stem: &str) -> String {
    let suffix = if project.layout.templates == Templates::Layered { "-template" } else { ".md" };
    format!("no template {stem}{suffix} in {}", project.templates_dir().display())
}

fn create(project: &Project, feature: &Feature, stem: &str, cx: &mut Context) -> Result<Reply> {
    let layout = project.layout_in(&feature.path);
    let name = Role::named(stem)
        .map_or(format!("{stem}.md"), |role| layout.name_in(&feature.path, role).into());
    let stem = name.trim_end_matches(".md");
    if CHECKLISTS_DIR.strip_prefix(stem).is_some_and(|rest| rest.len() <= 1) {
        cx.warn(format!("spec-tasks --checklists reads only {CHECKLISTS_DIR}/, so it will not see {name}; move the file there"));
    }
    let file = feature.path.join(&name);
    let target = cx.changes.lock_one(project.root.boundary().target(&file, feature.origin)?)?;
    let old = input::try_read(target.path())?;
    let mut created = false;
    if old.as_deref().is_none_or(encoding::is_blank) {
        let content = project.template(stem)?.map(|template| template.content);
        if content.is_none() {
            cx.warn(format!("{}, so {name} is empty", missing(project, stem)));
        }
        created = old.is_none() || content.is_some() && content != old;
        if created {
            cx.changes.replace(&target, content.unwrap_or_default());
        }
    }
    // The file is written last of all, but the reply tells of the time after.
    let docs = Docs::new(project);
    let mut available = docs.available(&feature.path)?;
    if !available.contains(&name) {
        available.push(name);
        docs.sort(&feature.path, &mut available);
    }
    let mut keys = record! { key::FILE => record::path(&file)?, key::CREATED => created };
    keys.extend(described(project, feature, available, cx)?);
    Ok(Reply::new(keys))
}

/// The feature as `spec-docs` prints it.
fn described(
    project: &Project,
    feature: &Feature,
    available: Vec<String>,
    cx: &mut Context,
) -> Result<Record> {
    let mut docs = Docs::new(project);
    let mut keys = docs.paths(feature)?;
    keys.extend(
        record! { key::AVAILABLE_DOCS => available, key::NEXT_DOC => docs.next(cx, feature)? },
    );
    keys.insert(STAGE.into(), docs.stage_name(cx, feature).into());
    Ok(keys)
}
