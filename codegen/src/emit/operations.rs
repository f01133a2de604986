//! The enums of operations, and the descriptors of their messages.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::call::Calls;
use super::literal::{count, kinds, tokens};
use crate::lower::{Carried, Operation, Operations, Outline, OutlineId, ReplyField, ReplyVariant};
use crate::schema::operation::{Body, Location, Parameter};
use crate::syntax::{doc, docs, ident};

/// `Request` and each `Response`, with the module that it goes in. They stand for no JSON, so typify has no part in them.
pub(crate) fn enums(Operations { scope, all, .. }: &Operations) -> Vec<(&[String], TokenStream)> {
    let variants = all.iter().map(|operation| {
        let (name, ty) = (ident(&operation.variant), tokens(operation.request.seen_from(scope)));
        quote!(#name(#ty))
    });
    let about = doc("A request for any of the operations, as a server gets it.");
    let request =
        quote!(#about #[derive(Debug, Clone, PartialEq, Eq)] #[non_exhaustive] pub enum Request { #(#variants),* });
    let responses = all.iter().map(|Operation { variant, scope, replies, .. }| {
        let (about, variants) =
            (doc(&format!("The responses to `{variant}`.")), replies.iter().map(|it| declaration(it, scope)));
        (&scope[..], quote!(#about #[derive(Debug, Clone, PartialEq, Eq)] pub enum Response { #(#variants),* }))
    });
    [(&scope[..], request)].into_iter().chain(responses).collect()
}

fn declaration(variant: &ReplyVariant, scope: &[String]) -> TokenStream {
    let fields = variant.fields.iter().map(|field| {
        let (name, ty) = (ident(field.name()), tokens(field.ty().seen_from(scope)));
        quote!(#name: #ty)
    });
    let (docs, variant) = (docs(&variant.docs), with_fields(variant, fields));
    quote!(#(#docs)* #variant)
}

fn with_fields(variant: &ReplyVariant, fields: impl Iterator<Item = TokenStream>) -> TokenStream {
    let name = ident(&variant.name);
    if variant.fields.is_empty() { quote!(#name) } else { quote!(#name { #(#fields),* }) }
}

fn response_path(operation: &Operation) -> TokenStream {
    tokens(operation.scope.join("::") + "::Response")
}

/// Adds the call that gives the enums and the structs their methods.
pub(crate) fn methods(Operations { scope, all, .. }: &Operations, calls: &mut Calls) {
    let variants = all.iter().map(|operation| {
        let (name, request, response) =
            (ident(&operation.variant), tokens(&operation.request), response_path(operation));
        quote!(#name: #request => #response)
    });
    calls.call_for("operations", &tokens(scope.join("::") + "::Request"), variants.collect());
}

/// A private module of descriptors.
pub(crate) fn descriptors(Operations { scope, all, outlines, is_tolerant }: &Operations) -> TokenStream {
    let outlines = outlines.iter().enumerate().map(|(index, it)| {
        let (name, outline) = (outline_name(OutlineId::Listed(index)), outline(it));
        quote!(const #name: &Outline = &#outline;)
    });
    let (module, routes) = (ident(&scope[0]), all.iter().map(route));
    let replies = all.iter().map(|operation| replies(operation, *is_tolerant));
    quote! {
        mod _http {
            use super::{#module, _rt::{self, wire::*}, rt::HttpError};

            #(#outlines)*
            #(#routes #replies)*
        }
    }
}

fn outline_name(id: OutlineId) -> proc_macro2::Ident {
    match id {
        OutlineId::Text => ident("TEXT"),
        OutlineId::Any => ident("ANY"),
        OutlineId::Binary => ident("BINARY"),
        OutlineId::Listed(index) => format_ident!("OUTLINE{index}"),
    }
}

fn outline(Outline { kinds: own, members, items, others, is_binary }: &Outline) -> TokenStream {
    let own = kinds(*own);
    let mut outline = quote!(of(#own));
    if !members.is_empty() {
        let (names, parts): (Vec<_>, Vec<_>) = members.iter().map(|(name, id)| (name, outline_name(*id))).unzip();
        outline.extend(quote!(.members(&[#((#names, #parts)),*])));
    }
    outline.extend(items.map(outline_name).map(|items| quote!(.items(#items))));
    outline.extend(others.map(outline_name).map(|others| quote!(.others(#others))));
    if *is_binary {
        outline.extend(quote!(.binary()));
    }
    outline
}

fn route(operation: &Operation) -> TokenStream {
    let Operation { id, method, path, needs_body, .. } = operation;
    let (request, response) = (tokens(operation.request.seen_from(&["_http".to_owned()])), response_path(operation));
    let (parameters, bodies) = (operation.parameters.iter().map(parameter), operation.bodies.iter().map(body));
    quote! {
        impl Routed for #request {
            type Response = #response;
            const ROUTE: &Route = &Route {
                id: #id, method: #method, path: #path, parameters: &[#(#parameters),*], bodies: &[#(#bodies),*], needs_body: #needs_body,
            };
        }
    }
}

fn parameter((parameter, outline): &Carried<Parameter>) -> TokenStream {
    let Parameter { name, key, location, style, explode, is_required, keeps_reserved, media_type } = parameter;
    let function = ident(location.word());
    let mut descriptor = quote!(#function(#name));
    if key != name {
        descriptor.extend(quote!(.key(#key)));
    }
    if (*style, *explode) != location.usual_style() {
        let style = format_ident!("{}", format!("{style:?}"));
        descriptor.extend(quote!(.style(Style::#style, #explode)));
    }
    if *outline != OutlineId::Text {
        let outline = outline_name(*outline);
        descriptor.extend(quote!(.of(#outline)));
    }
    if *is_required && *location != Location::Path {
        descriptor.extend(quote!(.required()));
    }
    if *keeps_reserved {
        descriptor.extend(quote!(.keeping_reserved()));
    }
    descriptor.extend(media_type.as_ref().map(|media_type| quote!(.media_type(#media_type))));
    descriptor
}

fn body((Body { media_type, key, codec, encodings }, outline): &Carried<Body>) -> TokenStream {
    let codec = format_ident!("{}", format!("{codec:?}"));
    let mut descriptor = quote!(body(#media_type, Codec::#codec));
    if !["", "body"].contains(&key.as_str()) {
        descriptor.extend(quote!(.key(#key)));
    }
    if *outline != OutlineId::Any {
        let outline = outline_name(*outline);
        descriptor.extend(quote!(.of(#outline)));
    }
    if !encodings.is_empty() {
        let encodings = encodings.iter().map(|encoding| parameter(&(encoding.clone(), OutlineId::Text)));
        descriptor.extend(quote!(.encodings(&[#(#encodings),*])));
    }
    descriptor
}

/// The method of the runtime's `Received` and `Sending` for a field.
fn method(field: &ReplyField) -> proc_macro2::Ident {
    ident(match field {
        ReplyField::Status => "status",
        ReplyField::AllHeaders => "all_headers",
        ReplyField::Headers(_) => "headers",
        ReplyField::Bytes => "bytes",
        ReplyField::Body(_) => "body",
        ReplyField::Items(_) => "items",
    })
}

fn replies(operation: &Operation, is_tolerant: bool) -> TokenStream {
    let (mut descriptors, mut patterns, mut variants, mut writers) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, variant) in operation.replies.iter().enumerate() {
        let names: Vec<_> = variant.fields.iter().map(|field| ident(field.name())).collect();
        let (methods, index): (Vec<_>, _) = (variant.fields.iter().map(method).collect(), count(index));
        let made =
            with_fields(variant, names.iter().zip(&methods).map(|(name, method)| quote!(#name: from.#method()?)));
        let pattern = with_fields(variant, names.iter().map(|name| quote!(#name)));
        patterns.push(if variant.statuses.is_some() { quote!(#index) } else { quote!(_) });
        variants.push(quote!(Self::#made));
        writers.push(quote!(Self::#pattern => to.variant(#index) #(?.#methods(#names))*));
        descriptors.extend(variant.statuses.map(|statuses| reply(variant, statuses)));
    }
    let mut constants = if is_tolerant {
        quote!(
            const IS_TOLERANT: bool = true;
        )
    } else {
        quote!()
    };
    if let secrets @ [_, ..] = &operation.secret_headers[..] {
        constants.extend(quote!(const SECRET_HEADERS: &[&str] = &[#(#secrets),*];));
    }
    let response = response_path(operation);
    let (index, read) = match &variants[..] {
        [other] => (quote!(_), other.clone()),
        _ => (quote!(index), quote!(match index { #(#patterns => #variants),* })),
    };
    quote! {
        impl Replies for #response {
            const REPLIES: &[Reply] = &[#(#descriptors),*];
            #constants

            #[inline]
            fn read(#index: usize, from: &Received<'_>) -> Result<Self, HttpError> {
                Ok(#read)
            }

            #[inline]
            fn write(&self, to: Sending) -> Result<Sending, HttpError> {
                match self { #(#writers),* }
            }
        }
    }
}

fn reply(variant: &ReplyVariant, statuses: (u16, u16)) -> TokenStream {
    let ([first, last], bodies) =
        ([statuses.0, statuses.1].map(Literal::u16_unsuffixed), variant.bodies.iter().map(body));
    let mut descriptor = quote!(reply(#first, #last, &[#(#bodies),*]));
    if !variant.headers.is_empty() {
        let headers = variant.headers.iter().map(parameter);
        descriptor.extend(quote!(.headers(&[#(#headers),*])));
    }
    descriptor
}
