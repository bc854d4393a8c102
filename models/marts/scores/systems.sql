-- Grain: one row per system: a model, with the settings that tell it from its other variants.
with seen as (
    select
        responses.model,
        responses.base_model,
        responses.settings,
        councils.recorded_at,
        null as load_order
    from {{ ref('int_responses') }} as responses
    inner join {{ ref('int_councils') }} as councils on responses.record_no = councils.record_no

    union all

    select model, base_model, settings, recorded_at, null as load_order
    from {{ ref('int_judgements') }}

    union all

    select model, base_model, settings, run_at as recorded_at, load_order
    from {{ ref('int_run_models') }}
),

variants as (
    select
        model,
        base_model,
        settings,
        max(recorded_at) as recorded_at,
        max(load_order) as load_order
    from seen
    group by model, base_model, settings
),

{% set newest_first = 'order by recorded_at desc nulls last, load_order desc nulls last' %}
systems as (
    select * from variants
    qualify
        row_number() over (
            partition by model {{ newest_first }}, settings desc nulls last, base_model asc
        ) = 1
)

select
    model,
    base_model,
    coalesce(settings, '{}') as settings,
    recorded_at as last_recorded_at,
    row_number() over (partition by base_model {{ newest_first }}, model desc) = 1 as is_latest
from systems
