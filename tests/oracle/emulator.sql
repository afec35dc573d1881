-- What the shim adds to seerdb's own objects in PostgreSQL.
set search_path to sys, oracle, pg_catalog;

-- On Oracle a function that has no characters left to return returns null.
create function shim_text(text) returns text language sql immutable
return nullif($1, '');

create function shim_replace(text, text, text default null) returns text language sql immutable
return nullif(pg_catalog.replace($1, coalesce($2, ''), coalesce($3, '')), '');

create function shim_regexp_replace(text, text, text = null, numeric = 1, numeric = 0, text = 'c') returns text
language sql immutable
return nullif(pg_catalog.regexp_replace($1, $2, coalesce($3, ''), $4::int, $5::int, 'p' || $6), '');

-- orafce 4.1 reports no match when the pattern's first group is optional and unused.
create function shim_regexp_like(text, text, text = 'c') returns boolean language sql immutable
return pg_catalog.regexp_like($1, $2, 'p' || $3);

-- Oracle's numbers end below 1e126.
create function shim_number_or_null(text) returns numeric language sql immutable
return case when $1 ~* '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]{1,3})? *$' then
    case when abs($1::numeric) < 1e126 then $1::numeric end
end;

create function shim_nlssort(text, text) returns bytea language plpgsql immutable as $$
begin
    assert upper($2) ~ '^NLS_SORT *= *BINARY$', 'The emulator sorts only by NLS_SORT=BINARY.';
    return convert_to($1, 'UTF8');
end $$;

-- A row that is deleted as its transaction commits is never seen by another: ON COMMIT DELETE ROWS.
create function shim_delete_row() returns trigger language plpgsql as $$
begin
    execute format('delete from %s where ctid = $1', tg_relid::regclass) using new.ctid;
    return null;
end $$;

-- Dictionary columns that dbt-oracle reads and seerdb lacks.
create procedure shim_add_columns(view_name text, columns text) language plpgsql as $$
begin
    execute format(
        'create or replace view %s as select v.*, %s from (%s) v',
        view_name, columns, rtrim(pg_get_viewdef(view_name::regclass), ';')
    );
end $$;

call shim_add_columns('all_tables', $$
    null::text as iot_type,
    case
        when duration is not null or exists (
            select from pg_trigger
            where tgname = 'on_commit_delete_rows' and tgrelid = to_regclass(owner || '.' || table_name)
        ) then 'Y'
        else 'N'
    end as temporary
$$);
call shim_add_columns('all_tab_columns', regexp_replace($$
    default_length, num_distinct, low_value, high_value, density, num_nulls, num_buckets, last_analyzed, sample_size,
    character_set_name, global_stats, user_stats, avg_col_len, v80_fmt_image, data_upgraded, histogram
$$, '(\w+)', 'null::text as \1', 'g'));

-- seerdb gives the start value as last_number for ever.
create or replace view all_sequences as
select
    upper(schemaname) collate "C" as sequence_owner, ora_name(sequencename) collate "C" as sequence_name,
    min_value::numeric, max_value::numeric, increment_by::numeric,
    case when cycle then 'Y' else 'N' end as cycle_flag, 'N'::text as order_flag, cache_size::numeric,
    coalesce(last_value + increment_by, start_value)::numeric as last_number
from pg_sequences
where schemaname not in ('sys', 'oracle');

create view user_users as select 'USERS'::text as default_tablespace;
create view user_ts_quotas as select 'USERS'::text as tablespace_name, 0::numeric as bytes, -1::numeric as max_bytes;

-- The least that the project asks for. The emulator reports these but enforces none.
create or replace view session_privs as
select unnest(array['CREATE SESSION', 'CREATE TABLE', 'CREATE VIEW', 'CREATE SEQUENCE'])::varchar(40) as privilege;
