//! The marker types that carry the rules of aliases.

/// Each row has the marker's name, its entry in the table of schemas, and its rules.
///
/// ```text
/// SCHEMAS;
/// Sku at "#/$defs/sku" => text ["^[A-Z]+$" => pattern::sku] (check::sku),      a string's patterns, and other rules
/// Energy at "#/$defs/energy" => value ["unit" = Str("kWh")] (check::energy),    the members that the rules fix
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __rules {
    (
        $schemas:ident;
        $(
            $marker:ident at $entry:literal =>
            $(text [$($source:literal => $matcher:path),*] $(($check_text:path))?)?
            $(value [$($key:literal = $preset:expr),*] ($check:path))?,
        )+
    ) => {$(
        /// The rules of the type of this name.
        #[derive(Debug)]
        pub enum $marker {}

        impl $crate::Constraint for $marker {
            const SCHEMA: $crate::__impl::SchemaKey = Some((&$schemas, $entry));

            $(#[inline]
            fn check_text(text: &str) -> Result<(), $crate::Error> {
                $($crate::__impl::expect_match(text, $source, $matcher)?;)*
                $($crate::__impl::check(&text, $check_text)?;)?
                Ok(())
            }

            #[inline]
            fn may_accept(text: &str) -> bool {
                true $(&& $matcher(text))* $(&& $crate::__impl::passes(&text, $check_text))?
            })?

            $(const PRESETS: &'static [(&'static str, $crate::__impl::Literal)] = &[$(($key, $preset)),*];

            #[inline]
            fn check(value: &dyn $crate::__impl::Data) -> Result<(), $crate::Error> {
                $crate::__impl::check(value, $check)
            }

            #[inline]
            fn may_accept(text: &str) -> bool {
                $crate::__impl::passes(&text, $check)
            })?
        }
    )+};
}
