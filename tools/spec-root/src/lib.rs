//! `spec-root`: find the project root.

mod args;

use shared::project::{Project, Root};
use shared::{Args, Context, Error, Reply, Result, record};

/// Runs the tool on the arguments of this process.
pub fn main() -> std::process::ExitCode {
    args::TOOL.main(run)
}

fn run(args: Args, cx: &mut Context) -> Result<Reply> {
    let options = args::parse(args)?;
    cx.read_record(options.dash)?;
    let root = Root::find_marked(cx, &options.markers)?;
    if options.require_marker && root.marker.is_none() {
        let markers = if options.markers.is_empty() {
            ".specify or .git".into()
        } else {
            options.markers.join(" or ")
        };
        return Err(Error::no(format!("no {markers} marks a project at {}", root.dir.display())));
    }
    let Project { root, specs, .. } = Project::at(root, cx)?;
    Ok(Reply::new(record! {
        "REPO_ROOT" => record::path(&root.dir)?,
        "ROOT_MARKER" => root.marker.as_deref(),
        "HAS_GIT" => root.has_git(),
        "SPECS_DIR" => record::path(&specs)?,
    }))
}
