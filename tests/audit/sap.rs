//! SAP's rules, each kept and broken, and `Exchange`.

use agent_evidence::audit::sap::Exchange;
use agent_evidence::audit::{Audit, RuleId};
use agent_evidence::sap::v2026_10_21::{Envelope, Locality};
use serde_json::{Value, json};

use crate::{edited, expect, findings, fixture, lines, root, row};

const SELECTION: &str = "/payload/selected_offer_id";

fn offer(edits: &[(&str, Value)]) -> Value {
    fixture("sap/offer", edits)
}

fn decision(edits: &[(&str, Value)]) -> Value {
    fixture("sap/decision", edits)
}

fn receipt(edits: &[(&str, Value)]) -> Value {
    fixture("sap/receipt-verified", edits)
}

fn remote_offer() -> Value {
    offer(&[("/id", json!("offer-remote-1")), ("/payload/locality", json!("remote"))])
}

fn exchange(envelopes: &[Value]) -> Result<Exchange, Vec<RuleId>> {
    let envelopes = envelopes.iter().map(|envelope| Envelope::from_json(envelope.to_string()).unwrap());
    Exchange::new(envelopes).map_err(|error| error.findings.iter().map(|finding| finding.rule).collect())
}

fn orders(items: &[Value]) -> Vec<Vec<Value>> {
    let starting_with = |index: usize| {
        let rest = [&items[..index], &items[index + 1..]].concat();
        orders(&rest).into_iter().map(move |order| [&items[index..=index], &order].concat())
    };
    if items.is_empty() { vec![Vec::new()] } else { (0..items.len()).flat_map(starting_with).collect() }
}

/// The four are a local offer, `offer-remote-1`, a local-only decision and a receipt.
fn passes_in_every_order_until_it_selects_the_remote_offer(mut envelopes: [Value; 4]) {
    let among_others = |order: &[Value]| -> Vec<Value> {
        order.iter().flat_map(|envelope| [envelope.clone(), row("a.b", "sent", &[])]).collect()
    };
    assert_eq!(orders(&envelopes).len(), 24);
    for order in orders(&envelopes) {
        expect(&among_others(&order), &[]);
        assert_eq!(exchange(&order).unwrap().selected_offer().unwrap().locality, Locality::OnDevice);
    }
    envelopes[2] = edited(envelopes[2].clone(), &[(SELECTION, json!("offer-remote-1"))]);
    for order in orders(&envelopes) {
        let [offer, decision] =
            [1, 2].map(|index| 1 + 2 * order.iter().position(|own| *own == envelopes[index]).unwrap());
        expect(&among_others(&order), &[&format!("{decision} error sap.local_only {SELECTION} see {offer}")]);
        assert_eq!(exchange(&order), Err(vec![RuleId::SapLocalOnly]));
    }
}

#[test]
fn an_exchange_passes_in_every_order() {
    passes_in_every_order_until_it_selects_the_remote_offer([offer(&[]), remote_offer(), decision(&[]), receipt(&[])]);
}

#[test]
#[ignore = "needs the publisher's documents in ../shared; .ci/corpora runs it"]
fn the_publishers_exchange_passes_in_every_order() {
    let read = |name| std::fs::read(root().join(format!("../shared/upstream/sap/valid/{name}.json"))).unwrap();
    let names = ["offer-local", "offer-cloud", "decision", "receipt-reported"];
    passes_in_every_order_until_it_selects_the_remote_offer(
        names.map(|name| serde_json::from_slice(&read(name)).unwrap()),
    );
}

#[test]
fn an_envelope_takes_at_most_65536_bytes() {
    let timed =
        |digits: usize| offer(&[("/created_at", json!(format!("2026-10-21T14:00:03.{}Z", "1".repeat(digits))))]);
    let of_size = |bytes: usize| timed(bytes - timed(0).to_string().len());
    expect(&[of_size(65_536), decision(&[])], &[]);
    expect(&[of_size(65_537), decision(&[])], &["1 error sap.envelope_size"]);

    // Neither white space nor the spelling of a number counts.
    let spaced = lines(&[of_size(65_536), decision(&[])]).replace(",\"", ", \"").replace(":560", ":560.0");
    assert_eq!(findings(&mut Audit::new(), spaced), []);
}

#[test]
fn an_exchange_has_2_to_100_envelopes() {
    let offers = |count: usize| (0..count).map(|id| offer(&[("/id", json!(id.to_string()))])).collect::<Vec<_>>();
    expect(&offers(2), &[]);
    expect(&offers(100), &[]);
    expect(&offers(101), &["101 error sap.exchange_size /exchange_id see 1"]);
    expect(&offers(103), &["101 error sap.exchange_size /exchange_id see 1"]);
    assert_eq!(exchange(&offers(101)), Err(vec![RuleId::SapExchangeSize]));
    assert_eq!(exchange(&[]), Err(vec![RuleId::SapIncomplete]));
    for lone in [offer(&[]), decision(&[]), receipt(&[])].map(|envelope| [envelope]) {
        expect(&lone, &["1 warning sap.incomplete /exchange_id"]);
        assert_eq!(exchange(&lone), Err(vec![RuleId::SapIncomplete]));
    }
}

