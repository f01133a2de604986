//! The third stage: from the plan's shapes to Rust items, as plain data.

mod check;
mod constraint;
mod contested;
mod context;
mod defaults;
mod docs;
mod enums;
mod groups;
mod identity;
mod kubernetes;
mod methods;
mod model;
mod operations;
mod outlines;
mod prose;
mod record;
mod resource;
mod scalar;
mod schemas;
mod secrets;
mod shared_members;
mod sizes;
mod spelling;
#[cfg(test)]
mod tests;
mod traits;
mod ty;
mod variant_methods;

use std::collections::{BTreeSet, HashMap, HashSet};

use self::check::{Checks, Finished};
use self::context::Context;
pub(crate) use self::groups::groups;
pub(crate) use self::kubernetes::{CelPlace, CelTable, Kube, Resource};
pub(crate) use self::methods::{EnumMethods, Lent, Reach, SharedMember, SharedValue};
pub(crate) use self::model::*;
pub(crate) use self::operations::{Carried, Operation, Operations, ReplyField, ReplyVariant};
pub(crate) use self::outlines::{Outline, OutlineId};
pub(crate) use self::record::{by_number, field_numbers};
use self::schemas::Entries;
use self::shared_members::SharedMembers;
pub(crate) use self::sizes::box_large;
pub(crate) use self::spelling::Spelling;
use self::traits::Traits;
pub(crate) use self::ty::Type;
use crate::plan::{self, Form, NamePriority, Plan, Shape, TypeId, words};
use crate::schema::Feature;

pub(crate) fn lower(plan: &Plan) -> File {
    let graph = &plan.graph;
    let (traits, presets) = (&Traits::new(plan), &constraint::presets(graph, plan));
    let contested = &contested::contested(plan);
    let (mut features, mut entries) = (BTreeSet::new(), Entries::new(graph, plan));
    let modules = plan.modules.iter().map(|planned| {
        let cx = Context { graph, plan, traits, presets, contested, spelling: Spelling::new(plan, planned.file) };
        module(cx, planned, &mut entries, &mut features)
    });
    let root = words::snake(plan.roots.first().map_or("", |&root| &plan[root].name));
    // Under `include!`, a module called `exactify_runtime` would hide that crate.
    let root = if root == "runtime" { "runtime_types" } else { root.trim_matches('_') };
    File {
        wrapper: format!("exactify_{root}"),
        modules: modules.collect(),
        inputs: plan.roots.len(),
        schemas: entries.finish(),
        secret_keys: secrets::keys(graph),
        features,
    }
}

fn module(
    cx: Context<'_>,
    module: &plan::Module,
    entries: &mut Entries<'_>,
    features: &mut BTreeSet<Feature>,
) -> Module {
    let originals: Vec<TypeId> = module.types.iter().copied().filter(|&id| cx.plan[id].same_as.is_none()).collect();
    let (mut checks, mut shared) = (Checks::new(cx, &originals), SharedMembers::new(cx));
    let builders = if cx.plan.config.builders { builder_names(cx.plan, module) } else { HashMap::new() };
    let mut items = Vec::new();
    for &id in &module.types {
        add_features(cx.plan, id, features);
        let mut item = match cx.plan[id].same_as {
            Some(original) => {
                let alias = named(cx, id, Kind::Alias(cx.spelling.of(original), None));
                let has_marker = cx.plan[id].form == Form::Alias && !cx.plan[id].checks.is_empty();
                let marker = has_marker.then(|| cx.plan[original].flat_name.clone());
                Item { original: Some(Original { builder: builders.get(&original).cloned(), marker }), ..alias }
            }
            None => with_traits(cx, named(cx, id, kind(cx, &mut checks, entries, id)), &mut shared),
        };
        item.resource = resource::of(cx, &mut checks, id, &item.kind);
        item.builder = builders.get(&id).cloned();
        items.push(item);
    }
    let Finished { functions: checks, patterns, cel, features: needed } = checks.finish(module.file);
    features.extend(needed);
    let operations = operations::lower(cx, module.file);
    if operations.is_some() {
        features.insert(Feature::Http);
        cx.plan.types_of_operations().for_each(|id| add_features(cx.plan, id, features));
    }
    let document = &cx.graph[module.file].document;
    Module {
        name: module.name.clone(),
        file_name: document.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
        schema: document.value.clone(),
        items,
        checks,
        patterns,
        cel,
        operations,
    }
}

