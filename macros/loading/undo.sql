{# Takes back the deliveries that a person has asked to undo, latest first. #}
{% macro undo_requested(load) %}
    {% set asked = run_query(
        'select delivery_id from ' ~ load.deliveries ~ ' d where ' ~ load.is_ours
        ~ " and request = 'undo' and state in ('staged', 'held', 'loaded') order by delivery_id desc"
    ) %}
    {% for delivery in asked.columns[0].values() | map('int') %}
        {% if load.is_ledgered %}{% do take_back_facts(load, delivery) %}{% endif %}
        {% do mark_undone(load, delivery) %}
    {% endfor %}
{% endmacro %}


{# Closes the delivery's rejects, and reopens the deliveries and rejects that it had closed. #}
{% macro mark_undone(load, delivery) %}
    {% call statement() %}
        update {{ load.rejects }}
        set closed_by = case when delivery_id = {{ delivery }} then {{ delivery }} end
        where closed_by = {{ delivery }} or (delivery_id = {{ delivery }} and closed_by is null)
    {% endcall %}
    {% call statement() %}
        update {{ load.deliveries }} d
        set
            state = case when delivery_id = {{ delivery }} then 'undone' when hold_reason is null then 'loaded' else 'held' end,
            successor_id = null,
            {{ stamp_change() }}
        where delivery_id = {{ delivery }} or successor_id = {{ delivery }}
    {% endcall %}
{% endmacro %}
