//! The macro as users call it.

#[path = "../../tests/support/outside.rs"]
pub mod outside;

use self::outside::{Outside, checkout};

mod as_for_typify {
    exactify_macros::import_types!(
        schema = "tests/schemas/order.json",
        derives = [schemars::JsonSchema, PartialEq],
        struct_builder = true,
        unknown_crates = Generate,
        crates = { "uuid" = "1.0.0", "chrono" = "!" },
        patch = { OrderLine = { rename = "Item", attrs = [#[doc(alias = "line")]] } },
        replace = { OrderId = ::std::string::String: Display + FromStr + ?Default },
    );
}

mod by_pointer {
    exactify_macros::import_types!(schema = "tests/schemas/order.json#/properties/lines/items", root_type = "Line");
}

#[test]
fn typifys_settings_find_their_types() {
    let order = as_for_typify::Order::from_json(r#"{ "id": "any text", "lines": [{ "count": 2 }] }"#).unwrap();
    let lines: &[as_for_typify::Item] = &order.lines;
    assert_eq!((order.id.as_str(), lines.len()), ("any text", 1));
    assert!(by_pointer::Line::from_json(r#"{ "count": 0 }"#).is_err());
}

#[test]
fn a_change_to_a_schema_rebuilds_and_its_errors_are_shown_at_the_call() {
    let macros = format!("exactify-macros = {{ path = {:?} }}\n", checkout().join("macros"));
    let outside = Outside::on_runtime("macro-user");
    let manifest = std::fs::read_to_string(outside.folder.join("Cargo.toml")).unwrap();
    outside
        .file("Cargo.toml", manifest + &macros)
        .file("a.json", r#"{ "title": "Size", "$ref": "b.json" }"#)
        .file("b.json", r#"{ "type": "integer", "maximum": 9 }"#)
        .file("src/main.rs", "exactify_macros::import_types!(\"a.json\");\nfn main() { print!(\"{}\", Size::from_json(\"7\").is_ok()); }");
    assert_eq!(outside.cargo(&["run"]).as_deref(), Ok("true"));

    outside.file("b.json", r#"{ "type": "integer", "maximum": 5 }"#);
    assert_eq!(outside.cargo(&["run"]).as_deref(), Ok("false"));

    let error = outside.file("b.json", "{\n  \"type\": \"whole\"\n}").cargo(&["run"]).unwrap_err();
    assert!(
        ["not a valid draft 2020-12 schema", "b.json:2:11", "main.rs:1:32"].iter().all(|it| error.contains(it)),
        "{error}"
    );
}
