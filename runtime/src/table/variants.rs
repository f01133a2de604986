//! The methods that ask an enum for one variant, and what those that give a shared member call.

use std::borrow::Borrow;

use crate::view::{Data, View};

/// ```text
/// Size;
/// Auto => is_auto;
/// Pixels => is_pixels, as_pixels(u64);            it gives a copy
/// String => is_string, as_string(&str);           or a reference
/// (&str) => String;                               a conversion from something like the payload
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __variants {
    ($type:path; $($variant:ident => $is:ident $(, $as:ident $lent:tt)?;)+ $(($source:ty) => $made:ident;)*) => {
        impl $type {$(
            #[doc = ::core::concat!("Whether this is [`Self::", ::core::stringify!($variant), "`].")]
            #[inline]
            pub const fn $is(&self) -> bool {
                ::core::matches!(self, Self::$variant { .. })
            }

            $($crate::__as_variant!($variant, $as $lent);)?
        )+}

        $($crate::__scalar_from!(from $source, $type, |value| Self::$made(value.into()));)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __as_variant {
    ($variant:ident, $as:ident(&$held:ty)) => {
        $crate::__as_variant!($variant, $as, &$held, |value| value);
    };
    ($variant:ident, $as:ident($held:ty)) => {
        $crate::__as_variant!($variant, $as, $held, |value| *value);
    };
    ($variant:ident, $as:ident, $lent:ty, |$value:ident| $give:expr) => {
        #[doc = ::core::concat!("What [`Self::", ::core::stringify!($variant), "`] holds, if this is that variant.")]
        #[inline]
        pub fn $as(&self) -> ::core::option::Option<$lent> {
            match self {
                Self::$variant($value) => ::core::option::Option::Some($give),
                _ => ::core::option::Option::None,
            }
        }
    };
}

/// The member `key` of an object, if it is a string.
pub fn text_member<'a>(value: &'a dyn Data, key: &str) -> Option<&'a str> {
    let View::Object(object) = value.view() else { return None };
    if let View::Str(text) = object.get(key)?.view() { Some(text) } else { None }
}

/// An optional field, out of its box or as a slice if the caller asks for that.
#[inline]
pub fn lend<T: Borrow<U>, U: ?Sized>(field: &Option<T>) -> Option<&U> {
    field.as_ref().map(T::borrow)
}
