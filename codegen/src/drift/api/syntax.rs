//! Types and attributes from Rust's syntax: that of checked-in code, and that which a user wrote in an option.

use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, GenericArgument, PathArguments, Token};

use super::model::{Public, Ty};

/// `generated` gives the public path of the generated type that a path's names lead to, if they do.
pub(super) fn ty(written: &syn::Type, generated: &dyn Fn(&[String]) -> Option<String>) -> Ty {
    let syn::Type::Path(syn::TypePath { path, .. }) = written else {
        return Ty::Other(written.to_token_stream().to_string(), Vec::new());
    };
    let names: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    if let Some(path) = generated(&names) {
        return Ty::Generated(path);
    }
    let argument = |argument: &GenericArgument| match argument {
        GenericArgument::Type(inner) => ty(inner, generated),
        other => Ty::Other(other.to_token_stream().to_string().replace(" :: ", "::").replace("- ", "-"), Vec::new()),
    };
    let arguments = match path.segments.last().map(|segment| &segment.arguments) {
        Some(PathArguments::AngleBracketed(generics)) => generics.args.iter().map(argument).collect(),
        _ => Vec::new(),
    };
    Ty::Other(names.join("::"), arguments)
}

/// Adds what `attributes` mean for the API: derives, and `non_exhaustive`.
pub(super) fn add_attributes(public: &mut Public, attributes: &[Attribute]) {
    public.non_exhaustive |= attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"));
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let lists = lists.flat_map(|list| list.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated));
    public.derives.extend(lists.flatten().map(|path| path.to_token_stream().to_string().replace(' ', "")));
    // A macro implements it.
    if public.derives.contains("PartialEq") {
        public.derives.insert("Eq".to_owned());
    }
}

/// The names of the constants and functions in `block`.
pub(super) fn associated(block: &syn::ItemImpl) -> impl Iterator<Item = String> {
    block.items.iter().filter_map(|item| match item {
        syn::ImplItem::Const(item) => Some(item.ident.to_string()),
        syn::ImplItem::Fn(item) => Some(item.sig.ident.to_string()),
        _ => None,
    })
}

/// What a variant with these fields holds, as one type.
pub(super) fn named_fields(fields: impl Iterator<Item = (String, Ty)>) -> Option<Ty> {
    let (names, types): (Vec<String>, Vec<Ty>) = fields.unzip();
    if names.is_empty() { None } else { Some(Ty::Other(format!("{{ {} }}", names.join(", ")), types)) }
}
