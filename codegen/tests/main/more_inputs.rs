//! OpenAPI 3.2, AsyncAPI, OpenRPC, and a pointer to many schemas.

use exactify::Config;
use exactify::harness::Subject;
use serde_json::{Value, json};

use crate::{Folder, assert_has};

fn config(name: &str, file: &Value) -> Config {
    Config::new().schema_text(name, file.to_string())
}

fn types(name: &str, file: &Value) -> Vec<String> {
    let mut paths: Vec<String> =
        Subject::new(&config(name, file)).unwrap().targets().into_iter().map(|it| it.path).collect();
    paths.sort();
    paths
}

fn verdicts(name: &str, file: &Value, documents: &Value) -> Vec<bool> {
    let mut subject = Subject::new(&config(name, file).root_type("Root")).unwrap();
    let documents = documents.as_array().unwrap().iter().map(|it| (String::new(), it.clone()));
    subject.label(&subject.root(), documents).unwrap().iter().map(|case| case.valid).collect()
}

fn object(member: &str) -> Value {
    json!({ "type": "object", "required": [member], "properties": { member: { "type": "integer" } } })
}

fn to(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

#[test]
fn a_default_mapping_takes_every_other_tag_and_an_absent_one() {
    let discriminator = json!({ "propertyName": "t", "defaultMapping": "Other" });
    let listed = json!({ "A": object("a"), "Other": object("o"), "Root": { "oneOf": [to("A"), to("Other")], "discriminator": discriminator } });
    let child = |member| json!({ "allOf": [to("Root"), object(member)] });
    let inherited =
        json!({ "A": child("a"), "Other": child("o"), "Root": { "type": "object", "discriminator": discriminator } });
    let documents = json!([
        { "t": "A", "a": 1, "o": 1 }, { "t": "new", "o": 1, "a": 1 }, { "o": 1, "a": 1 }, { "t": "Other", "o": 1 },
        { "t": "A", "o": 1 }, { "t": "new", "a": 1 }, { "a": 1 },
    ]);
    for schemas in [listed, inherited] {
        let file = json!({ "openapi": "3.2.0", "components": { "schemas": schemas } });
        assert_eq!(
            verdicts("api.json#/components/schemas/Root", &file, &documents),
            [true, true, true, true, false, false, false]
        );
    }
}

#[test]
fn each_kind_of_document_has_its_types() {
    let body = |media: Value| json!({ "responses": { "200": { "content": { "application/jsonl": media } } } });
    let item = json!({ "query": body(json!({ "itemSchema": object("a") })), "additionalOperations": { "LINK": body(json!({ "$ref": "#/components/mediaTypes/M" })) } });
    let openapi = json!({ "openapi": "3.2.0", "paths": { "/pets": item }, "components": { "mediaTypes": { "M": { "schema": object("b") } } } });
    assert_eq!(types("api.json", &openapi), ["LinkPetsResponse", "QueryPetsResponseItem"]);

    let messages =
        json!({ "oneOf": [{ "name": "opened", "payload": object("a") }, { "$ref": "#/components/messages/Shut" }] });
    let components = json!({ "messages": { "Shut": { "payload": to("Id"), "headers": object("b") } }, "schemas": { "Id": object("c") } });
    let two = json!({ "asyncapi": "2.6.0", "channels": { "gates": { "publish": { "message": messages } } }, "components": components });
    assert_eq!(types("api.json", &two), ["Id", "OpenedPayload", "ShutHeaders"]);

    let rpc = json!({ "openrpc": "1.3.2", "methods": [{ "name": "vault_get", "params": [{ "name": "id", "schema": object("a") }], "result": { "name": "r", "schema": object("b") } }] });
    assert_eq!(types("api.json", &rpc), ["VaultGetId", "VaultGetResult"]);
}

#[test]
fn a_schema_of_asyncapi_counts_only_in_json_schema() {
    let wrapped = json!({ "schemaFormat": "application/schema+json;version=draft-07", "schema": object("a") });
    let avro = json!({ "schemaFormat": "application/vnd.apache.avro;version=1.9.0", "schema": { "type": "record" } });
    let channel = json!({ "messages": { "one": { "payload": { "type": "array", "items": [to("Wrapped")] } }, "two": { "payload": to("Avro") } } });
    let mut file = json!({ "asyncapi": "3.0.0", "channels": { "gates": channel }, "components": { "schemas": { "Wrapped": wrapped, "Avro": avro } } });
    assert_eq!(types("api.json", &file), ["GatesOnePayload", "Wrapped"]);
    assert_has(&config("api.json", &file).generate().unwrap().warnings()[0].to_string(), &["avro", "gets no type"]);
    assert_eq!(
        verdicts("api.json#/channels/gates/messages/one/payload", &file, &json!([[{ "a": 1 }, 1], [{}]])),
        [true, false]
    );

    file["components"]["schemas"]["Outer"] = json!({ "items": to("Avro") });
    assert_has(&config("api.json", &file).generate().unwrap_err().to_string(), &["not in JSON Schema"]);
}

#[test]
fn a_pointer_to_where_schemas_are_kept_means_them_all() {
    let schemas = json!({ "A": object("a"), "B": object("b") });
    let paths = json!({ "/a": { "get": { "responses": { "200": { "content": { "application/json": { "schema": object("c") } } } } } } });
    let openapi = json!({ "openapi": "3.0.3", "paths": paths, "components": { "schemas": schemas } });
    for (pointer, file) in [
        ("components/schemas", openapi.clone()),
        ("components/schemas", json!({ "components": { "schemas": schemas } })),
        ("definitions", json!({ "swagger": "2.0", "definitions": schemas })),
        ("$defs", json!({ "type": "object", "properties": { "c": object("c") }, "$defs": schemas })),
    ] {
        let name = format!("api.json#/{pointer}");
        assert_eq!(types(&name, &file), ["A", "B"], "{file}");
        assert_eq!(config(&name, &file).generate().unwrap().code().matches("    pub c:").count(), 0);
    }
    assert_has(&config("api.json#/paths", &openapi).generate().unwrap_err().to_string(), &["would accept anything"]);
}

#[test]
fn drift_compares_what_is_around_the_schemas() {
    let folder = Folder::new("drift-messages");
    let method = |name: &str, required: bool| json!({ "name": name, "summary": name, "params": [{ "name": "id", "required": required, "schema": object("a") }] });
    let file = |methods: Value| json!({ "openrpc": "1.3.2", "methods": methods }).to_string();
    folder.file("old.json", file(json!([method("get", false), method("put", false)])));
    for (methods, status) in [
        (json!([method("put", false), method("get", false), method("new", true)]), 0),
        (json!([method("get", true), method("put", false)]), 1),
        (json!([method("get", false)]), 1),
    ] {
        folder.file("new.json", file(methods)).run("drift old.json new.json --fail-on narrower,unknown", status);
    }
}
