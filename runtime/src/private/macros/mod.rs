//! The macros that generated code calls. Each takes flat lists, and writes what is the same for every type of a kind.
//!
//! What they write is `#[inline]`, so that only what a program uses is compiled to machine code. They name the
//! runtime as the module around them does, by `rt` and `_rt`: a longer path would lengthen every build.

mod builders;
mod conversions;
mod document;
mod enums;
pub(super) mod foreign;
pub(super) mod guards;
mod newtypes;
mod operations;
mod schemas;
mod structs;
mod tolerant;
mod unions;
