//! The members that every variant of a union has, which the union then offers itself.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexMap;

use super::context::Context;
use super::methods::{Lent, Reach, SharedMember, SharedValue};
use super::ty::Type;
use super::{docs, variant_methods};
use crate::plan::limits::{MAX_WIDE_COPIES, WIDE};
use crate::plan::{Content, OpenEnum, Payload, Shape, Struct, TypeId, Union, Variant, words};

/// Methods that every type has, and that one of a union's own must not hide or repeat.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "clone", "errors", "from_json", "from_value", "into", "to_json", "to_json_pretty", "to_owned", "to_string",
    "to_value", "validate", "validate_create", "validate_update",
];

/// A member as one struct or union has it.
struct Offer {
    /// The field or the method.
    name: String,
    is_method: bool,
    is_optional: bool,
    /// Absent if nothing is stored, or if variants store different types.
    ty: Option<Type>,
    is_text: bool,
}

type Offers = Rc<IndexMap<String, Offer>>;

/// Finds the shared members of one module's unions. Those of a nested union are found once.
pub(super) struct SharedMembers<'a> {
    cx: Context<'a>,
    known: HashMap<TypeId, Offers>,
    /// How many arms the methods of wide unions have so far.
    wide_arms: usize,
}

impl<'a> SharedMembers<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        Self { cx, known: HashMap::new(), wide_arms: 0 }
    }

    pub fn of(&mut self, id: TypeId, union: &Union) -> Vec<SharedMember> {
        let (whole, variants) = (self.offers(id), self.of_variants(union));
        let members = whole.iter().map(|(key, offer)| {
            let reach = |(variant, offers): (&Variant, &Offers)| {
                let Offer { name, is_method, is_optional, .. } = offers.get(key)?;
                let (variant, name) = (variant.name.clone(), name.clone());
                Some(Reach { variant, name, is_method: *is_method, is_optional: *is_optional })
            };
            let typed = offer.ty.as_ref().map(|ty| {
                SharedValue::Typed(Lent::of(ty), union.variants.iter().zip(&variants).filter_map(reach).collect())
            });
            SharedMember {
                key: key.clone(),
                method: offer.name.clone(),
                docs: docs::escaped(&[format!("The member `{key}`, whichever the variant.")]),
                is_optional: offer.is_optional,
                value: typed.unwrap_or(SharedValue::Text),
            }
        });
        members.collect()
    }

    /// Field access and method calls see through boxes, checks and newtypes.
    fn offers(&mut self, id: TypeId) -> Offers {
        let (plan, mut id) = (self.cx.plan, self.cx.plan.refined(id));
        if let Shape::Union(_) = plan[id].shape {
            // An alias has the methods of its original.
            id = plan.original(id);
        }
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        self.known.insert(id, Offers::default());
        let offers = Rc::new(match &plan[id].shape {
            Shape::Struct(shape) => self.of_struct(shape),
            Shape::Union(union) => self.of_union(union),
            _ => IndexMap::new(),
        });
        self.known.insert(id, offers.clone());
        offers
    }

    fn of_variants(&mut self, union: &Union) -> Vec<Offers> {
        let offers = union.variants.iter().map(|variant| match variant.payload {
            Payload::Value(id) => self.offers(id),
            _ => Offers::default(),
        });
        offers.collect()
    }

    fn of_struct(&self, shape: &Struct) -> IndexMap<String, Offer> {
        let cx = self.cx;
        let offers = shape.fields.iter().filter_map(|field| {
            let stored = |id| {
                let (id, is_text) = (cx.plan.underlying(id), is_text(cx, id));
                // Strings of several places are given as `&str`, whether or not those places happen to be equal.
                (&field.key, Some(cx.spelling.of(if is_text { id } else { cx.plan.original(id) })), is_text)
            };
            let (key, ty, is_text) = match &field.content {
                &Content::Required(id) | &Content::Optional(id, _) => stored(id),
                Content::Constant(value) => (&field.key, None, value.is_string()),
                Content::Cases(id) => match &cx.plan[*id].shape {
                    Shape::Cases(cases) => (&cases.tag, None, true),
                    _ => return None,
                },
                Content::Forbidden => return None,
            };
            let name = if *key == field.key { field.name.clone() } else { words::snake(key) };
            let is_optional = matches!(field.content, Content::Optional(..));
            Some((key.clone(), Offer { name, is_method: false, is_optional, ty, is_text }))
        });
        offers.collect()
    }

    fn of_union(&mut self, union: &Union) -> IndexMap<String, Offer> {
        let variants = self.of_variants(union);
        // Each method has an arm for each variant, so unions that repeat over wide structs would be quadratic.
        let members = variants.iter().map(|offers| offers.len()).min().unwrap_or(0);
        if members > WIDE {
            if self.wide_arms + members * variants.len() > MAX_WIDE_COPIES {
                return IndexMap::new();
            }
            self.wide_arms += members * variants.len();
        }
        let of_variants = variant_methods::stems(union.variants.iter().map(|variant| &*variant.name));
        let of_variants = of_variants.iter().flat_map(|stem| [format!("is_{stem}"), format!("as_{stem}")]);
        let mut taken: HashSet<String> = RESERVED.iter().map(|&name| name.to_owned()).chain(of_variants).collect();
        let shared = variants.iter().take(1).flat_map(|first| first.iter()).filter_map(|(key, first)| {
            let all: Vec<&Offer> = variants.iter().map(|offers| offers.get(key)).collect::<Option<_>>()?;
            let ty = first.ty.clone().filter(|_| all.iter().all(|offer| offer.ty == first.ty));
            let (is_text, is_optional) = (all.iter().all(|it| it.is_text), all.iter().any(|it| it.is_optional));
            (ty.is_some() || is_text).then(|| {
                let name = words::claim(
                    &mut taken,
                    [first.name.clone(), format!("{}_", first.name.trim_end_matches('_'))],
                    "_",
                );
                (key.clone(), Offer { name, is_method: true, is_optional, ty, is_text })
            })
        });
        shared.collect()
    }
}

fn is_text(cx: Context<'_>, id: TypeId) -> bool {
    match &cx.plan[cx.plan.refined(id)].shape {
        Shape::Text { .. } => true,
        Shape::Enum(choices) | Shape::OpenEnum(OpenEnum { choices, .. }) => {
            choices.iter().all(|choice| choice.value.is_string())
        }
        _ => false,
    }
}
