//! Translates hours as Wikivoyage and other guides write them, such as "M-Sa 8:30AM-5PM, Su
//! 9AM-6PM", into OpenStreetMap's notation. Whatever could mean two things is not translated.

mod tokens;

use tourmeet_core::MONTHS;

use crate::weekly::{Span, Week, as_additional_rules, write_spans, write_week};
use tokens::{Days, EVERY_DAY, HOLIDAYS, Token, tokens};

type Season = (usize, usize);

/// Some days and what holds on them, as in "M-F 9AM-5PM", "9AM-5PM daily" or "closed M".
#[derive(Debug, Default)]
struct Clause {
    season: Option<Season>,
    days: Days,
    excepted: Days,
    spans: Vec<Span>,
    is_closed: bool,
    begins_with_days: bool,
    /// Whether it named no days, and so holds on all of them unless some follow.
    has_implied_days: bool,
}

impl Clause {
    fn says_what_holds(&self) -> bool {
        self.is_closed || !self.spans.is_empty()
    }

    fn is_complete(&self) -> bool {
        self.days != 0 && self.says_what_holds()
    }

    fn ends_with_days(&self) -> bool {
        self.is_complete() && !self.begins_with_days
    }
}

/// `text` must be in lower case.
pub(crate) fn translate(text: &str) -> Option<String> {
    let clauses = join_lists(clauses(&tokens(text)?)?)?;
    let (closed, open): (Vec<&Clause>, Vec<&Clause>) =
        clauses.iter().partition(|one| one.is_closed);
    let mut seasons: Vec<Option<Season>> = open.iter().map(|clause| clause.season).collect();
    seasons.dedup();
    // Hours for no season beside hours for one may be the rule or the exception.
    let mixes_seasons = seasons.len() > 1 && seasons.contains(&None);
    if mixes_seasons || closed.iter().any(|clause| clause.days == 0) {
        return None;
    }
    let closed_days = closed.iter().fold(0, |days, clause| days | clause.days);
    let week_of = |season: &Option<Season>| {
        week(open.iter().copied().filter(|clause| clause.season == *season), closed_days)
    };
    let on_holidays = |clause: &&&Clause| clause.days & HOLIDAYS != 0;
    let holidays =
        if closed_days & HOLIDAYS != 0 || open.iter().any(|one| one.excepted & HOLIDAYS != 0) {
            Some("PH off".to_owned())
        } else {
            open.iter().find(on_holidays).map(|clause| format!("PH {}", write_spans(&clause.spans)))
        };
    let rules = match (&seasons[..], &holidays) {
        ([], _) => only_closed_days(closed_days),
        ([None], None) => write_week(&week_of(&None)),
        _ => {
            let rules = |season| as_additional_rules(&week_of(season), &prefix(*season));
            seasons.iter().map(rules).collect::<Vec<_>>().join(", ")
        }
    };
    let all: Vec<String> =
        [rules].into_iter().chain(holidays).filter(|rule| !rule.is_empty()).collect();
    (!all.is_empty()).then(|| all.join("; "))
}

/// Cuts the tokens into clauses. A clause ends at a break, or where it could take no more.
fn clauses(tokens: &[Token]) -> Option<Vec<Clause>> {
    let mut clauses = vec![Clause::default()];
    let mut season = None;
    let mut is_excepting = false;
    for token in tokens {
        let last = clauses.last()?;
        let begins_clause = match token {
            Token::Break => true,
            Token::Days(_) => !is_excepting && last.is_complete() && last.begins_with_days,
            Token::Span(_) => last.ends_with_days() || last.is_closed,
            Token::Closed => last.says_what_holds(),
            // A season after its hours, as in "9AM-5PM May-Sep", is left unread.
            Token::Season(..) if last.says_what_holds() || last.days != 0 => return None,
            Token::Season(..) | Token::Except => false,
        };
        if begins_clause {
            clauses.push(Clause::default());
        }
        let clause = clauses.last_mut()?;
        match *token {
            Token::Days(days) if is_excepting => clause.excepted |= days,
            Token::Days(days) => {
                clause.begins_with_days |= !clause.says_what_holds();
                clause.days |= days;
            }
            Token::Span(span) => clause.spans.push(span),
            Token::Closed => clause.is_closed = true,
            Token::Season(first, last) => season = Some((first, last)),
            Token::Break | Token::Except => {}
        }
        clause.season = season;
        is_excepting = *token == Token::Except || (is_excepting && matches!(token, Token::Days(_)));
    }
    // A season must be followed by its hours, which "Nov-Mar" alone at the end is not.
    let seasons = tokens.iter().filter(|token| matches!(token, Token::Season(..))).count();
    clauses.retain(|clause| clause.days != 0 || clause.excepted != 0 || clause.says_what_holds());
    let mut used: Vec<Season> = clauses.iter().filter_map(|clause| clause.season).collect();
    used.dedup();
    (used.len() == seasons).then_some(clauses)
}

