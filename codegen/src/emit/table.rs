//! A call of one of the runtime's macros. `prettyplease` would run its rows together, so they are text.

pub(crate) struct Table {
    /// The macro's name. Its definition in the runtime shows the syntax of the rows.
    pub name: &'static str,
    pub rows: Vec<String>,
}

impl Table {
    pub(super) fn new(name: &'static str, rows: impl IntoIterator<Item = String>) -> Self {
        Self { name, rows: rows.into_iter().collect() }
    }

    /// Adds `head { rows }`, even with no rows.
    pub(super) fn block(&mut self, head: &str, rows: impl IntoIterator<Item = String>) {
        let rows: Vec<String> = rows.into_iter().map(|row| format!("    {row}")).collect();
        if rows.is_empty() {
            self.rows.push(format!("{head} {{}}"));
        } else {
            self.rows.extend([format!("{head} {{")].into_iter().chain(rows).chain(["}".to_owned()]));
        }
    }

    /// Adds `head { rows }`, if there are any rows.
    pub(super) fn section(&mut self, head: &str, rows: impl IntoIterator<Item = String>) {
        let mut rows = rows.into_iter().peekable();
        if rows.peek().is_some() {
            self.block(head, rows);
        }
    }
}

/// `items` with commas between.
pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
