//! A builder for each struct.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::markdown;
use super::{Emitter, ident, literal};
use crate::plan::{CasePayload, Content, Field, Form, Rest, Shape, TypeId, words};

/// What a builder has for one field of its struct.
struct Part {
    name: Ident,
    slot: TokenStream,
    /// The field, from the slot.
    finish: TokenStream,
    setters: TokenStream,
}

struct Setters {
    owner: Ident,
    taken: HashSet<String>,
}

impl Setters {
    /// The setter for the field `name`, whose own name is free for it unless it is `build`.
    fn of_field(&mut self, name: &str, verb: &str, parameters: TokenStream, body: TokenStream) -> TokenStream {
        let method =
            if name == "build" { words::claim(&mut self.taken, ["build_".to_owned()], "_") } else { name.to_owned() };
        setter(&method, &format!("{verb} [`field@{}::{name}`].", self.owner), parameters, body)
    }
}

fn setter(method: &str, docs: &str, parameters: TokenStream, body: TokenStream) -> TokenStream {
    let (method, docs) = (ident(method), markdown(docs));
    quote! {
        #docs
        pub fn #method<M>(mut self, #parameters) -> Self {
            #body;
            self
        }
    }
}

impl Emitter<'_> {
    pub(super) fn builder(&mut self, fields: &[Field], maps: &[Rest], tuple_rest: Option<TypeId>) {
        let own = &self.plan[self.current];
        let owner = ident(&own.name);
        let mut builder = format!("{}Builder", own.name);
        while self.type_names.contains(builder.as_str()) {
            builder += "Builder";
        }
        let builder = ident(&words::claim(&mut self.helper_names, [builder], ""));

        let names = fields.iter().map(|field| &field.name).chain(maps.iter().map(|rest| &rest.name)).cloned();
        let mut setters = Setters { owner: owner.clone(), taken: names.collect() };
        let mut parts: Vec<Part> = fields.iter().filter_map(|field| self.field_part(field, &mut setters)).collect();
        parts.extend(maps.iter().filter_map(|rest| Some(self.map_part(&rest.name, rest.value?, &mut setters))));
        parts.extend(tuple_rest.map(|item| self.rest_part(item, fields.len(), &mut setters)));

        let names: Vec<&Ident> = parts.iter().map(|part| &part.name).collect();
        let (slots, source) =
            (parts.iter().map(|part| &part.slot), if parts.is_empty() { quote!(_) } else { quote!(value) });
        let (finishes, setters) = (parts.iter().map(|part| &part.finish), parts.iter().map(|part| &part.setters));
        let docs =
            markdown(&format!("Builds [`{owner}`] from plain values. Errors wait until [`build`](Self::build)."));
        let presets = self.presets(fields);
        self.out.builders.push(quote! {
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
        });
    }

    fn field_part(&self, field: &Field, setters: &mut Setters) -> Option<Part> {
        let id = field.content.stored()?;
        let (name, key, spelled) = (ident(&field.name), &field.key, self.part(id));
        let underlying = &self.plan[self.plan.underlying(id)];
        let is_nullable = matches!(underlying.shape, Shape::Nullable(_))
            && underlying.form != Form::Newtype
            && !self.boxed.contains(&id);
        let (accepts, set, finish) = match field.content {
            Content::Optional(..) => (quote!(IntoOptionalField), quote!(set_optional), quote!(optional)),
            Content::Cases(_) => (quote!(IntoField), quote!(set), quote!(cases)),
            _ if is_nullable => (quote!(IntoOptionalField), quote!(set_nullable), quote!(required)),
            _ => (quote!(IntoField), quote!(set), quote!(required)),
        };
        let mut methods = setters.of_field(
            &field.name,
            "Sets",
            quote!(value: impl rt::#accepts<#spelled, M>),
            quote!(self.#name.#set(value)),
        );
        methods.extend(self.variant_setters(field, setters));
        Some(Part {
            slot: quote!(v1::Field<#spelled>),
            finish: quote!(self.#name.#finish(#key)?),
            setters: methods,
            name,
        })
    }

    /// A setter for each variant that holds something, so that its builder can go in unbuilt.
    fn variant_setters(&self, field: &Field, setters: &mut Setters) -> Vec<TokenStream> {
        let (&Content::Cases(id), name) = (&field.content, ident(&field.name)) else { return Vec::new() };
        let Shape::Cases(shape) = &self.plan[id].shape else { return Vec::new() };
        let cases = self.spelling.of(id);
        let each = shape.cases.iter().filter_map(|case| {
            let (payload, variant) = (case.payload.stored()?, ident(&case.name));
            let spelled = self.spelling.of(payload);
            let mut value = match (case.payload, case.fields.iter().find(|field| field.content.stored().is_some())) {
                (CasePayload::Member(_), Some(Field { key, .. })) => quote!(v1::within(#key, value.into_field())),
                _ => quote!(value.into_field()),
            };
            let boxing = |is_boxed: bool| is_boxed.then(|| quote!(.map(Box::new)));
            let (inner, outer) = (boxing(self.context.boxes[&id].contains(&payload)), boxing(self.boxed.contains(&id)));
            value = quote!(#value #inner.map(#cases::#variant) #outer);
            let method =
                words::claim(&mut setters.taken, [words::snake(&format!("{} {}", field.name, case.name))], "_");
            let docs = format!("Sets `{name}` to [`{}::{variant}`].", cases.to_string().replace(' ', ""));
            Some(setter(
                &method,
                &docs,
                quote!(value: impl rt::IntoField<#spelled, M>),
                quote!(self.#name.set_result(#value)),
            ))
        });
        each.collect()
    }

    fn map_part(&self, field: &str, value: TypeId, setters: &mut Setters) -> Part {
        let (name, spelled) = (ident(field), self.spelling.of(value));
        let parameters = quote!(name: impl Into<String>, value: impl rt::IntoField<#spelled, M>);
        Part {
            slot: quote!(v1::Extra<#spelled>),
            finish: quote!(self.#name.finish()?),
            setters: setters.of_field(field, "Adds a member to", parameters, quote!(self.#name.insert(name, value))),
            name,
        }
    }

    fn rest_part(&self, item: TypeId, start: usize, setters: &mut Setters) -> Part {
        let (spelled, start) = (self.spelling.vec_of(item), literal::count(start));
        Part {
            name: ident("rest"),
            slot: quote!(v1::Field<#spelled>),
            finish: quote!(self.rest.rest(#start)?),
            setters: setters.of_field(
                "rest",
                "Sets",
                quote!(value: impl rt::IntoField<#spelled, M>),
                quote!(self.rest.set(value)),
            ),
        }
    }

    /// The fields that a narrower form of this struct fixes, and so fills in.
    fn presets(&self, fields: &[Field]) -> Vec<TokenStream> {
        let Some(keys) = self.context.presets.get(&self.current) else { return Vec::new() };
        let fixed =
            fields.iter().filter(|field| matches!(field.content, Content::Required(_)) && keys.contains(&field.key));
        fixed.map(|Field { key, name, .. }| (key, ident(name))).map(|(key, name)| quote!(#key => #name)).collect()
    }
}
