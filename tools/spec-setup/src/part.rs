//! The parts that can be set up, one for each operand.

use crate::harness::Harness;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Harness(Harness),
    Git,
    Preset,
    Shims,
    Manual,
}

impl Part {
    /// The operand.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Harness(harness) => harness.name(),
            Self::Git => "git",
            Self::Preset => "spec-kit",
            Self::Shims => "shims",
            Self::Manual => "manual",
        }
    }

    /// The line that sets it up.
    pub fn line(self) -> String {
        format!("spec-setup {}", self.name())
    }
}
