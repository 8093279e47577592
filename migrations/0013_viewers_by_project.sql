-- Whom an event may concern.
CREATE INDEX project_viewers_by_project ON project_viewers (project_id);
