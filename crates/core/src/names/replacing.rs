//! Replacing people's names in a text.

/// Words that stand before a name without being one.
const TITLES: [&str; 9] = ["the", "mr", "mrs", "ms", "dr", "prof", "de", "van", "al"];

/// The ways in which a person may be named: in full, and by each word of their name. A single Latin
/// letter is left out, since it cannot be told from the words "A" and "I".
pub fn forms_of(name: &str) -> impl Iterator<Item = &str> {
    let words = name.split_whitespace().filter(|word| !TITLES.contains(&&*super::squash(word)));
    [name].into_iter().chain(words).filter(|form| form.len() > 1)
}

/// Replaces whole words. Each pair is what to find and what to put in its place. Where several
/// match, the longest wins, and then the first.
pub fn replace_words(text: &str, pairs: &[(String, String)]) -> String {
    // Scripts without letter case put no spaces between words, so a name may touch any of their letters.
    let joins = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit();
    let mut replaced = String::with_capacity(text.len());
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let follows_escape = ["\\n", "\\r", "\\t"].iter().any(|escape| before.ends_with(escape));
        let is_within_word = before.ends_with(joins) && joins(next) && !follows_escape;
        let is_whole = |(old, _): &&(String, String)| {
            let after = rest.strip_prefix(old.as_str()).filter(|_| !old.is_empty());
            after.is_some_and(|after| !(old.ends_with(joins) && after.starts_with(joins)))
        };
        let candidates = if is_within_word { &[] } else { pairs };
        match candidates.iter().filter(is_whole).rev().max_by_key(|(old, _)| old.len()) {
            Some((old, new)) => {
                replaced.push_str(new);
                at += old.len();
            }
            None => {
                replaced.push(next);
                at += next.len_utf8();
            }
        }
    }
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_replaced_wherever_it_stands_as_a_word_and_nowhere_else() {
        let forms = ["Dr Min Reis", "林 美玲", "A"].into_iter().flat_map(forms_of);
        let mut pairs: Vec<_> = forms.map(|form| (form.to_owned(), "X".to_owned())).collect();
        pairs.push(("Min Park".into(), "Min Park".into()));
        for (text, expected) in [
            ("Dr Min Reis, Min's friend", "X, X's friend"),
            ("A Dr at the Mint for 45 min", "A Dr at the Mint for 45 min"),
            (r"Yes.\nReis likes Min Park", r"Yes.\nX likes Min Park"),
            ("美玲さんは", "Xさんは"),
        ] {
            assert_eq!(replace_words(text, &pairs), expected);
        }
    }
}
