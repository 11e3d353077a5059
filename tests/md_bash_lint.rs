mod approvals;
mod before_and_after;
mod files;

use serde_json::json;

use crate::util::{Dir, column, saved_forms, warns};

fn fenced(code: &str) -> String {
    format!("```bash\n{code}\n```\n")
}

/// The findings in `document`, as `line rule`.
fn findings(document: &str, flags: &str) -> Vec<String> {
    let dir = Dir::project(&[]);
    dir.write("settings.json", r#"{"permissions":{"allow":["Bash(npm run:*)","Bash(make)","Bash(git * main)","Read"],"deny":["Bash(npm run deploy *)"]}}"#);
    let [first, others @ ..] = saved_forms(document)
        .map(|form| dir.write("p.md", form).sh(&format!("md-bash-lint p.md {flags}")));
    others.iter().for_each(|other| assert_eq!(other.stdout, first.stdout, "{document}"));
    let record = first.json();
    let rows = record["FINDINGS"].as_array().unwrap();
    first.exits(i32::from(!rows.is_empty()));
    rows.iter().map(|row| format!("{} {}", row["LINE"], row["RULE"].as_str().unwrap())).collect()
}

#[track_caller]
fn fixes(document: &str, expected: &str) {
    let dir = Dir::project(&[]);
    for (before, after) in saved_forms(document).iter().zip(saved_forms(expected)) {
        dir.write("p.md", before).json("md-bash-lint --fix p.md");
        assert_eq!(dir.read("p.md"), after);
    }
    assert_eq!(dir.json("md-bash-lint --fix p.md")["FIXED_FILE_COUNT"], 0);
}

#[test]
fn comments_become_labels_and_commands_get_a_block_each() {
    for (code, expected) in [
        (
            "# Check\ncurl -s x\n\n# Pull\nollama pull y",
            "Check:\n\n<curl -s x>\nPull:\n\n<ollama pull y>",
        ),
        (
            "npm test   # if Node\npytest   # if Python",
            "if Node:\n\n<npm test>\nif Python:\n\n<pytest>",
        ),
        (
            "# Linux\nN=$(nproc)\n# macOS\nN=$(sysctl -n hw.ncpu)",
            "Linux:\n\n<N=$(nproc)>\nmacOS:\n\n<N=$(sysctl -n hw.ncpu)>",
        ),
        (
            "# Build\nmake # slow\n# Prints: ok\n\n(cd x && make)\nls",
            "Build (slow):\n\n<make>\nPrints: ok\n\n<(cd x && make)>\n<ls>",
        ),
        ("# 1. Fetch <name>\nget\n# ---", "**1. Fetch `<name>`**:\n\n<get>\n`---`\n"),
        ("make # all of it", "all of it:\n\n<make>"),
    ] {
        let expected = expected.replace("\n<", "\n```bash\n").replace(">\n", "\n```\n\n");
        fixes(
            &fenced(code),
            &expected.strip_suffix('>').map_or(expected.clone(), |rest| format!("{rest}\n```\n")),
        );
    }
    fixes(
        &fenced("# Start\n/discover --new it's"),
        "Start:\n\n```text\n/discover --new it's\n```\n",
    );
}

#[test]
fn dependent_lines_become_one() {
    for (code, line) in [
        ("cd web\nnpm test", "cd web && npm test"),
        ("export A=1\nB=2\nrun \"$B\" | tee log", "export A=1 && B=2 && run \"$B\" | tee log"),
        ("curl -s \\\n    -H 'a: b' \\\n    x", "curl -s -H 'a: b' x"),
        ("echo ab\\\ncd \"e \\\n  f\"", "echo abcd \"e   f\""),
        ("make &&\n  make install |\n  tee log", "make && make install | tee log"),
    ] {
        fixes(&fenced(code), &fenced(line));
    }
}

#[test]
fn what_cannot_be_fixed_safely_is_left_and_reported() {
    let dir = Dir::project(&[]);
    let long = format!("cd web\necho {}", "x".repeat(90));
    for code in [
        "N=$(grep -c x f)\necho \"$N\"",
        "cd x\na || b",
        "cd x 2>/dev/null\na",
        "time -p cd x\na",
        "cd x\na\nb",
        "for f in *; do\n  echo $f\ndone",
        "cat <<EOF\n# text\nEOF",
        "echo 'a\nb'",
        "make\necho $?",
        "test -f x || exit 1\nmake",
        "source env.sh\nmake",
        "set -e\nmake",
        "serve &\nwait",
        "f() { echo; }\nf",
        "# Linux\nexport A=1\n# macOS\nexport A=2\nmake",
        "echo $$\necho $$",
        "echo 'open\nmake",
        "$ make\nok",
        "#!/bin/sh\nmake",
        "N=1\n((N++))\nx\necho $N",
        "# Run !`rm x`\nmake",
        &long,
    ] {
        let record = dir.write("p.md", fenced(code)).sh("md-bash-lint --fix p.md").exits(1).json();
        let finding = &record["FINDINGS"][0];
        assert_eq!(
            [&finding["LINE"], &finding["RULE"], &finding["FIXABLE"]],
            [&json!(1), &json!("multiline"), &json!(false)],
            "{code}"
        );
        assert!(finding["MESSAGE"].as_str().unwrap().contains("script"));
        assert_eq!(dir.read("p.md"), fenced(code));
    }
}

#[test]
fn an_example_that_lost_its_end_hides_no_later_block() {
    let document = "```md\n```sh\na\n```\n```sh\nb\nc\n```\n````md\nx\n````\n";
    assert_eq!(findings(document, ""), ["5 multiline"]);
}

#[test]
fn a_slash_command_may_follow_a_prompt() {
    fixes(&fenced("> /triage all"), "```text\n> /triage all\n```\n");
    assert_eq!(findings(&fenced("> /var/log/app.log"), ""), [""; 0]);
    assert_eq!(findings(&fenced("make > /log"), ""), [""; 0]);
}

#[test]
fn what_is_not_commands_is_left_with_advice_that_fits() {
    let dir = Dir::project(&[]);
    for (code, advice) in [
        ("[server]\nlisten", "as text"),
        ("colour = blue\nsize = 3", "as text"),
        ("HOST=db\nPORT=1", "as text"),
        ("# .toolrc\nfetch --jobs=2\nfetch --quiet", "as text"),
        ("# etc/tool.conf (shared)\nretry 3", "as text"),
        ("\"paint the shed\"\n\"paint it red\"", "as text"),
        ("make\nBuilt 3 targets (2 cached)", "as text"),
        ("# Second hook\n#!/bin/sh\nmake", "save the script"),
        ("# shellcheck disable=SC2086\nmake $X", "save the script"),
        ("cd x\na\nb", "its own cd"),
        ("cd web\ngit status", "git -C"),
        ("{\"id\":1}\n{\"id\":2}", "as text"),
        ("export A=1\nexport B=2", "as text"),
    ] {
        let run = dir.write("p.md", fenced(code)).sh("md-bash-lint --fix --text p.md");
        assert!(run.exits(1).stdout.contains(advice), "{code}");
        assert_eq!(dir.read("p.md"), fenced(code));
    }
}

#[test]
fn commands_with_unusual_names_are_still_commands() {
    for line in ["ApiTool sync", "R --version", "\"$ROOT/my tool\" x", "[ -f x ]", ": > log"] {
        fixes(&fenced(&format!("{line}\nls")), &format!("{}\n{}", fenced(line), fenced("ls")));
    }
}

#[test]
fn labels_cover_what_their_comments_covered() {
    let long = "This remark is long enough that its author had to wrap it, naming";
    for (code, expected) in [
        ("# Tea\na # green\nb # black", "**Tea**|green:|$a|black:|$b"),
        ("a # if it rains\nb", "if it rains:|$a|$b"),
        ("a\n# => 42\nb", "$a|=> 42|$b"),
        ("touch a\n# Now let it work\nrm a", "$touch a|Now let it work.|$rm a"),
        ("# Make\na\n\n# Wait a while\n\nb", "Make:|$a|Wait a while.|$b"),
        ("# Boil (once)\na # slowly", "Boil (once); slowly:|$a"),
        ("# Kitchen\n# Boil water\na", "Kitchen|Boil water:|$a"),
        ("# Boil the\n# water\na", "Boil the\nwater:|$a"),
        (&format!("# {long}\n# Paris\na"), &format!("{long}\nParis:|$a")),
        ("# Needs:\n# - cup\n# - pot\na", "Needs:\n- cup\n- pot|$a"),
        ("a\n# - cups\n#   - blue\n# - pot", "$a|- cups\n  - blue\n- pot"),
        ("a\n# Makes:\n#   Out/\n#     Log\n# └── End", "$a|Makes:\n  Out/\n    Log\n└── End"),
        ("# - cup\n# Pour\na", "- cup|Pour:|$a"),
        ("a\n# 1. Stir\n# 2. Sip", "$a|**1. Stir**|**2. Sip**"),
        ("# Skip *.tmp, *.bak.\na", "Skip `*.tmp`, `*.bak`.|$a"),
    ] {
        let pieces =
            expected.split('|').map(|p| p.strip_prefix('$').map_or(format!("{p}\n"), fenced));
        fixes(&fenced(code), &pieces.collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn a_suggested_rule_is_whole_and_narrow() {
    let dir = Dir::project(&[]);
    dir.write("s.json", "{}");
    let long = format!("./{}run.sh", "deep/".repeat(20));
    for (code, advice) in [
        ("node bin/tool.js sync", "add Bash(node bin/tool.js *)"),
        ("python3 -m venv x", "add Bash(python3 -m venv *)"),
        ("git push origin", "add Bash(git push *)"),
        ("command -v jq", "add Bash(command -v *)"),
        (&long, &format!("add Bash({long} *)")),
        ("bash -c make", "move it to a script"),
        ("ls || exit 1", "move it to a script"),
        ("greet() { ls; }; greet", "move it to a script"),
        ("\"$TOOL\" sync", "write out the command's name"),
    ] {
        let run = dir.write("p.md", fenced(code)).sh("md-bash-lint --allow s.json --text p.md");
        assert!(run.exits(1).stdout.contains(advice), "{code}");
    }
}

#[test]
fn lists_and_quotes_keep_their_shape() {
    fixes(
        "1. Do:\n   ```sh\n   # One\n   a\n   b\n   ```\n2. Next\n",
        "1. Do:\n\n   One:\n\n   ```sh\n   a\n   ```\n\n   ```sh\n   b\n   ```\n2. Next\n",
    );
    fixes("1. ```sh\n   a # One\n   ```\n", "1. One:\n\n   ```sh\n   a\n   ```\n");
    fixes("> ```sh\n> a\n> b\n> ```\n", "> ```sh\n> a\n> ```\n>\n> ```sh\n> b\n> ```\n");
}

#[test]
fn blocks_are_found_as_a_model_would_read_them() {
    assert_eq!(findings("<step>\n```bash\na\nb\n```\n</step>\n", ""), ["2 multiline"]);
    assert_eq!(findings("<step>```Bash\na\nb\n```</step>\n", ""), ["1 multiline"]);
    assert_eq!(
        findings("- a\n  - b\n      ~~~zsh title=x\n      a\n      b\n      ~~~\n", ""),
        ["3 multiline"]
    );
    assert_eq!(
        findings("```markdown\n```bash\na\nb\n```\n```\n```sh\na\nb\n```\n", ""),
        ["7 multiline"]
    );
    assert_eq!(findings("Now: !`date # today`\n", ""), ["1 comment"]);
    assert_eq!(findings("```\nNow: !`date # today`\n```\n", ""), ["2 comment"]);
    assert_eq!(
        findings("```!\ndate\necho $(id)\n```\n", "--strict"),
        ["1 multiline", "3 approval"]
    );
    assert_eq!(findings(&fenced("/plan x"), ""), ["2 not-shell"]);
}

#[test]
fn look_alikes_are_no_findings() {
    for document in [
        &fenced("echo \"a # b\" url#frag 'c # d' \\#"),
        &fenced("\n/usr/bin/x\n"),
        "````markdown\n```bash\na\nb\n```\n````\n",
        "```python\na\nb\n```\n`println!` and `a # b`\n",
        "<!-- md-bash-lint: ignore -->\n\n```bash\na\nb\n```\n",
    ] {
        assert_eq!(findings(document, "--strict"), [""; 0], "{document}");
    }
    assert_eq!(findings(&fenced("echo ${#x} $#"), ""), [""; 0]);
    assert_eq!(findings(&fenced("a\nb"), "--disable multiline,comment"), [""; 0]);
}

#[test]
fn state_does_not_cross_blocks() {
    for (first, second, lost) in [
        ("DIR=x", "ls \"$DIR\"", true),
        ("export DIR=$(pwd)", "echo $(ls ${DIR}/a)", true),
        ("f() { :; }", "f x", true),
        ("make > /tmp/log.$$", "cat \"/tmp/log.$$\"", true),
        ("F=/tmp/x; trap 'rm -f \"$F\"' EXIT", "cat /tmp/x", true),
        ("make > /tmp/log.$$", "F=/tmp/log.$$; cat $F; make > $F", true),
        ("make > /tmp/log.$$", "rm /tmp/log.$$", true),
        ("read -r DIR", "ls $DIR", true),
        ("make > /tmp/log.$$", "make > /tmp/log.$$ && cat /tmp/log.$$", true),
        ("trap 'rm /tmp/log' EXIT", "F=/tmp/log; make > \"$F\"; cat $F", false),
        ("for DIR in *; do :; done", "ls $DIR", false),
        ("ls | while read -r DIR; do :; done", "ls $DIR", false),
        ("DIR=x", "DIR=y; ls $DIR", false),
        ("DIR=x", "echo '$DIR' \\$DIR $OTHER", false),
        ("export R=a", "R=\"${R:-a}\"; ls \"$R\"", false),
        ("export R=a", "R=\"$R/b\"; ls \"$R\"", true),
        ("DIR=x make", "ls $DIR", false),
        ("DIR=x", "for DIR in *; do ls $DIR; done", false),
        ("DIR=x", "source state.sh && ls $DIR", false),
        ("export PATH=bin:$PATH", "echo $PATH", false),
        ("trap 'rm -f /tmp/x' EXIT", "make > /tmp/x", false),
    ] {
        let expected = &["5 lost-state"][..usize::from(lost)];
        assert_eq!(
            findings(&(fenced(first) + &fenced(second)), ""),
            expected,
            "{first} / {second}"
        );
    }
    let dir = Dir::project(&[]);
    assert!(
        dir.write("p.md", fenced("A=1") + &fenced("echo $A"))
            .sh("md-bash-lint p.md --text")
            .stdout
            .contains("wf-state get -r A")
    );
}

#[test]
fn strict_finds_what_asks_for_approval() {
    for code in [
        "echo $(date)",
        "echo \"`date`\"",
        "diff <(a) b",
        "eval x",
        "A=1 make",
        "if a; then b; fi",
        "run '$ARGUMENTS'",
        "ls \"$DIR\"",
        "ls ${DIR:-.}",
        "make > log",
        "make 2>> log",
    ] {
        assert_eq!(findings(&fenced(code), "--strict"), ["2 approval"], "{code}");
        assert_eq!(findings(&fenced(code), ""), [""; 0]);
    }
    assert_eq!(findings(&fenced("cat <<'E'\n$(x)\nE"), "--strict"), ["1 multiline", "2 approval"]);
    assert_eq!(findings(&fenced("echo '$(x)' if A=1 $((1 + 2)) <<< x"), "--strict"), [""; 0]);
}

#[test]
fn every_part_of_a_command_must_be_allowed() {
    let refused = |document: &str| findings(document, "--allow settings.json").len();
    for code in [
        "npm run",
        "npm run x 2>&1 | head",
        "make && git push origin main",
        "timeout 5 make",
        "git status; ls",
        "echo 'a | b'",
    ] {
        assert_eq!(refused(&fenced(code)), 0, "{code}");
    }
    for code in [
        "npm runx",
        "make all",
        "ls && rm x",
        "npm run deploy",
        "git branch -D x",
        "find . -delete",
        "A=1 make",
        "echo $(id)",
    ] {
        assert_eq!(refused(&fenced(code)), 1, "{code}");
    }
    for tools in [
        " Read, Bash(rm *) Bash(go test:*)",
        "\n  - Bash(rm *)\n  - \"Bash(go test *)\"",
        " [\"Bash\"]",
    ] {
        assert_eq!(
            refused(&format!("---\nallowed-tools:{tools}\n---\n{}", fenced("rm x && go test"))),
            0,
            "{tools}"
        );
    }
}

#[test]
fn walks_see_hidden_folders_and_each_file_once() {
    let dir = Dir::project(&[]);
    for file in [".claude/a.md", "b.MD", ".git/c.md", "node_modules/d.md", "target/e.md", "f.txt"] {
        dir.write(file, fenced("a\nb"));
    }
    dir.out("ln -s .. .claude/loop && ln -s b.MD a-link.md && ln -s gone dangling.md");
    let record = dir.sh("md-bash-lint .").exits(1).json();
    assert_eq!(
        column(&record["FINDINGS"], "FILE"),
        json!([dir.path(".claude/a.md"), dir.path("b.MD")])
    );
    dir.refuses("md-bash-lint --fix . gone", 2, "gone");
    assert_eq!(dir.out("md-bash-lint --stdout b.MD") + "\n", fenced("a") + "\n" + &fenced("b"));
    assert_eq!(dir.read("b.MD"), fenced("a\nb"));
}

#[test]
fn what_is_not_understood_is_reported() {
    let dir = Dir::project(&[]);
    assert!(warns(
        &dir.write("p.md", fenced("echo it's")).json("md-bash-lint p.md"),
        "line 2: not understood"
    ));
    assert!(warns(&dir.write("p.md", "```json\n{}\n").json("md-bash-lint p.md"), "never closed"));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let dir = Dir::project(&[]);
    dir.write("s.json", "{}");
    for (open, close) in [("$(a ", ")"), ("\"${a:-", "}\""), ("( ", " )"), ("if a; then ", "; fi")]
    {
        dir.write("p.md", fenced(&format!("{}b{}\nc", open.repeat(30_000), close.repeat(30_000))));
        assert_eq!(
            dir.sh("md-bash-lint --strict --allow s.json p.md").exits(1).json()["FINDINGS"][0]["RULE"],
            "multiline"
        );
    }
}

#[test]
fn lines_are_not_joined_into_something_that_is_no_command() {
    let dir = Dir::project(&[]);
    for code in ["/plan\\\n x", "/\\\nplan x", "~\\\n~~"] {
        let run = dir.write("p.md", fenced(code)).sh("md-bash-lint --fix --text p.md").exits(1);
        assert!(run.stdout.contains("would not read as a command"), "{}", run.stdout);
        assert_eq!(dir.read("p.md"), fenced(code));
    }
    fixes(&fenced("/usr\\\n/bin/x"), &fenced("/usr/bin/x"));
}

#[test]
fn a_huge_opening_line_is_not_copied_for_each_command() {
    let (dir, padding) = (Dir::project(&[]), " ".repeat(300));
    for document in
        [format!("{padding}```sh\na\nb\n```\n"), format!("```sh{padding}x\na\nb\n```\n")]
    {
        let run = dir.write("p.md", &document).sh("md-bash-lint --fix --text p.md").exits(1);
        assert!(run.stdout.contains("too long to repeat"), "{}", run.stdout);
        assert_eq!(dir.read("p.md"), document);
    }
}

#[test]
fn substitutions_are_followed_twenty_deep() {
    let dir = Dir::project(&[]);
    for (depth, too_deep) in [(20, false), (21, true)] {
        dir.write("p.md", fenced(&format!("{}b{}", "a $(".repeat(depth), ")".repeat(depth))));
        assert_eq!(warns(&dir.json("md-bash-lint p.md"), "nested too deeply"), too_deep);
    }
}

#[test]
fn a_label_loses_any_kind_of_space_around_it() {
    fixes(&fenced("#\u{a0}Build\u{a0}\nmake"), &format!("Build:\n\n{}", fenced("make")));
}

#[test]
fn leading_redirections_and_timed_groups_are_understood() {
    fixes(
        &fenced("2>/dev/null echo a\ntime (echo a)"),
        &(fenced("2>/dev/null echo a") + "\n" + &fenced("time (echo a)")),
    );
}

#[test]
fn a_fence_that_runs_as_the_skill_loads_is_never_split() {
    let (dir, document) = (Dir::project(&[]), "```!\nfalse\ntrue\n```\n");
    dir.write("p.md", document).sh("md-bash-lint --fix p.md").exits(1);
    assert_eq!(dir.read("p.md"), document);
}

#[test]
fn numbered_arguments_are_spliced_into_skills_only() {
    let (block, skill) = (fenced("awk '{print $1}' f"), "---\ndescription: Sum\n---\n");
    assert_eq!(findings(&format!("{skill}{block}"), "--strict"), ["5 approval"]);
    assert_eq!(findings(&block, "--strict"), [""; 0]);
    let filled_in = fenced("cat ${CLAUDE_SKILL_DIR}/notes.md 2>/dev/null");
    assert_eq!(findings(&format!("{skill}{filled_in}"), "--strict --allow settings.json"), [""; 0]);
    assert_eq!(findings(&filled_in, "--strict"), ["2 approval"]);
}

#[test]
fn fragments_and_script_files_lose_no_state() {
    let (dir, steps) = (Dir::project(&[]), fenced("DIR=x") + &fenced("ls $DIR"));
    for (file, status) in [("s/references/hooks.md", 0), ("README.md", 0), ("s/SKILL.md", 1)] {
        dir.write(file, &steps).run(&["md-bash-lint", file]).exits(status);
    }
    assert_eq!(findings(&format!("# Hook patterns\n{steps}"), ""), [""; 0]);
    assert_eq!(findings(&(fenced("#!/bin/sh\nDIR=x") + &fenced("ls $DIR")), ""), ["1 multiline"]);
}
