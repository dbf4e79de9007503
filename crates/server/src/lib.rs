//! The web app and the HTTP API. A handler parses a request, calls the runner or the analytics, and
//! renders the result.
//!
//! Read [`Server`] first, which puts the routes and the middleware together, and then `api.rs`,
//! which lists the routes. Handlers share an `App`. For each meeting that this server runs, a
//! `RunningMeeting` keeps the `LiveState` that watchers read. The doc comments of the handlers and
//! their types, and the names of both, are published in the OpenAPI document.
//!
//! The default feature `reports` brings in Polars. Without it, the routes for reports and tables
//! answer with status 501.
//!
//! `cargo test -p tourmeet-server` runs the server inside the test's process, on a loopback port.
//! The tests of the pages' scripts are in `browser-tests/`.

#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod api;
mod app;
mod assets;
mod attachment;
mod cache;
mod error_responses;
mod failure;
mod guard;
mod launch;
mod live_state;
mod meeting_list;
mod page_words;
mod pages;
mod reports;
mod running;
mod seat_links;
mod templates;
mod views;
mod watcher;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::middleware;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tourmeet_runner::{Caps, Config, StoreError};

use app::App;
use error_responses::LARGEST_BODY;
use guard::Guard;

/// Where a server listens, and what it allows.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The address to listen on. Port 0 takes any port that is free.
    pub address: SocketAddr,
    /// The token that every request must carry. If none is given, one is generated, unless the
    /// address is a loopback address.
    pub token: Option<String>,
    /// The most that each meeting may spend.
    pub caps: Caps,
}

impl Default for Options {
    fn default() -> Self {
        Self { address: (Ipv4Addr::LOCALHOST, 8080).into(), token: None, caps: Caps::default() }
    }
}

/// Why a server could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address could not be listened on.
    #[error("cannot listen on {0} ({1}); choose another --port or --host")]
    Listen(SocketAddr, std::io::Error),
    /// The given token is too weak, or none could be generated.
    #[error("TOURMEET_TOKEN: {0}")]
    Token(String),
    /// The database could not be used.
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A server that is already listening. It answers requests once [`Self::run`] is called.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Arc<Guard>,
    app: Arc<App>,
}

impl Server {
    /// Starts to listen, and opens the database, which it creates if there is none.
    pub async fn bind(database: &Path, config: Config, options: Options) -> Result<Self, Error> {
        let Options { address, token, caps } = options;
        let unusable = |error| Error::Listen(address, error);
        let listener = TcpListener::bind(address).await.map_err(unusable)?;
        let address = listener.local_addr().map_err(unusable)?;
        let guard = Arc::new(Guard::new(address, token).map_err(Error::Token)?);
        let app = Arc::new(App::open(database, config, caps, guard.links.clone()).await?);
        Ok(Self { listener, address, guard, app })
    }

    /// The address to open in a browser. It includes the token, if that was generated.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let token = self.guard.generated_token().map(|token| format!("?token={token}"));
        format!("http://{address}/{}", token.unwrap_or_default())
    }

    /// Returns a function that pauses every meeting and ends [`Self::run`]. That function returns
    /// the number of model calls in flight.
    pub fn stopper(&self) -> impl FnOnce() -> usize + use<> {
        let app = self.app.clone();
        move || app.running.pause_all()
    }

    /// Answers requests until the server is stopped and every reply in flight is stored.
    pub async fn run(self) -> Result<(), Error> {
        let routes = (api::routes().merge(pages::routes()).merge(assets::routes()))
            .layer(DefaultBodyLimit::max(LARGEST_BODY))
            .layer(middleware::from_fn_with_state(self.guard, guard::admit))
            .layer(middleware::from_fn(error_responses::add_body))
            .layer(middleware::map_response(guard::add_security_headers))
            .with_state(self.app.clone());
        // Without this, each small event would wait for the last one's acknowledgement.
        let listener = self.listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        tokio::select! {
            served = axum::serve(listener, routes) => {
                served.map_err(|error| Error::Listen(self.address, error))?;
            }
            () = self.app.running.all_stopped() => {}
        }
        Ok(self.app.writer.checkpoint().await?)
    }
}
