//! Generated types in use.

use std::collections::{BTreeSet, HashSet};

use exactify_runtime::serde_json::{self, json};
use exactify_runtime::{self as rt, Error, Nullable, Rule};

use crate::shapes::builder::{AmountBuilder, OrderBuilder};
use crate::shapes::*;
use crate::{Checked, refusal};

fn order() -> OrderBuilder {
    Order::builder().id("AB-1").note(None::<&str>).lines([Point::builder().first(1)])
}

fn literals() -> Checked {
    let point = Point { first: rt::Number::new(1.5)?, second: Some(0.5.try_into()?), rest: vec![true] };
    let mut order = Order {
        id: "AB-1".parse()?,
        note: Nullable::Value("soon".to_owned()),
        lines: rt::List::new([point])?,
        state: Some(State::InTransit),
        tags: None,
        placed: Some("2026-01-02T03:04:05+01:00".try_into()?),
        weight: None,
        parent: Some(Box::new(order().build()?)),
        x_members: rt::Map::from([("x-a".to_owned(), rt::Integer::new(-1)?)]),
        extra: rt::Map::new(),
    };
    assert_eq!(
        serde_json::to_value(&order)?,
        json!({
            "id": "AB-1", "version": "v1", "revision": 2, "note": "soon", "lines": [[1.5, 0.5, true]],
            "state": "in-transit", "placed": "2026-01-02T03:04:05+01:00", "x-a": -1,
            "parent": { "id": "AB-1", "version": "v1", "revision": 2, "note": null, "lines": [[1]] }
        })
    );
    let id: &rt::Matching<rule::Id> = &order.id;
    assert!(*id == "AB-1" && id.as_str().len() == 4 && order.lines[0].first.get() == 1.5);
    assert_eq!(order.note.as_option().map(String::as_str), Some("soon"));

    // What an edit can break is refused by `validate`, and by both ways to write.
    let edits: [(fn(&mut Order), &str, Rule); 5] = [
        (|order| order.placed = None, "/placed", Rule::DependentRequired),
        (|order| drop(order.extra.insert("id".into(), 1.into())), "/id", Rule::Misplaced),
        (|order| drop(order.extra.insert("x-b".into(), 1.into())), "/x-b", Rule::Misplaced),
        (|order| drop(order.extra.insert("_b".into(), 1.into())), "/_b", Rule::Misplaced),
        (|order| order.lines[0].second = None, "/lines/0/1", Rule::Misplaced),
    ];
    for (edit, pointer, rule) in edits {
        let mut edited = order.clone();
        edit(&mut edited);
        assert_eq!(refusal(edited.validate()), (pointer.to_owned(), rule));
        assert_eq!(refusal(edited.to_json()), (pointer.to_owned(), rule));
        assert!(serde_json::to_string(&edited).is_err());
    }
    order.lines.try_push(Point::builder().first(2))?;
    Ok(order.validate()?)
}

fn builders() -> Checked {
    let built = order()
        .note("soon")
        .state("closed")
        .tags(["a", "b"])
        .placed(Some("2026-01-02T03:04:05Z"))
        .parent(order())
        .x_members("x-a", 1)
        .extra("more", json!([1]))
        .build()?;
    assert_eq!((built.state, built.x_members["x-a"].as_i64()), (Some(State::Closed), Some(1)));
    assert_eq!(built.clone().into_builder().build()?, built);
    assert_eq!(OrderBuilder::from(built.clone()).state(None::<State>).build()?.state, None);
    assert_eq!(order().parent(&built).placed("2026-01-02T03:04:05Z").build()?.parent.as_deref(), Some(&built));
    assert_eq!(order().lines([json!([1, 1])]).build()?.lines[0].second.map(f64::from), Some(1.0));
    assert!(format!("{:?}", OrderBuilder::default().clone()).starts_with("OrderBuilder"));

    assert_eq!(refusal(Order::builder().build()), ("/id".into(), Rule::Required));
    assert_eq!(refusal(order().id("ab").build()), ("/id".into(), Rule::Pattern));
    assert_eq!(refusal(order().tags(["a", "longer"]).build()), ("/tags/1".into(), Rule::MaxLength));
    assert_eq!(refusal(order().x_members("x-a", 0.5).build()), ("/x-a".into(), Rule::Type));
    assert_eq!(refusal(order().lines([Point::builder()]).build()), ("/lines/0/0".into(), Rule::Required));
    assert_eq!(Point::builder().first(1).second(1).rest([true]).build()?.to_json()?, "[1,1,true]");
    assert_eq!(Empty::builder().build()?, Empty {});
    Ok(())
}

