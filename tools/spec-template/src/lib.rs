//! `spec-template`: resolve a template, start a document from it.

mod args;

use bstr::ByteSlice;
use shared::project::{Docs, Feature, Need, Project};
use shared::{Args, Context, Error, Record, Reply, Result, input, record};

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
    let template = project.template(stem)?.ok_or_else(|| Error::no(missing(&project, stem)))?;
    cx.doubt_encoding(&template.content, &template.file);
    let mut keys = record! {
        "TEMPLATE_NAME" => template.file.file_stem().unwrap_or_default().to_string_lossy(),
        "TEMPLATE_FILE" => record::path(&template.file)?,
        "TEMPLATE_CONTENT" => template.content.to_str_lossy(),
    };
    if operand.is_some() || cx.names_feature()? {
        let feature = project.feature(cx, operand.as_deref(), Need::Read)?;
        keys.extend(described(&project, &feature, Docs::available(&feature.dir)?, cx)?);
    }
    Ok(Reply::new(keys))
}

fn missing(project: &Project, stem: &str) -> String {
    format!("no template {stem}-template in {}", project.specify_dir().display())
}

fn create(project: &Project, feature: &Feature, stem: &str, cx: &mut Context) -> Result<Reply> {
    let name = format!("{stem}.md");
    let file = feature.dir.join(&name);
    let target = project.root.boundary().target(&file, feature.origin)?;
    cx.changes.lock_files([&*target])?;
    let old = input::try_read(&target)?;
    let mut created = false;
    if old.as_deref().is_none_or(input::is_blank) {
        let content = project.template(stem)?.map(|template| template.content);
        if content.is_none() {
            cx.warn(format!("{}, so {name} is empty", missing(project, stem)));
        }
        created = old.is_none() || content.is_some() && content != old;
        if created {
            cx.changes.replace(target, content.unwrap_or_default());
        }
    }
    // The file is written last of all, but the reply tells of the time after.
    let mut available = Docs::available(&feature.dir)?;
    if !available.contains(&name) {
        available.push(name);
        Docs::sort(&mut available);
    }
    let mut keys = record! { "FILE" => record::path(&file)?, "CREATED" => created };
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
    keys.extend(docs.progress(cx, &feature.dir, available)?);
    Ok(keys)
}
