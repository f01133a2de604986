//! Lays an object out once for each value of its tag, and sees which members differ.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::layout::{Layout, Member, layout};
use super::parts::{member_count, typed_members};
use super::tag::Tag;
use super::tag_index::TagIndex;
use super::union::MAX_COPIES;
use crate::plan::limits::{MAX_CASE_MEMBERS, WIDE};
use crate::plan::logic::Logic;
use crate::plan::overrides::Overrides;
use crate::plan::table::Table;
use crate::schema::{Keyword, Kinds, Members, RuleId};

pub(super) struct Splits {
    pub tag: String,
    /// The layout with the tag's value left open.
    pub whole: Layout,
    /// At least two, which agree on the undeclared members.
    pub cases: Vec<Split>,
    /// The members that are the same in every case.
    pub shared: IndexMap<String, Member>,
    /// The only member that is not, if every case requires it.
    pub sole: Option<String>,
}

/// The object when its tag has one value.
pub(super) struct Split {
    pub value: String,
    /// The rule that the tag has that value.
    pub selector: RuleId,
    pub rules: Vec<RuleId>,
    /// Without the tag.
    pub layout: Layout,
}

impl Splits {
    /// The members of `case` that depend on the tag.
    pub fn varying<'s>(&'s self, case: &'s Split) -> impl Iterator<Item = (&'s String, &'s Member)> + Clone {
        case.layout.members.iter().filter(|&(key, _)| !self.shared.contains_key(key))
    }
}

/// The splits, if a struct with one enum field for them reads better than a plain struct or a plain enum.
pub(super) fn by_tag(logic: &mut Logic, table: &Table, tag: Tag, rules: &[RuleId]) -> Option<Splits> {
    let (overrides, members) = (&table.overrides, member_count(&logic.graph, rules));
    if members > WIDE && members.saturating_mul(tag.values.len()) > MAX_CASE_MEMBERS {
        return None;
    }
    let whole = layout(logic, overrides, rules);
    // An object with only the tag reads better as an enum of structs, which conditions give only up to a limit.
    let has_only_the_tag = whole.members.keys().all(|key| *key == tag.name);
    if has_only_the_tag && !rules.iter().any(|&rule| matches!(logic.graph[rule], Keyword::If { .. })) {
        return None;
    }
    let tagged = [Keyword::Types(Kinds::OBJECT), Keyword::Required(vec![tag.name.clone()])];
    let tagged = [rules, &tagged.map(|keyword| logic.graph.rule(keyword))].concat();
    let index = TagIndex::new(logic, &tag.name, &tagged);
    let cases = tag.values.into_iter().filter_map(|value| {
        let relevant = index.rules_for(logic, &value);
        with_value(logic, overrides, &relevant, &tag.name, value)
    });
    let cases: Vec<Split> = cases.collect();
    let [first, _, ..] = cases.as_slice() else { return None };
    if has_only_the_tag && cases.len() < MAX_COPIES {
        return None;
    }

    let in_each = |key: &String| cases.iter().map(|case| case.layout.members.get(key)).collect::<Vec<_>>();
    let mut shared = first.layout.members.clone();
    shared.retain(|key, member| {
        let is_alike = |other: &Member| other.required == member.required && other.nodes == member.nodes;
        in_each(key).into_iter().all(|other| other.is_some_and(is_alike))
    });
    let varying: IndexSet<&String> =
        cases.iter().flat_map(|case| case.layout.members.keys()).filter(|&key| !shared.contains_key(key)).collect();
    if varying.is_empty() || cases.iter().any(|case| case.layout.rest != first.layout.rest) {
        return None;
    }

    // A member that has its type already, and stays optional in some case, reads better as a plain field.
    let typed = typed_members(logic, rules);
    let is_optional = |member: &Member| !member.required && logic.kinds_of(&member.nodes) != Kinds::NONE;
    if varying.iter().all(|key| typed.contains(key))
        && varying.iter().any(|key| in_each(key).into_iter().flatten().any(is_optional))
    {
        return None;
    }
    let is_always_required =
        |key: &String| in_each(key).into_iter().all(|member| member.is_some_and(|member| member.required));
    let sole = varying.first().copied().filter(|key| varying.len() == 1 && is_always_required(key)).cloned();
    Some(Splits { tag: tag.name, whole, cases, shared, sole })
}

/// The object whose `tag` is `value`, unless `rules` plainly allow none.
fn with_value(logic: &mut Logic, overrides: &Overrides, rules: &[RuleId], tag: &str, value: String) -> Option<Split> {
    let json = Value::from(value.as_str());
    let constant = logic.graph.node(Keyword::Values(vec![json.clone()]));
    let selector = logic.graph.rule(Keyword::Members(Members::only(tag, constant)));
    let rules = logic.simplify(&[rules, &[selector]].concat());
    let mut layout = layout(logic, overrides, &rules);
    let tag_schemas = layout.members.shift_remove(tag).map_or(Vec::new(), |member| member.written);
    let is_possible =
        logic.kinds(&rules) != Kinds::NONE && tag_schemas.iter().all(|&node| logic.graph.accepts(node, &json));
    is_possible.then_some(Split { value, selector, rules, layout })
}
