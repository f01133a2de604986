//! Writes what the discriminators select as JSON Schema.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::children::Family;
use super::listed::{Branch, Selection};
use super::survey::Survey;
use super::{KEYWORD, Selected, parents};
use crate::document::{parent, segments};
use crate::load::catalog::Catalog;
use crate::load::keywords::USUAL_TAG;
use crate::load::link::allowed::{JSON_TYPES, Values};
use crate::load::link::copies::{add_rule, reference};
use crate::load::link::parts::{nullable_part, parts};
use crate::schema::{Kinds, Origin};

#[derive(Default)]
pub(in crate::load::link) struct Written {
    pub is_changed: bool,
    /// The branches that require a tag, which they do in either direction.
    pub tag_tests: HashSet<Origin>,
    /// For each parent, the union that stands for it. Its children cannot extend that, so the parent stays as a base.
    pub unions: IndexMap<Origin, Origin>,
}

struct Writer<'w, 'c> {
    catalog: &'w mut Catalog<'c>,
    survey: &'w Survey,
    written: Written,
    /// Where the branch for a child, a tag and its values is. The unions of all the child's ancestors share it.
    branches: HashMap<(Origin, String, Vec<Value>), Origin>,
}

pub(super) fn all(
    catalog: &mut Catalog<'_>,
    survey: &Survey,
    lists: Vec<Selection>,
    mut families: Vec<Family>,
) -> Written {
    let circular = lists.iter().filter(|it| it.is_circular).map(|it| &it.holder);
    let parents = families.iter().map(|it| &it.holder).chain(circular);
    let unions: IndexMap<Origin, Origin> = parents.map(|holder| (holder.clone(), holder.child(KEYWORD))).collect();
    let mut strangers = HashSet::new();
    for Selection { holder, branches, .. } in lists.iter().filter(|it| it.is_circular) {
        let origins = branches.iter().map(|branch| branch.origin.clone());
        strangers.extend(origins.filter(|branch| !parts(catalog, branch).contains(holder)));
    }
    parents::redirect_all(catalog, survey, &unions);

    let written = Written { is_changed: !unions.is_empty(), tag_tests: HashSet::new(), unions };
    let mut writer = Writer { catalog, survey, written, branches: HashMap::new() };
    // A shared branch is then written in the nearest parent, and named after that.
    families.sort_by_key(|family| family.children.len());
    for family in &families {
        writer.family(family);
    }
    for selection in &lists {
        writer.narrow(selection, &strangers);
    }
    for selection in lists.iter().filter(|it| it.is_circular) {
        writer.move_list(selection);
    }
    writer.written
}

/// The keywords that let an object through only with a tag that is `selected`, or with none. `name` is that of
/// the branch's schema.
fn tag_test(tag: &str, selected: &Selected, name: Option<&str>) -> Value {
    let member = match selected {
        Selected::By(values) if values.is_empty() => json!(false),
        Selected::By(values) => {
            let mut member = json!({ "enum": Vec::from_iter(values) });
            // `cat` and `Cat` say the same, but `reboot` and `shutdown` do not, and then the user has to choose.
            let mut usual = Vec::from_iter(values.iter().filter(|value| !value.is_null()));
            if usual.len() > 1 {
                usual.retain(|value| name.is_none_or(|name| *value != name));
            }
            if usual.len() == 1 {
                member[USUAL_TAG] = json!(usual);
            }
            member
        }
        Selected::Unless(values) => json!({ "not": { "enum": Vec::from_iter(values) } }),
    };
    json!({ "properties": { tag: member } })
}

impl Writer<'_, '_> {
    /// `strangers` are the branches that do not extend a holder which is to become a base, and are still held to it.
    fn narrow(&mut self, Selection { holder, tag, branches, .. }: &Selection, strangers: &HashSet<Origin>) {
        for Branch { origin, name, selected, needs_tag } in branches {
            let mut rules = Vec::from_iter(selected.as_ref().map(|selected| tag_test(tag, selected, name.as_deref())));
            if *needs_tag {
                rules.push(json!({ "required": [tag] }));
            }
            if strangers.contains(origin) {
                rules.push(reference(self.catalog, origin, holder));
            }
            for rule in rules {
                add_rule(self.catalog, origin, rule);
                self.written.is_changed = true;
                // The branch is now more than a reference, which gave its variant a name.
                if let (Some(name), Some(Value::Object(branch))) = (name, self.catalog.edit(origin)) {
                    branch.insert("title".to_owned(), name.as_str().into());
                }
            }
        }
    }

