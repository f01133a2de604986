//! The names of hosts. `regress` supplies Unicode's tables.

use std::sync::LazyLock;

use regress::Regex;

static LETTER: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::with_flags(r"\p{L}", "u").ok());
static SYMBOL: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::with_flags(r"\p{S}", "u").ok());

pub(super) fn is_hostname(text: &str) -> bool {
    if text.len() > 255 || text.split('.').any(|label| label.len() > 63) {
        return false;
    }
    match text.rsplit_once('.') {
        Some((labels, last)) => {
            labels.split('.').all(is_label) && last.chars().count() >= 2 && last.chars().all(is_letter)
        }
        // With no dot only the second character may be a hyphen: the server takes `a-`, and refuses `my-host`.
        None => !text.is_empty() && text.chars().enumerate().all(|(at, c)| (at, c) == (1, '-') || is_allowed(c)),
    }
}

fn is_label(label: &str) -> bool {
    label.starts_with(is_allowed) && label.ends_with(is_allowed) && label.chars().all(|c| c == '-' || is_allowed(c))
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_digit() || is_letter(c) || is_in(&SYMBOL, c)
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || is_in(&LETTER, c)
}

fn is_in(class: &Option<Regex>, c: char) -> bool {
    class.as_ref().is_some_and(|class| class.find(c.encode_utf8(&mut [0; 4])).is_some())
}
