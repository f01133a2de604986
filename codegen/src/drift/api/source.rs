//! The API of checked-in code that an earlier release generated. Every release writes its declarations as plain Rust.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use quote::ToTokens;
use syn::{Item, UseTree};

use super::model::{Builder, Kind, Public, Surface, Ty};
use super::syntax;
use crate::error::Problem;

/// The items of one schema file.
struct Module<'a> {
    name: String,
    /// The start of its types' public paths.
    prefix: String,
    items: &'a [Item],
}

impl Module<'_> {
    /// The public path of `name` in the nested module `scope`.
    fn path(&self, scope: &[String], name: impl Display) -> String {
        format!("{}{}{name}", self.prefix, scope.iter().map(|module| format!("{module}::")).collect::<String>())
    }
}

/// `today` is the API that the same schema gives now, if it still generates. It supplies what no declaration shows.
pub(super) fn surface(code: &str, today: Option<&Surface>) -> Result<Surface, Problem> {
    let unreadable = |cause: &dyn Display| Problem::new(format_args!("the generated code to compare with {cause}"));
    let file = syn::parse_file(code).map_err(|error| unreadable(&format_args!("is not Rust: {error}")))?;
    let wrapper = submodules(&file.items).next().map(|(_, items)| items).unwrap_or_default();
    let modules = modules(&file.items, wrapper);
    let paths: HashSet<String> = (modules.iter())
        .flat_map(|module| nested_items(module.items).into_iter().map(move |found| (module, found)))
        .filter_map(|(module, (scope, item))| Some(module.path(&scope, declared_name(item)?)))
        .collect();
    if paths.is_empty() {
        return Err(unreadable(&"declares no type that this release can find").help("regenerate it, and commit that"));
    }

    let mut surface = Surface { features: wrapper.iter().filter_map(needed_feature).collect(), ..Surface::default() };
    for module in &modules {
        let aliases = sibling_aliases(module.items);
        for (scope, item) in nested_items(module.items) {
            let generated = |names: &[String]| {
                let up = names.iter().take_while(|name| *name == "super").count();
                let from_top = [&scope[..scope.len().checked_sub(up)?], &names[up..]].concat();
                let (name, scope) = from_top.split_last()?;
                let in_sibling = || {
                    let (sibling, scope) = scope.split_first()?;
                    let sibling = modules.iter().find(|it| it.name == *aliases.get(sibling).unwrap_or(sibling))?;
                    Some(sibling.path(scope, name))
                };
                [Some(module.path(scope, name)), in_sibling()].into_iter().flatten().find(|path| paths.contains(path))
            };
            add_item(&mut surface, item, &module.path(&scope, ""), &generated);
        }
    }
    for (path, public) in &mut surface.types {
        let Some((today, builder)) = today.and_then(|today| today.under(path)) else { continue };
        complete(public, today);
        public.builder = builder.zip(today.builder.clone()).map(|(name, it)| Builder { name: name.to_owned(), ..it });
    }
    Ok(surface)
}

fn submodules(items: &[Item]) -> impl Iterator<Item = (&syn::ItemMod, &[Item])> {
    items.iter().filter_map(|item| match item {
        Item::Mod(module) => Some((module, &module.content.as_ref()?.1[..])),
        _ => None,
    })
}

/// `items` and those of the modules that they are nested in, each with these modules.
fn nested_items(items: &[Item]) -> Vec<(Vec<String>, &Item)> {
    let mut found = Vec::new();
    for item in items {
        match item {
            Item::Mod(syn::ItemMod { ident, content: Some((_, inner)), .. }) if is_nested_module(inner) => {
                let within = |(scope, item)| ([vec![ident.to_string()], scope].concat(), item);
                found.extend(nested_items(inner).into_iter().map(within));
            }
            _ => found.push((Vec::new(), item)),
        }
    }
    found
}

/// Only such a module starts by importing `rt` from its parent.
fn is_nested_module(items: &[Item]) -> bool {
    let Some(Item::Use(syn::ItemUse { tree, .. })) = items.first() else { return false };
    ["super :: rt", "super :: { rt , rule }"].contains(&tree.to_token_stream().to_string().as_str())
}

/// The private wrapper has either the items of one schema file, or a public module for each.
fn modules<'a>(file: &[Item], wrapper: &'a [Item]) -> Vec<Module<'a>> {
    if nested_items(wrapper).iter().any(|(_, item)| declared_name(item).is_some()) {
        return vec![Module { name: String::new(), prefix: String::new(), items: wrapper }];
    }
    let at_top =
        file.iter().find_map(|item| if let Item::Use(export) = item { first_of_group(&export.tree) } else { None });
    let public = submodules(wrapper).filter(|(module, _)| matches!(module.vis, syn::Visibility::Public(_)));
    let module = |(module, items): (&syn::ItemMod, _)| {
        let name = module.ident.to_string();
        Module { prefix: if at_top.as_ref() == Some(&name) { String::new() } else { format!("{name}::") }, name, items }
    };
    public.map(module).collect()
}

