//! The rules that a shape leaves over, compiled into calls on the typed value.

use std::collections::{HashMap, HashSet};

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use serde_json::Value;

use super::docs::markdown;
use super::schemas::schema_key;
use super::spelling::format_marker;
use super::{Emitter, ident, in_turn, literal};
use crate::plan::{Content, Field, Plan, Shape, TypeId, words};
use crate::schema::{EvaluatedSet, Graph, Keyword, Kinds, Members, NodeId, RuleId};

/// The members that `checks` allow only one value for.
fn fixed_members<'g>(graph: &'g Graph, checks: &[RuleId]) -> Vec<(&'g String, &'g Value)> {
    let named = checks
        .iter()
        .filter_map(|&rule| if let Keyword::Members(members) = &graph[rule] { Some(&members.named) } else { None });
    let fixed = named.flatten().filter_map(|(name, &node)| {
        graph.flatten(&[node]).into_iter().find_map(|rule| match &graph[rule] {
            Keyword::Values(values) if values.len() == 1 => Some((name, values.first()?)),
            _ => None,
        })
    });
    fixed.collect()
}

pub(crate) fn presets(graph: &Graph, plan: &Plan) -> HashMap<TypeId, HashSet<String>> {
    let mut presets: HashMap<TypeId, HashSet<String>> = HashMap::new();
    for own in plan.types.iter().filter(|own| !own.checks.is_empty()) {
        if let Shape::Refined(base) = own.shape {
            presets
                .entry(plan.underlying(base))
                .or_default()
                .extend(fixed_members(graph, &own.checks).into_iter().map(|(name, _)| name.clone()));
        }
    }
    presets
}

