//! What the types alone cannot say about a config: ranges, pairings and references.

mod auth;
mod places;

use std::{collections::HashSet, time::Duration};

use serde_json::Value;

use super::Config;
use crate::model::Violation;

/// `document` is the file as written, with any entry that could not be decoded.
pub(super) fn validate(config: &Config, document: &Value) -> Vec<Violation> {
    let mut report = Report { document, violations: Vec::new() };
    report.require(config.api_version == "sutler/v1", "/apiVersion", "must be sutler/v1");
    report.require(config.kind == "Config", "/kind", "must be Config");
    let enough = config.database.max_connections.is_none_or(|count| count >= 4);
    report.require(enough, "/database/maxConnections", "must be at least 4");
    keys(config, &mut report);
    auth::check(&config.auth, &mut report);
    places::check(config, &mut report);
    webhooks(config, &mut report);
    timings(config, &mut report);
    if let Some(endpoint) = &config.telemetry.otlp_endpoint {
        report.require_http(endpoint, "/telemetry/otlpEndpoint");
    }
    report.violations
}

struct Report<'a> {
    document: &'a Value,
    violations: Vec<Violation>,
}

impl Report<'_> {
    fn require(&mut self, holds: bool, pointer: impl Into<String>, detail: impl Into<String>) {
        if !holds {
            self.violations.push(Violation::new(pointer, detail));
        }
    }

    fn require_http(&mut self, url: &url::Url, pointer: impl Into<String>) {
        self.require(matches!(url.scheme(), "http" | "https"), pointer, "must be an http or https URL");
    }

    /// `name` must be a key of the mapping at `section`.
    fn require_declared(&mut self, section: &str, name: &str, pointer: String) {
        let declared = self.document.pointer(section).and_then(Value::as_object);
        let names: Vec<_> = declared.into_iter().flat_map(|entries| entries.keys()).cloned().collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        let detail = format!("{name:?} is not declared under {section}, which has: {known}");
        self.require(names.iter().any(|known| known == name), pointer, detail);
    }
}

fn keys(config: &Config, report: &mut Report) {
    report.require(!config.encryption_keys.is_empty(), "/encryptionKeys", "needs at least one key");
    let mut ids = HashSet::new();
    for (index, key) in config.encryption_keys.iter().enumerate() {
        let at = format!("/encryptionKeys/{index}");
        report.require(!key.id.is_empty(), format!("{at}/id"), "must not be empty");
        report.require(ids.insert(&key.id), format!("{at}/id"), "an earlier key has this id");
        report.require(key.env.is_some() != key.file.is_some(), at, "needs either `env` or `file`");
    }
}

fn webhooks(config: &Config, report: &mut Report) {
    let mut ids = HashSet::new();
    for (index, webhook) in config.webhooks.iter().enumerate() {
        let at = format!("/webhooks/{index}");
        report.require_http(&webhook.url, format!("{at}/url"));
        let plain = webhook.url.password().is_none();
        report.require(
            plain,
            format!("{at}/url"),
            "must not hold a password; the signature proves the sender",
        );
        let patient = webhook.retry_delay.0 >= Duration::from_millis(10);
        report.require(patient, format!("{at}/retryDelay"), "must be at least 10ms");
        report.require(ids.insert(webhook.id()), at, "repeats an earlier webhook: give each its own `name`");
    }
}

fn timings(config: &Config, report: &mut Report) {
    let worker = &config.worker;
    for (count, pointer) in [
        (worker.concurrency, "/worker/concurrency"),
        (worker.concurrency_per_project, "/worker/concurrencyPerProject"),
    ] {
        report.require((1..=4096).contains(&count), pointer, "must be 1 to 4096");
    }
    report.require(worker.lease.0 >= Duration::from_millis(500), "/worker/lease", "must be at least 500ms");
    for (span, pointer) in
        [(worker.drift_interval, "/worker/driftInterval"), (config.retention, "/retention")]
    {
        report.require(!span.0.is_zero(), pointer, "must be longer than zero");
    }
}
