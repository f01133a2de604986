//! The formats of a CRD, as the API server of Kubernetes 1.34 checks them.
//!
//! Its `date` and `ipv6` are JSON Schema's. The others are mostly what a parser of Go takes, so a `uri` may be
//! `/healthz` and an `email` may be `Ada <ada@example.com>`.

mod codes;
mod email;
#[cfg(feature = "backtracking")]
mod hostname;
pub(crate) mod network;
pub(crate) mod time;
pub(crate) mod uri;

super::formats! {
    DateTime = "date-time", "an RFC 3339 timestamp with no leap second, and a few looser spellings", time::is_date_time, ByInstant;
    Duration = "duration", "a duration such as `1h30m` or `2 weeks`", time::is_duration;
    Byte = "byte", "padded base64 that is not empty", |text| !text.is_empty() && super::syntax::is_base64(text);
    Uri = "uri", "an absolute URI or an absolute path, by Go's `url.ParseRequestURI`", uri::is_request_uri;
    Email = "email", "one address, perhaps with a name, by Go's `mail.ParseAddress`", email::is_address;
    #[cfg(feature = "backtracking")]
    Hostname = "hostname", "a host name, which may have any letters and symbols", hostname::is_hostname;
    Ipv4 = "ipv4", "an address of either version that ends in a dotted quad, perhaps with leading zeros",
        |text| text.contains('.') && network::address(text).is_some();
    Cidr = "cidr", "an address and the length of its prefix", network::is_cidr;
    Mac = "mac", "a hardware address of 6, 8 or 20 bytes", network::is_mac;
    Uuid = "uuid", "a UUID, each of whose hyphens may be left out", |text| codes::uuid(text).is_some();
    Uuid3 = "uuid3", "a [`Uuid`] of version 3", |text| matches!(codes::uuid(text), Some((b'3', _)));
    Uuid4 = "uuid4", "a [`Uuid`] of version 4", |text| matches!(codes::uuid(text), Some((b'4', b'8'..=b'b')));
    Uuid5 = "uuid5", "a [`Uuid`] of version 5", |text| matches!(codes::uuid(text), Some((b'5', b'8'..=b'b')));
    BsonObjectId = "bsonobjectid", "24 hexadecimal digits", |text| text.len() == 24 && is_hex(text);
    Isbn = "isbn", "an [`Isbn10`] or an [`Isbn13`]", |text| codes::is_isbn10(text) || codes::is_isbn13(text);
    Isbn10 = "isbn10", "an ISBN of 10 digits with its check digit", codes::is_isbn10;
    Isbn13 = "isbn13", "an ISBN of 13 digits with its check digit", codes::is_isbn13;
    CreditCard = "creditcard", "a card's number with its check digit, among any other characters", codes::is_card;
    Ssn = "ssn", "a social security number such as `123-45-6789`", codes::is_ssn;
    HexColor = "hexcolor", "a colour such as `#fa0` or `ffaa00`", codes::is_hex_color;
    RgbColor = "rgbcolor", "a colour such as `rgb(255, 170, 0)`", codes::is_rgb_color;
}

/// Like the next, it holds for the empty string.
fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The characters at the start of `text` that are `wanted`, and the rest.
fn split_run(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}
