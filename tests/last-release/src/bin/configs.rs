//! Uses what each stored `exactify.toml` asked for.

#[path = "../../format-1/mod.rs"]
pub mod first;
#[path = "../../format-2/mod.rs"]
pub mod second;

use first::fleet::v1::server::{Machine, Role};
use first::logging::{Logging, logging::Filter, logging::Sink};

fn main() -> Result<(), exactify_runtime::Error> {
    let machine = Machine::from_json(r#"{"type": "db", "port": 1, "address": "::1", "load": 5, "contact": "none"}"#)?;
    assert_eq!((machine.role, size_of::<Role>()), (Role::Database, 2));
    assert!(machine.address.is_some_and(|address| address.is_loopback()));
    assert!(machine.load.is_some_and(|load| load.get() == 5));
    assert_eq!(first::fleet::v1::user::Login::new("ada")?, "ada");

    let logging = Logging::from_json(r#"{"sink": "out.txt", "filter": {"only": "a"}}"#)?;
    assert!(matches!((logging.sink, logging.filter), (Some(Sink::Other(_)), Some(Filter::Allow(_)))));

    let order = second::order::Order::from_json(r#"{"sku": "TEA-0042", "quantity": 3}"#)?;
    let _: std::collections::BTreeMap<String, _> = order.extra;
    assert_eq!(second::common::Zone::North.as_str(), "north");
    Ok(())
}
