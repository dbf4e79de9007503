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

    /// Reads a number of participants.
    pub(crate) fn head_count(&mut self, key: &str) -> Option<usize> {
        let people = self.members.len();
        self.parse(key, |typed| {
            let count = parse_decimal(typed)?.to_string().parse().ok();
            let count = count.filter(|count| (1..=people).contains(count));
            let why =
                || Unreadable::new(typed, format!("is not a whole number from 1 to {people}"));
            count.map(|count: usize| (count, count.to_string())).ok_or_else(why)
        })
    }

    /// Reads the names of some participants. They are on lines of their own, or have commas between them.
    pub(crate) fn people(&mut self, key: &str) -> Vec<SeatId> {
        let members = self.members;
        let find = |typed: &str| {
            find_member(typed.trim(), members.iter().map(|member| member.name.as_str()))
        };
        let seats = self.parse(key, |typed| {
            let mut seats = Vec::new();
            for line in typed.lines() {
                let is_one_name = members.iter().any(|member| member.name == line.trim());
                for name in line.split(|c| c == ',' && !is_one_name) {
                    seats.push(find(name)?);
                }
            }
            let name = |seat: &SeatId| members[seat.index()].name.as_str();
            seats.sort_by_key(name);
            seats.dedup();
            let spelling = seats.iter().map(name).collect::<Vec<_>>().join("\n");
            Ok((seats, spelling))
        });
        seats.unwrap_or_default()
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
