//! The operations of a description, as requests and responses of the `http` crate.
//!
//! A request's struct is a generated struct like any other, with a member for each parameter and for the body. Only the
//! way between its JSON and the message is here, by the tables in [`descriptor`].

mod body;
pub(crate) mod descriptor;
mod fault;
mod frames;
mod headers;
mod items;
mod media;
mod multipart;
mod pairs;
mod parameters;
mod path;
pub(crate) mod request;
pub(crate) mod response;
mod text;

pub use self::fault::{Fault, HttpError, Place};
pub use self::items::Items;
pub use self::request::Operation;
pub use self::response::OperationResponse;
