//! What only the code of release 1 spells out: keys, strings and builders. That format no longer changes.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;

use super::model::{Builder, Json, Meaning, Public, Surface};
use super::syntax;

/// `items` are those of one module, whose types' public paths start with `prefix`. Code of a later release adds nothing.
pub(super) fn add(surface: &mut Surface, items: &[Item], prefix: &str) {
    for item in items {
        match item {
            Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) if ident == "builder" => {
                add_builders(surface, items, prefix);
            }
            Item::Impl(block @ syn::ItemImpl { trait_: Some(implemented), .. }) => {
                let Some(owner) = surface.types.get_mut(&format!("{prefix}{}", block.self_ty.to_token_stream())) else {
                    continue;
                };
                let is_string_enum = is_v1(&implemented.0, "Words");
                if is_string_enum || is_v1(&implemented.0, "Object") {
                    owner.is_string_enum = is_string_enum;
                    add_meanings(block.to_token_stream(), owner);
                }
            }
            _ => {}
        }
    }
}

fn is_v1(path: &syn::Path, name: &str) -> bool {
    path.segments.iter().map(|segment| &segment.ident).eq(["v1", name].iter())
}

/// Each builder is a struct, then its methods, then `v1::builder!(Owner, Builder)`.
fn add_builders(surface: &mut Surface, items: &[Item], prefix: &str) {
    let (mut latest, mut methods) = (None, Vec::new());
    for item in items {
        match (item, latest) {
            (Item::Struct(builder), _) => latest = Some(builder),
            (Item::Impl(block), _) if block.trait_.is_none() => methods = syntax::associated(block).collect(),
            (Item::Macro(call), Some(builder)) if is_v1(&call.mac.path, "builder") => {
                let owner = call.mac.tokens.clone().into_iter().next();
                let Some(owner) = owner.and_then(|name| surface.types.get_mut(&format!("{prefix}{name}"))) else {
                    continue;
                };
                let today = owner.builder.take().map(|builder| builder.setters).unwrap_or_default();
                let setters = methods.drain(..).filter(|name| name != "build" && !owner.members.contains_key(name));
                let setters = setters.map(|name| (name.clone(), today.get(&name).cloned().flatten())).collect();
                owner.builder = Some(Builder { name: builder.ident.to_string(), setters });
            }
            _ => {}
        }
    }
}

/// Finds each `("key", &self.field)` of a struct's members, and each `(Self::Variant, "word")` of an enum's strings.
fn add_meanings(tokens: TokenStream, owner: &mut Public) {
    use TokenTree::{Group, Ident, Literal, Punct};
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (name, literal, meaning): (_, _, fn(String) -> Meaning) = match &tokens[..] {
        [Literal(key), Punct(_), Punct(_), Ident(this), Punct(_), Ident(name), ..] if this == "self" => {
            (name, key, Meaning::Key)
        }
        [Ident(this), Punct(_), Punct(_), Ident(name), Punct(_), Literal(word), ..] if this == "Self" => {
            (name, word, |word| Meaning::Value(Json(word.into())))
        }
        _ => {
            for token in &tokens {
                if let Group(group) = token {
                    add_meanings(group.stream(), owner);
                }
            }
            return;
        }
    };
    if let (Some(member), syn::Lit::Str(text)) =
        (owner.members.get_mut(&name.to_string()), syn::Lit::new(literal.clone()))
    {
        member.meaning = Some(meaning(text.value()));
    }
}
