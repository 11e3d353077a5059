//! Names that a program reads: following their form, and renaming only where that is the whole repair.

use serde_json::json;

use super::schemes::records;
use crate::util::{column, saved_forms, utf16, warns};

const RENUMBER: &str = "spec-next-id --dir d --renumber";

#[test]
fn a_prefix_never_changes_and_a_pair_stays_a_pair() {
    for name in ["U2__b", "V2__b", "d/U2__b.sql"] {
        let dir = records(&["V2__b.sql", "U2__b.sql", "V2__c.sql", "U2__c.sql", "V5__e.sql"]);
        dir.out(&format!("{RENUMBER} {name} --ext sql -r FILES"));
        assert_eq!(
            dir.out("echo d/*"),
            "d/U2__c.sql d/U6__b.sql d/V2__c.sql d/V5__e.sql d/V6__b.sql"
        );
    }
    let dir = records(&["V20990301101500__b.sql", "U20990301101500__b.sql"]);
    dir.json(&format!("{RENUMBER} U20990301101500__b --ext sql"));
    assert_eq!(dir.out("echo d/*"), "d/U20990301101501__b.sql d/V20990301101501__b.sql");
    for (flag, id) in [("--number 9", "V9__b"), ("--prefix V9", "V9__b"), ("--prefix 9", "V9__b")] {
        let dir = records(&["V2__b.sql"]);
        assert_eq!(dir.out(&format!("{RENUMBER} V2__b --ext sql {flag} -r FEATURE_ID")), id);
    }
    let dir = records(&["001-a.md", "003-c.md", "adr-013-z.md"]);
    assert_eq!(dir.out(&format!("{RENUMBER} adr-013-z --ext md -r FEATURE_ID")), "adr-014-z");
    let dir = records(&["ADR-008-a.md", "ADR-009-c.md", "002-z.md"]);
    assert_eq!(dir.out(&format!("{RENUMBER} 002-z --ext md -r FEATURE_ID")), "003-z");
    let dir = records(&["V2__add_b.sql", "U2__drop_b.sql", "V2__c.sql", "U2__c.sql"]);
    dir.refuses(&format!("{RENUMBER} V2__add_b --ext sql"), 1, "U2__drop_b has the same number");
    dir.json(&format!("{RENUMBER} V2__c --ext sql"));
}

#[test]
fn a_migration_is_not_renamed_while_a_file_holds_its_name_or_number() {
    for (file, text) in [
        ("d/0030_b.py", "revision = \"0030\"\n"),
        ("d/0030_b.py", "# 0030_b\n"),
        ("d/0030_b.json", "{}\n"),
        ("d/0031_c.py", "dependencies = [('shop', '0030_b')]\n"),
        ("d/0031_c.py", "down_revision = '0030'\n"),
        ("d/meta/_journal.json", "{\"tag\": \"0030_b\"}\n"),
        ("blog/migrations/0002_x.py", "dependencies = [('shop', '0030_b')]\n"),
    ] {
        let dir = records(&["0030_a.py", "0030_b.py"]);
        let forms = saved_forms(text).map(String::into_bytes);
        for form in forms.into_iter().chain([utf16(text)]) {
            dir.write(file, form).refuses(&format!("{RENUMBER} 0030_b --ext py"), 1, file);
        }
        dir.git_init().refuses(&format!("{RENUMBER} 0030_b --ext py --dry-run"), 1, file);
    }
    let dir = records(&["20260301101500_a/migration.sql", "20260301101500_b/migration.sql"]);
    dir.write("schema.sql", "INSERT INTO versions VALUES (20260301101500);\n");
    dir.refuses(&format!("{RENUMBER} 20260301101500_b"), 1, "schema.sql");
}

#[test]
fn what_is_no_reference_does_not_stop_a_rename() {
    let dir = records(&["0030_b.sql"]);
    dir.write("d/0030_a.sql", "-- 0030\n")
        .write("d/0031_c.sql", "-- 0030_b_more, 10030, 30\n")
        .write("d/cache/0030_b.bin", "\0 0030_b")
        .write("src/port.go", "\"0030\"\n")
        .write(".gitignore", "build\n")
        .write("build/log", "0030_b\n")
        .git_init();
    assert_eq!(dir.out(&format!("{RENUMBER} 0030_b --ext sql -r FEATURE_ID")), "0032_b");
    dir.write("d/0031_c.sql", "PRAGMA user_version = 31;\n");
    assert!(warns(&dir.json(&format!("{RENUMBER} 0031_c --ext sql")), "may be the number"));
}

#[test]
fn files_that_give_their_own_order_are_left_to_their_own_tool() {
    let dir = records(&["0001_initial.py", "0002_a.py", "__init__.py"]);
    dir.write("d/0002_b.py", "dependencies = [('shop', '0001_initial')]\n");
    dir.refuses(&format!("{RENUMBER} 0002_b --ext py"), 1, "would not change the order");
    dir.refuses("spec-next-id c --create --dir d --ext py", 1, "--from");
    dir.json("spec-next-id c --create --dir d --ext py --from d/0002_b.py");

    let dir = records(&[]);
    dir.write("d/ae1027a6acf0_users.py", "revision = 'ae1027a6acf0'\n");
    dir.refuses("spec-next-id c --create --dir d --ext py", 1, "names ae1027a6acf0");
    dir.write("d/001_a.sql", "INSERT INTO versions VALUES ('001');\n");
    dir.json("spec-next-id c --create --dir d --ext sql");
}

