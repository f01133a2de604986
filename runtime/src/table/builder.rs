//! The builder of a struct.

/// `[a b]` is a setter's own name, if it has one, and then its field's. The first is used: `macro_rules!` has no defaults.
#[doc(hidden)]
#[macro_export]
macro_rules! __builder {
    ($type:path; $($unused:tt)*) => {};
    (
        $type:path, $builder:ident;
        fields { $($(#[$attribute:meta])? [$setter:ident $($unused:ident)?] $field:ident: $kind:ident($key:expr) $ty:ty,)* }
        maps { $([$adder:ident $($also_unused:ident)?] $map:ident: $element:ty,)* }
        $(cases $cases:ident {
            $($method:ident => $($variant:ident)::+($payload:ty) $(in $payload_key:literal)?,)*
        })?
        presets { $($presets:tt)* }
        $(tags { $($tags:tt)* })?
    ) => {
        #[doc = ::core::concat!("Builds [`", ::core::stringify!($type), "`] from plain values.")]
        /// Errors wait until [`build`](Self::build).
        #[derive(Debug, Clone, Default)]
        #[must_use]
        pub struct $builder {
            $($field: $crate::__impl::Field<$ty>,)*
            $($map: $crate::__impl::Extra<$element>,)*
        }

        impl $builder {
            $($(#[$attribute])? pub fn $setter<M>(mut self, value: impl $crate::__impl::row::$kind::Accepts<$ty, M>) -> Self {
                $crate::__impl::row::$kind::set(&mut self.$field, value);
                self
            })*

            $($(
                /// Sets the enum of cases to the variant that this method is named after.
                pub fn $method<M>(mut self, value: impl $crate::IntoField<$payload, M>) -> Self {
                    let value = value.into_field();
                    $(let value = $crate::__impl::within($payload_key, value);)?
                    self.$cases.set_result(value.map(|value| $($variant)::+(value.into()).into()));
                    self
                }
            )*)?

            $(
                /// Adds a member to the map of this name.
                pub fn $adder<M>(mut self, name: impl Into<String>, value: impl $crate::IntoField<$element, M>) -> Self {
                    self.$map.insert(name, value);
                    self
                }
            )*

            /// Checks everything, and names the first bad or missing value by its pointer.
            #[inline]
            pub fn build(self) -> Result<$type, $crate::Error> {
                // A `path` fragment cannot start a struct literal.
                type __Built = $type;
                $crate::__impl::check_deep(__Built {
                    $($field: $crate::__try!($crate::__impl::row::$kind::build(self.$field, $key)),)*
                    $($map: self.$map.finish()?,)*
                })
            }
        }

        impl From<$type> for $builder {
            #[inline]
            fn from(value: $type) -> Self {
                Self { $($field: value.$field.into(),)* $($map: value.$map.into(),)* }
            }
        }

        $crate::__buildable!($type, $builder, [$($($tags)*)?], $($presets)*);
    };
}

/// Ties a struct to its builder. The members listed are those that a narrower form of the struct fills in, after
/// the tags of discriminators in brackets.
#[doc(hidden)]
#[macro_export]
macro_rules! __buildable {
    ($type:path, $builder:ident, [$($tag:ident = $usual:expr,)*] $(, $key:literal => $field:ident)* $(,)?) => {
        impl $type {
            /// A builder with nothing set, but for the tag that a discriminator knows this by.
            #[inline]
            pub fn builder() -> $builder {
                let _builder: $builder = ::core::default::Default::default();
                $(let mut _builder = _builder;
                _builder.$tag.preset(&$usual);)*
                _builder
            }

            /// A builder with everything set, for changing some of it.
            #[inline]
            pub fn into_builder(self) -> $builder {
                self.into()
            }
        }

        impl $crate::__impl::Buildable for $type {
            type Builder = $builder;
        }

        impl $crate::__impl::Builder<$type> for $builder {
            #[inline]
            fn finish(self) -> ::core::result::Result<$type, $crate::Error> {
                self.build()
            }

            #[inline]
            fn preset(&mut self, _name: &str, _value: &$crate::__impl::Literal) {
                $(if _name == $key {
                    self.$field.preset(_value);
                })*
            }
        }
    };
}
