//! The descriptors of structs: for objects, and for arrays by position.

use proc_macro2::TokenStream;
use quote::quote;

use super::call::Calls;
use super::literal::{constants, count, json, tokens};
use crate::lower::{Collection, Content, Field, MemberOrder, Record, Tuple, by_number, field_numbers};
use crate::syntax::ident;

pub(super) fn record(name: &TokenStream, record: &Record, calls: &mut Calls) {
    let (fields, descriptor) = (&record.fields, record_constant(record));
    let cases = fields.iter().find_map(|field| match &field.content {
        Content::Cases(cases, _) => Some(tokens(cases.held())),
        _ => None,
    });
    let (required, optional) = by_number(fields);
    if let Some(unfit) = &record.unfit {
        let head = with_check(quote!(#name = #descriptor.tolerant()), record.check.as_deref());
        let fields = optional.iter().map(|field| tokens(&field.name)).collect();
        return calls.call(
            "tolerant_record",
            [head, fields, record.maps().chain([unfit]).map(|map| tokens(&map.name)).collect()],
        );
    }
    if required.is_empty() {
        let head = with_check(quote!(#name = #descriptor), record.check.as_deref());
        let optional = optional.iter().map(|field| tokens(&field.name)).collect();
        return calls.call("blank_record", [head, optional, record.maps().map(|map| tokens(&map.name)).collect()]);
    }
    let driver = cases.map_or(quote!(AsRecord), |cases| quote!(AsRecordWith<#cases>));
    let head = with_check(quote!(#name as _rt::#driver = #descriptor), record.check.as_deref());
    calls.call("record", [head, typed(&required), typed(&optional), record.maps().map(collection).collect()]);
}

pub(super) fn tuple(name: &TokenStream, Tuple { fields, rest, is_tolerant, check }: &Tuple, calls: &mut Calls) {
    let (members, (required, optional)) = (fields.iter().map(member), by_number(fields));
    let mut descriptor = quote!(closed(&[#(#members),*]));
    if *is_tolerant {
        descriptor.extend(quote!(.tolerant()));
        calls.enlist("tolerant", name.clone());
    }
    let head = with_check(quote!(#name as _rt::AsTuple = #descriptor), check.as_deref());
    calls.call("record", [head, typed(&required), typed(&optional), rest.iter().map(collection).collect()]);
}

fn with_check(head: TokenStream, check: Option<&str>) -> Vec<TokenStream> {
    [head].into_iter().chain(check.map(ident).map(|function| quote!(check::#function))).collect()
}

fn typed(fields: &[&Field]) -> Vec<TokenStream> {
    let typed = fields.iter().filter_map(|field| {
        let (name, ty) = (ident(&field.name), tokens(field.content.stored()?.held()));
        Some(quote!(#name: #ty))
    });
    typed.collect()
}

fn collection(collection: &Collection) -> TokenStream {
    let (name, ty) = (ident(&collection.name), tokens(&collection.ty));
    quote!(#name: #ty)
}

fn record_constant(Record { fields, others, order, tags, dependencies, holds_tolerant, .. }: &Record) -> TokenStream {
    let members = fields.iter().map(member);
    let is_open = others.iter().any(|others| others.pattern.is_none() && others.map.is_some());
    let mut record = if is_open { quote!(open(&[#(#members),*])) } else { quote!(closed(&[#(#members),*])) };

    let mut patterns = Vec::new();
    for others in others {
        let Some(pattern) = &others.pattern else { continue };
        let function = ident(&pattern.function);
        let fate = if others.map.is_some() { quote!(Kept) } else { quote!(Refused) };
        patterns.push(quote!((pattern::#function, _rt::Undeclared::#fate)));
    }
    if !patterns.is_empty() {
        record.extend(quote!(.patterns(&[#(#patterns),*])));
    }
    if *order == MemberOrder::AsRead {
        record.extend(quote!(.keeping_order()));
    }
    if *holds_tolerant {
        record.extend(quote!(.holding_tolerant()));
    }
    if !dependencies.is_empty() {
        let numbers = field_numbers(fields);
        let triggers = dependencies.iter().map(|it| count(numbers[it.trigger]));
        let required = dependencies.iter().map(|it| count(numbers[it.required]));
        record.extend(quote!(.dependencies(&[#((#triggers, #required)),*])));
    }
    if !tags.is_empty() {
        let tags = constants(tags.iter().map(|(index, value)| (&fields[*index].key, value)));
        record.extend(quote!(.presets(#tags)));
    }
    record
}

/// One member of a descriptor.
pub(super) fn member(Field { key, content, is_facet, shows_shape, .. }: &Field) -> TokenStream {
    let (member, value) = match content {
        Content::Required { value, is_expected: true, .. } => (quote!(expected(#key)), value),
        Content::Required { value, .. } => (quote!(required(#key)), value),
        Content::Optional(..) if *is_facet => return quote!(facet(#key)),
        Content::Optional(value, _) => (quote!(optional(#key)), value),
        Content::Cases(cases, _) => {
            let cases = tokens(&cases.ty);
            return quote!(cases::<#cases>());
        }
        Content::Constant(value, _) => {
            let value = json(value);
            return quote!(constant(#key, &#value));
        }
        Content::Forbidden => return quote!(forbidden(#key)),
    };
    if !shows_shape {
        return member;
    }
    let ty = tokens(&value.ty);
    quote!(#member.of(shape::<#ty>))
}
