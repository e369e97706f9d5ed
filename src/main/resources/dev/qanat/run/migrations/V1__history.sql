-- For SQLite and PostgreSQL alike. Lists and rows are JSON text, which can hold any character.
CREATE TABLE qanat_runs (
    id ${serial},
    dataflow text NOT NULL,
    status text NOT NULL,
    started_millis bigint NOT NULL,
    seconds double precision,
    error text,
    tables text NOT NULL
);
CREATE INDEX qanat_runs_by_dataflow ON qanat_runs (dataflow, id);

CREATE TABLE qanat_activities (
    run_id bigint NOT NULL REFERENCES qanat_runs ON DELETE CASCADE,
    ordinal integer NOT NULL,
    name text NOT NULL,
    row_count bigint,
    seconds double precision NOT NULL,
    PRIMARY KEY (run_id, ordinal)
);

-- Bad rows that share an origin, and so their columns.
CREATE TABLE qanat_reject_sets (
    run_id bigint NOT NULL REFERENCES qanat_runs ON DELETE CASCADE,
    ordinal integer NOT NULL,
    query_name text NOT NULL,
    table_name text NOT NULL,
    reloadable integer NOT NULL,
    column_names text NOT NULL,
    PRIMARY KEY (run_id, ordinal)
);

-- detail is [place, column, value, reason, cells].
CREATE TABLE qanat_rejects (
    run_id bigint NOT NULL REFERENCES qanat_runs ON DELETE CASCADE,
    set_ordinal integer NOT NULL,
    ordinal bigint NOT NULL,
    detail text NOT NULL,
    PRIMARY KEY (run_id, set_ordinal, ordinal)
);

-- The columns that a dataflow last loaded into each of its tables.
CREATE TABLE qanat_loaded_columns (
    dataflow text NOT NULL,
    target text NOT NULL,
    column_names text NOT NULL,
    PRIMARY KEY (dataflow, target)
);
