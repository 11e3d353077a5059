use serde_json::{Value, json};

use crate::util::{Dir, utf16, warns};

fn read(plan: &str) -> Value {
    Dir::project(&[]).json_however_saved("plan.md", plan, "spec-stack --from plan.md")
}

#[track_caller]
fn check(key: &str, cases: &[(&str, Value)]) {
    for (plan, expected) in cases {
        assert_eq!(read(plan)[key], *expected, "{plan}");
    }
}

#[test]
fn a_label_may_be_written_in_many_ways() {
    let plans = [
        "**Storage**: SQLite  ",
        "**Storage:** SQLite",
        "- **Storage**: SQLite",
        "1. __storage__ : SQLite",
        "**STORAGE** (new): SQLite",
        "**Storage (new)**: SQLite",
        "**Storage: SQLite**",
        "**Storage (now: files, which the feature moves into a database)**: SQLite",
        "🗄 **Storage** — SQLite",
        "**Storage**\nSQLite",
        "**Storage**: SQLite\n---",
        "Technology Stack\n---\n- Database: SQLite",
        "Storage: SQLite",
        "> **Storage**:\u{a0}SQLite <!-- for now -->",
        "| Aspect | Choice |\n|---|---|\n| **Storage** | SQLite |",
        "## Technical Context\n\n### Storage\n\nSQLite\n\n### Constraints\nNone",
        "**存储 (Storage)**：SQLite",
        "**Storage (儲存)**: SQLite",
        "**ストレージ**: SQLite",
        "**저장소**: SQLite",
        "**Almacenamiento**: SQLite",
        "**Armazenamento**: SQLite",
    ];
    check("DATABASE", &plans.map(|plan| (plan, json!("SQLite"))));
}

#[test]
fn translated_labels_are_known() {
    let languages = [
        "语言/版本",
        "語言/版本",
        "言語/バージョン",
        "言語/ランタイム",
        "언어/버전",
        "Lenguaje/Versión",
        "Linguagem / Versa\u{303}o",
    ];
    for label in languages {
        assert_eq!(read(&format!("**{label}**: Go"))["LANGUAGE_VERSION"], "Go", "{label}");
    }
    let dependencies = [
        "主要依赖",
        "主依赖",
        "主要依賴",
        "主要相依套件",
        "主要依存関係",
        "주요 의존성",
        "Dependencias principales",
        "Dependências principais",
    ];
    for label in dependencies {
        assert_eq!(read(&format!("**{label}**: chi"))["FRAMEWORK"], "chi", "{label}");
    }
    for label in ["儲存", "存儲", "資料庫"] {
        assert_eq!(read(&format!("**{label}**: bolt"))["DATABASE"], "bolt", "{label}");
    }
}

#[test]
fn a_value_runs_to_the_next_field_or_blank_line() {
    check(
        "DATABASE",
        &[
            (
                "**Storage**: SQLite in the\ndata folder\n**Testing**: pytest",
                json!("SQLite in the data folder"),
            ),
            (
                "**Storage**: SQLite in the\ndata folder\n\nA remark.",
                json!("SQLite in the data folder"),
            ),
            ("**Storage**: SQLite\n**Constraints**: small", json!("SQLite")),
            ("- **Storage**: SQLite\n  on disk\n- **Scale**: small", json!("SQLite on disk")),
            ("**Storage**:\n- Postgres\n- Redis (cache)", json!("Postgres; Redis (cache)")),
            ("**Storage**:\n\n**Testing**: pytest", json!(null)),
        ],
    );
    check(
        "LANGUAGE_VERSION",
        &[("**Language/Version**: Backend: Go 1.22", json!("Backend: Go 1.22"))],
    );
}

