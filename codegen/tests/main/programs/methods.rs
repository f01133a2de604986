mod bare;
mod sorted;
mod types;

use std::collections::{BTreeSet, HashSet};

use exactify_runtime::serde_json::json;
use exactify_runtime::{Error, MAX_ERRORS, OrderedMap, Rule};

macro_rules! choose_branches {
    ($module:ident) => {{
        use $module::{Chain, Reply};
        assert!(matches!(Reply::from_json(r#"{"id": 1}"#)?, Reply::Base(_)));
        assert!(matches!(Reply::from_json(r#"{"id": 1, "other": null}"#)?, Reply::Base(_)));
        assert!(matches!(Reply::from_json(r#"{"name": "a", "id": 1}"#)?, Reply::Named(_)));
        assert!(matches!(Reply::from_json(r#"{"name": null, "id": 1}"#)?, Reply::Base(_)));
        assert!(matches!(Reply::from_json(r#"{"id": 1, "other": 2}"#)?, Reply::Base(_)));
        assert!(matches!(Reply::from_json(r#"{"other": 2}"#)?, Reply::Flags(_)));
        assert!(matches!(Reply::from_json(r#"{"id": 1, "part": {"x": 1}}"#)?, Reply::Vague(_)));
        assert!(matches!(Reply::from_json(r#"{"id": 1, "part": {"id": 1}}"#)?, Reply::Nested(_)));

        // Both branches match at every level, so with nothing remembered this would take 2^100 reads.
        let level = |inner, n: usize| format!(r#"{{"n":{n},"next":{inner},"{}":"x"}}"#, ["other", "side"][n % 2]);
        let text = (0..100).fold(r#"{"n":0}"#.to_owned(), level);
        let chain = Chain::from_json(&text)?;
        assert_eq!(chain.to_json()?, text);
        let sides = format!("{chain:?}");
        assert_eq!(sides.matches("side: Some").count(), 50);
        assert_eq!(sides.matches("side: None").count(), 0);
    }};
}

/// The line, pointer and rule of each fault.
fn faults(errors: Vec<Error>) -> Vec<String> {
    errors.iter().map(|error| format!("{} {} {}", error.line().unwrap(), error.pointer(), error.rule())).collect()
}

fn list_faults(errors: fn(&str) -> Vec<Error>) {
    let text = r#"{
        "user": 1,
        "unknown": 1,
        "tags": [1, "a", "a", null],
        "pair": [1, 2, 3],
        "limits": {"abc": true, "b": 1, "c": true, "c": false, "d": 2},
        "range": {"low": "a", "step": 1, "x": 1, "y": 1},
        "event": {"kind": "move"},
        "closed": {"import": 1, "require": 2, "id": null}
    }"#;
    let expected = [
        "1 /name required", "1 /port required", "1 /password dependentRequired",
        "2 /user type",
        "3 /unknown additionalProperties",
        "4 /tags maxItems", "4 /tags/0 type", "4 /tags/2 uniqueItems", "4 /tags/3 type",
        "5 /pair maxItems", "5 /pair/0 type", "5 /pair/1 type",
        "6 /limits/abc propertyNames", "6 /limits/b type", "6 /limits/c duplicateKey", "6 /limits/d type",
        "7 /range not", "7 /range/low type", "7 /range/x propertyNames", "7 /range/y propertyNames",
        "8 /event/at required", "8 /event/x required", "8 /event/y required",
        "9 /closed/id type",
    ];
    assert_eq!(faults(errors(text)), expected);
    assert_eq!(faults(errors(&format!("\u{feff}{}", text.replace('\n', "\r\n")))), expected);

    // A faulty part still counts as being there.
    let with = |member: &str| faults(errors(&format!(r#"{{"name": "a", "port": 1, {member}}}"#)));
    assert_eq!(with(r#""tags": ["a", 1]"#), ["1 /tags/1 type"]);
    assert_eq!(with(r#""range": {"low": 1, "high": "a"}"#), ["1 /range/high type"]);
    assert_eq!(with(r#""user": "a", "password": 1"#), ["1 /password type"]);
    assert_eq!(with(r#""event": {"kind": 1, "at": 2}"#), ["1 /event/kind enum", "1 /event/at type"]);
    assert_eq!(with(r#""closed": {"import": 1, "require": 2}"#), ["1 /closed/import type", "1 /closed/require type"]);
    assert_eq!(with(r#""user": 1, ]"#), ["1 /user type", "1  syntax"]);
    assert!(with(r#""icon": "not base64""#).is_empty());

    // What stands in for a faulty part is not judged.
    assert_eq!(with(r#""grid": {"rows": [5]}"#), ["1 /grid/rows/0 type"]);
    assert_eq!(with(r#""grid": {"rows": [[], 5]}"#), ["1 /grid/filler required", "1 /grid/rows/1 type"]);

    let many = with(&format!(r#""tags": [{}0]"#, "0,".repeat(10 * MAX_ERRORS)));
    assert_eq!((many.len(), &*many[1]), (MAX_ERRORS, "1 /tags/0 type"));
}

fn keep_order() -> Result<(), Error> {
    use types::{Base, Closed, Conditions};

    let text = r#"{"id":1,"z":1,"a":2}"#;
    assert_eq!(Base::from_json(text)?.to_json()?, text);
    assert_eq!(types::Reply::from_json(text)?.to_json()?, text);
    assert_eq!(Base::builder().id(1).extra("z", 0).extra("a", 2).extra("z", 1).build()?.to_json()?, text);
    assert_eq!(sorted::Base::from_json(text)?.to_json()?, r#"{"id":1,"a":2,"z":1}"#);

    let tagged = types::Tagged::from_json(r#"{"z":1,"y":2,"is":1,"x":3}"#)?;
    assert_eq!(tagged.to_json()?, r#"{"is":1,"z":1,"y":2,"x":3}"#);

    let text = r#"{"types":"t","import":"i","browser":"b","require":"r"}"#;
    assert_eq!(Closed::from_json(text)?.to_json()?, text);
    assert_eq!(bare::Closed::from_json(text)?.to_json()?, text);
    let mut conditions = Conditions::from_json(text)?.into_builder().default("d").build()?;
    assert_eq!(conditions.to_json()?, text.replace('}', r#","default":"d"}"#));
    conditions.import = None;
    conditions.matching.sort_keys();
    assert_eq!(conditions.to_json()?, r#"{"browser":"b","types":"t","require":"r","default":"d"}"#);
    conditions.matching.insert("import".into(), "i".into());
    assert_eq!(conditions.to_json().unwrap_err().rule(), Rule::Misplaced);

    let maps = [r#"{"a":1,"b":2}"#, r#"{"b":2,"a":1}"#, r#"{"a":2,"b":1}"#].map(OrderedMap::<u8>::from_json);
    let maps: Vec<_> = maps.into_iter().collect::<Result<_, _>>()?;
    assert!(maps[0] == maps[1] && maps[1] < maps[2]);
    assert_eq!((HashSet::<_>::from_iter(&maps).len(), BTreeSet::from_iter(&maps).len()), (2, 2));
    assert_eq!(OrderedMap::<u8>::from_json(r#"{"a":1,"a":1}"#).unwrap_err().rule(), Rule::DuplicateKey);
    Ok(())
}

fn main() -> Result<(), Error> {
    choose_branches!(sorted);
    choose_branches!(types);
    list_faults(|text| sorted::Root::errors(text));
    list_faults(|text| types::Root::errors(text));
    keep_order()?;

    let mut named = types::Named::from_value(json!({ "id": 1, "name": "a" }))?;
    assert!(matches!(types::Reply::from_value(named.to_value()?)?, types::Reply::Named(_)));
    assert_eq!(named.to_json_pretty()?, "{\n  \"id\": 1,\n  \"name\": \"a\"\n}");
    assert_eq!(types::Named::from_value(&json!({ "id": "a" })).unwrap_err().pointer(), "/id");
    named.extra.insert("id".into(), json!(2));
    assert_eq!([named.to_value().unwrap_err().pointer(), named.to_json_pretty().unwrap_err().pointer()], ["/id"; 2]);
    Ok(())
}
