//! The methods of a Kubernetes resource, and the traits by which kube knows it.

use std::rc::Rc;

use indexmap::IndexSet;
use proc_macro2::TokenStream;
use quote::quote;

use super::check::cel_place;
use super::literal::{count, tokens};
use crate::lower::{Content, Field, Item, Kind, Kube, Record, Resource};
use crate::schema;
use crate::syntax::ident;

/// The JSON of each CRD that `items` came from. Its versions share it.
pub(crate) fn definitions(items: &[Item]) -> IndexSet<Rc<str>> {
    let resources = items.iter().filter_map(|item| item.resource.as_ref()).filter(|it| it.kube.is_some());
    resources.filter_map(|resource| resource.names.definition.clone()).collect()
}

pub(crate) fn resource(item: &Item, definitions: &IndexSet<Rc<str>>) -> Option<TokenStream> {
    let (resource, name) = (item.resource.as_ref()?, &tokens(item.path()));
    let mut parts = vec![transitions(name, resource)];
    if let (Some(kube), Kind::Record(record)) = (&resource.kube, &item.kind) {
        parts.push(identity(name, &resource.names));
        parts.push(metadata(name, &record.fields[kube.metadata]));
        parts.extend(kube.spec.and_then(|index| spec(name, &record.fields[index])));
        parts.extend(kube.status.and_then(|index| status(name, &record.fields[index])));
        parts.extend(constructor(name, item, record, kube));
        let index = resource.names.definition.as_ref().and_then(|json| definitions.get_index_of(json));
        parts.extend(index.map(|index| definition(name, &resource.names, index)));
    }
    Some(quote!(const _: () = { #(#parts)* };))
}

fn transitions(name: &TokenStream, resource: &Resource) -> TokenStream {
    let body = |old: TokenStream| match resource.transitions.as_ref().map(cel_place) {
        Some(place) => quote!(self.validate()?; _rt::validate_transition(#place, self, #old)),
        None => quote!(self.validate()),
    };
    let (create, update) = (body(quote!(None)), body(quote!(Some(old))));
    let old = if resource.transitions.is_some() { quote!(old) } else { quote!(_old) };
    quote! {
        impl #name {
            /// Fails as `validate` does, or if a CEL rule with `optionalOldSelf` forbids creating this.
            #[inline]
            pub fn validate_create(&self) -> Result<(), rt::Error> { #create }
            /// Fails as `validate` does, or if a CEL rule that reads `oldSelf` forbids this in place of the old value.
            #[inline]
            pub fn validate_update(&self, #old: &Self) -> Result<(), rt::Error> { #update }
        }
    }
}

fn identity(name: &TokenStream, names: &schema::Resource) -> TokenStream {
    let schema::Resource { group, version, kind, plural, is_namespaced, .. } = names;
    let api_version = format!("{group}/{version}");
    let scope = if *is_namespaced { quote!(NamespaceResourceScope) } else { quote!(ClusterResourceScope) };
    quote! {
        impl ::k8s_openapi::Resource for #name {
            const API_VERSION: &'static str = #api_version;
            const GROUP: &'static str = #group;
            const KIND: &'static str = #kind;
            const VERSION: &'static str = #version;
            const URL_PATH_SEGMENT: &'static str = #plural;
            type Scope = ::k8s_openapi::#scope;
        }
    }
}

fn metadata(name: &TokenStream, metadata: &Field) -> TokenStream {
    let field = ident(&metadata.name);
    // The trait has no way to say that there is none, so a resource without it has empty metadata.
    let (lent, changed) = match metadata.content.is_expected() {
        true => (
            quote! {
                static EMPTY: ::std::sync::OnceLock<::k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta> =
                    ::std::sync::OnceLock::new();
                match self.#field.ok() {
                    Some(metadata) => metadata,
                    None => EMPTY.get_or_init(Default::default),
                }
            },
            quote!(self.#field.get_or_insert(_rt::default_value(&_rt::Object(&[])))),
        ),
        false => (quote!(&self.#field), quote!(&mut self.#field)),
    };
    quote! {
        impl ::k8s_openapi::Metadata for #name {
            type Ty = ::k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
            fn metadata(&self) -> &Self::Ty { #lent }
            fn metadata_mut(&mut self) -> &mut Self::Ty { rt::Custom::get_mut(#changed) }
        }
    }
}

fn spec(name: &TokenStream, spec: &Field) -> Option<TokenStream> {
    let (field, stored) = (ident(&spec.name), spec.content.stored()?);
    let (plain, held) = (tokens(&stored.ty), tokens(stored.held()));
    let ty = match spec.content {
        Content::Optional(..) => quote!(Option<#held>),
        Content::Required { is_expected: true, .. } => quote!(rt::Expected<#held>),
        _ => plain,
    };
    Some(quote! {
        impl ::kube::core::object::HasSpec for #name {
            type Spec = #ty;
            fn spec(&self) -> &Self::Spec { &self.#field }
            fn spec_mut(&mut self) -> &mut Self::Spec { &mut self.#field }
        }
    })
}

fn status(name: &TokenStream, status: &Field) -> Option<TokenStream> {
    let (field, ty) = (ident(&status.name), tokens(status.content.stored()?.held()));
    Some(quote! {
        impl ::kube::core::object::HasStatus for #name {
            type Status = #ty;
            fn status(&self) -> Option<&Self::Status> { self.#field.as_ref() }
            fn status_mut(&mut self) -> &mut Option<Self::Status> { &mut self.#field }
        }
    })
}

fn constructor(name: &TokenStream, item: &Item, record: &Record, kube: &Kube) -> Option<TokenStream> {
    let (metadata, spec) = (&record.fields[kube.metadata], &record.fields[kube.spec.filter(|_| kube.has_new)?]);
    let stored = spec.content.stored()?;
    let held = if stored.boxed { quote!(Box::new(value)) } else { quote!(value) };
    let given = match spec.content {
        Content::Optional(..) => quote!(Some(#held)),
        Content::Required { is_expected: true, .. } => quote!(rt::Expected::from(#held)),
        _ => held,
    };
    let fields = item.members().into_iter().map(|member| {
        let value = match member.name {
            own if own == metadata.name => quote!(_rt::default_value(&_rt::Object(&[]))),
            own if own == spec.name => given.clone(),
            _ if member.is_optional => quote!(None),
            _ => quote!(Default::default()),
        };
        let field = ident(member.name);
        quote!(#field: #value)
    });
    let ty = tokens(&stored.ty);
    Some(quote! {
        impl #name {
            /// A resource with this name and this `spec`, and nothing else.
            pub fn new(name: &str, value: #ty) -> Self {
                let mut resource = Self { #(#fields),* };
                ::k8s_openapi::Metadata::metadata_mut(&mut resource).name = Some(name.to_owned());
                resource
            }
        }
    })
}

fn definition(name: &TokenStream, names: &schema::Resource, index: usize) -> TokenStream {
    let (crd_name, short_names, index) =
        (format!("{}.{}", names.plural, names.group), &names.short_names, count(index));
    quote! {
        impl ::kube::core::CustomResourceExt for #name {
            fn crd() -> ::k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition {
                _rt::definition(CRD_JSON[#index])
            }
            fn crd_name() -> &'static str { #crd_name }
            fn api_resource() -> ::kube::core::ApiResource { ::kube::core::ApiResource::erase::<Self>(&()) }
            fn shortnames() -> &'static [&'static str] { &[#(#short_names),*] }
        }
    }
}
