//! The documentation is true: its examples run, and its flags are the tools' flags.

use std::collections::BTreeSet;

use crate::util::{Dir, TOOLS, installed, source};

pub fn read(path: &str) -> String {
    std::fs::read_to_string(source(path)).unwrap()
}

/// The project that the examples call `/src/app`.
pub fn app() -> Dir {
    let dir = Dir::bare();
    dir.run(&["cp", "-R", source("tests/fixtures/app/.").to_str().unwrap(), "."]).exits(0);
    dir.git_init();
    dir
}

/// Whether `text` is `pattern`, in which `...` stands for anything.
fn fits(text: &str, pattern: &str) -> bool {
    match pattern.split_once("...") {
        None => text == pattern,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len()).filter_map(|at| text.get(at..)).any(|text| fits(text, rest))
        }),
    }
}

/// Runs the `$ ` lines of a session, each in a new shell. One must print what is shown below it,
/// or else succeed.
pub fn replay(dir: &Dir, session: &str) -> usize {
    let session = format!("\n{}", session.trim_end());
    let steps: Vec<_> = session.split("\n$ ").skip(1).collect();
    for step in &steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let run = dir.sh(&format!("exec 2>&1; {line}"));
        let printed = run.stdout.replace(&dir.path(""), "/src/app");
        assert!(
            if shown.is_empty() { run.status == Some(0) } else { fits(printed.trim_end(), shown) },
            "expected:\n{shown}\n{}",
            run.dump
        );
    }
    steps.len()
}

/// The texts between a line that starts with `open` and the next that starts with `close`.
pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    let rests = text.split(&format!("\n{open}")).skip(1).collect::<Vec<_>>();
    rests
        .iter()
        .map(|rest| rest.split(&format!("\n{close}")).next().unwrap().split_once('\n').unwrap().1)
        .collect()
}

fn pages() -> impl Iterator<Item = String> {
    TOOLS.iter().map(|tool| format!("man/{tool}.1")).chain(["man/spec-tools.7".into()])
}

#[test]
fn the_examples_of_the_manual_run() {
    for page in pages() {
        let (dir, text) = (app(), read(&page).replace("\\&", ""));
        let examples = text.split_once(".Sh EXAMPLES").unwrap().1;
        let steps: usize = between(examples, ".Bd -literal", ".Ed")
            .iter()
            .map(|session| replay(&dir, session))
            .sum();
        assert!(steps > 1, "{page}");
    }
}

#[test]
fn the_examples_of_the_help_run() {
    for tool in TOOLS {
        let dir = app();
        let help = dir.out(&format!("{tool} --help"));
        between(&help, "Examples:", "\n")[0].lines().for_each(|line| _ = dir.sh(line).exits(0));
    }
}

#[test]
fn the_sessions_of_the_readme_and_the_docs_run() {
    for page in ["README.md", "docs/recipes.md"] {
        let (dir, text) = (app(), read(page));
        // A script is shown whole, and names its file in its second line.
        for script in
            between(&text, "```sh", "```").into_iter().filter(|script| script.starts_with("#!"))
        {
            dir.write(script.lines().nth(1).unwrap().trim_start_matches("# "), script);
        }
        assert!(
            between(&text, "```console", "```")
                .iter()
                .map(|session| replay(&dir, session))
                .sum::<usize>()
                > 3,
            "{page}"
        );
    }
}

fn help_flags(help: &str, section: &str) -> BTreeSet<String> {
    let rows =
        between(help, section, "\n")[0].lines().map(|row| row.trim().split("  ").next().unwrap());
    rows.flat_map(|row| row.split([' ', ',']))
        .filter(|word| word.starts_with('-') && !word.contains('|'))
        .map(String::from)
        .collect()
}

fn page_flags(page: &str) -> BTreeSet<String> {
    let items = page.lines().filter(|line| line.starts_with(".It Fl "));
    items
        .flat_map(|item| item.split("Fl ").skip(1))
        .map(|rest| format!("-{}", rest.split(' ').next().unwrap()))
        .collect()
}

#[test]
fn each_page_has_exactly_its_tools_flags() {
    let dir = Dir::bare();
    for tool in TOOLS {
        let (help, page) = (dir.out(&format!("{tool} --help")), read(&format!("man/{tool}.1")));
        let (flags, described) = (help_flags(&help, "Options:"), page_flags(&page));
        // spec-tools(7) describes the flags of place. A page does only where one means more there.
        let common = page_flags(&read("man/spec-tools.7"));
        assert_eq!(described, &(&flags - &common) | &(&described & &flags), "{tool}");
        assert!(common.is_superset(&help_flags(&help, "Common options:")), "{tool}");
        assert_eq!(dir.out(&format!("{tool} --generate man")) + "\n", page);
    }
}

/// Types each line and Tab into an interactive shell, and prints the line as the shell then ran it.
const TYPIST: &str = r#"
zmodload zsh/zpty
setopt extendedglob
zpty shell "$1"
zpty -w shell "$2; wf-state() { echo \"<\$*\"'>'; }"
for line in "${@:3}"; do
    zpty -w shell "wf-state $line"$'\t'
    zpty -r -m shell seen '*<[a-z][a-z -]#>*'
    print -r -- "${${seen##*<}%%>*}"
done
zpty -d shell
"#;

#[test]
fn completions_work_in_the_real_shells() {
    let dir = Dir::bare();
    dir.out("wf-state --generate bash >c.bash && wf-state --generate zsh >_wf-state && wf-state --generate fish >c.fish");
    let (typed, completed) = (
        ["trans", "checkpoint lo", "init --mach", "get --generate fi"],
        ["transition", "checkpoint load", "init --machine", "get --generate fish"],
    );
    if installed("zsh") {
        for (shell, setup) in [
            ("bash --norc", ". ./c.bash"),
            ("zsh -f", "fpath=($PWD $fpath); autoload compinit; compinit -u -D"),
        ] {
            let run = dir
                .run(&[&["zsh", "-f", "-c", TYPIST, "zsh", shell, setup], &typed[..]].concat())
                .exits(0);
            assert_eq!(run.stdout.lines().collect::<Vec<_>>(), completed, "{}", run.dump);
        }
    }
    for (typed, completed) in typed.iter().zip(completed).filter(|_| installed("fish")) {
        let offered = dir
            .run(&[
                "fish",
                "--no-config",
                "-c",
                &format!("source c.fish; complete -C 'wf-state {typed}'"),
            ])
            .exits(0)
            .stdout;
        assert_eq!(offered.split(['\t', '\n']).next(), completed.split(' ').next_back());
    }
    for (tool, shell) in TOOLS
        .iter()
        .flat_map(|tool| ["bash", "zsh", "fish"].map(|shell| (tool, shell)))
        .filter(|(_, shell)| installed(shell))
    {
        dir.out(&format!("{tool} --generate {shell} >script && {shell} -n script"));
    }
}
