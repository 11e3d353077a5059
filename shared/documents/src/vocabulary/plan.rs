//! The names of a plan's fields and sections, and the words that stand in place of a value.
//!
//! Labels and titles are written here without spaces or the accents of Latin letters, which is how
//! they are compared. One that ends in `*` may go on.

use super::Words;

pub const LANGUAGE_VERSION: Words = Words::new(&[
    (
        "en",
        "language/version*|languages/version*|language&version*|languageandversion*|\
         language/runtime",
    ),
    ("zh", "语言/版本|語言/版本|语言与版本|語言與版本"),
    ("ja", "言語/バージョン|言語/ランタイム|言語・バージョン"),
    ("ko", "언어/버전"),
    ("es", "lenguaje/version|idioma/version"),
    ("pt", "linguagem/versao"),
    ("fr", "langage/version"),
    ("de", "sprache/version"),
    ("ru", "язык/версия"),
]);

pub const LANGUAGE: Words = Words::new(&[
    ("en", "language|languages"),
    ("zh", "语言|語言"),
    ("ja", "言語"),
    ("ko", "언어"),
    ("es", "lenguaje"),
    ("pt", "linguagem"),
    ("fr", "langage"),
    ("de", "sprache"),
    ("ru", "язык"),
]);

pub const PRIMARY_DEPENDENCIES: Words = Words::new(&[
    ("en", "primarydependenc*"),
    ("zh", "主要依赖*|主依赖*|主要依賴*|主依賴*|主要相依*"),
    ("ja", "主要依存*|主要な依存*"),
    ("ko", "주요의존*"),
    ("es", "dependenciasprincipa*|dependenciasprimarias"),
    ("fr", "dependancesprincipales"),
    ("de", "hauptabhangigkeiten"),
    ("ru", "основныезависимости"),
]);

pub const DEPENDENCIES: Words = Words::new(&[
    ("en", "dependencies|keydependencies|coredependencies|maindependencies|framework|frameworks"),
    ("zh", "依赖|依賴|核心依赖|框架"),
    ("ja", "依存関係|フレームワーク"),
    ("ko", "의존성|프레임워크"),
    ("es", "dependencias"),
    ("fr", "dependances"),
    ("de", "abhangigkeiten"),
    ("ru", "зависимости"),
]);

pub const TECH_STACK: Words = Words::new(&[
    ("en", "techstack|technologystack|technicalstack"),
    ("zh", "技术栈|技術棧"),
    ("ja", "技術スタック"),
    ("ko", "기술스택"),
    ("es", "stacktecnologico"),
    ("fr", "stacktechnique"),
]);

pub const PART_OF_SYSTEM: Words = Words::new(&[
    ("en", "stack|frontend|backend"),
    ("zh", "前端|后端|後端"),
    ("ja", "フロントエンド|バックエンド"),
    ("ko", "프론트엔드|백엔드"),
]);

pub const STORAGE: Words = Words::new(&[
    ("en", "storage"),
    ("zh", "存储|儲存|存儲|資料庫"),
    ("ja", "ストレージ"),
    ("ko", "저장소"),
    ("es", "almacenamiento"),
    ("pt", "armazenamento"),
    ("fr", "stockage"),
    ("de", "speicherung"),
    ("ru", "хранилище|хранение"),
]);

pub const DATABASE: Words = Words::new(&[
    ("en", "database|datastorage|persistence"),
    ("zh", "存储*|儲存*|存儲*|数据库|数据存储|資料儲存"),
    ("ja", "データベース"),
    ("ko", "스토리지|데이터베이스"),
    ("es", "basededatos|persistencia"),
    ("pt", "bancodedados"),
    ("de", "speicher"),
]);

pub const TESTING: Words = Words::new(&[
    ("en", "testing"),
    ("zh", "测试|測試"),
    ("ja", "テスト"),
    ("ko", "테스트"),
    ("es", "pruebas"),
    ("pt", "testes"),
    ("ru", "тестирование"),
]);

pub const TESTS: Words = Words::new(&[
    ("en", "test|tests|testframework*|testingframework*"),
    ("zh", "测试*|測試*"),
    ("ja", "テスト*"),
    ("ko", "테스팅"),
]);

pub const TARGET_PLATFORM: Words = Words::new(&[
    ("en", "targetplatform*"),
    ("zh", "目标平台|目標平台"),
    ("ja", "対象プラットフォーム|ターゲットプラットフォーム"),
    ("ko", "대상플랫폼|타겟플랫폼"),
    ("es", "plataformaobjetivo|plataformadestino|plataformadedestino"),
    ("pt", "plataformaalvo"),
    ("fr", "plateformecible"),
    ("de", "zielplattform"),
    ("ru", "целеваяплатформа"),
]);

pub const PLATFORM: Words = Words::new(&[
    ("en", "platform|platforms"),
    ("zh", "平台"),
    ("ja", "プラットフォーム"),
    ("ko", "플랫폼"),
    ("es", "plataforma"),
    ("fr", "plateforme"),
    ("de", "plattform"),
    ("ru", "платформа"),
]);

