//! Trust Graduation's rules, its weights, and how far the evidence for each class of action has come.
//!
//! The numbers are those of sections 2, 4 and 5 of its specification, version 0.1.
//!
//! ```
//! use agent_evidence::audit::trust::{Posteriors, Readiness};
//! use agent_evidence::trust_graduation::v0_1::EvidenceRow;
//!
//! let mut posteriors = Posteriors::new();
//! for draft in 1..=30 {
//!     let row = EvidenceRow::builder().action_class("draft.compose").label("sent").date("2026-03-04");
//!     posteriors.add(&row.object_id(format!("draft-{draft}")).build()?);
//! }
//!
//! let posterior = posteriors.get("draft.compose").unwrap();
//! assert_eq!((posterior.alpha(), posterior.beta(), posterior.samples()), (32.0, 2.0, 30));
//! assert_eq!(format!("{:.3}", posterior.interval().start()), "0.842");
//! assert_eq!(posterior.readiness(), Readiness::ReadyUnlessViolated);
//! # Ok::<(), agent_evidence::Error>(())
//! ```

mod class;
mod event;
mod posterior;
mod posteriors;
mod quantile;
mod row;
mod rules;
mod weights;

pub use self::class::{Threshold, canonical_class};
pub use self::posterior::{Posterior, Readiness};
pub use self::posteriors::Posteriors;
pub use self::row::Row;
pub(super) use self::rules::legacy_class;
pub use self::weights::{Label, Weights, provenance_weight};
