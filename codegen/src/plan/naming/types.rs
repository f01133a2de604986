//! Decides which types get a name, and makes the names of each module unique.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::error::Problem;
use crate::plan::model::{Form, Module, NamePriority, Plan, Shape, TypeId};
use crate::plan::places::Places;
use crate::plan::words;
use crate::schema::FileId;

/// What a module has besides its types.
const RESERVED_MODULES: &[&str] =
    &["builder", "rule", "check", "pattern", "rt", "v1", "std", "core", "alloc", "exactify_runtime", "rustfmt"];

pub(super) fn name_types(plan: &mut Plan, places: &Places) -> Vec<Problem> {
    let order = reading_order(plan);
    for &id in &order {
        plan.types[id.0].form = form_of(plan, id);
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
    let mut problems = Vec::new();
    let mut taken: HashSet<String> = RESERVED_MODULES.iter().map(|&name| name.to_owned()).collect();
    for (file, types) in by_file {
        problems.extend(make_unique(plan, &types, places.root_name(file)));
        let stem = words::snake(words::file_stem(&plan.graph[file].document.name));
        let name = words::claim(&mut taken, [stem.clone(), format!("{stem}_types")], "_");
        plan.modules.push(Module { file, name, types });
    }
    problems
}

/// Each type before its parts, from the roots; then the definitions that nothing refers to.
fn reading_order(plan: &Plan) -> Vec<TypeId> {
    let named = plan.ids().filter(|&id| plan[id].priority != NamePriority::Derived);
    let mut left: Vec<TypeId> = plan.roots.iter().copied().chain(named).rev().collect();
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
        _ if !ty.checks.is_empty() => Form::Alias,
        _ if ty.priority == NamePriority::Derived => Form::Inline,
        _ if is_standard(plan, id) => Form::Newtype,
        _ => Form::Alias,
    }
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

/// A root is a distinct type, unless it only refers to one.
fn settle_root(plan: &mut Plan, root: TypeId) {
    let target = plan.underlying(root);
    if !matches!(plan[target].form, Form::Declared | Form::Newtype) {
        plan.types[root.0].form = Form::Newtype;
    } else if target != root && (&plan[target].name, plan[target].file) == (&plan[root].name, plan[root].file) {
        plan.types[target.0].priority = plan[root].priority;
        plan.types[root.0].form = Form::Inline;
    }
}

fn make_unique(plan: &mut Plan, types: &[TypeId], root_name: &str) -> Vec<Problem> {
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
        let [in_root, by_kind] = [format!("{root_name}{name}"), format!("{name}{}", noun(&plan[id].shape))];
        if words::RESERVED_TYPES.contains(&&*name) && name != root_name {
            vec![in_root, by_kind]
        } else {
            vec![name, by_kind, in_root]
        }
    });
    let names = words::unique_names(wishes.collect(), vec![None; types.len()], words::RESERVED_TYPES, "");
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
        Shape::Enum(_) | Shape::Cases(_) => "Kind",
        _ => "Value",
    }
}
