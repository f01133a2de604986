//! A builder, and a macro for each kind of setter. A setter is given its docs, its name, its type and its field's number.

/// The builder of `$type`, with these setters.
#[doc(hidden)]
#[macro_export]
macro_rules! __builder {
    ($builder:ident => $type:ty; $($setters:tt)*) => {
        #[doc = ::core::concat!("Builds [`", ::core::stringify!($type), "`] from plain values. Errors wait until `build`.")]
        #[must_use]
        pub struct $builder(_rt::Builder<$type>);

        impl $builder {
            $($setters)*

            /// Checks everything, and names the first bad or missing value by its pointer.
            #[inline]
            pub fn build(self) -> Result<$type, rt::Error> {
                _rt::build(self)
            }
        }

        impl $type {
            /// A builder with nothing set, but for the tag that a discriminator knows this by.
            #[inline]
            pub fn builder() -> $builder {
                $builder(_rt::new_builder())
            }

            /// A builder with everything set, for changing some of it.
            #[inline]
            pub fn into_builder(self) -> $builder {
                $builder(_rt::into_builder(self))
            }
        }

        impl _rt::StructBuilder for $builder {
            type Built = $type;

            #[inline]
            fn inner(&mut self) -> &mut _rt::Builder<$type> {
                &mut self.0
            }
        }
    };
}

/// Sets a required field.
#[doc(hidden)]
#[macro_export]
macro_rules! __required {
    ($(#[$attribute:meta])* $name:ident: $type:ty = $field:literal) => {
        $(#[$attribute])*
        pub fn $name<M>(self, value: impl rt::IntoField<$type, M>) -> Self {
            _rt::set(self, $field, value)
        }
    };
}

/// Sets an optional one.
#[doc(hidden)]
#[macro_export]
macro_rules! __optional {
    ($(#[$attribute:meta])* $name:ident: $type:ty = $field:literal) => {
        $(#[$attribute])*
        pub fn $name<M>(self, value: impl rt::IntoOptionalField<$type, M>) -> Self {
            _rt::set_optional(self, $field, value)
        }
    };
}

/// Sets a required one that may be null.
#[doc(hidden)]
#[macro_export]
macro_rules! __nullable {
    ($(#[$attribute:meta])* $name:ident: $type:ty = $field:literal) => {
        $(#[$attribute])*
        pub fn $name<M>(self, value: impl rt::IntoOptionalField<$type, M>) -> Self {
            _rt::set_nullable(self, $field, value)
        }
    };
}

/// Sets an enum of cases, which is a field of the type `$held`, to one variant.
#[doc(hidden)]
#[macro_export]
macro_rules! __variant {
    ($(#[$attribute:meta])* $name:ident: $type:ty = $field:literal, $held:ty, $variant:path, $key:expr) => {
        $(#[$attribute])*
        pub fn $name<M>(self, value: impl rt::IntoField<$type, M>) -> Self {
            _rt::set_case::<$held, _, _, _, _, _>(self, $field, $key, value, $variant)
        }
    };
}

/// Adds a member to the map with the number `$map`.
#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    ($name:ident: $type:ty = $map:literal) => {
        /// Adds a member to the map of this name.
        pub fn $name<M>(self, name: impl Into<String>, value: impl rt::IntoField<$type, M>) -> Self {
            _rt::add_member(self, $map, name, value)
        }
    };
}

/// Sets the items of a tuple after its fields.
#[doc(hidden)]
#[macro_export]
macro_rules! __rest {
    ($name:ident: $type:ty) => {
        /// The items after the fields.
        pub fn $name<M>(self, value: impl rt::IntoField<$type, M>) -> Self {
            _rt::set_rest(self, value)
        }
    };
}
