//! What the simulated controllers share: watches on every kind that they serve, and a task for each object.
//!
//! An object is reconciled when it changes, when something that its last reconcile read changes, and when
//! its retry is due. One object is never reconciled twice at once.

mod definition;
mod reconcile;
mod watches;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::{Notify, Semaphore},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

use self::reconcile::Memory;
pub use self::{
    definition::Definition,
    reconcile::{Reconcile, Retry},
};
use super::{Controller, IGNORE_LABEL, object::Object};
use crate::sandbox::{
    azure::World,
    kubernetes::{Address, Kube, status_code},
};

/// How many objects are reconciled at once. Each needs a connection to the API server.
const WORKERS: usize = 16;

pub fn start(kube: Kube, world: World, stop: CancellationToken) {
    watches::start(&Arc::new(Runtime {
        kube,
        world,
        stop,
        workers: Semaphore::new(WORKERS),
        state: Mutex::default(),
    }));
}

struct Runtime {
    kube: Kube,
    world: World,
    stop: CancellationToken,
    workers: Semaphore,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By the CRD's name.
    definitions: HashMap<String, Arc<Definition>>,
    slots: HashMap<Key, Slot>,
    /// Who has read each object since it last changed. A key with no name stands for all of its kind.
    readers: HashMap<Key, HashSet<Key>>,
}

/// An object, whatever version it is read at.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Key {
    group: String,
    kind: String,
    namespace: String,
    name: String,
}

impl Key {
    fn of(address: &Address) -> Self {
        let group = address.api_version.split_once('/').map_or("", |(group, _)| group).to_owned();
        Self {
            group,
            kind: address.kind.clone(),
            namespace: address.namespace.clone(),
            name: address.name.clone(),
        }
    }

    fn whole_kind(&self) -> Self {
        Self { namespace: String::new(), name: String::new(), ..self.clone() }
    }
}

/// What the watch last saw of an object.
#[derive(Clone)]
struct Sighting {
    /// At the version that its spec was written in: without conversion, another could lose fields.
    address: Address,
    uid: String,
    definition: Arc<Definition>,
    /// The annotations whose every change counts, even one that is undone before the next reconcile.
    stimulus: String,
    /// The resource version at which they last changed.
    stirred_at: u64,
}

struct Slot {
    sighting: Sighting,
    wake: Arc<Notify>,
    _task: tokio_util::task::AbortOnDropHandle<Option<()>>,
}

impl Runtime {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) -> tokio::task::JoinHandle<Option<()>> {
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(work))
    }

    /// Wakes the object's task, or starts one.
    fn seen(self: &Arc<Self>, controller: Controller, mut sighting: Sighting) {
        let key = Key::of(&sighting.address);
        let mut state = self.state();
        if let Some(slot) = state.slots.get_mut(&key).filter(|slot| slot.sighting.uid == sighting.uid) {
            if slot.sighting.stimulus == sighting.stimulus {
                sighting.stirred_at = slot.sighting.stirred_at;
            }
            slot.sighting = sighting;
            slot.wake.notify_one();
        } else {
            let wake = Arc::new(Notify::new());
            let task = self.spawn(self.clone().tend(controller, key.clone(), wake.clone()));
            state
                .slots
                .insert(key, Slot { sighting, wake, _task: tokio_util::task::AbortOnDropHandle::new(task) });
        }
    }

    /// Wakes whoever has read the object, or listed its kind.
    fn changed(&self, key: &Key) {
        let mut state = self.state();
        let readers = [key, &key.whole_kind()].map(|key| state.readers.remove(key));
        for slot in readers.iter().flatten().flatten().filter_map(|reader| state.slots.get(reader)) {
            slot.wake.notify_one();
        }
    }

    /// Looks after one object for as long as it has a slot.
    async fn tend(self: Arc<Self>, controller: Controller, key: Key, wake: Arc<Notify>) {
        let mut memory = Memory::default();
        let mut errors = 0;
        loop {
            let worker = self.workers.acquire().await;
            let Some(sighting) = self.state().slots.get(&key).map(|slot| slot.sighting.clone()) else {
                return;
            };
            let due = match self.reconcile(controller, sighting, &wake, &mut memory).await {
                Ok(()) => {
                    errors = 0;
                    memory.due()
                }
                Err(error) => {
                    // A conflict only means that the object changed while it was being worked on.
                    if !matches!(status_code(&error), Some(404 | 409)) && errors == 2 {
                        tracing::warn!(
                            "a simulated operator cannot reconcile {} {}: {error:#}",
                            key.kind,
                            key.name
                        );
                    }
                    errors += 1;
                    memory.forget();
                    Some(Instant::now() + Duration::from_millis(50 << errors.min(7)))
                }
            };
            drop(worker);
            match due {
                Some(due) if tokio::time::timeout_at(due, wake.notified()).await.is_err() => memory.forget(),
                Some(_) => {}
                None => wake.notified().await,
            }
        }
    }

    async fn reconcile(
        self: &Arc<Self>,
        controller: Controller,
        sighting: Sighting,
        wake: &Arc<Notify>,
        memory: &mut Memory,
    ) -> anyhow::Result<()> {
        let Some(object) = self.kube.get(&sighting.address).await? else { return Ok(()) };
        let mut cx = Reconcile::new(self.clone(), sighting, object, wake.clone(), std::mem::take(memory));
        let result = async {
            cx.namespace = cx.get("v1", "Namespace", "", cx.object.namespace()).await?.unwrap_or_default();
            let ignored = [&cx.object, &cx.namespace]
                .iter()
                .any(|it| !it["metadata"]["labels"][IGNORE_LABEL].is_null());
            if ignored { Ok(()) } else { controller.reconcile(&mut cx).await }
        };
        let result = result.await;
        *memory = cx.into_memory();
        result
    }
}
