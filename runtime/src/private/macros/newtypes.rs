//! Structs around one public value.

/// Each with the type of its value, and with `= true` if it is tolerant.
#[doc(hidden)]
#[macro_export]
macro_rules! __newtypes {
    ($($type:ty => $inner:ty $(= $is_tolerant:literal)?),*) => {$(
        impl ::core::ops::Deref for $type {
            type Target = $inner;

            #[inline]
            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl ::core::ops::DerefMut for $type {
            #[inline]
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }

        impl From<$inner> for $type {
            #[inline]
            fn from(value: $inner) -> Self {
                Self(value)
            }
        }

        _rt::declared!($type, _rt::AsNewtype$(<$is_tolerant>)?);
    )*};
}

/// Makes a newtype as easy to use as the standard type that holds all its values.
#[doc(hidden)]
#[macro_export]
macro_rules! __scalar {
    ($type:ty, $plain:ident) => {
        impl ::core::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut _rt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.0, f)
            }
        }

        impl From<$type> for $plain {
            #[inline]
            fn from(value: $type) -> Self {
                value.0.into()
            }
        }

        _rt::plain_new!($type, $plain);
    };
}

/// `new`, `FromStr`, and comparison with a plain value.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_new {
    ($type:ty, String) => {
        impl $type {
            /// Makes one of a string. It fails if the schema does not accept that.
            pub fn new(text: impl AsRef<str>) -> Result<Self, rt::Error> {
                _rt::PlainScalar::read_as(text.as_ref())
            }
        }

        impl AsRef<str> for $type {
            #[inline]
            fn as_ref(&self) -> &str {
                self
            }
        }

        _rt::parsed!($type, _rt::PlainScalar::read_as);
        _rt::compares_with!($type; str, &str, String);
    };
    ($type:ty, f64) => {
        _rt::plain_new!($type, f64, impl _rt::PlainScalar + _rt::PlainNumber);
    };
    ($type:ty, $plain:ident) => {
        _rt::plain_new!($type, $plain, $plain);
    };
    ($type:ty, $plain:ident, $source:ty) => {
        impl $type {
            /// Makes one of a plain value. It fails if the schema does not accept that.
            pub fn new(value: $source) -> Result<Self, rt::Error> {
                _rt::PlainScalar::read_as(value)
            }
        }

        impl PartialEq<$plain> for $type {
            #[inline]
            fn eq(&self, other: &$plain) -> bool {
                self.0 == *other
            }
        }

        _rt::parsed!($type, _rt::parse_scalar);
    };
}

/// Comparison with plain strings.
#[doc(hidden)]
#[macro_export]
macro_rules! __compares_with {
    ($type:ty; $($text:ty),*) => {$(
        impl PartialEq<$text> for $type {
            #[inline]
            fn eq(&self, other: &$text) -> bool {
                self[..] == other[..]
            }
        }
    )*};
}

/// Lets a map be searched by `&str`, for strings that are ordered as their text is.
#[doc(hidden)]
#[macro_export]
macro_rules! __borrows_str {
    ($($type:ty),*) => {$(
        impl ::core::borrow::Borrow<str> for $type {
            #[inline]
            fn borrow(&self) -> &str {
                self
            }
        }
    )*};
}
