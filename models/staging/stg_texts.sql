-- Grain: one row per current record that has a text or tokens. `publish_text` may hide the texts.
select
    texts.record_no,
    {% for name in ['description', 'input', 'output', 'expected', 'reason'] %}
        case when settings.publish_text then texts.{{ name }} end as {{ name }},
    {% endfor %}
    texts.input_tokens,
    texts.output_tokens
from {{ source('raw', 'texts') }} as texts
cross join {{ ref('stg_settings') }} as settings
where {{ is_current('texts', source('raw', 'retired')) }}
