//! People, remote programs and advisers, over HTTP.
