//! What the tests that fit a description are about.
//!
//! A test uses the code from outside, as a report does, so it often has a report's words where the code has none.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::index::search::Scored;
use crate::query::code::Code;
use crate::query::conventions::{module_name, subject_of};
use crate::resolve::paths::folder_of;

const TESTS_ASKED: usize = 30;

/// For the words of a name, how well the tests under that name fit, from 0 to 1.
type Subjects = FxHashMap<Vec<String>, f32>;

#[derive(Default)]
pub struct Tested {
    files: Subjects,
    folders: Subjects,
}

impl Tested {
    /// The passages come with the best first.
    pub fn of(code: &Code, passages: &[Scored]) -> Result<Self> {
        let tests = || passages.iter().filter(|it| it.is_test);
        // Ties come in the order in which they were indexed, so none at the edge is taken.
        let edge = tests().nth(TESTS_ASKED).map_or(0.0, |it| it.score);
        let mut best = Vec::new();
        for passage in tests().take_while(|it| it.score > edge) {
            best.extend(code.passage(passage.address)?.map(|test| (passage.score, test)));
        }
        best.sort_by(|(a_score, a), (b_score, b)| b_score.total_cmp(a_score).then(a.key().cmp(&b.key())));
        let mut tested = Self::default();
        for (index, (score, test)) in best.iter().enumerate() {
            let vote = score.powi(2) / (index as f32 + 1.0).sqrt();
            *tested.files.entry(file_subject(test.path())).or_default() += vote;
            *tested.folders.entry(folder_subject(test.path())).or_default() += vote;
        }
        to_strengths(&mut tested.files);
        to_strengths(&mut tested.folders);
        Ok(tested)
    }

    /// How well the tests fit that are named after this file.
    pub fn by_file(&self, path: &str) -> Option<f32> {
        self.files.get(&file_subject(path)).copied()
    }

    /// How well the tests fit that are in this file's folder, or in one of the same name.
    pub fn by_folder(&self, path: &str) -> Option<f32> {
        self.folders.get(&folder_subject(path)).copied()
    }
}

fn file_subject(path: &str) -> Vec<String> {
    subject_of(module_name(path))
}

/// That of the innermost folder that has one: `shop` for `shop/tests/test_cart.py`.
fn folder_subject(path: &str) -> Vec<String> {
    folder_of(path).rsplit('/').map(subject_of).find(|words| !words.is_empty()).unwrap_or_default()
}

fn to_strengths(votes: &mut Subjects) {
    votes.retain(|subject, _| !subject.is_empty());
    let most = votes.values().copied().fold(f32::MIN_POSITIVE, f32::max);
    votes.values_mut().for_each(|it| *it = (*it / most).sqrt());
}
