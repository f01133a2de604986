//! A `discriminator` becomes a union whose branches each require their own values of the tag.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};

use super::lineage::{Lineage, member_parts, parts, target, unaliased};
use crate::load::catalog::Catalog;
use crate::schema::Origin;

/// Where a parent's union is kept.
pub(super) const KEYWORD: &str = "discriminator";

/// What a discriminator comes to.
pub(super) struct Selection {
    pub holder: Origin,
    /// `oneOf` or `anyOf`.
    keyword: &'static str,
    branches: Vec<Value>,
    /// The holder's name, if schemas extend it. They cannot extend a union of themselves, so that stands apart.
    parent: Option<String>,
}

pub(super) struct Written {
    pub branches: Vec<Origin>,
    pub union: Option<Origin>,
}

/// A discriminator, read.
struct Selector<'s> {
    lineage: &'s Lineage,
    holder: &'s Origin,
    tag: String,
    mapping: IndexMap<String, Origin>,
}

/// The member that the subschema at `origin` discriminates by. In Swagger the keyword is just that name.
pub(super) fn tag_of(catalog: &Catalog<'_>, origin: &Origin) -> Option<String> {
    let discriminator = catalog.value(origin).get(KEYWORD)?;
    discriminator.as_str().or(discriminator["propertyName"].as_str()).map(str::to_owned)
}

pub(super) fn select(catalog: &mut Catalog<'_>, lineage: &Lineage, holder: &Origin, tag: String) -> Option<Selection> {
    let selector = Selector { lineage, holder, tag, mapping: mapping(catalog, lineage, holder) };
    let listing = ["oneOf", "anyOf"].into_iter().find(|&keyword| catalog.value(holder)[keyword].is_array());
    let mut children = lineage.descendants(holder);
    let is_extended_by = |catalog: &mut Catalog<'_>, it: &Origin| it != holder && parts(catalog, it).contains(holder);
    children.extend(selector.mapping.values().filter(|schema| is_extended_by(catalog, schema)).cloned());
    let branches = match listing {
        Some(keyword) => selector.listed_branches(catalog, keyword),
        None => selector.child_branches(catalog, &children)?,
    };
    // A union that is a part of other schemas, none of them its branch, needs no second form.
    let is_parent = listing.is_none_or(|keyword| {
        (0..branches.len()).any(|index| is_extended_by(catalog, &holder.child(keyword).child(index)))
    });
    let parent = is_parent.then(|| lineage.name(catalog, holder));
    Some(Selection { holder: holder.clone(), keyword: listing.unwrap_or("oneOf"), branches, parent })
}

fn mapping(catalog: &mut Catalog<'_>, lineage: &Lineage, holder: &Origin) -> IndexMap<String, Origin> {
    let at = holder.child(KEYWORD).child("mapping");
    let written = catalog.value(&at).as_object().cloned().unwrap_or_default();
    let entries = written.into_iter().filter_map(|(value, schema)| {
        let schema = schema.as_str().unwrap_or_default();
        let is_reference = match schema.strip_prefix('#') {
            Some(pointer) => catalog.value_of(holder.file).pointer(pointer).is_some(),
            None => schema.contains(['/', '#']) || [".json", ".yaml", ".yml"].iter().any(|it| schema.ends_with(it)),
        };
        let origin = match lineage.by_name.get(schema) {
            Some(origin) => origin.clone(),
            None if is_reference => catalog.follow(&at, &value, schema)?.origin,
            None => {
                catalog
                    .remark(at.child(&value), format_args!("the mapping of `{value}` names no schema, and is ignored"));
                return None;
            }
        };
        Some((value, unaliased(catalog, &origin)))
    });
    entries.collect()
}

