//! The entries of a word list.

/// Words as they were spelled, with their scores, in the order given. Some may match each other.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    text: String,
    ends: Vec<u32>,
    scores: Vec<i32>,
}

impl Entries {
    pub fn add(&mut self, word: &str, score: i32) {
        self.text.push_str(word);
        self.ends.push(self.text.len() as u32);
        self.scores.push(score);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn spelling(&self, entry: usize) -> &str {
        let start = entry.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[entry] as usize]
    }

    pub fn score(&self, entry: usize) -> i32 {
        self.scores[entry]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, i32)> {
        (0..self.len()).map(|entry| (self.spelling(entry), self.score(entry)))
    }

    pub fn bytes(&self) -> usize {
        self.text.capacity() + 4 * (self.ends.capacity() + self.scores.capacity())
    }
}

impl<'a> FromIterator<(&'a str, i32)> for Entries {
    fn from_iter<I: IntoIterator<Item = (&'a str, i32)>>(words: I) -> Self {
        let mut entries = Self::default();
        words.into_iter().for_each(|(word, score)| entries.add(word, score));
        entries
    }
}
