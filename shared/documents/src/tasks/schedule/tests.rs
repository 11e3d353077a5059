use super::*;
use crate::tasks::edit::{self, Request, Verb};

pub fn ticked(bytes: &[u8], names: Vec<String>) -> Vec<u8> {
    let requests: Vec<_> =
        names.into_iter().map(|name| Request { name, verb: Verb::Done }).collect();
    let mut plans = edit::plan(&[List::parse(bytes).unwrap()], &requests, None).unwrap();
    edit::apply(bytes, &mut plans[0].splices)
}

fn held(list: &List, id: &str) -> Taken {
    Taken { task: list.find(id).unwrap().index(), agent: "ann".into(), finished_in: None }
}

/// The batches that are offered when each is done before the next is asked for.
fn run(tasks: &str, story: Option<&str>, phase: Option<&str>) -> String {
    let (mut bytes, mut batches) = (tasks.as_bytes().to_vec(), vec![]);
    loop {
        let list = List::parse(&bytes).unwrap();
        let scope = Scope::new(&list, story, phase).unwrap();
        let names: Vec<_> =
            schedule(&list, &scope, &[]).next.iter().map(|task| format!("{task:?}")).collect();
        if names.is_empty() {
            return batches.join(", ");
        }
        batches.push(names.join(" "));
        bytes = ticked(&bytes, names);
    }
}

#[test]
fn lists_run_in_this_order() {
    for (tasks, order) in [
        ("- [ ] T1\n- [ ] T2 [P]\n- [x] T3 [P]\n- [ ] T4 [P]\n- [ ] T5", "T1, T2 T4, T5"),
        ("- [ ] T1 [P] a.rs\n- [ ] T2 [P] src/a.rs\n- [ ] T3 [P] b.rs", "T1 T3, T2"),
        ("- [ ] T1 [P] Draw in\n  a.rs\n- [ ] T2 [P] Zoom in\na.rs", "T1, T2"),
        ("- [ ] T1 [P]\n- [ ] T2 [P] (depends on T1)\n- [ ] T3 [P]", "T1 T3, T2"),
        ("- [ ] T1 (after T3)\n- [ ] T2\n- [ ] T3\n- [ ] T4", "T2, T3, T1, T4"),
        ("- [ ] T1 (after T2)\n- [ ] T2 (after T1)\n- [ ] T3 (after T9)", "T1, T2, T3"),
        ("- [~] T1 Print (SKIPPED)\n- [ ] T2 (after T1)\n- [ ] T3\n- [ ]* T4", "T3, T4, T1, T2"),
        ("- [ ] 1. a\n  - [ ] 1.1 b\n  - [ ]* 1.2 c\n- [ ] 2. d", "1.1, 2, 1.2"),
        ("- [ ] 1. a\n  - [ ]* 1.1 b\n- [ ] 2. c", "1, 2, 1.1"),
        ("- [ ] 1. a\n- [x] 1.1 b\n- [ ] 2. c", "1, 2"),
        ("- [ ] 1. a\n  - _Depends: 2_\n- [ ] 1.1 b\n- [ ] 2. c", "2, 1.1"),
        ("- [ ] 1. a\n- [ ] 1.1 b\n  - _Blocked: no key_\n- [ ] 2. c", "2, 1.1"),
        ("### T1 [P] a\n- [ ] b\n- [ ] c\n### T2 [P] d\n- [ ] e", "T1 T2"),
        ("- [x] T1 a\n  - [ ] b\n- [ ] T2 c\n  - [ ] d", "@2, T2"),
        (
            "## 1. A\n- [ ] 1.1 a (after tasks 2 and 3)\n## 2. B\n- [ ] 2.1\n## 3. C\n- [ ] 3.1",
            "2.1, 3.1, 1.1",
        ),
        ("- [ ] a\n  - [ ] b\n  - [ ] c", "@2, @3"),
        ("- [ ] 1. a\n- [ ] 2. b\n- [ ] 3. c\n```json\n{\"waves\":[[1,3],[2]]}\n```", "1 3, 2"),
    ] {
        assert_eq!(run(tasks, None, None), order, "{tasks}");
    }
}

