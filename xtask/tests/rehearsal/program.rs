//! A user's program, after every format has got its next version.

use agent_evidence::ed25519_dalek::SigningKey;
use agent_evidence::{ConversionError, Evidence, Format, LogReader, VerifyError, govp, haltere, openreceipt, sap};

fn read(path: &str) -> Vec<Evidence> {
    LogReader::new(&std::fs::read(path).unwrap()[..]).map(|record| record.unwrap().evidence).collect()
}

fn main() {
    let (log, tampered, key) = (read("signed.jsonl"), read("tampered.jsonl"), SigningKey::from_bytes(&[7; 32]).verifying_key());
    let formats: Vec<Format> = log.iter().map(Evidence::format).collect();
    assert_eq!(formats[2..6], [Format::GovpV0_1, Format::OpenreceiptV1, Format::HaltereV0_1, Format::TrustGraduationV0_1]);
    assert_eq!(formats[7..11], [Format::SapV2027_02_01, Format::OpenreceiptV2, Format::HaltereV0_2, Format::TrustGraduationV0_2]);
    // Both versions accept these rows, and they stay where they were.
    assert_eq!([formats[6], formats[11]], [Format::TrustGraduationV0_1; 2]);

    for line in [3, 8] {
        assert_eq!((log[line].verify(&key), tampered[line].verify(&key)), (Ok(()), Err(VerifyError::BadSignature)));
        assert!(log[line].to::<openreceipt::latest::Receipt>().unwrap().is_ok());
    }
    let Evidence::OpenreceiptV1(old) = &log[3] else { panic!() };
    assert_eq!(log[3].digest(), old.digest());
    assert_ne!(log[3].digest(), openreceipt::v2::Receipt::from(old).digest());
    assert_eq!(log[8].to::<openreceipt::v1::Receipt>(), Some(Err(ConversionError::NoConversion(Format::OpenreceiptV2))));
    assert_eq!(log[0].to::<openreceipt::v1::Receipt>(), None);

    // A document that states its version is judged by that one alone.
    let error = Evidence::from_json(log[3].to_json().unwrap().replace("DENY", "ESCALATE")).unwrap_err();
    assert!(error.to_string().starts_with("not valid as openreceipt::v1: /decision"), "{error}");

    let Some(Err(ConversionError::Refused(error))) = log[2].to::<govp::latest::AgentClaims>() else { panic!() };
    assert_eq!(error.pointer(), "/actor/id");

    let json = log[4].to_json().unwrap().replace(r#""role":"operator""#, r#""role":"operator","on_behalf_of":"sales""#);
    let receipt = haltere::v0_2::Receipt::try_from(&haltere::v0_1::Receipt::from_json(json).unwrap()).unwrap();
    assert_eq!((receipt.actor.principal.as_deref(), &*receipt.tenant, receipt.actor.extra.len()), (Some("sales"), "default", 0));

    let envelopes = log[..2].iter().map(|it| it.to::<sap::latest::Envelope>().unwrap().unwrap());
    let envelopes: Vec<_> = envelopes.collect();
    assert!(matches!(&envelopes[0].payload, sap::latest::Payload::Offer(offer) if offer.region == "unknown"));
    assert!(agent_evidence::audit::sap::Exchange::new(envelopes).unwrap_err().to_string().contains("sap.local_only"));
}
