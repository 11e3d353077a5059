mod migrations;
mod schemes;

use std::collections::BTreeSet;

use serde_json::json;

use crate::util::{Dir, Run, bin_dir, warns};

fn numbers(runs: Vec<Run>) -> BTreeSet<String> {
    runs.into_iter()
        .map(|run| run.exits(0).json()["FEATURE_NUM"].as_str().unwrap().to_owned())
        .collect()
}

fn padded(range: std::ops::RangeInclusive<u32>) -> BTreeSet<String> {
    range.map(|number| format!("{number:03}")).collect()
}

#[test]
fn the_next_number_follows_the_highest() {
    for (entries, next) in [
        ("", "001"),
        ("008-a/ 009-b/", "010"),
        ("999-a/", "1000"),
        ("1000-a/ 999-b/", "1001"),
        ("00007-a/", "00008"),
        ("7/", "008"),
        ("003-a/ archive/009-old/", "010"),
        ("a/b/c/009-old/ a/b/c/d/020-deep/", "010"),
        ("003-a/050-part/ .old/060-x/", "004"),
        ("003-a/ 2026-03-01-notes/ 20260301-142500-x/", "004"),
        ("002-/", "003"),
        ("006-2-1/", "007"),
        ("620_topic/", "621"),
        ("001-a/ README.md 007-notes.md", "002"),
        ("001-a/ cleanup/plan.md cleanup/050-part/", "002"),
    ] {
        let dir = Dir::project(&[]);
        entries.split_whitespace().for_each(|entry| _ = dir.make(&[&format!("specs/{entry}")]));
        assert_eq!(
            dir.json("spec-next-id"),
            json!({"FEATURE_NUM": next, "REPO_ROOT": dir.path("")}),
            "{entries}"
        );
    }
    Dir::project(&["specs/9999999-a/"]).refuses("spec-next-id b --create", 2, "no number is left");
}