/// The `a` of `self::wrapper::{a::*, b}`.
fn first_of_group(tree: &UseTree) -> Option<String> {
    match tree {
        UseTree::Path(path) => first_of_group(&path.tree),
        UseTree::Group(group) => match group.items.first()? {
            UseTree::Path(path) => Some(path.ident.to_string()),
            _ => None,
        },
        _ => None,
    }
}

/// Maps `b` to `a` for each `use super::a as b`.
fn sibling_aliases(items: &[Item]) -> HashMap<String, String> {
    let imports = items.iter().filter_map(|item| match item {
        Item::Use(syn::ItemUse { tree: UseTree::Path(path), .. }) if path.ident == "super" => Some(&*path.tree),
        _ => None,
    });
    let imports = imports
        .flat_map(|tree| if let UseTree::Group(group) = tree { group.items.iter().collect() } else { vec![tree] });
    let aliases = imports.filter_map(|tree| match tree {
        UseTree::Rename(import) => Some((import.rename.to_string(), import.ident.to_string())),
        _ => None,
    });
    aliases.collect()
}

fn needed_feature(item: &Item) -> Option<String> {
    let Item::Macro(call) = item else { return None };
    call.mac.path.segments.last()?.ident.to_string().strip_prefix("needs_").map(str::to_owned)
}

fn declared_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Type(alias) => Some(&alias.ident),
        Item::Struct(declared) => Some(&declared.ident),
        Item::Enum(declared) => Some(&declared.ident),
        Item::Use(export) => Some(reexport(export)?.0),
        _ => None,
    }
}

/// The name and the target of `pub use a::B as C`.
fn reexport(export: &syn::ItemUse) -> Option<(&syn::Ident, Vec<String>)> {
    let (syn::Visibility::Public(_), mut tree, mut names) = (&export.vis, &export.tree, Vec::new()) else {
        return None;
    };
    while let UseTree::Path(path) = tree {
        if path.ident != "self" {
            names.push(path.ident.to_string());
        }
        tree = &path.tree;
    }
    let UseTree::Rename(last) = tree else { return None };
    names.push(last.ident.to_string());
    Some((&last.rename, names))
}

fn add_item(surface: &mut Surface, item: &Item, prefix: &str, generated: &dyn Fn(&[String]) -> Option<String>) {
    let ty = |written| syntax::ty(written, generated);
    let (name, attributes, mut public) = match item {
        Item::Type(alias) => {
            (&alias.ident, &alias.attrs, Public::new(Kind::Alias, [(String::new(), Some(ty(&alias.ty)))]))
        }
        Item::Use(export) => {
            let Some((name, target)) = reexport(export) else { return };
            (name, &export.attrs, Public::new(Kind::Alias, [(String::new(), generated(&target).map(Ty::Generated))]))
        }
        Item::Struct(declared) => {
            let name = |field: &syn::Field| field.ident.as_ref().map_or("0".to_owned(), ToString::to_string);
            let fields = declared.fields.iter().map(|field| (name(field), Some(ty(&field.ty))));
            (&declared.ident, &declared.attrs, Public::new(Kind::Struct, fields))
        }
        Item::Enum(declared) => {
            let variants = declared.variants.iter().map(|variant| {
                let named =
                    variant.fields.iter().filter_map(|field| Some((field.ident.as_ref()?.to_string(), ty(&field.ty))));
                let held =
                    syntax::named_fields(named).or_else(|| variant.fields.iter().next().map(|field| ty(&field.ty)));
                (variant.ident.to_string(), held)
            });
            (&declared.ident, &declared.attrs, Public::new(Kind::Enum, variants))
        }
        Item::Impl(block) => {
            let owner = block.self_ty.to_token_stream().to_string().replace(' ', "");
            match (surface.types.get_mut(&format!("{prefix}{owner}")), &block.trait_) {
                (Some(owner), None) => owner.associated.extend(syntax::associated(block)),
                (Some(owner), Some((path, _))) => {
                    let name = path.segments.last().map(|last| last.ident.to_string());
                    owner.derives.extend(name.filter(|name| name == "Default" || name == "Debug"));
                }
                _ => {}
            }
            return;
        }
        _ => return,
    };
    syntax::add_attributes(&mut public, attributes);
    surface.types.insert(format!("{prefix}{name}"), public);
}

/// Gives a declaration what only the lowered item of the same name knows.
fn complete(public: &mut Public, today: &Public) {
    if public.kind != today.kind {
        return;
    }
    public.traits.clone_from(&today.traits);
    public.constants.clone_from(&today.constants);
    public.defaults.clone_from(&today.defaults);
    public.is_deprecated = today.is_deprecated;
    public.results.clone_from(&today.results);
    public.has_display = today.has_display;
    public.is_string_enum = today.is_string_enum;
    for (name, member) in &mut public.members {
        if let Some(today) = today.members.get(name) {
            member.meaning.clone_from(&today.meaning);
            member.conveniences.clone_from(&today.conveniences);
            member.is_map = today.is_map;
            member.is_deprecated = today.is_deprecated;
            member.tags.clone_from(&today.tags);
        }
    }
}
