{# Makes a session read SQL as the macros mean it. Call it before the transaction's first change. #}
{% macro settle_session() %}{% for sql in adapter.dispatch('session_statements')() %}{% do run_sql(sql) %}{% endfor %}{% endmacro %}

{% macro default__session_statements() %}{{ return([]) }}{% endmacro %}

{#
    A logon trigger may have made comparisons blind to case, or chosen another calendar. Autonomous Database turns
    parallel DML on, and a table changed in parallel can't be read before the commit (ORA-12838).
#}
{% macro oracle__session_statements() %}
    {{ return([
        "alter session set nls_comp = binary nls_sort = binary nls_calendar = gregorian nls_numeric_characters = '.,'",
        'alter session disable parallel dml',
    ]) }}
{% endmacro %}


{# DDL that a load can do without. On Oracle a missing quota, a lock or an equal index (ORA-01408) may refuse it. #}
{% macro attempt_ddl(sql) %}{% do run_sql(adapter.dispatch('attempt_ddl')(sql)) %}{% endmacro %}

{% macro default__attempt_ddl(sql) %}{{ sql }}{% endmacro %}

{% macro oracle__attempt_ddl(sql) -%}
    begin execute immediate {{ literal(sql) }}; exception when others then null; end;
{%- endmacro %}


{% macro begin_transaction() %}{% do adapter.dispatch('begin_transaction')() %}{% endmacro %}

{% macro default__begin_transaction() %}{% endmacro %}

{# dbt-postgres leaves BEGIN to its driver, which doesn't send another once dbt has sent a COMMIT on that connection. #}
{% macro postgres__begin_transaction() %}{% do run_sql('begin') %}{% endmacro %}
