//! The faults and notices that are found while one file is read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use tourmeet_core::names;

use crate::{Problem, Problems};

const MOST_SHOWN: usize = 100;
/// Reading stops at this many faults, so that a file that is all faults is refused quickly.
const MOST_COUNTED: usize = 5_000;

/// A source, a position in it, and what is said of it. A flag or a factor applies to many
/// scenarios, but what is wrong with it is said once.
type Remark = (String, Option<(usize, usize)>, String);

/// The keys that a table takes.
pub(crate) type Keys = Rc<[&'static str]>;

#[derive(Default)]
pub struct Diagnostics {
    pub(crate) file: String,
    /// Each with the path to its value.
    faults: RefCell<BTreeMap<Remark, String>>,
    notices: RefCell<BTreeMap<Remark, String>>,
    /// Unknown keys, each with its path and the keys that its table does take. They are explained
    /// at the end, when every table has said which keys it takes.
    strays: RefCell<BTreeMap<Remark, (String, Keys)>>,
    /// Where each kind of table stands, such as "under `settings`", and the keys that it takes.
    homes: RefCell<Vec<(&'static str, Keys)>>,
}

fn remember(remarks: &RefCell<BTreeMap<Remark, String>>, problem: Problem) {
    let Problem { source, position, key, message } = problem;
    remarks.borrow_mut().entry((source, position, message)).or_insert(key);
}

fn problem(((source, position, message), key): (Remark, String)) -> Problem {
    Problem { source, position, key, message }
}

impl Diagnostics {
    pub fn new(file: &str) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    fn count(&self) -> usize {
        self.faults.borrow().len() + self.strays.borrow().len()
    }

    /// Whether so many faults have been found that there is no point in reading on.
    pub fn is_full(&self) -> bool {
        self.count() > MOST_COUNTED
    }

    pub fn add(&self, fault: Problem) {
        if !self.is_full() {
            remember(&self.faults, fault);
        }
    }

    pub(crate) fn add_notice(&self, notice: Problem) {
        remember(&self.notices, notice);
    }

    /// The message of `stray` is the unknown key, as it was typed.
    pub(crate) fn add_stray(&self, stray: Problem, known: &Keys) {
        let Problem { source, position, key, message } = stray;
        self.strays.borrow_mut().entry((source, position, message)).or_insert((key, known.clone()));
    }

    /// Notes that a table at `home` takes `keys`, and returns them in a form that can be shared.
    pub(crate) fn add_home(&self, home: &'static str, keys: &[&'static str]) -> Keys {
        let mut homes = self.homes.borrow_mut();
        let seen = homes.iter().find(|(place, known)| *place == home && **known == *keys);
        seen.map(|(_, known)| known.clone()).unwrap_or_else(|| {
            let keys = Keys::from(keys);
            homes.push((home, keys.clone()));
            keys
        })
    }

    fn explain_stray(&self, typed: &str, known: &[&str]) -> String {
        let squashed = names::squash(typed);
        let homes = self.homes.borrow();
        if let Some((home, _)) = homes.iter().find(|(_, keys)| names::is_key(&squashed, keys)) {
            return format!("is in the wrong place; it belongs {home}");
        }
        let mut distinct = Vec::new();
        for key in known {
            if !distinct.contains(key) {
                distinct.push(*key);
            }
        }
        format!("is not a known key; {}", names::suggest(typed, &distinct))
    }

    /// The notices, if there was no fault. Otherwise the first faults, and how many more there are.
    pub fn finish(self) -> Result<Vec<Problem>, Problems> {
        let (count, is_full) = (self.count(), self.is_full());
        if count == 0 {
            let mut notices: Vec<Problem> = self.notices.take().into_iter().map(problem).collect();
            notices.sort();
            return Ok(notices);
        }
        let mut faults: Vec<Problem> = self.faults.take().into_iter().map(problem).collect();
        // Finding the nearest key is slow, so it is done only for those that may be shown.
        for ((source, position, typed), (key, known)) in
            self.strays.take().into_iter().take(MOST_SHOWN)
        {
            let message = self.explain_stray(&typed, &known);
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
