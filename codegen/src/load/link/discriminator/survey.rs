//! Finds every discriminator that a document may meet, and the keys that name each schema.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::KEYWORD;
use super::lineage::Lineage;
use crate::load::catalog::Catalog;
use crate::load::container::Entry;
use crate::load::link::allowed::{Allowances, Allowed, Values};
use crate::load::link::parts::{inline_parts, inner, items, parts, target, unaliased, unions, whole};
use crate::schema::Origin;

/// Where a schema states its own value of the tag, for AutoRest and for Swagger Codegen.
const OWN_VALUE: [&str; 2] = ["x-ms-discriminator-value", "x-discriminator-value"];

pub(super) struct Discriminator {
    /// The schema that has it, itself or in a part that is written in place.
    pub holder: Origin,
    pub tag: String,
    pub mapping: IndexMap<String, Origin>,
    /// `defaultMapping`: the schema for a tag that is absent, or that names no other.
    pub default: Option<Origin>,
    /// The holder's `oneOf` or `anyOf`. With none it selects among `children`.
    pub list: Option<Origin>,
    /// Whether a branch of that extends the holder.
    pub is_circular: bool,
    /// The schemas that extend the holder at any remove, and those that only its mapping ties to it.
    pub children: IndexSet<Origin>,
}

pub(super) struct Survey {
    pub lineage: Lineage,
    /// By holder.
    pub discriminators: IndexMap<Origin, Discriminator>,
    /// Every subschema that may be read once the unions are written.
    pub reached: IndexSet<Origin>,
    /// For each schema, the holders whose mappings name it, each with the key.
    mapped: HashMap<Origin, Vec<(Origin, String)>>,
}

impl Survey {
    pub fn take(catalog: &mut Catalog<'_>, entries: &[Entry], reached: &[Origin]) -> (Self, Allowances) {
        let mut survey = Self {
            lineage: Lineage::new(catalog, entries),
            discriminators: IndexMap::new(),
            reached: reached.iter().cloned().collect(),
            mapped: HashMap::new(),
        };
        for index in 0.. {
            let Some(origin) = survey.reached.get_index(index).cloned() else { break };
            if catalog.family(origin.file).is_openapi() {
                survey.reached.extend(inner(catalog, &origin));
                survey.reached.extend(target(catalog, &origin));
                survey.read(catalog, &origin);
            }
        }
        survey.add_children(catalog);
        let mut allowances = Allowances::default();
        let circular = survey.discriminators.values().filter(|it| it.is_circular);
        allowances.circular.extend(circular.filter_map(|it| it.list.clone()));
        (survey, allowances)
    }

    /// Enters the discriminator of the subschema at `origin`, if it has one. In Swagger it is just the tag's name.
    fn read(&mut self, catalog: &mut Catalog<'_>, origin: &Origin) {
        let Some(written) = catalog.value(origin).get(KEYWORD) else { return };
        let Some(tag) = written.as_str().or(written["propertyName"].as_str()).map(str::to_owned) else {
            return catalog.remark(origin.child(KEYWORD), "this discriminator has no `propertyName`, and is ignored");
        };
        let (mapping, default) =
            (self.mapping(catalog, origin), self.named(catalog, &origin.child(KEYWORD), "defaultMapping"));
        let (own_list, whole) = (selecting_list(catalog, origin, &mapping), whole(catalog, origin));
        let has_another = whole != *origin
            && (catalog.value(&whole).get(KEYWORD).is_some() || self.discriminators.contains_key(&whole));
        let (holder, list) = match own_list {
            Some(list) if has_another => (origin.clone(), Some(list)),
            None if has_another => return,
            Some(list) => (whole, Some(list)),
            None => (whole.clone(), selecting_list(catalog, &whole, &mapping)),
        };
        let branches: Vec<Origin> = list.iter().flat_map(|list| items(catalog, list)).collect();
        let is_circular = branches.iter().any(|branch| parts(catalog, branch).contains(&holder));
        for (key, schema) in &mapping {
            self.mapped.entry(schema.clone()).or_default().push((holder.clone(), key.clone()));
            self.lineage.add(catalog, schema);
        }
        // Where the mapping names children and no branch is one, the list is only one of the parent's rules.
        let maps_children = !mapping.is_empty() && mapping.values().all(|it| self.lineage.extends(it, &holder));
        let list = if maps_children && !is_circular { None } else { list };
        if list.is_none() {
            self.reached.extend(self.lineage.descendants(&holder).chain(mapping.values()).chain(&default).cloned());
        }
        let children = IndexSet::new();
        self.discriminators
            .insert(holder.clone(), Discriminator { holder, tag, mapping, default, list, is_circular, children });
    }

