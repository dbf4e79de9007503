//! Gets a city's places from Wikivoyage and from Overpass.

use std::collections::BTreeSet;

use serde_json::Value;
use tourmeet_core::names;
use tourmeet_document::Problem;
use tourmeet_itinerary::Point;
use tourmeet_search::{RateLimiter, Variables};

use crate::Progress;
use crate::formats::{json, wikivoyage};
use crate::import::Import;
use crate::osm_kinds::KINDS;
use crate::service::Service;

const WIKIVOYAGE: (&str, &str) = ("WIKIVOYAGE_BASE_URL", "https://en.wikivoyage.org");
const OVERPASS: (&str, &str) = ("OVERPASS_BASE_URL", "https://overpass-api.de");
/// The most requests to Wikivoyage for one city. Each brings up to 50 pages.
const MOST_REQUESTS: usize = 60;
const USUAL_RADIUS_KM: f64 = 5.0;
/// A wider query would take more than a fair share of a public Overpass server.
const WIDEST_RADIUS_KM: f64 = 30.0;

/// What to fetch.
pub struct FetchOptions<'a> {
    /// The title of a page on Wikivoyage.
    pub city: &'a str,
    /// Whether to add OpenStreetMap's places around the city's centre.
    pub with_osm: bool,
    /// Looks up the environment variables that give addresses and the user's contact.
    pub variables: &'a Variables,
}

struct Page {
    title: String,
    text: String,
}

/// Adds a city's page and its districts' pages to an import, and OpenStreetMap's places if asked.
pub async fn fetch(
    import: &mut Import,
    options: &FetchOptions<'_>,
    progress: Progress<'_>,
) -> Result<(), Problem> {
    let FetchOptions { city, with_osm, variables } = *options;
    let service = |name, (variable, usual): (&'static str, &str)| {
        Service::new(name, variable, &variables(variable).unwrap_or(usual.into()), variables)
    };
    let overpass = with_osm.then(|| service("Overpass", OVERPASS)).transpose()?;
    let radius_km = import.options.within_km.unwrap_or(USUAL_RADIUS_KM);
    if with_osm && radius_km > WIDEST_RADIUS_KM {
        let why = format!(
            "is over {WIDEST_RADIUS_KM} km, which is too much for Overpass; import an .osm.pbf extract"
        );
        return Err(Problem::of("--within", why));
    }
    let mut wiki = Wiki { service: service("Wikivoyage", WIKIVOYAGE)?, requests: 0, progress };
    wiki.service.limiter = RateLimiter::for_wikimedia(variables);
    let pages = wiki.city_and_districts(city).await?;
    let mut whole = crate::source::Source::default();
    for page in &pages {
        let source = wikivoyage::read(&page.text).map_err(|fault| fault.in_file(&page.title))?;
        whole.centre = whole.centre.or(source.centre);
        whole.credits = source.credits;
        whole
            .notices
            .extend(source.notices.iter().map(|notice| format!("{} {notice}", page.title)));
        source
            .rows
            .into_iter()
            .try_for_each(|row| whole.add_row(row))
            .map_err(|why| Problem::of(city, why))?;
    }
    whole.credit(&format!(
        "Its page \"{}\" and that page's districts list their authors.",
        pages[0].title
    ));
    let centre = import.options.near.or(whole.centre);
    import.add(&pages[0].title, whole);
    if let Some(overpass) = overpass {
        let centre = centre.ok_or_else(|| {
            Problem::of(city, "has no position on Wikivoyage; give one with --near")
        })?;
        progress("asking Overpass", 0, 1);
        let query = overpass_query(centre, radius_km);
        let answer =
            overpass.json(|| overpass.post("/api/interpreter").form(&[("data", &query)])).await?;
        if let Some(remark) = answer["remark"].as_str().filter(|remark| remark.contains("error")) {
            let why = format!("gave up ({}); try a smaller --within", names::shorten(remark, 200));
            return Err(overpass.problem(why));
        }
        let source = json::read_overpass(&answer, &[]).map_err(|why| overpass.problem(why))?;
        import.add("Overpass", source);
    }
    Ok(())
}

