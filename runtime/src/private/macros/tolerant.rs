//! The types of a module that was generated with `--tolerant`.

/// A struct with its descriptor and perhaps its check. Its fields follow, each an `Option` or an `Expected`, and then its
/// maps.
#[doc(hidden)]
#[macro_export]
macro_rules! __tolerant_record {
    ($type:ty = $record:expr $(, $check:path)?; $($field:ident),*; $($rest:ident),*) => {
        impl _rt::BlankStruct for $type {
            const RECORD: _rt::Record = $record;
            $(const CHECK: Option<_rt::Check> = Some($check);)?

            #[inline]
            fn blank() -> Self {
                Self { $($field: Default::default(),)* $($rest: Default::default(),)* }
            }

            #[inline]
            fn places(&mut self, visit: _rt::VisitPlaces<'_>) -> _rt::Result<()> {
                _rt::show_places(visit, &mut [$(&mut self.$field),*], &mut [$(&mut self.$rest),*])
            }

            #[inline(always)]
            fn values<'a>(&'a self, visit: _rt::VisitValues<'_, 'a>) -> _rt::Flow {
                _rt::show_values(visit, &[], &[$(_rt::MayLack::lend(&self.$field)),*], &[$(_rt::unless_blank(&self.$rest)),*])
            }
        }

        _rt::declared!($type, _rt::AsBlankRecord);
        _rt::tolerant!($type);
    };
}

/// `departures`, for structs and unions.
#[doc(hidden)]
#[macro_export]
macro_rules! __tolerant {
    ($($type:ty),*) => {$(
        impl $type {
            /// Where it departs from the schema, each with its pointer and rule. There are none if `validate` passes.
            #[inline]
            pub fn departures(&self) -> Vec<rt::Error> {
                _rt::Json::departures(self)
            }
        }
    )*};
}

/// An enum of strings that has the variant `Unknown`. It needs `other_variant!` too.
#[doc(hidden)]
#[macro_export]
macro_rules! __tolerant_strings {
    ($type:ty; $($variant:ident = $text:literal),*) => {
        _rt::open_strings!($type; $($variant = $text),*);
        _rt::read_from!($type; &str);
    };
}

/// The same for any values.
#[doc(hidden)]
#[macro_export]
macro_rules! __tolerant_values {
    ($type:ty; $($variant:ident = $value:expr),*) => {
        _rt::listing!($type, _rt::Literal; $($variant = $value),*);
        _rt::textual!($type);
        _rt::numeric!($type);
        _rt::boolean!($type);
    };
}
