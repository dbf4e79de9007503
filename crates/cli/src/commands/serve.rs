//! `serve`: runs the web app and the HTTP API.

use serde_json::json;
use tourmeet_runner::{Config, Store};
use tourmeet_server::{Options, Server};

use crate::args::{Common, ServeFlags};
use crate::{Failure, signals, terminal};

pub(crate) async fn serve(
    flags: &ServeFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    let mut options = Options::default();
    options.address = (flags.host, flags.port).into();
    options.caps = flags.caps.get();
    options.token = std::env::var("TOURMEET_TOKEN").ok().filter(|token| !token.is_empty());
    // The mode is set in the file once, and the server's own connections then keep it.
    if common.journal_mode.is_some() {
        Store::open_in(&common.db, common.journal_mode).await?.close().await?;
    }
    let server = Server::bind(&common.db, config, options).await?;
    signals::watch(server.stopper(), terminal::tell);
    let url = server.url();
    let db = common.db.display();
    terminal::print(&if common.json {
        json!({"url": url}).to_string()
    } else {
        terminal::inert(&format!("Serving {db} at {url} (Ctrl-C pauses its meetings and stops)"))
    });
    Ok(server.run().await?)
}
