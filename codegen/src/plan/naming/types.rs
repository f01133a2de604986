//! Decides which types get a name, and makes the names of each module unique.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::modules;
use crate::error::Problem;
use crate::load::OPERATIONS;
use crate::plan::model::{Form, Module, NamePriority, Plan, Shape, Type, TypeId};
use crate::plan::places::Places;
use crate::plan::words;
use crate::schema::FileId;

/// What the declarations in a nested module name. All other code is outside it.
const RESERVED_IN_MODULES: &[&str] = &["Box", "Option", "Self", "String", "Vec"];

/// `aliases` get a name though nothing else calls for one.
pub(super) fn name_types(plan: &mut Plan, places: &Places, aliases: &[TypeId]) -> Vec<Problem> {
    let order = reading_order(plan);
    for &id in &order {
        plan.types[id.0].form = form_of(plan, id);
    }
    for &id in aliases {
        plan.types[id.0].form = Form::Alias;
    }
    let mut visits = vec![Visit::New; plan.types.len()];
    for &id in &order {
        break_alias_cycles(plan, id, &mut visits);
    }
    for root in plan.roots.clone() {
        settle_root(plan, root);
    }

    let mut by_file: IndexMap<FileId, Vec<TypeId>> =
        plan.roots.iter().map(|&root| (plan[root].file, Vec::new())).collect();
    for id in order.into_iter().filter(|&id| plan[id].form != Form::Inline) {
        by_file.entry(plan[id].file).or_default().push(id);
    }
    let names = modules::of_files(plan, by_file.keys().copied());
    plan.modules =
        by_file.iter().zip(names).map(|((&file, types), name)| Module { file, name, types: types.clone() }).collect();
    modules::avoid_hiding(plan);

    let mut problems = Vec::new();
    for (file, types) in by_file {
        let mut by_scope: IndexMap<Vec<String>, Vec<TypeId>> = IndexMap::new();
        types.iter().for_each(|&id| by_scope.entry(plan[id].scope.clone()).or_default().push(id));
        for (scope, types) in by_scope {
            problems.extend(match scope.last() {
                Some(parent) => {
                    let reserved = [RESERVED_IN_MODULES, enums_of_operations(plan, &scope)].concat();
                    make_unique(plan, &types, &words::type_name(parent), &reserved)
                }
                None => make_unique(plan, &types, places.root_name(file), words::RESERVED_TYPES),
            });
        }
        give_flat_names(plan, &types);
    }
    problems
}

/// The names in the module `scope` of the enums that operations have besides their types.
fn enums_of_operations(plan: &Plan, scope: &[String]) -> &'static [&'static str] {
    match scope {
        _ if plan.operations.all.is_empty() => &[],
        [module] if module.trim_end_matches('_') == OPERATIONS => &["Request"],
        [module, _] if module.trim_end_matches('_') == OPERATIONS => &["Response"],
        _ => &[],
    }
}

fn give_flat_names(plan: &mut Plan, types: &[TypeId]) {
    let joined = |ty: &Type| ty.scope.iter().map(|module| words::type_name(module)).chain([ty.name.clone()]).collect();
    let wishes = types.iter().map(|&id| vec![joined(&plan[id])]).collect();
    let at_top = types.iter().map(|&id| plan[id].scope.is_empty().then(|| plan[id].name.clone())).collect();
    for (&id, name) in types.iter().zip(words::unique_names(wishes, at_top, words::RESERVED_TYPES, "")) {
        plan.types[id.0].flat_name = name;
    }
}

/// Each type before its parts, from the roots; then the definitions that nothing refers to.
fn reading_order(plan: &Plan) -> Vec<TypeId> {
    let named = plan.ids().filter(|&id| plan[id].priority != NamePriority::Derived);
    let mut left: Vec<TypeId> =
        plan.roots.iter().copied().chain(named).chain(plan.types_of_operations()).rev().collect();
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    while let Some(id) = left.pop() {
        if seen.insert(id) {
            order.push(id);
            left.extend(plan[id].shape.parts().into_iter().rev());
        }
    }
    order
}

