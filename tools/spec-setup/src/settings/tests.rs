use super::*;

fn settings(entries: Value) -> Settings {
    let goes_before = |_: &Value, all: &[Node]| all.iter().position(|node| node.value == "no");
    Settings { entries, dialect: Dialect::Jsonc, has_shorthand: true, goes_before }
}

fn ours() -> Settings {
    settings(json!({"rules": {"allow": ["a", {"b": [1]}]}, "bash": {"x *": "allow"}}))
}

#[test]
fn a_merge_is_made_once_and_taken_back_to_the_byte() {
    for text in [
        None,
        Some(""),
        Some("\u{feff} \n"),
        Some("{}"),
        Some("{ }\r\n"),
        Some("{\n}\n"),
        Some(r#"{"rules":{"allow":[]},"n":1.0e3}"#),
        Some(r#"{"rules":{"allow":["a"]},"bash":"ask"}"#),
        Some(r#"{"rules":1,"rules":{}}"#),
        Some("{\r\n\t\"bash\": {\r\n\t\t\"*\": \"ask\"\r\n\t}\r\n}"),
        Some("// mine\n{\n  \"rules\": {\n    // none\n  },\n}\n"),
        Some("{\"rules\": { /* none */ }}"),
    ] {
        let text = text.map(str::as_bytes);
        let once = ours().merge(text, &[]).unwrap();
        let twice = ours().merge(Some(&once.text), &once.additions).unwrap();
        assert!(twice.text == once.text && twice.additions == once.additions);
        let merged = Document::parse(&once.text, Dialect::Jsonc).unwrap().find(&[]).unwrap();
        assert_eq!(merged.value["rules"], ours().entries["rules"]);
        assert_eq!(merged.value["bash"]["x *"], "allow");
        let back = ours().take_back(&once.text, &once.additions).unwrap();
        assert_eq!(back.as_deref().map(ByteSlice::as_bstr), text.map(ByteSlice::as_bstr));
    }
}

/// Writes a value with random space and comments between its tokens, and trailing commas.
fn scattered(value: &Value, rng: &mut fastrand::Rng) -> String {
    let gap = |rng: &mut fastrand::Rng| {
        rng.choice(["", "", " ", "\n", "\r\n\t", " // ],\n", "/* \"} */", "\n\n  "]).unwrap()
    };
    let (brackets, entries): (_, Vec<_>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(map) => (['{', '}'], map.iter().map(|(k, v)| (Some(k), v)).collect()),
        scalar => return scalar.to_string(),
    };
    let mut text = format!("{}{}", brackets[0], gap(rng));
    for (index, (key, value)) in entries.iter().enumerate() {
        text.extend(key.map(|key| format!("\"{key}\"{}:{}", gap(rng), gap(rng))));
        text += &(scattered(value, rng) + gap(rng));
        if index + 1 < entries.len() || rng.bool() {
            text += &format!(",{}", gap(rng));
        }
    }
    format!("{text}{}", brackets[1])
}

#[test]
fn any_layout_of_the_text_is_merged_and_restored() {
    let shapes = [
        json!({}),
        json!({"n": 1, "bash": "ask"}),
        json!({"rules": {"allow": []}, "bash": {}}),
        json!({"rules": {"allow": ["no"]}, "bash": {"*": "ask", "x y": "no"}}),
        json!({"rules": {"allow": [2, "a"], "deny": ["b"]}, "bash": {"*": "ask"}, "z": null}),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for shape in shapes.iter().cycle().take(600) {
        let text = scattered(shape, &mut rng);
        let merged = ours().merge(Some(text.as_bytes()), &[]).unwrap();
        let value = Document::parse(&merged.text, Dialect::Jsonc).unwrap().find(&[]).unwrap().value;
        assert_eq!(value["bash"]["x *"], "allow", "{text}");
        let back = ours().take_back(&merged.text, &merged.additions).unwrap().unwrap();
        assert_eq!(back.as_bstr(), text, "{}", merged.text.as_bstr());
    }
}

#[test]
fn new_entries_follow_the_files_indentation() {
    let merged = settings(json!({"a": [{"b": 1}]})).merge(Some(b"{\n\t\"z\": 0\n}"), &[]);
    let expected = "{\n\t\"z\": 0,\n\t\"a\": [\n\t\t{\n\t\t\t\"b\": 1\n\t\t}\n\t]\n}";
    assert_eq!(merged.unwrap().text.as_bstr(), expected);
}

#[test]
fn what_the_user_adds_or_changes_later_stays() {
    let merged = ours().merge(None, &[]).unwrap();
    let edited = merged.text.replace("\"a\"", "\"a\", \"mine\"").replace(": \"allow\"", ": 0");
    assert_eq!(ours().merge(Some(&edited), &merged.additions).unwrap().warnings.len(), 1);
    let back = ours().take_back(&edited, &merged.additions).unwrap().unwrap();
    let expected = json!({"rules": {"allow": ["mine"]}, "bash": {"x *": 0}});
    assert_eq!(serde_json::from_slice::<Value>(&back).unwrap(), expected);
}

#[test]
fn entries_of_an_earlier_release_give_way() {
    let earlier = settings(json!({"rules": {"allow": ["old", "a"]}, "gone": {"k": 1}}));
    let earlier = earlier.merge(None, &[]).unwrap();
    let merged = ours().merge(Some(&earlier.text), &earlier.additions).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&merged.text).unwrap(), ours().entries);
    assert_eq!(ours().take_back(&merged.text, &merged.additions).unwrap(), None);
}
