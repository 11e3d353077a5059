//! `spec-stack`: read the technology out of a plan.

mod args;
mod entry;
mod label;
mod list;
mod render;
mod stack;
mod value;

use std::path::Path;

use shared::project::{self, Need, Project, Reach, Role};
use shared::{Args, Context, Error, Record, Reply, Result, input, key, record, text};

use stack::Stack;

const RECENT_FEATURES: usize = 3;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    let (file, context) = match options.from {
        Some(path) if input::is_dash(&path) => (None, Record::new()),
        Some(path) => (Some(project::absolute(&path)?), Record::new()),
        None => {
            let feature = project.feature(cx, options.feature.or(piped).as_deref(), Need::Read)?;
            (Some(project.document(&feature.dir, Role::Plan)), project.feature_keys(&feature)?)
        }
    };
    let plan = file.as_deref().map_or_else(|| cx.stdin_text(), input::read_document)?;
    let source = file.as_deref().unwrap_or(Path::new(input::STDIN));
    let stack = Stack::of(&plan);
    cx.warn_of_encoding(&plan, source);
    cx.warn_of(&stack.doubts, source);
    if !stack.has_fields {
        cx.warn(format!(
            "{} has none of the fields, such as **Language/Version**",
            source.display()
        ));
    }

    let mut keys = record! {
        "LANGUAGE_VERSION" => stack.language.as_deref(),
        "DEPENDENCIES" => stack.dependencies.clone(),
        "FRAMEWORK" => stack.dependencies.first().cloned(),
        "DATABASE" => stack.database.as_deref(),
        "PROJECT_TYPE" => stack.project_type.as_deref(),
        "TESTING" => stack.testing.as_deref(),
        "PLATFORM" => stack.platform.as_deref(),
    };
    if cx.wants_text() {
        return Ok(Reply::document(text::fields(&keys).into_bytes()));
    }
    if cx.wants_key(key::MARKDOWN) {
        let relative = file.as_deref().map(|file| project.relative(file).to_string_lossy());
        let recent = recent(&project, source, &stack, cx)?;
        keys.insert(
            key::MARKDOWN.into(),
            render::markdown(&stack, relative.as_deref(), &recent).into(),
        );
    }
    keys.extend(context);
    Ok(Reply::new(keys))
}

/// The last features that have a plan, with what each uses. `stack` is that of the plan `known`.
fn recent(
    project: &Project,
    known: &Path,
    stack: &Stack,
    cx: &mut Context,
) -> Result<Vec<(String, String)>> {
    let mut recent = vec![];
    for feature in project.listing(Reach::OutsideContainers)?.features.iter().rev() {
        let file = project.document(&project.specs()?.join(&feature.path), Role::Plan);
        let summary = if file == known {
            Some(render::summary(stack))
        } else {
            let plan =
                input::try_read_text(&file).inspect_err(|error: &Error| cx.warn(error.to_string()));
            plan.ok().flatten().map(|plan| render::summary(&Stack::of(&plan)))
        };
        recent.extend(summary.map(|summary| (feature.id().into_owned(), summary)));
        if recent.len() == RECENT_FEATURES {
            break;
        }
    }
    Ok(recent)
}
