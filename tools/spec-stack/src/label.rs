//! The names that plans give their fields and sections, in the languages they are written in.
//!
//! ```text
//! label = name ["(" qualifier ")"] | name "(" translation ")" | name "/" name
//! ```
//!
//! Names are compared in lower case, without spaces or the accents of Latin letters. So
//! `Lenguaje / Versión (nuevo)` is looked up as `lenguaje/version`, and means `Field::Language`.

use crate::phrases::Phrases;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Language,
    Dependencies,
    Storage,
    Testing,
    Platform,
    ProjectType,
}

impl Field {
    pub const ALL: [Self; 6] = [
        Self::Language,
        Self::Dependencies,
        Self::Storage,
        Self::Testing,
        Self::Platform,
        Self::ProjectType,
    ];
}

/// How surely a label means its field, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The template's label, which means nothing else.
    Distinct,
    /// The template's label, but a word that plans use elsewhere too.
    Common,
    /// Stands in for the field where the template's label is absent.
    Substitute,
    /// Means the field only among other fields.
    Loose,
    /// Names all of the technology, which stands in for absent dependencies.
    Stack,
    /// Names a part of the system. In the technical context, it stands in as `Stack` does.
    Part,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meaning {
    pub field: Field,
    pub certainty: Certainty,
}

/// What a section is about.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    #[default]
    Other,
    TechnicalContext,
    /// The constitution check has items called Testing and Architecture that are no fields.
    Constitution,
}

/// The labels that have one meaning.
struct Names {
    meaning: Meaning,
    names: Phrases,
}

impl Names {
    const fn new(field: Field, certainty: Certainty, names: &'static str) -> Self {
        Self { meaning: Meaning { field, certainty }, names: Phrases::new(names) }
    }
}

/// A name that ends in `*` may go on.
static LABELS: &[Names] = &[
    Names::new(
        Field::Language,
        Certainty::Distinct,
        "language/version*|languages/version*|language&version*|languageandversion*|language/runtime|\
        语言/版本|語言/版本|语言与版本|語言與版本|言語/バージョン|言語/ランタイム|言語・バージョン|언어/버전|lenguaje/version|idioma/version|\
        linguagem/versao|langage/version|sprache/version|язык/версия",
    ),
    Names::new(
        Field::Language,
        Certainty::Loose,
        "language|languages|语言|語言|言語|언어|lenguaje|linguagem|langage|sprache|язык",
    ),
    Names::new(
        Field::Dependencies,
        Certainty::Distinct,
        "primarydependenc*|主要依赖*|主依赖*|主要依賴*|主依賴*|主要相依*|主要依存*|主要な依存*|주요의존*|\
        dependenciasprincipa*|dependenciasprimarias|dependancesprincipales|hauptabhangigkeiten|основныезависимости",
    ),
    Names::new(
        Field::Dependencies,
        Certainty::Loose,
        "dependencies|keydependencies|coredependencies|maindependencies|framework|frameworks|\
        依赖|依賴|核心依赖|框架|依存関係|フレームワーク|의존성|프레임워크|dependencias|dependances|abhangigkeiten|зависимости",
    ),
    Names::new(
        Field::Dependencies,
        Certainty::Stack,
        "techstack|technologystack|technicalstack|技术栈|技術棧|技術スタック|기술스택|stacktecnologico|stacktechnique",
    ),
    Names::new(
        Field::Dependencies,
        Certainty::Part,
        "stack|frontend|backend|前端|后端|後端|フロントエンド|バックエンド|프론트엔드|백엔드",
    ),
    Names::new(
        Field::Storage,
        Certainty::Common,
        "storage|存储|儲存|存儲|資料庫|ストレージ|저장소|almacenamiento|armazenamento|stockage|speicherung|хранилище|хранение",
    ),
    Names::new(
        Field::Storage,
        Certainty::Loose,
        "database|datastorage|persistence|存储*|儲存*|存儲*|数据库|数据存储|資料儲存|データベース|스토리지|데이터베이스|\
        basededatos|bancodedados|persistencia|speicher",
    ),
    Names::new(
        Field::Testing,
        Certainty::Common,
        "testing|测试|測試|テスト|테스트|pruebas|testes|тестирование",
    ),
    Names::new(
        Field::Testing,
        Certainty::Loose,
        "test|tests|testframework*|testingframework*|测试*|測試*|テスト*|테스팅",
    ),
    Names::new(
        Field::Platform,
        Certainty::Distinct,
        "targetplatform*|目标平台|目標平台|対象プラットフォーム|ターゲットプラットフォーム|대상플랫폼|타겟플랫폼|\
        plataformaobjetivo|plataformadestino|plataformadedestino|plataformaalvo|plateformecible|zielplattform|целеваяплатформа",
    ),
    Names::new(
        Field::Platform,
        Certainty::Loose,
        "platform|platforms|平台|プラットフォーム|플랫폼|plataforma|plateforme|plattform|платформа",
    ),
    Names::new(
        Field::ProjectType,
        Certainty::Distinct,
        "projecttype|项目类型|專案類型|項目類型|プロジェクトタイプ|プロジェクト種別|プロジェクト種類|\
        프로젝트유형|프로젝트타입|tipodeproyecto|tipodeprojeto|typedeprojet|projekttyp|типпроекта",
    ),
    Names::new(
        Field::ProjectType,
        Certainty::Substitute,
        "architecture|架构|架構|アーキテクチャ|아키텍처|arquitectura|arquitetura",
    ),
];

