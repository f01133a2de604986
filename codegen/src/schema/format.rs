//! What the generator knows of each `format`.

use std::hash::{Hash, Hasher};

#[cfg(feature = "fallback")]
use exactify_runtime::fallback;
use exactify_runtime::format::{self as known, Format as _, kubernetes};

use super::Feature;

pub(crate) struct Format {
    pub name: &'static str,
    /// The runtime's marker type, by its path from the module of formats.
    pub marker: &'static str,
    pub feature: Option<Feature>,
    pub accepts: fn(&str) -> bool,
    pub example: &'static str,
    /// A pattern that matches only strings in the format.
    pub inner: &'static str,
    /// A pattern that matches every string in the format.
    pub outer: &'static str,
}

/// What the strings of a format stand for, where other crates have a type for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Instant,
    Date,
    Uuid,
}

impl Format {
    /// Whether its strings are ordered by their instant, and not by their text.
    pub fn is_of_instants(&self) -> bool {
        [known::DateTime::NAME, known::Time::NAME].contains(&self.name)
    }

    pub fn meaning(&self) -> Option<Meaning> {
        match self.name {
            known::DateTime::NAME => Some(Meaning::Instant),
            known::Date::NAME => Some(Meaning::Date),
            name => name.starts_with(known::Uuid::NAME).then_some(Meaning::Uuid),
        }
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.marker == other.marker
    }
}

impl Eq for Format {}

impl Hash for Format {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.marker.hash(state);
    }
}

macro_rules! date {
    () => {
        concat!(
            r"(\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)",
            r"|(\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)"
        )
    };
}

macro_rules! time {
    ($seconds:literal) => {
        concat!(r"([01]\d|2[0-3]):[0-5]\d:", $seconds, r"(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)")
    };
}

