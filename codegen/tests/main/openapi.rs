//! The keywords of OpenAPI that depend on other schemas. The verdicts are model-labelled.

use exactify::{Config, Direction};
use serde_json::{Map, Value, json};

use crate::dialects::{Row, assert_exact, file, object, openapi, to};
use crate::{Folder, assert_has};

fn input(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/inputs/openapi/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// An object that requires all its members.
fn record(properties: Value) -> Value {
    let mut schema = object(properties);
    schema["required"] = schema["properties"].as_object().unwrap().keys().cloned().collect();
    schema
}

fn with(mut schema: Value, keywords: Value) -> Value {
    schema.as_object_mut().unwrap().extend(keywords.as_object().unwrap().clone());
    schema
}

fn of(name: &str) -> Value {
    json!({ "type": name })
}

fn listing(values: Value) -> Value {
    json!({ "type": "string", "enum": values })
}

fn by(tag: &str, mapping: Value) -> Value {
    json!({ "discriminator": { "propertyName": tag, "mapping": mapping } })
}

fn one_of(names: &[&str], mapping: Value) -> Value {
    with(json!({ "oneOf": names.iter().map(|name| to(name)).collect::<Value>() }), by("is", mapping))
}

fn child(base: &str, own: Value) -> Value {
    json!({ "allOf": [to(base), own] })
}

fn warnings(config: Config) -> String {
    config.generate().unwrap().warnings().iter().map(|warning| format!("{warning:?}\n")).collect()
}

fn listed_branches() -> Vec<Row> {
    let optional = json!({
        "A": one_of(&["Note", "Call"], json!({})),
        "Note": with(object(json!({ "is": listing(json!(["note"])), "text": of("string") })), json!({ "required": ["text"] })),
        "Call": record(json!({ "is": { "anyOf": [listing(json!(["call"])), of("null")] }, "to": of("string") })),
    });
    let scalar = |ty: &str, yes: &str, no: &str| {
        let branch =
            |member: &str| with(object(json!({ "is": of(ty), member: of("string") })), json!({ "required": ["is"] }));
        json!({ "A": one_of(&["Yes", "No"], json!({ yes: "Yes", no: "No" })), "Yes": branch("y"), "No": branch("n") })
    };
    // A mapping can name only one of the schemas that share a value.
    let shared = json!({
        "A": one_of(&["In", "Rest"], json!({ "message": "In" })),
        "Rest": { "oneOf": [to("Out"), to("Call")] },
        "In": record(json!({ "is": listing(json!(["message"])), "ask": {} })),
        "Out": record(json!({ "is": listing(json!(["message"])), "answer": {} })),
        "Call": record(json!({ "is": listing(json!(["call", "ring"])) })),
    });
    let cat = record(json!({ "is": of("string"), "lives": of("integer") }));
    let nameless = json!({
        "A": with(json!({ "oneOf": [{ "$ref": "#cat" }, of("object")] }), by("is", json!({ "c": "#cat" }))),
        "Cat": with(cat.clone(), json!({ "$anchor": "cat" })),
    });
    let nullable =
        json!({ "A": with(one_of(&["Cat", "Dog"], json!({})), json!({ "nullable": true })), "Cat": cat, "Dog": {} });
    let in_place = [record(json!({ "n": of("integer") })), of("object")];
    let pointed = json!({ "x": "#/components/schemas/A/oneOf/0", "y": "#/components/schemas/A/oneOf/1" });
    let in_place = json!({ "A": with(json!({ "oneOf": in_place }), by("is", pointed)) });
    let with_a_rule = json!({
        "A": with(json!({ "oneOf": [to("Rule")], "anyOf": [to("Cat")] }), by("is", json!({ "c": "Cat" }))),
        "Cat": of("object"),
        "Rule": { "required": ["n"] },
    });
    vec![
        (openapi("3.0.3", in_place), json!([{ "is": "x", "n": 1 }, { "is": "y", "n": 1 }]), json!([{ "is": "x" }])),
        (openapi("3.0.3", with_a_rule), json!([{ "is": "c", "n": 1 }]), json!([{ "is": "c" }, { "is": "d", "n": 1 }])),
        (
            openapi("3.1.0", optional),
            json!([{ "text": "a" }, { "is": "call", "to": "b" }, { "is": null, "to": "b" }]),
            json!([{ "is": "call", "text": "a" }, { "is": "Note", "text": "a" }, {}]),
        ),
        (
            openapi("3.0.3", scalar("boolean", "true", "false")),
            json!([{ "is": true, "n": 1 }, { "is": false, "y": 1 }]),
            json!([{ "is": true, "y": 1 }, { "is": "true" }]),
        ),
        (
            openapi("3.0.3", scalar("integer", "1", "-2")),
            json!([{ "is": 1, "n": 1 }, { "is": -2 }]),
            json!([{ "is": -2, "n": 1 }, { "is": 3 }]),
        ),
        (
            openapi("3.1.0", shared),
            json!([{ "is": "message", "ask": 1 }, { "is": "message", "answer": 1 }, { "is": "ring" }]),
            json!([{ "is": "message" }, { "is": "message", "ask": 1, "answer": 1 }]),
        ),
        (
            openapi("3.1.0", nameless),
            json!([{ "is": "c", "lives": 9 }, { "is": "Cat", "lives": 9 }, { "is": "eel", "lives": 9 }]),
            json!([{ "is": "c" }]),
        ),
        (openapi("3.0.3", nullable), json!([null, { "is": "Cat", "lives": 9 }]), json!([{ "is": "Cat" }])),
    ]
}

fn families() -> Vec<Row> {
    let parent = with(record(json!({ "is": of("string") })), by("is", json!({})));
    let nested = [
        ("A", parent.clone()),
        ("Boat", child("A", with(record(json!({ "rig": of("string") })), by("rig", json!({ "k": "Ketch" }))))),
        ("Ketch", child("Boat", record(json!({ "masts": of("integer") })))),
    ];
    let in_order = |schemas: Vec<(&str, Value)>| {
        let schemas: Map<String, Value> = schemas.into_iter().map(|(name, it)| (name.to_owned(), it)).collect();
        let good = json!([{ "is": "Boat", "rig": "k", "masts": 2 }, { "is": "Boat", "rig": "Boat" }, { "is": "A" }]);
        (openapi("3.1.0", schemas.into()), good, json!([{ "is": "Boat", "rig": "k" }, { "is": "Boat", "rig": "x" }]))
    };
    let untagged = json!({
        "Top": with(object(json!({ "is": of("string") })), by("is", json!({ "#a": "A", "#b": "B" }))),
        "A": child("Top", by("is", json!({}))),
        "B": with(child("A", record(json!({ "b": of("integer") }))), json!({ "nullable": true })),
    });
    let azure = json!({ "swagger": "2.0", "definitions": {
        "A": with(record(json!({ "is": of("string") })), json!({ "discriminator": "is" })),
        "B": { "x-ms-discriminator-value": "b", "allOf": [{ "$ref": "#/definitions/A" }], "required": ["n"] },
    } });
    let unrelated =
        json!({ "A": with(parent.clone(), by("is", json!({ "b": "B" }))), "B": record(json!({ "n": {} })) });
    let circular = json!({
        "A": { "allOf": [of("object"), one_of(&["B"], json!({ "b": "B" }))] },
        "B": child("A", record(json!({ "n": {} }))),
    });
    let inherited = json!({
        "A": { "oneOf": [to("Pet"), to("Cat"), to("Dog")] },
        "Pet": with(parent, by("is", json!({ "cat": "Cat" }))),
        "Cat": child("Pet", object(json!({ "n": of("integer") }))),
        "Dog": child("Pet", json!({})),
    });
    vec![
        (openapi("3.0.3", circular), json!([{ "is": "b", "n": 1 }]), json!([{ "is": "b" }, { "is": "c" }])),
        in_order(nested.to_vec()),
        in_order(nested.into_iter().rev().collect()),
        (
            openapi("3.0.3", untagged),
            json!([{}, { "is": "#a" }, { "is": "#b", "b": 1 }]),
            json!([{ "is": "#b" }, { "is": "Top" }, null]),
        ),
        (file("a.json#/definitions/A", azure), json!([{ "is": "b", "n": 1 }]), json!([{ "is": "b" }])),
        (openapi("3.0.3", unrelated), json!([{ "is": "b", "n": 1 }]), json!([{ "is": "b" }])),
        (
            openapi("3.0.3", inherited).lenient(true),
            json!([{ "is": "cat", "n": 1 }, { "is": "Dog", "n": "x" }, { "is": "Pet" }]),
            json!([{ "is": "cat", "n": "x" }, { "is": "Eel" }]),
        ),
    ]
}

fn directions() -> Vec<Row> {
    let stored = record(json!({ "id": { "type": "integer", "readOnly": true } }));
    let owner = json!({
        "A": { "oneOf": [to("Stored"), record(json!({ "name": of("string") }))] },
        "Stored": stored,
    });
    let deep = json!({
        "A": { "oneOf": [record(json!({ "x": to("Stored") })), record(json!({ "x": record(json!({ "name": {} })) }))] },
        "Stored": stored,
    });
    let tests = json!({
        "A": object(json!({
            "new": { "type": "object", "not": to("Stored") },
            "dated": { "if": stored, "then": { "required": ["date"] } },
        })),
        "Stored": stored,
    });
    let secret =
        || Config::new().schema_text("a.yaml#/components/schemas/Account", input("secret.yaml")).root_type("Root");
    let account = json!({ "id": 1, "secret": "twelve letters" });
    let (good, bad) = (json!([{ "id": 1 }, { "name": "x" }, {}]), json!([{ "id": 1, "name": "x" }, { "id": "1" }]));
    vec![
        (openapi("3.1.0", owner.clone()), good.clone(), bad.clone()),
        (openapi("3.0.3", owner).direction(Direction::Request), good, bad),
        (openapi("3.0.3", deep), json!([{ "x": { "name": 1 } }]), json!([{ "x": { "id": 1, "name": 1 } }])),
        (
            openapi("3.1.0", tests),
            json!([{ "new": {}, "dated": {} }]),
            json!([{ "new": { "id": 1 } }, { "dated": { "id": 1 } }]),
        ),
        (secret().direction(Direction::Response), json!([{ "id": 1 }]), json!([account])),
        (secret().direction(Direction::Request), json!([account]), json!([{ "id": 1 }])),
    ]
}

fn closed(schema: Value) -> Value {
    with(schema, json!({ "additionalProperties": false }))
}

fn closed_line() -> Value {
    json!({
        "A": child("Crane", closed(object(json!({ "cab": of("boolean") })))),
        "Crane": closed(with(record(json!({ "reach": of("integer") })), json!({ "allOf": [to("Asset")] }))),
        "Asset": closed(record(json!({ "serial": of("string") }))),
    })
}

fn repairs() -> Vec<Row> {
    let pets = |parent: Value| {
        let own = |name: &str| closed(object(json!({ name: of("integer") })));
        let parent = closed(with(record(json!({ "is": of("string") })), parent));
        let schemas = json!({ "A": parent, "Cat": child("A", own("lives")), "Dog": child("A", own("legs")) });
        let bad = json!([{ "is": "Cat", "legs": 4 }, { "is": "A", "lives": 9 }]);
        (openapi("3.0.1", schemas).lenient(true), json!([{ "is": "Cat", "lives": 9 }]), bad)
    };
    let unevaluated = json!({
        "$defs": { "base": with(object(json!({ "a": {} })), json!({ "unevaluatedProperties": false })) },
        "$ref": "#/$defs/base",
        "properties": { "b": {} },
    });
    let recursive = json!({ "A": with(
        object(json!({ "n": of("integer"), "parts": { "type": "array", "items": { "$recursiveRef": "#" } } })),
        json!({ "$recursiveAnchor": true }),
    ) });
    let referred = json!({
        "openapi": "3.0.0",
        "components": { "schemas": { "A": { "properties": { "$ref": "#/x-a" }, "required": { "$ref": "#/x-names" } } } },
        "x-a": { "bar": of("number") },
        "x-names": ["bar"],
    });
    vec![
        (
            openapi("3.0.0", closed_line()).lenient(true),
            json!([{ "serial": "a", "reach": 3, "cab": true }]),
            json!([{ "serial": "a", "reach": 3, "hue": 1 }, { "serial": 1, "reach": 3 }, { "serial": "a" }]),
        ),
        (
            openapi("3.0.3", json!({ "A": child("S", json!({ "nullable": true })), "S": of("string") })).lenient(true),
            json!([null, "a"]),
            json!([1]),
        ),
        pets(by("is", json!({}))),
        pets(one_of(&["Cat", "Dog"], json!({}))),
        (file("a.json", unevaluated).lenient(true), json!([{ "a": 1, "b": 1 }]), json!([{ "c": 1 }])),
        (
            openapi("3.1.0", recursive).lenient(true),
            json!([{ "parts": [{ "n": 1 }] }]),
            json!([{ "parts": [{ "n": "x" }] }]),
        ),
        (
            file("a.json#/components/schemas/A", referred).lenient(true),
            json!([{ "bar": 1.5 }]),
            json!([{ "bar": "x" }, {}]),
        ),
    ]
}

/// `nullable` moves an `allOf`, and references into it still hold.
fn references_into_nullables() -> Vec<Row> {
    let maybe = json!({ "nullable": true, "allOf": [object(json!({ "n": of("integer") }))] });
    let description = json!({
        "openapi": "3.0.3",
        "components": { "schemas": { "A": object(json!({
            "part": { "$ref": "#/x-maybe/allOf/0/properties/n" },
            "whole": { "$ref": "#/x-maybe" },
        })) } },
        "x-maybe": maybe,
    });
    let bad = json!([{ "part": "x" }, { "part": null }, { "whole": { "n": "x" } }]);
    vec![(file("a.json#/components/schemas/A", description), json!([{ "part": 1, "whole": null }]), bad)]
}

#[test]
fn discriminators_directions_and_repairs_accept_what_the_author_meant() {
    assert_exact([listed_branches(), families(), directions(), repairs(), references_into_nullables()].concat());
}

#[test]
fn a_builder_starts_with_the_tag_unless_there_is_a_choice() {
    let mapping = json!({ "cat": "Cat", "pug": "Dog", "collie": "Dog" });
    let pet = record(json!({ "is": of("string") }));
    let schemas = json!({ "A": one_of(&["Cat", "Dog"], mapping), "Cat": pet, "Dog": pet });
    let generated = openapi("3.0.3", schemas).generate().unwrap();
    assert_has(generated.code(), &[r#"_rt::Str("cat")"#]);
    assert_eq!(generated.code().matches(r#".presets(&[("is""#).count(), 1);
}

#[test]
fn a_response_has_no_field_for_a_secret() {
    let code = |direction| {
        let config = Config::new().schema_text("a.yaml", input("secret.yaml")).direction(direction);
        config.generate().unwrap().code().to_owned()
    };
    assert!(code(Direction::Both).contains("pub secret: ") && !code(Direction::Response).contains("pub secret: "));
}

#[test]
fn branches_that_cannot_crowd_each_other_keep_their_own_types() {
    let branch = |name: &str| record(json!({ "id": { "readOnly": true }, name: of("string") }));
    let schemas = json!({ "A": { "oneOf": [to("B"), to("C")] }, "B": branch("b"), "C": branch("c") });
    assert_has(openapi("3.0.3", schemas).generate().unwrap().code(), &["B(B),", "C(C),"]);
}

#[test]
fn a_pointer_into_a_nullable_union_still_names_its_branch() {
    let branches = [record(json!({ "a": of("string") })), record(json!({ "b": of("string") }))];
    let config = openapi("3.0.3", json!({ "A": { "nullable": true, "oneOf": branches } }));
    assert_has(
        config.rename_variant("/components/schemas/A/oneOf/1", "Second").generate().unwrap().code(),
        &["Second("],
    );
}

#[test]
fn a_path_keeps_the_operations_beside_its_reference() {
    let generated = Config::new().schema_text("a.yaml", input("path-ref-siblings.yaml")).generate().unwrap();
    assert_has(generated.code(), &["pub struct AddPetRequest ", "pub struct ListPetsResponse "]);
}

#[test]
fn a_description_that_is_all_references_generates() {
    let folder = Folder::new("all-references");
    let body = |schema: &str| format!("content: {{ application/json: {{ schema: {schema} }} }}");
    let actions = "{ anyOf: [{ $ref: 'models.yml#/action' }, { $ref: 'models.yml#/resize' }], discriminator: \
        { propertyName: type, mapping: { reboot: 'models.yml#/action', resize: 'models.yml#/resize' } } }";
    let post = format!(
        "operationId: act\nparameters: [{{ $ref: 'parameters.yml#/id' }}]\nrequestBody: {{ {} }}\n\
         responses: {{ '200': {{ $ref: done.yml }}, default: {{ $ref: ../shared/error.yml }} }}\n",
        body(actions)
    );
    let models = "action: { type: object, required: [type], properties: { type: { enum: [reboot, resize] } } }\n\
        resize: { allOf: [{ $ref: '#/action' }, { properties: { $ref: members.yml } }] }\n";
    folder
        .file("api.yaml", "openapi: 3.0.0\ninfo: { $ref: gone.yml }\npaths: { /a: { post: { $ref: a/post.yml } } }\n")
        .file("a/post.yml", post)
        .file("a/parameters.yml", "id: { in: path, name: id, schema: { type: integer } }")
        .file("a/models.yml", models)
        .file("a/members.yml", "size: { type: string, description: { $ref: gone.yml } }")
        .file("a/done.yml", body("{ type: object, properties: { last: { $ref: 'models.yml#/action' } } }"))
        .file("shared/error.yml", body("{ type: object, properties: { why: { type: string } } }"));
    assert_has(&folder.run("generate api.yaml", 2).stderr, &["models.yml:2:", "--lenient"]);
    let code = folder.run("generate api.yaml --lenient", 0).stdout;
    assert_has(
        &code,
        &["pub enum ActRequest ", "pub struct ActResponse ", "pub struct ActDefaultResponse ", "pub size: "],
    );
}

#[test]
fn a_chain_of_discriminators_has_a_few_structs_for_each_link() {
    const LINKS: usize = 20;
    let link = |index: usize| {
        let own = record(json!({ "is": of("string"), format!("k{index}"): of("string") }));
        let schema = if index == 0 { own } else { child(&format!("C{}", index - 1), own) };
        (format!("C{index}"), with(schema, by("is", json!({}))))
    };
    let schemas: Map<String, Value> = (0..LINKS).map(link).collect();
    let description = json!({ "openapi": "3.0.3", "components": { "schemas": schemas } });
    let generated = Config::new().schema_text("a.json", description.to_string()).generate().unwrap();
    let structs = generated.code().matches("pub struct C").count();
    assert!((LINKS..=2 * LINKS).contains(&structs), "{structs}");
}

#[test]
fn closed_inheritance_is_a_warning_that_names_the_flag() {
    let strict = warnings(openapi("3.0.0", closed_line()));
    assert_has(&strict, &["is always refused here", "--lenient", "`Root` can have no value"]);
    assert!(!warnings(openapi("3.0.0", closed_line()).lenient(true)).contains("no value"));
}

#[test]
fn each_type_with_no_value_is_a_warning_unless_it_is_meant() {
    let empty = [
        json!({ "type": "integer", "minimum": 2, "maximum": 1 }),
        json!({ "type": "string", "enum": [1] }),
        json!({ "allOf": [of("string"), of("integer")] }),
        record(json!({ "next": { "$ref": "#" } })),
        record(json!({ "a": false })),
        object(json!({ "a": { "type": "array", "minItems": 2, "maxItems": 1 } })),
    ];
    for schema in empty {
        assert_eq!(warnings(crate::config(&schema)).matches("can have no value").count(), 1, "{schema}");
    }
    for schema in [json!(false), object(json!({ "a": false, "b": { "not": {} }, "c": { "items": false } }))] {
        assert_eq!(warnings(crate::config(&schema)), "", "{schema}");
    }
}

#[test]
fn a_near_miss_of_a_keyword_is_a_warning() {
    let misses = [
        ("requried", "required"),
        ("min_items", "minItems"),
        ("additonalPropertes", "additionalProperties"),
        ("ref", "$ref"),
        ("readonly", "readOnly"),
        ("descriminator", "discriminator"),
    ];
    let warned = |key: &str| warnings(openapi("3.0.3", json!({ "A": { "type": "object", key: 1 } })));
    for (key, meant) in misses {
        assert_has(&warned(key), &[&format!("did you mean `{meant}`")]);
    }
    for key in
        ["example", "note", "when", "xml", "x-nullable", "id", "name", "externalDocs", "_format", "inclusiveMinimum"]
    {
        assert_eq!(warned(key), "", "{key}");
    }
}
