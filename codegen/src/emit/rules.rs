//! The markers that carry the rules of aliases, and the table of a file's schemas.

use proc_macro2::TokenStream;
use quote::quote;

use super::call::Call;
use super::literal::{constants, raw_string, tokens};
use crate::lower::{Constraint, File, Item, Schemas, Subject};
use crate::syntax::{doc, ident};

/// What the module `rule` has for `item`.
pub(crate) fn marker(item: &Item) -> Option<TokenStream> {
    if let Some(original) = &item.original {
        let (name, original) = (ident(&item.flat_name), ident(original.marker.as_ref()?));
        return Some(quote!(pub type #name = #original;));
    }
    let Constraint { schema, subject, accepts_empty, is_tolerant, check } = item.constraint()?;
    let rules = match subject {
        Subject::Text(patterns) if !patterns.is_empty() => {
            let (sources, functions) =
                (patterns.iter().map(|it| &it.source), patterns.iter().map(|it| ident(&it.function)));
            Some(quote!(const PATTERNS: _rt::Patterns = &[#((#sources, pattern::#functions)),*];))
        }
        Subject::Value(fixed) if !fixed.is_empty() => {
            let fixed = constants(fixed.iter().map(|(key, value)| (key, value)));
            Some(quote!(const PRESETS: _rt::Constants = #fixed;))
        }
        _ => None,
    };
    let check = check.as_deref().map(ident).map(|it| quote!(const CHECK: Option<_rt::Check> = Some(check::#it);));
    let tolerant = if *is_tolerant {
        quote!(
            const IS_TOLERANT: bool = true;
        )
    } else {
        quote!()
    };
    let (docs, name, entry) = (doc(&format!("The rules of `{}`.", item.path())), ident(&item.flat_name), entry(schema));
    let empty = if *accepts_empty { quote!(impl _rt::AcceptsEmpty for #name {}) } else { quote!() };
    Some(quote! {
        #docs
        #[derive(Debug)]
        pub enum #name {}

        impl rt::Constraint for #name {
            #rules
            #check
            #tolerant
            const SCHEMA: _rt::SchemaKey = Some((&SCHEMAS, #entry));
        }
        #empty
    })
}

pub(crate) fn schemas(File { modules, schemas, .. }: &File) -> Call {
    let Schemas { files, types, shared, rewritten } = schemas;
    let files = files.iter().zip(modules).map(|(prefix, module)| {
        let name = ident(&module.name);
        if modules.len() == 1 { quote!(#prefix = SCHEMA) } else { quote!(#prefix = #name::SCHEMA) }
    });
    let types = types.iter().map(|(path, schema)| {
        let (path, entry) = (tokens(path), entry(schema));
        quote!(#path = #entry)
    });
    let named = |(key, schema): &(String, String)| {
        let entry = entry(schema);
        quote!(#key = #entry)
    };
    let lists = vec![
        files.collect(),
        types.collect(),
        shared.iter().map(named).collect(),
        rewritten.iter().map(named).collect(),
    ];
    Call { name: "schemas", lists }
}

/// An address, or JSON.
fn entry(entry: &str) -> TokenStream {
    if entry.starts_with('{') { tokens(raw_string(entry)) } else { quote!(#entry) }
}
