//! An object whose conditions turn on one member: that tag and the members that depend on it become one enum field.

use indexmap::IndexSet;
use serde_json::Value;

use super::fields::{field, field_with, maps};
use super::layout::Member;
use super::split::{Split, Splits};
use super::{Planned, parts};
use crate::plan::context::NameContext;
use crate::plan::logic::Logic;
use crate::plan::model::{Case, CasePayload, Cases, Content, Field, NamePriority, Rest, Shape, Struct};
use crate::plan::overrides::Overrides;
use crate::plan::places::first_written;
use crate::plan::table::Table;
use crate::plan::words;
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, RuleId};

pub(super) fn struct_with_cases(
    logic: &mut Logic,
    table: &mut Table,
    splits: &Splits,
    context: &NameContext,
) -> Planned {
    let mut cases = cases(logic, table, splits, context);
    // Where every case holds one and the same member, the enum is that member and the tag only selects.
    let holds_members = cases.iter().all(|case| matches!(case.payload, CasePayload::Member(_)));
    let enum_key = splits.sole.as_ref().filter(|_| holds_members).unwrap_or(&splits.tag);
    let written = splits.whole.members.get(enum_key).map_or(&[][..], |member| &member.written);
    let inline = first_written(&logic.graph, written).filter(|&node| !logic.graph[node].is_definition);
    // The enum comes before its payloads, which are named after it.
    let mut enum_context = context.member(enum_key);
    let id = table.add_shaped(Shape::Never, &enum_context, inline);
    if table[id].priority == NamePriority::Chosen {
        enum_context = context.named(table[id].name.clone());
    }
    add_payload_structs(&mut logic.graph, table, &mut cases, splits, &enum_context);
    table[id].rules = rules_of_enum(&mut logic.graph, splits);
    table[id].shape = Shape::Cases(Cases { tag: splits.tag.clone(), cases });

    let order: IndexSet<&String> = splits.whole.members.keys().chain([enum_key]).chain(splits.shared.keys()).collect();
    let fields = order.into_iter().filter_map(|key| match splits.shared.get(key) {
        Some(member) => Some(field(logic, table, key, member, context)),
        None => (key == enum_key).then(|| field_with(&logic.graph, &table.overrides, key, written, Content::Cases(id))),
    });
    let fields = fields.collect();
    for split in &splits.cases {
        parts::warn_of_unsplit(logic, &mut table.gaps, &split.rules, &split.layout.checks);
    }
    let rest = maps(logic, table, &splits.cases[0].layout.rest, context);
    (Shape::Struct(Struct { fields, rest }), checks(&mut logic.graph, &splits.cases))
}

/// The cases. Those that need a struct have none yet.
fn cases(logic: &mut Logic, table: &mut Table, splits: &Splits, context: &NameContext) -> Vec<Case> {
    let cases = splits.cases.iter().zip(case_names(&table.overrides, splits)).map(|(split, name)| {
        let context = context.member(&name);
        let fields: Vec<Field> =
            splits.varying(split).map(|(key, member)| field(logic, table, key, member, &context)).collect();
        let payload = match stored(&fields).collect::<Vec<_>>()[..] {
            [&Field { content: Content::Required(only), .. }] => CasePayload::Member(only),
            _ => CasePayload::Unit,
        };
        Case { name, tag: split.value.clone(), fields, payload }
    });
    cases.collect()
}

fn case_names(overrides: &Overrides, splits: &Splits) -> Vec<String> {
    let values: Vec<Value> = splits.cases.iter().map(|split| split.value.as_str().into()).collect();
    let listing =
        || splits.whole.members.get(&splits.tag).into_iter().flat_map(|tag| tag.written.iter().chain(&tag.nodes));
    let chosen = values.iter().map(|value| listing().find_map(|&node| overrides.value_name(node, value))).collect();
    let values = words::without_shared_prefix(&values);
    words::variant_names(&values.iter().map(|value| (value, None)).collect::<Vec<_>>(), chosen)
}

fn stored(fields: &[Field]) -> impl Iterator<Item = &Field> {
    fields.iter().filter(|field| field.content.stored().is_some())
}

