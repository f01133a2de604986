//! The runtime's own types, away from any generated code.

use std::collections::HashSet;
use std::net::{Ipv4Addr, Ipv6Addr};

use exactify_runtime::{
    Custom, Error, Formatted, Int, Integer, List, Map, Number, Rule, Text, UniqueList, Value, format, serde_json,
};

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
    let is_word = |text: &str| exactify_runtime::__private::generated::all_bytes(text, .., [b'_'..=b'_', b'a'..=b'z']);
    for length in 0..50 {
        assert!(is_word(&"az_".repeat(17)[..length]));
        for (at, odd) in (0..=length).flat_map(|at| ["`", "{", "é"].map(|odd| (at, odd))) {
            assert!(!is_word(&format!("{}{odd}{}", "a".repeat(at), "z".repeat(length - at))));
        }
    }
}

/// It has no bound on `C` or `F`, as a user's function need not.
fn assert_ascending<const MIN: usize, const MAX: usize, C, F: format::Format>(texts: &[Text<MIN, MAX, C, F>]) {
    for (i, a) in texts.iter().enumerate() {
        for (j, b) in texts.iter().enumerate() {
            assert_eq!((a.cmp(b), a < b, a == b), (i.cmp(&j), i < j, i == j), "{a} and {b}");
        }
    }
}

#[test]
fn timestamps_are_ordered_by_instant_and_then_by_spelling() {
    let ascending = [
        "0000-01-01T00:00:00+23:59",
        "0000-01-01T00:00:00Z",
        "1998-12-31T23:59:59.9Z",
        "1998-12-31T15:59:60-08:00",
        "1998-12-31T23:59:60Z",
        "1999-01-01T00:59:60.5+01:00",
        "1999-01-01T00:00:00Z",
        "2026-03-04T06:00:00+05:00",
        "2026-03-04t01:30:00z",
        "2026-03-04T02:00:00Z",
        "2026-03-04T02:00:07.000Z",
        "2026-03-04T02:00:07Z",
        "2026-03-04T02:00:07.0000000000000000000000000000000000000001Z",
        "2026-03-04T02:00:07.49Z",
        "2026-03-04T02:00:07.5Z",
        "2026-03-04T02:00:07.51Z",
        "2026-03-03T23:00:00-05:00",
        "9999-12-31T23:59:59Z",
        "9999-12-31T23:00:00-23:59",
    ];
    assert_ascending(&ascending.map(|text| <exactify_runtime::DateTime>::new(text).unwrap()));
    let bounded = ascending.map(|text| Text::<20, 64, (), format::DateTime>::new(text).unwrap());
    assert_ascending(&bounded);
    assert!(HashSet::from(bounded).contains(&"2026-03-04T02:00:07Z".parse().unwrap()));
}

#[test]
fn times_are_ordered_as_on_one_date_and_other_texts_as_strings() {
    let times = ["00:30:00+01:00", "06:00:00+05:00", "02:00:07Z", "02:00:07.5Z", "23:59:60Z", "23:00:00-02:00"];
    assert_ascending(&times.map(|text| <exactify_runtime::Time>::new(text).unwrap()));
    assert_ascending(&["2026-03-04T02:00:00Z", "2026-03-04T06:00:00+05:00"].map(|text| <Text>::new(text).unwrap()));
}

/// It bites where some crate has switched on serde_json's `raw_value` or `arbitrary_precision`.
#[test]
fn a_custom_value_takes_the_keys_that_serde_json_reserves() -> Result<(), Error> {
    for key in ["$serde_json::private::RawValue", "$serde_json::private::Number"] {
        for member in ["1", "text"] {
            let value = serde_json::json!([{ key: member }]);
            assert_eq!(*Custom::<Value>::from_json(value.to_string())?, value);
            assert_eq!(Custom::new(value.clone())?.to_json()?, value.to_string());
        }
    }
    Ok(())
}

#[test]
fn an_address_converts_both_ways_and_keeps_its_spelling() -> Result<(), Error> {
    let text = Formatted::<format::Ipv6>::new("0:0::1")?;
    assert_eq!((Ipv6Addr::from(&text), text.as_str()), (Ipv6Addr::LOCALHOST, "0:0::1"));
    assert_eq!(Formatted::<format::Ipv4>::from(Ipv4Addr::LOCALHOST), "127.0.0.1");
    let short = |address: Ipv4Addr| List::<Text<0, 9, (), format::Ipv4>>::new([address]);
    assert_eq!(Ipv4Addr::from(&short(Ipv4Addr::LOCALHOST)?[0]), Ipv4Addr::LOCALHOST);
    assert_eq!(short(Ipv4Addr::BROADCAST).unwrap_err().rule(), Rule::MaxLength);
    Ok(())
}

#[test]
#[cfg(feature = "base64")]
fn the_format_byte_takes_any_string_and_only_decoding_checks_it() -> Result<(), Error> {
    type Bytes = Formatted<format::Byte>;
    // From the test vectors of RFC 4648.
    assert_eq!([Bytes::encode(""), Bytes::encode("f"), b"foob"[..].into()], ["", "Zg==", "Zm9vYg=="]);
    assert_eq!([Bytes::new("Zm8=")?.decode()?, Vec::try_from(&Bytes::new("Zm8")?)?], [b"fo", b"fo"]);
    assert_eq!(Bytes::from_json("\"not base64!\"")?.decode().unwrap_err().rule(), Rule::Format);
    Ok(())
}

#[test]
fn a_deserializer_that_tells_the_path_gets_only_the_rest_of_it() {
    type Lists = exactify_runtime::List<exactify_runtime::UniqueList<u8>>;
    let tracked = |text: &str| {
        let source = &mut exactify_runtime::serde_json::Deserializer::from_slice(text.as_bytes());
        serde_path_to_error::deserialize::<_, Lists>(source).unwrap_err().to_string()
    };
    assert_eq!(tracked("[[], [true]]"), "[1][0]: true is not of type integer at line 1 column 10");
    assert!(tracked("[[7, 7]]").starts_with("[0]: /1: 7 is in the array twice"));
    let plain = exactify_runtime::serde_json::from_str::<Lists>("[[], [true]]").unwrap_err();
    assert_eq!(plain.to_string(), "/1/0: true is not of type integer at line 1 column 10");
}