pub const PROJECT_TYPE: Words = Words::new(&[
    ("en", "projecttype"),
    ("zh", "项目类型|專案類型|項目類型"),
    ("ja", "プロジェクトタイプ|プロジェクト種別|プロジェクト種類"),
    ("ko", "프로젝트유형|프로젝트타입"),
    ("es", "tipodeproyecto"),
    ("pt", "tipodeprojeto"),
    ("fr", "typedeprojet"),
    ("de", "projekttyp"),
    ("ru", "типпроекта"),
]);

pub const ARCHITECTURE: Words = Words::new(&[
    ("en", "architecture"),
    ("zh", "架构|架構"),
    ("ja", "アーキテクチャ"),
    ("ko", "아키텍처"),
    ("es", "arquitectura"),
    ("pt", "arquitetura"),
]);

/// Labels that sort dependencies into groups, and are none themselves.
pub const GROUP: Words = Words::new(&[
    (
        "en",
        "client|server|api|web|mobile|ui|runtime|dev|development|build|core|existing|new|\
         added|unchanged|tooling|infrastructure|shared|optional|deps",
    ),
    ("zh", "现有|新增"),
]);

/// In a title, these mark the section that states the technology, as those of [`TECH_STACK`] do.
pub const TECHNICAL_CONTEXT: Words = Words::new(&[
    ("en", "technicalcontext"),
    ("zh", "技术上下文|技术背景|技術背景|技術上下文|技術脈絡"),
    ("ja", "技術コンテキスト|技術的コンテキスト"),
    ("ko", "기술컨텍스트|기술적맥락"),
    ("es", "contextotecnico"),
    ("fr", "contextetechnique"),
    ("ru", "техническийконтекст"),
]);

pub const CONSTITUTION: Words = Words::new(&[
    ("en", "constitution"),
    ("zh", "宪法|憲法|宪章|憲章|章程"),
    ("ko", "헌법"),
    ("es", "constitucion"),
    ("pt", "constituicao"),
]);

// From here on, words are written as a plan has them.

/// The template's labels that name no technology, but end the field before them.
pub const OTHER_LABELS: Words = Words::new(&[("en", "performance goals|constraints|scale/scope")]);

/// The first words of the template's labels that have two, between which a line may be wrapped.
pub const LABEL_STARTS: Words = Words::new(&[("en", "primary|target|project|performance")]);

/// A value that is still to be decided.
pub const UNFILLED: Words = Words::new(&[
    ("en", "needs clarification|tbd|todo"),
    ("zh", "需要澄清|需要釐清|待定"),
    ("ja", "要確認|要明確化"),
    ("es", "necesita aclaración"),
    ("pt", "precisa de esclarecimento"),
]);

/// What gives a value in square brackets away as the template's own.
pub const PLACEHOLDER: Words = Words::new(&[
    ("en", "e.g|if applicable|determines|single/web"),
    ("zh", "例如|如适用|如適用|决定|決定"),
    ("ja", "例：|例:"),
    ("ko", "예:"),
    ("es", "ej."),
    ("pt", "ex.|ex:"),
]);

/// A value that says that there is none.
pub const NOTHING: Words = Words::new(&[
    ("en", "n/a|n.a|na|none|none required|none needed|none new|none added|not applicable"),
    ("zh", "无|無|不适用|不適用"),
    ("ja", "なし|該当なし"),
    ("ko", "없음|해당 없음|해당없음"),
    ("es", "ninguno|ninguna|ninguna nueva|no aplica"),
    ("pt", "nenhum|nenhuma|nenhuma nova|não se aplica"),
    ("fr", "aucun"),
    ("ru", "нет"),
]);

/// Those of [`UNFILLED`] and [`NOTHING`] that open no sentence, so that any remark may follow.
pub const NEVER_A_SENTENCE: Words = Words::new(&[("en", "n/a|needs clarification")]);

/// A value that says that the feature changes nothing here.
pub const UNCHANGED: Words = Words::new(&[
    ("en", "unchanged|no changes|no change|same as|as before|nothing new"),
    ("zh", "不变|不變|无变化|无变更"),
    ("ja", "変更なし"),
    ("ko", "변경 없음"),
    ("es", "sin cambios"),
    ("pt", "sem alterações|sem mudanças"),
]);

/// After [`UNCHANGED`], these point to an earlier feature.
pub const EARLIER: Words = Words::new(&[("en", "before|existing|previous|feature")]);

/// The word that opens a denial, as in `no ORM`.
pub const NO: Words =
    Words::new(&[("en", "no|not|nothing|none|zero|without"), ("es", "sin"), ("pt", "sem")]);

/// What opens a remark, and would otherwise pass for the name of a dependency.
pub const REMARK: Words = Words::new(&[("en", "note|notes|rationale|e.g|i.e|etc"), ("es", "nota")]);

/// What may stand before a dependency, and is no part of it.
pub const LEAD_IN: Words =
    Words::new(&[("en", "and|plus|uses|reuses|reuse|adds"), ("es", "reutiliza|usa")]);

/// What may stand among the names of one dependency: `existing Flask with Jinja`.
pub const BETWEEN_NAMES: Words = Words::new(&[
    ("en", "and|or|with|existing"),
    ("zh", "既有|现有|現有"),
    ("ko", "기존"),
    ("es", "y|con"),
    ("pt", "e|com"),
]);

/// What opens the purpose of a dependency: `Zod for the forms`.
pub const FOR: Words = Words::new(&[("en", "for"), ("es", "para")]);
