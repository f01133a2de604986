//! The implementations that are the same for every generated type of a kind.
//!
//! They are `#[inline]` so that only those that a program uses are compiled.

/// `Serialize`, `Deserialize` and `from_json`, for generated types and this crate's own.
#[doc(hidden)]
#[macro_export]
macro_rules! __serde {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $type {
            /// Reads a JSON document from a string or from UTF-8 bytes.
            ///
            /// # Errors
            ///
            /// If the text is not JSON or the schema does not accept it. The error has the pointer, rule, value,
            /// line and column.
            pub fn from_json(json: impl ::core::convert::AsRef<[u8]>) -> ::core::result::Result<Self, $crate::Error> {
                $crate::__private::v1::from_json(json.as_ref())
            }

            /// Writes compact JSON on one line.
            ///
            /// # Errors
            ///
            /// If an edit to a public field has left a value that the schema does not accept.
            #[inline]
            pub fn to_json(&self) -> ::core::result::Result<::std::string::String, $crate::Error> {
                $crate::__private::v1::to_json(self)
            }
        }

        impl<'de, $($generics)*> $crate::__private::v1::serde::Deserialize<'de> for $type {
            fn deserialize<D>(deserializer: D) -> ::core::result::Result<Self, D::Error>
            where
                D: $crate::__private::v1::serde::Deserializer<'de>,
            {
                $crate::__private::v1::deserialize(deserializer)
            }
        }

        impl<$($generics)*> $crate::__private::v1::serde::Serialize for $type {
            fn serialize<S>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error>
            where
                S: $crate::__private::v1::serde::Serializer,
            {
                $crate::__private::v1::serialize(self, serializer)
            }
        }
    };
}

/// What every generated type has.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_document {
    ($type:ident) => {
        $crate::__serde!([] $type);

        impl $type {
            /// Checks the rules that edits to public fields can break. Serializing checks them too.
            ///
            /// # Errors
            ///
            /// At the first value that the schema does not accept.
            #[inline]
            pub fn validate(&self) -> ::core::result::Result<(), $crate::Error> {
                $crate::__private::v1::validate(self)
            }
        }

        impl $crate::__private::v1::Whole for $type {}
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __exact {
    ($type:ident, |$input:ident| $read:expr, |$this:ident| $view:expr, $check:expr) => {
        $crate::__v1_document!($type);

        const _: () = {
            use $crate::__private::v1;

            impl $crate::Exact for $type {
                #[inline]
                fn read($input: v1::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    $read
                }
            }

            impl v1::Data for $type {
                #[inline]
                fn view(&self) -> v1::View<'_> {
                    let $this = self;
                    $view
                }

                #[inline]
                fn check(&self) -> ::core::result::Result<(), $crate::Error> {
                    let $this = self;
                    let _ = $this;
                    $check
                }
            }
        };
    };
}

/// A struct that implements `Record`.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_record {
    ($type:ident) => {
        $crate::__exact!(
            $type,
            |input| v1::Record::read(input.object()?),
            |this| v1::View::Object(this),
            v1::Record::check(this)
        );
    };
}

/// A struct that implements `Tuple`.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_tuple {
    ($type:ident) => {
        $crate::__exact!(
            $type,
            |input| v1::Tuple::read(input.array()?),
            |this| v1::View::Array(this),
            v1::Tuple::check(this)
        );
    };
}

/// An enum that implements `Cases`. On its own it is an object of just its members.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_cases {
    ($type:ident) => {
        $crate::__exact!(
            $type,
            |input| v1::Cases::read(input.object()?, &mut |map| map.refuse()),
            |this| v1::View::Object(this),
            Ok(())
        );
    };
}

