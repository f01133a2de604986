//! ECMA-262 patterns: what they mean, and the cheapest exact way to match each.

mod automaton;
mod foreign;
mod guess;
mod misreadings;
mod overrun;
mod strategy;
#[cfg(test)]
mod tests;
mod translate;

use std::cell::{OnceCell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use exactify_runtime::__private::generator::{ecma, linear_regex};
use regex_syntax::hir::{Dot, Hir, Look, Repetition};

pub(crate) use self::automaton::{Automaton, alphabet};
pub(crate) use self::foreign::{Flavour, to_ecma};
pub(crate) use self::guess::random_text;
pub(crate) use self::overrun::{Overrun, watched};
pub(crate) use self::strategy::{Machine, Step, Strategy};

/// The longest pattern, in bytes.
pub(crate) const MAX_PATTERN: usize = 100_000;

/// A pattern. Clones share what has been compiled.
#[derive(Clone)]
pub(crate) struct Pattern(Rc<Compiled>);

struct Compiled {
    source: String,
    ecma: ecma::Regex,
    syntax: Option<Hir>,
    outline: Option<Hir>,
    linear: OnceCell<Option<regex::Regex>>,
    automaton: OnceCell<Option<RefCell<Automaton>>>,
    strategy: OnceCell<Strategy>,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, ecma::SyntaxError> {
        let ecma = ecma::Regex::new(source)?;
        let syntax = translate::exact(ecma.tree());
        Ok(Self(Rc::new(Compiled {
            source: source.to_owned(),
            outline: syntax.is_none().then(|| translate::without_look_around(ecma.tree())).flatten(),
            ecma,
            syntax,
            linear: OnceCell::new(),
            automaton: OnceCell::new(),
            strategy: OnceCell::new(),
        })))
    }

    /// The pattern that matches `words` and nothing else.
    pub fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let words: Vec<_> = words.into_iter().map(regress::escape).collect();
        Self::new(&if words.is_empty() { "[]".to_owned() } else { format!("^(?:{})$", words.join("|")) }).ok()
    }

    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// A warning for each piece of syntax that another regex dialect gives a meaning which it does not have here.
    pub fn misreadings(&self) -> Vec<String> {
        misreadings::find(self.source(), self.0.ecma.tree().unicode)
    }

    /// The same pattern for the `regex` crate, if that can say it.
    pub fn syntax(&self) -> Option<&Hir> {
        self.0.syntax.as_ref()
    }

    /// The syntax without any look-around: not the same language, but a guide to likely matches.
    fn outline(&self) -> Option<&Hir> {
        self.syntax().or(self.0.outline.as_ref())
    }

    /// Whether the runtime's own matcher takes linear time on it, and so never gives up.
    pub fn never_gives_up(&self) -> bool {
        self.0.ecma.is_linear()
    }

    /// Whether it repeats a group and has no translation, so that a backtracking matcher may take exponential time.
    pub fn may_backtrack_without_end(&self) -> bool {
        self.syntax().is_none() && [")+", ")*", "){"].iter().any(|repeat| self.source().contains(repeat))
    }

    /// False if backtracking gives up, which [`watched`] tells.
    pub fn is_match(&self, text: &str) -> bool {
        match self.linear() {
            Some(regex) => regex.is_match(text),
            None => overrun::recorded(self.source(), text, || self.0.ecma.is_match(text).ok()),
        }
    }

    /// `None` if it has no [`syntax`](Self::syntax), or is too large.
    pub fn automaton(&self) -> Option<&RefCell<Automaton>> {
        self.0.automaton.get_or_init(|| Automaton::new(self.syntax()?).map(RefCell::new)).as_ref()
    }

    pub fn strategy(&self) -> &Strategy {
        self.0.strategy.get_or_init(|| strategy::choose(self))
    }

    fn linear(&self) -> Option<&regex::Regex> {
        let compile = || {
            let syntax = self.syntax()?.clone();
            // `\B` holds inside a multi-byte character, so the search has to step by whole characters.
            let by_characters = syntax.properties().look_set().contains(Look::WordAsciiNegate);
            let prefix = if by_characters { vec![Hir::look(Look::Start), any_text()] } else { Vec::new() };
            linear_regex(&Hir::concat(prefix.into_iter().chain([syntax]).collect()).to_string())
        };
        self.0.linear.get_or_init(compile).as_ref()
    }
}

fn any_text() -> Hir {
    Hir::repetition(Repetition { min: 0, max: None, greedy: false, sub: Box::new(Hir::dot(Dot::AnyChar)) })
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source().hash(state);
    }
}
