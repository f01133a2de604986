mod shapes;

use exactify_runtime::serde_json::{json, to_string, to_value};
use exactify_runtime::{Error, Rule};
use shapes::*;

type Percent = u8;

fn refusal<T: std::fmt::Debug>(result: Result<T, Error>) -> (String, Rule) {
    let error = result.unwrap_err();
    (error.pointer().to_owned(), error.rule())
}

fn unions() -> Result<(), Error> {
    assert_eq!(Size::from_json("\"auto\"")?, Size::Auto);
    assert!(matches!(Size::from_json("4.0")?, Size::Pixels(pixels) if pixels == 4));
    assert_eq!(refusal(Size::from_json("0")).1, Rule::Minimum);

    // The error is that of the branch that was meant, wherever the tag comes.
    assert_eq!(refusal(Way::from_json(r#"{"seat": 1, "by": "air"}"#)), ("/seat".into(), Rule::Type));
    assert_eq!(refusal(Way::from_json(r#"{"x": 1, "x": 1, "by": "air"}"#)).1, Rule::DuplicateKey);
    assert_eq!(refusal(Either::from_json(r#"{"b": "x"}"#)), ("/b".into(), Rule::MinLength));
    assert_eq!(refusal(Either::from_json(r#"{"a": 1, "b": "xy"}"#)).1, Rule::OneOf);

    // A value that two branches of a oneOf accept is not written, nor one in the wrong variant.
    let both = Either::from(either::A::builder().a(1).extra("b", "xy").build()?);
    assert!(to_string(&both).is_err());
    assert_eq!(refusal(Loose::Other(json!({ "a": "text" })).validate()).1, Rule::Misplaced);
    Ok(())
}

/// Each level has two branches that both read the level below: 2^100 steps, if nothing were remembered.
fn nested_unions() -> Result<(), Error> {
    let nested = |leaf: &str| format!("{}{leaf}{}", r#"{"next":"#.repeat(100), "}".repeat(100));
    assert_eq!(to_string(&Tree::from_json(nested("null"))?).unwrap(), nested("null"));
    assert_eq!(refusal(Tree::from_json(nested("1"))).0, "/next".repeat(100));
    let with_x = |leaf: &str| nested(leaf).replace('}', r#","x":0}"#);
    assert!(NotTree::from_json(with_x("1")).is_ok() && NotTree::from_json(with_x("null")).is_err());
    Ok(())
}

fn tuples() -> Result<(), Error> {
    let mut point = Point::builder().first(1).second(2.5).third("z").rest([true]).build()?;
    assert_eq!(to_string(&point).unwrap(), r#"[1,2.5,"z",true]"#);
    point.second = None;
    assert_eq!(refusal(point.validate()), ("/1".into(), Rule::Misplaced));
    Ok(())
}

fn cases() -> Result<(), Error> {
    let mut job = Job::builder().mode_later("09:00:00Z").build()?;
    assert_eq!(to_value(&job).unwrap(), json!({ "mode": "later", "at": "09:00:00Z" }));
    assert_eq!((job.retries, job.retries_or_default()), (None, 3));

    // `at` is declared in one case only. In the other it is any member, wherever it comes.
    assert_eq!(Job::from_json(r#"{"at": 9, "mode": "now"}"#)?.extra["at"], 9);
    job.extra.insert("at".into(), 9.into());
    assert_eq!(refusal(job.validate()), ("/at".into(), Rule::Misplaced));
    Ok(())
}

fn maps() -> Result<(), Error> {
    let mut headers = Headers::from_json(r#"{"x-a": 1, "b": "c"}"#)?;
    assert!(headers.x_members["x-a"] == 1 && headers.extra["b"] == "c");
    headers.extra.insert("x-b".into(), "text".into());
    assert_eq!(refusal(headers.validate()), ("/x-b".into(), Rule::Misplaced));

    let mut labels = Labels::new([("a", "b")])?;
    assert_eq!(refusal(labels.try_edit(|map| drop(map.insert("c".into(), "d".into())))).1, Rule::MaxProperties);
    assert_eq!(labels.len(), 1);
    Ok(())
}

fn own_types() -> Result<(), Error> {
    let json = r#"{"address":"0:0:0:0:0:0:0:1","load":80,"paths":["b","a"]}"#;
    let host = Host::from_json(json)?;
    assert!(host.address.as_ref().unwrap().is_loopback() && host.paths.as_ref().unwrap().contains("a"));
    assert_eq!(to_string(&host).unwrap(), json, "the spelling is kept");
    assert_eq!(refusal(Host::from_json(r#"{"load": 300}"#)), ("/load".into(), Rule::Custom));
    assert_eq!(to_string(&Host::builder().address(std::net::Ipv6Addr::LOCALHOST).build()?).unwrap(), r#"{"address":"::1"}"#);
    Ok(())
}

fn main() -> Result<(), Error> {
    [unions, nested_unions, tuples, cases, maps, own_types].into_iter().try_for_each(|check| check())
}
