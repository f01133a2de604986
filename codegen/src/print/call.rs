//! The text of macro calls. `prettyplease` would put spaces all through the types in them.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use crate::emit::{Builder, Call, Setter};
use crate::error::printable;

const WIDTH: usize = 110;

/// On one line if it fits. Otherwise each list starts a line, and fills as many as it needs.
pub(super) fn write(text: &mut String, Call { name, lists }: &Call) {
    let lists: Vec<Vec<String>> = lists.iter().map(|list| pieces(quote::quote!(#(#list),*))).collect();
    if lists.iter().flatten().map(|piece| piece.len() + 1).sum::<usize>() + name.len() < WIDTH {
        let lists: Vec<String> = lists.iter().map(|list| list.join(" ")).collect();
        return *text += &format!("_rt::{name}!({});\n", lists.join("; ").trim_end());
    }
    *text += &format!("_rt::{name}! {{");
    for (index, list) in lists.iter().enumerate() {
        *text += if index > 0 { ";" } else { "" };
        let mut column = WIDTH;
        for piece in list {
            if column + piece.len() >= WIDTH {
                *text += "\n   ";
                column = 3;
            }
            text.extend([" ", piece]);
            column += piece.len() + 1;
        }
    }
    *text += "\n}\n";
}

pub(super) fn write_builder(text: &mut String, Builder { head, setters }: &Builder) {
    *text += &format!("\n    _builder! {{\n        {};\n", compact(head));
    for Setter { kind, docs, arguments } in setters {
        if docs.is_empty() {
            *text += &format!("        _{kind}!({});\n", compact(arguments));
            continue;
        }
        *text += &format!("        _{kind}! {{\n");
        for line in docs {
            text.extend([format!("            /// {}", printable(line)).trim_end(), "\n"]);
        }
        *text += &format!("            {}\n        }}\n", compact(arguments));
    }
    *text += "    }\n";
}

/// `tokens` on one line, with spaces only where a person would put them.
pub(super) fn compact(tokens: &TokenStream) -> String {
    pieces(tokens.clone()).join(" ")
}

/// The same text, cut where a line may end: after each comma that is not in a type's arguments.
fn pieces(tokens: TokenStream) -> Vec<String> {
    let mut pieces = Pieces::default();
    pieces.add(tokens);
    pieces.done.extend(Some(pieces.current).filter(|last| !last.is_empty()));
    pieces.done
}

#[derive(Default)]
struct Pieces {
    done: Vec<String>,
    current: String,
    open_angles: usize,
}

impl Pieces {
    fn add(&mut self, tokens: TokenStream) {
        let (mut operator, mut needs_space) = (String::new(), false);
        for token in tokens {
            let is_word = !matches!(token, TokenTree::Punct(_));
            match token {
                TokenTree::Punct(mark) => {
                    operator.push(mark.as_char());
                    if mark.spacing() == Spacing::Alone || !["=", "-", ":"].contains(&operator.as_str()) {
                        self.add_operator(&std::mem::take(&mut operator));
                    }
                }
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::Brace => ("{ ", " }"),
                        Delimiter::None => ("", ""),
                    };
                    self.current += open;
                    self.add(group.stream());
                    self.current += close;
                }
                word => {
                    self.current += if needs_space { " " } else { "" };
                    self.current += &word.to_string();
                }
            }
            needs_space = is_word;
        }
    }

    fn add_operator(&mut self, operator: &str) {
        match operator {
            "<" => self.open_angles += 1,
            ">" => self.open_angles = self.open_angles.saturating_sub(1),
            _ => {}
        }
        match operator {
            "," if self.open_angles == 0 => self.done.push(std::mem::take(&mut self.current) + ","),
            "=" | "=>" | "->" => self.current.extend([" ", operator, " "]),
            "," | ":" => self.current.extend([operator, " "]),
            _ => self.current += operator,
        }
    }
}

#[test]
fn a_type_is_spelled_as_a_person_would_and_stays_on_one_line() {
    let expected =
        ["A: Self::B => Vec<rt::Int<-5, { i64::MAX as i128 }, ()>>,", "A: is_a as_a -> &[Option<&'static str>]"];
    assert_eq!(pieces(expected.join(" ").parse().unwrap()), expected);
}
