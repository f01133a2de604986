//! For each rule of a schema: the Rust type that holds it, and at which level.

use std::collections::{HashMap, HashSet};

use crate::error::printable;
use crate::lower::Spelling;
use crate::pattern::{Pattern, Strategy};
use crate::plan::{Plan, Shape, TypeId};
use crate::schema::{CEL_RULES, Feature, FileId, Graph, Keyword, NodeId, RuleId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Type,
    Check,
    Fallback,
    Custom,
    Update,
}

impl Level {
    const ALL: [Self; 5] = [Self::Type, Self::Check, Self::Fallback, Self::Custom, Self::Update];

    fn label(self) -> &'static str {
        match self {
            Self::Type => "in the type",
            Self::Check => "compiled check",
            Self::Fallback => "fallback",
            Self::Custom => "not enforced",
            Self::Update => "on update",
        }
    }
}

pub(crate) fn explain(plan: &Plan) -> String {
    let graph = &plan.graph;
    let levels = levels(graph, plan);
    let spelling = Spelling::new(plan, plan.modules.first().map_or(FileId(0), |module| module.file));
    let documented: HashMap<NodeId, TypeId> =
        plan.ids().rev().filter_map(|id| Some((plan[id].documented_by?, id))).collect();
    let mut nodes: Vec<NodeId> = graph.node_ids().filter(|&node| graph[node].origin.is_some()).collect();
    let place = |node: NodeId| graph[node].origin.as_ref().map(|origin| (origin.file, origin.pointer.as_str()));
    nodes.sort_by_key(|&node| place(node).map(|(file, pointer)| (file, pointer.split('/').collect::<Vec<_>>())));
    nodes.dedup_by_key(|node| place(*node));

    let (mut text, mut counts) = (String::new(), [0; Level::ALL.len()]);
    for node in nodes {
        let Some((file, pointer)) = place(node) else { continue };
        let rules: Vec<RuleId> = graph[node].rules.clone();
        let mut chain = std::iter::successors(Some(node), |&node| graph.forwards_to(node));
        let holder = chain.find_map(|node| plan.by_node.get(&node).or_else(|| documented.get(&node)).copied());
        let file = if file.0 == 0 { "" } else { &graph[file].document.name };
        let heading = holder.map_or(String::new(), |id| format!("  {}", spelling.of(id)));
        text += &format!("{}#{}{heading}\n", printable(file), printable(pointer));
        if holder.is_some_and(|id| matches!(plan[id].shape, Shape::Custom { .. })) {
            text += "    your own type decides what is accepted here: the promise of exactness ends\n";
        }
        if let Some(format) = graph[node]
            .notes
            .format
            .as_ref()
            .filter(|_| !rules.iter().any(|&rule| matches!(graph.rules[rule.0].source, Some((_, "format")))))
        {
            text += &format!("    {:<22} {:<15} `{}` is not checked\n", "format", "annotation", printable(format));
        }
        let notes = &graph[node].notes;
        for (listed, level) in [(&notes.unenforced, Level::Custom), (&notes.transitions, Level::Update)] {
            for rule in listed {
                counts[level as usize] += 1;
                let rule = rule.split_whitespace().collect::<Vec<_>>().join(" ");
                text += &format!("    {CEL_RULES:<22} {:<15} {}\n", level.label(), printable(&rule));
            }
        }
        for rule in rules {
            let held = levels.get(&rule).copied().unwrap_or(Level::Type);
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
    let totals = Level::ALL.into_iter().filter(|&level| level < Level::Custom || counts[level as usize] > 0);
    let totals: Vec<String> = totals.map(|level| format!("{} {}", counts[level as usize], level.label())).collect();
    text + &format!("\n{} rules: {}\n", counts.iter().sum::<usize>(), totals.join(", "))
}

fn detail(graph: &Graph, rule: RuleId) -> String {
    let engine = |pattern: &Pattern| match pattern.strategy() {
        Strategy::Linear(_) => "by the regex crate, in linear time",
        Strategy::Backtracking if pattern.never_gives_up() => {
            "by backtracking, or by an automaton where that is slow, in linear time"
        }
        Strategy::Backtracking => "by backtracking, which refuses a document that takes it too many steps",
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
        Keyword::Cel(cel) => cel.subject() + &cel.rules.join("; "),
        _ => crate::error::clipped(&graph.describe_rule(rule), 100),
    }
}

/// The rules that are held at a weaker level than in the type.
fn levels(graph: &Graph, plan: &Plan) -> HashMap<RuleId, Level> {
    let mut levels = HashMap::new();
    for level in [Level::Custom, Level::Check] {
        let rules = plan.types.iter().flat_map(|own| match (level, &own.shape) {
            (Level::Custom, Shape::Custom { .. }) => &own.rules[..],
            // A leaf cannot be edited, so what its marker checks is as much a part of the type as its length.
            (_, Shape::Text { .. } | Shape::Integer { .. } | Shape::Number { .. }) | (Level::Custom, _) => &[],
            _ => &own.checks[..],
        });
        let (mut left, mut seen): (Vec<RuleId>, _) = (rules.copied().collect(), HashSet::new());
        while let Some(rule) = left.pop() {
            if seen.insert(rule) {
                levels.entry(rule).or_insert(level);
                left.extend(
                    plan.derived_from.get(&rule).filter(|&&source| !matches!(graph[source], Keyword::Members(_))),
                );
                // A definition has a type of its own.
                let parts = graph[rule].subschemas().into_iter().filter(|&node| !graph[node].is_definition);
                left.extend(parts.flat_map(|node| &graph[node].rules));
            }
        }
    }
    levels
}
