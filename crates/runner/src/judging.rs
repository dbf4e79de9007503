//! What `judge` is asked to do.

/// Says which ratings [`Plan::judge`](crate::Plan::judge) is to make of finished meetings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Judging {
    /// The model of a separate judge. If there is none, each seat rates its own satisfaction.
    pub model: Option<String>,
    /// Whether the judge rates each transcript too.
    pub transcripts: bool,
    /// The judge's context length in tokens, if it is not the default.
    pub context_length: Option<u32>,
    /// A file of questions. They are put to the judge or, if there is none, to each seat's own
    /// model. Satisfaction is then rated only if `transcripts` is set.
    pub rubric: Option<std::path::PathBuf>,
}
