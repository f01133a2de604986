//! What each kind of row in a table does. A macro calls `row::KIND::step`, and so needs no case for each kind.
//!
//! In a struct `read` takes a member that has no field, and `write` puts a field out. In its builder a
//! setter takes what `Accepts` does and hands it to `set`, and `build` gives the field. In an enum of cases `slot`
//! makes the place that a member is read into, and `end` gives its value.

/// A member that is always there.
pub mod required {
    pub use crate::IntoField as Accepts;
    pub use crate::view::put_member as write;

    use crate::Error;
    use crate::build::Field;
    use crate::read::{required, too_few};
    use crate::view::Data;

    pub const IS_REQUIRED: bool = true;

    #[inline]
    pub fn set<T, M>(field: &mut Field<T>, value: impl Accepts<T, M>) {
        field.set_result(value.into_field());
    }

    #[inline]
    pub fn build<T>(field: Field<T>, key: &str) -> Result<T, Error> {
        required(super::optional::build(field, key)?, key)
    }

    #[inline]
    pub fn end_item<T>(slot: Option<T>, min_items: usize) -> Result<T, Error> {
        slot.ok_or_else(|| too_few(min_items))
    }

    #[inline]
    pub fn item<T: Data>(field: &T) -> Option<&dyn Data> {
        Some(field)
    }

    #[inline]
    pub fn slot<T>() -> Option<T> {
        None
    }

    #[inline]
    pub fn end<T>(slot: Option<T>, key: &str, _tag: &str) -> Result<T, Error> {
        required(slot, key)
    }
}

/// A required member that may be null. Its setter takes `None` for that.
pub mod nullable {
    pub use super::required::{IS_REQUIRED, build, end_item, item, write};
    pub use crate::IntoOptionalField as Accepts;

    use crate::build::Field;

    /// `T` is a `Nullable` or its box, whose default is null.
    #[inline]
    pub fn set<T: Default, M>(field: &mut Field<T>, value: impl Accepts<T, M>) {
        field.set_result(value.into_optional_field().map(Option::unwrap_or_default));
    }
}

/// A member that may be absent.
pub mod optional {
    pub use super::required::slot;
    pub use crate::IntoOptionalField as Accepts;

    use crate::Error;
    use crate::build::Field;
    use crate::view::{Data, Flow, Sink, put_member};

    pub const IS_REQUIRED: bool = false;

    #[inline]
    pub fn write<'a, T: Data>(out: &mut dyn Sink<'a>, key: &'a str, field: &'a Option<T>) -> Flow {
        match field {
            Some(value) => put_member(out, key, value),
            None => Flow::Continue(()),
        }
    }

    #[inline]
    pub fn set<T, M>(field: &mut Field<T>, value: impl Accepts<T, M>) {
        field.0 = value.into_optional_field();
    }

    #[inline]
    pub fn build<T>(field: Field<T>, key: &str) -> Result<Option<T>, Error> {
        crate::validate::within(key, field.0)
    }

    #[inline]
    pub fn end_item<T>(slot: Option<T>, _min_items: usize) -> Result<Option<T>, Error> {
        Ok(slot)
    }

    #[inline]
    pub fn item<T: Data>(field: &Option<T>) -> Option<&dyn Data> {
        Some(field.as_ref()?)
    }

    #[inline]
    pub fn end<T>(slot: Option<T>, _key: &str, _tag: &str) -> Result<Option<T>, Error> {
        Ok(slot)
    }
}

/// A field that is an enum of cases, and so stands for several members.
pub mod cases {
    pub use super::required::{Accepts, IS_REQUIRED, set};

    use crate::Error;
    use crate::build::Field;
    use crate::read::required;
    use crate::view::{Flow, Object, Sink};

    #[inline]
    pub fn write<'a>(out: &mut dyn Sink<'a>, _key: &str, field: &'a impl Object) -> Flow {
        field.members(out)
    }

    /// An error has its member's name already.
    #[inline]
    pub fn build<T>(field: Field<T>, key: &str) -> Result<T, Error> {
        required(field.0?, key)
    }
}

/// The items of a tuple after its first `start`.
pub mod rest {
    pub use super::required::{Accepts, set};

    use crate::Error;
    use crate::build::Field;

    #[inline]
    pub fn build<T>(field: Field<Vec<T>>, start: usize) -> Result<Vec<T>, Error> {
        field.0.map(Option::unwrap_or_default).map_err(|error| error.shifted(start))
    }
}

