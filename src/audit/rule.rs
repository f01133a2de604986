//! The list of rules.

use std::fmt;

/// How much a finding weighs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// The rule is inferred or is softened by its publisher, or something could not be established.
    Warning,
    /// The publisher states the rule, or the record cannot be read.
    Error,
}

macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident = $id:literal, $severity:ident;)*) => {
        /// A rule of the audit. It displays as its id, which no release changes.
        ///
        /// | Source | Is |
        /// | --- | --- |
        /// | SAP's validator | `protocol/validate.cjs`, which goes with section 5 of `SPECIFICATION.md`, in cleverIdeaz/SustainableAiProtocol at `36e8291` |
        /// | Trust Graduation's specification | Version 0.1, in gomission/trust-graduation at `4a6e013` |
        /// | A schema | The descriptions in that format's `SCHEMA` |
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum RuleId {
            $(#[doc = concat!("`", $id, "`, of severity [`", stringify!($severity), "`](Severity::", stringify!($severity), ").")]
            #[doc = ""]
            $(#[$doc])* $rule,)*
        }

        impl RuleId {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            /// The id, such as `sap.local_only`.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$rule => $id,)*
                }
            }

            /// The severity of this rule's findings.
            pub const fn severity(self) -> Severity {
                match self {
                    $(Self::$rule => Severity::$severity,)*
                }
            }
        }
    };
}

rules! {
    /// A record is JSON, is whole, and repeats no key. Source: RFC 8259, and I-JSON (RFC 7493) for the keys.
    LogJson = "log.json", Error;
    /// A record is a document of exactly one known format. Source: the schemas.
    LogFormat = "log.format", Error;
    /// A record is valid in the format that it resembles. Source: that format's schema.
    LogSchema = "log.schema", Error;
    /// The log has a record. Without one there is nothing to vouch for.
    LogEmpty = "log.empty", Error;
    /// A gzip file is whole. Source: RFC 1952. As a limit, past 32 MiB it unpacks to at most 200 times its size.
    LogGzip = "log.gzip", Error;
    /// A record takes at most 16 MiB. This is a limit of the audit, and no publisher's rule.
    LogTooLong = "log.too_long", Error;
    /// A record, and what is kept of earlier ones, fit [`Audit::memory_limit`](super::Audit::memory_limit).
    LogMemoryLimit = "log.memory_limit", Error;
    /// Where a rule needs the meaning of a listed value, the audit knows it. A later draft may have added one.
    LogUnknownValue = "log.unknown_value", Error;

    /// A grant's `valid_from` is an instant before its `valid_until`. Inferred from the names in GOVP's schema.
    GovpValidity = "govp.validity", Warning;
    /// A `bounded` grant has a `use_limit`. Inferred from the names in GOVP's schema.
    GovpUseLimit = "govp.use_limit", Warning;
    /// The result's status does not contradict the event. Inferred from the names in GOVP's schema.
    GovpStatus = "govp.status", Warning;

    /// A signature holds over the canonical bytes, under the key that it names. Source: OpenReceipt's schema.
    OpenreceiptSignature = "openreceipt.signature", Error;
    /// There is a trusted key to verify a signature by. Source: OpenReceipt's schema, by which a receipt carries its
    /// own key.
    OpenreceiptUnverified = "openreceipt.unverified", Warning;
    /// If any key is trusted, a signature names a trusted one.
    OpenreceiptUntrusted = "openreceipt.untrusted", Error;
    /// If any key is trusted, a receipt is signed. Whoever alters one can also remove its signature.
    OpenreceiptUnsigned = "openreceipt.unsigned", Error;
    /// A signed receipt is in the log once. Inferred: a copy takes no key to make.
    OpenreceiptDuplicate = "openreceipt.duplicate", Warning;

    /// After a failed check there is no approval. Source: Haltere's schema, at `checks` and `approval`.
    HaltereApproval = "haltere.approval", Error;
    /// After a failed check the effect is empty. Source: Haltere's schema, at `checks` and `effect`.
    HaltereEffect = "haltere.effect", Error;
    /// An `id` is never used twice. Source: Haltere's schema, at `id`.
    HaltereDuplicateId = "haltere.duplicate_id", Error;

    /// The class is not a legacy one. Source: Trust Graduation's schema, and section 2 of its specification.
    TrustGraduationLegacyClass = "trust_graduation.legacy_class", Error;
    /// The label is canonical. Source: Trust Graduation's schema, which allows others by an unpublished pattern.
    TrustGraduationLabel = "trust_graduation.label", Warning;
    /// The evidence weight is "normally" the product of the other two. Source: Trust Graduation's schema, and section 4
    /// of its specification.
    TrustGraduationWeight = "trust_graduation.weight", Warning;
    /// A written weight has the sign of its label. Inferred from section 4.1 of Trust Graduation's specification.
    TrustGraduationSign = "trust_graduation.sign", Warning;
    /// `model_inferred` evidence weighs no more than a connector's. Source: section 4.2 of Trust Graduation's
    /// specification, which forbids giving it a receipt's weight.
    TrustGraduationUpgraded = "trust_graduation.upgraded", Error;
    /// A row that identifies its event is in the log once. Inferred from Trust Graduation's schema.
    TrustGraduationDuplicate = "trust_graduation.duplicate", Warning;

    /// An envelope takes at most 65,536 bytes as compact JSON. Source: SAP's validator.
    SapEnvelopeSize = "sap.envelope_size", Error;
    /// The reason is `selected` or `user_choice` if and only if an offer is selected. Source: SAP's validator.
    SapReason = "sap.reason", Error;
    /// An exchange has at least 2 envelopes. Source: SAP's validator. A warning, as the rest may be in another log.
    SapIncomplete = "sap.incomplete", Warning;
    /// An exchange has at most 100 envelopes. Source: SAP's validator.
    SapExchangeSize = "sap.exchange_size", Error;
    /// No `id` repeats within an exchange. Source: SAP's validator.
    SapDuplicateId = "sap.duplicate_id", Error;
    /// The envelopes of an [`Exchange`](super::sap::Exchange) have one `exchange_id`. Source: SAP's validator.
    SapExchangeId = "sap.exchange_id", Error;
    /// The envelopes of an exchange have one `operation`. Source: SAP's validator.
    SapOperation = "sap.operation", Error;
    /// A decision or a receipt names an offer of its exchange, by the envelope's `id`. Source: SAP's validator.
    SapUnknownOffer = "sap.unknown_offer", Error;
    /// Under `local_only` the selected offer is `on_device` or `on_prem`. Source: SAP's validator.
    SapLocalOnly = "sap.local_only", Error;
    /// Under `human_review_required` the selected offer has `human_review_available`. Source: SAP's validator.
    SapHumanReview = "sap.human_review", Error;
    /// The selected offer's quality is known, and at least `min_quality`. Source: SAP's validator.
    SapMinQuality = "sap.min_quality", Error;
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
