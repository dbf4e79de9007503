//! A chart as PDF, with its letters embedded, as publishers ask.

use std::sync::{Arc, LazyLock};

use usvg::fontdb::Database;

use crate::{Error, Figure, Result};

/// The charts are laid out for Helvetica. These have the same widths, or nearly.
const FAMILIES: [&str; 5] = ["Helvetica", "Arial", "Liberation Sans", "Nimbus Sans", "DejaVu Sans"];

static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let installed: Vec<String> =
        fonts.faces().flat_map(|face| &face.families).map(|(name, _)| name.clone()).collect();
    let preferred = FAMILIES.into_iter().find(|family| installed.iter().any(|name| name == family));
    fonts.set_sans_serif_family(
        preferred.or(installed.first().map(String::as_str)).unwrap_or_default(),
    );
    fonts.into()
});

impl Figure {
    /// The chart as a PDF of one page.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        if FONTS.is_empty() {
            let why = "a PDF chart needs a font, and this machine has none; install one, such as Liberation Sans";
            return Err(Error::Chart(why.into()));
        }
        let failed =
            |why: String| Error::Chart(format!("the chart {} cannot be PDF ({why})", self.name));
        let options = usvg::Options { fontdb: FONTS.clone(), ..Default::default() };
        let tree =
            usvg::Tree::from_str(&self.svg, &options).map_err(|error| failed(error.to_string()))?;
        svg2pdf::to_pdf(&tree, Default::default(), Default::default())
            .map_err(|error| failed(error.to_string()))
    }
}
