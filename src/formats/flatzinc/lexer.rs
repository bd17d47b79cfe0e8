//! Splits FlatZinc into tokens, and skips white space and comments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// An identifier or a keyword.
    Word(&'a str),
    Integer(i64),
    Float,
    Text,
    /// Punctuation, including `..` and `::`.
    Mark(&'a str),
    /// An integer that is too large, an unterminated string or a stray character.
    Invalid,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    rest: &'a str,
    /// The line of the last token, from 1, and its text.
    pub line: usize,
    pub spelling: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_start_matches('\u{FEFF}'), line: 1, spelling: "" }
    }

    fn skip_space(&mut self) {
        loop {
            let length = match self.rest.as_bytes() {
                [b' ' | b'\t', ..] | [b'\r', b'\n', ..] => 1,
                [b'\n' | b'\r', ..] => {
                    self.line += 1;
                    1
                }
                [b'%', ..] => self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()),
                _ => return,
            };
            self.rest = &self.rest[length..];
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let line = self.line;
        self.skip_space();
        let text = self.rest;
        let (token, length) = match text.as_bytes() {
            [] => {
                // An error at the end is about the last line that has something on it.
                self.line = line;
                return None;
            }
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => number(text),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let length = word_length(text);
                (Token::Word(&text[..length]), length)
            }
            [b'.', b'.', ..] | [b':', b':', ..] => (Token::Mark(&text[..2]), 2),
            [b':' | b';' | b',' | b'=' | b'(' | b')' | b'[' | b']' | b'{' | b'}', ..] => {
                (Token::Mark(&text[..1]), 1)
            }
            [b'"', ..] => string(text),
            _ => (Token::Invalid, text.ceil_char_boundary(1)),
        };
        (self.spelling, self.rest) = text.split_at(length);
        Some(token)
    }
}

fn word_length(text: &str) -> usize {
    text.bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        .unwrap_or(text.len())
}

fn number(text: &str) -> (Token<'_>, usize) {
    let mut length = 1 + word_length(&text[1..]);
    let digits = text[..length].trim_start_matches(['-', '+']);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => (digits, 10),
    };
    let has_fraction = matches!(text.as_bytes()[length..], [b'.', b'0'..=b'9', ..]);
    if radix == 10 && (has_fraction || digits.contains(['e', 'E'])) {
        length += if has_fraction { 1 + word_length(&text[length + 1..]) } else { 0 };
        if text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['-', '+']) {
            length += 1 + word_length(&text[length + 1..]);
        }
        return (
            if text[..length].parse::<f64>().is_ok() { Token::Float } else { Token::Invalid },
            length,
        );
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let value =
        i128::from_str_radix(digits, radix).ok().and_then(|value| i64::try_from(sign * value).ok());
    (value.map_or(Token::Invalid, Token::Integer), length)
}

fn string(text: &str) -> (Token<'_>, usize) {
    let mut is_escaped = false;
    for (index, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return (Token::Invalid, index),
            b'"' if !is_escaped => return (Token::Text, index + 1),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    (Token::Invalid, text.len())
}