#[test]
fn no_id_repeats_within_an_exchange() {
    let elsewhere = [("/exchange_id", json!("other"))];
    expect(&[offer(&[]), offer(&elsewhere), decision(&elsewhere), decision(&[])], &[]);
    expect(&[offer(&[]), receipt(&[("/id", json!("offer-1"))])], &["2 error sap.duplicate_id /id see 1"]);
}

#[test]
fn an_exchange_has_one_id_and_one_operation() {
    assert!(exchange(&[offer(&[]), decision(&[])]).is_ok());
    assert_eq!(
        exchange(&[offer(&[]), decision(&[("/exchange_id", json!("other"))])]),
        Err(vec![RuleId::SapExchangeId])
    );
    for edit in [("/operation/task_class", json!("code")), ("/operation/sensitivity", json!("public"))] {
        expect(&[offer(&[]), decision(&[edit])], &["2 error sap.operation /operation see 1"]);
    }
}

#[test]
fn an_offer_is_named_by_its_envelopes_id() {
    // A receipt may be for an offer that was not selected.
    expect(
        &[offer(&[]), remote_offer(), decision(&[]), receipt(&[("/payload/offer_id", json!("offer-remote-1"))])],
        &[],
    );
    let elsewhere = |id: &str| offer(&[("/exchange_id", json!("other")), ("/id", json!(id))]);
    // An `option_id`, nothing, an envelope that is no offer, and an offer of another exchange.
    for name in ["local", "offer-9", "decision-1", "far-1"] {
        let (decision, receipt) =
            (decision(&[(SELECTION, json!(name))]), receipt(&[("/payload/offer_id", json!(name))]));
        expect(
            &[offer(&[]), decision, receipt, elsewhere("far-1"), elsewhere("far-2")],
            &[&format!("2 error sap.unknown_offer {SELECTION}"), "3 error sap.unknown_offer /payload/offer_id"],
        );
    }
}

#[test]
fn local_only_needs_a_local_offer() {
    let log = |locality: &str, local_only: bool| {
        [
            offer(&[("/payload/locality", json!(locality))]),
            decision(&[("/payload/policy/local_only", json!(local_only))]),
        ]
    };
    expect(&log("on_device", true), &[]);
    expect(&log("on_prem", true), &[]);
    for locality in ["remote", "hybrid", "unknown"] {
        expect(&log(locality, false), &[]);
        expect(&log(locality, true), &[&format!("2 error sap.local_only {SELECTION} see 1")]);
    }
}

#[test]
fn required_review_has_to_be_available() {
    let log = |available: bool, required: bool| {
        [
            offer(&[("/payload/human_review_available", json!(available))]),
            decision(&[("/payload/policy/human_review_required", json!(required))]),
        ]
    };
    expect(&log(true, true), &[]);
    expect(&log(false, false), &[]);
    expect(&log(false, true), &[&format!("2 error sap.human_review {SELECTION} see 1")]);
}

#[test]
fn the_quality_is_known_and_at_least_the_minimum() {
    let known = |value: f64| offer(&[("/payload/metrics/quality_proxy/value", json!(value))]);
    let unknown = json!({ "value": null, "unit": "ratio", "basis": "unknown", "source": null, "scope": "none" });
    let at_least = |value: f64| decision(&[("/payload/policy/min_quality", json!(value))]);
    expect(&[known(0.8), at_least(0.8)], &[]);
    expect(&[known(0.0), at_least(0.0)], &[]);
    for log in [[known(0.79), at_least(0.8)], [offer(&[("/payload/metrics/quality_proxy", unknown)]), at_least(0.0)]] {
        expect(&log, &[&format!("2 error sap.min_quality {SELECTION} see 1")]);
    }
}

#[test]
fn the_reason_goes_with_the_selection() {
    let log = |selection: &Value, reason: &str| {
        [offer(&[]), decision(&[(SELECTION, selection.clone()), ("/payload/reason_code", json!(reason))])]
    };
    let (some, none) = (json!("offer-1"), Value::Null);
    for (reason, right, wrong) in [
        ("selected", &some, &none),
        ("user_choice", &some, &none),
        ("no_eligible_offer", &none, &some),
        ("insufficient_evidence", &none, &some),
    ] {
        expect(&log(right, reason), &[]);
        expect(&log(wrong, reason), &["2 error sap.reason /payload/reason_code"]);
    }
}

#[test]
fn the_latest_decision_gives_the_selected_offer() {
    let later = decision(&[
        ("/id", json!("decision-0")),
        ("/created_at", json!("2026-10-21T13:30:00-01:00")),
        ("/payload/policy/local_only", json!(false)),
        (SELECTION, json!("offer-remote-1")),
    ]);
    for order in orders(&[offer(&[]), remote_offer(), decision(&[]), later]) {
        assert_eq!(exchange(&order).unwrap().selected_offer().unwrap().locality, Locality::Remote);
    }
    let undecided = exchange(&[offer(&[]), fixture("sap/decision-none", &[]), receipt(&[])]).unwrap();
    assert_eq!(undecided.selected_offer(), None);
    assert_eq!(
        (undecided.exchange_id().as_str(), undecided.offers().count(), undecided.receipts().count()),
        ("exchange-1", 1, 1)
    );
}
