//! `cargo xtask names`.

use std::path::PathBuf;

use crate::corpus;

/// A longer name is hard to read.
const MAX_LETTERS: usize = 40;

/// The share of names that may be long, and that may end in an invented number.
const MAX_SHARE: f64 = 0.01;

/// Count the type names that pass 40 letters, and those that end in a number which their schema does not have there
#[derive(clap::Args)]
pub struct Arguments {
    /// Corpora [default: ../shared/schemastore and ../shared/cases/wild.json]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print each such name
    #[arg(long)]
    list: bool,
}

pub fn run(Arguments { mut paths, list }: Arguments) -> crate::Outcome {
    if paths.is_empty() {
        paths.extend(["schemastore", "cases/wild.json"].map(|place| crate::root().join(corpus::SHARED).join(place)));
    }
    let (mut total, mut long, mut numbered) = (0, 0, 0);
    for input in corpus::schemas(&paths)? {
        let generated = input.config().generate()?;
        let schema = letters_and_digits(&input.text);
        for name in type_names(&syn::parse_file(generated.code())?.items) {
            let (is_long, is_numbered) = (name.len() > MAX_LETTERS, ends_in_invented_number(&name, &schema));
            (total, long, numbered) = (total + 1, long + usize::from(is_long), numbered + usize::from(is_numbered));
            if list && (is_long || is_numbered) {
                println!("{name} in {}", input.place.display());
            }
        }
    }
    let [long_share, numbered_share] = [long, numbered].map(|count| count as f64 / f64::from(total));
    println!(
        "{total} names: {long} ({:.2}%) pass {MAX_LETTERS} letters, {numbered} ({:.2}%) end in an invented number",
        100.0 * long_share,
        100.0 * numbered_share
    );
    Ok(long_share <= MAX_SHARE && numbered_share <= MAX_SHARE)
}

fn type_names(items: &[syn::Item]) -> Vec<String> {
    let each = items.iter().flat_map(|item| match item {
        syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => type_names(items),
        syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })
        | syn::Item::Type(syn::ItemType { ident, .. }) => vec![ident.to_string()],
        _ => Vec::new(),
    });
    each.collect()
}

/// In lower case. Quotes stay, so that a word and a number of two strings are not taken for one.
fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '"').collect::<String>().to_lowercase()
}

/// Whether `schema` lacks the name's last word followed by its number.
fn ends_in_invented_number(name: &str, schema: &str) -> bool {
    let last_word = &name[name.rfind(char::is_uppercase).unwrap_or(0)..];
    // A name cannot start with a digit, so such a one gets a `V`.
    let is_prefixed =
        name == last_word && name.strip_prefix('V').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let last_word = &last_word[usize::from(is_prefixed)..];
    name.ends_with(|c: char| c.is_ascii_digit()) && !schema.contains(&letters_and_digits(last_word))
}

#[test]
fn a_number_is_invented_unless_the_schema_has_it_after_that_word() {
    let schema = letters_and_digits(r#"{ "sha-256": { "item": 2 } }"#);
    let invented =
        ["Sha256", "ItemSha256", "Item", "Item2", "Sha256_2"].map(|name| ends_in_invented_number(name, &schema));
    assert_eq!(invented, [false, false, false, true, true]);
}
