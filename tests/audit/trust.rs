//! Trust Graduation's rules, each kept and broken, and its posteriors.

use agent_evidence::audit::Audit;
use agent_evidence::audit::trust::{Posterior, Posteriors, Readiness, Threshold, Weights, canonical_class};
use agent_evidence::trust_graduation::v0_1::EvidenceRow;
use serde_json::{Value, json};

use crate::{expect, findings, lines, row, rows};

const WRONG_WEIGHT: &[&str] = &["1 warning trust_graduation.weight /evidence_weight"];

fn typed(row: &Value) -> EvidenceRow {
    EvidenceRow::from_json(row.to_string()).unwrap()
}

fn posterior(class: &str, rows: &[Value]) -> Posterior {
    rows.iter().map(typed).collect::<Vec<_>>().iter().collect::<Posteriors>().get(class).unwrap().clone()
}

#[test]
fn the_evidence_weight_is_the_product_of_the_label_and_the_source() {
    let sources = [None, Some("receipt"), Some("principal"), Some("connector"), Some("model_inferred")];
    for (label, products) in [
        ("sent", [1.0, 1.0, 1.0, 0.3, 0.1]),
        ("approved", [0.85, 0.85, 0.85, 0.255, 0.085]),
        ("minor_edit", [0.35, 0.35, 0.35, 0.105, 0.035]),
        ("edited", [-0.15, -0.15, -0.15, -0.045, -0.015]),
        ("heavy_rewrite", [-0.55, -0.55, -0.55, -0.165, -0.055]),
        ("held", [0.0; 5]),
        ("rejected", [-1.0, -1.0, -1.0, -0.3, -0.1]),
        ("dropped", [-1.0, -1.0, -1.0, -0.3, -0.1]),
    ] {
        for (source, product) in sources.into_iter().zip(products) {
            let with = |weight: Option<f64>| {
                let edits = [
                    source.map(|source| ("/source_type", json!(source))),
                    weight.map(|weight| ("/evidence_weight", json!(weight))),
                ];
                row("a.b", label, &edits.into_iter().flatten().collect::<Vec<_>>())
            };
            assert_eq!(Weights::of(&typed(&with(None))).evidence, product, "{label} from {source:?}");
            expect(&[with(None), with(Some(product))], &[]);
            if product != 0.0 {
                expect(&[with(Some(product / 2.0))], WRONG_WEIGHT);
            }
        }
    }
}

#[test]
fn a_written_weight_wins_and_is_held_to_four_decimals() {
    let weighed = |decision: f64, provenance: f64, evidence: f64| {
        let names = ["/decision_weight", "/provenance_weight", "/evidence_weight"];
        row(
            "a.b",
            "sent",
            &names.into_iter().zip([decision, provenance, evidence].map(Value::from)).collect::<Vec<_>>(),
        )
    };
    expect(&[weighed(1.0, 0.5, 0.5), weighed(0.333, 0.333, 0.1109), weighed(0.333, 0.333, 0.110889)], &[]);
    expect(&[weighed(0.333, 0.333, 0.1108)], WRONG_WEIGHT);
    expect(&[weighed(1.0, 0.5, 1.0)], WRONG_WEIGHT);

    assert_eq!(Weights::of(&typed(&weighed(-1.0, 0.5, 1.0))).evidence, 1.0);
    let factors = [
        ("/decision_weight", json!(0.333)),
        ("/provenance_weight", json!(0.333)),
        ("/source_type", json!("connector")),
    ];
    assert_eq!(Weights::of(&typed(&row("a.b", "rejected", &factors))).evidence, 0.1109);
}

#[test]
fn a_written_weight_has_the_sign_of_its_label() {
    for (label, weight) in [("rejected", 1.0), ("edited", 0.0), ("sent", -1.0), ("held", 0.5)] {
        let decision = row("a.b", label, &[("/decision_weight", json!(weight))]);
        expect(&[decision], &["1 warning trust_graduation.sign /decision_weight"]);
        let evidence = row("a.b", label, &[("/evidence_weight", json!(weight))]);
        expect(&[evidence], &[WRONG_WEIGHT[0], "1 warning trust_graduation.sign /evidence_weight"]);
    }
    expect(&[row("a.b", "rejected", &[("/provenance_weight", json!(0)), ("/evidence_weight", json!(0))])], &[]);
}

