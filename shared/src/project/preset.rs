//! What a preset's manifest says about a template. This is no YAML parser: it knows the plain
//! form of an entry, and calls everything else unclear.

use bstr::ByteSlice;

use crate::input;

#[derive(Debug, PartialEq)]
pub(super) enum Claim {
    Silent,
    /// Replaces the template with this file, one of the two usual ones.
    Replaces(String),
    Unclear,
}

pub(super) fn claim(manifest: &[u8], name: &str) -> Claim {
    let text = input::without_bom(manifest).to_str_lossy();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = text.lines().map(|line| line.split(" #").next().unwrap_or(line));
    let mut lines = lines
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        .peekable();
    let mut claim = Claim::Silent;
    while let Some(line) = lines.next() {
        let item = line.trim_start().strip_prefix('-');
        let mut entry = vec![item.unwrap_or(line)];
        if item.is_some() || line.trim_start().starts_with("description:") {
            entry.extend(std::iter::from_fn(|| lines.next_if(|next| indent(next) > indent(line))));
        }
        match entry_claim(&entry, name, item.is_some()) {
            Claim::Unclear => return Claim::Unclear,
            found if claim == Claim::Silent => claim = found,
            _ => {}
        }
    }
    claim
}

fn entry_claim(lines: &[&str], name: &str, is_item: bool) -> Claim {
    let mentions = |line: &&str| {
        line.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| word == name)
    };
    if !lines.iter().any(mentions) {
        return Claim::Silent;
    }
    let pairs: Vec<_> = lines
        .iter()
        .filter_map(|line| line.split_once(':'))
        .map(|(k, v)| (unquote(k), unquote(v)))
        .collect();
    let get = |key| pairs.iter().find(|(k, _)| *k == key).map(|(_, value)| *value);
    let simple = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
    };
    let about_another = match (is_item, get("name")) {
        (true, None) => lines.len() == 1 && simple(unquote(lines[0])),
        (true, Some(other)) => {
            simple(other) && other != name || matches!(get("type"), Some("command" | "script"))
        }
        (false, _) => get("description").or(get("id")).is_some(),
    };
    let replaces = get("strategy").is_none_or(|strategy| strategy.eq_ignore_ascii_case("replace"));
    let file = get("file").filter(|file| {
        file.trim_start_matches("./").trim_start_matches("templates/") == format!("{name}.md")
    });
    match file {
        _ if about_another => Claim::Silent,
        Some(file) if replaces && get("name") == Some(name) && get("<<").is_none() => {
            Claim::Replaces(file.to_owned())
        }
        _ => Claim::Unclear,
    }
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

#[test]
fn only_a_plain_replacement_is_clear() {
    let of = |entries: &str| {
        claim(format!("provides:\n  templates:\n{entries}").as_bytes(), "plan-template")
    };
    let plain = "    - type: template\n      name: \"plan-template\"\n      file: templates/plan-template.md\n";
    let replaces = Claim::Replaces("templates/plan-template.md".into());
    let wraps_spec = plain.replace("plan", "spec") + "      strategy: wrap\n";
    assert_eq!(of(plain), replaces);
    assert_eq!(
        of(&format!("{plain}      strategy: Replace # not append\r\n{wraps_spec}")),
        replaces
    );
    assert_eq!(of(&wraps_spec), Claim::Silent);
    assert_eq!(
        of("description: >\n  Goes with plan-template\ntags:\n  - plan-template\n"),
        Claim::Silent
    );
    for unclear in [
        &format!("{plain}      tags:\n      - a\n      strategy: append\n"),
        &format!("{plain}      <<: *wrapping\n"),
        &plain.replace("templates/plan-template", "mine/plan"),
        "    - {type: template, name: plan-template, file: x.md, strategy: wrap}\n",
        "    [{name: plan-template}]\n",
    ] {
        assert_eq!(of(unclear), Claim::Unclear, "{unclear}");
    }
}
