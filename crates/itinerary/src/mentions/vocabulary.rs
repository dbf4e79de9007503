//! Lists of the words that appear around the names of places. They are written without accents.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Articles, prepositions and the like, which do little to tell one name from another.
const SMALL_WORDS: &str = "a an and at by da das de del della des di do dos du e el for from in l la \
    le les o of on s the then to with y";

/// Each line is one kind of place, in English and then in other languages.
const KINDS: &[&str] = &[
    "museum museums museu museo musee muzeum mus",
    "gallery galeria galerie galleria",
    "tower towers torre turm twr",
    "monastery mosteiro monasterio monastere kloster",
    "convent convento couvent",
    "castle castelo castillo castello chateau schloss",
    "palace palacio palais palazzo",
    "church igreja iglesia eglise chiesa kirche",
    "cathedral catedral cathedrale cattedrale duomo",
    "temple templo tempio",
    "shrine jinja jingu",
    "monument monumento",
    "garden gardens jardim jardin giardino garten",
    "park parque parc parco",
    "market mercado marche mercato markt",
    "square praca plaza piazza platz",
    "bridge ponte puente pont",
    "viewpoint miradouro mirador",
    "aquarium aquario acuario acquario",
    "bookshop bookstore livraria libreria",
    "theatre theater teatro",
    "restaurant restaurante ristorante",
    "club clube",
    "zoo",
];

/// Words that say that the group goes into a place.
const VISITING: &str = "visit visits visiting tour tours touring explore explores exploring enter \
    entering inside climb climbing";

/// Words for getting to a place.
const GOING: &str = "arrive begin call calling come coming drop dropping end finish followed go \
    going head look pop popping preceded run see start stop stops stopping swing swinging";

const TIMES_OF_DAY: &str = "afternoon dawn dusk evening midday morning night noon sunrise sunset";

/// Words for a stop's place in the course of a day.
const ORDERING: &str = "first last next quick";

/// Words that praise or date a place, and that may stand before its name.
const COMPLIMENTS: &str = "ancient beautiful celebrated century charming closed famous grand historic \
    iconic imposing impressive legendary lovely magnificent majestic medieval picturesque shut \
    splendid stunning";

/// Words for what people do on a day out. A catalogue may also use one as a name.
const ACTIVITIES: &str = "art bakery bar beach beer bike boat break breakfast brunch bus cafe cake \
    car coffee cruise dessert dinner drink drinks ferry food foot gelato home hotel icecream lunch \
    mart meal meat meet met metro music pasta photos picnic pizza pub rest ride shop shopping show snack \
    stand stroll supper sushi tapas taxi tea train tram view walk wine";

/// Words that many names have, and that single out no place.
const TITLES: &str = "central city east great national nacional new north old royal saint san santa \
    sao south st west";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub(super) fn is_small(word: &str) -> bool {
    has(SMALL_WORDS, word)
}

/// The English word for a kind of place, if `word` is one in any of the languages.
pub(super) fn kind(word: &str) -> Option<&'static str> {
    static IN_ENGLISH: LazyLock<BTreeMap<&str, Option<&str>>> = LazyLock::new(|| {
        let entries = |line: &&'static str| {
            let english = line.split(' ').next();
            line.split(' ').map(move |word| (word, english))
        };
        KINDS.iter().flat_map(entries).collect()
    });
    *IN_ENGLISH.get(word)?
}

pub(super) fn is_visiting(word: &str) -> bool {
    has(VISITING, word)
}

pub(super) fn is_moving(word: &str) -> bool {
    is_going(word) || has(TIMES_OF_DAY, word) || has(ORDERING, word)
}

pub(super) fn is_going(word: &str) -> bool {
    has(GOING, word)
}

pub(super) fn is_time_of_day(word: &str) -> bool {
    has(TIMES_OF_DAY, word) || word.starts_with(|c: char| c.is_ascii_digit())
}

pub(super) fn is_activity_word(word: &str) -> bool {
    has(ACTIVITIES, word)
}

pub(super) fn is_compliment(word: &str) -> bool {
    let is_ordinal = word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with("th");
    has(COMPLIMENTS, word) || is_title(word) || is_ordinal
}

/// Whether a stop's name may well have this word without meaning any place by it.
pub(super) fn is_everyday(word: &str) -> bool {
    has(ACTIVITIES, word) || is_visiting(word) || is_moving(word) || kind(word).is_some()
}

pub(super) fn is_title(word: &str) -> bool {
    has(TITLES, word)
}
