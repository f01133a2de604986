//! Which values of the tag select each branch of a `oneOf` or `anyOf`.
//!
//! A branch may be a union itself, so the values are shared out among leaves: the schemas that a document ends up in.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Selected;
use super::survey::{Discriminator, Survey, listed_tags, values_of};
use crate::load::catalog::Catalog;
use crate::load::link::allowed::{Allowances, Allowed, Values};
use crate::load::link::parts::{inline_parts, items, parts, required, target, unaliased, unions};
use crate::schema::Origin;

pub(super) struct Selection {
    pub holder: Origin,
    pub tag: String,
    pub list: Origin,
    pub is_circular: bool,
    pub branches: Vec<Branch>,
}

pub(super) struct Branch {
    pub origin: Origin,
    /// That of the schema which it refers to.
    pub name: Option<String>,
    /// `None` if its own keywords allow no other values.
    pub selected: Option<Selected>,
    /// Whether an object with no tag is for another branch.
    pub needs_tag: bool,
}

struct Leaf {
    branch: usize,
    /// The values that a mapping or a name gives it.
    named: Values,
    allowed: Allowed,
}

pub(super) fn select(
    catalog: &mut Catalog<'_>,
    survey: &Survey,
    allowances: &mut Allowances,
    discriminator: &Discriminator,
    list: &Origin,
) -> Selection {
    let Discriminator { holder, tag, is_circular, .. } = discriminator;
    let (origins, of_holder) = (items(catalog, list), allowances.of_member(catalog, holder, tag));
    let listed: HashSet<Origin> = origins.iter().map(|branch| unaliased(catalog, branch)).collect();
    let mut search = Search { catalog, survey, allowances, discriminator, listed, met: HashSet::new() };
    let leaves: Vec<Leaf> =
        origins.iter().enumerate().flat_map(|(index, branch)| search.leaves(index, branch, &of_holder)).collect();
    let leaves = search.with_unlisted(leaves, &origins, &of_holder);

    let mut branches = Vec::new();
    let mut shares = share_out(&leaves, origins.len());
    let default = default_branch(catalog, discriminator, &origins);
    if let Some(default) = default {
        let others = shares.iter().enumerate().filter(|&(index, _)| index != default);
        let taken =
            others.flat_map(|(_, share)| if let Selected::By(values) = share { values.clone() } else { Values::new() });
        shares[default] = Selected::Unless(taken.collect());
    }
    for (index, (origin, selected)) in origins.iter().zip(shares).enumerate() {
        let allowed = allowances.of_member(catalog, origin, tag).and(&of_holder);
        let all = parts(catalog, origin);
        let needs_tag = default.is_some_and(|default| default != index) && !required(catalog, &all).contains(tag);
        let name = target(catalog, origin).map(|schema| survey.lineage.name(catalog, &schema));
        branches.push(Branch { origin: origin.clone(), name, selected: narrowing(selected, &allowed), needs_tag });
    }
    Selection { holder: holder.clone(), tag: tag.clone(), list: list.clone(), is_circular: *is_circular, branches }
}

/// The index of the branch that `defaultMapping` names.
fn default_branch(catalog: &mut Catalog<'_>, discriminator: &Discriminator, branches: &[Origin]) -> Option<usize> {
    let default = discriminator.default.as_ref()?;
    let index = branches.iter().position(|branch| unaliased(catalog, branch) == *default);
    if index.is_none() {
        let at = discriminator.holder.child(super::KEYWORD).child("defaultMapping");
        catalog.remark(at, "`defaultMapping` names a schema that is no branch, and is ignored");
    }
    index
}

struct Search<'s, 'c> {
    catalog: &'s mut Catalog<'c>,
    survey: &'s Survey,
    allowances: &'s mut Allowances,
    discriminator: &'s Discriminator,
    /// The schemas that the branches are.
    listed: HashSet<Origin>,
    /// Those and all their alternatives.
    met: HashSet<Origin>,
}

/// A schema that a branch leads to.
struct Step<'s> {
    origin: Origin,
    /// The keys of the unions on the way.
    keys: Vec<String>,
    /// The discriminators on the way that have the same tag, the outermost first.
    selectors: Vec<&'s Discriminator>,
    allowed: Allowed,
}

