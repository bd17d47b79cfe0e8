//! A crossword as text: lines such as `Title: Hook`, the grid, and clues under `Across` and `Down`.

use super::Squares;
use super::wording::{CREDITS, Clue, Direction, Wording};
use crate::cli::ending::Result;
use crate::cli::files::row::SEPARATORS;
use crate::cli::files::source::Line;
use crate::cli::files::{Board, Margins};
use crate::cli::terminal::inert;

/// The lines around the grid, as they were.
pub struct Text {
    above: Vec<String>,
    below: Vec<String>,
}

impl Text {
    pub fn read(file: String, mut lines: Vec<Line>) -> Result<(Self, Board)> {
        let credits = lines.iter().take_while(|line| read_credit(&line.text).is_some()).count();
        let mut above: Vec<_> = lines.drain(..credits).map(|line| line.text).collect();
        // In capitals, `ACROSS` may be a row of the grid, but not after a blank line.
        let starts_clues =
            |pair: &[Line]| pair[0].is_blank() && read_direction(&pair[1].text).is_some();
        let end = lines.windows(2).position(starts_clues).unwrap_or(lines.len());
        let below = lines.drain(end..).map(|line| line.text).collect();
        let board = Board::from_lines(file, lines, Margins::MayBeOpen)?;
        above.extend(board.titles.iter().cloned());
        Ok((Self { above, below }, board))
    }

    pub fn new(wording: &Wording) -> Self {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let credits = CREDITS.iter().zip(&wording.credits).filter(|(_, text)| !text.is_empty());
        let credit = |(name, text): (&&str, &String)| {
            format!("{}{}: {}", name[..1].to_uppercase(), &name[1..], one_line(text))
        };
        let mut below = Vec::new();
        for direction in Direction::BOTH {
            let mut clues =
                wording.clues(direction).filter(|clue| !clue.text.is_empty()).peekable();
            if clues.peek().is_some() {
                below.extend([String::new(), direction.name().to_owned()]);
                below.extend(clues.map(|clue| format!("{}. {}", clue.label, one_line(&clue.text))));
            }
        }
        Self { above: credits.map(credit).collect(), below }
    }

    pub fn wording(&self) -> Wording {
        let mut wording = Wording::default();
        for line in &self.above {
            // Of lines without a label, the first is the title and the rest are notes.
            let unlabelled = if wording.credits[0].is_empty() { 0 } else { CREDITS.len() - 1 };
            let (index, text) = read_credit(line).unwrap_or((unlabelled, line));
            let credit = &mut wording.credits[index];
            *credit =
                format!("{credit} {}", text.trim_matches(SEPARATORS).trim()).trim().to_owned();
        }
        let mut direction = Direction::Across;
        for line in &self.below {
            direction = read_direction(line).unwrap_or(direction);
            if let Some((label, text)) = line.trim().split_once(char::is_whitespace) {
                let label = label.trim_end_matches(['.', ')', ':']).to_owned();
                wording.clues.push(Clue { direction, label, text: text.trim().to_owned() });
            }
        }
        wording
    }

    pub fn filled(self, squares: &Squares, ending: Option<&str>) -> Vec<u8> {
        let has_rebus = squares.iter().flatten().any(|tile| crate::text::letters(tile).count() > 1);
        let separator = match ending {
            Some("csv") => ",",
            Some("tsv") => "\t",
            _ if has_rebus => " ",
            _ => "",
        };
        let gap = (!self.above.is_empty()).then(String::new);
        let rows = squares.iter().map(|row| row.join(separator));
        let lines = self.above.into_iter().chain(gap).chain(rows).chain(self.below);
        // A text file is as likely to be shown on a terminal as the output is.
        let write =
            |line: String| line.split('\t').map(inert).collect::<Vec<_>>().join("\t") + "\n";
        lines.map(write).collect::<String>().into_bytes()
    }
}

fn read_credit(line: &str) -> Option<(usize, &str)> {
    let (label, text) = line.split_once(':')?;
    Some((CREDITS.iter().position(|name| name.eq_ignore_ascii_case(label.trim()))?, text))
}

fn read_direction(line: &str) -> Option<Direction> {
    let word = line.trim().trim_end_matches(':');
    Direction::BOTH.into_iter().find(|direction| direction.name().eq_ignore_ascii_case(word))
}
