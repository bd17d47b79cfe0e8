//! A list of lists in one allocation, known as compressed sparse rows.

#[derive(Clone, Debug)]
pub struct Rows<T> {
    items: Vec<T>,
    /// The index in `items` at which each row starts, and finally the length of `items`.
    starts: Vec<u32>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }
}

impl<T> Rows<T> {
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.starts.push(self.items.len() as u32);
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<T: Copy> Rows<T> {
    /// Groups items by their row, in linear time. Within a row they keep their order.
    pub fn grouped(rows: usize, entries: &[(u32, T)]) -> Self {
        let mut starts = vec![0; rows + 2];
        entries.iter().for_each(|&(row, _)| starts[row as usize + 2] += 1);
        (2..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut items: Vec<T> = entries.iter().map(|&(_, item)| item).collect();
        for &(row, item) in entries {
            let next = &mut starts[row as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Self { items, starts }
    }
}

impl<T> std::ops::Index<usize> for Rows<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, row: usize) -> &[T] {
        &self.items[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}
