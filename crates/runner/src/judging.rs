//! What `judge` is asked to do.

/// Ratings to be made of finished meetings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Judging {
    /// A separate judge. With none, each seat rates its own satisfaction.
    pub model: Option<String>,
    /// Whether the judge rates each transcript too.
    pub transcripts: bool,
    /// The judge's, in tokens, if it is not the usual one.
    pub context_length: Option<u32>,
}
