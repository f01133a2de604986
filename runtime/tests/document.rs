//! Editing a file in place.
#![cfg(feature = "document")]

use exactify_runtime::serde_json::{self, json};
use exactify_runtime::{Document, List, Rule, Value};
use fastrand::Rng;

fn edited(text: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut document = Document::<Value>::parse(text).unwrap();
    edit(&mut document);
    document.to_json().unwrap()
}

#[test]
fn an_edit_changes_only_its_own_place_and_follows_the_files_style() {
    // The text, the new value, and the text after.
    let rows = [
        (
            r#"{"b":1.0,"a":"\u0041\ud83d\ude00"}"#,
            json!({ "a": "A😀", "b": 1, "c": [1, 2] }),
            r#"{"b":1.0,"a":"\u0041\ud83d\ude00","c":[1,2]}"#,
        ),
        (r#"{ "a": 1, "b": 2 }"#, json!({ "b": 2, "c": { "d": 3 } }), r#"{ "b": 2, "c": {"d": 3} }"#),
        (r#"{ "a": 1, "b": 2 }"#, json!({ "a": 1 }), r#"{ "a": 1 }"#),
        ("[1, 2, 3, 4]", json!([0, 1, 4, 5]), "[0, 1, 4, 5]"),
        ("[1e0, 2e0, 3e0]", json!([3, 1, 2]), "[3e0, 1e0, 2e0]"),
        ("[1, 2]", json!([]), "[]"),
        ("{}\n", json!({ "a": [1] }), "{\n  \"a\": [\n    1\n  ]\n}\n"),
        (
            "\u{feff}{\r\n\t\"a\" : [] // why\r\n}",
            json!({ "a": [1], "b": {} }),
            "\u{feff}{\r\n\t\"a\" : [\r\n\t\t1\r\n\t], // why\r\n\t\"b\" : {}\r\n}",
        ),
        (
            "{\n    // Kept.\n    \"a\": 1, // Gone.\n    \"b\": [\"x\"], /* , */\n}",
            json!({ "b": ["x", "y"], "c": null }),
            "{\n    // Kept.\n    \"b\": [\"x\", \"y\"], /* , */\n    \"c\": null,\n}",
        ),
        ("[\n  // Nothing yet.\n]", json!([1, 2]), "[\n  // Nothing yet.\n  1,\n  2\n]"),
        (
            "[\n  {\"a\": 1.50}, // One.\n  2\n]",
            json!([{ "a": 1.5, "b": 0 }]),
            "[\n  {\"a\": 1.50, \"b\": 0} // One.\n]",
        ),
    ];
    for (text, new, expected) in rows {
        assert_eq!(edited(text, |_| {}), text);
        assert_eq!(edited(text, |value| *value = new), expected);
    }
}

#[test]
fn a_comment_stays_with_its_item() {
    let rows = [
        ("[\r // none\r]", json!([1]), "[\r // none\r  1\r]"),
        ("[\r 1 // one\r]", json!([1, 2]), "[\r 1, // one\r 2\r]"),
        // One is removed, and the next edited.
        (
            "[\n  {\"n\": \"a\", \"v\": 1}, // A.\n  {\"n\": \"b\", \"v\": 2} // B.\n]",
            json!([{ "n": "b", "v": 3 }]),
            "[\n  {\"n\": \"b\", \"v\": 3} // B.\n]",
        ),
        (
            "[\n  \"src\", // A.\n  \"test\", // B.\n  \"docs\" // C.\n]",
            json!(["tests", "docs"]),
            "[\n  \"tests\", // B.\n  \"docs\" // C.\n]",
        ),
        // Two are swapped.
        ("[\n  1, // One.\n  2 // Two.\n]", json!([2, 1]), "[\n  2, // Two.\n  1 // One.\n]"),
        (
            "[\n  // One,\n  // first.\n  1.0,\n  // Two.\n  2.0,\n  3.0 // Three.\n]",
            json!([3, 2, 1]),
            "[\n  3.0, // Three.\n  // Two.\n  2.0,\n  // One,\n  // first.\n  1.0\n]",
        ),
        ("[/* a */ 1, /* b */ 2]", json!([2, 1]), "[/* b */ 2, /* a */ 1]"),
        ("[1 /* a */, 2 /* b */]", json!([2, 1]), "[2 /* b */, 1 /* a */]"),
        // Swapped and edited.
        (
            "[\n  {\"n\": 1, \"v\": 0}, // One.\n  {\"n\": 2, /* In. */ \"v\": 0} // Two.\n]",
            json!([{ "n": 2, "v": 5 }, { "n": 1, "v": 0 }]),
            "[\n  {\"n\": 2, /* In. */ \"v\": 5}, // Two.\n  {\"n\": 1, \"v\": 0} // One.\n]",
        ),
        ("[/* a */ 1, /* b */ 2]", json!([2]), "[/* b */ 2]"),
        ("[\n  // One.\n  1\n]", json!([0, 1]), "[\n  0,\n  // One.\n  1\n]"),
        ("[1 /* a */]", json!([1, 2]), "[1 /* a */,2]"),
    ];
    for (text, new, expected) in rows {
        assert_eq!(edited(text, |value| *value = new), expected);
    }
}

#[test]
#[cfg(feature = "indexmap")]
fn a_new_member_of_an_ordered_map_goes_where_it_was_put() {
    let mut map =
        Document::<exactify_runtime::OrderedMap<u64>>::parse("{\n  \"b\": 1, // Why.\n  \"d\": 2\n}").unwrap();
    map.insert_sorted("c".into(), 3);
    map.shift_insert(0, "z".into(), 4);
    assert_eq!(map.to_json().unwrap(), "{\n  \"z\": 4,\n  \"b\": 1, // Why.\n  \"c\": 3,\n  \"d\": 2\n}");
    map.reverse();
    assert_eq!(map.to_json().unwrap(), "{\n  \"b\": 1, // Why.\n  \"d\": 2,\n  \"c\": 3,\n  \"z\": 4\n}");
}

#[test]
fn a_fault_has_its_place_in_the_text_as_it_is() {
    let error = Document::<List<u64>>::parse("/* é\né */ [1, /* é */ true,]").unwrap_err();
    assert_eq!(error.to_string(), "/1: true is not of type integer (line 2, column 18)");
    for text in ["[,]", "[1,,]", "[1 2]", "['a']", "[0x1]", "{a: 1}", "[1] /* open", "// Only this.", "{\"a\":,}"] {
        assert_eq!(Document::<Value>::parse(text).unwrap_err().rule(), Rule::Syntax, "{text}");
    }
    assert!(Document::<Value>::parse(b"\xff\xfe[\0]\0").unwrap_err().message().contains("UTF-16"));
    assert_eq!(Document::<Value>::parse("[".repeat(100_000)).unwrap_err().rule(), Rule::Depth);
    let deepest = format!("{}{}", "[".repeat(127), "]".repeat(127));
    assert_eq!(edited(&deepest, |_| {}), deepest);
}

/// Makes documents in which every scalar is another number, spelled as no writer would spell it.
struct Maker {
    rng: Rng,
    count: u64,
    may_move: bool,
}

impl Maker {
    fn value(&mut self, depth: usize) -> Value {
        self.count += 1;
        let length = if depth == 0 { 0 } else { self.rng.usize(..5) };
        match self.rng.u8(..3) {
            0 => self.count.into(),
            1 => (0..length).map(|_| self.value(depth - 1)).collect(),
            _ => (0..length).map(|_| (format!("k{}", self.rng.u8(..9)), self.value(depth - 1))).collect(),
        }
    }

    fn trivia(&mut self) -> &'static str {
        self.rng.choice(["", "", " ", "\n", "\n  ", "\r\n\t", "\r", " // ], é\n ", "// ], é\r", "/* ,\n} */"]).unwrap()
    }

    fn text(&mut self, value: &Value) -> String {
        let (open, entries, close): (_, Vec<(String, &Value)>, _) = match value {
            Value::Array(items) => ('[', items.iter().map(|item| (String::new(), item)).collect(), ']'),
            Value::Object(members) => (
                '{',
                members.iter().map(|(name, it)| (format!("{name:?}{}:{}", self.trivia(), self.trivia()), it)).collect(),
                '}',
            ),
            number => return format!("{number}.00"),
        };
        let spell = |(name, value)| format!("{}{name}{}{}", self.trivia(), self.text(value), self.trivia());
        let entries: Vec<String> = entries.into_iter().map(spell).collect();
        let comma = if !entries.is_empty() && self.rng.bool() { "," } else { "" };
        format!("{open}{}{comma}{}{close}", entries.join(","), self.trivia())
    }

    /// Adds, removes or replaces one value.
    fn edit(&mut self, value: &mut Value) {
        let (new, goes_down, removes) = (self.value(2), self.rng.bool(), self.rng.bool());
        match value {
            Value::Array(items) if !items.is_empty() => match self.rng.usize(..items.len()) {
                index if goes_down => self.edit(&mut items[index]),
                index if removes => drop(items.remove(index)),
                index if self.may_move && self.rng.bool() => items.swap(0, index),
                index => items.insert(index + self.rng.usize(..2), new),
            },
            Value::Object(members) if !members.is_empty() => {
                match members.keys().nth(self.rng.usize(..members.len())).cloned().unwrap() {
                    name if goes_down => self.edit(&mut members[&name]),
                    name if removes => drop(members.remove(&name)),
                    _ => drop(members.insert(format!("new{}", self.count), new)),
                }
            }
            Value::Array(items) => items.push(new),
            Value::Object(members) => drop(members.insert("new".into(), new)),
            _ => *value = new,
        }
    }
}

/// The value of a text, by a parser that shares nothing with the writer.
fn read(text: &str) -> Value {
    let text = text.replace('\r', "\n").replace("// ], é\n", "").replace("/* ,\n} */", "").replace(".00", "");
    let text: String = text.split_whitespace().collect();
    serde_json::from_str(&text.replace(",]", "]").replace(",}", "}")).unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn numbers(value: &Value) -> Vec<u64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::Object(members) => members.values().flat_map(numbers).collect(),
        number => number.as_u64().into_iter().collect(),
    }
}

