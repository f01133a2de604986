//! The rules that a shape leaves over, as steps on the typed value.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::docs;
use super::model::{Argument, Check, CheckFunction, Evaluated, Matcher, PatternFunction, Step};
use super::spelling::format_marker;
use crate::pattern::Pattern;
use crate::plan::words;
use crate::schema::{EvaluatedSet, Feature, Graph, Keyword, Kinds, Members, NodeId, RuleId};

/// Lowers the checks of one module, and gathers the functions that they call.
pub(super) struct Checks<'a> {
    graph: &'a Graph,
    /// The type being lowered. A pattern's function is named after the first type that needs it.
    pub owner: &'a str,
    /// The names of the module's builders, checks and patterns.
    pub taken: HashSet<String>,
    pub features: BTreeSet<Feature>,
    /// How often the module's checks reach each subschema.
    uses: HashMap<NodeId, usize>,
    functions: IndexMap<NodeId, String>,
    patterns: IndexMap<Pattern, String>,
}

impl<'a> Checks<'a> {
    /// `rules` are all that the module's types leave over.
    pub fn new(graph: &'a Graph, rules: impl Iterator<Item = RuleId>) -> Self {
        Self {
            graph,
            owner: "",
            taken: HashSet::new(),
            features: BTreeSet::new(),
            uses: graph.count_uses(rules, |_| false),
            functions: IndexMap::new(),
            patterns: IndexMap::new(),
        }
    }

    /// The check for `rules`, if there are any.
    pub fn of(&mut self, rules: &[RuleId]) -> Option<Check> {
        (!rules.is_empty()).then(|| self.steps(rules))
    }

    pub fn matcher(&mut self, pattern: &Pattern) -> Matcher {
        let function = self.patterns.entry(pattern.clone()).or_insert_with(|| {
            self.features.extend(pattern.strategy().feature());
            words::claim(&mut self.taken, [words::snake(self.owner)], "_")
        });
        Matcher { source: pattern.source().to_owned(), function: function.clone() }
    }

    /// The functions that the checks so far call, and the runtime's features that they need.
    pub fn finish(mut self) -> (Vec<CheckFunction>, Vec<PatternFunction>, BTreeSet<Feature>) {
        let mut functions = Vec::new();
        // Each function may call for more.
        while let Some((&node, name)) = self.functions.get_index(functions.len()) {
            let name = name.clone();
            let body = self.steps(&self.graph[node].rules);
            functions.push(CheckFunction { name, is_shared: self.is_shared(node) || body.is_empty(), body });
        }
        let patterns = self.patterns.into_iter().map(|(pattern, name)| PatternFunction {
            name,
            docs: docs::escaped(&[format!("`{}`", pattern.source())]),
            pattern,
        });
        (functions, patterns.collect(), self.features)
    }

    fn is_shared(&self, node: NodeId) -> bool {
        self.uses.get(&node).is_some_and(|&uses| uses > 1)
    }

    /// A subschema that is named or reached twice is a function, so that recursion ends and nothing is repeated.
    fn subschema(&mut self, id: NodeId) -> Check {
        let node = &self.graph[id];
        let has_parts = node.rules.iter().any(|&rule| !self.graph[rule].subschemas().is_empty());
        if !has_parts || !(node.is_definition || self.is_shared(id)) {
            return self.steps(&node.rules);
        }
        let name = self.functions.entry(id).or_insert_with(|| {
            let mut segments = node.origin.iter().flat_map(|origin| origin.pointer.rsplit('/'));
            let place = segments.find(|segment| segment.contains(char::is_alphabetic));
            words::claim(&mut self.taken, [words::snake(place.unwrap_or("schema"))], "_")
        });
        vec![Step::Call(name.clone())]
    }

    fn argument(&mut self, node: NodeId) -> Argument {
        Argument::Check(self.subschema(node))
    }

    fn steps(&mut self, rules: &[RuleId]) -> Check {
        rules.iter().flat_map(|&rule| self.rule(rule)).collect()
    }

