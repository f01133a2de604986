//! The descriptor and the reader of an enum that stands for a tag and the members that depend on it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::literal::{count, tokens};
use super::record::member;
use crate::lower::{Case, CasePayload, Cases, Content, Field, Item, Kind, Type, by_number};
use crate::syntax::ident;

pub(crate) fn cases(item: &Item) -> Option<TokenStream> {
    let Kind::Cases(Cases { tag, uniform, cases }) = &item.kind else { return None };
    let name = tokens(item.path());
    let described = cases.iter().map(|Case { tag, fields, .. }| {
        let members = fields.iter().map(member);
        quote!(case(&_rt::Str(#tag), &[#(#members),*]))
    });
    let read = match uniform {
        Some(members) => read_at_once(tag, members, cases),
        None => read_by_tag(cases),
    };
    let (variants, indexes) = (cases.iter().map(|case| ident(&case.name)), (0..cases.len()).map(count));
    let shown = cases.iter().map(show_values);
    Some(quote! {
        impl _rt::Cases for #name {
            const TAG: &str = #tag;
            const CASES: &[_rt::Case] = &[#(#described),*];

            #[inline]
            fn read_case(object: &mut _rt::Tagged<'_, '_, '_>, cx: &mut _rt::Context) -> _rt::Result<Self> {
                let mut tag = _rt::Tag::of::<Self>();
                #read
            }

            #[inline]
            fn index(&self) -> usize {
                match self { #(Self::#variants { .. } => #indexes,)* }
            }

            #[inline]
            fn values<'a>(&'a self, visit: _rt::VisitValues<'_, 'a>) -> _rt::Flow {
                match self { #(#shown,)* }
            }
        }
    })
}

/// Slots go by number, since a member may be called `tag` or `cx`.
fn slot(number: usize) -> Ident {
    format_ident!("slot{number}")
}

/// Every case has the same `members`, so they are read before the tag is known.
fn read_at_once(tag: &str, members: &[(String, Type)], cases: &[Case]) -> TokenStream {
    let slots: Vec<Ident> = (0..members.len()).map(slot).collect();
    let types = members.iter().map(|(_, ty)| tokens(ty));
    let bodies = cases.iter().map(|case| {
        let (mut checks, mut values) = (Vec::new(), Vec::new());
        for field @ Field { key, content, .. } in &case.fields {
            let slot = members.iter().position(|(other, _)| other == key).map(slot);
            if content.stored().is_some() {
                checks.push(quote!(let #slot = _rt::not_null(#slot, #key, #tag)?;));
                values.push((field, quote!(#slot)));
            } else {
                checks.push(quote!(_rt::null(#slot, #key, #tag)?;));
            }
        }
        let variant = variant(case, values);
        quote!({ #(#checks)* #variant })
    });
    let arms = arms(bodies.collect());
    quote! {
        #(let mut #slots = None::<rt::Nullable<#types>>;)*
        object.read_at_once::<Self>(&mut [&mut tag, #(&mut #slots),*], cx)?;
        Ok(match tag.case()? { #arms })
    }
}

fn read_by_tag(cases: &[Case]) -> TokenStream {
    let bodies = cases.iter().enumerate().map(|(index, case)| {
        let (index, (required, optional)) = (count(index), by_number(&case.fields));
        let slots: Vec<Ident> = (0..required.len() + optional.len()).map(slot).collect();
        let values = required.into_iter().chain(optional).zip(&slots).map(|(field, slot)| match field.content {
            Content::Optional(..) => (field, quote!(#slot)),
            _ => (field, quote!(_rt::present(#slot)?)),
        });
        let variant = variant(case, values.collect());
        quote!({
            #(let mut #slots = None;)*
            object.read_as::<Self>(#index, &mut [&mut tag, #(&mut #slots),*], cx)?;
            #variant
        })
    });
    let arms = arms(bodies.collect());
    quote!(Ok(match object.find_case(&mut tag, cx)? { #arms }))
}

/// An arm for each index. The last takes all that are left.
fn arms(mut bodies: Vec<TokenStream>) -> TokenStream {
    let last = bodies.pop();
    let indexes = (0..bodies.len()).map(count);
    quote!(#(#indexes => #bodies)* _ => #last)
}

/// Makes the variant of `case`, from an expression for each of its stored fields.
fn variant(case: &Case, values: Vec<(&Field, TokenStream)>) -> TokenStream {
    let name = ident(&case.name);
    let (fields, values): (Vec<Ident>, Vec<_>) = values.into_iter().map(|(field, it)| (ident(&field.name), it)).unzip();
    match &case.payload {
        CasePayload::Unit => quote!(Self::#name),
        CasePayload::Member(_) => quote!(Self::#name(#(#values)*)),
        CasePayload::Struct(record) => {
            let ty = tokens(&record.ty);
            let built = quote!(#ty { #(#fields: #values),* });
            if record.boxed { quote!(Self::#name(Box::new(#built))) } else { quote!(Self::#name(#built)) }
        }
    }
}

fn show_values(case: &Case) -> TokenStream {
    let name = ident(&case.name);
    match &case.payload {
        CasePayload::Unit => quote!(Self::#name => _rt::show_values(visit, &[], &[], &[])),
        CasePayload::Member(_) => quote!(Self::#name(value) => _rt::show_values(visit, &[_rt::field(value)], &[], &[])),
        CasePayload::Struct(record) => {
            let record = if record.boxed { quote!(&**record) } else { quote!(record) };
            quote!(Self::#name(record) => _rt::Struct::values(#record, visit))
        }
    }
}
