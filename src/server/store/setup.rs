//! What a start checks and changes in the database. Each refusal names what is missing, and how to supply it.

use anyhow::{Context, bail, ensure};
use regex::Regex;
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::{FromRow, PgConnection, Row};

static MIGRATOR: Migrator = sqlx::migrate!();

const OLDEST_POSTGRES: i32 = 13;
const INSUFFICIENT_PRIVILEGE: &str = "42501";
/// No schema of the search path may be used.
const INVALID_SCHEMA_NAME: &str = "3F000";

/// A pooler in transaction mode gives one client several sessions, and several clients one. Prepared statements would
/// clash there, so this prepares none.
pub async fn check_sessions(first: &mut PgConnection, second: &mut PgConnection) -> anyhow::Result<()> {
    let session = async |connection: &mut PgConnection| {
        sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(connection).await?.try_get::<i32, _>(0)
    };
    let of_first = [session(first).await?, session(first).await?];
    let of_second = [session(second).await?, session(second).await?];
    ensure!(
        of_first[0] == of_first[1] && of_second[0] == of_second[1] && of_first != of_second,
        "DATABASE_URL leads to a pooler in transaction mode, and layterm needs sessions of its own. Set PgBouncer's \
         `pool_mode = session` for this database, or use its direct address"
    );
    Ok(())
}

#[derive(FromRow)]
struct Server {
    major_version: i32,
    encoding: String,
    is_read_only: bool,
}

pub async fn check_server(connection: &mut PgConnection) -> anyhow::Result<()> {
    let query = "SELECT current_setting('server_version_num')::int / 10000 AS major_version,
        current_setting('server_encoding') AS encoding, current_setting('transaction_read_only')::bool AS is_read_only";
    let Server { major_version, encoding, is_read_only } = sqlx::query_as(query).fetch_one(connection).await?;
    ensure!(
        major_version >= OLDEST_POSTGRES,
        "this is Postgres {major_version}, and layterm needs {OLDEST_POSTGRES} or newer"
    );
    // SQL_ASCII keeps whatever bytes it is given.
    ensure!(
        ["UTF8", "SQL_ASCII"].contains(&&*encoding),
        "the database's encoding is {encoding}, which cannot hold all that people write. Use one made with \
         `CREATE DATABASE layterm TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'`"
    );
    ensure!(!is_read_only, "the database is read-only; give DATABASE_URL the primary's address, not a replica's");
    Ok(())
}

/// The tables, views and sequences that the migrations make. The schema may hold other programs' too.
fn relations() -> Vec<String> {
    let creation = Regex::new(r"(?:CREATE (?:TABLE|VIEW|SEQUENCE)|RENAME TO) (\w+)").expect("the pattern is valid");
    let created = MIGRATOR.iter().flat_map(|migration| creation.captures_iter(migration.sql.as_str()));
    created.map(|found| found[1].to_owned()).chain(["_sqlx_migrations".to_owned()]).collect()
}

/// A role that does not own the tables must have been granted their use.
pub async fn check_privileges(connection: &mut PgConnection) -> anyhow::Result<()> {
    let query = "SELECT format('GRANT %s ON %s TO %I;', privileges, string_agg(name, ', ' ORDER BY name), current_user)
        FROM (
            SELECT name, string_agg(privilege, ', ' ORDER BY privilege) AS privileges
            FROM unnest($1::text[]) AS name JOIN pg_class ON oid = to_regclass(name),
                unnest(CASE
                    WHEN relkind = 'S' THEN '{USAGE}'
                    WHEN relkind = 'v' OR name = '_sqlx_migrations' THEN '{SELECT}'
                    ELSE '{SELECT, INSERT, UPDATE, DELETE}'::text[] END) AS privilege
            WHERE NOT CASE relkind
                WHEN 'S' THEN has_sequence_privilege(oid, privilege) ELSE has_table_privilege(oid, privilege) END
            GROUP BY name) AS missing
        GROUP BY privileges ORDER BY privileges";
    let grants: Vec<String> = sqlx::query_scalar(query).bind(relations()).fetch_all(connection).await?;
    ensure!(
        grants.is_empty(),
        "the database's role lacks privileges. As the tables' owner, run:\n{}",
        grants.join("\n")
    );
    Ok(())
}

async fn is_up_to_date(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let has_table = sqlx::query_scalar("SELECT to_regclass('_sqlx_migrations') IS NOT NULL");
    let has_table: bool = has_table.fetch_one(&mut *connection).await?;
    if !has_table {
        return Ok(false);
    }
    let applied = sqlx::query_scalar("SELECT checksum FROM _sqlx_migrations WHERE success ORDER BY version");
    let applied: Vec<Vec<u8>> = applied.fetch_all(connection).await?;
    Ok(applied.iter().map(Vec::as_slice).eq(MIGRATOR.iter().map(|migration| &*migration.checksum)))
}

/// Only a start that has something to migrate needs the right to make and alter tables.
pub async fn migrate(connection: &mut PgConnection) -> anyhow::Result<()> {
    if is_up_to_date(connection).await? {
        return Ok(());
    }
    let names = sqlx::query_as("SELECT quote_ident(current_user), quote_ident(coalesce(current_schema, 'public'))");
    let (role, schema): (String, String) = names.fetch_one(&mut *connection).await?;
    let Err(error) = MIGRATOR.run(connection).await else { return Ok(()) };
    if let MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) = &error
        && let Some(cause) = cause.as_database_error()
        && matches!(cause.code().as_deref(), Some(INSUFFICIENT_PRIVILEGE | INVALID_SCHEMA_NAME))
    {
        bail!(
            "the role {role} may not migrate the database: {}. It needs `GRANT USAGE, CREATE ON SCHEMA {schema} TO {role}`, \
             and must own any tables that layterm has made there. Or start once as their owner",
            cause.message()
        );
    }
    Err(error).context("cannot migrate the database")
}
