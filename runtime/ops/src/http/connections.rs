//! Accepts connections, and keeps those that stall from shutting others out.
//!
//! A connection is *waiting* while it is up to its client: to send a request, or to read an answer.
//! When too many are, the one that has waited longest is closed to let a new one in. A connection
//! is *working* only while a whole request with a good token is carried out, and is then left alone.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::extract::{Extension, Request};
use axum::middleware::Next;
use axum::response::Response;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::MAX_REQUEST_BYTES;
use super::error::ApiError;
use super::extract::whole_body;

/// Connections that wait, past which a new one takes the place of the oldest.
const MAX_WAITING: usize = 256;
/// Requests that are carried out at once. More count as waiting until it is their turn.
const MAX_WORKING: usize = 256;
/// How long a connection keeps its place whatever comes, so that a burst of good ones is served.
const MIN_WAIT: Duration = Duration::from_millis(250);
/// How long a connection may take to send a request's head, or stay idle between two.
const HEAD_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a connection lasts. It then has [`LAST_ANSWER`] to finish what it is doing.
const LIFETIME: Duration = Duration::from_secs(30);
const LAST_ANSWER: Duration = Duration::from_secs(15);
/// The pause after a failure to accept, such as running out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(10);

/// Answers the connections that `accept` gives, until it is dropped.
pub(super) async fn serve<S, F>(router: Router, mut accept: impl FnMut() -> F) -> Infallible
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    F: Future<Output = io::Result<S>>,
{
    let pool = Arc::new(ConnectionPool {
        waiting: Mutex::default(),
        shrunk: Notify::new(),
        turns: Semaphore::new(MAX_WORKING),
    });
    loop {
        let Ok(stream) = accept().await else {
            // The system's limit on open files can be lower than ours.
            let _ = pool.close_oldest();
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        pool.make_room().await;
        let slot = ConnectionSlot { pool: Arc::clone(&pool), close: Arc::default() };
        slot.start_waiting();
        tokio::spawn(answer(stream, router.clone(), slot));
    }
}

async fn answer(stream: impl AsyncRead + AsyncWrite + Unpin, router: Router, slot: ConnectionSlot) {
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request| {
        request.extensions_mut().insert(slot.clone());
        router.call(request)
    });
    let mut connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MAX_REQUEST_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let lifetime = async move {
        if timeout(LIFETIME, &mut connection).await.is_err() {
            Pin::new(&mut connection).graceful_shutdown();
            let _ = timeout(LAST_ANSWER, connection).await;
        }
    };
    tokio::select! {
        () = lifetime => {}
        () = slot.close.notified() => {}
    }
    slot.stop_waiting();
}

/// A layer for the routes that can take long. It reads the whole request, and then keeps the
/// connection from being closed until there is an answer.
pub(super) async fn work(
    Extension(slot): Extension<ConnectionSlot>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let (head, body) = request.into_parts();
    let body = whole_body(Request::from_parts(head.clone(), body)).await?;
    let _turn = slot.pool.turns.acquire().await;
    if !slot.stop_waiting() {
        // It is being closed, and a command must not be left half done.
        return std::future::pending().await;
    }
    let response = next.run(Request::from_parts(head, body.into())).await;
    slot.start_waiting();
    Ok(response)
}

struct ConnectionPool {
    /// Since when each has waited, and what closes it. The oldest is first.
    waiting: Mutex<VecDeque<(Instant, Arc<Notify>)>>,
    /// Told whenever one stops waiting.
    shrunk: Notify,
    turns: Semaphore,
}

impl ConnectionPool {
    fn waiting(&self) -> MutexGuard<'_, VecDeque<(Instant, Arc<Notify>)>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn make_room(&self) {
        loop {
            let shrunk = pin!(self.shrunk.notified());
            if self.waiting().len() < MAX_WAITING {
                return;
            }
            if let Err(due) = self.close_oldest() {
                let _ = timeout_at(due, shrunk).await;
            }
        }
    }

    /// Closes the connection that has waited longest, or says when that may be done.
    fn close_oldest(&self) -> Result<(), Instant> {
        let mut waiting = self.waiting();
        let Some((since, close)) = waiting.front() else { return Ok(()) };
        if since.elapsed() < MIN_WAIT {
            return Err(*since + MIN_WAIT);
        }
        close.notify_one();
        waiting.pop_front();
        Ok(())
    }
}

