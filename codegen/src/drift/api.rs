//! Compares the public Rust API of two generated files, from their text alone.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use quote::ToTokens;
use serde::Serialize;
use syn::{Fields, GenericArgument, Item, PathArguments};

use crate::error::Problem;

/// The least version bump that is honest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Bump {
    /// The code is the same.
    #[default]
    None,
    /// The code differs, but not its API.
    Patch,
    Minor,
    Major,
}

#[derive(Default, Serialize)]
pub(crate) struct Api {
    pub bump: Bump,
    pub changes: Vec<ApiChange>,
}

#[derive(Serialize)]
pub(crate) struct ApiChange {
    pub bump: Bump,
    /// The type, field or variant.
    pub item: String,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Alias,
    Struct,
    Enum,
}

struct Public {
    kind: Kind,
    /// The module that its members' types are written in.
    module: String,
    /// Fields or variants, with what each holds. An alias has one, with no name.
    members: IndexMap<String, Option<syn::Type>>,
    derives: BTreeSet<String>,
    /// Associated constants and functions. Setters follow from the fields, so they are not listed.
    associated: BTreeSet<String>,
    non_exhaustive: bool,
    builder: Option<String>,
    /// The fields for undeclared members, which start empty as an option does.
    maps: BTreeSet<String>,
}

/// The types of one file, by their public paths.
#[derive(Default)]
struct Surface {
    types: IndexMap<String, Public>,
    /// The module whose items are also at the top of the file.
    root_module: Option<String>,
    /// The runtime features that it needs.
    features: BTreeSet<String>,
}

impl Api {
    pub fn of_module(name: &str, is_added: bool) -> Self {
        let (bump, verb) = if is_added { (Bump::Minor, "added") } else { (Bump::Major, "removed") };
        Self {
            bump,
            changes: vec![ApiChange { bump, item: name.to_owned(), message: format!("the module `{name}` is {verb}") }],
        }
    }

    pub fn between(old_code: &str, new_code: &str) -> Result<Self, Problem> {
        // The first line names the schema's file, which is no part of the code.
        if old_code.lines().skip(1).eq(new_code.lines().skip(1)) {
            return Ok(Self::default());
        }
        let (old, new) = (Surface::of(old_code)?, Surface::of(new_code)?);
        let mut api = Self { bump: Bump::Patch, changes: Vec::new() };
        for (name, before) in &old.types {
            match new.types.get(name) {
                None => api.note(Bump::Major, name, "is removed"),
                // Where a type has only moved, and an alias stands in its place, its members are compared there.
                Some(after) => {
                    api.compare(name, (&old, old.through_aliases(before)), (&new, new.through_aliases(after)))
                }
            }
        }
        new.types
            .keys()
            .filter(|name| !old.types.contains_key(*name))
            .for_each(|name| api.note(Bump::Minor, name, "is a new type"));
        new.features
            .difference(&old.features)
            .for_each(|name| api.note(Bump::Major, name, "is now a needed feature of exactify-runtime"));
        api.changes.sort_by_key(|change| std::cmp::Reverse(change.bump));
        Ok(api)
    }

    fn note(&mut self, bump: Bump, item: &str, what: &str) {
        self.bump = self.bump.max(bump);
        self.changes.push(ApiChange { bump, item: item.to_owned(), message: format!("`{item}` {what}") });
    }

