//! The option `only`, which narrows what is wanted to some definitions.

use indexmap::IndexSet;

use super::catalog::Catalog;
use super::wanted::Wanted;
use crate::config::Config;
use crate::document::segments;
use crate::error::Problem;
use crate::schema::Origin;

pub(super) fn narrow(wanted: &mut Wanted, catalog: &mut Catalog<'_>, config: &Config) {
    if config.only.is_empty() {
        return;
    }
    let mut candidates: Vec<Origin> = wanted.roots.iter().chain(&wanted.definitions).cloned().collect();
    candidates.retain(|origin| !wanted.placeholders.contains(origin));
    let mut chosen: IndexSet<Origin> =
        wanted.roots.first().filter(|_| config.root_type.is_some()).cloned().into_iter().collect();
    for name in &config.only {
        let found = matching(catalog, &candidates, name);
        if found.is_empty() && !wanted.operations.named.contains(name) {
            let help = "give a definition's name, or its pointer, such as `/$defs/Order`; or with `operations` an operationId or a tag";
            catalog.problems.push(Problem::new(format_args!("only: there is no definition `{name}`")).help(help));
        }
        chosen.extend(found);
    }

    wanted.left_out.extend(wanted.roots.iter().filter(|root| !chosen.contains(*root)).cloned());
    wanted.definitions.retain(|origin| chosen.contains(origin));
    for (input, name, origin) in std::mem::take(&mut wanted.subjects) {
        if chosen.contains(&origin) {
            wanted.subjects.push((input, name, origin));
        } else if name.is_none() {
            let of_file = wanted.definitions.iter().filter(|definition| definition.file == origin.file);
            wanted.subjects.extend(of_file.map(|it| (input.clone(), Some(catalog.option_key(it)), it.clone())));
        }
    }
}

/// Those that `name` is the pointer or the key of, or else whose key differs from it as a type's name would.
fn matching(catalog: &Catalog<'_>, candidates: &[Origin], name: &str) -> Vec<Origin> {
    let key = |origin: &Origin| {
        let given = catalog.files[origin.file.0].names.get(&origin.pointer).cloned();
        given.or_else(|| segments(&origin.pointer).last()).unwrap_or_default()
    };
    let is_exact = |origin: &&Origin| match name.split_once('#') {
        Some((file, pointer)) => {
            let path = std::path::Path::new(&catalog.files[origin.file.0].document.name);
            pointer == origin.pointer && path.ends_with(file)
        }
        None => name == origin.pointer || name == key(origin),
    };
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let is_alike = |origin: &&Origin| !letters(name).is_empty() && letters(&key(origin)) == letters(name);
    let exact: Vec<Origin> = candidates.iter().filter(is_exact).cloned().collect();
    if exact.is_empty() { candidates.iter().filter(is_alike).cloned().collect() } else { exact }
}