    fn rule(&mut self, rule: RuleId) -> Check {
        use Argument::{Count, List, Number, Text};
        let graph = self.graph;
        let (method, arguments) = match &graph[rule] {
            Keyword::Types(Kinds::NONE) => ("never", Vec::new()),
            &Keyword::Types(kinds) => ("of_type", vec![Argument::Kinds(kinds)]),
            Keyword::Values(values) => ("among", vec![List(values.iter().cloned().map(Argument::Value).collect())]),
            Keyword::Minimum(bound) if bound.exclusive => ("exclusive_minimum", vec![Number(bound.limit)]),
            Keyword::Maximum(bound) if bound.exclusive => ("exclusive_maximum", vec![Number(bound.limit)]),
            Keyword::Minimum(bound) => ("minimum", vec![Number(bound.limit)]),
            Keyword::Maximum(bound) => ("maximum", vec![Number(bound.limit)]),
            &Keyword::MultipleOf(divisor) => ("multiple_of", vec![Number(divisor)]),
            &Keyword::MinLength(min) => ("min_length", vec![Count(min)]),
            &Keyword::MaxLength(max) => ("max_length", vec![Count(max)]),
            Keyword::Pattern(pattern) => {
                ("pattern", vec![Text(pattern.source().to_owned()), Argument::Matcher(self.matcher(pattern))])
            }
            Keyword::Format(format) => {
                self.features.extend(format.feature);
                return vec![Step::Format(format_marker(format))];
            }
            Keyword::Items { prefix, rest } => return self.items(prefix, *rest),
            &Keyword::MinItems(min) => ("min_items", vec![Count(min)]),
            &Keyword::MaxItems(max) => ("max_items", vec![Count(max)]),
            Keyword::UniqueItems => ("unique_items", Vec::new()),
            &Keyword::Contains { schema, min, max, .. } => {
                let max = if max == usize::MAX { Argument::Unbounded } else { Count(max) };
                ("contains", vec![Count(min), max, self.argument(schema)])
            }
            Keyword::UnevaluatedItems { evaluated, rest } => ("unevaluated_items", self.unevaluated(evaluated, *rest)),
            Keyword::Members(members) => return self.members(members),
            Keyword::Required(names) => ("required", vec![texts(names)]),
            &Keyword::MinProperties(min) => ("min_properties", vec![Count(min)]),
            &Keyword::MaxProperties(max) => ("max_properties", vec![Count(max)]),
            &Keyword::PropertyNames(node) => ("property_names", vec![self.argument(node)]),
            Keyword::DependentRequired(trigger, names) => {
                ("dependent_required", vec![Text(trigger.clone()), texts(names)])
            }
            Keyword::DependentSchema(trigger, node) => {
                ("dependent_schema", vec![Text(trigger.clone()), self.argument(*node)])
            }
            Keyword::UnevaluatedProperties { evaluated, rest } => {
                ("unevaluated_properties", self.unevaluated(evaluated, *rest))
            }
            Keyword::All(nodes) => return nodes.iter().flat_map(|&node| self.subschema(node)).collect(),
            Keyword::Any(branches) => ("any_of", self.branches(branches)),
            Keyword::One(branches) => ("one_of", self.branches(branches)),
            &Keyword::Not(node) => ("not", vec![Text(graph.describe_node(node)), self.argument(node)]),
            &Keyword::If { condition, then, otherwise } if graph.is_anything(otherwise) => {
                ("if_then", vec![self.argument(condition), self.argument(then)])
            }
            &Keyword::If { condition, then, otherwise } => {
                ("if_then_else", vec![self.argument(condition), self.argument(then), self.argument(otherwise)])
            }
        };
        vec![Step::Keyword(method, arguments)]
    }

    fn branches(&mut self, branches: &[NodeId]) -> Vec<Argument> {
        let checks = branches.iter().map(|&branch| self.argument(branch)).collect();
        vec![Argument::Text(self.graph.describe_branches(branches)), Argument::List(checks)]
    }

    fn items(&mut self, prefix: &[NodeId], rest: NodeId) -> Check {
        let graph = self.graph;
        let positions = prefix.iter().chain([&rest]).enumerate().filter(|&(_, &node)| !graph.is_anything(node));
        let steps = positions.map(|(index, &node)| {
            let method = if index < prefix.len() { "item" } else { "items_from" };
            Step::Keyword(method, vec![Argument::Count(index), self.argument(node)])
        });
        steps.collect()
    }

    fn members(&mut self, Members { named, patterns, rest }: &Members) -> Check {
        let graph = self.graph;
        let mut steps = Vec::new();
        for (name, &node) in named.iter().filter(|&(_, &node)| !graph.is_anything(node)) {
            steps.push(Step::Keyword("member", vec![Argument::Text(name.clone()), self.argument(node)]));
        }
        for (pattern, node) in patterns.iter().filter(|(_, node)| !graph.is_anything(*node)) {
            steps.push(Step::Keyword("members", vec![Argument::Matcher(self.matcher(pattern)), self.argument(*node)]));
        }
        if !graph.is_anything(*rest) {
            let matchers = patterns.iter().map(|(pattern, _)| Argument::Matcher(self.matcher(pattern))).collect();
            let arguments = vec![texts(named.keys()), Argument::List(matchers), self.argument(*rest)];
            steps.push(Step::Keyword("additional_properties", arguments));
        }
        steps
    }

    fn unevaluated(&mut self, sets: &[EvaluatedSet], rest: NodeId) -> Vec<Argument> {
        let sets = sets.iter().map(|set| {
            let mut parts = Vec::new();
            parts.extend((!set.names.is_empty()).then(|| Evaluated::Names(set.names.clone())));
            parts.extend(set.patterns.iter().map(|pattern| Evaluated::Matching(self.matcher(pattern))));
            parts.extend((set.prefix > 0).then_some(Evaluated::Prefix(set.prefix)));
            parts.extend(set.matching.iter().map(|&node| Evaluated::Passing(self.subschema(node))));
            Argument::EvaluatedIf(self.subschema(set.guard), if set.everything { vec![Evaluated::All] } else { parts })
        });
        vec![Argument::List(sets.collect()), self.argument(rest)]
    }
}

fn texts<'t>(texts: impl IntoIterator<Item = &'t String>) -> Argument {
    Argument::List(texts.into_iter().cloned().map(Argument::Text).collect())
}
