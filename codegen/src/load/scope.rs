//! Dynamic scopes. A subschema is loaded once for each, so no reference is left to resolve at run time.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::resources::Resource;
use crate::schema::{Graph, Origin};

/// The target of each dynamic anchor, by the outermost resource on the way here that has it.
pub(super) type Scope = Rc<BTreeMap<String, Origin>>;

/// The scope inside `resource`, when it is reached from `outer`.
pub(super) fn enter(resource: &Resource, outer: &Scope) -> Scope {
    let mut scope = outer.clone();
    for (name, pointer) in resource.dynamic_anchors.iter().filter(|(name, _)| !outer.contains_key(*name)) {
        Rc::make_mut(&mut scope).insert(name.clone(), Origin { file: resource.root.file, pointer: pointer.clone() });
    }
    scope
}

/// For each subschema, the dynamic anchors that it, or any subschema that it leads to, looks up.
///
/// Scopes that differ only in other anchors need no separate copies of it.
#[derive(Default)]
pub(super) struct Needs(HashMap<Origin, HashSet<String>>);

impl Needs {
    pub fn trim(&self, origin: &Origin, scope: &Scope) -> Scope {
        let is_needed = |name: &String| self.0.get(origin).is_some_and(|names| names.contains(name));
        let needed = scope.iter().filter(|(name, _)| is_needed(name));
        Rc::new(needed.map(|(name, target)| (name.clone(), target.clone())).collect())
    }

    /// Passes each of `lookups` on to all that leads to it in `graph`. False if nothing was new.
    pub fn learn(&mut self, graph: &Graph, lookups: &[(Origin, String)]) -> bool {
        let mut referrers: HashMap<&Origin, HashSet<&Origin>> = HashMap::new();
        for (node, origin) in graph.nodes.iter().filter_map(|node| Some((node, node.origin.as_ref()?))) {
            let parameters = node.notes.rust_type.iter().flat_map(|ty| ty.parameters.iter().copied());
            let parts = node.rules.iter().flat_map(|&rule| graph[rule].subschemas()).chain(parameters);
            for part in parts.filter_map(|part| graph[part].origin.as_ref()) {
                referrers.entry(part).or_default().insert(origin);
            }
        }
        let mut left: Vec<(&Origin, &String)> = lookups.iter().map(|(origin, name)| (origin, name)).collect();
        let (mut seen, mut is_new) = (HashSet::new(), false);
        while let Some((origin, name)) = left.pop() {
            if seen.insert((origin, name)) {
                is_new |= self.0.entry(origin.clone()).or_default().insert(name.clone());
                left.extend(referrers.get(origin).into_iter().flatten().map(|&referrer| (referrer, name)));
            }
        }
        is_new
    }
}
