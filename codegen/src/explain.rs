//! For each rule of a schema: the Rust type that holds it, and at which level.

use std::collections::{HashMap, HashSet};

use crate::emit::Spelling;
use crate::error::printable;
use crate::load::Loaded;
use crate::pattern::{Pattern, Strategy};
use crate::plan::{Plan, Shape, TypeId};
use crate::schema::{Feature, Graph, Keyword, NodeId, RuleId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Type,
    Check,
    Fallback,
    Custom,
}

impl Level {
    const ALL: [Self; 4] = [Self::Type, Self::Check, Self::Fallback, Self::Custom];

    fn label(self) -> &'static str {
        match self {
            Self::Type => "in the type",
            Self::Check => "compiled check",
            Self::Fallback => "fallback",
            Self::Custom => "not enforced",
        }
    }
}

/// A type as it would be written in source.
pub(crate) fn spelled(plan: &Plan, id: TypeId) -> String {
    let tokens = Spelling::new(plan).of(id).to_string();
    [(" :: ", "::"), (":: ", "::"), (" < ", "<"), (" >", ">"), (" ,", ","), ("- ", "-")]
        .into_iter()
        .fold(tokens, |text, (from, to)| text.replace(from, to))
}

pub(crate) fn explain(Loaded { graph, .. }: &Loaded, plan: &Plan) -> String {
    let holders = holders(graph, plan);
    let mut nodes: Vec<NodeId> = graph.node_ids().filter(|&node| graph[node].origin.is_some()).collect();
    let place = |node: NodeId| graph[node].origin.as_ref().map(|origin| (origin.file, origin.pointer.as_str()));
    nodes.sort_by_key(|&node| place(node).map(|(file, pointer)| (file, pointer.split('/').collect::<Vec<_>>())));
    nodes.dedup_by_key(|node| place(*node));

    let (mut text, mut counts) = (String::new(), [0; 4]);
    for node in nodes {
        let Some((file, pointer)) = place(node) else { continue };
        let rules: Vec<RuleId> = graph[node].rules.clone();
        let flat = graph.flatten(&[node]);
        let holder =
            plan.by_node.get(&node).copied().or_else(|| flat.iter().find_map(|rule| Some(holders.get(rule)?.1)));
        let file = if file.0 == 0 { "" } else { &graph[file].document.name };
        let heading = holder.map_or(String::new(), |id| format!("  {}", spelled(plan, id)));
        text += &format!("{}#{}{heading}\n", printable(file), printable(pointer));
        if holder.is_some_and(|id| matches!(plan[id].shape, Shape::Custom { .. })) {
            text += "    your own type decides what is accepted here: the promise of exactness ends\n";
        }
        for rule in rules {
            let held = holders.get(&rule).map_or(Level::Type, |&(level, _)| level);
            let level = match &graph[rule] {
                Keyword::All(_) => continue,
                Keyword::Format(format) if format.feature == Some(Feature::Fallback) && held != Level::Custom => {
                    Level::Fallback
                }
                _ => held,
            };
            counts[level as usize] += 1;
            let keyword = graph.rules[rule.0].source.map_or("", |(_, keyword)| keyword);
            text += &format!("    {keyword:<22} {:<15} {}\n", level.label(), printable(&detail(graph, rule)));
        }
    }
    let totals = Level::ALL.into_iter().filter(|&level| level != Level::Custom || counts[level as usize] > 0);
    let totals: Vec<String> = totals.map(|level| format!("{} {}", counts[level as usize], level.label())).collect();
    text + &format!("\n{} rules: {}\n", counts.iter().sum::<usize>(), totals.join(", "))
}

fn detail(graph: &Graph, rule: RuleId) -> String {
    let engine = |pattern: &Pattern| match pattern.strategy() {
        Strategy::Linear(_) => "by the regex crate, in linear time",
        Strategy::Backtracking if pattern.syntax().is_some() => {
            "by backtracking, as it is too large for an automaton: not in linear time"
        }
        Strategy::Backtracking => "by backtracking, for its look-around or back-reference: not in linear time",
        _ => "as plain code, in linear time",
    };
    match &graph[rule] {
        Keyword::Pattern(pattern) => format!("{} {}", graph.describe_rule(rule), engine(pattern)),
        Keyword::Members(members) => {
            let patterns =
                members.patterns.iter().map(|(pattern, _)| format!("; `{}` {}", pattern.source(), engine(pattern)));
            let rest = match graph.flatten(&[members.rest]).as_slice() {
                [] => "any others",
                _ if graph.describe_node(members.rest) == "nothing" => "no others",
                _ => "others by additionalProperties",
            };
            format!("{} declared, {rest}{}", members.named.len(), patterns.collect::<String>())
        }
        _ => crate::error::clipped(&graph.describe_rule(rule), 100),
    }
}

/// The weakest level at which each rule is held, and a type that holds it.
fn holders(graph: &Graph, plan: &Plan) -> HashMap<RuleId, (Level, TypeId)> {
    let mut holders: HashMap<RuleId, (Level, TypeId)> = HashMap::new();
    for (level, deep) in [(Level::Type, false), (Level::Type, true), (Level::Custom, true), (Level::Check, true)] {
        let mut seen = HashSet::new();
        for id in plan.ids() {
            let own = &plan[id];
            // A leaf cannot be edited, so what its marker checks is as much a part of the type as its length.
            let is_leaf = matches!(own.shape, Shape::Text { .. } | Shape::Integer { .. } | Shape::Number { .. });
            let mut left = match (level, &own.shape) {
                (Level::Custom, Shape::Custom { .. }) => own.rules.clone(),
                (Level::Check, _) if !is_leaf => own.checks.clone(),
                (Level::Type, _) => own.rules.clone(),
                _ => continue,
            };
            while let Some(rule) = left.pop() {
                if !seen.insert(rule) {
                    continue;
                }
                let entry = holders.entry(rule).or_insert((level, id));
                entry.0 = entry.0.max(level);
                left.extend(
                    plan.derived_from.get(&rule).filter(|&&source| !matches!(graph[source], Keyword::Members(_))),
                );
                let parts = graph[rule]
                    .subschemas()
                    .into_iter()
                    .filter(|node| deep && !(level != Level::Type && graph[*node].is_definition));
                left.extend(parts.flat_map(|node| &graph[node].rules));
            }
        }
    }
    holders
}
