{#
    A temporary table's rows are private, but its definition is the schema's, and can't be dropped while in use. So each
    load makes its own, named for the day, the command and the model.
#}
{% macro oracle__work_prefix() %}
    {{ return('ingest_work_' ~ run_started_at.strftime('%y%m%d') ~ '_' ~ local_md5(invocation_id ~ model.unique_id)[:8] ~ '_') }}
{% endmacro %}


{% macro oracle__open_work(steps) %}
    {#- DDL would commit what a pre-hook wrote. -#}
    {% do run_sql('rollback' if is_dry_run() else 'commit') %}
    {% do settle_session() %}
    {% do drop_abandoned_work() %}
    {% for name, sql in steps %}
        {% do run_sql('create global temporary table ' ~ work(name) ~ ' on commit delete rows as select * from ('
            ~ sql ~ ') shape where 1 = 0') %}
    {% endfor %}
{% endmacro %}


{% macro oracle__fill_work_table(table, sql) %}
    {% do run_sql('delete from ' ~ table) %}
    {% do run_sql('insert into ' ~ table ~ ' ' ~ sql) %}
{% endmacro %}


{% macro oracle__close_work(steps) %}
    {% for name, sql in steps %}{% do attempt_ddl('drop table ' ~ work(name)) %}{% endfor %}
{% endmacro %}


{# A load that failed or was killed leaves its empty tables. Those of yesterday may belong to one that still runs. #}
{% macro drop_abandoned_work() %}
    {% set yesterday = (run_started_at - modules.datetime.timedelta(days=1)).strftime('%y%m%d') %}
    {% set sql %}
        select table_name from user_tables
        where {{ matches('table_name', '^INGEST_WORK_[0-9]{6}_[0-9ABCDEF]{8}_') }} and substr(table_name, 13, 6) < '{{ yesterday }}'
    {% endset %}
    {% for row in run_query(sql) %}{% do attempt_ddl('drop table ' ~ row[0]) %}{% endfor %}
{% endmacro %}
