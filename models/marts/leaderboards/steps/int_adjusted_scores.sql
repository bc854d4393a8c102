{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category and model: its mean score with reviewers evened out.
with blocks as (
    select * from {{ ref('int_scorer_block_totals') }}
),

residuals as (
    select reviewer, {{ unfixed('sum(residual_total)') }} as total
    from blocks
    group by reviewer
),

links as (
    select reviewer_a, reviewer_b, {{ unfixed('sum(weight)', 48) }} as weight
    from {{ ref('int_reviewer_links') }}
    group by reviewer_a, reviewer_b
),

residual_list as (
    select {{ collect({'reviewer': 'reviewer', 'total': 'total'}) }} as residuals from residuals
),

link_list as (
    select
        {{ collect({'reviewer_a': 'reviewer_a', 'reviewer_b': 'reviewer_b', 'weight': 'weight'}) }}
            as links
    from links
),

-- Harshness belongs to the reviewer, so it is fitted once, on everything up to `as_of`.
offsets as (
    select {{ each_of('reviewer_offsets(residual_list.residuals, link_list.links)') }} as fit
    from residual_list
    cross join link_list
),

totals as (
    select
        slices.time_window,
        {{ slice_category('blocks.category') }} as category,
        blocks.model,
        blocks.reviewer,
        sum(blocks.score_count) as score_count,
        sum(blocks.score_total) as score_total,
        sum(blocks.score_squares) as score_squares,
        {{ unfixed('sum(blocks.weight)') }} as weight,
        {{ unfixed('sum(blocks.weighted_total)') }} as weighted_total
    from blocks
    inner join {{ ref('int_slices') }} as slices on blocks.band <= slices.band
    group by 1, 2, 3, 4
),

reviewer_totals as (
    select time_window, category, reviewer, {{ summed_moments('score') }}
    from totals
    group by time_window, category, reviewer
),

reviewers as (
    select
        time_window,
        category,
        reviewer,
        score_total / score_count as mean_score,
        {{ sample_variance('score') }} as variance
    from reviewer_totals
),

-- A reviewer whose scores never vary has no deviation to divide by, and is left out of `z_score`.
terms as (
    select
        totals.time_window,
        totals.category,
        totals.model,
        totals.weighted_total - totals.weight * coalesce(offsets.fit.score_offset, 0) as calibrated,
        case when reviewers.variance > 1e-11 then totals.weight end as standard_weight,
        case
            when reviewers.variance > 1e-11
                then
                    (totals.weighted_total - totals.weight * reviewers.mean_score)
                    / sqrt(reviewers.variance)
        end as standardised
    from totals
    inner join reviewers
        on {{ same('totals', 'reviewers', ['time_window', 'category', 'reviewer']) }}
    left join offsets on totals.reviewer = offsets.fit.reviewer
),

-- As shares of the model's whole weight, the terms are small enough to add exactly.
shares as (
    select
        terms.time_window,
        terms.category,
        terms.model,
        terms.calibrated / models.score_count as calibrated,
        terms.standardised / models.score_count as standardised,
        terms.standard_weight / models.score_count as standard_weight
    from terms
    inner join {{ ref('int_council_totals') }} as models
        on {{ same('terms', 'models', ['time_window', 'category', 'model']) }}
)

select
    time_window,
    category,
    model,
    {{ ratio(exact_sum('standardised', 48), exact_sum('standard_weight')) }} as z_score,
    {{ exact_sum('calibrated') }} as calibrated_score
from shares
group by time_window, category, model
