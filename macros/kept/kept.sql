{#
    Writes a model's rows to a table that is kept: made from its YAML when absent, and never dropped, rebuilt or
    altered. Rows are matched on `unique_key`, or else the primary key, and `meta.write` says what happens:

      insert   adds the rows that are absent
      update   changes the rows that are present
      upsert   does both
      delete   deletes the rows that are present or, with `meta.mark`, gives them those values instead

    dbt's own incremental materialization is not used because it widens columns, which drops their foreign keys, and
    rebuilds the table on --full-refresh.
#}
{% materialization kept, default %}
    {% set load = describe_own_load() %}
    {% set keys = config.get('unique_key') or load.primary_key %}
    {% do load.update(write=load.meta.get('write', 'upsert'), match_on=([keys] if keys is string else keys) | map('lower') | list) %}
    {% if load.write not in ['insert', 'update', 'upsert', 'delete'] or not load.columns or not load.match_on %}
        {% do exceptions.raise_compiler_error(
            model.name ~ ' is kept, so its YAML needs a data_type for each column, a primary_key or unique_key, '
            ~ 'and a meta.write of insert, update, upsert or delete.'
        ) %}
    {% endif %}

    {% do run_hooks(pre_hooks) %}
    {% if not (has_pending_work(load) if load.sources else one_value('select count(*) from (' ~ compiled_code ~ '\n) m')) %}
        {% do finish_load(load, [], 'NOTHING NEW') %}
        {{ return({'relations': [load.table]}) }}
    {% endif %}

    {% set checked = checked_sql(load, compiled_code) %}
    {% do load.update(written=load.fields | select('in', load.selected) | list) %}
    {% set steps = [('checked', checked)] + kept_steps(load) %}
    {% do open_work(steps) %}
    {% do lock_loads() %}
    {% if load.sources %}{% do undo_requested(load) %}{% endif %}
    {% do fill_work(steps) %}
    {% do require_every_row(load) if load.sources else require_one_row_per_key(load) %}

    {% set changed = write_kept_rows(load) %}
    {% if load.sources %}
        {% do record_problems(load, [key_problems(load)]) %}
        {% do close_mended_rejects(load) %}
        {% do record_counts(load) %}
        {% do close_overtaken(load) %}
    {% endif %}
    {% do finish_load(load, steps, load.write | upper ~ ' ' ~ changed) %}
    {{ return({'relations': [load.table]}) }}
{% endmaterialization %}


{# Rows that come from no file have no sender to go back to, so a fault in them is a fault in the model. #}
{% macro require_one_row_per_key(load) %}
    {% if one_value('select count(*) from ' ~ work('conflicts')) or one_value('select count(*) from ' ~ work('checked') ~ ' c where not (' ~ load.is_sound ~ ')') %}
        {% do exceptions.raise_compiler_error(
            model.name ~ ' selects rows with problems, or different rows with the same ' ~ load.match_on | join(', ')
            ~ ', so nothing was written. Select one sound row for each key.'
        ) %}
    {% endif %}
{% endmacro %}
