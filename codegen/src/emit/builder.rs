//! A builder for each struct.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Boxes, literal};
use crate::lower::{Collection, Content, Field, Item, Kind, Stored, VariantSetter};
use crate::syntax::{doc, ident};

/// What a builder has for one field of its struct.
struct Part {
    name: Ident,
    slot: TokenStream,
    /// The field, from the slot.
    finish: TokenStream,
    setters: TokenStream,
}

pub(crate) fn builder(item: &Item, boxes: Boxes<'_>) -> Option<TokenStream> {
    let owner = ident(&item.name);
    let (builder, fields, collections): (_, _, Vec<Part>) = match &item.kind {
        Kind::Record(record) => (&record.builder, &record.fields, record.maps().map(|it| map(&owner, it)).collect()),
        Kind::Tuple(tuple) => {
            (&tuple.builder, &tuple.fields, tuple.rest.iter().map(|it| rest(&owner, it, tuple.fields.len())).collect())
        }
        _ => return None,
    };
    let builder = ident(builder);
    let parts: Vec<Part> = fields.iter().filter_map(|it| field(&owner, it, boxes)).chain(collections).collect();
    let names: Vec<&Ident> = parts.iter().map(|part| &part.name).collect();
    let (slots, finishes) = (parts.iter().map(|part| &part.slot), parts.iter().map(|part| &part.finish));
    let setters = parts.iter().map(|part| &part.setters);
    let source = if parts.is_empty() { quote!(_) } else { quote!(value) };
    let docs = doc(&format!("Builds [`{owner}`] from plain values. Errors wait until [`build`](Self::build)."));
    let presets = fields.iter().filter(|field| matches!(field.content, Content::Required { has_preset: true, .. }));
    let presets = presets.map(|Field { key, name, .. }| (key, ident(name))).map(|(key, name)| quote!(#key => #name));
    Some(quote! {
        #docs
        #[derive(Debug, Clone, Default)]
        #[must_use]
        pub struct #builder {
            #(#names: #slots,)*
        }
        impl #builder {
            #(#setters)*
            /// Checks everything, and names the first bad or missing value by its pointer.
            #[inline]
            pub fn build(self) -> Result<#owner, rt::Error> {
                v1::validated(#owner { #(#names: #finishes,)* })
            }
        }
        impl From<#owner> for #builder {
            #[inline]
            fn from(#source: #owner) -> Self {
                Self { #(#names: value.#names.into(),)* }
            }
        }
        v1::builder!(#owner, #builder #(, #presets)*);
    })
}

fn setter(method: &str, docs: &str, parameters: TokenStream, body: TokenStream) -> TokenStream {
    let (method, docs) = (ident(method), doc(docs));
    quote! {
        #docs
        pub fn #method<M>(mut self, #parameters) -> Self {
            #body;
            self
        }
    }
}

fn field(owner: &Ident, field: &Field, boxes: Boxes<'_>) -> Option<Part> {
    let stored = field.content.stored()?;
    let (name, key, ty) = (ident(&field.name), &field.key, stored.held());
    let (accepts, set, finish) = match field.content {
        Content::Optional(..) => (quote!(IntoOptionalField), quote!(set_optional), quote!(optional)),
        Content::Cases(..) => (quote!(IntoField), quote!(set), quote!(cases)),
        Content::Required { is_nullable: true, .. } if !stored.boxed => {
            (quote!(IntoOptionalField), quote!(set_nullable), quote!(required))
        }
        _ => (quote!(IntoField), quote!(set), quote!(required)),
    };
    let docs = format!("Sets [`field@{owner}::{name}`].");
    let mut setters =
        setter(&field.setter, &docs, quote!(value: impl rt::#accepts<#ty, M>), quote!(self.#name.#set(value)));
    if let Content::Cases(_, variants) = &field.content {
        setters.extend(variants.iter().map(|variant| variant_setter(&name, stored, variant, boxes)));
    }
    Some(Part { slot: quote!(v1::Field<#ty>), finish: quote!(self.#name.#finish(#key)?), setters, name })
}

fn variant_setter(name: &Ident, stored: &Stored, variant: &VariantSetter, boxes: Boxes<'_>) -> TokenStream {
    let VariantSetter { method, variant, payload, key } = variant;
    let (cases, variant, ty) = (&stored.ty, ident(variant), &payload.ty);
    let value = key.as_ref().map_or(quote!(value.into_field()), |key| quote!(v1::within(#key, value.into_field())));
    let [inner, outer] =
        [boxes(stored.id, payload.id), stored.boxed].map(|boxed| boxed.then(|| quote!(.map(Box::new))));
    setter(
        method,
        &format!("Sets `{name}` to [`{cases}::{variant}`]."),
        quote!(value: impl rt::IntoField<#ty, M>),
        quote!(self.#name.set_result(#value #inner.map(#cases::#variant) #outer)),
    )
}

fn map(owner: &Ident, map: &Collection) -> Part {
    let (name, element) = (ident(&map.name), &map.element);
    let parameters = quote!(name: impl Into<String>, value: impl rt::IntoField<#element, M>);
    let docs = format!("Adds a member to [`field@{owner}::{name}`].");
    Part {
        slot: quote!(v1::Extra<#element>),
        finish: quote!(self.#name.finish()?),
        setters: setter(&map.setter, &docs, parameters, quote!(self.#name.insert(name, value))),
        name,
    }
}

fn rest(owner: &Ident, Collection { ty, .. }: &Collection, start: usize) -> Part {
    let (start, docs) = (literal::count(start), format!("Sets [`field@{owner}::rest`]."));
    Part {
        name: ident("rest"),
        slot: quote!(v1::Field<#ty>),
        finish: quote!(self.rest.rest(#start)?),
        setters: setter("rest", &docs, quote!(value: impl rt::IntoField<#ty, M>), quote!(self.rest.set(value))),
    }
}
