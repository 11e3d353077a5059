//! Following the names that are there, repairing a collision, and git's less usual shapes.

use serde_json::json;

use crate::util::{Dir, warns};

pub fn records(names: &[&str]) -> Dir {
    let dir = Dir::project(&[]);
    names.iter().for_each(|name| _ = dir.make(&[&format!("d/{name}")]));
    dir
}

#[test]
fn a_new_file_follows_the_names_that_are_there() {
    for (names, extension, expected) in [
        (&["ADR-001-a.md", "ADR-002-b.md", "0000-template.md"][..], "md", "ADR-003-x"),
        (&["V9__a.sql", "V2.1__b.sql", "R__views.sql"], "sql", "V10__x"),
        (&["0001_a.py", "__init__.py", "images/2024-team.png"], "py", "0002_x"),
        (&["001_a.sql", "20990301101559_b.sql"], "sql", "20990301101600_x"),
        (&["m20990301_060000_a.rs", "m20990301_061000_b.rs"], "rs", "m20990301_061001_x"),
        (&["001.do.a.sql", "002.do.add-users.sql"], "sql", "003-x"),
        (&["001-a.md", "2026-03-01-notes.md", "s3-setup.md"], "md", "002-x"),
        (&["README.md", "template.md"], "md", "001-x"),
    ] {
        let line = format!("spec-next-id x --create --dir d --ext {extension} -r FEATURE_ID");
        assert_eq!(records(names).out(&line), expected);
    }
    let dir = records(&["20200301101500_a.sql"]);
    let [first, second] =
        [0; 2].map(|_| dir.out("spec-next-id x --create --dir d --ext sql -r FEATURE_ID"));
    assert!(first.len() == 16 && first.as_str() > "2025" && second > first, "{first} {second}");
    assert!(warns(
        &records(&["s3-setup.md"]).json("spec-next-id x --dir d --ext md"),
        "no numbering"
    ));
}

#[test]
fn duplicates_are_found_in_every_scheme() {
    for (names, number) in [
        (&["V2__a.sql", "V2__b.sql"][..], Some("2")),
        (&["ADR-002-a.sql", "adr-2-b.sql", "ADR-02-c.sql"], Some("002")),
        (&["20260301101500_a.sql", "20260301101500_b.sql"], Some("20260301101500")),
        (&["001.do.a.sql", "002.do.b.sql", "002.undo.b.sql", "002.do.c.sql"], Some("002")),
        (&["001.a.sql", "002.b.sql", "002.c.sql"], Some("002")),
        (&["001.do.a.sql", "002.do.b.sql", "002.undo.b.sql"], None),
        (&["001.up.sql", "002.up.sql", "002.down.sql"], None),
        (&["001.up.sql", "001.down.sql"], None),
        (&["001_a.sql", "002_b.up.sql", "002_b.down.sql"], None),
        (&["V2__a.sql", "V2.1__b.sql", "U2__a.sql"], None),
        (&["2026-03-01-a.sql", "2026-03-01-b.sql", "s3-a.sql", "s3-b.sql"], None),
        (&["0001_a.sql", "__pycache__/0001_a.cpython-312.pyc", "0001-diagram.png"], None),
    ] {
        for flags in ["--ext sql", ""] {
            let run = records(names).sh(&format!("spec-next-id --duplicates --dir d {flags}"));
            let record = run.exits(number.is_some().into()).json();
            assert_eq!(
                record["DUPLICATES"][0]["FEATURE_NUM"].as_str(),
                number,
                "{names:?} {flags}"
            );
        }
    }
}

#[test]
fn a_template_is_filled_in() {
    let dir = records(&["ADR-007-a.md"]);
    dir.write("t.md", "# {{number}}: {{title}}\n{{date}} {{other}}\n");
    let create = "spec-next-id --create --dir d --ext md --from t.md --fill";
    dir.json(&format!(
        "spec-slug Use Postgres, not files | {create} && {create} use-queues >/dev/null"
    ));
    let text = dir.read("d/ADR-008-use-postgres-not.md");
    assert!(
        text.starts_with("# 008: Use Postgres, not files\n20") && text.ends_with(" {{other}}\n")
    );
    assert!(dir.read("d/ADR-009-use-queues.md").starts_with("# 009: Use queues\n"));
}

