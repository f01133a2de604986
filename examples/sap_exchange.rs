//! Builds a SAP offer, decision and receipt, and walks them as a reader would.
//!
//! `cargo run --example sap_exchange`

use agent_evidence::sap::v2026_10_21::builder::{EnvelopeBuilder, MetricBuilder, MetricsBuilder};
use agent_evidence::sap::v2026_10_21::*;
use agent_evidence::serde_json;

fn envelope(id: &str) -> EnvelopeBuilder {
    let operation = Operation::builder().task_class("text.summarization").sensitivity(Sensitivity::Confidential);
    Envelope::builder().id(id).exchange_id("exchange-1").created_at("2026-10-21T14:00:00Z").operation(operation)
}

/// Any of the five metrics: each place fills in its own unit.
fn estimated(value: Option<f64>) -> MetricBuilder {
    let metric = Metric::builder().scope("one task");
    match value {
        Some(value) => metric.basis_estimated(Known::builder().value(value).source("cost model")),
        None => metric.basis(Basis::Unknown),
    }
}

fn metrics(latency: f64) -> MetricsBuilder {
    Metrics::builder()
        .energy_kwh(estimated(Some(0.002)))
        .carbon_gco2e(estimated(None))
        .cost_usd(estimated(Some(0.01)))
        .latency_ms(estimated(Some(latency)))
        .quality_proxy(estimated(Some(0.91)))
}

fn show(metric: &Metric) -> String {
    match &metric.basis {
        Basis::Unknown => format!("? {}", metric.unit),
        Basis::Measured(known) | Basis::Estimated(known) | Basis::ProviderReported(known) => {
            format!("{} {}", known.value, metric.unit)
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let offer = Offer::builder()
        .option_id("local")
        .locality(Locality::OnDevice)
        .human_review_available(true)
        .metrics(metrics(700.0));
    let policy = Policy::builder().mode(PolicyMode::Eco).min_quality(0.8).local_only(true).human_review_required(false);
    let decision = Decision::builder()
        .selected_offer_id("offer-1")
        .policy(policy)
        .reason_code(ReasonCode::Selected)
        .provisional(false);
    let proof = Verification::builder().method("independent test").reference("evaluation-17");
    let receipt = Receipt::builder().offer_id("offer-1").status_verified(proof).metrics(metrics(560.0));

    let exchange = [
        envelope("offer-1").payload_offer(offer),
        envelope("decision-1").payload_decision(decision),
        envelope("receipt-1").payload_receipt(receipt),
    ];
    for builder in exchange {
        let envelope = Envelope::from_json(serde_json::to_vec(&builder.build()?)?)?;
        match &envelope.payload {
            Payload::Offer(offer) => {
                println!(
                    "{} runs {} for {} and {}",
                    envelope.id,
                    offer.locality,
                    show(&offer.metrics.energy_kwh),
                    show(&offer.metrics.carbon_gco2e)
                );
            }
            Payload::Decision(decision) => match decision.selected_offer_id.as_option() {
                Some(offer) => println!("{} selects {offer}", envelope.id),
                None => println!("{} selects nothing: {}", envelope.id, decision.reason_code),
            },
            Payload::Receipt(Receipt { status: Status::Verified(proof), metrics, .. }) => {
                println!("{} took {}, verified by {}", envelope.id, show(&metrics.latency_ms), proof.method);
            }
            Payload::Receipt(_) => println!("{} is not verified", envelope.id),
        }
    }
    Ok(())
}
