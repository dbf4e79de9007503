//! Whose ratings a report uses. Those of different raters are mixed only if that is asked for.

use crate::database::Database;
use crate::selection::choose;
use crate::{Result, Selection};

pub(crate) const OWN: &str = "own";
const LATEST: &str = "latest";

const JUDGES: &str = "
    SELECT model, sum(participant NOTNULL), sum(participant ISNULL)
    FROM chosen CROSS JOIN evaluations USING (meeting_id) WHERE source = 'judge'
    GROUP BY model ORDER BY count(*) DESC, model";
const ANY_OWN: &str = "SELECT source FROM chosen CROSS JOIN evaluations USING (meeting_id) WHERE source != 'judge' LIMIT 1";
const ALL_JUDGES: &str = "SELECT DISTINCT model FROM evaluations WHERE source = 'judge' ORDER BY 1";

pub(crate) struct Raters {
    /// Whose ratings of satisfaction count: `own`, `latest` or a judge's model.
    pub of_satisfaction: String,
    /// The judge whose ratings of the transcripts count, if there is one.
    pub of_transcripts: Option<String>,
    /// The judges who have ratings that are left out, unless the user chose the rater.
    pub left_out: Vec<String>,
    /// Every judge who has rated any of the meetings.
    pub judges: Vec<String>,
}

impl Raters {
    pub(crate) fn choose(database: &Database, selection: &Selection) -> Result<Self> {
        let judges: Vec<(String, u32, u32)> = database.rows(JUDGES, [], |row| row.try_into())?;
        let of_people = || judges.iter().filter(|judge| judge.1 > 0).map(|judge| &judge.0);
        let of_meetings = || judges.iter().filter(|judge| judge.2 > 0).map(|judge| &judge.0);
        let names = judges.iter().map(|judge| judge.0.clone()).collect();
        if let Some(typed) = &selection.rated_by {
            let mut known = vec![OWN.to_owned(), LATEST.to_owned()];
            known.extend(database.texts(ALL_JUDGES, [])?);
            let rater = known.swap_remove(choose(typed, &known, "--rated-by", "a rater")?);
            let of_transcripts = of_meetings().find(|judge| rater == LATEST || rater == **judge);
            let of_transcripts = of_transcripts.cloned();
            return Ok(Self {
                of_satisfaction: rater,
                of_transcripts,
                left_out: Vec::new(),
                judges: names,
            });
        }
        let has_own = !database.texts(ANY_OWN, [])?.is_empty();
        let of_satisfaction = of_people().next().filter(|_| !has_own).map_or(OWN, |judge| judge);
        let mut left_out: Vec<String> =
            of_people().filter(|judge| *judge != of_satisfaction).cloned().collect();
        left_out.extend(of_meetings().skip(1).cloned());
        left_out.sort();
        left_out.dedup();
        let of_transcripts = of_meetings().next().cloned();
        Ok(Self {
            of_satisfaction: of_satisfaction.into(),
            of_transcripts,
            left_out,
            judges: names,
        })
    }
}
