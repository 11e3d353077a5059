use super::*;

const TEMPLATE: &str =
    "# 规格: [功能名称]\n**Owner**:  [team on call]\n- **[Test]**: a test task\n";

/// Each finding as `line:rule`.
fn found(document: &str) -> String {
    let mut findings = Findings::new(Rules::ALL);
    check(document.as_bytes(), &Template::new(&|| TEMPLATE.into()), &mut findings);
    let found = findings.kept.iter().map(|found| format!("{}:{}", found.line, found.rule.name()));
    found.collect::<Vec<_>>().join(" ")
}

fn each_gives(expected: &str, lines: &[&str]) {
    for line in lines {
        assert_eq!(found(line), expected, "{line}");
    }
}

#[test]
fn open_questions_are_found() {
    each_gives(
        "1:clarification",
        &[
            "Keep rows for [NEEDS CLARIFICATION: how long, e.g., a year?]",
            "Keep rows. **[Needs Clarification：多久]**",
            "Keep rows. [NEEDS_CLARIFICATION - how long]",
            "Keep rows. [NEEDS CLARIFICATION:\nhow long?]",
            "-\u{a0}Keep\u{a0}[NEEDS\u{a0}CLARIFICATION:\u{a0}how long?]",
            "保留 [需要澄清: 多久]",
            "- **Who may export?** [NEEDS CLARIFICATION] Admins do today.",
            "- **FR-001**: Keep rows for [NEEDS CLARIFICATION]",
            "Retention is [NEEDS CLARIFICATION].",
            "- Keep rows for **[NEEDS CLARIFICATION]** days, then delete them.",
            "- [NEEDS CLARIFICATION] Who may export?",
            "- [ ] T001 Keep rows for [NEEDS CLARIFICATION: how long?]",
            "**Storage**: NEEDS CLARIFICATION  ",
            "**Storage:** needs clarification",
            "Storage: NEEDS CLARIFICATION (files or a database)",
            "| Storage | NEEDS CLARIFICATION |",
            "**Testing**: pytest (NEEDS CLARIFICATION: which version?)",
        ],
    );
}

#[test]
fn talk_of_open_questions_is_not() {
    each_gives(
        "",
        &[
            "- [x] No [NEEDS CLARIFICATION] markers remain",
            "No [NEEDS CLARIFICATION] markers remain.",
            "- [x] Each guess is [NEEDS CLARIFICATION]",
            "Search the plan for [NEEDS CLARIFICATION].",
            "The marker is [NEEDS CLARIFICATION].",
            "There are [NEEDS CLARIFICATION] markers in the plan.",
            "Nothing is [NEEDS CLARIFICATION] now.",
            "Unclear parts get [NEEDS CLARIFICATION]",
            "Write [NEEDS CLARIFICATION: ...] where you must guess",
            "Write `[NEEDS CLARIFICATION: how long?]` there",
            "~~[NEEDS CLARIFICATION: how long?]~~ A year.",
            "<!-- [NEEDS CLARIFICATION: how long?] -->",
            "```\n[NEEDS CLARIFICATION: how long?]\n```",
            "**Output**: research.md with each NEEDS CLARIFICATION answered",
            "**Status**: NEEDS CLARIFICATION items are answered",
            "**NEEDS CLARIFICATION**: none",
            "| NEEDS CLARIFICATION | 0 |",
            "## Open questions / NEEDS CLARIFICATION",
        ],
    );
}

#[test]
fn fill_ins_are_found() {
    each_gives(
        "1:placeholder",
        &[
            "# Plan: [FEATURE]",
            "# Spec:\u{a0}[FEATURE\u{a0}NAME]",
            "**Branch**: `a` | **Date**: [DATE]",
            "**Testing**: [e.g., a runner or NEEDS CLARIFICATION]",
            "- **SC-001**: [A figure, e.g., \"two minutes\"]",
            "- [ ] TXXX [P] Tidy up",
            "**Structure**: [Document the selected one\nhere]",
            "**Input**: From the user: \"$ARGUMENTS\"",
            "### Requirement 1: {{REQUIREMENT_AREA_1}}",
            "- [ ] 1.1 <!-- Task description -->",
            "<!-- requirement text -->",
            "## <!-- Task Group Name -->",
            "- `a`: <brief description of it>",
        ],
    );
    each_gives("1:template-line", &["# 规格: [功能名称]", "**Owner**: [team on call]"]);
}

#[test]
fn other_brackets_are_not() {
    each_gives(
        "",
        &[
            "- [ ] T001 [P] [US1] Add app/[id]/page.tsx",
            "See [DATE](d.md), [DATE][1] and [the format][DATE]",
            "[DATE]: https://example.com",
            "Show \"Paid on [DATE]\", or `[DATE]`, or \\[DATE]",
            "Ids look like TXXX, and {{NAME}} is replaced",
            "- **[Test]**: a test task",
            "Page the [team on call]",
            "- [ ] 1.1 Parse <!-- id: 1 -->",
        ],
    );
}

#[test]
fn a_conflict_is_one_finding() {
    assert_eq!(found("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n"), "2:conflict");
    assert_eq!(found("b\n=======\nc\n>>>>>>> other\n"), "4:conflict");
    assert_eq!(found("<<<<<<<<<< HEAD\nb\n==========\nc\n>>>>>>>>>> other\n"), "1:conflict");
    assert_eq!(found("c\n>>>>>>>>>> other\n"), "2:conflict");
    each_gives("", &["<<<<<< six", "<<<<<<<<<<!"]);
    each_gives("", &["Title\n=======\n", "```\n<<<<<<< HEAD\n```\n"]);
}

#[test]
fn an_ignore_comment_is_for_one_line() {
    for (document, expected) in [
        ("[DATE] <!-- spec-check: ignore -->\n[DATE]", "2:placeholder"),
        ("<!--Spec-Check : Ignore-->\n\n[DATE]\n[DATE]", "4:placeholder"),
        (
            "[DATE] [NEEDS CLARIFICATION: a] <!-- spec-check: ignore cycle, placeholder -->",
            "1:clarification",
        ),
        ("[DATE] `<!-- spec-check: ignore -->` <!-- other -->", "1:placeholder"),
        ("[DATE] <!-- spec-check: ignore typo -->", "1:placeholder"),
    ] {
        assert_eq!(found(document), expected, "{document}");
    }
}
