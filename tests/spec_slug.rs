use serde_json::json;

use crate::util::{Dir, saved_forms};

#[test]
fn words_of_any_script_make_a_slug() {
    let dir = Dir::bare();
    for (flags, description, slug) in [
        ("", "Add support for file uploads", "add-support-for"),
        ("", "Real-time chat system", "real-time-chat"),
        ("", "Configuração de usuários", "configuração-de-usuários"),
        ("", "Cafe\u{301} ΟΔΟΣ", "cafe\u{301}-οδος"),
        ("", "हिन्दी ทดสอบที่", "हिन्दी-ทดสอบที่"),
        ("", "导出月度报表", "导出月度报表"),
        ("", "Fix the user's \"draft\" list", "fix-the-users"),
        ("", "❤\u{fe0f} likes", "likes"),
        ("", "ℹ\u{fe0f} Help", "help"),
        ("", "1\u{fe0f}\u{20e3}Set up 🅿 2\u{20e3} 3", "set-up-3"),
        ("--max-bytes 9", "किताब", "कि"),
        ("--max-bytes 14", "किताब", "किता"),
        ("--max-bytes 9", "अक्षर", "अ"),
        ("--max-bytes 12", "தமிழ்", "தமி"),
        ("--max-bytes 6", "คทำ", "ค"),
        ("--max-bytes 9", "\u{1100}\u{1161}\u{1102}\u{1161}", "\u{1100}\u{1161}"),
        ("--drop-stop-words", "Tally expenses by category", "tally-expenses-category"),
        ("--words 0 --separator _", "One two, three: 4", "one_two_three_4"),
        ("--max-bytes 10", "Alpha beta gamma", "alpha-beta"),
        ("--max-bytes 7", "导出月度", "导出"),
        ("--max-bytes 5", "cafe\u{301}", "caf"),
        ("--drop-stop-words", "Add support for file uploads", "support-file-uploads"),
        ("--drop-stop-words", "To be or not", "not"),
        ("--drop-stop-words", "To be", "to-be"),
    ] {
        let record = dir.write("in", description).json(&format!("spec-slug {flags} --from in"));
        assert_eq!(record, json!({"SLUG": slug, "DESCRIPTION": description}));
    }
}

#[test]
fn a_description_comes_from_words_or_standard_input() {
    let dir = Dir::bare();
    assert_eq!(dir.out("spec-slug Chat - at -5 degrees -r DESCRIPTION"), "Chat - at -5 degrees");
    for form in saved_forms("Two\nlines\n") {
        assert_eq!(dir.write("in", form).out("spec-slug -r DESCRIPTION <in"), "Two\nlines");
    }
    assert_eq!(dir.out("spec-slug a b c d | spec-slug --words 4 -r SLUG"), "a-b-c-d");
}

#[test]
fn an_empty_slug_is_an_error() {
    let dir = Dir::bare();
    dir.refuses("spec-slug '!!!'", 2, "no letter or digit");
    dir.refuses("spec-slug 导 --max-bytes 2", 2, "--max-bytes");
    dir.refuses("spec-slug किताब --max-bytes 4", 2, "--max-bytes");
    dir.refuses("spec-slug ℹ", 2, "to make a slug of");
    dir.refuses("spec-slug", 2, "no description");
    dir.write("in", b"caf\xe9").refuses("spec-slug --from in", 2, "not UTF-8");
}
