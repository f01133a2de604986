//! Bad input: exit 2, the place, the cure, and nothing written.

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
