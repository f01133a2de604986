//! What makes a newtype of a string, a number or a boolean as easy to use as its plain value.

/// ```text
/// Port as u16                                     the standard type that holds all its values
/// UserId as String, from &str                     with the conversions that cannot fail
/// Sku as String, try_from String, try_from &str   or those that can
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __scalar {
    ($type:path as $plain:ident $(, $way:ident $source:ty)*) => {
        impl ::core::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.0, f)
            }
        }

        impl ::core::convert::From<$type> for $plain {
            #[inline]
            fn from(value: $type) -> Self {
                value.0.into()
            }
        }

        $crate::__like_plain!($plain, $type);
        $($crate::__scalar_from!($way $source, $type, |value| Self(value.into()));)*
    };
}

/// `new`, `FromStr`, and comparison with a plain value.
#[doc(hidden)]
#[macro_export]
macro_rules! __like_plain {
    (String, $type:path) => {
        impl $type {
            /// Makes one of a string. It fails if the schema does not accept that.
            pub fn new(text: impl ::core::convert::AsRef<str>) -> ::core::result::Result<Self, $crate::Error> {
                $crate::__impl::PlainScalar::read_as(text.as_ref())
            }
        }

        $crate::__from_str!($type, |text| $crate::Exact::read($crate::__impl::Input::Str(text)));
        $crate::__compares_with!($type, str, |this, other| this[..] == *other);
        $crate::__compares_with!($type, &str, |this, other| this[..] == **other);
        $crate::__compares_with!($type, ::std::string::String, |this, other| this[..] == **other);

        impl ::core::convert::AsRef<str> for $type {
            #[inline]
            fn as_ref(&self) -> &str {
                self
            }
        }
    };
    (f64, $type:path) => {
        $crate::__like_plain!(f64, $type, impl $crate::__impl::PlainScalar + $crate::__impl::PlainNumber);
    };
    ($plain:ident, $type:path) => {
        $crate::__like_plain!($plain, $type, $plain);
    };
    ($plain:ident, $type:path, $source:ty) => {
        impl $type {
            /// Makes one of a plain value. It fails if the schema does not accept that.
            pub fn new(value: $source) -> ::core::result::Result<Self, $crate::Error> {
                $crate::__impl::PlainScalar::read_as(value)
            }
        }

        $crate::__from_str!($type, |text| $crate::__impl::parse_scalar(text));
        $crate::__compares_with!($type, $plain, |this, other| this.0 == *other);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __from_str {
    ($type:path, |$text:ident| $read:expr) => {
        impl ::core::str::FromStr for $type {
            type Err = $crate::Error;

            #[inline]
            fn from_str($text: &str) -> ::core::result::Result<Self, $crate::Error> {
                $read
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __compares_with {
    ($type:path, $plain:ty, |$this:ident, $other:ident| $is_equal:expr) => {
        impl ::core::cmp::PartialEq<$plain> for $type {
            #[inline]
            fn eq(&self, $other: &$plain) -> bool {
                let $this = self;
                $is_equal
            }
        }
    };
}

/// `From` by `$make`, or else `TryFrom` by reading the value.
#[doc(hidden)]
#[macro_export]
macro_rules! __scalar_from {
    (from $source:ty, $type:path, |$value:ident| $make:expr) => {
        impl ::core::convert::From<$source> for $type {
            #[inline]
            fn from($value: $source) -> Self {
                $make
            }
        }
    };
    (try_from $source:ty, $type:path, $($unused:tt)*) => {
        impl ::core::convert::TryFrom<$source> for $type {
            type Error = $crate::Error;

            #[inline]
            fn try_from(value: $source) -> ::core::result::Result<Self, $crate::Error> {
                $crate::__impl::PlainScalar::read_as(value)
            }
        }
    };
}

/// Lets a map be searched by `&str` for a string that is ordered as its text is.
#[doc(hidden)]
#[macro_export]
macro_rules! __borrows_str {
    ($type:path) => {
        impl ::core::borrow::Borrow<str> for $type {
            #[inline]
            fn borrow(&self) -> &str {
                self
            }
        }
    };
}
