//! Digits, secrets and values that have to read back as they were, in a program.

use serde_json::Value;

use crate::config;
use crate::outside::Outside;

#[test]
fn the_program_runs() {
    let schema: Value = serde_json::from_str(include_str!("programs/values.json")).unwrap();
    let types = config(&schema).replace_format("decimal", "rust_decimal::Decimal").generate().unwrap();
    let decimal = r#"rust_decimal = { version = "1", default-features = false, features = ["serde"] }"#;
    let program = Outside::on_runtime_with("values", "indexmap", decimal);
    program.file("src/types.rs", types.code()).file("src/main.rs", include_str!("programs/values.rs")).run();
}

#[test]
fn a_schemas_own_long_number_is_its_nearest_float() {
    let schema = r#"{ "type": "number", "maximum": 340282346638528859811704183484516925440.5 }"#;
    let generated = exactify::Config::new().schema_text("a.json", schema).generate().unwrap();
    assert!(generated.code().contains("3.4028234663852886e38"), "{}", generated.code());
}
