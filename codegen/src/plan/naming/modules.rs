//! Names the modules: one for each schema file, and one for the parts of each type.

use std::collections::HashSet;

use crate::config::Config;
use crate::plan::model::{Plan, Shape};
use crate::plan::words;
use crate::schema::FileId;

/// What generated code names at the top of a file's module.
const RESERVED: &[&str] =
    &["builder", "rule", "check", "pattern", "rt", "std", "core", "alloc", "exactify_runtime", "rustfmt"];

/// The name of each file's module.
pub(super) fn of_files(plan: &Plan, files: impl Iterator<Item = FileId>) -> Vec<String> {
    let mut taken: HashSet<String> = RESERVED.iter().chain(&["v1"]).map(|&name| name.to_owned()).collect();
    let names = files.map(|file| {
        let stem = words::snake(words::file_stem(&plan.graph[file].document.name));
        words::claim(&mut taken, [stem.clone(), format!("{stem}_types")], "_")
    });
    names.collect()
}

/// Puts a `_` after the name of each nested module that would hide what the code in its parent names.
pub(super) fn avoid_hiding(plan: &mut Plan) {
    let crates = users_crates(plan);
    let files: HashSet<&str> = plan.modules.iter().map(|module| module.name.as_str()).collect();
    for module in &plan.modules {
        let hides = |name: &str, depth: usize| {
            let is_file = files.contains(name) && name != module.name;
            let is_at_top = RESERVED.contains(&name) || is_file;
            is_at_top && depth == 0 || ["rt", "rule"].contains(&name) || crates.contains(name)
        };
        for &id in &module.types {
            for (depth, name) in plan.types[id.0].scope.iter_mut().enumerate() {
                if hides(name, depth) {
                    *name += "_";
                }
            }
        }
    }
}

/// Each word that starts a path in the user's types, derives and attributes.
fn users_crates(plan: &Plan) -> HashSet<String> {
    let Config { derive, derive_at, attribute, attribute_at, .. } = &plan.config;
    let types =
        plan.types.iter().filter_map(|ty| if let Shape::Custom { path, .. } = &ty.shape { Some(path) } else { None });
    let texts = types.chain(derive).chain(attribute).chain(derive_at.values().chain(attribute_at.values()).flatten());
    let paths = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':'));
    paths.filter_map(|path| Some(path.split_once("::")?.0.to_owned())).collect()
}
