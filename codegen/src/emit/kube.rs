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
    let field: TokenStream = record.fields.iter().find(|field| field.key == "metadata")?.name.parse().ok()?;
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
                    &self.#field
                }

                fn metadata_mut(&mut self) -> &mut Self::Ty {
                    rt::Custom::get_mut(&mut self.#field)
                }
            }
        };
    })
}
