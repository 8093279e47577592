-- Which of a project's due jobs go first: the lowest. `Priority` in store/queue.rs names the values.
ALTER TABLE queue ADD COLUMN priority smallint NOT NULL DEFAULT 1;
CREATE INDEX queue_by_priority ON queue (project_id, priority, run_at);
CREATE INDEX queue_requested ON queue (run_at) WHERE priority < 2;