impl<'s> Search<'s, '_> {
    fn leaves(&mut self, branch: usize, origin: &Origin, allowed: &Allowed) -> Vec<Leaf> {
        let tag = &self.discriminator.tag;
        let selectors = vec![self.discriminator];
        let mut left = vec![Step { origin: origin.clone(), keys: Vec::new(), selectors, allowed: allowed.clone() }];
        let (mut leaves, mut seen) = (Vec::new(), HashSet::new());
        while let Some(Step { origin, mut keys, mut selectors, allowed }) = left.pop() {
            let schema = unaliased(self.catalog, &origin);
            // Of `oneOf: [Dog, Puppy]` a puppy is the second, though it is a dog too.
            let is_another_branch = !seen.is_empty() && self.listed.contains(&schema);
            if is_another_branch || !seen.insert(schema.clone()) {
                continue;
            }
            let allowed = allowed.and(&self.allowances.of_member(self.catalog, &origin, tag));
            keys.extend(self.keys(&origin, &schema, &selectors));
            let own = self.discriminator_of(&schema);
            let alternatives = self.alternatives(&schema, own);
            if alternatives.is_empty() || own.is_some_and(|it| it.list.is_none()) {
                leaves.push(Leaf { branch, named: values_of(&keys, &allowed), allowed: allowed.clone() });
            }
            if let Some(own) = own.filter(|it| it.tag == *tag) {
                keys.clear();
                selectors.push(own);
            }
            for origin in alternatives.into_iter().rev() {
                left.push(Step { origin, keys: keys.clone(), selectors: selectors.clone(), allowed: allowed.clone() });
            }
        }
        self.met.extend(seen);
        leaves
    }

    /// The discriminator of `schema`, or else that of a union which is a part of it.
    fn discriminator_of(&mut self, schema: &Origin) -> Option<&'s Discriminator> {
        let survey = self.survey;
        let applies = |it: &&Discriminator| {
            it.holder != self.discriminator.holder && (it.holder == *schema || it.list.is_some() && !it.is_circular)
        };
        parts(self.catalog, schema).iter().filter_map(|part| survey.discriminators.get(part)).find(applies)
    }

    /// All that names `schema`, which `origin` is or refers to. One that is written in place has no name.
    fn keys(&mut self, origin: &Origin, schema: &Origin, selectors: &[&Discriminator]) -> Vec<String> {
        let mut keys: Vec<String> = selectors.iter().flat_map(|it| self.survey.mapped_keys(it, schema)).collect();
        let named = match target(self.catalog, origin) {
            Some(alias) => vec![alias, schema.clone()],
            None if self.survey.lineage.is_component(schema) => vec![schema.clone()],
            // `allOf: [Cat]` is how a reference gets a description.
            None => Vec::from_iter(self.lone_base(schema)),
        };
        for named in named {
            keys.extend(self.survey.mapped_keys(self.discriminator, &named));
            keys.extend(self.survey.own_keys(self.catalog, self.discriminator, &named));
        }
        keys
    }

    /// The one schema that `origin` refers to, if it adds no members to it.
    fn lone_base(&mut self, origin: &Origin) -> Option<Origin> {
        let own = inline_parts(self.catalog, origin);
        if own.iter().any(|part| self.catalog.value(part).get("properties").is_some()) {
            return None;
        }
        let bases: Vec<Origin> = own.iter().filter_map(|part| target(self.catalog, part)).collect();
        let [only] = &bases[..] else { return None };
        Some(unaliased(self.catalog, only))
    }

    /// The branches or children of `schema`, whose discriminator is `own`.
    fn alternatives(&mut self, schema: &Origin, own: Option<&Discriminator>) -> Vec<Origin> {
        let list = match own {
            Some(Discriminator { list: None, children, .. }) => return children.iter().cloned().collect(),
            Some(own) => own.list.clone(),
            None => {
                let all = parts(self.catalog, schema);
                let mut lists = all.iter().flat_map(|part| unions(self.catalog, part));
                lists.find(|list| !self.allowances.circular.contains(list))
            }
        };
        list.map_or_else(Vec::new, |list| items(self.catalog, &list))
    }

    /// Gives each key whose schema is no branch to the branches which that schema extends, or else which extend it.
    fn with_unlisted(self, mut leaves: Vec<Leaf>, branches: &[Origin], of_holder: &Allowed) -> Vec<Leaf> {
        let Discriminator { holder, tag, mapping, .. } = self.discriminator;
        let mut named: HashSet<Value> = leaves.iter().flat_map(|leaf| leaf.named.iter().cloned()).collect();
        for (key, schema) in mapping.iter().filter(|(_, schema)| !self.met.contains(schema) && *schema != holder) {
            if named.contains(&Value::from(key.as_str())) {
                continue;
            }
            let related = Self::related(self.catalog, schema, branches);
            if related.is_empty() {
                let message = format!("the mapping of `{key}` names a schema that is no branch, and is ignored");
                self.catalog.remark(holder.child(super::KEYWORD).child("mapping").child(key), message);
            }
            for leaf in leaves.iter_mut().filter(|leaf| related.contains(&leaf.branch)) {
                let allowed = self.allowances.of_member(self.catalog, schema, tag).and(of_holder).and(&leaf.allowed);
                leaf.named.extend(values_of(std::slice::from_ref(key), &allowed));
                named.extend(leaf.named.iter().cloned());
            }
        }
        leaves
    }

    fn related(catalog: &mut Catalog<'_>, schema: &Origin, branches: &[Origin]) -> Vec<usize> {
        let schemas: Vec<Origin> = branches.iter().map(|branch| unaliased(catalog, branch)).collect();
        let nearest = parts(catalog, schema).iter().find_map(|part| schemas.iter().position(|it| it == part));
        match nearest {
            Some(index) => vec![index],
            None => (0..branches.len()).filter(|&index| parts(catalog, &branches[index]).contains(schema)).collect(),
        }
    }
}

