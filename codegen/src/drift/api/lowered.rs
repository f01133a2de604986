//! The API of the code that the generator makes today, from its lowered items.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::{Map, Value};
use syn::parse::Parser;

use super::model::{Builder, Convenience, Json, Kind, Meaning, Member, Public, Surface, Trial, Ty};
use super::syntax;
use crate::lower::{
    self, CasePayload, Content, DefaultValue, Field, File, Item, Lent, Operations, Payload, SharedMember, SharedValue,
    Type,
};
use crate::plan::{Plan, TypeId};
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId};

struct Context<'a> {
    /// Each item, with its public path.
    items: HashMap<TypeId, (String, &'a Item)>,
    plan: &'a Plan,
}

pub(crate) fn surface(file: &File, plan: &Plan) -> Surface {
    let items = file.modules.iter().enumerate().flat_map(|(index, module)| {
        let prefix = prefix(file, index);
        module.items.iter().map(move |item| (item.id, (format!("{prefix}{}", item.path()), item)))
    });
    let (cx, mut graph) = (Context { items: items.collect(), plan }, plan.graph.clone());
    let mut types: IndexMap<String, Public> =
        file.items().map(|item| (cx.items[&item.id].0.clone(), public(&cx, &mut graph, item))).collect();
    for (index, module) in file.modules.iter().enumerate() {
        let enums = module.operations.iter().flat_map(|operations| enums_of(&cx, operations));
        types.extend(enums.map(|(path, public)| (prefix(file, index) + &path, public)));
    }
    Surface {
        types,
        graph: Some(graph),
        features: file.features.iter().map(|feature| feature.name().to_owned()).collect(),
    }
}

/// The items of a sole input are at the top of the file.
fn prefix(file: &File, module: usize) -> String {
    if module == 0 && file.inputs == 1 { String::new() } else { format!("{}::", file.modules[module].name) }
}

/// `Request`, and each `Response`, by their paths.
fn enums_of(cx: &Context<'_>, Operations { scope, all, .. }: &Operations) -> Vec<(String, Public)> {
    let declared = |variants: Vec<(String, Option<Ty>)>| Public {
        derives: ["Debug", "Clone", "PartialEq", "Eq"].map(String::from).into(),
        ..Public::new(Kind::Enum, variants)
    };
    let request = declared(all.iter().map(|it| (it.variant.clone(), Some(ty(cx, &it.request)))).collect());
    let responses = all.iter().map(|operation| {
        let variants = operation.replies.iter().map(|variant| {
            (
                variant.name.clone(),
                syntax::named_fields(variant.fields.iter().map(|it| (it.name().to_owned(), ty(cx, &it.ty())))),
            )
        });
        (operation.scope.join("::") + "::Response", declared(variants.collect()))
    });
    [(scope.join("::") + "::Request", Public { non_exhaustive: true, ..request })]
        .into_iter()
        .chain(responses)
        .collect()
}

