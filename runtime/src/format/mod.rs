//! The values of `format`, as parameters of [`Formatted`](crate::Formatted).
//!
//! The three that need IDNA tables are in the `fallback` module, and a CRD has those of [`kubernetes`].

pub mod kubernetes;
pub(crate) mod order;
mod syntax;
mod time;

/// A value of the `format` keyword. `()` accepts any string.
pub trait Format: Sealed + 'static {
    /// The name in a schema.
    const NAME: &'static str;

    /// Whether its strings are kept out of `Debug` and of errors.
    #[doc(hidden)]
    const IS_SECRET: bool = false;

    /// How its strings are ordered.
    #[doc(hidden)]
    type Order: order::Order;

    /// Whether `text` is in this format.
    fn accepts(text: &str) -> bool;
}

pub(crate) use sealed::Sealed;

mod sealed {
    /// Keeps [`Format`](super::Format) free to grow.
    pub trait Sealed {}
}

impl Sealed for () {}

impl Format for () {
    const NAME: &'static str = "";
    type Order = order::ByText;

    #[inline]
    fn accepts(_: &str) -> bool {
        true
    }
}

macro_rules! formats {
    ($($(#[cfg($condition:meta)])? $type:ident = $name:literal, $doc:literal, $accepts:expr $(, $order:ident)?;)*) => {$(
        #[doc = concat!("`", $name, "`: ", $doc, ".")]
        $(#[cfg($condition)])?
        #[derive(Debug)]
        pub enum $type {}

        $(#[cfg($condition)])?
        impl $crate::format::Sealed for $type {}

        $(#[cfg($condition)])?
        impl $crate::format::Format for $type {
            const NAME: &'static str = $name;
            const IS_SECRET: bool = matches!($name.as_bytes(), b"password");
            type Order = $crate::format::order::OrByText<$($crate::format::order::$order)?>;

            #[inline]
            fn accepts(text: &str) -> bool {
                let accepts: fn(&str) -> bool = $accepts;
                accepts(text)
            }
        }
    )*};
}

pub(crate) use formats;

formats! {
    DateTime = "date-time", "an RFC 3339 timestamp", time::is_date_time, ByInstant;
    Date = "date", "an RFC 3339 calendar date", |text| time::is_date(text.as_bytes());
    Time = "time", "an RFC 3339 time of day with its offset", |text| time::is_time(text.as_bytes()), ByTimeOfDay;
    Duration = "duration", "a duration by appendix A of RFC 3339", time::is_duration;
    Uuid = "uuid", "a hyphenated RFC 9562 UUID", syntax::is_uuid;
    Email = "email", "an RFC 5321 mailbox", syntax::is_email;
    Ipv4 = "ipv4", "a dotted-quad address", |text| text.parse::<std::net::Ipv4Addr>().is_ok();
    Ipv6 = "ipv6", "an RFC 4291 address", |text| text.parse::<std::net::Ipv6Addr>().is_ok();
    Byte = "byte", "any string, which is meant to be base64 and is checked only by `decode`", |_| true;
    Base64 = "byte", "padded RFC 4648 base64, as OpenAPI has it", syntax::is_base64;
    Password = "password", "any string, which `Debug` and errors do not show", |_| true;
    JsonPointer = "json-pointer", "an RFC 6901 pointer", syntax::is_json_pointer;
    RelativeJsonPointer = "relative-json-pointer", "a number of levels and a pointer", syntax::is_relative_json_pointer;
    UriTemplate = "uri-template", "an RFC 6570 template", syntax::is_uri_template;
    #[cfg(feature = "uri")]
    Uri = "uri", "an RFC 3986 URI", |text| fluent_uri::Uri::parse(text).is_ok();
    #[cfg(feature = "uri")]
    UriReference = "uri-reference", "an RFC 3986 URI or relative reference", |text| fluent_uri::UriRef::parse(text).is_ok();
    #[cfg(feature = "uri")]
    Iri = "iri", "an RFC 3987 IRI", |text| fluent_uri::Iri::parse(text).is_ok();
    #[cfg(feature = "uri")]
    IriReference = "iri-reference", "an RFC 3987 IRI or relative reference", |text| fluent_uri::IriRef::parse(text).is_ok();
    #[cfg(feature = "backtracking")]
    Regex = "regex", "an ECMA-262 pattern", crate::pattern::ecma::is_pattern;
}
