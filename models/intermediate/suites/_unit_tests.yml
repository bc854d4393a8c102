unit_tests:
  - name: only_a_pass_is_accurate_and_a_records_own_credit_comes_first
    model: int_attempts
    given:
      - input: ref('stg_cases')
        format: csv
        rows: |
          run_id,model_id,variant,is_human,case_id,classification,credit
          r,m,v,false,a,pass,
          r,m,v,false,b,error,
          r,m,v,false,c,refusal,
          r,m,v,false,d,refusal,0.25
          r,m,v,true,e,pass,
      - {input: ref('int_run_models'), rows: [{run_id: r, model_id: m, variant: v, model: m}]}
      - {input: ref('stg_verdict_words'), rows: [{word: pass, value: 1}]}
      - input: ref('stg_failure_credits')
        rows: [{classification: refusal, credit: 0.5}]
    expect:
      rows:
        - {case_id: a, accuracy: 1, credit: 1}
        - {case_id: b, accuracy: 0, credit: 0}
        - {case_id: c, accuracy: 0, credit: 0.5}
        - {case_id: d, accuracy: 0, credit: 0.25}

  - name: an_alias_never_merges_two_models_of_a_run
    model: int_run_models
    given:
      - {input: "ref('stg_model_aliases')", rows: [{alias: m-old, model: m}]}
      - {input: ref('stg_scores'), rows: []}
      - {input: ref('stg_variants'), rows: []}
      - input: ref('stg_cases')
        rows:
          - {run_id: both, model_id: m-old, attempt: 1, is_human: false}
          - {run_id: both, model_id: m, attempt: 1, is_human: false}
          - {run_id: alone, model_id: m-old, attempt: 1, is_human: false}
          - {run_id: alone, model_id: m, attempt: 1, is_human: true}
    expect:
      rows:
        - {run_id: both, model_id: m-old, model: m-old}
        - {run_id: both, model_id: m, model: m}
        - {run_id: alone, model_id: m-old, model: m}
        - {run_id: alone, model_id: m, model: m}
