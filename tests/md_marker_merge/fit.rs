//! A block fits the file that it is in: its padding, indentation, comments and headings.

use super::{MERGE, doc, merges};
use crate::util::{Dir, pick, saved_forms, warns};

#[test]
fn padding_is_kept_and_is_no_change() {
    merges("--block X", "{X||- a||X}", "- a", "{X||- a||X}");
    merges("--block X", "{X||- a||X}", "- b", "{X||- b||X}");
    merges("--block X", "{X||a|X}", "|b|", "{X||b||X}");
    let padded = "{X||a||{MANUAL||mine||MANUAL}||X}";
    merges("--block X", padded, "a", padded);
    merges("--block X", padded, "a|{MANUAL|MANUAL}", padded);
    merges("--block X", "{X|a||b|X}", "a|b", "{X|a|b|X}");
    let dir = Dir::project(&[]);
    dir.write("a.md", doc("{X||- a||X}"));
    assert_eq!(dir.out("md-marker-merge a.md --block X --get -r MARKDOWN"), "- a");
}

#[test]
fn text_is_indented_like_its_markers() {
    let item = |body: &str| format!("- item|  <!-- BEGIN X -->|{body}|  <!-- END X -->|- next");
    let (text, indented) = ("a||  - b|```|c|```", "  a||    - b|  ```|  c|  ```");
    merges("--block X", &item("old"), text, &item(indented));
    let dir = Dir::project(&[]);
    for saved in saved_forms(&doc(&item(indented))) {
        let got = dir.write("a.md", saved).out("md-marker-merge a.md --block X --get -r MARKDOWN");
        assert_eq!(got + "\n", doc(text));
    }
    let yaml = |body: &str| format!("env:\n  # BEGIN X\n{body}  # END X\n");
    for given in ["A: 1\n", "  A: 1\n"] {
        dir.write("a.yml", yaml("")).write("new", given);
        dir.json("md-marker-merge a.yml --block X --from new");
        assert_eq!(dir.read("a.yml"), yaml("  A: 1\n"));
    }
}

#[test]
fn the_markers_of_other_generators_are_found() {
    for (name, begin, end) in [
        ("TF_DOCS", "<!-- BEGIN_TF_DOCS -->", "<!-- END_TF_DOCS -->"),
        ("table", "<!-- TABLE_START -->", "<!-- TABLE_END -->"),
        ("toc", "<!-- toc-start -->", "<!-- toc-end -->"),
    ] {
        let block = |text| format!("{begin}|{text}|{end}");
        merges(&format!("--block {name}"), &block("old"), "new", &block("new"));
    }
    merges("--block X", "{X|<!-- a-start -->|<!-- a-end -->|X}", "new", "{X|new|X}");
}

#[test]
fn a_near_miss_warns() {
    let dir = Dir::project(&["new"]);
    for near in ["<!-- START x generated list, keep this comment -->", "> <!-- BEGIN X -->"] {
        dir.write("a.md", format!("text\n{near}\n"));
        dir.refuses("md-marker-merge a.md --block X --get", 1, "line 2: this is almost a marker");
        assert!(warns(&dir.json("md-marker-merge a.md --block X --remove"), "almost a marker"));
        assert!(warns(&dir.json(MERGE), "a.md: line 2: this is almost a marker of block X"));
        assert!(dir.json(MERGE)["WARNINGS"].is_null());
    }
}