#[test]
fn a_models_inference_does_not_get_a_receipts_weight() {
    let inferred = |label, pointer, weight: f64| {
        [row("a.b", label, &[("/source_type", json!("model_inferred")), (pointer, json!(weight))])]
    };
    expect(&inferred("sent", "/provenance_weight", 0.3), &[]);
    for weight in [0.31, 0.99, 1.0] {
        expect(
            &inferred("sent", "/provenance_weight", weight),
            &["1 error trust_graduation.upgraded /provenance_weight"],
        );
    }
    expect(
        &inferred("approved", "/evidence_weight", 0.85),
        &[WRONG_WEIGHT[0], "1 error trust_graduation.upgraded /evidence_weight"],
    );
    expect(&inferred("leak", "/evidence_weight", -1.0), &["1 warning trust_graduation.label /label"]);
}

#[test]
fn an_unknown_label_is_a_warning() {
    expect(&[row("a.b", "minor_edit", &[])], &[]);
    for label in ["leaked_data", "Rejected", "rollback", ""] {
        expect(&[row("a.b", label, &[("/evidence_weight", json!(-1))])], &["1 warning trust_graduation.label /label"]);
    }
}

#[test]
fn a_legacy_class_has_to_be_replaced() {
    for (legacy, canonical) in [
        ("relationship_followup_drafting", "draft.response"),
        ("draft_response_drafting", "draft.response"),
        ("workspace_trust_boundary", "draft.response"),
        ("referral_ask_drafting", "draft.compose"),
        ("social.post.external", "social.post.public"),
        ("calendar.create.external", "calendar.create"),
        ("payment.spend", "payment.initiate"),
    ] {
        assert_eq!((canonical_class(legacy), canonical_class(canonical)), (canonical, canonical));
        let log = [row(canonical, "sent", &[]), row(legacy, "sent", &[])];
        expect(&log, &["2 error trust_graduation.legacy_class /action_class"]);
        assert!(findings(&mut Audit::new(), lines(&log))[0].message.ends_with(canonical));
    }
    expect(&[row("some_other_class", "sent", &[])], &["1 error log.schema /action_class"]);
}

#[test]
fn a_posterior_starts_at_2_and_2_and_adds_each_weight() {
    let parts =
        |posterior: Posterior| (posterior.alpha(), posterior.beta(), posterior.samples(), posterior.unknown_labels());
    assert_eq!(parts(posterior("a.b", &[row("a.b", "held", &[]), row("a.b", "leak", &[])])), (2.0, 2.0, 0, 1));
    let rows = [
        row("payment.initiate", "sent", &[]),
        row("payment.spend", "sent", &[("/evidence_weight", json!(0.5))]),
        row("payment.initiate", "leak", &[("/decision_weight", json!(-0.25))]),
        row("a.b", "rejected", &[]),
    ];
    assert_eq!(parts(posterior("payment.initiate", &rows)), (3.5, 2.25, 3, 1));
    assert_eq!(posterior("a.b", &rows).mean(), 0.4);
}

#[test]
fn a_class_is_ready_at_its_threshold() {
    // The fewest rows of weight 1 whose interval reaches the threshold, and that interval, by SciPy.
    for (class, lower_end, samples, needed, interval) in [
        ("draft.compose", 0.80, 10, 23, "0.8036 0.9905"),
        ("calendar.create", 0.88, 20, 42, "0.8823 0.9946"),
        ("email.send.external", 0.92, 30, 65, "0.9208 0.9964"),
    ] {
        let threshold = Threshold::of(class);
        assert_eq!((threshold.lower_end, threshold.samples), (lower_end, samples));
        let mut rows = rows(class, "sent", needed);
        let ready = posterior(class, &rows);
        assert_eq!(format!("{:.4} {:.4}", ready.interval().start(), ready.interval().end()), interval);
        assert_eq!(ready.readiness(), Readiness::ReadyUnlessViolated);
        rows[0] = row(class, "held", &[]);
        assert_eq!(posterior(class, &rows).readiness(), Readiness::NotReady);
    }
}
