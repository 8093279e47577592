//! The one HTTP client, for Sutler and for kube-apiserver alike. Any answer but a success is an error.

use anyhow::{Result, ensure};
use bytes::Bytes;
use http::{
    Method,
    header::{ACCEPT, CONTENT_TYPE},
};
use reqwest::{Certificate, RequestBuilder, Response, redirect::Policy};
use serde_json::Value;

/// A client of one server, signed in with a bearer token.
#[derive(Clone)]
pub struct Http {
    client: reqwest::Client,
    url: String,
    token: String,
}

impl Http {
    /// It speaks HTTP/1.1, so each request in flight has a connection of its own.
    pub fn new(url: &str, token: &str, certificate: Option<&str>) -> Result<Self> {
        let trusted = certificate.map(|pem| Certificate::from_pem(pem.as_bytes())).transpose()?;
        let client = reqwest::Client::builder()
            .no_proxy()
            .http1_only()
            .redirect(Policy::none())
            .retry(reqwest::retry::never())
            .tls_certs_only(trusted)
            .build()?;
        Ok(Self { client, url: url.into(), token: token.into() })
    }

    pub async fn get(&self, path: &str) -> Result<Bytes> {
        Ok(self.open(path).await?.bytes().await?)
    }

    pub async fn get_json(&self, path: &str) -> Result<Value> {
        Ok(serde_json::from_slice(&self.get(path).await?)?)
    }

    /// A GET whose body is still to be read.
    pub async fn open(&self, path: &str) -> Result<Response> {
        succeed(self.request(Method::GET, path)).await
    }

    /// A stream of server-sent events, which stays open until it is dropped.
    pub async fn stream(&self, path: &str) -> Result<Response> {
        succeed(self.request(Method::GET, path).header(ACCEPT, "text/event-stream")).await
    }

    pub async fn send(&self, method: Method, path: &str, media: &str, body: &Value) -> Result<Response> {
        succeed(self.request(method, path).header(CONTENT_TYPE, media).body(body.to_string())).await
    }

    pub async fn send_json(&self, method: Method, path: &str, body: &Value) -> Result<Bytes> {
        Ok(self.send(method, path, "application/json", body).await?.bytes().await?)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url)).bearer_auth(&self.token)
    }
}

async fn succeed(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await?;
    let status = response.status();
    ensure!(status.is_success(), "{} answered {status}: {}", response.url().clone(), response.text().await?);
    Ok(response)
}
