//! The roots that get no type: those that were not asked for, and those that only hold a file's definitions.

use super::logic::Logic;
use super::model::{NamePriority, Plan, Shape, TypeId};
use super::table::Table;
use crate::load::Loaded;

/// The type of each root. One that is left out has a nameless type, which only says what file it is of.
pub(super) fn ask_for_types(logic: &Logic, table: &mut Table, loaded: &Loaded) -> Vec<TypeId> {
    let types = loaded.roots.iter().map(|&root| {
        if !loaded.left_out.contains(&root) {
            return table.type_at(logic, root);
        }
        let context = table.places.context_of(logic, &table.overrides, root);
        table.add_shaped(Shape::Any, &context, None)
    });
    types.collect()
}

/// Takes the name from each root that accepts any value or any object, in a file that has definitions.
pub(super) fn unname_empty(plan: &mut Plan, loaded: &Loaded) {
    for root in plan.roots.clone() {
        let ty = &plan[root];
        let is_free_form = |id: TypeId| matches!(plan[id].shape, Shape::Any) && plan[id].checks.is_empty();
        let says_nothing = match ty.shape {
            Shape::Map(value) => ty.checks.is_empty() && is_free_form(value),
            _ => is_free_form(root),
        };
        let mut definitions = loaded.definitions.iter().filter_map(|node| plan.by_node.get(node));
        if says_nothing && ty.priority == NamePriority::Root && definitions.any(|&id| plan[id].file == ty.file) {
            plan.types[root.0].priority = NamePriority::Derived;
        }
    }
}
