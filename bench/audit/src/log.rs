//! A log of mixed records, made of the test fixtures with ids of their own.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use agent_evidence::serde_json::{self, Value};

/// One round: a SAP exchange, two records of each of three other formats, and an OpenReceipt without a signature.
const FIXTURES: [&str; 10] = [
    "sap/decision",
    "govp/grant",
    "haltere/approved",
    "trust-graduation/full",
    "sap/offer",
    "openreceipt/full",
    "govp/execution",
    "haltere/refused",
    "trust-graduation/minimal",
    "sap/receipt-verified",
];

/// Writes `records` lines. One round in `faulty_every` breaks a rule of SAP, of Haltere and of Trust Graduation.
///
/// Gives the number of errors that `check` has to find.
pub fn write(path: &Path, records: usize, faulty_every: usize) -> io::Result<usize> {
    let mut sound = String::new();
    for name in FIXTURES {
        let text = std::fs::read(format!("{}/../../tests/fixtures/{name}.json", env!("CARGO_MANIFEST_DIR")))?;
        let mut record: Value = serde_json::from_slice(&text)?;
        record.as_object_mut().map(|members| members.remove("signature"));
        sound += &format!("{record}\n");
    }
    let faulty =
        sound.replace("on_device", "remote").replace("op-8842", "op-8841").replace("read.context", "payment.spend");

    let (mut file, mut errors) = (BufWriter::new(File::create(path)?), 0);
    for round in 0..records / FIXTURES.len() {
        let is_faulty = round % faulty_every == 0;
        // As long as a UUID, which is too long to be kept inline.
        let id = format!("{round:036x}");
        let text = (if is_faulty { &faulty } else { &sound }).replace("exchange-1", &id).replace("offer-1", &id);
        file.write_all(text.replace("op-884", &id).replace("draft-311", &id).as_bytes())?;
        errors += 3 * usize::from(is_faulty);
    }
    file.flush().map(|()| errors)
}
