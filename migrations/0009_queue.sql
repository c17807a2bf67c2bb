-- `jobs` is the queue. A worker counts this up while it runs a job, as its sign of life.
ALTER TABLE jobs ADD heartbeats bigint NOT NULL DEFAULT 0;

-- Every worker is stopped for an upgrade.
UPDATE jobs SET status = 'queued', stage = NULL WHERE status = 'running';

-- Format 1 listed unfinished jobs a second time, in this schema. It stays if another program may be using it.
DO $$
BEGIN
    IF EXISTS (SELECT FROM pg_namespace WHERE nspname = 'graphile_worker' AND pg_has_role(nspowner, 'USAGE')) THEN
        IF (SELECT array_agg(identifier) FROM graphile_worker._private_tasks) = '{run_job}' THEN
            DROP SCHEMA graphile_worker CASCADE;
        END IF;
    END IF;
EXCEPTION WHEN undefined_table THEN
    NULL;
END $$;
