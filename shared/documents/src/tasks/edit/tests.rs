use super::*;

/// `tasks` after `requests` such as `done 2.1, undo 3`, with the note "why".
fn edited(tasks: &str, requests: &str) -> String {
    let request = |words: &str| {
        let (verb, name) = words.split_once(' ').unwrap();
        let verbs = [
            ("done", Verb::Done),
            ("undo", Verb::Undo),
            ("block", Verb::Block),
            ("skip", Verb::Skip),
        ];
        Request { name: name.into(), verb: verbs.iter().find(|(word, _)| *word == verb).unwrap().1 }
    };
    let requests: Vec<_> = requests.split(", ").map(request).collect();
    let note = requests
        .iter()
        .any(|request| matches!(request.verb, Verb::Block | Verb::Skip))
        .then_some("why");
    let lists = [List::parse(tasks.as_bytes()).unwrap()];
    let mut plan = plan(&lists, &requests, note).unwrap().remove(0);
    let bytes = apply(tasks.as_bytes(), &mut plan.splices);
    plan.check(&List::parse(&bytes).unwrap()).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn ticks_spread() {
    let kiro = "- [?] 2. a\n  - [?] 2.1 b\n  - [?] 2.2 c\n    - [?] d\n  - [?]* 2.3 e";
    let heading = "### T1 a\n- [?] b\n- [?] c\n### T2 d\n- [?] e";
    // Each ? is a box. Below, a dot is an open one.
    for (tasks, before, requests, after) in [
        (kiro, ".....", "done 2.1", ".x..."),
        (kiro, ".x...", "done 2.2", "xxxx."),
        (kiro, ".x...", "done @4", "xxxx."),
        (kiro, ".....", "done 2.", "x...."),
        (kiro, "xxxxx", "undo 2.2", ".x..x"),
        (kiro, "xxxxx", "undo 2.3", "xxxx."),
        (kiro, ".....", "done 2.1, done 2.2, undo 2", ".xxx."),
        ("- [?] 1. a\n  - [?]* 1.1 b", "..", "done 1.1", ".x"),
        (heading, "...", "done t1", "xx."),
        (heading, "xxx", "undo T1", "..x"),
    ] {
        let fill = |boxes: &str| {
            let fill_one =
                |text: String, mark| text.replacen('?', if mark == 'x' { "x" } else { " " }, 1);
            boxes.chars().fold(tasks.to_owned(), fill_one)
        };
        assert_eq!(edited(&fill(before), requests), fill(after), "{before} {requests}");
    }
}

#[test]
fn a_skip_is_written_in_the_shape_of_its_task_and_is_taken_back_exactly() {
    for (tasks, skipped) in [
        ("- [ ] T1 a", "- [x] T1 a\n  - _Skipped: why_"),
        ("10. [ ] T1 a\r\n    b\r\n", "10. [x] T1 a\r\n    b\r\n    - _Skipped: why_\r\n"),
        (
            "* [ ] T1 a\n\n\t* [x] b\n\t* [ ] c\n",
            "* [x] T1 a\n\t- _Skipped: why_\n\n\t* [x] b\n\t* [ ] c\n",
        ),
        ("- [~]* T1 a", "- [x] <!-- was: [~] -->* T1 a\n  - _Skipped: why_"),
        ("> - [ ] T1 a\n", "> - [x] T1 a\n>   - _Skipped: why_\n"),
        ("### T1 a\n---\n", "### T1 a\n**Status**: Done\n_Skipped: why_\n---\n"),
        ("### T1 a\n- [ ] b\n", "### T1 a\n**Status**: Done\n_Skipped: why_\n- [ ] b\n"),
        (
            "### T1 a\n\nStatus: **WIP**\n",
            "### T1 a\n_Skipped: why_\n\nStatus: Done <!-- was: **WIP** -->\n",
        ),
        ("*\t[ ] T1 a", "*\t[x] T1 a\n \t- _Skipped: why_"),
        (
            "- [ ] T1 a\n  - Show:\n    - Blocked: red\n    - Skipped: grey",
            "- [x] T1 a\n  - _Skipped: why_\n  - Show:\n    - Blocked: red\n    - Skipped: grey",
        ),
        ("T1: a\n---\n\nb\n", "T1: a\n---\n**Status**: Done\n_Skipped: why_\n\nb\n"),
        ("- T1: a\n", "- T1: a\n  - **Status**: Done\n  - _Skipped: why_\n"),
        ("| T1 | Add x | [ ] |", "| T1 | Add x _Skipped: why_ | [x] |"),
        (
            "|Id|Task|Status|\n| T1 | Add x | |",
            "|Id|Task|Status|\n| T1 | Add x _Skipped: why_ | Done <!-- was:  --> |",
        ),
        ("| T1 | Add x |", "| [x] <!-- was:  --> T1 | Add x _Skipped: why_ |"),
        (
            "|Id|Status|\n|T1 a|Not started|",
            "|Id|Status|\n|T1 a _Skipped: why_|Done <!-- was: Not started -->|",
        ),
    ] {
        assert_eq!(edited(tasks, "skip T1"), skipped);
        assert_eq!(edited(skipped, "skip T1"), skipped);
        assert!(List::parse(skipped.as_bytes()).unwrap().is_finished(), "{skipped}");
        assert_eq!(edited(skipped, "undo T1"), tasks);
        assert_eq!(edited(&edited(tasks, "block T1"), "undo T1"), tasks);
        assert_eq!(edited(&edited(&edited(tasks, "block T1"), "skip T1"), "undo T1"), tasks);
        assert_eq!(edited(&edited(tasks, "block T1"), "done T1"), edited(tasks, "done T1"));
    }
}

#[test]
fn a_task_with_no_box_is_ticked_and_unticked() {
    for (tasks, name) in [
        ("- ⬜ 1.1 Add x\n", "1.1"),
        ("**T1: Add x**\n\nText\n", "T1"),
        ("## Phase 2 (pending)\n", "@1"),
        ("## Phase 2\n**Status**: pending\n", "@1"),
    ] {
        let done = edited(tasks, &format!("done {name}"));
        let skipped = edited(tasks, &format!("skip {name}"));
        for closed in [done, skipped] {
            assert_eq!(edited(&closed, &format!("undo {name}")), tasks, "{closed}");
        }
    }
    let tasks = "### T1 Add x ✅\n";
    assert_eq!(edited(&edited(tasks, "undo T1"), "done T1"), tasks);
}

#[test]
fn a_new_task_is_like_its_neighbour() {
    // A plus stands where the new lines go.
    for (tasks, after, new) in [
        ("- [x] T009 a\n  - b+\n- [ ] T013a c\n", Some("T009"), "\n- [ ] T014 New"),
        ("- [ ] T1 a+\n- ~~T2~~ b\n## Checks\n- [ ] c", None, "\n- [ ] T3 New"),
        ("## 1. A\n- [ ] 1.1 a+\n## 2. B\n- [ ] 2.1 b", Some("1.1"), "\n- [ ] 1.2 New"),
        ("- [ ] 1. a\n\n- [ ] 2. b\n- [ ]* 2.1 c+\n", None, "\n\n- [ ] 3. New"),
        ("- [ ] 1. a\r\n  - [ ] 1.1 b+\r\n", Some("1.1"), "\r\n  - [ ] 1.2 New"),
        ("9) [x] **T1**: a+", None, "\n10) [ ] **T2**: New"),
        ("* [ ] **[P] T1 - a**+", None, "\n* [ ] T2 - New"),
        ("### Task 3: a\n- [ ] b+\n\n## Notes", None, "\n\n### Task 4: New"),
        ("Task 1: a\n---\nb\n\nTask 2: c\n---\n\nd+\n\nNotes\n---", None, "\n\nTask 3: New\n---"),
        ("- T01 Add a+", None, "\n- T02: New"),
        ("|Id|Task|Status|\n|T1|Add a|Done|+\n", None, "\n| T2 | New | Pending |"),
        ("|Id|Task|Notes|\n|T001|CI|A long one|+\n", None, "\n| T002 | New |  |"),
        ("- [ ] T1 a+\n**Checkpoint**: b.rs\n", None, "\n- [ ] T2 New\n"),
        ("- [x] T1 a+\n## Later (deferred)\n- [ ] T2 b\n", None, "\n- [ ] T3 New"),
        ("- [ ] T1 a\n  - [ ] b+\n", Some("@2"), "\n  - [ ] New"),
        ("- [ ] a\n  - [ ] b+\n", None, "\n- [ ] New"),
        ("# Tasks+\n", None, "\n\n- [ ] New"),
        ("+", None, "- [ ] New\n"),
    ] {
        let before = tasks.replace('+', "");
        let addition = Addition { text: "New", after, phase: None, taken: &[] };
        let (bytes, line) = add(&List::parse(before.as_bytes()).unwrap(), &addition).unwrap();
        assert_eq!(String::from_utf8_lossy(&bytes), tasks.replace('+', new));
        assert_eq!(List::parse(&bytes).unwrap().find(&format!("@{line}")).unwrap().text(), "New");
    }
}
