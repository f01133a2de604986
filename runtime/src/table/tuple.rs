//! A struct that stands for an array whose items differ by position.

/// ```text
/// Point, PointBuilder, 1 of 2;                        how many of the fields are required
/// 0 => required first: u64,
/// 1 => optional second: u64,
/// _ => rest: Vec<String>,                             if more items may follow
/// check check::point,
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __tuple {
    (
        $type:path $(, $builder:ident)?, $required:literal of $length:literal;
        $($index:literal => $kind:ident $(#[$attribute:meta])? $field:ident $(as $setter:ident)?: $ty:ty,)*
        $(_ => $rest:ident: $list:ty,)?
        $(check $check:path,)?
    ) => {
        $crate::__exact! {
            $type;
            surface $crate::__impl::Surface::of($crate::__impl::Kinds::ARRAY),
            fn read(input) {
                let items = input.array()?;
                $crate::__impl::survey_tuple(items, $required, &[$($check)?]);
                $(let $field = items.optional()?;)*
                $(let $rest = items.rest()?;)?
                items.end($length)?;
                let value = Self { $($field: $crate::__impl::row::$kind::end_item($field, $required)?,)* $($rest,)? };
                $($crate::__impl::check(&value, $check)?;)?
                Ok(value)
            }
            fn view(self) {
                $crate::__impl::View::Array(self)
            }
            fn check(self) {
                $crate::__impl::no_gaps(&[
                    $($crate::__impl::row::$kind::item(&self.$field).is_some(),)*
                    $(!self.$rest.is_empty(),)?
                ])?;
                $($crate::__impl::check(self, $check)?;)?
                Ok(())
            }
        }

        impl $crate::__impl::Array for $type {
            #[inline]
            fn item(&self, index: usize) -> Option<&dyn $crate::__impl::Data> {
                match index {
                    $($index => $crate::__impl::row::$kind::item(&self.$field),)*
                    $(_ => $crate::__impl::Array::item(&self.$rest, index - $length),)?
                    _ => None,
                }
            }
        }

        $crate::__builder! {
            $type $(, $builder)?;
            fields {
                $($(#[$attribute])? [$($setter)? $field] $field: $kind(::core::stringify!($index)) $ty,)*
                $([$rest] $rest: rest($length) $list,)?
            }
            maps {}
            presets {}
        }
    };
}
