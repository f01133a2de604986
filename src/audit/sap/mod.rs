//! SAP's rules, and [`Exchange`], the envelopes of one exchange that keeps them.

mod envelope;
mod exchange;
mod ledger;

pub use self::envelope::AnyEnvelope;
pub use self::exchange::{Exchange, ExchangeError};
pub(super) use self::ledger::Exchanges;
use super::{Audit, Finding, Location, Rules};
use crate::sap;

for_each_version!(sap {
    impl Rules for version::Envelope {
        fn check(&self, audit: &mut Audit, at: Location, found: &mut Vec<Finding>) {
            let envelope = self.check_alone(at, found);
            audit.exchanges.add(envelope, at, &mut audit.memory, found);
        }
    }
});