fn public(cx: &Context<'_>, graph: &mut Graph, item: &Item) -> Public {
    let mut public = declaration(cx, item);
    public.is_deprecated = item.is_deprecated;
    for declared in item.members().iter().filter(|it| it.is_deprecated) {
        member(&mut public, declared.name).is_deprecated = true;
    }
    public.defaults.extend(default(item).map(|value| ("default".to_owned(), Json(value))));
    public.associated.extend(item.methods.shared.iter().map(|member| member.method.clone()));
    for SharedMember { method, is_optional, value, .. } in &item.methods.shared {
        let (wrapper, held) = match value {
            SharedValue::Typed(Lent::Copied(held), _) => ("", ty(cx, held)),
            SharedValue::Typed(Lent::Reference(held), _) => ("&", ty(cx, held)),
            SharedValue::Typed(Lent::Slice(held), _) => ("&[]", ty(cx, held)),
            SharedValue::Typed(Lent::Str, _) | SharedValue::Text => ("", Ty::Other("&str".to_owned(), Vec::new())),
        };
        let wrap =
            |held, wrapper: &str| if wrapper.is_empty() { held } else { Ty::Other(wrapper.to_owned(), vec![held]) };
        public.results.insert(method.clone(), wrap(wrap(held, wrapper), if *is_optional { "Option" } else { "" }));
    }
    public.traits.extend(item.core_types.iter().map(|core| format!("conversions for `{}`", core.name)));
    public.traits.extend(item.constraint().filter(|it| it.accepts_empty).map(|_| "`default`".to_owned()));
    if let Some(kube) = item.resource.as_ref().and_then(|resource| resource.kube.as_ref()) {
        let parts =
            [(kube.spec.is_some(), "`HasSpec`"), (kube.status.is_some(), "`HasStatus`"), (kube.has_new, "`new`")];
        public.traits.extend(parts.into_iter().filter(|&(has, _)| has).map(|(_, name)| name.to_owned()));
    }
    public.has_display = item.methods.has_display;
    match &item.kind {
        lower::Kind::Alias(..) => add_builder(&mut public, item.builder.as_deref(), Setters::new()),
        lower::Kind::Newtype(newtype) => {
            member(&mut public, "0").conveniences.extend(newtype.takes_plain.then_some(Convenience::PlainValue));
        }
        lower::Kind::Record(record) => {
            let mut setters = add_fields(&mut public, &record.fields, Meaning::Key);
            for (pattern, map) in record.others.iter().filter_map(|it| Some((&it.pattern, it.map.as_ref()?))) {
                let field = member(&mut public, &map.name);
                field.meaning = pattern.as_ref().map(|pattern| Meaning::Pattern(pattern.source.clone()));
                field.is_map = true;
                setters.insert(map.setter.clone(), Some(map.name.clone()));
            }
            add_builder(&mut public, item.builder.as_deref(), setters);
        }
        lower::Kind::Tuple(tuple) => {
            let setters = add_fields(&mut public, &tuple.fields, Meaning::Index);
            add_builder(&mut public, item.builder.as_deref(), setters);
        }
        lower::Kind::StringEnum(choices) => {
            public.is_string_enum = true;
            for choice in choices {
                member(&mut public, &choice.name).meaning = Some(Meaning::Value(Json(choice.value.as_str().into())));
            }
        }
        lower::Kind::ValueEnum(choices) | lower::Kind::OpenEnum(lower::OpenEnum { choices, .. }) => {
            for choice in choices {
                member(&mut public, &choice.name).meaning = Some(Meaning::Value(Json(choice.value.clone())));
            }
        }
        lower::Kind::Cases(cases) => {
            for case in &cases.cases {
                let held = case.fields.iter().find(|field| field.content.stored().is_some());
                let key = held.filter(|_| matches!(case.payload, CasePayload::Member(_))).map(|it| it.key.clone());
                let meaning = Meaning::Case { tag: cases.tag.clone(), value: case.tag.clone(), key };
                member(&mut public, &case.name).meaning = Some(meaning);
            }
        }
        lower::Kind::Union(union) => {
            for variant in &union.variants {
                let member = member(&mut public, &variant.name);
                add_payload(cx, member, &variant.payload);
                member.tags.clone_from(&variant.tags);
                member.trial = trial(cx, graph, union, variant);
            }
        }
    }
    public
}

/// The document that `Default` gives.
fn default(item: &Item) -> Option<Value> {
    match (item.default.as_ref()?, &item.kind) {
        (DefaultValue::Json(value), _) => Some(value.clone()),
        (DefaultValue::Empty, _) => Some(Value::Object(Map::new())),
        (&DefaultValue::Variant(index), lower::Kind::StringEnum(choices)) => {
            Some(choices.get(index)?.value.clone().into())
        }
        (
            &DefaultValue::Variant(index),
            lower::Kind::ValueEnum(choices) | lower::Kind::OpenEnum(lower::OpenEnum { choices, .. }),
        ) => Some(choices.get(index)?.value.clone()),
        (DefaultValue::Variant(_), _) => None,
    }
}

fn trial(cx: &Context<'_>, graph: &mut Graph, union: &lower::Union, variant: &lower::Variant) -> Option<Trial> {
    // A tag picks one variant, and a `oneOf` refuses what two accept.
    let kinds =
        variant.kinds.without(union.exclusive).without(union.tag.as_ref().map_or(Kinds::NONE, |_| Kinds::OBJECT));
    let rules = match &variant.payload {
        _ if kinds == Kinds::NONE => return None,
        Payload::Constant(value) => vec![graph.rule(Keyword::Values(vec![value.clone()]))],
        Payload::Value { value, key: None, .. } => cx.plan[value.id].rules.clone(),
        Payload::Value { value, key: Some(key), .. } => {
            let only =
                Members { rest: NodeId::NOTHING, ..Members::only(key, graph.node_of(cx.plan[value.id].rules.clone())) };
            vec![graph.rule(Keyword::Required(vec![key.clone()])), graph.rule(Keyword::Members(only))]
        }
        Payload::Other => Vec::new(),
    };
    Some(Trial { kinds, rules })
}

/// What the item's declaration shows.
fn declaration(cx: &Context<'_>, item: &Item) -> Public {
    if let lower::Kind::Alias(target, _) = &item.kind {
        return Public::new(Kind::Alias, [(String::new(), Some(ty(cx, target)))]);
    }
    let members = item.members().into_iter().map(|member| {
        let held = member.ty.map(|held| ty(cx, &held));
        let held =
            if member.is_optional { Some(Ty::Other("Option".to_owned(), held.into_iter().collect())) } else { held };
        (if member.name.is_empty() { "0" } else { member.name }.to_owned(), held)
    });
    let mut public = Public::new(if item.is_enum() { Kind::Enum } else { Kind::Struct }, members);
    public.derives = item.derives.iter().map(|&name| name.to_owned()).collect();
    public.derives.extend(item.default.as_ref().map(|_| "Default".to_owned()));
    public.non_exhaustive = item.non_exhaustive;
    let derives = item.user_derives.iter().map(|path| format!("#[derive({path})]"));
    for text in derives.chain(item.user_attributes.iter().cloned()) {
        syntax::add_attributes(&mut public, &syn::Attribute::parse_outer.parse_str(&text).unwrap_or_default());
    }
    public
}

