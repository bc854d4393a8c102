-- Grain: one row per load whose councils have no score for want of a rubric.
-- It holds the policy lines that would weigh their dimensions alike.
{% set opening, closing = ('array_join(array_sort(collect_set(', ')), ') if target.type == 'spark'
    else ('array_to_string(list_sort(list_distinct(list(', '))), ') %}

with others as (
    select record_no, dimension from {{ ref('stg_other_scores') }}
    where not {{ is_off_scale('score') }}
),

named as (
    select dimension from {{ ref('stg_rubric_weights') }}
),

unscored as (
    select record_no, load_id, category from {{ ref('int_councils') }}
    where
        record_no in (
            select others.record_no from others
            where others.dimension not in (select named.dimension from named)
        )
        and record_no not in (
            select marks.record_no from {{ ref('int_marks') }} as marks
            where
                marks.record_no in (select others.record_no from others)
                and (marks.basis != 'partial' or marks.is_spoiled)
        )
),

dimensions as (
    select unscored.load_id, others.dimension
    from unscored
    inner join others on unscored.record_no = others.record_no
    {% for name in rubric_dimensions() %}
        union distinct
        select unscored.load_id, '{{ name }}' as dimension
        from unscored
        inner join {{ ref('stg_marks') }} as marks on unscored.record_no = marks.record_no
        where marks.{{ name }} is not null
    {% endfor %}
),

-- Shares of 10,000, so that the weights as written sum to 1.
weighed as (
    select
        load_id,
        dimension,
        dimension not in (select named.dimension from named) as is_unnamed,
        count(*) over (partition by load_id) as size,
        row_number() over (partition by load_id order by dimension) as place
    from dimensions
),

lines as (
    select
        load_id,
        case when is_unnamed then dimension end as unnamed,
        'own,' || {{ csv_cell('dimension') }} || ','
        || cast(cast(floor((10000 + size - place) / size) / 10000 as decimal(5, 4)) as string)
            as line
    from weighed
),

weights as (
    select
        load_id,
        {{ opening }}unnamed{{ closing }}', ') as unnamed,
        {{ opening }}line{{ closing }}' ; ') as weight_lines
    from lines
    group by load_id
),

categories as (
    select
        load_id,
        min(record_no) as record_no,
        count(*) as council_count,
        {{ opening }}{{ csv_cell('category') }} || ',own'{{ closing }}' ; ') as category_lines
    from unscored
    group by load_id
)

select
    categories.record_no,
    categories.council_count,
    weights.unnamed,
    weights.weight_lines,
    categories.category_lines
from categories
inner join weights on categories.load_id = weights.load_id
