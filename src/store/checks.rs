//! What workers have observed of clusters and subscriptions. API replicas read it here, as they can reach neither.

use sqlx::Row;

use super::{Db, Result, UnreadableRow, if_readable, json, json_text, parsed};
use crate::model::{ClusterProfile, Finding, InstanceId, Kind, Timestamp};

/// A request for the checks of an environment, as one project uses it.
pub struct CheckRequest {
    pub environment: String,
    /// Empty for the environment alone.
    pub project: String,
    /// When the worker read the request. Its findings answer every request made up to then.
    pub taken_at: Timestamp,
}

/// One variant of one version of a blueprint, and how many instances are on it.
pub struct VariantInUse {
    pub blueprint: String,
    pub version: semver::Version,
    pub variant: String,
    pub instances: i64,
}

impl Db {
    /// What the cluster serves. None unless a worker has reached it just now.
    pub async fn cluster_profile(&mut self, name: &str) -> Result<Option<ClusterProfile>> {
        let query = sqlx::query(
            "SELECT profile FROM clusters WHERE name = $1 AND reachable AND seen_at > now() - interval '30 seconds'",
        );
        let row = query.bind(name).fetch_optional(self.conn()).await?;
        let profile = row.map_or(Ok(None), |row| json(&row, "profile"));
        let profile = profile
            .map_err(|cause| UnreadableRow::new(format!("profile of the cluster {name}"), cause).into());
        // Without one, a worker asks the cluster itself.
        Ok(if_readable(profile)?.flatten())
    }

    /// Records whether a cluster could be reached. The stored profile is kept unless `changed` replaces it.
    pub async fn record_cluster(
        &mut self,
        name: &str,
        reachable: bool,
        changed: Option<&ClusterProfile>,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO clusters (name, reachable, profile) VALUES ($1, $2, $3::json)
             ON CONFLICT (name) DO UPDATE
             SET reachable = $2, profile = coalesce($3::json, clusters.profile), seen_at = now()",
        )
        .bind(name)
        .bind(reachable)
        .bind(changed.map(json_text).transpose()?)
        .execute(self.conn())
        .await?;
        Ok(())
    }

    /// Asks the workers for new findings, and returns when. Findings from that time on answer it.
    pub async fn request_checks(&mut self, environment: &str, project: &str) -> Result<Timestamp> {
        let query = sqlx::query_scalar(
            "INSERT INTO environment_checks (environment, project) VALUES ($1, $2)
             ON CONFLICT (environment, project) DO UPDATE SET requested_at = now() RETURNING requested_at",
        );
        Ok(query.bind(environment).bind(project).fetch_one(self.conn()).await?)
    }

    /// The latest findings, and when their checks began.
    pub async fn checks(
        &mut self,
        environment: &str,
        project: &str,
    ) -> Result<Option<(Vec<Finding>, Timestamp)>> {
        let query = sqlx::query(
            "SELECT findings, checked_at FROM environment_checks
             WHERE environment = $1 AND project = $2 AND checked_at IS NOT NULL",
        );
        let row = query.bind(environment).bind(project).fetch_optional(self.conn()).await?;
        let checks: Result<_> =
            row.map(|row| Ok((json(&row, "findings")?, row.try_get("checked_at")?))).transpose();
        let checks =
            checks.map_err(|cause| UnreadableRow::new(format!("checks of {environment}"), cause).into());
        // The next findings replace them.
        Ok(if_readable(checks)?.flatten())
    }

    pub async fn pending_checks(&mut self) -> Result<Vec<CheckRequest>> {
        let query = sqlx::query_as(
            "SELECT environment, project, now() FROM environment_checks
             WHERE checked_at IS NULL OR checked_at < requested_at",
        );
        let rows = query.fetch_all(self.conn()).await?.into_iter();
        Ok(rows
            .map(|(environment, project, taken_at)| CheckRequest { environment, project, taken_at })
            .collect())
    }

    pub async fn save_findings(&mut self, request: &CheckRequest, findings: &[Finding]) -> Result<()> {
        sqlx::query(
            "UPDATE environment_checks SET findings = $3::json, checked_at = $4
             WHERE environment = $1 AND project = $2 AND (checked_at IS NULL OR checked_at < $4)",
        )
        .bind(&request.environment)
        .bind(&request.project)
        .bind(json_text(&findings)?)
        .bind(request.taken_at)
        .execute(self.conn())
        .await?;
        Ok(())
    }

    /// What the instances of an environment are on: those of one project, or else of all.
    pub async fn variants_in_use(
        &mut self,
        environment: &str,
        project: Option<&str>,
    ) -> Result<Vec<VariantInUse>> {
        let query = sqlx::query(
            "SELECT blueprint, version, variant, count(*) AS instances FROM instances
             WHERE environment = $1 AND project = coalesce($2, project)
               AND deleted_at IS NULL AND version <> '' AND variant IS NOT NULL
             GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
        );
        let mut in_use = Vec::new();
        for row in query.bind(environment).bind(project).fetch_all(self.conn()).await? {
            // The instance's own status says that its version cannot be read.
            let Ok(version) = parsed(&row, "version") else { continue };
            in_use.push(VariantInUse {
                blueprint: row.try_get("blueprint")?,
                version,
                variant: row.try_get("variant")?,
                instances: row.try_get("instances")?,
            });
        }
        Ok(in_use)
    }

    /// The kinds that instances have in the cluster with this UID.
    pub async fn kinds_in_use(&mut self, cluster_uid: &str) -> Result<Vec<Kind>> {
        // It skips along the index from each kind to the next, where DISTINCT would read every entry.
        let query = sqlx::query_as(
            "WITH RECURSIVE kinds (kind) AS (
                 SELECT '{}'::text[]
                 UNION ALL
                 SELECT (SELECT kubernetes_kind(object) FROM inventory
                         WHERE target = $1 AND state <> 'released' AND kubernetes_kind(object) > kind
                         ORDER BY 1 LIMIT 1)
                 FROM kinds WHERE kind IS NOT NULL
             )
             SELECT kind[1], kind[2] FROM kinds WHERE kind[1] IS NOT NULL AND kind[2] IS NOT NULL",
        );
        let rows = query.bind(cluster_uid).fetch_all(self.conn()).await?;
        Ok(rows.into_iter().map(|(api_version, kind)| Kind { api_version, kind }).collect())
    }

    pub async fn instances_using_kind(&mut self, cluster_uid: &str, kind: &Kind) -> Result<Vec<InstanceId>> {
        let query = sqlx::query_scalar(
            "SELECT DISTINCT instance_id FROM inventory
             WHERE target = $1 AND state <> 'released' AND object->>'kind' = $2",
        );
        let ids = query.bind(cluster_uid).bind(&kind.kind).fetch_all(self.conn()).await?;
        Ok(ids.into_iter().map(InstanceId).collect())
    }
}
