//! `chrono` timestamps and dates.

use chrono::{DateTime, FixedOffset, NaiveDate, SecondsFormat, Utc};

super::conversions! {
    DateTime<FixedOffset>, DateTime, DateTime::parse_from_rfc3339, |time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true);
    DateTime<Utc>, DateTime,
        |text| DateTime::parse_from_rfc3339(text).map(|time| time.to_utc()), |time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true);
    NaiveDate, Date, str::parse, ToString::to_string;
}
