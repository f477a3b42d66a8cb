models:
  - name: int_monthly_outcomes
    description: Rows of each source with times, by month, file and the outcome that they have by themselves.
  - name: int_default_points
    description: >
      One row per file and point that stands for "somewhere in the city": it holds an outsize
      share of its source, and most of its posts have no words of their own.
  - name: int_rejected_posts
    description: One row per post that is sound by itself but not among the others, with the reason.
    data_tests:
      - unique_together:
          name: each_rejection_has_one_reason
          arguments: { columns: [post_key] }
  - name: int_kept_posts
    description: One row per post that both methods learn from.
  - name: int_post_verbs
    description: One row per verb in a kept post.

unit_tests:
  - name: copies_default_points_and_prolific_users_are_rejected
    model: int_rejected_posts
    given:
      - input: source('window', 'analysis_window')
        rows:
          - { first_month: 2016-08, last_month: 2016-09, posts_per_user: 1, reject_templates: true }
      - input: ref('int_default_points')
        rows:
          - { file_key: a, point_key: 9 }
      - input: ref('int_monthly_posts')
        format: csv
        rows: |
          month,file_key,post_key,content_key,posted_at,user_key,point_key,text_key,text_length,outcome
          2016-08,a,1,1,2016-08-01 08:00:00,,1,1,30,kept
          2016-09,b,2,2,2016-09-01 08:00:00,,2,1,30,kept
          2016-08,a,3,3,2016-08-01 08:00:00,,1,2,5,kept
          2016-08,a,4,4,2016-08-02 08:00:00,,1,2,5,kept
          2016-08,a,5,5,2016-08-01 08:00:00,,9,3,30,kept
          2016-08,a,6,6,2016-08-01 08:00:00,7,1,4,30,kept
          2016-08,a,7,7,2016-08-01 09:00:00,7,1,5,30,kept
          2016-07,a,8,8,2016-07-01 09:00:00,,1,1,30,kept
          2016-08,a,9,9,2016-08-01 07:00:00,,1,1,30,advert
    expect:
      format: csv
      rows: |
        post_key,outcome
        2,duplicate
        5,default_point
        7,prolific_user

  - name: a_post_is_kept_if_sound_by_itself_and_among_the_others
    model: int_kept_posts
    given:
      - input: source('window', 'analysis_window')
        rows: [{ first_month: 2016-08, last_month: 2016-08 }]
      - input: ref('int_rejected_posts')
        rows: [{ post_key: 2 }]
      - input: ref('int_monthly_posts')
        format: csv
        rows: |
          month,post_key,content_key,outcome
          2016-08,1,1,kept
          2016-08,2,2,kept
          2016-08,3,3,advert
          2016-07,4,4,kept
    expect:
      rows: [{ content_key: 1 }]
