//! Random lists, run to their end by workers who start and finish tasks in a random order. What is
//! offered is judged by what the generator wrote, not by what the reader made of it.

use std::collections::BTreeSet;

use super::tests::ticked;
use super::*;

/// A linear congruential generator.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }
}

/// Which tasks a dependency may name.
#[derive(Clone, Copy, PartialEq)]
enum Dependencies {
    Earlier,
    /// Later ones too, but with no cycle.
    Acyclic,
    /// Any, even the task itself or one that is not there.
    Any,
}

struct Written {
    id: String,
    step: usize,
    set_aside: bool,
    files: BTreeSet<usize>,
    needs: Vec<usize>,
}

fn generate(random: &mut Random, dependencies: Dependencies) -> (String, Vec<Written>) {
    let count = 1 + random.below(20);
    let ranks: Vec<_> = (0..count).map(|_| random.below(100)).collect();
    let has_parents = random.one_in(2);
    let starts_group: Vec<_> = (0..count).map(|index| index == 0 || random.one_in(4)).collect();
    let group_of = |index: usize| starts_group.iter().take(index + 1).filter(|&&is| is).count();
    let id_of = |index: usize| match has_parents {
        true => format!("{}.{index}", group_of(index)),
        false => format!("T{index:03}"),
    };
    let (mut text, mut tasks) = (String::new(), vec![]);
    let (mut step, mut in_run) = (0, false);
    for index in 0..count {
        if starts_group[index] {
            text += &format!(
                "{} {}. Group\n",
                if has_parents { "- [ ]" } else { "##" },
                group_of(index)
            );
        }
        let parallel = !random.one_in(3);
        step += usize::from(!parallel || !in_run || starts_group[index]);
        in_run = parallel;
        let files: BTreeSet<_> = (0..random.below(3)).map(|_| random.below(6)).collect();
        let mut needs: Vec<_> = (0..random.below(3)).map(|_| random.below(count + 1)).collect();
        needs.retain(|&need| match dependencies {
            Dependencies::Earlier => need < index,
            Dependencies::Acyclic => need < count && ranks[need] < ranks[index],
            Dependencies::Any => true,
        });
        let (star, remark) = match random.below(12) {
            0 => ("*", ""),
            1 => ("", " (SKIPPED)"),
            _ => ("", ""),
        };
        let tag = if parallel { " [P]" } else { "" };
        text += &format!("- [ ]{star} {}{tag} Work{remark}\n", id_of(index));
        text.extend(files.iter().map(|file| format!("  - in `src/f{file}.rs`\n")));
        text.extend(needs.iter().map(|&need| format!("  - _Depends: {}_\n", id_of(need))));
        let set_aside = !star.is_empty() || !remark.is_empty();
        tasks.push(Written { id: id_of(index), step, set_aside, files, needs });
    }
    (text, tasks)
}

fn run(seed: u64, dependencies: Dependencies) {
    let mut random = Random(seed);
    let (text, written) = generate(&mut random, dependencies);
    let written_as = |id: &String| written.iter().find(|task| task.id == *id);
    let (mut bytes, mut held) = (text.into_bytes(), Vec::<String>::new());
    loop {
        let list = List::parse(&bytes).unwrap();
        let take = |id: &String| Taken {
            task: list.find(id).unwrap().index(),
            agent: "ann".into(),
            finished_in: None,
        };
        let taken: Vec<_> = held.iter().map(take).collect();
        let Schedule { next, waiting, .. } = schedule(&list, &Scope::default(), &taken);
        let next: Vec<_> = next.iter().map(|task| task.name()).collect();
        let case = format!(
            "seed {seed}, held {held:?}, next {next:?}\n{}",
            String::from_utf8_lossy(&bytes)
        );
        if list.tasks().all(Task::is_done) {
            return assert!(next.is_empty() && waiting.is_empty(), "{case}");
        }
        assert!(!next.is_empty() || !held.is_empty(), "it stalls: {case}");
        assert_eq!(next.is_empty(), !waiting.is_empty(), "{case}");
        assert!(next.iter().all(|id| !held.contains(id)), "offered twice: {case}");

        let mut files = BTreeSet::new();
        for task in held.iter().chain(&next).filter_map(written_as) {
            assert!(task.files.iter().all(|file| files.insert(file)), "a clash: {case}");
        }
        let is_done = |task: &Written| list.find(&task.id).unwrap().is_done();
        for task in next.iter().filter_map(written_as) {
            assert!(!is_done(task), "done already: {case}");
            if dependencies != Dependencies::Any {
                assert!(task.needs.iter().all(|&need| is_done(&written[need])), "too soon: {case}");
            }
            // A task that is not set aside, and whose needs are met, holds up every later step.
            let mut earlier =
                written.iter().filter(|other| other.step < task.step && !other.set_aside);
            let is_waiting = |other: &Written| {
                other.needs.iter().any(|&need| written.get(need).is_some_and(|need| !is_done(need)))
            };
            assert!(
                earlier.all(|other| is_done(other) || is_waiting(other)),
                "out of order: {case}"
            );
        }

        if !next.is_empty() && (held.is_empty() || !random.one_in(3)) {
            held.push(next[random.below(next.len())].clone());
        } else {
            let finished = held.swap_remove(random.below(held.len()));
            bytes = ticked(&bytes, vec![finished]);
        }
    }
}

#[test]
fn every_list_runs_to_its_end_in_order_and_with_no_clash() {
    for seed in 0..60 {
        for dependencies in [Dependencies::Earlier, Dependencies::Acyclic, Dependencies::Any] {
            run(seed, dependencies);
        }
    }
}
