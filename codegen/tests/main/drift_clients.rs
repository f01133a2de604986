//! Who breaks when a description changes. The verdicts are model-labelled.

use serde_json::{Value, json};

use crate::drift_contracts::edited;
use crate::{Folder, assert_has};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Verdict {
    Breaks,
    Safe,
}

use self::Verdict::{Breaks, Safe};

/// A pointer, what to put there, the verdict on that edit, and the verdict on undoing it.
type Case = (&'static str, Value, Verdict, Verdict);

fn check(name: &str, base: &Value, cases: &[Case]) {
    let folder = Folder::new(name);
    folder.file("a.json", format!("{base:#}"));
    let mut wrong = String::new();
    for (pointer, value, forwards, backwards) in cases {
        folder.file("b.json", format!("{:#}", edited(base, &[(pointer, value.clone())])));
        for (files, verdict) in [("a.json b.json", forwards), ("b.json a.json", backwards)] {
            let output =
                folder.command(&format!("drift {files} --fail-on clients --time-budget 120")).output().unwrap();
            let text = crate::outside::text(&output);
            if output.status.code() != Some(i32::from(*verdict == Breaks)) || text.contains("Clients: unknown") {
                wrong += &format!("{pointer} = {value}, as {files}, is {verdict:?}:\n{text}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn content(name: &str) -> Value {
    json!({ "description": "d", "content": { "application/json": { "schema": { "$ref": format!("#/components/schemas/{name}") } } } })
}

fn parameter(location: &str, is_required: bool) -> Value {
    json!({ "name": "new", "in": location, "required": is_required, "schema": { "type": "string" } })
}

fn object() -> Value {
    let properties = json!({
        "name": { "type": "string", "maxLength": 9 },
        "state": { "type": "string", "enum": ["a", "b"] },
        "id": { "type": "integer", "readOnly": true },
        "pin": { "type": "integer", "writeOnly": true },
    });
    json!({ "type": "object", "required": ["name"], "properties": properties })
}

fn shop() -> Value {
    let mut found = content("Out");
    found["headers"] = json!({ "X-Left": { "required": true, "schema": { "type": "integer", "minimum": 0 } } });
    let list = json!({ "type": "array", "items": { "type": "string" } });
    json!({
        "openapi": "3.0.3",
        "info": { "title": "Shop", "version": "1" },
        "servers": [{ "url": "https://example.com/v1" }],
        "security": [{ "key": [] }],
        "paths": {
            "/pets": {
                "get": {
                    "operationId": "list",
                    "parameters": [
                        { "name": "limit", "in": "query", "schema": { "type": "integer", "maximum": 50 } },
                        { "name": "tags", "in": "query", "schema": list },
                    ],
                    "responses": { "200": found, "default": content("Problem") },
                },
                "post": {
                    "security": [{ "oauth": ["write"] }],
                    "requestBody": content("In"),
                    "responses": { "204": { "description": "d" } },
                    "callbacks": { "done": { "{$request.query.url}": { "post": { "requestBody": content("Event"), "responses": {} } } } },
                },
                "put": { "requestBody": content("Both"), "responses": { "200": content("Both") } },
            },
        },
        "components": {
            "securitySchemes": {
                "key": { "type": "apiKey", "in": "header", "name": "X-Key" },
                "oauth": { "type": "oauth2", "flows": { "password": { "tokenUrl": "/token", "scopes": {} } } },
            },
            "schemas": {
                "In": object(), "Out": object(), "Both": object(), "Event": object(), "Unused": object(),
                "Problem": { "type": "object", "required": ["detail"] },
            },
        },
    })
}

#[test]
fn a_narrower_request_breaks() {
    let cases = [
        ("/paths/~1pets/get/parameters/0/schema/maximum", json!(49), Breaks, Safe),
        ("/paths/~1pets/get/parameters/0/schema/type", json!("number"), Safe, Breaks),
        ("/paths/~1pets/get/parameters/0/required", json!(true), Breaks, Safe),
        ("/paths/~1pets/get/parameters/0/in", json!("header"), Breaks, Breaks),
        ("/paths/~1pets/get/parameters/0/name", json!("size"), Breaks, Breaks),
        ("/paths/~1pets/get/parameters/0/explode", json!(false), Safe, Safe),
        ("/paths/~1pets/get/parameters/0/deprecated", json!(true), Safe, Safe),
        ("/paths/~1pets/get/parameters/0/allowReserved", json!(true), Safe, Breaks),
        ("/paths/~1pets/get/parameters/1/explode", json!(false), Breaks, Breaks),
        ("/paths/~1pets/get/parameters/1/schema/maxItems", json!(3), Breaks, Safe),
        ("/paths/~1pets/get/parameters/-", parameter("query", false), Safe, Breaks),
        ("/paths/~1pets/get/parameters/-", parameter("cookie", true), Breaks, Breaks),
        ("/paths/~1pets/post/requestBody/required", json!(true), Breaks, Safe),
        ("/paths/~1pets/post/requestBody/content/text~1plain", json!({}), Safe, Breaks),
        ("/paths/~1pets/post/requestBody/content/application~1json", json!({}), Safe, Breaks),
        ("/paths/~1pets/post/requestBody", content("Unused"), Safe, Safe),
        ("/components/schemas/In/required/-", json!("state"), Breaks, Safe),
        ("/components/schemas/In/required/-", json!("id"), Safe, Safe),
        ("/components/schemas/In/required/-", json!("pin"), Breaks, Safe),
        ("/components/schemas/In/properties/state/enum/-", json!("c"), Safe, Breaks),
        ("/components/schemas/In/properties/name/pattern", json!("^a"), Breaks, Safe),
        ("/components/schemas/In/properties/name/nullable", json!(true), Safe, Breaks),
        ("/components/schemas/In/properties/note", json!({ "type": "string" }), Safe, Safe),
        ("/components/schemas/In/additionalProperties", json!(false), Breaks, Safe),
    ];
    check("clients-requests", &shop(), &cases);
}

#[test]
fn a_wider_response_breaks() {
    let cases = [
        ("/components/schemas/Out/required/-", json!("state"), Safe, Breaks),
        ("/components/schemas/Out/required/-", json!("id"), Safe, Breaks),
        ("/components/schemas/Out/required/-", json!("pin"), Safe, Safe),
        ("/components/schemas/Out/properties/state/enum/-", json!("c"), Breaks, Safe),
        ("/components/schemas/Out/properties/name/maxLength", json!(10), Breaks, Safe),
        ("/components/schemas/Out/properties/name/nullable", json!(true), Breaks, Safe),
        ("/components/schemas/Out/properties/name/type", json!("integer"), Breaks, Breaks),
        ("/components/schemas/Out/properties/note", json!({ "type": "string" }), Safe, Safe),
        ("/components/schemas/Both/properties/state/enum/-", json!("c"), Breaks, Breaks),
        ("/components/schemas/Unused/required/-", json!("state"), Safe, Safe),
        // The server sends a callback's request.
        ("/components/schemas/Event/properties/state/enum/-", json!("c"), Breaks, Safe),
        ("/paths/~1pets/get/responses/200/headers/X-Left/required", json!(false), Breaks, Safe),
        ("/paths/~1pets/get/responses/200/headers/X-Left/schema/minimum", json!(1), Safe, Breaks),
        ("/paths/~1pets/get/responses/200/headers/X-Left", Value::Null, Breaks, Safe),
        ("/paths/~1pets/get/responses/200/headers/X-New", json!({ "schema": {} }), Safe, Safe),
        ("/paths/~1pets/get/responses/200/content/text~1csv", json!({}), Breaks, Breaks),
        ("/paths/~1pets/get/responses/404", content("Problem"), Safe, Safe),
        ("/paths/~1pets/get/responses/4XX", content("Out"), Breaks, Breaks),
        ("/paths/~1pets/post/responses/409", json!({ "description": "d" }), Breaks, Safe),
        ("/paths/~1pets/post/responses/204", content("Out"), Safe, Breaks),
    ];
    check("clients-responses", &shop(), &cases);
}

#[test]
fn operations_servers_and_security_count() {
    let cases = [
        ("/paths/~1pets/put", Value::Null, Breaks, Safe),
        ("/paths/~1pets/get/operationId", json!("all"), Safe, Safe),
        ("/paths/~1pets/get/x-cost", json!(2), Safe, Safe),
        ("/servers/-", json!({ "url": "https://example.com/v2" }), Safe, Breaks),
        ("/security/-", json!({ "oauth": [] }), Safe, Breaks),
        ("/security/0/oauth", json!([]), Breaks, Safe),
        ("/paths/~1pets/get/security", json!([]), Safe, Breaks),
        ("/paths/~1pets/post/security/0/oauth/-", json!("admin"), Breaks, Safe),
        ("/components/securitySchemes/key/name", json!("X-Token"), Breaks, Breaks),
        ("/components/securitySchemes/key/name", json!("x-key"), Safe, Safe),
        ("/components/securitySchemes/oauth/flows/password/tokenUrl", json!("/t"), Breaks, Breaks),
        ("/components/securitySchemes/unused", json!({ "type": "http", "scheme": "basic" }), Safe, Safe),
    ];
    check("clients-operations", &shop(), &cases);
}

#[test]
fn swagger_is_judged_alike() {
    let parameters =
        json!([{ "name": "n", "in": "query", "type": "integer" }, { "name": "b", "in": "body", "schema": object() }]);
    let post = json!({ "parameters": parameters, "responses": { "200": { "description": "d", "schema": object() } } });
    let base = json!({ "swagger": "2.0", "basePath": "/v1", "paths": { "/a": { "post": post } } });
    let cases = [
        ("/paths/~1a/post/parameters/0/minimum", json!(1), Breaks, Safe),
        ("/paths/~1a/post/parameters/1/schema/required/-", json!("state"), Breaks, Safe),
        ("/paths/~1a/post/responses/200/schema/required/-", json!("state"), Safe, Breaks),
        ("/paths/~1a/post/responses/200/schema", Value::Null, Breaks, Safe),
        ("/basePath", json!("/v2"), Breaks, Breaks),
    ];
    check("clients-swagger", &base, &cases);
}

#[test]
fn with_no_operation_either_direction_breaks() {
    let cases = [("/properties/state/enum/-", json!("c"), Breaks, Breaks), ("/description", json!("d"), Safe, Safe)];
    check("clients-schema", &object(), &cases);
}

#[test]
fn each_operation_has_its_verdict_and_its_witness() {
    let folder = Folder::new("clients-report");
    let edits = ["In", "Out"].map(|name| format!("/components/schemas/{name}/properties/state/enum/-"));
    let edits = edits.each_ref().map(|pointer| (&**pointer, json!("c")));
    folder.file("a.json", shop().to_string()).file("b.json", edited(&shop(), &edits).to_string());
    let run = |format: &str| {
        folder.command(&format!("drift a.json b.json --fail-on clients --format {format}")).output().unwrap()
    };

    let text = crate::outside::text(&run("text"));
    assert_has(
        &text,
        &[
            "(clients of GET /pets)\n  Clients: breaking",
            "(clients of POST /pets)\n  Clients: safe",
            "this breaks callers",
        ],
    );
    let reports: Value = serde_json::from_slice(&run("json").stdout).unwrap();
    let failing: Vec<&Value> = reports["schemas"].as_array().unwrap().iter().filter(|it| it["fails"] == true).collect();
    let [only] = failing[..] else { panic!("{reports:#}") };
    assert_eq!((&only["about"], &only["changes"][0]["witness"]["state"]), (&json!("clients"), &json!("c")));
}
