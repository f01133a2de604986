//! Real configuration files through `Document`.

use exactify_runtime::prelude::Json;
use exactify_runtime::{Document, Value};
use fastrand::Rng;

include!(concat!(env!("OUT_DIR"), "/configs.rs"));

#[derive(Default)]
struct Tally {
    unchanged: usize,
    edited: usize,
}

/// Each of `documents` is given compact and pretty.
fn check<T: Json>(tally: &mut Tally, documents: &[[&str; 2]]) {
    for (seed, texts) in (0..).zip(documents) {
        for text in texts {
            assert_eq!(Document::<T>::parse(text).unwrap().to_json().unwrap(), *text);
        }
        tally.unchanged += 1;

        let old: Value = texts[0].parse().unwrap();
        let mut new = old.clone();
        edit(&mut new, &mut Rng::with_seed(seed));
        // An edit that the schema refuses cannot be made to the typed value.
        if new != old && T::from_value(&new).is_ok() {
            SPELLINGS.iter().for_each(|spell| expect_edit::<T>(&spell(&old), &new, &spell(&new)));
            tally.edited += 1;
        }
    }
}

/// What serde_json writes for the old value and the new one differs only where they do, so it judges every byte.
const SPELLINGS: [fn(&Value) -> String; 3] = [
    |value| format!("{value}"),
    |value| format!("{value:#}\n"),
    |value| format!("\u{feff}// A comment.\n{value:#}\n").replace('\n', "\r\n"),
];

fn expect_edit<T: Json>(text: &str, new: &Value, expected: &str) {
    let mut document = Document::<T>::parse(text).unwrap();
    *document = T::from_value(new).unwrap();
    assert_eq!(document.to_json().unwrap(), expected);
}

/// Changes a scalar, or adds or removes a member or an item. A new member's name sorts last, where `Document` puts it.
fn edit(value: &mut Value, rng: &mut Rng) {
    let choice = rng.u8(..5);
    match value {
        Value::Object(members) if !members.is_empty() => {
            let name = rng.choice(members.keys()).unwrap().clone();
            match choice {
                0 => drop(members.remove(&name)),
                1 => drop(members.insert("~new".into(), members[&name].clone())),
                _ => edit(&mut members[&name], rng),
            }
        }
        Value::Array(items) if !items.is_empty() => match (choice, rng.usize(..items.len())) {
            (0, index) => drop(items.remove(index)),
            (1, index) => items.insert(index, "new".into()),
            (_, index) => edit(&mut items[index], rng),
        },
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => text.push_str("\"é"),
        Value::Number(_) => *value = rng.u8(..).into(),
        _ => {}
    }
}

#[test]
fn each_passes_through_unchanged_and_an_edit_changes_only_its_own_bytes() {
    let mut tally = Tally::default();
    run(&mut tally);
    assert_eq!(tally.unchanged, 1479);
    assert!(tally.edited > 1000, "only {} edits were valid", tally.edited);
}
