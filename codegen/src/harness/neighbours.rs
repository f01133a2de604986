//! One-edit neighbours of a valid document, on both sides of each rule that applies anywhere in it.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::document::child;
use crate::schema::{Bound, Graph, Keyword, Kinds, NodeId, Num, RuleId, number_spellings};
use crate::solve::{Solver, Term};

/// How many documents each rule is tried in.
const VISITS: usize = 2;
/// No string, array or object is made longer than this to reach a limit.
const MAX_COUNT: usize = 2_000;

/// Walks a valid document, and edits it wherever a rule applies.
pub(crate) struct Walker<'a> {
    graph: &'a mut Graph,
    solver: &'a mut Solver,
    rng: Rng,
    visits: HashMap<RuleId, usize>,
    /// How many more neighbours may be made.
    budget: usize,
}

impl<'a> Walker<'a> {
    pub fn new(graph: &'a mut Graph, solver: &'a mut Solver, rng: Rng, budget: usize) -> Self {
        Self { graph, solver, rng, visits: HashMap::new(), budget }
    }

    pub fn sample(&mut self, term: Term) -> Option<Value> {
        self.solver.sample(self.graph, &[term], &mut self.rng)
    }

    /// The documents that are one edit from `document`, each with a few words on its edit.
    pub fn neighbours(&mut self, node: NodeId, document: &Value) -> Vec<(String, Value)> {
        let mut neighbours = Vec::new();
        let mut places = std::collections::VecDeque::from([(String::new(), document, vec![node])]);
        while let Some((pointer, value, nodes)) = places.pop_front() {
            let direct = self.graph.flatten(&nodes);
            let all = self.graph.in_place_closure(&direct);
            for &rule in &all {
                let visits = self.visits.entry(rule).or_insert(0);
                if *visits >= VISITS || self.budget == 0 {
                    continue;
                }
                *visits += 1;
                let others: Vec<Term> =
                    direct.iter().filter(|&&other| other != rule).map(|&other| Term::Holds(other)).collect();
                let name = self.graph.rules[rule.0].source.map_or("a rule", |(_, name)| name);
                for replacement in self.around(rule, &others, value) {
                    let mut neighbour = document.clone();
                    neighbour
                        .pointer_mut(&pointer)
                        .into_iter()
                        .zip([replacement])
                        .for_each(|(place, replacement)| *place = replacement);
                    neighbours.push((format!("changed at \"{pointer}\" around `{name}`"), neighbour));
                    self.budget = self.budget.saturating_sub(1);
                }
            }
            let keywords = || all.iter().map(|&rule| &self.graph[rule]);
            for (name, member) in value.as_object().into_iter().flatten() {
                let schemas = keywords().flat_map(|keyword| {
                    if let Keyword::Members(members) = keyword { members.schemas(name) } else { Vec::new() }
                });
                places.push_back((
                    child(&pointer, name),
                    member,
                    schemas.filter(|&node| self.graph.accepts(node, member)).collect(),
                ));
            }
            for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                let schemas = keywords().filter_map(|keyword| {
                    if let Keyword::Items { prefix, rest } = keyword {
                        Some(*prefix.get(index).unwrap_or(rest))
                    } else {
                        None
                    }
                });
                places.push_back((
                    child(&pointer, index),
                    item,
                    schemas.filter(|&node| self.graph.accepts(node, item)).collect(),
                ));
            }
        }
        neighbours
    }

    /// A value that meets all of `others` and `more`.
    fn meeting(&mut self, others: &[Term], more: impl IntoIterator<Item = Term>) -> Option<Value> {
        self.solver.sample(self.graph, &others.iter().cloned().chain(more).collect::<Vec<_>>(), &mut self.rng)
    }

    /// Values of `kind` whose size is one less than `limit`, just that, and one more.
    fn sized(&mut self, others: &[Term], kind: Kinds, limit: usize, bounds: [fn(usize) -> Keyword; 2]) -> Vec<Value> {
        let sizes = (limit.saturating_sub(1)..=limit.saturating_add(1)).filter(|&size| (1..=MAX_COUNT).contains(&size));
        let sized = sizes.filter_map(|size| {
            let exactly = bounds.map(|bound| Term::Holds(self.graph.rule(bound(size))));
            self.meeting(others, exactly.into_iter().chain([Term::Kinds(kind)]))
        });
        sized.collect()
    }

    /// What to put in place of `value` to try `rule`.
    fn around(&mut self, rule: RuleId, others: &[Term], value: &Value) -> Vec<Value> {
        let mut values: Vec<Value> = [Term::Fails(rule), Term::Holds(rule)]
            .into_iter()
            .filter_map(|term| self.meeting(others, [term]))
            .collect();
        let with = |name: &str, member: Option<Value>| {
            let mut members = value.as_object()?.clone();
            match member {
                Some(member) => members.insert(name.to_owned(), member),
                None => members.shift_remove(name),
            };
            Some(Value::Object(members))
        };
        match &*self.graph.keyword(rule) {
            Keyword::Types(_) => {
                values.extend([
                    json!(null),
                    json!(true),
                    json!(2),
                    json!(2.5),
                    json!("2"),
                    json!([]),
                    json!({}),
                    json!([value]),
                ]);
                values.extend(number_spellings(value).into_iter().skip(1));
            }
            Keyword::Values(listed) => {
                values.extend(listed.iter().take(40).flat_map(number_spellings));
                values.extend(
                    value.as_str().into_iter().flat_map(|text| [text.to_uppercase().into(), json!({ text: null })]),
                );
            }
            &Keyword::Minimum(Bound { limit, .. })
            | &Keyword::Maximum(Bound { limit, .. })
            | &Keyword::MultipleOf(limit) => {
                let float = limit.to_f64();
                let whole =
                    limit.exact_integer().into_iter().flat_map(|limit| [limit - 1, limit + 1].map(Num::from_i128));
                let near = [float.next_down(), float.next_up(), float * 3.0]
                    .map(Num::Float)
                    .into_iter()
                    .chain([limit])
                    .chain(whole);
                values.extend(near.flat_map(|number| number_spellings(&number.to_json())));
            }
            &Keyword::MinLength(limit) | &Keyword::MaxLength(limit) => {
                values.extend(self.sized(others, Kinds::STRING, limit, [Keyword::MinLength, Keyword::MaxLength]));
                let lengths = (limit.saturating_sub(1)..=limit.saturating_add(1)).filter(|&length| length <= MAX_COUNT);
                values.extend(lengths.map(|length| "😀".repeat(length).into()));
            }
            &Keyword::MinItems(limit) | &Keyword::MaxItems(limit) => {
                values.extend(self.sized(others, Kinds::ARRAY, limit, [Keyword::MinItems, Keyword::MaxItems]));
            }
            &Keyword::MinProperties(limit) | &Keyword::MaxProperties(limit) => {
                values.extend(self.sized(
                    others,
                    Kinds::OBJECT,
                    limit,
                    [Keyword::MinProperties, Keyword::MaxProperties],
                ));
            }
            Keyword::Pattern(_) | Keyword::Format(_) => {
                values.extend(value.as_str().into_iter().flat_map(|text| self.misspellings(text)))
            }
            Keyword::Required(names) | Keyword::DependentRequired(_, names) => {
                values.extend(names.iter().filter_map(|name| with(name, None)))
            }
            Keyword::Members(members) => {
                values.extend(with("undeclared", Some(json!({ "kept": [1.5, null] }))));
                for (name, &node) in members.named.iter().take(60) {
                    let valid = value.get(name).is_none().then(|| self.sample(Term::Is(node))).flatten();
                    values.extend([Some(Value::Null), valid].into_iter().filter_map(|member| with(name, member)));
                }
            }
            Keyword::Items { .. }
            | Keyword::UniqueItems
            | Keyword::UniqueBy(_)
            | Keyword::Contains { .. }
            | Keyword::UnevaluatedItems { .. } => {
                if let Some(items @ [first, rest @ ..]) = value.as_array().map(Vec::as_slice) {
                    values.extend(
                        number_spellings(first)
                            .into_iter()
                            .chain([Value::Null])
                            .map(|item| [items, &[item]].concat().into()),
                    );
                    values.push(rest.into());
                }
            }
            _ => {}
        }
        values
    }

    /// Strings that are one small edit from `text`.
    fn misspellings(&mut self, text: &str) -> Vec<Value> {
        let chars: Vec<char> = text.chars().collect();
        let mut texts = vec![
            format!("{text}\n"),
            format!(" {text}"),
            format!("{text}a"),
            text.to_uppercase(),
            text.to_lowercase(),
            String::new(),
        ];
        for replacement in [None, Some('9'), Some('3'), Some('-'), Some('G'), Some('é'), Some('٣')] {
            let at = self.rng.usize(..chars.len().max(1));
            texts.push(
                chars.iter().take(at).copied().chain(replacement).chain(chars.iter().skip(at + 1).copied()).collect(),
            );
        }
        texts.into_iter().map(Value::String).collect()
    }
}
