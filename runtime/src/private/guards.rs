//! A macro for each feature of this crate, which stops the build of a module that needs it while it is off.

macro_rules! guards {
    ($($name:ident = $feature:literal,)*) => {$(
        #[cfg(feature = $feature)]
        pub use crate::__present_feature as $name;
        #[cfg(not(feature = $feature))]
        pub use crate::__missing_feature as $name;
    )*};
}

guards! {
    needs_indexmap = "indexmap",
    needs_regex = "regex",
    needs_backtracking = "backtracking",
    needs_uri = "uri",
    needs_fallback = "fallback",
}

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

#[doc(hidden)]
#[macro_export]
macro_rules! __present_feature {
    ($feature:literal) => {};
}
