//! One read of the feed for all the readers of a replica that are waiting, so that an idle one costs no query.
//!
//! It hands out no event. It moves a reader past those that cannot concern it, and wakes it for any that may. The
//! reader then reads for itself, so that its own query stays the only judge of what its caller sees.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::sync::{broadcast, mpsc, oneshot};

use super::long_poll::RECHECK_INTERVAL;
use crate::{
    model::principal::Caller,
    store::{
        Signal, Store,
        api::{EventFilter, HeaderPage},
    },
};

/// How long a read waits after a signal, so that under load one query covers many events.
const BATCH_DELAY: Duration = Duration::from_millis(10);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
const PAGE_SIZE: u32 = 500;

/// The way to the task that watches the feed. That ends when this is dropped.
pub(super) struct FeedWatch(mpsc::UnboundedSender<Waiter>);

/// What one reader is waiting for.
pub(super) struct Interest {
    pub caller: Caller,
    pub filter: EventFilter,
    /// No event up to here is left for the reader.
    pub position: AtomicI64,
}

/// Dropping it wakes the reader.
struct Waiter {
    interest: Arc<Interest>,
    reader: oneshot::Sender<()>,
}

impl FeedWatch {
    pub fn start(store: Store) -> Self {
        let (waiters, arrivals) = mpsc::unbounded_channel();
        tokio::spawn(watch(store, arrivals));
        Self(waiters)
    }

    /// Returns when the reader should read again.
    pub async fn wait(&self, interest: Arc<Interest>) {
        let (reader, woken) = oneshot::channel();
        self.0.send(Waiter { interest, reader }).ok();
        woken.await.ok();
    }
}

async fn watch(store: Store, mut arrivals: mpsc::UnboundedReceiver<Waiter>) {
    let (mut waiters, mut signals) = (Vec::new(), store.subscribe());
    loop {
        tokio::select! {
            arrival = arrivals.recv() => match arrival {
                Some(waiter) => waiters.push(waiter),
                None => return,
            },
            _ = tokio::time::timeout(RECHECK_INTERVAL, events_signalled(&mut signals)), if !waiters.is_empty() => {}
        }
        tokio::time::sleep(BATCH_DELAY).await;
        // The read below answers every signal so far.
        signals = signals.resubscribe();
        waiters.extend(std::iter::from_fn(|| arrivals.try_recv().ok()));
        waiters.retain(|waiter| !waiter.reader.is_closed());
        if let Err(error) = catch_up(&store, &mut waiters).await {
            tracing::debug!(%error, "cannot watch the feed");
            // Each reader meets the fault for itself, and reports it.
            waiters.clear();
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
        }
    }
}

/// Returns also if signals were missed.
async fn events_signalled(signals: &mut broadcast::Receiver<Signal>) {
    while signals.recv().await.is_ok_and(|signal| signal != Signal::Events) {}
}

/// Leaves only the waiters that nothing up to the feed's head concerns.
async fn catch_up(store: &Store, waiters: &mut Vec<Waiter>) -> crate::store::Result<()> {
    while let Some(oldest) = waiters.iter().map(|waiter| waiter.interest.position.load(Relaxed)).min() {
        let page = store.connect().await?.read_headers(oldest, PAGE_SIZE).await?;
        waiters.retain(|waiter| waiter.interest.pass_over(&page));
        if !page.headers.more {
            break;
        }
    }
    Ok(())
}

impl Interest {
    /// Moves past the page, unless the reader must see for itself: an event may concern it, or its cursor has expired.
    fn pass_over(&self, HeaderPage { headers, head, pruned_through }: &HeaderPage) -> bool {
        let position = self.position.load(Relaxed);
        let mut unseen = headers.items.iter().filter(|header| header.position > position);
        let is_idle = (*pruned_through..=*head).contains(&position)
            && !unseen.any(|header| header.may_concern((&self.caller).into(), &self.filter));
        if let Some(last) = headers.items.last().filter(|_| is_idle) {
            self.position.fetch_max(last.position, Relaxed);
        }
        is_idle
    }
}
