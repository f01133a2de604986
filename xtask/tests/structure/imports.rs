//! Which module names which. A path counts wherever it is written, and re-exports are followed to their source.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use crate::source::{Source, shared_length};

/// A crate's top modules. One may import from its own row, and from those above.
type Rooms = &'static [&'static [&'static str]];

/// The generator's, in the order of its stages.
pub const PIPELINE: Rooms = &[
    &["config", "error", "document", "output", "syntax"],
    &["overlay", "pattern", "retired"],
    &["schema"],
    &["solve"],
    &["load"],
    &["plan"],
    &["lower"],
    &["declare", "emit"],
    &["print"],
    &["check_options", "generate"],
    &["conversion", "fit"],
    &["sample", "harness", "drift", "explain", "outline", "project", "cli", "main"],
];

pub const RUNTIME: Rooms = &[
    &["by_address", "error", "hash", "number", "pattern"],
    &["format", "schemas", "shape"],
    &["value"],
    &["cel"],
    &["check"],
    &["write"],
    &["read"],
    &["build", "capture", "conversion", "patch"],
    &["types"],
    &["declared"],
    &["canonical", "document", "ecosystem", "fallback", "kubernetes", "operation", "prelude"],
    &["private"],
];

/// How many re-exports in a row are followed. An item and a macro with one name could make a circle of them.
const MAX_RE_EXPORTS: usize = 16;

type Path = Vec<String>;

/// A module, and an item that it names.
type Import = (Path, Path);

pub fn against_the_order(rooms: Rooms, sources: &[Source]) -> Vec<String> {
    let row = |name: &String| rooms.iter().position(|row| row.contains(&name.as_str()));
    let modules: BTreeSet<String> = sources.iter().filter_map(|source| source.module().into_iter().next()).collect();
    let unknown = modules.iter().filter(|name| row(name).is_none()).map(|name| format!("{name} is in no row"));
    let backward = imports(sources).into_iter().filter(|(from, to)| {
        from.first().and_then(row).zip(to.first().and_then(row)).is_some_and(|(from, to)| from < to)
    });
    unknown.chain(backward.map(|import| describe(&import))).collect()
}

/// A folder's `mod.rs` and the files in that folder may import each other.
pub fn mutual(sources: &[Source]) -> Vec<String> {
    let modules: BTreeSet<Path> = sources.iter().map(Source::module).collect();
    let mut between_siblings: BTreeMap<(Path, Path), Import> = BTreeMap::new();
    for (from, to) in imports(sources) {
        let depth = shared_length(&from, &to);
        let [left, right] = [&from, &to].map(|path| modules.get(path.get(..=depth)?).cloned());
        between_siblings.extend(left.zip(right).map(|siblings| (siblings, (from, to))));
    }
    let pairs =
        between_siblings.iter().filter(|((left, right), _)| left < right).filter_map(|((left, right), there)| {
            let back = between_siblings.get(&(right.clone(), left.clone()))?;
            Some(format!("{}, and {}", describe(there), describe(back)))
        });
    pairs.collect()
}

fn describe((from, to): &Import) -> String {
    format!("{} imports {}", from.join("::"), to.join("::"))
}

fn imports(sources: &[Source]) -> BTreeSet<Import> {
    let modules: BTreeSet<Path> = sources.iter().map(Source::module).collect();
    let (mut written, mut re_exports) = (Vec::new(), BTreeMap::new());
    for (module, item) in sources.iter().flat_map(Source::items) {
        let mut paths = Vec::new();
        find_paths(item.to_token_stream(), &[], &mut paths);
        for path in paths.iter().filter_map(|path| from_root(&module, path, &modules)) {
            if let (syn::Item::Use(_), Some(name)) = (item, path.last()) {
                re_exports.insert([&module[..], std::slice::from_ref(name)].concat(), path.clone());
            }
            written.push((module.clone(), path));
        }
    }
    // `pub use self::plan::plan` gives an item its module's name, and `use self::Kind::*` leads back to itself.
    re_exports.retain(|name, target| !modules.contains(name) && !target.starts_with(name));
    let step = |path: &Path| {
        (1..=path.len()).find_map(|length| Some([re_exports.get(&path[..length])?, &path[length..]].concat()))
    };
    written
        .into_iter()
        .filter_map(|(from, to)| Some((from, std::iter::successors(Some(to), step).take(MAX_RE_EXPORTS).last()?)))
        .collect()
}

/// `path`, as it is written in `module`, from the crate's root. `None` if it does not start at a module.
fn from_root(module: &[String], path: &[String], modules: &BTreeSet<Path>) -> Option<Path> {
    let (first, rest) = path.split_first()?;
    let supers = path.iter().take_while(|name| *name == "super").count();
    match first.as_str() {
        "crate" => Some(rest.to_vec()),
        "self" => Some([module, rest].concat()),
        "super" => Some([&module[..module.len().checked_sub(supers)?], &path[supers..]].concat()),
        _ => modules.contains(&[module, &path[..1]].concat()).then(|| [module, path].concat()),
    }
}

/// Adds each path of two names or more in `tokens` to `found`. `prefix` is what stands before a `use`'s braces.
fn find_paths(tokens: TokenStream, prefix: &[String], found: &mut Vec<Path>) {
    let (mut path, mut colons, mut is_quoted) = (Path::new(), 0, false);
    for token in tokens.into_iter().map(Some).chain([None]) {
        let goes_on = colons == 2;
        colons = if matches!(&token, Some(TokenTree::Punct(punct)) if punct.as_char() == ':') { colons + 1 } else { 0 };
        match token {
            _ if colons > 0 => continue,
            Some(TokenTree::Ident(ref name)) if goes_on => {
                path.push(name.to_string());
                continue;
            }
            Some(TokenTree::Group(ref group)) if goes_on && group.delimiter() == Delimiter::Brace => {
                find_paths(group.stream(), &[prefix, &std::mem::take(&mut path)].concat(), found);
            }
            // What these macros hold is generated code.
            Some(TokenTree::Group(_)) if is_quoted => {}
            Some(TokenTree::Group(ref group)) => find_paths(group.stream(), &[], found),
            _ => {}
        }
        is_quoted = path.last().is_some_and(|name| name.ends_with("quote"));
        if !path.is_empty() && prefix.len() + path.len() > 1 {
            found.push([prefix, &path].concat());
        }
        path.clear();
        if let Some(TokenTree::Ident(name)) = token {
            path.push(name.to_string());
        }
    }
}

#[test]
fn an_import_against_the_pipeline_is_found() {
    let sources = [
        Source::new("lib.rs", "pub use generate::Generated;"),
        Source::new("generate.rs", "use crate::plan::Plan;"),
        Source::new("plan/mod.rs", "use crate::{Generated, load::{self, Files}};"),
        Source::new("plan/names.rs", "fn f() { assert!(super::super::emit::g()); quote!(crate::print::h); }"),
        Source::new("stray.rs", ""),
    ];
    assert_eq!(
        against_the_order(PIPELINE, &sources),
        ["stray is in no row", "plan imports generate::Generated", "plan::names imports emit::g"]
    );
}

#[test]
fn modules_that_import_each_other_are_found() {
    let sources = [
        Source::new("a/mod.rs", "pub use self::left::Left; enum Parent {} use self::Parent::*;"),
        Source::new("a/left.rs", "use super::{Parent, right::Right};"),
        Source::new("a/right.rs", "use crate::a::Left; use crate::b::B;"),
        Source::new("b.rs", "use crate::c::C; mod tests { use crate::a::Left; }"),
        Source::new("c.rs", "struct C(crate::b::B);"),
    ];
    assert_eq!(
        mutual(&sources),
        ["a::left imports a::right::Right, and a::right imports a::left::Left", "b imports c::C, and c imports b::B"]
    );
}