#[test]
fn files_are_numbered_inside_the_piped_feature() {
    let dir = Dir::project(&["specs/001-a/reports/001-x.md", "specs/002-b/"]);
    let create = "spec-docs 1 | spec-next-id topic - --create --ext md --in-feature";
    assert_eq!(
        dir.out(&format!("{create} reports -r FILES")),
        dir.path("specs/001-a/reports/002-topic.md")
    );
    let record = dir.json(&format!("{create} reports --pick FEATURE_ID,NUMBER,NAME"));
    assert_eq!(record, json!({"FEATURE_ID": "001-a", "NUMBER": "003", "NAME": "003-topic"}));
    dir.refuses("spec-next-id topic --create --ext md --in-feature ../x", 2, "inside the feature");
}

#[test]
fn renumbering_repairs_a_collision() {
    let dir = Dir::project(&["specs/002-api-keys/", "specs/005-z/"]);
    dir.write("specs/002-api/spec.md", "Branch `002-api`, after 002-api-keys\r\n");
    dir.write("specs/002-api/contracts/a.md", "specs/002-api/spec.md")
        .write("specs/002-api/a.txt", "002-api");
    dir.json("spec-docs 002-api --select");
    dir.refuses("spec-next-id --renumber 2", 2, "several features");
    dir.refuses("spec-next-id --renumber 002-api -r TYPO", 1, "no key");
    let tried = dir.json("spec-next-id --renumber 002-api --dry-run");
    assert!(
        tried["FEATURE_ID"] == "006-api" && warns(&tried, "in: specs/006-api/a.txt"),
        "{tried}"
    );
    let record = dir.json("spec-next-id --renumber 002-api");
    assert_eq!(
        ["FEATURE_NUM", "FEATURE_ID", "OLD_FEATURE_ID"].map(|key| &record[key]),
        ["006", "006-api", "002-api"]
    );
    assert_eq!(dir.read("specs/006-api/spec.md"), "Branch `006-api`, after 002-api-keys\r\n");
    assert_eq!(
        [dir.read("specs/006-api/contracts/a.md"), dir.read("specs/006-api/a.txt")],
        ["specs/006-api/spec.md", "002-api"]
    );
    assert_eq!(dir.out("spec-docs -r FEATURE_ID && find . -name '.spec-tools-tmp*'"), "006-api");
    dir.json("spec-next-id --duplicates");

    let dir = records(&["V2__a.up.sql", "V2__b.up.sql", "V2__b.down.sql"]);
    dir.write("d/V2__b.md", "# V2__b\n")
        .json("spec-next-id --renumber V2__b --dir d --ext up.sql,down.sql,md");
    assert_eq!(
        dir.out("ls d && cat d/*.md"),
        "V2__a.up.sql\nV3__b.down.sql\nV3__b.md\nV3__b.up.sql\n# V3__b"
    );

    for extension in ["sql", "up.sql"] {
        let dir = records(&["01_a.up.sql", "01_b.up.sql", "01_b.down.sql"]);
        dir.json(&format!("spec-next-id --renumber 01_b --dir d --ext {extension} --width 2"));
        assert_eq!(dir.out("ls d"), "01_a.up.sql\n02_b.down.sql\n02_b.up.sql");
    }
}

#[test]
fn worktrees_of_submodules_and_separate_git_directories_share_their_numbers() {
    let commit = "git commit -q --allow-empty -m start";
    for (setup, main) in [
        (format!("git init -q --separate-git-dir ../meta && {commit}"), "."),
        (
            format!(
                "git init -q ../lib && (cd ../lib && {commit}) && git init -q && git -c protocol.file.allow=always submodule -q add ../lib"
            ),
            "lib",
        ),
    ] {
        let dir = Dir::bare();
        dir.out(&format!("{setup} && git -C {main} worktree add -q \"$HOME/linked\""));
        let create = "spec-next-id x --create --git -r FEATURE_NUM";
        assert_eq!(
            dir.out(&format!("{create} -C {main} && {create} -C ../linked && {create} -C {main}")),
            "001\n002\n003"
        );
        dir.json(&format!(
            "wf-state init w -C {main} >/dev/null && wf-state status -w w -C ../linked"
        ));
    }
}

