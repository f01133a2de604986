//! Folders, rotated logs and gzip.

use std::io::Write;

use agent_evidence::audit::{Audit, RuleId};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::command::Folder;
use crate::{expect_in, findings, fixture, lines, row};

const LEGACY: &str = "error trust_graduation.legacy_class /action_class";

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn good() -> String {
    lines(&[row("a.b", "sent", &[])])
}

fn bad() -> String {
    lines(&[row("payment.spend", "sent", &[])])
}

#[test]
fn rotations_are_read_from_the_oldest() {
    let oldest_first = [
        "a.jsonl.10.gz",
        "a.jsonl.2.gz",
        "a.jsonl.1",
        "a.jsonl",
        "b.ndjson-20260228.gz",
        "b.ndjson-20260301",
        "b.ndjson",
        "c.JSON.2026-03-04T09Z",
        "c.JSON.2026-03-04T10Z.GZ",
        "c.JSON",
        "d-1/e.log.1",
        "d-1/e.log",
        "d-2/f.jsonl.gz",
    ];
    let folder = Folder::new("rotations");
    for name in oldest_first {
        let is_gzip = name.to_lowercase().ends_with(".gz");
        folder.write(&format!("logs/{name}"), if is_gzip { gzip(bad()) } else { bad().into() });
    }
    let output = folder.output("check logs", 1).replace('\\', "/");
    let files: Vec<&str> = output.lines().filter_map(|line| line.strip_prefix("logs/")?.split(':').next()).collect();
    assert_eq!(files, oldest_first);
}

#[test]
fn no_file_that_may_hold_a_record_is_skipped() {
    let late = format!("{}{}", "started\n".repeat(500), bad());
    for (name, content) in [
        ("audit.jsonl.old", bad().into_bytes()),
        ("audit.log", late.into()),
        ("export", format!("{:#}", json!([fixture("sap/offer", &[("/id", json!(1))])])).into()),
        ("audit.gz", gzip(bad())),
        ("cut.gz", gzip(bad())[..12].into()),
        ("audit.jsonl.3", "no record at all".into()),
    ] {
        let folder = Folder::new("unskipped");
        folder.write("logs/audit.jsonl", good()).write(&format!("logs/{name}"), content);
        assert!(folder.output("check logs", 1).contains(&format!("{name}:")), "{name}");
    }
}

#[test]
fn a_file_without_a_record_is_skipped_by_name() {
    let folder = Folder::new("skipped");
    let others = ["README.md", "audit.jsonl.1.sha256", "settings.json5"];
    for name in others {
        folder.write(&format!("logs/{name}"), "[see] {\n{\"a\": 1}\n");
    }
    let run = folder.write("logs/audit.jsonl", good()).run("check logs --strict");
    let notes: String = others.iter().map(|name| format!("logs/{name}: skipped, as it holds no record\n")).collect();
    assert_eq!((run.status, run.err.replace('\\', "/")), (0, notes));
}

#[test]
fn what_is_packed_another_way_stops_the_run() {
    for name in ["audit.jsonl.1.zst", "audit.jsonl.xz", "audit.jsonl.bz2.1", "old.zip", "old.tar.gz"] {
        let folder = Folder::new("packed");
        folder.write("logs/audit.jsonl", good()).write(&format!("logs/{name}"), "\0");
        for arguments in ["check logs", "trust logs", &format!("check logs/{name}")] {
            folder.cannot_run(arguments, &format!("{name}: only plain text and gzip are read"));
        }
    }
}

#[test]
fn gzip_is_read_to_its_last_member_by_every_command() {
    expect_in([gzip(good()), gzip(bad())].concat(), &[&format!("2 {LEGACY}")]);
    let utf16: Vec<u8> = format!("\u{feff}[{}]", bad()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    expect_in(gzip(utf16), &[&format!("1[0] {LEGACY}")]);

    let folder = Folder::new("gzip");
    folder.write("plain", good()).write("stdin", gzip(good()));
    for command in ["check", "trust", "digest"] {
        assert_eq!(folder.output(&format!("{command} -"), 0), folder.output(&format!("{command} plain"), 0));
    }
}

#[test]
fn cut_or_damaged_gzip_is_an_error() {
    let rules = |log: &[u8]| findings(&mut Audit::new(), log).iter().map(|it| it.rule).collect::<Vec<_>>();
    for text in [good().repeat(3), format!("{:#}", Value::from(vec![row("a.b", "sent", &[]); 3]))] {
        let whole = gzip(text);
        for end in 2..whole.len() {
            assert_eq!(rules(&whole[..end]), [RuleId::LogGzip], "{end}");
        }
        let mut wrong_checksum = whole.clone();
        wrong_checksum[whole.len() - 5] ^= 1;
        assert_eq!(rules(&wrong_checksum), [RuleId::LogGzip]);
        assert_eq!(rules(&[whole, bad().into()].concat()), [RuleId::LogGzip]);
    }
    let whole = gzip(bad() + &good());
    expect_in(&whole[..whole.len() - 4], &[&format!("1 {LEGACY}"), "3 error log.gzip"]);
}

#[test]
fn a_gzip_bomb_is_refused() {
    // 4 GiB.
    let found = findings(&mut Audit::new(), gzip(vec![b'x'; 1 << 20]).repeat(4096));
    assert!(matches!(&found[..], [only] if only.message.contains("over 200 times its size")), "{found:?}");
}
