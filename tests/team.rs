//! Several agents on one task list: claims, and the conflicts that their ticks cause.

mod claims;
mod crowd;
mod mistakes;
mod resolve;
mod show;
mod stored;
mod wait;
mod workers;

use crate::manual::{app, between, read, replay};
use crate::util::Dir;

const TASKS: &str = "specs/001-maps/tasks.md";

/// Three tasks that may run at once, and one that comes after them.
const LIST: &str = "\
- [ ] T001 [P] Draw in src/draw.rs
- [ ] T002 [P] Zoom in src/zoom.rs
- [ ] T003 [P] Pan in src/pan.rs
- [ ] T004 Document it
";

/// A project without git that has this task list.
fn project(list: &str) -> Dir {
    let dir = Dir::project(&[".specify/keep"]);
    dir.write(TASKS, list);
    dir
}

/// A repository that has this task list, with a worktree `../NAME` on the branch NAME for each name.
fn worktrees(list: &str, names: &[&str]) -> Dir {
    let dir = project(list);
    dir.git_init();
    for name in names {
        dir.out(&format!("git worktree add -q -b {name} ../{name}"));
    }
    dir
}

/// `claims`, the text of a claims file, with all those of `agent` made in 2001.
fn aged(claims: &str, agent: &str) -> String {
    let mut file: serde_json::Value = serde_json::from_str(claims).unwrap();
    for claim in file["claims"].as_array_mut().unwrap() {
        if claim["agent"] == agent {
            claim["since"] = 1_000_000_000.into();
        }
    }
    file.to_string()
}

/// Makes the claims of the worktree `name`, and the last change to its list, as old as that.
fn age(dir: &Dir, name: &str) {
    let file = format!("../{name}/.spec-tools/claims.json");
    if dir.has(&file) {
        dir.write(&file, aged(&dir.read(&file), name));
    }
    dir.out(&format!("touch -t 200109090146 ../{name}/{TASKS}"));
}

/// The command in a line of advice.
fn command_in(advice: &str) -> &str {
    advice.split('`').nth(1).expect(advice)
}

fn driver(dir: &Dir) {
    dir.json("spec-setup git");
}

/// Makes this a repository that has its references in a reftable, unless git is too old for one.
fn reftable(dir: &Dir) -> bool {
    let run = dir.sh("git init -q -b main --ref-format=reftable .");
    if run.stderr.contains("unknown option") {
        return false;
    }
    run.exits(0);
    dir.out("git add -A && git commit -qm start");
    true
}

#[test]
fn the_guide_for_teams_runs() {
    let (dir, page) = (app(), read("docs/team.md"));
    dir.write(
        "specs/001-user-login/tasks.md",
        format!("{}\n", between(&page, "```markdown", "```")[0]),
    );
    let sessions = between(&page, "```console", "```");
    assert!(sessions.iter().map(|session| replay(&dir, session)).sum::<usize>() > 15);
}
