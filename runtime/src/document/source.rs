//! The text of a document, and what lies between its values: spaces, comments, commas and line ends.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// What stands in the mask for each byte of a comment.
const COMMENT: u8 = b'#';

/// Offsets count from after the byte-order mark.
pub(super) struct Source<'a> {
    pub mark: &'a str,
    pub text: &'a str,
    /// The text with its comments covered, so that a line end or a comma in one is not taken for real.
    mask: Vec<u8>,
    /// The comments and trailing commas, in order.
    extras: Vec<Range<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(whole: &'a str) -> Self {
        let text = whole.strip_prefix('\u{feff}').unwrap_or(whole);
        let (mut mask, mut extras) = (text.as_bytes().to_vec(), Vec::new());
        let mut scanner = Scanner::new(text, &ScannerOptions::default());
        let (mut follows_value, mut comma) = (false, None);
        // What cannot be scanned is left for the reader to refuse.
        while let Ok(Some(token)) = scanner.scan() {
            let range = scanner.token_start()..scanner.token_end();
            if let Token::CommentLine(_) | Token::CommentBlock(_) = token {
                mask[range.clone()].fill(COMMENT);
                extras.push(range);
                continue;
            }
            extras.extend(comma.take().filter(|_| matches!(token, Token::CloseBrace | Token::CloseBracket)));
            comma = (follows_value && token == Token::Comma).then_some(range);
            follows_value = !matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Comma | Token::Colon);
        }
        extras.sort_by_key(|range| range.start);
        Self { mark: &whole[..whole.len() - text.len()], text, mask, extras }
    }

    /// The text with spaces for all that JSON does not have. Every value keeps its line and column.
    pub fn plain_json(&self) -> String {
        let (mut plain, mut done) = (self.mark.to_owned(), 0);
        for extra in &self.extras {
            plain += &self.text[done..extra.start];
            plain.extend(self.text[extra.clone()].chars().map(|c| if c == '\n' { c } else { ' ' }));
            done = extra.end;
        }
        plain + &self.text[done..]
    }

    fn skip(&self, at: usize, skipped: impl Fn(u8) -> bool) -> usize {
        at + self.mask[at..].iter().take_while(|&&byte| skipped(byte)).count()
    }

    fn skip_back(&self, at: usize, skipped: impl Fn(u8) -> bool) -> usize {
        at - self.mask[..at].iter().rev().take_while(|&&byte| skipped(byte)).count()
    }

    /// The end of the spaces that start at `at`.
    pub fn after_spaces(&self, at: usize) -> usize {
        self.skip(at, is_space)
    }

    /// The start of the spaces that end at `at`.
    pub fn before_spaces(&self, at: usize) -> usize {
        self.skip_back(at, is_space)
    }

    /// The end of whatever comes last before `at`, a comment too.
    pub fn before_whitespace(&self, at: usize) -> usize {
        self.skip_back(at, |byte| byte.is_ascii_whitespace())
    }

    /// The comma after the value that ends at `end`.
    pub fn comma_after(&self, end: usize) -> Option<usize> {
        Some(self.skip(end, |byte| byte.is_ascii_whitespace() || byte == COMMENT))
            .filter(|&at| self.mask.get(at) == Some(&b','))
    }

    /// Where the line ends, if only spaces and comments follow `at` on it.
    pub fn end_of_line(&self, at: usize) -> Option<usize> {
        let end = self.skip(at, |byte| is_space(byte) || byte == COMMENT);
        matches!(self.mask.get(end), Some(b'\r' | b'\n')).then_some(end)
    }

    /// Where the line before ends, if only spaces come before `at` on its own.
    pub fn end_of_line_before(&self, at: usize) -> Option<usize> {
        let before = &self.mask[..self.before_spaces(at)];
        before
            .strip_suffix(b"\r\n")
            .or_else(|| before.strip_suffix(b"\n"))
            .or_else(|| before.strip_suffix(b"\r"))
            .map(<[u8]>::len)
    }

    /// The spaces before `at`, if nothing else comes before it on its line.
    pub fn indentation(&self, at: usize) -> Option<&'a str> {
        self.end_of_line_before(at).map(|_| &self.text[self.before_spaces(at)..at])
    }

    /// The start of the line that `at` is on.
    fn start_of_line(&self, at: usize) -> usize {
        self.skip_back(at, |byte| !is_line_end(byte))
    }

    /// The spaces that start the line of `at`.
    pub fn margin(&self, at: usize) -> &'a str {
        let start = self.start_of_line(at);
        &self.text[start..self.after_spaces(start)]
    }

    /// The start of the comments that come just before `at` on its line, or else `at`.
    pub fn comments_before(&self, at: usize) -> usize {
        self.after_spaces(self.skip_back(at, |byte| is_space(byte) || byte == COMMENT))
    }

    /// The same, with the lines of nothing but comments that stand directly above, if `at` comes first on its line.
    pub fn comments_above(&self, at: usize) -> usize {
        let mut start = self.comments_before(at);
        while let Some(end) = self.end_of_line_before(start) {
            let above = self.comments_before(end);
            if above == end || self.end_of_line_before(above).is_none() {
                break;
            }
            start = above;
        }
        start
    }

    /// The end of the comments that follow `at` on its line, or else `at`.
    pub fn comments_after(&self, at: usize) -> usize {
        self.before_spaces(self.skip(at, |byte| is_space(byte) || byte == COMMENT)).max(at)
    }

    /// Whether the member or item at `at` has no other before it on its line.
    pub fn is_first_on_line(&self, at: usize) -> bool {
        !self.mask[..self.before_spaces(self.comments_before(at))].ends_with(b",")
    }

    pub fn has_comment(&self, range: Range<usize>) -> bool {
        let first = self.extras.partition_point(|extra| extra.start < range.start);
        self.extras[first..]
            .iter()
            .take_while(|extra| extra.start < range.end)
            .any(|extra| self.mask[extra.start] == COMMENT)
    }
}

fn is_space(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\r' || byte == b'\n'
}

/// Whether `text` has more than one line.
pub(super) fn has_line_end(text: &str) -> bool {
    text.bytes().any(is_line_end)
}
