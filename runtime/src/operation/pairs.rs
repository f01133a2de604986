//! Names with their values, as a query, a form, cookies and the style `matrix` have them.

use indexmap::IndexMap;

use super::descriptor::{Location, Outline, Parameter, Style};
use super::fault::misspelled;
use super::text::{Escape, Flat, json, text, typed};
use crate::error::Error;
use crate::shape::Kinds;
use crate::value::Node;
use crate::write::text::to_json;

/// How many brackets may follow a name, as in `items[0][price]`.
const MAX_BRACKETS: usize = 32;

/// A name and a value, both as they are sent.
pub(super) type Pair = (String, String);

/// The pairs of a message that no parameter has taken yet. The names are decoded, and the values not.
pub(super) struct Pairs<'m>(Vec<(String, &'m str)>);

fn escape_of(parameter: &Parameter<'_>) -> Escape {
    match parameter.location {
        _ if parameter.style == Style::Cookie => Escape::None,
        Location::Query if parameter.keeps_reserved => Escape::ReservedQuery,
        Location::Query => Escape::Query,
        _ => Escape::Path,
    }
}

fn separator(style: Style) -> &'static str {
    match style {
        Style::SpaceDelimited => "%20",
        Style::PipeDelimited => "%7C",
        Style::TabDelimited => "%09",
        _ => ",",
    }
}

/// Whether its members are sent under their own names.
fn is_spread(parameter: &Parameter<'_>) -> bool {
    parameter.explode && !matches!(parameter.style, Style::DeepObject | Style::Json | Style::Repeated)
}

/// Whether the pair `name` is that of `parameter` itself, or of a part of it in brackets.
fn is_named_for(name: &str, parameter: &Parameter<'_>) -> bool {
    name.strip_prefix(parameter.name).is_some_and(|rest| match parameter.style {
        Style::DeepObject | Style::Repeated => rest.is_empty() || rest.starts_with('['),
        _ => rest.is_empty() || rest == "[]" && parameter.explode && parameter.outline.has(Kinds::ARRAY),
    })
}

/// Adds the pairs for `value` to `out`. `siblings` are the parameters in the same place.
pub(super) fn write(
    parameter: &Parameter<'_>,
    value: &Node,
    siblings: &[Parameter<'_>],
    out: &mut Vec<Pair>,
) -> Result<(), Error> {
    let escape = escape_of(parameter);
    let name = |name: &str| {
        if parameter.location == Location::Cookie && name == parameter.name {
            name.to_owned()
        } else {
            Escape::Path.encode(name)
        }
    };
    let mut put = |key: &str, text: &str| out.push((name(key), escape.encode(text)));
    match (parameter.style, value) {
        (Style::Json, _) => put(parameter.name, &to_json(value)?),
        (_, Node::Null) => {}
        (Style::DeepObject, _) => write_deep(parameter.name, value, 0, &mut put)?,
        (Style::Repeated, Node::Object(_)) => put(parameter.name, &text(value)?),
        _ => match Flat::of(value)? {
            Flat::List(items) if parameter.explode => items.iter().for_each(|item| put(parameter.name, item)),
            Flat::Pairs(pairs) if parameter.explode => {
                for (key, value) in &pairs {
                    if siblings
                        .iter()
                        .any(|it| it.key != parameter.key && it.location == parameter.location && is_named_for(key, it))
                    {
                        return Err(misspelled("this member has the name of another parameter").within(key));
                    }
                    put(key, value);
                }
            }
            flat => {
                let separator = separator(parameter.style);
                let encode = |text: &str| {
                    if escape == Escape::None { text.to_owned() } else { escape.encode(text).replace(',', "%2C") }
                };
                let raw = flat.write(separator, separator, escape, encode)?;
                out.push((name(parameter.name), raw));
            }
        },
    }
    Ok(())
}

/// An empty array or object is an empty value, which is how Stripe has one cleared.
fn write_deep(name: &str, value: &Node, depth: usize, put: &mut dyn FnMut(&str, &str)) -> Result<(), Error> {
    let parts: Vec<(String, &Node)> = match value {
        Node::Null => return Ok(()),
        Node::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Node::Object(members) => members.iter().map(|(key, member)| (key.to_string(), member)).collect(),
        scalar => return text(scalar).map(|text| put(name, &text)),
    };
    if parts.is_empty() {
        put(name, "");
    }
    for (key, part) in parts {
        let is_hole = matches!((value, part), (Node::Array(_), Node::Null));
        if key.is_empty() || key.contains(['[', ']']) || is_hole || depth == MAX_BRACKETS {
            return Err(misspelled("this cannot be sent in brackets").within(&key));
        }
        write_deep(&format!("{name}[{key}]"), part, depth + 1, put).map_err(|error| error.within(&key))?;
    }
    Ok(())
}

pub(super) fn joined(pairs: &[Pair], separator: &str) -> String {
    Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}={value}"))).join(separator)
}

