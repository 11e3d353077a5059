//! Linting and fixing one document: pure functions of its bytes.

use bstr::ByteSlice;

use crate::allow::Permissions;
use crate::approval;
use crate::block::{Block, Document};
use crate::finding::{Finding, Rule, excerpt};
use crate::fix::{Obstacle, Plan};
use crate::lost_state::Memory;
use crate::shell::Script;

pub struct Linter {
    /// The rules that are on.
    pub rules: Vec<Rule>,
    pub permissions: Permissions,
}

#[derive(Default)]
pub struct Report {
    pub blocks: usize,
    pub findings: Vec<Finding>,
    pub doubts: Vec<String>,
}

impl Linter {
    fn is_on(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    pub fn lint(&self, bytes: &[u8]) -> Report {
        let document = Document::parse(bytes);
        let permissions = self
            .is_on(Rule::NotAllowed)
            .then(|| self.permissions.with_front_matter(document.front_matter));
        let (mut report, mut memory) =
            (Report { blocks: document.blocks.len(), ..Report::default() }, Memory::default());
        for block in &document.blocks {
            let script = Script::scan(&block.code);
            let mut found = memory.check(&script, block.first_line);
            if block.ignored {
                continue;
            }
            found.extend(
                self.is_on(Rule::Approval).then(|| approval::check(&script)).into_iter().flatten(),
            );
            found.extend(permissions.iter().flat_map(|permissions| permissions.check(&script)));
            found.iter_mut().for_each(|finding| finding.line += block.first_line);
            let (layout, _) = self.layout(block, &script);
            if let Some(why) = script.confusion.filter(|_| layout.is_empty()) {
                report.doubts.push(format!("line {}: not understood: {why}", block.first_line));
            }
            report
                .findings
                .extend(layout.into_iter().chain(found).filter(|finding| self.is_on(finding.rule)));
        }
        report.findings.sort_by_key(|finding| finding.line);
        report.doubts.extend(document.unclosed.map(|line| {
            format!("line {line}: a code fence is never closed, so no later one was read")
        }));
        report
    }

    /// The document with every fixable block rewritten; `None` if it has no such block.
    pub fn fix(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let (mut out, mut at) = (vec![], 0);
        for block in Document::parse(bytes).blocks.iter().filter(|block| !block.ignored) {
            if let (Some(fence), (_, Some(plan))) =
                (&block.fence, self.layout(block, &Script::scan(&block.code)))
            {
                let (old, new) = plan.render(fence, bytes);
                out.extend_from_slice(&bytes[at..old.start]);
                out.extend(new);
                at = old.end;
            }
        }
        (at > 0).then(|| [&out, &bytes[at..]].concat())
    }

    /// What is wrong with how a block is laid out, and the rewrite that mends it all.
    fn layout(&self, block: &Block, script: &Script) -> (Vec<Finding>, Option<Plan>) {
        let mut found = vec![];
        let lines = block.code.lines().filter(|line| !line.trim_ascii().is_empty()).count();
        if lines > 1 {
            found.push(Finding::new(
                block.first_line - 1,
                Rule::Multiline,
                format!("{lines} lines in one block"),
            ));
        } else if let Some((_, line)) = script.comments.first() {
            found.push(Finding::new(
                block.first_line + line,
                Rule::Comment,
                "a comment keeps the command from matching a rule",
            ));
        }
        for statement in script
            .statements
            .iter()
            .filter(|statement| statement.is_slash_command && block.fence.is_some())
        {
            let command = script
                .text(&script.span(statement))
                .split(u8::is_ascii_whitespace)
                .find(|word| word.starts_with(b"/"))
                .unwrap_or_default();
            found.push(Finding::new(
                block.first_line + statement.lines.start,
                Rule::NotShell,
                format!("{} is a slash command", excerpt(command)),
            ));
        }
        let plan = match &block.fence {
            _ if found.is_empty() => return (found, None),
            Some(fence) => Plan::new(script, fence),
            None => Err("it is not in a fence".into()),
        };
        let fixable = plan.is_ok() && found.iter().all(|finding| self.is_on(finding.rule));
        for finding in &mut found {
            finding.fixable = fixable;
            finding.message += &match (finding.rule, &plan) {
                (Rule::Multiline, Ok(_)) => {
                    "; write one line a block, with labels in prose above".into()
                }
                (Rule::Multiline, Err(Obstacle { why, advice })) => {
                    format!(", and {why}; {advice}")
                }
                (Rule::Comment, _) => "; put it in prose above".into(),
                _ => "; fence it as text".into(),
            };
        }
        (found, plan.ok().filter(|_| fixable))
    }
}
