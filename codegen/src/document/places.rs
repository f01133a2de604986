//! Where each value of a file is written. Found in one go, since a report may ask for thousands.

use std::collections::HashMap;

use exactify_runtime::__private::generator::{escape_segment, line_and_column, parts, start};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

/// The line and column of a value, and the places of its members or items by their segment of a pointer.
pub(super) struct Places {
    position: (usize, usize),
    parts: HashMap<String, Places>,
}

impl Places {
    /// The position of the value at `pointer`, or else of its nearest ancestor.
    pub fn position(&self, pointer: &str) -> (usize, usize) {
        let mut segments = pointer.split('/').skip(1);
        let path = std::iter::successors(Some(self), |place| place.parts.get(segments.next()?));
        path.last().unwrap_or(self).position
    }

    /// The only document of a YAML stream, or else a list of them.
    pub fn of_stream(mut documents: Vec<Self>) -> Option<Self> {
        if documents.len() <= 1 {
            return documents.pop();
        }
        let parts = documents.into_iter().enumerate().map(|(index, places)| (index.to_string(), places));
        Some(Self { position: (1, 1), parts: parts.collect() })
    }

    pub fn of_json(json: &[u8]) -> Self {
        Self::from_offset(json, start(json), &mut Cursor { offset: 0, position: (1, 1) })
    }

    fn from_offset(json: &[u8], offset: usize, cursor: &mut Cursor) -> Self {
        let position = cursor.advance(json, offset);
        let parts = parts(json, offset).map(|(segment, offset)| (segment, Self::from_offset(json, offset, cursor)));
        Self { position, parts: parts.collect() }
    }
}

/// Counts lines and columns as it goes forward through a text.
struct Cursor {
    offset: usize,
    position: (usize, usize),
}

impl Cursor {
    fn advance(&mut self, text: &[u8], offset: usize) -> (usize, usize) {
        let (line, column) = self.position;
        self.position = match line_and_column(&text[self.offset..], offset - self.offset) {
            (1, further) => (line, column + further - 1),
            (lines, column) => (line + lines - 1, column),
        };
        self.offset = offset;
        self.position
    }
}

/// From YAML.
impl<'de> Deserialize<'de> for Places {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Self, D::Error> {
        let serde_saphyr::Spanned { value: Parts(parts), defined, .. } = Deserialize::deserialize(yaml)?;
        Ok(Self { position: (defined.line() as usize, defined.column() as usize), parts })
    }
}

#[derive(Default)]
struct Parts(HashMap<String, Places>);

impl<'de> Deserialize<'de> for Parts {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Self, D::Error> {
        yaml.deserialize_any(Self::default())
    }
}

macro_rules! scalars {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Parts {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    scalars!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((name, places)) = members.next_entry::<String, _>()? {
            self.0.insert(escape_segment(&name), places);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(places) = items.next_element()? {
            self.0.insert(self.0.len().to_string(), places);
        }
        Ok(self)
    }
}
