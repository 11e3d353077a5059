//! The words and marks that say how a piece of work stands.

use super::Words;

/// As a remark on a task or a story, these say that it is not for now.
pub const SET_ASIDE: Words = Words(&[
    (
        "en",
        "skipped|deferred|blocked|postponed|cancelled|canceled|descoped|dropped|obsolete|\
         superseded|withdrawn|wontfix",
    ),
    ("zh", "已跳过|延期|暂缓"),
    ("ja", "スキップ"),
    ("ko", "보류"),
]);
