models:
  - name: int_judge_grades
    description: >-
      One row per judge record. The judge method: composite, deduction, bonus and grade.
    data_tests:
      - grain: {arguments: {key: [record_no]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: composite_score, description: "The weighted sum of the seven dimensions, from 1 to 10, rounded half up to two places."}
      - {name: deduction, description: "The points of the red flags that count, after the cap on their total."}
      - {name: bonus, description: "The points of the bonuses that count, after the cap on their total."}
      - {name: final_score, description: "The composite less the deduction, at least 1, plus the bonus, at most 10; rounded half up to two places."}
      - {name: grade, description: "The letter grade of the final score, from `A+` to `F` by default."}
      - {name: grade_label, description: "The grade in words, such as `Excellent`."}
      - {name: red_flag_count, description: "The number of red flags that count, uncapped."}
      - {name: bonus_count, description: "The number of bonuses that count, uncapped."}
