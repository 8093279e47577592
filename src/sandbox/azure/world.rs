//! The simulator from inside the process. Calls here take effect at once, under the rules and with
//! the errors that hold over HTTP, so simulated operators and ARM clients see one world.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde_json::Value;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{
    Connection,
    error::Result,
    state::{State, Subscription},
};
use crate::model::AzureId;

#[derive(Clone)]
pub struct World(pub(super) Arc<Shared>);

pub(super) struct Shared {
    connection: Connection,
    state: Mutex<State>,
    pub latency: Duration,
    pub tokens: Mutex<Vec<String>>,
    /// Signalled when a fault is lifted.
    pub lifted: Notify,
    pub stopping: CancellationToken,
}

impl World {
    pub(super) fn new(
        connection: Connection,
        mut subscriptions: BTreeMap<String, Subscription>,
        latency: Duration,
    ) -> Self {
        subscriptions.values_mut().for_each(Subscription::recover);
        subscriptions.entry(connection.subscription_id.clone()).or_default();
        Self(Arc::new(Shared {
            state: Mutex::new(State { tenant: connection.tenant_id.clone(), subscriptions }),
            connection,
            latency,
            tokens: Mutex::default(),
            lifted: Notify::new(),
            stopping: CancellationToken::new(),
        }))
    }

    pub fn connection(&self) -> &Connection {
        &self.0.connection
    }

    /// Makes an empty subscription, and returns its id.
    pub fn add_subscription(&self) -> String {
        let id = Uuid::new_v4();
        self.ensure_subscription(&id);
        id.to_string()
    }

    /// Makes an empty subscription with a given id, unless there is one.
    pub fn ensure_subscription(&self, id: &Uuid) {
        self.state().subscriptions.entry(id.to_string()).or_default().unsaved = true;
    }

    /// Creates or replaces a group or a resource, and returns it as a GET would.
    pub fn put(&self, id: &AzureId, body: Value) -> Result<Value> {
        self.state().put(id, body)
    }

    /// Leaves a resource as a write that failed half way does.
    pub fn put_failed(&self, id: &AzureId, body: Value) -> Result<()> {
        self.put(id, body)?;
        if let Some(resource) = self.state().home_mut(id)?.resources.get_mut(id.folded()) {
            resource.body["properties"]["provisioningState"] = "Failed".into();
        }
        Ok(())
    }

    pub fn get(&self, id: &AzureId) -> Result<Value> {
        self.state().get(id)
    }

    /// Deletes a group or a resource with all that is in it. What is absent counts as deleted.
    pub fn delete(&self, id: &AzureId) -> Result<()> {
        self.state().delete(id)
    }

    /// Every group, resource, child and extension inside a subscription, a group or a resource.
    pub fn list(&self, scope: &AzureId) -> Vec<Value> {
        let state = self.state();
        let home = state.home(scope).into_iter();
        home.flat_map(|home| home.inside(scope).map(|resource| home.show(resource))).collect()
    }

    /// Calls a read-only action such as `listKeys`.
    pub fn action(&self, id: &AzureId, action: &str) -> Result<Value> {
        self.state().action(id, action)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs work in the background until the simulator stops.
    pub(super) fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.0.stopping.clone().run_until_cancelled_owned(work));
    }

    pub(super) fn shut_down(&self) {
        self.0.stopping.cancel();
    }
}
