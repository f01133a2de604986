//! The planner's effort, and what its shapes hide from the generated code.

use serde_json::{Value, json};

use super::{Limits, Logic, Plan, Shape, plan_with, shape, start};
use crate::config::Config;
use crate::load::{Disk, load};

fn planned(schema: &Value, limits: Limits) -> Plan {
    let config = Config::new().schema_text("schema.json", schema.to_string());
    plan_with(&load(&config, &Disk).unwrap(), limits).unwrap()
}

#[test]
fn only_a_real_branch_copies_the_definition_that_it_narrows() {
    let narrowed = |id: &str| json!({ "$ref": "#/$defs/base", "properties": { "id": { "pattern": id } } });
    let schema = json!({
        "type": "object",
        "properties": {
            "parts": { "type": "array", "items": narrowed("a") },
            "partOf": { "type": "array", "items": narrowed("b") },
            "either": { "oneOf": [narrowed("c"), { "type": "string" }] },
        },
        "$defs": { "base": { "type": "object", "properties": { "id": { "type": "string" } } } },
    });
    let plan = planned(&schema, Limits::default());
    let shape = |name: &str| &plan.types.iter().find(|ty| ty.name == name).unwrap().shape;
    let wraps = ["Part", "PartOfItem", "EitherObject"].map(|name| matches!(shape(name), Shape::Refined(_)));
    assert_eq!(wraps, [true, true, false]);
}

/// The definitions all accept the same values, which takes exponentially many steps to show.
#[test]
fn questions_without_an_answer_are_bounded_and_located() {
    let to = |index: usize| json!({ "$ref": format!("#/$defs/d{}", index % 24) });
    let definition = |index: usize| {
        let same = to(if index < 2 { 1 - index } else { index });
        let properties = json!({ "a": to(index + 1), "b": same, "c": { "allOf": [to(index), to(index + 1)] } });
        (format!("d{index}"), json!({ "type": "object", "properties": properties }))
    };
    let schema = json!({ "$defs": (0..24).map(definition).collect::<Value>() });
    let plan = planned(&schema, Limits { max_wasted_fuel: 10_000, ..Limits::default() });
    assert!(plan.types.len() < 1_000, "{} types", plan.types.len());
    assert!(plan.warnings.iter().any(|warning| warning.message().contains("ran out") && warning.line().is_some()));
}

/// The solver's steps for all the shapes of `schema`.
fn fuel(schema: &Value) -> usize {
    let (config, limits) = (Config::new().schema_text("schema.json", schema.to_string()), Limits::default());
    let loaded = load(&config, &Disk).unwrap();
    let mut logic = Logic::new(loaded.graph.clone(), limits.max_wasted_fuel);
    let (mut table, _) = start(&mut logic, &loaded, limits).unwrap();
    while let Some(subject) = table.next_unshaped() {
        shape::of(&mut logic, &mut table, &subject);
    }
    logic.fuel_spent()
}

#[test]
fn wide_unions_and_many_cases_take_few_steps_for_each_branch() {
    const WIDTH: usize = 200;
    let holder = |index: usize| json!({ "properties": { format!("k{index}"): { "type": "string" } }, "required": [format!("k{index}")] });
    let case = |index: usize| json!({ "if": { "properties": { "kind": { "const": index.to_string() } } }, "then": { "properties": { "body": holder(index) } } });
    let branches: Value = (0..WIDTH).map(holder).collect();
    let kind = json!({ "enum": (0..WIDTH).map(|index| index.to_string()).collect::<Value>() });
    let schemas = [
        json!({ "anyOf": branches, "unevaluatedProperties": false }),
        json!({ "anyOf": branches, "unevaluatedProperties": false, "type": "object" }),
        json!({ "type": "object", "required": ["kind"], "properties": { "kind": kind }, "allOf": (0..WIDTH).map(case).collect::<Value>() }),
    ];
    for (index, schema) in schemas.iter().enumerate() {
        let fuel = fuel(schema);
        assert!(fuel < 50 * WIDTH, "schema {index} takes {fuel} steps");
    }
}
