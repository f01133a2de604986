//! `drift OLD NEW`: verdicts, changes, reports and the Rust API.

use std::time::Duration;

use exactify::Config;
use serde_json::{Value, json};

use crate::outside::Outside;
use crate::{Folder, assert_has, config};

fn report(old: &Config, new: &Config) -> Value {
    exactify::cli::drift_report(old, new, Duration::from_secs(120)).unwrap()
}

fn text(pattern: &str) -> Value {
    json!({ "type": "string", "pattern": pattern })
}

#[test]
fn verdicts_rest_on_proofs_and_witnesses() {
    let list = |leaf: Value| json!({ "anyOf": [leaf, { "type": "array", "items": { "$ref": "#" } }] });
    let cases = [
        (text(r"^\d+$"), text("^[0-9][0-9]*$"), "same"),
        (text("^[a-z]{1,40}$"), json!({ "type": "string", "pattern": "^[a-z]+$", "maxLength": 39 }), "narrower"),
        (text("^(?!.*zq7)"), text("^(?!.*zq7)"), "same"),
        (text("^(?=a)a"), text("^(?=.)a"), "unknown"),
        (json!({ "type": "string", "format": "date" }), text(r"^\d{4}-\d\d-\d\d$"), "wider"),
        (json!({ "type": "integer", "exclusiveMinimum": 0.5 }), json!({ "type": "integer", "minimum": 1 }), "same"),
        (json!({ "multipleOf": 4 }), json!({ "multipleOf": 6 }), "incompatible"),
        (
            json!({ "type": "integer" }),
            json!({ "$schema": "http://json-schema.org/draft-04/schema#", "type": "integer" }),
            "narrower",
        ),
        (list(json!({ "type": "integer" })), list(json!({ "type": "number" })), "wider"),
        (
            json!({ "oneOf": [{ "minimum": 0 }, { "maximum": 0 }] }),
            json!({ "anyOf": [{ "minimum": 0 }, { "maximum": 0 }] }),
            "wider",
        ),
        (
            json!({ "patternProperties": { "^x": false } }),
            json!({ "propertyNames": { "not": { "pattern": "^x" } } }),
            "same",
        ),
        (json!({ "type": "array", "maxItems": 300 }), json!({ "type": "array", "maxItems": 299 }), "narrower"),
        (json!(true), json!({ "not": { "const": null } }), "narrower"),
    ];
    for (old, new, verdict) in cases {
        let report = report(&config(&old), &config(&new));
        assert_eq!(report["verdict"], verdict, "{old} to {new}: {report}");
        for (key, accepting, refusing, is_expected) in
            [("only_old", &old, &new, verdict == "narrower"), ("only_new", &new, &old, verdict == "wider")]
        {
            assert_eq!(report.get(key).is_some(), is_expected || verdict == "incompatible");
            let accepts = |schema, witness| {
                jsonschema::options().should_validate_formats(true).build(schema).unwrap().is_valid(witness)
            };
            assert!(report.get(key).is_none_or(|witness| accepts(accepting, witness) && !accepts(refusing, witness)));
        }
    }
}

const OLD: &str = "{\n\"type\": \"object\",\n\"properties\": {\n\"nonce\": {\"type\": \"string\"}\n}\n}";

fn edited(name: &str, from: &str, to: &str) -> Folder {
    let folder = Folder::new(name);
    folder.file("old.json", OLD).file("new.json", OLD.replace(from, to));
    folder
}

#[test]
fn a_change_has_its_pointer_line_and_sentence() {
    let folder = edited("change", "\n}\n}", "\n},\n\"required\": [\"nonce\"],\n\"description\": \"d\"\n}");
    let report: Value = serde_json::from_str(&folder.run("drift old.json new.json --format json", 1).stdout).unwrap();
    assert_eq!(report.as_object().unwrap().keys().collect::<Vec<_>>(), ["verdict", "only_old", "changes", "rust_api"]);
    assert_eq!(report["only_old"], json!({}));
    assert_eq!(
        report["changes"][0],
        json!({ "class": "rule", "file": "new.json", "pointer": "/required", "line": 6, "message": "`nonce` is now required" })
    );
    assert_eq!((&report["changes"][1]["class"], &report["rust_api"]["bump"]), (&json!("annotation"), &json!("major")));
    folder.run("drift old.json new.json --fail-on none", 0);
    folder.run("drift old.json old.json --fail-on any", 0);
    folder.run("drift old.json missing.json", 2);
}

