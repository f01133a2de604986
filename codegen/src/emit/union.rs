//! Reading and writing enums of values and enums of alternatives.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, ident, in_turn, literal};
use crate::plan::{Choice, Dispatch, Form, Payload, Shape, TypeId, Union, Variant};
use crate::schema::Kinds;

const KINDS: [(Kinds, &str); 6] = [
    (Kinds::NULL, "Null"),
    (Kinds::BOOLEAN, "Boolean"),
    (Kinds::NUMBER, "Number"),
    (Kinds::STRING, "String"),
    (Kinds::ARRAY, "Array"),
    (Kinds::OBJECT, "Object"),
];

impl Emitter<'_> {
    pub(super) fn choices(&self, choices: &[Choice]) -> TokenStream {
        let name = ident(&self.plan[self.current].name);
        let variants = choices.iter().map(|choice| ident(&choice.name));
        if let Some(words) = choices.iter().map(|choice| choice.value.as_str()).collect::<Option<Vec<_>>>() {
            return quote! {
                impl v1::Words for #name {
                    const WORDS: &'static [(Self, &'static str)] = &[#((Self::#variants, #words)),*];
                }

                v1::words!(#name);
            };
        }
        let values = choices.iter().map(|choice| literal::json(&choice.value));
        quote! {
            impl v1::Choices for #name {
                const CHOICES: &'static [(Self, v1::Literal)] = &[#((Self::#variants, #values)),*];
            }

            v1::choices!(#name);
        }
    }

    pub(super) fn union(&self, shape: &Union) -> TokenStream {
        let name = ident(&self.plan[self.current].name);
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
        let check = self.check_union(shape);
        let plain = [(Kinds::STRING, "Textual"), (Kinds::NUMBER, "Numeric"), (Kinds::BOOLEAN, "Boolean")];
        let plain = plain.into_iter().filter(|(kind, _)| kind.meets(accepted)).map(|(_, marker)| ident(marker));
        let conversions = self.conversions(shape);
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

    fn check_union(&self, shape: &Union) -> Option<TokenStream> {
        let arms = shape.variants.iter().filter_map(|Variant { name, payload, .. }| match (ident(name), payload) {
            (variant, &Payload::Other(kinds)) => {
                let kinds = literal::kinds(kinds);
                Some(quote!(Self::#variant(value) => v1::of_kind(value, #kinds)))
            }
            (variant, &Payload::Value(id)) if self.may_have_checks(id) => {
                Some(quote!(Self::#variant(value) => value.check()))
            }
            _ => None,
        });
        let arms: Vec<_> = arms.collect();
        let others = (arms.len() < shape.variants.len()).then(|| quote!(_ => Ok(()),));
        let own = (!arms.is_empty()).then(|| quote!(match self { #(#arms,)* #others }));
        let overlap = shape
            .dispatch
            .iter()
            .any(|(_, way)| matches!(way, Dispatch::Sole(_)))
            .then(|| quote!(v1::reads_back(self)));
        let steps: Vec<_> = own.into_iter().chain(overlap).collect();
        let body = in_turn(&steps);
        (!steps.is_empty()).then(|| quote!(fn check(&self) -> Result<(), rt::Error> { #body }))
    }

    fn may_have_checks(&self, id: TypeId) -> bool {
        let shape = &self.plan[self.plan.underlying(id)].shape;
        !matches!(
            shape,
            Shape::Text { .. }
                | Shape::Integer { .. }
                | Shape::Number { .. }
                | Shape::Bool
                | Shape::Enum(_)
                | Shape::List { .. }
        )
    }

    /// `From` a variant's struct or enum, and for builders whatever makes that variant beyond doubt.
    fn conversions(&self, shape: &Union) -> Vec<TokenStream> {
        let (mut uses, mut lists) = (HashMap::new(), 0);
        for own in
            shape.variants.iter().filter_map(|variant| variant.payload.stored()).map(|id| self.plan.underlying(id))
        {
            *uses.entry(own).or_insert(0) += 1;
            lists += usize::from(matches!(self.plan[own].shape, Shape::List { .. }));
        }
        let each = shape.variants.iter().enumerate().filter_map(|(index, variant)| {
            let id = variant.payload.stored()?;
            let own = self.plan.underlying(id);
            (own != self.current && uses[&own] == 1).then(|| self.conversions_from(id, index, variant, lists == 1))
        });
        each.collect()
    }

    fn conversions_from(&self, id: TypeId, index: usize, variant: &Variant, has_one_list: bool) -> TokenStream {
        let own = self.plan.underlying(id);
        let (name, wrap, spelled) = (ident(&self.plan[self.current].name), ident(&variant.name), self.spelling.of(id));
        let value = self.held(id, quote!(value));
        let from = matches!(self.plan[own].form, Form::Declared | Form::Newtype).then(|| {
            quote! {
                impl From<#spelled> for #name {
                    fn from(value: #spelled) -> Self {
                        Self::#wrap(#value)
                    }
                }
            }
        });
        let is_clear = match self.plan[own].shape {
            Shape::Struct(_) | Shape::Tuple(_) => true,
            Shape::List { item, .. } => {
                has_one_list
                    && !matches!(self.plan[self.plan.underlying(item)].shape, Shape::Union(_))
                    && self.context.traits.is_finite(own)
            }
            _ => false,
        };
        let plain = is_clear.then(|| self.accepts_plain(index, &self.part(id), quote!(Self::#wrap)));
        quote!(#from #plain)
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
