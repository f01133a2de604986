//! Stage 3: typify declares the structs and enums, boxes their cycles and derives their traits.
//!
//! No other module names typify. It is handed flat definitions whose types and members are numbered, and the plan's
//! names go on afterwards: typify would sort fields by name, and it panics where two names sanitize alike.

mod cycles;

use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use schemars::schema::{InstanceType, Schema, SchemaObject};
use syn::parse_quote;
use typify::{TypeSpace, TypeSpacePatch, TypeSpaceSettings};

use crate::emit::{Spelling, Traits};
use crate::error::Problem;
use crate::plan::{Content, Field, Form, Payload, Plan, Shape, TypeId};

/// The order in which derives are conventionally listed.
const DERIVES: [&str; 9] = ["Debug", "Clone", "Copy", "Default", "PartialEq", "Eq", "Hash", "PartialOrd", "Ord"];

/// typify is given about this many types at a time. Its output for one takes some 50 kB, until it has been read.
const BATCH: usize = 64;

#[derive(Default)]
pub(crate) struct Declarations {
    /// Each struct and enum with its derives, and no other attribute yet.
    pub items: HashMap<TypeId, syn::Item>,
    /// The parts that each holds in a `Box`.
    pub boxes: HashMap<TypeId, Vec<TypeId>>,
}

/// A field or a variant.
struct Member<'p> {
    name: &'p str,
    holds: Holds,
}

#[derive(Clone, Copy)]
enum Holds {
    Nothing,
    Value(TypeId),
    Optional(TypeId),
    Map(TypeId),
    List(TypeId),
    Json,
}

pub(crate) fn declare(plan: &Plan, spelling: &Spelling<'_>, traits: &Traits) -> Result<Declarations, Problem> {
    let ids = plan.modules.iter().flat_map(|module| &module.types).copied();
    let ids = ids.filter(|&id| matches!(plan[id].form, Form::Declared | Form::Newtype));
    let contains = |id| members(plan, id).iter().filter_map(|member| held_by_value(plan, member.holds, id)).collect();
    let mut declarations = Declarations::default();
    for batch in cycles::groups(ids, &contains).chunks(BATCH) {
        for item in by_typify(plan, spelling, traits, batch)? {
            if let Some((id, item, boxed)) = adopt(plan, spelling, traits, item) {
                declarations.items.insert(id, item);
                declarations.boxes.insert(id, boxed);
            }
        }
    }
    Ok(declarations)
}

/// Only a member of the same group can need a box, so typify sees every other type as a leaf.
fn by_typify(
    plan: &Plan,
    spelling: &Spelling<'_>,
    traits: &Traits,
    groups: &[Vec<TypeId>],
) -> Result<Vec<syn::Item>, Problem> {
    let mut settings = TypeSpaceSettings::default();
    let mut leaves: HashMap<String, String> = HashMap::new();
    let mut definitions = Vec::new();
    for (id, group) in groups.iter().flat_map(|group| group.iter().map(move |&id| (id, group))) {
        let schemas = members(plan, id).into_iter().map(|Member { holds, .. }| {
            let key = match held_by_value(plan, holds, id).filter(|inner| group.binary_search(inner).is_ok()) {
                Some(inner) => key(inner),
                None => {
                    let next = format!("Leaf{}", leaves.len());
                    leaves.entry(spell(spelling, holds, id)?.to_string()).or_insert(next).clone()
                }
            };
            Some((Schema::new_ref(format!("#/definitions/{key}")), !matches!(holds, Holds::Optional(_))))
        });
        definitions.push((key(id), definition(plan, id, schemas.collect())));
        let mut patch = TypeSpacePatch::default();
        for derive in traits.derives(plan, id) {
            patch.with_derive(derive);
        }
        settings.with_patch(key(id), &patch);
    }
    for (leaf, key) in leaves {
        settings.with_replacement(&key, leaf, std::iter::empty());
        definitions.push((key, Schema::Bool(true)));
    }

    let failed = |cause: &dyn std::fmt::Display| {
        Problem::new(format_args!("typify could not declare the types: {cause}")).help("this is a bug in exactify")
    };
    let mut space = TypeSpace::new(&settings);
    space.add_ref_types(definitions).map_err(|error| failed(&error))?;
    structs_and_enums(space.to_stream()).map(|tokens| syn::parse2(tokens).map_err(|error| failed(&error))).collect()
}

