//! The `mod.rs` of the output folder.

use super::{Entry, Project, relative};
use crate::Generated;
use crate::plan::words;
use crate::print::HEADER;

/// `modules` has the code of each of the project's entries.
pub(super) fn text(project: &Project, modules: &[Generated]) -> String {
    let entries: Vec<&Entry> = project.entries.iter().collect();
    format!("{HEADER}. Do not edit.\n{}{}", module_tree(project, &entries, 0), root_list(project, modules))
}

/// The attribute that puts a module behind its cargo feature.
fn gate(entry: &Entry) -> Option<String> {
    Some(format!("#[cfg(feature = {:?})]", entry.feature.as_ref()?))
}

/// A macro that lists the root types, for code that has a case for each module.
fn root_list(project: &Project, modules: &[Generated]) -> String {
    let roots = project.entries.iter().zip(modules).filter_map(|(entry, module)| {
        let root = module.root.as_ref()?;
        let gate = gate(entry).map(|gate| gate + " ").unwrap_or_default();
        let (label, format) = (words::type_name(&entry.module.join(" ")), &entry.module[0]);
        Some(format!("            {gate}{label}({format:?}, {0:?}) = {0}::{root},\n", entry.name()))
    });
    format!(
        "\n/// Calls `$then!` with each module's label, first name, path and root type, in the configured order.\n\
         #[allow(unused_macros)]\nmacro_rules! with_root_types {{\n    ($then:ident) => {{\n        $then! {{\n{}        }}\n    }};\n}}\n",
        roots.collect::<String>()
    )
}

/// The declarations of `entries`, which share their first `depth` names.
fn module_tree(project: &Project, entries: &[&Entry], depth: usize) -> String {
    let mut groups: indexmap::IndexMap<&str, Vec<&Entry>> = indexmap::IndexMap::new();
    entries.iter().for_each(|entry| groups.entry(&entry.module[depth]).or_default().push(entry));
    let mut text = String::new();
    for (name, group) in groups {
        let first = group[0];
        let share_a_feature = |entries: &[&Entry]| entries.iter().all(|entry| entry.feature == first.feature);
        let is_gated_here = share_a_feature(&group) && !(depth > 0 && share_a_feature(entries));
        let (docs, body) = match &first.doc {
            _ if first.module.len() > depth + 1 => {
                (format!("/// The versions of `{name}`.\n"), module_tree(project, &group, depth + 1))
            }
            // As an inner attribute, so that its links start from inside the module.
            Some(doc) => {
                let page = relative(&first.config.base.join(doc), &project.out_dir);
                (String::new(), format!("#![doc = include_str!({page:?})]\ninclude!({:?});", first.file()))
            }
            None => (format!("/// The types of `{}`.\n", first.name()), format!("include!({:?});", first.file())),
        };
        let gate = gate(first).filter(|_| is_gated_here).map(|gate| gate + "\n").unwrap_or_default();
        text += &format!("\n{docs}{gate}{}", block(&format!("pub mod {name}"), body.trim_start()));
    }
    text
}

/// `head`, then `body` indented in braces.
fn block(head: &str, body: &str) -> String {
    let lines = body.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") });
    format!("{head} {{\n{}}}\n", lines.collect::<String>())
}
