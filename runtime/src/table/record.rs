//! A struct that stands for an object.

/// The table reads as a `match` on a member's name. Each row names its kind in [`row`](super::row).
///
/// ```text
/// Order, OrderBuilder;                                with its builder, if it has one
/// "sku" => required sku: Sku,
/// "build" => optional build as build_: String,        a setter with a name of its own
/// "old" => optional #[deprecated] old: bool,          and one with an attribute
/// "version" => constant(version = Int(1)),
/// "kind" => cases kind: Kind,
/// _ if pattern::vendor => map vendor: String,
/// _ if pattern::script => ordered scripts: String,
/// _ => unknown,
/// order scripts,                                      the map that keeps the order of all the members
/// facets else ordered extra { "files" => files, }     the members that go to a map if they do not fit their field
/// cases kind { kind_gift => Kind::Gift(Gift), }       the enum of cases, with a setter for each payload
/// presets { "sku" => sku, }                           the members that a narrower form fills in
/// tags { kind = Str("cat"), }                         the members that `builder()` starts with
/// depends { "a" a => "b" b, }                         `dependentRequired` between optional fields
/// check check::order,                                 the other rules
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    (
        $type:path $(, $builder:ident)?;
        $($key:literal => $kind:ident $(($seen:ident = $constant:expr))? $($(#[$attribute:meta])? $field:ident $(as $setter:ident)?: $ty:ty)?,)*
        $(_ $(if $pattern:path)? => $others:ident $($map:ident $(as $adder:ident)?: $element:ty)?,)+
        $(order $keeper:ident,)?
        $(facets else $spill_kind:ident $spill:ident { $($facet_key:literal => $facet:ident,)+ })?
        $(cases $cases:ident { $($variants:tt)* })?
        $(presets { $($presets:tt)* })?
        $(tags { $($tags:tt)* })?
        $(depends { $($trigger_key:literal $trigger:ident => $needed_key:literal $needed:ident,)* })?
        $(check $check:path,)?
    ) => {
        $crate::__exact! {
            $type;
            surface $crate::__impl::Surface::of($crate::__impl::Kinds::OBJECT),
            outline $crate::__impl::Outline::Record {
                members: &[$($crate::__member_outline!($kind $key $(= $constant)? $(, $ty)?)),*],
                facets: &[$($($facet_key),+)?],
                is_closed: ::core::stringify!($($($map)?)+ $($cases)?).is_empty(),
            },
            reader {
                $crate::__record_reader! {
                    input, slots, value;
                    rows { $($key => $kind $(($seen = $constant))? $($field)?,)* }
                    maps { $($($map: $others,)?)+ }
                    members {
                        static NAMES: $crate::__impl::Names = $crate::__impl::Names::new();
                        let (map, keys) = (input.object()?, &[$(($key, $crate::__impl::row::$kind::IS_REQUIRED)),*]);
                        let _is_surveyed = $crate::__impl::survey_object(map, keys, &[$($(($trigger_key, $needed_key)),*)?], &[$($check)?]);
                        $(let mut recorder = $crate::__impl::Recorder::new(map, ::core::stringify!($keeper));
                        let map: &mut dyn $crate::__impl::Members = &mut recorder;)?
                        $($(let mut $map = ::core::default::Default::default();)?)+
                        let mut fields = $crate::__impl::Fields::new(&NAMES, keys, slots);
                        $(fields.facets = &[$($facet_key),+];)?
                        $crate::__read_members!(map, fields $(, $cases)?; &mut |map, why| match why {
                            $($crate::__impl::Unplaced::Misfit => $crate::__impl::row::$spill_kind::read(map, &mut $spill),)?
                            $(_ $(if $pattern(map.current()))? => $crate::__impl::row::$others::read(map $(, &mut $map)?),)+
                        });
                    }
                    then {
                        $($crate::__impl::once_each(&value.$spill, &[$(($facet_key, value.$facet.is_some())),+])?;)?
                        $(recorder.finish(value, |it| &mut it.$keeper);)?
                        $($($crate::__impl::depends(($trigger_key, value.$trigger.is_some()), ($needed_key, value.$needed.is_some()))?;)*)?
                        $(if !_is_surveyed {
                            $crate::__impl::check(value, $check)?;
                        })?
                    }
                }
            }
            fn view(self) {
                $crate::__impl::View::Object(self)
            }
            fn check(self) {
                $crate::__check_maps! {
                    [$($($map)?)+] let mut declared = [$($key),*], [$(self.$cases)?], [$($($pattern,)?)+];
                    $(declared.facet_keys = &[$($facet_key),+];
                    $crate::__impl::once_each(&self.$spill, &[$(($facet_key, self.$facet.is_some())),+])?;)?
                    $($(declared.check(&self.$map)?;)? declared.next_row();)+
                }
                $($($crate::__impl::depends(($trigger_key, self.$trigger.is_some()), ($needed_key, self.$needed.is_some()))?;)*)?
                $($crate::__impl::check(self, $check)?;)?
                Ok(())
            }
        }

        impl $crate::__impl::Object for $type {
            #[inline]
            fn members<'a>(&'a self, out: &mut dyn $crate::__impl::Sink<'a>) -> $crate::__impl::Flow {
                $crate::__in_layout!(out $(, self.$keeper)?; {
                    $(
                        $($crate::__try!(flow $crate::__impl::put_member(out, $key, &$constant));)?
                        $($crate::__try!(flow $crate::__impl::row::$kind::write(out, $key, &self.$field));)?
                    )*
                    $($($crate::__impl::put_map(out, &self.$map)?;)?)+
                    $crate::__impl::Flow::Continue(())
                })
            }
        }

        $crate::__builder! {
            $type $(, $builder)?;
            fields { $($($(#[$attribute])? [$($setter)? $field] $field: $kind($key) $ty,)?)* }
            maps { $($([$($adder)? $map] $map: $element,)?)+ }
            $(cases $cases { $($variants)* })?
            presets { $($($presets)*)? }
            $(tags { $($tags)* })?
        }
    };
}

/// Runs `members` with a place for each row in `$slots`, and `then` with the struct in `$value`. A struct whose rows
/// are all `optional` has a blank, whose fields are the places. Any other is put together at the end.
#[doc(hidden)]
#[macro_export]
macro_rules! __record_reader {
    (
        $input:ident, $slots:ident, $value:ident;
        rows { $($key:literal => optional $field:ident,)* }
        maps { $($map:ident: $others:ident,)* }
        members { $($members:tt)* }
        then { $($then:tt)* }
    ) => {
        const BLANK: Option<fn() -> Self> = Some(|| Self { $($field: None,)* $($map: ::core::default::Default::default(),)* });

        #[inline]
        fn read(input: $crate::__impl::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
            $crate::__impl::filled(input)
        }

        #[inline]
        fn read_into($value: &mut Self, $input: $crate::__impl::Input<'_>) -> ::core::result::Result<(), $crate::Error> {
            let $slots: &mut [&mut dyn $crate::__impl::Reader] = &mut [$(&mut $value.$field),*];
            $($members)*
            $($crate::__impl::overwrite(&mut $value.$map, $crate::__impl::row::$others::end($map)?);)*
            $($then)*
            Ok(())
        }
    };
    (
        $input:ident, $slots:ident, $value:ident;
        rows { $($key:literal => $kind:ident $(($seen:ident = $constant:expr))? $($field:ident)?,)* }
        maps { $($map:ident: $others:ident,)* }
        members { $($members:tt)* }
        then { $($then:tt)* }
    ) => {
        #[inline]
        fn read($input: $crate::__impl::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
            $($(let mut $seen = $crate::__impl::row::constant::slot(&$constant);)? $(let mut $field = None;)?)*
            let $slots: &mut [&mut dyn $crate::__impl::Reader] = &mut [$($crate::__slot!($kind $($seen)? $($field)?)),*];
            $($members)*
            $($($crate::__impl::row::constant::end($seen, $key, "")?;)?)*
            $(let $map = $crate::__impl::row::$others::end($map)?;)*
            let mut built = Self { $($($field: $crate::__field!($kind $field $key),)?)* $($map,)* };
            let $value = &mut built;
            $($then)*
            Ok(built)
        }
    };
}

/// A field from its slot. A function for this would add several copies of an optional one to a debug build's stack.
#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    (optional $slot:ident $key:literal) => {
        $slot
    };
    ($required:ident $slot:ident $key:literal) => {
        match $slot {
            Some(value) => value,
            None => return Err($crate::__impl::missing($key)),
        }
    };
}

/// A row in the struct's outline. An enum of cases stands there for its tag.
#[doc(hidden)]
#[macro_export]
macro_rules! __member_outline {
    (cases $key:literal, $ty:ty) => {
        <$ty as $crate::__impl::Cases>::TAG
    };
    (constant $key:literal = $value:expr) => {
        ($key, true, $crate::__impl::Surface::constant(&$value))
    };
    (forbidden $key:literal) => {
        ($key, false, $crate::__impl::Surface::of($crate::__impl::Kinds::NONE))
    };
    ($kind:ident $key:literal, $ty:ty) => {
        ($key, $crate::__impl::row::$kind::IS_REQUIRED, <$ty as $crate::Exact>::SURFACE)
    };
}

/// The place that a row's member is read into. An enum of cases reads its own members.
#[doc(hidden)]
#[macro_export]
macro_rules! __slot {
    (cases $field:ident) => {
        &mut $crate::__impl::Unknown
    };
    (forbidden) => {
        &mut None::<$crate::Never>
    };
    ($kind:ident $slot:ident) => {
        &mut $slot
    };
}

/// Reads every member. An enum of cases takes over the loop, and passes on the members that are not its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __read_members {
    ($map:ident, $fields:ident; $spill:expr) => {
        $fields.read_all($map, $spill)?;
    };
    ($map:ident, $fields:ident, $cases:ident; $spill:expr) => {
        $cases = Some($crate::__impl::Cases::read($map, &mut $fields, $spill)?);
    };
}

/// Runs `$write`, through the order that `$keeper` holds if the struct has one.
#[doc(hidden)]
#[macro_export]
macro_rules! __in_layout {
    ($out:ident; $write:block) => {
        $write
    };
    ($out:ident, $keeper:expr; $write:block) => {
        $crate::__impl::in_layout(&$keeper, $out, |$out| $write)
    };
}

/// Nothing, for a struct with no map.
#[doc(hidden)]
#[macro_export]
macro_rules! __check_maps {
    ([] $($unused:tt)*) => {};
    ($maps:tt let mut $declared:ident = $keys:tt, [$($cases:expr)?], $patterns:tt; $($checks:tt)*) => {
        let mut $declared = $crate::__impl::Declared::new(&$keys, &$patterns);
        $($declared.case_keys = $crate::__impl::Cases::names(&$cases);)?
        $($checks)*
    };
}
