//! What stops the build of a module that does not go with this runtime, with a message that says what to do.

/// It goes up by one in each release that changes what generated code names, as does the number in `interface!`.
pub const INTERFACE: u32 = 3;

/// Every module calls this with the [`INTERFACE`] that it was generated for.
#[doc(hidden)]
#[macro_export]
macro_rules! __interface {
    (3) => {};
    ($other:literal) => {
        $crate::__regenerate!();
    };
}

/// Refuses whatever it is given.
#[doc(hidden)]
#[macro_export]
macro_rules! __regenerate {
    ($($unused:tt)*) => {
        ::core::compile_error!(
            "this module was generated for another release of exactify-runtime: regenerate it with the exactify of this release"
        );
    };
}

/// A macro for each feature, which a module calls if it needs that.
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
    needs_http = "http",
    needs_cel = "cel",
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