#[test]
fn random_edits_give_the_new_value_and_leave_the_other_bytes() {
    for seed in 0..5000 {
        let mut maker = Maker { rng: Rng::with_seed(seed), count: 100_000, may_move: seed % 2 == 1 };
        let old = maker.value(3);
        let text = format!("{}{}{}", maker.trivia(), maker.text(&old), maker.trivia());
        assert_eq!(edited(&text, |_| {}), text);

        let (mut new, edits) = (old.clone(), 1 + seed % 2 * 6);
        (0..edits).for_each(|_| maker.edit(&mut new));
        let written = edited(&text, |value| value.clone_from(&new));
        assert_eq!(read(&written), new, "{text}\n{written}");
        assert_eq!(edited(&written, |_| {}), written);
        if edits > 1 {
            continue;
        }
        let kept = numbers(&old).into_iter().filter(|number| numbers(&new).contains(number));
        kept.for_each(|number| assert!(written.contains(&format!("{number}.00")), "{text}\n{written}"));
        // With nothing removed, every old byte is there, in order, bar the whitespace in an empty array or object.
        if numbers(&old).iter().all(|number| numbers(&new).contains(number))
            && new.to_string().len() > old.to_string().len()
        {
            let mut left = written.chars();
            assert!(text.chars().filter(|c| !c.is_whitespace()).all(|c| left.any(|it| it == c)), "{text}\n{written}");
        }
    }
}
