//! The benchmark that `tests/bench/run` starts. Every ratio is of commands timed in one race.
#![allow(clippy::print_stdout)]

mod large;
mod measure;
mod peers;
mod queries;
mod sample;
mod table;
mod team;
mod writes;

use std::path::Path;
use std::process::ExitCode;

/// Prints one table, with its samples in the scratch directory that it is given.
type Section = fn(&Path);

const SECTIONS: [(&str, Section); 9] = [
    ("queries", queries::beside_an_empty_program),
    ("spec-kit", peers::spec_kit),
    ("peers", peers::task_tools),
    ("state", writes::state_and_claims),
    ("team", team::unattended),
    ("merge", writes::large_merges),
    ("bulk", large::many_files),
    ("growth", large::growth),
    ("memory", large::memory),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        println!("There is no table '{unknown}'. The tables are: {}.", names.join(", "));
        return ExitCode::from(2);
    }
    let scratch = tempfile::tempdir().unwrap();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section(scratch.path());
        }
    }
    ExitCode::from(u8::from(table::a_command_failed()))
}
