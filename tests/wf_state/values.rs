//! Values and messages that come from records, files and pipes.

use serde_json::json;

use super::started;
use crate::util::{Dir, utf16, warns};

#[test]
fn an_operand_may_be_a_whole_object() {
    let dir = started("");
    for (store, read) in [
        ("checkpoint save c", "checkpoint load c"),
        ("set", "get"),
        ("log add l", "log show l -r ENTRIES"),
        ("push L --object", "get -r L"),
    ] {
        dir.json(&format!(r#"wf-state {store} ' {{"a": "x=y"}}' b:=2"#));
        assert!(dir.out(&format!("wf-state {read}")).ends_with(r#""a":"x=y","b":2}"#), "{store}");
        dir.refuses(&format!(r#"wf-state {store} '{{"a":"x=y"'"#), 2, "JSON");
    }
    assert_eq!(
        dir.out("wf-state checkpoint save e {} >/dev/null && wf-state checkpoint load e"),
        "{}"
    );
}

#[test]
fn push_appends_a_text_or_an_object() {
    let dir = started("");
    dir.write("note", "one\r\ntwo\n").json("wf-state push L --from note");
    dir.json("printf 'it is $x' | wf-state push L --from -");
    dir.json("wf-state push L --object path=a.md words:=900");
    let list = dir.json(r#"echo '{"WORKFLOW_ID":"w","A":[1]}' | wf-state push L --object -"#);
    assert_eq!(
        list["L"],
        json!(["one\r\ntwo\n", "it is $x", {"path": "a.md", "words": 900}, {"A": [1]}])
    );
    dir.write("wide", utf16("text"));
    for (operands, why) in [
        ("--from note extra", "unexpected operand"),
        ("--from note --object", "does not go with"),
        ("--from gone", "no such file"),
        ("--from wide", "UTF-16"),
        ("--from -", "empty"),
        ("--object", "nothing to store"),
        ("--object path", "expected K=TEXT"),
    ] {
        dir.refuses(&format!("wf-state push L {operands}"), 2, why);
    }
}

#[test]
fn a_failure_keeps_the_end_of_its_output() {
    let dir = started("");
    let output: String = (1..=5000).map(|n| format!("test {n} ok\r\n")).collect();
    dir.write("out", [output.as_bytes(), b"caf\xE9: 2 failed\r\n"].concat());
    for line in ["wf-state fail --from out", "cat out | wf-state fail --from -"] {
        let status = dir.json(line);
        let kept = status["LAST_ERROR"].as_str().unwrap();
        assert!(kept.starts_with("…test 4") && kept.ends_with("5000 ok\ncaf\u{fffd}: 2 failed"));
        assert!((1980..=2000).contains(&kept.chars().count()));
    }
    assert!(dir.out("wf-state status --text").ends_with("2 failed"));
    let run = dir.sh("wf-state fail --from out --max-retries 2").exits(1);
    assert!(run.stderr.ends_with("2 failed\n"), "{}", run.dump);
    dir.refuses("wf-state fail --from out words", 2, "unexpected operand");
    dir.write("blank", "\n").refuses("wf-state fail --from blank", 2, "blank is empty");
}

#[test]
fn the_stored_feature_stays_one_feature() {
    let dir = Dir::project(&[]);
    dir.json("spec-slug First one | spec-next-id --create | wf-state init");
    let first = dir.json("wf-state get");
    for line in [
        "spec-next-id note --create --dir notes --ext md | wf-state set",
        "spec-next-id | wf-state set",
        r#"echo '{"FEATURE_DIR":"specs/002-b"}' | wf-state set"#,
        "spec-next-id b --create | spec-docs - | wf-state set --if-absent",
        "spec-docs | wf-state init 001-first-one -",
    ] {
        assert!(warns(&dir.json(line), "another feature"), "{line}");
        let now = dir.json("wf-state get");
        first.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(now[key], *value));
        assert!(now.get("IMPL_PLAN").is_none(), "{line}");
    }
    assert_eq!(dir.out("wf-state get -r FILES"), dir.path("notes/001-note.md"));
    dir.json("spec-docs --pick FEATURE_ID,FEATURE_DIR | wf-state set");
    let second = dir.json("wf-state get");
    assert_eq!(second["FEATURE_DIR"], dir.path("specs/002-b"));
    for stale in ["FEATURE_NUM", "SLUG", "DESCRIPTION", "SPEC_FILE"] {
        assert!(first.get(stale).is_some() && second.get(stale).is_none(), "{stale}");
    }
}

#[test]
fn set_with_pairs_falls_back_on_the_piped_feature() {
    let dir = Dir::project(&["specs/001-a/", "specs/002-b/", "specs/003-c/"]);
    let set = |feature| format!("spec-docs {feature} | wf-state set A=1 -");
    dir.json("wf-state init other");
    assert_eq!(dir.out(&format!("{} -r WORKFLOW_ID", set(1))), "other");
    dir.out("spec-docs 1 | wf-state init && spec-docs 2 | wf-state init");
    assert_eq!(dir.out(&format!("{} -r WORKFLOW_ID", set(1))), "001-a");
    assert_eq!(dir.out("wf-state get -w 001-a -r A"), "1");
    dir.refuses(&set(3), 2, "no workflow '003-c'");
    dir.refuses("spec-docs 1 | wf-state set -", 2, "more than one workflow");
    let overruled = dir.json(&format!("export WF_STATE_ID=other; {}", set(2)));
    assert!(overruled["WORKFLOW_ID"] == "other" && warns(&overruled, "002-b"));
}

#[test]
fn the_parsers_private_key_is_refused_at_any_depth() {
    let dir = started("");
    let number = r#"{"$serde_json::private::Number":"12"}"#;
    for value in
        [number.to_owned(), format!(r#"[{{"a":{number}}}]"#), number.replace('$', r"\u0024")]
    {
        dir.write("record", format!(r#"{{"K":{value}}}"#));
        for line in [
            format!("wf-state set 'K:={value}'"),
            format!("wf-state push L --object 'K:={value}'"),
            "wf-state set <record".into(),
            "wf-state checkpoint save c <record".into(),
            "wf-state log add l - <record".into(),
        ] {
            dir.refuses(&line, 2, "serde_json");
        }
    }
    dir.json(&format!("wf-state set 'K={number}'"));
    assert_eq!(dir.out("wf-state get -r K"), number);
}

#[test]
fn text_for_people_holds_no_escape_codes() {
    let (dir, code) = (Dir::project(&[]), "\x1b[2J\u{9b}\r");
    for command in [
        "init w --description 'X'",
        "set 'K=X' 'X=1'",
        "push L 'X'",
        "push O --object 'K=X'",
        "transition research --note 'X'",
        "fail 'X.'",
        "checkpoint save c 'K=X'",
        "log add l 'X=X'",
        "get",
        "status",
        "list",
        "checkpoint load c",
        "log show",
        "log show l",
        "log show l --pick ENTRIES",
    ] {
        let text = dir.out(&format!("wf-state {} --text", command.replace('X', code)));
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{command}: {text:?}");
    }
    assert!(dir.out("wf-state get K --text").contains("[2J"));
    assert_eq!(dir.out("wf-state get -r K"), code);
}

#[test]
fn many_keys_are_unset_at_once_and_the_rest_keep_their_order() {
    let dir = started("");
    let record = |step| {
        let pairs: Vec<_> = (0..20_000).step_by(step).map(|n| format!(r#""K{n}":{n}"#)).collect();
        format!("{{{}}}", pairs.join(","))
    };
    dir.write("record", record(1)).json("wf-state set <record");
    let odd: Vec<_> = (1..20_000).step_by(2).map(|n| format!("K{n}")).collect();
    let words: Vec<_> =
        ["wf-state", "unset"].into_iter().chain(odd.iter().map(|key| &**key)).collect();
    dir.run(&words).exits(0);
    assert_eq!(dir.out("wf-state get"), record(2));
}

#[test]
fn a_log_line_that_would_read_as_a_number_is_skipped() {
    let dir = Dir::project(&[]);
    let log = dir.out("wf-state init w -r STATE_DIR") + "/logs/notes.jsonl";
    dir.json("wf-state log add notes K=v");
    dir.out(&format!(r#"echo '{{"$serde_json::private::Number":"x"}}' >>'{log}'"#));
    let run = dir.sh("wf-state log show notes -r ENTRIES.K").exits(0);
    assert!(run.stdout == "v\n" && run.stderr.contains("1 torn"), "{}", run.dump);
}
