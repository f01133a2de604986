//! The traits of k8s-openapi by which `kube::Api` knows a resource.

use proc_macro2::TokenStream;
use quote::quote;

use crate::lower::{Item, Kind};
use crate::schema::Resource;

pub(crate) fn resource(item: &Item) -> Option<TokenStream> {
    let (Some(Resource { group, version, kind, plural, is_namespaced }), Kind::Record(record)) =
        (&item.resource, &item.kind)
    else {
        return None;
    };
    let metadata = record.fields.iter().find(|field| field.key == "metadata")?;
    let field: TokenStream = metadata.name.parse().ok()?;
    // The trait has no way to say that there is none, so a resource without it has empty metadata.
    let (lent, changed) = match metadata.content.is_expected() {
        true => (
            quote! {
                static EMPTY: ::std::sync::OnceLock<::k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta> = ::std::sync::OnceLock::new();
                match self.#field.ok() {
                    Some(metadata) => metadata,
                    None => EMPTY.get_or_init(Default::default),
                }
            },
            quote!(self.#field.get_or_insert(_rt::default_value(&_rt::Object(&[])))),
        ),
        false => (quote!(&self.#field), quote!(&mut self.#field)),
    };
    let (name, api_version): (TokenStream, _) = (item.path().parse().ok()?, format!("{group}/{version}"));
    let scope = if *is_namespaced { quote!(NamespaceResourceScope) } else { quote!(ClusterResourceScope) };
    Some(quote! {
        const _: () = {
            impl ::k8s_openapi::Resource for #name {
                const API_VERSION: &'static str = #api_version;
                const GROUP: &'static str = #group;
                const KIND: &'static str = #kind;
                const VERSION: &'static str = #version;
                const URL_PATH_SEGMENT: &'static str = #plural;
                type Scope = ::k8s_openapi::#scope;
            }

            impl ::k8s_openapi::Metadata for #name {
                type Ty = ::k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

                fn metadata(&self) -> &Self::Ty {
                    #lent
                }

                fn metadata_mut(&mut self) -> &mut Self::Ty {
                    rt::Custom::get_mut(#changed)
                }
            }
        };
    })
}