#[test]
fn creating_starts_the_spec_and_selects_the_feature() {
    let dir = Dir::project(&["specs/999-a/"]);
    dir.write(".specify/templates/spec-template.md", "# Spec\n")
        .write(".specify/feature.json", r#"{"mine":1}"#);
    let before = dir.snapshot();
    let mut shown = dir.json("echo chat | spec-next-id --dry-run");
    assert!(before == dir.snapshot());
    shown["CREATED"] = json!(true);
    assert_eq!(dir.json("spec-next-id chat --create"), shown);
    assert_eq!(shown["SPEC_FILE"], dir.path("specs/1000-chat/spec.md"));
    assert_eq!(dir.read("specs/1000-chat/spec.md"), "# Spec\n");
    dir.out("spec-next-id b --create --no-select && SPECIFY_FEATURE_NO_PERSIST=true spec-next-id c --create");
    dir.json("spec-next-id d --create --dir other");
    assert!(dir.has("other/001-d") && !dir.has("other/001-d/spec.md"));
    assert_eq!(
        dir.read(".specify/feature.json"),
        r#"{"mine":1,"feature_directory":"specs/1000-chat"}"#
    );
    assert_eq!(dir.out("spec-docs 1000 -r FEATURE_ID"), "1000-chat");
}

#[test]
fn sixty_four_concurrent_creates_get_sixty_four_numbers() {
    let dir = Dir::project(&[]);
    assert_eq!(
        numbers(dir.race((0..64).map(|i| format!("spec-next-id f{i} --create")))),
        padded(1..=64)
    );
    assert_eq!(
        numbers(dir.race((0..8).map(|_| "spec-next-id f --create --timestamp".into()))).len(),
        8
    );
}

#[test]
fn a_slug_must_be_one_plain_name() {
    let dir = Dir::project(&["specs/2025-a/"]);
    for slug in ["a/b", "'a b'", ".a", "''", "a b"] {
        dir.refuses(&format!("spec-next-id --create {slug}"), 2, "spec-slug");
    }
    dir.refuses(&format!("spec-next-id --create {}", "a".repeat(255)), 2, "longer than 255");
    dir.refuses("spec-next-id --create 03-01-notes", 2, "would read as a date");
}

#[test]
fn the_number_can_be_chosen_or_replaced() {
    let dir = Dir::project(&["specs/archive/005-a/"]);
    assert_eq!(dir.out("spec-next-id b --create --number 2 --separator _ -r FEATURE_ID"), "002_b");
    dir.refuses("spec-next-id c --create --number 005", 1, "taken by 005-a");
    assert_eq!(dir.out("spec-next-id c --create --prefix ABC-42 -r FEATURE_ID"), "ABC-42-c");
    dir.refuses("spec-next-id c --create --prefix ABC-42", 1, "already exists");
    for key in ["feature_numbering", "branch_numbering"] {
        dir.write(".specify/init-options.json", format!(r#"{{"{key}":"timestamp"}}"#));
        let times = dir.out("date -u +%Y%m%d-%H%M%S && TZ=Asia/Tokyo spec-next-id -r FEATURE_NUM && date -u +%Y%m%d-%H%M%S");
        assert!(times.lines().is_sorted(), "{times}");
    }
    assert_eq!(dir.out("spec-next-id --no-timestamp -r FEATURE_NUM"), "006");
}

#[test]
fn files_are_numbered_with_ext() {
    let dir = Dir::project(&[
        "docs/adr/0007-x.md",
        "docs/adr/README.md",
        "db/12_a.up.sql",
        "db/12_a.down.sql",
        "blank.md",
    ]);
    assert!(warns(&dir.json("spec-next-id --dir docs/adr"), "--ext"));
    let record =
        dir.json("spec-next-id use-postgres --create --dir docs/adr --ext md --from blank.md");
    assert_eq!(record["FILES"], json!([dir.path("docs/adr/0008-use-postgres.md")]));
    assert_eq!(dir.read("docs/adr/0008-use-postgres.md"), "text\n");
    let record = dir.json("spec-next-id b --create --dir db --ext up.sql,.down.sql --separator _");
    assert_eq!(
        record["FILES"],
        json!([dir.path("db/013_b.up.sql"), dir.path("db/013_b.down.sql")])
    );
    assert!(dir.read("db/013_b.down.sql").is_empty() && !dir.has(".specify/feature.json"));
    assert_eq!(dir.json("spec-next-id --duplicates --dir db --ext sql")["DUPLICATES"], json!([]));
}

#[test]
fn duplicates_are_a_check() {
    let dir = Dir::project(&["specs/001-a/", "specs/1-b/", "specs/002-c/", "specs/archive/002-c/"]);
    let record = dir.sh("spec-next-id --duplicates").exits(1).json();
    assert_eq!(record["DUPLICATES"], json!([{"FEATURE_NUM": "001", "NAMES": ["001-a", "1-b"]}]));
    dir.make(&["adr/001-v1.2-a.md", "adr/001-v1.3-b.md"])
        .sh("spec-next-id --duplicates --dir adr --ext md")
        .exits(1);
    dir.refuses("spec-next-id d --create --prefix 002", 1, "taken by 002-c");
    assert!(warns(&dir.json("spec-next-id --duplicates --dir typo"), "nothing was checked"));
    assert!(warns(&dir.json("cd specs && spec-next-id --dir archive"), "relative to the root"));
}

const COMMIT: &str = "git add -A && git commit -q -m more";

#[test]
fn git_counts_branches_and_worktrees() {
    let dir = Dir::project(&["specs/001-a/spec.md"]);
    dir.git_init().out("git switch -q -c other");
    dir.make(&[
        "specs/004-x/spec.md",
        "specs/plain/spec.md",
        "specs/plain/090-part/x",
        "specs/080-file.md",
    ]);
    dir.out(&format!("{COMMIT} && git switch -q main && git branch 5120-fix-cache"));
    let next = || dir.out("spec-next-id --git -r FEATURE_NUM");
    assert_eq!(next(), "005");
    dir.out("git worktree add -q ../sibling && mkdir ../sibling/specs/005-y");
    assert_eq!(next(), "006");
    dir.make(&["specs/archive/old/010-z/spec.md"]);
    dir.out(&format!("git switch -q --detach && {COMMIT} && git update-ref refs/remotes/origin/z HEAD && git switch -q --detach main && git gc -q"));
    assert_eq!(next(), "011");
    dir.refuses("spec-next-id b --create --git --number 4", 1, "004-x");
    dir.make(&["specs/004-mine/"]).sh("spec-next-id --duplicates --git").exits(1);
    dir.write(".specify/spec-tools.json", r#"{"git":true}"#).out("rm -r ../sibling");
    assert_eq!(
        dir.out(
            "GIT_DIR=/nowhere spec-next-id -r FEATURE_NUM && spec-next-id --no-git -r FEATURE_NUM"
        ),
        "011\n005"
    );
}

#[test]
fn git_counts_only_this_project_of_a_monorepo() {
    let dir = Dir::bare();
    dir.make(&["my web/.specify/keep"]).git_init().out("git switch -q -c other");
    dir.make(&["my web/specs/002-a/spec.md", "api/specs/030-b/spec.md", "specs/040-c/spec.md"])
        .out(&format!("{COMMIT} && git switch -q main"));
    assert_eq!(dir.out("spec-next-id -C 'my web' --git -r FEATURE_NUM"), "003");
}

#[test]
fn git_needs_git_and_a_repository_but_no_commit() {
    let dir = Dir::project(&["specs/001-a/"]);
    dir.refuses("spec-next-id --git", 2, "not in a git work tree");
    assert_eq!(dir.out("git init -q -b main && spec-next-id --git -r FEATURE_NUM"), "002");
    dir.refuses(
        &format!("PATH='{}' spec-next-id b --git --create", bin_dir().display()),
        2,
        "install git",
    );
}

#[test]
fn two_worktrees_never_share_a_number() {
    let dir = Dir::project(&[".specify/keep"]);
    dir.git_init().out("git worktree add -q ../sibling");
    let lines = (0..20)
        .map(|i| format!("spec-next-id f{i} --git --create -C {}", [".", "../sibling"][i % 2]));
    assert_eq!(numbers(dir.race(lines)), padded(1..=20));
}
