//! Enums of alternatives: by JSON type, by the branches of `oneOf` and `anyOf`, or by conditions.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use super::gaps::{Gap, Part};
use super::{Dispatch, NameContext, Payload, Planned, Planner, Shape, TypeId, Union, Variant, holding, with, words};
use crate::schema::{ByValue, Keyword, Kinds, NodeId, RuleId};
use crate::solve::Term;

/// How many variants may repeat the same shared rules. Past that, a union stays a check.
const MAX_COPIES: usize = 64;
/// With more candidates than this for one JSON type, they are taken to overlap without a look at each pair.
const MAX_COMPARED: usize = 64;

const JSON_TYPES: [Kinds; 6] = [Kinds::NULL, Kinds::BOOLEAN, Kinds::NUMBER, Kinds::STRING, Kinds::ARRAY, Kinds::OBJECT];

/// A variant before it has a type.
struct Alternative {
    label: String,
    /// The branch as written, where a rename points.
    node: Option<NodeId>,
    rules: Vec<RuleId>,
    /// Whether the rules are the branch's alone, so that its own type serves.
    stands_alone: bool,
}

fn json_types(kinds: Kinds) -> Vec<Kinds> {
    JSON_TYPES.into_iter().map(|json_type| json_type.and(kinds)).filter(|&part| part != Kinds::NONE).collect()
}

/// The subschemas of a union or a condition, of which some apply and some do not.
pub(super) fn outcomes(keyword: &Keyword) -> Vec<NodeId> {
    match keyword {
        Keyword::Any(branches) | Keyword::One(branches) => branches.clone(),
        &Keyword::If { then, otherwise, .. } => vec![then, otherwise],
        _ => Vec::new(),
    }
}

