//! `exactify init`.

use crate::{Folder, assert_has};

const ORDER: &str = r#"{ "type": "object", "properties": { "id": { "$ref": "common.yaml#/$defs/id" } } }"#;

#[test]
fn it_finds_the_schemas_and_what_it_writes_generates() {
    let folder = Folder::new("init");
    let utf_16: Vec<u8> = "\u{feff}{\r\n\"enum\": [1]}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder
        .file("src/lib.rs", "")
        .file("schemas/order.json", ORDER)
        .file("schemas/common.yaml", "$defs:\n  id: { type: string }\n")
        .file("schemas/v2/order.schema.json", "true")
        .file("schemas/v2/it's 1 type.json", utf_16)
        .file("package.json", r#"{ "type": "module" }"#)
        .file("sample.json", r#"{ "$schema": "schemas/order.json", "type": "object" }"#)
        .file("tsconfig.json", "// A comment.\n{}")
        .file("node_modules/other.schema.json", "{}")
        .file(".hidden/other.schema.json", "{}");

    let ran = folder.run("init", 0);
    assert_eq!(ran.stdout, "wrote exactify.toml: 3 modules for 4 schemas\n");
    assert_has(&ran.stderr, &["passed over", "tsconfig.json"]);
    assert_has(&folder.read("exactify.toml"), &["path = \"schemas/order.json\"\nmodule = \"order\""]);
    assert_has(&folder.run("generate", 0).stdout.replace('\\', "/"), &["src/generated/order.rs", "v2_order.rs"]);

    folder.run("init schemas/v2 --config other/exactify.toml", 0);
    assert_has(&folder.read("other/exactify.toml"), &["path = \"../schemas/v2/order.schema.json\""]);
    folder.run("generate --config other/exactify.toml", 0);
}

#[test]
fn it_writes_nothing_over_a_file_or_without_a_schema() {
    let folder = Folder::new("init-refusals");
    assert_has(&folder.run("init", 2).stderr, &["there is no schema in ."]);
    assert_has(&folder.run("init nowhere", 2).stderr, &["cannot read nowhere"]);
    assert_has(&folder.file("a.schema.json", "{\n\"type\" 1}").run("init", 2).stderr, &["a.schema.json:2"]);
    assert!(!folder.0.join("exactify.toml").exists());

    folder.file("a.schema.json", "{}").file("exactify.toml", "# Mine.");
    assert_has(&folder.run("init", 2).stderr, &["it exists", "--force"]);
    assert_eq!(folder.read("exactify.toml"), "# Mine.");
    folder.run("init --force", 0);
    assert_has(&folder.read("exactify.toml"), &["a.schema.json"]);
}
