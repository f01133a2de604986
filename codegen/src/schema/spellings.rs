//! The ways to write one value. Only draft 4's `integer` tells them apart.

use serde_json::Value;

use super::Num;

/// Enough for eight whole numbers in one value.
const MAX_SPELLINGS: usize = 256;

/// `value` as written, then with each mix of `1` and `1.0` for its whole numbers. `None` if there are too many.
pub(crate) fn spellings(value: &Value) -> Option<Vec<Value>> {
    Some(match value {
        Value::Number(_) => number_spellings(value),
        Value::Array(items) => mixes(items.iter())?.into_iter().map(Value::Array).collect(),
        Value::Object(members) => {
            let with_names = |values: Vec<Value>| members.keys().cloned().zip(values).collect();
            mixes(members.values())?.into_iter().map(with_names).collect()
        }
        Value::Null | Value::Bool(_) | Value::String(_) => vec![value.clone()],
    })
}

/// Each way to pick one spelling of every part.
fn mixes<'a>(parts: impl Iterator<Item = &'a Value>) -> Option<Vec<Vec<Value>>> {
    let choices: Vec<Vec<Value>> = parts.map(spellings).collect::<Option<_>>()?;
    let count =
        choices.iter().try_fold(1, |count, choice| Some(count * choice.len()).filter(|&n| n <= MAX_SPELLINGS))?;
    let mix = |mut index: usize| {
        let pick = |choice: &Vec<Value>| {
            let picked = choice[index % choice.len()].clone();
            index /= choice.len();
            picked
        };
        choices.iter().map(pick).collect()
    };
    Some((0..count).map(mix).collect())
}

/// `value`, and its other spellings if it is a whole number.
pub(crate) fn number_spellings(value: &Value) -> Vec<Value> {
    let mut all = vec![value.clone()];
    let Some(number) = value.as_number().and_then(|number| Num::from_json(number).ok()) else { return all };
    let float = number.to_f64();
    let other = match number.written_integer() {
        Some(_) => Some(Num::Float(float)),
        None => Some(Num::from_i128(float as i128)).filter(|whole| whole.written_integer().is_some()),
    };
    // Negated, only zero stays equal.
    all.extend(other.into_iter().chain([Num::Float(-float)]).filter(|other| *other == number).map(Num::to_json));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(json: &str) -> Option<String> {
        let all = spellings(&serde_json::from_str(json).unwrap())?;
        Some(all.iter().map(Value::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn every_mix_is_listed_up_to_a_bound() {
        for (json, expected) in [
            ("1.5", "1.5"),
            ("-2.0", "-2.0 -2"),
            ("0", "0 0.0 -0.0"),
            ("-0.0", "-0.0 0 0.0"),
            ("9007199254740993", "9007199254740993"),
            ("[1,2]", "[1,2] [1.0,2] [1,2.0] [1.0,2.0]"),
            (r#"{"a":[1.0],"b":"1"}"#, r#"{"a":[1.0],"b":"1"} {"a":[1],"b":"1"}"#),
            ("[]", "[]"),
        ] {
            assert_eq!(texts(json).as_deref(), Some(expected));
        }
        assert_eq!(texts("[1,2,3,4,5,6,7,[8,9]]"), None);
    }
}