impl Planner<'_> {
    fn first_union(&self, rules: &[RuleId]) -> Option<(RuleId, Vec<NodeId>)> {
        self.unions(rules).into_iter().next()
    }

    fn unions(&self, rules: &[RuleId]) -> Vec<(RuleId, Vec<NodeId>)> {
        let branches = |&rule: &RuleId| match &self.graph[rule] {
            Keyword::Any(branches) | Keyword::One(branches) => Some((rule, branches.clone())),
            _ => None,
        };
        rules.iter().filter_map(branches).collect()
    }

    /// A union of null and one other branch.
    pub(super) fn nullable_pair(&mut self, rules: &[RuleId], site: &NameContext) -> Option<Shape> {
        let (union, branches) = self.first_union(rules)?;
        let null = branches.iter().position(|&branch| self.kinds(&self.graph.flatten(&[branch])) == Kinds::NULL)?;
        let other = *branches.get(1 - null.min(1)).filter(|_| branches.len() == 2)?;
        let accepts_null = rules.iter().all(|&rule| self.graph.holds(rule, &Value::Null));
        let other_accepts_null = self.graph.accepts(other, &Value::Null);
        let alternative = self.alternative(rules, union, other);
        match (accepts_null, other_accepts_null) {
            (true, false) => Some(Shape::Nullable(self.type_of_alternative(&alternative, site))),
            (true, true) if matches!(self.graph[union], Keyword::Any(_)) => {
                Some(Shape::Refined(self.type_of_alternative(&alternative, site)))
            }
            _ => None,
        }
    }

    pub(super) fn by_union_or_kind(
        &mut self,
        id: TypeId,
        rules: Vec<RuleId>,
        kinds: Kinds,
        site: &NameContext,
    ) -> Planned {
        let has_logic = rules.iter().any(|&rule| self.graph[rule].is_logic());
        let mut possible = json_types(kinds);
        if has_logic && possible.len() > 1 && self.first_union(&rules).is_none() {
            possible.retain(|&part| !self.is_impossible(&with(&holding(&rules), [Term::Kinds(part)])));
        }
        if let &[only] = possible.as_slice() {
            return self.of_one_kind(id, rules, only, site);
        }
        let has_structure =
            rules.iter().any(|&rule| matches!(self.graph[rule], Keyword::Members(_) | Keyword::Items { .. }));
        if let Some(union) = self
            .first_union(&rules)
            .filter(|_| !has_structure)
            .and_then(|(union, branches)| self.distribute(&rules, union, &branches, site))
        {
            return (union, Vec::new());
        }

        let mut parts: Vec<(Kinds, Vec<RuleId>)> = Vec::new();
        for part in possible {
            let only = self.graph.rule(Keyword::Types(part));
            let mut own = self.simplify(&[&rules[..], &[only]].concat());
            if self.kinds(&own) != Kinds::NONE
                && (part != Kinds::NULL || own.iter().all(|&rule| self.graph.holds(rule, &Value::Null)))
            {
                own.retain(|&rule| self.graph[rule].applies_to().meets(part));
                parts.push((part, [&[only], &own[..]].concat()));
            }
        }
        let is_free = |(part, own): &(Kinds, Vec<RuleId>)| own.len() == 1 && JSON_TYPES.contains(part);
        let free = parts.iter().filter(|part| is_free(part)).fold(Kinds::NONE, |free, (part, _)| free | *part);
        let shape = match parts.as_slice() {
            [] => Shape::Never,
            _ if free == Kinds::ALL => Shape::Any,
            [(part, own)] => return self.of_one_kind(id, own.clone(), *part, site),
            [(Kinds::NULL, _), (_, own)] => {
                let inner = self.type_of_rules(own.clone(), site);
                self.types[inner.0].documented_by =
                    self.types[inner.0].documented_by.or(self.types[id.0].documented_by);
                Shape::Nullable(inner)
            }
            // A schema with `properties` and no `type` accepts every other type, and nobody wants a variant for each.
            _ if json_types(free).len() >= 4 && !parts.iter().all(is_free) => {
                parts.retain(|part| !is_free(part));
                self.union_of_kinds(parts, free, site)
            }
            _ => self.union_of_kinds(parts, Kinds::NONE, site),
        };
        (shape, Vec::new())
    }

    fn union_of_kinds(&mut self, parts: Vec<(Kinds, Vec<RuleId>)>, other: Kinds, site: &NameContext) -> Shape {
        let mut union = Union { variants: Vec::new(), dispatch: Vec::new() };
        for (part, rules) in parts {
            let name = words::kind_label(part).to_owned();
            // The members of the object variant are named as if there were no other.
            let site = NameContext { prefix: site.prefix.clone(), ..site.variant(&name, site.copies) };
            let payload = if part == Kinds::NULL {
                Payload::Constant(Value::Null)
            } else {
                Payload::Value(self.type_of_rules(rules, &site))
            };
            union.dispatch.push((part, Dispatch::Only(union.variants.len())));
            union.variants.push(Variant { name, node: None, payload });
        }
        if other != Kinds::NONE {
            union.dispatch.push((other, Dispatch::Only(union.variants.len())));
            union.variants.push(Variant { name: "Other".to_owned(), node: None, payload: Payload::Other(other) });
        }
        Shape::Union(union)
    }

    /// An enum for a union whose branches give types to parts that the rules beside it leave open.
    pub(super) fn union_that_shapes(&mut self, rules: &[RuleId], kind: Kinds, site: &NameContext) -> Option<Shape> {
        let (union, branches) =
            self.unions(rules).into_iter().find(|(_, branches)| self.adds_shape(rules, branches))?;
        let rules = [rules, &[self.graph.rule(Keyword::Types(kind))]].concat();
        self.distribute(&rules, union, &branches, site)
    }

    fn adds_shape(&mut self, rules: &[RuleId], branches: &[NodeId]) -> bool {
        !self.added_parts(rules, branches, 1).is_empty()
    }

    /// Warns of the parts that only the conditions and unions among `checks` give a type.
    pub(super) fn note_unsplit(&mut self, rules: &[RuleId], checks: &[RuleId]) {
        let branches: Vec<NodeId> = checks.iter().flat_map(|&rule| outcomes(&self.graph[rule])).collect();
        if !branches.is_empty() {
            let parts = self.added_parts(rules, &branches, usize::MAX);
            self.gaps.add_parts(self.graph, parts, Gap::Split);
        }
    }

    /// The parts to which `branches` give a type and `rules` do not. It stops once it has `enough`.
    fn added_parts(&mut self, rules: &[RuleId], branches: &[NodeId], enough: usize) -> Vec<(NodeId, Part)> {
        let typed = self.typed_members(rules);
        let (mut has_items, mut types_the_rest) = (false, false);
        for &rule in rules {
            match &self.graph[rule] {
                Keyword::Items { prefix, rest } => has_items |= !prefix.is_empty() || !self.graph.is_anything(*rest),
                Keyword::Members(members) => types_the_rest |= !self.graph.is_anything(members.rest),
                _ => {}
            }
        }
        let is_declared = |planner: &Self, name: &str| {
            rules
                .iter()
                .any(|&rule| matches!(&planner.graph[rule], Keyword::Members(own) if own.named.contains_key(name)))
        };
        let mut left = self.graph.flatten(branches);
        let (mut seen, mut parts) = (HashSet::new(), Vec::new());
        while let Some(rule) = left.pop().filter(|_| parts.len() < enough) {
            let stated_by = self.graph.rules[rule.0].source.map_or(NodeId::ANYTHING, |(node, _)| node);
            match &*self.graph.keyword(rule) {
                _ if !seen.insert(rule) => {}
                Keyword::Items { .. } if !has_items => parts.push((stated_by, Part::Items)),
                Keyword::Members(members) => {
                    let own = self.typed_members(&[rule]);
                    let is_new = |name: &String| !typed.contains(name) && (!types_the_rest || is_declared(self, name));
                    let forbids = |name: &String| {
                        self.graph
                            .flatten(&[members.named[name]])
                            .iter()
                            .any(|&rule| self.graph[rule] == Keyword::Types(Kinds::NONE))
                    };
                    let is_map = typed.is_empty()
                        && !types_the_rest
                        && (!members.patterns.is_empty() || !self.graph.is_anything(members.rest));
                    parts.extend(is_map.then_some((stated_by, Part::OtherMembers)));
                    let added =
                        members.named.iter().filter(|(name, _)| own.contains(*name) && is_new(name) && !forbids(name));
                    parts.extend(added.map(|(name, &node)| (node, Part::Member(name.clone()))));
                }
                keyword => left.extend(self.graph.flatten(&outcomes(keyword))),
            }
        }
        parts
    }

    /// `branch` together with what the rules beside `union` add to it.
    fn alternative(&mut self, rules: &[RuleId], union: RuleId, branch: NodeId) -> Alternative {
        let own = self.graph.flatten(&[branch]);
        let kinds = self.kinds(&own);
        let adds_something = |&rule: &RuleId| {
            rule != union
                && !own.contains(&rule)
                && self.graph[rule].applies_to().meets(kinds)
                && !self.is_impossible(&[Term::Is(branch), Term::Fails(rule)])
        };
        let added: Vec<RuleId> = rules.iter().copied().filter(adds_something).collect();
        Alternative {
            label: self.branch_label(branch),
            node: Some(branch),
            stands_alone: added.is_empty(),
            rules: [added, own].concat(),
        }
    }

    fn type_of_alternative(&mut self, alternative: &Alternative, site: &NameContext) -> TypeId {
        match alternative.node.filter(|_| alternative.stands_alone) {
            Some(branch) => self.type_of(&[branch], site),
            None => {
                let id = self.type_of_rules(alternative.rules.clone(), site);
                self.types[id.0].documented_by = self.types[id.0].documented_by.or(alternative.node);
                id
            }
        }
    }

    fn distribute(
        &mut self,
        rules: &[RuleId],
        union: RuleId,
        branches: &[NodeId],
        site: &NameContext,
    ) -> Option<Shape> {
        let alternatives: Vec<_> = branches.iter().map(|&branch| self.alternative(rules, union, branch)).collect();
        let copied = alternatives.iter().filter(|alternative| !alternative.stands_alone).count();
        let copies = site.copies.saturating_mul(copied.max(1));
        // The first split is linear in the size of the schema; only splits of splits multiply.
        let exclusive = matches!(self.graph[union], Keyword::One(_));
        (site.copies == 1 || copies <= MAX_COPIES).then(|| self.union(alternatives, exclusive, copies, site))
    }

    /// An enum for conditions that bring members of their own: a variant for each, and one for none of them.
    pub(super) fn union_of_conditions(&mut self, rules: &[RuleId], site: &NameContext) -> Option<Shape> {
        let mut left = [rules, &[self.graph.rule(Keyword::Types(Kinds::OBJECT))]].concat();
        // Each variant is simplified under all the conditions, so too many are best found before making any.
        let mut shaping = rules.iter().filter(|&&rule| match *self.graph.keyword(rule) {
            Keyword::If { then, otherwise, .. } => self.adds_shape(rules, &[then, otherwise]),
            _ => false,
        });
        if shaping.nth(MAX_COPIES).is_some() {
            return None;
        }
        let mut alternatives = Vec::new();
        loop {
            let condition = left.iter().enumerate().find_map(|(index, &rule)| match *self.graph.keyword(rule) {
                Keyword::If { condition, then, otherwise } if self.adds_shape(rules, &[then, otherwise]) => {
                    Some((index, condition, then, otherwise))
                }
                _ => None,
            });
            let Some((index, condition, then, otherwise)) = condition else { break };
            let rule = left.remove(index);
            // Whatever the earlier conditions say of this variant is settled again by its own rules.
            let own = self.simplify(&[&left[..], &self.graph.flatten(&[condition, then])].concat());
            let independent = own.iter().filter(|&&rule| matches!(self.graph[rule], Keyword::If { .. })).count();
            if alternatives.len() >= MAX_COPIES || independent > 3 {
                return None;
            }
            alternatives.push(Alternative {
                label: self.branch_label(condition),
                node: Some(then),
                rules: own,
                stands_alone: false,
            });
            left.push(self.derive(rule, Keyword::Not(condition)));
            left.extend(self.graph.flatten(&[otherwise]));
        }
        let copies = site.copies.saturating_mul(alternatives.len() + 1);
        if alternatives.is_empty() || (site.copies > 1 && copies > MAX_COPIES / 4) {
            return None;
        }
        alternatives.push(Alternative { label: "Other".to_owned(), node: None, rules: left, stands_alone: false });
        Some(self.union(alternatives, false, copies, site))
    }

    fn union(
        &mut self,
        mut alternatives: Vec<Alternative>,
        exclusive: bool,
        copies: usize,
        site: &NameContext,
    ) -> Shape {
        let mut simple: Vec<Vec<RuleId>> =
            alternatives.iter().map(|alternative| self.simplify(&alternative.rules)).collect();
        let mut possible = simple.iter().map(|rules| self.kinds(rules) != Kinds::NONE).collect::<Vec<_>>().into_iter();
        alternatives.retain(|_| possible.next().unwrap_or(true));
        simple.retain(|rules| self.kinds(rules) != Kinds::NONE);
        if alternatives.is_empty() {
            return Shape::Never;
        }

        let kinds: Vec<Kinds> = simple.iter().map(|rules| self.kinds(rules)).collect();
        let mut dispatch: Vec<(Kinds, Dispatch)> = Vec::new();
        for json_type in JSON_TYPES {
            let candidates: Vec<usize> = (0..kinds.len()).filter(|&index| kinds[index].meets(json_type)).collect();
            let way = match candidates[..] {
                [] => continue,
                [only] => Dispatch::Only(only),
                _ => match (json_type == Kinds::OBJECT).then(|| self.dispatch_on_tag(&simple, &candidates)).flatten() {
                    Some(by_tag) => by_tag,
                    None if exclusive && self.may_share_a_value(&simple, &candidates, json_type) => {
                        Dispatch::Sole(candidates)
                    }
                    None => Dispatch::First(candidates),
                },
            };
            match dispatch.iter_mut().find(|(_, earlier)| *earlier == way) {
                Some((types, _)) => *types = *types | json_type,
                None => dispatch.push((json_type, way)),
            }
        }

        let chosen: Vec<_> =
            alternatives.iter().map(|alternative| self.overrides.branch_name(alternative.node?)).collect();
        let names = words::unique_names(
            alternatives.iter().map(|alternative| vec![alternative.label.clone()]).collect(),
            chosen,
            &[],
            "",
        );
        let variants = alternatives.iter().zip(&simple).zip(names).map(|((alternative, rules), name)| {
            let is_named = alternative.node.is_some_and(|node| self.overrides.touches_type(self.resolve(node)));
            let payload = match self.listed_values(rules).as_deref() {
                Some([(value, _)]) if !is_named => Payload::Constant(value.clone()),
                _ => Payload::Value(self.type_of_alternative(alternative, &site.variant(&name, copies))),
            };
            Variant { name, node: alternative.node, payload }
        });
        Shape::Union(Union { variants: variants.collect(), dispatch })
    }

    /// A member that every candidate requires, with values that no two of them share.
    fn dispatch_on_tag(&mut self, rules: &[Vec<RuleId>], candidates: &[usize]) -> Option<Dispatch> {
        let listed: Vec<IndexMap<String, Vec<Value>>> =
            candidates.iter().map(|&index| self.listed_members(&rules[index])).collect();
        listed.first()?.keys().find_map(|name| {
            let (mut arms, mut taken) = (Vec::new(), HashSet::new());
            for (&index, members) in candidates.iter().zip(&listed) {
                let requires =
                    |&rule: &RuleId| matches!(&self.graph[rule], Keyword::Required(names) if names.contains(name));
                let values = members.get(name).filter(|_| rules[index].iter().any(requires))?;
                if !values.iter().all(|value| taken.insert(ByValue(value))) {
                    return None;
                }
                arms.extend(values.iter().map(|value| (value.clone(), index)));
            }
            Some(Dispatch::Tag { name: name.clone(), arms })
        })
    }

    fn may_share_a_value(&mut self, rules: &[Vec<RuleId>], candidates: &[usize], json_type: Kinds) -> bool {
        let mut pairs =
            candidates.iter().enumerate().flat_map(|(at, &a)| candidates[..at].iter().map(move |&b| (a, b)));
        candidates.len() > MAX_COMPARED
            || pairs.any(|(a, b)| {
                !self.is_impossible(&[holding(&rules[a]), holding(&rules[b]), vec![Term::Kinds(json_type)]].concat())
            })
    }
}
