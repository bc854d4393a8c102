{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per run, model and variant as its cases and scores name them, with its system.
with records as (
    {% for staged in [ref('stg_cases'), ref('stg_scores')] %}
        select
            run_id, model_id, variant, record_no, attempt, recorded_at, is_human, is_from_tool,
            is_finished
        from {{ staged }}
        where {{ in_batch() }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- People label a run after it has ended, so their times and attempts are not its own.
names as (
    select
        run_id,
        model_id,
        variant,
        min(record_no) as first_record_no,
        min(case when is_from_tool then record_no end) as load_order,
        max(recorded_at) as recorded_at,
        max(case when not is_human then recorded_at end) as graded_at,
        min(case when not is_human then attempt end) as first_attempt,
        max(case when not is_human then attempt end) as last_attempt,
        bool_and(is_finished) as is_finished
    from records
    group by run_id, model_id, variant
),

wanted as (
    select
        names.*,
        coalesce(aliases.model, names.model_id) as wanted_model,
        coalesce(variants.suffix, '') as suffix,
        variants.settings
    from names
    left join {{ ref('stg_model_aliases') }} as aliases on names.model_id = aliases.alias
    left join {{ ref('stg_variants') }} as variants
        on {{ same('names', 'variants', ['model_id', 'variant']) }}
),

-- An alias is not applied where it would merge two of a named run's models. People's labels may
-- use either name.
{% set graded = 'case when first_attempt is not null then model_id end' %}
resolved as (
    select
        *,
        case
            when
                run_id != '(none)'
                and min({{ graded }}) over rivals < max({{ graded }}) over rivals
                then model_id
            else wanted_model
        end as base_model
    from wanted
    window rivals as (partition by run_id, wanted_model)
)

{% set system = 'partition by run_id, base_model || suffix' %}
select
    run_id,
    model_id,
    variant,
    wanted_model,
    base_model,
    base_model || suffix as model,
    settings,
    first_record_no,
    -- Variants that share a name are further attempts, numbered on from those of the one before.
    coalesce(
        min(first_attempt) over ({{ system }}) - last_attempt - 1
        + sum(cast(last_attempt as bigint) - first_attempt + 1)
            over ({{ system }} order by model_id, variant),
        0
    ) as attempt_offset,
    case
        when count(first_attempt) over ({{ system }}) > 0 then max(graded_at) over ({{ system }})
        else max(recorded_at) over ({{ system }})
    end as run_at,
    min(load_order) over ({{ system }}) as load_order,
    bool_and(is_finished) over ({{ system }}) as is_finished
from resolved