    fn mapping(&self, catalog: &mut Catalog<'_>, origin: &Origin) -> IndexMap<String, Origin> {
        let at = origin.child(KEYWORD).child("mapping");
        let keys: Vec<String> = catalog.value(&at).as_object().into_iter().flat_map(|it| it.keys().cloned()).collect();
        keys.into_iter().filter_map(|key| self.named(catalog, &at, &key).map(|schema| (key, schema))).collect()
    }

    /// The schema that the member `key` of the object at `at` names or refers to, if there is such a member.
    fn named(&self, catalog: &mut Catalog<'_>, at: &Origin, key: &str) -> Option<Origin> {
        let schema = catalog.value(at).get(key)?.as_str().unwrap_or_default().to_owned();
        let is_file = [".json", ".yaml", ".yml"].iter().any(|extension| schema.ends_with(extension));
        let found = match self.lineage.by_name.get(&schema) {
            Some(component) => Some(component.clone()),
            None if is_file || schema.contains(['/', '#']) => catalog.follow_quietly(at, key, &schema),
            None => None,
        };
        if found.is_none() {
            catalog.remark(at.child(key), format_args!("the mapping of `{key}` names no schema, and is ignored"));
        }
        Some(unaliased(catalog, &found?))
    }

    fn add_children(&mut self, catalog: &mut Catalog<'_>) {
        for index in 0..self.discriminators.len() {
            let Discriminator { holder, tag, mapping, list, .. } = &self.discriminators[index];
            if list.is_some() {
                continue;
            }
            let mut children: IndexSet<Origin> = self.lineage.descendants(holder).cloned().collect();
            // Only a reference can be pointed at a union, so one that is written in place can have none.
            let has_name = catalog.resources.subschemas.get(holder) == Some(&true);
            for schema in mapping.values().filter(|&schema| has_name && !self.lineage.extends(schema, holder)) {
                // Tools repeat a parent's mapping in each child, where it names the child's siblings.
                let has_tag = |part: &Origin| self.discriminators.get(part).is_some_and(|it| it.tag == *tag);
                if !parts(catalog, schema).iter().any(has_tag) && !self.lineage.extends(holder, schema) {
                    children.insert(schema.clone());
                }
            }
            children.shift_remove(holder);
            self.discriminators[index].children = children;
        }
    }

    /// For each list with no discriminator whose branches all inherit one, that one as if it stood beside the list.
    pub fn inherited(&self, catalog: &mut Catalog<'_>) -> Vec<Discriminator> {
        let selecting: HashSet<&Origin> = self.discriminators.values().flat_map(|it| &it.list).collect();
        let mut found = Vec::new();
        for holder in &self.reached {
            for list in unions(catalog, holder).into_iter().filter(|list| !selecting.contains(list)) {
                let mut branches = items(catalog, &list);
                branches.retain(|branch| catalog.value(branch)["type"] != "null");
                let Some(tag) = self.shared_tag(catalog, &branches) else { continue };
                let (holder, list) = (holder.clone(), Some(list));
                let (mapping, children) = (IndexMap::new(), IndexSet::new());
                found.push(Discriminator { holder, tag, mapping, default: None, list, is_circular: false, children });
            }
        }
        found
    }

