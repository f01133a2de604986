//! Structs, for objects and for tuples.

/// A struct with its driver, its descriptor and perhaps its check. Its required fields follow, then its optional ones,
/// and then its maps.
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    (
        $type:ty as $driver:ty = $record:expr $(, $check:path)?;
        $($required:ident: $required_type:ty),*;
        $($optional:ident: $optional_type:ty),*;
        $($rest:ident: $rest_type:ty),*
    ) => {
        impl _rt::Struct for $type {
            const RECORD: _rt::Record = $record;
            $(const CHECK: Option<_rt::Check> = Some($check);)?

            type Slots = ($(Option<$required_type>,)* $(Option<$optional_type>,)* $($rest_type,)*);

            #[inline]
            fn empty() -> Self::Slots {
                ($(None::<$required_type>,)* $(None::<$optional_type>,)* $(<$rest_type>::default(),)*)
            }

            #[inline]
            fn places(slots: &mut Self::Slots, visit: _rt::VisitPlaces<'_>) -> _rt::Result<()> {
                let ($($required,)* $($optional,)* $($rest,)*) = slots;
                _rt::show_places(visit, &mut [$($required,)* $($optional,)*], &mut [$($rest),*])
            }

            #[inline]
            fn from_slots(slots: Self::Slots) -> _rt::Result<Self> {
                match slots {
                    ($(Some($required),)* $($optional,)* $($rest,)*) => Ok(Self { $($required,)* $($optional,)* $($rest,)* }),
                    _ => Err(_rt::incomplete()),
                }
            }

            #[inline]
            fn into_slots(self) -> Self::Slots {
                ($(Some(self.$required),)* $(self.$optional,)* $(self.$rest,)*)
            }

            #[inline(always)]
            fn values<'a>(&'a self, visit: _rt::VisitValues<'_, 'a>) -> _rt::Flow {
                _rt::show_values(visit, &[$(_rt::field(&self.$required)),*], &[$(_rt::if_present(&self.$optional)),*], &[$(_rt::unless_blank(&self.$rest)),*])
            }
        }

        _rt::declared!($type, $driver);
    };
}

/// The same for a struct that has no required field.
#[doc(hidden)]
#[macro_export]
macro_rules! __blank_record {
    ($type:ty = $record:expr $(, $check:path)?; $($optional:ident),*; $($rest:ident),*) => {
        impl _rt::BlankStruct for $type {
            const RECORD: _rt::Record = $record;
            $(const CHECK: Option<_rt::Check> = Some($check);)?

            #[inline]
            fn blank() -> Self {
                Self { $($optional: None,)* $($rest: Default::default(),)* }
            }

            #[inline]
            fn places(&mut self, visit: _rt::VisitPlaces<'_>) -> _rt::Result<()> {
                _rt::show_places(visit, &mut [$(&mut self.$optional),*], &mut [$(&mut self.$rest),*])
            }

            #[inline(always)]
            fn values<'a>(&'a self, visit: _rt::VisitValues<'_, 'a>) -> _rt::Flow {
                _rt::show_values(visit, &[], &[$(_rt::if_present(&self.$optional)),*], &[$(_rt::unless_blank(&self.$rest)),*])
            }
        }

        _rt::declared!($type, _rt::AsBlankRecord);
    };
}
