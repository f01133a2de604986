//! Says what changed and where. It walks both versions side by side with references resolved, so that moving a
//! subschema into a definition is no change. The verdict does not depend on this list.

mod members;

use std::collections::HashSet;
use std::mem::discriminant;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use crate::document::segments;
use crate::error::clipped;
use crate::schema::{ByValue, Graph, Keyword, Kinds, NOT_ANNOTATIONS, NodeId, Origin, RuleId};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Class {
    Rule,
    /// An open object declares a member that it does not require.
    OptionalMember,
    Annotation,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub class: Class,
    pub file: String,
    /// In the new file. For something that was removed, where it would be.
    pub pointer: String,
    pub line: usize,
    pub message: String,
    #[serde(skip)]
    pub origin: Origin,
}

/// The subschemas that apply at one place, in each version, and what a sentence calls that place.
struct Pair {
    old: Vec<NodeId>,
    new: Vec<NodeId>,
    subject: String,
    /// Whether the subject names a condition, which a sentence then must not leave out.
    is_conditional: bool,
    /// Every rule of the old version that may apply to this value, under any branch or condition.
    around: Rc<Vec<RuleId>>,
    /// Where a change is shown if the new version has nothing closer.
    fallback: Origin,
}

struct Walk<'g> {
    graph: &'g Graph,
    left: Vec<Pair>,
    changes: IndexMap<(Origin, String), Class>,
}

pub(super) fn between(graph: &Graph, old: NodeId, new: NodeId) -> Vec<Change> {
    let Some(fallback) = graph[new].origin.clone() else { return Vec::new() };
    let root = Pair {
        old: vec![old],
        new: vec![new],
        subject: "the document".to_owned(),
        is_conditional: false,
        around: Rc::new(graph.in_place_closure(&graph.flatten(&[old]))),
        fallback,
    };
    let mut walk = Walk { graph, left: vec![root], changes: IndexMap::new() };
    let mut seen = HashSet::new();
    while let Some(mut pair) = walk.left.pop().filter(|_| seen.len() < 200_000) {
        if seen.insert((pair.old.clone(), pair.new.clone(), pair.around.clone())) {
            pair.fallback = pair.new.iter().find_map(|&node| graph[node].origin.clone()).unwrap_or(pair.fallback);
            walk.annotations(&pair);
            walk.rules(&pair);
        }
    }
    let changes = walk.changes.into_iter().map(|((origin, message), class)| {
        let document = &graph[origin.file].document;
        Change {
            class,
            file: document.name.clone(),
            pointer: origin.pointer.clone(),
            line: document.position(&origin.pointer).0,
            message,
            origin,
        }
    });
    let mut changes: Vec<Change> = changes.collect();
    changes.sort_by(|a, b| (a.origin.file, a.line, &a.pointer).cmp(&(b.origin.file, b.line, &b.pointer)));
    changes
}

fn shown(value: &Value) -> String {
    format!("`{}`", clipped(&value.to_string(), 120))
}

impl<'g> Walk<'g> {
    fn note(&mut self, class: Class, origin: Origin, message: String) {
        // A definition may be reached twice, and be harmless only one of the times.
        let noted = self.changes.entry((origin, message)).or_insert(class);
        if class == Class::Rule {
            *noted = class;
        }
    }

    fn place(&self, rule: RuleId, pair: &Pair) -> Origin {
        let source = self.graph.rules[rule.0]
            .source
            .and_then(|(node, keyword)| Some(self.graph[node].origin.as_ref()?.child(keyword)));
        source.unwrap_or_else(|| pair.fallback.clone())
    }

    /// Where a rule of the old version would be in the new.
    fn former_place(&self, rule: RuleId, pair: &Pair) -> Origin {
        let last = self
            .graph
            .flatten(&pair.new)
            .into_iter()
            .find_map(|rule| self.graph[self.graph.rules[rule.0].source?.0].origin.clone());
        last.unwrap_or_else(|| pair.fallback.clone())
            .child(self.graph.rules[rule.0].source.map_or("", |(_, keyword)| keyword))
    }

    /// What a sentence about `rule` calls the value: a definition by its own name, since many places may share it.
    fn subject(&self, rule: RuleId, pair: &Pair) -> String {
        let owner =
            self.graph.rules[rule.0].source.map(|(node, _)| &self.graph[node]).filter(|node| node.is_definition);
        let name = owner.and_then(|node| segments(&node.origin.as_ref()?.pointer).last());
        name.map_or_else(|| pair.subject.clone(), |name| format!("the definition `{name}`"))
    }

    /// Goes on to a member or an item, whose old subschemas `pick` finds in each rule that may apply here.
    fn descend(
        &mut self,
        (old, new): (Vec<NodeId>, Vec<NodeId>),
        subject: String,
        pair: &Pair,
        pick: impl Fn(&Keyword) -> Vec<NodeId>,
    ) {
        let nodes: Vec<NodeId> = pair.around.iter().flat_map(|&rule| pick(&self.graph[rule])).collect();
        let around = Rc::new(self.graph.in_place_closure(&self.graph.flatten(&nodes)));
        self.left.push(Pair { old, new, subject, is_conditional: false, around, fallback: pair.fallback.clone() });
    }

