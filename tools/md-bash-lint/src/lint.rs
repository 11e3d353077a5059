//! Linting and fixing one document: pure functions of its bytes.

use std::io::{self, Write};
use std::path::Path;

use base::Result;
use bstr::ByteSlice;

use crate::block::{self, Block, BlockKind};
use crate::claude::{self, Permissions, Rules};
use crate::finding::{Finding, Rule, excerpt};
use crate::fix::{self, Obstacle, Rewrite};
use crate::lost_state::Memory;
use crate::page::Page;
use crate::shell::Script;
use crate::{approval, limit};

pub struct Linter {
    /// The rules that are on.
    pub rules: Vec<Rule>,
    pub permissions: Permissions,
}

#[derive(Default)]
pub struct Report {
    pub block_count: usize,
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
}

/// What is wrong with how a block is laid out, and the rewrite that mends all of it.
#[derive(Default)]
struct Layout {
    findings: Vec<Finding>,
    rewrite: Option<Rewrite>,
}

impl Linter {
    fn is_on(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    /// `path` only tells what kind of page this is.
    pub fn lint(&self, path: &Path, document: &[u8]) -> Result<Report> {
        let page = Page::classify(path, document);
        let granted = self.is_on(Rule::NotAllowed).then(|| Permissions::granted_by(document));
        let granted = granted.transpose()?;
        let (mut report, mut memory) = (Report::default(), Memory::default());
        let unclosed_fence = each_script(document, |block, script| {
            report.block_count += 1;
            let mut found = vec![];
            if page != Page::Reference && self.is_on(Rule::LostState) {
                found = memory.check(script, block.first_line)?;
            }
            if block.is_ignored {
                return Ok(());
            }
            if self.is_on(Rule::Approval) {
                found.extend(approval::check(script, page));
            }
            if let Some(granted) = &granted {
                let rules = Rules { settings: &self.permissions, skill: granted };
                found.extend(claude::check(script, page, rules));
            }
            found.iter_mut().for_each(|finding| finding.line += block.first_line);

            let layout = self.layout(block, script).findings;
            if let Some(why) = script.error.filter(|_| layout.is_empty()) {
                report.warnings.push(format!("line {}: not understood: {why}", block.first_line));
            }
            report.findings.extend(layout.into_iter().filter(|finding| self.is_on(finding.rule)));
            report.findings.extend(found);
            limit::FINDINGS.check(report.findings.len() + report.warnings.len())
        })?;
        report.findings.sort_by_key(|finding| finding.line);
        report.warnings.extend(unclosed_fence);
        Ok(report)
    }

    /// The document with every fixable block rewritten.
    pub fn fix(&self, document: &[u8]) -> Result<Vec<u8>> {
        let (mut fixed, mut copied) = (WithinLimit::default(), 0);
        let too_large = |_| base::too_large().at("once fixed");
        each_script(document, |block, script| {
            if let BlockKind::ShellFence(fence) = &block.kind
                && !block.is_ignored
                && let Some(rewrite) = self.layout(block, script).rewrite
            {
                let extent = fix::extent(fence);
                fixed.write_all(&document[copied..extent.start]).map_err(too_large)?;
                rewrite.write(fence, document, &mut fixed).map_err(too_large)?;
                copied = extent.end;
            }
            Ok(())
        })?;
        fixed.write_all(&document[copied..]).map_err(too_large)?;
        Ok(fixed.bytes)
    }

    fn layout(&self, block: &Block, script: &Script) -> Layout {
        let line_count = block.code.lines().filter(|line| !line.trim_ascii().is_empty()).count();
        let comment = script.comments.first();
        let slash_commands = script.statements.iter().filter(|s| s.is_slash_command);
        let is_fenced = !matches!(block.kind, BlockKind::BangSpan);
        if line_count <= 1 && comment.is_none() && slash_commands.clone().next().is_none() {
            return Layout::default();
        }
        let rewrite = match &block.kind {
            BlockKind::ShellFence(fence) => Rewrite::plan(script, fence),
            // Only its last command decides whether the skill loads. Split, each of them would.
            _ => Err(Obstacle::needs_script("it runs as the skill loads")),
        };

        let mut findings = vec![];
        if line_count > 1 {
            let advice = match &rewrite {
                Ok(_) => "; write one line a block, with labels in prose above".to_owned(),
                Err(Obstacle { why, advice }) => format!(", and {why}; {advice}"),
            };
            let message = format!("{line_count} lines in one block{advice}");
            findings.push(Finding::new(block.first_line - 1, Rule::Multiline, message));
        } else if let Some(comment) = comment {
            let message = "a comment is copied along with the command; put it in prose above";
            findings.push(Finding::new(block.first_line + comment.line, Rule::Comment, message));
        }
        for statement in slash_commands.filter(|_| is_fenced) {
            let mut words = script.text(&statement.span).split(u8::is_ascii_whitespace);
            let name = excerpt(words.find(|word| word.starts_with(b"/")).unwrap_or_default());
            let message = format!("{name} is a slash command; fence it as text");
            let line = block.first_line + statement.lines.start;
            findings.push(Finding::new(line, Rule::NotShell, message));
        }

        let rewrite = rewrite.ok().filter(|_| findings.iter().all(|f| self.is_on(f.rule)));
        findings.iter_mut().for_each(|finding| finding.fixable = rewrite.is_some());
        Layout { findings, rewrite }
    }
}

/// Like `block::each`, but parses the blocks, and refuses a document that holds too much shell.
fn each_script(
    document: &[u8],
    mut visit: impl FnMut(&Block, &Script) -> Result<()>,
) -> Result<Option<String>> {
    let mut item_count = 0;
    block::each(document, |block| {
        let script = Script::parse(&block.code);
        item_count += script.item_count;
        limit::SHELL_ITEMS.check(item_count)?;
        visit(&block, &script)
    })
}

/// A buffer that refuses to grow larger than a file may be.
#[derive(Default)]
struct WithinLimit {
    bytes: Vec<u8>,
}

impl Write for WithinLimit {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + more.len()) as u64 > base::MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
