//! The rules, and what they find.

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Multiline,
    Comment,
    NotShell,
    LostState,
    Approval,
    NotAllowed,
}

impl Rule {
    pub const ALL: [Self; 6] = [
        Self::Multiline,
        Self::Comment,
        Self::NotShell,
        Self::LostState,
        Self::Approval,
        Self::NotAllowed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Multiline => "multiline",
            Self::Comment => "comment",
            Self::NotShell => "not-shell",
            Self::LostState => "lost-state",
            Self::Approval => "approval",
            Self::NotAllowed => "not-allowed",
        }
    }
}

pub struct Finding {
    pub line: usize,
    pub rule: Rule,
    pub message: String,
    pub fixable: bool,
}

impl Finding {
    pub fn new(line: usize, rule: Rule, message: impl Into<String>) -> Self {
        Self { line, rule, message: message.into(), fixable: false }
    }
}

/// Some of the user's text, short enough for a message.
pub fn excerpt(text: &[u8]) -> String {
    base::text::clip(&String::from_utf8_lossy(&text[..text.len().min(400)]), 60)
}
