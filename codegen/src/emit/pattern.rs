//! A function for each pattern.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use regex_syntax::hir::ClassUnicode;

use super::literal;
use crate::lower::PatternFunction;
use crate::pattern::{Machine, Pattern, Step, Strategy};
use crate::syntax::{docs, ident};

pub(crate) fn pattern_function(function: &PatternFunction) -> TokenStream {
    let (docs, name, body) = (docs(&function.docs), ident(&function.name), body(&function.pattern));
    quote!(#(#docs)* #[inline] pub(super) fn #name(text: &str) -> _rt::Match { #body })
}

fn body(pattern: &Pattern) -> TokenStream {
    match pattern.strategy() {
        Strategy::Literal { text, at_start: true, at_end: true } => quote!(Ok(text == #text)),
        Strategy::Literal { text, at_start: true, .. } => quote!(Ok(text.starts_with(#text))),
        Strategy::Literal { text, at_end: true, .. } => quote!(Ok(text.ends_with(#text))),
        Strategy::Literal { text, .. } => quote!(Ok(text.contains(#text))),
        Strategy::Run { class, min, max } => {
            let (min, max) = (Literal::u32_unsuffixed(*min), max.map(Literal::u32_unsuffixed));
            let length = max.map_or(quote!(#min..), |max| quote!(#min..=#max));
            let class = class.iter().map(|range| {
                let [first, last] = [range.start(), range.end()].map(|c| Literal::byte_character(c as u8));
                quote!(#first..=#last)
            });
            quote!(Ok(_rt::all_bytes(text, #length, [#(#class),*])))
        }
        Strategy::Machine(machine) => automaton(machine),
        Strategy::Linear(translated) => quote! {
            static PATTERN: _rt::Linear = _rt::Linear::new(#translated);
            Ok(PATTERN.is_match(text))
        },
        Strategy::Backtracking => {
            let source = pattern.source();
            quote! {
                static PATTERN: _rt::Backtracking = _rt::Backtracking::new(#source);
                PATTERN.is_match(text)
            }
        }
    }
}

fn ranges(class: &ClassUnicode, spell: fn(char) -> Literal) -> TokenStream {
    let ranges = class.iter().map(|range| match (spell(range.start()), spell(range.end())) {
        (only, _) if range.start() == range.end() => quote!(#only),
        (first, last) => quote!(#first..=#last),
    });
    quote!(#(#ranges)|*)
}

fn automaton(Machine { steps, accepting }: &Machine) -> TokenStream {
    let all = || {
        steps.iter().enumerate().flat_map(|(state, steps)| steps.iter().map(move |(class, step)| (state, class, *step)))
    };
    let is_ascii = all().all(|(_, class, _)| class.is_ascii());
    let spell: fn(char) -> Literal = if is_ascii { |c| Literal::byte_character(c as u8) } else { Literal::character };
    let units = if is_ascii { quote!(text.bytes()) } else { quote!(text.chars()) };
    let arms = all().map(|(state, class, step)| {
        let (state, class) = (literal::count(state), ranges(class, spell));
        match step {
            Step::To(next) => {
                let next = literal::count(next);
                quote!((#state, #class) => Ok(#next))
            }
            Step::Accept => quote!((#state, #class) => Err(true)),
        }
    });
    let accepting = accepting.iter().copied().map(literal::count);
    quote! {
        _rt::walk(#units, &[#(#accepting),*], |state, next| match (state, next) {
            #(#arms,)*
            _ => Err(false),
        })
    }
}
