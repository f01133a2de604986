//! Text from a schema as Markdown that stays text: no link, no HTML, no list, no doctest.

use crate::error::is_unprintable;

const WIDTH: usize = 92;

/// The lines of a doc comment that shows `text`. Only code in backticks, fenced code and web addresses keep a meaning.
pub(super) fn lines(text: &str) -> Vec<String> {
    let clean = |line: &str| line.chars().map(|c| if is_unprintable(c) { ' ' } else { c }).collect::<String>();
    let source = text.replace("\r\n", "\n");
    let mut source = source.split(['\n', '\r']).map(clean).peekable();
    let mut lines: Vec<String> = Vec::new();
    while let Some(line) = source.next() {
        let is_fence = |line: &str| {
            ["```", "~~~"]
                .iter()
                .any(|fence| line.trim_start().strip_prefix(fence).is_some_and(|rest| !rest.contains(fence)))
        };
        let block = if is_fence(&line) {
            let code: Vec<String> =
                source.by_ref().take_while(|line| !is_fence(line)).map(|line| line.trim_end().to_owned()).collect();
            let longest = code.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            [vec![format!("{fence}text")], code, vec![fence]].concat()
        } else {
            let mut paragraph = line;
            let goes_on = |next: &String| next.starts_with(char::is_alphabetic);
            while let Some(next) = source.next_if(|next| !paragraph.trim().is_empty() && goes_on(next)) {
                paragraph = format!("{paragraph} {next}");
            }
            wrapped(&paragraph)
        };
        if !block.is_empty() && !lines.is_empty() {
            lines.push(String::new());
        }
        lines.extend(block);
    }
    lines
}

fn wrapped(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words(paragraph) {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => {
                line.push(' ');
                line.push_str(&word);
            }
            None => lines.push(safe_at_line_start(word)),
        }
    }
    lines
}

fn safe_at_line_start(mut word: String) -> String {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    if word.starts_with(['-', '+', '=', '#', '>', '%', ':']) || (digits > 0 && matches!(&word[digits..], "." | ")")) {
        word.insert(digits, '\\');
    }
    word
}

/// The words of `text`, escaped. Code in backticks is part of one word, spaces and all.
fn words(mut text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    while let (Some(c), Some(word)) = (text.chars().next(), words.last_mut()) {
        let mut length = c.len_utf8();
        if let Some(code) = code_span(text).filter(|_| !word.ends_with('`')) {
            length = code.len();
            word.push_str(code);
        } else if let Some(address) = web_address(text) {
            length = address.len();
            *word += &format!("<{address}>");
        } else if c.is_whitespace() {
            words.push(String::new());
        } else {
            let inside_word =
                word.ends_with(char::is_alphanumeric) && text[length..].starts_with(char::is_alphanumeric);
            if "\\`*[]<|~&".contains(c) || (c == '_' && !inside_word) || (c == ':' && text.starts_with("://")) {
                word.push('\\');
            }
            word.push(c);
        }
        text = &text[length..];
    }
    words.retain(|word| !word.is_empty());
    words
}

fn code_span(text: &str) -> Option<&str> {
    let (code, rest) = text.strip_prefix('`')?.split_once('`')?;
    (!code.trim().is_empty() && !rest.starts_with('`')).then(|| &text[..code.len() + 2])
}

fn web_address(text: &str) -> Option<&str> {
    let host = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let end = text.find(|c: char| c.is_whitespace() || "<>\"'`()[]\\".contains(c)).unwrap_or(text.len());
    host.starts_with(char::is_alphanumeric).then(|| text[..end].trim_end_matches(['.', ',', ';', ':', '!', '?']))
}
