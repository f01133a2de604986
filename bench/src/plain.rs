//! The structs that one would write by hand with serde's derives. They check nothing, and drop unknown members.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Required fields, then optional ones after a semicolon.
macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty),* $(; $($optional:ident: $inner:ty),*)? })*) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $name {
            $($field: $type,)*
            $($(#[serde(skip_serializing_if = "Option::is_none")] $optional: Option<$inner>,)*)?
        }
    )*};
}

macro_rules! enums {
    ($($name:ident $case:literal { $($variant:ident $(= $text:literal)?),* })*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = $case)]
        pub enum $name { $($(#[serde(rename = $text)])? $variant),* }
    )*};
}

pub mod govp {
    use super::*;

    enums! {
        ReceiptRole "snake_case" { Authorization, Delegation, Acceptance, Approval, Execution, Delivery, Witness }
        ActorKind "snake_case" { Agent, Human, Service, Tool, Gateway, Witness, Unknown }
        ActorRole "snake_case" { Issuer, Delegator, Receiver, Approver, Requester, Executor, DeliveryService, Witness, Unknown }
        Family "snake_case" { A2a, Mcp, Http, Sdk, MessageBus, Internal, Other }
        Class "snake_case" { Communicate, Read, Compute, Mutate, Transact, Administer, Actuate, Other }
        Method "snake_case" { Plain = "sha-256", Keyed = "hmac-sha-256", Salted = "salted-sha-256" }
        Representation "kebab-case" { Canonical = "JCS-RFC8785", RawBytes, ProfileDefined }
        Impact "snake_case" { Low, Moderate, High, Critical }
        SideEffect "snake_case" { None, ReadOnly, Reversible, Irreversible, Unknown }
        Status "snake_case" { NotExecuted, Accepted, Succeeded, Failed, PartiallySucceeded, Unknown }
        Observed "snake_case" { ReceiverAttested, GatewayObserved, ProducerDeclared, NotObserved }
        PointRole "snake_case" { Producer, Gateway, Receiver, ExecutionService, Witness, Unknown }
        Assurance "snake_case" { SelfAsserted, TrustedTimestamp, CheckpointAnchored, Unknown }
        Relation "snake_case" { Authorizes, Delegates, Accepts, RequestsExecution, Executes, Produces, Delivers, Witnesses, Supersedes, Revokes }
        Mode "snake_case" { Minimal, Balanced, Forensic }
        Sensitivity "snake_case" { Public, Confidential, PersonalLowEntropy, Secret }
        FieldMethod "snake_case" { PublicDigest, KeyedDigest, SaltedCommitment, EncryptedAttachment, Omitted }
        Semantics "snake_case" { OneTime, Bounded, Unbounded }
        Decision "snake_case" { Responded, Granted, Denied }
    }

    structs! {
        Root {
            profile_version: String, event_type: String, receipt_role: ReceiptRole, actor: Actor, protocol: Protocol,
            action: Action, result: Outcome, observation: Observation, causal_links: Vec<Link>, privacy: Privacy;
            authorization: Authorization, approval: Approval, artifacts: Vec<Artifact>
        }
        Digest { algorithm: String, value: String }
        Commitment { method: Method, representation: Representation, value: String; context_id: String }
        Actor { id: String, kind: ActorKind, role: ActorRole }
        Protocol {
            family: Family, revision: String, operation: String, peer_id: String;
            interface_id: String, request_id: String, task_id: String, context_id: String, correlation_id: String
        }
        Action {
            class: Class, name: String, provider_id: String, normalization: String, input_commitment: Commitment,
            impact: Impact, side_effect: SideEffect, digest: Digest; target_class: String, target_commitment: Commitment
        }
        Outcome { status: Status; digest: Digest, error_class: String }
        Point { id: String, role: PointRole }
        Observation { class: Observed, capture_point: Point, captured_at: String, time_assurance: Assurance }
        Link { relation: Relation, evidence_id: String, evidence_digest: Digest, producer_id: String }
        Field { field: String, sensitivity: Sensitivity, method: FieldMethod }
        Privacy { mode: Mode, disclosure_policy: String, commitments: Vec<Field>; withheld_fields: Vec<String> }
        Authorization {
            grant_id: String, issuer_id: String, subject_id: String, audience: Vec<String>, action_scope: Vec<Class>,
            resource_scope_digest: Digest, valid_from: String, valid_until: String, policy_digest: Digest,
            use_semantics: Semantics, max_delegation_depth: u64; use_limit: u64, nonce_commitment: Digest
        }
        Approval { approver_id: String, decision: Decision, purpose: String, action_digest: Digest, valid_until: String, nonce_commitment: Digest }
        Artifact { id: String, digest: Digest; media_type: String, size: u64 }
    }
}

