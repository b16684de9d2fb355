//! What a change has been found to reach so far, and how likely each way there is to be run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::query::symbol::Symbol;

/// A way that is in doubt is given up at this chance.
const MIN_CHANCE: f32 = 0.0005;

/// One step from a symbol to what depends on it.
#[derive(Clone, Copy)]
pub struct Step {
    /// About how often running the user runs what it uses.
    chance: f32,
    /// It rests on a name or a convention, and not on a link.
    is_guess: bool,
}

/// The best way from a change to one symbol.
#[derive(Clone, Copy)]
pub struct Way {
    /// How many uses lie on it. It is 0 for a change itself.
    pub distance: usize,
    pub chance: f32,
    /// Every way there has a guess on it.
    pub is_guess: bool,
}

#[derive(Clone)]
pub struct Reached {
    pub symbol: Symbol,
    pub way: Way,
}

#[derive(Default)]
pub struct Frontier {
    /// In the order in which they were first reached.
    pub reached: Vec<Reached>,
    positions: FxHashMap<Symbol, usize>,
    /// The positions of those whose users are still to be sought, by the bits of their chances. Those order alike.
    pending: BinaryHeap<(u32, Reverse<usize>)>,
    is_pending: Vec<bool>,
}

impl Step {
    pub const fn sure(chance: f32) -> Self {
        Self { chance, is_guess: false }
    }

    pub const fn guess(chance: f32) -> Self {
        Self { chance, is_guess: true }
    }

    /// For a use that may as well mean any of so many things.
    pub fn one_of(self, count: f32) -> Self {
        Self { chance: self.chance / count.max(1.0), ..self }
    }
}

impl Way {
    pub const START: Self = Self { distance: 0, chance: 1.0, is_guess: false };

    pub fn then(self, step: Step) -> Self {
        Self {
            distance: self.distance + 1,
            chance: self.chance * step.chance,
            is_guess: self.is_guess || step.is_guess,
        }
    }

    /// Takes the best of both, and returns whether that is a gain.
    pub fn improve(&mut self, other: Self) -> bool {
        let is_better = other.chance > self.chance || (self.is_guess && !other.is_guess);
        if self.is_guess == other.is_guess {
            self.distance = self.distance.min(other.distance);
        } else if self.is_guess {
            self.distance = other.distance;
        }
        self.chance = self.chance.max(other.chance);
        self.is_guess &= other.is_guess;
        is_better
    }
}

impl Frontier {
    /// Notes a symbol, whose users will be sought.
    pub fn reach(&mut self, symbol: Symbol, way: Way) {
        if let Some(position) = self.note(symbol, way) {
            self.is_pending[position] = true;
            self.pending.push((self.reached[position].way.chance.to_bits(), Reverse(position)));
        }
    }

    /// Only notes it. Gives its position, if this way is the first or a better one.
    pub fn note(&mut self, symbol: Symbol, way: Way) -> Option<usize> {
        if way.is_guess && way.chance < MIN_CHANCE {
            return None;
        }
        if let Some(&position) = self.positions.get(&symbol) {
            return self.reached[position].way.improve(way).then_some(position);
        }
        self.positions.insert(symbol.clone(), self.reached.len());
        self.reached.push(Reached { symbol, way });
        self.is_pending.push(false);
        Some(self.reached.len() - 1)
    }

    /// The likeliest symbol whose users have not been sought.
    pub fn next(&mut self) -> Option<Reached> {
        loop {
            let (_, Reverse(position)) = self.pending.pop()?;
            if std::mem::take(&mut self.is_pending[position]) {
                return Some(self.reached[position].clone());
            }
        }
    }
}
