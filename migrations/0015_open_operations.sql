-- Lets a scrape count the open operations without passing over those that have ended.
CREATE INDEX operations_open ON operations (instance_id) WHERE ended_at IS NULL;
