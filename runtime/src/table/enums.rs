//! Enums whose variants are values.

/// ```text
/// Mode;
/// Eco = "eco",
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __string_enum {
    ($type:path; $($variant:ident = $text:literal,)+) => {
        impl $crate::__impl::StringEnum for $type {
            const VARIANTS: &'static [(Self, &'static str)] = &[$((Self::$variant, $text)),+];

            #[inline]
            fn names() -> &'static $crate::__impl::Names {
                static NAMES: $crate::__impl::Names = $crate::__impl::Names::new();
                &NAMES
            }
        }

        impl $type {
            /// The string as a document spells it.
            #[inline]
            pub const fn as_str(self) -> &'static str {
                <Self as $crate::__impl::StringEnum>::VARIANTS[self as usize].1
            }

            /// Every variant, in the schema's order.
            #[inline]
            pub fn all() -> impl ::core::iter::ExactSizeIterator<Item = Self> {
                <Self as $crate::__impl::StringEnum>::VARIANTS.iter().map(|variant| variant.0)
            }
        }

        impl ::core::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl $crate::__impl::Textual for $type {}

        $crate::__parsed!([] $type);
        $crate::__exact! {
            $type;
            surface $crate::__impl::Surface::text($crate::__impl::Strings::Indexed($crate::__impl::index_of::<Self>)),
            fn read(input) {
                $crate::__impl::read_string_enum(input)
            }
            fn view(self) {
                $crate::__impl::View::Str(self.as_str())
            }
        }
    };
}

/// ```text
/// Level;
/// V1 = Int(1),
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __value_enum {
    ($type:path; $($variant:ident = $value:expr,)+) => {
        impl $crate::__impl::ValueEnum for $type {
            const VARIANTS: &'static [(Self, $crate::__impl::Literal)] = &[$((Self::$variant, $value)),+];
        }

        impl $crate::__impl::Textual for $type {}
        impl $crate::__impl::Numeric for $type {}
        impl $crate::__impl::Boolean for $type {}

        $crate::__exact! {
            $type;
            fn read(input) {
                $crate::__impl::read_value_enum(input)
            }
            fn view(self) {
                $crate::__impl::Data::view(&<Self as $crate::__impl::ValueEnum>::VARIANTS[*self as usize].1)
            }
        }
    };
}
