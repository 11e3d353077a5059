//! `spec-stack`: read the technology out of a plan.
//!
//! `entry` gathers each field from its `line`s, by what their `label`s mean. `stack` chooses among
//! the entries; `value` turns one into a text, and `list` into the `name`s of dependencies.
//! `history` and `render` then write `MARKDOWN`.

mod args;
mod entry;
mod history;
mod label;
mod line;
mod list;
mod name;
mod render;
mod stack;
mod value;

use std::path::Path;

use base::{Record, Result, record, text};
use frame::{Args, Context, Reply, input, key};
use project::{Need, Project, Role};

use render::Plan;
use stack::Stack;

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    let piped = cx.read_name(options.dash)?;
    let project = Project::open(cx)?;
    let (file, feature) = match options.from {
        Some(path) if input::is_dash(&path) => (None, None),
        Some(path) => (Some(frame::paths::absolute(&path)?), None),
        None => {
            let feature = project.feature(cx, options.feature.or(piped).as_deref(), Need::Read)?;
            let no_plan =
                || base::Error::no("this layout has no plans").hint("name a file with --from");
            (Some(project.document(&feature, Role::Plan).ok_or_else(no_plan)?), Some(feature))
        }
    };
    let context = feature.as_ref().map_or(Ok(Record::new()), |f| project.feature_keys(f))?;
    let plan = file.as_deref().map_or_else(|| cx.stdin_text(), input::read_document)?;
    let source = file.as_deref().unwrap_or(Path::new(input::STDIN));
    let stack = Stack::of(&plan).map_err(|e| e.at(source.display()))?;
    cx.warn_of_encoding(&plan, source);
    cx.warn_of(&stack.warnings, source);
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
        let plan = Plan {
            feature: feature.map(|feature| feature.id()),
            path: file.as_deref().map(|file| project.relative(file).to_string_lossy().into_owned()),
            stack,
        };
        keys.insert(key::MARKDOWN.into(), history::markdown(&project, &plan, source, cx)?.into());
    }
    keys.extend(context);
    Ok(Reply::new(keys))
}