#[test]
fn a_new_block_is_marked_with_its_files_comments() {
    let dir = Dir::project(&["new"]);
    let hashed = "# BEGIN X\ntext\n# END X\n";
    for (file, expected) in [
        ("a.mdx", "{/* BEGIN X */}\n\ntext\n\n{/* END X */}\n"),
        ("a.yml", hashed),
        ("a.toml", hashed),
        ("a.sh", hashed),
        (".gitignore", hashed),
        ("a.ts", "// BEGIN X\ntext\n// END X\n"),
        ("requirements.txt", hashed),
        ("ci.yml.example", hashed),
        ("go.mod", "// BEGIN X\ntext\n// END X\n"),
        ("a.rst", ".. BEGIN X\n\ntext\n\n.. END X\n"),
        ("a.bat", ":: BEGIN X\ntext\n:: END X\n"),
        ("a.ml", "(* BEGIN X *)\ntext\n(* END X *)\n"),
        ("llms.txt", &doc("{X|text|X}")),
        ("a.css", "/* BEGIN X */\ntext\n/* END X */\n"),
        ("a.sql", "-- BEGIN X\ntext\n-- END X\n"),
        (".cursorrules", &doc("{X|text|X}")),
    ] {
        let merge = format!("md-marker-merge {file} --block X --from new");
        assert!(dir.json(&merge)["WARNINGS"].is_null(), "{file}");
        assert_eq!(dir.read(file), expected);
        assert_eq!(dir.json(&merge)["CHANGED"], false);
        assert_eq!(dir.json(&format!("md-marker-merge {file} --list"))["BLOCKS"][0]["NAME"], "X");
        dir.write(file, doc("{X|old|X}")).json(&merge);
        assert_eq!(dir.read(file), doc("{X|text|X}"));
    }
    for file in ["a.json", "a.csv", "go.sum"] {
        dir.refuses(&format!("md-marker-merge {file} --from new"), 2, "has no comments");
    }
    let unknown = "md-marker-merge a.xyz --block X --from new";
    assert!(warns(&dir.json(unknown), "format is not known"));
    assert!(dir.read("a.xyz") == doc("{X|text|X}") && dir.json(unknown)["WARNINGS"].is_null());
    dir.refuses("md-marker-merge b.css --block 'a */ b' --from new", 2, "cannot name a block");
}

#[test]
fn an_ordinary_comment_is_no_marker() {
    let dir = Dir::project(&["new"]);
    let script = "# Start manual checks\n# start x\n~~~\n";
    dir.write("a.sh", script).json("md-marker-merge a.sh --block X --from new");
    assert_eq!(dir.read("a.sh"), format!("{script}\n# BEGIN X\ntext\n# END X\n"));
    let mine = "# MANUAL START\nmine\n# MANUAL END\n";
    dir.write("a.sh", format!("# BEGIN X\n{mine}# END X\n"));
    dir.json("md-marker-merge a.sh --block X --from new");
    assert_eq!(dir.read("a.sh"), format!("# BEGIN X\ntext\n{mine}# END X\n"));
}

#[test]
fn front_matter_stays_on_the_first_line() {
    let (front, whole) = ("---|globs: '*.rs'|---", "---|globs: '*.rs'|---||{X|rule|X}");
    let text = format!("{front}||rule");
    let dir = Dir::project(&[]);
    let merge = "md-marker-merge r.mdc --block X --from new";
    assert_eq!(dir.write("new", doc(&text)).json(merge)["FILES"][0]["ACTION"], "created");
    assert_eq!(dir.read("r.mdc"), doc(whole));
    merges("--block X", &format!("{{X|{text}|X}}"), &text, whole);
    merges("--block X", &whole.replace("rule", "old"), &text, whole);
    merges("--block X", "# Title", &text, &format!("# Title||{{X|{text}|X}}"));
    let edited = doc(&whole.replace("*.rs", "*.go"));
    assert!(warns(&dir.write("r.mdc", &edited).json(merge), "keeps its own front matter"));
    assert_eq!(dir.read("r.mdc"), edited);

    dir.write("new", "#!/bin/sh\nls\n");
    for script in ["a.sh", "run"] {
        let merge = format!("md-marker-merge {script} --block X --from new");
        dir.json(&merge);
        assert_eq!(dir.read(script), "#!/bin/sh\n\n# BEGIN X\nls\n# END X\n");
        assert_eq!(dir.json(&merge)["CHANGED"], false);
    }
}

#[test]
fn a_new_block_goes_under_its_heading() {
    let after = "--block X --after usage";
    merges(after, "# A|## Usage|text||### B", "new", "# A|## Usage|text||{X|new|X}||### B");
    merges(after, "## Usage|text", "new", "## Usage|text||{X|new|X}");
    merges(after, "## Usage||{Y|## B|Y}", "## New", "## Usage||{X|## New|X}||{Y|## B|Y}");
    merges(after, "{X|old|X}|## Other", "new", "{X|new|X}|## Other");
    merges("--block X --after '## A'", "# A|## A|# B", "new", "# A|## A||{X|new|X}|# B");
    let dir = Dir::project(&["new"]);
    let merge = format!("{MERGE} --after Usage");
    dir.refuses(&merge, 1, "no heading 'Usage'");
    dir.write("a.md", doc("# Install|```|# Usage|```")).refuses(&merge, 1, "headings: Install");
    dir.write("a.md", doc("# Usage|# Usage")).refuses(&merge, 2, "also on line 1");
    dir.write("a.md", doc("{Y|# Usage|Y}")).refuses(&merge, 2, "inside block Y");
    dir.refuses(&format!("{merge} --remove"), 2, "--remove");
}