fn closure(steps: &[TokenStream]) -> TokenStream {
    let body = in_turn(steps);
    match steps.len() {
        0 => quote!(|_| Ok(())),
        // A lone call of a function is that function.
        1 if matches!(body.clone().into_iter().next(), Some(TokenTree::Ident(module)) if module == "check") => {
            body.into_iter().filter(|token| !matches!(token, TokenTree::Group(_))).collect()
        }
        1 => quote!(|it| #body),
        _ => quote!(|it| { #body }),
    }
}

impl Emitter<'_> {
    /// The marker type that carries the checks of the current type, which is not a struct.
    pub(super) fn constraint(&mut self) -> Option<TokenStream> {
        let own = &self.plan[self.current];
        if own.checks.is_empty() {
            return None;
        }
        let (name, key) = (ident(&own.name), schema_key(self.plan, self.current));
        let docs = markdown(&format!("The rules of [`super::{name}`]."));
        self.out.markers.push(quote!(#docs #[derive(Debug)] pub enum #name {}));

        let fixed = matches!(own.shape, Shape::Refined(_))
            .then(|| fixed_members(self.graph, &own.checks))
            .filter(|fixed| !fixed.is_empty());
        let presets = fixed.map(|fixed| {
            let (names, values) =
                (fixed.iter().map(|(name, _)| name), fixed.iter().map(|(_, value)| literal::json(value)));
            quote!(const PRESETS: &'static [(&'static str, v1::Literal)] = &[#((#names, #values)),*];)
        });
        let check = if let Shape::Text { .. } = own.shape {
            let (mut steps, mut others) = (Vec::new(), Vec::new());
            for &rule in &own.checks {
                match &self.graph[rule] {
                    Keyword::Pattern(pattern) => {
                        let (source, matcher) = (pattern.source(), self.matcher(pattern));
                        steps.push(quote!(v1::expect_match(text, #source, #matcher)));
                    }
                    _ => others.push(rule),
                }
            }
            steps.extend(self.run(&quote!(&text), &others));
            let body = in_turn(&steps);
            quote!(fn check_text(text: &str) -> Result<(), rt::Error> { #body })
        } else {
            let body = in_turn(&self.checks_on(&quote!(value), &[]));
            quote!(fn check(value: &dyn v1::Data) -> Result<(), rt::Error> { #body })
        };
        Some(quote! {
            impl rt::Constraint for rule::#name {
                const SCHEMA: v1::SchemaKey = Some((&SCHEMAS, #key));
                #presets
                #check
            }
        })
    }

    /// The current type's checks as steps on `subject`. Those that only ask which `fields` are present read them directly.
    pub(super) fn checks_on(&mut self, subject: &TokenStream, fields: &[Field]) -> Vec<TokenStream> {
        let presence = |key: &String| match fields.iter().find(|field| field.key == *key)? {
            Field { name, content: Content::Optional(..), .. } => {
                Some(ident(name)).map(|name| quote!(#subject.#name.is_some()))
            }
            _ => None,
        };
        let (mut steps, mut others) = (Vec::new(), Vec::new());
        for &rule in &self.plan[self.current].checks {
            let direct = match &self.graph[rule] {
                Keyword::DependentRequired(trigger, names) => (names.iter())
                    .map(|name| {
                        presence(trigger)
                            .zip(presence(name))
                            .map(|(given, present)| quote!(v1::depends((#trigger, #given), (#name, #present))))
                    })
                    .collect::<Option<Vec<_>>>(),
                _ => None,
            };
            others.extend(direct.is_none().then_some(rule));
            steps.extend(direct.into_iter().flatten());
        }
        steps.extend(self.run(subject, &others));
        steps
    }

    fn run(&mut self, subject: &TokenStream, rules: &[RuleId]) -> Option<TokenStream> {
        let check = closure(&self.steps(rules));
        (!rules.is_empty()).then(|| quote!(v1::check(#subject, #check)))
    }

    /// A subschema that is named or reached twice is a function, so that recursion ends and nothing is repeated.
    fn function(&mut self, node: NodeId) -> Option<TokenStream> {
        let own = &self.graph[node];
        let has_parts = own.rules.iter().any(|&rule| !self.graph[rule].subschemas().is_empty());
        if !has_parts || !(own.is_definition || self.is_shared(node)) {
            return None;
        }
        let name = self.functions.entry(node).or_insert_with(|| {
            let place = own
                .origin
                .as_ref()
                .and_then(|origin| origin.pointer.rsplit('/').find(|part| part.contains(char::is_alphabetic)));
            ident(&words::claim(&mut self.helper_names, [words::snake(place.unwrap_or("schema"))], "_"))
        });
        Some(quote!(check::#name))
    }

    fn is_shared(&self, node: NodeId) -> bool {
        self.uses.get(&node).is_some_and(|&uses| uses > 1)
    }

    pub(super) fn check_functions(&mut self) {
        // Each function may call for more.
        for index in 0.. {
            let Some((&node, name)) = self.functions.get_index(index) else { break };
            let name = name.clone();
            let steps = self.steps(&self.graph[node].rules);
            // Outcomes are kept for the length of one check, which never leaves its module.
            let (id, shared) = (literal::count(index), closure(&steps));
            let body = if self.is_shared(node) || steps.is_empty() {
                quote!(it.shared(#id, #shared))
            } else {
                in_turn(&steps)
            };
            self.out.checks.push(quote!(pub(super) fn #name(it: v1::It<'_>) -> v1::Verdict { #body }));
        }
    }

    fn check(&mut self, node: NodeId) -> TokenStream {
        self.function(node).unwrap_or_else(|| closure(&self.steps(&self.graph[node].rules)))
    }

    fn in_place(&mut self, node: NodeId) -> Vec<TokenStream> {
        match self.function(node) {
            Some(function) => vec![quote!(#function(it))],
            None => self.steps(&self.graph[node].rules),
        }
    }

    fn steps(&mut self, rules: &[RuleId]) -> Vec<TokenStream> {
        rules.iter().flat_map(|&rule| self.rule(rule)).collect()
    }

    fn rule(&mut self, rule: RuleId) -> Vec<TokenStream> {
        let graph = self.graph;
        let counted = |method: &str, count: &usize| {
            let (method, count) = (ident(method), literal::count(*count));
            quote!(it.#method(#count))
        };
        let bounded = |method: &str, limit| {
            let (method, limit) = (ident(method), literal::number(limit));
            quote!(it.#method(#limit))
        };
        vec![match &graph[rule] {
            Keyword::Types(Kinds::NONE) => quote!(it.never()),
            &Keyword::Types(kinds) => {
                let kinds = literal::kinds(kinds);
                quote!(it.of_type(#kinds))
            }
            Keyword::Values(values) => {
                let values = values.iter().map(literal::json);
                quote!(it.among(&[#(#values),*]))
            }
            Keyword::Minimum(bound) => {
                bounded(if bound.exclusive { "exclusive_minimum" } else { "minimum" }, bound.limit)
            }
            Keyword::Maximum(bound) => {
                bounded(if bound.exclusive { "exclusive_maximum" } else { "maximum" }, bound.limit)
            }
            Keyword::MultipleOf(divisor) => bounded("multiple_of", *divisor),
            Keyword::MinLength(min) => counted("min_length", min),
            Keyword::MaxLength(max) => counted("max_length", max),
            Keyword::Pattern(pattern) => {
                let (source, matcher) = (pattern.source(), self.matcher(pattern));
                quote!(it.pattern(#source, #matcher))
            }
            Keyword::Format(format) => {
                self.out.features.extend(format.feature);
                let marker = format_marker(format);
                quote!(it.format::<#marker>())
            }
            Keyword::Items { prefix, rest } => return self.items(prefix, *rest),
            Keyword::MinItems(min) => counted("min_items", min),
            Keyword::MaxItems(max) => counted("max_items", max),
            Keyword::UniqueItems => quote!(it.unique_items()),
            &Keyword::Contains { schema, min, max, .. } => {
                let (min, check) = (literal::count(min), self.check(schema));
                let max = if max == usize::MAX { quote!(rt::UNBOUNDED) } else { literal::count(max) };
                quote!(it.contains(#min, #max, #check))
            }
            Keyword::UnevaluatedItems { covers, rest } => self.unevaluated(quote!(unevaluated_items), covers, *rest),
            Keyword::Members(members) => return self.members(members),
            Keyword::Required(names) => quote!(it.required(&[#(#names),*])),
            Keyword::MinProperties(min) => counted("min_properties", min),
            Keyword::MaxProperties(max) => counted("max_properties", max),
            &Keyword::PropertyNames(node) => {
                let check = self.check(node);
                quote!(it.property_names(#check))
            }
            Keyword::DependentRequired(trigger, names) => quote!(it.dependent_required(#trigger, &[#(#names),*])),
            Keyword::DependentSchema(trigger, node) => {
                let check = self.check(*node);
                quote!(it.dependent_schema(#trigger, #check))
            }
            Keyword::UnevaluatedProperties { covers, rest } => {
                self.unevaluated(quote!(unevaluated_properties), covers, *rest)
            }
            Keyword::All(nodes) => return nodes.iter().flat_map(|&node| self.in_place(node)).collect(),
            keyword @ (Keyword::Any(nodes) | Keyword::One(nodes)) => {
                let method = if let Keyword::Any(_) = keyword { quote!(any_of) } else { quote!(one_of) };
                let (summary, checks) = (graph.describe_branches(nodes), nodes.iter().map(|&node| self.check(node)));
                quote!(it.#method(#summary, &[#(#checks),*]))
            }
            &Keyword::Not(node) => {
                let (summary, check) = (graph.describe_node(node), self.check(node));
                quote!(it.not(#summary, #check))
            }
            &Keyword::If { condition, then, otherwise } => {
                let [condition, then] = [condition, then].map(|node| self.check(node));
                let otherwise = (!graph.is_anything(otherwise)).then(|| self.check(otherwise));
                otherwise.map_or(
                    quote!(it.if_then(#condition, #then)),
                    |otherwise| quote!(it.if_then_else(#condition, #then, #otherwise)),
                )
            }
        }]
    }

    fn items(&mut self, prefix: &[NodeId], rest: NodeId) -> Vec<TokenStream> {
        let graph = self.graph;
        let positions = prefix.iter().chain([&rest]).enumerate().filter(|&(_, &node)| !graph.is_anything(node));
        let steps = positions.map(|(index, &node)| {
            let (method, index, check) = (
                if index < prefix.len() { quote!(item) } else { quote!(items_from) },
                literal::count(index),
                self.check(node),
            );
            quote!(it.#method(#index, #check))
        });
        steps.collect()
    }

    fn members(&mut self, Members { named, patterns, rest }: &Members) -> Vec<TokenStream> {
        let graph = self.graph;
        let mut steps = Vec::new();
        for (name, &node) in named.iter().filter(|&(_, &node)| !graph.is_anything(node)) {
            let check = self.check(node);
            steps.push(quote!(it.member(#name, #check)));
        }
        for (pattern, node) in patterns.iter().filter(|(_, node)| !graph.is_anything(*node)) {
            let (matcher, check) = (self.matcher(pattern), self.check(*node));
            steps.push(quote!(it.members(#matcher, #check)));
        }
        if !graph.is_anything(*rest) {
            let (names, matchers) =
                (named.keys(), patterns.iter().map(|(pattern, _)| self.matcher(pattern)).collect::<Vec<_>>());
            let check = self.check(*rest);
            steps.push(quote!(it.additional_properties(&[#(#names),*], &[#(#matchers),*], #check)));
        }
        steps
    }

    fn unevaluated(&mut self, method: TokenStream, covers: &[EvaluatedSet], rest: NodeId) -> TokenStream {
        let covers = covers.iter().flat_map(|cover| {
            let mut parts = Vec::new();
            let (names, prefix) = (&cover.names, literal::count(cover.prefix));
            parts.extend((!names.is_empty()).then(|| quote!(v1::Evaluated::Names(&[#(#names),*]))));
            parts.extend(
                cover
                    .patterns
                    .iter()
                    .map(|pattern| self.matcher(pattern))
                    .map(|matcher| quote!(v1::Evaluated::Matching(#matcher))),
            );
            parts.extend((cover.prefix > 0).then(|| quote!(v1::Evaluated::Prefix(#prefix))));
            parts.extend(
                cover.matching.iter().map(|&node| self.check(node)).map(|check| quote!(v1::Evaluated::Passing(#check))),
            );
            let (guard, parts) =
                (self.check(cover.guard), if cover.everything { vec![quote!(v1::Evaluated::All)] } else { parts });
            [quote!((#guard, &[#(#parts),*]))]
        });
        let covers: Vec<_> = covers.collect();
        let check = self.check(rest);
        quote!(it.#method(&[#(#covers),*], #check))
    }
}
