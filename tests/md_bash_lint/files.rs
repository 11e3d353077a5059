//! Which files are read and written, what is printed of them, and how much is too much.

use serde_json::{Value, json};

use super::fenced;
use crate::util::{Dir, Run, column, pick, utf16};

#[test]
fn a_fix_that_fails_changes_no_file() {
    let dir = Dir::project(&[]);
    dir.write("a/p.md", fenced("a\nb")).write("b/p.md", fenced("a\nb"));
    dir.refuses("md-bash-lint --fix a b -r TYPO", 1, "TYPO");
    let before = dir.write("c.md", utf16("# C")).snapshot();
    let run = dir.sh("md-bash-lint --fix . -r FIXED_FILE_COUNT").exits(2);
    assert_eq!(run.stdout, "0\n");
    assert!(dir.snapshot() == before);
}

#[test]
fn a_bad_file_is_named_and_the_rest_are_linted() {
    let dir = Dir::project(&[]);
    dir.write("a.md", utf16("# A")).write("b.md", fenced("a\nb"));
    let run = dir.sh("md-bash-lint .").exits(2);
    assert!(run.stderr.contains("a.md: the text is UTF-16"), "{}", run.dump);
    let record: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(column(&record["FINDINGS"], "FILE"), json!([dir.path("b.md")]));
    dir.refuses("md-bash-lint a.md", 2, "UTF-16");

    let line =
        "rm a.md; mkdir shut; chmod 0 shut; md-bash-lint --text .; s=$?; rmdir shut; exit $s";
    let run = dir.unprivileged("md-bash-lint", line).exits(2);
    assert!(run.stderr.contains("shut") && run.stdout.contains("b.md:1:"), "{}", run.dump);
}

#[test]
fn a_failed_check_says_why() {
    let dir = Dir::project(&[]);
    let run = dir.write("p.md", fenced("a\nb") + &fenced("cd a\nb\nc")).sh("md-bash-lint p.md");
    let reason = "2 findings, starting at p.md:1 (multiline); --fix mends 1";
    assert_eq!(run.json()["FAILED_CHECK"], reason);
    assert!(run.exits(1).stderr.contains(reason));
}

#[test]
fn text_holds_no_escape_codes() {
    let dir = Dir::project(&[]);
    dir.write("s.json", "{}").write("\x1b[2J.md", fenced("\x1b[2J x\nb"));
    for flags in ["--allow s.json", "--list"] {
        let run = dir.sh(&format!("md-bash-lint --text {flags} ."));
        assert!(run.stdout.contains("[2J x"), "{}", run.dump);
        assert!(!(run.stdout + &run.stderr).contains('\x1b'));
    }
}

#[test]
fn walks_skip_other_peoples_files_and_read_templates() {
    let dir = Dir::project(&["env/pyvenv.cfg"]);
    dir.git_init();
    dir.write(".gitignore", "vendor/*\n!vendor/ours\n/.claude/*\nout/\n");
    dir.write("cache/.gitignore", "*\n").write(".git/info/exclude", "mine\n");
    let read = ["CLAUDE.md.template", "src/a.mdc", "vendor/ours/a.md"];
    let skipped = [
        ".claude/commands/a.md",
        ".venv/a.md",
        "a.md.bak",
        "cache/a.md",
        "env/a.md",
        "mine/a.md",
        "src/out/a.md",
        "vendor/lib/a.md",
    ];
    for file in read.iter().chain(&skipped) {
        dir.write(file, fenced("a\nb"));
    }
    assert_eq!(dir.out("md-bash-lint --list src -r FILE_COUNT"), "1");
    assert_eq!(dir.out("md-bash-lint --list .claude cache env src/out -r FILE_COUNT"), "4");
    dir.out("git add -f src/out/a.md");
    dir.json("md-bash-lint --fix .");
    assert!(read.iter().all(|file| dir.read(file) != fenced("a\nb")));
    assert!(skipped.iter().all(|file| dir.read(file) == fenced("a\nb")));
}

/// Checks that a walk of `top`, and git, both take just the `expected` files.
#[track_caller]
fn walks_like_git(dir: &Dir, top: &str, expected: &str) {
    let run = |line: &str| dir.out(&format!("cd {top} && {line}"));
    assert_eq!(run("git ls-files --others --exclude-standard '*.md'"), expected, "git");
    assert_eq!(run("md-bash-lint --list --text . | cut -d: -f1 | cut -c3-"), expected);
}

