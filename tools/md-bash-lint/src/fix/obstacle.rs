//! The reasons for leaving a block as it is.

/// Why a block has to stay as it is, and what its author can write instead.
pub struct Obstacle {
    pub why: &'static str,
    pub advice: &'static str,
}

impl Obstacle {
    pub(super) const ALTERNATIVES: Self = Self {
        why: "its commands may be alternatives",
        advice: "give each its own labelled block, or choose between them in a script",
    };
    pub(super) const GIT_AFTER_CD: Self = Self {
        why: "Claude Code always asks about cd and git in one line",
        advice: "write 'git -C DIR …' and allow that, or move it to a script",
    };
    pub(super) const LOOKS_BACK: Self =
        Self::needs_script("a command may depend on the one before it");
    pub(super) const SETTINGS: Self = Self {
        why: "it reads as the text of a file",
        advice: "fence that as text, or keep values for later blocks with 'wf-state set K=VALUE'",
    };
    pub(super) const SHARED_STATE: Self = Self {
        why: "its commands share shell state, and && would change what runs",
        advice: "give each command its own cd or values, or move them to a script and call that in one line",
    };
    pub(super) const UNKNOWN_EFFECT: Self =
        Self::needs_script("a command may change, end or depend on the shell that runs the others");

    pub const fn needs_script(why: &'static str) -> Self {
        Self { why, advice: "move it to a script, and call that in one line" }
    }
}
