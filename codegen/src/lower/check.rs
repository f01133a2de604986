//! The rules that a shape leaves over, as steps on the typed value.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::context::Context;
use super::docs;
use super::kubernetes::{CelPlace, CelTable};
use super::model::{Argument, Check, CheckFunction, Evaluated, Matcher, PatternFunction, Step};
use super::spelling::format_marker;
use super::ty::Type;
use crate::pattern::Pattern;
use crate::plan::{Shape, TypeId, words};
use crate::schema::{
    CelRules, EvaluatedSet, Feature, FileId, Graph, Hop, Keyword, Kinds, Members, NodeId, Origin, RuleId,
};

/// Lowers the checks of one module, and gathers the functions that they call.
pub(super) struct Checks<'a> {
    cx: Context<'a>,
    uses: Uses,
    functions: IndexMap<Body, String>,
    patterns: IndexMap<Pattern, String>,
    /// The pointers of the subschemas with CEL rules, in each file.
    cel: IndexMap<FileId, IndexSet<String>>,
    function_names: HashSet<String>,
    pattern_names: HashSet<String>,
    /// The function being lowered, which its patterns and helpers are named after.
    current: String,
    features: BTreeSet<Feature>,
}

pub(super) struct Finished {
    pub functions: Vec<CheckFunction>,
    pub patterns: Vec<PatternFunction>,
    pub cel: Vec<CelTable>,
    /// The features of the runtime that these need.
    pub features: BTreeSet<Feature>,
}

/// What a function checks.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Body {
    Subschema(NodeId),
    Rules(Vec<RuleId>),
}

/// How often a module's checks reach each subschema and rule.
#[derive(Default)]
struct Uses {
    nodes: HashMap<NodeId, usize>,
    by_types: HashMap<RuleId, usize>,
    by_nodes: HashMap<RuleId, usize>,
}

impl Uses {
    fn new(cx: Context<'_>, types: &[TypeId]) -> Self {
        let mut uses = Self::default();
        let lists: HashSet<&Vec<RuleId>> = types.iter().map(|&id| &cx.plan[id].checks).collect();
        lists.into_iter().flatten().for_each(|&rule| *uses.by_types.entry(rule).or_default() += 1);
        let mut left: Vec<RuleId> = uses.by_types.keys().copied().collect();
        while let Some(rule) = left.pop() {
            for node in cx.graph[rule].subschemas() {
                let is_first = *uses.nodes.entry(node).and_modify(|count| *count += 1).or_insert(1) == 1;
                for &rule in cx.graph[node].rules.iter().filter(|_| is_first) {
                    left.extend((uses.of_rule(rule) == 0).then_some(rule));
                    *uses.by_nodes.entry(rule).or_default() += 1;
                }
            }
        }
        uses
    }

    fn of_node(&self, node: NodeId) -> usize {
        self.nodes.get(&node).copied().unwrap_or(0)
    }

    fn of_rule(&self, rule: RuleId) -> usize {
        self.by_types.get(&rule).into_iter().chain(self.by_nodes.get(&rule)).sum()
    }
}

impl<'a> Checks<'a> {
    pub fn new(cx: Context<'a>, types: &[TypeId]) -> Self {
        Self {
            cx,
            uses: Uses::new(cx, types),
            functions: IndexMap::new(),
            patterns: IndexMap::new(),
            cel: IndexMap::new(),
            function_names: HashSet::new(),
            pattern_names: HashSet::new(),
            current: String::new(),
            features: BTreeSet::new(),
        }
    }

    /// The name of the function for `rules`, if there are any. It is named after the first `owner` that needs it.
    pub fn function(&mut self, rules: Vec<RuleId>, owner: &str) -> Option<String> {
        (!rules.is_empty()).then(|| self.name_of(Body::Rules(rules), owner))
    }

    /// The same for a pattern.
    pub fn matcher(&mut self, pattern: &Pattern, owner: &str) -> Matcher {
        let function = self.patterns.entry(pattern.clone()).or_insert_with(|| {
            self.features.extend(pattern.strategy().feature());
            words::claim(&mut self.pattern_names, [words::snake(owner)], "_")
        });
        Matcher { source: pattern.source().to_owned(), function: function.clone() }
    }

    /// The same for a subschema with CEL rules.
    pub fn cel_place(&mut self, origin: &Origin) -> CelPlace {
        self.features.insert(Feature::Cel);
        let entry = self.cel.entry(origin.file);
        CelPlace {
            table: cel_table_name(entry.index()),
            index: entry.or_default().insert_full(origin.pointer.clone()).0,
        }
    }

