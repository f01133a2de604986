//! The fourth stage: typify declares the structs and enums, and boxes their recursion. No other module names typify.

mod boxes;
mod definition;
mod finish;

use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::error::Problem;
use crate::lower::{File, Item, Kind, box_large};
use crate::plan::TypeId;

/// typify is given this many types at a time. Its output for one takes some 50 kB, until it has been read.
const BATCH: usize = 64;

/// Each struct and enum of a module.
pub(crate) type Declarations = HashMap<TypeId, syn::Item>;

/// `file` with the boxes that its types need.
pub(crate) fn with_boxes(mut file: File) -> Result<File, Problem> {
    boxes::box_recursion(&mut file)?;
    box_large(&mut file);
    Ok(file)
}

/// Declares the structs and enums among the `items` of one module.
pub(crate) fn declare(items: &[Item]) -> Result<Declarations, Problem> {
    let items: Vec<&Item> = items.iter().filter(|item| !matches!(item.kind, Kind::Alias(..))).collect();
    let mut declarations = Declarations::new();
    for batch in items.chunks(BATCH) {
        declarations.extend(keep_declarations(definition::by_typify(batch)?, batch)?);
    }
    Ok(declarations)
}

/// The declarations of `items` in typify's output for them.
fn keep_declarations(output: TokenStream, items: &[&Item]) -> Result<Declarations, Problem> {
    let mut kept = Declarations::new();
    for tokens in structs_and_enums(output) {
        let mut declaration = syn::parse2(tokens).map_err(failed)?;
        let (syn::Item::Struct(syn::ItemStruct { ident, .. }) | syn::Item::Enum(syn::ItemEnum { ident, .. })) =
            &declaration
        else {
            continue;
        };
        if let Some(item) = items.iter().find(|item| *ident == item.flat_name) {
            finish::finish(&mut declaration, item);
            kept.insert(item.id, declaration);
        }
    }
    let missing = items.iter().find(|item| !kept.contains_key(&item.id));
    missing.map_or(Ok(kept), |item| Err(failed(format_args!("{} is missing", item.name))))
}

/// Most of typify's output is implementations, which are not worth parsing.
fn structs_and_enums(output: TokenStream) -> impl Iterator<Item = TokenStream> {
    let mut current = Vec::new();
    output.into_iter().filter_map(move |token| {
        let is_end = match &token {
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            other => matches!(other, TokenTree::Punct(mark) if mark.as_char() == ';'),
        };
        current.push(token);
        let item = is_end.then(|| std::mem::take(&mut current))?;
        let declares =
            |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "struct" || word == "enum");
        item.iter().any(declares).then(|| item.into_iter().collect())
    })
}

fn failed(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format_args!("typify could not declare the types: {cause}")).help("this is a bug in exactify")
}

#[cfg(test)]
mod tests {
    use quote::ToTokens;

    use super::*;
    use crate::config::Config;
    use crate::load::{Disk, load};

    #[test]
    fn a_changed_field_type_in_typifys_output_shows_in_ours() {
        let schema =
            r#"{ "type": "object", "properties": { "tags": { "type": "array" }, "name": { "type": "string" } } }"#;
        let config = Config::new().schema_text("item.json", schema);
        let loaded = load(&config, &Disk).unwrap();
        let plan = crate::plan::plan(&loaded).unwrap();
        let file = crate::lower::lower(&plan);
        let items: Vec<&Item> = file.items().collect();
        let ours = |output: &str| {
            keep_declarations(output.parse().unwrap(), &items).unwrap()[&items[0].id].to_token_stream().to_string()
        };

        let output = definition::by_typify(&items).unwrap().to_string();
        assert!(ours(&output).contains("pub name : Option < String >"));
        assert!(ours(&output.replace(":: std :: string :: String", "char")).contains("pub name : Option < char >"));
    }
}
