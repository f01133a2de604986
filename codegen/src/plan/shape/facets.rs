//! Facets: the branches of an `anyOf` of open objects that only add members. One struct has fields for them all.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::fields::field;
use super::layout::Member;
use super::parts::{member_count, member_rules};
use crate::plan::context::NameContext;
use crate::plan::logic::Logic;
use crate::plan::model::{Content, Field};
use crate::plan::table::{Table, essential};
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, RuleId};

#[derive(Default)]
pub(super) struct Facets {
    /// The unions that they are the branches of, which stay checks.
    pub unions: Vec<RuleId>,
    /// The subschemas that they have for each member that they add. Those of one member accept the same values.
    members: IndexMap<String, Vec<NodeId>>,
    /// How many of those are declared elsewhere, and referred to.
    copied: usize,
}

/// The facets among an object's `rules`.
pub(super) fn find(logic: &mut Logic, table: &Table, rules: &[RuleId]) -> Facets {
    let mut facets = Facets::default();
    for &rule in rules {
        let Keyword::Any(branches) = &*logic.graph.keyword(rule) else { continue };
        // A branch that the user's options are about keeps its variant.
        let overrides = &table.overrides;
        let is_users = |&branch: &NodeId| {
            overrides.is_custom(overrides.resolve(&logic.graph, branch))
                || overrides.names_variant(branch)
                || overrides.wants_own_type(branch)
        };
        if branches.iter().any(|branch| is_users(branch) || !is_facet(&logic.graph, *branch)) {
            continue;
        }
        // Without room for a copy of their members, the branches are variants, which loses no type.
        let referred: Vec<NodeId> = branches.iter().filter_map(|&branch| logic.graph.forwards_to(branch)).collect();
        let copied = member_count(&logic.graph, &logic.graph.flatten(&referred));
        if !table.may_copy(1, facets.copied + copied) {
            continue;
        }
        let added = added_members(logic, rules, branches);
        if let Some(added) = added.filter(|added| added.keys().all(|name| !facets.members.contains_key(name))) {
            facets.unions.push(rule);
            facets.copied += copied;
            facets.members.extend(added);
        }
    }
    facets
}

fn is_facet(graph: &Graph, branch: NodeId) -> bool {
    graph.flatten(&[branch]).iter().all(|&rule| match &graph[rule] {
        Keyword::Types(kinds) => kinds.meets(Kinds::OBJECT),
        Keyword::Members(members) => members.patterns.is_empty() && graph.is_anything(members.rest),
        other => matches!(other, Keyword::Required(_) | Keyword::DependentRequired(..)),
    })
}

/// What `branches` add to the members of `rules`, unless they add none or are alternatives for one member.
fn added_members(logic: &mut Logic, rules: &[RuleId], branches: &[NodeId]) -> Option<IndexMap<String, Vec<NodeId>>> {
    let (graph, of_branches) = (&logic.graph, logic.graph.flatten(branches));
    let base: Vec<Members> = member_rules(graph, rules).cloned().collect();
    let (base_requires, branches_require) = (required(graph, rules), required(graph, &of_branches));
    let mut declared: IndexMap<String, Vec<NodeId>> = IndexMap::new();
    let mut declaring: IndexMap<String, HashSet<NodeId>> = IndexMap::new();
    for &branch in branches {
        for (name, &node) in member_rules(graph, &graph.flatten(&[branch])).flat_map(|members| &members.named) {
            declared.entry(name.clone()).or_default().push(node);
            declaring.entry(name.clone()).or_default().insert(branch);
        }
    }

    let mut added = IndexMap::new();
    for (name, nodes) in declared {
        let in_base: Vec<NodeId> = base.iter().flat_map(|members| members.schemas(&name)).collect();
        if base_requires.contains(&name) || base.iter().any(|members| members.named.contains_key(&name)) {
            let says_no_more = |&node: &NodeId| {
                logic.graph.is_anything(node) || in_base.iter().any(|&known| logic.implies(known, node))
            };
            nodes.iter().all(says_no_more).then_some(())?;
            continue;
        }
        let is_matched = base.iter().flat_map(|members| &members.patterns).any(|(pattern, _)| pattern.is_match(&name));
        let is_undeclared = !is_matched && in_base.iter().all(|&node| logic.graph.is_anything(node));
        // Branches that share members and require some are kinds of one thing, and not parts of it.
        let is_agreed = declaring[&name].len() == 1
            || branches_require.is_empty()
                && nodes.windows(2).all(|pair| logic.implies(pair[0], pair[1]) && logic.implies(pair[1], pair[0]));
        (is_undeclared && is_agreed).then_some(())?;
        added.insert(name, nodes);
    }
    (!added.is_empty()).then_some(added)
}

fn required(graph: &Graph, rules: &[RuleId]) -> HashSet<String> {
    let lists =
        rules.iter().filter_map(|&rule| if let Keyword::Required(names) = &graph[rule] { Some(names) } else { None });
    lists.flatten().cloned().collect()
}

impl Facets {
    /// An optional field for each member that can have a value.
    pub fn fields(&self, logic: &mut Logic, table: &mut Table, context: &NameContext) -> Vec<Field> {
        table.copy(1, self.copied);
        let fields = self.members.iter().map(|(key, written)| {
            let nodes = essential(logic, &table.overrides, written);
            let member = Member { written: written.clone(), nodes, required: false };
            Field { is_of_facet: true, ..field(logic, table, key, &member, context) }
        });
        fields.filter(|field| field.content != Content::Forbidden).collect()
    }
}
