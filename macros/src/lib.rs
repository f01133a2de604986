#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod generator;
mod places;
mod settings;
mod syntax;

use proc_macro2::TokenStream;
use quote::quote;

use self::generator::Turn;
use self::settings::Settings;

/// Declares the types of a schema. The [crate's page](crate) has the settings.
#[proc_macro]
pub fn import_types(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let turn = Turn::wait();
    syn::parse(input).and_then(|settings| expand(&turn, settings)).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(turn: &Turn, Settings { config, by_place, span }: Settings) -> syn::Result<TokenStream> {
    let config = places::apply(turn, config, by_place, span)?;
    let generated = turn.generate(|| config.generate()).map_err(|error| places::at_call(&error, span))?;
    // A macro has no way to give a warning that `-D warnings` would not make an error.
    generated.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let code: TokenStream = generated.code().parse().map_err(|error| syn::Error::new(span, error))?;
    // Including a file is what makes Cargo watch it.
    let files = generated
        .files_read()
        .iter()
        .map(|file| std::path::absolute(file).unwrap_or_else(|_| file.clone()).to_string_lossy().into_owned());
    Ok(quote! {
        #code
        #(const _: &[u8] = ::core::include_bytes!(#files);)*
    })
}
