SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.index_labels() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.deleted_at IS NULL THEN
        DELETE FROM instance_labels
        WHERE label = ANY(ARRAY(SELECT label_terms(OLD.labels)))
          AND (project, environment, name) = (OLD.project, OLD.environment, OLD.name);
    END IF;
    IF NEW.deleted_at IS NULL THEN
        INSERT INTO instance_labels SELECT label_terms(NEW.labels), NEW.project, NEW.environment, NEW.name;
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION public.label_terms(labels json) RETURNS SETOF text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT unnest(ARRAY[key, key || '=' || value]) FROM json_each_text(labels)
$$;
CREATE FUNCTION public.sequence_events() RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    settled bigint := (SELECT head FROM feed WHERE NOT behind);
BEGIN
    IF settled IS NOT NULL THEN
        RETURN settled;
    END IF;
    PERFORM FROM installation FOR NO KEY UPDATE;
    UPDATE events SET position = (SELECT head FROM feed) + waiting.turn
    FROM (
        SELECT id, row_number() OVER (ORDER BY id) AS turn FROM events WHERE position IS NULL
        ORDER BY id LIMIT 20000
    ) waiting
    WHERE events.id = waiting.id;
    RETURN (SELECT head FROM feed);
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.arm_budgets (
    subscription text NOT NULL,
    bucket text NOT NULL,
    tokens double precision NOT NULL,
    refilled_at timestamp with time zone NOT NULL,
    blocked_until timestamp with time zone
);
CREATE TABLE public.blueprints (
    name text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL,
    document json NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone
);
CREATE TABLE public.claims (
    identity text NOT NULL COLLATE pg_catalog."C",
    instance_id uuid NOT NULL,
    state text NOT NULL,
    key text NOT NULL,
    CONSTRAINT claims_state_check CHECK ((state = ANY (ARRAY['held'::text, 'removing'::text, 'kept'::text])))
);
CREATE TABLE public.clusters (
    name text NOT NULL,
    profile json,
    reachable boolean NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.encryption_keys (
    id text NOT NULL,
    fingerprint bytea NOT NULL
);
CREATE TABLE public.environment_checks (
    environment text NOT NULL,
    project text NOT NULL,
    findings json,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    checked_at timestamp with time zone
);
CREATE TABLE public.events (
    id bigint NOT NULL,
    "position" bigint,
    type text NOT NULL,
    "time" timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    via text,
    request_id text,
    project_id uuid,
    project text,
    environment text,
    instance_id uuid,
    resource_version bigint,
    operation_id uuid,
    data json NOT NULL
);
ALTER TABLE public.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.installation (
    singleton boolean DEFAULT true NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    events_pruned_through bigint DEFAULT 0 NOT NULL,
    cursor_key uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT installation_singleton_check CHECK (singleton)
);
CREATE VIEW public.feed AS
 SELECT installation.events_pruned_through AS pruned_through,
    GREATEST(installation.events_pruned_through, ( SELECT max(events."position") AS max
           FROM public.events)) AS head,
    (( SELECT min(events.id) AS min
           FROM public.events
          WHERE (events."position" IS NULL)) IS NOT NULL) AS behind
   FROM public.installation;
CREATE TABLE public.idempotency_keys (
    actor text NOT NULL,
    key text NOT NULL,
    fingerprint bytea NOT NULL,
    response json NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.instance_labels (
    label text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    environment text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.instance_references (
    used uuid NOT NULL,
    used_by uuid NOT NULL
);
CREATE TABLE public.instances (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    environment text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    suffix text NOT NULL,
    tags json NOT NULL,
    placement json NOT NULL,
    blueprint text NOT NULL,
    variant text,
    variant_reason text,
    generation bigint NOT NULL,
    version text NOT NULL,
    parameters json NOT NULL,
    labels json NOT NULL,
    "values" json NOT NULL,
    deletion_protection boolean NOT NULL,
    expires_at timestamp with time zone,
    warned_of_expiry timestamp with time zone,
    resource_version bigint NOT NULL,
    operation_id uuid,
    hold text,
    held_by_member boolean DEFAULT false NOT NULL,
    phase text NOT NULL,
    observed_generation bigint DEFAULT 0 NOT NULL,
    ready_generation bigint DEFAULT 0 NOT NULL,
    message text DEFAULT ''::text NOT NULL,
    stale boolean DEFAULT false NOT NULL,
    resources json DEFAULT '[]'::json NOT NULL,
    outputs json DEFAULT '{}'::json NOT NULL,
    secret_outputs text[] DEFAULT '{}'::text[] NOT NULL,
    secrets_version bigint DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone
);
CREATE TABLE public.inventory (
    instance_id uuid NOT NULL,
    key text NOT NULL,
    target text NOT NULL,
    object json NOT NULL,
    resource text NOT NULL,
    state text NOT NULL,
    fate text,
    made_by text,
    depends_on text[] NOT NULL,
    azure_ids text[] NOT NULL,
    keep boolean NOT NULL,
    adopted boolean NOT NULL,
    removing boolean NOT NULL,
    written_by uuid,
    attempts integer NOT NULL,
    retry_at timestamp with time zone,
    memo json NOT NULL,
    CONSTRAINT inventory_check CHECK (((fate IS NOT NULL) = (state = 'released'::text))),
    CONSTRAINT inventory_state_check CHECK ((state = ANY (ARRAY['probing'::text, 'owned'::text, 'released'::text])))
);
CREATE TABLE public.namespaces (
    cluster_uid text NOT NULL,
    name text NOT NULL,
    project_id uuid NOT NULL,
    shared boolean NOT NULL
);
CREATE TABLE public.operations (
    id uuid NOT NULL,
    instance_id uuid,
    project_id uuid NOT NULL,
    project text NOT NULL,
    environment text NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    generation bigint,
    origin json NOT NULL,
    consent json NOT NULL,
    proposal json,
    plan json,
    approvals json DEFAULT '[]'::json NOT NULL,
    error json,
    deadline timestamp with time zone,
    paused_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    ended_at timestamp with time zone
);
CREATE TABLE public.project_viewers (
    principal text NOT NULL,
    project_id uuid NOT NULL,
    environment text
);
CREATE TABLE public.projects (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    spec json NOT NULL,
    generation bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone
);
CREATE TABLE public.queue (
    id uuid NOT NULL,
    kind text NOT NULL,
    project_id uuid NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    lease uuid,
    woken boolean DEFAULT false NOT NULL,
    setbacks integer DEFAULT 0 NOT NULL,
    CONSTRAINT queue_kind_check CHECK ((kind = ANY (ARRAY['instance'::text, 'plan'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE public.revisions (
    instance_id uuid NOT NULL,
    generation bigint NOT NULL,
    spec json NOT NULL,
    operation_id uuid NOT NULL,
    actor text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.secrets (
    owner uuid NOT NULL,
    slot text NOT NULL,
    key_id text NOT NULL,
    ciphertext bytea NOT NULL
);
CREATE TABLE public.webhook_cursors (
    webhook text NOT NULL,
    "position" bigint NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    lease uuid
);
COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	initial	2026-12-25 17:10:16.9915+00	t	\\x4de2f7ef8a32d3fb8151e82e4b1adfe4e1ab9b0551578c0ed29ac78bec7ce1277a1cd65a32bdee52fa946af7a2eac18c	131923724
\.
COPY public.arm_budgets (subscription, bucket, tokens, refilled_at, blocked_until) FROM stdin;
b6ca379c-e16d-4ec5-b4eb-2599f76866ab	deletes	199	2026-12-25 17:10:23.878086+00	\N
b6ca379c-e16d-4ec5-b4eb-2599f76866ab	writes	198.66941	2026-12-25 17:10:24.614521+00	\N
b6ca379c-e16d-4ec5-b4eb-2599f76866ab	reads	246.696975	2026-12-25 17:10:24.883574+00	\N
\.
COPY public.blueprints (name, version, document, created_at, deleted_at) FROM stdin;
storage-account	1.0.0	{"apiVersion":"sutler/v1","kind":"Blueprint","name":"storage-account","version":"1.0.0","title":"Storage account","description":"A private storage account in a resource group of its own.","timeout":"20m","parameters":{"type":"object","properties":{"sku":{"type":"string","title":"Redundancy","enum":["Standard_LRS","Standard_ZRS","Standard_GRS"],"default":"Standard_LRS"},"accessTier":{"type":"string","title":"Access tier","enum":["Hot","Cool"],"default":"Hot"},"containers":{"type":"array","title":"Blob containers","description":"Private containers to make. Removing one deletes its blobs, and needs allowDeletes.","uniqueItems":true,"maxItems":50,"items":{"type":"string","minLength":3,"maxLength":63,"pattern":"^[a-z0-9]+(-[a-z0-9]+)*$"}}}},"variables":{"groupName":"rg-${instance.name}-${instance.suffix}","accountName":"st${instance.suffix}","containers":"${parameters.?containers.orValue([])}"},"variants":[{"name":"aso","resources":[{"id":"group","manifest":{"apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup","metadata":{"name":"${variables.groupName}"},"spec":{"location":"${values.location}","tags":"${instance.tags}"}}},{"id":"account","manifest":{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount","metadata":{"name":"${variables.accountName}"},"spec":{"owner":{"name":"${group.metadata.name}"},"location":"${values.location}","kind":"StorageV2","sku":{"name":"${parameters.sku}"},"accessTier":"${parameters.accessTier}","allowBlobPublicAccess":false,"minimumTlsVersion":"TLS1_2","supportsHttpsTrafficOnly":true,"tags":"${instance.tags}","operatorSpec":{"secrets":{"key1":{"name":"${variables.accountName}-keys","key":"primary"}}}}}},{"id":"containers","forEach":[{"container":"${variables.containers}"}],"manifest":{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccountsBlobServicesContainer","metadata":{"name":"${variables.accountName}-${container}"},"spec":{"azureName":"${container}","owner":{"armId":"${account.status.id}/blobServices/default"},"publicAccess":"None"}}},{"id":"keys","dependsOn":["account"],"read":{"apiVersion":"v1","kind":"Secret","name":"${variables.accountName}-keys"}}],"outputs":{"accountId":{"value":"${account.status.id}"},"blobEndpoint":{"value":"${account.status.primaryEndpoints.blob}"},"primaryKey":{"value":"${keys.data.primary}","secret":true}}},{"name":"arm","resources":[{"id":"account","arm":{"resourceGroup":"${variables.groupName}","createResourceGroup":true,"location":"${values.location}","parameters":{"name":"${variables.accountName}","sku":"${parameters.sku}","accessTier":"${parameters.accessTier}","containers":"${variables.containers}","tags":"${instance.tags}"},"template":{"$schema":"https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#","contentVersion":"1.0.0.0","parameters":{"name":{"type":"string"},"sku":{"type":"string"},"accessTier":{"type":"string"},"containers":{"type":"array"},"tags":{"type":"object"}},"resources":[{"type":"Microsoft.Storage/storageAccounts","apiVersion":"2023-01-01","name":"[parameters('name')]","location":"[resourceGroup().location]","tags":"[parameters('tags')]","kind":"StorageV2","sku":{"name":"[parameters('sku')]"},"properties":{"accessTier":"[parameters('accessTier')]","allowBlobPublicAccess":false,"minimumTlsVersion":"TLS1_2","supportsHttpsTrafficOnly":true}},{"type":"Microsoft.Storage/storageAccounts/blobServices/containers","apiVersion":"2023-01-01","copy":{"name":"containers","count":"[length(parameters('containers'))]"},"name":"[format('{0}/default/{1}', parameters('name'), parameters('containers')[copyIndex()])]","dependsOn":["[resourceId('Microsoft.Storage/storageAccounts', parameters('name'))]"],"properties":{"publicAccess":"None"}}],"outputs":{"id":{"type":"string","value":"[resourceId('Microsoft.Storage/storageAccounts', parameters('name'))]"},"blobEndpoint":{"type":"string","value":"[reference(parameters('name')).primaryEndpoints.blob]"}}}}},{"id":"keys","armAction":{"resourceId":"${account.outputs.id}","action":"listKeys","apiVersion":"2023-01-01"}}],"outputs":{"accountId":{"value":"${account.outputs.id}"},"blobEndpoint":{"value":"${account.outputs.blobEndpoint}"},"primaryKey":{"value":"${keys.keys[0].value}","secret":true}}}]}	2026-12-25 17:10:17.919572+00	\N
\.
COPY public.claims (identity, instance_id, state, key) FROM stdin;
kubernetes/fa0987ae-1876-48e2-954b-b9bf531a0e30/demo-dev-t0eac9f7/resources.azure.com/ResourceGroup/rg-orders-51duwkfb	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	held	resources.azure.com/ResourceGroup/rg-orders-51duwkfb
/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-51duwkfb	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	held	resources.azure.com/ResourceGroup/rg-orders-51duwkfb
/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-51duwkfb/providers/microsoft.storage/storageaccounts/st51duwkfb	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	held	storage.azure.com/StorageAccount/st51duwkfb
kubernetes/fa0987ae-1876-48e2-954b-b9bf531a0e30/demo-dev-t0eac9f7/storage.azure.com/StorageAccount/st51duwkfb	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	held	storage.azure.com/StorageAccount/st51duwkfb
/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3	01a2ae2e-a1bf-73c4-a652-2308901182cd	held	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3
/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3/providers/microsoft.storage/storageaccounts/stue8hsfs3	01a2ae2e-a1bf-73c4-a652-2308901182cd	held	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3/providers/microsoft.storage/storageaccounts/stue8hsfs3
/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5	01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	held	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5
\.
COPY public.clusters (name, profile, reachable, seen_at) FROM stdin;
sandbox	{"uid":"fa0987ae-1876-48e2-954b-b9bf531a0e30","kinds":[{"apiVersion":"admissionregistration.k8s.io/v1","kind":"MutatingWebhookConfiguration"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingAdmissionPolicy"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingAdmissionPolicyBinding"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingWebhookConfiguration"},{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition"},{"apiVersion":"apiregistration.k8s.io/v1","kind":"APIService"},{"apiVersion":"apps/v1","kind":"ControllerRevision"},{"apiVersion":"apps/v1","kind":"DaemonSet"},{"apiVersion":"apps/v1","kind":"Deployment"},{"apiVersion":"apps/v1","kind":"ReplicaSet"},{"apiVersion":"apps/v1","kind":"StatefulSet"},{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"},{"apiVersion":"authentication.k8s.io/v1","kind":"TokenReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"LocalSubjectAccessReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectAccessReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectRulesReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SubjectAccessReview"},{"apiVersion":"autoscaling/v1","kind":"HorizontalPodAutoscaler"},{"apiVersion":"autoscaling/v2","kind":"HorizontalPodAutoscaler"},{"apiVersion":"batch/v1","kind":"CronJob"},{"apiVersion":"batch/v1","kind":"Job"},{"apiVersion":"certificates.k8s.io/v1","kind":"CertificateSigningRequest"},{"apiVersion":"coordination.k8s.io/v1","kind":"Lease"},{"apiVersion":"discovery.k8s.io/v1","kind":"EndpointSlice"},{"apiVersion":"events.k8s.io/v1","kind":"Event"},{"apiVersion":"flowcontrol.apiserver.k8s.io/v1","kind":"FlowSchema"},{"apiVersion":"flowcontrol.apiserver.k8s.io/v1","kind":"PriorityLevelConfiguration"},{"apiVersion":"networking.k8s.io/v1","kind":"IPAddress"},{"apiVersion":"networking.k8s.io/v1","kind":"Ingress"},{"apiVersion":"networking.k8s.io/v1","kind":"IngressClass"},{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicy"},{"apiVersion":"networking.k8s.io/v1","kind":"ServiceCIDR"},{"apiVersion":"node.k8s.io/v1","kind":"RuntimeClass"},{"apiVersion":"policy/v1","kind":"PodDisruptionBudget"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding"},{"apiVersion":"resource.k8s.io/v1","kind":"DeviceClass"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaim"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaimTemplate"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceSlice"},{"apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup"},{"apiVersion":"scheduling.k8s.io/v1","kind":"PriorityClass"},{"apiVersion":"storage.azure.com/v1api20210401","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v1api20220901","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20210401","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20220901","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20230101","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20250601","kind":"StorageAccount"},{"apiVersion":"storage.k8s.io/v1","kind":"CSIDriver"},{"apiVersion":"storage.k8s.io/v1","kind":"CSINode"},{"apiVersion":"storage.k8s.io/v1","kind":"CSIStorageCapacity"},{"apiVersion":"storage.k8s.io/v1","kind":"StorageClass"},{"apiVersion":"storage.k8s.io/v1","kind":"VolumeAttachment"},{"apiVersion":"storage.k8s.io/v1","kind":"VolumeAttributesClass"},{"apiVersion":"v1","kind":"Binding"},{"apiVersion":"v1","kind":"ComponentStatus"},{"apiVersion":"v1","kind":"ConfigMap"},{"apiVersion":"v1","kind":"Endpoints"},{"apiVersion":"v1","kind":"Event"},{"apiVersion":"v1","kind":"LimitRange"},{"apiVersion":"v1","kind":"Namespace"},{"apiVersion":"v1","kind":"Node"},{"apiVersion":"v1","kind":"PersistentVolume"},{"apiVersion":"v1","kind":"PersistentVolumeClaim"},{"apiVersion":"v1","kind":"Pod"},{"apiVersion":"v1","kind":"PodTemplate"},{"apiVersion":"v1","kind":"ReplicationController"},{"apiVersion":"v1","kind":"ResourceQuota"},{"apiVersion":"v1","kind":"Secret"},{"apiVersion":"v1","kind":"Service"},{"apiVersion":"v1","kind":"ServiceAccount"}]}	t	2026-12-25 17:10:24.332825+00
\.
COPY public.encryption_keys (id, fingerprint) FROM stdin;
k1	\\x8103b0731feace5a6c7ce2a6e7a774ef3299fa31d04ee93a49fbdb94fe842067
\.
COPY public.environment_checks (environment, project, findings, requested_at, checked_at) FROM stdin;
\.
COPY public.events (id, "position", type, "time", actor, via, request_id, project_id, project, environment, instance_id, resource_version, operation_id, data) FROM stdin;
1	1	project.created	2026-12-25 17:10:17.733011+00	token:user:admin	\N	6bff8556-858b-46dc-82b0-b157b20ef385	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	\N	\N	\N	\N	{"name":"demo","generation":1,"changed":["displayName","members.token:user:approver","members.token:user:developer","members.token:user:viewer"]}
2	2	blueprint.published	2026-12-25 17:10:17.930243+00	token:user:admin	\N	a2ad0812-793c-4014-a772-1b41044fd25d	\N	\N	\N	\N	\N	\N	{"name":"storage-account","version":"1.0.0"}
3	3	instance.created	2026-12-25 17:10:17.987411+00	token:user:developer	\N	1a3fd45a-b758-4d2b-b681-651bdb01e894	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	1	01a2ae2e-947e-72a0-aa5e-741b945e586b	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
4	4	instance.placed	2026-12-25 17:10:18.227353+00	sutler	\N	\N	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	2	01a2ae2e-947e-72a0-aa5e-741b945e586b	{"name":"orders","variant":"aso","reason":null}
5	5	instance.statusChanged	2026-12-25 17:10:18.596585+00	sutler	\N	1a3fd45a-b758-4d2b-b681-651bdb01e894	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	3	01a2ae2e-947e-72a0-aa5e-741b945e586b	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"group: WaitingForController: Its controller has not answered yet","stale":false}
6	6	instance.statusChanged	2026-12-25 17:10:19.004094+00	sutler	\N	1a3fd45a-b758-4d2b-b681-651bdb01e894	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	4	01a2ae2e-947e-72a0-aa5e-741b945e586b	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Provisioning","message":"group: Reconciling: ASO has yet to create the resource","stale":false}
7	7	instance.statusChanged	2026-12-25 17:10:19.664474+00	sutler	\N	1a3fd45a-b758-4d2b-b681-651bdb01e894	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	5	01a2ae2e-947e-72a0-aa5e-741b945e586b	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Provisioning","message":"account: WaitingForController: Its controller has not answered yet","stale":false}
8	8	instance.statusChanged	2026-12-25 17:10:20.340771+00	sutler	\N	1a3fd45a-b758-4d2b-b681-651bdb01e894	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	6	01a2ae2e-947e-72a0-aa5e-741b945e586b	{"name":"orders","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready","stale":false}
9	9	operation.succeeded	2026-12-25 17:10:20.345564+00	sutler	\N	1a3fd45a-b758-4d2b-b681-651bdb01e894	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	6	01a2ae2e-947e-72a0-aa5e-741b945e586b	{"name":"orders","kind":"create","error":null}
10	10	instance.updated	2026-12-25 17:10:20.539124+00	token:user:developer	\N	5cf57bdb-da28-4201-9f41-845572cbe5e5	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	7	01a2ae2e-9e66-7358-8c14-943c9e324b1d	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":2,"phase":"Updating","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
11	11	instance.statusChanged	2026-12-25 17:10:20.795144+00	sutler	\N	5cf57bdb-da28-4201-9f41-845572cbe5e5	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	8	01a2ae2e-9e66-7358-8c14-943c9e324b1d	{"name":"orders","generation":2,"phase":"Updating","previousPhase":"Updating","message":"account: WaitingForController: Its controller has not answered yet","stale":false}
12	12	instance.statusChanged	2026-12-25 17:10:21.284172+00	sutler	\N	5cf57bdb-da28-4201-9f41-845572cbe5e5	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	9	01a2ae2e-9e66-7358-8c14-943c9e324b1d	{"name":"orders","generation":2,"phase":"Ready","previousPhase":"Updating","message":"Every resource is ready","stale":false}
13	13	operation.succeeded	2026-12-25 17:10:21.287118+00	sutler	\N	5cf57bdb-da28-4201-9f41-845572cbe5e5	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	9	01a2ae2e-9e66-7358-8c14-943c9e324b1d	{"name":"orders","kind":"update","error":null}
14	14	instance.created	2026-12-25 17:10:21.38142+00	token:user:developer	\N	c4f0e484-f966-470d-b411-f3dd1c15423d	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	1	01a2ae2e-a1c3-7015-944f-f3a781c459f5	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
15	15	instance.statusChanged	2026-12-25 17:10:21.963758+00	sutler	\N	c4f0e484-f966-470d-b411-f3dd1c15423d	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	2	01a2ae2e-a1c3-7015-944f-f3a781c459f5	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
16	16	instance.statusChanged	2026-12-25 17:10:22.249406+00	sutler	\N	c4f0e484-f966-470d-b411-f3dd1c15423d	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	3	01a2ae2e-a1c3-7015-944f-f3a781c459f5	{"name":"orders","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
17	17	operation.succeeded	2026-12-25 17:10:22.257958+00	sutler	\N	c4f0e484-f966-470d-b411-f3dd1c15423d	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	3	01a2ae2e-a1c3-7015-944f-f3a781c459f5	{"name":"orders","kind":"create","error":null}
18	18	instance.updated	2026-12-25 17:10:22.348083+00	token:user:developer	\N	b0be81c2-5960-489a-8e99-2e47feb0873a	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	4	01a2ae2e-a584-74c9-9d98-c78de995fd1f	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":2,"phase":"Updating","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
19	19	instance.statusChanged	2026-12-25 17:10:22.60156+00	sutler	\N	b0be81c2-5960-489a-8e99-2e47feb0873a	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	5	01a2ae2e-a584-74c9-9d98-c78de995fd1f	{"name":"orders","generation":2,"phase":"Updating","previousPhase":"Updating","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
20	20	instance.statusChanged	2026-12-25 17:10:22.814132+00	sutler	\N	b0be81c2-5960-489a-8e99-2e47feb0873a	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	6	01a2ae2e-a584-74c9-9d98-c78de995fd1f	{"name":"orders","generation":2,"phase":"Ready","previousPhase":"Updating","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
21	21	operation.succeeded	2026-12-25 17:10:22.821206+00	sutler	\N	b0be81c2-5960-489a-8e99-2e47feb0873a	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a1bf-73c4-a652-2308901182cd	6	01a2ae2e-a584-74c9-9d98-c78de995fd1f	{"name":"orders","kind":"update","error":null}
22	22	instance.created	2026-12-25 17:10:22.89473+00	token:user:developer	\N	ac4d5890-8538-4e02-9d6e-98be041cb59b	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	1	01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	{"name":"gone","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
23	23	instance.statusChanged	2026-12-25 17:10:23.328606+00	sutler	\N	ac4d5890-8538-4e02-9d6e-98be041cb59b	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	2	01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	{"name":"gone","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
24	24	instance.statusChanged	2026-12-25 17:10:23.526572+00	sutler	\N	ac4d5890-8538-4e02-9d6e-98be041cb59b	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	3	01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	{"name":"gone","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
25	25	operation.succeeded	2026-12-25 17:10:23.53249+00	sutler	\N	ac4d5890-8538-4e02-9d6e-98be041cb59b	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	3	01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	{"name":"gone","kind":"create","error":null}
26	26	instance.deletionRequested	2026-12-25 17:10:23.579559+00	token:user:developer	\N	7a1e9c89-4774-41f4-93cb-680133b24a5c	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	4	01a2ae2e-aa59-7101-8469-a53e4f5ee509	{"name":"gone","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Deleting","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
28	28	instance.statusChanged	2026-12-25 17:10:23.917375+00	sutler	\N	7a1e9c89-4774-41f4-93cb-680133b24a5c	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	6	01a2ae2e-aa59-7101-8469-a53e4f5ee509	{"name":"gone","generation":1,"phase":"Deleting","previousPhase":"Deleting","message":"account: Deleting: it is being deleted (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
31	31	operation.proposed	2026-12-25 17:10:24.138819+00	token:user:developer	\N	a64381fa-69a5-4467-91af-57259ce89365	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	prod	01a2ae2e-ac7a-7179-9db4-49d52f8ae948	1	01a2ae2e-ac7e-719e-bd5d-22df9d17ddad	{"name":"proposed","kind":"create","status":"AwaitingApproval"}
32	32	operation.planned	2026-12-25 17:10:24.342133+00	sutler	\N	a64381fa-69a5-4467-91af-57259ce89365	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	prod	01a2ae2e-ac7a-7179-9db4-49d52f8ae948	\N	01a2ae2e-ac7e-719e-bd5d-22df9d17ddad	{"name":"proposed","kind":"create","error":null}
35	\N	instance.statusChanged	2026-12-25 17:10:24.943557+00	sutler	\N	e0eff6e4-a14e-44a8-b36b-282ed18c99ef	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	3	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	{"name":"failed","generation":1,"phase":"Failed","previousPhase":"Provisioning","message":"account: PropertyChangeNotAllowed: Microsoft.Storage/storageAccounts stv7nhmdz5: The tier is not on offer here. (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
27	27	instance.statusChanged	2026-12-25 17:10:23.673745+00	sutler	\N	7a1e9c89-4774-41f4-93cb-680133b24a5c	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	5	01a2ae2e-aa59-7101-8469-a53e4f5ee509	{"name":"gone","generation":1,"phase":"Deleting","previousPhase":"Deleting","message":"account: Deleting: it is being deleted (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
29	29	instance.deleted	2026-12-25 17:10:24.067016+00	sutler	\N	7a1e9c89-4774-41f4-93cb-680133b24a5c	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	7	01a2ae2e-aa59-7101-8469-a53e4f5ee509	{"name":"gone","left":[]}
30	30	operation.succeeded	2026-12-25 17:10:24.07065+00	sutler	\N	7a1e9c89-4774-41f4-93cb-680133b24a5c	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	7	01a2ae2e-aa59-7101-8469-a53e4f5ee509	{"name":"gone","kind":"delete","error":null}
33	33	instance.created	2026-12-25 17:10:24.368818+00	token:user:developer	\N	e0eff6e4-a14e-44a8-b36b-282ed18c99ef	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	1	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	{"name":"failed","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
34	34	instance.statusChanged	2026-12-25 17:10:24.652509+00	sutler	\N	e0eff6e4-a14e-44a8-b36b-282ed18c99ef	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	2	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	{"name":"failed","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
36	\N	operation.failed	2026-12-25 17:10:24.950265+00	sutler	\N	e0eff6e4-a14e-44a8-b36b-282ed18c99ef	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	3	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	{"name":"failed","kind":"create","error":{"code":"PropertyChangeNotAllowed","detail":"Microsoft.Storage/storageAccounts stv7nhmdz5: The tier is not on offer here.","resource":"account"}}
\.
COPY public.idempotency_keys (actor, key, fingerprint, response, created_at) FROM stdin;
\.
COPY public.installation (singleton, id, events_pruned_through, cursor_key) FROM stdin;
t	28197765-4343-4dc8-b1cb-45cc404c0909	0	36c02dff-622e-405e-a69e-cc1fe8758e88
\.
COPY public.instance_labels (label, project, environment, name) FROM stdin;
team	demo	prod	proposed
team=red	demo	prod	proposed
\.
COPY public.instance_references (used, used_by) FROM stdin;
\.
COPY public.instances (id, project_id, project, environment, name, suffix, tags, placement, blueprint, variant, variant_reason, generation, version, parameters, labels, "values", deletion_protection, expires_at, warned_of_expiry, resource_version, operation_id, hold, held_by_member, phase, observed_generation, ready_generation, message, stale, resources, outputs, secret_outputs, secrets_version, created_at, updated_at, deleted_at) FROM stdin;
01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	failed	v7nhmdz5	{"sutler-environment":"dev-arm","sutler-instance":"failed","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"b6ca379c-e16d-4ec5-b4eb-2599f76866ab"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	1	1.0.0	{"accessTier":"Hot","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	3	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	\N	f	Failed	1	0	account: PropertyChangeNotAllowed: Microsoft.Storage/storageAccounts stv7nhmdz5: The tier is not on offer here. (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"DeploymentStack","name":"sutler-01a2ae2ead6a77e787563f3e15f6c025-c9dedefc1c5e","phase":"Failed","reason":"PropertyChangeNotAllowed","message":"Microsoft.Storage/storageAccounts stv7nhmdz5: The tier is not on offer here.","dependsOn":[],"azureIds":[],"parts":[{"kind":"Microsoft.Storage/storageAccounts","name":"stv7nhmdz5","phase":"Failed","reason":"PropertyChangeNotAllowed","message":"The tier is not on offer here.","azureId":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-failed-v7nhmdz5/providers/Microsoft.Storage/storageAccounts/stv7nhmdz5"}]},{"id":"keys","engine":"arm","kind":"Action","name":"","phase":"Pending","reason":"Waiting","message":"waiting for account","dependsOn":["account"],"azureIds":[]}]	{}	{}	0	2026-12-25 17:10:24.364395+00	2026-12-25 17:10:24.942391+00	\N
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	orders	51duwkfb	{"sutler-environment":"dev","sutler-instance":"orders","sutler-project":"demo"}	{"cluster":{"name":"sandbox","uid":"fa0987ae-1876-48e2-954b-b9bf531a0e30","namespace":"demo-dev-t0eac9f7","asoCredential":"aso-credential","asoIdentity":{"tenantId":"a89cbc15-45df-431c-bf68-4f2800b11385","clientId":"c14c2377-358b-413d-8de3-454b5af4a754"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"t0eac9f7"},"capzIdentityRef":{"name":"t0eac9f7","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"b6ca379c-e16d-4ec5-b4eb-2599f76866ab"}}	storage-account	aso	\N	2	1.0.0	{"accessTier":"Cool","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	9	01a2ae2e-9e66-7358-8c14-943c9e324b1d	\N	f	Ready	2	2	Every resource is ready	f	[{"id":"group","engine":"aso","kind":"ResourceGroup","name":"rg-orders-51duwkfb","phase":"Ready","dependsOn":[],"azureIds":["/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-51duwkfb"]},{"id":"account","engine":"aso","kind":"StorageAccount","name":"st51duwkfb","phase":"Ready","dependsOn":["group"],"azureIds":["/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-51duwkfb/providers/Microsoft.Storage/storageAccounts/st51duwkfb"]},{"id":"keys","engine":"kubernetes","kind":"Secret","name":"st51duwkfb-keys","phase":"Ready","dependsOn":["account"],"azureIds":[]}]	{"accountId":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-51duwkfb/providers/Microsoft.Storage/storageAccounts/st51duwkfb","blobEndpoint":"https://st51duwkfb.blob.core.windows.net/"}	{primaryKey}	1	2026-12-25 17:10:17.982473+00	2026-12-25 17:10:21.281552+00	\N
01a2ae2e-a1bf-73c4-a652-2308901182cd	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	orders	ue8hsfs3	{"sutler-environment":"dev-arm","sutler-instance":"orders","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"b6ca379c-e16d-4ec5-b4eb-2599f76866ab"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	2	1.0.0	{"accessTier":"Cool","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	6	01a2ae2e-a584-74c9-9d98-c78de995fd1f	\N	f	Ready	2	2	Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"DeploymentStack","name":"sutler-01a2ae2ea1bf73c4a6522308901182cd-c9dedefc1c5e","phase":"Ready","dependsOn":[],"azureIds":["/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3/providers/Microsoft.Storage/storageAccounts/stue8hsfs3"],"parts":[{"kind":"Microsoft.Storage/storageAccounts","name":"stue8hsfs3","phase":"Ready","azureId":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3/providers/Microsoft.Storage/storageAccounts/stue8hsfs3"}]},{"id":"keys","engine":"arm","kind":"Action","name":"listKeys","phase":"Ready","dependsOn":["account"],"azureIds":[]}]	{"accountId":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3/providers/Microsoft.Storage/storageAccounts/stue8hsfs3","blobEndpoint":"https://stue8hsfs3.blob.core.windows.net/"}	{primaryKey}	1	2026-12-25 17:10:21.379637+00	2026-12-25 17:10:22.799637+00	\N
01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	gone	r8bjne4q	{"sutler-environment":"dev-arm","sutler-instance":"gone","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"b6ca379c-e16d-4ec5-b4eb-2599f76866ab"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	1	1.0.0	{"accessTier":"Hot","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	7	01a2ae2e-aa59-7101-8469-a53e4f5ee509	\N	f	Deleting	1	1	Nothing is left (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"Microsoft.Resources/resourceGroups","name":"rg-gone-r8bjne4q","phase":"Deleting","reason":"Deleting","message":"it is being deleted","dependsOn":[],"azureIds":["/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-gone-r8bjne4q"]}]	{"accountId":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-gone-r8bjne4q/providers/Microsoft.Storage/storageAccounts/str8bjne4q","blobEndpoint":"https://str8bjne4q.blob.core.windows.net/"}	{primaryKey}	1	2026-12-25 17:10:22.893169+00	2026-12-25 17:10:24.066002+00	2026-12-25 17:10:24.059848+00
01a2ae2e-ac7a-7179-9db4-49d52f8ae948	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	prod	proposed	m8jpu96i	{"sutler-environment":"prod","sutler-instance":"proposed","sutler-project":"demo"}	{"cluster":{"name":"sandbox","uid":null,"namespace":"demo-prod-t0eac9f7","asoCredential":"aso-credential","asoIdentity":{"tenantId":"a89cbc15-45df-431c-bf68-4f2800b11385","clientId":"c14c2377-358b-413d-8de3-454b5af4a754"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"t0eac9f7"},"capzIdentityRef":{"name":"t0eac9f7","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"b6ca379c-e16d-4ec5-b4eb-2599f76866ab"}}	storage-account	aso	\N	0	1.0.0	{"sku":"Standard_LRS","accessTier":"Hot"}	{"team":"red"}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	1	\N	\N	f	Pending	0	0	Awaiting approval	f	[]	{}	{}	0	2026-12-25 17:10:24.126427+00	2026-12-25 17:10:24.126427+00	\N
\.
COPY public.inventory (instance_id, key, target, object, resource, state, fate, made_by, depends_on, azure_ids, keep, adopted, removing, written_by, attempts, retry_at, memo) FROM stdin;
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	resources.azure.com/ResourceGroup/rg-orders-51duwkfb	fa0987ae-1876-48e2-954b-b9bf531a0e30	{"type":"kubernetes","apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup","name":"rg-orders-51duwkfb"}	group	owned	\N	\N	{}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-51duwkfb}	f	f	f	01a2ae2e-947e-72a0-aa5e-741b945e586b	0	\N	{"baseline":{"write":"3f00d744d0dc6d0569548986","shape":{"spec":{"location":0,"tags":{"sutler-environment":0,"sutler-instance":0,"sutler-project":0},"azureName":0},"metadata":{"labels":{"sutler/installation":0,"sutler/instance":0},"annotations":{"serviceoperator.azure.com/credential-from":0,"serviceoperator.azure.com/reconcile-policy":0,"sutler/owner":0,"sutler/name":0,"sutler/suffix":0,"sutler/generation":0,"sutler/digest":0,"sutler/leftover-condition":0}}},"values":"3341a5964c828433d421ca3e"}}
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	storage.azure.com/StorageAccount/st51duwkfb	fa0987ae-1876-48e2-954b-b9bf531a0e30	{"type":"kubernetes","apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount","name":"st51duwkfb"}	account	owned	\N	\N	{resources.azure.com/ResourceGroup/rg-orders-51duwkfb}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-51duwkfb/providers/Microsoft.Storage/storageAccounts/st51duwkfb}	f	f	f	01a2ae2e-9e66-7358-8c14-943c9e324b1d	0	\N	{"baseline":{"write":"604278c6c0b9d8dc6a8a744e","shape":{"spec":{"owner":{"name":0},"location":0,"kind":0,"sku":{"name":0},"accessTier":0,"allowBlobPublicAccess":0,"minimumTlsVersion":0,"supportsHttpsTrafficOnly":0,"tags":{"sutler-environment":0,"sutler-instance":0,"sutler-project":0},"operatorSpec":{"secrets":{"key1":{"name":0,"key":0}}},"azureName":0},"metadata":{"labels":{"sutler/installation":0,"sutler/instance":0},"annotations":{"serviceoperator.azure.com/credential-from":0,"serviceoperator.azure.com/reconcile-policy":0,"sutler/owner":0,"sutler/name":0,"sutler/suffix":0,"sutler/generation":0,"sutler/digest":0}}},"values":"6e52f5d23342d2925c62e2a6"},"exports":[{"apiVersion":"v1","kind":"Secret","name":"st51duwkfb-keys"}],"uid":"e233b5d8-a2db-4f6c-8def-13fceff15a73"}
01a2ae2e-a1bf-73c4-a652-2308901182cd	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"azure","id":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3"}	account	owned	\N	\N	{}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3}	f	f	f	01a2ae2e-a1c3-7015-944f-f3a781c459f5	0	\N	{}
01a2ae2e-a1bf-73c4-a652-2308901182cd	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3/providers/microsoft.storage/storageaccounts/stue8hsfs3	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"azure","id":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3/providers/Microsoft.Storage/storageAccounts/stue8hsfs3"}	account	owned	\N	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3/providers/microsoft.resources/deploymentstacks/sutler-01a2ae2ea1bf73c4a6522308901182cd-c9dedefc1c5e	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3/providers/Microsoft.Storage/storageAccounts/stue8hsfs3}	f	f	f	\N	0	\N	null
01a2ae2e-a1bf-73c4-a652-2308901182cd	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3/providers/microsoft.resources/deploymentstacks/sutler-01a2ae2ea1bf73c4a6522308901182cd-c9dedefc1c5e	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"deployment","scope":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-orders-ue8hsfs3","name":"sutler-01a2ae2ea1bf73c4a6522308901182cd-c9dedefc1c5e","mode":"stack"}	account	owned	\N	\N	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-orders-ue8hsfs3}	{}	f	f	f	01a2ae2e-a584-74c9-9d98-c78de995fd1f	0	\N	{}
01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-gone-r8bjne4q	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"azure","id":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-gone-r8bjne4q"}	account	released	deleted	\N	{}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-gone-r8bjne4q}	f	f	t	01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	0	\N	{"deletion":{"sentAt":"2026-12-25T17:10:23.891696318Z","poll":{"location":"https://127.0.0.1:38185/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/operationresults/002d256c-dd9e-49ce-8360-7584113d64d9?api-version=2024-11-01&c=002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d256c-dd9e-49ce-8360-7584113d64d9002d"},"endedAt":null}}
01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"azure","id":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-failed-v7nhmdz5"}	account	owned	\N	\N	{}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-failed-v7nhmdz5}	f	f	f	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	0	\N	{}
01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5/providers/microsoft.resources/deploymentstacks/sutler-01a2ae2ead6a77e787563f3e15f6c025-c9dedefc1c5e	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"deployment","scope":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-failed-v7nhmdz5","name":"sutler-01a2ae2ead6a77e787563f3e15f6c025-c9dedefc1c5e","mode":"stack"}	account	owned	\N	\N	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5}	{}	f	f	f	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	0	\N	{"unmade":{"sentAt":"2026-12-25T17:10:24.596Z","ids":["/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-failed-v7nhmdz5/providers/Microsoft.Storage/storageAccounts/stv7nhmdz5"],"doubtedSince":"2026-12-25T17:10:24.844820392Z"}}
01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-gone-r8bjne4q/providers/microsoft.resources/deploymentstacks/sutler-01a2ae2ea7ab72ba957bc7f8ca8e201a-c9dedefc1c5e	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"deployment","scope":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-gone-r8bjne4q","name":"sutler-01a2ae2ea7ab72ba957bc7f8ca8e201a-c9dedefc1c5e","mode":"stack"}	account	released	deleted	\N	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-gone-r8bjne4q}	{}	f	f	t	01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	0	\N	{"deletion":{"sentAt":"2026-12-25T17:10:23.659883714Z","poll":{"status":"https://127.0.0.1:38185/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/providers/Microsoft.Resources/locations/global/deploymentStackOperationStatus/d04fbea8-f84c-415e-aa0a-6ad8d8c8167c?api-version=2024-03-01&c=d04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04fbea8-f84c-415e-aa0a-6ad8d8c8167cd04f"},"endedAt":null}}
01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-gone-r8bjne4q/providers/microsoft.storage/storageaccounts/str8bjne4q	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"azure","id":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-gone-r8bjne4q/providers/Microsoft.Storage/storageAccounts/str8bjne4q"}	account	released	deleted	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-gone-r8bjne4q/providers/microsoft.resources/deploymentstacks/sutler-01a2ae2ea7ab72ba957bc7f8ca8e201a-c9dedefc1c5e	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-gone-r8bjne4q}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-gone-r8bjne4q/providers/Microsoft.Storage/storageAccounts/str8bjne4q}	f	f	f	\N	0	\N	null
01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5/providers/microsoft.storage/storageaccounts/stv7nhmdz5	b6ca379c-e16d-4ec5-b4eb-2599f76866ab	{"type":"azure","id":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-failed-v7nhmdz5/providers/Microsoft.Storage/storageAccounts/stv7nhmdz5"}	account	released	disowned	/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5/providers/microsoft.resources/deploymentstacks/sutler-01a2ae2ead6a77e787563f3e15f6c025-c9dedefc1c5e	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourcegroups/rg-failed-v7nhmdz5}	{/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-failed-v7nhmdz5/providers/Microsoft.Storage/storageAccounts/stv7nhmdz5}	f	f	f	\N	0	\N	null
\.
COPY public.namespaces (cluster_uid, name, project_id, shared) FROM stdin;
fa0987ae-1876-48e2-954b-b9bf531a0e30	demo-dev-t0eac9f7	01a2ae2e-9362-7119-8300-67c1cf97c66d	f
\.
COPY public.operations (id, instance_id, project_id, project, environment, name, kind, status, generation, origin, consent, proposal, plan, approvals, error, deadline, paused_at, created_at, started_at, ended_at) FROM stdin;
01a2ae2e-947e-72a0-aa5e-741b945e586b	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	orders	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"1a3fd45a-b758-4d2b-b681-651bdb01e894","traceparent":"00-97040e31d532cb5d09f929953b8ac45c-75906c3341e8458a-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 17:30:18.589408+00	\N	2026-12-25 17:10:17.982535+00	2026-12-25 17:10:18.589408+00	2026-12-25 17:10:20.32801+00
01a2ae2e-9e66-7358-8c14-943c9e324b1d	01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev	orders	update	Succeeded	2	{"actor":"token:user:developer","via":null,"requestId":"5cf57bdb-da28-4201-9f41-845572cbe5e5","traceparent":"00-84f4f23a6a95ef75c49130c8e7bfcb10-34816de0eb10cd2f-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 17:30:20.790044+00	\N	2026-12-25 17:10:20.518673+00	2026-12-25 17:10:20.790044+00	2026-12-25 17:10:21.276646+00
01a2ae2e-a1c3-7015-944f-f3a781c459f5	01a2ae2e-a1bf-73c4-a652-2308901182cd	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	orders	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"c4f0e484-f966-470d-b411-f3dd1c15423d","traceparent":"00-911ddc5f16f104f594f06479994f7732-e9a42992a8da2b43-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 17:30:21.959895+00	\N	2026-12-25 17:10:21.379722+00	2026-12-25 17:10:21.959895+00	2026-12-25 17:10:22.238563+00
01a2ae2e-a584-74c9-9d98-c78de995fd1f	01a2ae2e-a1bf-73c4-a652-2308901182cd	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	orders	update	Succeeded	2	{"actor":"token:user:developer","via":null,"requestId":"b0be81c2-5960-489a-8e99-2e47feb0873a","traceparent":"00-a1c01d725a317a8d7b6f13ebc3cf8dc2-e46baac4154474d5-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 17:30:22.598855+00	\N	2026-12-25 17:10:22.340042+00	2026-12-25 17:10:22.598855+00	2026-12-25 17:10:22.789178+00
01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	gone	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"ac4d5890-8538-4e02-9d6e-98be041cb59b","traceparent":"00-74a224c3ef27affc0476ff53e1097203-2726482f32600366-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 17:30:23.326625+00	\N	2026-12-25 17:10:22.893239+00	2026-12-25 17:10:23.326625+00	2026-12-25 17:10:23.520869+00
01a2ae2e-aa59-7101-8469-a53e4f5ee509	01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	gone	delete	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"7a1e9c89-4774-41f4-93cb-680133b24a5c","traceparent":"00-b9aaf5981d4c8c16931e175c19d0ed92-9d2d8685c9236667-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 17:30:23.669075+00	\N	2026-12-25 17:10:23.577575+00	2026-12-25 17:10:23.669075+00	2026-12-25 17:10:24.059848+00
01a2ae2e-ac7e-719e-bd5d-22df9d17ddad	01a2ae2e-ac7a-7179-9db4-49d52f8ae948	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	prod	proposed	create	AwaitingApproval	\N	{"actor":"token:user:developer","via":null,"requestId":"a64381fa-69a5-4467-91af-57259ce89365","traceparent":"00-baa2db68fe57c4449d5d333d05e1c12a-8cd935291418f157-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	{"identity":{"id":"01a2ae2e-ac7a-7179-9db4-49d52f8ae948","name":"proposed","project":"demo","environment":"prod","namespace":"demo-prod-t0eac9f7","tags":{"sutler-environment":"prod","sutler-instance":"proposed","sutler-project":"demo"},"suffix":"m8jpu96i"},"placement":{"cluster":{"name":"sandbox","uid":null,"namespace":"demo-prod-t0eac9f7","asoCredential":"aso-credential","asoIdentity":{"tenantId":"a89cbc15-45df-431c-bf68-4f2800b11385","clientId":"c14c2377-358b-413d-8de3-454b5af4a754"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"t0eac9f7"},"capzIdentityRef":{"name":"t0eac9f7","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"b6ca379c-e16d-4ec5-b4eb-2599f76866ab"}},"blueprint":"storage-account","variant":"aso","baseGeneration":0,"spec":{"version":"1.0.0","parameters":{"sku":"Standard_LRS","accessTier":"Hot"},"labels":{"team":"red"},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null},"ttl":null}	{"changes":[{"resource":"group","engine":"aso","kind":"ResourceGroup","name":"rg-proposed-m8jpu96i","action":"create","azureId":"/subscriptions/b6ca379c-e16d-4ec5-b4eb-2599f76866ab/resourceGroups/rg-proposed-m8jpu96i","fields":[{"path":"spec.location","after":"westeurope"},{"path":"spec.tags.sutler-environment","after":"prod"},{"path":"spec.tags.sutler-instance","after":"proposed"},{"path":"spec.tags.sutler-project","after":"demo"},{"path":"spec.azureName","after":"rg-proposed-m8jpu96i"},{"path":"metadata.annotations.serviceoperator.azure.com/credential-from","after":"aso-credential"},{"path":"metadata.annotations.serviceoperator.azure.com/reconcile-policy","after":"manage"}]},{"resource":"account","engine":"aso","kind":"StorageAccount","name":"stm8jpu96i","action":"create","fields":[{"path":"metadata.name","after":"stm8jpu96i"},{"path":"spec.owner.name","after":"rg-proposed-m8jpu96i"},{"path":"spec.location","after":"westeurope"},{"path":"spec.kind","after":"StorageV2"},{"path":"spec.sku.name","after":"Standard_LRS"},{"path":"spec.accessTier","after":"Hot"},{"path":"spec.allowBlobPublicAccess","after":false},{"path":"spec.minimumTlsVersion","after":"TLS1_2"},{"path":"spec.supportsHttpsTrafficOnly","after":true},{"path":"spec.tags.sutler-environment","after":"prod"},{"path":"spec.tags.sutler-instance","after":"proposed"},{"path":"spec.tags.sutler-project","after":"demo"},{"path":"spec.operatorSpec.secrets.key1.name","after":"stm8jpu96i-keys"},{"path":"spec.operatorSpec.secrets.key1.key","after":"primary"}]}],"policies":[],"problems":[]}	[]	\N	\N	\N	2026-12-25 17:10:24.126508+00	\N	\N
01a2ae2e-ad6c-76d5-ad49-7add302c46d5	01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	dev-arm	failed	create	Failed	1	{"actor":"token:user:developer","via":null,"requestId":"e0eff6e4-a14e-44a8-b36b-282ed18c99ef","traceparent":"00-1e2238bc60b9e6f7057ffd203293069f-e658c453b5627a77-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	{"code":"PropertyChangeNotAllowed","detail":"Microsoft.Storage/storageAccounts stv7nhmdz5: The tier is not on offer here.","resource":"account"}	2026-12-25 17:30:24.643471+00	\N	2026-12-25 17:10:24.364459+00	2026-12-25 17:10:24.643471+00	2026-12-25 17:10:24.936179+00
\.
COPY public.project_viewers (principal, project_id, environment) FROM stdin;
token:user:approver	01a2ae2e-9362-7119-8300-67c1cf97c66d	\N
token:user:developer	01a2ae2e-9362-7119-8300-67c1cf97c66d	\N
token:user:viewer	01a2ae2e-9362-7119-8300-67c1cf97c66d	\N
\.
COPY public.projects (id, name, spec, generation, created_at, deleted_at) FROM stdin;
01a2ae2e-9362-7119-8300-67c1cf97c66d	demo	{"displayName":"Demo","members":{"token:user:approver":["approver"],"token:user:developer":["developer"],"token:user:viewer":["viewer"]},"environments":{"dev":{},"dev-arm":{},"prod":{}}}	1	2026-12-25 17:10:17.6989+00	\N
\.
COPY public.queue (id, kind, project_id, run_at, lease, woken, setbacks) FROM stdin;
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	instance	01a2ae2e-9362-7119-8300-67c1cf97c66d	2026-12-25 17:43:55.202104+00	\N	f	0
01a2ae2e-a1bf-73c4-a652-2308901182cd	instance	01a2ae2e-9362-7119-8300-67c1cf97c66d	2026-12-25 17:35:52.028332+00	\N	f	0
01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	instance	01a2ae2e-9362-7119-8300-67c1cf97c66d	2026-12-25 17:20:24.081386+00	\N	f	0
01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	instance	01a2ae2e-9362-7119-8300-67c1cf97c66d	2026-12-25 17:11:30.955654+00	\N	f	0
\.
COPY public.revisions (instance_id, generation, spec, operation_id, actor, created_at) FROM stdin;
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ae2e-947e-72a0-aa5e-741b945e586b	token:user:developer	2026-12-25 17:10:17.982473+00
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	2	{"version":"1.0.0","parameters":{"accessTier":"Cool","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ae2e-9e66-7358-8c14-943c9e324b1d	token:user:developer	2026-12-25 17:10:20.52383+00
01a2ae2e-a1bf-73c4-a652-2308901182cd	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ae2e-a1c3-7015-944f-f3a781c459f5	token:user:developer	2026-12-25 17:10:21.379637+00
01a2ae2e-a1bf-73c4-a652-2308901182cd	2	{"version":"1.0.0","parameters":{"accessTier":"Cool","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ae2e-a584-74c9-9d98-c78de995fd1f	token:user:developer	2026-12-25 17:10:22.342737+00
01a2ae2e-a7ab-72ba-957b-c7f8ca8e201a	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ae2e-a7ad-719e-a0b9-4a9d4d8a4290	token:user:developer	2026-12-25 17:10:22.893169+00
01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ae2e-ad6c-76d5-ad49-7add302c46d5	token:user:developer	2026-12-25 17:10:24.364395+00
\.
COPY public.secrets (owner, slot, key_id, ciphertext) FROM stdin;
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	outputs	k1	\\x4e78c23b49153f22578ee72bade7aad2654bfed71eeb069e5259fc4958c2369c037b0ed8269e40d3e36109ee82dd51a236c22f883237f265c57245dbd0ad446bc452aaf218f1f5769b5b641a460b439f0f7b2996f84b6df2a3a8b9e1e011c2cb96218a65acf2f968de84a65096e2c3dd6b6a751b93da3c9772b3164ab5a21cac4cdf296e1d
01a2ae2e-9478-77b3-8bad-fb9dc74e54e4	inputs	k1	\\x99a7c33301cc4cf00c8eabe21d123a2fb912e8a429ae0a13a98cf2efb56c4dc45a437b7343f1c3f835151802f6d10143ff7c297b385bd3be8f9879d3f4f8213e4baeeb384849b8384aae55b3a9549e4165d691249d98957ee9927626af4ab89a89ec213f47960ca63141c33f6feef81eb0065b67ea88e24022cbe4a8cd5574313d33c9d740402e9c52cf8bd0b36b89db44406e49
01a2ae2e-a1bf-73c4-a652-2308901182cd	outputs	k1	\\x308b3d9c14f65b8e03b3d37c7de3c9ceab15b024c79e84fa9d41eee64ed8ce411c062f9262cbd18c7bd80dab22e62ce82b858cfad0b511fd111a9e9900901a7b73272b5469cb19b344661c6a777dc9e23d5972a46aa4adf87c1068d5b6df764c686d445226ea801e68eb344df341fdfc4d7a2245bf1df884b518a1742a9be0086346688688
01a2ae2e-a1bf-73c4-a652-2308901182cd	inputs	k1	\\xef8892387b4579ac5b21aabb0342a976a71f00cbb05a030b2eda7255c66395ec151ec259e8b151a50245dd2b15b15927d2fa2e8ee7b41a6a16ac03505f37f6c1005b8852f388f5013033e1eacd194a09580b1dcc4cafbedf169f959f686d68fff891e4a212475155ae56966e4fec708aa7d8719c2b312096ef22a12040cf47d6cc3839b80d5189bccc53814a901bc8d568e5878a
01a2ae2e-a1bf-73c4-a652-2308901182cd	answers	k1	\\x94c5630555043debff631b177107cb878fc41af385064d5925e3b20b71f229326283e650a1286e15634ec630029ca55f62010bafb69c63c6db2ff62471acb89b6da12163032b803aee58e7d5158c52e9b187de67efe58eeda721ce7347b4c176fe36648f14e0fcde0c4c64bd16338b1cc18760e9ba6fb95b81041ecd5e416e19d6d96938025bc923a8a2716f3b034a56dbdbfc07a150f8740553cf1ecbe74026870d4d8236d91185138a818c06a005e6d90ae269ed419f283dff57e269e8c72417894b4762238a155877568693e9f0889256f995b049b727061f731ae2d381c3c1c76748d468c90e99034a89b841049e5b727aca3ee2959f80a0537c6aefbc47950360c2a808b2ba5037ccf782448ef41c634e7c270178632b0a8c73d3d9ce35a43b3022ba50d7da00de15cdd1850a59d11ef1c71a15008b57158d7281e37743993a7bd1e1fc4b39d0f9ea7addc83fcfc2f5f01b0e07be1ec51ec11326ae07473307329b09da272d30b974cd1e1956f08dda4d2c46bf6c0919b4a0717db479e261151329e2487fbd2105c5b81c9c54c25e4c1719184e247d55b5af1d29bda9b85fe2597602a50012fec6ac55a3077a009d2c08833930acec41ec60fb48de4af101b81767daa650f32848ef22f99eefd1398782eaf256253a65f7de56810a9e07e021067111a29988d13127d0993d665a506caf1e5aefaad55e2a8b1b481f339a7f5cea67972b6f4306adacccf09813a7f589d96230c0a81433a2836fe1f9bd20b9861c00f4a0c85e1d090e729402c5d091d48462a2ed10eb5f180e5782f6e4dee73868945c92f91b76a99169b08c9af5fa92fbaba52770b1b8c282d0db3e1927ba16f5dd0644bb41
01a2ae2e-ac7a-7179-9db4-49d52f8ae948	inputs	k1	\\xeffdab75a65ede046fc26fff5e11de01347f9f1330d1fb51fbe52d77d4fec31ed997faaa4ca842b13c818043c153f63e44475cc6eaa0941b7e312c52be08a4db08494e8a2213f922df73a7ae087e71c856b113444463f291ba1ba9e777382f9db9149367a5efe1f71d050e7ad032d3b8d899eaf2b4564aa06934714be3205cfc6b6e9b2e42aae4686e43a40cb6ad986c4cfc78e8
01a2ae2e-ac7e-719e-bd5d-22df9d17ddad	inputs	k1	\\x3f3da945c7b336870975bbff18254153a1996e8ac3c6038d783b0691602178b8ecd7d017f95de6e9ab6b930b9fa79cc708f50c54caee5a9891048dc92c0ebde6dea25976cae1c9a9a44fca14a007b7e16f3d06c55da62b1f09bfbe59358b0e8be76edfb9aa880188ce9b2a7e6d3071423698863359129c8a892652e2a8e6342ad9bdc5c49a88a3e732128f96a768a1ba0659c6d1
01a2ae2e-ad6a-77e7-8756-3f3e15f6c025	inputs	k1	\\x6b0e27b534e1d02ad4b8cf41b115adc3374b6a77711e683a34db833a9dc34a81e7bb91302312250562a0066fcc3fb0ca667fffd6cad62cf8141ea4a337ba6d25608ffc6eab5f0b5a2f6adcd721f9a3d5e1f3e98e26cb6f139ec6ba8e986a8f0209bd852dd46e5e08e47f1ea1337d509707cad5aac5dc1c5837c66f0e7165aa89c2dbc5ad529f74f101c5d5826804c0f96e9e3eec
\.
COPY public.webhook_cursors (webhook, "position", failures, run_at, lease) FROM stdin;
\.
SELECT pg_catalog.setval('public.events_id_seq', 36, true);
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.arm_budgets
    ADD CONSTRAINT arm_budgets_pkey PRIMARY KEY (subscription, bucket);
ALTER TABLE ONLY public.blueprints
    ADD CONSTRAINT blueprints_pkey PRIMARY KEY (name, version);
ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.encryption_keys
    ADD CONSTRAINT encryption_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.environment_checks
    ADD CONSTRAINT environment_checks_pkey PRIMARY KEY (environment, project);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (actor, key);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY public.instance_labels
    ADD CONSTRAINT instance_labels_pkey PRIMARY KEY (label, project, environment, name);
ALTER TABLE ONLY public.instance_references
    ADD CONSTRAINT instance_references_pkey PRIMARY KEY (used, used_by);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory
    ADD CONSTRAINT inventory_pkey PRIMARY KEY (instance_id, key);
ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_pkey PRIMARY KEY (cluster_uid, name);
ALTER TABLE ONLY public.operations
    ADD CONSTRAINT operations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (instance_id, generation);
ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (owner, slot);
ALTER TABLE ONLY public.webhook_cursors
    ADD CONSTRAINT webhook_cursors_pkey PRIMARY KEY (webhook);
CREATE INDEX claims_by_instance ON public.claims USING btree (instance_id, key);
CREATE INDEX events_by_instance ON public.events USING btree (instance_id, "position") WHERE ("position" IS NOT NULL);
CREATE UNIQUE INDEX events_by_position ON public.events USING btree ("position") WHERE ("position" IS NOT NULL);
CREATE INDEX events_without_position ON public.events USING btree (id) WHERE ("position" IS NULL);
CREATE INDEX instance_references_by_user ON public.instance_references USING btree (used_by);
CREATE INDEX instances_by_blueprint ON public.instances USING btree (blueprint, project, environment, name) WHERE ((deleted_at IS NULL) AND (blueprint <> ''::text));
CREATE INDEX instances_by_environment ON public.instances USING btree (environment, project, name) WHERE ((deleted_at IS NULL) AND (environment <> ''::text));
CREATE INDEX instances_by_expiry ON public.instances USING btree (expires_at) WHERE ((deleted_at IS NULL) AND (expires_at IS NOT NULL));
CREATE UNIQUE INDEX instances_by_name ON public.instances USING btree (project, environment, name) WHERE (deleted_at IS NULL);
CREATE INDEX instances_by_phase ON public.instances USING btree (phase, project, environment, name) WHERE ((deleted_at IS NULL) AND (phase <> ''::text));
CREATE INDEX instances_by_version ON public.instances USING btree (version, blueprint, project, environment, name) WHERE ((deleted_at IS NULL) AND (version <> ''::text));
CREATE INDEX instances_deleted ON public.instances USING btree (project, environment, name) WHERE (deleted_at IS NOT NULL);
CREATE INDEX operations_awaiting_approval ON public.operations USING btree (id) WHERE (status = 'AwaitingApproval'::text);
CREATE INDEX operations_by_instance ON public.operations USING btree (instance_id, id);
CREATE INDEX project_viewers_by_principal ON public.project_viewers USING btree (principal, project_id);
CREATE UNIQUE INDEX projects_by_name ON public.projects USING btree (name) WHERE (deleted_at IS NULL);
CREATE INDEX queue_by_project ON public.queue USING btree (project_id, run_at);
CREATE INDEX queue_by_time ON public.queue USING btree (run_at) WHERE (kind <> ''::text);
CREATE TRIGGER labelled AFTER INSERT ON public.instances FOR EACH ROW WHEN (((new.labels)::text <> '{}'::text)) EXECUTE FUNCTION public.index_labels();
CREATE TRIGGER relabelled AFTER UPDATE ON public.instances FOR EACH ROW WHEN ((((old.labels)::text IS DISTINCT FROM (new.labels)::text) OR (old.deleted_at IS DISTINCT FROM new.deleted_at))) EXECUTE FUNCTION public.index_labels();
ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id);
ALTER TABLE ONLY public.instance_references
    ADD CONSTRAINT instance_references_used_by_fkey FOREIGN KEY (used_by) REFERENCES public.instances(id);
ALTER TABLE ONLY public.instance_references
    ADD CONSTRAINT instance_references_used_fkey FOREIGN KEY (used) REFERENCES public.instances(id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.inventory
    ADD CONSTRAINT inventory_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id);
ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.project_viewers
    ADD CONSTRAINT project_viewers_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id);