impl Selector<'_> {
    /// The holder's branches. One that is written in place has no name, and is left as it is.
    fn listed_branches(&self, catalog: &mut Catalog<'_>, keyword: &str) -> Vec<Value> {
        let mut branches = catalog.value(self.holder)[keyword].as_array().cloned().unwrap_or_default();
        for (index, branch) in branches.iter_mut().enumerate() {
            let Some(named) = target(catalog, &self.holder.child(keyword).child(index)) else { continue };
            let (name, schema) = (self.lineage.name(catalog, &named), unaliased(catalog, &named));
            let parts = Vec::from_iter(parts(catalog, &schema));
            let listed = self.listed_values(catalog, &parts);
            let is_union = ["oneOf", "anyOf"].iter().any(|&keyword| catalog.value(&schema)[keyword].is_array());
            if is_union && !self.mapping.values().any(|mapped| *mapped == schema) {
                // The values are those of its own branches.
                continue;
            }
            let values = self.values(&schema, &name, listed.as_deref());
            let requires = |part: &Origin| {
                catalog.value(part)["required"].as_array().is_some_and(|it| it.contains(&json!(self.tag)))
            };
            if listed.is_none_or(|listed| listed != values) || !parts.iter().any(requires) {
                *branch = self.tagged(&name, branch.take(), values);
            }
        }
        branches
    }

    /// A branch for each child, and one for the holder itself. `None` if no child can be selected.
    fn child_branches(&self, catalog: &mut Catalog<'_>, children: &IndexSet<Origin>) -> Option<Vec<Value>> {
        let inherited = parts(catalog, self.holder);
        let allowed = self.listed_values(catalog, &Vec::from_iter(inherited.iter().cloned()));
        let (mut branches, mut taken, mut has_children) = (Vec::new(), Vec::new(), false);
        for schema in children.iter().chain([self.holder]) {
            let name = self.lineage.name(catalog, schema);
            let own: Vec<Origin> = parts(catalog, schema).into_iter().filter(|it| !inherited.contains(it)).collect();
            let listed = self.listed_values(catalog, &own);
            let mut values = match &allowed {
                // A value that the parent lists and no child has is the parent's.
                Some(allowed) if schema == self.holder => allowed.clone(),
                _ => self.values(schema, &name, listed.as_deref()),
            };
            values.retain(|value| !taken.contains(value) && allowed.as_ref().is_none_or(|it| it.contains(value)));
            if schema == self.holder && branches.is_empty() {
                if has_children {
                    let message = "no value that the tag may have names a child, so this discriminator selects none";
                    catalog.remark(self.holder.child(KEYWORD), message);
                }
                return None;
            }
            has_children = true;
            if !values.is_empty() {
                taken.extend(values.iter().cloned());
                let mut branch = self.tagged(&name, json!({ "$ref": catalog.reference(self.holder, schema) }), values);
                branch["type"] = json!("object");
                branches.push(branch);
            }
        }
        let is_nullable = catalog.value(self.holder)["type"].as_array().is_some_and(|it| it.contains(&json!("null")));
        branches.extend(is_nullable.then(|| json!({ "type": "null" })));
        Some(branches)
    }

    /// The values of the tag that the first of `parts` to list any allows.
    fn listed_values(&self, catalog: &mut Catalog<'_>, parts: &[Origin]) -> Option<Vec<Value>> {
        let lists = member_parts(catalog, parts, &self.tag).into_iter().filter_map(|part| {
            let member = catalog.value(&part);
            member.get("const").map(|value| vec![value.clone()]).or_else(|| member["enum"].as_array().cloned())
        });
        lists.reduce(|first, other| first.into_iter().filter(|value| other.contains(value)).collect())
    }

    /// The values that select `schema`: those that are mapped to it, or else its name. If it lists other values for the
    /// tag, and so could never be selected, those.
    fn values(&self, schema: &Origin, name: &str, listed: Option<&[Value]>) -> Vec<Value> {
        let mapped = self.mapping.iter().filter(|&(_, mapped)| mapped == schema);
        let mut names: Vec<&str> = mapped.map(|(value, _)| value.as_str()).collect();
        names.extend((names.is_empty() && !self.mapping.contains_key(name)).then_some(name));
        let Some(listed) = listed else { return names.into_iter().map(Value::from).collect() };
        // A mapping's keys are strings, whatever the tag is.
        let is_named =
            |value: &&Value| names.contains(&&*value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let selected: Vec<Value> = listed.iter().filter(is_named).cloned().collect();
        if selected.is_empty() { listed.to_vec() } else { selected }
    }

    fn tagged(&self, name: &str, schema: Value, values: Vec<Value>) -> Value {
        let member = if values.is_empty() { json!(false) } else { json!({ "enum": values }) };
        json!({ "title": name, "allOf": [schema], "properties": { &self.tag: member }, "required": [self.tag] })
    }
}

pub(super) fn write(
    catalog: &mut Catalog<'_>,
    Selection { holder, keyword, mut branches, parent }: Selection,
) -> Written {
    let at = if parent.is_some() { holder.child(KEYWORD) } else { holder.clone() };
    let origins = (0..branches.len()).map(|index| at.child(keyword).child(index)).collect();
    let base = json!({ "$ref": catalog.reference(&holder, &holder) });
    if let Some(Value::Object(schema)) = catalog.edit(&holder) {
        if parent.is_some() {
            let notes =
                ["title", "description"].into_iter().filter_map(|it| Some((it.to_owned(), schema.get(it)?.clone())));
            let mut union: Map<String, Value> = notes.collect();
            if schema.shift_remove(keyword).is_some() {
                // A branch that does not extend the holder is still held to its rules.
                union.insert("allOf".to_owned(), json!([base]));
            }
            union.insert(keyword.to_owned(), std::mem::take(&mut branches).into());
            schema.insert(KEYWORD.to_owned(), union.into());
        } else {
            schema.insert(keyword.to_owned(), branches.into());
        }
    }
    let Some(name) = parent else { return Written { branches: origins, union: None } };
    let names = &mut catalog.files[holder.file.0].names;
    names.extend([(holder.pointer.clone(), format!("{name} base")), (at.pointer.clone(), name)]);
    catalog.resources.subschemas.insert(at.clone(), true);
    Written { branches: origins, union: Some(at) }
}
