//! Large workflows and logs.

use super::{STATE, started};

fn zeros(count: usize) -> String {
    format!("[{}0]", "0,".repeat(count - 1))
}

#[test]
fn a_workflow_never_grows_past_what_can_be_read_back() {
    let dir = started();
    dir.write("a", format!(r#"{{"A":{}}}"#, zeros(300_000))).json("wf-state set <a");
    dir.refuses("sed s/A/B/ a | wf-state set", 2, "more than the limit of 500000 JSON values");
    assert_eq!(dir.out("wf-state get -r A.299999"), "0");
    dir.write(
        STATE,
        dir.read(STATE).replace(r#""A":"#, &format!(r#""B":{},"A":"#, zeros(300_000))),
    );
    // An earlier release could have stored that.
    assert_eq!(dir.out("wf-state get -r B.299999"), "0");
    if cfg!(target_os = "linux") {
        dir.refuses("ulimit -v 1000000 && wf-state get", 2, "state.json: more than the limit");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_log_is_shown_in_four_times_its_size() {
    let dir = started();
    let log =
        "{\"TIME\":\"2026-03-01T14:25:00.000000Z\",\"WORKER\":\"api\",\"N\":1}\n".repeat(70_000);
    dir.write(".wf-state/w/logs/l.jsonl", &log);
    let kilobytes = 4 * log.len() / 1024 + 8 * 1024;
    for options in ["-r ENTRIES", "--text", "--last 70000 -r ENTRIES", "-r ENTRIES.WORKER"] {
        let shown = dir.out(&format!("ulimit -d {kilobytes} && wf-state log show l {options}"));
        assert_eq!(shown.lines().count(), 70_000, "{options}");
    }
}
