//! How many fields and arms the items have, which is what the time to print and to compile them goes by.

use serde_json::{Value, json};

use super::{SharedValue, lower};
use crate::config::Config;
use crate::load::{Disk, load};
use crate::plan::limits::MAX_WIDE_COPIES;
use crate::plan::plan;

/// Each shape has `count` unions or branches over structs of `count` members.
fn over_wide_structs(count: usize) -> [Value; 4] {
    let each = |make: &dyn Fn(usize) -> Value| (0..count).map(make).collect::<Value>();
    let members =
        |prefix: &str, schema: Value| (0..count).map(|at| (format!("{prefix}{at}"), schema.clone())).collect();
    let object = |members: Value| json!({ "type": "object", "properties": members });
    let wide = |prefix| object(members(prefix, json!({ "type": "string" })));
    let (a, b) = (json!({ "$ref": "#/$defs/a" }), json!({ "$ref": "#/$defs/b" }));
    let own = |at| json!({ "properties": { format!("x{at}"): { "type": "null" } }, "required": [format!("x{at}")] });
    let shapes = [
        object(members("u", json!({ "anyOf": [a, b] }))),
        json!({ "anyOf": each(&|_| a.clone()), "required": ["a0"] }),
        json!({ "oneOf": each(&|at| json!({ "allOf": [a, own(at)] })) }),
        json!({ "allOf": [a], "oneOf": each(&own) }),
    ];
    shapes.map(|mut shape| {
        shape["$defs"] = json!({ "a": wide("a"), "b": wide("b") });
        shape
    })
}

#[test]
fn unions_over_wide_structs_are_not_quadratic() {
    const COUNT: usize = 300;
    for (index, schema) in over_wide_structs(COUNT).iter().enumerate() {
        let config = Config::new().schema_text("schema.json", schema.to_string());
        let file = lower(&plan(&load(&config, &Disk).unwrap()).unwrap());
        let mut size = 0;
        for item in file.items() {
            size += item.members().len();
            for shared in &item.methods.shared {
                size += if let SharedValue::Typed(_, arms) = &shared.value { arms.len() } else { 1 };
            }
        }
        assert!(size < 2 * MAX_WIDE_COPIES + 10 * COUNT, "shape {index} has {size} fields, variants and arms");
    }
}
