//! `uuid` identifiers.

super::conversions! {
    uuid::Uuid, Uuid, uuid::Uuid::try_parse, ToString::to_string;
}
