//! What a meeting came to, by its participants' profiles.

use serde::Serialize;
use sqlx::SqliteConnection;

use crate::NewMeeting;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// Whether it ended by consensus or on an adoption.
    pub agreed: bool,
    /// The cycles of conversation turns that were begun.
    pub rounds: u32,
    /// For each seat that has a profile.
    pub people: Vec<PersonMeasures>,
    /// None unless every seat has a profile.
    pub group: Option<GroupMeasures>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PersonMeasures {
    pub name: String,
    pub reservation: f64,
    /// The utility of their first proposal or, if they made none, of their favourite.
    pub opening_utility: Option<f64>,
    /// Of the final plan.
    pub utility: Option<f64>,
    /// For each proposal in order: its utility, and whether they veto it.
    pub over_time: Vec<(f64, bool)>,
    /// A model's ballots, proposals and `satisfied`s, and how many went against the profile.
    pub checked_acts: u32,
    pub against_profile: u32,
}

/// What depends on a final plan is none without one.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupMeasures {
    pub welfare: Option<f64>,
    pub least_utility: Option<f64>,
    pub gini: Option<f64>,
    pub most_conceded: Option<String>,
    /// None if nothing is feasible.
    pub best_welfare: Option<f64>,
    pub welfare_ratio: Option<f64>,
    pub pareto_optimal: Option<bool>,
    /// False if the last three rest on the best found, and not on all outcomes.
    pub exact: bool,
}

impl PersonMeasures {
    pub fn conceded(&self) -> Option<f64> {
        Some(self.opening_utility? - self.utility?)
    }
}

impl Measures {
    pub(crate) async fn write(
        &self,
        db: &mut SqliteConnection,
        meeting: &NewMeeting,
    ) -> Result<(), sqlx::Error> {
        let (id, group) = (&meeting.meeting_id, self.group.clone().unwrap_or_default());
        sqlx::query("INSERT INTO measures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
            .bind(id)
            .bind(self.agreed)
            .bind(self.rounds)
            .bind(group.welfare)
            .bind(group.least_utility)
            .bind(group.gini)
            .bind(group.most_conceded)
            .bind(group.best_welfare)
            .bind(group.welfare_ratio)
            .bind(group.pareto_optimal)
            .bind(self.group.as_ref().map(|group| group.exact))
            .execute(&mut *db)
            .await?;
        for person in &self.people {
            sqlx::query(
                "UPDATE participants SET utility = ?, opening_utility = ?, conceded = ?,
                        reservation = ?, checked_acts = ?, against_profile = ?
                 WHERE meeting_id = ? AND name = ?",
            )
            .bind(person.utility)
            .bind(person.opening_utility)
            .bind(person.conceded())
            .bind(person.reservation)
            .bind(person.checked_acts)
            .bind(person.against_profile)
            .bind(id)
            .bind(&person.name)
            .execute(&mut *db)
            .await?;
            for (number, (utility, vetoed)) in (1..).zip(&person.over_time) {
                sqlx::query("INSERT INTO utilities VALUES (?, ?, ?, ?, ?)")
                    .bind(id)
                    .bind(meeting.proposal_id(number))
                    .bind(&person.name)
                    .bind(utility)
                    .bind(vetoed)
                    .execute(&mut *db)
                    .await?;
            }
        }
        let least = sqlx::query(
            "UPDATE proposals AS p SET lowest_utility = (SELECT min(utility) FROM utilities
                 WHERE meeting_id = p.meeting_id AND proposal_id = p.proposal_id) WHERE meeting_id = ?",
        );
        least.bind(id).execute(db).await.map(drop)
    }
}
