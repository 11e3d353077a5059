//! Random documents, made of the lines that lists have, under every edit.

use super::*;
use crate::tasks::{Scope, schedule};

#[rustfmt::skip]
const LINES: &[&str] = &[
    "- [ ] T1 Add a.rs", "- [x] T2 [P] b (after T1)", "  - [ ] c", "    * [x] d", "1. [ ] 1.1 e",
    "- [ ] 1. f", "\t- [ ]* 1.2 g", "### T3: Add h", "- T04: Add i", "| T5 | Add j | [ ] |",
    "| Id | Task | Status |", "| T6 | Add k | WIP |", "**Status**: Pending", "## Phase 1",
    "## Phase 2 (pending)", "_Depends: Phase 2_", "  - _Note: l_", "  wrapped 字", "> - [ ] m", "",
    "", "---", "Title", "```", "<!--", "-->", "- ⬜ 2.1 Add n", "\u{a0}- [ ] o _Note: p_",
];

/// The list after one edit; `None` if that is refused.
fn edited(bytes: &[u8], line: usize, verb: Verb) -> Option<Vec<u8>> {
    let requests = [Request { name: format!("@{line}"), verb }];
    let note = Some("why").filter(|_| matches!(verb, Verb::Block | Verb::Skip));
    let mut plan = plan(&[List::parse(bytes).unwrap()], &requests, note).ok()?.remove(0);
    let bytes = apply(bytes, &mut plan.splices);
    plan.check(&List::parse(&bytes).unwrap()).ok().map(|()| bytes)
}

#[test]
fn a_block_or_a_skip_is_refused_or_is_taken_back_exactly() {
    let (mut tried, mut refused) = (0, 0);
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let lines: Vec<_> =
            (0..random.usize(1..10)).map(|_| LINES[random.usize(..LINES.len())]).collect();
        let text = lines.join(if random.bool() { "\n" } else { "\r\n" });
        let list = List::parse(text.as_bytes()).unwrap();
        let is_open = list.entries().any(|task| !task.is_closed());
        assert_eq!(!schedule(&list, &Scope::default(), &[]).next.is_empty(), is_open, "{text}");
        for task in list.entries().filter(|task| !task.is_done()) {
            for verb in [Verb::Block, Verb::Skip] {
                tried += 1;
                match edited(text.as_bytes(), task.line(), verb) {
                    Some(bytes) => {
                        let undone = edited(&bytes, task.line(), Verb::Undo).map(String::from_utf8);
                        assert_eq!(
                            undone,
                            Some(Ok(text.clone())),
                            "seed {seed}, line {}",
                            task.line()
                        );
                    }
                    None => refused += 1,
                }
            }
            let name = task.name();
            let addition = Addition { text: "New", after: Some(&name), phase: None, taken: &[] };
            let (bytes, _) = add(&list, &addition).unwrap();
            let mut kept = bytes.iter();
            assert!(text.bytes().all(|old| kept.any(|new| *new == old)), "seed {seed}");
        }
    }
    assert!(refused * 20 < tried, "{refused} of {tried}");
}
