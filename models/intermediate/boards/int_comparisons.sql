{{ config(materialized='view') }}
-- Grain: one row per board, time window, category and pair of models, with model_a < model_b.
select
    a.board,
    a.time_window,
    a.category,
    a.model as model_a,
    b.model as model_b,
    tests.shared_count,
    tests.difference,
    tests.std_error,
    tests.ci_low,
    tests.ci_high,
    tests.p_value,
    tests.p_adjusted,
    case tests.winner when 1 then 'a_better' when -1 then 'b_better' else 'undecided' end
        as verdict,
    case when tests.is_paired then 'paired' else 'unpaired' end as method,
    tests.note,
    tests.comparison_group
from {{ ref('int_pair_tests') }} as tests
inner join {{ ref('int_standings') }} as a on tests.standing_a = a.standing_no
inner join {{ ref('int_standings') }} as b
    on
        tests.standing_b = b.standing_no
        and {{ same('a', 'b', ['board', 'time_window', 'category']) }}
