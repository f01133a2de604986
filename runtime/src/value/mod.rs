//! Any typed value, seen as the JSON that it stands for. Writing, comparing and checks all go through this.

mod equality;
pub(crate) mod layout;
mod members;
mod node;
mod plain;
pub(crate) mod preview;
pub(crate) mod untyped;
mod view;

pub use self::equality::{ByValue, equal, first_repeat};
#[cfg(feature = "indexmap")]
pub(crate) use self::members::put_map;
pub(crate) use self::members::{put_each, put_record};
pub use self::node::Node;
pub(crate) use self::node::NodeMember;
pub use self::view::{Array, Data, Flow, Identity, Lent, Object, Sink, Values, View, Walk};
