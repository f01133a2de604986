//! Sorts an object's rules by member, before any type is made.

use indexmap::{IndexMap, IndexSet};

use crate::pattern::Pattern;
use crate::plan::logic::Logic;
use crate::plan::overrides::Overrides;
use crate::plan::table::essential;
use crate::schema::{Keyword, Kinds, Members, NodeId, RuleId};
use crate::solve::Term;

/// With more patterns than this, they are taken to overlap without a look at each pair.
const MAX_COMPARED_PATTERNS: usize = 16;

pub(super) struct Layout {
    pub members: IndexMap<String, Member>,
    /// Undeclared members go to the first group whose pattern their name matches. The last has none.
    pub rest: Vec<Group>,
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

/// Undeclared members, and the subschemas of their values.
#[derive(PartialEq)]
pub(super) struct Group {
    pub pattern: Option<Pattern>,
    pub nodes: Vec<NodeId>,
}

pub(super) fn layout(logic: &mut Logic, overrides: &Overrides, rules: &[RuleId]) -> Layout {
    let keywords: Vec<_> = rules.iter().map(|&rule| (rule, logic.graph.keyword(rule))).collect();
    let (mut declaring, mut required, mut checks) = (Vec::new(), IndexSet::new(), Vec::new());
    for (rule, keyword) in &keywords {
        match &**keyword {
            Keyword::Members(members) => declaring.push((*rule, members)),
            Keyword::Required(names) => required.extend(names),
            other if other.applies_to().meets(Kinds::OBJECT) => checks.push(*rule),
            _ => {}
        }
    }
    let graph = &logic.graph;
    checks.retain(|&rule| match graph[rule] {
        Keyword::MinProperties(min) => min > required.len(),
        Keyword::PropertyNames(names) => {
            graph.flatten(&[names]).iter().any(|&rule| graph[rule].applies_to().meets(Kinds::STRING))
        }
        _ => true,
    });
    let all = || declaring.iter().map(|&(_, members)| members);

    let mut named: IndexMap<&String, Vec<NodeId>> = IndexMap::new();
    for (name, &node) in all().flat_map(|members| &members.named) {
        named.entry(name).or_default().push(node);
    }
    for &name in &required {
        named.entry(name).or_default();
    }
    // In a long line of `allOf`s most parts say nothing of most members.
    let general: Vec<&Members> = all().filter(|it| !it.patterns.is_empty() || it.rest != NodeId::ANYTHING).collect();
    let members = named.into_iter().map(|(name, mut written)| {
        // A schema for this very name documents it better than one for a pattern or for the rest.
        if written.is_empty() {
            written.extend(all().flat_map(|members| members.schemas(name)));
        } else {
            let others = general.iter().map(|it| (it.schemas(name), usize::from(it.named.contains_key(name))));
            written.extend(others.flat_map(|(schemas, by_name)| schemas.into_iter().skip(by_name)));
        }
        (
            name.clone(),
            Member { nodes: essential(logic, overrides, &written), written, required: required.contains(name) },
        )
    });
    let members = members.collect();

    let patterns: IndexSet<&Pattern> =
        all().flat_map(|members| &members.patterns).map(|(pattern, _)| pattern).collect();
    let rest = patterns.iter().copied().map(Some).chain([None]).map(|pattern| {
        let schemas: Vec<NodeId> = all().flat_map(|members| schemas_of_group(members, pattern)).collect();
        Group { pattern: pattern.cloned(), nodes: essential(logic, overrides, &schemas) }
    });
    let rest = rest.collect();

    // A member is in one group, so a rule stays a check if it may apply to the members of another.
    let overlap = may_overlap(logic, &patterns);
    for &(rule, members) in declaring.iter().filter(|(_, members)| !members.patterns.is_empty()) {
        if overlap || (members.patterns.len() < patterns.len() && !logic.graph.is_anything(members.rest)) {
            let named = members.named.keys().map(|name| (name.clone(), NodeId::ANYTHING)).collect();
            checks.push(logic.derive(rule, Keyword::Members(Members { named, ..members.clone() })));
        }
    }
    for &(rule, members) in &declaring {
        for (name, &node) in &members.named {
            if logic.graph[node].notes.keeps_rules {
                checks.push(logic.derive(rule, Keyword::Members(Members::only(name, node))));
            }
        }
    }
    Layout { members, rest, checks }
}

/// The subschemas of `members` that are sure to apply to the group of `pattern`.
fn schemas_of_group(members: &Members, pattern: Option<&Pattern>) -> impl Iterator<Item = NodeId> {
    let matching = members.patterns.iter().filter(move |(other, _)| Some(other) == pattern).map(|&(_, node)| node);
    matching.chain((pattern.is_none() || members.patterns.is_empty()).then_some(members.rest))
}

fn may_overlap(logic: &mut Logic, patterns: &IndexSet<&Pattern>) -> bool {
    let rules: Vec<RuleId> =
        patterns.iter().map(|&pattern| logic.graph.rule(Keyword::Pattern(pattern.clone()))).collect();
    let mut pairs = rules.iter().enumerate().flat_map(|(index, &a)| rules[..index].iter().map(move |&b| [a, b]));
    rules.len() > MAX_COMPARED_PATTERNS || pairs.any(|pair| !logic.is_impossible(&pair, &[Term::Kinds(Kinds::STRING)]))
}
