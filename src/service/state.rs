//! The service itself: what all requests in one process share.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use itertools::Itertools;
use tokio::{sync::OnceCell, time::Instant};

use super::{
    costs::Pricing, error::Result, feed_cursor::CursorCipher, feed_watch::FeedWatch, long_poll::LongPolls,
    memory::MemoryBudget,
};
use crate::{
    blueprint::{Blueprint, Rule},
    config::{Config, Policy},
    model::{ClusterProfile, InstanceId, Name, Violation},
    store::Store,
};

/// An expression in the config that does not compile. It keeps the service from starting.
#[derive(Debug, thiserror::Error)]
pub enum InvalidConfig {
    #[error("the policy {policy:?} of the environment {environment} is not valid: {detail}")]
    Policy { environment: Name, policy: String, detail: String },
    #[error("the config's prices are not valid: {}", .0.iter().join("; "))]
    Prices(Vec<Violation>),
}

/// The entry point to every use case. It is cheap to clone, and all clones share their caches. A clone that makes a
/// plan may also have drafts, which are blueprints that it alone takes as published.
#[derive(Clone)]
pub struct Service(pub(super) Arc<ServiceState>, pub(super) Arc<[Arc<Blueprint>]>);

/// What workers last reported about a cluster, and when this process read that from the database.
type CachedProfile = (Instant, Option<Arc<ClusterProfile>>);

/// The database, the config and the caches behind a [`Service`].
pub(super) struct ServiceState {
    store: Store,
    config: Arc<Config>,
    policies: BTreeMap<Name, Vec<(Policy, Rule)>>,
    pricing: Option<Pricing>,
    /// A published version never changes, so no entry goes out of date.
    pub blueprints: Mutex<HashMap<(String, semver::Version), Arc<Blueprint>>>,
    pub profiles: Mutex<HashMap<String, CachedProfile>>,
    pub cursor_cipher: OnceCell<CursorCipher>,
    pub last_pruned: Mutex<Option<Instant>>,
    /// When housekeeping last failed on each instance that it has set aside.
    pub expiry_failures: Mutex<HashMap<InstanceId, Instant>>,
    pub long_polls: LongPolls,
    pub feed_watch: FeedWatch,
    memory: MemoryBudget,
}

impl Service {
    /// Compiles the config's policies and meters. It must be called within a Tokio runtime.
    pub fn new(store: Store, config: Arc<Config>) -> Result<Self, InvalidConfig> {
        let mut policies = BTreeMap::<_, Vec<_>>::new();
        for (name, environment) in &config.environments {
            for policy in &environment.policies {
                let rule = compile_policy(policy, &config).map_err(|detail| InvalidConfig::Policy {
                    environment: name.clone(),
                    policy: policy.name.clone(),
                    detail,
                })?;
                policies.entry(name.clone()).or_default().push((policy.clone(), rule));
            }
        }
        let pricing = config.prices.as_ref().map(Pricing::new).transpose().map_err(InvalidConfig::Prices)?;
        let long_polls = LongPolls::default();
        tokio::spawn(long_polls.clone().relay(store.subscribe()));
        let state = ServiceState {
            feed_watch: FeedWatch::start(store.clone()),
            store,
            config,
            policies,
            pricing,
            blueprints: Mutex::default(),
            profiles: Mutex::default(),
            cursor_cipher: OnceCell::new(),
            last_pruned: Mutex::default(),
            expiry_failures: Mutex::default(),
            long_polls,
            memory: MemoryBudget::default(),
        };
        Ok(Self(Arc::new(state), Arc::default()))
    }

    pub fn config(&self) -> &Config {
        &self.0.config
    }

    pub fn store(&self) -> &Store {
        &self.0.store
    }

    pub fn memory(&self) -> &MemoryBudget {
        &self.0.memory
    }

    pub(super) fn drafts(&self) -> &[Arc<Blueprint>] {
        &self.1
    }

    pub(super) fn draft(&self, name: &str, version: &semver::Version) -> Option<Arc<Blueprint>> {
        self.drafts().iter().find(|draft| draft.name() == name && draft.version() == version).cloned()
    }

    /// An environment's policies, each with its compiled expression.
    pub fn policies(&self, environment: &str) -> &[(Policy, Rule)] {
        self.0.policies.get(environment).map_or(&[], Vec::as_slice)
    }

    /// None if the config has no `prices`, so that nothing is estimated.
    pub fn pricing(&self) -> Option<&Pricing> {
        self.0.pricing.as_ref()
    }

    /// Succeeds if the database answers.
    pub async fn ready(&self) -> Result<()> {
        Ok(self.store().connect().await?.ping().await?)
    }

    /// Ends every long poll now, so that the server can stop.
    pub fn stop_waiting(&self) {
        self.0.long_polls.close();
    }
}

fn compile_policy(policy: &Policy, config: &Config) -> Result<Rule, String> {
    let rule = Rule::compile(&policy.require)?;
    if rule.mentions("cost") && config.prices.is_none() {
        Err("it mentions cost, but the config has no prices".into())
    } else if rule.mentions("cost") && rule.mentions("resource") {
        Err("it cannot mention both resource and cost, which is that of the whole instance".into())
    } else {
        Ok(rule)
    }
}

/// Locks a cache even if a panic has poisoned it, since no update of a cache can be left half done.
pub(super) fn lock_cache<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}
