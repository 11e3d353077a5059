//! `spec-root`: find the project root.

mod args;

use base::{Error, Result, record};
use frame::{Args, Context, Reply, key};
use project::{Project, Root, USUAL_MARKERS};

const SPECS_DIR: &str = "SPECS_DIR";

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    cx.read_record(options.dash)?;
    let mut markers: Vec<_> = options.markers.iter().map(String::as_str).collect();
    if markers.is_empty() {
        markers.extend(USUAL_MARKERS);
    }
    let root = Root::find_marked(cx, &markers)?;
    if options.require_marker && root.marker.is_none() {
        return Err(Error::no(format!(
            "no {} marks a project at {}",
            markers.join(" or "),
            root.dir.display()
        )));
    }
    let project = Project::at(root, cx)?;
    let mut keys = record! {
        key::REPO_ROOT => record::path(&project.root.dir)?,
        "ROOT_MARKER" => project.root.marker.as_deref(),
        key::HAS_GIT => project.root.has_git(),
    };
    match project.specs() {
        Ok(specs) => keys.extend(
            record! { SPECS_DIR => record::path(specs)?, key::LAYOUT => project.layout.name },
        ),
        Err(error) if cx.wants_key(SPECS_DIR) || cx.wants_key(key::LAYOUT) => return Err(error),
        // The root is certain even where two layouts are not.
        Err(_) => {}
    }
    Ok(Reply::new(keys))
}
