//! Turns a document of one version into one of the next: its JSON is edited, and then read as the new type.
//!
//! The edits are a table that the generator makes. Each row is a *state*, which stands for a subschema. Its steps lead
//! to the states of a value's parts, and say what to do to the value's own members.

use crate::check::validate;
use crate::error::{Error, Rule};
use crate::read::text::from_json;
use crate::read::tree::give;
use crate::read::{Context, Exact};
use crate::value::{Data, Node, NodeMember, equal};

/// An index into a table.
pub type State = usize;

/// The state of a whole document. The one before it has no steps, and is where a failed test leads.
pub const START: State = 1;

/// `S` is a string: a member's name, or JSON text for a value.
#[derive(Clone, PartialEq)]
pub enum Step<S> {
    Member(S, State),
    /// A name that `Others` passes over.
    Declared(S),
    Others(State),
    Item(usize, State),
    /// The items from an index on.
    Items(usize, State),
    /// The value is in that state too.
    Also(State),
    /// It is in the first if the test holds, and else in the second.
    If(Test<S>, State, State),
    Rename(S, S),
    Remove(S),
    /// Gives the member a value, unless it has one.
    Fill(S, S),
    /// The object may be of two branches of a union, which are edited differently.
    Refuse,
}

/// A question about an object. Any other value fails it.
#[derive(Clone, PartialEq)]
pub enum Test<S> {
    Has(S),
    /// The member has this value.
    Is(S, S),
}

/// The steps of each state.
pub type EditTable<'t, S> = &'t [&'t [Step<S>]];

/// Edits the JSON of `old` by each table in turn, and reads the result.
pub fn convert<T: Exact, S: AsRef<str>>(old: &dyn Data, tables: [EditTable<'_, S>; 2]) -> Result<T, Error> {
    validate(old)?;
    let mut document = Node::of(old, 0)?;
    for table in tables {
        edit(table, &[START], &mut document)?;
    }
    give(&document, &mut Context::new(), T::read).map_err(|error| error.without_secrets(T::SECRET_KEYS))
}

/// The result of a conversion that is proved to take every valid document.
#[track_caller]
pub fn proved<T>(converted: Result<T, Error>) -> T {
    converted.expect("only a value that an edit has made invalid fails to convert")
}

/// `states`, and all that a value in them is also in. `holds` answers the tests.
pub fn closure<'t, S, E>(
    table: EditTable<'t, S>,
    states: &[State],
    mut holds: impl FnMut(&'t Test<S>) -> Result<bool, E>,
) -> Result<Vec<State>, E> {
    let (mut all, mut left) = (Vec::new(), states.to_vec());
    while let Some(state) = left.pop() {
        let Some(steps) = table.get(state).filter(|steps| !steps.is_empty() && !all.contains(&state)) else { continue };
        all.push(state);
        for step in *steps {
            match step {
                Step::Also(other) => left.push(*other),
                Step::If(test, then, otherwise) => left.push(if holds(test)? { *then } else { *otherwise }),
                _ => {}
            }
        }
    }
    all.sort_unstable();
    Ok(all)
}

/// The steps of all the `states`.
pub fn steps<'t, S>(table: EditTable<'t, S>, states: &[State]) -> impl Iterator<Item = &'t Step<S>> {
    states.iter().filter_map(move |&state| table.get(state)).copied().flatten()
}

/// The states of the member `name`. `None` stands for a name that no step has.
pub fn of_member<S: AsRef<str>>(table: EditTable<'_, S>, states: &[State], name: Option<&str>) -> Vec<State> {
    let is_it = |other: &S| Some(other.as_ref()) == name;
    let mut found = Vec::new();
    for &state in states {
        for step in steps(table, &[state]) {
            match step {
                Step::Member(key, next) if is_it(key) => found.push(*next),
                Step::Others(next)
                    if !steps(table, &[state]).any(|it| matches!(it, Step::Declared(key) if is_it(key))) =>
                {
                    found.push(*next);
                }
                _ => {}
            }
        }
    }
    found
}

/// The states of the item at `index`.
pub fn of_item<S>(table: EditTable<'_, S>, states: &[State], index: usize) -> Vec<State> {
    let next = steps(table, states).filter_map(|step| match *step {
        Step::Item(only, next) if index == only => Some(next),
        Step::Items(first, next) if index >= first => Some(next),
        _ => None,
    });
    next.collect()
}

/// What the member `name` is called after the edits, unless it is removed.
pub fn new_name<'t, S: AsRef<str>>(table: EditTable<'t, S>, states: &[State], name: &'t str) -> Option<&'t str> {
    let mut new = name;
    for step in steps(table, states) {
        match step {
            Step::Remove(key) if key.as_ref() == name => return None,
            Step::Rename(from, to) if from.as_ref() == name => new = to.as_ref(),
            _ => {}
        }
    }
    Some(new)
}

fn edit<S: AsRef<str>>(table: EditTable<'_, S>, states: &[State], value: &mut Node) -> Result<(), Error> {
    let states = closure(table, states, |test| holds(test, value))?;
    match value {
        _ if states.is_empty() => {}
        Node::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                edit(table, &of_item(table, &states, index), item).map_err(|error| error.at_index(index))?;
            }
        }
        Node::Object(members) => edit_members(table, &states, members)?,
        _ => {}
    }
    Ok(())
}

fn edit_members<S: AsRef<str>>(
    table: EditTable<'_, S>,
    states: &[State],
    members: &mut Vec<NodeMember>,
) -> Result<(), Error> {
    if steps(table, states).any(|step| matches!(step, Step::Refuse)) {
        let message = "this object has the required members of two alternatives, which convert differently";
        return Err(Error::new(Rule::OneOf, message));
    }
    let mut renamed = Vec::new();
    for (name, mut value) in std::mem::take(members) {
        let Some(new) = new_name(table, states, &name) else { continue };
        edit(table, &of_member(table, states, Some(&name)), &mut value).map_err(|error| error.within(&name))?;
        if new != name {
            renamed.push((members.len(), name.clone()));
        }
        members.push((new.into(), value));
    }
    for (index, old) in renamed {
        let new = &members[index].0;
        if members.iter().filter(|(name, _)| name == new).count() > 1 {
            let message = format_args!("this member is renamed to {new:?}, which the object already has");
            return Err(Error::new(Rule::DuplicateKey, message).within(&old));
        }
    }
    for step in steps(table, states) {
        if let Step::Fill(name, value) = step
            && members.iter().all(|(key, _)| key != name.as_ref())
        {
            members.push((name.as_ref().into(), parse(value)?));
        }
    }
    Ok(())
}

fn holds<S: AsRef<str>>(test: &Test<S>, value: &Node) -> Result<bool, Error> {
    Ok(match test {
        Test::Has(name) => value.get(name.as_ref()).is_some(),
        Test::Is(name, json) => match value.get(name.as_ref()) {
            Some(member) => equal(member, &parse(json)?),
            None => false,
        },
    })
}

fn parse(json: &impl AsRef<str>) -> Result<Node, Error> {
    Node::of(&from_json::<serde_json::Value>(json.as_ref().as_bytes())?, 0)
}
