//! The kinds of option. Each has a type for its field, a form for its method, and a [`Slot`].

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(super) type Switch = bool;
pub(super) type Number = Option<u32>;
pub(super) type Text = Option<String>;
/// One value of the enum `T`.
pub(super) type Choice<T> = T;
pub(super) type List = Vec<String>;
pub(super) type PathList = Vec<PathBuf>;
pub(super) type Map = BTreeMap<String, String>;
pub(super) type PathMap = BTreeMap<String, PathBuf>;
pub(super) type ListMap = BTreeMap<String, List>;

/// The field of an option, for code that reads all options alike: the flags, and `exactify.toml`.
#[cfg(feature = "cli")]
pub(crate) enum Slot<'a> {
    Switch(&'a mut Switch),
    Number(&'a mut Number),
    Text(&'a mut Text),
    Choice(&'a mut dyn Named),
    List(&'a mut List),
    PathList(&'a mut PathList),
    Map(&'a mut Map),
    PathMap(&'a mut PathMap),
    ListMap(&'a mut ListMap),
}

/// An enum whose values have names in flags and in `exactify.toml`.
#[cfg(feature = "cli")]
pub(crate) trait Named {
    fn names(&self) -> &'static [&'static str];

    /// What `--help` says of the value `name`.
    fn help(&self, name: &str) -> Option<&'static str>;

    /// Becomes the value `name`. False if there is none.
    fn choose(&mut self, name: &str) -> bool;
}

/// The method of `Config` for an option of one kind.
macro_rules! method {
    (Switch, $option:tt($yes:ident)) => {
        method!($option, ($yes: bool), |field| *field = $yes);
    };
    (Number, $option:tt($number:ident)) => {
        method!($option, ($number: u32), |field| *field = Some($number));
    };
    (Text, $option:tt($text:ident)) => {
        method!($option, ($text: impl Into<String>), |field| *field = Some($text.into()));
    };
    (Choice<$enum:ident>, $option:tt($value:ident)) => {
        method!($option, ($value: $enum), |field| *field = $value);
    };
    (List, $option:tt($item:ident)) => {
        method!($option, ($item: impl Into<String>), |field| field.push($item.into()));
    };
    (PathList, $option:tt($path:ident)) => {
        method!($option, ($path: impl AsRef<std::path::Path>), |field| field.push($path.as_ref().to_owned()));
    };
    (Map, $option:tt($key:ident, $value:ident)) => {
        method!($option, ($key: impl Into<String>, $value: impl Into<String>), |field| {
            field.insert($key.into(), $value.into())
        });
    };
    (PathMap, $option:tt($key:ident, $path:ident)) => {
        method!($option, ($key: impl Into<String>, $path: impl AsRef<std::path::Path>), |field| {
            field.insert($key.into(), $path.as_ref().to_owned())
        });
    };
    (ListMap, $option:tt($key:ident, $item:ident)) => {
        method!($option, ($key: impl Into<String>, $item: impl Into<String>), |field| {
            field.entry($key.into()).or_default().push($item.into())
        });
    };
    ([$(#[$doc:meta])* $name:ident, $id:expr, $field:ident], ($($parameters:tt)*), |$place:ident| $set:expr) => {
        $(#[$doc])*
        pub fn $name(mut self, $($parameters)*) -> Self {
            let $place = &mut self.$field;
            $set;
            self.given.insert($id);
            self
        }
    };
}

pub(super) use method;
