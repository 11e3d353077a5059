//! The words and marks that say how a piece of work stands.

use super::Words;

/// As a remark on a task or a story, these say that it is not for now.
pub const SET_ASIDE: Words = Words::new(&[
    (
        "en",
        "skipped|deferred|blocked|postponed|cancelled|canceled|descoped|dropped|obsolete|\
         superseded|withdrawn|wontfix",
    ),
    ("zh", "已跳过|延期|暂缓"),
    ("ja", "スキップ"),
    ("ko", "보류"),
]);

/// These say the same, but only as the whole of a remark in brackets.
pub const SET_ASIDE_IN_BRACKETS: Words =
    Words::new(&[("en", "n/a|not needed|on hold|out of scope|future|removed")]);
/// This says the same, but only in capitals.
pub const SKIP: &str = "SKIP";
/// At the start of a task, this sets it aside too. Only a star makes it optional.
pub const OPTIONAL: Words = Words::new(&[("en", "optional")]);
/// What leads from a remark to its reason: `postponed to v2`.
pub const BECAUSE: Words = Words::new(&[("en", "to|until|pending|because|due")]);
/// These also go on to describe a thing, as in `jobs (dropped by a worker)`.
pub const BECAUSE_OR_DESCRIBING: Words = Words::new(&[("en", "by|on|for|per|in|as")]);

/// The tag of a task that needs a person.
pub const MANUAL: Words = Words::new(&[("en", "manual|human")]);

// The names of the fields, as they are written. They are the same in every language.
pub const BLOCKED_FIELD: &str = "Blocked";
pub const SKIPPED_FIELD: &str = "Skipped";
pub const NOTE_FIELD: &str = "Note";
/// The values that take a field back: `Blocked: no`.
pub const NO: Words = Words::new(&[("en", "no|none|false")]);

/// The name of a status line or column.
pub const STATUS: Words = Words::new(&[
    ("en", "status"),
    ("zh", "状态|狀態"),
    ("ja", "状態|ステータス"),
    ("ko", "상태"),
    ("es", "estado"),
    ("ru", "статус"),
]);
/// The titles of the column that has a task's text.
pub const TEXT_COLUMN: Words =
    Words::new(&[("en", "task|description|title"), ("zh", "任务|描述"), ("ja", "タスク|内容")]);
// The statuses that are written for a task with no box.
pub const WRITTEN_STATUS: &str = "Status";
pub const WRITTEN_DONE: &str = "Done";
pub const WRITTEN_OPEN: &str = "Pending";

/// In a box or as a status.
pub const DONE: Words = Words::new(&[
    ("en", "x|done|complete|completed"),
    ("zh", "完成|已完成"),
    ("ja", "ｘ|完了"),
    ("ko", "완료"),
    ("es", "completado|completada|hecho"),
    ("pt", "concluído|concluída|feito"),
    ("ru", "готово|выполнено"),
]);
pub const OPEN: Words =
    Words::new(&[("en", "pending|todo|to do|wip|in progress|not started|blocked")]);
/// Anywhere in a status, these say that work is left, as those of [`OPEN`] do.
pub const WORK_LEFT: Words = Words::new(&[(
    "en",
    "except|but|partly|partially|partial|incomplete|remaining|left|failing|untested|awaiting|\
     waiting|needs review|not yet",
)]);
/// A clause of a status that opens with one of these says that none is: `0 failing`.
pub const NONE_LEFT: Words = Words::new(&[("en", "0|no|none|nothing")]);
/// Right after `Done`, these take it back.
pub const HEDGE: Words = Words::new(&[("en", "when|once|if|only|soon")]);
/// Between the figures of `2 of 5`.
pub const OUT_OF: Words = Words::new(&[("en", "/|of|out of")]);

/// The mark that says "done" beside a task with no box.
pub const GREEN_TICK: char = '✅';
/// What says "done" in a box or a status. The last only selects the coloured form of the others.
pub const TICKS: [char; 5] = [GREEN_TICK, '✓', '✔', '☑', '\u{fe0f}'];
/// Pictures that stand for a box.
pub const DRAWN_TICKED: [char; 2] = [GREEN_TICK, '☑'];
pub const DRAWN_OPEN: [char; 4] = ['⬜', '☐', '🔲', '⏳'];
/// Before a tick, these show that it is a word of the sentence: `Mark rows with ✅`.
pub const BEFORE_A_NOUN: Words = Words::new(&[("en", "a|the|with|as")]);