#[test]
fn dependencies_are_split_where_a_reader_would() {
    check(
        "DEPENDENCIES",
        &[
            ("**Primary Dependencies** (new): x", json!(["x"])),
            ("**Primary Dependencies**:\n- axum (HTTP)\n- sqlx", json!(["axum (HTTP)", "sqlx"])),
            (
                "**Primary Dependencies**:\n\n- Backend:\n  - axum\n  - sqlx\n- Frontend: Vue, Vite",
                json!(["axum", "sqlx", "Vue", "Vite"]),
            ),
            (
                "- **Primary Dependencies**:\n  - axum\n  - sqlx\n- **Storage**: none",
                json!(["axum", "sqlx"]),
            ),
            (
                "**Primary Dependencies**: React (hooks, context), Vite",
                json!(["React (hooks, context)", "Vite"]),
            ),
            ("**Primary Dependencies**: `a, b`; c, and d.", json!(["`a, b`", "c", "d"])),
            ("**Primary Dependencies**: pydantic>=2,<3, rich", json!(["pydantic>=2,<3", "rich"])),
            ("**Primary Dependencies**:\n- axum: HTTP, routing", json!(["axum: HTTP, routing"])),
            (
                "**Primary Dependencies**:\n\n| Crate | Use |\n|---|---|\n| axum | HTTP |",
                json!(["axum (HTTP)"]),
            ),
            ("**主要依赖**：Vue、Vite", json!(["Vue", "Vite"])),
            ("**Primary Dependencies**: None (std only)", json!([])),
        ],
    );
}

/// Each case is what follows the label, and the dependencies in it.
#[track_caller]
fn check_dependencies(cases: &[(&str, &[&str])]) {
    for (value, expected) in cases {
        let plan = format!("**Primary Dependencies**: {value}");
        assert_eq!(read(&plan)["DEPENDENCIES"], json!(expected), "{plan}");
    }
}

#[test]
fn a_group_of_dependencies_may_have_any_name() {
    check_dependencies(&[
        ("Existing — chi. New client — htmx", &["chi", "htmx"]),
        ("\n- 端末側: Ktor 3、Okio", &["Ktor 3", "Okio"]),
        ("\n- Kiosk: Qt 6.5, zlib", &["Qt 6.5", "zlib"]),
        ("\n- **Maps**: Leaflet, Turf, `proj4`", &["Leaflet", "Turf", "`proj4`"]),
        ("\n- 画像処理：libvips、exiv2", &["libvips", "exiv2"]),
        ("\n- Server: chi\n- Database: pgx\n- Mail: None", &["chi", "pgx"]),
    ]);
}

#[test]
fn a_described_dependency_is_no_group() {
    for item in [
        "Redis: Queues, Locks",
        "Redis: version 7.2",
        "Redis 7: Queues, Locks, Sessions",
        "`Tera`: Pages, Mails, Feeds",
        "Redis：队列、锁",
        "✅ Redis: queues",
        "Tokio::sync",
    ] {
        check_dependencies(&[(&format!("\n- {item}"), &[item])]);
    }
    check_dependencies(&[(
        "\n- Backend:\n  - Flask: Routes\n- Frontend:\n  - Lit: Widgets",
        &["Flask: Routes", "Lit: Widgets"],
    )]);
}

#[test]
fn a_plus_or_a_full_stop_separates_dependencies() {
    check_dependencies(&[
        ("Svelte 4+ + Kit（SSR）+ libc++ (a + b)", &["Svelte 4+", "Kit（SSR）", "libc++ (a + b)"]),
        ("Vue.js 3.4. Vite 6, pinia. Pinned.", &["Vue.js 3.4", "Vite 6", "pinia"]),
        ("\n- Tera - pages + mails. Pinned.", &["Tera - pages + mails. Pinned."]),
    ]);
}

#[test]
fn what_a_plan_denies_is_no_dependency() {
    check_dependencies(&[
        ("chi, no ORM, Redis or Kafka. Nothing else is needed.", &["chi"]),
        ("No third-party crates", &[]),
        ("None added. The parser is ours.", &[]),
        ("hono、ORM不使用（生SQL）、valibot (設定なし)", &["hono"]),
        ("Ktor. 추가 라이브러리 없음", &["Ktor"]),
        ("Gin；不使用 Gorm、Viper，Cobra", &["Gin"]),
        ("Ninguna nueva. Evitamos `lodash`.", &[]),
    ]);
}

