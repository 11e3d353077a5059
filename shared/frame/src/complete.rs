//! Completion scripts for bash, zsh and fish, from a tool's tables.

use crate::output::shell::quote;
use crate::{Flag, Tool};

enum Takes {
    Nothing,
    Text,
    File,
    Directory,
    OneOf(String),
}

fn takes(flag: &Flag) -> Takes {
    match flag.value {
        "" => Takes::Nothing,
        "PATH" => Takes::File,
        "DIR" => Takes::Directory,
        choices if choices.contains('|') => Takes::OneOf(choices.replace('|', " ")),
        _ => Takes::Text,
    }
}

fn spellings(flag: &Flag) -> Vec<String> {
    let short = flag.short.map(|letter| format!("-{letter}"));
    short.into_iter().chain(flag.names().map(|name| format!("--{name}"))).collect()
}

/// The first words of the commands, each with the words that may follow it.
fn commands(tool: &Tool) -> Vec<(&str, String)> {
    let mut groups: Vec<(&str, String)> = vec![];
    for command in tool.commands {
        let (first, second) = command.name.split_once(' ').unwrap_or((command.name, ""));
        match groups.last_mut() {
            Some((last, seconds)) if *last == first => *seconds += &format!(" {second}"),
            _ => groups.push((first, second.to_owned())),
        }
    }
    groups
}

fn first_words(tool: &Tool) -> String {
    commands(tool).iter().map(|(first, _)| *first).collect::<Vec<_>>().join(" ")
}

fn two_word_commands(tool: &Tool) -> impl Iterator<Item = (&str, String)> {
    commands(tool).into_iter().filter(|(_, seconds)| !seconds.is_empty())
}

pub(crate) fn bash(tool: &Tool) -> String {
    let (name, function) = (tool.name, tool.name.replace('-', "_"));
    let mut cases = String::new();
    for flag in tool.all_flags() {
        let action = match takes(flag) {
            Takes::Nothing => continue,
            Takes::OneOf(choices) => format!("words='{choices}'"),
            _ => "return".to_owned(),
        };
        cases += &format!("    {}) {action} ;;\n", spellings(flag).join("|"));
    }
    for (first, seconds) in two_word_commands(tool) {
        cases += &format!("    {first}) words='{seconds}' ;;\n");
    }
    let flags = tool.all_flags().flat_map(spellings).collect::<Vec<_>>().join(" ");
    let firsts = first_words(tool);
    format!(
        r#"_{function}() {{
    local word words='{firsts}'
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        [[ " $words " == *" $word "* ]] && words=
    done
    [[ $2 == -* ]] && words='{flags}'
    case $3 in
{cases}    esac
    COMPREPLY=($(compgen -W "$words" -- "$2"))
}}
complete -o default -F _{function} {name}
"#
    )
}

pub(crate) fn zsh(tool: &Tool) -> String {
    let mut script = format!("#compdef {}\nlocal context state state_descr line\n", tool.name);
    script += "typeset -A opt_args\n_arguments -S";
    for flag in tool.all_flags() {
        let action = match takes(flag) {
            Takes::Nothing => String::new(),
            Takes::Text => format!(":{}: ", flag.value),
            Takes::File => ":file:_files".to_owned(),
            Takes::Directory => ":directory:_files -/".to_owned(),
            Takes::OneOf(choices) => format!(":value:({choices})"),
        };
        let help = flag.help.replace('[', "\\[").replace(']', "\\]");
        for spelling in spellings(flag) {
            script += &format!(" \\\n  {}", quote(&format!("*{spelling}[{help}]{action}")));
        }
    }
    if tool.commands.is_empty() {
        return script + " \\\n  '*:file:_files'\n";
    }
    script += &format!(" \\\n  '1:command:({})' '*: :->rest' && return\n", first_words(tool));
    for (first, seconds) in two_word_commands(tool) {
        script += &format!("[[ $words[CURRENT-1] == {first} ]] && compadd {seconds} && return\n");
    }
    script + "return 1\n"
}

pub(crate) fn fish(tool: &Tool) -> String {
    let mut lines = vec![];
    for flag in tool.all_flags() {
        let short = flag.short.map(|letter| format!(" -s {letter}")).unwrap_or_default();
        let value = match takes(flag) {
            Takes::Nothing => String::new(),
            Takes::Text => " -x".to_owned(),
            Takes::File => " -r -F".to_owned(),
            Takes::Directory => " -x -a '(__fish_complete_directories)'".to_owned(),
            Takes::OneOf(choices) => format!(" -x -a '{choices}'"),
        };
        let longs: Vec<_> = flag.names().map(|name| format!("-l {name}")).collect();
        lines.push(format!("{}{short}{value} -d {}", longs.join(" "), quote(flag.help)));
    }
    if !tool.commands.is_empty() {
        let firsts = first_words(tool);
        lines.push(format!("-f -n 'not __fish_seen_subcommand_from {firsts}' -a '{firsts}'"));
    }
    for (first, seconds) in two_word_commands(tool) {
        lines.push(format!("-f -n '__fish_prev_arg_in {first}' -a '{seconds}'"));
    }
    lines.iter().map(|line| format!("complete -c {} {line}\n", tool.name)).collect()
}
