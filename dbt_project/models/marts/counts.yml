models:
  - name: ingest_counts
    description: One row per source, file and outcome. A file's counts sum to the rows read from it.
    config: { tags: [published] }
    columns:
      - &source { name: source, data_type: varchar, description: "`trips`, `posts`, `zones` and so on." }
      - &file { name: file, data_type: varchar, description: The file as the settings name it. }
      - &outcome { name: outcome, data_type: varchar, description: "`kept`, the reason for rejection, or `kept_with_unknown_station` for a trip whose other end counts." }
      - &row_count { name: row_count, data_type: bigint, description: Rows with this outcome. }
      - &trips { name: trips, data_type: double, description: "The trips that they stand for; of `counts`, departures plus arrivals on all of their days. Null for other sources." }

  - name: monthly_counts
    description: One row per source, month in the window, file and outcome.
    columns:
      - *source
      - &month { name: month, data_type: varchar, description: "The month, as `2016-08`." }
      - { name: file_key, data_type: varchar, description: Names the file's content. }
      - *outcome
      - *row_count
      - *trips

  - name: month_quality
    description: One row per source and month from its first to its last, against the two months on either side.
    config: { tags: [published] }
    columns:
      - *source
      - *month
      - { name: kept, data_type: bigint, description: "Rows that are not wrong by themselves; of trips and counts, the trips that they stand for." }
      - { name: rejected, data_type: bigint, description: Those that are. }
      - { name: is_thin, data_type: boolean, description: Whether it keeps under 40% of what its neighbours do. }
      - { name: has_jump_in_rejections, data_type: boolean, description: Whether it rejects over 15 points more than they do. }
    data_tests:
      - holds:
          name: no_month_is_far_thinner_than_its_neighbours
          arguments: { condition: not is_thin }
          config: { severity: warn }
      - holds:
          name: no_month_has_a_jump_in_rejections
          arguments: { condition: not has_jump_in_rejections }
          config: { severity: warn }

  - name: rejected_lines
    description: One row per line that could not be read, up to 10,000 per file and reason.
    config: { tags: [published] }
    columns:
      - *source
      - *file
      - { name: line, data_type: bigint, description: "The line or sheet row, from 1; in other formats the record." }
      - *outcome

unit_tests:
  - name: rows_outside_the_window_are_counted_too
    model: ingest_counts
    given:
      - &trip_files
        input: source('landed', 'source_files')
        rows:
          - { source: trips, file: a.csv, file_key: a, month: 2016-07, outcome: read, row_count: 7 }
          - { source: trips, file: a.csv, file_key: a, month: 2016-08, outcome: read, row_count: 5 }
          - { source: trips, file: a.csv, file_key: a, outcome: malformed, row_count: 2, lines: "[4, 9]" }
      - input: ref('monthly_counts')
        rows:
          - { source: trips, file_key: a, month: 2016-08, outcome: kept, row_count: 4 }
          - { source: trips, file_key: a, month: 2016-08, outcome: no_place, row_count: 1 }
      - { input: "source('landed', 'source_rows')", rows: [] }
    expect:
      rows:
        - { outcome: outside_window, row_count: 7 }
        - { outcome: kept, row_count: 4 }
        - { outcome: no_place, row_count: 1 }
        - { outcome: malformed, row_count: 2 }

  - name: each_rejected_line_has_a_row
    model: rejected_lines
    given: [*trip_files]
    expect:
      rows: [{ file: a.csv, line: 4 }, { file: a.csv, line: 9 }]

  - name: trips_and_posts_are_counted_by_month
    model: monthly_counts
    given:
      - input: source('window', 'analysis_window')
        rows: [{ first_month: 2016-08, last_month: 2016-08 }]
      - input: ref('int_monthly_outcomes')
        rows:
          - { source: trips, month: 2016-08, outcome: kept, row_count: 2 }
          - { source: trips, month: 2016-08, outcome: kept, row_count: 3 }
      - input: ref('int_monthly_posts')
        rows:
          - { month: 2016-08, post_key: 1, outcome: advert }
          - { month: 2016-08, post_key: 2, outcome: kept }
      - input: ref('int_rejected_posts')
        rows: [{ post_key: 2, outcome: duplicate }]
    expect:
      rows:
        - { source: trips, outcome: kept, row_count: 5 }
        - { source: posts, outcome: advert, row_count: 1 }
        - { source: posts, outcome: duplicate, row_count: 1 }

  - name: a_month_is_thin_by_its_trips_whatever_its_rows
    model: month_quality
    given:
      - input: ref('int_monthly_outcomes')
        format: csv
        rows: |
          source,month,outcome,row_count,trips
          counts,2016-05,kept,744,9000
          counts,2016-06,kept,744,300
          counts,2016-07,kept,48,9000
          counts,2016-08,kept,744,9000
      - { input: "source('landed', 'source_files')", rows: [] }
    expect:
      rows: [{ is_thin: false }, { is_thin: true }, { is_thin: false }, { is_thin: false }]

  - name: a_missing_month_is_thin_and_unreadable_rows_are_rejections
    model: month_quality
    given:
      - input: ref('int_monthly_outcomes')
        format: csv
        rows: |
          source,month,outcome,row_count
          trips,2016-05,kept,100
          trips,2016-06,kept,100
          trips,2016-08,kept,100
          trips,2016-09,kept,70
      - input: source('landed', 'source_files')
        rows:
          - { source: trips, file: b.csv, month: 2016-09, outcome: read, row_count: 70 }
          - { source: trips, file: b.csv, outcome: bad_time, row_count: 30 }
    expect:
      format: csv
      rows: |
        month,rejected,is_thin,has_jump_in_rejections
        2016-05,0,false,false
        2016-06,0,false,false
        2016-07,0,true,false
        2016-08,0,false,false
        2016-09,30,false,true