    /// Takes a list whose branches extend its holder out of that, as the holder's union.
    fn move_list(&mut self, Selection { holder, list, .. }: &Selection) {
        let lister = Origin { file: list.file, pointer: parent(&list.pointer).to_owned() };
        let keyword = segments(&list.pointer).last().unwrap_or_default();
        let is_nullable = nullable_part(self.catalog, holder).as_ref() == Some(&lister);
        let Some(Value::Object(schema)) = self.catalog.edit(&lister) else { return };
        let mut union = json!({ &keyword: schema.shift_remove(&keyword) });
        if is_nullable {
            union = json!({ "anyOf": [union, { "type": "null" }] });
        }
        self.set_union(holder, union);
    }

    fn family(&mut self, family: &Family) {
        let Family { holder, tag, children, default, own, other_kinds } = family;
        let mut seen = HashSet::new();
        let is_exclusive = children.iter().flat_map(|(_, values)| values).all(|value| seen.insert(value));
        let keyword = if is_exclusive { "oneOf" } else { "anyOf" };
        let list = holder.child(KEYWORD).child(keyword);

        let mut branches = Vec::new();
        for (child, values) in children {
            branches.push(self.child_branch(family, child, values, list.child(branches.len())));
        }
        let base = reference(self.catalog, holder, holder);
        if let Some(own) = own {
            let mut branch = self.tagged(holder, vec![base.clone()], tag, own);
            if default.is_some() {
                branch["required"] = json!([tag]);
            }
            branches.push(branch);
        }
        if let Some((schema, selected)) = default {
            let bases = vec![base.clone(), reference(self.catalog, holder, schema)];
            branches.push(self.tagged(schema, bases, tag, selected));
        }
        if *other_kinds == Kinds::NULL {
            branches.push(json!({ "type": "null", "allOf": [base] }));
        } else if *other_kinds != Kinds::NONE {
            let types = JSON_TYPES.into_iter().filter(|(_, kinds)| kinds.within(*other_kinds)).map(|(name, _)| name);
            branches.push(json!({ "title": "Other", "type": Vec::from_iter(types), "allOf": [base] }));
        }
        self.set_union(holder, json!({ keyword: branches }));
    }

    /// The branch for `child`, which is to stand `at` that place.
    fn child_branch(&mut self, family: &Family, child: &Origin, values: &Values, at: Origin) -> Value {
        let Family { holder, tag, .. } = family;
        // With the same tag the child's own children are branches here. With another its union selects among them.
        let has_another_tag = self.survey.discriminators.get(child).is_some_and(|it| it.tag != *tag);
        let meant = match self.written.unions.get(child) {
            Some(union) if has_another_tag => union.clone(),
            _ => child.clone(),
        };
        let mut bases = vec![reference(self.catalog, holder, &meant)];
        if self.survey.lineage.extends(child, holder) {
            let key = (child.clone(), tag.clone(), values.iter().cloned().collect());
            let shared = self.branches.entry(key).or_insert_with(|| at.clone());
            if *shared != at {
                let mut branch = reference(self.catalog, holder, shared);
                branch["title"] = self.survey.lineage.name(self.catalog, child).into();
                return branch;
            }
        } else {
            bases.insert(0, reference(self.catalog, holder, holder));
        }
        self.written.tag_tests.insert(at);
        let mut branch = self.tagged(child, bases, tag, &Selected::By(values.clone()));
        branch["required"] = json!([tag]);
        branch
    }

    /// An object that is all of `bases` and has no `tag` but one that is `selected`, under the name of `schema`.
    fn tagged(&self, schema: &Origin, bases: Vec<Value>, tag: &str, selected: &Selected) -> Value {
        let title = self.survey.lineage.name(self.catalog, schema);
        let mut test = tag_test(tag, selected, Some(&title));
        json!({ "title": title, "type": "object", "allOf": bases, "properties": test["properties"].take() })
    }

    /// The union takes the name and the description of `holder`.
    fn set_union(&mut self, holder: &Origin, mut union: Value) {
        let at = holder.child(KEYWORD);
        let given = self.catalog.files[holder.file.0].names.get(&holder.pointer).cloned();
        let name = given.unwrap_or_else(|| self.survey.lineage.name(self.catalog, holder));
        let Some(Value::Object(schema)) = self.catalog.edit(holder) else { return };
        for keyword in ["title", "description"] {
            if let Some(note) = schema.get(keyword) {
                union[keyword] = note.clone();
            }
        }
        schema.insert(KEYWORD.to_owned(), union);
        let names = &mut self.catalog.files[holder.file.0].names;
        names.extend([(holder.pointer.clone(), format!("{name} base")), (at.pointer.clone(), name)]);
        self.catalog.resources.subschemas.insert(at, true);
    }
}
