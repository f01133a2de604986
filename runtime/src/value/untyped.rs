//! How much of a value is typed, for measuring the generator.

use super::view::{Data, Identity, View};
use crate::error::{Error, escape_segment};

/// The pointer of each outermost part that is in no typed field.
pub fn untyped_parts(value: &dyn Data) -> Vec<String> {
    let under = |name: &str, part: &dyn Data| {
        let segment = escape_segment(name);
        untyped_parts(part).into_iter().map(move |pointer| format!("/{segment}{pointer}"))
    };
    match (value.identity(), value.view()) {
        (Identity::Untyped, _) => vec![String::new()],
        (Identity::Wrapper(_, inner), _) => untyped_parts(inner),
        (_, View::Array(items)) => {
            items.iter().enumerate().flat_map(|(index, item)| under(&index.to_string(), item)).collect()
        }
        (_, View::Object(members)) => {
            let mut found = Vec::new();
            let _ = members.try_each(|name, member| {
                found.extend(under(name, member));
                Ok::<(), Error>(())
            });
            found
        }
        _ => Vec::new(),
    }
}
