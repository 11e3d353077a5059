//! The `--help` page, from a tool's tables.

use base::text;

use crate::flags::COMMON;
use crate::{Flag, Tool};

pub(crate) fn page(tool: &Tool) -> String {
    let name = tool.name;
    let mut page = format!("{name}: {}\n", tool.about);
    let mut section = |title: &str, rows: Vec<Vec<String>>| {
        if !rows.is_empty() {
            page += &format!("\n{title}:\n");
            page.extend(text::table(&rows).lines().map(|line| format!("  {line}\n")));
        }
    };
    let commands = tool.commands.iter().map(|command| {
        vec![format!("{} {}", command.name, command.operands), command.help.to_owned()]
    });
    section("Usage", tool.usage.iter().map(|form| vec![format!("{name} {form}")]).collect());
    section("Commands", commands.collect());
    section("Options", tool.flags.iter().map(row).collect());
    section("Common options", COMMON.iter().map(row).collect());
    section("Examples", tool.examples.iter().map(|&line| vec![line.to_owned()]).collect());
    page + "\nThe operand - reads standard input. Exit status: 0 done, 1 no, 2 error.\n"
        + &format!("Manual: man {name}, or {name} --generate man | man -l -\n")
}

fn row(flag: &Flag) -> Vec<String> {
    let short = flag.short.map_or("   ".to_owned(), |letter| format!("-{letter},"));
    let longs: Vec<_> = flag.names().map(|name| format!("--{name}")).collect();
    vec![format!("{short} {} {}", longs.join(", "), flag.value), flag.help.to_owned()]
}
