//! The parameters of the requests for reports and tables.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// With neither `experiment` nor `meeting`, a report is on every meeting but forks.
#[derive(Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Scope {
    pub experiment: Option<String>,
    pub meeting: Option<String>,
    /// The factors to group by, with commas between them.
    pub by: Option<String>,
    /// `own`, `latest`, or a judge's model.
    pub rated_by: Option<String>,
    /// The levels that the others are compared with, with commas between them.
    pub reference: Option<String>,
}

impl Scope {
    /// Reads what the report page's form sends. It has a `by` for each factor that is ticked.
    pub(crate) fn of_form(parameters: &[(String, String)]) -> Self {
        let all = |wanted: &str| {
            let values =
                parameters.iter().filter(|(name, value)| name == wanted && !value.is_empty());
            values.map(|(_, value)| value.clone()).reduce(|all, value| format!("{all},{value}"))
        };
        Self {
            experiment: all("experiment"),
            meeting: all("meeting"),
            by: all("by"),
            rated_by: all("rated_by"),
            reference: all("reference"),
        }
    }
}

/// The one table that a report's page is to show, if it is not to show the whole report.
#[derive(Deserialize)]
pub(crate) struct TablePage {
    pub table: Option<String>,
    /// From 1.
    pub page: Option<u32>,
}

/// The figure whose meetings are to be listed. The fields are those of the analytics crate's `Origin`.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Behind {
    pub table: String,
    pub figure: String,
    pub value: String,
    pub of: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    Json,
    Html,
    Markdown,
    Latex,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ReportWanted {
    pub format: Option<Format>,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TableFormat {
    #[default]
    Csv,
    Parquet,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct TableWanted {
    pub format: Option<TableFormat>,
    /// With neither this nor `meeting`, every meeting.
    pub experiment: Option<String>,
    pub meeting: Option<String>,
}
