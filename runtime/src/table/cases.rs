//! An enum that stands for some of an object's members: a tag, and those that depend on it.

/// First come the members that depend on the tag. An `early` one is of one type or else null, so it is read at once
/// even if it comes before the tag; a `late` one is then buffered, unless the tag can be found first. Each row of a case
/// names its kind in [`row`](super::row).
///
/// ```text
/// Basis by "basis";
/// "value" => early value: u64,
/// "note" => late,
/// case "measured" => Measured(Known { value, note }) {        a struct of its members
///     "value" => not_null value = value,
///     "note" => optional note,
///     "unit" => constant unit = &Str("ms"),
/// }
/// case "unknown" => Unknown = note {                          the value of its one member
///     "value" => null value = value,
///     "note" => required note,
/// }
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __cases {
    (
        $($type:ident)::+ by $tag:literal;
        $($dependent:literal => $when:ident $($early:ident: $early_type:ty)?,)*
        $(case $value:literal => $variant:ident $(($($record:ident)::+ { $($field:ident),* }))? $(= $member:ident)? {
            $($key:literal => $kind:ident $name:ident $(= $argument:expr)?,)*
        })+
    ) => {
        impl $crate::__impl::Cases for $($type)::+ {
            const TAG: (&'static str, bool, $crate::__impl::Surface) =
                ($tag, true, $crate::__impl::Surface::text($crate::__impl::Strings::Among(&[$($value),+])));

            #[inline]
            fn read(
                map: &mut dyn $crate::__impl::Members,
                record: &mut $crate::__impl::Fields<'_, '_>,
                spill: &mut $crate::__impl::Spill<'_>,
            ) -> Result<Self, $crate::Error> {
                // If no member waits for the tag, every case has the same ones, and they are read in one go.
                const WAITS: bool = false $(|| $crate::__impl::row::$when::WAITS)*;
                $($(let mut $early = None::<$crate::Nullable<$early_type>>;)?)*
                let (mut tag, mut buffered) = ($crate::__impl::Tag::new(map, $tag, &[$($value),+]), Vec::new());
                if WAITS {
                    tag.look_ahead(map);
                    while tag.value.is_none() {
                        let Some(key) = map.key() else { break };
                        match key {
                            $tag => tag.read(map),
                            $($dependent => $crate::__impl::row::$when::read(map, &mut buffered $(, &mut $early)?),)*
                            _ => record.read_current(map, spill),
                        }?;
                    }
                } else {
                    $crate::__read_case!(map, record, spill; [$tag $(, $dependent)*] [tag $($(, $early)?)*]);
                }
                let mut replay = $crate::__impl::Replay::new(&buffered, map);
                let map = replay.members();
                match tag.value {
                    $(Some($value) => {
                        $crate::__impl::survey_object(map, &[$(($key, $crate::__impl::row::$kind::IS_REQUIRED)),*], &[], &[]);
                        let ($(mut $name,)*) = ($($crate::__impl::row::$kind::slot($($argument)?),)*);
                        if WAITS {
                            $crate::__read_case!(map, record, spill; [$tag $(, $key)*] [tag $(, $name)*]);
                        }
                        $(let $name = $crate::__impl::row::$kind::end($name, $key, $tag)?;)*
                        // Some are only checked, and older compilers call those unused.
                        $(let _ = &$name;)*
                        Ok(Self::$variant $(($($record)::+ { $($field),* }.into()))? $(($member))?)
                    })+
                    _ => Err(tag.missing()),
                }
            }

            #[inline]
            fn names(&self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant { .. } => &[$tag, $($key),*],)+
                }
            }
        }

        impl $crate::__impl::Object for $($type)::+ {
            #[inline]
            fn members<'a>(&'a self, out: &mut dyn $crate::__impl::Sink<'a>) -> $crate::__impl::Flow {
                let member: Option<&dyn $crate::__impl::Data> = match self {
                    $($(Self::$variant($member) => Some($member),)?)+
                    _ => None,
                };
                match self {
                    $(Self::$variant { .. } => {
                        $crate::__impl::put_member(out, $tag, &$value)?;
                        $($crate::__write_case_member!(out, member, $key, $kind $($argument)?);)*
                    })+
                }
                match self {
                    $($(Self::$variant(record) => <$($record)::+ as $crate::__impl::Object>::members(record, out),)?)+
                    _ => $crate::__impl::Flow::Continue(()),
                }
            }
        }

        // On its own, it is an object of just its members.
        $crate::__exact! {
            $($type)::+;
            surface $crate::__impl::Surface::of($crate::__impl::Kinds::OBJECT),
            outline $crate::__impl::Outline::Record {
                members: &[<Self as $crate::__impl::Cases>::TAG],
                facets: &[],
                is_closed: false,
            },
            fn read(input) {
                $crate::__impl::read_cases(input)
            }
            fn view(self) {
                $crate::__impl::View::Object(self)
            }
        }
    };
}

/// Reads the rest of the object: the members with these keys into these slots, and the others for `$record`.
#[doc(hidden)]
#[macro_export]
macro_rules! __read_case {
    ($map:ident, $record:ident, $spill:ident; [$($key:literal),+] [$($slot:ident),+]) => {
        static NAMES: $crate::__impl::Names = $crate::__impl::Names::new();
        let slots: &mut [&mut dyn $crate::__impl::Reader] = &mut [$(&mut $slot),+];
        $record.read_beside(&mut $crate::__impl::Fields::new(&NAMES, &[$(($key, false)),+], slots), $map, $spill)?;
    };
}

/// `$member` is the variant's payload, unless that is a struct, which writes its own members.
#[doc(hidden)]
#[macro_export]
macro_rules! __write_case_member {
    ($out:ident, $member:ident, $key:literal, constant $value:expr) => {
        $crate::__impl::put_member($out, $key, $value)?
    };
    ($out:ident, $member:ident, $key:literal, null $slot:expr) => {
        $crate::__impl::put_member($out, $key, &$crate::Null)?
    };
    ($out:ident, $member:ident, $key:literal, forbidden) => {};
    ($out:ident, $member:ident, $key:literal, $stored:ident $($slot:expr)?) => {
        if let Some(value) = $member {
            $out.put($key, value)?
        }
    };
}
