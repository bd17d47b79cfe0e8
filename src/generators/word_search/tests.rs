//! Checks generated word searches by reading their text, and proofs against brute force.

use super::*;
use crate::generators::finish;
use crate::grid::Grid;
use crate::words::Folding;

type Path = Vec<(i32, i32)>;

#[derive(Debug, Default)]
struct Case {
    rows: usize,
    columns: usize,
    words: Vec<String>,
    forbidden: Vec<String>,
    alphabet: &'static str,
    directions: Vec<Direction>,
}

fn list(words: &str) -> Vec<String> {
    words.split(' ').map(str::to_owned).collect()
}

fn square(side: usize, words: &str) -> Case {
    Case { rows: side, columns: side, words: list(words), ..Case::default() }
}

impl Case {
    fn generate(&self, seed: u64, ticks: u64) -> Result<GeneratedWordSearch, Infeasibility> {
        let Self { rows, columns, words, forbidden, alphabet, directions } = self;
        let (rows, columns, directions) = (*rows, *columns, directions.clone());
        let folding = Folding::default();
        let rules =
            WordSearchRules { rows, columns, words, forbidden, alphabet, directions, folding };
        let model = Arc::new(WordSearchModel::new(rules).unwrap());
        model.infeasibility().map_or(Ok(()), Err)?;
        finish(WordSearchGenerator::new(&model, Rng::new(seed)), ticks)
    }

    fn allowed_directions(&self) -> Vec<Direction> {
        if self.directions.is_empty() {
            Direction::all().collect()
        } else {
            self.directions.clone()
        }
    }

    /// `tiles` are folded, row by row.
    fn paths(&self, tiles: &[String], word: &str, directions: &[Direction]) -> Vec<Path> {
        let (rows, columns) = (self.rows as i32, self.columns as i32);
        let word = Folding::default().fold(word).replace('-', "");
        let letters: Vec<_> = crate::text::letters(&word).collect();
        let has = |&(row, column): &(i32, i32), letter: &&str| {
            (0..rows).contains(&row)
                && (0..columns).contains(&column)
                && tiles[(row * columns + column) as usize] == *letter
        };
        let mut paths = Vec::new();
        for (cell, Direction { down, right }) in
            (0..rows * columns).flat_map(|cell| directions.iter().map(move |step| (cell, step)))
        {
            let at = |index| (cell / columns + index * down, cell % columns + index * right);
            let path = (0..letters.len() as i32).map(at);
            if path.clone().zip(&letters).all(|(cell, letter)| has(&cell, letter)) {
                paths.push(path.collect());
            }
        }
        paths
    }

    fn spells_nothing_else(&self, tiles: &[String], placed: &[Path]) -> bool {
        let all: Vec<_> = Direction::all().collect();
        let words = self.words.iter().chain(&self.forbidden);
        let is_inside = |path: &Path, own: &Path| path.iter().all(|cell| own.contains(cell));
        let mut found = words.flat_map(|word| self.paths(tiles, word, &all));
        found.all(|path| placed.iter().any(|own| is_inside(&path, own)))
    }

    /// Returns the words' paths.
    fn check(&self, puzzle: &GeneratedWordSearch) -> Vec<Path> {
        let grid = Grid::read(&puzzle.rows, usize::MAX).unwrap();
        assert_eq!((grid.rows(), grid.columns()), (self.rows, self.columns), "{puzzle:?}");
        let tiles: Vec<_> = grid.tiles().map(|(_, tile)| Folding::default().fold(tile)).collect();
        let pair = |cell: &Cell| (cell.row as i32, cell.column as i32);
        let placed: Vec<Path> =
            puzzle.words.iter().map(|word| word.cells.iter().map(pair).collect()).collect();
        assert_eq!(placed.len(), self.words.len());
        for (word, path) in self.words.iter().zip(&placed) {
            let paths = self.paths(&tiles, word, &self.allowed_directions());
            assert!(paths.contains(path), "{word} in {:?}", puzzle.rows);
        }
        assert!(self.spells_nothing_else(&tiles, &placed), "{self:?} {:?}", puzzle.rows);
        placed
    }

    /// Whether any grid over A and B is a valid puzzle, with every letter allowed as filler.
    fn has_puzzle(&self) -> bool {
        (0..1 << (self.rows * self.columns)).any(|bits: usize| {
            let tile = |cell: usize| ["a", "b"][bits >> cell & 1].to_owned();
            let tiles: Vec<_> = (0..self.rows * self.columns).map(tile).collect();
            self.can_choose_paths(&tiles, &mut Vec::new())
        })
    }

    fn can_choose_paths(&self, tiles: &[String], placed: &mut Vec<Path>) -> bool {
        let Some(word) = self.words.get(placed.len()) else {
            return self.spells_nothing_else(tiles, placed);
        };
        self.paths(tiles, word, &self.allowed_directions()).into_iter().any(|path| {
            placed.push(path);
            let is_valid = self.can_choose_paths(tiles, placed);
            placed.pop();
            is_valid
        })
    }
}

fn random_words(
    random: &mut fastrand::Rng,
    count: usize,
    letters: &[u8],
    most: usize,
) -> Vec<String> {
    let mut word = || {
        let length = random.usize(most / 2..=most);
        (0..length).map(|_| char::from(letters[random.usize(..letters.len())])).collect()
    };
    let mut words: Vec<String> = (0..count).map(|_| word()).collect();
    words.sort();
    words.dedup();
    words
}

