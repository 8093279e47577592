-- The API version and kind of an inventory entry's Kubernetes object, and NULL for any other.
-- Postgres reads no field of a document that has an escaped NUL anywhere, and an index must not refuse a row.
CREATE FUNCTION kubernetes_kind(object json) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY[entry->>'apiVersion', entry->>'kind']
    FROM (SELECT replace(object::text, E'\\u0000', E'\\u0020')::json) readable (entry)
    WHERE entry->>'type' = 'kubernetes'
$$;
CREATE INDEX inventory_by_kind ON inventory (target, kubernetes_kind(object)) WHERE state <> 'released';
