//! Which standard traits each type can have, and other facts that depend on all of a type's parts.

use super::groups::groups;
use super::model::DefaultValue;
use super::spelling::Spelling;
use crate::plan::{Payload, Plan, Shape, TypeId};

const STANDARD: [&str; 9] = ["Debug", "Clone", "Copy", "Default", "PartialEq", "Eq", "Hash", "PartialOrd", "Ord"];

/// Each fact is indexed by [`TypeId`].
pub(super) struct Traits {
    copy: Vec<bool>,
    finite: Vec<bool>,
    unordered: Vec<bool>,
    custom: Vec<bool>,
    recursive: Vec<bool>,
}

impl Traits {
    pub fn new(plan: &Plan) -> Self {
        let mut users = vec![Vec::new(); plan.types.len()];
        for id in plan.ids() {
            plan[id].shape.parts().into_iter().for_each(|part| users[part.0].push(id));
        }
        let holds_json = |shape: &Shape| match shape {
            Shape::Any | Shape::Custom { .. } => true,
            Shape::Union(union) => union.variants.iter().any(|variant| matches!(variant.payload, Payload::Other(_))),
            _ => false,
        };
        // A tolerant type may hold what did not fit.
        let keeps_json = |shape: &Shape| {
            plan.config.tolerant && (shape.is_declared() || matches!(shape, Shape::List { .. } | Shape::Map(_)))
        };
        let owns_memory = |shape: &Shape| match shape {
            _ if keeps_json(shape) => true,
            Shape::Text { .. } | Shape::List { .. } | Shape::Map(_) => true,
            Shape::Struct(record) => record.rest.iter().any(|rest| rest.value.is_some()),
            Shape::Tuple(tuple) => tuple.rest.is_some(),
            _ => holds_json(shape),
        };
        // A member that is added to such a struct may be neither `Copy` nor `Ord`.
        let may_grow =
            |shape: &Shape| plan.config.non_exhaustive && matches!(shape, Shape::Struct(_) | Shape::Tuple(_));
        let parts =
            |id: TypeId| -> Vec<TypeId> { plan[id].shape.parts().into_iter().map(|it| plan.original(it)).collect() };
        let mut recursive = vec![false; plan.types.len()];
        for group in groups(plan.ids(), &parts) {
            for &id in &group {
                recursive[id.0] = group.len() > 1 || parts(id).contains(&id);
            }
        }
        let mut copy = throughout(plan, &users, |shape| Some(false).filter(|_| owns_memory(shape) || may_grow(shape)));
        let mut unordered = anywhere(plan, &users, |shape| holds_json(shape) || may_grow(shape) || keeps_json(shape));
        let mut loose: Vec<TypeId> = plan.ids().filter(|&id| Spelling::is_loose(plan, id)).collect();
        while let Some(id) = loose.pop() {
            if copy[id.0] || !unordered[id.0] {
                (copy[id.0], unordered[id.0]) = (false, true);
                loose.extend(&users[id.0]);
            }
        }
        Self {
            recursive,
            copy,
            unordered,
            finite: throughout(plan, &users, |shape| shape.is_declared().then_some(true)),
            custom: anywhere(plan, &users, |shape| matches!(shape, Shape::Custom { .. })),
        }
    }

    /// The standard traits that the type derives, in their conventional order.
    pub fn derives(&self, id: TypeId, default: Option<&DefaultValue>) -> Vec<&'static str> {
        let can_derive = |name: &&str| match *name {
            "Copy" => self.copy[id.0],
            "Default" => matches!(default, Some(DefaultValue::Empty | DefaultValue::Variant(_))),
            "PartialOrd" | "Ord" => !self.unordered[id.0],
            _ => true,
        };
        STANDARD.into_iter().filter(can_derive).collect()
    }

    pub fn is_copy(&self, id: TypeId) -> bool {
        self.copy[id.0]
    }

    /// Whether the type reaches a struct, an enum or a leaf by every path, without containing itself first.
    pub fn is_finite(&self, id: TypeId) -> bool {
        self.finite[id.0]
    }

    pub fn is_recursive(&self, id: TypeId) -> bool {
        self.recursive[id.0]
    }

    pub fn holds_custom(&self, id: TypeId) -> bool {
        self.custom[id.0]
    }
}

/// Whether the derive at `path` is of a standard trait, which a type has already wherever it can.
pub(super) fn is_standard(path: &str) -> bool {
    let names: Vec<&str> = path.split("::").map(str::trim).filter(|name| !name.is_empty()).collect();
    matches!(names[..], [name] | ["std" | "core", .., name] if STANDARD.contains(&name))
}

/// For each type, whether `is` holds for it or for any part, however deep.
fn anywhere(plan: &Plan, users: &[Vec<TypeId>], is: impl Fn(&Shape) -> bool) -> Vec<bool> {
    let mut found = vec![false; users.len()];
    let mut left: Vec<TypeId> = plan.ids().filter(|&id| is(&plan[id].shape)).collect();
    while let Some(id) = left.pop() {
        if !std::mem::replace(&mut found[id.0], true) {
            left.extend(&users[id.0]);
        }
    }
    found
}

/// For each type, what `decide` says, or else whether it is true of all its parts. On a cycle it is not.
fn throughout(plan: &Plan, users: &[Vec<TypeId>], decide: impl Fn(&Shape) -> Option<bool>) -> Vec<bool> {
    let waits_for = |id: TypeId| match decide(&plan[id].shape) {
        Some(true) => 0,
        Some(false) => usize::MAX,
        None => plan[id].shape.parts().len(),
    };
    let mut waiting: Vec<usize> = plan.ids().map(waits_for).collect();
    let mut left: Vec<TypeId> = plan.ids().filter(|id| waiting[id.0] == 0).collect();
    while let Some(id) = left.pop() {
        for &user in &users[id.0] {
            left.extend((waiting[user.0] == 1).then_some(user));
            waiting[user.0] = waiting[user.0].saturating_sub(1);
        }
    }
    waiting.into_iter().map(|count| count == 0).collect()
}
