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
BEGIN
    IF (SELECT behind FROM feed) THEN
        PERFORM FROM installation FOR NO KEY UPDATE;
        UPDATE events SET position = (SELECT head FROM feed) + waiting.turn
        FROM (
            SELECT id, row_number() OVER (ORDER BY id) AS turn FROM events WHERE position IS NULL
            ORDER BY id LIMIT 20000
        ) waiting
        WHERE events.id = waiting.id;
    END IF;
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
1	initial	2026-12-25 15:51:35.756941+00	t	\\xfa9ae39bcb9dddaf78a7bde49469f72aca730eec34b71f71cccb39dd7103e299ce893cd6b790175744110372ea82c697	34174427
\.
COPY public.arm_budgets (subscription, bucket, tokens, refilled_at, blocked_until) FROM stdin;
e5219a10-b953-4066-bad7-fb353f9cc430	deletes	199	2026-12-25 15:51:37.59893+00	\N
e5219a10-b953-4066-bad7-fb353f9cc430	writes	196.954	2026-12-25 15:51:37.947452+00	\N
e5219a10-b953-4066-bad7-fb353f9cc430	reads	238.4363	2026-12-25 15:51:38.082726+00	\N
\.
COPY public.blueprints (name, version, document, created_at, deleted_at) FROM stdin;
storage-account	1.0.0	{"apiVersion":"sutler/v1","kind":"Blueprint","name":"storage-account","version":"1.0.0","title":"Storage account","description":"A private storage account in a resource group of its own.","timeout":"20m","parameters":{"type":"object","properties":{"sku":{"type":"string","title":"Redundancy","enum":["Standard_LRS","Standard_ZRS","Standard_GRS"],"default":"Standard_LRS"},"accessTier":{"type":"string","title":"Access tier","enum":["Hot","Cool"],"default":"Hot"},"containers":{"type":"array","title":"Blob containers","description":"Private containers to make. Removing one deletes its blobs, and needs allowDeletes.","uniqueItems":true,"maxItems":50,"items":{"type":"string","minLength":3,"maxLength":63,"pattern":"^[a-z0-9]+(-[a-z0-9]+)*$"}}}},"variables":{"groupName":"rg-${instance.name}-${instance.suffix}","accountName":"st${instance.suffix}","containers":"${parameters.?containers.orValue([])}"},"variants":[{"name":"aso","resources":[{"id":"group","manifest":{"apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup","metadata":{"name":"${variables.groupName}"},"spec":{"location":"${values.location}","tags":"${instance.tags}"}}},{"id":"account","manifest":{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount","metadata":{"name":"${variables.accountName}"},"spec":{"owner":{"name":"${group.metadata.name}"},"location":"${values.location}","kind":"StorageV2","sku":{"name":"${parameters.sku}"},"accessTier":"${parameters.accessTier}","allowBlobPublicAccess":false,"minimumTlsVersion":"TLS1_2","supportsHttpsTrafficOnly":true,"tags":"${instance.tags}","operatorSpec":{"secrets":{"key1":{"name":"${variables.accountName}-keys","key":"primary"}}}}}},{"id":"containers","forEach":[{"container":"${variables.containers}"}],"manifest":{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccountsBlobServicesContainer","metadata":{"name":"${variables.accountName}-${container}"},"spec":{"azureName":"${container}","owner":{"armId":"${account.status.id}/blobServices/default"},"publicAccess":"None"}}},{"id":"keys","dependsOn":["account"],"read":{"apiVersion":"v1","kind":"Secret","name":"${variables.accountName}-keys"}}],"outputs":{"accountId":{"value":"${account.status.id}"},"blobEndpoint":{"value":"${account.status.primaryEndpoints.blob}"},"primaryKey":{"value":"${keys.data.primary}","secret":true}}},{"name":"arm","resources":[{"id":"account","arm":{"resourceGroup":"${variables.groupName}","createResourceGroup":true,"location":"${values.location}","parameters":{"name":"${variables.accountName}","sku":"${parameters.sku}","accessTier":"${parameters.accessTier}","containers":"${variables.containers}","tags":"${instance.tags}"},"template":{"$schema":"https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#","contentVersion":"1.0.0.0","parameters":{"name":{"type":"string"},"sku":{"type":"string"},"accessTier":{"type":"string"},"containers":{"type":"array"},"tags":{"type":"object"}},"resources":[{"type":"Microsoft.Storage/storageAccounts","apiVersion":"2023-01-01","name":"[parameters('name')]","location":"[resourceGroup().location]","tags":"[parameters('tags')]","kind":"StorageV2","sku":{"name":"[parameters('sku')]"},"properties":{"accessTier":"[parameters('accessTier')]","allowBlobPublicAccess":false,"minimumTlsVersion":"TLS1_2","supportsHttpsTrafficOnly":true}},{"type":"Microsoft.Storage/storageAccounts/blobServices/containers","apiVersion":"2023-01-01","copy":{"name":"containers","count":"[length(parameters('containers'))]"},"name":"[format('{0}/default/{1}', parameters('name'), parameters('containers')[copyIndex()])]","dependsOn":["[resourceId('Microsoft.Storage/storageAccounts', parameters('name'))]"],"properties":{"publicAccess":"None"}}],"outputs":{"id":{"type":"string","value":"[resourceId('Microsoft.Storage/storageAccounts', parameters('name'))]"},"blobEndpoint":{"type":"string","value":"[reference(parameters('name')).primaryEndpoints.blob]"}}}}},{"id":"keys","armAction":{"resourceId":"${account.outputs.id}","action":"listKeys","apiVersion":"2023-01-01"}}],"outputs":{"accountId":{"value":"${account.outputs.id}"},"blobEndpoint":{"value":"${account.outputs.blobEndpoint}"},"primaryKey":{"value":"${keys.keys[0].value}","secret":true}}}]}	2026-12-25 15:51:35.946105+00	\N
\.
COPY public.claims (identity, instance_id, state, key) FROM stdin;
kubernetes/1e408a9f-bfb9-469e-a1e5-577d4bbdfb7f/demo-dev-te6c15b9/resources.azure.com/ResourceGroup/rg-orders-1vbldva6	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	held	resources.azure.com/ResourceGroup/rg-orders-1vbldva6
/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-1vbldva6	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	held	resources.azure.com/ResourceGroup/rg-orders-1vbldva6
/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-1vbldva6/providers/microsoft.storage/storageaccounts/st1vbldva6	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	held	storage.azure.com/StorageAccount/st1vbldva6
kubernetes/1e408a9f-bfb9-469e-a1e5-577d4bbdfb7f/demo-dev-te6c15b9/storage.azure.com/StorageAccount/st1vbldva6	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	held	storage.azure.com/StorageAccount/st1vbldva6
/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4	01a2ade6-8a6c-7631-9a7a-f36d3849c869	held	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4
/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4/providers/microsoft.storage/storageaccounts/st4xuxqkw4	01a2ade6-8a6c-7631-9a7a-f36d3849c869	held	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4/providers/microsoft.storage/storageaccounts/st4xuxqkw4
/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d	01a2ade6-8e9c-770e-973e-b097d286b598	held	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d
\.
COPY public.clusters (name, profile, reachable, seen_at) FROM stdin;
sandbox	{"uid":"1e408a9f-bfb9-469e-a1e5-577d4bbdfb7f","kinds":[{"apiVersion":"admissionregistration.k8s.io/v1","kind":"MutatingWebhookConfiguration"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingAdmissionPolicy"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingAdmissionPolicyBinding"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingWebhookConfiguration"},{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition"},{"apiVersion":"apiregistration.k8s.io/v1","kind":"APIService"},{"apiVersion":"apps/v1","kind":"ControllerRevision"},{"apiVersion":"apps/v1","kind":"DaemonSet"},{"apiVersion":"apps/v1","kind":"Deployment"},{"apiVersion":"apps/v1","kind":"ReplicaSet"},{"apiVersion":"apps/v1","kind":"StatefulSet"},{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"},{"apiVersion":"authentication.k8s.io/v1","kind":"TokenReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"LocalSubjectAccessReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectAccessReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectRulesReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SubjectAccessReview"},{"apiVersion":"autoscaling/v1","kind":"HorizontalPodAutoscaler"},{"apiVersion":"autoscaling/v2","kind":"HorizontalPodAutoscaler"},{"apiVersion":"batch/v1","kind":"CronJob"},{"apiVersion":"batch/v1","kind":"Job"},{"apiVersion":"certificates.k8s.io/v1","kind":"CertificateSigningRequest"},{"apiVersion":"coordination.k8s.io/v1","kind":"Lease"},{"apiVersion":"discovery.k8s.io/v1","kind":"EndpointSlice"},{"apiVersion":"events.k8s.io/v1","kind":"Event"},{"apiVersion":"flowcontrol.apiserver.k8s.io/v1","kind":"FlowSchema"},{"apiVersion":"flowcontrol.apiserver.k8s.io/v1","kind":"PriorityLevelConfiguration"},{"apiVersion":"networking.k8s.io/v1","kind":"IPAddress"},{"apiVersion":"networking.k8s.io/v1","kind":"Ingress"},{"apiVersion":"networking.k8s.io/v1","kind":"IngressClass"},{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicy"},{"apiVersion":"networking.k8s.io/v1","kind":"ServiceCIDR"},{"apiVersion":"node.k8s.io/v1","kind":"RuntimeClass"},{"apiVersion":"policy/v1","kind":"PodDisruptionBudget"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding"},{"apiVersion":"resource.k8s.io/v1","kind":"DeviceClass"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaim"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaimTemplate"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceSlice"},{"apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup"},{"apiVersion":"scheduling.k8s.io/v1","kind":"PriorityClass"},{"apiVersion":"storage.azure.com/v1api20210401","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v1api20220901","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20210401","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20220901","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20230101","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20250601","kind":"StorageAccount"},{"apiVersion":"storage.k8s.io/v1","kind":"CSIDriver"},{"apiVersion":"storage.k8s.io/v1","kind":"CSINode"},{"apiVersion":"storage.k8s.io/v1","kind":"CSIStorageCapacity"},{"apiVersion":"storage.k8s.io/v1","kind":"StorageClass"},{"apiVersion":"storage.k8s.io/v1","kind":"VolumeAttachment"},{"apiVersion":"storage.k8s.io/v1","kind":"VolumeAttributesClass"},{"apiVersion":"v1","kind":"Binding"},{"apiVersion":"v1","kind":"ComponentStatus"},{"apiVersion":"v1","kind":"ConfigMap"},{"apiVersion":"v1","kind":"Endpoints"},{"apiVersion":"v1","kind":"Event"},{"apiVersion":"v1","kind":"LimitRange"},{"apiVersion":"v1","kind":"Namespace"},{"apiVersion":"v1","kind":"Node"},{"apiVersion":"v1","kind":"PersistentVolume"},{"apiVersion":"v1","kind":"PersistentVolumeClaim"},{"apiVersion":"v1","kind":"Pod"},{"apiVersion":"v1","kind":"PodTemplate"},{"apiVersion":"v1","kind":"ReplicationController"},{"apiVersion":"v1","kind":"ResourceQuota"},{"apiVersion":"v1","kind":"Secret"},{"apiVersion":"v1","kind":"Service"},{"apiVersion":"v1","kind":"ServiceAccount"}]}	t	2026-12-25 15:51:38.03638+00
\.
COPY public.encryption_keys (id, fingerprint) FROM stdin;
k1	\\x8103b0731feace5a6c7ce2a6e7a774ef3299fa31d04ee93a49fbdb94fe842067
\.
COPY public.environment_checks (environment, project, findings, requested_at, checked_at) FROM stdin;
\.
COPY public.events (id, "position", type, "time", actor, via, request_id, project_id, project, environment, instance_id, resource_version, operation_id, data) FROM stdin;
1	1	project.created	2026-12-25 15:51:35.904119+00	token:user:admin	\N	461ee61f-0ac7-4faa-b34d-d9d6a8c48437	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	\N	\N	\N	\N	{"name":"demo","generation":1,"changed":["displayName","members.token:user:approver","members.token:user:developer","members.token:user:viewer"]}
2	2	blueprint.published	2026-12-25 15:51:35.948963+00	token:user:admin	\N	ddbae2f7-6adc-430f-bb8c-73a4053c7ae3	\N	\N	\N	\N	\N	\N	{"name":"storage-account","version":"1.0.0"}
3	3	instance.created	2026-12-25 15:51:35.963123+00	token:user:developer	\N	71f08d4f-60dc-4970-a6c4-c1201ba58871	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	1	01a2ade6-8717-760d-9b3c-7551633ff137	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
4	4	instance.placed	2026-12-25 15:51:36.034446+00	sutler	\N	\N	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	2	01a2ade6-8717-760d-9b3c-7551633ff137	{"name":"orders","variant":"aso","reason":null}
5	5	instance.statusChanged	2026-12-25 15:51:36.181963+00	sutler	\N	71f08d4f-60dc-4970-a6c4-c1201ba58871	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	3	01a2ade6-8717-760d-9b3c-7551633ff137	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"group: WaitingForController: Its controller has not answered yet","stale":false}
6	6	instance.statusChanged	2026-12-25 15:51:36.314477+00	sutler	\N	71f08d4f-60dc-4970-a6c4-c1201ba58871	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	4	01a2ade6-8717-760d-9b3c-7551633ff137	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Provisioning","message":"group: Reconciling: ASO has yet to create the resource","stale":false}
7	7	instance.statusChanged	2026-12-25 15:51:36.502373+00	sutler	\N	71f08d4f-60dc-4970-a6c4-c1201ba58871	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	5	01a2ade6-8717-760d-9b3c-7551633ff137	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Provisioning","message":"account: WaitingForController: Its controller has not answered yet","stale":false}
8	8	instance.statusChanged	2026-12-25 15:51:36.614629+00	sutler	\N	71f08d4f-60dc-4970-a6c4-c1201ba58871	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	6	01a2ade6-8717-760d-9b3c-7551633ff137	{"name":"orders","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready","stale":false}
9	9	operation.succeeded	2026-12-25 15:51:36.615613+00	sutler	\N	71f08d4f-60dc-4970-a6c4-c1201ba58871	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	6	01a2ade6-8717-760d-9b3c-7551633ff137	{"name":"orders","kind":"create","error":null}
11	11	instance.statusChanged	2026-12-25 15:51:36.704599+00	sutler	\N	af400852-9fdd-4d7b-830e-8e07df8daa1a	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	8	01a2ade6-89bd-75d6-87e4-560757734b25	{"name":"orders","generation":2,"phase":"Updating","previousPhase":"Updating","message":"account: WaitingForController: Its controller has not answered yet","stale":false}
10	10	instance.updated	2026-12-25 15:51:36.641866+00	token:user:developer	\N	af400852-9fdd-4d7b-830e-8e07df8daa1a	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	7	01a2ade6-89bd-75d6-87e4-560757734b25	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":2,"phase":"Updating","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
12	12	instance.statusChanged	2026-12-25 15:51:36.797268+00	sutler	\N	af400852-9fdd-4d7b-830e-8e07df8daa1a	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	9	01a2ade6-89bd-75d6-87e4-560757734b25	{"name":"orders","generation":2,"phase":"Ready","previousPhase":"Updating","message":"Every resource is ready","stale":false}
13	13	operation.succeeded	2026-12-25 15:51:36.797832+00	sutler	\N	af400852-9fdd-4d7b-830e-8e07df8daa1a	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	9	01a2ade6-89bd-75d6-87e4-560757734b25	{"name":"orders","kind":"update","error":null}
14	14	instance.created	2026-12-25 15:51:36.815459+00	token:user:developer	\N	9dec3ba2-b360-47b1-b64a-24abfa0e8dcc	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	1	01a2ade6-8a6d-771e-a42d-748444804101	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
15	15	instance.statusChanged	2026-12-25 15:51:36.900115+00	sutler	\N	9dec3ba2-b360-47b1-b64a-24abfa0e8dcc	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	2	01a2ade6-8a6d-771e-a42d-748444804101	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
19	19	instance.statusChanged	2026-12-25 15:51:37.090687+00	sutler	\N	24cfb9e9-e7bc-4507-b274-c5511a33e618	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	5	01a2ade6-8b52-76ed-b566-1f1e359dd867	{"name":"orders","generation":2,"phase":"Updating","previousPhase":"Updating","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
20	20	instance.statusChanged	2026-12-25 15:51:37.21573+00	sutler	\N	24cfb9e9-e7bc-4507-b274-c5511a33e618	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	6	01a2ade6-8b52-76ed-b566-1f1e359dd867	{"name":"orders","generation":2,"phase":"Ready","previousPhase":"Updating","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
21	21	operation.succeeded	2026-12-25 15:51:37.216533+00	sutler	\N	24cfb9e9-e7bc-4507-b274-c5511a33e618	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	6	01a2ade6-8b52-76ed-b566-1f1e359dd867	{"name":"orders","kind":"update","error":null}
22	22	instance.created	2026-12-25 15:51:37.231237+00	token:user:developer	\N	083a024b-e0cb-4b98-941c-29c5e7cad693	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	1	01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	{"name":"gone","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
23	23	instance.statusChanged	2026-12-25 15:51:37.300095+00	sutler	\N	083a024b-e0cb-4b98-941c-29c5e7cad693	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	2	01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	{"name":"gone","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
27	27	instance.statusChanged	2026-12-25 15:51:37.464837+00	sutler	\N	58f18783-e87b-41c4-af61-233cb14a075c	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	5	01a2ade6-8cdb-751f-91a7-5d130000d47a	{"name":"gone","generation":1,"phase":"Deleting","previousPhase":"Deleting","message":"account: Deleting: it is being deleted (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
28	28	instance.statusChanged	2026-12-25 15:51:37.607258+00	sutler	\N	58f18783-e87b-41c4-af61-233cb14a075c	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	6	01a2ade6-8cdb-751f-91a7-5d130000d47a	{"name":"gone","generation":1,"phase":"Deleting","previousPhase":"Deleting","message":"account: Deleting: it is being deleted (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
16	16	instance.statusChanged	2026-12-25 15:51:37.026053+00	sutler	\N	9dec3ba2-b360-47b1-b64a-24abfa0e8dcc	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	3	01a2ade6-8a6d-771e-a42d-748444804101	{"name":"orders","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
17	17	operation.succeeded	2026-12-25 15:51:37.026644+00	sutler	\N	9dec3ba2-b360-47b1-b64a-24abfa0e8dcc	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	3	01a2ade6-8a6d-771e-a42d-748444804101	{"name":"orders","kind":"create","error":null}
18	18	instance.updated	2026-12-25 15:51:37.046433+00	token:user:developer	\N	24cfb9e9-e7bc-4507-b274-c5511a33e618	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8a6c-7631-9a7a-f36d3849c869	4	01a2ade6-8b52-76ed-b566-1f1e359dd867	{"name":"orders","blueprint":"storage-account","version":"1.0.0","generation":2,"phase":"Updating","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
29	29	instance.deleted	2026-12-25 15:51:37.725953+00	sutler	\N	58f18783-e87b-41c4-af61-233cb14a075c	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	7	01a2ade6-8cdb-751f-91a7-5d130000d47a	{"name":"gone","left":[]}
30	30	operation.succeeded	2026-12-25 15:51:37.729125+00	sutler	\N	58f18783-e87b-41c4-af61-233cb14a075c	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	7	01a2ade6-8cdb-751f-91a7-5d130000d47a	{"name":"gone","kind":"delete","error":null}
33	33	instance.created	2026-12-25 15:51:37.888096+00	token:user:developer	\N	1bd9d897-785a-4511-926e-a0838317e0bf	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8e9c-770e-973e-b097d286b598	1	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	{"name":"failed","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
35	\N	instance.statusChanged	2026-12-25 15:51:38.091464+00	sutler	\N	1bd9d897-785a-4511-926e-a0838317e0bf	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8e9c-770e-973e-b097d286b598	3	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	{"name":"failed","generation":1,"phase":"Failed","previousPhase":"Provisioning","message":"account: PropertyChangeNotAllowed: Microsoft.Storage/storageAccounts stkntjne4d: The tier is not on offer here. (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
36	\N	operation.failed	2026-12-25 15:51:38.091941+00	sutler	\N	1bd9d897-785a-4511-926e-a0838317e0bf	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8e9c-770e-973e-b097d286b598	3	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	{"name":"failed","kind":"create","error":{"code":"PropertyChangeNotAllowed","detail":"Microsoft.Storage/storageAccounts stkntjne4d: The tier is not on offer here.","resource":"account"}}
24	24	instance.statusChanged	2026-12-25 15:51:37.42278+00	sutler	\N	083a024b-e0cb-4b98-941c-29c5e7cad693	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	3	01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	{"name":"gone","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
25	25	operation.succeeded	2026-12-25 15:51:37.423423+00	sutler	\N	083a024b-e0cb-4b98-941c-29c5e7cad693	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	3	01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	{"name":"gone","kind":"create","error":null}
26	26	instance.deletionRequested	2026-12-25 15:51:37.436846+00	token:user:developer	\N	58f18783-e87b-41c4-af61-233cb14a075c	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	4	01a2ade6-8cdb-751f-91a7-5d130000d47a	{"name":"gone","blueprint":"storage-account","version":"1.0.0","generation":1,"phase":"Deleting","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
31	31	operation.proposed	2026-12-25 15:51:37.748673+00	token:user:developer	\N	a7078292-4354-40dd-a8b2-5311fa607367	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	prod	01a2ade6-8e0b-77f7-a6d6-c6b8e81e006c	1	01a2ade6-8e0e-702c-adc0-4193a0c37cac	{"name":"proposed","kind":"create","status":"AwaitingApproval"}
32	32	operation.planned	2026-12-25 15:51:37.876007+00	sutler	\N	a7078292-4354-40dd-a8b2-5311fa607367	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	prod	01a2ade6-8e0b-77f7-a6d6-c6b8e81e006c	\N	01a2ade6-8e0e-702c-adc0-4193a0c37cac	{"name":"proposed","kind":"create","error":null}
34	\N	instance.statusChanged	2026-12-25 15:51:37.956702+00	sutler	\N	1bd9d897-785a-4511-926e-a0838317e0bf	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	01a2ade6-8e9c-770e-973e-b097d286b598	2	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	{"name":"failed","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
\.
COPY public.idempotency_keys (actor, key, fingerprint, response, created_at) FROM stdin;
\.
COPY public.installation (singleton, id, events_pruned_through, cursor_key) FROM stdin;
t	4dd8299f-9b27-417c-8665-57771df13fe2	0	e7799390-8f00-4f89-8905-94a818d500d2
\.
COPY public.instance_labels (label, project, environment, name) FROM stdin;
team	demo	prod	proposed
team=red	demo	prod	proposed
\.
COPY public.instance_references (used, used_by) FROM stdin;
\.
COPY public.instances (id, project_id, project, environment, name, suffix, tags, placement, blueprint, variant, variant_reason, generation, version, parameters, labels, "values", deletion_protection, expires_at, warned_of_expiry, resource_version, operation_id, hold, held_by_member, phase, observed_generation, ready_generation, message, stale, resources, outputs, secret_outputs, secrets_version, created_at, updated_at, deleted_at) FROM stdin;
01a2ade6-8a6c-7631-9a7a-f36d3849c869	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	orders	4xuxqkw4	{"sutler-environment":"dev-arm","sutler-instance":"orders","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"e5219a10-b953-4066-bad7-fb353f9cc430"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	2	1.0.0	{"accessTier":"Cool","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	6	01a2ade6-8b52-76ed-b566-1f1e359dd867	\N	f	Ready	2	2	Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"DeploymentStack","name":"sutler-01a2ade68a6c76319a7af36d3849c869-c9dedefc1c5e","phase":"Ready","dependsOn":[],"azureIds":["/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4/providers/Microsoft.Storage/storageAccounts/st4xuxqkw4"],"parts":[{"kind":"Microsoft.Storage/storageAccounts","name":"st4xuxqkw4","phase":"Ready","azureId":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4/providers/Microsoft.Storage/storageAccounts/st4xuxqkw4"}]},{"id":"keys","engine":"arm","kind":"Action","name":"listKeys","phase":"Ready","dependsOn":["account"],"azureIds":[]}]	{"accountId":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4/providers/Microsoft.Storage/storageAccounts/st4xuxqkw4","blobEndpoint":"https://st4xuxqkw4.blob.core.windows.net/"}	{primaryKey}	1	2026-12-25 15:51:36.813431+00	2026-12-25 15:51:37.215111+00	\N
01a2ade6-8e0b-77f7-a6d6-c6b8e81e006c	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	prod	proposed	xi6kc5op	{"sutler-environment":"prod","sutler-instance":"proposed","sutler-project":"demo"}	{"cluster":{"name":"sandbox","uid":null,"namespace":"demo-prod-te6c15b9","asoCredential":"aso-credential","asoIdentity":{"tenantId":"a41e2bf2-32cb-4c7f-9351-3ceddce812f6","clientId":"8e647b31-7c2b-4a64-ad43-8116acd2f246"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"te6c15b9"},"capzIdentityRef":{"name":"te6c15b9","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"e5219a10-b953-4066-bad7-fb353f9cc430"}}	storage-account	aso	\N	0	1.0.0	{"sku":"Standard_LRS","accessTier":"Hot"}	{"team":"red"}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	1	\N	\N	f	Pending	0	0	Awaiting approval	f	[]	{}	{}	0	2026-12-25 15:51:37.742349+00	2026-12-25 15:51:37.742349+00	\N
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	orders	1vbldva6	{"sutler-environment":"dev","sutler-instance":"orders","sutler-project":"demo"}	{"cluster":{"name":"sandbox","uid":"1e408a9f-bfb9-469e-a1e5-577d4bbdfb7f","namespace":"demo-dev-te6c15b9","asoCredential":"aso-credential","asoIdentity":{"tenantId":"a41e2bf2-32cb-4c7f-9351-3ceddce812f6","clientId":"8e647b31-7c2b-4a64-ad43-8116acd2f246"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"te6c15b9"},"capzIdentityRef":{"name":"te6c15b9","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"e5219a10-b953-4066-bad7-fb353f9cc430"}}	storage-account	aso	\N	2	1.0.0	{"accessTier":"Cool","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	9	01a2ade6-89bd-75d6-87e4-560757734b25	\N	f	Ready	2	2	Every resource is ready	f	[{"id":"group","engine":"aso","kind":"ResourceGroup","name":"rg-orders-1vbldva6","phase":"Ready","dependsOn":[],"azureIds":["/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-1vbldva6"]},{"id":"account","engine":"aso","kind":"StorageAccount","name":"st1vbldva6","phase":"Ready","dependsOn":["group"],"azureIds":["/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-1vbldva6/providers/Microsoft.Storage/storageAccounts/st1vbldva6"]},{"id":"keys","engine":"kubernetes","kind":"Secret","name":"st1vbldva6-keys","phase":"Ready","dependsOn":["account"],"azureIds":[]}]	{"accountId":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-1vbldva6/providers/Microsoft.Storage/storageAccounts/st1vbldva6","blobEndpoint":"https://st1vbldva6.blob.core.windows.net/"}	{primaryKey}	1	2026-12-25 15:51:35.95991+00	2026-12-25 15:51:36.796+00	\N
01a2ade6-8e9c-770e-973e-b097d286b598	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	failed	kntjne4d	{"sutler-environment":"dev-arm","sutler-instance":"failed","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"e5219a10-b953-4066-bad7-fb353f9cc430"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	1	1.0.0	{"accessTier":"Hot","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	3	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	\N	f	Failed	1	0	account: PropertyChangeNotAllowed: Microsoft.Storage/storageAccounts stkntjne4d: The tier is not on offer here. (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"DeploymentStack","name":"sutler-01a2ade68e9c770e973eb097d286b598-c9dedefc1c5e","phase":"Failed","reason":"PropertyChangeNotAllowed","message":"Microsoft.Storage/storageAccounts stkntjne4d: The tier is not on offer here.","dependsOn":[],"azureIds":[],"parts":[{"kind":"Microsoft.Storage/storageAccounts","name":"stkntjne4d","phase":"Failed","reason":"PropertyChangeNotAllowed","message":"The tier is not on offer here.","azureId":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-failed-kntjne4d/providers/Microsoft.Storage/storageAccounts/stkntjne4d"}]},{"id":"keys","engine":"arm","kind":"Action","name":"","phase":"Pending","reason":"Waiting","message":"waiting for account","dependsOn":["account"],"azureIds":[]}]	{}	{}	0	2026-12-25 15:51:37.885844+00	2026-12-25 15:51:38.090802+00	\N
01a2ade6-8c0c-72a4-b0db-63b1bd726f24	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	gone	va6pe281	{"sutler-environment":"dev-arm","sutler-instance":"gone","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"e5219a10-b953-4066-bad7-fb353f9cc430"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	1	1.0.0	{"accessTier":"Hot","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	7	01a2ade6-8cdb-751f-91a7-5d130000d47a	\N	f	Deleting	1	1	Nothing is left (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"Microsoft.Resources/resourceGroups","name":"rg-gone-va6pe281","phase":"Deleting","reason":"Deleting","message":"it is being deleted","dependsOn":[],"azureIds":["/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-gone-va6pe281"]}]	{"accountId":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-gone-va6pe281/providers/Microsoft.Storage/storageAccounts/stva6pe281","blobEndpoint":"https://stva6pe281.blob.core.windows.net/"}	{primaryKey}	1	2026-12-25 15:51:37.230238+00	2026-12-25 15:51:37.72542+00	2026-12-25 15:51:37.723413+00
\.
COPY public.inventory (instance_id, key, target, object, resource, state, fate, made_by, depends_on, azure_ids, keep, adopted, removing, written_by, attempts, retry_at, memo) FROM stdin;
01a2ade6-8c0c-72a4-b0db-63b1bd726f24	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-gone-va6pe281	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"azure","id":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-gone-va6pe281"}	account	released	deleted	\N	{}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-gone-va6pe281}	f	f	t	01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	0	\N	{"deletion":{"sentAt":"2026-12-25T15:51:37.602414862Z","poll":{"location":"https://127.0.0.1:36921/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/operationresults/18d6c3c8-ffca-43a9-960d-8c6b03f35d33?api-version=2024-11-01&c=18d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6c3c8-ffca-43a9-960d-8c6b03f35d3318d6"},"endedAt":null}}
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	resources.azure.com/ResourceGroup/rg-orders-1vbldva6	1e408a9f-bfb9-469e-a1e5-577d4bbdfb7f	{"type":"kubernetes","apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup","name":"rg-orders-1vbldva6"}	group	owned	\N	\N	{}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-1vbldva6}	f	f	f	01a2ade6-8717-760d-9b3c-7551633ff137	0	\N	{"baseline":{"write":"1a79b88e39dc41b762c23f40","shape":{"spec":{"location":0,"tags":{"sutler-environment":0,"sutler-instance":0,"sutler-project":0},"azureName":0},"metadata":{"labels":{"sutler/installation":0,"sutler/instance":0},"annotations":{"serviceoperator.azure.com/credential-from":0,"serviceoperator.azure.com/reconcile-policy":0,"sutler/owner":0,"sutler/name":0,"sutler/suffix":0,"sutler/generation":0,"sutler/digest":0,"sutler/leftover-condition":0}}},"values":"be492c1606c6e885b0a77a1f"}}
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	storage.azure.com/StorageAccount/st1vbldva6	1e408a9f-bfb9-469e-a1e5-577d4bbdfb7f	{"type":"kubernetes","apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount","name":"st1vbldva6"}	account	owned	\N	\N	{resources.azure.com/ResourceGroup/rg-orders-1vbldva6}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-1vbldva6/providers/Microsoft.Storage/storageAccounts/st1vbldva6}	f	f	f	01a2ade6-89bd-75d6-87e4-560757734b25	0	\N	{"baseline":{"write":"fed83548b61f6fe171c12bcd","shape":{"spec":{"owner":{"name":0},"location":0,"kind":0,"sku":{"name":0},"accessTier":0,"allowBlobPublicAccess":0,"minimumTlsVersion":0,"supportsHttpsTrafficOnly":0,"tags":{"sutler-environment":0,"sutler-instance":0,"sutler-project":0},"operatorSpec":{"secrets":{"key1":{"name":0,"key":0}}},"azureName":0},"metadata":{"labels":{"sutler/installation":0,"sutler/instance":0},"annotations":{"serviceoperator.azure.com/credential-from":0,"serviceoperator.azure.com/reconcile-policy":0,"sutler/owner":0,"sutler/name":0,"sutler/suffix":0,"sutler/generation":0,"sutler/digest":0}}},"values":"402ec9aa1b56dc5777e38fcf"},"exports":[{"apiVersion":"v1","kind":"Secret","name":"st1vbldva6-keys"}],"uid":"970b27f9-2dc4-43d1-8016-bcfb2f479f1b"}
01a2ade6-8a6c-7631-9a7a-f36d3849c869	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"azure","id":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4"}	account	owned	\N	\N	{}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4}	f	f	f	01a2ade6-8a6d-771e-a42d-748444804101	0	\N	{}
01a2ade6-8a6c-7631-9a7a-f36d3849c869	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4/providers/microsoft.storage/storageaccounts/st4xuxqkw4	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"azure","id":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4/providers/Microsoft.Storage/storageAccounts/st4xuxqkw4"}	account	owned	\N	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4/providers/microsoft.resources/deploymentstacks/sutler-01a2ade68a6c76319a7af36d3849c869-c9dedefc1c5e	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4/providers/Microsoft.Storage/storageAccounts/st4xuxqkw4}	f	f	f	\N	0	\N	null
01a2ade6-8a6c-7631-9a7a-f36d3849c869	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4/providers/microsoft.resources/deploymentstacks/sutler-01a2ade68a6c76319a7af36d3849c869-c9dedefc1c5e	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"deployment","scope":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-orders-4xuxqkw4","name":"sutler-01a2ade68a6c76319a7af36d3849c869-c9dedefc1c5e","mode":"stack"}	account	owned	\N	\N	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-orders-4xuxqkw4}	{}	f	f	f	01a2ade6-8b52-76ed-b566-1f1e359dd867	0	\N	{}
01a2ade6-8c0c-72a4-b0db-63b1bd726f24	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-gone-va6pe281/providers/microsoft.storage/storageaccounts/stva6pe281	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"azure","id":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-gone-va6pe281/providers/Microsoft.Storage/storageAccounts/stva6pe281"}	account	released	deleted	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-gone-va6pe281/providers/microsoft.resources/deploymentstacks/sutler-01a2ade68c0c72a4b0db63b1bd726f24-c9dedefc1c5e	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-gone-va6pe281}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-gone-va6pe281/providers/Microsoft.Storage/storageAccounts/stva6pe281}	f	f	f	\N	0	\N	null
01a2ade6-8e9c-770e-973e-b097d286b598	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"azure","id":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-failed-kntjne4d"}	account	owned	\N	\N	{}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-failed-kntjne4d}	f	f	f	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	0	\N	{}
01a2ade6-8c0c-72a4-b0db-63b1bd726f24	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-gone-va6pe281/providers/microsoft.resources/deploymentstacks/sutler-01a2ade68c0c72a4b0db63b1bd726f24-c9dedefc1c5e	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"deployment","scope":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-gone-va6pe281","name":"sutler-01a2ade68c0c72a4b0db63b1bd726f24-c9dedefc1c5e","mode":"stack"}	account	released	deleted	\N	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-gone-va6pe281}	{}	f	f	t	01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	0	\N	{"deletion":{"sentAt":"2026-12-25T15:51:37.460296998Z","poll":{"status":"https://127.0.0.1:36921/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/providers/Microsoft.Resources/locations/global/deploymentStackOperationStatus/87e663f0-599c-4a08-af7d-68c72741a4ac?api-version=2024-03-01&c=87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e663f0-599c-4a08-af7d-68c72741a4ac87e6"},"endedAt":null}}
01a2ade6-8e9c-770e-973e-b097d286b598	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d/providers/microsoft.resources/deploymentstacks/sutler-01a2ade68e9c770e973eb097d286b598-c9dedefc1c5e	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"deployment","scope":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-failed-kntjne4d","name":"sutler-01a2ade68e9c770e973eb097d286b598-c9dedefc1c5e","mode":"stack"}	account	owned	\N	\N	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d}	{}	f	f	f	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	0	\N	{"unmade":{"sentAt":"2026-12-25T15:51:37.944Z","ids":["/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-failed-kntjne4d/providers/Microsoft.Storage/storageAccounts/stkntjne4d"],"doubtedSince":"2026-12-25T15:51:38.078199109Z"}}
01a2ade6-8e9c-770e-973e-b097d286b598	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d/providers/microsoft.storage/storageaccounts/stkntjne4d	e5219a10-b953-4066-bad7-fb353f9cc430	{"type":"azure","id":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-failed-kntjne4d/providers/Microsoft.Storage/storageAccounts/stkntjne4d"}	account	released	disowned	/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d/providers/microsoft.resources/deploymentstacks/sutler-01a2ade68e9c770e973eb097d286b598-c9dedefc1c5e	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourcegroups/rg-failed-kntjne4d}	{/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-failed-kntjne4d/providers/Microsoft.Storage/storageAccounts/stkntjne4d}	f	f	f	\N	0	\N	null
\.
COPY public.namespaces (cluster_uid, name, project_id, shared) FROM stdin;
1e408a9f-bfb9-469e-a1e5-577d4bbdfb7f	demo-dev-te6c15b9	01a2ade6-86d3-748e-ba24-12cff9b219d0	f
\.
COPY public.operations (id, instance_id, project_id, project, environment, name, kind, status, generation, origin, consent, proposal, plan, approvals, error, deadline, paused_at, created_at, started_at, ended_at) FROM stdin;
01a2ade6-8717-760d-9b3c-7551633ff137	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	orders	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"71f08d4f-60dc-4970-a6c4-c1201ba58871","traceparent":"00-efaad84c2be97284ef530b3fe6923b15-51256aece7ef3ab3-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 16:11:36.179811+00	\N	2026-12-25 15:51:35.95997+00	2026-12-25 15:51:36.179811+00	2026-12-25 15:51:36.61138+00
01a2ade6-89bd-75d6-87e4-560757734b25	01a2ade6-8715-7686-8231-8b5b7f1d4ff4	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev	orders	update	Succeeded	2	{"actor":"token:user:developer","via":null,"requestId":"af400852-9fdd-4d7b-830e-8e07df8daa1a","traceparent":"00-0458fa394e86a9af601e2365314c6aff-9bd3a8e7553e6993-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 16:11:36.701551+00	\N	2026-12-25 15:51:36.637552+00	2026-12-25 15:51:36.701551+00	2026-12-25 15:51:36.794171+00
01a2ade6-8a6d-771e-a42d-748444804101	01a2ade6-8a6c-7631-9a7a-f36d3849c869	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	orders	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"9dec3ba2-b360-47b1-b64a-24abfa0e8dcc","traceparent":"00-eb9f5e4ea92c8c894f4c76efffc30664-358c426cce7ba27f-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 16:11:36.898637+00	\N	2026-12-25 15:51:36.813479+00	2026-12-25 15:51:36.898637+00	2026-12-25 15:51:37.023107+00
01a2ade6-8b52-76ed-b566-1f1e359dd867	01a2ade6-8a6c-7631-9a7a-f36d3849c869	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	orders	update	Succeeded	2	{"actor":"token:user:developer","via":null,"requestId":"24cfb9e9-e7bc-4507-b274-c5511a33e618","traceparent":"00-de676d61730e755cd519d7bf6bb7bb99-1b86a73683e67b0f-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 16:11:37.089074+00	\N	2026-12-25 15:51:37.042482+00	2026-12-25 15:51:37.089074+00	2026-12-25 15:51:37.212587+00
01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	gone	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"083a024b-e0cb-4b98-941c-29c5e7cad693","traceparent":"00-8c44caa42c1f8c40ac37d4564037c2c1-69e479947cba5e7f-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 16:11:37.298776+00	\N	2026-12-25 15:51:37.230296+00	2026-12-25 15:51:37.298776+00	2026-12-25 15:51:37.420487+00
01a2ade6-8cdb-751f-91a7-5d130000d47a	01a2ade6-8c0c-72a4-b0db-63b1bd726f24	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	gone	delete	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"58f18783-e87b-41c4-af61-233cb14a075c","traceparent":"00-0128e77e18cff44bdfa8a826080229df-c71c3708dbf85f7b-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-25 16:11:37.463483+00	\N	2026-12-25 15:51:37.435046+00	2026-12-25 15:51:37.463483+00	2026-12-25 15:51:37.723413+00
01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	01a2ade6-8e9c-770e-973e-b097d286b598	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	dev-arm	failed	create	Failed	1	{"actor":"token:user:developer","via":null,"requestId":"1bd9d897-785a-4511-926e-a0838317e0bf","traceparent":"00-758f3518e2de09daa9e55511c3ae4736-d1cac990b935c587-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	{"code":"PropertyChangeNotAllowed","detail":"Microsoft.Storage/storageAccounts stkntjne4d: The tier is not on offer here.","resource":"account"}	2026-12-25 16:11:37.955458+00	\N	2026-12-25 15:51:37.885898+00	2026-12-25 15:51:37.955458+00	2026-12-25 15:51:38.089993+00
01a2ade6-8e0e-702c-adc0-4193a0c37cac	01a2ade6-8e0b-77f7-a6d6-c6b8e81e006c	01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	prod	proposed	create	AwaitingApproval	\N	{"actor":"token:user:developer","via":null,"requestId":"a7078292-4354-40dd-a8b2-5311fa607367","traceparent":"00-2cef9dee7a88b129f0c04c140c2bb7cc-62fd553a9ea5ad5f-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	{"identity":{"id":"01a2ade6-8e0b-77f7-a6d6-c6b8e81e006c","name":"proposed","project":"demo","environment":"prod","namespace":"demo-prod-te6c15b9","tags":{"sutler-environment":"prod","sutler-instance":"proposed","sutler-project":"demo"},"suffix":"xi6kc5op"},"placement":{"cluster":{"name":"sandbox","uid":null,"namespace":"demo-prod-te6c15b9","asoCredential":"aso-credential","asoIdentity":{"tenantId":"a41e2bf2-32cb-4c7f-9351-3ceddce812f6","clientId":"8e647b31-7c2b-4a64-ad43-8116acd2f246"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"te6c15b9"},"capzIdentityRef":{"name":"te6c15b9","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"e5219a10-b953-4066-bad7-fb353f9cc430"}},"blueprint":"storage-account","variant":"aso","baseGeneration":0,"spec":{"version":"1.0.0","parameters":{"sku":"Standard_LRS","accessTier":"Hot"},"labels":{"team":"red"},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null},"ttl":null}	{"changes":[{"resource":"group","engine":"aso","kind":"ResourceGroup","name":"rg-proposed-xi6kc5op","action":"create","azureId":"/subscriptions/e5219a10-b953-4066-bad7-fb353f9cc430/resourceGroups/rg-proposed-xi6kc5op","fields":[{"path":"spec.location","after":"westeurope"},{"path":"spec.tags.sutler-environment","after":"prod"},{"path":"spec.tags.sutler-instance","after":"proposed"},{"path":"spec.tags.sutler-project","after":"demo"},{"path":"spec.azureName","after":"rg-proposed-xi6kc5op"},{"path":"metadata.annotations.serviceoperator.azure.com/credential-from","after":"aso-credential"},{"path":"metadata.annotations.serviceoperator.azure.com/reconcile-policy","after":"manage"}]},{"resource":"account","engine":"aso","kind":"StorageAccount","name":"stxi6kc5op","action":"create","fields":[{"path":"metadata.name","after":"stxi6kc5op"},{"path":"spec.owner.name","after":"rg-proposed-xi6kc5op"},{"path":"spec.location","after":"westeurope"},{"path":"spec.kind","after":"StorageV2"},{"path":"spec.sku.name","after":"Standard_LRS"},{"path":"spec.accessTier","after":"Hot"},{"path":"spec.allowBlobPublicAccess","after":false},{"path":"spec.minimumTlsVersion","after":"TLS1_2"},{"path":"spec.supportsHttpsTrafficOnly","after":true},{"path":"spec.tags.sutler-environment","after":"prod"},{"path":"spec.tags.sutler-instance","after":"proposed"},{"path":"spec.tags.sutler-project","after":"demo"},{"path":"spec.operatorSpec.secrets.key1.name","after":"stxi6kc5op-keys"},{"path":"spec.operatorSpec.secrets.key1.key","after":"primary"}]}],"policies":[],"problems":[]}	[]	\N	\N	\N	2026-12-25 15:51:37.742418+00	\N	\N
\.
COPY public.project_viewers (principal, project_id, environment) FROM stdin;
token:user:approver	01a2ade6-86d3-748e-ba24-12cff9b219d0	\N
token:user:developer	01a2ade6-86d3-748e-ba24-12cff9b219d0	\N
token:user:viewer	01a2ade6-86d3-748e-ba24-12cff9b219d0	\N
\.
COPY public.projects (id, name, spec, generation, created_at, deleted_at) FROM stdin;
01a2ade6-86d3-748e-ba24-12cff9b219d0	demo	{"displayName":"Demo","members":{"token:user:approver":["approver"],"token:user:developer":["developer"],"token:user:viewer":["viewer"]},"environments":{"dev":{},"dev-arm":{},"prod":{}}}	1	2026-12-25 15:51:35.891951+00	\N
\.
COPY public.queue (id, kind, project_id, run_at, lease, woken, setbacks) FROM stdin;
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	instance	01a2ade6-86d3-748e-ba24-12cff9b219d0	2026-12-25 16:27:21.185998+00	\N	f	0
01a2ade6-8a6c-7631-9a7a-f36d3849c869	instance	01a2ade6-86d3-748e-ba24-12cff9b219d0	2026-12-25 16:15:45.875341+00	\N	f	0
01a2ade6-8c0c-72a4-b0db-63b1bd726f24	instance	01a2ade6-86d3-748e-ba24-12cff9b219d0	2026-12-25 16:01:37.731107+00	\N	f	0
01a2ade6-8e9c-770e-973e-b097d286b598	instance	01a2ade6-86d3-748e-ba24-12cff9b219d0	2026-12-25 15:52:44.093047+00	\N	f	0
\.
COPY public.revisions (instance_id, generation, spec, operation_id, actor, created_at) FROM stdin;
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ade6-8717-760d-9b3c-7551633ff137	token:user:developer	2026-12-25 15:51:35.95991+00
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	2	{"version":"1.0.0","parameters":{"accessTier":"Cool","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ade6-89bd-75d6-87e4-560757734b25	token:user:developer	2026-12-25 15:51:36.638455+00
01a2ade6-8a6c-7631-9a7a-f36d3849c869	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ade6-8a6d-771e-a42d-748444804101	token:user:developer	2026-12-25 15:51:36.813431+00
01a2ade6-8a6c-7631-9a7a-f36d3849c869	2	{"version":"1.0.0","parameters":{"accessTier":"Cool","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ade6-8b52-76ed-b566-1f1e359dd867	token:user:developer	2026-12-25 15:51:37.043342+00
01a2ade6-8c0c-72a4-b0db-63b1bd726f24	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ade6-8c0e-72d0-8e88-0a2173b2e70d	token:user:developer	2026-12-25 15:51:37.230238+00
01a2ade6-8e9c-770e-973e-b097d286b598	1	{"version":"1.0.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2ade6-8e9d-75e9-9ee9-2f98654e0f55	token:user:developer	2026-12-25 15:51:37.885844+00
\.
COPY public.secrets (owner, slot, key_id, ciphertext) FROM stdin;
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	outputs	k1	\\x45f38156eb3f35333a5d54b5ae8471310a49f0284cf363031fa6514907538fed9b756565847cf658024b90b8e34a1e87ea65edb6096b0f93733cf86250dd95eac776b878564ea24f57b5f771913dbd5edc620427463b3578ab0c26a8614a60725a5165681072b8b459d6a08b2cecc6e17c4b65f639b78ef1465b77922725a2ef87b47b5706
01a2ade6-8715-7686-8231-8b5b7f1d4ff4	inputs	k1	\\x8b4d252fe1e478d5ee13718d2d005858b8f82fe4943113dc542913561fcdf20effdf75177852de54a330a94718f33b1bdbd88612e43c43cc9a5fa91e82b42d282391fdd110db8bb41100c76d5f5c16ae5209273e4fdbfb651d6e9b11a25b9f8af884a4ac5a07b59dced24d525a6dd8d01f77c8041a860ca99f9ccd18dd7a28af7fb4b7519292fa6702a61e98db0d015aa86d207d
01a2ade6-8a6c-7631-9a7a-f36d3849c869	outputs	k1	\\x1baf7dd6b09d7239a7435c2f4d62511b2acc1dce69ffbe9a73de07fc53790c0aed32f113c4a5f1e927da8975413c7fe270cf59cb28b574a0227785e74b45bf307b78f3720446889e40c59875e2ff2959d0b5946b421087d3fbb01cf1d08ad01263ca362beda89abfce00c7bfadd673839198a9efd1b6d8a810db3dd86025526887189fd739
01a2ade6-8a6c-7631-9a7a-f36d3849c869	inputs	k1	\\x881d9078fe3f9a7cd2f7e87c78bdf4e04585777764d7c3606b7bb50d568796cbbd06e0ca0ec18462dfca843d6acf24a2aad2f1245961ad94c7858e0f336400afb92c084c6421896de5127feb29005f7fcbdd5e3cb24825395a66afbab695ec09c7b6cf625464cbdd13b446f2770e245bae2832a66f1dc294a2942388d6f225e694d3085d0d64aa4df1bb4c436dae6a1a35813f90
01a2ade6-8a6c-7631-9a7a-f36d3849c869	answers	k1	\\x93d9e8ce4b0549103c1772018230bbc72bb6e9a52bf0cc58ee3cf1d31639ace3177b912859d45239795325ca8bd1406612b7b11b2791324fbf4fb64c9937225f3250180f22e0bd1369b550eec88e4d6673418a8c48edea25c374185460ff777cbf855da3bfaeea0495984aa7918cea68bf286ae33ca9c854698fc1e263cb6a0e60308305a2dc0e33875f2aaf775499310b55c65beac751b7d2468a671d66cb1ef81e5640540763c0e7a73046323ca8f2c669da13dc2c1c43a583eae46d7696bc9aae7ba1cbc06429ceeb582b9023d193fbf7c06a1ea6d47c23e110803a221ea953a0c8e0c113506f2a9f9e333615552694236b0387cd560d6679bcb3db9b5c82ca45e9daa8482c5ff6e411f4008abc7a618088aef0bb27b78bd30930d726b67712c4bbba2c796c92a8a723520fd2144deab4aa5f8af1f49a04abb806ea5613be818a712c76da59425eb8256ae417ffecc385d6da549951f15effa9d294d451d9ff6153b6b517e79c4f049e7b1518831adff71c6d60104790fd47b00e4c30e03184987679ca25a83f380bdedd951c050e4053448a207b8d0bc054e3ceff9fe754d5250eaa266bf555f7d6530f61bf881ef6ac580d4df7f475ec7873071c51975236d343eaf06491d4fb8a9354911605733bec18c78425d54a50c68bb6063fbdca17e5b7e1b0eb6c19720df1986ffaf19349629573c6799b513fd057607b4ff5bb637792a0ccece685b2a479e9790ba4acd95057242e992af45f4525f9fcdaae1e9eff44a43f3a592e1327fb91b4549a33bcc0e6cc8b702f195c777b1bddd0f1efd7d1941ea02c51f1b6630e90c2ddbce4da524603d962555c96ed777fcd700d7baa74083fd7247a85
01a2ade6-8e0b-77f7-a6d6-c6b8e81e006c	inputs	k1	\\xb069c9b94b4a20732e441e3271bedb16a461ff600c64d5e72ff6b77a34f3fa622af7b6e7d437775ce70da107c9fcbdfe6240c0a792128db8338878aeaf0fe8468a647880e40648c1211adbd8e6ca16bd45aaa9c092fdcd11c072d31f0b19428aa64a301d638224d0aaabef441f1ca40be39bc1e5d919ba1b0abcc8c40318e396b7dbca9756c17806495223000d29be2e16760f05
01a2ade6-8e0e-702c-adc0-4193a0c37cac	inputs	k1	\\x0fe0f76c1337f9b8bdd33dc0db3b8ccfd7775ecfae16957b748f2c4241c952db33e6a0c8a9ee06b55f226e56662b1981f320b7e06049c0a0ac3ec92485e632462672bf6d3da1c6c44236f2bd5d1a2d73562f7fd6fd8face4cef4de88f0fa0870b2b46b945f766f155c1dd5042229e054bc886387cf59e15dc8060f3b0b103b8d65afbd3b8b6d5da4e7bd321370bf1a81188a066c
01a2ade6-8e9c-770e-973e-b097d286b598	inputs	k1	\\xf2623dd64b93ff8f6b5b9e639dedaeca2fccaf789ccda80d781aefa1b4f5734960842e30da96f7f555e4a41440a030c88274f3a7e3fe01178d74e3dac9cac3c8f97828a2ae39dc8607ee12fec3a7ddb2ee49f781c7889fc5735fe316edd4276a006dfe3d6024a999875a9365a15565b8094b10200d1ebea3a0c2fcd8f35ba443f164dae079a0cee405b7360c6ac5be5458c79da9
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
