//! The types that generated fields are made of.

/// The standard traits of a wrapper, from its first field alone: a derive would ask them of the markers too.
macro_rules! like_inner {
    ([$($generics:tt)*] $type:ty, $inner:ty) => {
        like_inner!(plain [$($generics)*] $type, $inner);

        impl<$($generics)*> std::fmt::Debug for $type where $inner: std::fmt::Debug {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }

        #[allow(clippy::non_canonical_partial_ord_impl)]
        impl<$($generics)*> PartialOrd for $type where $inner: PartialOrd {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                self.0.partial_cmp(&other.0)
            }
        }

        impl<$($generics)*> Ord for $type where $inner: Ord {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.0.cmp(&other.0)
            }
        }
    };
    (plain [$($generics:tt)*] $type:ty, $inner:ty) => {
        #[allow(clippy::non_canonical_clone_impl)]
        impl<$($generics)*> Clone for $type where $inner: Clone {
            fn clone(&self) -> Self {
                Self(self.0.clone(), Default::default())
            }
        }

        impl<$($generics)*> PartialEq for $type where $inner: PartialEq {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<$($generics)*> Eq for $type where $inner: Eq {}

        impl<$($generics)*> std::hash::Hash for $type where $inner: std::hash::Hash {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }
    };
}

/// `Serialize`, `Deserialize`, `from_json` and `to_json`.
macro_rules! with_serde {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $type {
            /// Reads a JSON document from a string or from UTF-8 bytes.
            ///
            /// # Errors
            ///
            /// If the text is not JSON or the type does not accept it. The error has the pointer, rule, value,
            /// line and column.
            pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Error> {
                crate::read::text::from_json(json.as_ref())
            }

            /// Writes compact JSON on one line.
            ///
            /// # Errors
            ///
            /// If an edit to a public field has left a value that the schema does not accept.
            #[inline]
            pub fn to_json(&self) -> Result<String, Error> {
                crate::write::text::to_json(self)
            }
        }

        impl<'de, $($generics)*> serde_core::Deserialize<'de> for $type {
            fn deserialize<D: serde_core::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                crate::read::stream::deserialize(deserializer)
            }
        }

        impl<$($generics)*> serde_core::Serialize for $type {
            fn serialize<S: serde_core::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                crate::write::serde::serialize(self, serializer)
            }
        }
    };
}

mod arithmetic;
#[cfg(feature = "http")]
pub(crate) mod binary;
pub(crate) mod checked;
mod clock;
pub(crate) mod custom;
pub(crate) mod expected;
mod formatted;
pub(crate) mod integer;
mod item_index;
pub(crate) mod list;
pub(crate) mod loose;
pub(crate) mod nullable;
pub(crate) mod number;
#[cfg(feature = "indexmap")]
pub(crate) mod ordered_map;
mod plain;
pub(crate) mod text;
pub(crate) mod unfit;

/// A type parameter that owns nothing.
type Marker<T> = std::marker::PhantomData<fn() -> T>;
