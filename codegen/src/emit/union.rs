//! Reading and writing enums of values and enums of alternatives.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use serde_json::Value;

use super::{held, in_turn, literal};
use crate::lower::{Choice, Payload, Type, Union, Variant};
use crate::plan::Dispatch;
use crate::schema::Kinds;
use crate::syntax::ident;

const KINDS: [(Kinds, &str); 6] = [
    (Kinds::NULL, "Null"),
    (Kinds::BOOLEAN, "Boolean"),
    (Kinds::NUMBER, "Number"),
    (Kinds::STRING, "String"),
    (Kinds::ARRAY, "Array"),
    (Kinds::OBJECT, "Object"),
];

pub(super) fn string_enum(name: &Ident, choices: &[Choice<String>]) -> TokenStream {
    let (variants, words) =
        (choices.iter().map(|choice| ident(&choice.name)), choices.iter().map(|choice| &choice.value));
    quote! {
        impl v1::Words for #name {
            const WORDS: &'static [(Self, &'static str)] = &[#((Self::#variants, #words)),*];
        }
        v1::words!(#name);
    }
}

pub(super) fn value_enum(name: &Ident, choices: &[Choice<Value>]) -> TokenStream {
    let variants = choices.iter().map(|choice| ident(&choice.name));
    let values = choices.iter().map(|choice| literal::json(&choice.value));
    quote! {
        impl v1::Choices for #name {
            const CHOICES: &'static [(Self, v1::Literal)] = &[#((Self::#variants, #values)),*];
        }
        v1::choices!(#name);
    }
}

pub(super) fn union(name: &Ident, shape: &Union) -> TokenStream {
    let accepted = shape.dispatch.iter().fold(Kinds::NONE, |all, (kinds, _)| all | *kinds);
    let read = match &shape.dispatch[..] {
        [(Kinds::OBJECT, way @ Dispatch::Tag { .. })] | [(Kinds::ALL, way)] => dispatch(shape, way),
        ways => {
            let arms = ways.iter().map(|(kinds, way)| {
                let (kinds, way) = (
                    KINDS.iter().filter(|(own, _)| own.meets(*kinds)).map(|(_, kind)| ident(kind)),
                    dispatch(shape, way),
                );
                quote!(#(v1::Kind::#kinds)|* => #way)
            });
            let expected = literal::kinds(accepted);
            let refusal = KINDS
                .iter()
                .any(|(kind, _)| !kind.meets(accepted))
                .then(|| quote!(_ => Err(input.wrong_type(#expected)),));
            quote!(match input.kind() { #(#arms,)* #refusal })
        }
    };
    let views = shape.variants.iter().map(|Variant { name, payload, .. }| match (ident(name), payload) {
        (variant, Payload::Constant(value)) => {
            let value = literal::json(value);
            quote!(Self::#variant => #value.view())
        }
        (variant, _) => quote!(Self::#variant(value) => value.view()),
    });
    let check = check_union(shape);
    let plain = [(Kinds::STRING, "Textual"), (Kinds::NUMBER, "Numeric"), (Kinds::BOOLEAN, "Boolean")];
    let plain = plain.into_iter().filter(|(kind, _)| kind.meets(accepted)).map(|(_, marker)| ident(marker));
    let conversions = shape.variants.iter().enumerate().map(|(index, variant)| conversions(name, index, variant));
    quote! {
        impl rt::Exact for #name {
            fn read(input: v1::Input<'_>) -> Result<Self, rt::Error> {
                #read
            }
        }

        impl v1::Data for #name {
            fn view(&self) -> v1::View<'_> {
                match self { #(#views,)* }
            }

            #check
        }

        #(impl v1::#plain for #name {})*
        #(#conversions)*
        v1::document!(#name);
    }
}

fn check_union(shape: &Union) -> Option<TokenStream> {
    let arms = shape.variants.iter().filter_map(|Variant { name, payload, .. }| match (ident(name), payload) {
        (variant, &Payload::Other(kinds)) => {
            let kinds = literal::kinds(kinds);
            Some(quote!(Self::#variant(value) => v1::of_kind(value, #kinds)))
        }
        (variant, Payload::Value { may_have_checks: true, .. }) => Some(quote!(Self::#variant(value) => value.check())),
        _ => None,
    });
    let arms: Vec<_> = arms.collect();
    let others = (arms.len() < shape.variants.len()).then(|| quote!(_ => Ok(()),));
    let own = (!arms.is_empty()).then(|| quote!(match self { #(#arms,)* #others }));
    let overlap =
        shape.dispatch.iter().any(|(_, way)| matches!(way, Dispatch::Sole(_))).then(|| quote!(v1::reads_back(self)));
    let steps: Vec<_> = own.into_iter().chain(overlap).collect();
    let body = in_turn(&steps);
    (!steps.is_empty()).then(|| quote!(fn check(&self) -> Result<(), rt::Error> { #body }))
}

/// `From` a variant's struct or enum, and for builders whatever makes that variant beyond doubt.
fn conversions(name: &Ident, index: usize, variant: &Variant) -> Option<TokenStream> {
    let Payload::Value { value: stored, has_from, takes_plain: is_plain, .. } = &variant.payload else { return None };
    let (wrap, ty, value) = (ident(&variant.name), &stored.ty, held(stored, quote!(value)));
    let from = has_from.then(|| {
        quote! {
            impl From<#ty> for #name {
                fn from(value: #ty) -> Self {
                    Self::#wrap(#value)
                }
            }
        }
    });
    let plain = is_plain.then(|| takes_plain(name, index, &stored.held(), quote!(Self::#wrap)));
    Some(quote!(#from #plain))
}

/// Lets a builder take for `name` whatever it takes for `inner`, which `wrap` turns into that type.
pub(super) fn takes_plain(name: &Ident, number: usize, inner: &Type, wrap: TokenStream) -> TokenStream {
    let number = literal::count(number);
    quote! {
        impl<V: rt::IntoField<#inner, M>, M> v1::FromPlain<V, (v1::Via<#number>, M)> for #name {
            fn from_plain(value: V) -> Result<Self, rt::Error> {
                value.into_field().map(#wrap)
            }
        }
    }
}

fn dispatch(shape: &Union, way: &Dispatch) -> TokenStream {
    let read = |index: &usize| match (ident(&shape.variants[*index].name), &shape.variants[*index].payload) {
        (variant, Payload::Constant(value)) => {
            let value = literal::json(value);
            quote!(input.constant(&#value).map(|()| Self::#variant))
        }
        (variant, _) => quote!(input.read().map(Self::#variant)),
    };
    match way {
        Dispatch::Only(index) => read(index),
        Dispatch::Tag { name, arms } => {
            let (values, reads) =
                (arms.iter().map(|(value, _)| literal::json(value)), arms.iter().map(|(_, index)| read(index)));
            quote!(input.by_tag(#name, &[#((#values, |input| #reads)),*]))
        }
        Dispatch::First(candidates) | Dispatch::Sole(candidates) => {
            let (method, reads) = (
                if let Dispatch::First(_) = way { quote!(any_of) } else { quote!(one_of) },
                candidates.iter().map(read),
            );
            quote!(input.#method(&[#(|input| #reads),*]))
        }
    }
}