    fn annotations(&mut self, pair: &Pair) {
        let graph = self.graph;
        let collect = |nodes: &[NodeId]| {
            let (mut found, mut left, mut seen) = (IndexMap::new(), nodes.to_vec(), HashSet::new());
            while let Some(node) = left.pop() {
                let Some(origin) = graph[node].origin.as_ref().filter(|_| seen.insert(node)) else { continue };
                let is_rule = |keyword: &str| {
                    keyword == "format"
                        && graph[node].rules.iter().any(|&rule| matches!(graph[rule], Keyword::Format(_)))
                };
                let keywords = graph.source(origin).as_object().into_iter().flatten();
                for (keyword, value) in
                    keywords.filter(|(keyword, _)| !NOT_ANNOTATIONS.contains(&keyword.as_str()) && !is_rule(keyword))
                {
                    found.entry(keyword).or_insert_with(Vec::new).push((value, origin));
                }
                left.extend(
                    graph[node]
                        .rules
                        .iter()
                        .filter(|&&rule| matches!(graph[rule], Keyword::All(_)))
                        .flat_map(|&rule| graph[rule].in_place()),
                );
            }
            found
        };
        let (old, new) = (collect(&pair.old), collect(&pair.new));
        for (keyword, values) in &new {
            let earlier = old.get(keyword).map(Vec::as_slice).unwrap_or_default();
            for (value, origin) in
                values.iter().filter(|(value, _)| !earlier.iter().any(|(earlier, _)| earlier == value))
            {
                let verb = if earlier.is_empty() { "is new:" } else { "is now" };
                self.note(Class::Annotation, origin.child(keyword), format!("`{keyword}` {verb} {}", shown(value)));
            }
        }
        for keyword in old.keys().filter(|keyword| !new.contains_key(*keyword)) {
            self.note(Class::Annotation, pair.fallback.child(keyword), format!("`{keyword}` is gone"));
        }
    }

    fn rules(&mut self, pair: &Pair) {
        let graph = self.graph;
        let (mut old, mut new) = (graph.flatten(&pair.old), graph.flatten(&pair.new));
        self.members(&old, &new, pair);
        self.required(&old, &new, pair);
        for rules in [&mut old, &mut new] {
            rules.retain(|&rule| !matches!(graph[rule], Keyword::Members(_) | Keyword::Required(_)));
        }
        let is_union = |keyword: &Keyword| matches!(keyword, Keyword::Any(_) | Keyword::One(_));
        let is_same_keyword = |a: RuleId, b: RuleId| match (&graph[a], &graph[b]) {
            (Keyword::DependentRequired(a, _), Keyword::DependentRequired(b, _))
            | (Keyword::DependentSchema(a, _), Keyword::DependentSchema(b, _)) => a == b,
            (a, b) => discriminant(a) == discriminant(b) || is_union(a) && is_union(b),
        };
        let reads_alike = |a: RuleId, b: RuleId| graph.describe_rule(a) == graph.describe_rule(b);
        let (pairs, removed, added) = pair_up(old, new, &[&reads_alike, &is_same_keyword]);
        pairs.into_iter().for_each(|(old, new)| self.rule(old, new, pair));
        for rule in added {
            self.note(
                Class::Rule,
                self.place(rule, pair),
                format!("{} has a new rule: {}", self.subject(rule, pair), graph.describe_rule(rule)),
            );
        }
        for rule in removed {
            let message = format!("{} has lost the rule: {}", self.subject(rule, pair), graph.describe_rule(rule));
            self.note(Class::Rule, self.former_place(rule, pair), message);
        }
    }

