//! Every edit, on every task of a list.

use crate::Tally;
use crate::corpus::{Scratch, at_line, rows};

pub fn try_each(text: &str, scratch: &Scratch, tally: &mut Tally) {
    let before = scratch.write(text).tasks(&["--list"]);
    let items = rows(&before["ITEMS"]);
    for task in items.iter().filter(|task| task["DONE"] == false) {
        let name = at_line(task);
        for (flag, key) in [("--block", "BLOCKED"), ("--skip", "SKIPPED")] {
            let record =
                scratch.write(text).tasks(&[flag, &name, "--note", "a reason", "--pick", key]);
            let has_state = rows(&record[key])
                .iter()
                .any(|row| row["LINE"] == task["LINE"] && row["REASON"] == "a reason");
            scratch.tasks(&["--undo", &name, "-r", "OPEN_COUNT"]);
            let is_right = has_state && scratch.read() == text;
            tally.add(&format!("Tasks that {flag} and --undo give back byte for byte"), is_right);
        }
        let phase = scratch.write(text).tasks(&["--show", &name])["TASK"]["PHASE"].clone();
        let record = scratch.tasks(&["--add", "Tell the team", "--after", &name]);
        let new = &record["TASK"];
        let id_is_new = items.iter().all(|item| item["ID"] != new["ID"]);
        let is_right = new["TEXT"] == "Tell the team"
            && (new["PHASE"] == phase && new["PARENT"] == task["PARENT"])
            && (id_is_new || new["ID"].is_null() && task["ID"].is_null())
            && record["TASK_COUNT"] == items.len() + 1;
        tally.add("Tasks after which --add gives a new id, in their phase and parent", is_right);
    }
}
