//! What happens around every request. Nothing here logs a body, a query or a token.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tracing::Instrument;

use super::{
    extract::header_text,
    problem::{self, ApiError, Result},
    query::MAX_WAIT,
    rate::RateLimit,
};
use crate::{auth::Authenticator, telemetry};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID: usize = 128;
/// A database that has frozen gives no error, so a request that does not mean to wait is cut off.
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone)]
pub struct RequestId(pub String);

/// Gives the request an id, a span and a time limit, and counts its answer.
pub async fn observe(mut request: Request, next: Next) -> Response {
    let started = Instant::now();
    if let Some(token) = request.headers_mut().get_mut(header::AUTHORIZATION) {
        token.set_sensitive(true);
    }
    let id = header_text(request.headers(), &REQUEST_ID)
        .filter(|id| {
            (1..=MAX_REQUEST_ID).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_graphic())
        })
        .map_or_else(
            || uuid::Builder::from_random_bytes(rand::random()).into_uuid().to_string(),
            str::to_owned,
        );
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map(MatchedPath::as_str);

    let span = tracing::info_span!(
        "request",
        otel.name = format!("{method} {}", route.unwrap_or("unmatched")),
        otel.kind = "server",
        request_id = id,
    );
    telemetry::continue_trace(&span, header_text(request.headers(), "traceparent"));
    request.extensions_mut().insert(RequestId(id.clone()));

    let waits = uri.query().is_some_and(|query| query.contains("wait="));
    let limit = if waits { TIMEOUT + MAX_WAIT } else { TIMEOUT };
    let response = tokio::time::timeout(limit, next.run(request)).instrument(span.clone()).await;
    let response =
        response.unwrap_or_else(|_| ApiError::unavailable("the request took too long").into_response());
    let mut response = problem::complete(response, uri.path(), &id);
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if let Ok(id) = HeaderValue::from_str(&id) {
        headers.insert(REQUEST_ID, id);
    }

    let (status, took) = (response.status().as_u16(), started.elapsed());
    telemetry::metrics::request_served(&method, route, status, took);
    telemetry::note_status(&span, status);
    if method.is_safe() && status < 400 {
        tracing::debug!(parent: &span, %method, path = uri.path(), status, ?took, "answered");
    } else {
        tracing::info!(parent: &span, %method, path = uri.path(), status, ?took, "answered");
    }
    response
}

pub struct Gate {
    pub authenticator: Authenticator,
    pub rate: RateLimit,
}

/// Lets nothing under `/v1` through without a caller, not even to learn which routes there are.
pub async fn authenticate(
    State(gate): State<Arc<Gate>>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    if request.uri().path().split('/').nth(1) == Some("v1") {
        let token = header_text(request.headers(), header::AUTHORIZATION)
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.trim().to_owned());
        let missing = "send a token, in the header Authorization: Bearer TOKEN";
        let token =
            token.ok_or_else(|| ApiError::new(StatusCode::UNAUTHORIZED, "Unauthenticated", missing))?;
        let caller = gate.authenticator.authenticate(&token).await?;
        if !gate.rate.admits(&caller.principal, Instant::now()) {
            return Err(ApiError::new(
                StatusCode::TOO_MANY_REQUESTS,
                "RateLimited",
                "too many requests a second",
            ));
        }
        request.extensions_mut().insert(caller);
    }
    Ok(next.run(request).await)
}