fn cases() -> Checked {
    let daily = JobModeDaily::builder().worker("w").until("2026-01-02");
    let jobs = [Job::builder().mode_now("w"), Job::builder().mode_later("09:00:00Z"), Job::builder().mode_daily(daily)];
    for job in jobs.into_iter().chain([Job::builder().mode(JobMode::Never)]) {
        let job = job.build()?;
        let expected = match &job.mode {
            JobMode::Now(worker) => json!({ "mode": "now", "worker": worker, "rush": true }),
            JobMode::Later(at) => json!({ "mode": "later", "worker": null, "at": at }),
            JobMode::Daily(JobModeDaily { worker, until }) => {
                json!({ "mode": "daily", "worker": worker, "until": until })
            }
            JobMode::Never => json!({ "mode": "never", "worker": null }),
        };
        assert_eq!(serde_json::to_value(&job)?, expected);
    }
    assert_eq!(refusal(Job::builder().build()), ("/mode".into(), Rule::Required));
    assert_eq!(refusal(Job::builder().mode_later("soon").build()), ("/at".into(), Rule::Format));
    assert_eq!(refusal(Job::builder().mode_now("w").extra("rush", 1).build()), ("/rush".into(), Rule::Misplaced));

    // `weight` fills in its own unit, and keeps to it.
    let weighed = || -> AmountBuilder { Amount::builder().basis_weighed(1.5) };
    let mut weight: Weight = order().weight(weighed()).build()?.weight.ok_or("no weight")?;
    assert!(weight.unit == AmountUnit::Kg && matches!(weight.basis, AmountBasis::Weighed(value) if value == 1.5));
    assert_eq!(refusal(weight.try_edit(|amount| amount.unit = AmountUnit::Lb)), ("/unit".into(), Rule::Const));
    weight.try_edit(|amount| amount.basis = AmountBasis::Unknown)?;
    assert_eq!(weight.into_inner(), Amount { unit: AmountUnit::Kg, basis: AmountBasis::Unknown });
    assert_eq!(refusal(weighed().build()), ("/unit".into(), Rule::Required));
    Ok(())
}

/// What a builder's setter for a `T` makes of `value`.
fn field<T: rt::Exact, M>(value: impl rt::IntoField<T, M>) -> Result<T, Error> {
    let mut list = rt::List::<T>::from_json("[]")?;
    list.try_push(value)?;
    Ok(list.into_vec().remove(0))
}

