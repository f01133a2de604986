//! The builder of any struct. A generated builder wraps it, and has a setter for each field.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Deref;

use serde_json::Value;

use super::pending::{Given, Pending, Place, members_of};
use super::record::Struct;
use super::visitor::VisitPlaces;
use crate::build::{Built, FromJson, FromPlain, IntoField, IntoOptionalField, Same, Via};
use crate::error::{Error, PartialJson, Rule, within};
use crate::read::Exact;
use crate::read::object::Places;
use crate::read::survey::errors;
use crate::read::tolerant::expect_valid;
use crate::read::tree::convert;
use crate::shape::{Kinds, Literal};
use crate::types::expected::Expected;
use crate::value::Data;
use crate::write::to_value;

pub struct Builder<T: Struct> {
    /// In a box, since each setter moves the builder.
    slots: Box<T::Slots>,
    pending: Pending,
}

/// A generated builder.
pub trait StructBuilder {
    type Built: Struct;

    fn inner(&mut self) -> &mut Builder<Self::Built>;
}

/// Nothing is set but the tags that a discriminator knows the struct by.
pub fn new_builder<T: Struct>() -> Builder<T> {
    let mut builder = Builder { slots: Box::new(T::empty()), pending: Pending::default() };
    for (key, value) in T::RECORD.presets {
        builder.preset(key, value);
    }
    builder
}

/// Everything is set.
pub fn into_builder<T: Struct>(value: T) -> Builder<T> {
    Builder { slots: Box::new(value.into_slots()), pending: Pending::default() }
}

impl<T: Struct> Builder<T> {
    fn preset(&mut self, key: &str, value: &Literal) {
        edit::<T>(&mut self.slots, |places| self.pending.preset(const { &T::RECORD }, places, key, value));
    }

    /// `F` is the type of the field with the number `field`.
    fn put<F: Data + 'static>(&mut self, field: usize, value: Result<Option<F>, Error>) {
        let Some(value) = self.pending.keep(Place::Field(field), value) else { return };
        self.pending.note(Given::Field(field, |slot| Some(slot.downcast_ref::<Option<F>>()?.as_ref()?)));
        edit::<T>(&mut self.slots, |places| {
            let slot: &mut dyn Any = places.slots[field];
            if const { T::RECORD.is_tolerant }
                && let Some(expected) = slot.downcast_mut::<Expected<F>>()
            {
                *expected = value.map_or_else(Expected::default, Expected::from);
            } else {
                replace(slot, value);
            }
        });
    }
}

pub fn set<F: Data + 'static, M, B: StructBuilder>(mut builder: B, field: usize, value: impl IntoField<F, M>) -> B {
    builder.inner().put(field, value.into_field().map(Some));
    builder
}

pub fn set_optional<F: Data + 'static, M, B: StructBuilder>(
    mut builder: B,
    field: usize,
    value: impl IntoOptionalField<F, M>,
) -> B {
    builder.inner().put(field, value.into_optional_field());
    builder
}

/// `F` is a `Nullable` or its box, whose default is null.
pub fn set_nullable<F: Data + Default + 'static, M, B: StructBuilder>(
    mut builder: B,
    field: usize,
    value: impl IntoOptionalField<F, M>,
) -> B {
    builder.inner().put(field, value.into_optional_field().map(|value| Some(value.unwrap_or_default())));
    builder
}

/// Sets an enum of cases to `variant`. With a `key`, what that holds is the value of one member.
///
/// The enum `C` is a field of the type `F`, and holds a `P` as an `H`. Each of these may be a box of the other.
pub fn set_case<F: Data + From<C> + 'static, C, H: From<P>, P, M, B: StructBuilder>(
    mut builder: B,
    field: usize,
    key: Option<&str>,
    value: impl IntoField<P, M>,
    variant: fn(H) -> C,
) -> B {
    let value = value.into_field().map(|payload| Some(F::from(variant(payload.into()))));
    builder.inner().put(field, if let Some(key) = key { within(key, value) } else { value });
    builder
}

/// Sets the items of a tuple after its fields.
pub fn set_rest<F: 'static, M, B: StructBuilder>(mut builder: B, value: impl IntoField<F, M>) -> B {
    let Builder { slots, pending } = builder.inner();
    let value = value.into_field().map_err(|error| error.shifted(B::Built::RECORD.members.len()));
    if let Some(items) = pending.keep(Place::Rest, value) {
        edit::<B::Built>(slots, |places| replace(places.rest[0], items));
    }
    builder
}