    fn compare(&mut self, name: &str, (old, before): (&Surface, &Public), (new, after): (&Surface, &Public)) {
        if before.kind != after.kind {
            let kind = |kind: Kind| ["an alias", "a struct", "an enum"][kind as usize];
            return self.note(
                Bump::Major,
                name,
                &format!("was {}, and is now {}", kind(before.kind), kind(after.kind)),
            );
        }
        let path = |member: &str| if member.is_empty() { name.to_owned() } else { format!("{name}::{member}") };
        for (member, held) in &before.members {
            let Some(now) = after.members.get(member) else {
                self.note(Bump::Major, &path(member), "is removed");
                continue;
            };
            let spell = |surface: &Surface, owner: &Public, held: &Option<syn::Type>| {
                held.as_ref().map_or("()".to_owned(), |held| surface.spell(held, &owner.module, 0))
            };
            let (was, is) = (spell(old, before, held), spell(new, after, now));
            if was != is && !new.is_alias_for(&was, &is) {
                self.note(Bump::Major, &path(member), &format!("was `{was}`, and is now `{is}`"));
            }
        }
        for (member, held) in after.members.iter().filter(|(member, _)| !before.members.contains_key(*member)) {
            let is_optional = after.maps.contains(member) || held.to_token_stream().to_string().starts_with("Option <");
            let (bump, what) = match after.kind {
                _ if before.non_exhaustive && (after.kind == Kind::Enum || is_optional) => (Bump::Minor, "is new"),
                Kind::Enum => (Bump::Major, "is a new variant, which breaks an exhaustive `match`"),
                _ if is_optional => {
                    (Bump::Major, "is a new field, which breaks literals of a struct that is not `non-exhaustive`")
                }
                _ => (Bump::Major, "is a new required field, which whoever builds the struct has to set"),
            };
            self.note(bump, &path(member), what);
        }
        if let Some((was, is)) = before.builder.as_ref().zip(after.builder.as_ref()).filter(|(was, is)| was != is) {
            self.note(Bump::Major, name, &format!("had the builder `{was}`, and now has `{is}`"));
        }
        if after.non_exhaustive != before.non_exhaustive {
            let (bump, what) = if after.non_exhaustive {
                (Bump::Major, "is now `#[non_exhaustive]`")
            } else {
                (Bump::Minor, "is no longer `#[non_exhaustive]`")
            };
            self.note(bump, name, what);
        }
        for (from, to, bump, has, is) in
            [(before, after, Bump::Major, "no longer", "is removed"), (after, before, Bump::Minor, "now", "is new")]
        {
            let derives: Vec<&str> = from.derives.difference(&to.derives).map(String::as_str).collect();
            if !derives.is_empty() {
                self.note(bump, name, &format!("{has} implements {}", derives.join(", ")));
            }
            from.associated.difference(&to.associated).for_each(|item| self.note(bump, &path(item), is));
        }
    }
}

impl Surface {
    fn of(code: &str) -> Result<Self, Problem> {
        let file = syn::parse_file(code)
            .map_err(|error| Problem::new(format_args!("the generated code to compare with is not Rust: {error}")))?;
        let mut surface = Self::default();
        for item in &file.items {
            if let Item::Use(export) = item {
                let text = export.tree.to_token_stream().to_string();
                surface.root_module =
                    text.split_once('{').and_then(|(_, group)| Some(group.split_once("::")?.0.trim().to_owned()));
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
                Item::Impl(block) if block.trait_.is_none() => {
                    let names = block.items.iter().filter_map(|item| match item {
                        syn::ImplItem::Const(item) => Some(item.ident.to_string()),
                        syn::ImplItem::Fn(item) => Some(item.sig.ident.to_string()),
                        _ => None,
                    });
                    let owner = self.path(module, &block.self_ty.to_token_stream().to_string());
                    self.types
                        .get_mut(&owner)
                        .into_iter()
                        .zip([names])
                        .for_each(|(owner, names)| owner.associated.extend(names));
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
                builder: None,
                maps: BTreeSet::new(),
                non_exhaustive,
            };
            self.types.insert(self.path(module, &name.to_string()), public);
        }
    }

    /// Each builder is a struct, and after it comes `v1::builder!(Owner, Builder)`.
    fn add_builders(&mut self, items: &[Item], module: &str) {
        let mut latest = None;
        for item in items {
            match (item, latest) {
                (Item::Struct(builder), _) => latest = Some(builder),
                (Item::Macro(call), Some(builder)) => {
                    let owner =
                        call.mac.tokens.clone().into_iter().next().map(|name| self.path(module, &name.to_string()));
                    let Some(owner) = owner.and_then(|owner| self.types.get_mut(&owner)) else { continue };
                    let maps = builder
                        .fields
                        .iter()
                        .filter(|field| field.ty.to_token_stream().to_string().starts_with("v1 :: Extra"));
                    owner.maps = maps.filter_map(|field| Some(field.ident.as_ref()?.to_string())).collect();
                    owner.builder = Some(builder.ident.to_string());
                }
                _ => {}
            }
        }
    }

    /// The struct or enum that `public` is, or is only another name for.
    fn through_aliases<'s>(&'s self, public: &'s Public) -> &'s Public {
        let target = public.members.get("").and_then(Option::as_ref).map(|held| self.spell(held, &public.module, 0));
        target.and_then(|target| self.types.get(&target)).unwrap_or(public)
    }

    fn is_alias_for(&self, name: &str, target: &str) -> bool {
        self.types
            .get(name)
            .and_then(|public| Some(self.spell(public.members.get("")?.as_ref()?, &public.module, 0)))
            .is_some_and(|spelled| spelled == target)
    }

    /// The type with every alias opened, so that equal types read alike.
    fn spell(&self, held: &syn::Type, module: &str, depth: usize) -> String {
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
