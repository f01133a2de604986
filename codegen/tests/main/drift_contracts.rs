//! Drift in what descriptions and CRDs say besides the rules of their types.

use serde_json::{Value, json};

use crate::drift_baselines::commit_all;
use crate::{Folder, assert_has};

/// A pointer, and what to put there. Null removes what is there.
type Edit<'a> = (&'a str, Value);

/// Some edits, the exit status that they give, and words of the report.
type Case<'a> = (&'a [Edit<'a>], i32, &'a str);

pub fn edited(base: &Value, edits: &[Edit<'_>]) -> Value {
    let mut edited = base.clone();
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let key = key.replace("~1", "/");
        match (edited.pointer_mut(parent).unwrap_or_else(|| panic!("no {parent}")), value) {
            (Value::Array(items), _) if key == "-" => items.push(value.clone()),
            (Value::Array(items), Value::Null) => drop(items.remove(key.parse().unwrap())),
            (Value::Array(items), _) => items[key.parse::<usize>().unwrap()] = value.clone(),
            (Value::Object(members), Value::Null) => drop(members.shift_remove(&key).unwrap()),
            (object, _) => object[&key] = value.clone(),
        }
    }
    edited
}

#[track_caller]
fn check(name: &str, base: &Value, cases: &[Case<'_>]) {
    let folder = Folder::new(name);
    folder.file("old.json", format!("{base:#}"));
    let mut wrong = String::new();
    for (edits, status, expected) in cases {
        folder.file("new.json", format!("{:#}", edited(base, edits)));
        let output = folder.command("drift old.json new.json --time-budget 120").output().unwrap();
        let text = crate::outside::text(&output);
        if output.status.code() != Some(*status) || !text.contains(expected) {
            wrong += &format!("{edits:?} has to give {status} and `{expected}`:\n{text}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

fn query(name: &str, is_required: bool) -> Value {
    json!({ "name": name, "in": "query", "required": is_required, "schema": { "type": "string" } })
}

fn shop() -> Value {
    let body =
        |name: &str| json!({ "description": "d", "content": { "application/json": { "schema": reference(name) } } });
    let limit = json!({ "name": "limit", "in": "query", "schema": { "type": "integer", "maximum": 50, "default": 9 } });
    let object =
        |name: &str| json!({ "type": "object", "required": [name], "properties": { name: { "type": "string" } } });
    let mut found = body("Pet");
    found["headers"] = json!({ "X-State": { "schema": { "type": "string", "enum": ["a"] } } });
    json!({
        "openapi": "3.0.3",
        "info": { "title": "Shop", "version": "1" },
        "servers": [{ "url": "https://example.com/v1", "description": "d" }],
        "security": [{ "key": [] }],
        "paths": {
            "/pets": {
                "parameters": [{ "$ref": "#/components/parameters/limit" }],
                "get": { "parameters": [query("a", true), query("b", false)], "responses": { "200": found } },
                "post": { "operationId": "add", "requestBody": body("Pet"), "responses": { "204": { "description": "d" } } },
            },
            "/pets/{id}": { "delete": {
                "parameters": [{ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } }],
                "responses": { "404": { "$ref": "#/components/responses/Gone" } },
            } },
        },
        "components": {
            "parameters": { "limit": limit },
            "responses": { "Gone": body("Order") },
            "securitySchemes": { "key": { "type": "apiKey", "in": "header", "name": "X-Key" } },
            "schemas": {
                "Pet": object("name"), "Twin": object("name"), "Order": object("total"), "Any": { "type": "object" },
                "Sale": { "type": "object", "required": ["pet"], "properties": { "pet": { "allOf": [reference("Pet")] } } },
            },
        },
    })
}

const SENT: &str = "/paths/~1pets/post/requestBody/content/application~1json/schema";
const RECEIVED: &str = "/paths/~1pets/get/responses/200/content/application~1json/schema";

#[test]
fn a_difference_in_a_description_fails() {
    let hook = json!({ "done": { "{$request.body#/url}": { "post": { "responses": {} } } } });
    let moved = shop()["paths"]["/pets/{id}"].take();
    let cases: &[Case<'_>] = &[
        (&[("/paths/~1pets/post", Value::Null)], 1, "(POST /pets)\n  Operation: removed"),
        (&[("/paths/~1pets~1{id}", Value::Null), ("/paths/~1pet~1{id}", moved)], 1, "Operation: removed"),
        (&[("/paths/~1pets/get/parameters/-", query("c", true))], 1, "the query parameter `c` is new, and required"),
        (&[("/paths/~1pets/parameters/-", query("c", true))], 1, "(POST /pets)\n  Operation: changed"),
        (&[("/paths/~1pets/get/parameters/1", Value::Null)], 1, "the query parameter `b` is gone"),
        (&[("/paths/~1pets/get/parameters/1/in", json!("header"))], 1, "the query parameter `b` is gone"),
        (&[("/paths/~1pets/get/parameters/1/explode", json!(false))], 1, "was `true`, and is now `false`"),
        (&[("/components/parameters/limit/required", json!(true))], 1, "`required` of the query parameter `limit`"),
        (&[("/components/parameters/limit/schema/maximum", json!(49))], 1, "Only the old version accepts this"),
        (&[("/components/parameters/limit/schema/default", json!(8))], 1, "`default` is now `8`"),
        (&[("/components/parameters/limit/schema/type", json!("text"))], 1, "was not compared"),
        (&[("/components/parameters/limit", json!({ "$ref": "gone.json" }))], 1, "was not compared: cannot read"),
        (&[(SENT, reference("Order"))], 1, r##"was `"#/components/schemas/Pet"`"##),
        (&[(SENT, reference("Any"))], 1, "Documents: changed"),
        (&[(RECEIVED, reference("Order"))], 1, "Documents: incompatible"),
        (&[("/components/responses/Gone/content/application~1json/schema", reference("Pet"))], 1, "DELETE"),
        (&[("/paths/~1pets/post/requestBody/required", json!(true))], 1, "`required` of the body"),
        (&[("/paths/~1pets/post/requestBody/content", json!({ "text/xml": {} }))], 1, "`application/json` of the body"),
        (&[("/paths/~1pets/post/responses", json!({ "201": {} }))], 1, "the response `204` is gone"),
        (&[("/paths/~1pets/post/responses/202", json!({}))], 1, "the response `202` is new"),
        (&[("/paths/~1pets/get/responses/200/headers", json!({}))], 1, "the header `X-State`"),
        (&[("/paths/~1pets/get/responses/200/headers/X-State/schema/enum/-", json!("b"))], 1, "may not expect"),
        (&[("/paths/~1pets/post/security", json!([{ "key": ["admin"] }]))], 1, "`security` no longer has"),
        (&[("/paths/~1pets/post/callbacks", hook)], 1, "the callback `done`"),
        (&[("/paths/~1pets/x-timeout", json!(3))], 1, "`x-timeout` is new"),
        (&[("/servers/0/url", json!("https://example.com/v2"))], 1, "(the description)\n  Description: changed"),
        (&[("/components/securitySchemes/key/name", json!("Key"))], 1, "`name` of the security scheme `key`"),
        (&[("/components/schemas/Any/readOnly", json!(true))], 1, "(Any)\n  Documents: changed"),
        (&[("/components/schemas/Pet/xml", json!({ "name": "animal" }))], 1, "`xml` is new"),
        (&[("/components/schemas/Sale/properties/pet/x-encrypted", json!(true))], 1, "(Sale)\n  Documents: changed"),
    ];
    check("description-breaks", &shop(), cases);
}

#[test]
fn a_harmless_difference_in_a_description_passes() {
    let (shop, mut renamed) = (shop(), shop()["paths"]["/pets/{id}"].take());
    renamed["delete"]["parameters"][0]["name"] = json!("petId");
    let mut sorted = shop["paths"].clone();
    sorted.sort_all_objects();
    let on_each = ["/paths/~1pets/get/security", "/paths/~1pets/post/security", "/paths/~1pets~1{id}/delete/security"];
    let on_each: Vec<Edit<'_>> =
        on_each.map(|at| (at, shop["security"].clone())).into_iter().chain([("/security", Value::Null)]).collect();
    let cases: &[Case<'_>] = &[
        (&[("/paths", sorted)], 0, "No drift."),
        (&on_each, 0, "No drift."),
        (&[("/paths/~1pets/get/parameters", json!([query("b", false), query("a", true)]))], 0, "No drift."),
        (&[("/paths/~1pets/parameters/0", shop["components"]["parameters"]["limit"].clone())], 0, "No drift."),
        (
            &[("/components/parameters/limit/style", json!("form")), ("/servers/0/description", json!("e"))],
            0,
            "No drift.",
        ),
        (&[("/info/version", json!("2")), ("/paths/~1pets/get/summary", json!("s"))], 0, "`summary` is new"),
        (&[("/components/parameters/limit/schema/example", json!(3))], 0, "Annotations only"),
        (&[("/paths/~1pets/get/deprecated", json!(true))], 0, "`deprecated` is new"),
        (&[("/openapi", json!("3.1.0"))], 0, "`openapi` is now"),
        (&[("/paths/~1pets~1{id}", Value::Null), ("/paths/~1pets~1{petId}", renamed)], 0, "Operation: same"),
        (&[("/paths/~1pets/put", json!({ "parameters": [query("c", true)] }))], 0, "Operation: added"),
        (&[("/paths/~1pets/get/parameters/-", query("c", false))], 0, "Operation: wider"),
        (&[("/paths/~1pets/get/parameters/0/required", json!(false))], 0, "Operation: wider"),
        (&[("/components/parameters/limit/schema/maximum", json!(51))], 0, "Documents: wider"),
        (&[("/paths/~1pets/get/responses/200/headers/X-More", json!({}))], 0, "Operation: wider"),
        (&[("/security/-", json!({ "other": [] }))], 0, "Description: wider"),
        (&[(SENT, reference("Twin"))], 0, "Documents: same"),
        (&[("/components/schemas/Any/readOnly", json!(false))], 0, "Annotations only"),
    ];
    check("description-harmless", &shop, cases);
}

#[test]
fn a_swap_in_a_discriminators_mapping_fails() {
    let mapping = |a: &str, b: &str| json!({ "a": reference(a)["$ref"], "b": reference(b)["$ref"] });
    let discriminator = json!({ "propertyName": "name", "mapping": mapping("Pet", "Twin") });
    let union = json!({ "oneOf": [reference("Pet"), reference("Twin")], "discriminator": discriminator });
    let base = edited(&shop(), &[("/components/schemas/Any", union)]);
    let swap = [("/components/schemas/Any/discriminator/mapping", mapping("Twin", "Pet"))];
    check("mapping", &base, &[(&swap, 1, r#"had the tag `"a"`, which now selects"#)]);
}

#[test]
fn a_webhook_is_judged_the_other_way_round() {
    let again = json!({ "again": { "{$url}": { "$ref": "#/webhooks/sold" } } });
    let hook = json!({ "parameters": [query("a", true), query("b", false)], "callbacks": again });
    let base = json!({ "openapi": "3.1.0", "webhooks": { "sold": { "post": hook } }, "components": { "schemas": { "A": {} } } });
    let cases: &[Case<'_>] = &[
        (&[], 0, "No drift."),
        (&[("/webhooks/sold/post/parameters/0/required", json!(false))], 1, "(webhook POST sold)"),
        (&[("/webhooks/sold/post/parameters/0/schema", json!({}))], 1, "may not expect"),
    ];
    check("webhook", &base, cases);
}

#[test]
fn swagger_is_compared_too() {
    let schema = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let tags =
        json!({ "name": "tags", "in": "query", "type": "array", "items": { "type": "string" }, "required": true });
    let post = json!({
        "parameters": [{ "$ref": "#/parameters/tags" }, { "name": "pet", "in": "body", "schema": schema("Pet") }],
        "responses": { "200": { "schema": schema("Pet"), "headers": { "Left": { "type": "integer" } } } },
    });
    let base = json!({
        "swagger": "2.0", "host": "example.com", "basePath": "/v1", "consumes": ["application/json"],
        "paths": { "/pets": { "post": post } }, "parameters": { "tags": tags },
        "definitions": { "Pet": { "type": "object" }, "Order": { "type": "string" } },
        "securityDefinitions": { "auth": { "type": "oauth2", "scopes": { "read": "d" } } },
    });
    let cases: &[Case<'_>] = &[
        (&[("/paths/~1pets", Value::Null)], 1, "Operation: removed"),
        (&[("/basePath", json!("/v2"))], 1, "`basePath` was"),
        (&[("/paths/~1pets/post/consumes", json!(["text/xml"]))], 1, "`consumes` no longer has"),
        (&[("/parameters/tags/collectionFormat", json!("multi"))], 1, r#"was `"csv"`"#),
        (&[("/parameters/tags/items/maxLength", json!(3))], 1, "Documents: narrower"),
        (&[("/paths/~1pets/post/parameters/1/schema", schema("Order"))], 1, "the body)\n  Documents: incompatible"),
        (&[("/paths/~1pets/post/responses/200/schema", schema("Order"))], 1, "Documents: incompatible"),
        (&[("/paths/~1pets/post/responses/200/headers/Left/type", json!("string"))], 1, "the header `Left`"),
        (&[("/securityDefinitions/auth/scopes", json!({}))], 1, "`scopes` of the security scheme"),
        (
            &[
                ("/securityDefinitions/auth/scopes/read", json!("e")),
                ("/parameters/tags/collectionFormat", json!("csv")),
            ],
            0,
            "No drift.",
        ),
        (&[("/paths/~1pets/post/parameters/1/name", json!("body"))], 0, "Annotations only"),
        (&[("/parameters/tags/type", json!("array")), ("/consumes/-", json!("text/xml"))], 0, "Description: wider"),
    ];
    check("swagger", &base, cases);
}

fn jobs() -> Value {
    let members = json!({
        "net": { "type": "string", "x-kubernetes-validations": [{ "rule": "self != 'a'" }] },
        "config": { "type": "object", "x-kubernetes-preserve-unknown-fields": true },
        "labels": { "type": "object", "additionalProperties": true },
        "hosts": { "type": "array", "items": { "type": "string" } },
    });
    let schema = json!({ "type": "object", "properties": members });
    let version = json!({ "name": "v1", "served": true, "storage": true, "schema": { "openAPIV3Schema": schema } });
    let names = json!({ "kind": "Job", "plural": "jobs", "shortNames": ["j"] });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": { "name": "jobs.example.com" },
        "spec": { "group": "example.com", "scope": "Namespaced", "names": names, "versions": [version] },
    })
}

#[test]
fn what_the_api_server_does_with_a_crd_is_compared() {
    let at = |rest: &str| format!("/spec/versions/0/schema/openAPIV3Schema/properties/{rest}");
    let next = edited(&jobs()["spec"]["versions"][0], &[("/name", json!("v2")), ("/storage", json!(false))]);
    let rules = at("net/x-kubernetes-validations");
    let cases: &[Case<'_>] = &[
        (&[("/spec/scope", json!("Cluster"))], 1, "(CRD Job.example.com)\n  Resource: changed"),
        (&[("/spec/versions/0/served", json!(false))], 1, "`served` of the version `v1` was `true`"),
        (&[("/spec/versions/0/storage", json!(false))], 1, "`storage` of the version `v1`"),
        (&[("/spec/versions/0/subresources", json!({ "status": {} }))], 1, "the subresource `status`"),
        (&[("/spec/names/plural", json!("tasks"))], 1, "`plural` was"),
        (&[("/spec/names/shortNames", json!([]))], 1, "`shortNames` no longer has"),
        (&[("/spec/conversion", json!({ "strategy": "Webhook" }))], 1, "`conversion` is new"),
        (&[(&format!("{rules}/-"), json!({ "rule": "self != 'b'" }))], 1, "Documents: changed"),
        (&[(&format!("{rules}/0/rule"), json!("self != 'b'"))], 1, "`net` has a changed CEL rule"),
        (&[(&format!("{rules}/0"), json!({ "rule": "true", "message": "m" }))], 1, "`net` has a new CEL rule"),
        (&[(&at("config/x-kubernetes-preserve-unknown-fields"), Value::Null)], 1, "prunes the undeclared members"),
        (&[(&at("config/x-kubernetes-preserve-unknown-fields"), json!(false))], 1, "prunes the undeclared members"),
        (&[(&at("labels/additionalProperties"), Value::Null)], 1, "prunes the members of `labels`"),
        (&[(&at("hosts"), Value::Null)], 1, "so the API server prunes it"),
        (&[(&at("config/x-kubernetes-map-type"), json!("atomic"))], 1, "`x-kubernetes-map-type` is new"),
        (&[(&at("net/default"), json!("b"))], 1, "Not proved harmless:\n    `default` is new"),
        (&[(&at("net/format"), json!("cidr"))], 1, "Documents: narrower"),
        (&[(&at("hosts/items/format"), json!("duration"))], 1, "Documents: narrower"),
        (&[(&at("net/format"), json!("made-up"))], 1, "Documents: changed"),
        (&[(&rules, Value::Null)], 0, "Documents: wider"),
        (&[(&format!("{rules}/0/message"), json!("m"))], 0, "has another message"),
        (&[(&at("hosts/x-kubernetes-list-type"), json!("atomic"))], 0, "Annotations only"),
        (&[("/spec/versions/-", next.clone())], 0, "(v2.Job)\n  Documents: added"),
        (&[("/spec/versions/-", edited(&next, &[("/storage", json!(true))]))], 1, "is the one that is stored"),
        (
            &[("/spec/conversion", json!({ "strategy": "None" })), ("/spec/names/listKind", json!("JobList"))],
            0,
            "No drift.",
        ),
        (&[("/metadata/annotations", json!({ "version": "2" }))], 0, "Annotations only"),
    ];
    check("crd", &jobs(), cases);
}

#[test]
fn a_format_of_the_api_server_is_not_taken_for_its_namesake() {
    let net = "/spec/versions/0/schema/openAPIV3Schema/properties/net";
    let folder = Folder::new("crd-namesake");
    // The API server takes `::ffff:192.168.100.200` for an `ipv4`.
    folder.file("old.json", edited(&jobs(), &[(net, json!({ "type": "string", "format": "ipv4" }))]).to_string());
    let short = json!({ "type": "string", "format": "ipv4", "maxLength": 15 });
    folder.file("new.json", edited(&jobs(), &[(net, short)]).to_string());
    folder.run("drift old.json new.json --fail-on narrower,unknown", 1);
}

#[test]
fn only_narrows_the_operations_to_those_that_use_its_types() {
    let folder = Folder::new("contract-only");
    folder.file("old.json", shop().to_string());
    folder.file("new.json", edited(&shop(), &[("/paths/~1pets~1{id}", Value::Null)]).to_string());
    folder.run("drift old.json new.json --only Pet", 0);
    assert_has(&folder.run("drift old.json new.json --only Order", 1).stdout, &["DELETE /pets/{id}"]);
}

#[test]
fn every_format_shows_an_operation() {
    let folder = Folder::new("contract-formats");
    folder.file("old.json", shop().to_string());
    let edits = [("/paths/~1pets/get/parameters/-", query("<b>\n::error::", true))];
    folder.file("new.json", format!("{:#}", edited(&shop(), &edits)));
    let render = |options: &str, status| folder.run(&format!("drift old.json new.json {options}"), status).stdout;

    let github = render("--format github", 1);
    assert!(github.lines().any(|line| line.starts_with("::error file=") && line.contains("is new, and required")));
    assert!(!github.lines().any(|line| line.starts_with("::error::")));
    let markdown = render("--format markdown", 1);
    assert!(markdown.contains("**Operation:** changed") && !markdown.contains("<b>"), "{markdown}");
    let json: Value = serde_json::from_str(&render("--format json", 1)).unwrap();
    let report = json["schemas"].as_array().unwrap().iter().find(|it| it["fails"] == true).unwrap();
    assert_eq!(
        [&report["about"], &report["verdict"], &report["fails"]],
        [&json!("operation"), &json!("changed"), &json!(true)]
    );
    assert_eq!(report["changes"][0]["pointer"], "/paths/~1pets/get/parameters/2");
    for (findings, status) in [("changed", 1), ("unknown", 1), ("rust-api", 0)] {
        render(&format!("--fail-on {findings}"), status);
    }
}

#[test]
fn an_id_accepts_one_change_between_two_versions() {
    const MANIFEST: &str = "[[schema]]\npath = \"api.json\"\n";
    let folder = Folder::new("contract-ids");
    folder.file("exactify.toml", MANIFEST).file("api.json", shop().to_string());
    commit_all(&folder);
    let failing = |edits: &[Edit<'_>]| {
        let ran =
            folder.file("api.json", edited(&shop(), edits).to_string()).run("drift --against HEAD --format json", 1);
        let json: Value = serde_json::from_str(&ran.stdout).unwrap();
        let reports = json["schemas"].as_array().unwrap().iter().filter(|it| it["fails"] == true);
        reports.map(|it| it["id"].clone()).collect::<Vec<_>>()
    };
    let accept = |ids: &[Value]| folder.file("exactify.toml", format!("{MANIFEST}accept = {}\n", json!(ids)));

    let mut edits = vec![("/paths/~1pets~1{id}", Value::Null), ("/components/parameters/limit/required", json!(true))];
    let ids = failing(&edits);
    // The two operations with the parameter, and the one that is gone.
    assert!(ids.len() == 3 && ids[0] == ids[1] && ids[1] != ids[2], "{ids:?}");
    accept(&ids[..1]);
    assert_eq!(failing(&edits), ids[2..]);
    assert_has(&accept(&ids).run("drift --against HEAD", 0).stdout, &["reviewed and accepted"]);
    edits.push(("/components/parameters/limit/explode", json!(false)));
    assert_eq!(failing(&edits).len(), 3);
}

#[test]
fn a_stored_id_still_accepts_its_type_and_no_operation() {
    let folder = Folder::new("contract-stored-id");
    folder.file("exactify.toml", "[[schema]]\npath = \"api.json\"\n").file("api.json", shop().to_string());
    commit_all(&folder);
    let narrower = edited(&shop(), &[("/components/schemas/Order/minProperties", json!(2))]);
    folder.file("exactify.toml", "[[schema]]\npath = \"api.json\"\naccept = \"599be5b606953bdca3fb\"\n");
    folder.file("api.json", narrower.to_string()).run("drift --against HEAD", 0);
    folder.file("api.json", edited(&narrower, &[("/paths/~1pets/post", Value::Null)]).to_string());
    assert_has(&folder.run("drift --against HEAD", 1).stdout, &["reviewed and accepted", "Operation: removed"]);
}
