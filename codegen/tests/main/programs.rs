//! Generated code in use, in crates of its own.

use serde_json::json;

use crate::outside::{Outside, checkout};
use crate::{assert_has, code, config};

#[test]
fn each_shape_is_built_edited_and_refused_as_documented() {
    let generated = exactify::Config::new()
        .schema_text("shapes.json", include_str!("programs/shapes.json"))
        .replace("/$defs/host/properties/address", "std::net::Ipv6Addr")
        .replace_format("percent", "crate::Percent")
        .with_crate("std", "*")
        .rename_variant("/$defs/size/oneOf/1", "Pixels")
        .generate()
        .unwrap();
    let program = Outside::on_runtime("shapes");
    program.file("src/shapes.rs", generated.code()).file("src/main.rs", include_str!("programs/shapes.rs")).run();
}

#[test]
fn each_of_the_five_compiles_with_the_runtime_alone_by_mod_and_by_include() {
    let program = Outside::on_runtime("five");
    let mut main = String::new();
    for (index, name) in
        ["govp/0.1", "openreceipt/1", "haltere/0.1", "trust-graduation/0.1", "sap/2026-10-21"].into_iter().enumerate()
    {
        let generated = exactify::Config::new()
            .schema(checkout().join(format!("schemas/{name}.schema.json")))
            .root_type("Root")
            .generate()
            .unwrap();
        program.file(&format!("src/m{index}.rs"), generated.code());
        main += &format!("mod m{index};\n");
    }
    main += "include!(\"m4.rs\");\nfn main() { assert!(Root::from_json(\"{}\").is_err() && m0::Root::from_json(\"{}\").is_err()); }\n";
    program.file("src/main.rs", main).run();
}

#[test]
fn no_name_of_a_file_or_a_root_hides_what_the_code_needs() {
    let config =
        ["runtime.json", "rustfmt.json", "tables.json"].into_iter().fold(exactify::Config::new(), |config, name| {
            config.schema_text(
                name,
                json!({ "type": "object", "properties": { "a": { "type": "string", "pattern": "a" } } }).to_string(),
            )
        });
    let main = "#[allow(unused)]\nmacro_rules! optional { () => {} }\ninclude!(\"types.rs\");\nuse exactify_runtime::Exact;\nfn read<T: Exact>(_: T) {}\n\
fn main() { read(runtime::Runtime::default()); read(tables::Tables::builder().build().unwrap()); }";
    Outside::on_runtime("names")
        .file("src/types.rs", config.generate().unwrap().code())
        .file("src/main.rs", main)
        .run();
}

#[test]
fn a_missing_feature_or_another_release_is_named() {
    let program = Outside::on_runtime("needs");
    let refusal = program.file("src/lib.rs", code(&json!({ "format": "uri" }))).cargo(&["check"]).unwrap_err();
    assert_has(&refusal, &["needs the `uri` feature of exactify-runtime"]);

    // The second stands for a module of 0.1, which has no line that names its interface.
    let from_the_future = code(&json!(true)).replace("interface!(", "interface!(99");
    let from_the_past =
        "use exactify_runtime::__private::v2;\nv2::record! { A; }\n::exactify_runtime::__private::v2::schemas! { S; }";
    for module in [&from_the_future, from_the_past] {
        let refusal = program.file("src/lib.rs", module).cargo(&["check"]).unwrap_err();
        assert_has(refusal.lines().find(|line| line.starts_with("error")).unwrap(), &["regenerate it"]);
    }
}

#[test]
fn text_from_a_schema_stays_text() {
    let hostile = "*/ \"# \"## \\u{zz} \u{202e} [a] <b> http://x.y\r```\npanic!()\n```\n\n    panic!()\n~~~rust\npanic!()\n> - 1. a\n\t`` ` ``";
    let member = json!({ "title": hostile, "description": hostile, "x-note": hostile, "enum": [hostile, 1], "default": hostile });
    let pattern = json!({ "type": "string", "pattern": "\"\\); panic!\\(\\); \\/\\* `\n```\u{202e}" });
    let schema = json!({ "$id": "urn:a", "description": hostile, "properties": { hostile: member, "p": pattern, "c": { "const": hostile } }, "required": ["c"] });
    let generated = config(&schema).generate().unwrap();

    let program = Outside::on_runtime("hostile");
    program
        .file("src/lib.rs", "#![deny(warnings)]\n#![forbid(missing_docs)]\n//! Docs.\ninclude!(\"types.rs\");")
        .file("src/types.rs", generated.code());
    for command in [&["clippy"][..], &["doc", "--no-deps"]] {
        assert_eq!(program.cargo(command), Ok(String::new()));
    }
    assert_has(&program.cargo(&["test", "--doc"]).unwrap(), &["running 0 tests"]);
}

#[test]
fn tolerant_types_keep_what_departs_and_say_where() {
    let config = exactify::Config::new().schema_text("job.json", include_str!("programs/tolerant.json"));
    let (program, generated) = (Outside::on_runtime("tolerant"), config.tolerant(true).generate().unwrap());
    program.file("src/types.rs", generated.code()).file("src/main.rs", include_str!("programs/tolerant.rs")).run();
}

#[test]
fn a_list_or_a_map_of_itself_is_read() {
    let program = Outside::on_runtime("endless");
    let list = json!({ "type": "array", "items": { "$ref": "#" } });
    let map = json!({ "type": "object", "additionalProperties": { "$ref": "#" } });
    for (name, schema, is_tolerant) in [("list", &list, false), ("map", &map, false), ("tolerant", &list, true)] {
        program.file(&format!("src/{name}.rs"), config(schema).tolerant(is_tolerant).generate().unwrap().code());
    }
    let main = r#"mod list; mod map; mod tolerant;
        fn main() {
            assert!(list::Root::from_json("[[]]").is_ok() && list::Root::from_json("[[1]]").is_err());
            assert!(map::Root::from_json("{\"a\":{}}").is_ok());
            assert_eq!(tolerant::Root::from_json("[[1]]").unwrap().to_json().unwrap(), "[[1]]");
        }"#;
    program.file("src/main.rs", main).run();
}
