//! Stage 4: the implementations that make the declared types exact. One file for each thing that is emitted.

mod builder;
mod cases;
mod check;
mod declaration;
mod docs;
mod literal;
mod pattern;
mod prose;
mod record;
mod schemas;
mod spelling;
mod traits;
mod union;

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub(crate) use self::check::presets;
pub(crate) use self::literal::raw_string;
pub(crate) use self::schemas::schemas;
pub(crate) use self::spelling::Spelling;
pub(crate) use self::traits::Traits;
use crate::pattern::Pattern;
use crate::plan::{Form, Module, Plan, Shape, TypeId};
use crate::print::Section;
use crate::schema::{Feature, Graph, NodeId};

/// The items of one module, in the sections that it is printed in.
#[derive(Default)]
pub(crate) struct Sections {
    pub types: Section,
    pub builders: Section,
    pub markers: Section,
    pub implementations: Section,
    pub checks: Section,
    pub patterns: Section,
    pub features: BTreeSet<Feature>,
}

/// What all modules of a run share.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub graph: &'a Graph,
    pub plan: &'a Plan,
    pub traits: &'a Traits,
    /// The parts that each struct and enum holds in a `Box`.
    pub boxes: &'a HashMap<TypeId, Vec<TypeId>>,
    /// For a struct, the members that its narrower forms fix.
    pub presets: &'a HashMap<TypeId, HashSet<String>>,
    pub non_exhaustive: bool,
}

struct Emitter<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    context: Context<'a>,
    spelling: Spelling<'a>,
    out: Sections,
    /// The type being emitted, and the parts that it boxes.
    current: TypeId,
    boxed: &'a [TypeId],
    type_names: HashSet<&'a str>,
    /// The names of builders, checks and patterns.
    helper_names: HashSet<String>,
    patterns: HashMap<Pattern, Ident>,
    /// How often checks reach each subschema.
    uses: HashMap<NodeId, usize>,
    functions: IndexMap<NodeId, Ident>,
}

pub(crate) fn emit(
    context: Context<'_>,
    spelling: &Spelling<'_>,
    module: &Module,
    items: &mut HashMap<TypeId, syn::Item>,
) -> Sections {
    let Context { graph, plan, .. } = context;
    let mut emitter = Emitter {
        graph,
        plan,
        context,
        spelling: spelling.within(module.file),
        out: Sections::default(),
        current: TypeId(0),
        boxed: &[],
        type_names: module.types.iter().map(|&id| plan[id].name.as_str()).collect(),
        helper_names: HashSet::new(),
        patterns: HashMap::new(),
        uses: graph.count_uses(module.types.iter().flat_map(|&id| plan[id].checks.iter().copied()), |_| false),
        functions: IndexMap::new(),
    };
    for &id in &module.types {
        emitter.named_type(id, items.remove(&id));
    }
    emitter.check_functions();
    emitter.out
}

fn ident(name: &str) -> Ident {
    format_ident!("{name}")
}

impl Emitter<'_> {
    fn named_type(&mut self, id: TypeId, item: Option<syn::Item>) {
        let (own, name) = (&self.plan[id], ident(&self.plan[id].name));
        (self.current, self.boxed) = (id, self.context.boxes.get(&id).map(Vec::as_slice).unwrap_or_default());
        self.declaration(item);
        let implementation = match &own.shape {
            Shape::Struct(shape) => self.record(shape),
            Shape::Tuple(shape) => self.tuple(shape),
            Shape::Enum(choices) => self.choices(choices),
            Shape::Cases(cases) => self.cases(cases),
            Shape::Union(union) => self.union(union),
            _ => {
                let constraint = self.constraint();
                let newtype = (own.form == Form::Newtype).then(|| self.newtype(&name));
                quote!(#constraint #newtype)
            }
        };
        self.out.implementations.push(implementation);
    }

    fn newtype(&self, name: &Ident) -> TokenStream {
        let inner = self.spelling.expansion(self.current);
        let inner = if self.boxed.is_empty() { inner } else { quote!(Box<#inner>) };
        // The compiler would follow a recursive type's conversions without end.
        let plain = self.context.traits.is_finite(self.current).then(|| self.accepts_plain(0, &inner, quote!(Self)));
        quote!(v1::newtype!(#name, #inner); #plain)
    }

    /// Lets a builder take for the current type whatever it takes for `inner`, which `wrap` turns into that type.
    fn accepts_plain(&self, number: usize, inner: &TokenStream, wrap: TokenStream) -> TokenStream {
        let (name, number) = (ident(&self.plan[self.current].name), literal::count(number));
        quote! {
            impl<V: rt::IntoField<#inner, M>, M> v1::FromPlain<V, (v1::Via<#number>, M)> for #name {
                fn from_plain(value: V) -> Result<Self, rt::Error> {
                    value.into_field().map(#wrap)
                }
            }
        }
    }

    /// The type of a part of the current type, in its `Box` if it has one.
    fn part(&self, id: TypeId) -> TokenStream {
        let spelled = self.spelling.of(id);
        if self.boxed.contains(&id) { quote!(Box<#spelled>) } else { spelled }
    }

    /// `value`, of the type `id`, as the current type holds it.
    fn held(&self, id: TypeId, value: TokenStream) -> TokenStream {
        if self.boxed.contains(&id) { quote!(Box::new(#value)) } else { value }
    }
}

/// Fallible steps as a block's statements, the last of them its value.
fn in_turn(steps: &[TokenStream]) -> TokenStream {
    match steps.split_last() {
        Some((last, earlier)) => quote!(#(#earlier?;)* #last),
        None => quote!(Ok(())),
    }
}
