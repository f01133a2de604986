//! Prints `documents.txt` again, with what the types make of each document today.

use exactify_runtime::serde_json;

use crate::fleet::v1::server::Machine;
use crate::rules::Rules;
use crate::shapes::*;
use crate::strings::Strings;

macro_rules! outcome {
    ($name:expr, $json:expr, $($type:ident)*) => {
        match $name {
            $(stringify!($type) => {
                let read = $type::from_json($json);
                assert_eq!(serde_json::from_str::<$type>($json).ok().as_ref(), read.as_ref().ok(), "{}", $json);
                match read {
                    Ok(value) => {
                        let tree = serde_json::to_value(&value).unwrap();
                        assert_eq!(serde_json::from_value::<$type>(tree).unwrap(), value);
                        assert_eq!(serde_json::to_string(&value).unwrap(), value.to_json().unwrap());
                        value.to_json().unwrap()
                    }
                    Err(error) => format!("refused at {:?} by {}: {error}", error.pointer(), error.rule()),
                }
            })*
            other => panic!("there is no type {other}"),
        }
    };
}

pub fn replay() {
    for line in include_str!("documents.txt").lines().filter(|line| !line.starts_with(' ')) {
        let (name, json) = line.split_once(' ').unwrap();
        let outcome = outcome!(
            name, json,
            Order Point Pair Level Size Way Either Any Loose Nest Labels Empty Amount Job JobMode Rules Strings Machine
        );
        println!("{line}\n    {outcome}");
    }
}
