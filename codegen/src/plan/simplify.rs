//! Settles the branches and conditions that a set of rules already decides.

use std::collections::HashSet;

use serde_json::Value;

use super::{Planner, holding, with};
use crate::schema::{ByValue, EvaluatedSet, Graph, Keyword, Kinds, NodeId, RuleId, spellings};
use crate::solve::Term;

/// A value that rules allow, and the subschema that lists it.
pub(super) type Listed = (Value, Option<NodeId>);

impl Planner<'_> {
    /// Rules that accept the same values as `rules`, with as little logic as can be shown to be needed.
    pub(super) fn simplify(&mut self, rules: &[RuleId]) -> Vec<RuleId> {
        if !rules.iter().any(|&rule| may_change(&self.graph[rule])) {
            return rules.to_vec();
        }
        if let Some(known) = self.simplified.get(rules) {
            return known.clone();
        }
        let mut current = rules.to_vec();
        // Every rule that is known to hold, even if it has since been replaced by simpler ones.
        let mut known: HashSet<RuleId> = rules.iter().copied().collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let facts = self.facts(&current);
            let mut next = Vec::new();
            for rule in current {
                match may_change(&self.graph[rule]).then(|| self.reduce(rule, &facts, &known)).flatten() {
                    Some(simpler) => {
                        changed = true;
                        next.extend(simpler.into_iter().filter(|&rule| known.insert(rule)));
                    }
                    None => next.push(rule),
                }
            }
            current = next;
        }
        self.simplified.insert(rules.to_vec(), current.clone());
        current
    }

    /// The rules that need no case analysis and that are never rewritten, which keeps each question cheap.
    pub(super) fn facts(&self, rules: &[RuleId]) -> Vec<Term> {
        holding(&rules.iter().copied().filter(|&rule| !may_change(&self.graph[rule])).collect::<Vec<_>>())
    }

    /// Whether every value that meets `facts` passes `node`, or none does, if either is so.
    fn decide(&mut self, node: NodeId, facts: &[Term], known: &HashSet<RuleId>) -> Option<bool> {
        if self.graph.flatten(&[node]).iter().all(|rule| known.contains(rule)) {
            Some(true)
        } else if self.is_impossible(&with(facts, [Term::Is(node)])) {
            Some(false)
        } else {
            self.is_impossible(&with(facts, [Term::IsNot(node)])).then_some(true)
        }
    }

    pub(super) fn derive(&mut self, from: RuleId, keyword: Keyword) -> RuleId {
        let rule = self.graph.rule(keyword);
        self.derived_from.entry(rule).or_insert(from);
        rule
    }

    fn reduce(&mut self, rule: RuleId, facts: &[Term], known: &HashSet<RuleId>) -> Option<Vec<RuleId>> {
        let keyword = self.graph.keyword(rule);
        let node = match &*keyword {
            Keyword::All(nodes) => return Some(self.graph.flatten(nodes)),
            Keyword::Any(branches) | Keyword::One(branches) => {
                let verdicts: Vec<_> =
                    branches.iter().map(|&branch| (branch, self.decide(branch, facts, known))).collect();
                let open: Vec<NodeId> =
                    verdicts.iter().filter(|(_, verdict)| verdict.is_none()).map(|&(branch, _)| branch).collect();
                let passing = verdicts.iter().filter(|(_, verdict)| *verdict == Some(true)).count();
                let exclusive = matches!(*keyword, Keyword::One(_));
                match (passing, open.as_slice()) {
                    (1.., _) if !exclusive => NodeId::ANYTHING,
                    (1, _) => {
                        return Some(open.into_iter().map(|other| self.derive(rule, Keyword::Not(other))).collect());
                    }
                    (2.., _) | (0, []) => NodeId::NOTHING,
                    (0, &[only]) => only,
                    _ if open.len() == branches.len() => return None,
                    _ => {
                        return Some(vec![
                            self.derive(rule, if exclusive { Keyword::One(open) } else { Keyword::Any(open) }),
                        ]);
                    }
                }
            }
            &Keyword::Not(inner) => match self.decide(inner, facts, known) {
                Some(true) => NodeId::NOTHING,
                Some(false) => NodeId::ANYTHING,
                None => {
                    let &[only] = self.graph.flatten(&[inner]).as_slice() else { return None };
                    match self.graph[only] {
                        Keyword::Types(kinds) => {
                            return Some(vec![self.derive(rule, Keyword::Types(Kinds::ALL.without(kinds)))]);
                        }
                        Keyword::Not(twice) => twice,
                        _ => return None,
                    }
                }
            },
            &Keyword::If { then, otherwise, .. } if self.graph.flatten(&[then, otherwise]).is_empty() => {
                NodeId::ANYTHING
            }
            &Keyword::If { condition, then, otherwise } => {
                if self.decide(condition, facts, known)? {
                    then
                } else {
                    otherwise
                }
            }
            Keyword::DependentSchema(trigger, inner) => {
                if self.decide_presence(trigger, facts)? {
                    *inner
                } else {
                    NodeId::ANYTHING
                }
            }
            Keyword::DependentRequired(trigger, names) => {
                let is_present = self.decide_presence(trigger, facts)?;
                return Some(
                    is_present.then(|| self.derive(rule, Keyword::Required(names.clone()))).into_iter().collect(),
                );
            }
            Keyword::UnevaluatedProperties { covers, rest } | Keyword::UnevaluatedItems { covers, rest } => {
                let for_items = matches!(*keyword, Keyword::UnevaluatedItems { .. });
                let is_free = self.graph.is_anything(*rest);
                let mut decide = |cover: &EvaluatedSet| self.decide(cover.guard, facts, known);
                if is_free || covers.iter().any(|cover| cover.everything && decide(cover) == Some(true)) {
                    return Some(Vec::new());
                }
                // One open guard keeps the rule. Asking on would be quadratic over the variants of a wide union.
                let mut active = Vec::new();
                for cover in covers {
                    active.extend(decide(cover)?.then_some(cover));
                }
                return Some(vec![self.derive(rule, EvaluatedSet::plain_form(&active, *rest, for_items)?)]);
            }
            _ => return None,
        };
        Some(self.graph.flatten(&[node]))
    }

    fn decide_presence(&mut self, name: &str, facts: &[Term]) -> Option<bool> {
        if self.is_impossible(&with(facts, [Term::Has(name.into())])) {
            return Some(false);
        }
        self.is_impossible(&with(facts, [Term::Lacks(name.into())])).then_some(true)
    }

    /// The kinds of value that `rules` may allow, judged by `type`, `enum` and the branches of unions.
    pub(super) fn kinds(&mut self, rules: &[RuleId]) -> Kinds {
        rules.iter().fold(Kinds::ALL, |kinds, &rule| kinds.and(self.kinds_of_rule(rule)))
    }

    fn kinds_of_rule(&mut self, rule: RuleId) -> Kinds {
        match &*self.graph.keyword(rule) {
            Keyword::Types(kinds) => *kinds,
            Keyword::Values(values) => values.iter().map(|value| Kinds::of(value)).fold(Kinds::NONE, |kinds, kind| {
                kinds | if kind.meets(Kinds::INTEGER) { Kinds::INTEGER } else { kind }
            }),
            Keyword::Any(branches) | Keyword::One(branches) => {
                if let Some(&kinds) = self.union_kinds.get(&rule) {
                    return kinds;
                }
                let kinds = branches
                    .iter()
                    .fold(Kinds::NONE, |kinds, &branch| kinds | self.kinds(&self.graph.flatten(&[branch])));
                self.union_kinds.insert(rule, kinds);
                kinds
            }
            _ => Kinds::ALL,
        }
    }

    /// All the values that `rules` allow, if they are listed and it does not matter how a number is spelled.
    pub(super) fn listed_values(&mut self, rules: &[RuleId]) -> Option<Vec<Listed>> {
        let mut values: Vec<Listed> = Vec::new();
        let (source, candidates) = self.candidates(rules, &mut 2_000)?;
        let spelling_matters = self.graph.has_draft4_integer && reaches_draft4_integer(self.graph, rules);
        let mut seen = HashSet::new();
        for (value, node) in &candidates {
            let accepts =
                |value: &Value| rules.iter().all(|&rule| Some(rule) == source || self.graph.holds(rule, value));
            let verdict = accepts(value);
            if spelling_matters && spellings(value)?.iter().any(|spelling| accepts(spelling) != verdict) {
                return None;
            }
            if seen.insert(ByValue(value)) && verdict {
                values.push((value.clone(), *node));
            }
        }
        Some(values)
    }

    /// Values that include all that `rules` allow, and the `enum` that they are all from, if there is one.
    fn candidates(&mut self, rules: &[RuleId], fuel: &mut usize) -> Option<(Option<RuleId>, Vec<Listed>)> {
        *fuel = fuel.checked_sub(1)?;
        for &rule in rules {
            if let Keyword::Values(values) = &self.graph[rule] {
                let node = self.graph.rules[rule.0].source.map(|(node, _)| node);
                return Some((Some(rule), values.iter().map(|value| (value.clone(), node)).collect()));
            }
        }
        let kinds = self.kinds(rules);
        if kinds.within(Kinds::NULL | Kinds::BOOLEAN)
            && !rules.iter().any(|&rule| matches!(self.graph[rule], Keyword::Any(_) | Keyword::One(_)))
        {
            return Some((None, [Value::Null, false.into(), true.into()].map(|value| (value, None)).to_vec()));
        }
        let from_union = rules.iter().find_map(|&rule| {
            let (Keyword::Any(branches) | Keyword::One(branches)) = &*self.graph.keyword(rule) else { return None };
            let listed = branches.iter().map(|&branch| Some(self.candidates(&self.graph.flatten(&[branch]), fuel)?.1));
            Some(listed.collect::<Option<Vec<_>>>()?.concat())
        });
        Some((None, from_union?))
    }
}

fn may_change(keyword: &Keyword) -> bool {
    use Keyword::{DependentRequired, UnevaluatedItems, UnevaluatedProperties};
    keyword.is_logic()
        || matches!(keyword, DependentRequired(..) | UnevaluatedItems { .. } | UnevaluatedProperties { .. })
}

/// Whether `rules`, or those of any subschema under them, can tell `1` from `1.0`.
fn reaches_draft4_integer(graph: &Graph, rules: &[RuleId]) -> bool {
    let subschemas = graph.count_uses(rules.iter().copied(), |_| false);
    rules.iter().chain(subschemas.keys().flat_map(|&node| &graph[node].rules)).any(|&rule| {
        matches!(graph[rule], Keyword::Types(kinds) if kinds.meets(Kinds::PLAIN_INTEGER) != kinds.meets(Kinds::WHOLE_FLOAT))
    })
}
