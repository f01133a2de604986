//! The methods of [`Json`](crate::prelude::Json), as inherent ones.

/// ```text
/// Order, Sku, order::Line,
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __methods {
    ($($type:ty),* $(,)?) => {$(
        impl $type {
            /// Reads a JSON value, or a reference to one. It fails if the schema does not accept that.
            pub fn from_value(value: impl ::core::borrow::Borrow<$crate::Value>) -> ::core::result::Result<Self, $crate::Error> {
                <Self as $crate::prelude::Json>::from_value(value)
            }

            /// Writes a JSON value. It fails as [`to_json`](Self::to_json) does.
            #[inline]
            pub fn to_value(&self) -> ::core::result::Result<$crate::Value, $crate::Error> {
                <Self as $crate::prelude::Json>::to_value(self)
            }

            /// Writes indented JSON. It fails as [`to_json`](Self::to_json) does.
            #[inline]
            pub fn to_json_pretty(&self) -> ::core::result::Result<::std::string::String, $crate::Error> {
                <Self as $crate::prelude::Json>::to_json_pretty(self)
            }

            /// The faults of a JSON document in its order, each with its pointer and line, up to the runtime's
            /// `MAX_ERRORS`. There are none if and only if [`from_json`](Self::from_json) reads it.
            pub fn errors(json: impl ::core::convert::AsRef<[u8]>) -> ::std::vec::Vec<$crate::Error> {
                <Self as $crate::prelude::Json>::errors(json)
            }
        }
    )*};
}
