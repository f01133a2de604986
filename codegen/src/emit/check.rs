//! Checks, as calls on the typed value.

use proc_macro2::TokenStream;
use quote::quote;

use super::literal::{self, tokens};
use crate::lower::{Argument, CelPlace, CelTable, CheckFunction, Evaluated, Matcher, Step};
use crate::syntax::ident;

/// `index` is the function's place in its module.
pub(crate) fn check_function(index: usize, function: &CheckFunction) -> TokenStream {
    let CheckFunction { name, body, is_shared, known } = function;
    let (name, index) = (ident(name), literal::count(index));
    let parameter = if body.is_empty() { quote!(_) } else { quote!(it) };
    let known = known.iter().filter(|_| !body.is_empty()).map(tokens);
    let body = if *is_shared && !body.is_empty() {
        let rules = closure(body);
        quote!(it.shared(#index, #rules))
    } else {
        statements(body)
    };
    quote! {
        #[inline]
        pub(super) fn #name(#parameter: _rt::Instance<'_>) -> _rt::Verdict {
            #(if it.is::<#known>() { return Ok(()); })*
            #body
        }
    }
}

pub(crate) fn cel_table(CelTable { name, module, pointers }: &CelTable) -> TokenStream {
    let (name, module) = (ident(name), module.iter().map(|module| ident(module)));
    quote!(static #name: _rt::Cel = _rt::Cel::new(#(super::#module::)* SCHEMA, &[#(#pointers),*]);)
}

/// The table and the index, as two arguments.
pub(super) fn cel_place(CelPlace { table, index }: &CelPlace) -> TokenStream {
    let (table, index) = (ident(table), literal::count(*index));
    quote!(&#table, #index)
}

fn matcher(matcher: &Matcher) -> TokenStream {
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
    let mut steps = check.iter().map(step);
    let last = steps.next_back().unwrap_or(quote!(Ok(())));
    quote!(#(#steps?;)* #last)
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
        Step::Cel(place) => {
            let place = cel_place(place);
            quote!(it.cel(#place))
        }
        Step::Format(marker) => {
            let marker = tokens(marker);
            quote!(it.format::<#marker>())
        }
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
        Evaluated::All => return quote!(_rt::Evaluated::All),
        Evaluated::Names(names) => (quote!(Names), quote!(&[#(#names),*])),
        Evaluated::Matching(pattern) => (quote!(Matching), matcher(pattern)),
        &Evaluated::Prefix(length) => (quote!(Prefix), literal::count(length)),
        Evaluated::Passing(check) => (quote!(Passing), closure(check)),
    };
    quote!(_rt::Evaluated::#variant(#payload))
}
