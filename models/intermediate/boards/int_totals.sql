-- Grain: one row per board, time window, category and model, with the sums of each stratum.
-- `(all)` pools a board's items in one stratum, but a mean of suites has one for each.
{{ board_totals(ref('int_counted_items'), ref('stg_time_windows')) }}
