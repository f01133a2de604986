//! The conversions of a project's modules from those that they follow, and their code.

use exactify_runtime::__private::conversion::{Step, Test};
use exactify_runtime::__private::generator::line_and_column;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::{Entry, Project};
use crate::conversion::{Conversion, Root, Version};
use crate::error::{Error, Problem};
use crate::load::Files;
use crate::print::{HEADER, spaced};
use crate::syntax::{doc, ident};

/// For each entry, its conversion from the one that it follows.
pub(crate) struct Conversions<'p> {
    project: &'p Project,
    direct: Vec<Option<Conversion>>,
}

/// The way to a module from an earlier version, through all those between.
pub(crate) struct Chain<'c> {
    /// The index of the earlier version's entry.
    pub from: usize,
    pub function: String,
    pub always_works: bool,
    old: &'c Root,
}

/// The file that has an entry's conversions, from the output folder.
pub(super) fn file(entry: &Entry) -> String {
    format!("{}.conversions.rs", entry.module.join("/"))
}

impl<'p> Conversions<'p> {
    pub fn of(project: &'p Project, files: &dyn Files) -> Result<Self, Error> {
        let (mut direct, mut problems) = (Vec::new(), Vec::new());
        for entry in &project.entries {
            let versions =
                entry.follows.map(|old| [&project.entries[old], entry].map(|it| Version { config: &it.config, files }));
            match versions.map_or(Ok(None), |versions| Conversion::new(versions, &entry.edits)) {
                Ok(conversion) => direct.push(conversion),
                Err(error) => problems.extend(error.problems().iter().map(|problem| match problem.file() {
                    Some(_) => problem.clone(),
                    None => {
                        let position = line_and_column(project.text.as_bytes(), entry.offset);
                        problem.clone().in_file(&project.file.to_string_lossy()).at(&project.text, position)
                    }
                })),
            }
        }
        Error::check(problems)?;
        Ok(Self { project, direct })
    }

    pub fn direct(&self, index: usize) -> Option<&Conversion> {
        self.direct[index].as_ref()
    }

    /// The ways to the entry at `index`, the shortest first.
    pub fn chains(&self, index: usize) -> Vec<Chain<'_>> {
        let (entries, mut chains) = (&self.project.entries, Vec::<Chain<'_>>::new());
        let mut last = index;
        while let Some((from, conversion)) = entries[last].follows.zip(self.direct(last)) {
            let always_works = conversion.always_works() && chains.iter().all(|chain| chain.always_works);
            let function = function_name(&entries[from], &entries[index]);
            chains.push(Chain { from, function, always_works, old: &conversion.roots[0] });
            last = from;
        }
        chains
    }

