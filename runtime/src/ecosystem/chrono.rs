//! `chrono` timestamps and dates.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, SecondsFormat, Utc};

use crate::format::{self, kubernetes};

super::conversions! {
    DateTime<FixedOffset>, [format::DateTime, kubernetes::DateTime], DateTime::parse_from_rfc3339, spell;
    DateTime<Utc>, [format::DateTime, kubernetes::DateTime],
        |text| DateTime::parse_from_rfc3339(text).map(|time| time.to_utc()), |time| spell(&time.fixed_offset());
    NaiveDate, [format::Date], str::parse, ToString::to_string;
}

/// `time` with its offset, or in UTC if RFC 3339 cannot write that: it has no seconds in an offset, and four-digit years.
fn spell(time: &DateTime<FixedOffset>) -> String {
    let fits = time.offset().local_minus_utc() % 60 == 0 && (0..=9999).contains(&time.year());
    let time = if fits { *time } else { time.to_utc().fixed_offset() };
    time.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}
