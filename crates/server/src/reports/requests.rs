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
