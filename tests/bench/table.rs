//! Printing Markdown tables, in which each figure that has a target stands beside it.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::measure::{Job, Result, figure, race};

static A_COMMAND_FAILED: AtomicBool = AtomicBool::new(false);

pub fn a_command_failed() -> bool {
    A_COMMAND_FAILED.load(Ordering::Relaxed)
}

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    /// The figure is given only for comparison.
    None,
}

impl Target {
    /// The target, and whether `value` meets it.
    pub fn verdict(self, value: f64) -> String {
        let (sign, bound, is_met) = match self {
            Self::AtMost(bound) => ('≤', bound, value <= bound),
            Self::AtLeast(bound) => ('≥', bound, value >= bound),
            Self::None => return "none".into(),
        };
        format!("{sign} {}: {}", (bound * 10.0).round() / 10.0, met(is_met))
    }

    /// Two cells: `value`, and the verdict on it.
    pub fn cells(self, value: f64) -> String {
        format!("{} | {}", figure(value), self.verdict(value))
    }
}

pub fn met(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

/// `columns` are separated by ` | `.
pub fn header(title: &str, columns: &str) {
    println!("\n## {title}\n\n| {columns} |\n|---{}|", "|--:".repeat(columns.matches('|').count()));
}

pub fn row(what: &str, cells: Result<String>) {
    A_COMMAND_FAILED.fetch_or(cells.is_err(), Ordering::Relaxed);
    println!("| {what} | {} |", cells.unwrap_or_else(|why| format!("**failed**: {why}")));
}

pub fn versus_header(title: &str) {
    header(title, "Ours | Cost | Beside | Cost | Ratio | Target");
}

/// A row for `ours` beside `other`, with the ratio of their times.
pub fn versus(what: &str, ours: &Job, beside: &str, other: &Job, target: Target) {
    let costs = race([ours, other]);
    row(what, costs.map(|[a, b]| format!("{a} | {beside} | {b} | {}", target.cells(a.ms / b.ms))));
}
