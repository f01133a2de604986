//! Structs and maps.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Content, Field, NameContext, Planned, Planner, Rest, Shape, Struct, TypeId, words};
use crate::pattern::Pattern;
use crate::schema::{Keyword, Kinds, Members, NodeId, RuleId};
use crate::solve::Term;

/// With more patterns than this, they are taken to overlap without a look at each pair.
const MAX_COMPARED_PATTERNS: usize = 16;

/// An object's rules sorted by member, before any type is made.
pub(super) struct Layout {
    pub members: IndexMap<String, Member>,
    /// The subschemas of undeclared members, by the first pattern that their name matches. The last has none.
    pub rest: Vec<(Option<Pattern>, Vec<NodeId>)>,
    pub checks: Vec<RuleId>,
}

#[derive(Clone)]
pub(super) struct Member {
    /// Every subschema that applies, as written.
    pub written: Vec<NodeId>,
    /// Those of them that matter.
    pub nodes: Vec<NodeId>,
    pub required: bool,
}

impl Planner<'_> {
    pub(super) fn object(&mut self, id: TypeId, rules: &[RuleId], site: &NameContext) -> Planned {
        let mut oversized = None;
        if let Some(tag) = self.tag(rules, &mut oversized)
            && let Some(planned) = self.struct_with_cases(id, tag, rules, site)
        {
            return planned;
        }
        if let Some(union) =
            self.union_that_shapes(rules, Kinds::OBJECT, site).or_else(|| self.union_of_conditions(rules, site))
        {
            return (union, Vec::new());
        }
        let Layout { members, rest, mut checks } = self.layout(rules);
        if let Some(tag) = oversized {
            self.note_oversized(tag, rules);
        }
        self.note_unsplit(rules, &checks);
        let mut rest = self.rest(rest, site);
        if members.is_empty() {
            match rest.as_mut_slice() {
                [Rest { value: Some(value), .. }] => return (Shape::Map(*value), checks),
                [Rest { value: Some(value), pattern: Some(pattern), .. }, Rest { value: None, .. }] => {
                    let keys = Members {
                        named: IndexMap::new(),
                        patterns: vec![(pattern.clone(), NodeId::ANYTHING)],
                        rest: NodeId::NOTHING,
                    };
                    checks.push(self.graph.rule(Keyword::Members(keys)));
                    return (Shape::Map(*value), checks);
                }
                _ => {}
            }
        }
        let fields = members.iter().map(|(key, member)| self.field(key, member, &site.member(key))).collect();
        (Shape::Struct(self.named_struct(fields, rest)), checks)
    }

    pub(super) fn layout(&mut self, rules: &[RuleId]) -> Layout {
        let keywords: Vec<_> = rules.iter().map(|&rule| (rule, self.graph.keyword(rule))).collect();
        let (mut declaring, mut required, mut checks) = (Vec::new(), IndexSet::new(), Vec::new());
        for (rule, keyword) in &keywords {
            match &**keyword {
                Keyword::Members(members) => declaring.push((*rule, members)),
                Keyword::Required(names) => required.extend(names),
                other if other.applies_to().meets(Kinds::OBJECT) => checks.push(*rule),
                _ => {}
            }
        }
        checks.retain(|&rule| match self.graph[rule] {
            Keyword::MinProperties(min) => min > required.len(),
            Keyword::PropertyNames(names) => {
                !self.graph.flatten(&[names]).iter().all(|&rule| !self.graph[rule].applies_to().meets(Kinds::STRING))
            }
            _ => true,
        });

        let names: IndexSet<&String> =
            declaring.iter().flat_map(|(_, members)| members.named.keys()).chain(required.iter().copied()).collect();
        let members = names.into_iter().map(|name| {
            let mut written: Vec<NodeId> = declaring.iter().flat_map(|(_, members)| members.schemas(name)).collect();
            // A schema for this very name documents it better than one for a pattern or for the rest.
            written.sort_by_key(|node| !declaring.iter().any(|(_, members)| members.named.get(name) == Some(node)));
            (name.clone(), Member { nodes: self.essential(&written), written, required: required.contains(name) })
        });
        let members = members.collect();

        let patterns: IndexSet<&Pattern> =
            declaring.iter().flat_map(|(_, members)| &members.patterns).map(|(pattern, _)| pattern).collect();
        let mut rest = Vec::new();
        for &pattern in &patterns {
            let schemas = declaring.iter().flat_map(|(_, members)| {
                let own = members.patterns.iter().filter(|(own, _)| own == pattern).map(|&(_, node)| node);
                own.chain(members.patterns.is_empty().then_some(members.rest))
            });
            rest.push((Some(pattern.clone()), self.essential(&schemas.collect::<Vec<_>>())));
        }
        rest.push((None, self.essential(&declaring.iter().map(|(_, members)| members.rest).collect::<Vec<_>>())));

        let overlap = self.may_overlap(&patterns);
        for &(rule, members) in declaring.iter().filter(|(_, members)| !members.patterns.is_empty()) {
            if overlap || (members.patterns.len() < patterns.len() && !self.graph.is_anything(members.rest)) {
                let named = members.named.keys().map(|name| (name.clone(), NodeId::ANYTHING)).collect();
                checks.push(self.derive(rule, Keyword::Members(Members { named, ..members.clone() })));
            }
        }
        Layout { members, rest, checks }
    }

    fn may_overlap(&mut self, patterns: &IndexSet<&Pattern>) -> bool {
        let terms: Vec<Term> =
            patterns.iter().map(|&pattern| Term::Holds(self.graph.rule(Keyword::Pattern(pattern.clone())))).collect();
        let mut pairs = terms.iter().enumerate().flat_map(|(index, a)| {
            terms[..index].iter().map(move |b| [a.clone(), b.clone(), Term::Kinds(Kinds::STRING)])
        });
        terms.len() > MAX_COMPARED_PATTERNS || pairs.any(|pair| !self.is_impossible(&pair))
    }

    pub(super) fn rest(&mut self, groups: Vec<(Option<Pattern>, Vec<NodeId>)>, site: &NameContext) -> Vec<Rest> {
        let rest = groups.into_iter().map(|(pattern, nodes)| {
            let name =
                pattern.as_ref().map_or_else(|| "extra".to_owned(), |pattern| words::pattern_field(pattern.source()));
            let chosen = self
                .documenting(&nodes)
                .filter(|&node| !self.graph[node].is_definition)
                .and_then(|node| self.overrides.field_name(node));
            let is_refused = self.kinds(&self.graph.flatten(&nodes)) == Kinds::NONE;
            let value = (!is_refused).then(|| self.type_of(&nodes, &site.variant("value", 1)));
            Rest { name: chosen.unwrap_or(name), pattern, value }
        });
        rest.collect()
    }

    /// The first of `nodes` that is written in a file.
    pub(super) fn documenting(&self, nodes: &[NodeId]) -> Option<NodeId> {
        nodes.iter().copied().find(|&node| self.graph[node].origin.is_some())
    }

    /// A field that has no name yet.
    pub(super) fn field(&mut self, key: &str, member: &Member, site: &NameContext) -> Field {
        let node = self.documenting(&member.written);
        let rules = self.graph.flatten(&member.nodes);
        let rules = self.simplify(&rules);
        let is_custom = member.nodes.iter().any(|&node| self.overrides.custom(node).is_some());
        let content = match self.listed_values(&rules).as_deref().filter(|_| !is_custom) {
            Some([]) if !member.required => Content::Forbidden,
            Some([(value, _)]) if member.required => Content::Constant(value.clone()),
            _ if member.required => Content::Required(self.type_of(&member.nodes, site)),
            _ => Content::Optional(self.type_of(&member.nodes, site), self.default_of(member)),
        };
        let name = member.written.iter().find_map(|&node| self.overrides.field_name(node)).unwrap_or_default();
        Field { key: key.to_owned(), name, node, content }
    }

    fn default_of(&self, member: &Member) -> Option<Value> {
        /// An integer type refuses a float of this size, valid or not.
        fn is_held(value: &Value) -> bool {
            match value {
                Value::Number(number) => !number.is_f64() || number.as_f64().is_some_and(|float| float.abs() < 9e15),
                Value::Array(items) => items.iter().all(is_held),
                Value::Object(members) => members.values().all(is_held),
                _ => true,
            }
        }
        let chains = member
            .written
            .iter()
            .flat_map(|&node| std::iter::successors(Some(node), |&node| self.graph.forwards_to(node)));
        let default = chains.filter_map(|node| self.graph[node].notes.default.as_ref()).next()?;
        (is_held(default) && member.written.iter().all(|&node| self.graph.accepts(node, default)))
            .then(|| default.clone())
    }

    /// Gives each field and map a name of its own. A field with a name has had it chosen by the user.
    pub(super) fn named_struct(&self, mut fields: Vec<Field>, mut rest: Vec<Rest>) -> Struct {
        let mut taken: HashSet<String> = fields.iter().map(|field| field.name.clone()).collect();
        // A pattern that is appended renames none before it.
        let (others, patterned): (Vec<_>, Vec<_>) = rest.iter_mut().partition(|map| map.pattern.is_none());
        for map in others.into_iter().chain(patterned).filter(|map| map.value.is_some()) {
            map.name = words::claim(&mut taken, [map.name.clone()], "_");
        }
        let reserved: Vec<&str> = rest.iter().filter(|map| map.value.is_some()).map(|map| map.name.as_str()).collect();
        let keys: Vec<&str> = fields.iter().map(|field| field.key.as_str()).collect();
        let chosen = fields.iter().map(|field| Some(field.name.clone()).filter(|name| !name.is_empty())).collect();
        let names = words::field_names(&keys, chosen, &reserved);
        fields.iter_mut().zip(names).for_each(|(field, name)| field.name = name);
        Struct { fields, rest }
    }

    /// A definition whose members `node` only narrows is that definition's type with a check, not a copy of it.
    pub(super) fn refinement(&mut self, node: NodeId, site: &NameContext) -> Option<Planned> {
        let parts = self.graph[node]
            .rules
            .iter()
            .filter_map(|&rule| if let Keyword::All(parts) = &self.graph[rule] { Some(parts) } else { None });
        let base = parts.flatten().map(|&part| self.resolve(part)).find(|&part| self.has_own_type(part))?;
        let inherited = self.graph.flatten(&[base]);
        let mut checks = self.graph.flatten(&[node]);
        checks.retain(|rule| !inherited.contains(rule));
        if self.overrides.custom(base).is_none() {
            let kinds = self.kinds(&inherited);
            checks.retain(|&rule| self.graph[rule].applies_to().meets(kinds));
            let declared = self.typed_members(&inherited);
            let is_scalar = |rule: &RuleId| self.graph[*rule].subschemas().is_empty();
            let only_narrows = |&rule: &RuleId| match &self.graph[rule] {
                Keyword::Members(Members { named, patterns, rest: NodeId::ANYTHING }) if patterns.is_empty() => named
                    .iter()
                    .all(|(name, &node)| declared.contains(name) && self.graph.flatten(&[node]).iter().all(is_scalar)),
                _ => false,
            };
            let may_wrap = kinds == Kinds::OBJECT && !self.graph[node].is_definition && !self.is_branch(node);
            if !(checks.is_empty() || may_wrap && checks.iter().all(only_narrows)) {
                return None;
            }
        }
        Some((Shape::Refined(self.type_of(&[base], site)), checks))
    }

    /// The members to which `rules` give a type, or which they forbid.
    pub(super) fn typed_members(&mut self, rules: &[RuleId]) -> HashSet<String> {
        let mut typed = HashSet::new();
        for &rule in rules {
            if let Keyword::Members(members) = &*self.graph.keyword(rule) {
                let named = members.named.iter().filter(|&(_, &node)| {
                    self.kinds(&self.graph.flatten(&[node])) != Kinds::ALL || self.has_parts(node)
                });
                typed.extend(named.map(|(name, _)| name.clone()));
            }
        }
        typed
    }

    pub(super) fn has_parts(&self, node: NodeId) -> bool {
        self.graph.flatten(&[node]).iter().any(|&rule| !self.graph[rule].subschemas().is_empty())
    }
}
