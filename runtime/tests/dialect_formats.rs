//! The formats of OpenAPI and Kubernetes convert to and from what they stand for, as JSON Schema's do.

use std::net::{IpAddr, Ipv4Addr};
use std::time::UNIX_EPOCH;

use exactify_runtime::format::kubernetes;
use exactify_runtime::{Error, Formatted};

type Timestamp = Formatted<kubernetes::DateTime>;

#[test]
fn an_address_with_leading_zeros_is_decimal() -> Result<(), Error> {
    type Address = Formatted<kubernetes::Ipv4>;
    for text in ["010.0.00.1", "::ffff:10.0.0.1"] {
        assert_eq!(Ipv4Addr::try_from(&Address::new(text)?)?, Ipv4Addr::new(10, 0, 0, 1));
    }
    let unmapped = Address::new("1::10.0.0.1")?;
    assert!(Ipv4Addr::try_from(&unmapped).is_err() && IpAddr::from(&unmapped).is_ipv6());
    assert_eq!(Address::from(Ipv4Addr::LOCALHOST), "127.0.0.1");
    Ok(())
}

#[test]
fn timestamps_come_from_the_clock_and_are_ordered_by_instant() -> Result<(), Error> {
    assert_eq!(Timestamp::try_from(UNIX_EPOCH)?, "1970-01-01T00:00:00Z");
    assert!(Timestamp::new("2026-03-04T06:00:00+05:00")? < Timestamp::new("2026-03-04T02:00:00Z")?);
    Ok(())
}

#[test]
#[cfg(feature = "base64")]
fn checked_base64_always_decodes() -> Result<(), Error> {
    type Bytes = Formatted<exactify_runtime::format::Base64>;
    assert_eq!(Bytes::encode("fo"), "Zm8=");
    assert_eq!([Bytes::new("Zh==")?.decode()?, Bytes::new("")?.decode()?], [&b"f"[..], b""]);
    for text in ["not base64!", "Zm8", "Zm8==", "Z===", "Zg==Zg==", "a-_b"] {
        assert!(Bytes::new(text).is_err(), "{text}");
    }
    assert_eq!(Formatted::<kubernetes::Byte>::try_from(&b"fo"[..])?.decode()?, b"fo");
    assert!(Formatted::<kubernetes::Byte>::try_from(Vec::new()).is_err());
    Ok(())
}

#[test]
#[cfg(all(feature = "chrono", feature = "jiff", feature = "uuid"))]
fn other_crates_types_convert() -> Result<(), Error> {
    let epoch = Timestamp::new("1970-01-01T01:00:00+01:00")?;
    assert_eq!(chrono::DateTime::<chrono::Utc>::try_from(&epoch)?, chrono::DateTime::UNIX_EPOCH);
    assert_eq!(jiff::Timestamp::try_from(&epoch)?, jiff::Timestamp::UNIX_EPOCH);
    let id = Formatted::<kubernetes::Uuid>::new("ffffffff-ffffffffffff-ffffffffffff")?;
    assert_eq!(uuid::Uuid::try_from(&id)?, uuid::Uuid::max());
    Ok(())
}
