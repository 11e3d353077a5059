mod fit;

use serde_json::json;

use crate::util::{Dir, column, pick, saved_forms, utf16, warns};

const MERGE: &str = "md-marker-merge a.md --block X --from new";

/// Spells out `{X` and `X}` as the marker lines of X, and `|` as a line break.
fn doc(short: &str) -> String {
    let line = |line: &str| match (line.strip_prefix('{'), line.strip_suffix('}')) {
        (Some(name), _) => format!("<!-- BEGIN {name} -->\n"),
        (_, Some(name)) => format!("<!-- END {name} -->\n"),
        _ => format!("{line}\n"),
    };
    short.split('|').map(line).collect()
}

/// However the file was saved, it stays so, and a second run changes nothing.
#[track_caller]
fn merges(flags: &str, before: &str, new: &str, after: &str) {
    let dir = Dir::project(&[]);
    let line = format!("md-marker-merge a.md --from new {flags}");
    for (before, after) in saved_forms(&doc(before)).iter().zip(saved_forms(&doc(after))) {
        dir.write("a.md", before).write("new", doc(new)).json(&line);
        assert_eq!(dir.read("a.md"), after);
        assert_eq!(dir.json(&format!("{line} --check"))["FILES"][0]["ACTION"], "unchanged");
    }
}

#[test]
fn a_block_is_created_appended_updated_and_removed() {
    let dir = Dir::project(&["b.md"]);
    let record = dir.json(r"printf '%s' 'costs $1 & \1 up' | md-marker-merge sub/a.md b.md");
    let row = |file, action, lines| json!({"FILE": dir.path(file), "ACTION": action, "LINE_COUNT": lines});
    assert_eq!(
        record,
        json!({"CHANGED": true, "FILES": [row("sub/a.md", "created", 3), row("b.md", "appended", 5)]})
    );
    assert_eq!(dir.read("b.md"), doc(r"text||{GENERATED|costs $1 & \1 up|GENERATED}"));
    assert_eq!(dir.json("echo two | md-marker-merge b.md")["FILES"][0]["ACTION"], "updated");
    assert_eq!(dir.out("md-marker-merge b.md --get -r MARKDOWN"), "two");
    assert_eq!(
        column(&dir.json("md-marker-merge b.md gone/c.md --remove")["FILES"], "ACTION"),
        json!(["removed", "unchanged"])
    );
    assert!(dir.read("b.md") == "text\n" && !dir.has("gone"));
    dir.refuses("md-marker-merge b.md --get", 1, "no block GENERATED");
    merges("--block X", "a|b", "new", "a|b||{X|new|X}");
    merges("--block X", "{X|{Y|1|Y}|X}", "{Z|Z}|{y|2|y}", "{X|{Z|Z}|{y|2|y}|X}");
}

#[test]
fn every_marker_style_is_found_and_kept() {
    for (name, begin, end) in [
        ("speckit", "<!-- SPECKIT START -->", "<!-- SPECKIT END -->"),
        ("OpenSpec", "<!-- OPENSPEC:START -->", "<!-- OPENSPEC:END -->"),
        (
            "'NX Configuration'",
            "<!-- nx configuration start-->",
            "  <!--nx  configuration end -->  ",
        ),
        ("'quick start'", "<!-- begin QUICK START -->", "<!-- END QUICK START -->"),
        ("ÜBER", "<!--\u{a0}BEGIN:über -->", "<!-- END:über -->"),
    ] {
        merges(
            &format!("--block {name}"),
            &format!("{begin}|old|{end}|z"),
            "new",
            &format!("{begin}|new|{end}|z"),
        );
    }
    let dir = Dir::project(&[]);
    dir.write("x.rst", "~~~~\n# >>> a\nold\n# <<< a\n")
        .json("echo new | md-marker-merge x.rst --begin '# >>> a' --end '# <<< a'");
    assert_eq!(dir.read("x.rst"), "~~~~\n# >>> a\nnew\n# <<< a\n");
}

