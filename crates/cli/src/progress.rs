//! A progress bar for a command that holds no meetings.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::terminal;

/// A progress bar, which is drawn only on a terminal and is cleared when it is dropped.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new(subject: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix}: {msg} {wide_bar} {percent}%");
        let bar = ProgressBar::new(1).with_prefix(terminal::inert(subject));
        bar.set_style(style.expect("the template is valid"));
        if terminal::is_progress_hidden() {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        Self(bar)
    }

    pub(crate) fn show(&self, what: &str, done: u64, all: u64) {
        if self.0.message() != what || self.0.length() != Some(all) {
            self.0.set_length(all);
            self.0.set_message(what.to_owned());
        }
        self.0.set_position(done);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
