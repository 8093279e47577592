//! Lists of instances. One filter chooses an index that is in the list's order, so a page costs the same
//! however rare its rows are. Any other filter is checked row by row.

use itertools::Itertools;

use super::{
    InstanceKey, InstanceView, PAGE_BYTES, Page, Sql, Visibility,
    instance_view::{COLUMNS, SHARED, view_from},
    principals, push_equals, push_limit, size_of_row,
};
use crate::{
    model::{Name, Phase, principal::Caller},
    store::{Db, Result, parsed},
};

/// How many rows are read at a time in search of those that meet a condition.
const SCAN_ROWS: u32 = 500;
const ROLES: &str = " FROM project_viewers v JOIN projects p ON p.id = v.project_id
                      WHERE p.deleted_at IS NULL AND v.principal = ANY(";

/// The conditions of a list of instances. An instance must meet all that are given.
#[derive(Debug, Default)]
pub struct InstanceFilter {
    pub project: Option<String>,
    pub environment: Option<String>,
    pub blueprint: Option<String>,
    pub version: Option<String>,
    pub phase: Option<Phase>,
    pub drifted: Option<bool>,
    /// Labels that it must have, each with any value if None.
    pub labels: Vec<(String, Option<String>)>,
}

impl Db {
    /// The instances come without their resources.
    pub async fn list_instances(
        &mut self,
        visibility: Visibility<'_>,
        filter: &InstanceFilter,
        after: Option<&InstanceKey>,
        limit: u32,
    ) -> Result<Page<InstanceView>> {
        self.fetch_page(PageQuery { visibility, filter, after, limit }.build(), limit)
            .await?
            .try_map(view_from)
    }

    /// As [`Self::list_instances`], with a further condition that Postgres cannot check. It reads on until the page
    /// is full, so it costs more the rarer a match is.
    pub async fn list_instances_where(
        &mut self,
        visibility: Visibility<'_>,
        filter: &InstanceFilter,
        mut after: Option<InstanceKey>,
        limit: u32,
        matches: impl Fn(&InstanceView) -> bool,
    ) -> Result<Page<InstanceView>> {
        let (mut items, mut bytes) = (Vec::new(), 0);
        loop {
            let sql = PageQuery { visibility, filter, after: after.as_ref(), limit: SCAN_ROWS }.build();
            let rows = self.fetch_page(sql, SCAN_ROWS).await?;
            for row in &rows.items {
                let instance = view_from(row)?;
                if !matches(&instance) {
                    continue;
                } else if items.len() >= limit as usize || bytes > PAGE_BYTES {
                    return Ok(Page::new(items, true));
                }
                bytes += size_of_row(row);
                items.push(instance);
            }
            let Some(last) = rows.items.last().filter(|_| rows.more) else {
                return Ok(Page::new(items, false));
            };
            let (project, environment) = (parsed(last, "project")?, parsed(last, "environment")?);
            after = Some(InstanceKey { project, environment, name: parsed(last, "name")? });
        }
    }
}

/// Builds the statement for one page.
struct PageQuery<'a> {
    visibility: Visibility<'a>,
    filter: &'a InstanceFilter,
    after: Option<&'a InstanceKey>,
    limit: u32,
}

