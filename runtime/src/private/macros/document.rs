//! What every generated struct and enum has.

/// Gives a type the `$driver` of its kind, `Eq`, serde's traits, and the methods that read and write a document.
///
/// `_secret_keys` is the module's own macro. It is mostly empty, and then costs less to compile than a constant.
#[doc(hidden)]
#[macro_export]
macro_rules! __declared {
    ($type:ty, $driver:ty) => {
        impl _rt::Declared for $type {
            type Driver = $driver;

            _secret_keys!();
        }

        // The derive would add a function to each type, for which even a dev build makes machine code.
        impl Eq for $type {}

        impl $type {
            /// Reads a JSON string or UTF-8 bytes. An error has the pointer, rule, value, line and column.
            pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, rt::Error> {
                _rt::read_json(json)
            }

            /// Reads a JSON value, or a reference to one. It fails if the schema does not accept that.
            pub fn from_value(value: impl ::core::borrow::Borrow<rt::Value>) -> Result<Self, rt::Error> {
                _rt::Json::from_value(value)
            }

            /// The faults of a JSON document, up to `MAX_ERRORS`. There are none if and only if the schema accepts it.
            pub fn errors(json: impl AsRef<[u8]>) -> Vec<rt::Error> {
                <Self as _rt::Json>::errors(json)
            }

            /// Writes compact JSON on one line. It fails as `validate` does.
            #[inline]
            pub fn to_json(&self) -> Result<String, rt::Error> {
                _rt::to_json(self)
            }

            /// Writes indented JSON. It fails as `validate` does.
            #[inline]
            pub fn to_json_pretty(&self) -> Result<String, rt::Error> {
                _rt::Json::to_json_pretty(self)
            }

            /// Writes a JSON value. It fails as `validate` does.
            #[inline]
            pub fn to_value(&self) -> Result<rt::Value, rt::Error> {
                _rt::Json::to_value(self)
            }

            /// Fails if an edit to a public field has left a value that the schema does not accept.
            #[inline]
            pub fn validate(&self) -> Result<(), rt::Error> {
                _rt::expect_valid(self)
            }
        }

        impl<'de> _rt::Deserialize<'de> for $type {
            fn deserialize<D: _rt::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                _rt::deserialize(deserializer)
            }
        }

        impl _rt::Serialize for $type {
            fn serialize<S: _rt::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                _rt::serialize(self, serializer)
            }
        }
    };
}

/// `Display`, for types whose values are scalars.
#[doc(hidden)]
#[macro_export]
macro_rules! __displays {
    ($($type:ty),*) => {$(
        impl ::core::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut _rt::Formatter<'_>) -> ::core::fmt::Result {
                _rt::display_scalar(self, f)
            }
        }
    )*};
}
