//! The measurements that `tests/accuracy/run` starts, on checkouts of public projects.
#![allow(clippy::print_stdout)]

mod boxes;
mod corpus;
mod edits;
mod order;

use std::collections::BTreeMap;
use std::path::Path;

use corpus::{Project, Scratch, rows};

/// How often each thing was right, and how often it was tried.
#[derive(Default)]
struct Tally(BTreeMap<String, (usize, usize)>);

impl Tally {
    fn add(&mut self, what: &str, is_right: bool) {
        let (right, all) = self.0.entry(what.to_owned()).or_default();
        *right += usize::from(is_right);
        *all += 1;
    }
}

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let projects = corpus::projects(Path::new(&args[0]), &args[1]);
    let (mut tally, scratch) = (Tally::default(), Scratch::new());
    let mut findings = BTreeMap::<String, usize>::new();
    for project in &projects {
        measure(project, &scratch, &mut tally);
        for finding in rows(&project.run("spec-check", &["--all"])["FINDINGS"]) {
            *findings.entry(finding["RULE"].as_str().unwrap().to_owned()).or_default() += 1;
        }
    }
    println!("{} projects\n\n| What | Right | Of |\n|---|--:|--:|", projects.len());
    for (what, (right, all)) in tally.0 {
        println!("| {what} | {right} | {all} |");
    }
    println!("\nFindings of spec-check --all: {findings:?}");
    order::print_gain(&projects, &scratch);
}

fn measure(project: &Project, scratch: &Scratch, tally: &mut Tally) {
    let features = project.run("spec-tasks", &["--all"]);
    for list in project.lists() {
        let text = String::from_utf8_lossy(&std::fs::read(&list).unwrap()).into_owned();
        let record = scratch.write(&text).tasks(&["--list"]);
        let path = list.to_str().unwrap();
        let is_its_row = |row: &serde_json::Value| {
            let place = row["FEATURE_DIR"].as_str().or(row["FEATURE_ID"].as_str());
            place.is_some_and(|place| path.contains(place))
                && row["TASK_COUNT"] == record["TASK_COUNT"]
        };
        let is_found = rows(&features["FEATURES"]).iter().any(is_its_row);
        tally.add(&format!("Lists found, in {}", project.layout), is_found);
        boxes::compare(&text, &record, scratch, tally);
        let open = boxes::unticked(&text);
        tally
            .add("Lists whose schedule runs to the end", order::turns(&open, 4, scratch).is_some());
        edits::try_each(&open, scratch, tally);
    }
}