fn member<'p>(public: &'p mut Public, name: &str) -> &'p mut Member {
    public.members.entry(name.to_owned()).or_default()
}

type Setters = IndexMap<String, Option<String>>;

/// Gives the builder's methods for `fields`.
fn add_fields(public: &mut Public, fields: &[Field], meaning: fn(String) -> Meaning) -> Setters {
    let mut setters = Setters::new();
    for Field { key, name, setter, content, .. } in fields {
        setters.extend(content.stored().map(|_| (setter.clone(), Some(name.clone()))));
        match content {
            Content::Required { has_preset, .. } => {
                let field = member(public, name);
                field.meaning = Some(meaning(key.clone()));
                field.conveniences.extend(has_preset.then_some(Convenience::Preset));
            }
            Content::Optional(_, default) => {
                member(public, name).meaning = Some(meaning(key.clone()));
                if let Some(accessor) = default {
                    public.associated.insert(accessor.method.clone());
                    public.defaults.insert(accessor.method.clone(), Json(accessor.value.clone()));
                }
            }
            Content::Constant(value, Some(constant)) => {
                public.associated.insert(constant.clone());
                public.constants.insert(constant.clone(), Meaning::Value(Json(value.clone())));
            }
            Content::Cases(_, variants) => {
                setters.extend(variants.iter().map(|it| (it.method.clone(), Some(format!("{name}: {}", it.variant)))));
            }
            Content::Constant(_, None) | Content::Forbidden => {}
        }
    }
    setters
}

fn add_builder(public: &mut Public, name: Option<&str>, mut setters: Setters) {
    setters.retain(|method, _| !public.members.contains_key(method));
    public.builder = name.map(|name| Builder { name: name.to_owned(), setters });
}

fn add_payload(cx: &Context<'_>, variant: &mut Member, payload: &Payload) {
    match payload {
        Payload::Constant(value) => variant.meaning = Some(Meaning::Value(Json(value.clone()))),
        Payload::Other => {}
        Payload::Value { value, key, has_from, takes_plain } => {
            variant.conveniences.extend(has_from.then_some(Convenience::From));
            variant.conveniences.extend(takes_plain.map(|_| Convenience::PlainValue));
            // Two structs may differ only in members that are always the same, and so have no field.
            let fields = match cx.items.get(&value.id).map(|(_, item)| &item.kind) {
                Some(lower::Kind::Record(record)) => &record.fields[..],
                _ => &[],
            };
            let constants = fields.iter().filter_map(|field| match &field.content {
                Content::Constant(constant, _) => Some(format!(", `{}` is `{constant}`", field.key)),
                _ => None,
            });
            let rules = cx.plan[value.id].rules.iter().map(|&rule| cx.plan.graph.describe_rule(rule));
            let branch = || Meaning::Branch(rules.collect::<Vec<_>>().join(", ") + &constants.collect::<String>());
            variant.meaning = Some(key.clone().map_or_else(branch, Meaning::Key));
        }
    }
}

fn ty(cx: &Context<'_>, lowered: &Type) -> Ty {
    let other = |path: String, arguments: &[Type]| Ty::Other(path, arguments.iter().map(|it| ty(cx, it)).collect());
    match lowered {
        Type::Item(item) => Ty::Generated(cx.items.get(&item.id).map_or(&item.name, |(path, _)| path).clone()),
        Type::Vec(item) => other("Vec".to_owned(), std::slice::from_ref(item)),
        Type::Box(inner) => other("Box".to_owned(), std::slice::from_ref(inner)),
        Type::Runtime(path, arguments) => other(format!("rt::{path}"), arguments),
        // Parsed, so that the user's spacing makes no difference.
        Type::User(path, arguments) => match syn::parse_str(path).map(|written| syntax::ty(&written, &|_| None)) {
            Ok(Ty::Other(path, _)) if !arguments.is_empty() => other(path, arguments),
            Ok(written) => written,
            Err(_) => other(path.clone(), arguments),
        },
        Type::Unit
        | Type::Bool
        | Type::Integer(_)
        | Type::Primitive(_)
        | Type::String
        | Type::Marker(_)
        | Type::Number(_)
        | Type::Constant(_) => other(lowered.to_string(), &[]),
    }
}
