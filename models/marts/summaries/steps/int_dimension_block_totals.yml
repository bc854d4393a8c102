version: 2

models:
  - name: int_dimension_block_totals
    description: >
      One row per block of records, band, category, model and dimension, over the scores that
      enter the rubric leaderboard.
    data_tests:
      - holds:
          arguments: {rule: "score_count > 0"}
    columns:
      - name: block_no
        description: The block of records.
      - name: band
        description: The shortest time window that holds the events.
      - name: category
        description: The events' category.
      - name: model
        description: The model, after aliases.
      - name: dimension
        description: The dimension, or null for the final scores.
      - name: score_count
        description: How many scores there are.
      - name: score_total
        description: Their exact sum.
      - name: hit_count
        description: Of the final scores, those that a ceiling held down. Null for a dimension.
