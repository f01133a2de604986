//! The scanner against serde_json, on random texts and on damaged ones. `SCANNER_TEXTS` sets how many.

use fastrand::Rng;
use serde_json::Value;

use super::ahead::Ahead;
use super::scanner::scan;
use crate::Rule;
use crate::read::input::Peek;
use crate::shape::{Kind, Kinds};
use crate::value::{Flow, Node};
use crate::write::text::to_json;

const SPACES: &[&str] = &["", "", "", "", " ", "\n", "\r\n", "\t  "];

const IN_STRINGS: &[&str] = &[
    "a",
    "seven 7",
    "eight  8",
    "so long that two of these reach the blocks of 32",
    "é",
    "😀",
    "\u{7f}",
    "!",
    "#",
    "]",
    "}",
    ",",
    r#"\""#,
    r"\\",
    r"\/",
    r"\b",
    r"\f",
    r"\n",
    r"\r",
    r"\t",
    r"\u0000",
    r"\u00E9",
    r"\uffff",
    r"\ud83d\uDE00",
];

const DAMAGE: &[&str] = &[
    "", "\"", "\\", ",", ":", "[", "]", "{", "}", "0", "9", "-", "+", ".", "e", "E", " ", "\n", "\0", "\u{1f}",
    "\u{c}", "\u{a0}", "\u{feff}", r"\u", r"\ud800", r"\udc00", r"\u+123", "e999", "null", "NaN",
];

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn digits(rng: &mut Rng, most: usize) -> String {
    (0..rng.usize(1..=most)).map(|_| rng.digit(10)).collect()
}

fn number(rng: &mut Rng) -> String {
    let most = if rng.bool() { 8 } else { 22 };
    let whole = digits(rng, most);
    let mut text = format!("{}{:0>1}", pick(rng, &["", "", "-"]), whole.trim_start_matches('0'));
    if rng.bool() {
        text += &format!(".{}", digits(rng, most));
    }
    if rng.u8(..4) == 0 {
        text += &format!("{}{}", pick(rng, &["e", "E", "e+", "e-"]), digits(rng, 2));
    }
    text
}

fn string(rng: &mut Rng) -> String {
    (0..rng.u8(..5)).map(|_| pick(rng, IN_STRINGS)).collect()
}

fn text(rng: &mut Rng, depth: u8) -> String {
    let (count, space) = (rng.u8(..5), pick(rng, SPACES));
    let value = match rng.u8(..if depth < 4 { 8 } else { 5 }) {
        0 => pick(rng, &["true", "false", "null"]).to_owned(),
        1 | 2 => number(rng),
        3 | 4 => format!("\"{}\"", string(rng)),
        5 => format!("[{}{space}]", (0..count).map(|_| text(rng, depth + 1)).collect::<Vec<_>>().join(",")),
        _ => {
            let member = |place| format!("{space}\"{}{place}\"{space}:{}", string(rng), text(rng, depth + 1));
            format!("{{{}{space}}}", (0..count).map(member).collect::<Vec<_>>().join(","))
        }
    };
    format!("{}{value}{}", pick(rng, SPACES), pick(rng, SPACES))
}

fn damaged(rng: &mut Rng, text: &str) -> String {
    let places: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let first = rng.usize(..places.len());
    let last = (first + [0, 1, 1, 2, places.len()][rng.usize(..5)]).min(places.len() - 1);
    format!("{}{}{}", &text[..places[first]], pick(rng, DAMAGE), &text[places[last]..])
}

fn expect_agreement(text: &str) {
    let mut slot = None::<Node>;
    match (scan(text, true, &mut slot).ok(), serde_json::from_str::<Value>(text)) {
        // Printing tells `0.0` from `-0.0`.
        (Some(Ok(())), Ok(expected)) => {
            let rounded: Value = serde_json::from_str(&to_json(&slot.unwrap()).unwrap()).unwrap();
            assert_eq!(rounded.to_string(), expected.to_string(), "{text:?}");
        }
        (Some(Err(error)), _) => assert!([Rule::DuplicateKey, Rule::NumberRange].contains(&error.rule()), "{text:?}"),
        (None, Err(_)) => {}
        (scanned, expected) => panic!("{text:?}: the scanner gives {scanned:?}, and serde_json {expected:?}"),
    }
}

/// A look ahead shows each member of an object, also after looks that ended at any of them.
fn expect_members(text: &str) {
    let Ok(Value::Object(expected)) = serde_json::from_str(text) else { return };
    let (mut ahead, start) = (Ahead::default(), text.find('{').unwrap() + 1);
    for last in expected.keys().map(Some).chain([None]) {
        let mut left = expected.clone();
        let outcome = ahead.members(text, start, &mut |name, value| {
            left.remove(name);
            match (value, &expected[name]) {
                (Peek::Str(text), expected) => assert_eq!(expected, text),
                (Peek::Other(kind), expected) => assert!(Kind::KINDS[kind as usize].meets(Kinds::of(expected))),
            }
            if last.is_some_and(|last| last == name) { Flow::Break(()) } else { Flow::Continue(()) }
        });
        assert!(outcome.is_some() && last.map_or(left.is_empty(), |last| !left.contains_key(last)), "{text:?}");
    }
}

#[test]
fn the_scanner_reads_what_serde_json_reads_and_nothing_else() {
    let count = std::env::var("SCANNER_TEXTS").map_or(10_000, |count| count.parse().unwrap());
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let text = text(rng, 0);
        expect_agreement(&text);
        expect_members(&text);
        for _ in 0..4 {
            let text = damaged(rng, &text);
            expect_agreement(&text);
            // On a broken text it only has to end.
            Ahead::default().members(&text, 1, &mut |_, _| Flow::Continue(()));
        }
    }
}

#[test]
fn the_scanner_nests_as_deep_as_serde_json() {
    for depth in [126, 127, 128, 129, 10_000] {
        expect_agreement(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
        expect_agreement(&format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth)));
    }
}

#[test]
fn a_long_exponent_is_read_whole() {
    for zeros in [65_535, 655_359] {
        expect_agreement(&format!("0.{}1e655360", "0".repeat(zeros)));
    }
}

#[test]
fn a_special_byte_is_found_anywhere_in_a_long_string() {
    for before in 0..140 {
        for special in ["\"", r"\n", r#"\""#, "\n", "\0", "é"] {
            expect_agreement(&format!(r#"["{}{special}{}"]"#, "!".repeat(before), "#".repeat(70)));
        }
    }
}
