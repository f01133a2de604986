//! The names that an expression has in scope. Those with an `@` cannot be written, and come from its preparation.

pub const SELF: &str = "self";
pub const OLD_SELF: &str = "oldSelf";
/// The function that compiles a regular expression. With a number after it, one that has been compiled beforehand.
pub const PATTERN: &str = "@pattern";
/// The function that stands for `==` between two values that may be lists.
pub const EQUAL: &str = "@equal";
/// The function that moves a timestamp to UTC.
pub const IN_UTC: &str = "@in_utc";
/// The function that parses a string as the `duration` or `timestamp` that its second argument names.
pub const AS_GO_PARSES: &str = "@parse";
/// The function that writes a double as `1e+06`.
pub const AS_GO_PRINTS: &str = "@print";
/// The function that gives the int 0 the type of its second argument.
pub const TYPED_ZERO: &str = "@typed_zero";
