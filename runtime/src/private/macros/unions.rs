//! Enums of alternatives.

/// A union with its descriptor. The variants that hold a value follow, and then the others, each with its index.
#[doc(hidden)]
#[macro_export]
macro_rules! __union {
    ($type:ty = $union:expr; $($holder:ident = $index:literal),*; $($unit:ident = $unit_index:literal),*) => {
        impl _rt::Alternatives for $type {
            const UNION: _rt::Union = $union;

            #[inline]
            fn read_variant(index: usize, _input: _rt::Input<'_>, _cx: &mut _rt::Context) -> _rt::Result<Self> {
                match index {
                    $($index => _rt::wrap(_input, _cx, Self::$holder),)*
                    $($unit_index => Ok(Self::$unit),)*
                    _ => Err(_rt::no_branch()),
                }
            }

            #[inline]
            fn variant(&self) -> (usize, Option<&dyn _rt::Data>) {
                match self {
                    $(Self::$holder(value) => ($index, Some(value)),)*
                    $(Self::$unit => ($unit_index, None),)*
                }
            }
        }

        _rt::declared!($type, _rt::AsUnion);
    };
}

/// `is_*` and `as_*`: for the variants that lend what they hold, those that copy it, and those that hold nothing.
#[doc(hidden)]
#[macro_export]
macro_rules! __methods {
    (
        $type:ty;
        $($lender:ident: $is_lender:ident $lend:ident -> $lent:ty),*;
        $($copier:ident: $is_copier:ident $copy:ident -> $copied:ty),*;
        $($unit:ident: $is_unit:ident),*
    ) => {
        impl $type {
            $(_rt::is_variant!($lender, $is_lender); _rt::as_variant!($lender, $lend, $lent, value => value);)*
            $(_rt::is_variant!($copier, $is_copier); _rt::as_variant!($copier, $copy, $copied, value => *value);)*
            $(_rt::is_variant!($unit, $is_unit);)*
        }
    };
}

/// The method that asks an enum whether it is one variant.
#[doc(hidden)]
#[macro_export]
macro_rules! __is_variant {
    ($variant:ident, $method:ident) => {
        #[doc = ::core::concat!("Whether this is [`Self::", ::core::stringify!($variant), "`].")]
        #[inline]
        pub const fn $method(&self) -> bool {
            ::core::matches!(self, Self::$variant { .. })
        }
    };
}

/// The one that gives what the variant holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __as_variant {
    ($variant:ident, $method:ident, $type:ty, $held:ident => $given:expr) => {
        #[doc = ::core::concat!("What [`Self::", ::core::stringify!($variant), "`] holds, if this is that variant.")]
        #[inline]
        pub fn $method(&self) -> Option<$type> {
            match self {
                Self::$variant($held) => Some($given),
                _ => None,
            }
        }
    };
}
