//! Schemas that are too large are refused, and those that could multiply do not.

use serde_json::{Map, Value, json};

use crate::{code, config};

fn refusal(text: impl Into<Vec<u8>>) -> String {
    exactify::Config::new().schema_text("a.json", text).generate().unwrap_err().to_string()
}

fn definitions(count: usize, each: impl Fn(Value) -> Value) -> Value {
    let next = |index: usize| json!({ "$ref": format!("#/$defs/d{}", index + 1) });
    let mut all: Map<String, Value> = (0..count).map(|index| (format!("d{index}"), each(next(index)))).collect();
    all.insert(format!("d{count}"), json!({ "type": "string", "minLength": 1 }));
    json!({ "$ref": "#/$defs/d0", "$defs": all })
}

#[test]
fn nesting_is_refused_past_its_limits_and_generated_up_to_them() {
    let nested = |depth: usize| format!("{}true{}", r#"{"type":"array","items":"#.repeat(depth), "}".repeat(depth));
    assert!(refusal(nested(100_000)).contains("depth limit of 127"));
    assert!(exactify::Config::new().schema_text("a.json", nested(127)).generate().is_ok());

    assert!(refusal(definitions(5_000, |next| next).to_string()).contains("limit of 256"));
    assert!(config(&definitions(250, |next| next)).generate().is_ok());
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let folder = crate::Folder::new("huge");
    std::fs::File::create(folder.0.join("a.json")).unwrap().set_len(1 << 32).unwrap();
    crate::assert_has(&folder.run("generate a.json", 2).stderr, &["limit of 32 MiB"]);
}

/// Each of these would have 2^40 cases if it were expanded.
#[test]
fn what_could_multiply_stays_small() {
    let condition = |index: usize| {
        let (flag, then) =
            (format!("flag{index}"), json!({ "properties": { format!("value{index}"): { "type": "integer" } } }));
        json!({ "if": { "properties": { &flag: { "const": "on" } }, "required": [flag] }, "then": then })
    };
    let choice = |index: usize| {
        let branch = |side: &str| json!({ "properties": { format!("{side}{index}"): { "type": "integer" } }, "required": [format!("{side}{index}")] });
        json!({ "oneOf": [branch("left"), branch("right")] })
    };
    let beside_another_object = |member: Value| {
        let holder = json!({ "type": "object", "required": ["a"], "properties": { "a": member } });
        json!({ "oneOf": [holder, { "type": "object", "properties": { "b": { "type": "null" } } }] })
    };
    let cube = (0..4).fold(json!(true), |items, _| json!({ "type": "array", "minItems": 1024, "items": items }));
    let mut doubling = beside_another_object(json!({ "$ref": "#/$defs/d0" }));
    doubling["$defs"] = definitions(
        40,
        |next| json!({ "type": "object", "required": ["a", "b"], "properties": { "a": next, "b": next } }),
    )["$defs"]
        .take();
    let schemas = [
        json!({ "type": "object", "allOf": (0..40).map(condition).collect::<Value>() }),
        json!({ "type": "object", "allOf": (0..40).map(choice).collect::<Value>() }),
        json!({ "type": "object", "allOf": (0..40).map(condition).collect::<Value>(), "unevaluatedProperties": false }),
        beside_another_object(cube),
        doubling,
        json!({ "oneOf": [{ "type": "string", "minLength": 40, "pattern": "^(?=a)(a+)+b$" }, { "type": "string", "maxLength": 50 }], "minLength": 1 }),
        definitions(40, |next| json!({ "allOf": [next, next] })),
        definitions(
            40,
            |next| json!({ "anyOf": [{ "allOf": [next, { "maxLength": 9 }] }, { "allOf": [next, { "pattern": "a" }] }] }),
        ),
        definitions(40, |next| json!({ "not": { "oneOf": [next, { "not": next }, { "minLength": 3 }] } })),
    ];
    for (index, schema) in schemas.iter().enumerate() {
        let size = code(schema).len();
        assert!(size < 3_000_000, "schema {index} gives {size} bytes");
    }
}

/// The members of these 16 definitions lead to every one of their 2^16 combinations.
#[test]
fn definitions_that_combine_without_end_are_merged_only_in_part_and_a_warning_says_so() {
    let ring = |size: usize| {
        let to = |index: usize| json!({ "$ref": format!("#/$defs/d{}", index % size) });
        let definition = |index: usize| {
            let same = to(if index < 2 { 1 - index } else { index });
            let mut properties = json!({ "a": to(index + 1), "b": same, "c": { "allOf": [to(index), to(index + 1)] } });
            properties[format!("m{index}")] = json!({ "type": "string" });
            (format!("d{index}"), json!({ "type": "object", "properties": properties }))
        };
        config(&json!({ "$defs": (0..size).map(definition).collect::<Value>() })).generate().unwrap()
    };
    let (small, large) = (ring(4), ring(16));
    assert!(small.warnings().is_empty() && !small.code().contains("rt::Checked"));
    assert!(large.code().len() < 2_000_000, "{} bytes", large.code().len());
    assert!(
        large.warnings().iter().any(|warning| warning.message().contains("get no fields") && warning.line().is_some())
    );
}

#[test]
fn a_member_that_loses_its_type_to_a_limit_is_named_where_it_is_declared() {
    let record = |key: String| json!({ "type": "object", "properties": { key: { "type": "string" } } });
    let events = |count: usize, mut properties: Value| {
        properties["kind"] = json!({ "enum": (0..count).map(|index| format!("k{index}")).collect::<Value>() });
        let case = |index: usize| {
            let then = json!({ "properties": { "body": record(format!("f{index}")) } });
            json!({ "if": { "properties": { "kind": { "const": format!("k{index}") } } }, "then": then })
        };
        json!({ "type": "object", "required": ["kind"], "properties": properties, "allOf": (0..count).map(case).collect::<Value>() })
    };
    let all = |count: usize, each: &dyn Fn(usize) -> Value| json!({ "allOf": (0..count).map(each).collect::<Value>() });
    let flag =
        |index: usize| json!({ "if": { "required": [format!("on{index}")] }, "then": record(format!("v{index}")) });
    let choice = |index: usize| json!({ "oneOf": [record(format!("l{index}")), record(format!("r{index}"))] });
    let mut flags = all(8, &flag);
    flags["type"] = json!("object");
    let list = |index: usize| json!({ "type": "array", "anyOf": [{ "minItems": index + 1 }, { "maxItems": 0 }] });
    let cases = [
        (events(3, json!({})), None),
        (events(3, json!({ "id": true })), None),
        (events(65, json!({})), None),
        (events(4097, json!({ "id": true })), Some(("`body`; `kind` has 4097 values", "\"body\""))),
        (flags, Some(("`v0`, `v1`, `v2`, `v3`, `v4` and 3 more", "\"v0\""))),
        (all(2, &choice), None),
        (all(7, &choice), Some(("`l6`, `r6`", "\"l6\""))),
        (all(7, &list), None),
    ];
    for (index, (schema, expected)) in cases.iter().enumerate() {
        let text = format!("{schema:#}");
        let generated = exactify::Config::new().schema_text("a.json", text.clone()).generate().unwrap();
        match (generated.warnings(), expected) {
            ([], None) => {}
            ([warning], Some((message, line))) => {
                crate::assert_has(warning.message(), &[message]);
                crate::assert_has(text.lines().nth(warning.line().unwrap() - 1).unwrap(), &[line]);
            }
            (warnings, _) => panic!("schema {index}: {warnings:?}"),
        }
    }
}

/// Twenty steps, each through one of two resources that bind an anchor: 2^20 dynamic scopes.
#[test]
fn independent_dynamic_anchors_multiply_only_where_they_are_used_together() {
    let lookup = |index: usize| json!({ "$dynamicRef": format!("#t{index}") });
    let anchor = |index: usize| json!({ "$dynamicAnchor": format!("t{index}") });
    let steps = |used_at_the_end: bool| {
        let mut all = Map::new();
        for index in 0..20 {
            let sides = json!({ "l": { "$ref": format!("l{index}") }, "r": { "$ref": format!("r{index}") } });
            let step = json!({ "$id": format!("s{index}"), "type": "object", "properties": sides });
            all.insert(format!("s{index}"), step);
            for (side, kind) in [("l", "string"), ("r", "boolean")] {
                let target = json!({ "$dynamicAnchor": format!("t{index}"), "type": kind });
                let id = format!("{side}{index}");
                all.insert(id.clone(), json!({ "$id": id, "$ref": format!("g{index}"), "$defs": { "t": target } }));
            }
            let members = json!({ format!("v{index}"): lookup(index), "next": { "$ref": format!("s{}", index + 1) } });
            let id = format!("g{index}");
            all.insert(
                id.clone(),
                json!({ "$id": id, "type": "object", "properties": members, "$defs": { "t": anchor(index) } }),
            );
        }
        let each = |part: &dyn Fn(usize) -> Value| -> Value {
            (0..20).filter(|_| used_at_the_end).map(|index| (format!("t{index}"), part(index))).collect()
        };
        all.insert("end".to_owned(), json!({ "$id": "s20", "properties": each(&lookup), "$defs": each(&anchor) }));
        json!({ "$id": "https://example.com/root", "$ref": "s0", "$defs": all })
    };
    let code = code(&steps(false));
    // One struct for each of the two bindings, and one for the definition by itself.
    assert_eq!(code.matches("pub v19: Option<").count(), 3);
    assert!(code.len() < 1_000_000, "{} bytes", code.len());
    crate::assert_has(&refusal(steps(true).to_string()), &["dynamic anchors combine in too many ways", "a.json:1:"]);
}
