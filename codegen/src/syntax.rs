//! The pieces of Rust syntax that both declaring and emitting are made of.

use proc_macro2::{Ident, Span};
use syn::Attribute;

pub(crate) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// A doc comment, from its lines of Markdown.
pub(crate) fn docs(lines: &[impl AsRef<str>]) -> Vec<Attribute> {
    lines.iter().map(|line| doc(line.as_ref())).collect()
}

/// One line of a doc comment. Parsing it from tokens would be several times slower.
pub(crate) fn doc(line: &str) -> Attribute {
    let text = if line.is_empty() { String::new() } else { format!(" {line}") };
    let lit = syn::Lit::Str(syn::LitStr::new(&text, Span::call_site()));
    let value = syn::Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit });
    let meta = syn::MetaNameValue { path: ident("doc").into(), eq_token: Default::default(), value };
    Attribute {
        pound_token: Default::default(),
        style: syn::AttrStyle::Outer,
        bracket_token: Default::default(),
        meta: meta.into(),
    }
}

/// `#[deprecated]`, if it applies.
pub(crate) fn deprecation(is_deprecated: bool) -> Option<Attribute> {
    is_deprecated.then(|| syn::parse_quote!(#[deprecated]))
}
