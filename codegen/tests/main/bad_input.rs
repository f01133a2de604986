//! Bad input: exit 2, the place, the cure, and nothing written.

use serde_json::json;

use crate::{Folder, assert_has};

#[test]
fn each_kind_of_bad_schema_is_located() {
    let cases: &[(&str, &[u8], &[&str])] = &[
        ("a.json", b"{\n  \"type\": \"object\",\n}", &["trailing comma", "a.json:3:1", "3 | }"]),
        ("a.json", b"{\n  // why\n}", &["JSON has no comments", "a.json:2:3"]),
        ("a.json", b"{\"type\": \"string\",\n \"type\": \"null\"}", &["duplicate key", "a.json:2:10"]),
        ("a.json", b"{\"title\": \"caf\xe9\"}", &["not valid UTF-8", "a.json:1:15"]),
        ("a.json", b"{\0}\0", &["UTF-16 without a byte-order mark"]),
        ("a.json", b" \n", &["the file is empty"]),
        ("a.json", b"[]", &["not a valid draft 2020-12 schema"]),
        ("a.json", b"{\"items\": {\"type\": \"strng\"}}", &["\"strng\" is not one of", "a.json:1:20"]),
        ("a.json", b"{\"$schema\": \"http://json-schema.org/draft-03/schema#\"}", &["not a supported draft"]),
        ("a.json", b"{\"$ref\": \"#/$defs/gone\"}", &["leads nowhere", "a.json:1:10"]),
        ("a.json", b"{\"$ref\": \"gone.json\"}", &["cannot read gone.json"]),
        ("a.json", b"{\"$ref\": \"https://example.com/s/b.json\"}", &["--map-url https://example.com/s/=FOLDER"]),
        ("a.json", b"{\"pattern\": \"(\"}", &["bad pattern", "ECMA-262"]),
        ("a.json", b"{\"allOf\": [{\"$ref\": \"#\"}]}", &["reference loop"]),
        (
            "a.yaml",
            b"type: object\nproperties:\n  a:\n    allOf:\n      - true\n      - minLength: -1\n",
            &["a.yaml:6:20", "- minLength: -1"],
        ),
        ("a.yaml", b"type: [object\n", &["not YAML"]),
    ];
    let folder = Folder::new("bad-schemas");
    folder.file("out.rs", "// as it was");
    for (name, text, expected) in cases {
        let ran = folder.file(name, text).run(&format!("generate {name} -o out.rs"), 2);
        assert_has(&ran.stderr, expected);
        assert_eq!((&*ran.stdout, &*folder.read("out.rs")), ("", "// as it was"));
    }
}

#[test]
fn all_problems_come_at_once() {
    let schema = "{\"properties\": {\n\"a\": {\"minimum\": \"1\"},\n\"b\": {\"pattern\": \"[\"},\n\"c\": {\"$ref\": \"#/nowhere\"}\n}}";
    let error = exactify::Config::new().schema_text("a.json", schema).generate().unwrap_err();
    let places: Vec<_> = error
        .problems()
        .iter()
        .map(|problem| (problem.file().unwrap(), problem.line().unwrap(), problem.column().unwrap()))
        .collect();
    assert_eq!(places, [("a.json", 2, 18), ("a.json", 3, 18), ("a.json", 4, 15)]);
}

