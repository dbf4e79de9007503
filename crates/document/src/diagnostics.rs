//! The faults and notices that are found while one file is read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use tourmeet_core::names;

use crate::problem::{Problem, Problems};

const MOST_SHOWN: usize = 100;
/// Reading stops at this many faults, so that a file that is all faults is refused quickly.
const MOST_COUNTED: usize = 5_000;

/// A problem's source, position and message. The path is left out so that a fault in a flag or a
/// factor, which applies to many scenarios, is reported only once.
type ProblemKey = (String, Option<(usize, usize)>, String);

/// The keys that a table takes.
pub(crate) type Keys = Rc<[&'static str]>;

/// Collects what is wrong with one file while it is read. Start at [`Self::root`], and end with
/// [`Self::finish`].
#[derive(Default)]
pub struct Diagnostics {
    pub(crate) file: String,
    /// Each fault, with the path to its value.
    faults: RefCell<BTreeMap<ProblemKey, String>>,
    notices: RefCell<BTreeMap<ProblemKey, String>>,
    /// Unknown keys, each with its path and the keys that its table does take. They are explained
    /// at the end, when every table has said which keys it takes.
    unknown_keys: RefCell<BTreeMap<ProblemKey, (String, Keys)>>,
    /// For each kind of table, a phrase that says where it is, such as "under `settings`", and the
    /// keys that it takes.
    sections: RefCell<Vec<(&'static str, Keys)>>,
}

fn remember(problems: &RefCell<BTreeMap<ProblemKey, String>>, problem: Problem) {
    let Problem { source, position, key, message } = problem;
    problems.borrow_mut().entry((source, position, message)).or_insert(key);
}

fn problem(((source, position, message), key): (ProblemKey, String)) -> Problem {
    Problem { source, position, key, message }
}

impl Diagnostics {
    /// Starts with no faults. `file` is the name that problems give as their source.
    pub fn new(file: &str) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    fn count(&self) -> usize {
        self.faults.borrow().len() + self.unknown_keys.borrow().len()
    }

    /// Whether any fault has been found so far.
    pub fn has_faults(&self) -> bool {
        self.count() > 0
    }

    /// Whether so many faults have been found that there is no point in reading on.
    pub fn is_full(&self) -> bool {
        self.count() > MOST_COUNTED
    }

    /// Records a fault, unless [`Self::is_full`].
    pub fn add(&self, fault: Problem) {
        if !self.is_full() {
            remember(&self.faults, fault);
        }
    }

    /// Records a warning that is not about a key of this file.
    pub fn add_notice(&self, notice: Problem) {
        remember(&self.notices, notice);
    }

    /// Records a key that its table does not take. The message of `unknown_key` is the key as it
    /// was typed.
    pub(crate) fn add_unknown_key(&self, unknown_key: Problem, known: &Keys) {
        let Problem { source, position, key, message } = unknown_key;
        self.unknown_keys
            .borrow_mut()
            .entry((source, position, message))
            .or_insert((key, known.clone()));
    }

    /// Notes that a table at `section` takes `keys`, and returns them in a form that can be shared.
    pub(crate) fn add_section(&self, section: &'static str, keys: &[&'static str]) -> Keys {
        let mut sections = self.sections.borrow_mut();
        let seen = sections.iter().find(|(place, known)| *place == section && **known == *keys);
        seen.map(|(_, known)| known.clone()).unwrap_or_else(|| {
            let keys = Keys::from(keys);
            sections.push((section, keys.clone()));
            keys
        })
    }

    fn explain_unknown_key(&self, typed: &str, known: &[&str]) -> String {
        let squashed = names::squash(typed);
        let sections = self.sections.borrow();
        let mut homes: Vec<&str> = Vec::new();
        for (section, keys) in sections.iter() {
            if names::is_key(&squashed, keys) && !homes.contains(section) {
                homes.push(section);
            }
        }
        if !homes.is_empty() {
            return format!("is in the wrong place; it belongs {}", homes.join(", or "));
        }
        let mut distinct = Vec::new();
        for key in known {
            if !distinct.contains(key) {
                distinct.push(*key);
            }
        }
        format!("is not a known key; {}", names::suggest(typed, &distinct))
    }

    /// Returns the notices if there was no fault. Otherwise it returns the first faults, and a
    /// count of the rest.
    pub fn finish(self) -> Result<Vec<Problem>, Problems> {
        let count = self.count();
        let is_full = self.is_full();
        if count == 0 {
            let mut notices: Vec<Problem> = self.notices.take().into_iter().map(problem).collect();
            notices.sort();
            return Ok(notices);
        }
        let mut faults: Vec<Problem> = self.faults.take().into_iter().map(problem).collect();
        // Finding the nearest key is slow, so it is done only for those that may be shown.
        for ((source, position, typed), (key, known)) in
            self.unknown_keys.take().into_iter().take(MOST_SHOWN)
        {
            let message = self.explain_unknown_key(&typed, &known);
            faults.push(Problem { source, position, key, message });
        }
        faults.sort();
        faults.truncate(MOST_SHOWN);
        let more = count - faults.len();
        if more > 0 {
            let more = names::count(more, "more fault");
            let unread = if is_full { ", and the rest was not read" } else { "" };
            let message = format!("And {more}{unread}; mend these, and check again");
            faults.push(Problem::of(&self.file, message));
        }
        Err(Problems(faults))
    }
}
