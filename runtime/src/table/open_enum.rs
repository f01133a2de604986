//! An enum of strings or of integers, with a variant for those that are not listed.

use crate::error::{Error, Rule};
use crate::read::enums::OpenEnum;
use crate::view::Data;

/// ```text
/// Wrap as str, from String, from &str;            or `as integer`; the conversions are as in `scalar!`
/// "clamp" => Clamp,
/// _ => Other,
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __open_enum {
    ($type:path as $kind:ident $(, $way:ident $source:ty)*; $($value:literal => $variant:ident,)+ _ => $other:ident,) => {
        impl $crate::__impl::OpenEnum for $type {
            #[inline]
            fn listed(value: $crate::__impl::View<'_>) -> Option<Self> {
                match $crate::__impl::open_enum::$kind::of(value)? {
                    $($value => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        $crate::__exact! {
            $type;
            fn read(input) {
                $crate::__impl::read_open_enum(input, |input| input.read().map(Self::$other))
            }
            fn view(self) {
                match self {
                    $(Self::$variant => $crate::__impl::open_enum::$kind::view($value),)+
                    Self::$other(value) => $crate::__impl::Data::view(value),
                }
            }
            fn check(self) {
                if let Self::$other(value) = self { $crate::__impl::open_enum::check_unlisted::<Self>(value) } else { Ok(()) }
            }
            fn is_secret(self) {
                ::core::matches!(self, Self::$other(value) if $crate::__impl::Data::is_secret(value))
            }
        }

        $crate::__display!($type);
        $crate::__open_methods!($kind, $type);
        $($crate::__scalar_from!($way $source, $type, |value| {
            $crate::__impl::OpenEnum::listed($crate::__impl::Data::view(&value)).unwrap_or_else(|| Self::$other(value.into()))
        });)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __open_methods {
    (str, $type:path) => {
        impl $type {
            /// The string as a document spells it.
            #[inline]
            pub fn as_str(&self) -> &str {
                $crate::__impl::open_enum::str::of($crate::__impl::Data::view(self)).unwrap_or_default()
            }
        }

        impl $crate::__impl::Textual for $type {}
        $crate::__from_str!($type, |text| $crate::Exact::read($crate::__impl::Input::Str(text)));
    };
    (integer, $type:path) => {
        impl $type {
            /// The integer.
            #[inline]
            pub fn get(&self) -> i128 {
                $crate::__impl::open_enum::integer::of($crate::__impl::Data::view(self)).unwrap_or_default()
            }
        }

        impl $crate::__impl::Numeric for $type {}
        $crate::__from_str!($type, |text| $crate::__impl::parse_scalar(text));
    };
}

/// Refuses a listed value in the variant for the others, since it would be read back as its own variant.
pub fn check_unlisted<T: OpenEnum>(value: &dyn Data) -> Result<(), Error> {
    match T::listed(value.checked_view()?) {
        Some(_) => Err(Error::about(value, Rule::Misplaced, "has a variant of its own: make it by `parse` or `into`")),
        None => Ok(()),
    }
}

/// The values of an enum of strings.
pub mod str {
    use crate::view::View;

    #[inline]
    pub fn of(value: View<'_>) -> Option<&str> {
        if let View::Str(text) = value { Some(text) } else { None }
    }

    #[inline]
    pub fn view(text: &str) -> View<'_> {
        View::Str(text)
    }
}

/// The values of an enum of integers.
pub mod integer {
    use crate::num::Num;
    use crate::view::View;

    #[inline]
    pub fn of(value: View<'_>) -> Option<i128> {
        if let View::Number(number) = value { number.exact_integer() } else { None }
    }

    #[inline]
    pub fn view(integer: i128) -> View<'static> {
        View::Number(Num::from_i128(integer))
    }
}
