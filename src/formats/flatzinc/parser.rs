//! The syntax of FlatZinc's items and expressions, by recursive descent.

use super::lexer::{Lexer, Token};
use crate::formats::Result;
use crate::input::{MAX_LABEL_BYTES, TextError, quote};

/// The deepest nesting of brackets.
const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub enum Expression<'a> {
    /// Also a Boolean, as 0 or 1.
    Integer(i64),
    /// A float, or a range or set of them.
    Float,
    Text,
    Range(i64, i64),
    Set(Vec<i64>),
    Name(&'a str),
    Access(&'a str, i64),
    Array(Vec<Expression<'a>>),
    Call(&'a str, Vec<Expression<'a>>),
}

pub enum Item<'a> {
    Declaration(Declaration<'a>),
    Constraint {
        predicate: &'a str,
        arguments: Vec<Expression<'a>>,
    },
    /// The objective, if any, comes with whether it is maximised.
    Solve {
        annotations: Vec<Expression<'a>>,
        objective: Option<(Expression<'a>, bool)>,
    },
}

pub struct Declaration<'a> {
    pub name: &'a str,
    /// The number of elements, for an array.
    pub length: Option<i64>,
    pub is_variable: bool,
    pub is_set: bool,
    /// A name such as `int`, or the possible values.
    pub base_type: Expression<'a>,
    pub annotations: Vec<Expression<'a>>,
    pub value: Option<Expression<'a>>,
}

pub struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The next token, which the lexer has already read.
    token: Option<Token<'a>>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Lexer::new(text);
        Self { token: lexer.next(), lexer }
    }

    pub fn line(&self) -> usize {
        self.lexer.line
    }

    /// The next item, and the line on which it starts. Declarations of predicates are skipped.
    pub fn next_item(&mut self) -> Result<Option<(Item<'a>, usize)>> {
        while self.accept("predicate") {
            while self.token.is_some_and(|token| token != Token::Mark(";")) {
                self.advance();
            }
            self.expect(";")?;
        }
        let line = self.line();
        let item = if self.token.is_none() {
            return Ok(None);
        } else if self.accept("constraint") {
            let predicate = self.name()?;
            self.expect("(")?;
            let arguments = self.list(")", 1)?;
            self.annotations()?;
            Item::Constraint { predicate, arguments }
        } else if self.accept("solve") {
            Item::Solve { annotations: self.annotations()?, objective: self.objective()? }
        } else {
            Item::Declaration(self.declaration()?)
        };
        self.expect(";")?;
        Ok(Some((item, line)))
    }

    fn objective(&mut self) -> Result<Option<(Expression<'a>, bool)>> {
        let maximizes = self.accept("maximize");
        if maximizes || self.accept("minimize") {
            return Ok(Some((self.expression(0)?, maximizes)));
        }
        self.expect("satisfy").map(|()| None)
    }

    fn declaration(&mut self) -> Result<Declaration<'a>> {
        let mut length = None;
        if self.accept("array") {
            self.expect("[")?;
            match self.expression(1)? {
                Expression::Range(1, last) => length = Some(last.max(0)),
                _ => return Err(self.error("an array's indexes must be 1..n".to_owned())),
            }
            self.expect("]")?;
            self.expect("of")?;
        }
        let (is_variable, is_set) = (self.accept("var"), self.accept("set"));
        if is_set {
            self.expect("of")?;
        }
        if matches!(self.token, Some(Token::Word(word)) if !["int", "bool", "float"].contains(&word))
        {
            return Err(self.unexpected(
                "a type, a constraint or a solve item (compile MiniZinc to FlatZinc first)",
            ));
        }
        let base_type = self.expression(0)?;
        self.expect(":")?;
        let (name, annotations) = (self.name()?, self.annotations()?);
        let value = self.accept("=").then(|| self.expression(0)).transpose()?;
        Ok(Declaration { name, length, is_variable, is_set, base_type, annotations, value })
    }

    fn annotations(&mut self) -> Result<Vec<Expression<'a>>> {
        std::iter::from_fn(|| self.accept("::").then(|| self.expression(0))).collect()
    }

    fn expression(&mut self, depth: usize) -> Result<Expression<'a>> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("brackets are nested more than {MAX_DEPTH} deep")));
        }
        Ok(match self.token {
            Some(Token::Integer(_)) => {
                let first = self.integer()?;
                if self.accept("..") {
                    Expression::Range(first, self.integer()?)
                } else {
                    Expression::Integer(first)
                }
            }
            Some(Token::Float) => {
                self.advance();
                if self.accept("..") {
                    self.expression(depth + 1).map(|_| Expression::Float)?
                } else {
                    Expression::Float
                }
            }
            Some(Token::Text) => {
                self.advance();
                Expression::Text
            }
            Some(Token::Word(_)) => match self.name()? {
                name @ ("true" | "false") => Expression::Integer((name == "true").into()),
                name if self.accept("(") => Expression::Call(name, self.list(")", depth + 1)?),
                name if self.accept("[") => {
                    let index = self.integer()?;
                    self.expect("]").map(|()| Expression::Access(name, index))?
                }
                name => Expression::Name(name),
            },
            Some(Token::Mark("[")) => {
                self.advance();
                Expression::Array(self.list("]", depth + 1)?)
            }
            Some(Token::Mark("{")) => {
                self.advance();
                self.set(depth + 1)?
            }
            _ => return Err(self.unexpected("a value")),
        })
    }

    fn set(&mut self, depth: usize) -> Result<Expression<'a>> {
        let mut values = Vec::new();
        for member in self.list("}", depth)? {
            match member {
                Expression::Integer(value) => values.push(value),
                Expression::Float => return Ok(Expression::Float),
                _ => return Err(self.error("a set may contain only integers".to_owned())),
            }
        }
        Ok(Expression::Set(values))
    }

    /// Expressions with commas between them, up to and including the closing bracket.
    fn list(&mut self, closing: &str, depth: usize) -> Result<Vec<Expression<'a>>> {
        let mut expressions = Vec::new();
        while !self.accept(closing) {
            expressions.push(self.expression(depth)?);
            if !self.accept(",") {
                self.expect(closing)?;
                break;
            }
        }
        Ok(expressions)
    }

    fn integer(&mut self) -> Result<i64> {
        let Some(Token::Integer(value)) = self.token else {
            return Err(self.unexpected("an integer of 64 bits"));
        };
        self.advance();
        Ok(value)
    }

    fn name(&mut self) -> Result<&'a str> {
        let Some(Token::Word(name)) = self.token else { return Err(self.unexpected("a name")) };
        if name.len() > MAX_LABEL_BYTES {
            return Err(self
                .error(format!("the name {} has more than {MAX_LABEL_BYTES} bytes", quote(name))));
        }
        self.advance();
        Ok(name)
    }

    fn advance(&mut self) {
        self.token = self.lexer.next();
    }

    /// Reads the next token if it is this keyword or mark.
    fn accept(&mut self, wanted: &str) -> bool {
        let is_next =
            matches!(self.token, Some(Token::Word(text) | Token::Mark(text)) if text == wanted);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        if self.accept(wanted) { Ok(()) } else { Err(self.unexpected(&quote(wanted))) }
    }

    fn unexpected(&self, wanted: &str) -> TextError {
        let found =
            self.token.map_or("the end of the model".to_owned(), |_| quote(self.lexer.spelling));
        self.error(format!("expected {wanted}, found {found}"))
    }

    fn error(&self, cause: String) -> TextError {
        TextError::new(cause).on_line(self.line())
    }
}
