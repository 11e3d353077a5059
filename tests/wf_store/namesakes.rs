//! Two features with one name never share a workflow.

use super::places::as_released;
use crate::util::Dir;

#[test]
fn a_feature_of_another_package_is_refused() {
    let dir = Dir::project(&["a/specs/auth/spec.md", "b/specs/auth/spec.md", "specs/auth/spec.md"]);
    dir.json("spec-docs a/specs/auth | wf-state init --machine spec");
    for other in ["b/specs/auth", "specs/auth"] {
        for (command, status) in [
            ("init", 1),
            ("init --force", 1),
            ("transition plan -", 2),
            ("set K=v -", 2),
            ("status -", 2),
            ("drop -", 2),
        ] {
            dir.refuses(&format!("spec-docs {other} | wf-state {command}"), status, "a/specs/auth");
        }
    }
    dir.out("spec-docs b/specs/auth | wf-state init b-auth - --machine spec");
    dir.json("spec-docs b/specs/auth | wf-state transition plan - -w b-auth --need spec");
    assert_eq!(dir.out("spec-docs a/specs/auth | wf-state status - -r CURRENT_STATE"), "specify");
}

#[test]
fn a_feature_is_the_same_in_another_worktree_or_a_container() {
    let dir = Dir::project(&["specs/001-a/spec.md"]);
    dir.git_init().worktree("tree", "tree").out("git worktree add -q inner");
    dir.json("spec-docs | wf-state init");
    dir.out("spec-docs -C ../tree | wf-state status - && spec-docs -C inner | wf-state status -");
    dir.out("spec-docs -C ../tree | wf-state set -w 001-a && git worktree remove ../tree");
    dir.out("spec-docs | wf-state status - && spec-docs | wf-state set");
    dir.out(
        "mkdir specs/archive && mv specs/001-a specs/archive && spec-docs 1 | wf-state status -",
    );
}

#[test]
fn a_new_feature_does_not_inherit_from_an_archived_one() {
    const CREATE: &str = "spec-next-id add-login --create >/dev/null";
    const PIPED: &str = "spec-docs add-login | wf-state";
    for is_released in [false, true] {
        let dir = Dir::bare();
        dir.make(&["openspec/changes/archive/2020-01-01-add-login/proposal.md"]).git_init();
        dir.out(&format!("{CREATE} && {PIPED} init && {PIPED} transition research -"));
        if is_released {
            as_released(&dir, ".wf-state/add-login/state.json");
        }
        dir.json(&format!("{PIPED} status -"));
        dir.write("openspec/changes/add-login/proposal.md", "Why\n");
        dir.out("cd openspec/changes && mv add-login archive/$(date -u +%F)-add-login");
        dir.out(CREATE);
        dir.refuses(&format!("{PIPED} init"), 1, "is that of the feature now at");
        dir.refuses(&format!("{PIPED} transition plan -"), 2, "wf-state drop add-login");
        dir.out(&format!("wf-state drop add-login && {PIPED} init"));
        assert_eq!(dir.out(&format!("{PIPED} status - -r CURRENT_STATE")), "initialize");
    }
}