impl PageQuery<'_> {
    fn build(&self) -> Sql {
        let mut sql = Sql::new("");
        match (self.visibility, &self.filter.project) {
            (Visibility::Member(caller), None) => self.push_for_each_project(&mut sql, caller),
            _ => self.push(&mut sql, false),
        }
        sql
    }

    /// `in_own` confines it to the project `own` of an enclosing query.
    fn push(&self, sql: &mut Sql, in_own: bool) {
        sql.push(format_args!("SELECT {COLUMNS}, NULL::json AS resources FROM "));
        let leading = self.filter.push(sql, SHARED);
        if in_own {
            sql.push(" AND project = own");
        }
        if let Visibility::Member(caller) = self.visibility {
            // A member's page is of one project, so their roles are read once and not for each row.
            sql.push(" AND ((SELECT bool_or(v.environment IS NULL)");
            self.push_roles(sql, caller);
            sql.push(") OR environment = ANY(ARRAY(SELECT v.environment");
            self.push_roles(sql, caller);
            sql.push(")))");
        }
        if let Some(after) = self.after {
            self.push_after(sql, after, in_own);
        }
        let order = leading.into_iter().chain(["project", "environment", "name"]).unique().join(", ");
        sql.push(format_args!(" ORDER BY {order}"));
        push_limit(sql, self.limit);
    }

    /// The caller's rows of `project_viewers v`, in the filter's project or else in `own`.
    fn push_roles(&self, sql: &mut Sql, caller: &Caller) {
        sql.push(ROLES).push_bind(principals(caller)).push(") AND p.name = ");
        match &self.filter.project {
            Some(project) => sql.push_bind(project),
            None => sql.push("own"),
        };
    }

    /// An index seeks to the cursor only if the comparison leaves out the columns that are fixed.
    fn push_after(&self, sql: &mut Sql, after: &InstanceKey, in_own: bool) {
        let is_free = |fixed: &Option<String>, at: &Name| fixed.as_deref() != Some(at.as_str());
        let parts = [
            (!in_own && is_free(&self.filter.project, &after.project), "project", &after.project),
            (is_free(&self.filter.environment, &after.environment), "environment", &after.environment),
            (true, "name", &after.name),
        ];
        let free = parts.iter().filter(|(is_free, ..)| *is_free);
        sql.push(format_args!(" AND ({}) > (", free.clone().map(|(_, column, _)| column).join(", ")));
        let mut bounds = sql.separated(", ");
        for (_, _, bound) in free {
            if in_own {
                // The projects after the cursor's are read from their start.
                bounds.push("CASE own WHEN ").push_bind_unseparated(after.project.as_str());
                bounds
                    .push_unseparated(" THEN ")
                    .push_bind_unseparated(bound.as_str())
                    .push_unseparated(" ELSE '' END");
            } else {
                bounds.push_bind(bound.as_str());
            }
        }
        sql.push(")");
    }

    /// Goes through the caller's projects in order, and so never reads past another's instances.
    fn push_for_each_project(&self, sql: &mut Sql, caller: &Caller) {
        sql.push("SELECT page.* FROM (SELECT DISTINCT p.name AS own")
            .push(ROLES)
            .push_bind(principals(caller));
        sql.push(") AND p.name >= ").push_bind(self.after.map_or("", |after| after.project.as_str()));
        sql.push(" ORDER BY own) projects, LATERAL (");
        self.push(sql, true);
        sql.push(") page ORDER BY own, environment, name");
        push_limit(sql, self.limit);
    }
}

impl InstanceFilter {
    /// Appends the tables, `joins` and the conditions. Returns the column that the index to use begins with.
    ///
    /// A plan is made once for all values, so it cannot know that one is rare. Ordering by that column
    /// too, with a condition that the planner does not take for an equality, leaves it only that index.
    pub(super) fn push(&self, sql: &mut Sql, joins: &str) -> Option<&'static str> {
        let labels =
            self.labels.iter().map(|(key, value)| [key].into_iter().chain(value).join("=")).collect_vec();
        let columns = [
            ("label", labels.first().map(String::as_str)),
            ("phase", self.phase.map(<&str>::from)),
            ("blueprint", self.blueprint.as_deref()),
            ("version", self.version.as_deref()),
            ("project", self.project.as_deref()),
            ("environment", self.environment.as_deref()),
        ];
        let given =
            columns.iter().filter(|(_, value)| value.is_some()).map(|(column, _)| *column).collect_vec();
        let leading = match given[..] {
            ["blueprint", "version", ..] => Some("version"),
            [first @ ("label" | "phase" | "blueprint" | "environment"), ..] => Some(first),
            _ => None,
        };

        if labels.is_empty() {
            sql.push("instances i");
        } else {
            sql.push("instance_labels JOIN instances i USING (project, environment, name)");
        }
        sql.push(joins).push(" WHERE deleted_at IS NULL");
        for (column, value) in columns {
            if leading == Some(column) {
                sql.push(format_args!(" AND {column} <> '' AND {column} = ANY(ARRAY["))
                    .push_bind(value)
                    .push("])");
            } else {
                push_equals(sql, column, value);
            }
        }
        if let Some(drifted) = self.drifted {
            sql.push(if drifted { " AND " } else { " AND NOT " });
            sql.push("EXISTS (SELECT FROM instance_drift WHERE instance = i.id)");
        }
        if labels.len() > 1 {
            sql.push(" AND ARRAY(SELECT label_terms(labels)) @> ").push_bind(&labels[1..]);
        }
        leading
    }
}
