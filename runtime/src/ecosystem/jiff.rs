//! `jiff` timestamps and dates.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::format::{self, kubernetes};

super::conversions! {
    Timestamp, [format::DateTime, kubernetes::DateTime], |text| to_nanoseconds(text).parse(), ToString::to_string;
    Date, [format::Date], str::parse, ToString::to_string;
}

/// `text` without the digits past the ninth of its fraction, which RFC 3339 allows and `jiff` refuses.
fn to_nanoseconds(text: &str) -> String {
    let Some((whole, rest)) = text.split_once('.') else { return text.to_owned() };
    let (digits, zone) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    format!("{whole}.{digits:.9}{zone}")
}
