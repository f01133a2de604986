//! Numbers that a new type would refuse though its schema accepts them.
//!
//! A `number` keeps any digits. A free-form value refuses `12345678901234567.89`, and an integer `1e30`. So each way to
//! read an old value is compared with each way in which the same value can be read as the new version.

use std::collections::HashSet;

use super::parts::{parts, schemas_of};
use super::preimage::Converting;
use crate::schema::{Graph, Keyword, Kinds, NodeId, RuleId};
use crate::solve::{Solver, Term};

/// The most pairs of ways that are compared, and the solver's steps for each.
const MAX_WAYS: usize = 20_000;
const FUEL: usize = 2_000;

/// One value in the old version and in the new, with some branches chosen.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Ways {
    nodes: [Vec<NodeId>; 2],
    /// What the conditions that have been settled say of the value.
    facts: Vec<Term>,
    settled: Vec<RuleId>,
}

/// Why some number of `old` may not fit its new type, unless all do. Equal subschemas of `graph` have been merged.
pub(super) fn first_loss(graph: &Graph, old: NodeId, new: &Converting) -> Option<String> {
    let start = |nodes| Ways { nodes, facts: Vec::new(), settled: Vec::new() };
    let (mut left, mut seen) = (vec![start([vec![old], vec![new.node]])], HashSet::new());
    let (mut solver, dropped) = (Solver::default(), graph.flatten(&[new.dropped]));
    while let Some(ways) = left.pop() {
        let rules = ways.nodes.each_ref().map(|nodes| graph.flatten(nodes));
        let [before, after] = rules.each_ref().map(|rules| rules.iter().collect::<HashSet<_>>());
        if before == after || rules[1] == dropped || !seen.insert(ways.clone()) {
            continue;
        }
        if seen.len() > MAX_WAYS {
            return Some("it has too many alternatives to compare their numbers".to_owned());
        }
        let terms = ways.nodes.iter().flatten().map(|&node| Term::Is(node)).chain(ways.facts.iter().cloned());
        if solver.solve(graph, &terms.collect::<Vec<_>>(), FUEL).is_empty() {
            continue;
        }
        let is_open = |rule: &&RuleId| !ways.settled.contains(rule) && !options(&graph[**rule]).is_empty();
        if let Some(&rule) = rules.iter().flatten().find(is_open) {
            for (node, fact) in options(&graph[rule]) {
                let mut chosen = ways.clone();
                let sides = chosen.nodes.iter_mut().zip(&rules).filter(|(_, rules)| rules.contains(&rule));
                sides.for_each(|(nodes, _)| nodes.push(node));
                chosen.facts.extend(fact);
                chosen.settled.push(rule);
                left.push(chosen);
            }
        } else if loses_digits(graph, &rules) {
            let place = ways.nodes[0].iter().find_map(|&node| graph[node].origin.as_ref());
            let place = place.map(|it| format!("at #{}", it.pointer)).unwrap_or("in a free-form value".to_owned());
            return Some(format!("a number {place} may have more digits than its new type holds"));
        } else {
            left.extend(parts(graph, &rules).map(|part| start(rules.each_ref().map(|it| schemas_of(graph, it, part)))));
        }
    }
    None
}

/// The subschemas that a keyword chooses among, each with what is then known.
fn options(keyword: &Keyword) -> Vec<(NodeId, Option<Term>)> {
    match *keyword {
        Keyword::Any(ref branches) | Keyword::One(ref branches) => branches.iter().map(|&it| (it, None)).collect(),
        Keyword::If { condition, then, otherwise } => {
            vec![(then, Some(Term::Is(condition))), (otherwise, Some(Term::IsNot(condition)))]
        }
        Keyword::DependentSchema(_, node) => vec![(node, None), (NodeId::ANYTHING, None)],
        _ => Vec::new(),
    }
}

fn kinds(graph: &Graph, rules: &[RuleId]) -> Kinds {
    rules.iter().fold(Kinds::ALL, |all, &rule| match graph[rule] {
        Keyword::Types(kinds) => all.without(Kinds::ALL.without(kinds)),
        _ => all,
    })
}

fn loses_digits(graph: &Graph, [old, new]: &[Vec<RuleId>; 2]) -> bool {
    let has = |kinds: Kinds, wanted: Kinds| kinds.without(wanted) != kinds;
    let (before, after) = (kinds(graph, old), kinds(graph, new));
    let is_listed = old.iter().any(|&rule| matches!(graph[rule], Keyword::Values(_)));
    if is_listed || !has(before, Kinds::FRACTION) || !has(after, Kinds::NUMBER) {
        return false;
    }
    // "Anything but an object" is free-form too.
    let is_free_form = after.without(Kinds::OBJECT) == Kinds::ALL.without(Kinds::OBJECT);
    !has(after, Kinds::FRACTION) || is_free_form && before != Kinds::ALL
}
