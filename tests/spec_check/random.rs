//! Documents made of random pieces of syntax.

use serde_json::Value;

use super::{KIRO, OPENSPEC, SPEC_KIT, project};
use crate::util::pick;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n\n", " ", "  ", "\t", "\n- ", "\n  - ", "\n1. ", "\n2. ", "\n## ", "\n### ",
    "\n| ", " | ", "\n- [ ] ", "\n- [x] ", "\n```\n", "\n<<<<<<< a\n", "\n>>>>>>> b\n", "`", "**", "~~",
    "[", "]", "(", ")", "\"", ":", "：", ".", "-", "<!--", "-->", "{{", "}}", "é", "需求", "0", "1", "2.1",
    "T001", "T002", "TXXX", "[P]", "[US1]", "US2", "FR-001", "FR-2a", "User Story 1", "Requirement",
    "Requirement 1", "Acceptance Criteria", " WHEN ", "_Requirements: 1.1-1.3_", "(depends on T001)",
    " src/a.py ", "DATE", "[e.g., ", "NEEDS CLARIFICATION", "<!-- spec-check: ignore -->", "spec 002 ",
];

fn document(rng: &mut fastrand::Rng) -> String {
    let pieces: String = (0..rng.usize(..400)).map(|_| pick(rng, PIECES)).collect();
    format!("# Title\n{pieces}\n")
}

#[test]
fn any_document_gets_an_answer_that_line_endings_do_not_change() {
    let (mut rng, mut total) = (fastrand::Rng::with_seed(13), 0);
    for (feature, spec) in
        [(SPEC_KIT, "spec.md"), (KIRO, "requirements.md"), (OPENSPEC, "proposal.md")]
    {
        let dir = project(feature, &[]);
        for _ in 0..25 {
            let texts = [(spec, document(&mut rng)), ("tasks.md", document(&mut rng))];
            let [plain, windows] = [("", "\n"), ("\u{feff}", "\r\n")].map(|(bom, ending)| {
                for (name, text) in &texts {
                    let saved = format!("{bom}{}", text.replace('\n', ending));
                    dir.write(&format!("{feature}/{name}"), saved);
                }
                let run = dir.run(&["spec-check", "--list", "--enable", "uncovered"]);
                let record: Value = serde_json::from_str(&run.stdout).expect(&run.dump);
                run.exits(i32::from(record.get("FAILED_CHECK").is_some()));
                record
            });
            assert_eq!(plain, windows, "{texts:?}");
            for finding in plain["FINDINGS"].as_array().unwrap() {
                let is_tasks = finding["FILE"].as_str().unwrap().ends_with("tasks.md");
                let lines = texts[usize::from(is_tasks)].1.lines().count() as u64;
                assert!((2..=lines).contains(&finding["LINE"].as_u64().unwrap()), "{texts:?}");
                total += 1;
            }
        }
    }
    assert!(total > 50, "the pieces made only {total} findings");
}
