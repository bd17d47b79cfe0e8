//! Exponential VSIDS: branch on the variable that has taken part in the most recent conflicts.
//!
//! Each conflict adds an increment to the activity of its variables, and the increment then grows,
//! which is the same as letting every activity decay. A binary heap finds the highest.

use crate::search::Rng;

const DECAY: f32 = 0.95;

const ABSENT: u32 = u32::MAX;

pub(super) struct Vsids {
    activities: Vec<f32>,
    increment: f32,
    heap: Vec<u32>,
    /// The index of each variable in `heap`.
    positions: Vec<u32>,
}

impl Vsids {
    /// Until the first conflicts, the order is random.
    pub fn new(variables: usize, mut rng: Rng) -> Self {
        let mut heap: Vec<u32> = (0..variables as u32).collect();
        rng.shuffle(&mut heap);
        let (mut activities, mut positions) = (vec![0.0; variables], vec![0; variables]);
        for (position, &variable) in heap.iter().enumerate() {
            positions[variable as usize] = position as u32;
            activities[variable as usize] = 1e-6 / (position + 1) as f32;
        }
        Self { activities, increment: 1.0, heap, positions }
    }

    #[inline]
    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.increment;
        if self.positions[variable] != ABSENT {
            self.sift_up(self.positions[variable] as usize, variable as u32);
        }
    }

    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > 1e20 {
            self.increment *= 1e-20;
            // The floor avoids subnormal numbers, which are slow.
            self.activities.iter_mut().for_each(|activity| *activity = activity.max(1e-10) * 1e-20);
        }
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if self.positions[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.sift_up(self.heap.len() - 1, variable as u32);
        }
    }

    /// Removes the most active variable.
    pub fn pop(&mut self) -> Option<usize> {
        let top = *self.heap.first()? as usize;
        let last = self.heap.pop()?;
        if !self.heap.is_empty() {
            self.sift_down(last);
        }
        self.positions[top] = ABSENT;
        Some(top)
    }

    #[inline(always)]
    fn activity_at(&self, position: usize) -> f32 {
        self.activities[self.heap[position] as usize]
    }

    #[inline(always)]
    fn place(&mut self, position: usize, variable: u32) {
        self.heap[position] = variable;
        self.positions[variable as usize] = position as u32;
    }

    #[inline]
    fn sift_up(&mut self, mut position: usize, variable: u32) {
        let activity = self.activities[variable as usize];
        while position > 0 && self.activity_at((position - 1) / 2) < activity {
            self.place(position, self.heap[(position - 1) / 2]);
            position = (position - 1) / 2;
        }
        self.place(position, variable);
    }

    fn sift_down(&mut self, variable: u32) {
        let (activity, mut position) = (self.activities[variable as usize], 0);
        while 2 * position + 1 < self.heap.len() {
            let (left, right) = (2 * position + 1, (2 * position + 2).min(self.heap.len() - 1));
            let child = left + usize::from(self.activity_at(right) > self.activity_at(left));
            if self.activity_at(child) <= activity {
                break;
            }
            self.place(position, self.heap[child]);
            position = child;
        }
        self.place(position, variable);
    }
}
