//! Adds up what some rows of the log saved, and what they cost.

mod joining;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::store::log::{Entry, Outcome};
pub use joining::{latest, settled};

/// In estimated tokens, against what the agent would have sent with no hook.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Ledger {
    /// What was saved, less the four costs below.
    pub net_tokens: i64,
    pub saved_tokens: i64,
    pub recall_tokens: i64,
    pub reread_tokens: i64,
    pub denial_tokens: i64,
    pub guide_tokens: i64,
    /// What the queries printed. This is no saving, as what the agent would have read instead cannot be known.
    pub served_tokens: i64,
    pub served: usize,
    /// The size that all results would have had with no hook. Recalls are left out, as there would have been none.
    pub result_tokens: i64,
    pub calls: usize,
    pub replaced: usize,
    /// Replacements that the model never received. They save nothing.
    pub ignored: usize,
}

impl Ledger {
    /// Rows from the log must have been [`settled`].
    pub fn of(entries: &[Entry]) -> Self {
        let mut ledger = Self::default();
        for entry in entries {
            ledger.add(entry);
        }
        ledger
    }

    /// A ledger for each key. A row with no key is left out.
    pub fn by(entries: &[Entry], key_of: impl Fn(&Entry) -> Option<String>) -> BTreeMap<String, Self> {
        let mut ledgers: BTreeMap<String, Self> = BTreeMap::new();
        for entry in entries {
            if let Some(key) = key_of(entry) {
                ledgers.entry(key).or_default().add(entry);
            }
        }
        ledgers
    }

    fn add(&mut self, entry: &Entry) {
        let before = entry.tokens_before as i64;
        let after = entry.tokens_after as i64;
        if !matches!(entry.outcome, Outcome::Guide | Outcome::Error) {
            self.calls += 1;
        }
        if matches!(entry.outcome, Outcome::Left | Outcome::Replaced | Outcome::Ignored | Outcome::Served) {
            self.result_tokens += before;
        }
        match entry.outcome {
            Outcome::Replaced => {
                self.replaced += 1;
                self.saved_tokens += before - after;
            }
            Outcome::Served => {
                self.served += 1;
                self.served_tokens += after;
                // The query printed lines that a skeleton had hidden.
                if entry.view.is_some() {
                    self.reread_tokens += after;
                }
            }
            Outcome::Recall => self.recall_tokens += after,
            Outcome::Reread => self.reread_tokens += after,
            Outcome::Denied => self.denial_tokens += after,
            Outcome::Guide => self.guide_tokens += after,
            Outcome::Ignored => self.ignored += 1,
            Outcome::Left | Outcome::Error => {}
        }
        self.net_tokens = self.saved_tokens - self.cost_tokens();
    }

    pub fn cost_tokens(&self) -> i64 {
        self.recall_tokens + self.reread_tokens + self.denial_tokens + self.guide_tokens
    }

    /// The net saving as a share of all results, to one decimal place.
    pub fn percent(&self) -> f64 {
        (1000.0 * self.net_tokens as f64 / self.result_tokens.max(1) as f64).round() / 10.0
    }
}
