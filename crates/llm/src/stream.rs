//! Follows the words of a stream while it arrives. The reply that counts is read from the whole body
//! afterwards, so these serve only a listener, and the estimate for a stream that is cut short.

use tourmeet_core::chat::estimated_tokens;

use crate::adapters::Adapter;

#[derive(Default)]
pub(crate) struct StreamedWords {
    /// How many bytes of the body have been read. They end with a line break.
    read: usize,
    pub answer: String,
    reasoning: String,
}

impl StreamedWords {
    /// Reads the whole lines of `body` that are new. Returns whether they added to the answer.
    pub(crate) fn catch_up(&mut self, body: &[u8], adapter: &dyn Adapter) -> bool {
        let length_before = self.answer.len();
        let unread = &body[self.read..];
        let whole = unread.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1);
        for line in String::from_utf8_lossy(&unread[..whole]).lines() {
            if let Ok(chunk) = serde_json::from_str(line.strip_prefix("data:").unwrap_or(line)) {
                let [answer, reasoning] = adapter.streamed_words(&chunk);
                self.answer += &answer;
                self.reasoning += &reasoning;
            }
        }
        self.read += whole;
        self.answer.len() > length_before
    }

    /// How many bytes of the body are whole lines.
    pub(crate) fn whole_lines(&self) -> usize {
        self.read
    }

    pub(crate) fn estimated_tokens(&self) -> u64 {
        estimated_output(&self.answer, &self.reasoning)
    }
}

/// The tokens that a model wrote, for when its server has not counted them.
pub(crate) fn estimated_output(answer: &str, reasoning: &str) -> u64 {
    let written = [answer, reasoning].into_iter().filter(|words| !words.is_empty());
    written.map(|words| u64::from(estimated_tokens(words))).sum()
}
