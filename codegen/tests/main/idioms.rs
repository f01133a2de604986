//! Newtypes, open enums, defaults and the other idioms of generated code, and the options that choose among them.

use exactify::Config;
use serde_json::{Value, json};

use crate::outside::Outside;
use crate::{Folder, assert_has};

const SCHEMA: &str = include_str!("programs/idioms.json");

fn config() -> Config {
    Config::new().schema_text("types.json", SCHEMA)
}

fn code(config: Config) -> String {
    config.generate().unwrap().code().to_owned()
}

#[test]
fn the_program_runs_and_only_misuse_is_objected_to() {
    let program = Outside::on_runtime("idioms");
    program.file("src/types.rs", code(config())).file("src/main.rs", include_str!("programs/idioms.rs")).run();

    let misuse = "pub mod types;\nuse types::*;\nfn main() {\n\
        let _: Option<Legacy> = None;\nlet _ = (Server::default().old, Server::builder().old(true), Code::Green);\n}";
    let warnings = program.file("src/main.rs", misuse).cargo(&["clippy"]).unwrap();
    assert_eq!(warnings.matches("warning: use of deprecated").count(), 4, "{warnings}");
    assert!(!warnings.contains("src/types.rs"), "{warnings}");

    let mixed_up = "mod types;\nfn main() { types::Server::default().owner = types::GroupId::from(\"a\"); }";
    assert_has(&program.file("src/main.rs", mixed_up).cargo(&["check"]).unwrap_err(), &["expected `UserId`"]);
}

#[test]
fn newtypes_ordered_maps_and_builders_are_on_unless_turned_off() {
    type Switch = fn(Config, bool) -> Config;
    let options: [(Switch, &str); 3] = [
        (Config::newtypes, "pub struct UserId(pub String)"),
        (Config::ordered_maps, r#"features = ["indexmap"]"#),
        (Config::builders, "ServerBuilder"),
    ];
    let (program, mut modules) = (Outside::on_runtime("options"), String::new());
    for (index, (switch, sign)) in options.into_iter().enumerate() {
        let off = code(switch(config(), false));
        assert!(code(config()).contains(sign) && !off.contains(sign), "{sign}");
        program.file(&format!("src/off_{index}.rs"), off);
        modules += &format!("pub mod off_{index};\n");
    }
    assert_eq!(program.file("src/lib.rs", modules).cargo(&["check"]), Ok(String::new()));
}

#[test]
fn a_runtime_without_indexmap_is_told_so_first() {
    let program = Outside::on_runtime("no-indexmap");
    let manifest = std::fs::read_to_string(program.folder.join("Cargo.toml")).unwrap();
    program.file("Cargo.toml", manifest.replace(" }\n", ", default-features = false }\n"));
    let errors = program.file("src/lib.rs", code(config())).cargo(&["check"]).unwrap_err();
    assert!(errors.starts_with("error: this generated module needs the `indexmap` feature"), "{errors}");
}

#[test]
fn a_file_of_definitions_has_a_root_only_if_that_is_named() {
    assert!(!code(config()).contains("pub struct Types"));
    assert_has(&code(config().root_type("Types")), &["pub struct Types(pub rt::Value)"]);
    assert_has(&code(Config::new().schema_text("any.json", "{}")), &["pub struct Any(pub rt::Value)"]);
}

#[test]
fn only_gives_some_definitions_and_what_they_need() {
    for name in ["GroupId", "group_id", "/$defs/GroupId", "types.json#/$defs/GroupId"] {
        let code = code(config().only(name).only("Flag"));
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
    assert_has(&code(crate::config(&schema)), &["Copy, Default, PartialEq, Hash, PartialOrd, Ord)]"]);
    assert_has(
        &code(crate::config(&schema).non_exhaustive(true)),
        &["#[derive(Debug, Clone, Default, PartialEq, Hash)]"],
    );
}

#[test]
fn alternatives_for_one_member_are_no_facets() {
    let branch = |ty: &str| json!({ "properties": { "a": { "type": ty } } });
    let schema = json!({ "type": "object", "anyOf": [branch("string"), branch("boolean")] });
    assert_has(&code(crate::config(&schema)), &["pub enum Root {"]);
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
    let generated = crate::config(&schema).generate().unwrap();
    assert!(generated.warnings().is_empty());
    assert_eq!(generated.code().matches("pub body: Option<").count(), 400);
}

#[test]
fn the_number_of_the_one_mapping_changes_nothing_and_another_is_refused() {
    assert_eq!(code(config().edition(2)), code(config()));
    let folder = Folder::new("retired-mapping");
    folder.file("types.json", SCHEMA);
    assert_has(&folder.run("generate types.json --edition 1", 2).stderr, &["edition 1 is gone", "drift --against"]);
    assert_has(&folder.run("generate types.json --edition 3", 2).stderr, &["there is no edition 3"]);

    let table = "[[schema]]\npath = \"types.json\"\n";
    let stderr = folder.file("exactify.toml", format!("edition = 1\n{table}")).run("generate", 0).stderr;
    assert_has(&stderr, &["warning: `edition = 1` has no effect", "delete it, regenerate"]);
    assert_eq!(folder.read("generated/types.rs"), code(config()));
}
