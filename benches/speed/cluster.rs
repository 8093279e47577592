//! Talking to kube-apiserver directly, as a portal without Sutler would.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use http::Method;
use serde_json::Value;
use sutler::sandbox::servers;

use crate::http::Http;

pub const GROUPS: &str = "/apis/resources.azure.com/v1api20200601/namespaces/demo-dev/resourcegroups";
pub const ACCOUNTS: &str = "/apis/storage.azure.com/v1api20230101/namespaces/demo-dev/storageaccounts";
const POLICY: &str = "serviceoperator.azure.com/reconcile-policy";

/// A client of the sandbox's kube-apiserver, and its audit log.
pub struct Cluster {
    pub api: Http,
    audit_log: PathBuf,
}

impl Cluster {
    pub fn new(cluster: &servers::Cluster) -> Result<Self> {
        let access = cluster.access();
        let api = Http::new(&access.url, &access.token, Some(&access.certificate))?;
        Ok(Self { api, audit_log: cluster.audit_log() })
    }

    /// Server-side apply.
    pub async fn apply(&self, collection: &str, object: &Value) -> Result<Bytes> {
        let path = format!("{collection}/{}?fieldManager=portal", name_of(object));
        Ok(self.api.send(Method::PATCH, &path, "application/apply-patch+yaml", object).await?.bytes().await?)
    }

    /// Changes from now on.
    pub async fn watch(&self, collection: &str) -> Result<Watch> {
        let list = self.api.get_json(&format!("{collection}?limit=1")).await?;
        let now = list["metadata"]["resourceVersion"].as_str().context("a list has no version")?;
        let response = self.api.open(&format!("{collection}?watch=true&resourceVersion={now}")).await?;
        Ok(Watch { response, unread: Vec::new() })
    }

    /// Counts the requests to change something that the audit log has from `since` on.
    pub fn writes_since(&self, since: chrono::DateTime<chrono::Utc>) -> Result<usize> {
        let mut count = 0;
        for line in std::fs::read_to_string(&self.audit_log)?.lines() {
            let event: Value = serde_json::from_str(line)?;
            let time: chrono::DateTime<chrono::Utc> =
                event["requestReceivedTimestamp"].as_str().context("an audit event has no time")?.parse()?;
            count += usize::from(time >= since);
        }
        Ok(count)
    }
}

/// An open watch on one collection.
pub struct Watch {
    response: reqwest::Response,
    unread: Vec<u8>,
}

impl Watch {
    /// The next object to change for which `wanted` holds.
    pub async fn next(&mut self, wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let Some(end) = self.unread.iter().position(|byte| *byte == b'\n') else {
                self.unread.extend(self.response.chunk().await?.context("a watch ended")?);
                continue;
            };
            let mut event: Value = serde_json::from_slice(self.unread.drain(..=end).as_slice())?;
            ensure!(event["type"] != "ERROR", "a watch broke: {event}");
            if wanted(&event["object"]) {
                return Ok(event["object"].take());
            }
        }
    }
}

pub fn name_of(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap_or_default()
}

pub fn has_policy(object: &Value, policy: &str) -> bool {
    object["metadata"]["annotations"][POLICY] == policy
}

pub fn is_ready(object: &Value) -> bool {
    let condition = &object["status"]["conditions"][0];
    condition["status"] == "True" && condition["observedGeneration"] == object["metadata"]["generation"]
}