    /// All that has been asked for in the module of `file`.
    pub fn finish(mut self, file: FileId) -> Finished {
        let mut functions = Vec::new();
        // Each function may call for more.
        while let Some((body, name)) = self.functions.get_index(functions.len()) {
            let (body, name) = (body.clone(), name.clone());
            self.current.clone_from(&name);
            functions.push(self.lower_function(name, &body));
        }
        let patterns = self.patterns.into_iter().map(|(pattern, name)| PatternFunction {
            name,
            docs: docs::escaped(&[format!("`{}`", pattern.source())]),
            pattern,
        });
        let cel = self.cel.into_iter().enumerate().map(|(index, (source, pointers))| CelTable {
            name: cel_table_name(index),
            module: self
                .cx
                .plan
                .modules
                .iter()
                .find(|it| it.file == source && source != file)
                .map(|it| it.name.clone()),
            pointers: pointers.into_iter().collect(),
        });
        Finished { functions, patterns: patterns.collect(), cel: cel.collect(), features: self.features }
    }

    fn name_of(&mut self, body: Body, owner: &str) -> String {
        let claim = || words::claim(&mut self.function_names, [words::snake(owner)], "_");
        self.functions.entry(body).or_insert_with(claim).clone()
    }

    fn lower_function(&mut self, name: String, body: &Body) -> CheckFunction {
        let (body, is_shared, known) = match body {
            &Body::Subschema(node) => {
                (self.steps(&self.cx.graph[node].rules), self.uses.of_node(node) > 1, known_type(self.cx, node))
            }
            Body::Rules(rules) => match rules[..] {
                [only] => {
                    (self.rule(only), self.uses.by_nodes.contains_key(&only) && self.uses.of_rule(only) > 1, None)
                }
                _ => (self.steps(rules), false, None),
            },
        };
        CheckFunction { name, body, is_shared, known }
    }

    /// A subschema that is named or reached twice is a function, so that recursion ends and nothing is repeated.
    fn subschema(&mut self, id: NodeId) -> Check {
        let (graph, node) = (self.cx.graph, &self.cx.graph[id]);
        if !(node.is_definition || self.uses.of_node(id) > 1) || !node.rules.iter().any(|&rule| is_long(graph, rule)) {
            return self.steps(&node.rules);
        }
        let mut segments = node.origin.iter().flat_map(|origin| origin.pointer.rsplit('/'));
        let place = segments.find(|segment| segment.contains(char::is_alphabetic));
        vec![Step::Call(self.name_of(Body::Subschema(id), place.unwrap_or("schema")))]
    }

    /// So is a long rule that several lists have, such as one that stands beside a union and is in each variant.
    fn steps(&mut self, rules: &[RuleId]) -> Check {
        let steps = rules.iter().flat_map(|&rule| match self.uses.of_rule(rule) > 1 && is_long(self.cx.graph, rule) {
            true => vec![Step::Call(self.name_of(Body::Rules(vec![rule]), &self.current.clone()))],
            false => self.rule(rule),
        });
        steps.collect()
    }

    fn argument(&mut self, node: NodeId) -> Argument {
        Argument::Check(self.subschema(node))
    }

    fn inner_matcher(&mut self, pattern: &Pattern) -> Matcher {
        self.matcher(pattern, &self.current.clone())
    }

    fn rule(&mut self, rule: RuleId) -> Check {
        use Argument::{Count, List, Number, Text};
        let graph = self.cx.graph;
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
                ("pattern", vec![Text(pattern.source().to_owned()), Argument::Matcher(self.inner_matcher(pattern))])
            }
            Keyword::Format(format) => {
                self.features.extend(format.feature);
                return vec![Step::Format(format_marker(format))];
            }
            Keyword::Items { prefix, rest } => return self.items(prefix, *rest),
            &Keyword::MinItems(min) => ("min_items", vec![Count(min)]),
            &Keyword::MaxItems(max) => ("max_items", vec![Count(max)]),
            Keyword::UniqueItems => ("unique_items", Vec::new()),
            Keyword::UniqueBy(keys) => {
                let (names, defaults) =
                    keys.iter().cloned().map(|(name, it)| (Text(name), Argument::Value(it))).unzip();
                ("unique_by", vec![List(names), List(defaults)])
            }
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
            Keyword::Cel(rules) => return vec![self.cel(rules)],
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