#[test]
fn a_new_optional_member_is_a_class_of_its_own() {
    let folder = edited("optional", "\"nonce\"", "\"note\": {\"type\": \"string\"}, \"nonce\"");
    assert_has(
        &folder.run("drift old.json new.json --non-exhaustive", 1).stdout,
        &["narrower", "New optional members", "a minor version"],
    );
    folder.run("drift old.json new.json --non-exhaustive --fail-on narrower,incompatible,unknown,rust-api", 0);

    // It cannot hide a real break beside it.
    let folder =
        edited("optional-and-more", "\"nonce\": {", "\"note\": {\"type\": \"string\"}, \"nonce\": {\"maxLength\": 9, ");
    folder.run("drift old.json new.json --fail-on narrower", 1);
}

#[test]
fn a_condition_on_a_member_that_exists_is_no_new_optional_member() {
    let conditional = |then: Value| json!({ "type": "object", "properties": { "n": { "type": "integer" } }, "if": { "required": ["m"] }, "then": { "properties": then } });
    let folder = Folder::new("not-optional");
    folder.file("old.json", conditional(json!({ "m": true })).to_string());
    folder.file("new.json", conditional(json!({ "m": true, "n": { "maximum": 0 } })).to_string());
    folder.run("drift old.json new.json --fail-on narrower", 1);
}

#[test]
fn a_number_in_another_spelling_is_not_overlooked_in_draft_4() {
    let draft4 = |schema: Value| config(&schema).draft(exactify::Draft::Draft4);
    let cases = [
        (json!({ "type": "integer", "enum": [1e18, 1] }), json!({ "type": "integer", "enum": [1] })),
        (json!({ "enum": [[1.0], "x"], "items": { "type": "integer" } }), json!({ "enum": ["x"] })),
    ];
    for (old, new) in cases {
        let report = report(&draft4(old), &draft4(new));
        assert!(report["verdict"] == "narrower" || report["verdict"] == "unknown", "{report}");
        assert!(!report.to_string().contains("time budget"), "{report}");
    }
}

#[test]
fn a_listed_container_with_no_spelling_at_stake_leaves_draft_4_decided() {
    let draft4 = |schema: Value| config(&schema).draft(exactify::Draft::Draft4);
    let cases =
        [json!({ "type": "string", "enum": [[1], { "a": 1 }, "x"] }), json!({ "enum": [["a"], "x"], "maxItems": 0 })];
    for old in cases {
        let report = report(&draft4(old), &draft4(json!({ "enum": ["x"] })));
        assert_eq!(report["verdict"], "same", "{report}");
    }
}

#[test]
fn breaks_beyond_fields_and_variants_are_major() {
    let object = |more: Value| {
        let mut schema = json!({ "type": "object", "properties": { "a": text("^a+$") } });
        more.as_object().unwrap().iter().for_each(|(keyword, value)| schema[keyword] = value.clone());
        config(&schema).non_exhaustive(true)
    };
    let cases = [
        (
            json!({ "required": ["team_members"], "properties": { "a": text("^a+$"), "team_members": { "type": "object" } } }),
            "required field",
        ),
        (json!({ "$defs": { "RootBuilder": { "type": "object", "properties": { "b": true } } } }), "had the builder"),
        (json!({ "properties": { "a": text(r"^\p{L}+$") } }), "needed feature"),
    ];
    for (more, expected) in cases {
        let api = report(&object(json!({})), &object(more))["rust_api"].take();
        assert!(api["bump"] == "major" && api.to_string().contains(expected), "{api}");
    }
}

#[test]
fn no_time_gives_unknown_and_never_safe() {
    let folder = edited("no-time", "\"string\"", "\"string\", \"not\": {\"const\": \"one particular string\"}");
    assert_has(
        &folder.run("drift old.json new.json --time-budget 0 --fail-on unknown", 1).stdout,
        &["unknown", "#/properties/nonce", "time budget"],
    );
}

