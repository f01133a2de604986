use std::sync::atomic::{AtomicUsize, Ordering};

use exactify_runtime::{Rule, serde_json};
use serde_core::{Deserialize, Deserializer};

static READS: AtomicUsize = AtomicUsize::new(0);

/// A string that counts how often it is read.
#[derive(Debug, Clone)]
pub struct Counted;

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        READS.fetch_add(1, Ordering::Relaxed);
        String::deserialize(input).map(|_| Self)
    }
}

fn nested(key: &str, depth: usize, innermost: &str) -> String {
    format!("{}{innermost}{}", format!("{{\"{key}\":").repeat(depth), "}".repeat(depth))
}

fn huge_integers() {
    assert!(around_any_of::Root::from_json(r#"{"a": 1e20, "b": {"m0": 1}}"#).is_err());
    assert!(around_any_of::Root::from_json(r#"{"a": 1.5}"#).is_ok());
    for huge in ["1e16", "1e20", "-1e300", "18446744073709551616"] {
        assert!(other_reason::Root::from_json(format!(r#"{{"a": {huge}}}"#)).is_ok(), "{huge}");
        assert!(other_reason::Root::from_json(format!(r#"{{"a": {huge}, "b": "both match"}}"#)).is_err(), "{huge}");
    }
    // Both branches match, though the two integers have one nearest `u64`.
    assert!(unique::Root::from_json(r#"{"a": [1e20, 2e20]}"#).is_err());
    assert!(unique::Root::from_json(r#"{"a": [1e16, 1e16]}"#).is_ok());
    assert!(unique::Root::from_json(r#"{"a": [1e20, 0.5]}"#).is_ok());

    assert_eq!(serde_json::from_str::<draft4::Root>("[-0]").unwrap().to_json().unwrap(), "[0]");
    assert!(draft4::Root::from_json("[0.0]").is_err());
}

fn huge_types() {
    assert!(size_of::<levels::D0>().max(size_of::<levels::D2>()).max(size_of::<levels::D3>()) <= 32 << 10);
    let text = nested("m0", 8, "\"deep\"");
    assert_eq!(levels::Root::from_json(&text).unwrap().to_json().unwrap(), text);
    let built = numbers::D0::builder().m1(numbers::D1::builder()).build().unwrap();
    assert_eq!(*built.m0_or_default(), numbers::D1::default());

    let last = chain::Root::builder().next(None::<chain::Root>);
    assert_eq!(chain::Root::builder().next(Some(last)).build().unwrap().to_json().unwrap(), nested("next", 2, "null"));

    assert!(wide::Root::from_json(nested("next", 20, "{}")).is_ok());
    assert_eq!(wide::Root::from_json(nested("next", 126, "{}")).unwrap_err().rule(), Rule::Depth);
}

fn recursion() {
    let list = serde_json::to_string(&vec![""; 100]).unwrap();
    let value = overlapping::Root::from_json(nested("a", 50, &list)).unwrap();
    for write in [|it: &overlapping::Root| it.to_json().is_ok(), |it: &_| serde_json::to_string(it).is_ok()] {
        READS.store(0, Ordering::Relaxed);
        assert!(write(&value));
        assert_eq!(READS.load(Ordering::Relaxed), 100);
    }

    let mut value = evaluated::Root::from_json(nested("next", 50, r#"{"tag": "a", "n": 1}"#)).unwrap();
    assert!(evaluated::Root::from_json(nested("next", 50, r#"{"tag": "a"}"#)).is_err());
    value.next.as_mut().unwrap().extra.insert("stray".into(), 1.into());
    assert_eq!(value.to_json().unwrap_err().pointer(), "/next/stray");
}

fn costly_patterns() {
    let hostile = "a".repeat(3000);
    assert!(costly::Root::from_json(r#"{"a": "aa"}"#).is_ok());
    let text = format!(r#"{{"a": "{hostile}"}}"#);
    assert_eq!(costly::Root::from_json(&text).unwrap_err().rule(), Rule::PatternLimit);
    assert!(serde_json::from_str::<costly::Root>(&text).is_err());
    assert!(costly::Root::builder().a(hostile.as_str()).build().is_err());

    assert_eq!(keyed::Root::from_json(format!(r#"{{"{hostile}": "x"}}"#)).unwrap_err().rule(), Rule::PatternLimit);
    let mut value = keyed::Root::default();
    value.extra.insert(hostile, "x".into());
    assert!(value.validate().is_err() && value.to_json().is_err() && serde_json::to_string(&value).is_err());
}

fn main() {
    let checks = || [huge_integers, huge_types, recursion, costly_patterns].map(|check| check());
    std::thread::Builder::new().stack_size(2 << 20).spawn(checks).unwrap().join().unwrap();
}
