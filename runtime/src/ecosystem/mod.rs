//! Other crates' traits and types, each behind the feature of its name.

#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "schemars")]
mod schemars;
#[cfg(feature = "uuid")]
mod uuid;

/// Another crate's type for what the strings of a format stand for.
pub trait FromText: Sized {
    /// # Errors
    ///
    /// If the type has no such value.
    fn from_text(text: &str) -> Result<Self, crate::Error>;
}

/// Conversions both ways between a foreign type and the strings of its formats. The string itself is never respelled.
#[cfg(any(feature = "chrono", feature = "jiff", feature = "uuid"))]
macro_rules! conversions {
    ($($foreign:ty, [$($format:ty),*], $parse:expr, $spell:expr;)*) => {$($(
        impl<const MIN: usize, const MAX: usize, C> TryFrom<&$crate::Text<MIN, MAX, C, $format>> for $foreign {
            type Error = $crate::Error;

            fn try_from(text: &$crate::Text<MIN, MAX, C, $format>) -> Result<Self, $crate::Error> {
                $crate::ecosystem::FromText::from_text(text)
            }
        }

        impl<const MIN: usize, const MAX: usize, C: $crate::Constraint> TryFrom<$foreign> for $crate::Text<MIN, MAX, C, $format> {
            type Error = $crate::Error;

            fn try_from(value: $foreign) -> Result<Self, $crate::Error> {
                Self::new($crate::build::PlainText::plain_text(&value))
            }
        })*

        impl $crate::ecosystem::FromText for $foreign {
            fn from_text(text: &str) -> Result<Self, $crate::Error> {
                let parse: fn(&str) -> Result<Self, _> = $parse;
                parse(text).map_err(|cause| {
                    $crate::value::preview::error_about(&text, $crate::Rule::Custom, format_args!("does not fit {}: {cause}", stringify!($foreign)))
                })
            }
        }

        impl $crate::build::PlainText for $foreign {
            fn plain_text(&self) -> std::borrow::Cow<'_, str> {
                let spell: fn(&Self) -> String = $spell;
                spell(self).into()
            }
        }
    )*};
}

#[cfg(any(feature = "chrono", feature = "jiff", feature = "uuid"))]
use conversions;
