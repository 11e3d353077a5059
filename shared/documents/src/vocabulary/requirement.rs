//! The words that define and cite requirements and stories.

use super::Words;

/// Before the number of a story.
pub const STORY: Words = Words::new(&[
    ("en", "user story|user-story|story|us"),
    ("es", "historia de usuario|historia"),
    ("pt", "história de usuário|história do usuário|história"),
    ("fr", "récit utilisateur|histoire utilisateur"),
    ("it", "storia utente"),
    ("de", "benutzergeschichte"),
    ("ru", "пользовательская история|история"),
    ("zh", "用户故事|用戶故事|使用者故事"),
    ("ja", "ユーザーストーリー"),
    ("ko", "사용자 스토리|유저 스토리"),
]);

/// Before the numbers of several stories.
pub const STORIES: Words = Words::new(&[("en", "stories")]);

/// Before the number of a requirement, in its heading and where a task cites it.
pub const REQUIREMENT: Words = Words::new(&[
    ("en", "requirement|req"),
    ("es", "requisito|requerimiento"),
    ("fr", "exigence"),
    ("de", "anforderung"),
    ("nl", "vereiste"),
    ("pl", "wymaganie"),
    ("tr", "gereksinim"),
    ("id", "persyaratan|kebutuhan"),
    ("vi", "yêu cầu"),
    ("ru", "требование"),
    ("uk", "вимога"),
    ("ar", "المتطلب|متطلب"),
    ("zh", "需求|要求"),
    ("ja", "要件"),
    ("ko", "요구사항|요구 사항"),
]);

/// The plurals of those, with which a task cites requirements too.
pub const REQUIREMENTS: Words = Words::new(&[
    ("en", "requirements|reqs"),
    ("es", "requisitos|requerimientos"),
    ("it", "requisiti"),
    ("fr", "exigences"),
    ("de", "anforderungen"),
    ("nl", "vereisten"),
    ("pl", "wymagania"),
    ("tr", "gereksinimler"),
    ("ru", "требования"),
    ("uk", "вимоги"),
    ("ar", "المتطلبات|متطلبات"),
]);

/// How the label above a list of acceptance criteria begins.
pub const CRITERIA: Words = Words::new(&[
    ("en", "acceptance criteria"),
    ("es", "criterios de aceptación"),
    ("pt", "critérios de aceit"),
    ("fr", "critères d"),
    ("de", "akzeptanzkriterien"),
    ("ru", "критерии при"),
    ("zh", "验收标准|驗收標準"),
    ("ja", "受け入れ|受入"),
    ("ko", "수용 기준|인수 조건"),
]);

/// In capitals, these open a criterion in the EARS style, which Kiro keeps in other languages.
pub const EARS: Words = Words::new(&[("en", "when|if|while|where|the")]);

/// The labels of ids that are requirements wherever they stand, with or without a hyphen.
pub const LABELS: [&str; 8] = ["FR", "NFR", "SC", "REQ", "AC", "RF", "RNF", "R"];

/// The labels of ids that are never requirements.
pub const OTHER_LABELS: [&str; 4] = ["ADR", "PR", "TASK", "US"];

/// The label of acceptance criteria, which are often numbered from 1 under each heading.
pub const CRITERION_LABEL: &str = "AC";

/// What stands between the ids of a list.
pub const JOINERS: Words = Words::new(&[("en", ",|&|+|/|and|, and"), ("zh", "、")]);

/// Before the number of a feature, as in `spec 007 FR-002`.
pub const FEATURE: Words = Words::new(&[("en", "spec|feature")]);

/// Between an id and the feature whose it is, as in `FR-002 of spec 007`.
pub const OF: Words = Words::new(&[("en", "of|in|from")]);

/// In place of ids, as in `_Requirements: all_`.
pub const ALL: Words = Words::new(&[
    ("en", "all"),
    ("es", "todos|todas"),
    ("zh", "全|全部|所有"),
    ("ja", "すべて|全て"),
    ("ko", "모든"),
]);

/// Parts of the name of a field that cites requirements.
pub const IN_CITING_FIELD: Words =
    Words::new(&[("en", "requi|validates"), ("zh", "需求"), ("ja", "要件"), ("ko", "요구")]);

/// Parts of the name of a field whose numbers are tasks, and so no requirements.
pub const IN_TASK_FIELD: Words =
    Words::new(&[("en", "depend|deps|block|after|prereq|task"), ("zh", "依"), ("ko", "의존")]);