    /// The text of [`file`], if the entry at `index` has one.
    pub(super) fn code(&self, index: usize) -> Result<Option<String>, Problem> {
        let (entries, chains) = (&self.project.entries, self.chains(index));
        let (Some(conversion), Some(nearest)) = (self.direct(index), chains.first()) else { return Ok(None) };
        let (entry, new) = (&entries[index], &conversion.roots[1]);
        let (mut items, mut features) = (TokenStream::new(), Vec::new());
        for chain in &chains {
            let (old_entry, function) = (&entries[chain.from], ident(&chain.function));
            features.extend(old_entry.feature.iter().filter(|&feature| Some(feature) != entry.feature.as_ref()));
            let attributes = quote!(#(#[cfg(feature = #features)])* #[allow(dead_code, deprecated)]);
            let (old_type, new_type) = (path(entry, old_entry, &chain.old.path), path(entry, entry, &new.path));
            let body = if chain.from == nearest.from {
                let [first, second] = conversion.tables().map(|table| rows(&table));
                quote! {
                    use ::exactify_runtime::__private::conversion as c;
                    let by_old_schema: c::EditTable<'_, &str> = #first;
                    let by_new_schema: c::EditTable<'_, &str> = #second;
                    c::convert(old, [by_old_schema, by_new_schema])
                }
            } else {
                let between = &entries[nearest.from];
                let (last, rest) = (ident(&nearest.function), path(entry, between, &function_name(old_entry, between)));
                quote!(self::#last(&#rest(old)?))
            };
            let summary = doc(&format!("Converts a document of `{}`.", old_entry.name()));
            let failure = doc(match chain.always_works {
                true => "It fails only if an edit to a public field has made `old` invalid.",
                false => "It fails if this version has no place for something in `old`, or misses something.",
            });
            let blank = doc("");
            items.extend(quote! {
                #summary #blank #failure #attributes
                pub fn #function(old: &#old_type) -> ::std::result::Result<#new_type, ::exactify_runtime::Error> { #body }
            });
            if chain.old.is_declared && new.is_declared {
                for (source, borrowed) in [(quote!(&#old_type), quote!(old)), (old_type, quote!(&old))] {
                    items.extend(implementation(
                        chain,
                        &attributes,
                        &source,
                        &new_type,
                        &quote!(self::#function(#borrowed)),
                    ));
                }
            }
        }
        let items =
            syn::parse2(items).map_err(|fault| Problem::new(format_args!("a conversion does not parse: {fault}")))?;
        Ok(Some(format!("{HEADER}. Do not edit.\n\n{}", spaced(items))))
    }
}

fn implementation(
    chain: &Chain<'_>,
    attributes: &TokenStream,
    source: &TokenStream,
    new: &TokenStream,
    call: &TokenStream,
) -> TokenStream {
    if chain.always_works {
        let panics =
            doc(&format!("It panics where `{}` fails: if an edit has made the old value invalid.", chain.function));
        return quote! {
            #panics #attributes
            impl From<#source> for #new {
                #[track_caller]
                fn from(old: #source) -> Self { ::exactify_runtime::__private::conversion::proved(#call) }
            }
        };
    }
    quote! {
        #attributes
        impl TryFrom<#source> for #new {
            type Error = ::exactify_runtime::Error;
            fn try_from(old: #source) -> ::std::result::Result<Self, ::exactify_runtime::Error> { #call }
        }
    }
}

/// How many names the paths of two modules start with alike.
fn shared(a: &Entry, b: &Entry) -> usize {
    a.module.iter().zip(&b.module).take_while(|(a, b)| a == b).count()
}

/// `from_v0_1` in `haltere::v0_2`.
fn function_name(old: &Entry, new: &Entry) -> String {
    format!("from_{}", old.module[shared(old, new)..].join("_"))
}

/// The `item` of the module of `owner`, as the module of `from` names it.
fn path(from: &Entry, owner: &Entry, item: &str) -> TokenStream {
    let up = from.module[shared(from, owner)..].iter().map(|_| quote!(super::));
    let down = owner.module[shared(from, owner)..].iter().map(String::as_str).chain(item.split("::")).map(ident);
    quote!(#(#up)* #(#down)::*)
}

fn rows(table: &[&[Step<String>]]) -> TokenStream {
    let rows = table.iter().map(|steps| {
        let steps = steps.iter().map(step);
        quote!(&[#(c::Step::#steps),*])
    });
    quote!(&[#(#rows),*])
}

fn step(step: &Step<String>) -> TokenStream {
    let number = |number: &usize| Literal::usize_unsuffixed(*number).into_token_stream();
    let (name, arguments) = match step {
        Step::Member(name, next) => ("Member", vec![quote!(#name), number(next)]),
        Step::Declared(name) => ("Declared", vec![quote!(#name)]),
        Step::Others(next) => ("Others", vec![number(next)]),
        Step::Item(index, next) => ("Item", vec![number(index), number(next)]),
        Step::Items(first, next) => ("Items", vec![number(first), number(next)]),
        Step::Also(other) => ("Also", vec![number(other)]),
        Step::If(test, then, otherwise) => {
            let test = match test {
                Test::Has(name) => quote!(c::Test::Has(#name)),
                Test::Is(name, json) => quote!(c::Test::Is(#name, #json)),
            };
            ("If", vec![test, number(then), number(otherwise)])
        }
        Step::Refuse => return quote!(Refuse),
        Step::Rename(from, to) => ("Rename", vec![quote!(#from), quote!(#to)]),
        Step::Remove(name) => ("Remove", vec![quote!(#name)]),
        Step::Fill(name, json) => ("Fill", vec![quote!(#name), quote!(#json)]),
    };
    let name = ident(name);
    quote!(#name(#(#arguments),*))
}