impl<'m> Pairs<'m> {
    pub fn parse(pieces: impl Iterator<Item = &'m str>, escape: Escape) -> Self {
        let pairs = pieces.filter(|piece| !piece.is_empty()).map(|piece| piece.split_once('=').unwrap_or((piece, "")));
        Self(pairs.map(|(name, value)| (escape.decode(name).unwrap_or_else(|_| name.to_owned()), value)).collect())
    }

    /// The value of each of `parameters`, in their order. An object that is spread gets the pairs that no other has.
    pub fn read(&mut self, parameters: &[&Parameter<'_>]) -> Vec<Result<Option<Node>, Error>> {
        let mut values: Vec<_> = parameters.iter().map(|parameter| self.read_named(parameter)).collect();
        for takes_any in [false, true] {
            for (parameter, value) in parameters.iter().zip(&mut values) {
                let outline = parameter.outline;
                let is_open =
                    outline.members.is_empty() || outline.others.is_some() || parameter.style == Style::Matrix;
                if is_spread(parameter)
                    && outline.has(Kinds::OBJECT)
                    && is_open == takes_any
                    && matches!(value, Ok(None))
                {
                    let own = self.take(|name| is_open || outline.declared(name).is_some());
                    *value = read_spread(own, parameter);
                }
            }
        }
        values
    }

    /// The members of a form that its schema does not declare.
    pub fn into_others(self, outline: &Outline) -> Result<Vec<(String, Node)>, Error> {
        let mut tree = Tree::default();
        for (name, raw) in self.0 {
            let (first, brackets) = name.split_at(name.find('[').filter(|_| name.ends_with(']')).unwrap_or(name.len()));
            tree.parts.entry(first.to_owned()).or_default().insert(brackets, Escape::Query.decode(raw)?, 0)?;
        }
        let members = tree.parts.into_iter().map(|(name, part)| {
            let outline = outline.member(&name);
            Ok((name, typed(part.into_node(outline, false)?, outline)))
        });
        members.collect()
    }

    fn take(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, &'m str)> {
        self.0.extract_if(.., |(name, _)| is_wanted(name)).collect()
    }

    fn read_named(&mut self, parameter: &Parameter<'_>) -> Result<Option<Node>, Error> {
        let (outline, escape) = (parameter.outline, escape_of(parameter));
        if is_spread(parameter) && outline.kinds.without(Kinds::NULL) == Kinds::OBJECT {
            return Ok(None);
        }
        let own = self.take(|name| is_named_for(name, parameter));
        let value = match (parameter.style, &own[..]) {
            (_, []) => return Ok(None),
            (Style::Json, [(_, raw)]) => return json(escape.decode(raw)?.as_bytes()).map(Some),
            (style, _) if style != Style::Json && (parameter.explode || style == Style::DeepObject) => {
                let mut tree = Tree::default();
                for (name, raw) in &own {
                    tree.insert(&name[parameter.name.len()..], escape.decode(raw)?, 0)?;
                }
                tree.into_node(outline, style == Style::DeepObject)?
            }
            (style, [(_, raw)]) => {
                // Clients differ in whether they encode these.
                let raw = match style {
                    Style::SpaceDelimited => raw.replace('+', "%20"),
                    Style::PipeDelimited => raw.replace('|', "%7C").replace("%7c", "%7C"),
                    _ => (*raw).to_owned(),
                };
                Flat::read(&raw, outline, separator(style), separator(style), escape)?
            }
            _ => return Err(repeated()),
        };
        Ok(Some(typed(value, outline)))
    }
}

fn read_spread(pairs: Vec<(String, &str)>, parameter: &Parameter<'_>) -> Result<Option<Node>, Error> {
    let mut tree = Tree::default();
    for (name, raw) in pairs {
        tree.parts.entry(name).or_default().texts.push(escape_of(parameter).decode(raw)?);
    }
    if tree.parts.is_empty() {
        return Ok(None);
    }
    Ok(Some(typed(tree.into_object(parameter.outline)?, parameter.outline)))
}

fn repeated() -> Error {
    misspelled("this is given more than once")
}

/// The values under one name, and under each name that follows it in brackets.
#[derive(Default)]
struct Tree {
    texts: Vec<String>,
    parts: IndexMap<String, Tree>,
}

impl Tree {
    fn insert(&mut self, brackets: &str, text: String, depth: usize) -> Result<(), Error> {
        if brackets.is_empty() {
            self.texts.push(text);
            return Ok(());
        }
        let split = brackets.strip_prefix('[').and_then(|rest| rest.split_once(']')).filter(|_| depth < MAX_BRACKETS);
        let (key, rest) = split.ok_or_else(|| {
            misspelled(format_args!("its brackets do not match, or pass the limit of {MAX_BRACKETS}"))
        })?;
        // `[]` is the next item.
        let key = if key.is_empty() { self.parts.len().to_string() } else { key.to_owned() };
        self.parts.entry(key).or_default().insert(rest, text, depth + 1)
    }

