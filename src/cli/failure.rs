//! Why the command could not run.

use std::fmt::Display;

pub(super) enum Failure {
    Because(String),
    /// Whoever read the output, such as `head`, wants no more of it and no message.
    OutputClosed,
}

impl Failure {
    /// A failure of the file `name`.
    pub fn of(name: impl Display, cause: impl Display) -> Self {
        Self::Because(format!("{name}: {cause}"))
    }
}