#[test]
fn every_puzzle_keeps_its_promise_however_it_is_sliced() {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in 0..40 {
        let case = Case {
            rows: random.usize(8..12),
            columns: random.usize(8..12),
            words: random_words(&mut random, 8, b"ETAOINS", 7),
            forbidden: random_words(&mut random, 10, b"ETAOINS", 4),
            alphabet: ["", "ETAOINSRH"][random.usize(..2)],
            directions: Direction::all().filter(|_| random.bool()).collect(),
        };
        let puzzle = case.generate(seed, 1_000_000).unwrap();
        case.check(&puzzle);
        assert_eq!(case.generate(seed, random.u64(1..1_000)), Ok(puzzle));
    }
}

#[test]
fn the_exhaustive_search_agrees_with_brute_force() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut possible = 0;
    for _ in 0..150 {
        let (rows, columns) = [(1, 6), (2, 3), (3, 2), (2, 4)][random.usize(..4)];
        let words = random_words(&mut random, 2, b"AB", 4);
        let count = random.usize(..2);
        let forbidden = random_words(&mut random, count, b"AB", 4);
        let directions: Vec<_> = Direction::all().filter(|_| random.bool()).collect();
        let (alphabet, folding) = ("AB", Folding::default());
        let case =
            Case { rows, columns, words, forbidden, alphabet, directions: directions.clone() };
        let (words, forbidden) = (&case.words[..], &case.forbidden[..]);
        let rules =
            WordSearchRules { rows, columns, words, forbidden, alphabet, directions, folding };
        let model = Arc::new(WordSearchModel::new(rules).unwrap());
        let mut search = ExhaustiveSearch::new(Board::new(model.clone()), Rng::new(0));
        let end = std::iter::repeat_with(|| search.step()).find(|&end| end != Status::Searching);
        let is_solved = end == Some(Status::Solved);
        assert_eq!(is_solved, case.has_puzzle(), "{case:?}");
        if is_solved {
            assert_eq!(model.infeasibility(), None);
            case.check(&search.board.to_puzzle());
            possible += 1;
        }
    }
    assert!((15..135).contains(&possible), "{possible}");
}

#[test]
fn a_tight_grid_has_crossings_and_mixed_directions() {
    let words = "ALLIGATOR ANTELOPE BUFFALO CHEETAH DOLPHIN ELEPHANT FLAMINGO GIRAFFE GORILLA \
                 HAMSTER JAGUAR KOALA LEOPARD MONKEY OTTER PANDA RABBIT TIGER WALRUS ZEBRA";
    let case = square(12, words);
    for seed in 0..3 {
        let paths = case.check(&case.generate(seed, 1_000_000).unwrap());
        let step = |path: &Path| (path[1].0 - path[0].0, path[1].1 - path[0].1);
        let steps: std::collections::HashSet<_> = paths.iter().map(step).collect();
        let cells: std::collections::HashSet<_> = paths.iter().flatten().collect();
        assert!(steps.len() >= 5 && cells.len() < paths.concat().len(), "{steps:?}");
    }
}

#[test]
fn a_word_lies_inside_another_only_if_it_must() {
    let case = square(8, "SUN URANUS CAT CATS");
    for seed in 0..20 {
        let paths = case.check(&case.generate(seed, 1_000_000).unwrap());
        assert!(!paths[0].iter().all(|cell| paths[1].contains(cell)));
    }
    let line = Case { rows: 1, ..square(6, "SUN URANUS") };
    line.check(&line.generate(0, 1_000_000).unwrap());
}

#[test]
fn the_filler_has_the_script_of_the_words() {
    use icu_properties::{CodePointMapData, props::Script};
    let script = |character| CodePointMapData::<Script>::new().get(character);
    let lists = [
        "Straße Äpfel T-Rex",
        "ήλιος άστρο",
        "ёж кошка",
        "שלום ספר",
        "ねこ いぬ",
        "猫",
        "किताब पानी",
        "고양이 개",
    ];
    for words in lists {
        let case = square(8, words);
        let puzzle = case.generate(0, 1_000_000).unwrap();
        case.check(&puzzle);
        let expected = script(words.chars().next().unwrap());
        let text = puzzle.rows.concat().replace(' ', "");
        assert!(text.chars().all(|character| script(character) == expected), "{text}");
    }
    let flags = Case { alphabet: "🇫 🇷 🇩🇪 👍🏽", ..square(5, "🐶🐱🐭") };
    flags.check(&flags.generate(0, 1_000_000).unwrap());
}

#[test]
fn an_impossible_recipe_gets_its_reason() {
    let across = vec![Direction { down: 0, right: 1 }];
    let cases = [
        (square(3, "ABCD"), "\"ABCD\" has 4 letters"),
        (square(3, "ABC DEF GHI JKL"), "need 12 cells"),
        (Case { directions: across, ..square(3, "ABC ACB BAC BCA") }, "do not fit"),
        (Case { alphabet: "X", forbidden: list("XX"), ..square(3, "ABC") }, "forbidden word"),
    ];
    for (case, reason) in cases {
        let explanation = case.generate(0, 1_000_000).unwrap_err().explanation;
        assert!(explanation.contains(reason), "{explanation}");
    }
}
