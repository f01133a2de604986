//! The option `operations`.

use exactify::Config;
use serde_json::{Value, json};

use crate::assert_has;
use crate::outside::Outside;

const SHOP: &str = include_str!("programs/operations.yaml");

fn shop() -> Config {
    Config::new().schema_text("shop.yaml", SHOP)
}

fn program(name: &str) -> Outside {
    Outside::on_runtime_with(name, "http", "fastrand = { version = \"2\", default-features = false }\nserde = \"1\"\n")
}

/// The table of "Style Examples" in OpenAPI 3.2: a location, a style, whether it is exploded, and what the string `blue`,
/// the array `[blue, black, brown]` and the object `{R: 100, G: 200, B: 150}` are sent as. Empty is not defined there.
#[rustfmt::skip]
const STYLES: [(&str, &str, bool, [&str; 3]); 16] = [
    ("path", "matrix", false, [";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"]),
    ("path", "matrix", true, [";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"]),
    ("path", "label", false, [".blue", ".blue,black,brown", ".R,100,G,200,B,150"]),
    ("path", "label", true, [".blue", ".blue.black.brown", ".R=100.G=200.B=150"]),
    ("path", "simple", false, ["blue", "blue,black,brown", "R,100,G,200,B,150"]),
    ("path", "simple", true, ["blue", "blue,black,brown", "R=100,G=200,B=150"]),
    ("header", "simple", false, ["blue", "blue,black,brown", "R,100,G,200,B,150"]),
    ("header", "simple", true, ["blue", "blue,black,brown", "R=100,G=200,B=150"]),
    ("query", "form", false, ["color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"]),
    ("query", "form", true, ["color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"]),
    ("query", "spaceDelimited", false, ["", "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"]),
    ("query", "pipeDelimited", false, ["", "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"]),
    ("query", "deepObject", true, ["", "", "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"]),
    ("cookie", "form", false, ["color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"]),
    ("cookie", "cookie", false, ["color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"]),
    ("cookie", "cookie", true, ["color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"]),
];

#[test]
fn each_style_is_written_and_read_as_the_specification_has_it() {
    let (text, integer) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let object = json!({ "type": "object", "properties": { "R": integer, "G": integer, "B": integer }, "additionalProperties": text });
    let kinds = [(text.clone(), "TEXT"), (json!({ "type": "array", "items": text }), "ARRAY"), (object, "OBJECT")];
    let (mut paths, mut calls) = (json!({}), Vec::new());
    for (location, style, explode, cells) in STYLES {
        for ((schema, kind), cell) in kinds.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            let id = format!("Op{}", calls.len());
            let parameter = json!({ "name": "color", "in": location, "required": true, "style": style, "explode": explode, "schema": schema });
            let path = if location == "path" { format!("/{id}/{{color}}") } else { format!("/{id}") };
            paths[path] = json!({ "get": { "operationId": id, "parameters": [parameter] } });
            calls.push(format!("cell::<types::operations::{id}>({location:?}, {kind}, {cell:?});"));
        }
    }
    let description = json!({ "openapi": "3.2.0", "paths": paths }).to_string();
    let generated =
        Config::new().schema_text("styles.json", description).operations(true).builders(false).generate().unwrap();
    assert_eq!((calls.len(), generated.warnings().len()), (44, 0));
    program("styles")
        .file("src/types.rs", generated.code())
        .file("src/cells.rs", format!("{{ {} }}", calls.join("\n")))
        .file("src/main.rs", include_str!("programs/styles.rs"))
        .run();
}

#[test]
fn requests_and_responses_go_both_ways() {
    let code = |config: Config| config.operations(true).generate().unwrap().code().to_owned();
    program("operations")
        .file("src/exact.rs", code(shop()))
        .file("src/tolerant.rs", code(shop().tolerant(true)))
        .file("src/swagger.rs", code(Config::new().schema_text("swagger.json", swagger().to_string())))
        .file("src/main.rs", include_str!("programs/operations.rs"))
        .run();
}

fn swagger() -> Value {
    let list = |name: &str, format: &str| json!({ "name": name, "in": "query", "type": "array", "items": { "type": "integer" }, "collectionFormat": format });
    let form = json!([{ "name": "file", "in": "formData", "type": "file" }, { "name": "size", "in": "formData", "type": "integer" }]);
    let body = json!({ "name": "pet", "in": "body", "required": true, "schema": { "type": "array", "items": { "type": "boolean" } } });
    json!({ "swagger": "2.0", "paths": { "/a": {
        "get": { "operationId": "find", "parameters": [list("a", "csv"), list("b", "multi"), list("c", "tsv")] },
        "post": { "operationId": "upload", "parameters": form },
        "put": { "operationId": "put", "parameters": [body] },
    } } })
}

#[test]
fn without_the_option_nothing_needs_http() {
    let generated = shop().generate().unwrap();
    assert!(!generated.code().contains("mod operations") && !generated.runtime_features().any(|it| it == "http"));
}

#[test]
fn only_takes_an_id_or_a_tag() {
    let code = |only: &str| shop().operations(true).only(only).generate().unwrap().code().to_owned();
    let (by_tag, by_id) = (code("issues"), code("charge"));
    assert_has(&by_tag, &["pub struct ListIssues ", "pub struct CreateIssue ", "pub struct Issue "]);
    assert_has(&by_id, &["pub struct Charge "]);
    assert!(!by_tag.contains("pub struct Charge") && !by_id.contains("pub struct Issue "));
    assert!(shop().operations(true).only("nothing").generate().is_err());
}

#[test]
fn a_body_that_cannot_be_typed_is_bytes_with_a_located_warning() {
    let description = "openapi: 3.0.3\npaths:\n  /a:\n    post:\n      requestBody:\n        content:\n          text/xml:\n            schema: { type: object }\n";
    let generated = Config::new().schema_text("a.yaml", description).operations(true).generate().unwrap();
    assert_has(generated.code(), &["pub body: Option<rt::Binary>"]);
    assert_has(&generated.warnings()[0].to_string(), &["a.yaml:", "text/xml cannot be typed"]);
}
