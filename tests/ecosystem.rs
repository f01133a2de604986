//! The `schemars`, `jiff`, `chrono` and `uuid` features.
#![cfg(all(feature = "schemars", feature = "jiff", feature = "chrono", feature = "uuid"))]

pub mod support;

use agent_evidence::govp::v0_1 as govp;
use agent_evidence::sap::v2026_10_21 as sap;
use agent_evidence::{Date, DateTime, Rule, Uuid, haltere, openreceipt};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};
use serde_json::{Value, json};
use support::{sampled, value};

fn accepts<T: JsonSchema>(settings: SchemaSettings) -> impl Fn(&Value) -> bool {
    let schema = settings.into_generator().into_root_schema_for::<T>();
    let uuid = |text: &str| text.len() == 36 && uuid::Uuid::try_parse(text).is_ok();
    let validator =
        jsonschema::options().should_validate_formats(true).with_format("uuid", uuid).build(schema.as_value()).unwrap();
    move |document| validator.is_valid(document)
}

fn the_published_schema_accepts_what_the_source_does<T: JsonSchema>(_: &str, schema: &str) {
    let accepts = accepts::<T>(SchemaSettings::draft2020_12());
    for case in sampled(schema, 20) {
        assert_eq!(accepts(&value(&case.text)), case.valid, "{}: {}", case.label, case.text);
    }
}
for_each_format!(the_published_schema_accepts_what_the_source_does);

#[test]
fn parts_and_aliases_have_schemas_of_their_own() {
    let status = accepts::<sap::Status>(SchemaSettings::draft2020_12());
    assert!(
        status(&json!({ "status": "failed", "verification": null }))
            && !status(&json!({ "status": "verified", "verification": null }))
    );

    let energy = accepts::<sap::Energy>(SchemaSettings::draft07());
    let metric =
        |unit: &str| json!({ "value": 1, "unit": unit, "basis": "measured", "source": "meter", "scope": "one task" });
    assert!(energy(&metric("kWh")) && !energy(&metric("USD")));
    assert_eq!(schema_for!(govp::Timestamp).get("pattern"), Some(&json!("Z$")));
    assert_eq!(
        schema_for!(agent_evidence::List<agent_evidence::Text<1, 8>, 2>).get("items"),
        Some(&json!({ "type": "string", "minLength": 1, "maxLength": 8 }))
    );
}

#[test]
fn types_of_one_name_stay_apart_in_one_document() {
    let accepts = accepts::<(haltere::v0_1::Receipt, openreceipt::v1::Receipt)>(SchemaSettings::draft2020_12());
    let [first, second] = ["haltere/approved", "openreceipt/full"].map(|name| value(&support::fixture(name)));
    assert!(accepts(&json!([first, second])) && !accepts(&json!([second, first])));
}

#[test]
fn a_module_has_its_source_and_its_id() {
    assert_eq!(value(haltere::v0_1::SCHEMA), value(include_str!("../schemas/haltere/0.1.schema.json")));
    assert_eq!(haltere::v0_1::SCHEMA_ID, Some("https://haltere.ai/receipt.schema.json"));
}

#[test]
fn timestamps_convert_both_ways_and_keep_their_spelling() -> Result<(), agent_evidence::Error> {
    let spelled = "2026-03-04t06:06:07.5000000000001+01:00";
    let text: DateTime = spelled.parse()?;
    let (jiff, chrono) = (jiff::Timestamp::try_from(&text)?, chrono::DateTime::<chrono::FixedOffset>::try_from(&text)?);
    assert_eq!(text, spelled);
    assert_eq!(jiff.as_millisecond(), chrono.timestamp_millis());
    assert_eq!(govp::Timestamp::try_from(jiff)?, "2026-03-04T05:06:07.5Z");
    assert_eq!(govp::Timestamp::try_from(chrono.to_utc())?, "2026-03-04T05:06:07.500Z");
    assert_eq!(jiff::Timestamp::try_from(&govp::Timestamp::try_from(jiff)?)?, jiff);
    assert_eq!(govp::Timestamp::try_from(chrono).unwrap_err().rule(), Rule::Pattern);
    assert_eq!(<DateTime>::try_from(jiff::Timestamp::MIN).unwrap_err().rule(), Rule::Format);

    let date = <Date>::try_from(jiff::civil::date(2024, 2, 29))?;
    assert_eq!(<Date>::try_from(chrono::NaiveDate::try_from(&date)?)?, "2024-02-29");
    assert_eq!(jiff::civil::Date::try_from(&date)?.day(), 29);
    Ok(())
}

#[test]
fn an_offset_with_seconds_keeps_its_instant() -> Result<(), agent_evidence::Error> {
    let noon = chrono::DateTime::parse_from_rfc3339("1930-06-01T12:00:00Z").unwrap();
    let at = |seconds| noon.with_timezone(&chrono::FixedOffset::east_opt(seconds).unwrap());
    for seconds in [1172, -1172, 1, 86_399] {
        assert_eq!(<DateTime>::try_from(at(seconds))?, "1930-06-01T12:00:00Z");
    }
    assert_eq!(<DateTime>::try_from(at(1200))?, "1930-06-01T12:20:00+00:20");

    let in_utc = govp::Timestamp::try_from(at(1172))?;
    assert_eq!(in_utc, "1930-06-01T12:00:00Z");
    Ok(())
}

