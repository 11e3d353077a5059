//! `spec-template`: resolve a template, start a document from it.

mod args;

use base::{Error, Record, Result, encoding, record};
use bstr::ByteSlice;
use frame::{Args, Context, Reply, input, key};
use project::layout::{CHECKLISTS_DIR, Templates};
use project::{Docs, Document, Feature, Layout, Need, Project, Role, STAGE, Template};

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
    let is_named = operand.is_some() || cx.names_feature()?;
    let feature =
        is_named.then(|| project.feature(cx, operand.as_deref(), Need::Read)).transpose()?;
    let layout = match &feature {
        Some(feature) => feature.whole_layout()?,
        None => project.layout_for_new()?.0,
    };
    let (role, name) = usual_document(layout, stem);
    let template = project.template_of(layout, role, &name)?;
    let template = template.ok_or_else(|| Error::no(missing(&project, layout, role, &name)))?;
    cx.warn_of_encoding(&template.content, &template.file);
    let mut keys = record! {
        "TEMPLATE_NAME" => template.file.file_stem().unwrap_or_default().to_string_lossy(),
        "TEMPLATE_FILE" => record::path(&template.file)?,
        "TEMPLATE_CONTENT" => template.content.to_str_lossy(),
    };
    if let Some(feature) = &feature {
        keys.extend(described(&project, feature, Docs::new(&project).available(feature)?, cx)?);
    }
    Ok(Reply::new(keys))
}

/// The role and the usual name of the document that `stem` means.
fn usual_document(layout: &Layout, stem: &str) -> (Option<Role>, String) {
    let pattern = Role::named(stem).and_then(|role| layout.patterns(role).first());
    let artifact = layout.artifacts.iter().find(|artifact| artifact.id == stem);
    let name = match (pattern, artifact) {
        (Some(pattern), _) if !pattern.inside.is_empty() => pattern.inside.to_owned(),
        (_, Some(artifact)) => artifact.generates.clone(),
        _ => format!("{stem}.md"),
    };
    (Role::named(stem).or(layout.role_of(&name)), name)
}

fn missing(project: &Project, layout: &Layout, role: Option<Role>, document: &str) -> String {
    let suffix = if layout.templates == Templates::Layered { "-template" } else { "" };
    let name = Template::name_for(layout, role, document);
    format!("no template {name}{suffix} in {}", project.templates_dir(layout).display())
}

fn create(project: &Project, feature: &Feature, stem: &str, cx: &mut Context) -> Result<Reply> {
    let (layout, docs) = (feature.whole_layout()?, Docs::new(project));
    let Document { name, path: file, role } = match Role::named(stem) {
        Some(role) => docs.with_role(feature, role)?.ok_or_else(|| layout.lacks(role))?,
        None => docs.named(feature, &usual_document(layout, stem).1)?,
    };
    if name.contains('*') {
        return Err(Error::bad(format!("{stem} is not one file, but {name}"))
            .hint("leave --create out to get its template"));
    }
    if CHECKLISTS_DIR.strip_prefix(stem).is_some_and(|rest| rest.len() <= 1) {
        cx.warn(format!("spec-tasks --checklists reads only {CHECKLISTS_DIR}/, so it will not see {name}; move the file there"));
    }
    // An empty file would pass for written with the layout's own tool, so none is made there.
    let may_be_empty = !layout.takes_any_file || !project.exists(feature)?;
    let target = cx.changes.lock_one(project.root.boundary().target(&file, feature.origin)?)?;
    let old = input::try_read(target.path())?;
    let mut created = false;
    if old.as_deref().is_none_or(encoding::is_blank) {
        let content = project.template_of(layout, role, &name)?.map(|template| template.content);
        // A project that has no templates at all misses none.
        if content.is_none() && input::is_dir(&project.templates_dir(layout))? {
            let outcome = if may_be_empty { "is empty" } else { "was not made" };
            cx.warn(format!("{}, so {name} {outcome}", missing(project, layout, role, &name)));
        }
        created = if content.is_some() { content != old } else { old.is_none() && may_be_empty };
        if created {
            cx.changes.replace(&target, content.unwrap_or_default());
        }
    }
    // The file is written last of all, but the reply tells of the time after.
    let mut available = docs.available(feature)?;
    if created && !available.contains(&name) {
        available.push(name);
        docs.sort(feature, &mut available)?;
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
