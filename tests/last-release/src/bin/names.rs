//! Every type that agent-evidence has released.

mod govp {
    #[expect(unused_imports, reason = "each name only has to exist")]
    use agent_evidence::govp::v0_1::{
        Action, ActionClass, ActionResult, Actor, ActorKind, ActorRole, AgentClaims, Approval, ApprovalDecision,
        Artifact, Authorization, CapturePoint, CapturePointRole, CausalLink, Commitment, CommitmentMethod,
        CommitmentRepresentation, Digest, DigestValue, EventType, FieldCommitment, FieldCommitmentMethod, Impact,
        Observation, ObservationClass, Privacy, PrivacyMode, Protocol, ProtocolFamily, ReceiptRole, Relation,
        ResultStatus, Revision, Sensitivity, SideEffect, TimeAssurance, Timestamp, UseSemantics,
    };
}

mod haltere {
    #[expect(unused_imports, reason = "each name only has to exist")]
    use agent_evidence::haltere::v0_1::{
        Actor, Agent, Approval, Check, CheckResult, Code, ContextItem, Effect, Receipt, Seal, WorkOrder,
    };
}

mod openreceipt {
    #[expect(unused_imports, reason = "each name only has to exist")]
    use agent_evidence::openreceipt::v1::{
        Authority, Check, CheckResult, Constitution, Decision, ReadItem, Reader, Receipt, Sha256, Signature, Subject,
        SubjectType,
    };
}

mod sap {
    #[expect(unused_imports, reason = "each name only has to exist")]
    use agent_evidence::sap::v2026_10_21::{
        Basis, Carbon, Cost, Decision, Energy, Envelope, Id, Known, Latency, Locality, Metric, Metrics, Offer,
        Operation, Payload, Policy, PolicyMode, Quality, ReasonCode, Receipt, Sensitivity, Status, Unit, Verification,
    };
}

mod trust_graduation {
    #[expect(unused_imports, reason = "each name only has to exist")]
    use agent_evidence::trust_graduation::v0_1::{
        ActionClass, EvidenceRow, SourceType,
    };
}

fn main() {}
