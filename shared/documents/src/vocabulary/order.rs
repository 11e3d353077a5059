//! The words that put tasks in order: phases and dependencies.

use super::Words;

pub const PHASE: Words = Words::new(&[
    ("en", "phase"),
    ("zh", "阶段|階段"),
    ("ja", "フェーズ"),
    ("ko", "단계|페이즈"),
    ("es", "fase|etapa"),
    ("ru", "фаза|этап"),
    ("vi", "giai đoạn"),
]);
/// The numerals that are not digits.
pub const NUMERALS: &str = "零一二三四五六七八九十";

/// The field in which a phase says what it waits for, and its value for nothing.
pub const DEPENDS_FIELD: Words = Words::new(&[("en", "depends")]);
pub const NOTHING: Words = Words::new(&[("en", "none")]);
/// In that field, `User Story 1` is `US1`.
pub const USER_STORY: Words = Words::new(&[("en", "user story|story")]);
/// The field in which a phase says what it is for.
pub const GOAL_FIELD: Words = Words::new(&[("en", "goal|purpose")]);

/// Before a number, these make it the id of a task.
pub const TASK: Words = Words::new(&[("en", "task|tasks"), ("zh", "任务")]);
/// The letters of the ids that can only name a task or a check.
pub const TASK_LETTERS: [&str; 5] = ["T", "t", "TSK", "TASK", CHECK_LETTERS];
pub const CHECK_LETTERS: &str = "CHK";

/// Between two ids of a list, and between the ends of a range.
pub const SEPARATOR: Words = Words::new(&[("en", ", and |,|and |&|+|/"), ("zh", "，|、|和")]);
pub const UP_TO: Words = Words::new(&[("en", "-|–|~|...|..|…|to |through "), ("ja", "〜")]);

/// What follows these can only be something that the task depends on.
pub const DEPENDS_ON: Words = Words::new(&[
    (
        "en",
        "depends on|depends upon|depend on|dependent on|depending on|depends_on|depends|\
         dependencies|dependency|deps|blocked by|blocked on|prerequisites|prerequisite",
    ),
    ("es", "depende de"),
    ("zh", "依赖于|依赖"),
    ("ja", "依存"),
    ("ko", "의존"),
]);
/// These also come before amounts and versions, as in `after 1.5 seconds`.
pub const AFTER: Words = Words::new(&[("en", "after|requires|needs")]);
/// After a number, these leave it an id. Any other word makes it an amount.
pub const AFTER_AN_ID: Words = Words::new(&[("en", "and|to|through|is|are|being|for")]);
/// Before a dependency, these deny it or turn it round.
pub const NOT: Words =
    Words::new(&[("en", "no|not|never|doesn't|don't|without"), ("zh", "不|无|被")]);
/// After a dependency, `of feature 003` says that it is not of this list.
pub const OF: Words = Words::new(&[("en", "of |in |from ")]);
pub const FEATURE: Words = Words::new(&[("en", "feature |spec |specs/|change ")]);

/// What may stand between a subject and its phrase, as in `T009 can only start after`.
pub const LINKING: Words = Words::new(&[(
    "en",
    "also|and|are|be|begin|begins|but|can|come|comes|completed|directly|do|done|execute|executed|\
     go|goes|hard|has|have|immediately|implement|in|is|it|last|may|must|only|parallel|run|runs|\
     sequential|sequentially|should|start|started|starts|strictly|task|tasks|then|this|to|which|will",
)]);
/// The words of `T005 must finish before T007`, and those that start another clause.
pub const FINISH: Words = Words::new(&[("en", "finish|complete")]);
pub const BEFORE: Words = Words::new(&[("en", "before|blocks")]);
pub const AND: Words = Words::new(&[("en", "and|but")]);
