//! The last pass over the plan, which makes every name unique where it has to be.
//!
//! Until then a type has the name that its place suggests, and a field or a listed value only one that the user chose.
//! The variants of unions and cases are named earlier, since the types that they hold are named after them.

mod members;
mod modules;
mod shared;
mod types;

use super::model::Plan;
use super::overrides::Overrides;
use super::places::Places;
use crate::error::Problem;

pub(super) fn name_all(plan: &mut Plan, places: &Places, overrides: &Overrides) -> Vec<Problem> {
    members::name_members(&mut plan.types);
    let aliases = shared::share_scalar_unions(plan, overrides);
    types::name_types(plan, places, &aliases)
}
