//! Scenarios as the forms get and send them.