#[test]
fn a_partial_clone_warns_of_what_it_lacks() {
    let dir = Dir::project(&["specs/001-a/spec.md"]);
    dir.git_init().out("git config uploadpack.allowFilter true && git checkout -q -b other");
    dir.make(&["specs/007-b/spec.md"])
        .out("git add -A && git commit -qm b && git checkout -q main");
    dir.out("git clone -q --filter=tree:0 \"file://$PWD\" ../partial");
    dir.out("git clone -q --filter=blob:none \"file://$PWD\" ../blobless");
    // Where the system's git is not the first on the path, it is often older.
    for path in ["$PATH", "/usr/bin:$PATH"] {
        let next = |clone| dir.json(&format!("PATH={path} spec-next-id --git -C ../{clone}"));
        assert!(warns(&next("partial"), "partial clone"));
        let whole = next("blobless");
        assert!(whole["FEATURE_NUM"] == "008" && whole["WARNINGS"].is_null(), "{whole}");
    }
    assert_eq!(dir.out("spec-next-id --git -r FEATURE_NUM"), "008");
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_processes_is_an_error() {
    let dir = Dir::project(&[]);
    dir.git_init();
    // Starting git may fail, and so may starting the thread that feeds it.
    if crate::util::installed("strace") {
        for nth in 1..=7 {
            let line = format!(
                "strace -o /dev/null -e inject=clone,clone3:error=EAGAIN:when={nth} spec-next-id --git"
            );
            let run = dir.sh(&line).exits(2);
            assert!(run.stderr.lines().count() == 1 && run.stderr.contains("git"), "{}", run.dump);
        }
    }
}

#[test]
fn a_number_is_not_carried_to_a_feature_that_only_starts_with_it() {
    let dir = Dir::project(&["specs/1000-b/"]);
    assert!(
        dir.json(r#"echo '{"FEATURE_NUM":"100"}' | spec-docs 1000-b -"#)["FEATURE_NUM"].is_null()
    );
}

#[test]
fn renumbering_a_bare_number_leaves_other_figures_alone() {
    let dir = Dir::project(&["specs/7-other/spec.md"]);
    dir.write("specs/7/spec.md", "Retry 7 times; see specs/7/plan.md.\n");
    dir.json("spec-next-id --renumber specs/7");
    assert_eq!(dir.read("specs/008/spec.md"), "Retry 7 times; see specs/008/plan.md.\n");
}

#[test]
fn renumbering_keeps_a_dot_in_the_slug() {
    let dir = records(&["001-a.md", "001-use-node.js.md"]);
    dir.json("spec-next-id --renumber 001-use-node.js.md --dir d --ext md");
    assert!(dir.has("d/002-use-node.js.md") && !dir.has("d/001-use-node.js.md"));
}

#[test]
fn a_widely_padded_number_is_no_date() {
    let dir = records(&["00000001_a.sql", "00000002_b.sql"]);
    dir.json("spec-next-id c --create --dir d --ext sql");
    assert!(dir.has("d/00000003_c.sql"));
}

#[test]
fn git_tells_containers_as_the_disk_does() {
    let dir = Dir::project(&["specs/001-a/spec.md", "specs/2025-q1/login/spec.md"]);
    dir.git_init();
    assert_eq!(dir.out("spec-next-id --git -r FEATURE_NUM"), "002");
}

#[test]
fn a_stray_operand_is_refused_in_the_terms_of_the_command() {
    records(&[]).refuses("spec-next-id --duplicates d", 2, "name a directory with --dir");
}

#[test]
fn a_short_date_is_no_number_but_may_still_be_asked_for() {
    let dir = Dir::project(&["specs/001-a/", "specs/260701-b/", "specs/2026-Q3-c/"]);
    assert_eq!(dir.out("spec-next-id -r FEATURE_NUM"), "002");
    assert_eq!(dir.out("spec-docs 260701 -r FEATURE_ID"), "260701-b");
    assert_eq!(dir.out("spec-next-id d --number 250112 --create -r FEATURE_ID"), "250112-d");
}

#[test]
fn a_slug_may_follow_a_dot() {
    let renumber = |name| format!("spec-next-id --dir d --ext sql --renumber {name}");
    for (names, typed, after) in [
        (
            &["001.do.a.sql", "002.do.b.sql", "002.undo.b.sql", "002.do.c.sql"][..],
            "002.do.b",
            "001.do.a.sql 002.do.c.sql 003.do.b.sql 003.undo.b.sql",
        ),
        (
            &["001.a.sql", "002.b-b.sql", "002.c.sql"],
            "002.b-b.sql",
            "001.a.sql 002.c.sql 003.b-b.sql",
        ),
    ] {
        let dir = records(names);
        dir.refuses(&renumber("002"), 1, "name one");
        dir.json(&renumber(typed));
        assert_eq!(dir.out("ls d | xargs"), after);
    }
    records(&["001_a.sql", "002.up.sql", "002.down.sql"])
        .json("spec-next-id --dir d --ext up.sql,down.sql --duplicates");
    records(&["002.b.sql", "002.c.sql"]).refuses(&renumber("002.b"), 1, "belong together");
}
