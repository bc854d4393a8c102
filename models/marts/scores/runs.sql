-- Grain: one row per run and model.
with runs as (
    select
        run_id,
        model,
        min(base_model) as base_model,
        max(settings) as settings,
        max(run_at) as recorded_at,
        min(load_order) as load_order,
        bool_and(is_finished) as is_finished
    from {{ ref('int_run_models') }}
    group by run_id, model
)

select *, cast(dense_rank() over (order by {{ latest_first('recorded_at') }}) as bigint) as age_rank
from runs