/// One connection's place in the pool.
#[derive(Clone)]
pub(super) struct ConnectionSlot {
    pool: Arc<ConnectionPool>,
    close: Arc<Notify>,
}

impl ConnectionSlot {
    fn start_waiting(&self) {
        self.pool.waiting().push_back((Instant::now(), Arc::clone(&self.close)));
    }

    /// Says whether it was still waiting.
    fn stop_waiting(&self) -> bool {
        let mut waiting = self.pool.waiting();
        let at = waiting.iter().position(|(_, close)| Arc::ptr_eq(close, &self.close));
        self.pool.shrunk.notify_waiters();
        at.and_then(|at| waiting.remove(at)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use axum::middleware::from_fn;
    use axum::routing::{get, post};
    use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
    use tokio::sync::mpsc;

    use super::*;

    const HEALTH: &str = "GET /health HTTP/1.1\r\nconnection: close\r\n\r\n";
    const SLOW: &str = "POST /slow HTTP/1.1\r\nconnection: close\r\n\r\n";
    const SLOW_TAKES: Duration = Duration::from_secs(10);

    /// A server in memory, on the test's paused clock.
    struct TestServer(mpsc::UnboundedSender<io::Result<DuplexStream>>);

    impl TestServer {
        fn open() -> Self {
            let router = Router::new()
                .route("/slow", post(async || sleep(SLOW_TAKES).await))
                .layer(from_fn(work))
                .route("/large", get(async || "x".repeat(4096)))
                .route("/health", get(async || ()));
            let (incoming, queue) = mpsc::unbounded_channel();
            let queue = Arc::new(tokio::sync::Mutex::new(queue));
            tokio::spawn(serve(router, move || {
                let queue = Arc::clone(&queue);
                async move { queue.lock().await.recv().await.unwrap() }
            }));
            Self(incoming)
        }

        async fn send(&self, count: usize, request: &str) -> Vec<DuplexStream> {
            let mut clients = Vec::new();
            for _ in 0..count {
                let (mut client, server) = duplex(1024);
                client.write_all(request.as_bytes()).await.unwrap();
                self.0.send(Ok(server)).unwrap();
                clients.push(client);
            }
            clients
        }
    }

    /// How many get a 200 before their connection ends.
    async fn answered(clients: Vec<DuplexStream>) -> usize {
        let mut count = 0;
        for mut client in clients {
            let mut answer = String::new();
            client.read_to_string(&mut answer).await.unwrap();
            count += usize::from(answer.starts_with("HTTP/1.1 200"));
        }
        count
    }

    #[tokio::test(start_paused = true)]
    async fn no_kind_of_stalled_request_keeps_health_waiting() {
        for stalled in [
            "",
            "GET /health HTTP/1.1\r\nhost",
            "POST /slow HTTP/1.1\r\ncontent-length: 100\r\n\r\n{",
            "GET /health HTTP/1.1\r\n\r\n",
            "GET /large HTTP/1.1\r\n\r\n",
            SLOW,
        ] {
            for (count, waits) in [(255, 0), (260, 1), (1000, 3)] {
                let (port, began) = (TestServer::open(), Instant::now());
                let _stalled = port.send(count, stalled).await;
                assert_eq!(answered(port.send(1, HEALTH).await).await, 1);
                assert!(began.elapsed() <= waits * MIN_WAIT, "{count} of {stalled:?}");
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_that_is_being_carried_out_is_not_closed_for_another() {
        let port = TestServer::open();
        let working = port.send(MAX_WORKING, SLOW).await;
        let _stalled = port.send(1000, "").await;
        assert_eq!(answered(working).await, MAX_WORKING);
    }

    #[tokio::test(start_paused = true)]
    async fn a_burst_of_good_requests_is_answered_in_full() {
        let port = TestServer::open();
        assert_eq!(answered(port.send(1000, HEALTH).await).await, 1000);
        assert_eq!(answered(port.send(500, SLOW).await).await, 500);
    }

    #[tokio::test(start_paused = true)]
    async fn running_out_of_files_closes_the_oldest_connection() {
        let (port, began) = (TestServer::open(), Instant::now());
        let stalled = port.send(1, "").await;
        sleep(MIN_WAIT).await;
        port.0.send(Err(io::Error::other("too many open files"))).unwrap();
        assert_eq!((answered(stalled).await, began.elapsed()), (0, MIN_WAIT));
    }
}
