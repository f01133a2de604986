//! The flags of every command that reads a schema: one for each option of [`Config`].

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::config::{Config, Declaration, Group, OPTIONS, Slot};
use crate::document::read_limited;
use crate::error::Problem;

/// The options that the flags set, with no schema yet.
pub(super) struct Options(Config);

type Pair = (String, String);

impl Options {
    /// The options for `schemas`, of which `-` is standard input.
    pub fn config(&self, schemas: &[impl AsRef<Path>]) -> Result<Config, Problem> {
        let stdin =
            || read_limited(std::io::stdin()).map_err(|cause| Problem::io("read", "standard input".as_ref(), cause));
        schemas.iter().map(AsRef::as_ref).try_fold(self.0.clone(), |config, schema| match schema.to_str() {
            Some(name) if name == "-" || name.starts_with("-#") => {
                Ok(config.schema_text(format!("stdin{}", &name[1..]), stdin()?))
            }
            _ => Ok(config.schema(schema)),
        })
    }

    /// Fails if any is set, for a run that takes its options from `exactify.toml`.
    pub fn expect_none(&self) -> Result<(), Problem> {
        if self.0.given.is_empty() {
            return Ok(());
        }
        Err(Problem::new("these options apply to a schema named on the command line")
            .help("set them in exactify.toml, under the same names"))
    }
}

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        command.args(OPTIONS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self(Config::new());
        options.update_from_arg_matches(matches)?;
        Ok(options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for &Declaration { id, .. } in OPTIONS {
            if matches.value_source(id.name()) == Some(ValueSource::CommandLine) {
                fill(self.0.slot(id), id.name(), matches);
            }
        }
        Ok(())
    }
}

fn flag(&Declaration { id, group, value_name, help }: &Declaration) -> Arg {
    let heading = match group {
        Group::Reading => None,
        Group::Mapping => Some("Choosing the types"),
        Group::Shaping => Some("Shaping the types"),
    };
    let flag = Arg::new(id.name()).long(id.name()).value_name(value_name).help(help).help_heading(heading);
    match Config::new().slot(id) {
        Slot::Switch(_) => {
            let flag = flag.value_parser(value_parser!(bool)).value_name("BOOL").hide_possible_values(true);
            flag.num_args(0..=1).require_equals(true).default_missing_value("true")
        }
        Slot::Number(_) => flag.value_parser(value_parser!(u32)),
        Slot::Text(_) => flag,
        Slot::Choice(choice) => {
            let values = choice.names().iter().map(|&name| PossibleValue::new(name).help(choice.help(name)));
            flag.value_parser(PossibleValuesParser::new(values))
        }
        Slot::List(_) | Slot::PathList(_) => flag.action(ArgAction::Append),
        Slot::Map(_) | Slot::PathMap(_) | Slot::ListMap(_) => {
            // An attribute may have an `=` inside it.
            let is_attribute = value_name.is_some_and(|name| name.contains("=#["));
            flag.action(ArgAction::Append).value_parser(if is_attribute {
                split_at_attribute
            } else {
                split_at_last_equals
            })
        }
    }
}

/// Stores the values of the flag `name`.
fn fill(slot: Slot<'_>, name: &str, matches: &ArgMatches) {
    let texts = || matches.get_many::<String>(name).into_iter().flatten().cloned();
    let pairs = || matches.get_many::<Pair>(name).into_iter().flatten().cloned();
    match slot {
        Slot::Switch(switch) => *switch = matches.get_one(name) == Some(&true),
        Slot::Number(number) => *number = matches.get_one(name).copied(),
        Slot::Text(text) => *text = texts().next(),
        Slot::Choice(choice) => texts().for_each(|name| _ = choice.choose(&name)),
        Slot::List(list) => list.extend(texts()),
        Slot::PathList(list) => list.extend(texts().map(Into::into)),
        Slot::Map(map) => map.extend(pairs()),
        Slot::PathMap(map) => map.extend(pairs().map(|(key, path)| (key, path.into()))),
        Slot::ListMap(map) => pairs().for_each(|(key, item)| map.entry(key).or_default().push(item)),
    }
}

fn split_at_last_equals(text: &str) -> Result<Pair, &'static str> {
    text.rsplit_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("it has no `=`")
}

fn split_at_attribute(text: &str) -> Result<Pair, &'static str> {
    text.split_once("=#[").map(|(key, rest)| (key.to_owned(), format!("#[{rest}"))).ok_or("it has no `=#[`")
}