#[test]
fn what_a_plan_repeats_is_given_once() {
    check_dependencies(&[("\n- Server: Hono, Valibot\n- Client: Valibot", &["Hono", "Valibot"])]);
    check(
        "DATABASE",
        &[("## Technical Context\n**Storage**: bolt\n**儲存**: bolt", json!("bolt"))],
    );
}

#[test]
fn a_framework_stands_in_for_the_dependencies() {
    for label in ["Framework", "框架", "フレームワーク", "프레임워크"] {
        assert_eq!(read(&format!("## Tech Stack\n- **{label}**: Gin"))["FRAMEWORK"], "Gin");
    }
}

#[test]
fn the_parts_of_the_system_stand_in_for_absent_dependencies() {
    check(
        "DEPENDENCIES",
        &[
            (
                "## Technical Context\n- **Frontend**: Lit\n- **Backend**: chi",
                json!(["Lit", "chi"]),
            ),
            ("## Technical Context\n**Stack**: Rails + Turbo", json!(["Rails", "Turbo"])),
            ("## Technical Context\n**Backend**: Go\n**Dependencies**: chi", json!(["chi"])),
            ("## Technical Context\n**Language/Version**:\n- Backend: Go", json!([])),
            ("## Steps\n**Backend**: add a route", json!([])),
        ],
    );
}

#[test]
fn a_recent_feature_is_summed_up_by_names() {
    let plan = "**Language/Version**:\n- Server (API): Go 1.22\n\n\
        **Primary Dependencies**:\n- chi 5: routing, middleware\n- pgx：数据库驱动\n";
    let dir = Dir::project(&[]);
    let markdown = dir.write("specs/001-a/plan.md", plan).out("spec-stack -r MARKDOWN");
    assert!(markdown.ends_with("- `001-a`: Go 1.22, chi 5, pgx"), "{markdown}");
}

#[test]
fn unfilled_and_not_applicable_are_null() {
    let values = [
        "[e.g., Python 3.11 or NEEDS CLARIFICATION]",
        "[if applicable, e.g., files or N/A]",
        "NEEDS CLARIFICATION (which?)",
        "N/A",
        "n/a.",
        "N/A (stateless)",
        "N/A — stateless",
        "None (std only)",
        "无",
        "要明確化",
        "[甲/乙 - 由团队决定]",
        "",
    ];
    for value in values {
        let record = read(&format!("**Storage**: {value}"));
        assert!(record["DATABASE"].is_null() && record["WARNINGS"].is_null(), "{value}: {record}");
    }
    for value in
        ["NATS JetStream", "[SQLite](https://sqlite.org)", "None of our own; Redis of the host"]
    {
        assert_eq!(read(&format!("**Storage**: {value}"))["DATABASE"], value);
    }
}

#[test]
fn look_alikes_are_no_fields() {
    check(
        "DATABASE",
        &[
            ("```\n**Storage**: a\n```\n<!--\n**Storage**: b\n-->\n**Storage**: c", json!("c")),
            ("| Storage | Size |\n|---|---|\n| disk | 1 GB |", json!(null)),
        ],
    );
    check(
        "PROJECT_TYPE",
        &[
            ("**Architecture**: CLI", json!("CLI")),
            ("**Architecture**: layers\n**Project Type**: web", json!("web")),
            (
                "## Technical Context\n**Storage**: x\n## Constitution Check\n**Architecture**:\n- Libraries first?",
                json!(null),
            ),
        ],
    );
}

#[test]
fn a_plan_without_fields_is_nulls_and_a_warning() {
    let record = read("# Plan\n\nJust prose.");
    assert_eq!([&record["LANGUAGE_VERSION"], &record["DEPENDENCIES"]], [&json!(null), &json!([])]);
    assert!(warns(&record, "none of the fields"));
}

