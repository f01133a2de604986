//! The public API of a generated file, from its text alone.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Fields, GenericArgument, Item, PathArguments, UseTree};

use crate::error::Problem;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Alias,
    Struct,
    Enum,
}

pub(super) struct Public {
    pub kind: Kind,
    /// The module that its members' types are written in.
    pub module: String,
    /// Fields or variants, with what each holds. An alias has one, with no name.
    pub members: IndexMap<String, Option<syn::Type>>,
    /// The key of each field, and the string of each variant, as Rust literals.
    pub json: IndexMap<String, String>,
    pub derives: BTreeSet<String>,
    /// Associated constants and functions. Setters follow from the fields, so they are not listed.
    pub associated: BTreeSet<String>,
    pub non_exhaustive: bool,
    pub builder: Option<String>,
    /// The builder's methods that are not named after a field.
    pub variant_setters: BTreeSet<String>,
    /// The fields for undeclared members, which start empty as an option does.
    pub maps: BTreeSet<String>,
}

/// The types of one file, by their public paths.
#[derive(Default)]
pub(super) struct Surface {
    pub types: IndexMap<String, Public>,
    /// The module whose items are also at the top of the file.
    root_module: Option<String>,
    /// The runtime features that it needs.
    pub features: BTreeSet<String>,
}

impl Surface {
    pub fn of(code: &str) -> Result<Self, Problem> {
        let file = syn::parse_file(code)
            .map_err(|error| Problem::new(format_args!("the generated code to compare with is not Rust: {error}")))?;
        let mut surface = Self::default();
        for item in &file.items {
            if let Item::Use(export) = item {
                surface.root_module = first_of_group(&export.tree);
            }
        }
        surface.add(&file.items, "");
        Ok(surface)
    }

    fn path(&self, module: &str, name: &str) -> String {
        if module.is_empty() || self.root_module.as_deref() == Some(module) {
            name.to_owned()
        } else {
            format!("{module}::{name}")
        }
    }

