//! The names that plans give their fields and sections, in the languages they are written in.
//!
//! Names are compared in lower case, without spaces or the accents of Latin letters.

use shared::word::is_one_of;

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Language,
    Dependencies,
    Storage,
    Testing,
    Platform,
    ProjectType,
}

/// How surely a label means its field, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The template's label, which means nothing else.
    Distinct,
    /// The template's label, but a word that plans use elsewhere too.
    Common,
    /// Stands in for the field where the template's label is absent.
    Substitute,
    /// Means the field only among other fields.
    Loose,
    /// Names the system or a part of it: its technology stands in for absent dependencies.
    Part,
}

/// A name that ends in `*` may go on.
const LABELS: &[(Field, Fit, &str)] = &[
    (
        Field::Language,
        Fit::Distinct,
        "language/version* languages/version* language&version* languageandversion* language/runtime \
        语言/版本 語言/版本 语言与版本 語言與版本 言語/バージョン 言語/ランタイム 言語・バージョン 언어/버전 lenguaje/version idioma/version \
        linguagem/versao langage/version sprache/version язык/версия",
    ),
    (
        Field::Language,
        Fit::Loose,
        "language languages 语言 語言 言語 언어 lenguaje linguagem langage sprache язык",
    ),
    (
        Field::Dependencies,
        Fit::Distinct,
        "primarydependenc* 主要依赖* 主依赖* 主要依賴* 主依賴* 主要相依* 主要依存* 主要な依存* 주요의존* \
        dependenciasprincipa* dependenciasprimarias dependancesprincipales hauptabhangigkeiten основныезависимости",
    ),
    (
        Field::Dependencies,
        Fit::Loose,
        "dependencies keydependencies coredependencies maindependencies framework frameworks \
        依赖 依賴 核心依赖 框架 依存関係 フレームワーク 의존성 프레임워크 dependencias dependances abhangigkeiten зависимости",
    ),
    (
        Field::Dependencies,
        Fit::Part,
        "stack techstack frontend backend 技术栈 前端 后端 後端 フロントエンド バックエンド 프론트엔드 백엔드",
    ),
    (
        Field::Storage,
        Fit::Common,
        "storage 存储 儲存 存儲 資料庫 ストレージ 저장소 almacenamiento armazenamento stockage speicherung хранилище хранение",
    ),
    (
        Field::Storage,
        Fit::Loose,
        "database datastorage persistence 存储* 儲存* 存儲* 数据库 数据存储 資料儲存 データベース 스토리지 데이터베이스 \
        basededatos bancodedados persistencia speicher",
    ),
    (Field::Testing, Fit::Common, "testing 测试 測試 テスト 테스트 pruebas testes тестирование"),
    (
        Field::Testing,
        Fit::Loose,
        "test tests testframework* testingframework* 测试* 測試* テスト* 테스팅",
    ),
    (
        Field::Platform,
        Fit::Distinct,
        "targetplatform* 目标平台 目標平台 対象プラットフォーム ターゲットプラットフォーム 대상플랫폼 타겟플랫폼 \
        plataformaobjetivo plataformadestino plataformadedestino plataformaalvo plateformecible zielplattform целеваяплатформа",
    ),
    (
        Field::Platform,
        Fit::Loose,
        "platform platforms 平台 プラットフォーム 플랫폼 plataforma plateforme plattform платформа",
    ),
    (
        Field::ProjectType,
        Fit::Distinct,
        "projecttype 项目类型 專案類型 項目類型 プロジェクトタイプ プロジェクト種別 プロジェクト種類 \
        프로젝트유형 프로젝트타입 tipodeproyecto tipodeprojeto typedeprojet projekttyp типпроекта",
    ),
    (
        Field::ProjectType,
        Fit::Substitute,
        "architecture 架构 架構 アーキテクチャ 아키텍처 arquitectura arquitetura",
    ),
];

const CONTEXT_TITLES: &str = "technicalcontext techstack technologystack technicalstack 技术上下文 技术背景 技術背景 技術上下文 技術脈絡 \
    技术栈 技術コンテキスト 技術的コンテキスト 技術スタック 기술컨텍스트 기술적맥락 기술스택 contextotecnico contextetechnique техническийконтекст";
const CONSTITUTION_TITLES: &str =
    "constitution constitucion constituicao 宪法 憲法 宪章 憲章 章程 헌법";
/// Words that sort dependencies into groups, and are none themselves.
const GROUPS: &str = "backend frontend client server api web mobile ui runtime dev development build core existing new added \
    testing test tests tooling infrastructure shared optional framework 现有 新增 バックエンド フロントエンド 백엔드 프론트엔드";

fn fold(text: &str) -> String {
    let plain = |c| match c {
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
    folded.extend(
        text.to_lowercase()
            .chars()
            .map(plain)
            .filter(|&c| c.is_alphabetic() || matches!(c, '/' | '&' | '・')),
    );
    folded
}

fn lookup(folded: &str) -> Option<(Field, Fit)> {
    let is_it = |name: &[u8]| {
        name.strip_suffix(b"*")
            .map_or(name == folded.as_bytes(), |start| folded.as_bytes().starts_with(start))
    };
    // No name that may go on is shorter than six bytes, and a search is quicker than a split.
    let start = (0..=6).rev().find_map(|end| folded.get(..end))?;
    LABELS
        .iter()
        .find(|(.., names)| {
            names.contains(start) && names.as_bytes().split(|&b| b == b' ').any(is_it)
        })
        .map(|&(field, fit, _)| (field, fit))
}

/// The field that `label` names: alone, with a qualifier in brackets, or in two languages.
pub fn field(label: &str) -> Option<(Field, Fit)> {
    let mut parts = label.split(['(', ')', '（', '）']);
    let head = parts.next()?;
    // In brackets after an English label, a field's name is a qualifier: `Constraints (storage)`.
    let translation = parts.next().filter(|_| !head.is_ascii());
    let own =
        [Some(head), translation].into_iter().flatten().filter_map(|part| lookup(&fold(part)));
    own.min_by_key(|(_, fit)| *fit).or_else(|| {
        let (first, second) = head.split_once(" / ").or(head.split_once('/'))?;
        lookup(&fold(first)).or_else(|| lookup(&fold(second)).filter(|_| !first.is_ascii()))
    })
}

/// Whether a heading is that of the technical context, and whether that of the constitution check,
/// which has items called Testing and Architecture that are no fields.
pub fn section_kind(title: &str) -> (bool, bool) {
    let title = fold(title);
    let mentions = |names: &str| {
        names.split_ascii_whitespace().any(|name| name.len() <= title.len() && title.contains(name))
    };
    (mentions(CONTEXT_TITLES), mentions(CONSTITUTION_TITLES))
}

pub fn before_brackets(text: &str) -> &str {
    text.split(['(', '（']).next().unwrap_or(text).trim()
}

pub fn is_group(label: &str) -> bool {
    let is_one = |word: &str| {
        let word = fold(word);
        // The endings mean "side".
        is_one_of(word.as_bytes(), GROUPS) || word.ends_with(['側', '侧', '端'])
    };
    let head = before_brackets(label);
    is_one(head) || head.split(' ').all(is_one)
}