/// The declarations among typify's items. Most of its output is implementations, which are not worth parsing.
fn structs_and_enums(items: TokenStream) -> impl Iterator<Item = TokenStream> {
    let mut current = Vec::new();
    items.into_iter().filter_map(move |token| {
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

/// Whether typify has put `::std::boxed::Box` in the type.
fn is_boxed(declared: &syn::Type) -> bool {
    let tokens: Vec<TokenTree> = declared.to_token_stream().into_iter().collect();
    let is = |token: &TokenTree, word: &str| matches!(token, TokenTree::Ident(own) if own == word);
    tokens.windows(4).any(|path| is(&path[0], "boxed") && is(&path[3], "Box"))
}

fn key(id: TypeId) -> String {
    format!("Type{}", id.0)
}

fn is_standard(derive: &syn::Path) -> bool {
    let names: Vec<String> = derive.segments.iter().map(|segment| segment.ident.to_string()).collect();
    match &names[..] {
        [name] => DERIVES.contains(&&**name),
        [library, .., name] => ["std", "core"].contains(&&**library) && DERIVES.contains(&&**name),
        [] => false,
    }
}

fn members(plan: &Plan, id: TypeId) -> Vec<Member<'_>> {
    fn stored(fields: &[Field]) -> impl Iterator<Item = Member<'_>> {
        fields.iter().filter_map(|field| {
            let holds = if let Content::Optional(..) = field.content { Holds::Optional } else { Holds::Value };
            Some(Member { name: &field.name, holds: holds(field.content.stored()?) })
        })
    }
    let variant = |name, payload: Option<TypeId>| Member { name, holds: payload.map_or(Holds::Nothing, Holds::Value) };
    match &plan[id].shape {
        Shape::Struct(own) => {
            let maps =
                own.rest.iter().filter_map(|rest| Some(Member { name: &rest.name, holds: Holds::Map(rest.value?) }));
            stored(&own.fields).chain(maps).collect()
        }
        Shape::Tuple(own) => {
            stored(&own.fields).chain(own.rest.map(|rest| Member { name: "rest", holds: Holds::List(rest) })).collect()
        }
        Shape::Enum(choices) => choices.iter().map(|choice| variant(&choice.name, None)).collect(),
        Shape::Cases(own) => own.cases.iter().map(|case| variant(&case.name, case.payload.stored())).collect(),
        Shape::Union(own) => (own.variants.iter())
            .map(|own| match own.payload {
                Payload::Other(_) => Member { name: &own.name, holds: Holds::Json },
                _ => variant(&own.name, own.payload.stored()),
            })
            .collect(),
        _ => vec![Member { name: "", holds: Holds::Value(id) }],
    }
}

/// The struct or enum that a member contains with no pointer between, which is what can make a cycle.
fn held_by_value(plan: &Plan, holds: Holds, owner: TypeId) -> Option<TypeId> {
    let (Holds::Value(mut id) | Holds::Optional(mut id)) = holds else { return None };
    // A newtype's one member is its own shape.
    let mut is_inside = plan[owner].form == Form::Newtype;
    loop {
        match (plan[id].form, &plan[id].shape) {
            (Form::Declared | Form::Newtype, _) if !is_inside => return Some(id),
            (_, &Shape::Nullable(inner) | &Shape::Refined(inner)) => (id, is_inside) = (inner, false),
            (_, Shape::Custom { parameters, .. }) => (id, is_inside) = (*parameters.first()?, false),
            _ => return None,
        }
    }
}

fn spell(spelling: &Spelling<'_>, holds: Holds, owner: TypeId) -> Option<TokenStream> {
    let spelling = spelling.beside(owner);
    Some(match holds {
        Holds::Nothing => return None,
        Holds::Value(_) if spelling.plan[owner].form == Form::Newtype => spelling.expansion(owner),
        Holds::Value(id) | Holds::Optional(id) => spelling.of(id),
        Holds::Map(id) => spelling.map_of(id),
        Holds::List(id) => spelling.vec_of(id),
        Holds::Json => quote::quote!(rt::Value),
    })
}

fn object(members: impl Iterator<Item = (String, (Schema, bool))>) -> Schema {
    let mut schema = SchemaObject { instance_type: Some(InstanceType::Object.into()), ..SchemaObject::default() };
    for (name, (member, required)) in members {
        schema.object().required.extend(required.then(|| name.clone()));
        schema.object().properties.insert(name, member);
    }
    schema.object().additional_properties = Some(Box::new(Schema::Bool(false)));
    schema.into()
}

/// Each of `members` is a schema and whether it is required, or nothing for a unit variant.
fn definition(plan: &Plan, id: TypeId, members: Vec<Option<(Schema, bool)>>) -> Schema {
    let numbered = members.into_iter().enumerate().map(|(index, member)| (format!("m{index:07}"), member));
    match plan[id].shape {
        Shape::Struct(_) | Shape::Tuple(_) => object(numbered.filter_map(|(name, member)| Some((name, member?)))),
        Shape::Enum(_) | Shape::Cases(_) | Shape::Union(_) => {
            let variants = numbered.map(|(name, member)| match member {
                Some(member) => object(std::iter::once((name, member))),
                None => SchemaObject { const_value: Some(name.into()), ..SchemaObject::default() }.into(),
            });
            let mut schema = SchemaObject::default();
            schema.subschemas().one_of = Some(variants.collect());
            schema.into()
        }
        _ => numbered.filter_map(|(_, member)| member).next().map_or(Schema::Bool(true), |(inner, _)| inner),
    }
}

/// Gives one of typify's items the plan's names. Its serde support is dropped, since derives are not exact.
fn adopt(
    plan: &Plan,
    spelling: &Spelling<'_>,
    traits: &Traits,
    mut item: syn::Item,
) -> Option<(TypeId, syn::Item, Vec<TypeId>)> {
    let (ident, attributes, parts): (_, _, Vec<_>) = match &mut item {
        syn::Item::Struct(own) => {
            let fields =
                own.fields.iter_mut().map(|field| (field.ident.as_mut(), &mut field.attrs, Some(&mut field.ty)));
            (&mut own.ident, &mut own.attrs, fields.collect())
        }
        syn::Item::Enum(own) => {
            let variants = own.variants.iter_mut();
            let variants = variants.map(|own| {
                (Some(&mut own.ident), &mut own.attrs, own.fields.iter_mut().next().map(|field| &mut field.ty))
            });
            (&mut own.ident, &mut own.attrs, variants.collect())
        }
        _ => return None,
    };
    let id = TypeId(ident.to_string().strip_prefix("Type")?.parse().ok()?);
    *ident = format_ident!("{}", plan[id].name);

    let mut derives: Vec<syn::Path> = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        derives.extend(
            attribute.parse_args_with(syn::punctuated::Punctuated::<_, syn::Token![,]>::parse_terminated).ok()?,
        );
    }
    let is_wanted = |name: &&str| {
        derives.iter().any(|path| path.is_ident(name)) && (*name != "Default" || traits.has_default(plan, id))
    };
    let standard: Vec<&str> = DERIVES.into_iter().filter(is_wanted).collect();
    // A standard trait is there already wherever it can be.
    let extra = plan[id].derives.iter().filter_map(|path| syn::parse_str(path).ok()).filter(|path| !is_standard(path));
    let standard = standard.iter().map(|name| format_ident!("{name}"));
    *attributes = vec![parse_quote!(#[derive(#(#standard),* #(, #extra)*)])];

    // typify may box an `Option` or what is in it, and two members of one type differently. The emitters need one way.
    let members = members(plan, id);
    let boxed = parts.iter().zip(&members).filter_map(|((.., declared), member)| match member.holds {
        Holds::Value(part) | Holds::Optional(part)
            if held_by_value(plan, member.holds, id).is_some() && is_boxed(declared.as_ref()?) =>
        {
            Some(part)
        }
        _ => None,
    });
    let boxed: Vec<TypeId> = boxed.collect();
    for ((ident, attributes, declared), Member { name, holds }) in parts.into_iter().zip(members) {
        attributes.clear();
        ident.into_iter().for_each(|ident| *ident = format_ident!("{name}"));
        if let Some((declared, spelled)) = declared.zip(spell(spelling, holds, id)) {
            *declared = match holds {
                Holds::Optional(part) if boxed.contains(&part) => parse_quote!(Option<Box<#spelled>>),
                Holds::Optional(_) => parse_quote!(Option<#spelled>),
                Holds::Value(part) if boxed.contains(&part) => parse_quote!(Box<#spelled>),
                _ => parse_quote!(#spelled),
            };
        }
    }
    Some((id, item, boxed))
}