#[test]
fn a_document_is_renamed_with_a_warning_that_names_what_is_stale() {
    let dir = records(&["002-a.md"]);
    dir.write("d/002-b.md", "# 2. B\n").write("README.md", "[B](d/002-b.md)\n");
    let record = dir.json(&format!("{RENUMBER} 002-b --ext md"));
    assert!(warns(&record, "README.md") && warns(&record, "d/003-b.md"), "{record}");
    assert!(dir.has("d/003-b.md"));
    dir.write("d/002-a.md", "# A\n\n1. One\n2. Two\n")
        .out(&format!("{RENUMBER} 002-a --ext md -r FILES"));
    dir.make(&["specs/001-x/api.yaml"]).write("README.md", "specs/001-x\n");
    assert!(warns(&dir.json("spec-next-id --renumber 001-x"), "README.md"));
}

#[test]
fn a_new_name_takes_the_form_of_the_last() {
    for (names, flags, expected) in [
        (&["20990301101500_init/m.sql"][..], "", "20990301101501_drop_users"),
        (&["4102444800000-init/m.sql"], "", "4102444800001-drop-users"),
        (&["0001_init/m.sql"], "", "0002_drop_users"),
        (&["V1_252__a.sql", "V1_99__b.sql"], "--ext sql", "V1_253__drop_users"),
        (&["V1.09__a.sql"], "--ext sql", "V1.10__drop_users"),
        (&["V1.9__a.sql"], "--ext sql --number 2", "V2__drop_users"),
        (&["V20990116.1__a.sql"], "--ext sql", "V20990116.2__drop_users"),
        (&["V20990116__a.sql"], "--ext sql", "V20990116.1__drop_users"),
        (&["20990301101500_add_users.rb"], "--ext rb", "20990301101501_drop_users"),
        (&["001_add-users.sql"], "--ext sql", "002_drop-users"),
        (&["001-add_users.sql"], "--ext sql", "002-drop_users"),
        (&["001_add_users.sql"], "--ext sql --separator -", "002-drop-users"),
    ] {
        let line = format!("spec-next-id drop-users --create --dir d {flags} -r FEATURE_ID");
        assert_eq!(records(names).out(&line), expected);
    }
    let next =
        records(&["V20240116.07__a.sql"]).out("spec-next-id --dir d --ext sql -r FEATURE_NUM");
    assert!(next.as_str() > "2025" && next.ends_with(".01"), "{next}");
    for time in ["20990301101500", "4102444800000"] {
        let dir = records(&[&format!("{time}_a/m.sql"), &format!("{time}_b/m.sql")]);
        dir.sh("spec-next-id --duplicates --dir d").exits(1);
        let id = dir.out(&format!("{RENUMBER} d/{time}_b -r FEATURE_ID"));
        assert_eq!(id, format!("{}1_b", &time[..time.len() - 1]));
    }
}

#[test]
fn equal_versions_are_duplicates() {
    for (one, other, are_equal) in [
        ("V1", "V1.0", true),
        ("V1_2", "V1.02.0", true),
        ("V20240116.1", "V20240116.1", true),
        ("V20240116", "V20240116", true),
        ("V20240116.1", "V20240116.2", false),
        ("V1.1", "V1.10", false),
    ] {
        let dir = records(&[&format!("{one}__a.sql"), &format!("{other}__b.sql")]);
        dir.sh("spec-next-id --duplicates --dir d --ext sql").exits(are_equal.into());
    }
}

#[test]
fn files_count_at_any_depth() {
    for (files, number, repaired) in [
        (["01-a/003-x.md", "02-b/003-y.md"], "003", "d/02-b/004-y.md"),
        (["003-x.md", "a/b/c/d/003-y.md"], "003", "d/a/b/c/d/004-y.md"),
    ] {
        let dir = records(&files);
        let duplicates = |flags| {
            let run = dir.sh(&format!("spec-next-id --duplicates --dir d --ext md {flags}"));
            column(&run.json()["DUPLICATES"], "FEATURE_NUM")
        };
        assert_eq!(duplicates(""), json!([number]));
        dir.git_init().json(&format!("{RENUMBER} 003-y --ext md"));
        assert!(dir.has(repaired));
        assert_eq!([duplicates(""), duplicates("--git")], [json!([]), json!([number])]);
    }
    records(&["01-basics/01-intro.md"]).json("spec-next-id --duplicates --dir d --ext md");
}

#[test]
fn a_migration_is_not_parted_from_a_half_with_another_slug() {
    for (files, name) in [
        (&["002_b.sql", "002_c.sql", "002_c_rollback.sql"][..], "002_c"),
        (&["up/002_b.sql", "up/002_c.sql", "down/002_drop_c.sql"], "002_c"),
        (&["001_a_up.sql", "001_a_down.sql", "002_c_up.sql", "002_c_down.sql"], "002_c_down"),
    ] {
        records(files).refuses(&format!("{RENUMBER} {name} --ext sql"), 1, "may be its other half");
    }
    for (files, name) in [
        (&["002_c.up.sql", "002_c_x.up.sql", "002_c_x.down.sql"][..], "002_c_x --ext sql"),
        (&["V2__c.sql", "V2__c_index.sql"], "V2__c_index --ext sql"),
        (&["002-pg.rst", "002-pg-replicas.rst"], "002-pg-replicas --ext rst"),
    ] {
        assert!(records(files).out(&format!("{RENUMBER} {name} -r FEATURE_NUM")).ends_with('3'));
    }
    let dir = records(&["001_add_users.sql", "002_add_orders.sql", "002_add_items.sql"]);
    let line = format!("{RENUMBER} 002_add_items --ext sql -r FEATURE_ID");
    assert_eq!(dir.out(&line), "003_add_items");
}
