//! What one seat is told of the others, by every way out of the program.
