//! The words that the checks go by. The texts of templates are matched in their own letter case.

use super::Words;

/// The words of the comment that switches rules off.
pub const IGNORE_COMMENT: [&str; 3] = ["spec-check", ":", "ignore"];

/// The marker of an open question. Anything may stand in place of its space.
pub const OPEN_QUESTION: &str = "needs clarification";

/// The marker in translated templates. These count only in brackets, with a question.
pub const TRANSLATED_OPEN_QUESTION: Words = Words::new(&[
    ("zh", "需要澄清|待澄清|需要釐清"),
    ("ja", "要明確化"),
    ("es", "necesita aclaración"),
    ("pt", "precisa de esclarecimento"),
    ("ru", "требует уточнения"),
]);

/// What stands in place of a question where the marker is explained, or was answered.
pub const NO_QUESTION: Words =
    Words::new(&[("en", "...|…|specific question]|question]|none|resolved")]);

/// The words that a value follows.
pub const BEFORE_A_VALUE: Words = Words::new(&[(
    "en",
    "after|are|at|be|before|by|every|for|in|is|than|to|until|use|uses|using|via|within",
)]);

/// How the words begin by which a sentence speaks of markers.
pub const TALK_OF_MARKERS: Words = Words::new(&[(
    "en",
    "ambigu|answer|assum|check|clarif|entr|flag|grep|item|label|look|mark|placeholder|question|\
     remain|resol|scan|search|tag|token|unclear|unknown|unresol",
)]);

/// The words by which a sentence says that there is no marker.
pub const NO_MARKER: Words = Words::new(&[("en", "no|none|nothing")]);

/// The fill-ins in brackets of Spec Kit and cc-sdd that nobody would write for another reason.
pub const FILL_INS: &[&str] = &[
    "DATE",
    "FEATURE",
    "FEATURE NAME",
    "FEATURE_NAME",
    "Brief Title",
    "Entity 1",
    "Entity 2",
    "Entity1",
    "Entity2",
    "boundary condition",
    "endpoint/feature",
    "error scenario",
    "expected outcome",
    "initial state",
    "response/action",
    "user journey",
];

/// How the longer ones begin.
pub const FILL_IN_OPENINGS: &[&str] = &[
    "###-feature",
    "Add more user stor",
    "Brief description of what",
    "Describe how this can",
    "Describe the main user",
    "Describe this user",
    "Document the selected",
    "Explain the value",
    "Extract from feature",
    "Gates determined",
    "How to verify this",
    "What it represents",
    "e.g.,",
    "single/web/mobile",
];

/// How the fill-ins that are not in square brackets begin: cc-sdd's, then OpenSpec's.
pub const OTHER_FILL_IN_OPENINGS: &[&str] = &[
    "{{BENEFIT}",
    "{{CAPABILITY}",
    "{{DETAIL_ITEM_",
    "{{INTRODUCTION}",
    "{{MAJOR_",
    "{{PROJECT_DESCRIPTION}",
    "{{REQUIREMENT_",
    "{{SUB_TASK_",
    "{{TASK_DESCRIPTION}",
    "<brief description of",
    "<what requirement is",
];

/// The comments that OpenSpec and cc-sdd leave where a text is to go.
pub const FILL_IN_COMMENTS: &[&str] = &[
    "condition -->",
    "expected outcome -->",
    "requirement name -->",
    "requirement text -->",
    "scenario name -->",
    "Task description -->",
    "Task Group Name -->",
    "Will be generated in /kiro",
];

/// The tags that a finished list of tasks still explains.
pub const EXPLAINED_TAGS: &[&str] = &["ID", "P?", "Story", "Story?", "US?", "USn", "USx", "US#"];

/// What a long fill-in has before its example.
pub const FILL_IN_EXAMPLE: &str = ", e.g., ";

/// The id of a template's sample task.
pub const SAMPLE_TASK_ID: &str = "TXXX";

/// What stands in quotes where the description of the feature belongs.
pub const UNFILLED_INPUT: &str = "$ARGUMENTS";

/// The words before a file that a task only reads.
pub const BEFORE_A_READ_FILE: Words = Words::new(&[(
    "en",
    "per|see|like|from|following|follow|mirror|mirroring|matching|against|using|via|reference|ref|cf",
)]);

/// A task that opens with this changes none of the files that it names.
pub const RUN: Words = Words::new(&[("en", "run")]);

/// The one document of a whole project that tasks work from. A layout lists those of a feature.
pub const CONSTITUTION: &str = "constitution.md";

/// Names that a project has in many directories, so that without one they name no certain file.
pub const COMMON_STEMS: &[&str] =
    &["Dockerfile", "__init__", "index", "layout", "mod", "page", "route"];
