//! The HTTP API. A handler only translates: what is allowed and what happens is the service's to say.
//!
//! Each route is registered once, for both the router and the OpenAPI document.

mod body;
mod extract;
mod middleware;
mod openapi;
mod problem;
mod query;
mod rate;
mod reply;
mod routes;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    middleware::{from_fn, from_fn_with_state},
    serve::ListenerExt,
};
pub use openapi::document as openapi;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tower_http::catch_panic::CatchPanicLayer;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::{auth::Authenticator, service::Service};

/// How long a stopping server waits for requests that are under way.
const DRAIN: Duration = Duration::from_secs(15);

pub fn router(service: Service, authenticator: Authenticator) -> Router {
    let gate =
        middleware::Gate { authenticator, rate: rate::RateLimit::new(service.config().requests_per_second) };
    // Without a validator, the page asks no other host for anything.
    let docs =
        SwaggerUi::new("/docs").config(Config::from("/openapi.json").validator_url("none").use_base_layout());
    let router =
        Router::from(routes::all()).route("/openapi.json", axum::routing::get(openapi::serve)).merge(docs);
    with_common_layers(router.layer(from_fn_with_state(Arc::new(gate), middleware::authenticate)), service)
}

/// Only `/healthz`, `/readyz` and `/metrics`, for a replica that serves no API.
pub fn probes(service: Service) -> Router {
    with_common_layers(routes::probes().into(), service)
}

fn with_common_layers(router: Router<Service>, service: Service) -> Router {
    let layers =
        tower::ServiceBuilder::new().layer(from_fn(middleware::observe)).layer(CatchPanicLayer::new());
    router.layer(layers).with_state(service)
}

/// Serves until `stop`. Then requests that wait answer at once, and the others are given time to end.
pub async fn serve(
    listener: TcpListener,
    router: Router,
    service: Service,
    stop: CancellationToken,
) -> std::io::Result<()> {
    let listener = listener.tap_io(|stream| {
        stream.set_nodelay(true).ok();
    });
    let server = axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
    let out_of_patience = async {
        stop.cancelled().await;
        service.stop_waiting();
        tokio::time::sleep(DRAIN).await;
    };
    tokio::select! {
        result = server => result,
        () = out_of_patience => Ok(()),
    }
}
