//! Which values of the tag select each schema that extends a parent, and which are left to the parent itself.

use serde_json::Value;

use super::survey::{Discriminator, Survey, listed_tags, values_of};
use super::{KEYWORD, Selected};
use crate::load::catalog::Catalog;
use crate::load::link::allowed::{Allowances, Allowed, Values};
use crate::load::link::parts::{is_flagged, items, parts, required, target};
use crate::schema::{Kinds, Origin};

pub(super) struct Family {
    pub holder: Origin,
    pub tag: String,
    /// Each with its values.
    pub children: Vec<(Origin, Values)>,
    /// What `defaultMapping` names, unless that is the parent. It judges an object that has no tag.
    pub default: Option<(Origin, Selected)>,
    /// What selects the parent, which also judges an object that has no tag. `None` if no object is left to it.
    pub own: Option<Selected>,
    /// The kinds of value other than objects that the parent allows.
    pub other_kinds: Kinds,
}

/// A child, or the parent.
struct Member<'s> {
    schema: &'s Origin,
    /// The values that a mapping or a name gives it.
    named: Values,
    listed: Option<Values>,
}

/// `None` if no child can be selected.
pub(super) fn select(
    catalog: &mut Catalog<'_>,
    survey: &Survey,
    allowances: &mut Allowances,
    discriminator: &Discriminator,
) -> Option<Family> {
    let Discriminator { holder, tag, .. } = discriminator;
    if discriminator.children.is_empty() {
        return None;
    }
    let of_holder = allowances.of_member(catalog, holder, tag);
    let mut member = |schema| {
        let allowed = allowances.of_member(catalog, schema, tag).and(&of_holder);
        let named = values_of(&keys(catalog, survey, discriminator, schema), &allowed);
        Member { schema, named, listed: listed_tags(&allowed) }
    };
    let (parent, members) = (member(holder), Vec::from_iter(discriminator.children.iter().map(member)));
    let mut children = share_out(survey, &parent, &members);
    if children.is_empty() {
        let message = "no value that the tag may have names a child, so this discriminator selects none";
        catalog.remark(holder.child(KEYWORD), message);
        return None;
    }

    let is_covered = |member: &Member<'_>| {
        children.iter().any(|(child, _)| child == member.schema || survey.lineage.extends(member.schema, child))
    };
    let is_complete = members.iter().all(|member| !member.named.is_empty() || is_covered(member));
    let default = discriminator.default.clone().filter(|default| default != holder);
    children.retain(|(child, _)| Some(child) != default.as_ref());
    let taken: Values = children.iter().flat_map(|(_, values)| values).cloned().collect();
    let default = default.map(|schema| (schema, Selected::Unless(taken.union(&parent.named).cloned().collect())));
    let own = match (&discriminator.default, &default) {
        (_, Some(_)) if parent.named.is_empty() => None,
        (_, Some(_)) => Some(Selected::By(parent.named)),
        (Some(_), None) => Some(Selected::Unless(taken)),
        (None, None) => match left_over(parent, &of_holder, taken, is_complete) {
            Selected::By(values) if values.is_empty() && needs_tag(catalog, holder, tag) => None,
            own => Some(own),
        },
    };
    let other_kinds = allowances.of_value(catalog, holder).kinds.without(Kinds::OBJECT);
    Some(Family { holder: holder.clone(), tag: tag.clone(), children, default, own, other_kinds })
}

/// All that names `schema`. If it selects among branches by the same tag, that is all that names one of them too.
fn keys(catalog: &mut Catalog<'_>, survey: &Survey, discriminator: &Discriminator, schema: &Origin) -> Vec<String> {
    let mut keys = survey.mapped_keys(discriminator, schema);
    keys.extend(survey.own_keys(catalog, discriminator, schema));
    let own = survey.discriminators.get(schema).filter(|it| it.tag == discriminator.tag && !it.is_circular);
    if let Some(own) = own {
        let branches: Vec<Origin> = own.list.iter().flat_map(|list| items(catalog, list)).collect();
        for branch in branches {
            let Some(branch) = target(catalog, &branch) else { continue };
            keys.extend(survey.mapped_keys(own, &branch));
            keys.extend(survey.own_keys(catalog, own, &branch));
        }
    }
    keys
}

/// The children that have values, with those. A value that nothing names goes to the last in a line to list it anew.
fn share_out(survey: &Survey, parent: &Member<'_>, members: &[Member<'_>]) -> Vec<(Origin, Values)> {
    let extends = |member: &Member<'_>, other: &Member<'_>| survey.lineage.extends(member.schema, other.schema);
    let count = |member: &Member<'_>| member.listed.as_ref().map(Values::len);
    // A child lists no more than its ancestors do, so one that lists as many has only inherited them.
    let narrows = |member: &Member<'_>| {
        count(member).is_some()
            && count(member) != count(parent)
            && !members.iter().any(|other| count(other) == count(member) && extends(member, other))
    };
    let narrowing: Vec<&Member<'_>> = members.iter().filter(|member| narrows(member)).collect();
    let named: Values = members.iter().chain([parent]).flat_map(|member| &member.named).cloned().collect();

    let mut children = Vec::new();
    for member in members {
        let mut values = member.named.clone();
        if narrowing.iter().any(|it| it.schema == member.schema) {
            let mut listed = member.listed.clone().unwrap_or_default();
            for below in narrowing.iter().filter(|other| extends(other, member)) {
                listed.retain(|value| below.listed.as_ref().is_none_or(|it| !it.contains(value)));
            }
            values.extend(listed.difference(&named).cloned());
            if values.is_empty() {
                // A sibling is named by all its values, so the two share them.
                let is_below = |value: &Value| members.iter().any(|it| it.named.contains(value) && extends(it, member));
                values.extend(listed.into_iter().filter(|value| !is_below(value)));
            }
        }
        if !values.is_empty() {
            children.push((member.schema.clone(), values));
        }
    }
    children
}

/// What selects the parent once its children have `taken` theirs. `is_complete` is whether each child has a value.
fn left_over(parent: Member<'_>, allowed: &Allowed, taken: Values, is_complete: bool) -> Selected {
    let mut values = match parent.listed {
        Some(listed) => listed,
        // An integer, say, may be meant for a child that no mapping names.
        None if !is_complete => return Selected::Unless(taken),
        None => parent.named,
    };
    values.retain(|value| !taken.contains(value));
    if allowed.is_nullable() {
        values.insert(Value::Null);
    }
    Selected::By(values)
}

/// Whether the schema at `origin` requires `tag` in both directions.
fn needs_tag(catalog: &mut Catalog<'_>, origin: &Origin, tag: &str) -> bool {
    let all = parts(catalog, origin);
    required(catalog, &all).contains(tag)
        && !["readOnly", "writeOnly"].iter().any(|flag| is_flagged(catalog, &all, tag, flag))
}
