//! Whether a document came back as it went in, by plain `serde_json` and none of the runtime's code.

use serde_json::{Number, Value};

/// Whether `written` is the same JSON value as `read`.
pub fn is_lossless(read: &str, written: &str) -> bool {
    // Some of serde_json's features give keys with this prefix a meaning.
    let parse = |text: &str| serde_json::from_str::<Value>(&text.replace("$serde_json::", "$serde-json::")).ok();
    let Some((before, after)) = parse(read).zip(parse(written)) else { return false };
    // A key that was written twice is there only once after parsing.
    let colons = |text: &str| text.matches(':').count();
    is_same_value(&before, &after) && colons(written) == colons(&after.to_string())
}

fn is_same_value(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => is_same_number(left, right),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same_value(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| is_same_value(left, right)))
        }
        _ => left == right,
    }
}

/// `1` and `1.0` are one number. Two integers that only round to one float are not.
fn is_same_number(left: &Number, right: &Number) -> bool {
    let truncated = |number: &Number| {
        let integer = number.as_u64().map(i128::from).or(number.as_i64().map(i128::from));
        integer.or(number.as_f64().map(|float| float as i128))
    };
    left.as_f64() == right.as_f64() && truncated(left) == truncated(right)
}

#[test]
fn only_order_and_spelling_may_change() {
    for (read, written, expected) in [
        (r#"{"a": 1.0, "b": ["\u003a"]}"#, r#"{"b":[":"],"a":1}"#, true),
        ("1e16", "10000000000000000", true),
        (r#"{"$serde_json::private::Number": "x"}"#, r#"{"$serde_json::private::Number":"x"}"#, true),
        ("9007199254740993", "9007199254740992.0", false),
        ("0.5", "0.25", false),
        (r#"{"a": null}"#, "{}", false),
        ("{}", r#"{"a":null}"#, false),
        ("[1, 2]", "[1]", false),
        (r#"{"a": 1}"#, r#"{"a":1,"a":1}"#, false),
        ("[]", "[", false),
    ] {
        assert_eq!(is_lossless(read, written), expected, "{read} as {written}");
    }
}
