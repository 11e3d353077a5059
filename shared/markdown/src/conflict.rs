//! Git's conflict markers: seven or more of one sign, then a label on all but the divider.
//!
//! ```text
//! <<<<<<< HEAD     Open
//! ||||||| base     Base
//! =======          Divider
//! >>>>>>> zoom     Close
//! ```

/// Git's attribute `conflict-marker-size` can make them longer.
const SHORTEST: usize = 7;

#[derive(Clone, Copy, PartialEq)]
pub enum MarkerKind {
    Open,
    Base,
    Divider,
    Close,
}

pub struct ConflictMarker {
    pub kind: MarkerKind,
    /// How many signs it has.
    pub length: usize,
}

impl ConflictMarker {
    pub fn of(line: &[u8]) -> Option<Self> {
        let sign = *line.first()?;
        let kind = match sign {
            b'<' => MarkerKind::Open,
            b'|' => MarkerKind::Base,
            b'=' => MarkerKind::Divider,
            b'>' => MarkerKind::Close,
            _ => return None,
        };
        let length = line.iter().take_while(|byte| **byte == sign).count();
        let label = line[length..].trim_ascii_end();
        let is_marker = label.is_empty() || kind != MarkerKind::Divider && label.starts_with(b" ");
        (is_marker && length >= SHORTEST).then_some(Self { kind, length })
    }
}
