//! Which branch of a union a value means, when none accepts it.

use serde_json::Value;

use crate::schema::{Graph, Keyword, Kinds, NodeId, equal};

/// How many unions inside one another are looked into.
const MAX_NESTING: usize = 4;

pub(super) enum Meant<'d> {
    /// No branch has its JSON type.
    OtherType,
    /// The branches differ by this member, and none has this value for it.
    OtherTag(&'d str, &'d Value),
    OneOf(Vec<NodeId>),
}

pub(super) fn meant<'d>(graph: &Graph, branches: &[NodeId], value: &'d Value) -> Meant<'d> {
    let mut candidates = branches.to_vec();
    candidates.retain(|&branch| admits(graph, &[branch], value));
    if candidates.is_empty() {
        return Meant::OtherType;
    }
    let Some((name, tag)) = tag(graph, &candidates, value) else { return Meant::OneOf(candidates) };
    let lists = |&branch: &NodeId| listed(graph, branch, name, MAX_NESTING);
    let selected = candidates.iter().filter(|it| lists(it).values.iter().any(|&listed| equal(listed, tag)));
    let mut selected: Vec<NodeId> = selected.copied().collect();
    if selected.is_empty() {
        // A branch that says nothing of the tag is only meant if it has some of the members.
        let size = value.as_object().map_or(0, |members| members.len());
        selected.extend(candidates.iter().filter(|&it| lists(it).is_open && undeclared(graph, *it, value) < size));
    }
    if selected.is_empty() { Meant::OtherTag(name, tag) } else { Meant::OneOf(selected) }
}

/// Whether all of `nodes` allow some value of the JSON type that `value` has. An integer is as good as a fraction.
pub(super) fn admits(graph: &Graph, nodes: &[NodeId], value: &Value) -> bool {
    let kinds_of_value = if value.is_number() { Kinds::NUMBER } else { Kinds::of(value) };
    nodes.iter().all(|&node| graph.kinds(node).meets(kinds_of_value))
}

/// The member of `value` whose listed values tell the most of `branches` apart.
fn tag<'d>(graph: &Graph, branches: &[NodeId], value: &'d Value) -> Option<(&'d str, &'d Value)> {
    let mut best = None;
    for (name, member) in value.as_object()?.iter().filter(|(_, member)| !member.is_null()) {
        let mut lists: Vec<Vec<&Value>> = Vec::new();
        for branch in branches {
            let values = listed(graph, *branch, name, MAX_NESTING).values;
            if !values.is_empty() && !lists.iter().any(|other| other.iter().any(|it| values.contains(it))) {
                lists.push(values);
            }
        }
        let is_scalar = !member.is_object() && !member.is_array();
        if is_scalar && lists.len() > best.map_or(1, |(count, _)| count) {
            best = Some((lists.len(), (name.as_str(), member)));
        }
    }
    best.map(|(_, tag)| tag)
}

/// The values that a schema lists for a member, in any of its branches.
struct Listed<'g> {
    values: Vec<&'g Value>,
    /// Whether some branch lists none.
    is_open: bool,
}

fn listed<'g>(graph: &'g Graph, node: NodeId, name: &str, nesting: usize) -> Listed<'g> {
    let (rules, mut own) = (graph.flatten(&[node]), None::<Vec<&Value>>);
    for &rule in &rules {
        let Keyword::Members(members) = &graph[rule] else { continue };
        for rule in graph.flatten(members.named.get(name).map_or(&[], std::slice::from_ref)) {
            if let Keyword::Values(values) = &graph[rule] {
                own.get_or_insert_with(|| values.iter().collect()).retain(|value| values.contains(value));
            }
        }
    }
    let mut of_unions = rules.iter().filter_map(|&rule| match &graph[rule] {
        Keyword::Any(all) | Keyword::One(all) if nesting > 0 => {
            let objects = all.iter().filter(|&&branch| graph.kinds(branch).meets(Kinds::OBJECT));
            let each = objects.map(|&branch| listed(graph, branch, name, nesting - 1));
            each.reduce(|all, one| Listed {
                values: [all.values, one.values].concat(),
                is_open: all.is_open || one.is_open,
            })
        }
        _ => None,
    });
    match own {
        Some(values) => Listed { values, is_open: false },
        None => of_unions.find(|it| !it.values.is_empty()).unwrap_or(Listed { values: Vec::new(), is_open: true }),
    }
}

/// How many members of `value` neither `node` nor any of its branches declares.
pub(super) fn undeclared(graph: &Graph, node: NodeId, value: &Value) -> usize {
    let rules = graph.in_place_closure(&graph.flatten(&[node]));
    let is_declared = |name: &String| {
        rules.iter().any(|&rule| match &graph[rule] {
            Keyword::Members(members) => {
                members.named.contains_key(name)
                    || !graph.is_anything(members.rest) && graph.kinds(members.rest) != Kinds::NONE
            }
            Keyword::Required(names) => names.contains(name),
            _ => false,
        })
    };
    value.as_object().map_or(0, |members| members.keys().filter(|name| !is_declared(name)).count())
}
