//! A path's template, such as `/pets/{id}`, and the parameters in it.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::descriptor::{Location, Parameter, Route, Style};
use super::fault::{HttpError, Place, misspelled};
use super::pairs::{self, Pairs};
use super::text::{Escape, Flat, json, typed};
use crate::error::Error;
use crate::value::Node;
use crate::write::text::to_json;

/// What a template may have, and a URI not.
const ESCAPED: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}').add(b'\\').add(b'^').add(b'|');

/// The fixed text at the start, and then each parameter with the fixed text after it.
struct Template {
    start: String,
    parts: Vec<(&'static Parameter<'static>, String)>,
}

/// The path of `route`, and any query that is a part of its template.
pub(super) fn halves(route: &Route) -> (&'static str, Option<String>) {
    let (path, query) = route.path.split_once('?').map_or((route.path, None), |(path, query)| (path, Some(query)));
    (path, query.map(|query| utf8_percent_encode(query, ESCAPED).to_string()))
}

impl Template {
    fn of(route: &Route) -> Self {
        let fixed = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        let mut pieces = halves(route).0.split('{');
        let mut template = Self { start: fixed(pieces.next().unwrap_or_default()), parts: Vec::new() };
        for piece in pieces {
            let parameter =
                |name: &str| route.parameters.iter().find(|it| it.location == Location::Path && it.name == name);
            match piece.split_once('}').and_then(|(name, after)| Some((parameter(name)?, after))) {
                Some((parameter, after)) => template.parts.push((parameter, fixed(after))),
                None => {
                    *template.parts.last_mut().map_or(&mut template.start, |(_, after)| after) +=
                        &fixed(&format!("{{{piece}"))
                }
            }
        }
        template
    }

    /// The text of each parameter. It ends at the first place that it can, so this takes linear time.
    fn match_with<'p>(&self, path: &'p str) -> Option<Vec<&'p str>> {
        let (mut rest, mut found) = (path.strip_prefix(&self.start)?, Vec::new());
        for (index, (parameter, after)) in self.parts.iter().enumerate() {
            let (raw, left) = match self.parts.get(index + 1) {
                None => (rest.strip_suffix(after)?, ""),
                // With nothing between them, only the next one's style tells where it starts.
                Some((next, _)) if after.is_empty() => {
                    rest.split_at(rest.find(prefix(next)).filter(|&at| at > 0).unwrap_or(rest.len()))
                }
                Some(_) => rest.split_once(after)?,
            };
            if !parameter.keeps_reserved && (raw.contains('/') || raw.is_empty()) {
                return None;
            }
            found.push(raw);
            rest = left;
        }
        rest.is_empty().then_some(found)
    }
}

fn prefix(parameter: &Parameter<'_>) -> &'static str {
    match parameter.style {
        Style::Label => ".",
        Style::Matrix => ";",
        _ => "",
    }
}

/// What stands between the items of a parameter, and between a name and its value.
fn punctuation(parameter: &Parameter<'_>) -> (&'static str, &'static str) {
    match (parameter.style, parameter.explode) {
        (Style::Label, true) => (".", "="),
        (Style::SpaceDelimited, _) => ("%20", "%20"),
        (Style::PipeDelimited, _) => ("%7C", "%7C"),
        (Style::TabDelimited, _) => ("%09", "%09"),
        (_, true) => (",", "="),
        (_, false) => (",", ","),
    }
}

/// How much of `path` is fixed by the template of `route`, if it matches.
pub(super) fn fixed_length(route: &Route, path: &str) -> Option<usize> {
    // Most routes fail here, before anything is allocated.
    let start = route.path.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '/').next()?;
    path.strip_prefix(start)?;
    Some(path.len() - Template::of(route).match_with(path)?.iter().map(|raw| raw.len()).sum::<usize>())
}

/// A parameter of a path with its value.
pub(super) type Read = (&'static Parameter<'static>, Result<Option<Node>, Error>);

