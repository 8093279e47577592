//! Decides, from the events of a watch, which instances must be reconciled.
//!
//! No change after an observation is missed. While a watch runs, its events report each change. After a
//! break, a new list is compared with what was known, and every instance that observed during the break is
//! reconciled too. Only an id and two hashes are kept of each object.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use kube::{
    api::{DynamicObject, ObjectMeta, PartialObjectMeta},
    runtime::watcher::Event,
};

use crate::{engine::kubernetes::ownership, model::InstanceId};

const SHORTEST_POLL: Duration = Duration::from_millis(25);

/// The watch on one kind, shared between the task that runs it and the instances that rely on it.
pub struct Watch {
    state: Mutex<WatchState>,
    started: Instant,
}

impl Default for Watch {
    fn default() -> Self {
        Self { state: Mutex::default(), started: Instant::now() }
    }
}

/// What a watch knows of its kind's objects.
#[derive(Default)]
struct WatchState {
    /// The known objects, by a hash of namespace and name.
    objects: HashMap<u64, ObjectVersion>,
    /// The list that is being received.
    listed: HashMap<u64, ObjectVersion>,
    /// The first list has been received, and the stream of events has not broken since.
    is_live: bool,
    /// The instances that observed while the watch was not live, and so may have missed a change.
    observed_during_break: HashSet<InstanceId>,
}

/// The owner and the last known version of one object.
#[derive(Clone, Copy, PartialEq)]
struct ObjectVersion {
    instance: InstanceId,
    /// A hash of the resource version. None while this process is creating the object.
    version: Option<u64>,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn version_of(metadata: &ObjectMeta) -> Option<(u64, ObjectVersion)> {
    let instance = metadata.labels.as_ref()?.get(ownership::INSTANCE)?.parse().ok()?;
    let key = hash((metadata.namespace.as_deref().unwrap_or_default(), metadata.name.as_deref()?));
    Some((key, ObjectVersion { instance, version: Some(hash(&metadata.resource_version)) }))
}

impl WatchState {
    /// Takes in one event, and returns the instances whose objects it shows to have changed.
    fn record(&mut self, event: Event<PartialObjectMeta<DynamicObject>>) -> HashSet<InstanceId> {
        let mut changed = HashSet::new();
        match event {
            Event::Init => (self.is_live, self.listed) = (false, HashMap::new()),
            Event::InitApply(object) => self.listed.extend(version_of(&object.metadata)),
            Event::InitDone => {
                let before = std::mem::replace(&mut self.objects, std::mem::take(&mut self.listed));
                for (these, those) in [(&before, &self.objects), (&self.objects, &before)] {
                    let differing = these.iter().filter(|&(key, entry)| those.get(key) != Some(entry));
                    changed.extend(differing.map(|(_, entry)| entry.instance));
                }
                changed.extend(std::mem::take(&mut self.observed_during_break));
                self.is_live = true;
            }
            Event::Apply(object) => {
                if let Some((key, now)) = version_of(&object.metadata) {
                    let before = self.objects.insert(key, now);
                    if before != Some(now) && before != Some(ObjectVersion { version: None, ..now }) {
                        changed.extend(before.iter().chain([&now]).map(|entry| entry.instance));
                    }
                }
            }
            Event::Delete(object) => {
                if let Some((key, last)) = version_of(&object.metadata) {
                    self.objects.remove(&key);
                    changed.insert(last.instance);
                }
            }
        }
        changed
    }
}

impl Watch {
    fn state(&self) -> MutexGuard<'_, WatchState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes sure that `instance` is reconciled after any later change to its objects of this kind.
    pub fn subscribe(&self, instance: InstanceId) {
        let mut state = self.state();
        if !state.is_live {
            state.observed_during_break.insert(instance);
        }
    }

    /// How soon to look again at an object that is about to change, since the watch reports nothing until it has
    /// listed the whole fleet. That grows with the watch's age, so one that is broken causes little polling.
    pub fn poll_interval(&self) -> Option<Duration> {
        (!self.state().is_live).then(|| (self.started.elapsed() / 8).max(SHORTEST_POLL))
    }

    /// Records that this process is about to create an object, so that its appearance causes no needless
    /// reconcile.
    pub fn expect_creation(&self, instance: InstanceId, namespace: &str, name: &str) {
        self.state()
            .objects
            .entry(hash((namespace, name)))
            .or_insert(ObjectVersion { instance, version: None });
    }

    /// Takes in one event, and returns the instances that must be reconciled because of it.
    pub(super) fn record(&self, event: Event<PartialObjectMeta<DynamicObject>>) -> HashSet<InstanceId> {
        self.state().record(event)
    }

    /// Records that the stream of events has ended, and returns whether it had got past its first list.
    pub(super) fn mark_broken(&self) -> bool {
        std::mem::take(&mut self.state().is_live)
    }

    pub(super) fn instances(&self) -> Vec<InstanceId> {
        self.state().objects.values().map(|entry| entry.instance).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn object(name: &str, instance: InstanceId, version: &str) -> PartialObjectMeta<DynamicObject> {
        let metadata =
            json!({ "name": name, "resourceVersion": version, "labels": { ownership::INSTANCE: instance } });
        serde_json::from_value(json!({ "metadata": metadata })).unwrap()
    }

    fn relist(watch: &Watch, objects: Vec<PartialObjectMeta<DynamicObject>>) -> HashSet<InstanceId> {
        let events = [Event::Init].into_iter().chain(objects.into_iter().map(Event::InitApply));
        events.chain([Event::InitDone]).flat_map(|event| watch.state().record(event)).collect()
    }

    #[test]
    fn a_new_list_reconciles_only_instances_whose_objects_changed_or_went() {
        let [same, edited, deleted] = std::array::from_fn(|_| InstanceId::generate());
        let watch = Watch::default();
        relist(&watch, vec![object("a", same, "1"), object("b", edited, "1"), object("c", deleted, "1")]);
        assert_eq!(
            relist(&watch, vec![object("a", same, "1"), object("b", edited, "2")]),
            [edited, deleted].into()
        );
    }

    #[test]
    fn an_object_that_went_between_an_observation_and_the_first_list_is_not_missed() {
        let (watch, instance) = (Watch::default(), InstanceId::generate());
        watch.subscribe(instance);
        assert_eq!(relist(&watch, Vec::new()), [instance].into());
    }

    #[test]
    fn objects_are_polled_only_until_the_first_list_is_in_and_less_often_the_longer_that_takes() {
        let watch = Watch { started: Instant::now() - Duration::from_secs(16), ..Watch::default() };
        assert!(watch.poll_interval().unwrap() >= Duration::from_secs(2));
        relist(&watch, Vec::new());
        assert_eq!(watch.poll_interval(), None);
    }

    #[test]
    fn an_own_creation_is_no_news_but_the_next_change_is() {
        let (watch, instance) = (Watch::default(), InstanceId::generate());
        watch.expect_creation(instance, "", "a");
        assert!(watch.state().record(Event::Apply(object("a", instance, "1"))).is_empty());
        assert_eq!(watch.state().record(Event::Apply(object("a", instance, "2"))), [instance].into());
    }
}
