//! Checks, as calls on the typed value.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{in_turn, literal};
use crate::lower::{Argument, CheckFunction, Constraint, Evaluated, Item, Kind, Matcher, Newtype, Step, Subject};
use crate::syntax::{doc, ident};

/// The marker type that carries the checks of an alias or a newtype.
pub(crate) fn marker(item: &Item) -> Option<TokenStream> {
    let (Kind::Alias(_, Some(_)) | Kind::Newtype(Newtype { constraint: Some(_), .. })) = item.kind else { return None };
    let (docs, name) = (doc(&format!("The rules of [`super::{}`].", item.name)), ident(&item.name));
    Some(quote!(#docs #[derive(Debug)] pub enum #name {}))
}

pub(super) fn constraint(name: &Ident, Constraint { schema, subject, check }: &Constraint) -> TokenStream {
    let items = match subject {
        Subject::Text(patterns) => {
            let matches = patterns.iter().map(|pattern| {
                let (source, matcher) = (&pattern.source, matcher(pattern));
                quote!(v1::expect_match(text, #source, #matcher))
            });
            let body = in_turn(&matches.chain(check.iter().map(|check| run(quote!(&text), check))).collect::<Vec<_>>());
            quote!(fn check_text(text: &str) -> Result<(), rt::Error> { #body })
        }
        Subject::Value(fixed) => {
            let (keys, values) =
                (fixed.iter().map(|(key, _)| key), fixed.iter().map(|(_, value)| literal::json(value)));
            let presets = (!fixed.is_empty())
                .then(|| quote!(const PRESETS: &'static [(&'static str, v1::Literal)] = &[#((#keys, #values)),*];));
            let body = in_turn(&check.iter().map(|check| run(quote!(value), check)).collect::<Vec<_>>());
            quote!(#presets fn check(value: &dyn v1::Data) -> Result<(), rt::Error> { #body })
        }
    };
    quote! {
        impl rt::Constraint for rule::#name {
            const SCHEMA: v1::SchemaKey = Some((&SCHEMAS, #schema));
            #items
        }
    }
}

/// `index` is the function's place in its module.
pub(crate) fn check_function(index: usize, CheckFunction { name, body, is_shared }: &CheckFunction) -> TokenStream {
    let (name, index, shared) = (ident(name), literal::count(index), closure(body));
    let body = if *is_shared { quote!(it.shared(#index, #shared)) } else { statements(body) };
    quote!(pub(super) fn #name(it: v1::It<'_>) -> v1::Verdict { #body })
}

pub(super) fn run(subject: TokenStream, check: &[Step]) -> TokenStream {
    let check = closure(check);
    quote!(v1::check(#subject, #check))
}

pub(super) fn matcher(matcher: &Matcher) -> TokenStream {
    let function = ident(&matcher.function);
    quote!(pattern::#function)
}

fn closure(check: &[Step]) -> TokenStream {
    match check {
        [] => quote!(|_| Ok(())),
        [Step::Call(function)] => {
            let function = ident(function);
            quote!(check::#function)
        }
        [only] => {
            let body = step(only);
            quote!(|it| #body)
        }
        _ => {
            let body = statements(check);
            quote!(|it| { #body })
        }
    }
}

fn statements(check: &[Step]) -> TokenStream {
    in_turn(&check.iter().map(step).collect::<Vec<_>>())
}

fn step(step: &Step) -> TokenStream {
    match step {
        Step::Call(function) => {
            let function = ident(function);
            quote!(check::#function(it))
        }
        Step::Keyword(method, arguments) => {
            let (method, arguments) = (ident(method), arguments.iter().map(argument));
            quote!(it.#method(#(#arguments),*))
        }
        Step::Format(marker) => quote!(it.format::<#marker>()),
    }
}

fn argument(value: &Argument) -> TokenStream {
    match value {
        &Argument::Count(count) => literal::count(count),
        Argument::Unbounded => quote!(rt::UNBOUNDED),
        &Argument::Number(number) => literal::number(number),
        Argument::Text(text) => quote!(#text),
        Argument::Value(value) => literal::json(value),
        &Argument::Kinds(kinds) => literal::kinds(kinds),
        Argument::Matcher(pattern) => matcher(pattern),
        Argument::Check(check) => closure(check),
        Argument::List(items) => {
            let items = items.iter().map(argument);
            quote!(&[#(#items),*])
        }
        Argument::EvaluatedIf(guard, parts) => {
            let (guard, parts) = (closure(guard), parts.iter().map(evaluated));
            quote!((#guard, &[#(#parts),*]))
        }
    }
}

fn evaluated(part: &Evaluated) -> TokenStream {
    let (variant, payload) = match part {
        Evaluated::All => return quote!(v1::Evaluated::All),
        Evaluated::Names(names) => (quote!(Names), quote!(&[#(#names),*])),
        Evaluated::Matching(pattern) => (quote!(Matching), matcher(pattern)),
        &Evaluated::Prefix(length) => (quote!(Prefix), literal::count(length)),
        Evaluated::Passing(check) => (quote!(Passing), closure(check)),
    };
    quote!(v1::Evaluated::#variant(#payload))
}
