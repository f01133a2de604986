//! Recognizing documents, and reading logs of them.

pub mod support;

use std::io::{self, BufReader, Read};

use agent_evidence::{Evidence, EvidenceError, Format, LogErrorKind, LogReader, Rule};
use support::{fixture, valid_fixtures, value};

fn line(name: &str) -> String {
    value(&fixture(name)).to_string()
}

#[test]
fn every_fixture_is_recognized_and_written_back() {
    for folder in ["govp", "openreceipt", "haltere", "trust-graduation", "sap"] {
        for file in valid_fixtures(folder) {
            let text = std::fs::read_to_string(file).unwrap();
            let evidence = Evidence::from_json(&text).unwrap();
            assert_eq!(evidence.format().name(), folder.replace('-', "_"));
            assert_eq!(value(&serde_json::to_string(&evidence).unwrap()), value(&text));
            assert_eq!(evidence.to_json().unwrap(), serde_json::to_string(&evidence).unwrap());
            assert_eq!(serde_json::from_str::<Evidence>(&text).unwrap(), evidence);
        }
    }
}

#[test]
fn an_invalid_document_gets_the_error_of_the_format_it_most_resembles() {
    let cases = [
        (fixture("govp/grant").replace("0.1.0-draft.1", "9"), Format::GovpV0_1, "/profile_version"),
        (fixture("openreceipt/full").replace("ALLOW", "MAYBE"), Format::OpenreceiptV1, "/decision"),
        (fixture("haltere/refused").replace("\"fail\"", "0"), Format::HaltereV0_1, "/checks/0/result"),
        (r#"{"action_class": "a.b", "label": "sent"}"#.to_owned(), Format::TrustGraduationV0_1, "/date"),
        (fixture("sap/decision").replace("\"eco\"", "\"fast\""), Format::SapV2026_10_21, "/payload/policy/mode"),
        (r#"{"sap_version": "2027"}"#.to_owned(), Format::SapV2026_10_21, "/sap_version"),
        (r#"{"kind": "sap.offer", "id": 1, "payload": {}}"#.to_owned(), Format::SapV2026_10_21, "/id"),
        (r#"{"action_class": "a.b"}"#.to_owned(), Format::TrustGraduationV0_1, "/label"),
    ];
    for (json, expected, pointer) in cases {
        let Err(EvidenceError::Invalid { format, error, .. }) = Evidence::from_json(&json) else {
            panic!("not invalid: {json}")
        };
        assert_eq!((format, error.pointer()), (expected, pointer));
    }
    for json in ["{}", "[]", r#"{"weather": "fine"}"#, r#"{"id": 1, "message": "hello"}"#] {
        assert_eq!(Evidence::from_json(json), Err(EvidenceError::Unrecognized));
    }
    assert!(
        matches!(Evidence::from_json(r#"{"id": "#), Err(EvidenceError::NotJson(error)) if error.rule() == Rule::Syntax)
    );
}

#[test]
fn a_name_with_an_escape_is_the_same_name() {
    let row = r#"{"action_class": "a.b", "label": "sent", "date": "2026-03-04"}"#;
    assert_eq!(Evidence::from_json(row.replace("label", r"l\u0061bel")).unwrap(), Evidence::from_json(row).unwrap());
}

#[test]
fn common_names_alone_do_not_put_the_blame_on_a_format() {
    for json in [
        r#"{"id": "1"}"#,
        r#"{"id": "1", "type": "PushEvent", "actor": {}, "payload": {}, "created_at": "2026-03-04T05:06:07Z"}"#,
        r#"{"id": "1", "kind": "job", "operation": "sync", "payload": {}, "created_at": "2026-03-04T05:06:07Z"}"#,
        r#"{"id": "1", "ts": 17, "code": 404, "context": {}}"#,
        r#"{"schema": "v2", "subject": "hello", "decision": "yes"}"#,
        r#"{"event_type": "click", "actor": "a", "action": "open", "result": "ok"}"#,
        r#"{"date": "2026-03-04", "source": "web", "metadata": {}}"#,
    ] {
        assert_eq!(Evidence::from_json(json), Err(EvidenceError::Unrecognized), "{json}");
    }
}

#[test]
fn the_shape_of_trust_graduations_sdk_is_named() {
    for rest in ["", r#", "source": "mail", "source_type": "receipt", "decision_weight": 1, "metadata": {}"#] {
        let error = Evidence::from_json(format!(r#"{{"actionClass": "a.b", "type": "sent"{rest}}}"#)).unwrap_err();
        assert_eq!(error, EvidenceError::TrustGraduationSdk);
        assert!(error.to_string().contains("Trust Graduation's SDK, {actionClass, type}"));
    }
}

#[test]
fn a_document_of_two_formats_is_ambiguous() {
    let both = fixture("haltere/refused").replacen(
        '{',
        r#"{"action_class": "a.b", "label": "held", "date": "2026-03-04","#,
        1,
    );
    assert_eq!(
        Evidence::from_json(&both),
        Err(EvidenceError::Ambiguous(vec![Format::HaltereV0_1, Format::TrustGraduationV0_1]))
    );
    assert!(matches!(Format::HaltereV0_1.read(&both), Ok(Evidence::HaltereV0_1(_))));
}

/// It bites where some crate has switched on serde_json's `raw_value` or `arbitrary_precision`.
#[test]
fn the_keys_that_serde_json_reserves_are_ordinary_members() {
    for key in ["$serde_json::private::RawValue", "$serde_json::private::Number"] {
        let row = |date: &str| {
            format!(
                r#"{{"{key}": "x", "action_class": "a.b", "label": "sent", "date": "{date}", "n": {{"{key}": 1}}}}"#
            )
        };
        let evidence: Evidence = serde_json::from_str(&row("2026-03-04")).unwrap();
        assert_eq!(evidence, Evidence::from_json(row("2026-03-04")).unwrap());
        assert!(serde_json::to_string(&evidence).unwrap().contains(&format!(r#""n":{{"{key}":1}}"#)));
        assert!(matches!(Evidence::from_json(row("soon")), Err(EvidenceError::Invalid { .. })));
    }
}

fn outcomes(log: LogReader<impl io::BufRead>) -> Vec<String> {
    log.map(|record| {
        record.map_or_else(
            |error| error.to_string(),
            |record| format!("line {}: {}", record.line, record.evidence.format()),
        )
    })
    .collect()
}

#[test]
fn a_log_gives_each_bad_line_and_goes_on() {
    let mut log = format!("\u{feff}{}\r\n\r\n  \n{{\"id\": \n", line("sap/offer")).into_bytes();
    log.extend(b"\"\xff\"\n");
    log.extend(line("haltere/refused").bytes());
    assert_eq!(
        outcomes(LogReader::new(&log[..])),
        [
            "line 1: sap::v2026_10_21",
            "line 4: /id: not JSON: EOF while parsing a value",
            "line 5: not JSON: the text is not UTF-8",
            "line 6: haltere::v0_1"
        ]
    );
}

#[test]
fn a_line_past_the_limit_is_skipped_without_being_held() {
    let row = line("trust-graduation/minimal");
    let (first, rest) = (format!("\u{feff}{row}\r\n"), format!("\n{row} \n{row}"));
    let log = first.as_bytes().chain(io::repeat(b'x').take(50 << 20)).chain(rest.as_bytes());
    let too_long = |line| format!("line {line}: longer than the limit of {} bytes", row.len());
    let good = |line| format!("line {line}: trust_graduation::v0_1");
    assert_eq!(
        outcomes(LogReader::new(BufReader::new(log)).max_line_length(row.len())),
        [good(1), too_long(2), too_long(3), good(4)]
    );
}

#[test]
fn a_log_that_cannot_be_read_ends_with_the_cause() {
    let utf16: Vec<u8> = "\u{feff}{}\n{}\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        outcomes(LogReader::new(&utf16[..])),
        ["line 1: cannot read the log: the log is UTF-16, and JSON Lines is UTF-8"]
    );

    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let errors: Vec<_> = LogReader::new(BufReader::new(Broken)).take(3).collect();
    assert!(matches!(&errors[..], [Err(error)] if matches!(error.kind, LogErrorKind::Io(_))));
}

#[test]
fn a_pretty_printed_file_is_one_error() {
    let (document, last) = (value(&fixture("haltere/refused")), line("sap/offer"));
    let message = "line 1: this is pretty-printed JSON, and not JSON Lines with one record on each line";
    for pretty in
        [format!("{document:#}\n{document:#}"), format!("[\n{document:#},\n{document:#}\n]"), format!("[\n  {last}\n]")]
    {
        assert_eq!(outcomes(LogReader::new(pretty.as_bytes())), [message]);
        let next = format!("line {}: sap::v2026_10_21", pretty.lines().count() + 1);
        assert_eq!(outcomes(LogReader::new(format!("{pretty}\r\n{last}").as_bytes())), [message, &next]);
    }
    // A record that was cut short after its brace costs only its own line.
    assert_eq!(outcomes(LogReader::new(format!("{{\n {last}").as_bytes())), [message, "line 2: sap::v2026_10_21"]);
}

#[test]
fn a_date_is_made_from_the_clock_in_utc() {
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(86_400 * 366 - 1);
    let row = agent_evidence::trust_graduation::latest::EvidenceRow::builder().action_class("a.b").label("sent");
    assert_eq!(row.date(time).build().unwrap().date, "1971-01-01");
}
