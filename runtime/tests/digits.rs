//! A number keeps its value or is refused, wherever its text is seen.

use exactify_runtime::prelude::*;
use exactify_runtime::{Custom, Integer, List, Nullable, Number, Rule, UniqueList, Value, serde_json};
use fastrand::Rng;

const LONG: [&str; 7] = [
    "12345678901234567.89",
    "18446744073709551617",
    "-100000000000000000001",
    "0.10000000000000000000001",
    "99999999999999999999999999999999999999",
    "1.2345678901234567890123e40",
    "1e-400",
];

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

#[test]
fn a_number_keeps_its_digits_and_a_free_form_value_refuses_them() {
    for text in LONG {
        let read = List::<Number>::from_json(format!("[{text}]")).unwrap();
        assert_eq!((read.to_json().unwrap(), read[0].to_string()), (format!("[{text}]"), text.to_owned()));
        assert_eq!(read.to_json_pretty().unwrap(), format!("[\n  {text}\n]"));
        assert_eq!((read[0], read[0].get()), (number(text), text.parse().unwrap()));

        let refusals = [List::<Value>::from_json(format!("[{text}]")).unwrap_err(), read.to_value().unwrap_err()];
        for error in refusals {
            assert_eq!((error.rule(), error.pointer()), (Rule::NumberRange, "/0"));
            assert!(error.message().contains("arbitrary_precision"), "{error}");
        }
        match serde_json::to_string(&read) {
            Ok(written) => assert_eq!(written, format!("[{text}]")),
            Err(error) => assert!(error.to_string().contains("write it with `to_json`"), "{error}"),
        }
    }
    let error = <Number>::from_json(format!("0.{}", "1".repeat(39))).unwrap_err();
    assert!(error.rule() == Rule::NumberRange && error.message().contains("put it in a string"), "{error}");
}

#[test]
fn a_float_with_more_digits_than_it_needs_is_that_float() {
    let exact = "0.1000000000000000055511151231257827021181583404541015625";
    for text in ["0.10000000000000001", "1.000000000000000056e-1", exact] {
        assert_eq!(number(text), number("0.1"));
        assert_eq!(Nullable::<Value>::from_json(text).unwrap().to_json().unwrap(), "0.1");
    }
    let rng = &mut Rng::with_seed(1);
    for float in (0..2000).map(|_| f64::from_bits(rng.u64(..))).filter(|float| float.is_finite()) {
        for text in [format!("{float:e}"), format!("{float:.16e}"), format!("{float:.24e}")] {
            assert_eq!(Nullable::<Value>::from_json(&text).unwrap(), Nullable::Value(float.into()), "{text}");
        }
    }
    // To a float this is 99999999999999.9, and to an accountant it is not.
    assert_eq!(number("99999999999999.91").to_json().unwrap(), "99999999999999.91");
}

#[test]
fn rules_judge_every_digit() {
    assert_eq!(Number::<0, 1>::from_json("1.00000000000000000001").unwrap_err().rule(), Rule::Maximum);
    assert_eq!(Number::<0, 1>::from_json("-1e-400").unwrap_err().rule(), Rule::Minimum);
    assert_eq!(<Integer>::from_json("1.00000000000000000001").unwrap_err().rule(), Rule::Type);
    assert!(UniqueList::<Number>::from_json("[100000000000000000001, 100000000000000000002, 1e20]").is_ok());
    assert!(UniqueList::<Number>::from_json("[9007199254740993, 9007199254740993.0]").is_err());

    let ascending = [
        "-18446744073709551617",
        "-9223372036854775809",
        "-9223372036854775808",
        "-1e-400",
        "0",
        "1e-400",
        "0.1",
        "0.10000000000000000000001",
        "9223372036854775808.0",
        "9223372036854775808.5",
        "9223372036854775809",
        "18446744073709551615",
        "18446744073709551615.5",
        "18446744073709551617",
    ];
    for (index, lower) in ascending.iter().enumerate() {
        for higher in &ascending[index + 1..] {
            assert!(number(lower) < number(higher) && number(higher) > number(lower), "{lower} < {higher}");
        }
    }
}

#[test]
fn a_type_of_the_users_gets_the_digits_or_at_least_writes_them_back() {
    assert_eq!(*Custom::<u128>::from_json("18446744073709551617").unwrap(), 18446744073709551617);
    assert_eq!(
        Custom::<Vec<f64>>::from_json("[12345678901234567.89]").unwrap().to_json().unwrap(),
        "[12345678901234567.89]"
    );
    assert_eq!(Custom::<String>::from_json("12345678901234567.89").unwrap_err().rule(), Rule::Custom);
    assert_eq!(Custom::<Value>::from_json("12345678901234567.89").unwrap_err().rule(), Rule::NumberRange);
}

#[test]
fn a_type_of_the_users_never_writes_what_it_would_refuse() {
    assert_eq!(Custom::new(f64::NAN).unwrap_err().rule(), Rule::NumberRange);
    assert_eq!(Custom::new(vec![Some(f64::INFINITY)]).unwrap_err().pointer(), "/0");
    let mut ratio = Custom::new(0.5).unwrap();
    *Custom::get_mut(&mut ratio) = f64::NAN;
    assert_eq!(ratio.to_json().unwrap_err().rule(), Rule::NumberRange);
}

#[test]
#[cfg(feature = "canonical")]
fn no_two_integers_share_a_digest() {
    use exactify_runtime::canonical::to_vec;

    assert_eq!(to_vec(&number("100000000000000000000")).unwrap(), b"100000000000000000000");
    assert_eq!(to_vec(&number("333333333.33333329")).unwrap(), b"333333333.3333333");
    // The last is exactly a float, whose bytes are those of 1180591620717411300000.
    for text in LONG.iter().chain(&["100000000000000000001", "1180591620717411303424"]) {
        assert_eq!(to_vec(&number(text)).unwrap_err().rule(), Rule::NumberRange, "{text}");
    }
}

#[test]
#[cfg(feature = "document")]
fn an_edit_leaves_a_long_number_alone() {
    let mut list = exactify_runtime::Document::<List<Number>>::parse("[12345678901234567.890]").unwrap();
    list.try_push(number("12345678901234567.88")).unwrap();
    assert_eq!(list.to_json().unwrap(), "[12345678901234567.890,12345678901234567.88]");
}
