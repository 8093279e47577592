//! Long polls: requests that wait for something to commit.
//!
//! They hold no database connection while they wait, and each is woken only by the signal that it asked for.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::{broadcast, watch},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

use super::error::{Error, Result};
use crate::store::Signal;

const MAX_WAITING: usize = 10_000;
const MAX_WAITING_PER_ACTOR: usize = 2_000;
/// A signal can be lost, so a long poll also reads the database again this often.
pub(super) const RECHECK_INTERVAL: Duration = Duration::from_secs(3);

/// All the long polls of this process. It limits their number, and wakes them when their signal arrives.
#[derive(Clone, Default)]
pub(super) struct LongPolls(Arc<Mutex<Registry>>);

/// The open long polls, counted by signal and by actor.
#[derive(Default)]
struct Registry {
    topics: HashMap<Signal, Topic>,
    by_actor: HashMap<String, usize>,
    total: usize,
    closed: CancellationToken,
}

/// The long polls that wait for one signal.
#[derive(Default)]
struct Topic {
    wakeups: watch::Sender<()>,
    listeners: usize,
}

/// One request's wait for a signal. It notices every signal since it was started, and counts toward the limits
/// until it is dropped.
pub(super) struct LongPoll {
    polls: LongPolls,
    actor: String,
    signal: Signal,
    wakeups: watch::Receiver<()>,
}

impl LongPolls {
    /// Passes signals on until the store is dropped.
    pub async fn relay(self, mut signals: broadcast::Receiver<Signal>) {
        loop {
            match signals.recv().await {
                Ok(signal) => self.registry().topics.get(&signal).into_iter().for_each(Topic::wake),
                Err(broadcast::error::RecvError::Lagged(_)) => {
                    self.registry().topics.values().for_each(Topic::wake)
                }
                Err(broadcast::error::RecvError::Closed) => return,
            }
        }
    }

    /// Fails if the process, or this actor, has too many long polls open.
    pub fn start(&self, actor: &str, signal: Signal) -> Result<LongPoll> {
        let mut registry = self.registry();
        if registry.total >= MAX_WAITING
            || registry.by_actor.get(actor).is_some_and(|count| *count >= MAX_WAITING_PER_ACTOR)
        {
            return Err(Error::TooManyWaiting);
        }
        registry.total += 1;
        *registry.by_actor.entry(actor.to_owned()).or_default() += 1;
        let topic = registry.topics.entry(signal).or_default();
        topic.listeners += 1;
        Ok(LongPoll {
            polls: self.clone(),
            actor: actor.to_owned(),
            signal,
            wakeups: topic.wakeups.subscribe(),
        })
    }

    /// Ends every open long poll, and makes later ones end at once.
    pub fn close(&self) {
        let registry = self.registry();
        registry.closed.cancel();
        registry.topics.values().for_each(Topic::wake);
    }

    fn registry(&self) -> MutexGuard<'_, Registry> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Topic {
    fn wake(&self) {
        self.wakeups.send_replace(());
    }
}

impl LongPoll {
    /// Returns true when it is time to look again, and false once the wait is over.
    pub async fn wait(&mut self, deadline: Instant) -> bool {
        let now = Instant::now();
        if now >= deadline || self.polls.registry().closed.is_cancelled() {
            return false;
        }
        tokio::time::timeout_at(deadline.min(now + RECHECK_INTERVAL), self.wakeups.changed()).await.ok();
        true
    }

    /// As [`Self::wait`], where `news` takes the place of the signal and of looking again now and then.
    pub async fn wait_for(&self, deadline: Instant, news: impl Future<Output = ()>) -> bool {
        let closed = self.polls.registry().closed.clone();
        if Instant::now() >= deadline || closed.is_cancelled() {
            return false;
        }
        tokio::time::timeout_at(deadline, closed.run_until_cancelled(news)).await.ok();
        true
    }
}

impl Drop for LongPoll {
    fn drop(&mut self) {
        use std::collections::hash_map::Entry::Occupied;
        let mut registry = self.polls.registry();
        registry.total -= 1;
        if let Occupied(mut count) = registry.by_actor.entry(std::mem::take(&mut self.actor)) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
        if let Occupied(mut topic) = registry.topics.entry(self.signal) {
            topic.get_mut().listeners -= 1;
            if topic.get().listeners == 0 {
                topic.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_actor_cannot_take_every_place_and_gets_its_places_back() {
        let polls = LongPolls::default();
        let places: Vec<_> = std::iter::from_fn(|| polls.start("greedy", Signal::Events).ok()).collect();
        assert_eq!(places.len(), MAX_WAITING_PER_ACTOR);
        assert!(polls.start("other", Signal::Events).is_ok());
        drop(places);
        assert!(polls.registry().topics.is_empty() && polls.registry().by_actor.is_empty());
    }

    #[tokio::test]
    async fn closing_ends_a_wait_before_its_deadline() {
        let polls = LongPolls::default();
        let mut poll = polls.start("someone", Signal::Events).unwrap();
        polls.close();
        assert!(!poll.wait(Instant::now() + Duration::from_secs(3600)).await);
    }
}