#[test]
fn phases_that_say_what_they_wait_for_run_side_by_side() {
    // Phase n has the tasks Tn1 and Tn2, and the nth of these lines.
    for (lines, order) in [
        (["", "Phase 1", "Phase 1", ""], "T11, T12, T21 T31, T22 T32, T41, T42"),
        (["", "none", "2", "US1"], "T11 T21, T12 T22, T31 T41, T32 T42"),
        (["", "T11", "Phase 4", "none"], "T11 T41, T12 T21 T42, T22 T31, T32"),
        (["", "", "none", "Phase 2"], "T11 T31, T12 T32, T21, T22, T41, T42"),
        (["", "the API", "Phase 9", ""], "T11, T12, T21, T22, T31, T32, T41, T42"),
        (["Phase 2", "", "none", ""], "T31, T32, T11, T12, T21, T22, T41, T42"),
    ] {
        let phase = |(n, line): (usize, &str)| {
            let line = if line.is_empty() { String::new() } else { format!("_Depends: {line}_") };
            format!("## Phase {n}\n{line}\n### Work\n- [ ] T{n}1 [US{n}]\n- [ ] T{n}2 [US{n}]\n")
        };
        let tasks: String = (1..).zip(lines).map(phase).collect();
        assert_eq!(run(&tasks, None, None), order, "{lines:?}");
    }
}

#[test]
fn an_unattended_agent_is_offered_only_plain_work() {
    for (tasks, next) in [
        ("- [ ] T1 [P] [manual] a\n- [ ] T2 [P] b\n- [ ] T3", "[T2]"),
        ("- [ ] T1 [manual] a\n- [ ] T2", "[]"),
        ("- [ ] 1. (human) a\n- [ ] 1.1 b", "[]"),
        ("- [x] 1. a\n- [ ] 1.1 b _Blocked: c_\n- [ ] 2. d (depends on 1)", "[]"),
        ("- [ ] T1 a _Blocked: b_\n- [ ] T2 (after T1)\n- [ ]* T3\n- [ ] T4", "[T4]"),
        ("## Later (deferred)\n- [ ] T1", "[]"),
    ] {
        let list = List::parse(tasks.as_bytes()).unwrap();
        assert_eq!(format!("{:?}", schedule_unattended(&list, &Scope::default(), &[]).next), next);
    }
}

#[test]
fn a_scope_takes_in_only_what_it_needs() {
    let tasks = "## Phase 1\n- [ ] T1\n## Phase 2\n- [ ] T2 [US1]\n- [ ] T3 [US1]\n\
        ## Phase 3\n- [ ] T4 [US2]\n### Phase 3.1\n- [ ] T5 [US3] (after T2)\n## Phase 4\n- [ ] T6";
    assert_eq!(run(tasks, Some("US2"), None), "T1, T4");
    assert_eq!(run(tasks, Some("3"), None), "T1, T2, T5");
    assert_eq!(run(tasks, None, Some("2")), "T2, T3");
    assert_eq!(run(tasks, None, Some("3")), "T4, T2, T5");
    assert_eq!(run("- [ ] 1. a\n- [ ] 2. b\n- [ ] 2.1 c", None, Some("2")), "2.1");
}

#[test]
fn waiting_says_for_whom() {
    let list =
        List::parse(b"- [ ] T1 [P] a.rs\n- [ ] T2 [P] a.rs\n- [ ] T3 [P]\n- [ ] T4").unwrap();
    let finished = Taken { finished_in: Some("maps".into()), ..held(&list, "T3") };
    let Schedule { next, waiting, .. } =
        schedule(&list, &Scope::default(), &[held(&list, "T1"), finished]);
    assert_eq!(next, []);
    assert_eq!(
        waiting,
        [
            "T1 is held by ann.",
            "T2 shares a.rs with T1, which is held by ann.",
            "T3 is finished elsewhere (ann claimed it): merge maps once it is committed, or give it up with --undo T3."
        ]
    );
}

#[test]
fn an_idle_worker_gets_optional_work_whose_time_has_come() {
    let list = List::parse(b"- [ ]* T1\n- [ ] T2\n- [ ]* T3").unwrap();
    let next = |taken: &[Taken]| format!("{:?}", schedule(&list, &Scope::default(), taken).next);
    assert_eq!(next(&[held(&list, "T1")]), "[T2]");
    assert_eq!(next(&[held(&list, "T2")]), "[T1]");
    assert_eq!(next(&[held(&list, "T1"), held(&list, "T2")]), "[]");
}

#[test]
fn a_chain_as_long_as_the_list_needs_no_deep_stack() {
    let tasks: String = (1..=30_000).map(|n| format!("- [ ] T{n} (after T{})\n", n + 1)).collect();
    let list = List::parse(tasks.as_bytes()).unwrap();
    assert_eq!(format!("{:?}", schedule(&list, &Scope::default(), &[]).next), "[T30000]");
}