#[test]
fn text_from_a_schema_is_escaped_for_each_format() {
    let name = r"x`\n::error::%0A\u001b[2J <img src=x> @team [a](b) | ```";
    let folder = edited("escaped", "\"nonce\"", &format!("\"{name}\": {{\"type\": \"string\"}}, \"nonce\""));
    let render = |format: &str| folder.run(&format!("drift old.json new.json --format {format}"), 1).stdout;

    assert!(!render("text").contains(|c: char| c.is_control() && c != '\n'));
    let github = render("github");
    assert!(github.contains("%250A") && !github.lines().any(|line| line.starts_with("::error::")));
    assert!(github.lines().any(|line| line.starts_with("::error file=") && line.contains("new.json,line=4,title=")));
    let markdown = render("markdown");
    let prose: String = markdown.split("\n```").step_by(2).collect();
    assert!(!["<img", " @team", " [a](b)", "\u{1b}"].iter().any(|live| prose.contains(live)), "{markdown}");
}

/// Uses all that the old version of the schema below offers.
const PROGRAM: &str = "
pub fn use_all(root: types::Root) -> usize {
    let _: types::Root = types::Root::builder().name(\"a\").state(root.state).build().unwrap();
    let (name, size): (types::Text<0, 9>, Option<u64>) = (root.name.clone(), root.size);
    let _ = (root.state.cmp(&root.state), size);
    match root.state { types::root::State::On => 0, types::root::State::Off => name.len() }
}";

#[test]
fn the_api_verdict_is_whether_a_program_still_compiles() {
    let old = json!({
        "type": "object", "additionalProperties": false, "required": ["name", "state"],
        "properties": { "name": { "type": "string", "maxLength": 9 }, "size": { "type": "integer", "minimum": 0 }, "state": { "enum": ["on", "off"] } },
    });
    let edits = [
        ("/properties/name/maxLength", json!(9), "none"),
        ("/description", json!("New words."), "patch"),
        ("/properties/colour", json!({ "enum": ["red"] }), "minor"),
        ("/properties/state/enum", json!(["on", "off", "unknown"]), "major"),
        ("/properties/name/maxLength", json!(10), "major"),
        ("/properties/size", json!(false), "major"),
        ("/required", json!(["name", "state", "size"]), "major"),
        ("/additionalProperties", json!(true), "minor"),
    ];
    let library = Outside::on_runtime("types");
    let program = Outside::new("api-user", "types", &library.folder);
    program.file("src/lib.rs", PROGRAM);
    for (pointer, value, bump) in edits {
        let (mut new, (parent, key)) = (old.clone(), pointer.rsplit_once('/').unwrap());
        new.pointer_mut(parent).unwrap()[key] = value;
        let [old, new] = [&old, &new].map(|schema| config(schema).non_exhaustive(true));
        assert_eq!(report(&old, &new)["rust_api"]["bump"], bump, "{pointer}");

        library.file("src/lib.rs", format!("pub use exactify_runtime::Text;\n{}", new.generate().unwrap().code()));
        let compiled = program.cargo(&["check"]);
        assert_eq!(compiled.is_ok(), bump != "major", "{pointer}: {compiled:?}");
    }
}

#[test]
fn a_name_that_comes_to_mean_something_else_is_major() {
    let object = |properties: Value| json!({ "type": "object", "properties": properties });
    let with_cases = |properties: Value| {
        let mut schema = object(properties);
        let case = |tag: &str, name: &str| json!({ "properties": { "kind": { "const": tag }, name: { "type": "string" } }, "required": [name] });
        (schema["required"], schema["oneOf"]) = (json!(["kind"]), json!([case("a", "x"), case("b", "y")]));
        schema
    };
    let cases = [
        (
            object(json!({ "userId": true })),
            object(json!({ "userId": true, "user_id": true })),
            r#"`Root::user_id` stood for `"userId"`"#,
        ),
        (json!({ "enum": ["on", "off"] }), json!({ "enum": ["ON", "off"] }), r#"`Root::On` stood for `"on"`"#),
        (with_cases(json!({ "id": true })), with_cases(json!({ "id": true, "kind_a": true })), "a variant's setter"),
    ];
    for (old, new, expected) in cases {
        let [old, new] = [&old, &new].map(|schema| config(schema).non_exhaustive(true));
        let first = report(&old, &new)["rust_api"]["changes"][0].take();
        assert_eq!(first["bump"], "major");
        assert_has(first["message"].as_str().unwrap(), &[expected]);
    }
}

#[test]
fn an_edit_that_changes_what_a_program_does_is_major() {
    let patterns = |first: &str, second: &str| json!({ "type": "object", "patternProperties": { first: { "type": "string" }, second: { "type": "string" } } });
    let texts = |first: &str, second: &str| json!({ "oneOf": [text(first), text(second), { "type": "integer" }] });
    let any_of = |branches: &[&Value]| json!({ "anyOf": branches });
    let closed = |properties: Value| {
        let required: Vec<&String> = properties.as_object().unwrap().keys().collect();
        json!({ "type": "object", "additionalProperties": false, "required": required, "properties": properties })
    };
    let tagged = |tag: &str, key: &str| {
        let case = |tag: &str, key: &str| json!({ "properties": { "kind": { "const": tag }, key: { "type": "string" } }, "required": [key] });
        let cases = [case(tag, key), case("n", "z")];
        json!({ "type": "object", "required": ["kind"], "properties": { "id": true }, "oneOf": cases })
    };
    let (flag, number) = (json!({ "type": "boolean" }), json!({ "type": "integer" }));
    let (lower, upper) = (json!({ "const": "m" }), json!({ "const": "M" }));
    let [flags, numbers] = [&flag, &number].map(|item| json!({ "type": "array", "items": item }));
    let (letters, digits) = ("^[a-z]+$", "^[0-9]+$");
    let cases = [
        (patterns(letters, digits), patterns(digits, letters), "stood for the members named like `^[a-z]+$`"),
        (patterns("^ab", "^abc"), patterns("^abc", "^ab"), "now takes the members that match"),
        (any_of(&[&lower, &upper, &number]), any_of(&[&upper, &lower, &number]), r#"`Root::M` stood for `"m"`"#),
        (texts("^a", "^b"), texts("^b", "^a"), "stood for the alternative"),
        (json!({ "enum": ["1", "2"] }), json!({ "enum": [1, 2] }), r#"stood for `"1"`, and now stands for `1`"#),
        (json!({ "enum": ["a", "b"] }), json!({ "enum": ["a", "b", 1] }), "no longer has `as_str`"),
        (json!({ "enum": ["low", "high"] }), json!({ "enum": ["high", "low"] }), "variants in another order"),
        (closed(json!({ "a": flag, "b": flag })), closed(json!({ "b": flag, "a": flag })), "fields in another order"),
        (closed(json!({ "unit": lower })), closed(json!({ "unit": upper })), r#"`Root::UNIT` stood for `"m"`"#),
        (tagged("m", "x"), tagged("M", "x"), r#"`"kind": "m"`, and now"#),
        (tagged("m", "x"), tagged("m", "y"), r#"stood for `"x"` beside"#),
        (tagged("m", "x"), tagged("o", "x"), "`Root::kind_m` is no longer a method of the builder"),
        (any_of(&[&flag, &flags]), any_of(&[&flag, &flags, &numbers]), "no longer made from a plain value"),
    ];
    for (old, new, expected) in cases {
        let api = report(&config(&old), &config(&new))["rust_api"].take();
        let messages: String =
            api["changes"].as_array().unwrap().iter().filter_map(|it| it["message"].as_str()).collect();
        assert_has(&messages, &[expected]);
        assert_eq!(api["bump"], "major");
    }

    let open = |properties: Value| json!({ "type": "object", "properties": properties });
    let harmless = [
        (patterns("^ab", "^cd"), patterns("^cd", "^ab")),
        (patterns(letters, digits), patterns("^[a-z_]+$", digits)),
        (texts("^a", "^b"), texts("^c", "^b")),
        // It has a map of JSON values, and so no `<`.
        (open(json!({ "a": flag, "b": flag })), open(json!({ "b": flag, "a": flag }))),
    ];
    for (old, new) in harmless {
        assert_eq!(
            report(&config(&old), &config(&new))["rust_api"],
            json!({ "bump": "patch", "changes": [] }),
            "{new}"
        );
    }
}

#[test]
fn a_setting_may_fit_only_one_version_but_not_neither() {
    let folder = edited("unfit", "nonce", "salt");
    folder.run("drift old.json new.json --rename-field /properties/salt=pepper", 1);
    assert_has(&folder.run("drift old.json new.json --rename-field /nope=a", 2).stderr, &["`/nope` matches nothing"]);
}

fn api_change(old: &Value, new: &Value) -> Value {
    let [old, new] = [old, new].map(|schema| config(schema).non_exhaustive(true));
    report(&old, &new)["rust_api"].take()
}

#[test]
fn a_changed_default_is_major() {
    let optional = |default: Value| json!({ "type": "object", "properties": { "tls": { "default": default } } });
    let required = |default: Value| json!({ "type": "object", "required": ["tls"], "properties": { "tls": { "default": default } } });
    let listed = |default: Value| json!({ "enum": ["a", "b"], "default": default });
    let cases = [
        (optional(json!(true)), optional(json!(false)), "`Root::tls_or_default` gave `true`, and now gives `false`"),
        (required(json!(1)), required(json!(2)), "`Root::default` gave"),
        (listed(json!("a")), listed(json!("b")), "`Root::default` gave"),
    ];
    for (old, new, expected) in cases {
        let api = api_change(&old, &new);
        assert!(api["bump"] == "major" && api.to_string().contains(expected), "{api}");
    }
    assert_eq!(api_change(&optional(json!(1)), &optional(json!(1.0)))["changes"], json!([]));
}

#[test]
fn a_new_deprecation_is_minor() {
    let schema = |deprecated: bool| {
        let old = json!({ "type": "object", "properties": { "b": true }, "deprecated": deprecated });
        let properties = json!({ "a": { "type": "string", "deprecated": deprecated } });
        json!({ "type": "object", "properties": properties, "$defs": { "Old": old } })
    };
    let api = api_change(&schema(false), &schema(true));
    assert_eq!(api["bump"], "minor");
    assert_has(&api.to_string(), &["`Root::a` is now deprecated", "`Old` is now deprecated"]);
    assert_eq!(api_change(&schema(true), &schema(false))["bump"], "patch");
}

#[test]
fn a_variant_that_comes_to_take_the_documents_of_another_is_major() {
    let object = |title: &str, name: &str, kind: &str| json!({ "title": title, "type": "object", "required": ["id"], "properties": { "id": { "type": kind }, name: true } });
    let (cat, dog, fish) =
        (object("Cat", "purr", "number"), object("Dog", "bark", "integer"), object("Fish", "fin", "string"));
    let (mut wide_fish, bird) = (fish.clone(), json!({ "type": "boolean" }));
    wide_fish["properties"]["id"]["type"] = json!(["string", "number"]);
    let any_of = |branches: &[&Value]| json!({ "anyOf": branches });
    let taking = [
        (any_of(&[&cat, &dog]), any_of(&[&dog, &cat]), "`Root::Cat` now comes after `Dog`"),
        (any_of(&[&cat, &bird]), any_of(&[&dog, &cat, &bird]), "`Root::Cat` now comes after `Dog`"),
        (any_of(&[&fish, &cat]), any_of(&[&wide_fish, &cat]), "`Root::Cat` now comes after `Fish`"),
    ];
    for (old, new, expected) in taking {
        let api = api_change(&old, &new);
        assert!(api["bump"] == "major" && api.to_string().contains(expected), "{api}");
    }
    let one_of = |branches: &[&Value]| json!({ "oneOf": branches });
    for (old, new) in [(any_of(&[&cat, &fish]), any_of(&[&fish, &cat])), (one_of(&[&cat, &dog]), one_of(&[&dog, &cat]))]
    {
        assert_eq!(api_change(&old, &new), json!({ "bump": "patch", "changes": [] }), "{new}");
    }
}