const CONTEXT_TITLES: &str = "technicalcontext techstack technologystack technicalstack contextotecnico contextetechnique \
    技术上下文 技术背景 技術背景 技術上下文 技術脈絡 \
    技术栈 技術コンテキスト 技術的コンテキスト 技術スタック 기술컨텍스트 기술적맥락 기술스택 техническийконтекст";
const CONSTITUTION_TITLES: &str =
    "constitution constitucion constituicao 宪法 憲法 宪章 憲章 章程 헌법";
/// Words that sort dependencies into groups, and are none themselves.
static GROUPS: Phrases = Phrases::new(
    "backend|frontend|client|server|api|web|mobile|ui|runtime|dev|development|build|core|existing|new|added|\
    testing|test|tests|tooling|infrastructure|shared|optional|framework|dependencies|deps|现有|新增|バックエンド|フロントエンド|백엔드|프론트엔드",
);

/// `Lenguaje / Versión` as `lenguaje/version`.
fn fold(text: &str) -> String {
    let without_accent = |c| match c {
        'á' | 'à' | 'â' | 'ã' | 'ä' => 'a',
        'é' | 'è' | 'ê' => 'e',
        'í' => 'i',
        'ó' | 'ô' | 'õ' | 'ö' => 'o',
        'ú' | 'ü' => 'u',
        'ç' => 'c',
        '／' => '/',
        _ => c,
    };
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            'a'..='z' | 'A'..='Z' | '/' | '&' | '・' => folded.push(c.to_ascii_lowercase()),
            _ if c.is_ascii() => {}
            _ => folded.extend(
                c.to_lowercase().map(without_accent).filter(|&c| c.is_alphabetic() || c == '/'),
            ),
        }
    }
    folded
}

fn lookup(name: &str) -> Option<Meaning> {
    let folded = fold(name);
    let matches = |known: &str| match known.strip_suffix('*') {
        Some(start) => folded.starts_with(start),
        None => folded == known,
    };
    LABELS.iter().find(|row| row.names.find(&folded, matches).is_some()).map(|row| row.meaning)
}

/// The field that `label` names: alone, with a qualifier in brackets, or in two languages.
pub fn meaning(label: &str) -> Option<Meaning> {
    let mut parts = label.split(['(', ')', '（', '）']);
    let head = parts.next()?;
    // In brackets after an English label, a field's name is a qualifier: `Constraints (storage)`.
    let translation = parts.next().filter(|_| !head.is_ascii());
    let meanings = [lookup(head), translation.and_then(lookup)];
    meanings.into_iter().flatten().min_by_key(|meaning| meaning.certainty).or_else(|| {
        let (first, second) = head.split_once(" / ").or(head.split_once('/'))?;
        lookup(first).or_else(|| lookup(second).filter(|_| !first.is_ascii()))
    })
}

pub fn topic(title: &str) -> Topic {
    let title = fold(title);
    if title == "technicalcontext" {
        return Topic::TechnicalContext;
    }
    // Most titles are ASCII, and cannot hold the names in other scripts, which are listed last.
    let mentions = |names: &str| {
        let possible = |name: &&str| name.is_ascii() || !title.is_ascii();
        names.split_ascii_whitespace().take_while(possible).any(|name| title.contains(name))
    };
    if mentions(CONSTITUTION_TITLES) {
        Topic::Constitution
    } else if mentions(CONTEXT_TITLES) {
        Topic::TechnicalContext
    } else {
        Topic::Other
    }
}

pub fn before_brackets(text: &str) -> &str {
    text.split(['(', '（']).next().unwrap_or(text).trim()
}

pub fn is_group(label: &str) -> bool {
    let is_one = |word: &str| {
        let word = fold(word);
        // The endings mean "side".
        GROUPS.has(&word) || word.ends_with(['側', '侧', '端'])
    };
    let head = before_brackets(label);
    is_one(head) || head.split(' ').all(is_one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(label: &str, expected: Option<Meaning>) {
        assert_eq!(meaning(label), expected, "{label}");
    }

    #[test]
    fn a_label_is_known_however_it_is_spelled() {
        let means = |field, certainty| Some(Meaning { field, certainty });
        check("Language / Version", means(Field::Language, Certainty::Distinct));
        check("LENGUAJE/VERSIÓN", means(Field::Language, Certainty::Distinct));
        check("Primary Dependency (new)", means(Field::Dependencies, Certainty::Distinct));
        check("数据 (Storage)", means(Field::Storage, Certainty::Common));
        check("Testing / QA", means(Field::Testing, Certainty::Common));
        check("Tech Stack", means(Field::Dependencies, Certainty::Stack));
        check("Constraints (storage)", None);
        check("Storage limits", None);
    }
}
