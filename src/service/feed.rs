//! The change feed. A reader that follows cursors sees every event that it may see, once and in order.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use tokio::time::Instant;

use super::{
    context::RequestContext,
    error::{Error, Result},
    feed_cursor::CursorCipher,
    feed_watch::Interest,
    long_poll::LongPoll,
    paging::Paging,
    state::Service,
    view::{Event, EventList},
};
use crate::store::{
    Db, Signal,
    api::{EventFilter, Visibility},
};

/// Reads the feed for one caller, a page at a time, and remembers how far it has read.
pub struct FeedReader {
    service: Service,
    context: RequestContext,
    filter: EventFilter,
    limit: u32,
    /// None before the first read of a reader that starts with the oldest event.
    position: Option<i64>,
    /// None if the reader does not wait for new events.
    long_poll: Option<LongPoll>,
}

impl Service {
    pub(super) async fn cursor_cipher(&self, db: &mut Db) -> Result<&CursorCipher> {
        let load = async || {
            CursorCipher::new(&db.cursor_key().await?)
                .ok_or_else(|| Error::Internal("the cursor key is unusable".into()))
        };
        self.0.cursor_cipher.get_or_try_init(load).await
    }

    /// Returns a reader that starts after `paging.cursor`, or with the oldest event. Unless `waits` is set,
    /// [`FeedReader::wait`] returns at once.
    pub async fn follow(
        &self,
        context: RequestContext,
        filter: EventFilter,
        paging: &Paging,
        waits: bool,
    ) -> Result<FeedReader> {
        let limit = paging.limit()?;
        let position = match &paging.cursor {
            Some(cursor) => {
                let position = self.cursor_cipher(&mut self.store().connect().await?).await?.read(cursor);
                Some(position.ok_or_else(|| Error::invalid("/after", "is not a cursor of this feed"))?)
            }
            None => None,
        };
        let long_poll =
            waits.then(|| self.0.long_polls.start(&context.origin.actor, Signal::Events)).transpose()?;
        Ok(FeedReader { service: self.clone(), context, filter, limit, position, long_poll })
    }

    /// Returns the events of all projects after `position`, each with its own position. It skips pruned events.
    pub async fn events_after(&self, position: i64, limit: u32) -> Result<Vec<(i64, Event)>> {
        let mut db = self.store().connect().await?;
        let page = db.read_feed(Visibility::Everything, &EventFilter::default(), position, limit).await?;
        let cipher = self.cursor_cipher(&mut db).await?;
        let events = page.events.items.into_iter();
        events.map(|event| Ok((event.position, Event::new(cipher.write(event.position)?, event)))).collect()
    }
}

impl FeedReader {
    /// Returns the next page of events, which may be empty. The caller's roles are looked up for each page.
    pub async fn read(&mut self) -> Result<EventList> {
        let mut db = self.service.store().connect().await?;
        let page = db
            .read_feed(self.context.visibility(), &self.filter, self.position.unwrap_or(0), self.limit)
            .await?;
        // A position past the head is from before the database was restored.
        if self.position.is_some_and(|position| !(page.pruned_through..=page.head).contains(&position)) {
            return Err(Error::CursorExpired);
        }
        let last = page.events.items.last().filter(|_| page.events.more);
        let position = last.map_or(page.head, |event| event.position);
        self.position = Some(position);

        let cipher = self.service.cursor_cipher(&mut db).await?;
        let event_cursor = cipher.write(position)?;
        let events = page.events.items.into_iter();
        Ok(EventList {
            items: events
                .map(|event| Ok(Event::new(cipher.write(event.position)?, event)))
                .collect::<Result<_>>()?,
            next_cursor: page.events.more.then(|| event_cursor.clone()),
            event_cursor,
        })
    }

    /// Returns true when there may be more to read, and false at the deadline or when the server stops.
    pub async fn wait(&mut self, deadline: Instant) -> bool {
        let Some(long_poll) = &self.long_poll else { return false };
        let Some(position) = self.position else { return true };
        let (caller, filter) = (self.context.caller.clone(), self.filter.clone());
        let interest = Arc::new(Interest { caller, filter, position: position.into() });
        let again = long_poll.wait_for(deadline, self.service.0.feed_watch.wait(interest.clone())).await;
        self.position = Some(interest.position.load(Relaxed));
        again
    }
}