    /// The tag of the nearest parent that several `branches`, all of them references, are or extend.
    fn shared_tag(&self, catalog: &mut Catalog<'_>, branches: &[Origin]) -> Option<String> {
        let schemas: Vec<Origin> = branches.iter().map(|branch| unaliased(catalog, branch)).collect();
        let [first, _, ..] = &schemas[..] else { return None };
        let is_shared = |parent: &&Discriminator| {
            (parent.is_circular || !parent.children.is_empty())
                && schemas.iter().all(|it| *it == parent.holder || self.lineage.extends(it, &parent.holder))
        };
        let ancestors = parts(catalog, first);
        Some(ancestors.iter().filter_map(|part| self.discriminators.get(part)).find(is_shared)?.tag.clone())
    }

    pub fn is_mapped(&self, schema: &Origin) -> bool {
        self.mapped.contains_key(schema)
    }

    /// The keys that mappings have for `schema`: that of `discriminator`, and those of the parents of `schema`.
    pub fn mapped_keys(&self, discriminator: &Discriminator, schema: &Origin) -> Vec<String> {
        let mut keys = Vec::new();
        for (holder, key) in self.mapped.get(schema).into_iter().flatten() {
            let is_inherited = (holder == schema || self.lineage.extends(schema, holder))
                && self.discriminators[holder].tag == discriminator.tag
                && !discriminator.mapping.contains_key(key);
            if *holder == discriminator.holder || is_inherited {
                keys.push(key.clone());
            }
        }
        keys
    }

    /// What the schema at `origin` calls itself, unless `discriminator` maps that to some schema.
    pub fn own_keys(&self, catalog: &Catalog<'_>, discriminator: &Discriminator, origin: &Origin) -> Vec<String> {
        let stated = OWN_VALUE.iter().filter_map(|&keyword| catalog.value(origin).get(keyword));
        let stated = stated.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let keys = stated.chain([self.lineage.name(catalog, origin)]);
        keys.filter(|key| !discriminator.mapping.contains_key(key)).collect()
    }
}

/// The list of the schema at `origin` that has a branch which is in `mapping`, or else one which is a reference.
/// `oneOf: [{required: [a]}, {required: [b]}]` is only a rule.
fn selecting_list(catalog: &mut Catalog<'_>, origin: &Origin, mapping: &IndexMap<String, Origin>) -> Option<Origin> {
    let lists: Vec<Origin> = inline_parts(catalog, origin).iter().flat_map(|part| unions(catalog, part)).collect();
    let mapped: HashSet<&Origin> = mapping.values().collect();
    for list in &lists {
        if items(catalog, list).iter().any(|branch| mapped.contains(&unaliased(catalog, branch))) {
            return Some(list.clone());
        }
    }
    let refers = |branch: &Origin| inline_parts(catalog, branch).iter().any(|it| catalog.value(it)["$ref"].is_string());
    lists.into_iter().find(|list| items(catalog, list).iter().any(refers))
}

/// The values among those `allowed` that `keys` stand for. A mapping's keys are strings, whatever the tag is.
pub(super) fn values_of(keys: &[String], allowed: &Allowed) -> Values {
    let mut values = Values::new();
    for key in keys {
        let scalar = key.parse::<Value>().ok().filter(|value| value.is_boolean() || value.is_number());
        values.extend([Value::from(key.as_str())].into_iter().chain(scalar).filter(|value| allowed.admits(value)));
    }
    values
}

/// The values that are listed as `allowed`. Null selects nothing, like a tag that is absent.
pub(super) fn listed_tags(allowed: &Allowed) -> Option<Values> {
    let mut listed = allowed.listed()?;
    listed.shift_remove(&Value::Null);
    Some(listed)
}
