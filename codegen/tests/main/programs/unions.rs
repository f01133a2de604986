use std::sync::atomic::{AtomicUsize, Ordering};

use exactify_runtime::{Error, Rule, serde_json};
use serde_core::de::DeserializeOwned;
use serde_core::{Deserialize, Deserializer};

static READS: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug, Clone)]
pub struct Counted;

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        READS.fetch_add(1, Ordering::Relaxed);
        String::deserialize(input).map(|_| Self)
    }
}

impl serde_core::Serialize for Counted {
    fn serialize<S: serde_core::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str("")
    }
}

/// Operations `depth` deep, each with its tag last.
fn nested(depth: usize, innermost: &str) -> String {
    ["+", "neg", "max"].iter().cycle().take(depth).fold(innermost.to_owned(), |inner, op| {
        format!(r#"{{"note": "]}}\"", "args": [{inner}], "o\u0070": "{op}"}}"#)
    })
}

fn expressions<T: DeserializeOwned + PartialEq + std::fmt::Debug>(read: fn(String) -> Result<T, Error>) {
    let text = nested(60, r#"{"name": "x"}"#);
    READS.store(0, Ordering::Relaxed);
    let value = read(text.clone()).unwrap();
    assert_eq!(READS.load(Ordering::Relaxed), 60);
    assert_eq!(value, serde_json::from_str(&text).unwrap());

    for (innermost, rule) in [
        (r#"{"args": [1, 2], "op": "neg"}"#, Rule::MaxItems),
        (r#"{"op": "+", "args": [], "op": "neg"}"#, Rule::DuplicateKey),
        (r#"{"args": [1,], "op": "+"}"#, Rule::Syntax),
    ] {
        let text = nested(3, innermost);
        assert!(serde_json::from_str::<T>(&text).is_err());
        assert_eq!(read(text).unwrap_err().rule(), rule, "{innermost}");
    }
}

/// The two branches require more keys than a union keeps track of.
fn wide_branches() {
    let read = |keys: &[(char, usize)]| {
        let members = keys.iter().flat_map(|&(letter, end)| (10..end).map(move |it| format!(r#""{letter}{it}": null"#)));
        wide::Root::from_json(format!("{{{}}}", members.collect::<Vec<_>>().join(","))).map(drop).map_err(|it| it.rule())
    };
    for (one, other) in [('a', 'b'), ('b', 'a')] {
        assert_eq!(read(&[(one, 80)]), Ok(()));
        assert_eq!(read(&[(one, 80), (other, 79)]), Ok(()));
        assert_eq!(read(&[(one, 79)]), Err(Rule::Required));
        assert_eq!(read(&[(one, 80), (other, 80)]), Err(Rule::OneOf));
    }
}

fn main() {
    wide_branches();
    expressions(expression::Root::from_json);

    for word in words::Root::all() {
        assert_eq!(words::Root::from_json(format!("{:?}", word.as_str())), Ok(word));
    }
    for unlisted in ["", "word ", "word 2000", "Word 1"] {
        assert_eq!(unlisted.parse::<words::Root>().unwrap_err().rule(), Rule::Enum);
    }
}
