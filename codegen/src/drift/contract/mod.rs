//! Compares all that descriptions and CRDs say outside the schemas of their types: operations, security, scope and so on.
//!
//! [`openapi`] and [`crd`] turn each part into [`term`]s, [`walk`] pairs those, and [`judge`] has the few differences
//! that are known to be harmless. A schema with no type, such as a parameter's, goes to the solver in [`schemas`].
//! [`clients`] judges the same terms by who sends them.

mod alike;
mod clients;
mod crd;
mod judge;
mod messages;
mod openapi;
mod schemas;
mod term;
mod walk;

use std::collections::HashSet;
use std::time::Duration;

use indexmap::IndexMap;

pub(super) use self::alike::Address;
use self::alike::{Alike, address};
use self::term::{Content, Key, Kind, Part, Sender, Term};
use self::walk::{Match, Pair, Walk};
use super::Version;
use super::changes::{Change, Class};
use super::report::{About, Report, Verdict, id_of, sorted_text};
use crate::load::{Container, ContainerKind, Written, names_operation};
use crate::schema::Origin;

/// Two versions, and what the comparison of their types has covered.
pub(super) struct Contracts<'a> {
    /// The module or the file.
    pub name: &'a str,
    pub versions: [Version<'a>; 2],
    pub written: [&'a Written; 2],
    /// The schemas of each version that have a report as types.
    pub types: [HashSet<Address>; 2],
    /// Those of them that were compared with each other.
    pub pairs: HashSet<[Address; 2]>,
    pub budget: Duration,
}

/// One report for each operation, description and CRD that differs, and for each schema with no type that does.
pub(super) fn reports(contracts: &Contracts<'_>) -> Vec<Report> {
    let mut reports = descriptions(contracts);
    reports.extend(crds(contracts));
    reports.retain(|report| report.verdict != Verdict::Same || !report.changes.is_empty());
    if !reports.is_empty() {
        // An id accepts its change only between these two versions.
        let contents = contracts.written.map(|written| {
            let texts: Vec<String> = written.files().iter().map(|file| sorted_text(&file.document.value)).collect();
            id_of(texts.iter().map(String::as_str))
        });
        for report in &mut reports {
            report.id = id_of([&*contents[0], &*contents[1], &*report.id]);
        }
    }
    reports
}

fn descriptions(contracts: &Contracts<'_>) -> Vec<Report> {
    // One schema that is named by its pointer has no operations.
    let is_description = |it: &&Container| it.kind != ContainerKind::Crd && !it.has_pointer;
    let [old, new] = contracts.written.map(|it| it.containers.iter().filter(is_description).collect::<Vec<_>>());
    let is_alone = old.len() <= 1 && new.len() <= 1;
    let label = |side: usize, container: &Container| match is_alone {
        true => String::new(),
        false => contracts.versions[side].label(&container.input).to_owned(),
    };
    let mut reports = Vec::new();
    for before in old {
        let prefix = label(0, before);
        match new.iter().find(|after| label(1, after) == prefix) {
            Some(after) => reports.extend(description(contracts, &prefix, [before, after])),
            None => {
                let terms = walk::terms(contracts.written[0], before, &root(before));
                let removed = terms.into_iter().filter(|(key, _)| matches!(key, Key::Operation { .. }));
                let removed = removed.filter(|(_, operation)| contracts.is_wanted(0, operation));
                reports
                    .extend(removed.map(|(_, operation)| contracts.one_sided(&prefix, &operation, Verdict::Removed)));
            }
        }
    }
    reports
}

fn description(contracts: &Contracts<'_>, prefix: &str, containers: [&Container; 2]) -> Vec<Report> {
    let (mut walk, top) = contracts.walk(containers);
    let (operations, others): (Vec<Match>, Vec<Match>) =
        walk.matches(&top).into_iter().partition(|(key, ..)| matches!(key, Key::Operation { .. }));
    let (mut reports, mut paired) = (Vec::new(), Vec::new());
    for (_, was, is) in operations {
        let is_wanted = |side, term: &Option<Term>| term.as_ref().is_some_and(|it| contracts.is_wanted(side, it));
        if !is_wanted(0, &was) && !is_wanted(1, &is) {
            continue;
        }
        match (was, is) {
            (
                Some(Term { content: Content::Part(old), .. }),
                Some(Term { content: Content::Part(new), words, origin, .. }),
            ) => {
                paired.push(clients::Paired { words: words.clone(), parts: [old.clone(), new.clone()] });
                let pair = Pair { old, new, words: String::new() };
                let terms = walk.matches(&pair);
                let changes = walk.changes(&words, pair, terms);
                reports.push(contracts.report(About::Operation, &joined(prefix, &words), &origin, changes));
            }
            (Some(was), _) => reports.push(contracts.one_sided(prefix, &was, Verdict::Removed)),
            (None, is) => reports.extend(is.map(|is| contracts.one_sided(prefix, &is, Verdict::Added))),
        }
    }
    let mut changes = walk.changes("", top, others);
    changes.extend(std::mem::take(&mut walk.inherited).into_values());
    let title = joined(prefix, "the description");
    reports.insert(0, contracts.report(About::Description, &title, &containers[1].origin, changes));
    reports.extend(schemas::reports(contracts, prefix, containers[1].kind, &walk.schemas));
    if has_operations(contracts.written[0], containers[0]) {
        for report in reports.iter_mut().filter(|report| report.verdict != Verdict::Removed) {
            report.is_judged_by_operation = true;
        }
    }
    reports.extend(clients::reports(contracts, prefix, containers, &paired));
    reports
}

pub(super) fn has_operations(written: &Written, container: &Container) -> bool {
    let is_operation = |key: &Key| matches!(key, Key::Operation { .. });
    !container.has_pointer && walk::terms(written, container, &root(container)).keys().any(is_operation)
}

/// A CRD that only one version has gets no report here, since its types are added or removed.
fn crds(contracts: &Contracts<'_>) -> Vec<Report> {
    let [old, new] = contracts.written.map(|written| {
        let crds = written.containers.iter().filter(|it| it.kind == ContainerKind::Crd);
        let named = crds.map(|crd| {
            let spec = &written.value(&crd.origin)["spec"];
            ([&spec["names"]["kind"], &spec["group"]].map(|it| it.as_str().unwrap_or_default()), crd)
        });
        named.collect::<Vec<_>>()
    });
    let mut reports = Vec::new();
    for (index, &(name @ [kind, group], after)) in new.iter().enumerate() {
        // A folder may have one CRD in several files, and a CRD may move to another group.
        let is_in_same_input =
            |it: &Container| contracts.versions[0].label(&it.input) == contracts.versions[1].label(&after.input);
        let before = (old.iter().find(|(other, it)| *other == name && is_in_same_input(it)))
            .or_else(|| old.iter().find(|(other, _)| *other == name))
            .or_else(|| old.iter().find(|(other, _)| other[0] == kind && new.iter().all(|(it, _)| it != other)));
        let is_repeated = new[..index].iter().any(|(_, earlier)| earlier.origin == after.origin);
        let Some(&(_, before)) = before else { continue };
        if is_repeated || !contracts.has_type_within(1, &after.origin) {
            continue;
        }
        let (mut walk, top) = contracts.walk([before, after]);
        let terms = walk.matches(&top);
        let changes = walk.changes("", top, terms);
        reports.push(contracts.report(About::Crd, &format!("CRD {kind}.{group}"), &after.origin, changes));
    }
    reports
}

fn root(container: &Container) -> Part {
    let kind = match container.kind {
        ContainerKind::Crd => Kind::Crd,
        ContainerKind::Messages => Kind::Messages,
        _ => Kind::Description,
    };
    Part { kind, origin: container.origin.clone(), sender: Sender::Client }
}

fn joined(prefix: &str, words: &str) -> String {
    if prefix.is_empty() { words.to_owned() } else { format!("{prefix}: {words}") }
}

impl Contracts<'_> {
    fn walk<'w>(&'w self, containers: [&'w Container; 2]) -> (Walk<'w>, Pair) {
        let alike = Alike { written: self.written, typed: &self.pairs, known: HashSet::new() };
        let walk =
            Walk { written: self.written, containers, alike, inherited: IndexMap::new(), schemas: IndexMap::new() };
        (walk, Pair { old: root(containers[0]), new: root(containers[1]), words: String::new() })
    }

    /// With the option `only`, an operation counts if it is named, or uses one of the chosen types, however deep down.
    fn is_wanted(&self, side: usize, operation: &Term) -> bool {
        let only = &self.versions[1].config.only;
        if only.is_empty()
            || only.iter().any(|wanted| names_operation(wanted, self.written[side].value(&operation.origin)))
        {
            return true;
        }
        let mut left = vec![operation.origin.clone()];
        if let Content::Part(Part { kind: Kind::Operation { path_item, .. }, .. }) = &operation.content {
            left.push(path_item.child("parameters"));
        }
        let mut seen = HashSet::new();
        while let Some(origin) = left.pop() {
            if self.has_type_within(side, &origin) {
                return true;
            }
            left.extend(self.written[side].targets_within(&origin).filter(|&it| seen.insert(it)).cloned());
        }
        false
    }

    fn has_type_within(&self, side: usize, origin: &Origin) -> bool {
        let (file, outer) = address(self.written[side], origin);
        let is_within =
            |pointer: &str| pointer.strip_prefix(&outer).is_some_and(|it| it.is_empty() || it.starts_with('/'));
        self.types[side].iter().any(|(name, pointer)| *name == file && is_within(pointer))
    }

    fn one_sided(&self, prefix: &str, operation: &Term, verdict: Verdict) -> Report {
        let written = self.written[usize::from(verdict == Verdict::Added)];
        let (title, file) = (joined(prefix, &operation.words), written.file(&operation.origin).document.name.clone());
        Report::new(About::Operation, format!("{} ({title})", self.name), file, verdict, title)
    }

    fn report(&self, about: About, title: &str, origin: &Origin, changes: Vec<Change>) -> Report {
        // Operations that differ only through a component which they share get one id.
        let failing = changes.iter().filter(|change| change.class == Class::Behaviour);
        let places: Vec<String> = failing.map(|it| format!("{} {}", it.origin.file.0, it.pointer)).collect();
        let id = if places.is_empty() { title.to_owned() } else { id_of(places.iter().map(String::as_str)) };
        let (file, verdict) = (self.written[1].file(origin).document.name.clone(), Verdict::Same.with(&changes));
        Report { changes, ..Report::new(about, format!("{} ({title})", self.name), file, verdict, id) }
    }
}