    /// One keyword that both versions have.
    fn rule(&mut self, old: RuleId, new: RuleId, pair: &Pair) {
        let graph = self.graph;
        let (place, subject, new_rule) = (self.place(new, pair), self.subject(new, pair), new);
        let mut messages = Vec::new();
        let mut parts: Vec<(NodeId, NodeId, String)> = Vec::new();
        match (&graph[old], &graph[new]) {
            (Keyword::Values(before), Keyword::Values(after)) => {
                let only_in = |a: &[Value], b: &[Value]| {
                    let others: HashSet<_> = b.iter().map(|value| ByValue(value)).collect();
                    a.iter().filter(|&value| !others.contains(&ByValue(value))).map(shown).collect::<Vec<_>>()
                };
                for (values, verb) in [(only_in(after, before), "now"), (only_in(before, after), "no longer")] {
                    messages.extend(
                        (!values.is_empty())
                            .then(|| format!("{subject} may {verb} be {}", clipped(&values.join(", "), 400))),
                    );
                }
            }
            (Keyword::Any(before) | Keyword::One(before), Keyword::Any(after) | Keyword::One(after)) => {
                if discriminant(&graph[old]) != discriminant(&graph[new]) {
                    let how_many = if let Keyword::One(_) = graph[new] { "exactly" } else { "at least" };
                    messages.push(format!("{subject} must now match {how_many} one of its alternatives"));
                }
                let source = |node: NodeId| graph[node].origin.as_ref().map(|origin| graph.source(origin));
                let kinds = |node: NodeId| {
                    graph
                        .flatten(&[node])
                        .into_iter()
                        .find_map(|rule| if let Keyword::Types(kinds) = graph[rule] { Some(kinds) } else { None })
                };
                let matchers: [&dyn Fn(NodeId, NodeId) -> bool; 3] = [
                    &|a, b| source(a) == source(b),
                    &|a, b| graph.describe_node(a) == graph.describe_node(b),
                    &|a, b| kinds(a) == kinds(b),
                ];
                let (pairs, removed, added) = pair_up(before.clone(), after.clone(), &matchers);
                parts.extend(pairs.into_iter().map(|(a, b)| (a, b, subject.clone())));
                messages.extend(
                    added
                        .into_iter()
                        .map(|branch| format!("{subject} has a new alternative: {}", graph.describe_node(branch))),
                );
                messages.extend(
                    removed
                        .into_iter()
                        .map(|branch| format!("{subject} has lost the alternative: {}", graph.describe_node(branch))),
                );
            }
            (&Keyword::If { condition: a, then: b, otherwise: c }, &Keyword::If { condition, then, otherwise }) => {
                let test = graph.describe_node(condition);
                parts.push((a, condition, format!("the condition on {subject}")));
                parts.extend([
                    (b, then, format!("{subject} if ({test})")),
                    (c, otherwise, format!("{subject} unless ({test})")),
                ]);
            }
            (Keyword::Items { prefix: before, rest: old_rest }, Keyword::Items { prefix, rest }) => {
                let at = |index: usize| {
                    (
                        *before.get(index).unwrap_or(old_rest),
                        *prefix.get(index).unwrap_or(rest),
                        format!("item {index} of {subject}"),
                    )
                };
                parts.extend((0..before.len().max(prefix.len())).map(at));
                parts.push((*old_rest, *rest, format!("each item of {subject}")));
            }
            (
                &Keyword::Contains { schema: before, min: old_min, max: old_max, .. },
                &Keyword::Contains { schema, min, max, .. },
            ) => {
                messages.extend(
                    (old_min != min)
                        .then(|| format!("{subject} now needs {min} items that match `contains`, not {old_min}")),
                );
                messages.extend((old_max != max).then(|| format!("{subject} has another `maxContains`")));
                parts.push((before, schema, format!("what {subject} must contain")));
            }
            (&Keyword::Not(a), &Keyword::Not(b)) => parts.push((a, b, format!("what {subject} must not be"))),
            (&Keyword::PropertyNames(a), &Keyword::PropertyNames(b)) => {
                parts.push((a, b, format!("each member's name in {subject}")))
            }
            (Keyword::DependentSchema(_, a), Keyword::DependentSchema(name, b)) => {
                parts.push((*a, *b, format!("{subject} with `{name}`")))
            }
            (Keyword::UnevaluatedItems { rest: a, .. }, Keyword::UnevaluatedItems { rest: b, .. })
            | (Keyword::UnevaluatedProperties { rest: a, .. }, Keyword::UnevaluatedProperties { rest: b, .. }) => {
                parts.push((*a, *b, format!("what is unevaluated in {subject}")));
            }
            (before, after) if before == after => {}
            (Keyword::Types(before), Keyword::Types(after)) if before.to_string() == after.to_string() => {
                messages.push(format!(
                    "{subject} may {} be written as `1.0` is",
                    if after.meets(Kinds::WHOLE_FLOAT) { "now" } else { "no longer" }
                ));
            }
            _ => messages.push(format!(
                "{subject} was: {}; it is now: {}",
                graph.describe_rule(old),
                graph.describe_rule(new)
            )),
        }
        messages.into_iter().for_each(|message| self.note(Class::Rule, place.clone(), message));
        for (before, after, subject) in parts {
            let (old, new) = (vec![before], vec![after]);
            if graph[new_rule].is_logic() {
                self.left.push(Pair {
                    old,
                    new,
                    subject,
                    is_conditional: pair.is_conditional || matches!(graph[new_rule], Keyword::If { .. }),
                    around: pair.around.clone(),
                    fallback: pair.fallback.clone(),
                });
            } else {
                self.descend((old, new), subject, pair, all_parts);
            }
        }
    }
}

/// The subschemas of a keyword for any member or item.
fn all_parts(keyword: &Keyword) -> Vec<NodeId> {
    if keyword.is_logic() { Vec::new() } else { keyword.subschemas() }
}

/// Pairs old with new by each of `matchers` in turn. Then come the old and the new that are left.
fn pair_up<T: Copy>(
    mut old: Vec<T>,
    mut new: Vec<T>,
    matchers: &[&dyn Fn(T, T) -> bool],
) -> (Vec<(T, T)>, Vec<T>, Vec<T>) {
    let mut pairs = Vec::new();
    for matches in matchers {
        new.retain(|&after| {
            old.iter()
                .position(|&before| matches(before, after))
                .map(|index| pairs.push((old.remove(index), after)))
                .is_none()
        });
    }
    (pairs, old, new)
}