    fn cel(&mut self, rules: &CelRules) -> Step {
        rules.path.iter().rev().fold(Step::Cel(self.cel_place(&rules.origin)), |step, hop| {
            let (check, none) = (Argument::Check(vec![step]), || Argument::List(Vec::new()));
            match hop {
                Hop::Member(name) => Step::Keyword("member", vec![Argument::Text(name.clone()), check]),
                Hop::EachItem => Step::Keyword("items_from", vec![Argument::Count(0), check]),
                Hop::EachMember => Step::Keyword("additional_properties", vec![none(), none(), check]),
            }
        })
    }

    fn branches(&mut self, branches: &[NodeId]) -> Vec<Argument> {
        let checks = branches.iter().map(|&branch| self.argument(branch)).collect();
        vec![Argument::Text(self.cx.graph.describe_branches(branches)), Argument::List(checks)]
    }

    fn items(&mut self, prefix: &[NodeId], rest: NodeId) -> Check {
        let graph = self.cx.graph;
        let positions = prefix.iter().chain([&rest]).enumerate().filter(|&(_, &node)| !graph.is_anything(node));
        let steps = positions.map(|(index, &node)| {
            let method = if index < prefix.len() { "item" } else { "items_from" };
            Step::Keyword(method, vec![Argument::Count(index), self.argument(node)])
        });
        steps.collect()
    }

    fn members(&mut self, Members { named, patterns, rest }: &Members) -> Check {
        let graph = self.cx.graph;
        let mut steps = Vec::new();
        for (name, &node) in named.iter().filter(|&(_, &node)| !graph.is_anything(node)) {
            steps.push(Step::Keyword("member", vec![Argument::Text(name.clone()), self.argument(node)]));
        }
        for (pattern, node) in patterns.iter().filter(|(_, node)| !graph.is_anything(*node)) {
            steps.push(Step::Keyword(
                "members",
                vec![Argument::Matcher(self.inner_matcher(pattern)), self.argument(*node)],
            ));
        }
        if !graph.is_anything(*rest) {
            let matchers = patterns.iter().map(|(pattern, _)| Argument::Matcher(self.inner_matcher(pattern))).collect();
            let arguments = vec![texts(named.keys()), Argument::List(matchers), self.argument(*rest)];
            steps.push(Step::Keyword("additional_properties", arguments));
        }
        steps
    }

    fn unevaluated(&mut self, sets: &[EvaluatedSet], rest: NodeId) -> Vec<Argument> {
        let sets = sets.iter().map(|set| {
            let mut parts = Vec::new();
            parts.extend((!set.names.is_empty()).then(|| Evaluated::Names(set.names.clone())));
            parts.extend(set.patterns.iter().map(|pattern| Evaluated::Matching(self.inner_matcher(pattern))));
            parts.extend((set.prefix > 0).then_some(Evaluated::Prefix(set.prefix)));
            parts.extend(set.matching.iter().map(|&node| Evaluated::Passing(self.subschema(node))));
            Argument::EvaluatedIf(self.subschema(set.guard), if set.everything { vec![Evaluated::All] } else { parts })
        });
        vec![Argument::List(sets.collect()), self.argument(rest)]
    }
}

/// No type's name has an underscore before a digit.
fn cel_table_name(index: usize) -> String {
    format!("CEL_{index}")
}

fn texts<'t>(texts: impl IntoIterator<Item = &'t String>) -> Argument {
    Argument::List(texts.into_iter().cloned().map(Argument::Text).collect())
}

/// Whether the rule's code is worth a function where it would be repeated.
fn is_long(graph: &Graph, rule: RuleId) -> bool {
    const FEW: usize = 8;
    match &graph[rule] {
        Keyword::Values(values) => values.len() > FEW,
        Keyword::Required(names) | Keyword::DependentRequired(_, names) => names.len() > FEW,
        Keyword::UnevaluatedItems { .. } | Keyword::UnevaluatedProperties { .. } | Keyword::Members(_) => true,
        other => !other.subschemas().is_empty(),
    }
}

/// The struct or enum whose values all pass `node`.
fn known_type(cx: Context<'_>, node: NodeId) -> Option<Type> {
    let id = match *cx.plan.by_node.get(&node)? {
        id if cx.spelling.is_nominal(id) => id,
        id => match cx.plan[id].shape {
            Shape::Nullable(inner) if cx.plan[id].checks.is_empty() => inner,
            _ => return None,
        },
    };
    (cx.spelling.is_nominal(id) && !cx.traits.holds_custom(id)).then(|| cx.spelling.of(id))
}