fn unions() -> Checked {
    let pair = Pair { first: 1, second: rt::Int::new(-1)? };
    assert_eq!(Size::from(pair), Size::Pair(pair));
    assert_eq!(field::<Size, _>(Pair::builder().first(1).second(-1))?, Size::Pair(pair));
    assert_eq!(
        [field::<Size, _>("auto")?, field(true)?, field(2)?],
        [Size::Auto, Size::Boolean(true), Size::Integer(2.try_into()?)]
    );
    assert_eq!([field::<Level, _>("high")?, field(true)?, field(1)?], [Level::High, Level::True, Level::V1]);
    assert_eq!(serde_json::to_string(&[Level::Null, Level::Array1, Level::ObjectA1])?, r#"[null,[1],{"a":1}]"#);

    match Way::from_json(r#"{"deck": 2, "by": "sea"}"#)? {
        Way::Sea(Sea { deck }) => assert_eq!(deck.map(|deck| deck.get()), Some(2)),
        Way::Air(Air { extra }) => panic!("{extra:?}"),
    }
    assert!(matches!(Any::from_json(r#"{"name": "a", "by": "air"}"#)?, Any::Air(_)));
    assert_eq!([field::<Any, _>("a")?, Any::from_json("null")?], [Any::String("a".into()), Any::Null]);
    let both = Either::from(Named::builder().name("a").extra("by", "air").build()?);
    assert!(matches!(both, Either::Named(_)) && refusal(both.to_json()).1 == Rule::OneOf);
    assert_eq!(refusal(Loose::Other(json!({})).validate()).1, Rule::Misplaced);
    assert_eq!(Loose::Object(LooseObject { a: Some(rt::Null), ..Default::default() }).to_json()?, r#"{"a":null}"#);

    let mut nest = Nest::from(vec![Nest(Vec::new())]);
    nest.push(Nest(Vec::new()));
    assert_eq!((nest.len(), nest.to_json()?.as_str()), (2, "[[],[]]"));
    assert_eq!(field::<crate::rules::Rules, _>(["skip"])?.0.len(), 1);
    let mut labels = Labels::new([("a", "b")])?;
    assert_eq!(refusal(labels.try_edit(|map| drop(map.insert("c".into(), "d".into())))).1, Rule::MaxProperties);
    Ok(())
}

fn constants_and_traits() -> Checked {
    assert_eq!([Order::VERSION, Sea::BY, Air::BY], ["v1", "sea", "air"]);
    assert_eq!(SCHEMA_ID, Some("https://example.com/shapes.json"));
    let source: rt::Value = serde_json::from_str(include_str!("../schemas/shapes.json"))?;
    assert_eq!(serde_json::from_str::<rt::Value>(SCHEMA)?, source);

    let order = order().build()?;
    assert_eq!((order.state, order.state_or_default()), (None, State::Open));
    assert_eq!(order.tags_or_default().as_slice(), ["new"]);

    const OPEN: &str = State::Open.as_str();
    assert_eq!(State::all().map(|state| state.to_string()).collect::<Vec<_>>(), [OPEN, "in-transit", "closed"]);
    assert_eq!(("closed".parse::<State>()?, State::try_from("open")?), (State::Closed, State::Open));
    assert_eq!(refusal("lost".parse::<State>()).1, Rule::Enum);

    fn is_copy_and_ord<T: Copy + Ord + std::hash::Hash + Send + Sync + Unpin>() {}
    is_copy_and_ord::<(State, Level, Size, Pair, Sea, Amount, AmountBasis, Weight)>();
    assert!(State::Open < State::Closed && Size::Auto < Size::Boolean(false));
    assert_eq!(BTreeSet::from([JobMode::Never, JobMode::Now("w".into())]).last(), Some(&JobMode::Never));
    assert_eq!(HashSet::from([order.clone(), order]).len(), 1);
    assert_eq!((Sea::default().to_json()?, Air::default().extra.len()), (r#"{"by":"sea"}"#.to_owned(), 0));
    Ok(())
}

fn errors() -> Checked {
    let error = Pair::from_json("[1,\n 10]").unwrap_err();
    assert_eq!((error.pointer(), error.rule(), error.rule().as_str()), ("/1", Rule::Maximum, "maximum"));
    assert_eq!((error.value(), error.line(), error.column()), (Some("10"), Some(2), Some(2)));
    assert_eq!(error.message(), "10 is above the maximum 9");
    assert!(serde_json::from_str::<Pair>("[1, 10]").unwrap_err().to_string().starts_with("/1: 10 is above"));
    Ok(())
}

fn other_crates() -> Checked {
    let schema = schemars::schema_for!(Order).to_value();
    assert_eq!(schema["required"], json!(["id", "version", "revision", "note", "lines"]));
    assert_eq!(schemars::schema_for!(Id).as_value()["pattern"], "^[A-Z]{2}-[0-9]+$");
    assert_eq!(schemars::schema_for!(crate::fleet::v1::user::User).as_value()["required"], json!(["name"]));

    let placed = order().placed(jiff::Timestamp::UNIX_EPOCH).build()?.placed.ok_or("no time")?;
    assert_eq!(placed, "1970-01-01T00:00:00Z");
    assert_eq!(jiff::Timestamp::try_from(&placed)?, jiff::Timestamp::UNIX_EPOCH);
    assert_eq!(chrono::DateTime::<chrono::Utc>::try_from(&placed)?.timestamp(), 0);
    let typed: rt::DateTime = chrono::DateTime::UNIX_EPOCH.try_into()?;
    assert_eq!(typed, placed);
    let strings = crate::strings::Strings::builder().uuid(uuid::Uuid::nil()).build()?;
    assert!(uuid::Uuid::try_from(&strings.uuid.ok_or("no id")?)?.is_nil());

    #[cfg(feature = "fallback")]
    {
        use crate::hosts::Hosts;
        assert!(Hosts::from_json(r#"["example.com", "bücher.example", "ü@example.com"]"#).is_ok());
        assert_eq!(refusal(Hosts::from_json(r#"["-"]"#)), ("/0".into(), Rule::Format));
    }
    Ok(())
}

pub fn check() -> Checked {
    let checks = [literals, builders, cases, unions, constants_and_traits, errors, other_crates];
    checks.into_iter().try_for_each(|check| check())
}