    fn add(&mut self, items: &[Item], module: &str) {
        for item in items {
            let (name, kind, attributes, members) = match item {
                Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) if ident == "builder" => {
                    self.add_builders(items, module);
                    continue;
                }
                Item::Macro(call) => {
                    let name =
                        call.mac.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
                    self.features.extend(name.strip_prefix("needs_").map(str::to_owned));
                    continue;
                }
                Item::Mod(inner) => {
                    let name = inner.ident.to_string();
                    if let Some((_, items)) =
                        inner.content.as_ref().filter(|_| !["rule", "check", "pattern"].contains(&&*name))
                    {
                        self.add(items, if matches!(inner.vis, syn::Visibility::Public(_)) { &name } else { module });
                    }
                    continue;
                }
                Item::Impl(block) => {
                    self.add_implementation(block, module);
                    continue;
                }
                Item::Type(alias) => (
                    &alias.ident,
                    Kind::Alias,
                    &alias.attrs,
                    IndexMap::from([(String::new(), Some((*alias.ty).clone()))]),
                ),
                Item::Struct(own) => {
                    let name = |field: &syn::Field| field.ident.as_ref().map_or("0".to_owned(), ToString::to_string);
                    (
                        &own.ident,
                        Kind::Struct,
                        &own.attrs,
                        own.fields.iter().map(|field| (name(field), Some(field.ty.clone()))).collect(),
                    )
                }
                Item::Enum(own) => {
                    let held = |fields: &Fields| fields.iter().next().map(|field| field.ty.clone());
                    (
                        &own.ident,
                        Kind::Enum,
                        &own.attrs,
                        own.variants.iter().map(|variant| (variant.ident.to_string(), held(&variant.fields))).collect(),
                    )
                }
                _ => continue,
            };
            let lists = attributes
                .iter()
                .filter(|attribute| attribute.path().is_ident("derive"))
                .filter_map(|attribute| attribute.meta.require_list().ok());
            let derives = lists
                .flat_map(|list| {
                    list.tokens.to_string().split(',').map(|name| name.replace(' ', "")).collect::<Vec<_>>()
                })
                .filter(|name| !name.is_empty());
            let non_exhaustive = attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"));
            let public = Public {
                kind,
                module: module.to_owned(),
                members,
                derives: derives.collect(),
                associated: BTreeSet::new(),
                json: IndexMap::new(),
                builder: None,
                variant_setters: BTreeSet::new(),
                maps: BTreeSet::new(),
                non_exhaustive,
            };
            self.types.insert(self.path(module, &name.to_string()), public);
        }
    }

    fn add_implementation(&mut self, block: &syn::ItemImpl, module: &str) {
        let owner = self.path(module, &block.self_ty.to_token_stream().to_string());
        let Some(owner) = self.types.get_mut(&owner) else { return };
        if block.trait_.is_none() {
            owner.associated.extend(associated(block));
        } else {
            find_json(block.to_token_stream(), &mut owner.json);
        }
    }

    /// Each builder is a struct, and after it comes `v1::builder!(Owner, Builder)`.
    fn add_builders(&mut self, items: &[Item], module: &str) {
        let (mut latest, mut methods) = (None, Vec::new());
        for item in items {
            match (item, latest) {
                (Item::Struct(builder), _) => latest = Some(builder),
                (Item::Impl(block), _) if block.trait_.is_none() => methods = associated(block).collect(),
                (Item::Macro(call), Some(builder)) => {
                    let owner =
                        call.mac.tokens.clone().into_iter().next().map(|name| self.path(module, &name.to_string()));
                    let Some(owner) = owner.and_then(|owner| self.types.get_mut(&owner)) else { continue };
                    let maps = builder.fields.iter().filter(|field| is_named(&field.ty, "Extra"));
                    owner.maps = maps.filter_map(|field| Some(field.ident.as_ref()?.to_string())).collect();
                    owner.variant_setters =
                        methods.drain(..).filter(|name| name != "build" && !owner.members.contains_key(name)).collect();
                    owner.builder = Some(builder.ident.to_string());
                }
                _ => {}
            }
        }
    }

    /// The struct or enum that `public` is, or is only another name for.
    pub fn through_aliases<'s>(&'s self, public: &'s Public) -> &'s Public {
        let target = public.members.get("").and_then(Option::as_ref).map(|held| self.spell(held, &public.module, 0));
        target.and_then(|target| self.types.get(&target)).unwrap_or(public)
    }

    pub fn is_alias_for(&self, name: &str, target: &str) -> bool {
        self.types
            .get(name)
            .and_then(|public| Some(self.spell(public.members.get("")?.as_ref()?, &public.module, 0)))
            .is_some_and(|spelled| spelled == target)
    }

    /// The type with every alias opened, so that equal types read alike.
    pub fn spell(&self, held: &syn::Type, module: &str, depth: usize) -> String {
        let syn::Type::Path(syn::TypePath { path, .. }) = held else { return held.to_token_stream().to_string() };
        let names: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        let full = match &names[..] {
            [name] => self.path(module, name),
            [module, name] => self.path(module, name),
            _ => names.join("::"),
        };
        if let Some(public) = self.types.get(&full) {
            let target = public.members.get("").and_then(Option::as_ref).filter(|_| depth < 300);
            return target.map_or(full, |target| self.spell(target, &public.module, depth + 1));
        }
        let Some(PathArguments::AngleBracketed(arguments)) = path.segments.last().map(|segment| &segment.arguments)
        else {
            return names.join("::");
        };
        let arguments = arguments.args.iter().map(|argument| match argument {
            GenericArgument::Type(inner) => self.spell(inner, module, depth),
            other => other.to_token_stream().to_string().replace(" :: ", "::").replace("- ", "-"),
        });
        format!("{}<{}>", names.join("::"), arguments.collect::<Vec<_>>().join(", "))
    }
}

/// Whether the last name in the type's path is `name`.
pub(super) fn is_named(held: &syn::Type, name: &str) -> bool {
    matches!(held, syn::Type::Path(own) if own.path.segments.last().is_some_and(|last| last.ident == name))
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

fn associated(block: &syn::ItemImpl) -> impl Iterator<Item = String> {
    block.items.iter().filter_map(|item| match item {
        syn::ImplItem::Const(item) => Some(item.ident.to_string()),
        syn::ImplItem::Fn(item) => Some(item.sig.ident.to_string()),
        _ => None,
    })
}

/// Collects each `("key", &self.field)` of a struct's members, and each `(Self::Variant, "word")` of an enum's words.
fn find_json(tokens: TokenStream, found: &mut IndexMap<String, String>) {
    use TokenTree::{Group, Ident, Literal, Punct};
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    match &tokens[..] {
        [Literal(json), Punct(_), Punct(_), Ident(owner), Punct(_), Ident(name), ..] if owner == "self" => {
            found.insert(name.to_string(), json.to_string());
        }
        [Ident(owner), Punct(_), Punct(_), Ident(name), Punct(_), Literal(json), ..] if owner == "Self" => {
            found.insert(name.to_string(), json.to_string());
        }
        _ => {
            for token in &tokens {
                if let Group(group) = token {
                    find_json(group.stream(), found);
                }
            }
        }
    }
}
