//! A proxy between a worker and its targets that stops it at a call, so that the test can kill it there.

use std::{
    io,
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use axum::{Router, body::Body, extract::Request, response::Response};
use futures::StreamExt;
use http::header::TRANSFER_ENCODING;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{ServerConfig, crypto::aws_lc_rs, pki_types::PrivatePkcs8KeyDer},
    server::TlsStream,
};

use super::aim::{Aim, Call, Moment};

#[derive(Clone)]
pub struct Tripwire {
    state: Arc<Mutex<State>>,
    /// Says where the worker has been stopped.
    trips: UnboundedSender<String>,
}

struct State {
    aim: Box<dyn Aim>,
    armed: bool,
    /// The worker is about to be killed, and nothing more of it gets through.
    tripped: bool,
    /// The writes that have reached a target since it was armed.
    writes: Vec<String>,
}

enum Verdict {
    Pass,
    Swallow,
    Trip(Moment),
}

impl State {
    fn judge(&mut self, call: &Call) -> Verdict {
        if self.tripped {
            return Verdict::Swallow;
        }
        let moment = if self.armed { self.aim.judge(call) } else { None };
        self.tripped = moment.is_some();
        if call.is_write && moment != Some(Moment::Before) {
            self.writes.push(call.line.clone());
        }
        moment.map_or(Verdict::Pass, Verdict::Trip)
    }
}

impl Tripwire {
    pub fn new(aim: impl Aim + 'static) -> (Self, UnboundedReceiver<String>) {
        let (trips, receiver) = unbounded_channel();
        let state = State { aim: Box::new(aim), armed: false, tripped: false, writes: Vec::new() };
        (Self { state: Arc::new(Mutex::new(state)), trips }, receiver)
    }

    pub fn arm(&self, operation: &'static str) {
        let mut state = self.state.lock().unwrap();
        state.aim.begin(operation);
        (state.armed, state.writes) = (true, Vec::new());
    }

    /// Returns the writes that have landed, or None if a trip has yet to be dealt with.
    pub fn disarm(&self) -> Option<Vec<String>> {
        let mut state = self.state.lock().unwrap();
        state.armed = false;
        (!state.tripped).then(|| state.writes.clone())
    }

    /// Lets calls through again, once the worker that tripped it is dead.
    pub fn reset(&self) {
        self.state.lock().unwrap().tripped = false;
    }

    /// Stands in front of the server at `url`. Returns the URL and the certificate to use instead.
    pub async fn guard(&self, url: &str, certificate: &str) -> (String, String) {
        let trusted = reqwest::Certificate::from_pem_bundle(certificate.as_bytes()).unwrap();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only(trusted).http1_only();
        let (this, http, url) = (self.clone(), http.build().unwrap(), url.to_owned());
        let relay = move |request: Request| this.clone().relay(http.clone(), url.clone(), request);
        let (listener, certificate) = Tls::bind().await;
        let address = listener.tcp.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, Router::new().fallback(relay)).into_future());
        (format!("https://{address}"), certificate)
    }

    async fn relay(self, http: reqwest::Client, url: String, request: Request) -> Response {
        let (head, body) = request.into_parts();
        let Ok(body) = axum::body::to_bytes(body, usize::MAX).await else { return Response::default() };
        let call = Call::new(&head.method, &head.uri, body.clone());
        let verdict = self.state.lock().unwrap().judge(&call);
        let forward =
            http.request(head.method, format!("{url}{}", head.uri)).headers(head.headers).body(body);
        let trip = |moment| Trip { trips: self.trips.clone(), place: format!("{moment:?} {}", call.line) };
        // Calls are sent from a task of their own, which a closed connection does not cancel.
        match verdict {
            Verdict::Pass => return pass_on(tokio::spawn(forward.send()).await.unwrap().unwrap(), None),
            Verdict::Swallow => {}
            Verdict::Trip(moment @ Moment::Before) => drop(trip(moment)),
            Verdict::Trip(moment) => {
                let trip = trip(moment);
                let sent = tokio::spawn(async move { (forward.send().await.unwrap(), trip) });
                let (answer, trip) = sent.await.unwrap();
                // The answer to a watch has no end to wait for.
                if !call.is_write && !call.is_watch {
                    return pass_on(answer, Some(trip));
                }
            }
        }
        std::future::pending().await
    }
}

/// Tells the test to kill the worker, when it is dropped.
struct Trip {
    trips: UnboundedSender<String>,
    place: String,
}

impl Drop for Trip {
    fn drop(&mut self) {
        self.trips.send(std::mem::take(&mut self.place)).ok();
    }
}

/// The trip goes off when the answer has been sent.
fn pass_on(answer: reqwest::Response, trip: Option<Trip>) -> Response {
    let mut response = Response::default();
    *response.status_mut() = answer.status();
    *response.headers_mut() = answer.headers().clone();
    response.headers_mut().remove(TRANSFER_ENCODING);
    *response.body_mut() = Body::from_stream(answer.bytes_stream().inspect(move |_| {
        let _held = &trip;
    }));
    response
}

struct Tls {
    tcp: TcpListener,
    acceptor: TlsAcceptor,
}

impl Tls {
    async fn bind() -> (Self, String) {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.der().clone()], key.into())
            .unwrap();
        let tcp = TcpListener::bind("127.0.0.1:0").await.unwrap();
        (Self { tcp, acceptor: TlsAcceptor::from(Arc::new(config)) }, made.cert.pem())
    }
}

impl axum::serve::Listener for Tls {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let Ok((stream, peer)) = self.tcp.accept().await else { continue };
            stream.set_nodelay(true).ok();
            if let Ok(stream) = self.acceptor.accept(stream).await {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}
