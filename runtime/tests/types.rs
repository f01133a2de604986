//! The runtime's own types, away from any generated code.

use std::collections::HashSet;

use exactify_runtime::{Error, Int, Integer, List, Map, Number, Rule, Text, UniqueList, Value, serde_json};

#[test]
fn a_length_counts_code_points() {
    let fits = |text: &str| Text::<2, 3>::new(text).is_ok();
    assert_eq!(["😀", "😀😀", "e\u{301}", "😀😀😀", "abcd"].map(fits), [false, true, true, true, false]);
}

#[test]
fn an_unbounded_integer_spans_both_64_bit_types() -> Result<(), Error> {
    assert_eq!(<Integer>::from_json(u64::MAX.to_string())?.as_u64(), Some(u64::MAX));
    assert_eq!(<Integer>::from_json(i64::MIN.to_string())?.as_i64(), Some(i64::MIN));
    assert_eq!(<Integer>::new(i128::from(i64::MIN) - 1).unwrap_err().rule(), Rule::NumberRange);
    assert_eq!(Int::<-1, 1>::from_json("1e30").unwrap_err().rule(), Rule::Maximum);
    Ok(())
}

#[test]
fn numbers_are_equal_ordered_and_hashed_by_exact_value() -> Result<(), Error> {
    let number = |text: &str| <Number>::from_json(text);
    assert_eq!(HashSet::from([number("1")?, number("1.0")?, number("0")?, number("-0.0")?]).len(), 2);
    assert!(number("9007199254740993")? > number("9007199254740992.0")?);
    assert!(number("18446744073709551615")? < number("18446744073709551616")?);
    Ok(())
}

#[test]
fn uniqueness_is_by_json_value_in_short_and_long_lists() {
    for filler in [0, 50] {
        let list = |items: &str| {
            let others: String = (0..filler).map(|index| format!("\"{index}\",")).collect();
            UniqueList::<Value>::from_json(format!("[{others}{items}]"))
                .map(drop)
                .map_err(|error| error.pointer().to_owned())
        };
        assert_eq!(list(r#"{"a":[1],"b":2},{"b":2.0,"a":[1.0]}"#), Err(format!("/{}", filler + 1)));
        assert_eq!(list("1,true,0,false,[],{},9007199254740993,9007199254740992"), Ok(()));
    }
}

#[test]
fn a_failed_edit_leaves_a_list_as_it_was() -> Result<(), Error> {
    let mut list = UniqueList::<Text<1, 4>, 1, 3>::new(["a", "b"])?;
    let failures = [
        list.try_extend(["c", "d"]),
        list.try_extend(["a"]),
        list.try_insert(0, "too long"),
        list.try_retain(|_| false),
        list.try_edit(|items| items[1] = items[0].clone()),
    ];
    let rules = failures.map(|failure| failure.unwrap_err().rule());
    assert_eq!(rules, [Rule::MaxItems, Rule::UniqueItems, Rule::MaxLength, Rule::MinItems, Rule::UniqueItems]);
    assert_eq!(list, ["a", "b"]);
    assert_eq!(List::<u64>::default().try_pop(), Ok(None));
    Ok(())
}

#[test]
fn to_json_gives_the_bytes_of_serde_json_wherever_an_escape_is() -> Result<(), Error> {
    for (length, odd) in
        (0..50).flat_map(|length| ["\"", "\\", "\0", "\u{1f}", "\u{7f}", "é", ","].map(|odd| (length, odd)))
    {
        for at in 0..=length {
            let text = format!("{}{odd}{}", "a".repeat(at), "a".repeat(length - at));
            let value = serde_json::json!([{ &text: [text, {}, [], 1.5e300, -1, null] }, text]);
            assert_eq!(List::<Value>::from_json(value.to_string())?.to_json()?, value.to_string());
        }
    }
    Ok(())
}

#[test]
fn a_large_map_keeps_every_member_and_refuses_a_repeated_one() {
    let members: String = (0..200).rev().map(|index| format!("\"k{index}\":{index},")).collect();
    let read = |last: &str| List::<Map<u64>>::from_json(format!("[{{{members}\"{last}\":200}}]"));
    assert_eq!(read("k200").unwrap()[0], (0..=200).map(|index| (format!("k{index}"), index)).collect());
    for repeated in ["k199", "k0"] {
        let error = read(repeated).unwrap_err();
        assert_eq!(
            (error.rule(), error.pointer(), error.value()),
            (Rule::DuplicateKey, &*format!("/0/{repeated}"), Some("200"))
        );
    }
}

#[test]
fn an_unreadable_name_does_not_pass_for_the_end_of_its_object() {
    for text in [r#"[{"a":1,"\ud800":2}]"#, r#"[{"a":1,}]"#, r#"[{"a":1 "b":2}]"#, "[{1:2}]"] {
        assert_eq!(List::<Map>::from_json(text).unwrap_err().rule(), Rule::Syntax, "{text}");
        assert!(serde_json::from_str::<List<Value>>(text).unwrap_err().is_syntax(), "{text}");
    }
}

#[test]
fn a_byte_outside_a_class_is_found_at_any_place() {
    let is_word = |text: &str| exactify_runtime::__private::v1::all_bytes(text, .., [b'_'..=b'_', b'a'..=b'z']);
    for length in 0..50 {
        assert!(is_word(&"az_".repeat(17)[..length]));
        for (at, odd) in (0..=length).flat_map(|at| ["`", "{", "é"].map(|odd| (at, odd))) {
            assert!(!is_word(&format!("{}{odd}{}", "a".repeat(at), "z".repeat(length - at))));
        }
    }
}