    /// With `is_whole`, one text may stand for a whole array, and not for its only item.
    fn into_node(mut self, outline: &Outline, is_whole: bool) -> Result<Node, Error> {
        let string = |text: String| Node::Str(text.into());
        if self.parts.is_empty() {
            let is_list = outline.has(Kinds::ARRAY) && !outline.may_be_scalar() && !outline.has(Kinds::OBJECT);
            let stands_for_all = |text: &String| is_whole && (text.is_empty() || text.starts_with('['));
            return match self.texts.pop() {
                Some(only) if self.texts.is_empty() && (!is_list || stands_for_all(&only)) => Ok(string(only)),
                _ if !outline.kinds.meets(Kinds::ARRAY) => Err(repeated()),
                last => Ok(Node::Array(self.texts.into_iter().chain(last).map(string).collect())),
            };
        } else if !self.texts.is_empty() {
            return Err(repeated());
        }
        let index = |key: &String| key.parse::<usize>().ok();
        let is_array = match outline.has(Kinds::ARRAY) {
            true => self.parts.keys().all(|key| index(key).is_some()),
            false => {
                outline.kinds == Kinds::ALL && self.parts.keys().enumerate().all(|(at, key)| index(key) == Some(at))
            }
        };
        if is_array {
            self.parts.sort_by_cached_key(|key, _| index(key));
            let items = self
                .parts
                .into_iter()
                .map(|(key, it)| it.into_node(outline.item(), true).map_err(|error| error.within(&key)));
            return items.collect::<Result<_, _>>().map(Node::Array);
        }
        self.into_object(outline)
    }

    fn into_object(self, outline: &Outline) -> Result<Node, Error> {
        let members = self.parts.into_iter().map(|(name, part)| {
            let value = part.into_node(outline.member(&name), true).map_err(|error| error.within(&name))?;
            Ok((name.into(), value))
        });
        members.collect::<Result<_, _>>().map(Node::Object)
    }
}