#[test]
fn a_quoted_marker_is_no_marker() {
    let quoted = "Use <!-- BEGIN X --> here.|```|{X|```|~~~~md|```|X}|~~~~|{XY|XY}";
    merges("--block X", &format!("{quoted}|{{X|old|X}}"), "new", &format!("{quoted}|{{X|new|X}}"));
    merges("--block X --fence text", "{X|X}", "```|X}", "{X|````text|```|X}|````|X}");
}

#[test]
fn manual_regions_are_never_dropped() {
    let old_style = "<!-- MANUAL ADDITIONS START -->|mine|<!-- MANUAL ADDITIONS END -->";
    let slot = "{MANUAL ADDITIONS|hint|MANUAL ADDITIONS}";
    merges(
        "--block X",
        &format!("{{X|{old_style}|old|X}}"),
        &format!("a|{slot}|b"),
        "{X|a|{MANUAL ADDITIONS|mine|MANUAL ADDITIONS}|b|X}",
    );
    merges(
        "--block X",
        "{X|{MANUAL|MANUAL}|old|{MANUAL|two|MANUAL}|X}",
        "{MANUAL|MANUAL}|a",
        "{X|{MANUAL|MANUAL}|a|{MANUAL|two|MANUAL}|X}",
    );
    merges("--block X", "{X|{MANUAL|{Y|Y}|MANUAL}|old|X}", "a", "{X|a|{MANUAL|{Y|Y}|MANUAL}|X}");
    merges(
        "--whole",
        "old|{MANUAL A|one|MANUAL A}|old|{MANUAL B|two|MANUAL B}",
        "{MANUAL B|MANUAL B}|a",
        "{MANUAL B|two|MANUAL B}|a|{MANUAL A|one|MANUAL A}",
    );
    let dir = Dir::project(&["new"]);
    dir.write("a.md", doc("a|{X|old|{MANUAL|mine|MANUAL}|X}|z"))
        .json("md-marker-merge a.md --block X --remove");
    assert_eq!(dir.read("a.md"), doc("a|{MANUAL|mine|MANUAL}|z"));
    dir.refuses("md-marker-merge a.md --block manual --from new", 2, "manual region");
    assert_eq!(dir.out("md-marker-merge a.md --block manual --get -r MARKDOWN"), "mine");
}

#[test]
fn ambiguous_markers_are_refused_by_line() {
    let dir = Dir::project(&[]);
    for (before, new, place) in [
        ("a|{X|keep me", "n", "line 2"),
        ("a|X}", "n", "line 2"),
        ("X}|{X", "n", "line 1"),
        ("{X|X}|{X|X}", "n", "line 3"),
        ("{X|{MANUAL|mine|X}", "n", "line 2"),
        ("{X|mine|MANUAL}|X}", "n", "line 3"),
        ("{MANUAL|{X|X}|MANUAL}", "n", "line 2"),
        ("{X|a|{Y|theirs|Y}|X}", "n", "line 3"),
        ("a|```|{X|X}", "n", "line 2"),
        ("a|```sh|{X|X}|```sh|ls|```", "n", "line 2"),
        ("```|{X|X}|```|ls|```", "n", "never closed"),
        ("{X|```sh|{MANUAL|mine|MANUAL}|```sh|```|X}", "n", "line 2"),
        ("a", "n|X}", "new text: line 2"),
        ("a", "```", "new text: line 1"),
        ("a", "{MANUAL", "new text: line 1"),
    ] {
        dir.write("a.md", doc(before)).write("new", doc(new)).refuses(MERGE, 2, place);
    }
    dir.write("a.md", utf16("text")).refuses(MERGE, 2, "UTF-16");
}

