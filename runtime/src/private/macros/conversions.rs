//! Conversions into generated types.

/// Types that a builder may read from a string.
#[doc(hidden)]
#[macro_export]
macro_rules! __textual {
    ($($type:ty),*) => {$(impl _rt::Textual for $type {})*};
}

/// Those that it may read from a number.
#[doc(hidden)]
#[macro_export]
macro_rules! __numeric {
    ($($type:ty),*) => {$(impl _rt::Numeric for $type {})*};
}

/// Those that it may read from a boolean.
#[doc(hidden)]
#[macro_export]
macro_rules! __boolean {
    ($($type:ty),*) => {$(impl _rt::Boolean for $type {})*};
}

/// `FromStr`, by the function `$parse`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parsed {
    ($type:ty, $parse:path) => {
        impl ::core::str::FromStr for $type {
            type Err = rt::Error;

            #[inline]
            fn from_str(text: &str) -> Result<Self, rt::Error> {
                $parse(text)
            }
        }
    };
}

/// `TryFrom` plain values, by reading them.
#[doc(hidden)]
#[macro_export]
macro_rules! __read_from {
    ($type:ty; $($source:ty),*) => {$(
        impl TryFrom<$source> for $type {
            type Error = rt::Error;

            #[inline]
            fn try_from(value: $source) -> Result<Self, rt::Error> {
                _rt::PlainScalar::read_as(value)
            }
        }
    )*};
}

/// `From` plain values, for a newtype that takes them all.
#[doc(hidden)]
#[macro_export]
macro_rules! __made_from {
    ($type:ty; $($source:ty),*) => {$(
        impl From<$source> for $type {
            #[inline]
            fn from(value: $source) -> Self {
                Self(value.into())
            }
        }
    )*};
}

/// The same for an open enum.
#[doc(hidden)]
#[macro_export]
macro_rules! __listed_from {
    ($type:ty; $($source:ty),*) => {$(
        impl From<$source> for $type {
            #[inline]
            fn from(value: $source) -> Self {
                _rt::listed(&value).unwrap_or_else(|| <Self as _rt::OpenEnum>::other(value.into()))
            }
        }
    )*};
}

/// `From` what a variant holds, or from something like it.
#[doc(hidden)]
#[macro_export]
macro_rules! __from_variants {
    ($type:ty; $($variant:ident($source:ty)),*) => {$(
        impl From<$source> for $type {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

/// Lets a builder take for a union what it takes for the struct in a variant, except JSON, which may be any variant.
#[doc(hidden)]
#[macro_export]
macro_rules! __from_structs {
    ($type:ty; $($variant:ident($held:ty)),*) => {$(
        impl<V: rt::IntoField<$held, M> + _rt::Typed<S>, M, S> _rt::FromPlain<V, (_rt::Via<0>, $held, M, S)> for $type {
            fn from_plain(value: V) -> _rt::Result<Self> {
                value.into_field().map(Self::$variant)
            }
        }
    )*};
}

/// Lets a builder take for `$type` whatever it takes for `$held`, which `$wrap` turns into that type.
#[doc(hidden)]
#[macro_export]
macro_rules! __takes_plain {
    ($($type:ty: $wrap:path => $held:ty),*) => {$(
        impl<V, M> _rt::FromPlain<V, (_rt::Via<0>, $held, M)> for $type
        where
            $held: _rt::FromPlain<V, M>,
        {
            fn from_plain(value: V) -> _rt::Result<Self> {
                <$held as _rt::FromPlain<V, M>>::from_plain(value).map($wrap)
            }

            fn is_null(value: &V) -> bool {
                <$held as _rt::FromPlain<V, M>>::is_null(value)
            }
        }
    )*};
}

/// Conversions between a struct and the types of k8s-openapi that it is a copy of. A builder takes those too.
#[doc(hidden)]
#[macro_export]
macro_rules! __core_types {
    ($type:ty; $($core:ty),*) => {$(
        impl TryFrom<&$type> for $core {
            type Error = rt::Error;
            #[inline]
            fn try_from(value: &$type) -> _rt::Result<Self> {
                _rt::to_core_type(value)
            }
        }

        impl TryFrom<$type> for $core {
            type Error = rt::Error;
            #[inline]
            fn try_from(value: $type) -> _rt::Result<Self> {
                _rt::to_core_type(&value)
            }
        }

        impl TryFrom<&$core> for $type {
            type Error = rt::Error;
            #[inline]
            fn try_from(core: &$core) -> _rt::Result<Self> {
                _rt::from_core_type(core)
            }
        }

        impl TryFrom<$core> for $type {
            type Error = rt::Error;
            #[inline]
            fn try_from(core: $core) -> _rt::Result<Self> {
                _rt::from_core_type(&core)
            }
        }

        impl _rt::FromPlain<$core, (_rt::Via<1>, $core)> for $type {
            #[inline]
            fn from_plain(core: $core) -> _rt::Result<Self> {
                _rt::from_core_type(&core)
            }
        }
    )*};
}
