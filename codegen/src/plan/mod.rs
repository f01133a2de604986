//! The second stage: from a graph of rules to a flat table of shapes.
//!
//! A shape absorbs the rules that it can hold, and all others are listed as its checks. No rule can go missing.
//!
//! [`shape`] picks the shape of each type in the [`table`], which grows as shapes ask for the types of their parts.
//! It asks [`logic`] what a set of rules implies. [`naming`] then settles the names, and [`sharing`] makes
//! one type of those that are equal.

mod context;
mod defaults;
mod empty;
mod gaps;
mod labels;
pub(crate) mod limits;
mod logic;
mod model;
mod naming;
mod overrides;
mod places;
mod roots;
mod shape;
mod sharing;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod words;

pub(crate) use self::defaults::{stated_default, stated_tag};
use self::limits::Limits;
use self::logic::Logic;
pub(crate) use self::model::*;
use self::overrides::Overrides;
use self::places::Places;
use self::table::Table;
use crate::error::Error;
use crate::load::Loaded;

/// [`Limits::max_merged_parts`] for a schema that has proved to need more than it may have.
const FEW_MERGED_PARTS: usize = 500;

pub(crate) fn plan(loaded: &Loaded) -> Result<Plan, Error> {
    plan_with(loaded, Limits::default())
}

fn plan_with(loaded: &Loaded, limits: Limits) -> Result<Plan, Error> {
    let mut logic = Logic::new(loaded.graph.clone(), limits.max_wasted_fuel);
    let (mut table, mut roots) = start(&mut logic, loaded, limits)?;
    let mut overrun = None;
    while let Some(subject) = table.next_unshaped() {
        let (shape, checks) = shape::of(&mut logic, &mut table, &subject);
        (table[subject.id].shape, table[subject.id].checks) = (shape, checks);
        if overrun.is_none() && (table.is_out_of_merges() || logic.is_rationed()) {
            // Going on would leave thousands of merged types that nobody wants, so start again with few.
            overrun = Some(table.place_of(&logic.graph, subject.id));
            (table, roots) = start(&mut logic, loaded, Limits { max_merged_parts: FEW_MERGED_PARTS, ..limits })?;
        }
    }
    let mut warnings = [loaded.warnings.clone(), table.gaps.warnings(&logic.graph)].concat();
    warnings.extend(overrun.filter(|_| logic.is_rationed()).and_then(|node| gaps::out_of_fuel(&logic.graph, node)));

    let Table { types, by_node, places, overrides, .. } = table;
    let mut plan = Plan {
        config: loaded.config.clone(),
        graph: logic.graph,
        types,
        roots,
        modules: Vec::new(),
        operations: loaded.operations.clone(),
        by_node,
        #[cfg(feature = "cli")]
        derived_from: logic.derived_from,
        warnings,
    };
    roots::unname_empty(&mut plan, loaded);
    let mut problems = naming::name_all(&mut plan, &places, &overrides);
    overrides.decorate(&mut plan.types);
    sharing::share_equal_types(&mut plan);
    problems.extend(overrides.unused());
    Error::check(problems)?;
    plan.warnings.extend(empty::warnings(&plan));
    Ok(plan)
}

/// A table with a type, not yet shaped, for each root and definition; and the types of the roots.
fn start(logic: &mut Logic, loaded: &Loaded, limits: Limits) -> Result<(Table, Vec<TypeId>), Error> {
    let written = places::nodes_by_origin(&loaded.graph);
    let overrides = Overrides::new(logic, loaded, &loaded.config, &written)?;
    let mut table = Table::new(Places::new(&loaded.graph, &overrides, written), overrides, limits);
    table.is_tolerant = loaded.config.tolerant;
    let roots = roots::ask_for_types(logic, &mut table, loaded);
    for &definition in &loaded.definitions {
        table.type_at(logic, definition);
    }
    for operation in &loaded.operations.all {
        for (schema, &node) in operation.schemas().filter_map(|it| Some((it, loaded.operations.nodes.get(it)?))) {
            let id = table.type_at(logic, node);
            table[id].is_request |= *schema == operation.request;
            // It may have been merged with one that has the same name.
            table.by_node.insert(node, id);
        }
    }
    Ok((table, roots))
}
