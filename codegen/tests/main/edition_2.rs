//! The mappings that edition 2 turns on, and the option `only`.

use exactify::Config;
use serde_json::{Value, json};

use crate::drift_baselines::git;
use crate::outside::Outside;
use crate::{Folder, assert_has};

const SCHEMA: &str = include_str!("programs/edition_2.json");

fn config() -> Config {
    Config::new().schema_text("types.json", SCHEMA).edition(2)
}

fn code(config: Config) -> String {
    config.generate().unwrap().code().to_owned()
}

fn of_schema(schema: &Value) -> Config {
    crate::config(schema).edition(2)
}

#[test]
fn the_program_runs_and_only_misuse_is_objected_to() {
    let program = Outside::on_runtime("edition-2");
    program.file("src/types.rs", code(config())).file("src/main.rs", include_str!("programs/edition_2.rs")).run();

    let misuse = "pub mod types;\nuse types::*;\nfn main() {\n\
        let _: Option<Legacy> = None;\nlet _ = (Server::default().old, Server::builder().old(true), Code::Green);\n}";
    let warnings = program.file("src/main.rs", misuse).cargo(&["clippy"]).unwrap();
    assert_eq!(warnings.matches("warning: use of deprecated").count(), 4, "{warnings}");
    assert!(!warnings.contains("src/types.rs"), "{warnings}");

    let mixed_up = "mod types;\nfn main() { types::Server::default().owner = types::GroupId::from(\"a\"); }";
    assert_has(&program.file("src/main.rs", mixed_up).cargo(&["check"]).unwrap_err(), &["expected `UserId`"]);
}

#[test]
fn each_option_gives_its_mapping_alone_and_can_be_turned_off() {
    type Switch = fn(Config, bool) -> Config;
    let options: [(Switch, &str); 9] = [
        (Config::short_names, "pub enum IntegerOrString"),
        (Config::newtypes, "pub struct UserId(pub String)"),
        (Config::primitive_numbers, "pub port: u16"),
        (Config::merge_facets, "pub struct Project {"),
        (Config::open_enums, "Other(String)"),
        (Config::union_methods, "pub fn method(&self) -> &str"),
        (Config::keyed_variants, "Say(String)"),
        (Config::impl_default, "impl Default for Server"),
        (Config::mark_deprecated, "#[deprecated]"),
    ];
    let (program, mut modules) = (Outside::on_runtime("options"), String::new());
    for (index, (switch, sign)) in options.into_iter().enumerate() {
        let (on, off) = (code(switch(config().edition(1), true)), code(switch(config(), false)));
        assert!(on.contains(sign) && !off.contains(sign), "{sign}");
        program.file(&format!("src/on_{index}.rs"), on).file(&format!("src/off_{index}.rs"), off);
        modules += &format!("pub mod on_{index};\npub mod off_{index};\n");
    }
    assert_eq!(program.file("src/lib.rs", modules).cargo(&["check"]), Ok(String::new()));
}

#[test]
fn a_file_of_definitions_has_a_root_only_if_that_is_named() {
    assert!(!code(config()).contains("pub struct Types"));
    assert_has(&code(config().root_type("Types")), &["pub struct Types(pub rt::Value)"]);
    assert_has(&code(Config::new().schema_text("any.json", "{}").edition(2)), &["pub struct Any(pub rt::Value)"]);
}

#[test]
fn only_gives_some_definitions_and_what_they_need() {
    for name in ["GroupId", "group_id", "/$defs/GroupId", "types.json#/$defs/GroupId"] {
        let code = code(config().edition(1).only(name).only("Flag"));
        let types =
            code.lines().filter(|line| ["pub struct", "pub enum", "pub type"].iter().any(|it| line.starts_with(it)));
        let mut names: Vec<&str> = types.filter_map(|line| line.split([' ', '(']).nth(2)).collect();
        names.sort_unstable();
        assert_eq!(names, ["Flag", "GroupId", "UserId"]);
    }
    assert_has(&config().only("Nobody").generate().unwrap_err().to_string(), &["there is no definition `Nobody`"]);
}

#[test]
fn a_struct_that_may_grow_is_neither_copy_nor_ord() {
    let schema =
        json!({ "type": "object", "properties": { "a": { "type": "boolean" } }, "additionalProperties": false });
    assert_has(&code(of_schema(&schema)), &["Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]"]);
    assert_has(
        &code(of_schema(&schema).non_exhaustive(true)),
        &["#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]"],
    );
}

#[test]
fn alternatives_for_one_member_are_no_facets() {
    let branch = |ty: &str| json!({ "properties": { "a": { "type": ty } } });
    let schema = json!({ "type": "object", "anyOf": [branch("string"), branch("boolean")] });
    assert_has(&code(of_schema(&schema)), &["pub enum Root {"]);
}

#[test]
fn each_of_hundreds_of_cases_is_typed() {
    let tags: Vec<String> = (0..400).map(|number| format!("kind{number}")).collect();
    let cases = tags.iter().map(|tag| {
        let body = json!({ "type": "object", "properties": { tag: { "type": "string" } } });
        json!({ "if": { "properties": { "kind": { "const": tag } } }, "then": { "properties": { "body": body } } })
    });
    let cases: Vec<Value> = cases.collect();
    let schema =
        json!({ "type": "object", "required": ["kind"], "properties": { "kind": { "enum": tags } }, "allOf": cases });
    let generated = of_schema(&schema).generate().unwrap();
    assert!(generated.warnings().is_empty());
    assert_eq!(generated.code().matches("pub body: Option<").count(), 400);
}

#[test]
fn drift_shows_what_a_move_to_edition_2_changes() {
    let folder = Folder::new("edition-drift");
    let project = "[[schema]]\npath = \"types.json\"\nmodule = \"types\"\n";
    folder.file("types.json", SCHEMA).file("exactify.toml", project).run("generate", 0);
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "First"]] {
        git(&folder, arguments);
    }
    let report = folder.file("exactify.toml", format!("edition = 2\n{project}")).run("drift --against HEAD", 1).stdout;
    assert_has(&report, &["`UserId` was an alias, and is now a struct", "`Project` was an enum, and is now a struct"]);
}
