//! Reading and writing an enum that stands for a tag and the members that depend on it.

use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::record::{initializer, members_in_turn, variables};
use super::{Boxes, held, literal};
use crate::lower::{Case, CasePayload, Cases, Content, Field, Stored};
use crate::plan::TypeId;
use crate::syntax::ident;

/// Where a member that depends on the tag is kept until the object ends.
struct Slot<'p> {
    key: &'p str,
    variable: Ident,
    /// One type or else null, whatever the tag, so it is read at once even if it comes first.
    is_nullable: bool,
    /// Otherwise a tuple: the value if it came before the tag, then one place for each type, with the tags that use it.
    typed: IndexMap<TypeId, Vec<&'p str>>,
}

fn field<'p>(case: &'p Case, key: &str) -> Option<&'p Field> {
    case.fields.iter().find(|field| field.key == key)
}

pub(super) fn cases(name: &Ident, shape: &Cases, boxes: Boxes<'_>) -> TokenStream {
    let tag = &shape.tag;
    let tags: Vec<&String> = shape.cases.iter().map(|case| &case.tag).collect();
    let slots = slots(shape);
    let declarations = slots.iter().map(|Slot { variable, is_nullable, typed, .. }| {
        let places = typed.keys().map(|_| quote!(None));
        if *is_nullable { quote!(let mut #variable = None;) } else { quote!(let mut #variable = (None, #(#places),*);) }
    });
    let arms = slots.iter().map(|slot| arms(shape, slot));
    let results = shape.cases.iter().enumerate().map(|(index, case)| {
        let (value, result) = (&case.tag, finish_case(shape, case, &slots, boxes));
        if index + 1 == shape.cases.len() { quote!(_ => #result) } else { quote!(#value => #result) }
    });
    let (names, members) = (case_names(shape), shape.cases.iter().map(|case| case_members(tag, case)));
    quote! {
        impl v1::Cases for #name {
            #[inline]
            fn read(map: &mut dyn v1::Members, others: &mut v1::Others<'_>) -> Result<Self, rt::Error> {
                let mut tag = map.tag(#tag, &[#(#tags),*]);
                #(#declarations)*
                while let Some(key) = map.key() {
                    match (key, tag.value) {
                        (#tag, _) => tag.read(map)?,
                        #(#arms)*
                        _ => others(map)?,
                    }
                }
                let case = match tag.finish()? { #(#results,)* };
                Ok(case)
            }

            fn names(&self) -> &'static [&'static str] {
                #names
            }
        }

        impl v1::Object for #name {
            #[inline]
            fn members<'a>(&'a self, out: &mut dyn v1::Sink<'a>) -> v1::Flow {
                match self { #(#members,)* }
            }
        }

        v1::cases!(#name);
    }
}

fn slots(shape: &Cases) -> Vec<Slot<'_>> {
    let variables = variables(shape.members.iter().map(|member| member.variable.as_str()));
    let slots = shape.members.iter().zip(variables).map(|(member, variable)| {
        let mut typed: IndexMap<TypeId, Vec<&str>> = IndexMap::new();
        for case in &shape.cases {
            if let Some(stored) = field(case, &member.key).and_then(|field| field.content.stored()) {
                typed.entry(stored.id).or_default().push(&case.tag);
            }
        }
        Slot { key: &member.key, variable, is_nullable: member.early.is_some(), typed }
    });
    slots.collect()
}

/// The variant, from the slots at the end of the object.
fn finish_case(shape: &Cases, case: &Case, slots: &[Slot<'_>], boxes: Boxes<'_>) -> TokenStream {
    let (mut statements, mut values) = (Vec::new(), Vec::new());
    for Slot { key, variable, is_nullable, typed } in slots {
        let tag = &shape.tag;
        let settled = |function: TokenStream, stored: &Stored| {
            let place = syn::Index::from(typed.get_index_of(&stored.id).unwrap_or(0) + 1);
            quote!(v1::#function(#variable.0, #variable.#place, #key)?)
        };
        match field(case, key).map(|field| (&field.name, &field.content)) {
            Some((name, Content::Required { value: stored, .. })) if *is_nullable => {
                values.push((name, stored.id, false, quote!(v1::not_null(#variable, #key, #tag)?)))
            }
            Some(_) if *is_nullable => statements.push(quote!(v1::null(#variable, #key, #tag)?;)),
            Some((name, Content::Required { value: stored, .. })) => {
                values.push((name, stored.id, false, settled(quote!(either), stored)))
            }
            Some((name, Content::Optional(stored, _))) => {
                values.push((name, stored.id, true, settled(quote!(settle), stored)))
            }
            Some((_, Content::Constant(value, _))) => {
                let value = literal::json(value);
                statements.push(quote!(v1::settle_constant(#variable.0, &#value, #key)?;));
            }
            Some(_) => statements.push(quote!(v1::settle::<rt::Never>(#variable.0, None, #key)?;)),
            None => statements.push(quote!(v1::spill(#variable.0, #key, map, others)?;)),
        }
    }
    let variant = ident(&case.name);
    let payload = match &case.payload {
        CasePayload::Unit => None,
        CasePayload::Member(stored) => values.pop().map(|(.., value)| held(stored, value)),
        CasePayload::Struct(stored) => {
            let fields = values.into_iter().map(|(name, part, is_optional, value)| match boxes(stored.id, part) {
                true if is_optional => initializer(name, quote!(#value.map(Box::new))),
                true => initializer(name, quote!(Box::new(#value))),
                false => initializer(name, value),
            });
            let payload = &stored.ty;
            Some(held(stored, quote!(#payload { #(#fields),* })))
        }
    };
    let result = payload.map_or(quote!(Self::#variant), |payload| quote!(Self::#variant(#payload)));
    if statements.is_empty() { result } else { quote!({ #(#statements)* #result }) }
}

fn case_names(shape: &Cases) -> TokenStream {
    let mut alike: IndexMap<Vec<&String>, Vec<TokenStream>> = IndexMap::new();
    for case in &shape.cases {
        let (variant, payload) = (ident(&case.name), case.payload.stored().map(|_| quote!((_))));
        let names = [&shape.tag].into_iter().chain(case.fields.iter().map(|field| &field.key));
        alike.entry(names.collect()).or_default().push(quote!(Self::#variant #payload));
    }
    let arms = alike.iter().map(|(names, variants)| quote!(#(#variants)|* => &[#(#names),*]));
    match alike.first() {
        Some((names, _)) if alike.len() == 1 => quote!(&[#(#names),*]),
        _ => quote!(match self { #(#arms,)* }),
    }
}

fn arms(shape: &Cases, Slot { key, variable, is_nullable, typed }: &Slot<'_>) -> TokenStream {
    if *is_nullable {
        return quote!((#key, _) => map.fill(&mut #variable)?,);
    }
    let direct = typed.values().enumerate().map(|(index, tags)| {
        let place = syn::Index::from(index + 1);
        quote!((#key, Some(#(#tags)|*)) => map.fill(&mut #variable.#place)?,)
    });
    // A case that does not declare the member leaves it to the struct, but only once it is known to be that case.
    let is_everywhere = shape.cases.iter().all(|case| field(case, key).is_some());
    let unstored = shape
        .cases
        .iter()
        .filter(|case| field(case, key).is_some_and(|field| field.content.stored().is_none()))
        .map(|case| &case.tag);
    let buffered = if is_everywhere { quote!(_) } else { quote!(None #(| Some(#unstored))*) };
    quote!(#(#direct)* (#key, #buffered) => map.fill(&mut #variable.0)?,)
}

fn case_members(tag: &str, case: &Case) -> TokenStream {
    let (variant, value) = (ident(&case.name), &case.tag);
    let mut steps = vec![quote!(out.member(#tag, &#value))];
    for Field { key, content, .. } in &case.fields {
        match (content, &case.payload) {
            (Content::Constant(value, _), _) => {
                let value = literal::json(value);
                steps.push(quote!(out.member(#key, &#value)));
            }
            (Content::Required { .. }, CasePayload::Member(_)) => steps.push(quote!(out.member(#key, value))),
            _ => {}
        }
    }
    steps.extend(matches!(case.payload, CasePayload::Struct(_)).then(|| quote!(value.members(out))));
    let (payload, body) = (case.payload.stored().map(|_| quote!((value))), members_in_turn(&steps));
    if steps.len() == 1 {
        quote!(Self::#variant #payload => #body)
    } else {
        quote!(Self::#variant #payload => { #body })
    }
}
