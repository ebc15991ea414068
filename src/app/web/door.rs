//! Letting in only so many connections that files can still be opened, and games saved.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1::Builder;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::limits::LONGEST_REQUEST;

/// For the games file, the tables that are being opened, and the server itself.
const FILES_OF_OUR_OWN: usize = 32;

/// A connection beyond its room waits until another has closed.
pub struct Door {
    listener: TcpListener,
    room: Arc<Semaphore>,
}

/// A connection, which holds its place for as long as it lives.
struct Admitted {
    stream: TcpStream,
    _place: OwnedSemaphorePermit,
}

/// Raises the limit on open files as far as the system allows, and tells how many connections fit.
pub fn make_room() -> usize {
    // macOS refuses more.
    const WANTED: u64 = 10_240;
    let files = rlimit::increase_nofile_limit(WANTED).unwrap_or(256);
    (files.min(WANTED) as usize).saturating_sub(FILES_OF_OUR_OWN).max(2)
}

impl Door {
    pub fn new(listener: TcpListener, room: usize) -> Self {
        Self { listener, room: Arc::new(Semaphore::new(room)) }
    }

    /// Unlike `axum::serve`, this gives up on a request that never ends.
    pub async fn serve(mut self, routes: Router) {
        loop {
            let place = Arc::clone(&self.room).acquire_owned().await.expect("it is never closed");
            let (stream, address) = Listener::accept(&mut self.listener).await;
            // A turn is a few bytes, which would otherwise wait for more.
            let _it_works_without = stream.set_nodelay(true);
            let routes = TowerToHyperService::new(routes.clone());
            let service = service_fn(move |mut request: Request<Incoming>| {
                request.extensions_mut().insert(ConnectInfo(address));
                routes.call(request)
            });
            let connection = Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(LONGEST_REQUEST)
                .serve_connection(TokioIo::new(Admitted { stream, _place: place }), service);
            tokio::spawn(connection.with_upgrades());
        }
    }
}

impl AsyncRead for Admitted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        to: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(task, to)
    }
}

impl AsyncWrite for Admitted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