fn overpass_query(centre: Point, radius_km: f64) -> String {
    let around =
        format!("around:{:.0},{},{}", radius_km * 1000.0, centre.latitude, centre.longitude);
    let keys: BTreeSet<&str> = KINDS.iter().map(|kind| kind.key).collect();
    let clause = |key: &str| {
        let values =
            KINDS.iter().filter(|kind| kind.key == key).flat_map(|kind| kind.values.split(' '));
        format!(
            "nwr[\"{key}\"~\"^({})$\"][\"name\"]({around});",
            values.collect::<Vec<_>>().join("|")
        )
    };
    format!(
        "[out:json][timeout:100];({});out center;",
        keys.into_iter().map(clause).collect::<String>()
    )
}

struct Wiki<'a> {
    service: Service,
    requests: usize,
    progress: Progress<'a>,
}

impl Wiki<'_> {
    /// The city's page, and then its districts'. Most of those have titles such as "Boston/Downtown",
    /// but some, such as Manhattan, are pages in their own right and have districts of their own.
    async fn city_and_districts(&mut self, city: &str) -> Result<Vec<Page>, Problem> {
        let refuse = |why: &str| Err(Problem::of(format!("\"{}\"", names::shorten(city, 60)), why));
        if city.trim().is_empty() || city.contains('|') {
            return refuse("is not the title of a page; name one city");
        }
        let mut pages = self.pages(&[("titles", city.trim()), ("redirects", "1")]).await?;
        let Some(first) = pages.first() else {
            return refuse(
                "has no page on Wikivoyage; spell it as its page's title does, with its capitals",
            );
        };
        if first.text.to_lowercase().contains("{{disamb") {
            return refuse(
                "names several places on Wikivoyage; give the full title, such as \"Portland (Oregon)\"",
            );
        }
        let prefix = format!("{}/", first.title);
        let mut others = wikivoyage::districts(&first.text);
        others.retain(|title| !title.starts_with(&prefix) && !title.starts_with('/'));
        others.truncate(50);
        if !others.is_empty() {
            pages.extend(self.pages(&[("titles", &others.join("|")), ("redirects", "1")]).await?);
        }
        let has_districts = |(index, page): &(usize, &Page)| {
            *index == 0 || page.text.contains(&format!("[[{}/", page.title))
        };
        let prefixes: Vec<String> = pages
            .iter()
            .enumerate()
            .filter(has_districts)
            .map(|(_, page)| format!("{}/", page.title))
            .collect();
        for prefix in prefixes {
            let subpages = [
                ("generator", "allpages"),
                ("gapprefix", &prefix),
                ("gapfilterredir", "nonredirects"),
                ("gaplimit", "50"),
            ];
            pages.extend(self.pages(&subpages).await?);
        }
        let mut seen = BTreeSet::new();
        pages.retain(|page| seen.insert(page.title.clone()));
        pages[1..].sort_by(|a, b| a.title.cmp(&b.title));
        Ok(pages)
    }

    /// The text of the pages that `selection` picks, over as many requests as the answer takes.
    async fn pages(&mut self, selection: &[(&str, &str)]) -> Result<Vec<Page>, Problem> {
        let fixed = [
            ("action", "query"),
            ("format", "json"),
            ("formatversion", "2"),
            ("maxlag", "5"),
            ("prop", "revisions"),
            ("rvprop", "content"),
            ("rvslots", "main"),
        ];
        let mut pages = Vec::new();
        let mut continuation = serde_json::Map::new();
        loop {
            if self.requests == MOST_REQUESTS {
                return Err(self.service.problem(format!(
                    "needs over {MOST_REQUESTS} requests for this; name a city or a district"
                )));
            }
            (self.progress)("asking Wikivoyage", self.requests as u64, self.requests as u64 + 1);
            self.requests += 1;
            let request = || {
                self.service.get("/w/api.php").query(&fixed).query(selection).query(&continuation)
            };
            let answer = self.service.json(request).await?;
            pages
                .extend(answer["query"]["pages"].as_array().into_iter().flatten().filter_map(page));
            match answer["continue"].as_object() {
                Some(next) => continuation = next.clone(),
                None => return Ok(pages),
            }
        }
    }
}

/// A page that is missing has no text. Nor has one whose text is left for a later answer.
fn page(listed: &Value) -> Option<Page> {
    let text = listed["revisions"][0]["slots"]["main"]["content"].as_str()?;
    Some(Page { title: listed["title"].as_str()?.into(), text: text.into() })
}
