//! Makes one of typify's declarations fit to read: names, short paths and docs. Its types stay typify's.

use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, GenericArgument, Ident, Path, PathArguments, Token, parse_quote};

use super::definition::member_index;
use crate::lower::{DefaultValue, Item, Member};
use crate::syntax::{deprecation, docs, ident};

pub(super) fn finish(declaration: &mut syn::Item, item: &Item) {
    let members = item.members();
    match declaration {
        syn::Item::Struct(declaration) => {
            (declaration.ident, declaration.attrs) = (ident(&item.name), attributes(item, &declaration.attrs));
            for field in &mut declaration.fields {
                field.ident.iter_mut().for_each(|name| rename(name, &mut field.attrs, &members));
                shorten(&mut field.ty);
            }
        }
        syn::Item::Enum(declaration) => {
            (declaration.ident, declaration.attrs) = (ident(&item.name), attributes(item, &declaration.attrs));
            for variant in &mut declaration.variants {
                rename(&mut variant.ident, &mut variant.attrs, &members);
                variant.fields.iter_mut().for_each(|field| shorten(&mut field.ty));
            }
            if let Some(DefaultValue::Variant(index)) = item.default {
                declaration
                    .variants
                    .iter_mut()
                    .nth(index)
                    .into_iter()
                    .for_each(|it| it.attrs.push(parse_quote!(#[default])));
            }
        }
        _ => {}
    }
}

/// typify's serde attributes go, since serde's derives are not exact.
fn attributes(item: &Item, declared: &[Attribute]) -> Vec<Attribute> {
    let lists = declared.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let lists = lists.flat_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated));
    let derived: Vec<Path> = lists.flatten().collect();
    // The runtime's macros implement the others, since their derives are slow to compile.
    let wanted = item.derives.iter().filter(|&&name| match name {
        "Debug" => !item.is_wide_enum(),
        "Eq" => false,
        _ => true,
    });
    let standard = wanted.filter_map(|name| derived.iter().find(|path| path.is_ident(name)));
    let users = item.user_derives.iter().filter_map(|path| syn::parse_str::<Path>(path).ok());

    let mut attributes = docs(&item.docs);
    attributes.push(parse_quote!(#[derive(#(#standard),* #(, #users)*)]));
    attributes.extend(deprecation(item.is_deprecated));
    attributes.extend(item.non_exhaustive.then(|| parse_quote!(#[non_exhaustive])));
    attributes.extend(item.user_attributes.iter().flat_map(|text| Attribute::parse_outer.parse_str(text)).flatten());
    attributes
}

/// Gives a numbered field or variant its name and its docs.
fn rename(name: &mut Ident, attributes: &mut Vec<Attribute>, members: &[Member<'_>]) {
    if let Some(member) = member_index(&name.to_string()).and_then(|index| members.get(index)) {
        (*name, *attributes) = (ident(member.name), docs(member.docs));
        attributes.extend(deprecation(member.is_deprecated));
    }
}

/// `::std::vec::Vec` and the like are in the prelude. Any other path is one that typify was given.
fn shorten(ty: &mut syn::Type) {
    let syn::Type::Path(syn::TypePath { path, .. }) = ty else { return };
    let is_in_prelude = |last: &&syn::PathSegment| ["Option", "String", "Vec"].iter().any(|name| last.ident == name);
    let Some(mut last) = path.leading_colon.and(path.segments.last().filter(is_in_prelude)).cloned() else { return };
    if let PathArguments::AngleBracketed(generics) = &mut last.arguments
        && let Some(GenericArgument::Type(inner)) = generics.args.first_mut()
    {
        shorten(inner);
    }
    *path = last.into();
}
