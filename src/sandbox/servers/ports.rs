//! Ports for servers that cannot be handed a bound socket.

use std::{
    collections::BTreeSet,
    net::{Ipv4Addr, TcpListener},
    ops::Range,
    path::Path,
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result};
use tokio::net::TcpSocket;

use crate::sandbox::files;

/// Below the range that outgoing connections draw from, so none takes a port while its server restarts.
const CANDIDATES: Range<u16> = 15000..32000;

/// A loopback port that is free now and that this process has not handed out before.
pub fn free_port() -> Result<u16> {
    static GIVEN: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
    (0..1000)
        .map(|_| rand::random_range(CANDIDATES))
        .find(|&port| is_free(port) && given.insert(port))
        .context("no loopback port is free")
}

/// The port that an earlier run noted in `path` if it is still free, so that addresses stay the same.
pub fn lasting_port(path: &Path) -> Result<u16> {
    let earlier = files::read(path).ok().and_then(|text| text.parse().ok()).filter(|&port| is_free(port));
    let port = earlier.map_or_else(free_port, Ok)?;
    files::write_private(path, port.to_string())?;
    Ok(port)
}

/// Listens on a [`lasting_port`], for the current runtime.
pub fn lasting_listener(path: &Path) -> Result<tokio::net::TcpListener> {
    let port = lasting_port(path)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}"))?;
    listener.set_nonblocking(true)?;
    Ok(listener.try_into()?)
}

/// It binds and does not listen. A child that another thread is starting holds a copy of each socket for a moment,
/// and a copy that listened would keep the port taken.
fn is_free(port: u16) -> bool {
    let bind = |socket: TcpSocket| {
        socket.set_reuseaddr(true)?;
        socket.bind((Ipv4Addr::LOCALHOST, port).into())
    };
    TcpSocket::new_v4().and_then(bind).is_ok()
}