#[test]
fn adding_and_then_removing_a_block_gives_the_first_bytes() {
    let (dir, mut rng) = (Dir::project(&["new"]), fastrand::Rng::with_seed(11));
    for _ in 0..20 {
        let parts = ["text", "", "", "## B", "{Y|## C|Y}", "```|x|```", " "];
        let lines: Vec<_> = (0..rng.usize(..5)).map(|_| pick(&mut rng, &parts)).collect();
        let flags = pick(&mut rng, &["", "--after A"]);
        for before in saved_forms(&doc(&format!("# A|{}", lines.join("|")))) {
            dir.write("a.md", &before).json(&format!("{MERGE} {flags}"));
            dir.json("md-marker-merge a.md --block X --remove");
            assert_eq!(dir.read("a.md"), before, "{flags}");
        }
    }
    dir.write("a.md", doc("one||{X|X}|two")).json("md-marker-merge a.md --block X --remove");
    assert_eq!(dir.read("a.md"), doc("one||two"));
}

#[test]
fn any_preamble_stays_on_the_first_line() {
    let dir = Dir::project(&[]);
    for (file, preamble) in [
        ("a.md", "+++\ntitle = 'A'\n+++\n"),
        ("a.xml", "<?xml version=\"1.0\"?>\n"),
        ("a.php", "<?php\n"),
    ] {
        let merge = format!("md-marker-merge {file} --block X --from new");
        assert!(dir.write("new", format!("{preamble}text\n")).json(&merge)["WARNINGS"].is_null());
        assert!(dir.read(file).starts_with(&format!("{preamble}\n")), "{file}");
        assert_eq!(dir.json(&merge)["CHANGED"], false);
    }
    merges("--block X", "{X|old|X}", "+++|a = 1|+++|b", "+++|a = 1|+++||{X|b|X}");
    merges("--block X", "{X|old|X}", "+++|b", "{X|+++|b|X}");
}

#[test]
fn a_marker_that_is_a_links_definition_stays_hidden() {
    let flags = "--begin '[//]: # (B)' --end '[//]: # (E)'";
    let block = |body: &str| format!("[//]: # (B)|{body}|[//]: # (E)");
    for text in ["- a", "a", "> a"] {
        let padded = block(&format!("{text}|"));
        merges(flags, "- x", text, &format!("- x||{padded}"));
        merges(flags, &block("old"), text, &padded);
    }
    merges(flags, &block("old"), "```|a|```", &block("```|a|```"));
}

#[test]
fn a_block_after_the_root_element_warns() {
    let dir = Dir::project(&["new"]);
    for (file, text, expected) in [
        ("pom.xml", "<project>\n</project>\n", true),
        ("a.svg", "<svg/>\n<!-- drawn by hand -->\n", true),
        ("a.props", "<?xml version=\"1.0\"?>\n<a/>\n", true),
        ("a.html", "<html></html>\n", true),
        ("part.html", "<p>a</p>\n", false),
        ("a.md", "<html></html>\n", false),
        ("b.xml", "<a>\n<!-- BEGIN X -->\n<!-- END X -->\n</a>\n", false),
    ] {
        let record = dir.write(file, text).json(&MERGE.replace("a.md", file));
        assert_eq!(warns(&record, "after the root element"), expected, "{file}");
    }
}

#[test]
fn a_git_conflict_that_a_merge_would_leave_warns() {
    let dir = Dir::project(&["new"]);
    for (short, expected) in [
        ("a|<<<<<<< HEAD|{X|text|X}|=======|>>>>>>> b", true),
        ("a|<<<<<<< HEAD|b|=======|{X|text|X}|>>>>>>> b", true),
        ("{X|<<<<<<< HEAD|X}|=======|>>>>>>> b", true),
        ("{X|<<<<<<< HEAD|a|=======|b|>>>>>>> b|X}", false),
        ("```|<<<<<<< HEAD|=======|>>>>>>> b|```|{X|text|X}", false),
    ] {
        for flags in ["--from new --check", "--from new", "--get", "--remove"] {
            dir.write("a.md", doc(short));
            let record = dir.sh(&format!("md-marker-merge a.md --block X {flags}")).json();
            assert_eq!(warns(&record, "line 2: this git conflict"), expected, "{short} {flags}");
        }
    }
}
