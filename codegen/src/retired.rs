//! The option `edition` and its switches, which once chose among mappings. There is one mapping now.

use crate::config::Config;
use crate::error::Problem;

/// The number that the one mapping had.
const CURRENT: u32 = 2;

/// Keys that a stored `exactify.toml` may have. Each mapping that they turned on is always on.
#[cfg(feature = "cli")]
pub(crate) const SWITCHES: [&str; 12] = [
    "short-names",
    "primitive-numbers",
    "merge-facets",
    "open-enums",
    "union-methods",
    "keyed-variants",
    "typed-cases",
    "wrap-narrowed",
    "impl-default",
    "mark-deprecated",
    "stable-derives",
    "inherent-methods",
];

const UPGRADE: &str = "regenerate, and run `exactify drift --against HEAD` to see what changes in your API; \
                       `rename-type` keeps a type's old name";

/// Fails if `config` asks for another mapping than the one there is.
pub(crate) fn check(config: &Config) -> Result<(), Problem> {
    match config.edition {
        None | Some(CURRENT) => Ok(()),
        Some(1) => Err(Problem::new("edition 1 is gone: there is one mapping, which was edition 2")
            .help(format!("remove the option, {UPGRADE}"))),
        Some(other) => Err(Problem::new(format_args!("there is no edition {other}")).help("remove the option")),
    }
}

/// The keys of an `exactify.toml` that have no effect any more. The file opens all the same, since it is stored data.
#[cfg(feature = "cli")]
#[derive(Default)]
pub(crate) struct Ignored(indexmap::IndexSet<&'static str>);

#[cfg(feature = "cli")]
impl Ignored {
    /// Notes the `switches` of one table, and takes the retired number out of its `config`.
    pub fn take(&mut self, config: &mut Config, switches: &[&'static str]) {
        if config.edition == Some(1) {
            config.edition = None;
            self.0.insert("edition = 1");
        }
        self.0.extend(switches);
    }

    /// One warning for all of them.
    pub fn warning(&self) -> Option<Problem> {
        let keys: Vec<String> = self.0.iter().map(|key| format!("`{key}`")).collect();
        let (verb, them) = match keys.len() {
            0 => return None,
            1 => ("has", "it"),
            _ => ("have", "them"),
        };
        let message = format!("{} {verb} no effect: there is one mapping, which was edition 2", keys.join(", "));
        Some(Problem::new(message).help(format!("delete {them}, {UPGRADE}")))
    }
}
