use super::Spec;

/// Each definition as `id@line`.
fn check(document: &str, expected: &str) {
    let spec = Spec::parse(document.as_bytes()).unwrap();
    let found: Vec<_> = spec.definitions().iter().map(|d| format!("{}@{}", d.id, d.line)).collect();
    assert_eq!(found.join(" "), expected, "{document}");
}

#[test]
fn labelled_requirements_take_many_forms() {
    for (document, expected) in [
        ("- **FR-001**: a\n- **FR-001a:** b\n* __SC-2__ c", "FR-001@1 FR-001a@2 SC-2@3"),
        ("- [x] **NFR-1** (speed): a\n1. `FR-2` — b\n\nFR-3：c", "NFR-1@1 FR-2@2 FR-3@4"),
        ("| Id | Text |\n|-|-|\n| **FR-1** | a |\n| FR-2, FR-3 | b |", "FR-1@3"),
        ("#### FR-1: a\n1. b", "FR-1@1 FR-1.1@2"),
        ("\u{feff}- **FR-1**: a\r\n- **FR-2**: b\r\n", "FR-1@1 FR-2@2"),
        ("| FR-1 | US1 |\n\n- **FR-1**: a", "FR-1@3"),
        ("FR-1 and FR-2 overlap.\n- As in\n  FR-3: the rest", ""),
        ("- **AUTH-02**: a\n- AUTH-10: b\n### DB-1: c", "AUTH-02@1 AUTH-10@2 DB-1@3"),
        ("- **UTF-8**: a\n- **ADR-001**: b\n- **T-001**: c\n| TC-01 | d |", ""),
        ("> **FR-1**: as it was\n\n**FR-1**: a", "FR-1@3"),
        ("```\n- **FR-1**: a\n```\n<!--\n- **FR-2**: b\n-->", ""),
    ] {
        check(document, expected);
    }
}

#[test]
fn stories_are_read_in_any_language() {
    for (document, expected) in [
        ("### User Story 1 - a\n### USER STORY 2b: b\n#### US-3 (P1)", "US1@1 US2b@2 US3@3"),
        ("### 🎯 用户故事 1 - a\n### Пользовательская история 2", "US1@1 US2@2"),
        ("### Kullanıcı Hikayesi 2 - Giriş (Öncelik: P1)", "US2@1"),
        ("### User\u{a0}Story\u{a0}1\u{a0}-\u{a0}a", "US1@1"),
        ("- **US1**: a\n\n**User Story 2 — b**", "US1@1 US2@3"),
        ("## User Stories\n**User Story:** As a cook\n### Use 2 ovens\n### Phase 1 (P1)", ""),
    ] {
        check(document, expected);
    }
}

#[test]
fn criteria_take_the_number_of_their_requirement() {
    for (document, expected) in [
        ("### Requirement 2\n#### Acceptance Criteria\n1. a\n   1. b\n2. c", "2@1 2.1@3 2.2@5"),
        ("### 需求 1：a\n1. b\n## Notes\n2. c", "1@1 1.1@2"),
        ("### Requirement 1\n1. a\n1. b\n1. c", "1@1 1.1@2 1.2@3 1.3@4"),
        ("### Requirement 1\n1. a\n2. b\n\nNotes\n\n1. c\n2. d\n3. e", "1@1 1.1@2 1.2@3"),
        ("### Requirement 1\n- 1.1 It opens within\n1.5 seconds", "1@1 1.1@2"),
        ("### 3. Import\n**Acceptance Criteria**\n1. a\n### 4. Notes\n1. b", "3@1 3.1@3"),
        ("### Expected Behavior\n2.1 WHEN a THEN b\n\n2.2 IF c THEN d", "2.1@2 2.2@4"),
        (
            "### Requirement 1\n1.1 `a.csv` has it\n1.2 rows do\n1.3 It ends",
            "1@1 1.1@2 1.2@3 1.3@4",
        ),
        (
            "### Requirement 1\n- **1.2** rows do\n- 1.2.1 all do\n- 1.7: so",
            "1@1 1.2@2 1.2.1@3 1.7@4",
        ),
        (
            "### Requirement 1\n##### 1.1 Header\n1. a\n##### 1.2 rows\n1. b",
            "1@1 1.1@2 1.1.1@3 1.2@4 1.2.1@5",
        ),
        ("Requirement 1\n---\n1. a\n\nRequirement 2\n===\n1. b", "1@1 1.1@3 2@5 2.1@7"),
        ("### Requirement 1\n\nThat is all.\n---\n1. a", "1@1 1.1@5"),
        ("## 1. Scope\n### 1.1 The users\n1. a", ""),
        ("### Requirement: Monthly totals\n1. a\n#### Scenario: b", "Monthly totals@1"),
    ] {
        check(document, expected);
    }
}