#[test]
fn a_missing_or_unreadable_plan_says_why() {
    let dir = Dir::project(&["specs/001-a/"]);
    dir.refuses("spec-stack", 1, "plan.md is missing");
    dir.write("specs/001-a/plan.md", utf16("**Storage**: x\n")).refuses("spec-stack", 2, "UTF-16");
    dir.write("specs/001-a/plan.md", "# Plan\r**Storage**: x\r").refuses(
        "spec-stack",
        2,
        "bare CR",
    );
    let record = dir.write("specs/001-a/plan.md", b"**Storage**: caf\xe9\n").json("spec-stack");
    assert!(warns(&record, "line 1 is not UTF-8"));
}

#[test]
fn markdown_stays_short_however_many_features_there_are() {
    let dir = Dir::project(&["specs/041-unplanned/"]);
    for i in 1..=40 {
        let plan = format!(
            "**Language/Version**: Go 1.{i} (pinned)\n**Primary Dependencies**: chi, pgx\n**Storage**: N/A\n"
        );
        dir.write(&format!("specs/{i:03}-f/plan.md"), plan);
    }
    let expected = "## Technology of feature `002-f`\n\n- Plan: `specs/002-f/plan.md`\n- Language: Go 1.2 (pinned)\n- Dependencies: chi, pgx\n\n\
        Recent features:\n\n- `040-f`: Go 1.40, chi, pgx\n- `039-f`: Go 1.39, chi, pgx\n- `038-f`: Go 1.38, chi, pgx";
    assert_eq!(dir.out("spec-stack 2 -r MARKDOWN"), expected);
    dir.out("spec-stack 2 | md-marker-merge CLAUDE.md --block STACK");
    dir.out("cd specs && spec-stack 2 | md-marker-merge --at-root CLAUDE.md --block STACK --check");
}

#[test]
fn prose_is_never_split_into_names() {
    check_dependencies(&[
        ("leaflet — no new package. Tiles come from the cache, which is there.", &["leaflet"]),
        ("chi - routing, middleware; pgx", &["chi", "pgx"]),
        ("The importer already has all that it needs, so we add nothing.", &[]),
        ("Flask. Reports are drawn with `svg`, `math` and a ruler.", &["Flask"]),
        ("\n- Flask\n- The rest is ours, and small", &["Flask"]),
        ("Hono。既存のパーサーを再利用し、追加はしない", &["Hono"]),
        ("Flask, for now", &["Flask"]),
        ("Flask, chosen for speed, size and safety", &["Flask"]),
        ("`axum`. The router, which exists, is reused.", &["`axum`"]),
        ("Flask, small and fast", &["Flask"]),
        ("Flask; however, we may drop it", &["Flask"]),
        ("Flask, Jinja, etc.", &["Flask", "Jinja"]),
        ("\n- Flask\n- Note: all pinned\n- Not needed:\n  - Redis", &["Flask"]),
        ("Koa · knex", &["Koa", "knex"]),
    ]);
}

#[test]
fn unchanged_is_no_value() {
    for value in ["unchanged — nothing new.", "No changes", "Same as 001", "*unchanged*"] {
        let record = read(&format!("**Primary Dependencies**: {value}\n**Storage**: {value}"));
        assert!(record["FRAMEWORK"].is_null() && record["DATABASE"].is_null(), "{record}");
    }
    check_dependencies(&[("Unchanged — chi, pgx", &["chi", "pgx"])]);
    check("DATABASE", &[("**Storage**: Unchanged (bolt)", json!("Unchanged (bolt)"))]);
}

#[test]
fn a_tech_stack_counts_in_any_section() {
    check(
        "DEPENDENCIES",
        &[
            ("**Tech Stack:** Go 1.24, chi", json!(["Go 1.24", "chi"])),
            ("# Plan\n**Architecture:** CLI\n\n**Technology stack**: Rust", json!(["Rust"])),
            ("**Tech Stack:** Go\n**Primary Dependencies**: chi", json!(["chi"])),
        ],
    );
}

