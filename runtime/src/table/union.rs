//! An enum of alternatives.

/// Each row starts with the JSON types that its variant may have. Of the variants that share one, those are
/// tried in turn that their outlines do not rule out.
///
/// ```text
/// Size: Textual + Numeric,                            the plain values that a builder may read it from
///     tag "kind",                                     objects are told apart by this member instead
///     exclusive NUMBER | STRING;                      a value of these types might match two variants, and must not
/// STRING => Auto = Str("auto"),
/// NUMBER => Pixels(value),
/// OBJECT [Str("box")] => Box(value) built_from(Area), with the values of the tag, and a conversion
/// OBJECT => Move { "move": value },                   the value of an object's only member
/// _ if NULL | ARRAY => Other,                         any value of these types
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __union {
    (
        $type:path $(: $marker:ident $(+ $markers:ident)*)? $(, tag $tag:literal)? $(, exclusive $($exclusive:ident)|+)?;
        $(
            $($kinds:ident)|+ $([$($tags:expr),*])? =>
            $variant:ident $(($value:ident))? $({ $key:literal: $member:ident })? $($conversion:ident $payload:tt)?
            $(= $constant:expr)?,
        )*
        $(_ if $($other_kinds:ident)|+ => $other:ident,)?
    ) => {
        $crate::__exact! {
            $type;
            surface $crate::__impl::Surface::of($crate::__kinds!($($($kinds)+)* $($($other_kinds)+)?)),
            outline $crate::__impl::Outline::Union(&[
                $($crate::__candidate!($crate::__kinds!($($kinds)+), $(= $constant)? $($value Self::$variant)? $($key)?),)*
                $($crate::__candidate!($crate::__kinds!($($other_kinds)+), value Self::$other),)?
            ]),
            fn read(input) {
                const DISPATCH: $crate::__impl::Dispatch = $crate::__impl::Dispatch::new(
                    &[
                        $($crate::__impl::Branch { kinds: $crate::__kinds!($($kinds)+), tags: &[$($($tags),*)?] },)*
                        $($crate::__impl::Branch { kinds: $crate::__kinds!($($other_kinds)+), tags: &[] },)?
                    ],
                    &[$($tag)?],
                    $crate::__kinds!($($($exclusive)+)?),
                    <$type as $crate::Exact>::OUTLINE,
                );
                static TABLE: $crate::__impl::BranchTable = $crate::__impl::BranchTable::new();
                $crate::__impl::read_union(input, &DISPATCH, &TABLE, &[
                    $(
                        $(|input| input.constant(&$constant).map(|()| Self::$variant),)?
                        $(|$value| $value.read().map(Self::$variant),)?
                        $(|input| $crate::__impl::read_keyed(input, $key).map(Self::$variant),)?
                    )*
                    $(|input| input.read().map(Self::$other),)?
                ])
            }
            fn view(self) {
                match self {
                    $(
                        $(Self::$variant => $crate::__impl::Data::view(&$constant),)?
                        $(Self::$variant($value) => $crate::__impl::Data::view($value),)?
                        $(Self::$variant($member) => {
                            let _ = $member;
                            $crate::__impl::View::Object(self)
                        },)?
                    )*
                    $(Self::$other(value) => $crate::__impl::Data::view(value),)?
                }
            }
            fn check(self) {
                match self {
                    $($(Self::$variant($value) => $crate::__impl::Data::check($value)?,)?)*
                    $(Self::$other(value) => $crate::__impl::of_kind(value, $crate::__kinds!($($other_kinds)+))?,)?
                    _ => {}
                }
                $(if $crate::__impl::Kinds::of(self).meets($crate::__kinds!($($exclusive)+)) {
                    $crate::__impl::reads_back(self)?;
                })?
                Ok(())
            }
            fn is_secret(self) {
                match self {
                    $($(Self::$variant($value) => $crate::__impl::Data::is_secret($value),)?)*
                    _ => false,
                }
            }
        }

        $(impl $crate::__impl::$marker for $type {} $(impl $crate::__impl::$markers for $type {})*)?
        $($($crate::__conversion!($conversion $type, $variant $payload);)?)*
        $crate::__keyed!($type; $($($variant $key)?)*);
    };
}

/// A variant in the union's outline.
#[doc(hidden)]
#[macro_export]
macro_rules! __candidate {
    ($kinds:expr, = $constant:expr) => {
        $crate::__impl::Candidate::new(
            $crate::__impl::Surface { kinds: $kinds, ..$crate::__impl::Surface::constant(&$constant) },
            $crate::__impl::Outline::Any,
        )
    };
    ($kinds:expr, $value:ident $variant:expr) => {
        $crate::__impl::Candidate::of($kinds, $variant)
    };
    ($kinds:expr, $key:literal) => {
        $crate::__impl::Candidate::new($crate::__impl::Surface::of($kinds), $crate::__impl::Outline::Keyed($key))
    };
}

/// The enum is itself the object of a variant that holds only a member's value.
#[doc(hidden)]
#[macro_export]
macro_rules! __keyed {
    ($type:path;) => {};
    ($type:path; $($variant:ident $key:literal)+) => {
        impl $crate::__impl::Object for $type {
            #[inline]
            fn members<'a>(&'a self, out: &mut dyn $crate::__impl::Sink<'a>) -> $crate::__impl::Flow {
                match self {
                    $(Self::$variant(value) => $crate::__impl::put_member(out, $key, value),)+
                    _ => $crate::__impl::Flow::Continue(()),
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kinds {
    ($($kinds:ident)*) => {
        $crate::__impl::Kinds::NONE $(.or($crate::__impl::Kinds::$kinds))*
    };
}

/// How a variant is made of its payload: by `From`, in a builder from whatever makes the payload, or both.
#[doc(hidden)]
#[macro_export]
macro_rules! __conversion {
    (from $type:path, $variant:ident(Box<$payload:ty>)) => {
        $crate::__conversion!(from $type, $variant($payload));
    };
    (from $type:path, $variant:ident($payload:ty)) => {
        impl From<$payload> for $type {
            #[inline]
            fn from(value: $payload) -> Self {
                Self::$variant(value.into())
            }
        }
    };
    (built $type:path, $variant:ident($payload:ty)) => {
        $crate::__takes_plain!($type, $payload, Self::$variant);
    };
    (built_from $type:path, $variant:ident $payload:tt) => {
        $crate::__conversion!(from $type, $variant $payload);
        $crate::__conversion!(built $type, $variant $payload);
    };
}