#[test]
fn only_a_second_definition_is_a_duplicate() {
    for (document, lines) in [
        ("- **FR-001**: a\n### More\n- **FR-1**: b", vec![(1, 3)]),
        ("### Requirement 1\n1. a\n### Requirement 1\n1. b", vec![(1, 3)]),
        ("## Requirement 1\n## Requirement 1", vec![(1, 2)]),
        ("### Requirement 1\n1. a\n2. b\n2. c", vec![(3, 4)]),
        ("### Requirement: A b\n### Requirement: a B", vec![(1, 2)]),
        ("- **FR-001**: a\n## Summary\n- **FR-001**: a", vec![]),
        ("- **FR-001**: a\n  - **FR-001**: a detail\n\n| FR-001 | b |", vec![]),
        ("- **FR-1**: a\n## Clarified\n### FR-1: why\n### FR-1: how", vec![]),
        ("- **FR-1**: why\n- **FR-1**: how\n## Requirements\n- **FR-1**: a", vec![]),
        ("### FR-1-1: a\n### FR-1-2: b\n### FR-1 / FR-2: c", vec![]),
        ("### US1: a\n- **SC-1**: b\n### US2: c\n- **SC-1**: d", vec![]),
        ("### Import\n- **AC-1**: a\n### Export\n- **AC-1**: b\n- **AC-2**: c", vec![]),
        ("### Import\n- **AC-1**: a\n- **AC-1**: b", vec![(2, 3)]),
        ("- ~~**FR-001**: a~~\n- **FR-001**: b", vec![]),
    ] {
        let spec = Spec::parse(document.as_bytes()).unwrap();
        let found: Vec<_> = spec.duplicates().iter().map(|d| (d.first_line, d.line)).collect();
        assert_eq!(found, lines, "{document}");
    }
}

#[test]
fn text_is_the_first_paragraph() {
    let spec = Spec::parse(b"- **FR-1**: Rows are\n  sorted\n  - by date\n| FR-2 | Quick | P1 |");
    let spec = spec.unwrap();
    let texts: Vec<_> = spec.definitions().iter().map(|d| d.text.as_str()).collect();
    assert_eq!(texts, ["Rows are sorted", "Quick"]);
}

#[test]
fn context_is_each_cited_section_once() {
    let document = "### User Story 1 - Export\n\nWhy.\n\n#### Tests\n- **FR-9**: z\n\n---\n\n\
        ### Requirement 2: Import\n1. a\n2. b\n   more\n\n   ```\n   x\n   ```\n3. c\n";
    for document in [document.to_owned(), document.replace('\n', "\r\n")] {
        let spec = Spec::parse(document.as_bytes()).unwrap();
        assert_eq!(
            spec.context(["FR-009", "us1", "US7"]),
            "### User Story 1 - Export\n\nWhy.\n\n#### Tests\n- **FR-9**: z"
        );
        assert_eq!(
            spec.context(["2.2", "2.2"]),
            "### Requirement 2: Import\n\n2. b\n   more\n\n   ```\n   x\n   ```"
        );
        assert_eq!(spec.context(["2.1", "2"]), spec.context(["R2"]));
        assert_eq!(spec.context(["3"]), "");
    }
}

#[test]
fn a_wording_is_that_of_the_section_and_its_criteria() {
    let of_first = |document: &str| Spec::parse(document.as_bytes()).unwrap().wording(0);
    let requirement = of_first("### Requirement 1\nWhy\n1. a b\n2. c\n- **FR-1**: d");
    assert_eq!(of_first("## Requirement 1\n\nWhy\n\n1. c\n2. a\n   b\n"), requirement);
    assert_ne!(of_first("### Requirement 1\nWhy\n1. a b\n2. e"), requirement);
    assert_ne!(of_first("### Requirement 1\nHow\n1. a b\n2. c"), requirement);
}

#[test]
fn too_many_ids_are_refused() {
    let error = Spec::parse("R1: a\n".repeat(200_001).as_bytes()).err().unwrap();
    assert!(error.to_string().starts_with("more than 200000 requirements"));
}
