//! Derives of a user's own, for the `derive` and `attribute` keys.

use proc_macro::TokenStream;

/// Gives `item` a constant called `name`, which holds the item's source text.
fn constant(name: &str, item: TokenStream) -> TokenStream {
    let words: Vec<String> = item.clone().into_iter().map(|token| token.to_string()).collect();
    let keyword = words.iter().position(|word| word == "struct" || word == "enum").unwrap();
    format!("impl {} {{ pub const {name}: &str = {:?}; }}", words[keyword + 1], item.to_string()).parse().unwrap()
}

#[proc_macro_derive(Everywhere, attributes(mark))]
pub fn everywhere(item: TokenStream) -> TokenStream {
    constant("EVERYWHERE", item)
}

#[proc_macro_derive(Here)]
pub fn here(item: TokenStream) -> TokenStream {
    constant("HERE", item)
}
