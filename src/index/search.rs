//! Ranked symbol search. The query is only ever words: none of tantivy's syntax applies.

use std::collections::hash_map::Entry;

use anyhow::{Context as _, Result};
use rustc_hash::FxHashMap;
use tantivy::query::{
    Bm25StatisticsProvider, BooleanQuery, BoostQuery, EnableScoring, FuzzyTermQuery, Query, TermQuery,
};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{Index, Term};

use super::graph::Symbol;
use super::schema::{self, ABOUT, EXACT, NAME};
use super::snapshot::Snapshot;
use crate::syntax::outline::{Kind, Outline};
use crate::text::terms;

const MAX_QUERY_WORDS: usize = 32;
const MIN_TYPO_LETTERS: usize = 4;
/// Each is beyond the reach of all that follow it.
const EXACT_NAME: f32 = 10_000.0;
const NAME_WITH_TYPO: f32 = 1_000.0;
const NAME_WORD: f32 = 3.0;
const NAME_WORD_WITH_TYPO: f32 = 2.0;
const TYPICAL_NAME_WORDS: u64 = 3;
const TYPICAL_ABOUT_WORDS: u64 = 10;

pub struct Match {
    pub path: String,
    pub outline: std::rc::Rc<Outline>,
    pub index: u32,
}

impl Match {
    pub fn symbol(&self) -> Symbol<'_> {
        Symbol { path: &self.path, outline: &self.outline, index: Some(self.index) }
    }
}

/// tantivy's own figures count deleted documents, which would make ranks depend on the index's history.
impl Bm25StatisticsProvider for Snapshot {
    fn total_num_tokens(&self, field: Field) -> tantivy::Result<u64> {
        Ok(self.total_num_docs()? * if field == NAME { TYPICAL_NAME_WORDS } else { TYPICAL_ABOUT_WORDS })
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        Ok(self.parts().map(|part| u64::from(part.reader.num_docs())).sum())
    }

    fn doc_freq(&self, term: &Term) -> tantivy::Result<u64> {
        Ok(self.parts().filter_map(|part| part.holding(term)).map(|documents| documents.count() as u64).sum())
    }
}

impl Snapshot {
    fn query(&self, text: &str, name: &str) -> Result<BooleanQuery> {
        let boosted =
            |query: Box<dyn Query>, boost| Box::new(BoostQuery::new(query, boost)) as Box<dyn Query>;
        let exactly = |field, word: &str| {
            Box::new(TermQuery::new(Term::from_field_text(field, word), IndexRecordOption::WithFreqs))
        };
        let nearly = |field, word: &str, typos| {
            Box::new(FuzzyTermQuery::new(Term::from_field_text(field, word), typos, true))
        };
        let is_unknown = |field, word: &str| {
            Ok::<_, anyhow::Error>(
                word.chars().count() >= MIN_TYPO_LETTERS
                    && self.doc_freq(&Term::from_field_text(field, word))? == 0,
            )
        };
        let mut clauses = vec![boosted(nearly(EXACT, name, 0), EXACT_NAME)];
        if is_unknown(EXACT, name)? && is_unknown(NAME, name)? {
            clauses.push(boosted(nearly(EXACT, name, 1), NAME_WITH_TYPO));
        }
        for word in terms(text).iter().take(MAX_QUERY_WORDS) {
            clauses.extend([boosted(exactly(NAME, word), NAME_WORD), exactly(ABOUT, word)]);
            if is_unknown(NAME, word)? {
                clauses.extend([boosted(nearly(NAME, word, 1), NAME_WORD_WITH_TYPO), nearly(ABOUT, word, 1)]);
            }
        }
        Ok(BooleanQuery::union(clauses))
    }

    pub fn find(&self, text: &str, kind: Option<Kind>, limit: usize) -> Result<Vec<Match>> {
        let text = text.trim();
        let name = text.rsplit(['.', ':']).next().unwrap_or(text).to_lowercase();
        // Scoring wants a searcher, but takes every figure from the snapshot.
        let unused = Index::create_in_ram(schema::schema()).reader()?.searcher();
        let weight = self
            .query(text, &name)?
            .weight(EnableScoring::enabled_from_statistics_provider(self, &unused))?;
        let mut scored = Vec::new();
        for part in self.parts() {
            // Rounded, as the order of a sum's terms varies with the segments.
            weight.for_each(&part.reader, &mut |document, score| {
                scored.push(((score * 100.0) as u32, part, document))
            })?;
        }
        scored.retain(|(_, part, document)| !part.reader.is_deleted(*document));
        scored.sort_by_key(|(score, ..)| std::cmp::Reverse(*score));

        let mut outlines = FxHashMap::default();
        let mut matches: Vec<(u32, Match)> = Vec::new();
        for (score, part, document) in scored {
            let is_exact = score as f32 >= EXACT_NAME * 100.0;
            if matches.len() >= limit && !is_exact && matches.last().is_none_or(|(last, _)| score < *last) {
                break;
            }
            let (path, index): (String, u32) = part.data(document).context("the index is damaged")?;
            let outline = match outlines.entry(path.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => slot.insert(std::rc::Rc::new(self.outline(&path)?)),
            };
            if kind.is_none_or(|kind| outline.definition(index).kind == kind) {
                matches.push((score, Match { path, outline: outline.clone(), index }));
            }
        }
        matches.sort_by_cached_key(|(score, found)| {
            let is_named = found.outline.is_named(found.index, text);
            let is_minor =
                is_named && (found.symbol().is_test() || found.outline.definition(found.index).local);
            (!is_named, is_minor, std::cmp::Reverse(*score), found.path.clone(), found.index)
        });
        Ok(matches.into_iter().take(limit).map(|(_, found)| found).collect())
    }
}