#[test]
fn an_option_that_does_not_fit_is_an_error() {
    let folder = Folder::new("bad-options");
    folder.file("a.json", r#"{"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "integer"}}}"#);
    let cases = [
        ("--rename-type /properties/c=C", "`/properties/c` matches nothing"),
        ("--rename-variant /properties/a=A", "matches nothing"),
        ("--replace-format uuid=uuid::Uuid", "`uuid` matches nothing"),
        ("--rename-field /properties/a=fn", "not a Rust name"),
        ("--rename-field /properties/a=x --rename-field /properties/b=x", "given twice"),
        ("--root-type Option", "would hide"),
        ("--rename-type /properties/a=X --rename-type /properties/b=X", "do not accept the same values"),
        ("--derive serde::Serialize", "implemented exactly already"),
        ("--replace /properties/a=);", "not a Rust type"),
        ("-o a.json", "it is one of the schemas"),
    ];
    for (options, expected) in cases {
        assert_has(&folder.run(&format!("generate a.json {options}"), 2).stderr, &[expected]);
    }
}

#[test]
fn a_bad_configuration_is_located_and_changes_nothing() {
    let folder = Folder::new("bad-config");
    folder.file("a.json", "{}").file("bad.json", "{");
    let cases = [
        ("[[schema]]\npath = \"a.json\"\nroot_type = \"A\"\n", "exactify.toml:3:1"),
        ("[[schema]]\npath = \"a.json\"\nmodule = \"../a\"\n", "not a module path"),
        ("[[schema]]\npath = \"a.json\"\n[[schema]]\npath = \"a.json\"\n", "overlaps"),
        ("[[schema]]\npath = \"a.json\"\n[[schema]]\npath = \"bad.json\"\n", "bad.json:1:1"),
        ("", "no `[[schema]]`"),
    ];
    for (manifest, expected) in cases {
        assert_has(&folder.file("exactify.toml", manifest).run("generate", 2).stderr, &[expected]);
        assert!(!folder.0.join("generated").exists());
    }
}

#[test]
fn a_schema_is_refused_by_its_meta_schema_exactly_if_the_jsonschema_crate_refuses_it() {
    let keywords = "type enum const minimum exclusiveMinimum multipleOf minLength maxItems uniqueItems required items \
                    prefixItems properties additionalProperties dependencies dependentRequired allOf not $anchor title";
    let values = json!([null, true, -1, 0, 1.5, "", "string", [], ["a", "a"], ["null"], [{}], [1], {}, { "a": ["b"] }, { "a": 1 }]);
    let drafts = [
        "http://json-schema.org/draft-04/schema#",
        "http://json-schema.org/draft-07/schema#",
        "https://json-schema.org/draft/2020-12/schema",
    ];
    for draft in drafts {
        for value in values.as_array().unwrap() {
            // One line for each keyword, so that a problem's line names it.
            let lines = keywords
                .split_whitespace()
                .map(|keyword| format!("\n\"{}\": {}", keyword.replace('$', ""), json!({ keyword: value })));
            let text =
                format!("{{\"$schema\": {draft:?}, \"properties\": {{{}}}}}", lines.collect::<Vec<_>>().join(","));
            let error = exactify::Config::new().schema_text("a.json", text).generate().err();
            let problems = error.iter().flat_map(exactify::Error::problems);
            let refused: Vec<usize> = problems
                .filter(|problem| problem.message().starts_with("not a valid"))
                .filter_map(|problem| problem.line())
                .collect();
            for (keyword, line) in keywords.split_whitespace().zip(2..) {
                let schema = json!({ "$schema": draft, keyword: value });
                assert_eq!(refused.contains(&line), !jsonschema::meta::is_valid(&schema), "{schema}");
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_schema_is_not_overwritten_through_a_link() {
    let folder = Folder::new("linked-output");
    std::os::unix::fs::symlink(".", folder.0.join("here")).unwrap();
    assert_has(&folder.file("a.json", "{}").run("generate a.json -o here/a.json", 2).stderr, &["one of the schemas"]);
}

#[test]
fn a_folder_of_the_users_own_code_is_not_taken_over() {
    let folder = Folder::new("foreign-folder");
    folder.file("a.json", "{}").file("exactify.toml", "out-dir = \"src\"\n[[schema]]\npath = \"a.json\"\n");
    assert_has(&folder.file("src/mod.rs", "mod mine;").run("generate", 2).stderr, &["did not generate it"]);
    assert!(folder.read("src/mod.rs") == "mod mine;" && !folder.0.join("src/a.rs").exists());

    // In its own folder it repairs anything.
    folder.file("src/mod.rs", "").run("generate", 0);
    folder.file("src/a.rs", "broken").run("generate", 0);
    folder.run("generate --check", 0);
}

#[test]
fn what_is_ignored_or_misread_is_a_located_warning_unless_it_changes_nothing() {
    use exactify::Draft::{Draft4, Draft6, Draft7, Draft2019_09, Draft2020_12};
    let int_or_string = json!([{ "type": "integer" }, { "type": "string" }]);
    let text = "#/definitions/text";
    // The draft, the schema of a member, and the key on whose line each warning is.
    let cases: &[(_, _, &[&str])] = &[
        (Draft2020_12, json!({ "type": "string", "nullable": true }), &["nullable"]),
        (Draft4, json!({ "$ref": text, "x-nullable": true }), &["x-nullable"]),
        (Draft7, json!({ "type": ["string", "null"], "enum": ["a"], "nullable": true }), &["nullable"]),
        (Draft7, json!({ "type": ["string", "null"], "nullable": true }), &[]),
        (Draft7, json!({ "anyOf": [{ "type": "string", "nullable": true }, { "type": "null" }] }), &[]),
        (Draft7, json!({ "type": "string", "nullable": false }), &[]),
        (Draft7, json!({ "type": "object", "properties": { "nullable": true, "extends": { "type": "null" } } }), &[]),
        (Draft7, json!({ "type": "object", "default": { "nullable": true } }), &[]),
        (Draft7, json!({ "x-kubernetes-int-or-string": true }), &["x-kubernetes-int-or-string"]),
        (Draft7, json!({ "x-kubernetes-int-or-string": true, "anyOf": int_or_string }), &[]),
        (Draft7, json!({ "type": "string", "format": "int-or-string" }), &["format"]),
        (Draft7, json!({ "x-kubernetes-list-type": "set" }), &["x-kubernetes-list-type"]),
        (Draft7, json!({ "x-kubernetes-list-type": "set", "uniqueItems": true }), &[]),
        (Draft7, json!({ "x-kubernetes-validations": [{ "rule": "self > 1" }] }), &["x-kubernetes-validations"]),
        (Draft4, json!({ "extends": { "$ref": text }, "disallow": "null" }), &["extends", "disallow"]),
        (Draft4, json!({ "divisibleBy": 2 }), &["divisibleBy"]),
        (Draft4, json!({ "const": true, "contains": {} }), &["const", "contains"]),
        (Draft4, json!({ "const": 1, "enum": [1], "propertyNames": { "type": "string" } }), &[]),
        (Draft6, json!({ "if": { "type": "string" }, "then": { "minLength": 1 } }), &["if"]),
        (Draft7, json!({ "unevaluatedProperties": false, "unevaluatedItems": true }), &["unevaluatedProperties"]),
        (Draft7, json!({ "dependentRequired": { "a": ["b"] } }), &["dependentRequired"]),
        (Draft2019_09, json!({ "prefixItems": [true], "$dynamicRef": "#" }), &["prefixItems", "$dynamicRef"]),
        (Draft2020_12, json!({ "prefixItems": [true], "additionalItems": false }), &["additionalItems"]),
        (Draft2020_12, json!({ "items": { "type": "null" }, "additionalItems": false }), &[]),
        (Draft7, json!({ "$ref": text, "maxLength": 3 }), &["maxLength"]),
        (Draft7, json!({ "$ref": text, "type": "string", "minLength": 1, "description": "Text." }), &[]),
        (Draft2019_09, json!({ "$ref": text, "maxLength": 3 }), &[]),
        (Draft7, json!({ "pattern": r"\A[a-z]+\Z" }), &["pattern", "pattern"]),
        (Draft7, json!({ "patternProperties": { "^a": true, r"\Ab": true } }), &[r"\\Ab"]),
    ];
    for (draft, member, expected) in cases {
        let schema =
            json!({ "properties": { "a": member }, "definitions": { "text": { "type": "string", "minLength": 1 } } });
        let text = format!("{schema:#}");
        let generated = exactify::Config::new().schema_text("a.json", text.clone()).draft(*draft).generate().unwrap();
        let key = |warning: &exactify::Problem| text.lines().nth(warning.line()? - 1)?.split('"').nth(1);
        let keys: Vec<&str> = generated.warnings().iter().map(|warning| key(warning).unwrap()).collect();
        assert_eq!(keys, *expected, "{member}");
    }

    let folder = Folder::new("nullable");
    let ran = folder.file("a.json", r#"{"type": "string", "nullable": true}"#).run("generate a.json", 0);
    assert_has(&ran.stderr, &["`nullable` belongs to OpenAPI", "a.json:1:32", "add \"null\" to `type`"]);
}
