//! Straightforward implementations that the benchmarks compare with.

use super::covers::CoverInstance;

/// A first-fail search without propagation. Returns the number of solutions, up to two, and of
/// nodes.
pub fn count_sudoku(cells: &[u8]) -> (i64, u64) {
    fn search(empty: &mut [[usize; 3]], taken: &mut [u16; 27], totals: &mut (i64, u64)) {
        let free =
            |units: &[usize; 3]| 0x1FF & !(taken[units[0]] | taken[units[1]] | taken[units[2]]);
        let Some(most_constrained) =
            (0..empty.len()).min_by_key(|&cell| free(&empty[cell]).count_ones())
        else {
            return totals.0 += 1;
        };
        empty.swap(0, most_constrained);
        let (units, mut values) = (empty[0], free(&empty[0]));
        while values != 0 && totals.0 < 2 {
            let value = 1 << values.trailing_zeros();
            values ^= value;
            totals.1 += 1;
            units.iter().for_each(|&unit| taken[unit] ^= value);
            search(&mut empty[1..], taken, totals);
            units.iter().for_each(|&unit| taken[unit] ^= value);
        }
    }

    let (mut empty, mut taken, mut totals) = (Vec::new(), [0; 27], (0, 0));
    for (cell, &symbol) in cells.iter().enumerate().take(81) {
        let units = [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
        match symbol {
            b'1'..=b'9' => units.iter().for_each(|&unit| taken[unit] |= 1 << (symbol - b'1')),
            _ => empty.push(units),
        }
    }
    search(&mut empty, &mut taken, &mut totals);
    totals
}

/// Knuth's Algorithm X with dancing links. Node 0 is the head of the circular list of primary
/// items, and the following nodes are the heads of each item's list of subsets.
pub struct DancingLinks {
    nodes: Vec<LinkNode>,
    sizes: Vec<u32>,
}

#[derive(Clone, Copy)]
struct LinkNode {
    left: u32,
    right: u32,
    up: u32,
    down: u32,
    item: u32,
}

impl DancingLinks {
    pub fn new(cover: &CoverInstance) -> Self {
        let list_length = cover.primary as u32 + 1;
        let head = |node| {
            let (left, right) = if node < list_length {
                ((node + list_length - 1) % list_length, (node + 1) % list_length)
            } else {
                (node, node)
            };
            LinkNode { left, right, up: node, down: node, item: node }
        };
        let mut links = Self {
            nodes: (0..=cover.items as u32).map(head).collect(),
            sizes: vec![0; cover.items + 1],
        };
        for items in &cover.subsets {
            let (first, length) = (links.nodes.len() as u32, items.len() as u32);
            for (position, item) in (0..).zip(items.iter().map(|&item| item as u32 + 1)) {
                let (left, right) =
                    (first + (position + length - 1) % length, first + (position + 1) % length);
                let up = links.node(item).up;
                links.nodes.push(LinkNode { left, right, up, down: item, item });
                links.relink(first + position);
            }
        }
        links
    }

    pub fn count(&mut self) -> i64 {
        let (mut item, mut other) = (self.node(0).right, self.node(0).right);
        if item == 0 {
            return 1;
        }
        while other != 0 {
            item =
                if self.sizes[other as usize] < self.sizes[item as usize] { other } else { item };
            other = self.node(other).right;
        }
        self.cover(item);
        let mut count = 0;
        self.for_each_in_list(
            item,
            |node| node.down,
            |links, subset| {
                links.for_each_in_list(
                    subset,
                    |node| node.right,
                    |links, node| links.cover(links.nodes[node as usize].item),
                );
                count += links.count();
                links.for_each_in_list(
                    subset,
                    |node| node.left,
                    |links, node| links.uncover(links.nodes[node as usize].item),
                );
            },
        );
        self.uncover(item);
        count
    }

    fn node(&mut self, node: u32) -> &mut LinkNode {
        &mut self.nodes[node as usize]
    }

    /// Visits every node of a circular list except `start`.
    fn for_each_in_list(
        &mut self,
        start: u32,
        next: impl Fn(&LinkNode) -> u32,
        mut visit: impl FnMut(&mut Self, u32),
    ) {
        let mut node = next(self.node(start));
        while node != start {
            visit(self, node);
            node = next(self.node(node));
        }
    }

    fn cover(&mut self, item: u32) {
        let LinkNode { left, right, .. } = *self.node(item);
        self.node(left).right = right;
        self.node(right).left = left;
        self.for_each_in_list(
            item,
            |node| node.down,
            |links, subset| links.for_each_in_list(subset, |node| node.right, Self::unlink),
        );
    }

    fn uncover(&mut self, item: u32) {
        self.for_each_in_list(
            item,
            |node| node.up,
            |links, subset| links.for_each_in_list(subset, |node| node.left, Self::relink),
        );
        let LinkNode { left, right, .. } = *self.node(item);
        self.node(left).right = item;
        self.node(right).left = item;
    }

    fn unlink(&mut self, node: u32) {
        let LinkNode { up, down, item, .. } = *self.node(node);
        self.node(up).down = down;
        self.node(down).up = up;
        self.sizes[item as usize] -= 1;
    }

    fn relink(&mut self, node: u32) {
        let LinkNode { up, down, item, .. } = *self.node(node);
        self.node(up).down = node;
        self.node(down).up = node;
        self.sizes[item as usize] += 1;
    }
}
