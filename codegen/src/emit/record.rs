//! Reading and writing structs: objects, and arrays by position.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{check, held, in_turn, literal};
use crate::lower::{Content, Field, Record, Tuple};
use crate::plan::words;
use crate::syntax::ident;

/// A variable for each of `names`, apart from those that a reader has of its own.
pub(super) fn variables<'n>(names: impl Iterator<Item = &'n str> + Clone) -> Vec<Ident> {
    const OWN: [&str; 4] = ["map", "key", "tag", "others"];
    let mut taken: HashSet<String> = names.clone().chain(OWN).map(str::to_owned).collect();
    names
        .map(|name| {
            ident(&if OWN.contains(&name) {
                words::claim(&mut taken, [format!("{name}_")], "_")
            } else {
                name.to_owned()
            })
        })
        .collect()
}

/// `name: value` in a struct expression, in the short form if it can be.
pub(super) fn initializer(name: &str, value: TokenStream) -> TokenStream {
    let name = ident(name);
    if name == value.to_string() { value } else { quote!(#name: #value) }
}

/// Steps that can break, as the body of `members`.
pub(super) fn members_in_turn(steps: &[TokenStream]) -> TokenStream {
    if steps.is_empty() { quote!(v1::Flow::Continue(())) } else { in_turn(steps) }
}

pub(super) fn record(name: &Ident, shape: &Record) -> TokenStream {
    let (read, check) = (read_record(shape), check_record(shape));
    let declared = shape.fields.iter().filter_map(|field| {
        let (key, name) = (&field.key, ident(&field.name));
        Some(match &field.content {
            Content::Required { .. } => quote!(out.member(#key, &self.#name)),
            Content::Optional(..) => quote!(out.optional(#key, &self.#name)),
            Content::Cases(..) => quote!(self.#name.members(out)),
            Content::Constant(value, constant) => {
                let value = constant.as_deref().map(ident).map_or(literal::json(value), |name| quote!(Self::#name));
                quote!(out.member(#key, &#value))
            }
            Content::Forbidden => return None,
        })
    });
    let maps = shape.maps().map(|map| ident(&map.name));
    let steps: Vec<_> = declared.chain(maps.map(|name| quote!(out.extra(&self.#name)))).collect();
    let (out, members) = (if steps.is_empty() { quote!(_) } else { quote!(out) }, members_in_turn(&steps));

    quote! {
        impl v1::Record for #name {
            #[inline]
            fn read(map: &mut dyn v1::Members) -> Result<Self, rt::Error> {
                #read
            }

            #check
        }

        impl v1::Object for #name {
            #[inline]
            fn members<'a>(&'a self, #out: &mut dyn v1::Sink<'a>) -> v1::Flow {
                #members
            }
        }

        v1::record!(#name);
    }
}

fn read_record(shape: &Record) -> TokenStream {
    let maps: Vec<_> = shape.maps().collect();
    let variables =
        variables(shape.fields.iter().map(|field| field.name.as_str()).chain(maps.iter().map(|map| map.name.as_str())));
    let (mut slots, mut arms, mut endings, mut fields, mut cases) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), None);
    for (field, slot) in shape.fields.iter().zip(&variables) {
        let key = &field.key;
        let step = match &field.content {
            Content::Required { .. } | Content::Optional(..) => {
                let is_required = is_required(field);
                fields.push(initializer(
                    &field.name,
                    if is_required { quote!(v1::required(#slot, #key)?) } else { quote!(#slot) },
                ));
                quote!(map.fill(&mut #slot))
            }
            Content::Constant(value, constant) => {
                endings.push(quote!(v1::required(#slot, #key)?;));
                let value = constant
                    .as_deref()
                    .map(ident)
                    .map_or(literal::json(value), |name| quote!(v1::Literal::Str(Self::#name)));
                quote!(map.constant(&mut #slot, &#value))
            }
            Content::Forbidden => {
                arms.push((quote!(#key), quote!(map.forbid())));
                continue;
            }
            Content::Cases(stored, _) => {
                fields.push(initializer(&field.name, held(stored, quote!(#slot))));
                cases = Some((slot, &stored.ty));
                continue;
            }
        };
        slots.push(quote!(let mut #slot = None;));
        arms.push((quote!(#key), step));
    }
    let mut map_slots = variables[shape.fields.len()..].iter();
    for rest in &shape.others {
        let slot = rest.map.as_ref().and_then(|_| map_slots.next());
        slots.extend(slot.map(|slot| quote!(let mut #slot = v1::Gathered::default();)));
        endings.extend(slot.map(|slot| quote!(let #slot = #slot.finish()?;)));
        fields.extend(slot.zip(rest.map.as_ref()).map(|(slot, map)| initializer(&map.name, quote!(#slot))));
        let step = match (slot, &rest.pattern) {
            (Some(slot), _) => quote!(map.keep(&mut #slot)),
            (None, Some(_)) => quote!(map.forbid()),
            (None, None) => quote!(map.refuse()),
        };
        let matcher = rest.pattern.as_ref().map(check::matcher);
        arms.push((matcher.map_or(quote!(_), |matcher| quote!(name if #matcher(name))), step));
    }

    let (patterns, steps): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
    let read = match (cases, &steps[..]) {
        (Some((slot, cases)), [only]) => quote!(let #slot = #cases::read(map, &mut |map| #only)?;),
        (Some((slot, cases)), _) => {
            quote!(let #slot = #cases::read(map, &mut |map| match map.current() { #(#patterns => #steps,)* })?;)
        }
        (None, [only]) => quote!(while map.key().is_some() { #only?; }),
        (None, _) => quote!(while let Some(key) = map.key() { match key { #(#patterns => #steps?,)* } }),
    };
    let finish = finish(shape.check.is_some() || !shape.dependencies.is_empty(), quote!(Self { #(#fields),* }));
    quote!(#(#slots)* #read #(#endings)* #finish)
}

fn is_required(field: &Field) -> bool {
    matches!(field.content, Content::Required { .. })
}

fn finish(has_checks: bool, value: TokenStream) -> TokenStream {
    if has_checks { quote!(v1::checked(#value)) } else { quote!(Ok(#value)) }
}

/// What public fields cannot promise: that each map holds only its own names, and the rules left over.
fn check_record(shape: &Record) -> Option<TokenStream> {
    let (cases, plain): (Vec<&Field>, Vec<&Field>) =
        shape.fields.iter().partition(|field| matches!(field.content, Content::Cases(..)));
    let declared: Vec<&String> = plain.iter().map(|field| &field.key).collect();
    let matchers: Vec<_> = shape.others.iter().filter_map(|rest| rest.pattern.as_ref()).map(check::matcher).collect();
    let mut steps = Vec::new();
    for (index, rest) in shape.others.iter().enumerate() {
        let Some(map) = &rest.map else { continue };
        let (map, index) = (ident(&map.name), literal::count(index));
        steps.extend((!declared.is_empty()).then(|| quote!(v1::undeclared(&self.#map, &[#(#declared),*]))));
        steps.extend(
            cases
                .iter()
                .map(|field| ident(&field.name))
                .map(|cases| quote!(v1::undeclared(&self.#map, self.#cases.names()))),
        );
        let own = if rest.pattern.is_some() { quote!(Some(#index)) } else { quote!(None) };
        steps.extend((!matchers.is_empty()).then(|| quote!(v1::routed(&self.#map, &[#(#matchers),*], #own))));
    }
    steps.extend(shape.dependencies.iter().map(|dependency| {
        let [trigger, required] = [dependency.trigger, dependency.required].map(|index| {
            let (key, name) = (&shape.fields[index].key, ident(&shape.fields[index].name));
            quote!((#key, self.#name.is_some()))
        });
        quote!(v1::depends(#trigger, #required))
    }));
    check_method(steps, shape.check.as_ref())
}

fn check_method(mut steps: Vec<TokenStream>, rules: Option<&crate::lower::Check>) -> Option<TokenStream> {
    steps.extend(rules.map(|rules| check::run(quote!(self), rules)));
    let body = in_turn(&steps);
    (!steps.is_empty()).then(|| quote!(fn check(&self) -> Result<(), rt::Error> { #body }))
}

pub(super) fn tuple(name: &Ident, shape: &Tuple) -> TokenStream {
    let (min, length) = (
        literal::count(shape.fields.iter().filter(|field| is_required(field)).count()),
        literal::count(shape.fields.len()),
    );
    let (mut reads, mut items, mut present) = (Vec::new(), Vec::new(), Vec::new());
    for (index, field) in shape.fields.iter().enumerate() {
        let (name, index) = (ident(&field.name), literal::count(index));
        if is_required(field) {
            reads.push(quote!(#name: items.required(#min)?));
            items.push(quote!(#index => Some(&self.#name)));
            present.push(quote!(true));
        } else {
            reads.push(quote!(#name: items.optional()?));
            items.push(quote!(#index => Some(self.#name.as_ref()?)));
            present.push(quote!(self.#name.is_some()));
        }
    }
    let finish = finish(shape.check.is_some(), quote!(tuple));
    let (rest, end, beyond) = match shape.rest {
        Some(_) => (quote!(rest: items.rest()?), quote!(), quote!(Some(self.rest.get(index - #length)?))),
        None => (quote!(), quote!(items.end(#length)?;), quote!(None)),
    };
    present.extend(shape.rest.iter().map(|_| quote!(!self.rest.is_empty())));
    let may_have_gaps = !shape.fields.iter().all(is_required);
    let check = check_method(
        may_have_gaps.then(|| quote!(v1::no_gaps(&[#(#present),*]))).into_iter().collect(),
        shape.check.as_ref(),
    );

    quote! {
        impl v1::Tuple for #name {
            #[inline]
            fn read(items: &mut dyn v1::Items) -> Result<Self, rt::Error> {
                let tuple = Self { #(#reads,)* #rest };
                #end
                #finish
            }

            #check
        }

        impl v1::Array for #name {
            fn item(&self, index: usize) -> Option<&dyn v1::Data> {
                match index {
                    #(#items,)*
                    _ => #beyond,
                }
            }
        }

        v1::tuple!(#name);
    }
}
