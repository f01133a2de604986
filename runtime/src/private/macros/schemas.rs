//! The table of a file's schemas, and `JsonSchema` for its types.

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __schemas {
    ($($unused:tt)*) => {
        static SCHEMAS: _rt::Schemas = _rt::Schemas;
    };
}

/// It takes four lists: the embedded schemas by the start of their addresses, the entries of the types, those of shared
/// subschemas, and JSON for the addresses whose subschema does not mean the same in 2020-12.
#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __schemas {
    (
        $($file:literal = $text:path),*;
        $($type:path = $entry:literal),*;
        $($shared:literal = $shared_entry:literal),*;
        $($address:literal = $rewritten:literal),*
    ) => {
        static SCHEMAS: _rt::Schemas = _rt::Schemas::new(
            ::core::module_path!(),
            &[$(($file, $text)),*],
            &[$((::core::stringify!($type), $entry, _rt::schemars::SchemaGenerator::subschema_for::<$type>)),*],
            &[$(($shared, $shared_entry)),*],
            &[$(($address, $rewritten)),*],
        );

        $(impl _rt::schemars::JsonSchema for $type {
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                _rt::last_name(::core::stringify!($type)).into()
            }

            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                ::core::concat!(::core::module_path!(), "::", ::core::stringify!($type)).into()
            }

            fn json_schema(generator: &mut _rt::schemars::SchemaGenerator) -> _rt::schemars::Schema {
                SCHEMAS.schema($entry, generator)
            }
        })*
    };
}
