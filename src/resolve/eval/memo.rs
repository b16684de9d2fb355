//! Remembers each expression's result, and ends evaluations that go round in a cycle or take too long.
//!
//! In `a = b; b = a`, evaluating `a` meets `a` again. That inner `a` counts as missing, so that a search may look past
//! it. The result for `b` then rests on an unfinished `a`, so it is provisional: it is forgotten when `a` is done.

use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::resolve::value::{FileId, Resolution};
use crate::syntax::model::references::ExprId;

const MAX_DEPTH: usize = 1_000;
/// The number of steps allowed for one mention.
const FUEL: usize = 20_000;
/// Each time that the fuel runs out, the allowance is halved, down to this. Otherwise one tangled definition would
/// cost the full amount again at each of its mentions.
const LEAST_FUEL: usize = 300;
const NO_CYCLE: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ExprRef {
    file: FileId,
    expression: ExprId,
}

enum State {
    InProgress {
        depth: usize,
    },
    /// It holds only while the expression at `cycle_depth` is in progress.
    Provisional {
        found: Resolution,
        cycle_depth: usize,
    },
    Done(Resolution),
}

/// Most expressions are those of the file that is being resolved, and a list is quicker for them than a map.
struct States {
    own_file: FileId,
    own: Vec<Option<State>>,
    others: FxHashMap<ExprRef, Option<State>>,
}

impl States {
    fn of(&mut self, key: ExprRef) -> &mut Option<State> {
        match self.own.get_mut(key.expression as usize) {
            Some(state) if key.file == self.own_file => state,
            _ => self.others.entry(key).or_default(),
        }
    }
}

pub(super) struct Memo {
    states: States,
    /// The expressions that are provisional now, each with its `cycle_depth`.
    provisional: Vec<(ExprRef, usize)>,
    depth: usize,
    /// The depth of the outermost expression in progress that the current one has met again.
    cycle_depth: usize,
    fuel: usize,
    /// The fuel that the next mention starts with.
    allowance: usize,
}

impl Memo {
    pub fn new(own_file: FileId, expressions: usize) -> Self {
        let own = std::iter::repeat_with(|| None).take(expressions).collect();
        Self {
            states: States { own_file, own, others: FxHashMap::default() },
            provisional: Vec::new(),
            depth: 0,
            cycle_depth: NO_CYCLE,
            fuel: 0,
            allowance: FUEL,
        }
    }

    /// Whether what has been found so far rests on nothing unfinished, and was not cut short.
    pub fn is_final(&self) -> bool {
        self.fuel > 0 && self.cycle_depth == NO_CYCLE
    }

    /// The result so far of an expression that has been started. Any other is started now.
    fn recall_or_start(&mut self, key: ExprRef) -> Option<Resolution> {
        let (found, cycle_depth) = match self.states.of(key) {
            Some(State::Done(found)) => (found.clone(), NO_CYCLE),
            Some(State::Provisional { found, cycle_depth }) => (found.clone(), *cycle_depth),
            Some(State::InProgress { depth }) => (Resolution::missing(), *depth),
            unstarted @ None => {
                *unstarted = Some(State::InProgress { depth: self.depth });
                return None;
            }
        };
        self.cycle_depth = self.cycle_depth.min(cycle_depth);
        Some(found)
    }

    /// Stores the result of the expression at the current depth. The provisional ones from `first_inner` on were
    /// made while it was in progress.
    fn finish(&mut self, key: ExprRef, found: &Resolution, first_inner: usize) {
        for (lapsed, _) in self.provisional.extract_if(first_inner.., |(_, depth)| *depth >= self.depth) {
            *self.states.of(lapsed) = None;
        }
        *self.states.of(key) = if self.fuel == 0 {
            None
        } else if self.cycle_depth >= self.depth {
            self.cycle_depth = NO_CYCLE;
            Some(State::Done(found.clone()))
        } else {
            self.provisional.push((key, self.cycle_depth));
            Some(State::Provisional { found: found.clone(), cycle_depth: self.cycle_depth })
        };
    }
}

impl Evaluator<'_> {
    /// The way in from outside an evaluation. It starts with new fuel, and gives "unknown" if that runs out.
    pub fn evaluate(&mut self, file: FileId, expression: ExprId) -> Resolution {
        self.memo.fuel = self.memo.allowance;
        self.memo.cycle_depth = NO_CYCLE;
        let found = self.resolution(file, expression);
        if self.memo.fuel > 0 {
            return found;
        }
        self.memo.allowance = LEAST_FUEL.max(self.memo.allowance / 2);
        Resolution::default()
    }

    /// Evaluates an expression as part of another, or recalls its result.
    pub(super) fn resolution(&mut self, file: FileId, expression: ExprId) -> Resolution {
        let key = ExprRef { file, expression };
        if let Some(found) = self.memo.recall_or_start(key) {
            return found;
        }
        let outer_cycle_depth = std::mem::replace(&mut self.memo.cycle_depth, NO_CYCLE);
        let first_inner = self.memo.provisional.len();
        let found = self.recurse(|this| this.compute(file, this.db.expression(file, expression)));
        self.memo.finish(key, &found, first_inner);
        self.memo.cycle_depth = self.memo.cycle_depth.min(outer_cycle_depth);
        found
    }

    /// Runs a step that may recur, for one unit of fuel. With none left, or too deep, it gives the default.
    pub(super) fn recurse<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.memo.fuel == 0 || self.memo.depth >= MAX_DEPTH {
            self.memo.fuel = 0;
            return T::default();
        }
        self.memo.fuel -= 1;
        self.memo.depth += 1;
        let result = step(self);
        self.memo.depth -= 1;
        result
    }
}
