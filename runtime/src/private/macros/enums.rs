//! Enums whose variants are values.

/// An enum of strings.
#[doc(hidden)]
#[macro_export]
macro_rules! __strings {
    ($type:ty; $($variant:ident = $text:literal),*) => {
        impl $type {
            /// The string as a document spells it.
            #[inline]
            pub const fn as_str(self) -> &'static str {
                <Self as _rt::Listing>::VALUES[self as usize]
            }

            /// Every variant, in the schema's order.
            #[inline]
            pub fn all() -> _rt::Variants<Self> {
                _rt::variants_of()
            }
        }

        _rt::listing!($type, &'static str; $($variant = $text),*);
        _rt::ordinal!($type);
        _rt::textual!($type);
        _rt::parsed!($type, _rt::PlainScalar::read_as);
        _rt::read_from!($type; &str);
        _rt::displays!($type);
        _rt::declared!($type, _rt::AsStrings);
    };
}

/// An enum of any values.
#[doc(hidden)]
#[macro_export]
macro_rules! __values {
    ($type:ty; $($variant:ident = $value:expr),*) => {
        _rt::listing!($type, _rt::Literal; $($variant = $value),*);
        _rt::ordinal!($type);
        _rt::textual!($type);
        _rt::numeric!($type);
        _rt::boolean!($type);
        _rt::declared!($type, _rt::AsValues);
    };
}

/// An enum of strings that has a variant for the others. It needs `other_variant!` too.
#[doc(hidden)]
#[macro_export]
macro_rules! __open_strings {
    ($type:ty; $($variant:ident = $text:literal),*) => {
        impl $type {
            /// The string as a document spells it.
            #[inline]
            pub fn as_str(&self) -> &str {
                _rt::text_of(self)
            }
        }

        _rt::listing!($type, &'static str; $($variant = $text),*);
        _rt::textual!($type);
        _rt::parsed!($type, _rt::PlainScalar::read_as);
    };
}

/// The same for integers.
#[doc(hidden)]
#[macro_export]
macro_rules! __open_integers {
    ($type:ty; $($variant:ident = $value:expr),*) => {
        impl $type {
            /// The integer.
            #[inline]
            pub fn get(&self) -> i128 {
                _rt::integer_of(self)
            }
        }

        _rt::listing!($type, _rt::Literal; $($variant = $value),*);
        _rt::numeric!($type);
        _rt::parsed!($type, _rt::parse_scalar);
    };
}

/// The variant of an open enum that is for other values, and then the listed ones with their places.
#[doc(hidden)]
#[macro_export]
macro_rules! __other_variant {
    ($type:ty as $driver:ident, $other:ident($held:ty); $($variant:ident = $place:literal),*) => {
        impl _rt::OpenEnum for $type {
            type Other = $held;

            #[inline]
            fn other(value: $held) -> Self {
                Self::$other(value)
            }

            #[inline]
            fn place(&self) -> Result<usize, &$held> {
                Ok(match self {
                    $(Self::$variant => $place,)*
                    Self::$other(value) => return Err(value),
                })
            }
        }

        _rt::displays!($type);
        _rt::declared!($type, _rt::$driver);
    };
}

/// `Listing`, whose values are of the type `$listed`.
#[doc(hidden)]
#[macro_export]
macro_rules! __listing {
    ($type:ty, $listed:ty; $($variant:ident = $value:expr),*) => {
        impl _rt::Listing for $type {
            type Value = $listed;

            const VARIANTS: &'static [Self] = &[$(Self::$variant),*];
            const VALUES: &'static [$listed] = &[$($value),*];
        }
    };
}

/// `Ordinal`.
#[doc(hidden)]
#[macro_export]
macro_rules! __ordinal {
    ($type:ty) => {
        impl _rt::Ordinal for $type {
            #[inline]
            fn place(self) -> usize {
                self as usize
            }
        }
    };
}

/// The body of `Debug`, for an enum with so many variants that the compiler would run out of memory on a derive.
#[doc(hidden)]
#[macro_export]
macro_rules! __debug_by_index {
    ($f:expr, $place:expr; $($variant:ident),*) => {{
        const NAMES: &[&str] = &[$(::core::stringify!($variant)),*];
        $f.write_str(NAMES[$place])
    }};
}
