//! Voting rules and turn rules that a program brings itself.