macro_rules! formats {
    (
        $table:ident in $path:literal:
        $($(#[$gate:meta])? $module:ident::$marker:ident, $feature:expr, $example:literal, $inner:expr, $outer:expr;)*
    ) => {
        pub(crate) static $table: &[Format] = &[$($(#[$gate])? Format {
            name: $module::$marker::NAME,
            marker: concat!($path, stringify!($marker)),
            feature: $feature,
            accepts: $module::$marker::accepts,
            example: $example,
            inner: $inner,
            outer: $outer,
        }),*];
    };
}

/// In JSON Schema `byte` says what a string means, and rules none out.
pub(crate) static BYTE: Format = Format {
    name: known::Byte::NAME,
    marker: "Byte",
    feature: None,
    accepts: known::Byte::accepts,
    example: "AQID",
    inner: "",
    outer: "",
};

/// It says how a string is shown, and rules none out.
pub(crate) static PASSWORD: Format = Format {
    name: known::Password::NAME,
    marker: "Password",
    feature: None,
    accepts: known::Password::accepts,
    example: "secret",
    inner: "",
    outer: "",
};

const PADDED: &str = r"^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$";

/// In OpenAPI it is checked.
pub(crate) static BASE64: Format = Format {
    name: known::Base64::NAME,
    marker: "Base64",
    feature: None,
    accepts: known::Base64::accepts,
    example: "AQID",
    inner: PADDED,
    outer: PADDED,
};

/// The formats that this build of the generator cannot judge values by.
pub(crate) const LEFT_OUT: &[&str] =
    if cfg!(feature = "fallback") { &[] } else { &["hostname", "idn-hostname", "idn-email"] };

const DATE: &str = concat!("^", date!(), "$");
const UUID: &str = r"^[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}$";
const IPV4: &str = r"^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$";
const POINTER: &str = "^(/([^~/]|~[01])*)*$";
const RELATIVE_POINTER: &str = r"^(0|[1-9]\d*)(#|(/([^~/]|~[01])*)*)$";
const DURATION: &str = concat!(
    r"^P((\d+Y(\d+M(\d+D)?)?|\d+M(\d+D)?|\d+D)(T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S))?",
    r"|T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)|\d+W)$"
);
#[cfg(feature = "fallback")]
const SIMPLE_HOST: &str = r"^[a-z][a-z\d]{0,20}(\.[a-z][a-z\d]{0,20}){0,3}$";
const SIMPLE_EMAIL: &str = r"^[\w+-]{1,20}(\.\w{1,20})?@[a-z][a-z\d]{0,20}(\.[a-z]{2,9}){1,2}$";
const SIMPLE_URI: &str = r"^[a-z][a-z\d+]*:(//[a-z][a-z\d.-]*)?(/[\w.~-]+)*(\?[\w=&]*)?(#\w*)?$";
const SIMPLE_REFERENCE: &str = r"^([a-z]+://[a-z][a-z\d.-]*|[\w.-]*)(/[\w.~-]+)*(#\w*)?$";

formats! {
    FORMATS in "":
    known::DateTime, None, "2026-01-02T03:04:05Z",
        concat!("^", date!(), "[Tt]", time!(r"[0-5]\d"), "$"), concat!("^", date!(), "[Tt]", time!(r"([0-5]\d|60)"), "$");
    known::Date, None, "2026-01-02", DATE, DATE;
    known::Time, None, "03:04:05Z", concat!("^", time!(r"[0-5]\d"), "$"), concat!("^", time!(r"([0-5]\d|60)"), "$");
    known::Duration, None, "P1D", DURATION, DURATION;
    known::Uuid, None, "3f2504e0-4f89-41d3-9a0c-0305e82c3301", UUID, UUID;
    known::Email, None, "a@example.com", SIMPLE_EMAIL, "^[ -~]+@[!-~]+$";
    known::Ipv4, None, "192.0.2.1", IPV4, IPV4;
    known::Ipv6, None, "2001:db8::1", r"^(([\da-f]{1,4}:){7}|([\da-f]{1,4}:){1,5}:)[\da-f]{1,4}$", r"^[\da-fA-F]*:[\da-fA-F:.]+$";
    known::JsonPointer, None, "/a", POINTER, POINTER;
    known::RelativeJsonPointer, None, "1/a", RELATIVE_POINTER, RELATIVE_POINTER;
    known::UriTemplate, None, "/a/{b}", r"^([\w/:.-]|\{[a-z]+\})*$", "^[^ ]*$";
    known::Uri, Some(Feature::Uri), "https://example.com/a", SIMPLE_URI, r"^[a-zA-Z][a-zA-Z\d+.-]*:[!-~]*$";
    known::UriReference, Some(Feature::Uri), "a/b", SIMPLE_REFERENCE, "^[!-~]*$";
    known::Iri, Some(Feature::Uri), "https://example.com/é", SIMPLE_URI, r"^[a-zA-Z][a-zA-Z\d+.-]*:[^ ]*$";
    known::IriReference, Some(Feature::Uri), "a/é", SIMPLE_REFERENCE, "^[^ ]*$";
    known::Regex, Some(Feature::Backtracking), "^a+$", r"^([\w .][*+]?)*$", "";
    #[cfg(feature = "fallback")]
    fallback::Hostname, Some(Feature::Fallback), "example.com", SIMPLE_HOST, r"^[a-zA-Z\d.-]+$";
    #[cfg(feature = "fallback")]
    fallback::IdnHostname, Some(Feature::Fallback), "bücher.example", SIMPLE_HOST, "[^]";
    #[cfg(feature = "fallback")]
    fallback::IdnEmail, Some(Feature::Fallback), "é@example.com", SIMPLE_EMAIL, "@";
}

macro_rules! loose_uuid {
    ($version:literal, $variant:literal) => {
        concat!(
            r"^[\da-fA-F]{8}-?[\da-fA-F]{4}-?",
            $version,
            r"[\da-fA-F]{3}-?",
            $variant,
            r"[\da-fA-F]{3}-?[\da-fA-F]{12}$"
        )
    };
}

const LOOSE_UUID: &str = loose_uuid!(r"[\da-fA-F]", r"[\da-fA-F]");
const UUID_3: &str = loose_uuid!("3", r"[\da-fA-F]");
const UUID_4: &str = loose_uuid!("4", "[89abAB]");
const UUID_5: &str = loose_uuid!("5", "[89abAB]");
const SOME_BYTES: &str = r"^([A-Za-z\d+/]{4})*[A-Za-z\d+/]{2}(==|[A-Za-z\d+/][A-Za-z\d+/=])$";
const MAC: &str = r"^[\da-fA-F]{2}((:[\da-fA-F]{2}){5}|(-[\da-fA-F]{2}){5})$";
const OBJECT_ID: &str = r"^[\da-fA-F]{24}$";
const SSN: &str = r"^\d{3}[- ]\d\d[- ]\d{4}$";
const HEX_COLOR: &str = r"^#?([\da-fA-F]{3}){1,2}$";

formats! {
    KUBERNETES_FORMATS in "kubernetes::":
    kubernetes::DateTime, None, "2026-01-02T03:04:05Z",
        concat!("^", date!(), "[Tt]", time!(r"[0-5]\d"), "$"),
        concat!("^", date!(), r"[Tt]([01]\d|2[0-3]):[0-5]\d:[0-5]\d([^\nTt]\d+)?([Zz]|[+-]\d\d:\d\d)([Tt]|$)");
    kubernetes::Duration, None, "1h30m", r"^(\d{1,4}(ns|us|ms|s|m|h|d|w)){1,3}$", r"\d";
    kubernetes::Byte, None, "AQID", SOME_BYTES, SOME_BYTES;
    kubernetes::Uri, None, "https://example.com/a",
        r"^([a-z][a-z\d+]*://[a-z][a-z\d.-]*)?(/[\w.~-]+)+(\?[\w=&]*)?$", r"^(\*$|/|[a-zA-Z][a-zA-Z\d+.-]*:)";
    kubernetes::Email, None, "a@example.com", SIMPLE_EMAIL, "[^]@[^]";
    kubernetes::Hostname, Some(Feature::Backtracking), "example.com",
        r"^[a-z][a-z\d]{0,20}(\.[a-z]{2,20}){0,3}$", r"^[^\x00- /:@_]+$";
    kubernetes::Ipv4, None, "192.0.2.1", IPV4, r"^([\da-fA-F:]*:)?\d+(\.\d+){3}$";
    kubernetes::Cidr, None, "192.0.2.0/24", r"^([1-9]?\d\.){3}[1-9]?\d/([12]?\d|3[0-2])$", r"^[\da-fA-F:.]+/\d+$";
    kubernetes::Mac, None, "00:00:5e:00:53:01", MAC, r"^[\da-fA-F:.-]{14,59}$";
    kubernetes::Uuid, None, "3f2504e0-4f89-41d3-9a0c-0305e82c3301", LOOSE_UUID, LOOSE_UUID;
    kubernetes::Uuid3, None, "3f2504e0-4f89-31d3-9a0c-0305e82c3301", UUID_3, UUID_3;
    kubernetes::Uuid4, None, "3f2504e0-4f89-41d3-9a0c-0305e82c3301", UUID_4, UUID_4;
    kubernetes::Uuid5, None, "3f2504e0-4f89-51d3-9a0c-0305e82c3301", UUID_5, UUID_5;
    kubernetes::BsonObjectId, None, "507f1f77bcf86cd799439011", OBJECT_ID, OBJECT_ID;
    kubernetes::Isbn, None, "9780306406157", "^(978-?0306406157|0-?306406152)$", r"^[\dX\s-]{10,}$";
    kubernetes::Isbn10, None, "0306406152", "^0-?306-?40615-?2$", r"^[\dX\s-]{10,}$";
    kubernetes::Isbn13, None, "9780306406157", "^978-?0-?306-?40615-?7$", r"^[\d\s-]{13,}$";
    kubernetes::CreditCard, None, "4111111111111111", "^4111( ?1111){3}$", r"^\D*(\d\D*){13,16}$";
    kubernetes::Ssn, None, "000-12-3456", SSN, SSN;
    kubernetes::HexColor, None, "#ffaa00", HEX_COLOR, HEX_COLOR;
    kubernetes::RgbColor, None, "rgb(255, 170, 0)", r"^rgb\([1-9]?\d(, ?[1-9]?\d){2}\)$", r"^rgb\([\d\s,]{5,}\)$";
}

/// The format of strings that the API server checks under `name`, in which it ignores hyphens.
pub(crate) fn kubernetes_format(name: &str) -> Option<&'static Format> {
    let shared = FORMATS.iter().filter(|format| ["date", "ipv6"].contains(&format.name));
    let name = name.replace('-', "");
    KUBERNETES_FORMATS.iter().chain(shared).find(|format| format.name.replace('-', "") == name)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::{BASE64, FORMATS, KUBERNETES_FORMATS};
    use crate::pattern::{Pattern, random_text};

    /// `text` with a character replaced, added or taken out.
    fn edited(text: &str, rng: &mut Rng) -> String {
        let letters: Vec<char> = "0123456789aZTz-+:./@[]\"\\ ~#%{}é\n".chars().collect();
        let mut chars: Vec<char> = text.chars().collect();
        let at = rng.usize(..=chars.len());
        chars.splice(at..chars.len().min(at + rng.usize(..2)), rng.choice(letters).filter(|_| rng.u8(..4) > 0));
        chars.into_iter().collect()
    }

    /// Proofs rest on this.
    #[test]
    fn each_format_lies_between_its_two_patterns() {
        let mut rng = Rng::with_seed(1);
        for format in FORMATS.iter().chain(KUBERNETES_FORMATS).chain([&BASE64]) {
            let shapes = [format.inner, format.outer].map(|source| Pattern::new(source).unwrap());
            let [inner, outer] = [format.inner, format.outer].map(|source| regress::Regex::new(source).unwrap());
            assert!((format.accepts)(format.example), "{}", format.name);
            let mut counts = [0; 2];
            for _ in 0..600 {
                let text =
                    if rng.u8(..4) == 0 { format.example.to_owned() } else { random_text(&shapes, 0, 0, &mut rng) };
                let text = (0..rng.usize(..3)).fold(text, |text, _| edited(&text, &mut rng));
                let is_accepted = (format.accepts)(&text);
                let is_between = if is_accepted { outer.find(&text).is_some() } else { inner.find(&text).is_none() };
                assert!(is_between, "{} on {text:?}, whose verdict is {is_accepted}", format.name);
                counts[usize::from(is_accepted)] += 1;
            }
            assert!(counts.iter().all(|&count| count > 5), "{}: {counts:?}", format.name);
        }
    }
}
