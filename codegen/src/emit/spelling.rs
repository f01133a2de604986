//! How a type is written where it is used.

use proc_macro2::TokenStream;
use quote::quote;

use super::ident;
use super::literal::{count, integer};
use crate::plan::{Form, Plan, Shape, TypeId};
use crate::schema::{Feature, FileId, Format};

#[derive(Clone, Copy)]
pub(crate) struct Spelling<'a> {
    pub plan: &'a Plan,
    /// The file whose module the spelling is for.
    file: FileId,
}

impl<'a> Spelling<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, file: plan.modules.first().map_or(FileId(0), |module| module.file) }
    }

    pub fn within(self, file: FileId) -> Self {
        Self { file, ..self }
    }

    pub fn beside(self, id: TypeId) -> Self {
        self.within(self.plan[id].file)
    }

    pub fn of(self, id: TypeId) -> TokenStream {
        if self.plan[id].form == Form::Inline {
            self.expansion(id)
        } else {
            self.item(id, quote!(), &self.plan[id].name)
        }
    }

    /// The path of the item `name` in the module of `id`, under `submodule`.
    pub fn item(self, id: TypeId, submodule: TokenStream, name: &str) -> TokenStream {
        let file = self.plan[id].file;
        let module = (file != self.file).then(|| self.plan.modules.iter().find(|module| module.file == file)).flatten();
        let (module, name) = (module.map(|module| ident(&module.name)).into_iter(), ident(name));
        quote!(#(#module::)* #submodule #name)
    }

    pub fn map_of(self, value: TypeId) -> TokenStream {
        match (&self.plan[value].shape, self.plan[value].form) {
            (Shape::Any, Form::Inline) => quote!(rt::Map),
            _ => generic(quote!(rt::Map), [(self.of(value), false)]),
        }
    }

    pub fn vec_of(self, item: TypeId) -> TokenStream {
        generic(quote!(Vec), [(self.of(item), false)])
    }

    /// What an alias or a newtype stands for. Under an alias it is a runtime type, since those have exact serde.
    pub fn expansion(self, id: TypeId) -> TokenStream {
        let own = &self.plan[id];
        let is_alias = own.form == Form::Alias;
        let marker = (!own.checks.is_empty()).then(|| self.item(id, quote!(rule::), &own.name));
        let constraint = (marker.clone().unwrap_or(quote!(())), marker.is_none());
        let limit =
            |max: usize| if max == usize::MAX { (quote!({ rt::UNBOUNDED }), true) } else { (count(max), false) };
        let bound =
            |bound: Option<i128>, none: TokenStream| bound.map_or((none, true), |bound| (integer(bound), false));
        let plain = match own.shape {
            Shape::Text { min: 0, max: usize::MAX, format } => {
                return match format.map(|format| (format, ident(format.marker))) {
                    Some((format, name)) if ["DateTime", "Date", "Time", "Uuid"].contains(&format.marker) => {
                        generic(quote!(rt::#name), [constraint])
                    }
                    Some((format, _)) => generic(quote!(rt::Formatted), [(format_marker(format), false), constraint]),
                    None if marker.is_some() => generic(quote!(rt::Matching), [constraint]),
                    None if is_alias => quote!(rt::Text),
                    None => quote!(String),
                };
            }
            Shape::Text { min, max, format } => {
                let format = format.map_or((quote!(()), true), |format| (format_marker(format), false));
                return generic(quote!(rt::Text), [(count(min), false), limit(max), constraint, format]);
            }
            Shape::Integer { min: Some(0), max: None, plain: false } if !is_alias && marker.is_none() => {
                return quote!(u64);
            }
            Shape::Integer { min, max, plain } => {
                let (name, lowest, highest) = match (min, max) {
                    (Some(0..), _) => (quote!(rt::UInt), quote!(0), quote!({ u64::MAX })),
                    (_, Some(max)) if i64::try_from(max).is_ok() => {
                        (quote!(rt::Int), quote!({ i64::MIN }), quote!({ i64::MAX }))
                    }
                    _ => (quote!(rt::Integer), quote!({ i64::MIN as i128 }), quote!({ u64::MAX as i128 })),
                };
                let constraint = if plain { (quote!(rt::NoFraction), false) } else { constraint };
                return generic(name, [bound(min, lowest), bound(max, highest), constraint]);
            }
            Shape::Number { min, max } => {
                let (min, max) = (
                    bound(min.map(i128::from), quote!({ i64::MIN })),
                    bound(max.map(i128::from), quote!({ i64::MAX })),
                );
                return generic(quote!(rt::Number), [min, max, constraint]);
            }
            Shape::List { item, min: 0, max: usize::MAX, unique: false } if !is_alias || marker.is_some() => {
                self.vec_of(item)
            }
            Shape::List { item, min, max, unique } => {
                let name = if unique { quote!(rt::UniqueList) } else { quote!(rt::List) };
                generic(name, [(self.of(item), false), (count(min), min == 0), limit(max)])
            }
            Shape::Map(value) => self.map_of(value),
            Shape::Nullable(inner) => generic(quote!(rt::Nullable), [(self.of(inner), false)]),
            Shape::Refined(inner) => self.of(inner),
            Shape::Custom { ref path, ref parameters } => {
                let path: TokenStream = path.parse().unwrap_or_default();
                generic(quote!(rt::Custom), [(generic(path, parameters.iter().map(|&id| (self.of(id), false))), false)])
            }
            Shape::Never => quote!(rt::Never),
            Shape::Null => quote!(rt::Null),
            Shape::Bool => quote!(bool),
            _ => quote!(rt::Value),
        };
        if marker.is_some() { generic(quote!(rt::Checked), [(plain, false), constraint]) } else { plain }
    }
}

pub(super) fn format_marker(format: &Format) -> TokenStream {
    let name = ident(format.marker);
    if format.feature == Some(Feature::Fallback) { quote!(rt::fallback::#name) } else { quote!(rt::format::#name) }
}

/// `name` with its arguments, less those at the end that are marked as defaults.
fn generic(name: TokenStream, arguments: impl IntoIterator<Item = (TokenStream, bool)>) -> TokenStream {
    let mut arguments: Vec<_> = arguments.into_iter().collect();
    while arguments.pop_if(|(_, is_default)| *is_default).is_some() {}
    let spelled = arguments.iter().map(|(argument, _)| argument);
    if arguments.is_empty() { name } else { quote!(#name<#(#spelled),*>) }
}
