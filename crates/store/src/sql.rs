//! Declares a module's SQL, so that a test can prepare all of it against the migrated schema.

/// Defines a constant for each statement, and lists them all in `SQL` for `schema_tests`. A
/// statement that creates a temporary table must come before those that use it.
macro_rules! sql {
    ($($(#[$note:meta])* $name:ident = $text:expr;)+) => {
        $($(#[$note])* const $name: &str = $text;)+
        #[cfg(test)]
        pub(crate) const SQL: &[&str] = &[$($name),+];
    };
}
pub(crate) use sql;