pub mod openreceipt {
    use super::*;

    enums! {
        Kind "snake_case" { Document, Prompt, Policy, Action, Dataset, Other }
        Outcome "snake_case" { Pass, Fail, Unverifiable }
        Decision "UPPERCASE" { Allow, Deny, Unverifiable }
        Algorithm "snake_case" { Ed25519 }
    }

    structs! {
        Root {
            schema: String, subject: Subject, reader: Reader, decision: Decision, issued_at: String, disclaimer: String;
            read: Vec<Read>, checks: Vec<Check>, authority: Authority, uncertainties: Vec<String>,
            constitution: Constitution, nonce: String, signature: Signature
        }
        Subject { r#type: Kind, content_sha256: String; content_bytes: u64, label: String }
        Reader { agent: String; model: String, operator: String }
        Read { source: String; sha256: String, retrieved_at: String }
        Check { name: String, result: Outcome; detail: String }
        Authority { ; granted_by: String, scope: String }
        Constitution { ; version: String, sha256: String }
        Signature { alg: Algorithm, public_key: String, signature: String }
    }
}

pub mod haltere {
    use super::*;

    enums! { Outcome "snake_case" { Pass, Fail } }

    structs! {
        Root {
            id: String, ts: String, actor: Actor, operation: String, context: Vec<Context>, agent: Agent, code: Code,
            checks: Vec<Check>, effect: Effect; change: String, work_order: WorkOrder, approval: Approval, seal: Seal, pack: Vec<String>
        }
        WorkOrder { ; id: String, scope: Vec<String> }
        Actor { id: String, role: String; on_behalf_of: String, grant: String }
        Context { r#ref: String; hash: String, version: String, band: Vec<f64> }
        Agent { ; model: String, prompt: String, rendered_prompt_ref: String, confidence: f64, alternatives: Vec<Map<String, Value>> }
        Code { ; commit: String, path: String }
        Check { name: String, policy: String, result: Outcome; detail: String }
        Approval { name: String, role: String, ts: String; why: String, requested: bool }
        Effect { ; writes: Vec<String>, events: Vec<String>, merged: bool }
        Seal { ; hash: String, prev: String }
    }
}

pub mod trust_graduation {
    use super::*;

    enums! { Source "snake_case" { Receipt, Principal, Connector, ModelInferred } }

    structs! {
        Root {
            action_class: String, label: String, date: String; source: String, source_type: Source, decision_weight: f64,
            provenance_weight: f64, evidence_weight: f64, object_type: String, object_id: String, receipt_id: String,
            recorded_at: String, metadata: Map<String, Value>
        }
    }
}

pub mod sap {
    use super::*;

    enums! {
        Kind "snake_case" { Offer = "sap.offer", Decision = "sap.decision", Receipt = "sap.receipt" }
        Sensitivity "snake_case" { Public, Internal, Confidential, Unknown }
        Unit "snake_case" { Energy = "kWh", Carbon = "gCO2e", Cost = "USD", Ms, Ratio }
        Basis "snake_case" { Measured, Estimated, ProviderReported, Unknown }
        Locality "snake_case" { OnDevice, OnPrem, Remote, Hybrid, Unknown }
        Mode "snake_case" { Balanced, Eco, Performance }
        Reason "snake_case" { Selected, NoEligibleOffer, InsufficientEvidence, UserChoice }
        Status "snake_case" { Planned, Attempted, Reported, Verified, Failed, Unknown }
    }

    // One struct for all three payloads is the fastest that serde offers: an untagged enum would buffer.
    structs! {
        Root { sap_version: String, kind: Kind, id: String, exchange_id: String, created_at: String, operation: Operation, payload: Payload }
        Operation { task_class: String, sensitivity: Sensitivity }
        Payload {
            ; option_id: String, locality: Locality, human_review_available: bool, selected_offer_id: String, policy: Policy,
            reason_code: Reason, provisional: bool, offer_id: String, status: Status, metrics: Metrics, verification: Verification
        }
        Metric { value: Option<f64>, unit: Unit, basis: Basis, source: Option<String>, scope: String }
        Metrics { energy_kwh: Metric, carbon_gco2e: Metric, cost_usd: Metric, latency_ms: Metric, quality_proxy: Metric }
        Policy { mode: Mode, min_quality: f64, local_only: bool, human_review_required: bool }
        Verification { method: String, reference: String }
    }
}