#[test]
fn text_comes_from_a_record_unless_told_otherwise() {
    let dir = Dir::project(&[]);
    let merged = |line: &str| dir.out(&format!("{line} --whole --stdout a.md"));
    dir.write("r.json", r#"{"MARKDOWN":"m","L":["a","b"]}"#).write("p.json", "{}");
    assert_eq!(merged("md-marker-merge <r.json"), "m");
    assert_eq!(merged("md-marker-merge --key L --from r.json"), "a\nb");
    assert_eq!(merged("md-marker-merge --literal <r.json"), dir.read("r.json"));
    assert_eq!(merged("md-marker-merge --from p.json"), "{}");
    dir.refuses("md-marker-merge a.md <p.json", 2, "no MARKDOWN");
}

#[test]
fn checks_and_limits_write_nothing() {
    let dir = Dir::project(&["new", "a.md"]);
    let before = dir.snapshot();
    assert_eq!(dir.sh(&format!("{MERGE} --check")).exits(1).json()["CHANGED"], true);
    assert!(before == dir.snapshot());
    dir.refuses(&format!("{MERGE} --max-lines 4"), 1, "5 lines");
    dir.write("b.md", doc("{X")).refuses(&format!("{MERGE} sub/c.md b.md"), 2, "b.md: line 1");
    dir.json(&format!("{MERGE} --max-lines 5"));
}

#[test]
fn blocks_are_listed() {
    let dir = Dir::project(&[]);
    let record =
        dir.write("a.md", doc("{A|{MANUAL B|MANUAL B}|A}|{C")).json("md-marker-merge a.md --list");
    assert_eq!(
        record["BLOCKS"][0],
        json!({"NAME": "A", "MANUAL": false, "BEGIN_LINE": 1, "END_LINE": 4, "FILE": dir.path("a.md")})
    );
    assert!(record["BLOCKS"][1]["MANUAL"] == true && warns(&record, "line 5"));
}

#[test]
fn a_bad_file_is_named_and_the_rest_are_listed_or_checked() {
    let dir = Dir::project(&["new", "dir.md/"]);
    dir.write("wide.md", utf16("text")).write("open.md", doc("{X")).write("a.md", doc("{X|old|X}"));
    for (flags, key, bad) in [
        ("--list", "BLOCKS", ["wide.md", "dir.md"]),
        ("--check --block X --from new", "FILES", ["wide.md", "open.md"]),
        ("--check --block X --remove", "FILES", ["open.md", "dir.md"]),
    ] {
        let line = format!("md-marker-merge {flags} {} a.md {} -r {key}.FILE", bad[0], bad[1]);
        let run = dir.sh(&line).exits(2);
        assert_eq!(run.stdout, dir.path("a.md") + "\n");
        assert!(bad.iter().all(|file| run.stderr.contains(file)), "{}", run.dump);
        dir.refuses(&format!("md-marker-merge {flags} {}", bad[0]), 2, bad[0]);
    }
}

#[test]
fn a_missing_or_long_file_among_others_is_a_no() {
    let dir = Dir::project(&["new"]);
    dir.write("a.md", doc("{X|old|X}")).write("long.md", doc("a|{X|text|X}"));
    let listed = dir.sh("md-marker-merge --list gone.md a.md").exits(1).json();
    assert_eq!(listed["FAILED_CHECK"], dir.path("gone.md") + " is missing");
    assert_eq!(column(&listed["BLOCKS"], "NAME"), json!(["X"]));
    dir.refuses("md-marker-merge --list gone.md", 1, "gone.md is missing");
    let check = "md-marker-merge --check --max-lines 3 --block X --from new long.md";
    let why = dir.sh(&format!("{check} a.md")).exits(1).stderr;
    assert!(why.contains("long.md would have 4 lines") && why.contains("a.md would change"));
    dir.refuses(check, 1, "would have 4 lines");
    let after = "md-marker-merge --check --block Y --after Usage --from new a.md long.md";
    dir.refuses(after, 1, "no heading 'Usage'");
}

#[test]
fn links_modes_and_legacy_bytes_survive() {
    let dir = Dir::project(&[]);
    dir.write("AGENTS.md", b"caf\xe9\n").out("chmod 644 AGENTS.md && ln -s AGENTS.md CLAUDE.md");
    dir.json(
        r"umask 027 && printf 'na\357ve' | md-marker-merge CLAUDE.md AGENTS.md new.md --block X",
    );
    assert_eq!(dir.bytes("AGENTS.md"), b"caf\xe9\n\n<!-- BEGIN X -->\nna\xefve\n<!-- END X -->\n");
    assert_eq!(
        dir.out("test -L CLAUDE.md && ls -l AGENTS.md new.md | cut -c1-10"),
        "-rw-r--r--\n-rw-r-----"
    );
    assert_eq!(dir.out("ls -A | wc -l").trim(), "4");
    let inode = dir.out("ls -i new.md");
    dir.json(r"printf 'na\357ve' | md-marker-merge new.md --block X");
    assert_eq!(dir.out("ls -i new.md"), inode);
}

#[test]
fn forty_concurrent_merges_all_land() {
    let dir = Dir::project(&["a/x.md", "b/y.md"]);
    let lines = (0..40).map(|i| {
        format!(
            "echo {i} | md-marker-merge {} --block B{i}",
            ["a/x.md b/y.md", "b/y.md a/x.md"][i % 2]
        )
    });
    dir.race(lines).into_iter().for_each(|run| _ = run.exits(0));
    for file in ["a/x.md", "b/y.md"] {
        assert!((0..40).all(|i| dir.read(file).contains(&doc(&format!("{{B{i}|{i}|B{i}}}")))));
    }
}

#[test]
fn no_document_loses_a_byte_that_is_not_the_blocks() {
    const PARTS: [&str; 14] = [
        "text",
        "",
        "é `x`",
        "```|code|```",
        "```|{X|```",
        "{MANUAL|mine #|MANUAL}",
        "{MANUAL B|mine #|MANUAL B}",
        "{MANUAL|MANUAL}",
        "see <!-- END X --> here",
        "> quote",
        "{Y|Y}",
        "```",
        "{MANUAL",
        "X}",
    ];
    let (dir, mut rng, mut serial, mut merged) =
        (Dir::project(&[]), fastrand::Rng::with_seed(4), 0, 0);
    for _ in 0..400 {
        let (parts, eol) =
            (if rng.bool() { &PARTS[..10] } else { &PARTS[..] }, pick(&mut rng, &["\n", "\r\n"]));
        let mut some = |mine| -> String {
            (0..rng.usize(..4))
                .map(|_| {
                    (
                        serial += 1,
                        doc(&pick(&mut rng, parts).replace("mine #", &format!("{mine} {serial}."))),
                    )
                        .1
                })
                .collect()
        };
        let (head, body, tail, new) = (
            some("mine") + &doc("{X"),
            some("mine"),
            doc("X}") + &some("mine"),
            some("hint") + "new\n",
        );
        let [head, body, tail] = [head, body, tail].map(|part| part.replace('\n', eol));
        let before = format!("{head}{body}{tail}");
        let run = dir.write("a.md", &before).write("new", &new).sh(MERGE);
        let after = dir.read("a.md");
        if run.status != Some(0) {
            assert_eq!((run.exits(2).status, after), (Some(2), before));
            continue;
        }
        merged += 1;
        assert!(
            after.starts_with(&head) && after.ends_with(&tail) || after.starts_with(&before),
            "{before}\n{after}"
        );
        // Between two stray fences, a manual region is only an example of one.
        let is_quoted = |at| body[..at].matches("```").count() % 2 == 1;
        let mut mine = body.match_indices("mine").filter(|(at, _)| !is_quoted(*at));
        assert!(
            mine.all(|(at, _)| after.contains(body[at..].lines().next().unwrap())),
            "{before}\n{after}"
        );
        assert_eq!(dir.json(MERGE)["CHANGED"], false, "{before}\n{after}");
    }
    assert!(merged > 200, "only {merged} documents were merged");
}

#[test]
fn fences_that_would_pair_up_across_a_marker_are_refused() {
    let dir = Dir::project(&[]);
    // A second run would take the later end marker for the block's, and delete "mine".
    dir.write("a.md", doc("{X|X}|```|mine|X}|```")).write("new", doc("```text|```sh|```"));
    dir.refuses(MERGE, 2, "in the result: line 2: the code fences");
    dir.write("a.md", doc("```md|```sh|x|```")).write("new", doc("```|y|```"));
    dir.refuses(MERGE, 2, "in the result: line 1: the code fences");
    merges("--block X", "{X|X}", "```md|```sh|x|```|```", "{X|```md|```sh|x|```|```|X}");
}

#[test]
fn a_marker_that_would_fall_inside_a_fence_is_refused() {
    let dir = Dir::project(&[]);
    let merge = "md-marker-merge a.md --from new --begin '# mine' --end '>>> mine'";
    dir.write("a.md", "text\n").write("new", "> ```\n");
    dir.refuses(merge, 2, "in the result: line 4: the code fences");
    dir.write("new", "> ```\n> quoted\n> ```\n").json(merge);
    assert_eq!(dir.json(merge)["CHANGED"], false);
    dir.refuses("md-marker-merge b.md --from new --begin '~~~ mine' --end '~~~'", 2, "code fences");
}

#[test]
fn a_manual_region_is_known_by_its_words() {
    merges(
        "--block X",
        "{X|{MANUAL A B|one|MANUAL A B}|{MANUAL AB|two|MANUAL AB}|X}",
        "{manual  ab|manual ab}|{manual a\u{a0}b|manual a b}",
        "{X|{manual  ab|two|manual ab}|{manual a\u{a0}b|one|manual a b}|X}",
    );
}

#[test]
fn what_only_resembles_a_manual_region_is_not_deleted() {
    let dir = Dir::project(&[]);
    for near in [
        "<!-- MANUAL A START --> mine <!-- MANUAL A END -->",
        "<!-- MANUAL -->|mine|<!-- /manual -->",
    ] {
        dir.write("a.md", doc(&format!("{{X|{near}|X}}"))).write("new", "new\n");
        dir.refuses(MERGE, 2, "not quite a manual marker");
        dir.refuses("md-marker-merge a.md --block X --remove", 2, "not quite a manual marker");
        merges("--block X", &format!("{near}|{{X|X}}"), "new", &format!("{near}|{{X|new|X}}"));
    }
    let generated = "<!-- MANUAL START --> starts your own text";
    merges("--block X", "{X|X}", generated, &format!("{{X|{generated}|X}}"));
}

#[test]
fn a_name_may_start_with_a_markers_keyword() {
    let block = |text| format!("<!-- END USER START -->|{text}|<!-- END USER END -->");
    merges("--block 'end user'", &block("old"), "new", &block("new"));
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let dir = Dir::project(&["a.md"]);
    dir.refuses("md-marker-merge a.md --list --block X", 2, "--block");
    dir.refuses("md-marker-merge a.md --get --max-lines 1", 2, "--max-lines");
    dir.refuses("echo x | md-marker-merge new/", 2, "new/ names a directory");
}

#[test]
fn a_failed_check_shows_its_lines_and_says_why() {
    let dir = Dir::project(&[]);
    dir.write("a.md", doc("top|{X|one|same|two|X}")).write("new", "1\nsame\n\x1b[2J\n");
    dir.write("b.md", doc("{X|1|same|\x1b[2J|X}"));
    let run = dir.sh(&format!("{MERGE} b.md --check --text")).exits(1);
    let expected = "--- a.md\n+++ a.md\n@@ -3 +3 @@\n-one\n+1\n@@ -5 +5 @@\n-two\n+\\u{1b}[2J\n";
    assert_eq!(run.stdout, expected);
    assert!(run.stderr.contains("a.md would change") && !run.stderr.contains("b.md"));
    let record = dir.sh(&format!("{MERGE} --check -r FAILED_CHECK")).exits(1);
    assert!(record.stdout.contains("a.md would change"), "{}", record.dump);
    assert_eq!(dir.out("md-marker-merge b.md --block X --from new --check --text"), "");
    for line in
        ["md-marker-merge b.md --block X --get --text", "md-marker-merge c.md --list --text"]
    {
        let shown = dir.write("c.md", doc("{\x1b[2J|\x1b[2J}")).out(line);
        assert!(shown.contains("[2J") && !shown.contains('\x1b'), "{shown}");
    }
}

#[test]
fn too_many_markers_are_refused_by_a_stated_limit() {
    let dir = Dir::project(&["new"]);
    dir.write("a.md", "<!--END Y-->\n".repeat(1_000_001)).refuses(MERGE, 2, "limit of 1000000");
    dir.write("a.md", doc("{Y|Y}").repeat(100_001));
    dir.refuses("md-marker-merge a.md --list", 2, "limit of 100000");
    // Each line of the text would get the marker's indentation.
    dir.write("a.md", " ".repeat(1 << 20) + &doc("{X|X}")).write("new", "a\n".repeat(100_000));
    dir.refuses(MERGE, 2, "limit of 64 MiB");
}
