# Posts are judged among the others of their year, so that a new month changes no earlier year.
models:
  - name: int_default_points
    description: >
      One row per month, file and point that stands for "somewhere in the city": it holds an outsize
      share of its source, and most of its posts have no words of their own.
  - name: int_rejected_posts
    description: One row per post that is sound by itself but not among the others, with the reason.
    data_tests:
      - unique_together:
          name: each_rejection_has_one_reason
          arguments: { columns: [post_key] }
  - name: int_zone_month_verbs
    description: One row per month, zone and verb of its sound posts. The row without a verb counts the posts.
  - name: int_sampled_posts
    description: One row per sound post of the fitted months within the training budget.
    config: { meta: { together: fit } }

unit_tests:
  - name: the_budget_is_taken_from_the_busiest_zones
    model: int_sampled_posts
    overrides:
      macros: { stale_months: "('2016-08', '2016-09')" }
    given:
      - input: source('window', 'analysis_window')
        rows: [{ max_posts: 3, fitted_posts_first_month: 2016-08, fitted_posts_last_month: 2016-08 }]
      - input: ref('int_sound_posts')
        format: csv
        rows: |
          content_key,month,zone_number,tokens
          1,2016-08,0,x
          2,2016-08,0,x
          3,2016-08,0,x
          4,2016-08,1,x
          5,2016-09,1,x
    expect:
      rows: [{ content_key: 1 }, { content_key: 2 }, { content_key: 4 }]