#[test]
fn a_leap_second_is_kept_by_chrono_and_is_the_second_before_in_jiff() -> Result<(), agent_evidence::Error> {
    let leap: DateTime = "1998-12-31T15:59:60.5-08:00".parse()?;
    assert_eq!(<DateTime>::try_from(jiff::Timestamp::try_from(&leap)?)?, "1998-12-31T23:59:59.5Z");
    assert_eq!(<DateTime>::try_from(chrono::DateTime::<chrono::Utc>::try_from(&leap)?)?, "1998-12-31T23:59:60.500Z");
    Ok(())
}

#[test]
fn the_ends_of_time_convert_or_are_errors() -> Result<(), agent_evidence::Error> {
    let last: DateTime = "9999-12-31T23:59:59Z".parse()?;
    assert_eq!(<DateTime>::try_from(chrono::DateTime::<chrono::Utc>::try_from(&last)?)?, last);
    assert_eq!(jiff::Timestamp::try_from(&last).unwrap_err().rule(), Rule::Custom);

    let last_of_jiff = <DateTime>::try_from(jiff::Timestamp::MAX)?;
    assert_eq!(last_of_jiff, "9999-12-30T22:00:00.999999999Z");
    assert_eq!(jiff::Timestamp::try_from(&last_of_jiff)?, jiff::Timestamp::MAX);
    assert!(jiff::Timestamp::try_from(&<DateTime>::new("9999-12-30T22:00:01Z")?).is_err());
    assert_eq!(jiff::civil::Date::try_from(&<Date>::new("9999-12-31")?)?, jiff::civil::Date::MAX);

    let east = chrono::FixedOffset::east_opt(3600).unwrap();
    let last_of_chrono = chrono::DateTime::<chrono::Utc>::MAX_UTC.with_timezone(&east);
    assert_eq!(<DateTime>::try_from(last_of_chrono).unwrap_err().rule(), Rule::Format);
    Ok(())
}

#[test]
fn timestamps_around_each_new_month_are_ordered_as_chrono_orders_them() {
    for year in [1, 4, 100, 400, 1900, 2000, 2023, 2024, 9999] {
        for month in 1..=12 {
            let midnight = chrono::DateTime::parse_from_rfc3339(&format!("{year:04}-{month:02}-01T00:00:00Z")).unwrap();
            let times = [(-61, 23), (-1, -23), (0, 5), (1, -1), (2, 1), (60, -12)].map(|(seconds, hours)| {
                let offset = chrono::FixedOffset::east_opt(hours * 3600).unwrap();
                <DateTime>::try_from((midnight + chrono::TimeDelta::seconds(seconds)).with_timezone(&offset)).unwrap()
            });
            assert!(times.is_sorted(), "{times:?}");
        }
    }
}

#[test]
fn uuids_convert_both_ways_and_go_into_builders() -> Result<(), agent_evidence::Error> {
    let text: Uuid = "7C9E6679-7425-40de-944B-E07FC1F90AE7".parse()?;
    let id = uuid::Uuid::try_from(&text)?;
    let link = govp::CausalLink::builder()
        .relation("executes")
        .evidence_id(id)
        .evidence_digest(govp::Digest::builder().value("A".repeat(43)));
    assert_eq!(link.producer_id("gateway").build()?.evidence_id, text.to_lowercase());
    Ok(())
}

#[test]
fn the_system_clock_is_a_timestamp() {
    use std::time::{Duration, SystemTime, UNIX_EPOCH};

    // From the year 1 to 9999, in steps that meet every day of the year and every length of fraction.
    for step in 0..40_000_i64 {
        let nanoseconds = 123_456_789 / 10_i32.pow(step as u32 % 10) * 10_i32.pow(step as u32 % 10);
        let time = jiff::Timestamp::new(-62_100_000_000 + step * 7_880_003, nanoseconds).unwrap();
        let distance = time.as_duration().unsigned_abs();
        let clock = if time < jiff::Timestamp::UNIX_EPOCH { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance };
        assert_eq!(<DateTime>::try_from(clock).unwrap(), time.to_string());
    }
    let far = UNIX_EPOCH + Duration::from_secs(253_402_300_800);
    assert_eq!(<DateTime>::try_from(far).unwrap_err().rule(), Rule::Format);

    let approval = haltere::v0_1::Approval::builder().name("Lead").role("approver").ts(UNIX_EPOCH).build().unwrap();
    assert_eq!(approval.ts, "1970-01-01T00:00:00Z");
    let read = openreceipt::v1::ReadItem::builder().source("policy").retrieved_at(SystemTime::now()).build().unwrap();
    assert!(read.retrieved_at.unwrap() > approval.ts);
    assert!(govp::Timestamp::try_from(SystemTime::now()).is_ok());
}
