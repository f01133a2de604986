//! In how many files a type has `impl` blocks.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::{Source, shared_length};

const MAX_FILES: usize = 2;

pub fn scattered(sources: &[Source]) -> Vec<String> {
    let items = sources.iter().flat_map(Source::items);
    let declared: Vec<_> = items.filter_map(|(module, item)| Some((declared_name(item)?, module))).collect();
    let mut files: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for source in sources {
        for (module, item) in source.items() {
            let syn::Item::Impl(block) = item else { continue };
            // Of several types with one name, the nearest is taken to be meant.
            let candidates = declared.iter().filter(|(name, _)| Some(*name) == type_name(&block.self_ty));
            if let Some(nearest) = candidates.max_by_key(|(_, home)| shared_length(home, &module)) {
                files.entry(nearest).or_default().insert(&source.path);
            }
        }
    }
    let faults = files.into_iter().filter(|(_, files)| files.len() > MAX_FILES);
    faults.map(|((name, _), files)| format!("{name} has impl blocks in {files:?}")).collect()
}

fn declared_name(item: &syn::Item) -> Option<&syn::Ident> {
    match item {
        syn::Item::Struct(item) => Some(&item.ident),
        syn::Item::Enum(item) => Some(&item.ident),
        syn::Item::Trait(item) => Some(&item.ident),
        _ => None,
    }
}

/// For `dyn Trait` it is the trait's name.
fn type_name(ty: &syn::Type) -> Option<&syn::Ident> {
    let path = match ty {
        syn::Type::Path(ty) => &ty.path,
        syn::Type::Reference(ty) => return type_name(&ty.elem),
        syn::Type::TraitObject(ty) => match ty.bounds.first()? {
            syn::TypeParamBound::Trait(bound) => &bound.path,
            _ => return None,
        },
        _ => return None,
    };
    Some(&path.segments.last()?.ident)
}

#[test]
fn a_type_with_impls_in_three_files_is_found() {
    let sources = [
        Source::new("a/mod.rs", "struct Wide<T>(T); impl<T> Wide<T> {} struct Narrow; impl Narrow {}"),
        Source::new("a/x.rs", "impl Clone for Wide<u8> {} impl Narrow {} impl Narrow {}"),
        Source::new("a/y.rs", "impl super::Wide<bool> {}"),
        Source::new("b.rs", "struct Narrow; impl Narrow {}"),
    ];
    assert_eq!(scattered(&sources), [r#"Wide has impl blocks in {"a/mod.rs", "a/x.rs", "a/y.rs"}"#]);
}