/// `None` if `path` is not that of `route`.
pub(super) fn read(route: &Route, path: &str) -> Option<Vec<Read>> {
    let template = Template::of(route);
    let found = template.parts.iter().zip(template.match_with(path)?);
    Some(found.map(|(&(parameter, _), raw)| (parameter, read_value(parameter, raw))).collect())
}

fn read_value(parameter: &Parameter<'_>, raw: &str) -> Result<Option<Node>, Error> {
    let start = prefix(parameter);
    let raw = raw.strip_prefix(start).ok_or_else(|| misspelled(format_args!("this has to start with `{start}`")))?;
    let (separator, assign) = punctuation(parameter);
    match parameter.style {
        Style::Matrix => Pairs::parse(raw.split(';'), Escape::Path).read(&[parameter]).pop().unwrap_or(Ok(None)),
        Style::Json => json(Escape::Path.decode(raw)?.as_bytes()).map(Some),
        _ => Ok(Some(typed(Flat::read(raw, parameter.outline, separator, assign, Escape::Path)?, parameter.outline))),
    }
}

/// The path for the struct `request`.
pub(super) fn write(route: &Route, request: &Node) -> Result<String, HttpError> {
    let template = Template::of(route);
    let (mut path, mut written) = (template.start.clone(), Vec::new());
    for (index, &(parameter, ref after)) in template.parts.iter().enumerate() {
        let next = template.parts.get(index + 1).and_then(|(next, _)| after.chars().chain(prefix(next).chars()).next());
        let value = request.get(parameter.key).unwrap_or(&Node::Null);
        let raw = write_value(parameter, value, next).map_err(HttpError::at(Place::of(parameter)))?;

        // A client would take `..` for a step up, even if it is encoded, and a server `//` for one slash.
        let segment_start = path.rfind('/').map_or(0, |slash| slash + 1);
        path.extend([&*raw, after]);
        let own = &path[segment_start..path.len() - after.find('/').map_or(0, |slash| after.len() - slash)];
        let is_whole = after.contains('/') || index + 1 == template.parts.len();
        let may_be_empty = parameter.keeps_reserved && raw.is_empty() && after.is_empty();
        if is_whole && !may_be_empty && own.split('/').any(|segment| ["", ".", ".."].contains(&segment)) {
            let error =
                misspelled("this would make a segment of the path empty, `.` or `..`, and so change the target");
            return Err(HttpError::at(Place::of(parameter))(error));
        }
        written.push(raw);
    }
    match (template.match_with(&path), template.parts.first()) {
        (found, Some((first, _))) if found.as_ref().is_none_or(|found| *found != written) => {
            Err(HttpError::at(Place::of(first))(misspelled("the path would be read as having other values")))
        }
        _ => Ok(path),
    }
}

/// `next` is the character after it in the path, if another parameter follows.
fn write_value(parameter: &Parameter<'_>, value: &Node, next: Option<char>) -> Result<String, Error> {
    let (separator, assign) = punctuation(parameter);
    let encode = |text: &str| {
        let mut raw = Escape::Path.encode(text);
        for mark in ['.', '-', '_', '~'].into_iter().filter(|&mark| Some(mark) == next || separator.starts_with(mark)) {
            raw = raw.replace(mark, &format!("%{:02X}", u32::from(mark)));
        }
        if parameter.keeps_reserved { raw.replace("%2F", "/") } else { raw }
    };
    match (parameter.style, value) {
        (Style::Json, _) => Ok(encode(&to_json(value)?)),
        (_, Node::Null) => Err(misspelled("a path cannot have null")),
        (Style::Matrix, _) => {
            let mut all = Vec::new();
            pairs::write(parameter, value, &[], &mut all)?;
            Ok(all
                .iter()
                .map(
                    |(name, raw)| {
                        if raw.is_empty() && !name.is_empty() { format!(";{name}") } else { format!(";{name}={raw}") }
                    },
                )
                .collect())
        }
        _ => Ok(prefix(parameter).to_owned() + &Flat::of(value)?.write(separator, assign, Escape::Path, encode)?),
    }
}
