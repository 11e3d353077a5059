//! The waves that Kiro writes in a JSON fence, usually under `## Task Dependency Graph`.
//!
//! ```text
//! {"waves": [{"id": 0, "tasks": ["1.1"]}, {"id": 1, "tasks": ["1.2", "2.1"]}]}
//! {"waves": [["1"], ["2", "3"]]}
//! ```

use std::collections::BTreeMap;

use base::json;
use bstr::ByteSlice;
use markdown::{Item, Lines, Reader};
use serde_json::Value;

use crate::tasks::list::List;

const KEY: &str = "\"waves\"";

/// The wave of each task that one names, by the task's index. Waves count from 0.
pub fn read(list: &mut List) -> BTreeMap<u32, u32> {
    let mut wave_of = BTreeMap::new();
    let Some((line, json)) = find_fence(list.texts.input) else { return wave_of };
    let waves = match parse(&json) {
        Ok(waves) => waves,
        Err(cause) => {
            list.warn(|_| format!("line {line}: the waves {cause}, so tasks run in file order"));
            return wave_of;
        }
    };
    for (wave, ids) in waves.iter().enumerate() {
        for id in ids {
            match list.indices_with_id(id).first() {
                Some(&task) => _ = wave_of.entry(task).or_insert(wave as u32),
                None => list.warn(|_| format!("line {line}: a wave names {id}, which is no task")),
            }
        }
    }
    wave_of
}

/// The line and the text of the last fence that holds an object with waves.
fn find_fence(input: &[u8]) -> Option<(usize, Vec<u8>)> {
    input[input.find_byte(b'{')?..].find(KEY)?;
    let fences = Reader::new(Lines::new(input)).filter_map(|item| match item {
        // An indented fence is a detail of some task.
        Item::Fence(fence) if fence.prefix.is_empty() && fence.is_language(&["json", ""]) => {
            Some((fence.open.number, bstr::join("\n", fence.body.map(|line| line.text))))
        }
        _ => None,
    });
    fences
        .filter(|(_, json)| json.trim_ascii_start().starts_with(b"{") && json.contains_str(KEY))
        .last()
}

/// The ids in each wave, or what is wrong with them.
fn parse(text: &[u8]) -> Result<Vec<Vec<String>>, &'static str> {
    let graph = json::parse(text).map_err(|_| "are not valid JSON, or are past its limits")?;
    let id = |task: &Value| match task.get("id").unwrap_or(task) {
        Value::String(id) => Some(id.trim().trim_end_matches(['.', '*']).to_owned()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    };
    let ids = |wave: &Value| wave.get("tasks").unwrap_or(wave).as_array()?.iter().map(id).collect();
    let waves = graph["waves"].as_array().and_then(|waves| waves.iter().map(ids).collect());
    waves.ok_or("are not lists of ids")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms() {
        for (json, expected) in [
            (r#"{"waves":[{"id":0,"tasks":["1.1"]},{"id":1,"tasks":["1.2","2"]}]}"#, "1.1; 1.2 2"),
            (r#"{"waves":[["1"],["2"]]}"#, "1; 2"),
            (r#"{"waves":[[1, 1.10],[{"id":"2."}]]}"#, "1 1.10; 2"),
            (r#"{"waves":[["1"],]}"#, "are not valid JSON, or are past its limits"),
            (r#"{"waves":3}"#, "are not lists of ids"),
        ] {
            let found = match parse(json.as_bytes()) {
                Ok(waves) => waves.iter().map(|ids| ids.join(" ")).collect::<Vec<_>>().join("; "),
                Err(cause) => cause.to_owned(),
            };
            assert_eq!(found, expected);
        }
    }
}
