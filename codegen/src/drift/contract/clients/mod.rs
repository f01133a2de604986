//! Which operations break a client that was written for the old description.
//!
//! There is one rule: whoever reads a message has to take all that its sender may send. The client is of the old version
//! and the server of the new, so a narrower request breaks, and a wider response. [`exchange`] applies that to the parts
//! of a message, and [`schemas`] to their values.

mod exchange;
mod schemas;
mod security;

use std::collections::HashSet;

use self::exchange::Exchange;
use super::alike::Alike;
use super::term::Part;
use super::{Contracts, joined};
use crate::drift::changes::{Change, Class};
use crate::drift::report::{About, Report, Verdict};
use crate::load::Container;

/// An operation in both versions.
pub(super) struct Paired {
    /// Such as `GET /pets`.
    pub words: String,
    pub parts: [Part; 2],
}

/// One report for each operation whose messages differ.
pub(super) fn reports(
    contracts: &Contracts<'_>,
    prefix: &str,
    containers: [&Container; 2],
    operations: &[Paired],
) -> Vec<Report> {
    // A type's own report does not know who sends it, so here every schema is looked into.
    let alike = Alike { written: contracts.written, typed: &HashSet::new(), known: HashSet::new() };
    let mut exchange =
        Exchange { written: contracts.written, containers, alike, changes: Vec::new(), schemas: Vec::new() };
    let (mut changes, mut schemas) = (Vec::new(), Vec::new());
    for (index, operation) in operations.iter().enumerate() {
        exchange.operation(&operation.parts);
        changes.push(std::mem::take(&mut exchange.changes));
        schemas.extend(exchange.schemas.drain(..).map(|schema| (index, schema)));
    }
    for (index, change) in schemas::compare(contracts, containers[1].kind, &schemas) {
        changes[index].push(change);
    }
    let differing = operations.iter().zip(changes).filter(|(_, changes)| !changes.is_empty());
    differing.map(|(operation, changes)| report(contracts, prefix, operation, changes)).collect()
}

fn report(contracts: &Contracts<'_>, prefix: &str, operation: &Paired, changes: Vec<Change>) -> Report {
    let has = |class| changes.iter().any(|change| change.class == class);
    let verdict = match (has(Class::Breaking), has(Class::Behaviour)) {
        (true, _) => Verdict::Breaking,
        (false, true) => Verdict::Unknown,
        (false, false) => Verdict::Safe,
    };
    let title = joined(prefix, &format!("clients of {}", operation.words));
    let file = contracts.written[1].file(&operation.parts[1].origin).document.name.clone();
    Report { changes, ..Report::new(About::Clients, format!("{} ({title})", contracts.name), file, verdict, title) }
}
