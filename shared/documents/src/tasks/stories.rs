//! The stories that tasks belong to by their headings.

use std::rc::Rc;

use super::list::List;
use super::{id_list, title};
use crate::requirements;

/// What `US2`, `us-02` and `2` have in common.
pub fn story_key(name: &str) -> String {
    title::story_number(name).unwrap_or(name).trim_start_matches('0').to_lowercase()
}

/// For each section, the stories that its heading names, or else the nearest heading around it.
pub fn stories_of_sections(list: &List) -> Vec<Rc<[String]>> {
    let mut found: Vec<Rc<[String]>> = vec![];
    for section in &list.sections {
        let keys = requirements::mentions(list.texts.bytes(section.title)).map(|named| named.key);
        let stories = keys.filter(|key| title::story_number(key).is_some());
        let own: Rc<[_]> = stories.take(id_list::MOST).map(|key| key.to_uppercase()).collect();
        let outer = found.get(section.outer as usize).filter(|_| own.is_empty());
        found.push(outer.cloned().unwrap_or(own));
    }
    found
}
