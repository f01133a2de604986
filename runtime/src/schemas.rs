//! The table of each generated type's own schema. It is empty unless the `schemars` feature is on.

/// In the table's JSON, an object with just this member stands for the entry that it names.
pub const REFERENCE: &str = "$exactify:entry";

/// An entry of a table, if there is one.
pub type SchemaKey = Option<(&'static Schemas, &'static str)>;

/// How a generated type is referred to in a schema.
#[cfg(feature = "schemars")]
type Refer = fn(&mut schemars::SchemaGenerator) -> schemars::Schema;

/// The schemas of one generated file, as JSON text by name.
pub struct Schemas {
    /// The module's path, which tells types of one name apart.
    #[cfg(feature = "schemars")]
    pub module: &'static str,
    /// An entry with no type of its own is a part that several others share, or the schema of an alias.
    #[cfg(feature = "schemars")]
    pub entries: &'static [(&'static str, &'static str, Option<Refer>)],
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_schemas {
    ($table:ident; $($unused:tt)*) => {
        static $table: $crate::__private::v1::Schemas = $crate::__private::v1::Schemas {};
    };
}

#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_schemas {
    ($table:ident; types { $($first:ident $(:: $second:ident)? = $schema:literal,)* } parts { $($key:literal = $part:literal,)* }) => {
        static $table: $crate::__private::v1::Schemas = $crate::__private::v1::Schemas {
            module: ::core::module_path!(),
            entries: &[
                $((
                    ::core::concat!(::core::stringify!($first) $(, "::", ::core::stringify!($second))?),
                    $schema,
                    ::core::option::Option::Some($crate::__private::v1::schemars::SchemaGenerator::subschema_for::<$first $(:: $second)?>),
                ),)*
                $(($key, $part, ::core::option::Option::None),)*
            ],
        };

        $(const _: () = {
            use $crate::__private::v1::schemars;

            const KEY: &str = ::core::concat!(::core::stringify!($first) $(, "::", ::core::stringify!($second))?);

            impl schemars::JsonSchema for $first $(:: $second)? {
                fn schema_name() -> ::std::borrow::Cow<'static, str> {
                    KEY.rsplit("::").next().unwrap_or(KEY).into()
                }

                fn schema_id() -> ::std::borrow::Cow<'static, str> {
                    ::std::format!("{}::{KEY}", $table.module).into()
                }

                fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    $table.schema(KEY, generator)
                }
            }
        };)*
    };
}
