//! Input past a stated limit.