#[test]
fn an_empty_plan_leaves_the_block_to_an_earlier_one() {
    let dir = Dir::project(&[]);
    let merge = "md-marker-merge CLAUDE.md --block STACK";
    dir.write("specs/001-a/plan.md", "**Storage**: bolt\n");
    dir.write("specs/002-b/plan.md", "**Storage**: SQLite\n")
        .json(&format!("spec-stack | {merge}"));
    assert!(dir.read("CLAUDE.md").contains("## Technology of feature `002-b`\n"));
    for empty in ["# Plan\n", "**Storage**: [if applicable, e.g., files or N/A]\n"] {
        dir.write("specs/003-c/plan.md", empty).write("loose.md", empty);
        assert!(dir.json("spec-stack")["DATABASE"].is_null());
        dir.json(&format!("spec-stack | {merge} --check"));
        dir.json(&format!("spec-stack --from loose.md | {merge} --check"));
    }
    dir.write("specs/004-d/plan.md", "**Storage**: Redis\n");
    assert!(dir.out("spec-stack 3 -r MARKDOWN").starts_with("## Technology of feature `002-b`"));
    dir.out("mkdir specs/archive && mv specs/00[124]-* specs/archive");
    assert!(dir.out("spec-stack 3 -r MARKDOWN").contains("- Storage: "));
}

#[test]
fn text_for_people_has_no_escape_codes() {
    let dir = Dir::project(&[]);
    dir.write("specs/001-a/plan.md", "**Storage**: a\x1b[2J\n**Primary Dependencies**: b\x1b[2J\n");
    let shown = dir.out("spec-stack --text");
    assert!(shown.matches("[2J").count() == 3 && !shown.contains('\x1b'), "{shown}");
}

#[test]
fn fields_past_the_limit_are_refused() {
    let dir = Dir::project(&[]);
    let one_line = format!("**Primary Dependencies**: {}", "a, ".repeat(400_000));
    for plan in [one_line, "Storage: a\n".repeat(110_000)] {
        dir.write("specs/001-a/plan.md", plan).refuses("spec-stack", 2, "limit of 1 MiB");
    }
}

#[test]
fn a_name_may_have_several_words() {
    for name in [
        "tokio 1.4",
        "React Hook Form 7 (it is new)",
        "SQLAlchemy 2.x async",
        "Zod for the forms",
        "ethers.js v6 or viem",
        "existing `lex`",
        "[chi](https://example.com/chi)",
    ] {
        check_dependencies(&[(&format!("{name}, pgx"), &[name, "pgx"])]);
    }
    assert_eq!(read("**Primary Dependencies** (new): `chi`")["FRAMEWORK"], "`chi`");
}

#[test]
fn fields_that_a_formatter_has_joined_are_parted() {
    let plan =
        "**Storage**: a, **new**:\nb **Testing**:\nc **Constraints**: d **Target\n  Platform**: e";
    let record = read(plan);
    let values = ["DATABASE", "TESTING", "PLATFORM"].map(|key| record[key].clone());
    assert_eq!(values, ["a, new: b", "c", "e"]);
}

#[test]
fn the_main_section_outranks_the_others() {
    check(
        "TESTING",
        &[
            ("## Phase 1\n**Testing**: a\n## Technical Context\n**Testing**: b", json!("b")),
            ("## Technical Context\n**Storage**: a\n## Phase 1\n**Testing**: b", json!(null)),
            ("## Technical Context\n**Testing**: a\n**Testing**: b", json!("a; b")),
            ("## Steps\n**Testing**: a\n**Testing**: b", json!("a")),
            ("## Steps\n**Tests**: a", json!(null)),
            ("**Storage**:\n- Testing: a", json!("a")),
            ("**Constraints (testing)**: a", json!(null)),
        ],
    );
}
