//! What every generated type has, whatever its kind.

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
                $crate::__impl::from_json(json.as_ref())
            }

            /// Writes compact JSON on one line.
            ///
            /// # Errors
            ///
            /// If an edit to a public field has left a value that the schema does not accept.
            #[inline]
            pub fn to_json(&self) -> ::core::result::Result<::std::string::String, $crate::Error> {
                $crate::__impl::to_json(self)
            }
        }

        impl<'de, $($generics)*> $crate::__impl::serde::Deserialize<'de> for $type {
            fn deserialize<D>(deserializer: D) -> ::core::result::Result<Self, D::Error>
            where
                D: $crate::__impl::serde::Deserializer<'de>,
            {
                $crate::__impl::deserialize(deserializer)
            }
        }

        impl<$($generics)*> $crate::__impl::serde::Serialize for $type {
            fn serialize<S>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error>
            where
                S: $crate::__impl::serde::Serializer,
            {
                $crate::__impl::serialize(self, serializer)
            }
        }
    };
}

/// The same for a generated type, with `validate`.
#[doc(hidden)]
#[macro_export]
macro_rules! __document {
    ($type:path) => {
        $crate::__serde!([] $type);

        impl $type {
            /// Checks the rules that edits to public fields can break. Serializing checks them too.
            ///
            /// # Errors
            ///
            /// At the first value that the schema does not accept.
            #[inline]
            pub fn validate(&self) -> ::core::result::Result<(), $crate::Error> {
                $crate::__impl::validate(self)
            }
        }

        impl $crate::__impl::Whole for $type {}
    };
}

/// All of the above, for a type that is read, viewed and checked by these bodies. In place of `read`, a `reader`
/// gives the trait's items as they are.
#[doc(hidden)]
#[macro_export]
macro_rules! __exact {
    (
        $type:path;
        $(surface $surface:expr,)?
        $(outline $outline:expr,)?
        $(fn read($input:ident) $read:block)?
        $(reader { $($reader:tt)* })?
        fn view($viewed:ident) $view:block
        $(fn check($checked:ident) $check:block)?
        $(fn is_secret($asked:ident) $is_secret:block)?
    ) => {
        $crate::__document!($type);

        impl $crate::Exact for $type {
            const SECRET_KEYS: &'static [&'static str] = SECRET_KEYS;
            $(const SURFACE: $crate::__impl::Surface = $surface;)?
            $(const OUTLINE: $crate::__impl::Outline = $outline;)?

            $(#[inline]
            fn read($input: $crate::__impl::Input<'_>) -> ::core::result::Result<Self, $crate::Error> $read)?
            $($($reader)*)?
        }

        impl $crate::__impl::Data for $type {
            #[inline]
            fn view(&$viewed) -> $crate::__impl::View<'_> $view

            $(#[inline]
            fn check(&$checked) -> ::core::result::Result<(), $crate::Error> $check)?

            $(#[inline]
            fn is_secret(&$asked) -> bool $is_secret)?

            #[inline]
            fn is(&self, ty: ::core::any::TypeId) -> bool {
                ty == ::core::any::TypeId::of::<Self>()
            }
        }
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
                $crate::Exact::read($crate::__impl::Input::Str(text))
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

/// `Display`, for a type whose values are scalars.
#[doc(hidden)]
#[macro_export]
macro_rules! __display {
    ($type:path) => {
        impl ::core::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__impl::display_scalar(self, f)
            }
        }
    };
}

/// `?` on a `Result`, or after `flow` on a `Flow`, for code that is compiled for each row or each type. The operator
/// goes through two traits, which makes it dearer to compile.
#[doc(hidden)]
#[macro_export]
macro_rules! __try {
    (flow $flow:expr) => {
        if let $crate::__impl::Flow::Break(()) = $flow {
            return $crate::__impl::Flow::Break(());
        }
    };
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}
