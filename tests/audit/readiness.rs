//! No class is ready on evidence that is repeated, contradictory, unread or not understood.

use std::time::{Duration, UNIX_EPOCH};

use agent_evidence::audit::trust::{Posterior, Posteriors, Readiness};
use agent_evidence::trust_graduation::v0_1::EvidenceRow;
use serde_json::{Value, json};

use crate::command::Folder;
use crate::{expect, input_file, lines, row, rows};

/// `texts` beside 100 good rows, late on 2026-04-03, which is 30 days after the date of a [`row`].
fn beside_good(texts: impl IntoIterator<Item = impl ToString>) -> Posterior {
    let mut posteriors = Posteriors::at(UNIX_EPOCH + Duration::from_secs(1_775_260_799));
    let good = rows("a.b", "sent", 100);
    for text in good.iter().map(Value::to_string).chain(texts.into_iter().map(|text| text.to_string())) {
        posteriors.add(&EvidenceRow::from_json(text).unwrap());
    }
    posteriors.get("a.b").unwrap().clone()
}

#[test]
fn a_violation_weighs_minus_1_and_holds_its_class_back_for_30_days() {
    let labels = ["user_rejection", "overrode", "Override", "ROLLBACK", "trust_issue", "complaint", "hallucination"];
    let mut violations = labels.map(|label| row("a.b", label, &[])).to_vec();
    violations.extend([row("a.b", "repair_required", &[]), row("a.b", "leak", &[("/evidence_weight", json!(-1))])]);
    for mut violation in violations {
        for (date, count, readiness) in [
            ("2026-03-03", 0, Readiness::ReadyUnlessViolated),
            ("2026-03-04", 1, Readiness::NotReady),
            ("2027-01-01", 1, Readiness::NotReady),
        ] {
            violation["date"] = json!(date);
            let class = beside_good([&violation]);
            assert_eq!((class.beta(), class.violations(), class.readiness()), (3.0, count, readiness), "{violation}");
        }
    }
    assert_eq!(beside_good([row("a.b", "rejected", &[])]).readiness(), Readiness::ReadyUnlessViolated);
}

#[test]
fn a_row_that_is_not_understood_holds_its_class_back_and_gains_nothing_by_its_weight() {
    let inferred = ("/source_type", json!("model_inferred"));
    for (label, edits, alpha, beta) in [
        ("odd", vec![], 102.0, 2.0),
        ("odd", vec![("/evidence_weight", json!(1))], 102.0, 2.0),
        ("Sent", vec![], 103.0, 2.0),
        ("Rejected", vec![], 102.0, 3.0),
        ("DROPPED", vec![], 102.0, 3.0),
        ("rejected", vec![("/decision_weight", json!(1))], 102.0, 3.0),
        ("rejected", vec![("/evidence_weight", json!(0))], 102.0, 3.0),
        ("rollback", vec![("/evidence_weight", json!(1))], 102.0, 3.0),
        ("held", vec![("/decision_weight", json!(1))], 102.0, 2.0),
        ("sent", vec![inferred.clone(), ("/provenance_weight", json!(1))], 102.1, 2.0),
        ("sent", vec![inferred, ("/evidence_weight", json!(1))], 102.1, 2.0),
    ] {
        let mut row = row("a.b", label, &edits);
        row["date"] = json!("2020-01-01");
        let class = beside_good([&row]);
        let got = (class.alpha(), class.beta(), class.not_understood(), class.readiness());
        assert_eq!(got, (alpha, beta, 1, Readiness::NotReady), "{row}");
    }
}

#[test]
fn a_copy_is_no_second_sample() {
    let class = beside_good([
        r#"{"action_class":"a.b","label":"sent","date":"2026-03-04","evidence_weight":1,"metadata":{"x":1,"y":2}}"#,
        r#"{"metadata":{"y":2,"x":1},"evidence_weight":1.0,"date":"2026-03-04","label":"sent","action_class":"a.b"}"#,
    ]);
    assert_eq!((class.samples(), class.copies()), (101, 1));

    let imported = |at: &str| row("a.b", "rejected", &[("/receipt_id", json!("r")), ("/recorded_at", json!(at))]);
    let twice = [imported("2026-03-04T00:00:00Z"), imported("2026-03-05T00:00:00Z")];
    assert_eq!(beside_good(&twice).beta(), 3.0);
    expect(&twice, &["2 warning trust_graduation.duplicate  see 1"]);

    let renamed = ["payment.spend", "payment.initiate"].map(|class| row(class, "sent", &[("/object_id", json!("d"))]));
    expect(
        &renamed,
        &["1 error trust_graduation.legacy_class /action_class", "2 warning trust_graduation.duplicate  see 1"],
    );
}

#[test]
fn equal_rows_without_an_id_count_against_a_class_but_only_once_for_it() {
    let (good, bad) = (vec![row("a.b", "sent", &[]); 30], vec![row("a.b", "rejected", &[]); 30]);
    let class = beside_good(good.iter().chain(&bad));
    assert_eq!((class.alpha(), class.beta(), class.copies()), (103.0, 32.0, 29));
    expect(&[good, bad].concat(), &[]);
}

#[test]
fn the_command_calls_none_of_these_logs_ready() {
    let folder = Folder::new("readiness");
    for (name, status, alpha, beta, finding) in [
        ("violations", 1, 32.0, 32.0, "30 trust_graduation.label"),
        ("duplicates", 0, 3.0, 2.0, "29 warnings (29 trust_graduation.duplicate)"),
        ("rejected-positive", 1, 2.0, 32.0, "30 trust_graduation.sign"),
        ("upgraded", 1, 5.0, 2.0, "30 errors (30 trust_graduation.upgraded)"),
    ] {
        folder.write("log", input_file(name));
        let class: Value = serde_json::from_str(&folder.output("trust log --format json", status)).unwrap();
        let rounded = |name: &str| class[name].as_f64().unwrap().round();
        assert_eq!((&class["ready_unless_violated"], rounded("alpha"), rounded("beta")), (&json!(false), alpha, beta));
        assert!(folder.output("trust log", status).contains("  not ready"), "{name}");
        assert!(folder.output("check log --strict", 1).contains(finding), "{name}");
    }
}

#[test]
fn an_unreadable_record_holds_every_class_back() {
    let folder = Folder::new("unreadable");
    folder.write("a", lines(&rows("a.a", "sent", 23))).write("b", lines(&rows("b.b", "sent", 23)));
    assert_eq!(folder.output("trust a b", 0).matches("0  ready unless violated\n").count(), 2);
    let run = folder.write("cut", "{\"action_class\": ").run("trust a cut b");
    assert!(run.status == 1 && run.err.starts_with("cut:1: error[log.json]"), "{}", run.err);
    assert_eq!(run.out.matches("0  not ready: needs review\n").count(), 2);
}

#[test]
fn no_class_is_ready_past_the_memory_limit() {
    let mut posteriors = Posteriors::new().memory_limit(4096);
    for row in rows("a.b", "sent", 100) {
        posteriors.add(&EvidenceRow::from_json(row.to_string()).unwrap());
    }
    let class = posteriors.get("a.b").unwrap();
    assert!((23..100).contains(&class.samples()) && class.readiness() == Readiness::NotReady, "{class:?}");
}
