//! What the keys of `exactify.toml` did.

use std::net::Ipv6Addr;

use exactify_runtime::{Custom, Rule};

use crate::fleet::v1::common::Zone;
use crate::fleet::v1::server::{Machine, Mixed, Role};
use crate::fleet::v1::user::{Login, User};
#[cfg(feature = "fallback")]
use crate::hosts;
use crate::{Checked, fleet, refusal, rules, shapes, strings};

macro_rules! paths {
    ($($(#[$gate:meta])* $label:ident($first:literal, $path:literal) = $root:ty,)*) => {
        [$($(#[$gate])* (stringify!($label), $first, $path, <$root>::from_json("0").is_ok()),)*]
    };
}

pub fn check() -> Checked {
    let machine = Machine::builder()
        .role(Role::Database)
        .port(5432)
        .contact("no address, as formats only annotate")
        .address(Ipv6Addr::LOCALHOST)
        .load(Custom::new(80)?)
        .owner(User::builder().name(Login::new("ada")?))
        .zone(Zone::North)
        .mixed(1)
        .build()?;
    assert!(machine.address.as_ref().is_some_and(|address| address.is_loopback()));
    assert!(machine.load.as_deref() == Some(&80) && matches!(machine.mixed, Some(Mixed::Integer(_))));
    assert!(machine.to_json()?.starts_with(r#"{"type":"db","port":5432,"#));
    assert_eq!(refusal(machine.into_builder().port(65536).build()), ("/port".into(), Rule::Maximum));

    let machine = Machine::from_json(r#"{"type": "web", "port": 80, "paths": ["b", "a"]}"#)?;
    assert_eq!(machine.paths.ok_or("no paths")?.into_inner().first().map(String::as_str), Some("a"));

    assert!([Machine::EVERYWHERE, User::EVERYWHERE, Zone::EVERYWHERE].iter().all(|item| item.contains("#[mark]")));
    assert!(Machine::EVERYWHERE.contains("#[non_exhaustive]"));
    assert!(Role::HERE.contains("#[repr(u16)]") && size_of::<Role>() == 2);

    let roots = with_root_types!(paths);
    assert_eq!(roots.len(), if cfg!(feature = "fallback") { 5 } else { 4 });
    assert_eq!(roots.last(), Some(&("FleetV1", "fleet", "fleet::v1", false)));
    Ok(())
}