/// What selects each of `count` branches. No leaf goes without.
fn share_out(leaves: &[Leaf], count: usize) -> Vec<Selected> {
    let listed: Vec<Option<Values>> = leaves.iter().map(|leaf| listed_tags(&leaf.allowed)).collect();
    let (mut naming, mut listing) = (Owners::default(), Owners::default());
    for (leaf, listed) in leaves.iter().zip(&listed) {
        naming.add(&leaf.named, leaf.branch);
        listing.add(listed.iter().flatten(), leaf.branch);
    }
    let (mut values, mut is_open) = (vec![Values::new(); count], vec![false; count]);
    for (Leaf { branch, named, .. }, listed) in leaves.iter().zip(&listed) {
        let mut own = named.clone();
        let free = listed.iter().flatten().filter(|value| !naming.has_other(value, *branch));
        if named.is_empty() {
            own.extend(free.cloned());
        } else {
            // Where all inherit one `enum`, a value that no mapping has is nobody's.
            own.extend(free.filter(|value| !listing.has_other(value, *branch)).cloned());
        }
        match listed {
            Some(listed) if own.is_empty() => own.clone_from(listed),
            None if own.is_empty() => is_open[*branch] = true,
            _ => {}
        }
        values[*branch].extend(own);
    }
    let taken: Values = values.iter().flatten().cloned().collect();
    let selected = values.into_iter().zip(is_open).map(|(own, is_open)| match is_open {
        true => Selected::Unless(taken.difference(&own).cloned().collect()),
        false => Selected::By(own),
    });
    selected.collect()
}

/// The branches that have each value.
#[derive(Default)]
struct Owners<'v>(HashMap<&'v Value, HashSet<usize>>);

impl<'v> Owners<'v> {
    fn add(&mut self, values: impl IntoIterator<Item = &'v Value>, branch: usize) {
        for value in values {
            self.0.entry(value).or_default().insert(branch);
        }
    }

    fn has_other(&self, value: &Value, branch: usize) -> bool {
        self.0.get(value).is_some_and(|owners| owners.iter().any(|&owner| owner != branch))
    }
}

/// What `selected` adds to a branch that has `allowed` for the tag, if anything.
fn narrowing(selected: Selected, allowed: &Allowed) -> Option<Selected> {
    match selected {
        Selected::By(values) if listed_tags(allowed).is_some_and(|listed| listed.is_subset(&values)) => None,
        Selected::By(mut values) => {
            if allowed.is_nullable() {
                values.insert(Value::Null);
            }
            Some(Selected::By(values))
        }
        Selected::Unless(mut values) => {
            values.retain(|value| allowed.admits(value));
            if values.is_empty() { None } else { Some(Selected::Unless(values)) }
        }
    }
}
