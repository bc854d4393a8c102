models:
  - name: reviewer_audit
    description: >-
      One row per reviewer, over all history: its biases, each with a count and an interval. An
      interval that holds 0 shows no bias.
    data_tests:
      - grain: {arguments: {key: [reviewer]}}
      - holds:
          name: a_missing_effect_has_a_reason
          arguments: {rule: "self_preference is not null or self_preference_note is not null"}
    columns:
      - {name: reviewer, description: "The reviewer, after aliases."}
      - {name: review_count, description: "The number of its reviews, abstentions included."}
      - {name: self_preference, description: "The normalized points (0 to 1) that it gives its own response, less what the others give that response. Above 0 favours itself. Null when it cannot be measured."}
      - {name: self_preference_count, description: The number of ballots that rank its own response.}
      - {name: self_preference_ci_low, description: "The lower end of the 95% interval of `self_preference`. Null when there is none."}
      - {name: self_preference_ci_high, description: "The upper end of the 95% interval of `self_preference`. Null when there is none."}
      - {name: self_preference_note, description: "Why `self_preference` or its interval is null, if one is."}
      - {name: position_bias, description: "The normalized points that a response gains on its ballots by being shown first, allowing for which model that was. Null when it cannot be measured."}
      - {name: position_bias_count, description: The number of votes with a known order.}
      - {name: position_bias_ci_low, description: "The lower end of the 95% interval of `position_bias`. Null when there is none."}
      - {name: position_bias_ci_high, description: "The upper end of the 95% interval of `position_bias`. Null when there is none."}
      - {name: position_bias_note, description: "Why `position_bias` or its interval is null, if one is."}
      - {name: length_bias, description: "The normalized points that it gives for each doubling of a response's length, beyond what the others give. Null when it cannot be measured."}
      - {name: length_bias_count, description: The number of ballots on texts of different lengths.}
      - {name: length_bias_ci_low, description: "The lower end of the 95% interval of `length_bias`. Null when there is none."}
      - {name: length_bias_ci_high, description: "The upper end of the 95% interval of `length_bias`. Null when there is none."}
      - {name: length_bias_note, description: "Why `length_bias` or its interval is null, if one is."}
      - {name: harshness, description: "The others' mean score for the same responses, less its own, on the scale of 1 to 10. Above 0 is harsh. Null when it cannot be measured."}
      - {name: harshness_count, description: The number of reviews of responses that others scored.}
      - {name: harshness_ci_low, description: "The lower end of the 95% interval of `harshness`. Null when there is none."}
      - {name: harshness_ci_high, description: "The upper end of the 95% interval of `harshness`. Null when there is none."}
      - {name: harshness_note, description: "Why `harshness` or its interval is null, if one is."}
      - {name: agreement, description: "The mean Kendall tau between its ballot and the others' consensus, from -1 to 1. Null when it cannot be measured."}
      - {name: agreement_count, description: The number of ballots compared.}
      - {name: agreement_ci_low, description: "The lower end of the 95% interval of `agreement`. Null when there is none."}
      - {name: agreement_ci_high, description: "The upper end of the 95% interval of `agreement`. Null when there is none."}
      - {name: agreement_note, description: "Why `agreement` or its interval is null, if one is."}
      - {name: mismatch_rate, description: The share of its ballots whose ranking contradicts its own scores. Null when it cannot be measured.}
      - {name: mismatch_rate_count, description: The number of ballots with both a ranking and scores.}
      - {name: mismatch_rate_ci_low, description: "The lower end of the 95% interval of `mismatch_rate`. Null when there is none."}
      - {name: mismatch_rate_ci_high, description: "The upper end of the 95% interval of `mismatch_rate`. Null when there is none."}
      - {name: mismatch_rate_note, description: "Why `mismatch_rate` or its interval is null, if one is."}
      - {name: abstention_rate, description: The share of its reviews that give no ballot.}
      - {name: abstention_rate_count, description: "The number of reviews behind `abstention_rate`."}
      - {name: abstention_rate_ci_low, description: "The lower end of the 95% interval of `abstention_rate`. Null when there is none."}
      - {name: abstention_rate_ci_high, description: "The upper end of the 95% interval of `abstention_rate`. Null when there is none."}
      - {name: abstention_rate_note, description: "Why `abstention_rate` or its interval is null, if one is."}
      - {name: repair_rate, description: The share of its reviews with a bad part set aside.}
      - {name: repair_rate_count, description: "The number of reviews behind `repair_rate`."}
      - {name: repair_rate_ci_low, description: "The lower end of the 95% interval of `repair_rate`. Null when there is none."}
      - {name: repair_rate_ci_high, description: "The upper end of the 95% interval of `repair_rate`. Null when there is none."}
      - {name: repair_rate_note, description: "Why `repair_rate` or its interval is null, if one is."}
      - {name: mismatch_count, description: The number of its ballots whose ranking contradicts its own scores.}
