//! Reading the options of a rule.

use std::collections::BTreeMap;

use tourmeet_core::{Member, SeatId, Unreadable, find_member, parse_decimal, parse_flag};

use crate::protocol::SettingProblem;

/// Hands a rule its options, and keeps the standard spelling of each that it reads.
pub(crate) struct Options<'a> {
    pub typed: &'a BTreeMap<String, String>,
    pub members: &'a [Member],
    pub read: BTreeMap<String, String>,
    pub problems: Vec<SettingProblem>,
}

impl Options<'_> {
    pub(crate) fn flag(&mut self, key: &str, default: bool) -> bool {
        let flag = self.parse(key, |typed| parse_flag(typed).map(|flag| (flag, flag.to_string())));
        if flag == Some(default) {
            self.read.remove(key);
        }
        flag.unwrap_or(default)
    }

    /// Reads a value on the scale of scores, from 1 to 10.
    pub(crate) fn score(&mut self, key: &str) -> Option<f64> {
        self.parse(key, |typed| {
            let spelling = parse_decimal(typed)?.to_string();
            let score = spelling.parse().ok().filter(|score| (1.0..=10.0).contains(score));
            let score = score.ok_or_else(|| Unreadable::new(typed, "is not from 1 to 10"))?;
            Ok((score, spelling))
        })
    }

    pub(crate) fn person(&mut self, key: &str) -> Option<SeatId> {
        let members = self.members;
        self.parse(key, |typed| {
            let seat = find_member(typed, members.iter().map(|member| member.name.as_str()))?;
            Ok((seat, members[seat.index()].name.clone()))
        })
    }

    pub(crate) fn require(&mut self, key: &str, fix: &str) {
        if !self.typed.contains_key(key) {
            self.problems.push(SettingProblem::new("voting_rule", format!("needs `{key}`; {fix}")));
        }
    }

    fn parse<T>(
        &mut self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<(T, String), Unreadable>,
    ) -> Option<T> {
        let (value, spelling) = parse(self.typed.get(key)?)
            .map_err(|error| self.problems.push(SettingProblem::new(key, error)))
            .ok()?;
        self.read.insert(key.into(), spelling);
        Some(value)
    }
}
