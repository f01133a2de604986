//! `uuid` identifiers.

use crate::format::{self, kubernetes};

super::conversions! {
    uuid::Uuid, [format::Uuid, kubernetes::Uuid, kubernetes::Uuid3, kubernetes::Uuid4, kubernetes::Uuid5],
        |text| uuid::Uuid::try_parse(&text.replace('-', "")), ToString::to_string;
}