/// An enum that implements `Choices`.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_choices {
    ($type:ident) => {
        $crate::__exact!(
            $type,
            |input| v1::read_choice(input),
            |this| v1::Data::view(&<Self as v1::Choices>::CHOICES[*this as usize].1),
            Ok(())
        );

        impl $crate::__private::v1::Textual for $type {}
        impl $crate::__private::v1::Numeric for $type {}
        impl $crate::__private::v1::Boolean for $type {}
    };
}

/// An enum that implements `Words`.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_words {
    ($type:ident) => {
        $crate::__exact!($type, |input| v1::read_word(input), |this| v1::View::Str(this.as_str()), Ok(()));

        impl $crate::__private::v1::Textual for $type {}

        impl $type {
            /// The string as a document spells it.
            #[inline]
            pub const fn as_str(self) -> &'static str {
                <Self as $crate::__private::v1::Words>::WORDS[self as usize].1
            }

            /// Every variant, in the schema's order.
            #[inline]
            pub fn all() -> impl ::core::iter::ExactSizeIterator<Item = Self> {
                <Self as $crate::__private::v1::Words>::WORDS.iter().map(|word| word.0)
            }
        }

        impl ::core::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        $crate::__parsed!([] $type);
    };
}

/// `FromStr` and `TryFrom<&str>`.
#[doc(hidden)]
#[macro_export]
macro_rules! __parsed {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> ::core::str::FromStr for $type {
            type Err = $crate::Error;

            #[inline]
            fn from_str(text: &str) -> ::core::result::Result<Self, $crate::Error> {
                $crate::Exact::read($crate::__private::v1::Input::Str(text))
            }
        }

        impl<$($generics)*> ::core::convert::TryFrom<&str> for $type {
            type Error = $crate::Error;

            #[inline]
            fn try_from(text: &str) -> ::core::result::Result<Self, $crate::Error> {
                text.parse()
            }
        }
    };
}

/// Ties a struct to its builder. The members listed are those that a narrower form of the struct fills in.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_builder {
    ($type:ident, $builder:ident $(, $key:literal => $field:ident)*) => {
        impl $type {
            /// A builder with nothing set.
            #[inline]
            pub fn builder() -> $builder {
                ::core::default::Default::default()
            }

            /// A builder with everything set, for changing some of it.
            #[inline]
            pub fn into_builder(self) -> $builder {
                self.into()
            }
        }

        impl $crate::__private::v1::Buildable for $type {
            type Builder = $builder;
        }

        impl $crate::__private::v1::Builder<$type> for $builder {
            #[inline]
            fn finish(self) -> ::core::result::Result<$type, $crate::Error> {
                self.build()
            }

            #[inline]
            fn preset(&mut self, _name: &str, _value: &$crate::__private::v1::Literal) {
                $(if _name == $key {
                    self.$field.preset(_value);
                })*
            }
        }
    };
}

/// A struct around one public value.
#[doc(hidden)]
#[macro_export]
macro_rules! __v1_newtype {
    ($type:ident, $inner:ty) => {
        $crate::__exact!(
            $type,
            |input| input.read().map(Self),
            |this| v1::Data::view(&this.0),
            v1::Data::check(&this.0)
        );

        impl ::core::ops::Deref for $type {
            type Target = $inner;

            #[inline]
            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl ::core::ops::DerefMut for $type {
            #[inline]
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }

        impl ::core::convert::From<$inner> for $type {
            #[inline]
            fn from(value: $inner) -> Self {
                Self(value)
            }
        }
    };
}

/// Stops the build of a module that needs a feature which is off.
#[doc(hidden)]
#[macro_export]
macro_rules! __missing_feature {
    ($feature:literal) => {
        ::core::compile_error!(::core::concat!(
            "this generated module needs the `",
            $feature,
            "` feature of exactify-runtime: ",
            "run `cargo add exactify-runtime --features ",
            $feature,
            "`"
        ));
    };
}

/// Expands to nothing, for a feature that is on.
#[doc(hidden)]
#[macro_export]
macro_rules! __present_feature {
    ($feature:literal) => {};
}