/// Gives a struct to each case that stores anything but one required member. Cases that are alike share one.
fn add_payload_structs(
    graph: &mut Graph,
    table: &mut Table,
    cases: &mut [Case],
    splits: &Splits,
    context: &NameContext,
) {
    for (index, split) in splits.cases.iter().enumerate() {
        let fields: Vec<Field> = stored(&cases[index].fields).cloned().collect();
        if fields.is_empty() || !matches!(cases[index].payload, CasePayload::Unit) {
            continue;
        }
        let shape =
            Struct { fields: fields.clone(), rest: vec![Rest { name: String::new(), pattern: None, value: None }] };
        let branch = declaring_branch(graph, splits, split, &fields);
        let id = table.add_shaped(Shape::Struct(shape), &context.variant(&cases[index].name, 1), branch);
        table[id].rules =
            closed_object(graph, fields.iter().filter_map(|field| split.layout.members.get_key_value(&field.key)));
        let is_alike = |case: &&mut Case| {
            stored(&case.fields)
                .map(|field| (&field.key, &field.content))
                .eq(fields.iter().map(|field| (&field.key, &field.content)))
        };
        cases[index..].iter_mut().filter(is_alike).for_each(|case| case.payload = CasePayload::Struct(id));
    }
}

/// The `then`, `else` or branch that sets the `fields` of a case apart, which is where a rename points.
fn declaring_branch(graph: &Graph, splits: &Splits, split: &Split, fields: &[Field]) -> Option<NodeId> {
    let is_added =
        |key: &String, node: &NodeId| splits.whole.members.get(key).is_none_or(|member| !member.written.contains(node));
    split.rules.iter().find_map(|&rule| {
        let (Keyword::Members(members), (node, _)) = (&graph[rule], graph.rules[rule.0].source?) else { return None };
        let adds =
            fields.iter().any(|field| members.named.get(&field.key).is_some_and(|node| is_added(&field.key, node)));
        (adds && !graph[node].is_definition).then_some(node)
    })
}

/// The rules of an object that has just `members`.
fn closed_object<'m>(
    graph: &mut Graph,
    members: impl Iterator<Item = (&'m String, &'m Member)> + Clone,
) -> Vec<RuleId> {
    let named =
        members.clone().map(|(key, member)| (key.clone(), graph.node(Keyword::All(member.nodes.clone())))).collect();
    let required = members.filter(|(_, member)| member.required).map(|(key, _)| key.clone()).collect();
    let members = Members { named, patterns: Vec::new(), rest: NodeId::NOTHING };
    let keywords = [Keyword::Types(Kinds::OBJECT), Keyword::Members(members), Keyword::Required(required)];
    keywords.map(|keyword| graph.rule(keyword)).to_vec()
}

/// What the enum accepts when it is read by itself.
fn rules_of_enum(graph: &mut Graph, splits: &Splits) -> Vec<RuleId> {
    let branches = splits.cases.iter().map(|split| {
        let nodes = vec![graph.node(Keyword::Values(vec![split.value.as_str().into()]))];
        let tag = Member { written: Vec::new(), nodes, required: true };
        let rules = closed_object(graph, [(&splits.tag, &tag)].into_iter().chain(splits.varying(split)));
        graph.node_of(rules)
    });
    [Keyword::Types(Kinds::OBJECT), Keyword::One(branches.collect())].map(|keyword| graph.rule(keyword)).to_vec()
}

/// What the cases leave over: once if they all do, else on the condition of the case.
fn checks(graph: &mut Graph, splits: &[Split]) -> Vec<RuleId> {
    let mut common: Vec<RuleId> = splits.first().map_or(Vec::new(), |split| split.layout.checks.clone());
    common.retain(|rule| splits.iter().all(|split| split.layout.checks.contains(rule)));
    let conditional = splits.iter().filter_map(|split| {
        let rules: Vec<RuleId> = split.layout.checks.iter().copied().filter(|rule| !common.contains(rule)).collect();
        (!rules.is_empty()).then(|| {
            let (condition, then) = (graph.node_of(vec![split.selector]), graph.node_of(rules));
            graph.rule(Keyword::If { condition, then, otherwise: NodeId::ANYTHING })
        })
    });
    common.iter().copied().chain(conditional).collect()
}
