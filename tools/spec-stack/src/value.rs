//! From an entry's text to its value, if it states one.

use std::borrow::Cow;

use crate::entry::Entry;

const UNFILLED: &str = "needs clarification|tbd|todo|需要澄清|需要釐清|待定|要確認|要明確化|\
    necesita aclaración|precisa de esclarecimento";
/// What gives a value in square brackets away as the template's own.
const PLACEHOLDER: &str =
    "e.g|if applicable|determines|single/web|例如|例：|例:|如适用|如適用|决定|決定|예:|ej.|ex.|ex:";
const NOTHING: &str = "n/a|n.a|na|none|none required|none needed|none new|none added|not applicable|\
    无|無|不适用|不適用|なし|該当なし|없음|해당 없음|해당없음|\
    ninguno|ninguna|ninguna nueva|no aplica|nenhum|nenhuma|nenhuma nova|não se aplica|aucun|нет";

/// Whether `text` says that there is nothing, or nothing yet.
pub fn is_void(text: &str) -> bool {
    let text = text.to_lowercase();
    let bare = text.trim_start_matches(['[', '`', '_', '*', '【']);
    if text.starts_with('[') && !text.contains("](") {
        let inside = text.split(']').next().unwrap_or_default();
        if PLACEHOLDER.split('|').chain(UNFILLED.split('|')).any(|sign| inside.contains(sign)) {
            return true;
        }
    }
    // A remark may follow, set off by punctuation. Further words make it a sentence: "None of the…".
    let ends_there = |rest: &str| {
        !rest.trim_start().starts_with(char::is_alphanumeric)
            && !rest.strip_prefix(['-', '.']).is_some_and(|r| r.starts_with(char::is_alphanumeric))
    };
    let is_remark = |rest: &str| rest.starts_with(' ') && !rest.contains(';');
    // A search for the first word is quicker than a split, and settles most values.
    let start = bare.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let starts_it =
        |word: &[u8]| bare.as_bytes().starts_with(word) && ends_there(&bare[word.len()..]);
    !text.contains(char::is_alphanumeric)
        || [UNFILLED, NOTHING].iter().any(|words| {
            words.contains(start) && words.as_bytes().split(|&b| b == b'|').any(starts_it)
        })
        || ["n/a", "needs clarification"]
            .iter()
            .any(|word| bare.strip_prefix(word).is_some_and(is_remark))
}

/// `text` without bold marks, outside code, and with single spaces.
pub fn clean(text: &str) -> String {
    let mut text = Cow::from(text.trim_end_matches('\\'));
    if text.contains(['\\', '<', '*']) {
        let plain = text.replace("\\|", "|").replace("<br>", "; ").replace("<br/>", "; ");
        let parts = plain
            .split('`')
            .enumerate()
            .map(|(i, part)| if i % 2 == 0 { unbold(part) } else { part.to_owned() });
        text = parts.collect::<Vec<_>>().join("`").into();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(';').to_owned()
}

/// Drops `**`, except from a glob such as `src/**/*.rs`.
fn unbold(text: &str) -> String {
    if text.contains("/**") { text.to_owned() } else { text.replace("**", "") }
}

/// The entry as one text.
pub fn text(entry: &Entry) -> Option<String> {
    let parts = [&entry.inline].into_iter().chain(entry.items.iter().map(|(_, item)| item));
    let mut whole = String::new();
    for part in parts.map(|part| clean(part)).filter(|part| !is_void(part)) {
        if !whole.is_empty() {
            whole += if whole.ends_with([':', '：', '.', ';', '。']) { " " } else { "; " };
        }
        whole += &part;
    }
    (!whole.is_empty()).then_some(whole)
}
