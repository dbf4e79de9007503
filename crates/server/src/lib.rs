//! The web app and the HTTP API: parse a request, call the runner or the analytics, render.

mod api;
mod app;
mod assets;
mod failure;
mod guard;
mod pages;
mod rooms;
mod scene;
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
use guard::Guard;

const LARGEST_BODY: usize = 2 << 20;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    pub address: SocketAddr,
    /// What every request must carry. With none, one is made unless the address is loopback.
    pub token: Option<String>,
    /// For each meeting.
    pub caps: Caps,
}

impl Default for Options {
    fn default() -> Self {
        Self { address: (Ipv4Addr::LOCALHOST, 8080).into(), token: None, caps: Caps::default() }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot listen on {0} ({1}); choose another --port or --host")]
    Listen(SocketAddr, std::io::Error),
    #[error("TOURMEET_TOKEN: {0}")]
    Token(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Listens from the moment that it is made, and answers once it is run.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Arc<Guard>,
    app: Arc<App>,
}

impl Server {
    pub async fn bind(database: &Path, config: Config, options: Options) -> Result<Self, Error> {
        let Options { address, token, caps } = options;
        let unusable = |error| Error::Listen(address, error);
        let listener = TcpListener::bind(address).await.map_err(unusable)?;
        let address = listener.local_addr().map_err(unusable)?;
        let guard = Arc::new(Guard::new(address, token).map_err(Error::Token)?);
        let app = Arc::new(App::open(database, config, caps).await?);
        Ok(Self { listener, address, guard, app })
    }

    /// What to open in a browser. It holds the token, if one was made here.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let token = self.guard.made_token().map(|token| format!("?token={token}"));
        format!("http://{address}/{}", token.unwrap_or_default())
    }

    /// Pauses every meeting and ends [`Self::run`]. It returns the number of calls in flight.
    pub fn stopper(&self) -> impl FnOnce() -> usize + use<> {
        let app = self.app.clone();
        move || app.rooms.pause_all()
    }

    /// Returns once it is stopped, and every reply in flight is stored.
    pub async fn run(self) -> Result<(), Error> {
        let routes = (api::routes().merge(pages::routes()).merge(assets::routes()))
            .layer(DefaultBodyLimit::max(LARGEST_BODY))
            .layer(middleware::from_fn_with_state(self.guard, guard::admit))
            .layer(middleware::from_fn(failure::explain))
            .layer(middleware::map_response(guard::harden))
            .with_state(self.app.clone());
        // Without this, each small event would wait for the last one's acknowledgement.
        let listener = self.listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        tokio::select! {
            served = axum::serve(listener, routes) => {
                served.map_err(|error| Error::Listen(self.address, error))?;
            }
            () = self.app.rooms.closed() => {}
        }
        Ok(self.app.writer.checkpoint().await?)
    }
}
