//! Where each value of a file is written. Found in one go, since a report may ask for thousands.

use std::collections::HashMap;

use exactify_runtime::__private::generator::{escape_segment, line_and_column, parts, start};

/// The line and column of a value, and the places of its members or items by their segment of a pointer.
pub(super) struct Places {
    position: (usize, usize),
    parts: HashMap<String, Places>,
}

impl Places {
    /// `parts` has the name or the index of each.
    pub fn new(position: (usize, usize), parts: impl Iterator<Item = (String, Self)>) -> Self {
        Self { position, parts: parts.map(|(name, places)| (escape_segment(&name), places)).collect() }
    }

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