/// A member that is always there and has one value.
pub mod constant {
    pub use super::required::IS_REQUIRED;

    use crate::Error;
    use crate::read::place::Constant;
    use crate::read::required;
    use crate::view::Literal;

    #[inline]
    pub fn slot(expected: &'static Literal) -> Constant<'static> {
        Constant { seen: None, expected }
    }

    #[inline]
    pub fn end(slot: Constant<'_>, key: &str, _tag: &str) -> Result<(), Error> {
        required(slot.seen, key)
    }
}

/// A member that the schema names, or has a pattern for, and allows no value.
pub mod forbidden {
    pub use super::optional::{IS_REQUIRED, end};

    use crate::read::Members;
    use crate::{Error, Never};

    #[inline]
    pub fn read(map: &mut dyn Members) -> Result<(), Error> {
        map.forbidden_field()
    }

    #[inline]
    pub fn slot() -> Option<Never> {
        None
    }
}

/// Undeclared members, which are kept in a map.
pub mod map {
    pub use crate::read::map_builder::keep as read;

    use crate::read::map_builder::MapBuilder;
    use crate::{Error, Map};

    #[inline]
    pub fn end<T>(builder: MapBuilder<T>) -> Result<Map<T>, Error> {
        builder.finish()
    }
}

/// The same, in a map that keeps their order.
#[cfg(feature = "indexmap")]
pub mod ordered {
    pub use crate::types::ordered_map::keep as read;

    use crate::{Error, OrderedMap};

    #[inline]
    pub fn end<T>(map: OrderedMap<T>) -> Result<OrderedMap<T>, Error> {
        Ok(map)
    }
}

/// Undeclared members of a closed object.
pub mod unknown {
    use crate::Error;
    use crate::read::Members;

    #[inline]
    pub fn read(map: &mut dyn Members) -> Result<(), Error> {
        map.unknown_field()
    }
}

/// A member that depends on a tag and comes before it, and has a slot whatever the tag is.
pub mod early {
    use crate::read::Members;
    use crate::read::node::Member;
    use crate::{Error, Exact};

    pub const WAITS: bool = false;

    #[inline]
    pub fn read<T: Exact>(map: &mut dyn Members, _: &mut Vec<Member>, slot: &mut Option<T>) -> Result<(), Error> {
        map.value(slot)
    }
}

/// Any other such member. It waits for the tag.
pub mod late {
    use crate::Error;
    use crate::read::Members;
    use crate::read::node::Member;

    pub const WAITS: bool = true;

    pub fn read(map: &mut dyn Members, buffered: &mut Vec<Member>) -> Result<(), Error> {
        if buffered.iter().any(|(name, _)| name == map.current()) {
            return Err(Error::duplicate_key().within(map.current()));
        }
        buffered.push((map.current().into(), map.take()?));
        Ok(())
    }
}

/// A member of a case that other cases have as null. It is read into a slot that they share, since it may come before
/// the tag.
pub mod not_null {
    pub use std::convert::identity as slot;

    pub use super::required::IS_REQUIRED;

    use crate::read::required;
    use crate::{Error, Null, Nullable, Rule};

    /// `U` is a `T`, or its box.
    #[inline]
    pub fn end<T, U: From<T>>(slot: Option<Nullable<T>>, key: &str, tag: &str) -> Result<U, Error> {
        match required(slot, key)? {
            Nullable::Value(value) => Ok(value.into()),
            Nullable::Null => {
                Err(Error::about(&Null, Rule::Type, format_args!("is not of the type that this `{tag}` needs"))
                    .within(key))
            }
        }
    }
}

/// The same member, in a case that has it as null.
pub mod null {
    pub use std::convert::identity as slot;

    pub use super::required::IS_REQUIRED;

    use crate::read::required;
    use crate::view::Data;
    use crate::{Error, Nullable, Rule};

    #[inline]
    pub fn end<T: Data>(slot: Option<Nullable<T>>, key: &str, tag: &str) -> Result<(), Error> {
        match required(slot, key)? {
            Nullable::Null => Ok(()),
            Nullable::Value(value) => {
                Err(Error::about(&value, Rule::Type, format_args!("is not of type null, which this `{tag}` needs"))
                    .within(key))
            }
        }
    }
}