/// Adds a member to the map with the number `map`.
pub fn add_member<F: Data + 'static, M, B: StructBuilder>(
    mut builder: B,
    map: usize,
    name: impl Into<String>,
    value: impl IntoField<F, M>,
) -> B {
    let (Builder { slots, pending }, name) = (builder.inner(), name.into());
    if let Some(value) = pending.keep(Place::Undeclared(map, name.clone()), value.into_field()) {
        edit::<B::Built>(slots, |places| insert(places.rest[map], name, value));
        pending.note(Given::Map(map, show_map::<F>));
    }
    builder
}

pub fn build<B: StructBuilder<Built = T>, T: Struct>(mut builder: B) -> Result<T, Error> {
    let Builder { slots, pending } = builder.inner();
    let (mut first, mut given) = (None, None);
    edit::<T>(slots, |places| {
        first = pending.first(const { &T::RECORD }, &places);
        if first.is_some() {
            given = Some(pending.given(const { &T::RECORD }, &places));
        }
    });
    let built = T::from_slots(std::mem::replace(&mut **slots, T::empty()));
    let Some(error) = first.or_else(|| expect_valid(built.as_ref().ok()?).err()) else { return built };
    // A tuple cannot lack an item, and no other member could mend one that is in the wrong map.
    if T::SHAPE.kinds != Kinds::OBJECT || matches!(error.rule(), Rule::Misplaced | Rule::DuplicateKey) {
        return Err(error);
    }
    // After `into_builder` no setter has seen most members, but then none is missing.
    let members = built.map_or_else(|missing| given.unwrap_or(Err(missing)), |built| members_of(&built));
    Err(error.with_partial(members.and_then(|members| pending.partial(const { &T::RECORD }, members))))
}

pub(crate) fn build_partial<B: StructBuilder>(builder: B) -> PartialJson {
    let json = build(builder).map_or_else(Error::into_partial, |built| to_value(&built, 0))?;
    // A tolerant value writes whatever it holds, so only reading it again can tell.
    if const { B::Built::IS_TOLERANT } {
        use Rule::{AnyOf, Cel, Contains, DependentRequired, MinItems, MinProperties, Not, OneOf, Required};
        let may_be_mended = |it: &Error| {
            matches!(
                it.rule(),
                Required | DependentRequired | MinProperties | MinItems | Contains | AnyOf | OneOf | Not | Cel
            )
        };
        if let Some(error) = errors::<B::Built>(json.to_string().as_bytes()).into_iter().find(|it| !may_be_mended(it)) {
            return Err(error.without_position());
        }
    }
    Ok(json)
}

fn edit<T: Struct>(slots: &mut T::Slots, change: impl FnOnce(Places<'_, '_>)) {
    let mut change = Some(change);
    let _ = T::places(
        slots,
        VisitPlaces(&mut |places| {
            if let Some(change) = change.take() {
                change(places);
            }
            Ok(())
        }),
    );
}

/// A setter has the type of its field, so `place` is an `F`.
fn replace<F: 'static>(place: &mut dyn Any, value: F) {
    if let Some(place) = place.downcast_mut() {
        *place = value;
    }
}

fn show_map<F: Data + 'static>(map: &dyn Any) -> Option<&dyn Data> {
    #[cfg(feature = "indexmap")]
    if let Some(map) = map.downcast_ref::<crate::types::ordered_map::OrderedMap<F>>() {
        return Some(map);
    }
    Some(map.downcast_ref::<BTreeMap<String, F>>()?)
}

/// `map` is either kind of map.
fn insert<F: 'static>(map: &mut dyn Any, name: String, value: F) {
    #[cfg(feature = "indexmap")]
    if let Some(map) = map.downcast_mut::<crate::types::ordered_map::OrderedMap<F>>() {
        map.insert(name, value);
        return;
    }
    if let Some(map) = map.downcast_mut::<BTreeMap<String, F>>() {
        map.insert(name, value);
    }
}

impl<B: StructBuilder<Built = T>, T: Struct> FromPlain<B, Built> for T {
    fn from_plain(builder: B) -> Result<Self, Error> {
        build(builder)
    }

    fn with_presets(mut builder: B, presets: &[(&str, Literal)]) -> Result<Self, Error> {
        for (key, value) in presets {
            if T::RECORD.members.iter().any(|member| member.key == *key && member.is_required()) {
                builder.inner().preset(key, value);
            }
        }
        build(builder)
    }
}

impl<T: Struct> FromPlain<Value, (Built, FromJson)> for T {
    fn from_plain(value: Value) -> Result<Self, Error> {
        convert(&value)
    }

    fn is_null(value: &Value) -> bool {
        value.is_null()
    }
}

/// A struct, its builder, or what dereferences to one. Unlike JSON, it tells which variant of a union is meant.
pub trait Typed<M> {}

impl<T: Struct> Typed<Same> for T {}
impl<B: StructBuilder> Typed<Built> for B {}
impl<T: Deref<Target: Typed<M>>, M> Typed<(Via<0>, M)> for T {}