/// The item for `id`, with no traits or methods yet.
fn named(cx: Context<'_>, id: TypeId, kind: Kind) -> Item {
    let ty = &cx.plan[id];
    let is_enum =
        |id| matches!(cx.plan[id].shape, Shape::Enum(_) | Shape::OpenEnum(_) | Shape::Cases(_) | Shape::Union(_));
    // Beside `use Level as Debug`, rustc cannot tell what `#[derive(Debug)]` means.
    let config = &cx.plan.config;
    let mut derives = config.derive.iter().chain(config.derive_at.values().flatten());
    let names_a_derive = traits::is_standard(&ty.name) || derives.any(|path| path.trim() == ty.name);
    let is_reexport = ty.priority == NamePriority::Derived
        && !names_a_derive
        && matches!(&kind, Kind::Alias(Type::Item(target), None) if is_enum(target.id) && cx.plan[target.id].file == ty.file);
    Item {
        id,
        is_reexport,
        name: ty.name.clone(),
        scope: ty.scope.clone(),
        flat_name: ty.flat_name.clone(),
        docs: docs::of_type(cx, id),
        derives: Vec::new(),
        default: None,
        user_derives: Vec::new(),
        user_attributes: Vec::new(),
        // Where a member is deprecated, its field says so.
        is_deprecated: ty.priority == NamePriority::Definition && cx.is_deprecated(ty.node),
        is_recursive: cx.traits.is_recursive(id),
        resource: None,
        core_types: match (&kind, ty.documented_by) {
            (Kind::Record(_), Some(node)) => cx.graph[node].notes.core_types.clone(),
            _ => Vec::new(),
        },
        non_exhaustive: cx.plan.config.non_exhaustive && matches!(kind, Kind::Record(_) | Kind::Tuple(_)),
        builder: None,
        original: None,
        kind,
        methods: EnumMethods::default(),
    }
}

/// Gives a struct or an enum its derives and methods.
fn with_traits(cx: Context<'_>, item: Item, shared: &mut SharedMembers<'_>) -> Item {
    let (id, ty) = (item.id, &cx.plan[item.id]);
    if ty.form == Form::Alias {
        return item;
    }
    let default = defaults::of(cx, id);
    // A tolerant union's `Unknown` shares no member.
    let shared = match &ty.shape {
        Shape::Union(union) if !cx.plan.config.tolerant => shared.of(id, union),
        _ => Vec::new(),
    };
    Item {
        derives: cx.traits.derives(id, default.as_ref()),
        default,
        user_derives: ty.derives.iter().filter(|path| !traits::is_standard(path)).cloned().collect(),
        user_attributes: ty.attributes.clone(),
        methods: variant_methods::of(&item, shared),
        ..item
    }
}

/// The name of each struct's builder.
fn builder_names(plan: &Plan, module: &plan::Module) -> HashMap<TypeId, String> {
    let types: HashSet<&str> = module.types.iter().map(|&id| plan[id].flat_name.as_str()).collect();
    let mut taken = HashSet::new();
    let structs = module.types.iter().filter(|&&id| matches!(plan[id].shape, Shape::Struct(_) | Shape::Tuple(_)));
    let names = structs.map(|&id| {
        let mut name = format!("{}Builder", plan[id].flat_name);
        while types.contains(name.as_str()) {
            name += "Builder";
        }
        (id, words::claim(&mut taken, [name], ""))
    });
    names.collect()
}

fn kind(cx: Context<'_>, checks: &mut Checks<'_>, entries: &mut Entries<'_>, id: TypeId) -> Kind {
    let ty = &cx.plan[id];
    match &ty.shape {
        Shape::Struct(shape) => Kind::Record(record::record(cx, checks, id, shape)),
        Shape::Tuple(shape) => Kind::Tuple(record::tuple(cx, checks, id, shape)),
        Shape::Enum(choices) => enums::of_values(cx, id, choices),
        Shape::OpenEnum(shape) => Kind::OpenEnum(enums::open(cx, shape)),
        Shape::Cases(shape) => Kind::Cases(enums::cases(cx, shape)),
        Shape::Union(shape) => Kind::Union(enums::union(cx, id, shape)),
        _ if ty.form == Form::Newtype => Kind::Newtype(Newtype {
            inner: cx.spelling.wrapped(id, cx.spelling.expansion(id)),
            constraint: constraint::constraint(cx, checks, entries, id),
            // The compiler would follow a recursive type's conversions without end.
            takes_plain: cx.traits.is_finite(id),
            is_tolerant: cx.plan.config.tolerant,
            scalar: (cx.plan.config.newtypes && cx.plan.is_scalar(id)).then(|| scalar::conversions(cx, id)),
        }),
        _ => Kind::Alias(cx.spelling.expansion(id), constraint::constraint(cx, checks, entries, id)),
    }
}

/// Adds the runtime's features that the formats and maps in the type's own spelling need.
fn add_features(plan: &Plan, id: TypeId, features: &mut BTreeSet<Feature>) {
    let has_map = match &plan[id].shape {
        Shape::Map(_) => true,
        Shape::Struct(record) => record.rest.iter().any(|rest| rest.value.is_some()),
        _ => false,
    };
    if has_map && plan.config.ordered_maps {
        features.insert(Feature::Indexmap);
    }
    if let Shape::Text { format: Some(format), .. } = plan[id].shape {
        features.extend(format.feature);
    }
    for part in plan[id].shape.parts().into_iter().filter(|&part| plan[part].form == Form::Inline) {
        add_features(plan, part, features);
    }
}