/// Joins the clauses that are only items of a list, as in "Sa, Su 10AM-4PM" and "11:30-14:00,
/// 17:30-23:00 daily".
fn join_lists(clauses: Vec<Clause>) -> Option<Vec<Clause>> {
    let mut joined: Vec<Clause> = Vec::new();
    let mut clauses = clauses.into_iter().peekable();
    while let Some(clause) = clauses.next() {
        let previous = joined.last_mut().filter(|previous| previous.season == clause.season);
        let next = clauses.peek_mut().filter(|next| next.season == clause.season);
        if clause.is_complete() || clause.is_closed {
            joined.push(clause);
        } else if clause.spans.is_empty() {
            let next = next.filter(|next| next.begins_with_days && clause.days != 0);
            let takes_days = |previous: &&mut Clause| previous.ends_with_days() || clause.days == 0;
            let ((Some(owner), None) | (None, Some(owner))) = (previous.filter(takes_days), next)
            else {
                return None;
            };
            if clause.days != 0 && std::mem::take(&mut owner.has_implied_days) {
                owner.days = 0;
            }
            owner.days |= clause.days;
            owner.excepted |= clause.excepted;
        } else {
            let next = next.filter(|next| !next.begins_with_days && !next.spans.is_empty());
            match (previous, next) {
                (Some(previous), _) if previous.begins_with_days && !previous.is_closed => {
                    previous.spans.extend(clause.spans);
                }
                (_, Some(next)) if !overlap(&next.spans, &clause.spans) => {
                    next.spans.extend(clause.spans)
                }
                (Some(previous), _) if !previous.is_closed => return None,
                _ => joined.push(Clause { days: EVERY_DAY, has_implied_days: true, ..clause }),
            }
        }
    }
    Some(joined)
}

fn overlap(some: &[Span], others: &[Span]) -> bool {
    some.iter().any(|one| others.iter().any(|other| one.0 < other.1 && other.0 < one.1))
}

/// A later clause replaces a day's hours if it overlaps them, as a late opening on Fridays does.
/// Otherwise it adds to them, as dinner does to lunch.
fn week<'a>(clauses: impl Iterator<Item = &'a Clause>, closed_days: Days) -> Week {
    let mut week = Week::default();
    for clause in clauses {
        let days = clause.days & !clause.excepted & !closed_days;
        for (_, spans) in week.iter_mut().enumerate().filter(|(day, _)| days & (1 << day) != 0) {
            if overlap(spans, &clause.spans) {
                spans.clear();
            }
            spans.extend(&clause.spans);
            spans.sort();
        }
    }
    week
}

fn only_closed_days(days: Days) -> String {
    let names = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"].into_iter().enumerate();
    let closed = names.filter(|(day, _)| days & (1 << day) != 0);
    closed.map(|(_, name)| format!("{name} off")).collect::<Vec<_>>().join("; ")
}

fn prefix(season: Option<Season>) -> String {
    let name = |month: usize| MONTHS[month][..1].to_uppercase() + &MONTHS[month][1..3];
    season.map(|(first, last)| format!("{}-{} ", name(first), name(last))).unwrap_or_default()
}
