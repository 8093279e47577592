//! The config file. Changes take effect on restart.

mod auth;
mod cors;
mod database;
mod environment;
mod environment_target;
mod helm;
mod http;
mod load;
mod meters;
mod prices;
mod recovery;
mod source;
mod target;
#[cfg(test)]
mod tests;
mod validate;
mod webhook;

use std::{collections::BTreeMap, net::SocketAddr, time::Duration};

pub use self::http::*;
pub use auth::*;
pub use cors::Cors;
pub use database::*;
pub use environment::*;
pub use environment_target::*;
pub use helm::*;
pub use load::*;
pub use meters::*;
pub use prices::*;
use schemars::JsonSchema;
use serde::Deserialize;
pub use source::*;
pub use target::*;
pub use webhook::*;

use crate::{
    model::{MoneyLimit, Name, TimeSpan},
    telemetry,
};

/// The configuration of a Sutler installation.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Config {
    /// Always `sutler/v1`.
    pub api_version: String,
    /// Always `Config`.
    pub kind: String,
    #[serde(default = "default_listen")]
    pub listen: SocketAddr,
    pub database: Database,
    /// The first encrypts; any of them decrypts.
    pub encryption_keys: Vec<EncryptionKey>,
    pub auth: Auth,
    #[serde(default)]
    pub clusters: BTreeMap<String, Cluster>,
    #[serde(default)]
    pub subscriptions: BTreeMap<String, Subscription>,
    #[serde(default)]
    pub environments: BTreeMap<Name, Environment>,
    #[serde(default)]
    pub webhooks: Vec<Webhook>,
    #[serde(default)]
    pub worker: Worker,
    #[serde(default)]
    pub helm: Helm,
    /// Without it, no cost is estimated and no price is asked for.
    pub prices: Option<Prices>,
    /// How long events and ended operations are kept.
    #[serde(default = "default_retention")]
    pub retention: TimeSpan,
    /// The most requests that one principal may send to one replica in a second.
    #[serde(default = "default_requests_per_second")]
    pub requests_per_second: std::num::NonZeroU32,
    /// How long a client may take over a request's headers, and again over its body. An idle connection is closed
    /// after this long too.
    #[serde(default = "default_client_timeout")]
    pub client_timeout: TimeSpan,
    #[serde(default)]
    pub cors: Cors,
    #[serde(default)]
    pub telemetry: telemetry::Settings,
}

impl Config {
    /// Fails if estimates cannot be held to a budget or a threshold.
    pub fn check_money_limit(&self, limit: &MoneyLimit) -> Result<(), String> {
        let prices =
            self.prices.as_ref().ok_or("it needs estimates, but the server's config has no prices")?;
        limit.in_currency(&prices.currency).map(drop)
    }
}

/// Whether what is sent to `url` is safe from the network: it uses TLS, or never leaves the machine.
pub fn is_private_channel(url: &url::Url) -> bool {
    let is_loopback = match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(url::Host::Domain("localhost")),
    };
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

fn default_listen() -> SocketAddr {
    ([127, 0, 0, 1], 8080).into()
}

fn default_requests_per_second() -> std::num::NonZeroU32 {
    const { std::num::NonZeroU32::new(20_000).unwrap() }
}

fn default_client_timeout() -> TimeSpan {
    TimeSpan(Duration::from_secs(25))
}

fn default_retention() -> TimeSpan {
    TimeSpan(Duration::from_secs(90 * 24 * 3600))
}

/// How much work a replica takes on, and how long it waits.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Worker {
    /// How many instances one replica works on at a time.
    pub concurrency: usize,
    /// How many of those may be of one project, so that its backlog does not slow the others.
    /// While more than this many slots are free, a step that has lasted 250 ms is not counted.
    pub concurrency_per_project: usize,
    /// How long a worker's lease on an instance lasts, and so how soon another takes over from a dead one.
    pub lease: TimeSpan,
    /// How often an idle instance is refreshed, to detect drift.
    pub drift_interval: TimeSpan,
    /// The shortest wait before an ARM deployment is sent again after a transient failure.
    pub redeploy_delay: TimeSpan,
    /// How long an ARM deployment or stack may stay busy before it is shown as stalled.
    pub stall_after: TimeSpan,
}

impl Default for Worker {
    fn default() -> Self {
        let seconds = |count| TimeSpan(Duration::from_secs(count));
        Self {
            concurrency: 32,
            concurrency_per_project: 2,
            lease: seconds(15),
            drift_interval: seconds(1800),
            redeploy_delay: seconds(5),
            stall_after: seconds(1800),
        }
    }
}