#[test]
fn a_linked_worktree_shares_the_repositorys_excludes() {
    let dir = Dir::project(&[]);
    dir.git_init().worktree("second", "b").write(".git/info/exclude", "/a.md\n");
    dir.write("../second/a.md", fenced("a\nb")).write("../second/b.md", fenced("a\nb"));
    walks_like_git(&dir, "../second", "b.md");
    // The walk also meets it from outside any repository.
    dir.json("cd .. && md-bash-lint --fix .");
    assert!(dir.read("../second/a.md") == fenced("a\nb"));
    assert!(dir.read("../second/b.md") != fenced("a\nb"));
}

#[test]
fn what_git_ignores_is_never_fixed() {
    for (file, rules, ignored) in [
        (".gitignore", "[[:digit:]].md", "1.md"),
        (".gitignore", "foo**", "food/a.md"),
        (".gitignore", "d/***/a.md", "d/e/f/a.md"),
        (".gitignore", "/*\n!/kept.md", "d/a.md"),
        ("../.config/git/ignore", "a.md", "a.md"),
    ] {
        let dir = Dir::project(&[]);
        dir.git_init().write(file, rules);
        dir.write(ignored, fenced("a\nb")).write("kept.md", fenced("a\nb"));
        walks_like_git(&dir, ".", "kept.md");
        assert_eq!(dir.json("md-bash-lint --fix .")["FIXED_FILE_COUNT"], 1);
        assert_eq!(dir.read(ignored), fenced("a\nb"), "{rules}");
    }
}

#[test]
fn another_worktree_or_repository_inside_is_not_entered() {
    let dir = Dir::project(&[]);
    dir.write("p.md", fenced("a")).write("gone.md", fenced("a")).git_init();
    dir.out("git worktree add -q .claude/worktrees/w && git clone -q . lib && rm gone.md");
    dir.write(".claude/c.md", fenced("a"));
    let files = |top: &str| dir.out(&format!("md-bash-lint --list --text {top} | cut -d: -f1"));
    assert_eq!(files("."), "./.claude/c.md\n./p.md");
    assert_eq!(files("lib"), "lib/gone.md\nlib/p.md");
    dir.write(".gitignore", ".claude/\n");
    assert_eq!(files(".claude"), ".claude/c.md");
}

#[test]
fn an_empty_dot_git_is_no_repository() {
    let dir = Dir::project(&[".git/"]);
    assert_eq!(dir.write("p.md", fenced("a")).json("md-bash-lint .")["FILE_COUNT"], 1);
}

#[test]
fn links_are_followed_in_a_repository_too() {
    let dir = Dir::project(&[]);
    dir.write("../skills/s.md", fenced("a")).write("z.md", fenced("a"));
    dir.out("ln -s ../skills skills && ln -s z.md a.md && ln -s none.md b.md && ln -s c.md c.md");
    let files = || dir.out("md-bash-lint --list --text . | cut -d: -f1");
    assert_eq!(files(), "./z.md\n./skills/s.md");
    dir.git_init();
    assert_eq!(files(), "./z.md\n./skills/s.md");
}

#[test]
fn a_list_that_git_cannot_give_stops_a_fix() {
    let dir = Dir::project(&[]);
    dir.write("p.md", fenced("a\nb")).write(".gitignore", "p.md\n").git_init();
    let fails = |run: Run, words: &str| {
        let run = run.exits(2);
        assert!(run.stderr.contains(words) && dir.read("p.md") == fenced("a\nb"), "{}", run.dump);
    };
    fails(dir.sh("lint=$(command -v md-bash-lint); PATH=/none $lint --fix ."), "install git");
    dir.out("chmod 0 .gitignore");
    fails(dir.unprivileged("md-bash-lint", "md-bash-lint --fix ."), ".gitignore");
    dir.write(".git/config", "[");
    fails(dir.sh("md-bash-lint --fix ."), "git ls-files failed");
}

#[test]
fn standard_input_may_stand_among_the_paths() {
    let dir = Dir::project(&[]);
    dir.write("good.md", fenced("a")).write("bad.md", fenced("a\nb"));
    for operands in ["-- - bad.md", "-- bad.md -", "- bad.md", "- -- bad.md -"] {
        let record = dir.sh(&format!("md-bash-lint {operands} <good.md")).exits(1).json();
        assert_eq!(record["FILE_COUNT"], 2, "{operands}");
        assert_eq!(column(&record["FINDINGS"], "FILE"), json!([dir.path("bad.md")]));
        dir.refuses(&format!("md-bash-lint --fix {operands} <bad.md"), 2, "in place");
        dir.refuses(&format!("md-bash-lint --stdout {operands} <bad.md"), 2, "one file");
    }
    assert_eq!(dir.out("md-bash-lint --list -r BLOCKS.CODE - good.md <good.md"), "a\na");
}

