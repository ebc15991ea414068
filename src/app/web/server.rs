//! The page and its socket, over HTTP.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request, State, WebSocketUpgrade};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::sync::Semaphore;

use super::connection::{Connection, turn_away};
use super::door::{Door, make_room};
use super::limits::{MOST_CONNECTIONS, MOST_MESSAGE_BYTES};
use super::lobby::{Lobby, WebSettings};
use crate::base::error::{Error, Result, bad_input};

const FILES: [(&str, &str, &str); 11] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/style.css", "text/css", include_str!("page/style.css")),
    ("/main.js", "text/javascript", include_str!("page/main.js")),
    ("/board.js", "text/javascript", include_str!("page/board.js")),
    ("/choice.js", "text/javascript", include_str!("page/choice.js")),
    ("/clicks.js", "text/javascript", include_str!("page/clicks.js")),
    ("/draw.js", "text/javascript", include_str!("page/draw.js")),
    ("/lessons.js", "text/javascript", include_str!("page/lessons.js")),
    ("/seats.js", "text/javascript", include_str!("page/seats.js")),
    ("/socket.js", "text/javascript", include_str!("page/socket.js")),
    ("/words.js", "text/javascript", include_str!("page/words.js")),
];
const ONLY_OUR_OWN: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'";
const TIDY_EVERY: Duration = Duration::from_millis(250);

/// With how many connections it has room for.
pub struct WebServer(TcpListener, usize);

#[derive(Clone)]
struct ServerState {
    lobby: Arc<Lobby>,
    permits: Arc<Semaphore>,
    most_pages: usize,
}

impl WebServer {
    pub fn listen(host: &str, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((host.trim_matches(['[', ']']), port));
        listener
            .map(|listener| Self(listener, make_room()))
            .map_err(|cause| bad_input!("cannot listen on {host}, port {port}: {cause}"))
    }

    pub fn address(&self) -> SocketAddr {
        self.0.local_addr().expect("it is bound")
    }

    /// Serves until its resources are halted, and then breaks off the games that are on.
    pub fn run(self, settings: WebSettings) -> Result<()> {
        let failed = |cause| Error::Failed(format!("cannot serve: {cause}"));
        let runtime = tokio::runtime::Runtime::new().map_err(failed)?;
        let (lobby, is_local) = (Arc::new(Lobby::new(settings)), self.address().ip().is_loopback());
        let ended = runtime.block_on(async {
            self.0.set_nonblocking(true).map_err(failed)?;
            let listener = tokio::net::TcpListener::from_std(self.0).map_err(failed)?;
            // Some room stays for loading the page, and for being told that the server is full.
            let routes = routes(&lobby, MOST_CONNECTIONS.min(self.1 * 7 / 8), is_local);
            tokio::spawn(Door::new(listener, self.1).serve(routes));
            while !lobby.settings.resources.is_halted() {
                lobby.tidy();
                // A game that cannot be saved has had its warning.
                let _tried_again_next_time = lobby.catch_up();
                tokio::time::sleep(TIDY_EVERY).await;
            }
            lobby.close();
            let saved = lobby.catch_up();
            // Time for the pages to hear of it.
            tokio::time::sleep(TIDY_EVERY).await;
            saved
        });
        runtime.shutdown_background();
        ended
    }
}

fn routes(lobby: &Arc<Lobby>, most_pages: usize, is_local: bool) -> Router {
    let menu =
        ("/menu.json", "application/json", &*lobby.menu.to_json(lobby.settings.patience).leak());
    let add = |router: Router<ServerState>, (path, kind, text): (&str, &str, &'static str)| {
        let headers = [
            (CONTENT_TYPE, format!("{kind}; charset=utf-8")),
            (CONTENT_SECURITY_POLICY, ONLY_OUR_OWN.into()),
            (X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
            (CACHE_CONTROL, "no-cache".into()),
        ];
        router.route(path, get((headers, text)))
    };
    let permits = Arc::new(Semaphore::new(most_pages));
    let state = ServerState { lobby: Arc::clone(lobby), permits, most_pages };
    let files = FILES.into_iter().chain([menu]).fold(Router::new(), add);
    let routes = files.route("/socket", get(connect)).with_state(state);
    if is_local { routes.layer(from_fn_with_state(Arc::clone(lobby), check_host)) } else { routes }
}

async fn check_host(State(lobby): State<Arc<Lobby>>, request: Request, next: Next) -> Response {
    const REFUSAL: &str = "This server answers only to localhost. To reach it by another name, start it with --allow-host NAME.";
    let host = request.headers().get(HOST).map(|host| host.to_str().unwrap_or_default());
    match host.is_none_or(|host| is_own_host(host, &lobby.settings.hosts)) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, REFUSAL).into_response(),
    }
}

async fn connect(
    State(ServerState { lobby, permits, most_pages }): State<ServerState>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    // A browser lets any site open a socket to any other, and only says which site it is.
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    if text(ORIGIN).is_some_and(|origin| origin.split("://").nth(1) != text(HOST)) {
        return (StatusCode::FORBIDDEN, "Only this server's own page may connect.").into_response();
    }
    // Up to this size, a message that is too long costs only itself, and not the connection.
    let most_read = 8 * MOST_MESSAGE_BYTES;
    let upgrade = upgrade
        .read_buffer_size(MOST_MESSAGE_BYTES)
        .max_frame_size(most_read)
        .max_message_size(most_read);
    upgrade.on_upgrade(move |socket| async move {
        match permits.try_acquire() {
            Ok(_permit) => Connection::new(lobby, address.ip()).talk(socket).await,
            Err(_) => {
                turn_away(socket, format!("the server is full, with {most_pages} pages open")).await
            }
        }
    })
}

/// Which names a server that is meant for this machine alone answers to. Any site can point a name of
/// its own at 127.0.0.1, and would then pass for the server's own page.
/// The port does not count, as a tunnel may have another.
fn is_own_host(header: &str, named: &[String]) -> bool {
    let name_of = |text: &str| {
        let host = text.parse::<Authority>().ok()?.host().to_lowercase();
        Some(host.trim_matches(['[', ']']).trim_end_matches('.').to_owned())
    };
    name_of(header).is_some_and(|name| {
        name.rsplit('.').next() == Some("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
            || named.iter().any(|allowed| name_of(allowed).as_ref() == Some(&name))
    })
}
