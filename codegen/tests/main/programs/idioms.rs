mod types;

use std::collections::HashSet;

use exactify_runtime::serde_json::json;
use exactify_runtime::{Error, Nullable, Rule};
use types::*;

fn newtypes() -> Result<(), Error> {
    let user = UserId::from("ada");
    assert_eq!((user.to_string(), user.len()), ("ada".to_owned(), 3));
    assert!(user == "ada" && HashSet::from([user.clone()]).contains("ada"));
    assert_eq!(String::from(GroupId::from("staff")), "staff");
    assert_eq!("AB".parse::<Sku>()?, Sku::try_from("AB".to_owned())?);
    assert_eq!(Sku::try_from("ab").unwrap_err().rule(), Rule::Pattern);
    assert_eq!(Sku::default(), "A");
    assert_eq!(*"80".parse::<Port>()? + 1, 81);
    assert_eq!(format!("{:>4}", Port::from(80)), "  80");
    assert_eq!(Port::from_json("80.0")?, 80);
    assert!("65536".parse::<Port>().is_err() && Level::try_from(0).is_err() && Ratio::try_from(1.5).is_err());
    assert_eq!((u64::from(Level::try_from(3)?), i128::from(Offset::from(-3))), (3, -3));
    assert!(*"true".parse::<Flag>()? && "1".parse::<Flag>().is_err());
    Ok(())
}

fn primitives_and_defaults() -> Result<(), Error> {
    let server = Server::from_json(r#"{"port": 443, "owner": "ada", "skew": -128, "load": 200.5, "tls": {}}"#)?;
    let (port, skew, tls): (u16, Option<i8>, Option<&server::Tls>) = (server.port, server.skew, server.tls.as_ref());
    assert_eq!((port, skew, tls), (443, Some(-128), Some(&server::Tls::default())));
    for member in ["port", "skew", "load"] {
        let mut value = server.to_value()?;
        value[member] = 70_000.into();
        assert_eq!(Server::from_value(value).unwrap_err().pointer(), format!("/{member}"));
    }
    assert_eq!(Server::default().to_json()?, r#"{"port":80,"owner":"root"}"#);
    assert_eq!(server::tls::Mode::default(), server::tls::Mode::On);

    let mut server = Server::builder().port(1).owner("ada").timeout("1s").build()?;
    server.retry = server.timeout.replace(5.into());
    assert_eq!(format!("{} {}", server.retry.unwrap(), server.timeout.unwrap()), "1s 5");
    Ok(())
}

fn open_enums() -> Result<(), Error> {
    assert_eq!([Wrap::from("clamp"), Wrap::default(), "other".parse()?], [Wrap::Clamp, Wrap::Repeat, Wrap::OtherValue]);
    let wrap = Wrap::from_json(r#""mirror""#)?;
    assert_eq!((&wrap, wrap.as_str(), Wrap::Clamp.to_string()), (&Wrap::Other("mirror".into()), "mirror", "clamp".into()));
    assert!(Wrap::from_json("1").is_err());
    assert_eq!([Filter::from_json("9728.0")?, Filter::from(-1)], [Filter::Nearest, Filter::Off]);
    assert_eq!((Filter::from_json("7")?.get(), Filter::Nearest.to_json()?), (7, "9728".into()));
    assert!(matches!(Lib::from_json(r#""es5""#)?, Nullable::Value(_)) && Lib::from_json("null")? == Nullable::Null);
    assert_eq!(Lib::from_json(r#""dom.iterable""#)?.as_option().map(|lib| lib.as_str()), Some("dom.iterable"));
    assert!(Lib::from_json(r#""web""#).is_err() && Twice::from_json(r#""a""#).is_err());
    assert_eq!(format!("{} {}", Code::Red, Named::High), "1 2");
    Ok(())
}

fn facets() -> Result<(), Error> {
    let project = Project::from_json(r#"{"include": ["a"], "exclude": ["b"]}"#)?;
    assert_eq!((project.include.unwrap(), project.exclude.unwrap()), (vec!["a".to_owned()], vec!["b".to_owned()]));

    let text = r#"{"exclude":["b"],"include":["a",1]}"#;
    let mut project = Project::from_json(text)?;
    assert_eq!((&project.include, &project.extra["include"]), (&None, &json!(["a", 1])));
    assert_eq!(project.to_json()?, text);
    project.include = Some(Vec::new());
    assert_eq!(project.to_json().unwrap_err().rule(), Rule::DuplicateKey);

    assert!(Project::from_json(r#"{"include": 1, "exclude": 1}"#).is_err());
    for twice in [r#"{"include": 1, "include": []}"#, r#"{"include": [], "include": 1}"#] {
        assert_eq!(Project::from_json(twice).unwrap_err().rule(), Rule::DuplicateKey);
    }
    assert_eq!(Project::default().to_json()?, "{}");
    Ok(())
}

fn unions() -> Result<(), Error> {
    let moved = Event::from_json(r#"{"Move": {"x": 1}}"#)?;
    assert!(matches!(moved, Event::Move(event::Move { x: 1, .. })));
    assert_eq!(Event::Again(Box::new("hi".to_owned().into())).to_json()?, r#"{"Again":{"Say":"hi"}}"#);
    assert_eq!(Event::from_json(r#"{"Move": {"x": "1"}}"#).unwrap_err().pointer(), "/Move/x");
    assert!(Event::from_json(r#"{"Say": "a", "Move": {"x": 1}}"#).is_err() && Event::from_json("{}").is_err());
    assert!(Event::Quit.is_quit() && moved.as_say().is_none() && moved.as_move().is_some());

    let request = Request::from_value(json!({ "id": 2, "method": "any", "next": { "id": 3, "method": "ping", "len": 4 } }))?;
    assert_eq!(format!("{} {}", request.method(), request.id()), "any 2");
    let next = request.next().unwrap();
    assert_eq!((request.len(), next.len(), next.method()), (None, Some(4), "ping"));
    assert_eq!(Request::from(next.as_ping().unwrap().clone()), *next);
    assert!(request.as_work().is_some_and(|work| work.is_batch() && work.clone_().is_none()));
    Ok(())
}

fn main() -> Result<(), Error> {
    newtypes()?;
    primitives_and_defaults()?;
    open_enums()?;
    facets()?;
    unions()
}