fn form_of(plan: &Plan, id: TypeId) -> Form {
    let ty = &plan[id];
    match ty.shape {
        _ if ty.shape.is_declared() => Form::Declared,
        _ if is_named_scalar(plan, id) => Form::Newtype,
        _ if !ty.checks.is_empty() => Form::Alias,
        _ if ty.priority == NamePriority::Derived => Form::Inline,
        _ if is_standard(plan, id) => Form::Newtype,
        _ => Form::Alias,
    }
}

/// A root that only refers to a definition stays another name for it.
fn is_named_scalar(plan: &Plan, id: TypeId) -> bool {
    let is_forwarding_root = || matches!(plan[id].shape, Shape::Refined(_)) && plan.roots.contains(&id);
    plan.config.newtypes && plan[id].priority != NamePriority::Derived && plan.is_scalar(id) && !is_forwarding_root()
}

/// Whether the type is spelled as one from outside the runtime, whose serde implementations are not exact.
fn is_standard(plan: &Plan, id: TypeId) -> bool {
    let ty = &plan[id];
    match ty.shape {
        _ if !ty.checks.is_empty() => false,
        Shape::Any | Shape::Bool | Shape::Map(_) => true,
        Shape::Refined(inner) => plan[inner].priority == NamePriority::Derived && !plan[inner].shape.is_declared(),
        _ => false,
    }
}

#[derive(Clone, Copy)]
enum Visit {
    New,
    Open,
    Done,
}

/// An alias cannot contain itself, so one type on each such cycle becomes a newtype.
fn break_alias_cycles(plan: &mut Plan, id: TypeId, visits: &mut [Visit]) {
    match visits[id.0] {
        _ if matches!(plan[id].form, Form::Declared | Form::Newtype) => {}
        Visit::Open => plan.types[id.0].form = Form::Newtype,
        Visit::Done => {}
        Visit::New => {
            visits[id.0] = Visit::Open;
            for part in plan[id].shape.parts() {
                break_alias_cycles(plan, part, visits);
            }
            visits[id.0] = Visit::Done;
        }
    }
}

/// A root that has a name is a distinct type, unless it only refers to one.
fn settle_root(plan: &mut Plan, root: TypeId) {
    if plan[root].priority == NamePriority::Derived {
        return;
    }
    let target = plan.underlying(root);
    if !matches!(plan[target].form, Form::Declared | Form::Newtype) {
        plan.types[root.0].form = Form::Newtype;
    } else if target != root && (plan[target].path(), plan[target].file) == (plan[root].path(), plan[root].file) {
        plan.types[target.0].priority = plan[root].priority;
        plan.types[root.0].form = Form::Inline;
    }
}

/// `types` are those of one module, which belongs to the type `parent`.
fn make_unique(plan: &mut Plan, types: &[TypeId], parent: &str, reserved: &[&str]) -> Vec<Problem> {
    let mut by_priority = types.to_vec();
    // Definitions go by their place in the file, which does not depend on what refers to them.
    by_priority.sort_by_key(|&id| {
        (plan[id].priority, plan[id].node.is_none(), (plan[id].priority != NamePriority::Derived).then_some(id))
    });
    let mut chosen_names = HashSet::new();
    let twice = by_priority
        .iter()
        .filter(|&&id| plan[id].priority == NamePriority::Chosen && !chosen_names.insert(&plan[id].name));
    let problems =
        twice.map(|&id| Problem::new(format_args!("two different types are renamed to {}", plan[id].name))).collect();

    let wishes = by_priority.iter().map(|&id| {
        let name = plan[id].name.clone();
        let [in_parent, by_kind] = [format!("{parent}{name}"), format!("{name}{}", noun(&plan[id].shape))];
        if reserved.contains(&&*name) && name != parent {
            vec![in_parent, by_kind]
        } else {
            vec![name, by_kind, in_parent]
        }
    });
    let names = words::unique_names(wishes.collect(), vec![None; types.len()], reserved, "");
    for (id, name) in by_priority.into_iter().zip(names) {
        plan.types[id.0].name = name;
    }
    problems
}

fn noun(shape: &Shape) -> &'static str {
    match shape {
        Shape::Text { .. } => "Text",
        Shape::Integer { .. } | Shape::Number { .. } => "Number",
        Shape::List { .. } | Shape::Tuple(_) => "List",
        Shape::Map(_) | Shape::Struct(_) => "Object",
        Shape::Enum(_) | Shape::OpenEnum(_) | Shape::Cases(_) => "Kind",
        _ => "Value",
    }
}
