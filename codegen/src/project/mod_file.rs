//! The `mod.rs` of the output folder.

use indexmap::IndexMap;

use super::{Conversions, Entry, Project, conversions, relative};
use crate::Generated;
use crate::plan::words;
use crate::print::HEADER;

/// The name and the JSON value of the member by which a module's documents state their version.
type VersionMember = Option<(String, String)>;

/// `modules` and `versions` have an item for each of the project's entries.
pub(super) fn text(
    project: &Project,
    modules: &[Generated],
    versions: &[VersionMember],
    conversions: &Conversions<'_>,
) -> String {
    let entries: Vec<(usize, &Entry)> = project.entries.iter().enumerate().collect();
    let mut text = format!("{HEADER}. Do not edit.\n{}", module_tree(project, &entries, 0, conversions));
    text += &root_list(project, modules);
    if project.entries.iter().any(|entry| entry.family().is_some()) {
        text += &version_list(project, modules, versions, conversions);
        text += &for_each_version(project);
    }
    text
}

/// The attribute that puts a module behind its cargo feature.
fn gate(entry: &Entry) -> Option<String> {
    Some(format!("#[cfg(feature = {:?})]", entry.feature.as_ref()?))
}

/// The same with a space after it, or nothing.
fn inline_gate(entry: &Entry) -> String {
    gate(entry).map(|gate| gate + " ").unwrap_or_default()
}

fn label(entry: &Entry) -> String {
    words::type_name(&entry.module.join(" "))
}

/// A macro that lists the root types, for code that has a case for each module.
fn root_list(project: &Project, modules: &[Generated]) -> String {
    let roots = project.entries.iter().zip(modules).filter_map(|(entry, module)| {
        let root = module.root.as_ref()?;
        let (gate, label, format) = (inline_gate(entry), label(entry), &entry.module[0]);
        Some(format!("{gate}{label}({format:?}, {0:?}) = {0}::{root},\n", entry.name()))
    });
    let doc = "each module's label, first name, path and root type, in the configured order";
    list_macro("with_root_types", doc, &roots.collect::<String>())
}

/// A macro that lists how a version is recognized, and how it is made from each earlier one.
fn version_list(
    project: &Project,
    modules: &[Generated],
    versions: &[VersionMember],
    conversions: &Conversions<'_>,
) -> String {
    let mut rows = String::new();
    for (index, (entry, module)) in project.entries.iter().zip(modules).enumerate() {
        let Some(root) = &module.root else { continue };
        let (gate, name) = (inline_gate(entry), entry.name());
        let sources = conversions.chains(index).into_iter().map(|chain| {
            let old = &project.entries[chain.from];
            format!(" {}{} => {name}::{},", inline_gate(old), label(old), chain.function)
        });
        rows += &format!(
            "{gate}{}({:?}) = {name}::{root} {{{} }},\n",
            label(entry),
            versions[index],
            sources.collect::<String>()
        );
    }
    list_macro(
        "with_versions",
        "each module's label, the member that states its version, its root type and its conversions",
        &rows,
    )
}

fn list_macro(name: &str, doc: &str, rows: &str) -> String {
    let rule = block("($then:ident) =>", &block("$then!", rows));
    format!(
        "\n/// Calls `$then!` with {doc}.\n#[allow(unused_macros)]\n{}",
        block(&format!("macro_rules! {name}"), &format!("{};", rule.trim_end()))
    )
}

fn for_each_version(project: &Project) -> String {
    let mut families: IndexMap<&[String], String> = IndexMap::new();
    for entry in &project.entries {
        let Some((family, [.., parent, version])) = entry.family().map(|family| (family, &entry.module[..])) else {
            continue;
        };
        let copy =
            format!("{}const _: () = {{ use {parent}::{version} as version; $($item)* }};\n", inline_gate(entry));
        *families.entry(family).or_default() += &copy;
    }
    let rules = families.iter().map(|(family, copies)| {
        format!("{};\n", block(&format!("({} {{ $($item:item)* }}) =>", family.join("::")), copies).trim_end())
    });
    let doc = "/// Repeats items for each version in a module, which has to be in scope. They name it `version`.";
    format!("\n{doc}\n#[allow(unused_macros)]\n{}", block("macro_rules! for_each_version", &rules.collect::<String>()))
}

/// The declarations of `entries`, which share their first `depth` names.
fn module_tree(project: &Project, entries: &[(usize, &Entry)], depth: usize, conversions: &Conversions<'_>) -> String {
    let mut groups: IndexMap<&str, Vec<(usize, &Entry)>> = IndexMap::new();
    entries.iter().for_each(|&(index, entry)| groups.entry(&entry.module[depth]).or_default().push((index, entry)));
    let (mut text, mut latest) = (String::new(), String::new());
    for (name, group) in &groups {
        let (index, first) = group[0];
        let share_a_feature =
            |entries: &[(usize, &Entry)]| entries.iter().all(|(_, entry)| entry.feature == first.feature);
        let is_gated_here = share_a_feature(group) && !(depth > 0 && share_a_feature(entries));
        let (docs, mut body) = match &first.doc {
            _ if first.module.len() > depth + 1 => {
                (format!("/// The versions of `{name}`.\n"), module_tree(project, group, depth + 1, conversions))
            }
            // As an inner attribute, so that its links start from inside the module.
            Some(doc) => {
                let page = relative(&first.config.base.join(doc), &project.out_dir);
                (String::new(), format!("#![doc = include_str!({page:?})]\ninclude!({:?});", first.file()))
            }
            None => (format!("/// The types of `{}`.\n", first.name()), format!("include!({:?});", first.file())),
        };
        let gate = gate(first).filter(|_| is_gated_here).map(|gate| gate + "\n").unwrap_or_default();
        if first.module.len() == depth + 1 {
            if !conversions.chains(index).is_empty() {
                body += &format!("\ninclude!({:?});", conversions::file(first));
            }
            if first.family().is_some() && !groups.contains_key("latest") {
                let docs = "/// The last version that is configured, and so another module after each new draft.";
                latest = format!("\n{docs}\n{gate}#[allow(unused_imports)]\npub use self::{name} as latest;\n");
            }
        }
        text += &format!("\n{docs}{gate}{}", block(&format!("pub mod {name}"), body.trim_start()));
    }
    text + &latest
}

/// `head`, then `body` indented in braces.
fn block(head: &str, body: &str) -> String {
    let lines = body.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") });
    format!("{head} {{\n{}}}\n", lines.collect::<String>())
}