#[test]
fn list_prints_the_blocks_and_runs_none() {
    let dir = Dir::project(&[]);
    let document = "On !`touch x`:\n1. Do\n   ```sh\n   a \"é\"\n   b\n   ```\n```text\nc\n```";
    let file = dir.path("p.md");
    assert_eq!(
        dir.json_however_saved("p.md", document, "md-bash-lint --list p.md"),
        json!({"FILE_COUNT": 1, "BLOCK_COUNT": 2, "BLOCKS": [
            {"FILE": file, "LINE": 1, "CODE": "touch x"},
            {"FILE": file, "LINE": 4, "CODE": "a \"é\"\nb"},
        ]})
    );
    assert_eq!(dir.out("md-bash-lint --list --text p.md"), "p.md:1: touch x\np.md:4: a \"é\"\\nb");
    assert!(!dir.has("x"));
    dir.refuses("md-bash-lint --list --fix p.md", 2, "--fix");
}

#[test]
fn listed_blocks_show_which_state_carries() {
    let dir = Dir::project(&[]);
    let steps = [
        "wf-state init w -r WORKFLOW_ID",
        "A=1; wf-state set B=2 >/dev/null",
        "echo \"[$A]\"",
        "wf-state get -r B",
    ];
    dir.write("p.md", steps.map(fenced).concat());
    let recipe = "md-bash-lint --list p.md -r BLOCKS.CODE | while read -r line; do sh -c \"$line\" </dev/null || exit; done";
    assert_eq!(dir.out(recipe), "w\n[]\n2");
}

#[test]
fn too_much_shell_is_refused_by_a_named_limit() {
    let dir = Dir::project(&[]);
    dir.write("p.md", fenced(&"a;".repeat(500_001)));
    dir.refuses("md-bash-lint p.md", 2, "limit of 1000000 shell words");
    dir.write("p.md", "!`#`\n".repeat(200_001));
    dir.refuses("md-bash-lint p.md", 2, "limit of 200000 findings");
    dir.refuses("md-bash-lint --list --text p.md", 2, "limit of 200000 blocks");
    dir.write("p.md", fenced(&"\u{1}".repeat(12 << 20)));
    dir.refuses("md-bash-lint --list p.md", 2, "bytes in one list");
    let trap = |i| {
        let files: Vec<_> = (0..100).map(|j| format!("{i}.{j}")).collect();
        format!("trap 'rm {}' EXIT\n", files.join(" "))
    };
    dir.write("p.md", fenced(&(0..1001).map(trap).collect::<String>()));
    dir.refuses("md-bash-lint p.md", 2, "limit of 100000 files that the EXIT traps");
}

#[test]
#[cfg(target_os = "linux")]
fn nesting_does_not_multiply_the_memory_that_is_used() {
    let dir = Dir::project(&[]);
    let line = |i| format!("{}./{i}$${}{}\n", "$(".repeat(19), "a".repeat(900), ")".repeat(19));
    dir.write("p.md", fenced(&(0..2000).map(line).collect::<String>()));
    dir.sh("ulimit -v 70000 && md-bash-lint p.md").exits(1);
}

#[test]
fn any_jumble_of_shell_gets_an_answer_and_a_stable_fix() {
    let parts: Vec<_> = "a¦cd¦time¦timeout¦xargs¦env¦git¦sed¦trap¦printf¦-v¦--¦A=¦LANG=C¦ ¦ ¦ ¦\n¦\n¦\\¦\\\n¦'¦\"¦`¦$¦$(¦${¦$((¦$'¦(¦)¦{¦}¦[[¦]]¦<¦>¦<<¦2>&¦|¦&&¦&¦;¦;;¦#¦if¦fi¦case¦in¦esac¦for¦/¦..¦*¦é¦<x>".split('¦').collect();
    let (dir, mut rng) = (Dir::project(&[]), fastrand::Rng::with_seed(7));
    let mut jumble = || (0..rng.usize(1..12)).map(|_| pick(&mut rng, &parts)).collect::<String>();
    let document: String = (0..5000).map(|_| fenced(&jumble().replace("```", "`"))).collect();
    dir.write("s.json", "{}").write("p.md", document);
    let fix = "md-bash-lint --fix --strict --allow s.json p.md";
    assert_eq!(dir.sh(fix).exits(1).json()["FIXED_FILE_COUNT"], 1);
    assert_eq!(dir.sh(fix).exits(1).json()["FIXED_FILE_COUNT"], 0);
}
