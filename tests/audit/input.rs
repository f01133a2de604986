//! Logs as they are laid out, saved and damaged.

use std::io::{self, Read};

use agent_evidence::audit::{Audit, RuleId, Severity, Summary};
use serde_json::{Value, json};

use crate::{expect, expect_in, findings, fixture, input_file, lines, row, signed};

fn good() -> Value {
    row("a.b", "sent", &[])
}

fn odd() -> Value {
    row("a.b", "dé]jà \"vu\" }😀", &[])
}

fn mixed() -> Vec<Value> {
    vec![
        fixture("sap/decision", &[]),
        odd(),
        signed(&[]),
        json!({ "label": "sent", "date": "" }),
        fixture("sap/offer", &[]),
    ]
}

/// All that an audit says of `log`, but for where.
fn result(log: impl AsRef<[u8]>) -> (Vec<(String, String)>, Summary) {
    let mut audit = Audit::new();
    let found = findings(&mut audit, log).into_iter().map(|finding| (finding.pointer, finding.message)).collect();
    (found, audit.summary().clone())
}

#[test]
fn every_layout_and_encoding_gives_the_same_result() {
    let expected = result(lines(&mixed()));
    assert_eq!((expected.0.len(), expected.1.records()), (3, 5));
    let array = Value::from(mixed());
    let documents: String = mixed().iter().map(|record| format!("{record:#}\n")).collect();
    let arrays = lines(&mixed().chunks(2).map(Value::from).collect::<Vec<_>>());
    for text in [lines(&mixed()), array.to_string(), format!("{array:#}"), documents, arrays] {
        let crlf = format!("\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n \r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| crlf.encode_utf16().flat_map(order).collect();
        for bytes in
            [text.trim_end().into(), crlf.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            assert_eq!(result(bytes), expected, "{text}");
        }
    }
    for empty in ["", "\u{feff}", "\r\n\r\n", "[]", "[\n]\n"] {
        expect_in(empty, &["1 error log.empty"]);
    }
}

#[test]
fn an_item_is_read_wherever_a_buffer_ends() {
    let rows = vec![odd(); 3000];
    let found = findings(&mut Audit::new(), format!("{:#}", Value::from(rows)));
    let places: Vec<_> = found.iter().map(|finding| (finding.rule, finding.location.line)).collect();
    assert_eq!(places, (0..3000).map(|item| (RuleId::TrustGraduationLabel, 2 + 5 * item)).collect::<Vec<_>>());
}

#[test]
fn a_finding_has_the_line_and_the_item() {
    let (good, odd) = (good(), odd());
    expect_in(format!("\n\n{odd:#}"), &["3 warning trust_graduation.label /label"]);
    expect_in(
        format!("[{good},12,{odd},\n\n{good:#}, {odd}]"),
        &[
            "1[1] error log.format",
            "1[2] warning trust_graduation.label /label",
            "7[4] warning trust_graduation.label /label",
        ],
    );
    expect_in("\n{\n\"action_class\": \"a.b\",\n\"label\": 7}", &["4 error log.schema /label"]);
}

#[test]
fn a_file_that_is_cut_anywhere_has_a_finding() {
    let (first, last) = (good().to_string(), odd().to_string());
    let rules =
        |log: &[u8]| findings(&mut Audit::new(), log).into_iter().map(|finding| finding.rule).collect::<Vec<_>>();
    for cut in (1..last.len()).map(|end| &last.as_bytes()[..end]) {
        let (whole, found) = (first.as_bytes(), findings(&mut Audit::new(), [first.as_bytes(), b"\n", cut].concat()));
        assert_eq!((found.len(), found[0].location.line), (1, 2));
        assert_eq!(found[0].message, "not JSON: the record is cut short");
        // A cut first line costs no other record.
        assert_eq!(result([cut, b"\n", whole, b"\n", whole].concat()).1.formats.values().sum::<u64>(), 2);
    }
    for text in [format!("{:#}", json!([good(), good()])), format!("{:#}", good())] {
        (1..text.len())
            .for_each(|end| assert_eq!(rules(&text.as_bytes()[..end]), [RuleId::LogJson], "{}", &text[..end]));
    }
}

#[test]
fn a_bad_line_costs_only_itself() {
    let odd = odd().to_string();
    // The last is what is left of a record whose start was cut off.
    for bad in [&b"[INFO] started"[..], b"hello", b"{'a': 1}", b"\"\xff\"", b"{} {}", br#"[{"a": 1}], "b": 2}"#] {
        let found = findings(&mut Audit::new(), [bad, b"\n", odd.as_bytes()].concat());
        let found: Vec<_> = found.iter().map(|finding| (finding.location.line, finding.rule)).collect();
        assert_eq!(found, [(1, RuleId::LogJson), (2, RuleId::TrustGraduationLabel)], "{}", bad.escape_ascii());
    }
    expect_in(r#"{"label": "a", "label": "b"}"#, &["1 error log.json /label"]);
    expect(
        &[json!({ "id": 1 }), json!({ "actionClass": "a.b", "type": "sent" })],
        &["1 error log.format", "2 error log.format"],
    );
}

#[test]
fn a_cut_first_line_and_a_stray_one_cost_only_themselves() {
    let effect = |line| format!("{line} error haltere.effect /effect");
    expect_in(
        input_file("cut-then-stray"),
        &[
            "1 error log.json /kind",
            "2 error log.json",
            &effect(3),
            &effect(4),
            "4 error haltere.duplicate_id /id see 3",
        ],
    );
}

/// The lines of the records with the label [`odd`] that are read, in a log that has to have a fault of syntax.
#[track_caller]
fn lines_read(log: &str) -> Vec<u64> {
    let found = findings(&mut Audit::new(), log);
    assert!(found.iter().any(|finding| finding.severity == Severity::Error), "{log}");
    let read = found.iter().filter(|finding| finding.rule == RuleId::TrustGraduationLabel);
    read.map(|finding| finding.location.line).collect()
}

#[test]
fn no_three_broken_lines_hide_the_records_after_them() {
    let broken = ["{", "[", "[{", r#"{"a":"#, r#"{"a":["#, r#"{"a":"b"#, "[1] x", "restarted", "}", "12"];
    let (odd, count) = (odd(), broken.len());
    for index in 0..count.pow(3) {
        let [a, b, c] = [1, count, count * count].map(|place| broken[index / place % count]);
        let log = format!("{a}\n{b}\n{c}\n{odd}\n{odd}\n");
        assert_eq!(lines_read(&log), [4, 5], "{log}");
    }
}

#[test]
fn reading_goes_on_after_a_broken_document_or_item() {
    let (whole, odd) = (format!("{:#}", good()), odd());
    for cut in (1..whole.len()).map(|end| &whole[..end]) {
        let next = cut.split('\n').count() as u64 + 1;
        assert_eq!(lines_read(&format!("{cut}\n{odd:#}\n{odd:#}")), [next, next + 5], "{cut}");
    }
    let array = format!("[\n{{'a'}},\n{odd},\n{odd}\n]\n");
    let found = findings(&mut Audit::new(), &array);
    assert!(found.len() == 3 && found[0].message.ends_with("; reading goes on at line 3"), "{found:?}");
    assert_eq!(lines_read(&array), [3, 4]);
}

#[test]
fn a_broken_array_says_that_its_rest_is_not_read() {
    let good = good();
    for text in
        [format!("[{good} {good}]"), format!("[{good},]"), format!("[{good},,{good}]"), format!("[{good},{{'a'}}]")]
    {
        let found = findings(&mut Audit::new(), &text);
        assert!(
            matches!(&found[..], [only] if only.message.ends_with("the rest of the file is not read")),
            "{found:?}"
        );
    }
}

#[test]
fn a_record_past_the_limit_is_refused() {
    let rules = |log: &mut dyn Read| Audit::new().read(log).map(|finding| finding.unwrap().rule).collect::<Vec<_>>();
    let next = format!("\"}}\n{}", odd());
    let mut line = br#"{"a": ""#.chain(io::repeat(b'x').take(17 << 20)).chain(next.as_bytes());
    assert_eq!(rules(&mut line), [RuleId::LogTooLong, RuleId::TrustGraduationLabel]);
    assert_eq!(rules(&mut br#"[{"a": ""#.chain(io::repeat(b'x'))), [RuleId::LogTooLong]);
    assert_eq!(rules(&mut format!("[\n{}", "[".repeat(100_000)).as_bytes()), [RuleId::LogJson]);
}

#[test]
fn findings_come_before_the_end_and_an_error_of_the_file_is_last() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    for start in [format!("{}\n", odd()), format!("[\n{},", odd())] {
        let items: Vec<_> = Audit::new().read(start.as_bytes().chain(Broken)).take(5).collect();
        assert!(
            matches!(&items[..], [Ok(_), Err(error)] if error.kind() == io::ErrorKind::ConnectionReset),
            "{items:?}"
        );
    }
}
