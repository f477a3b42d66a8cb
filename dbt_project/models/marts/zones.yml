models:
  - name: zone_evidence
    description: One row per zone, with how much data it has and whether that is enough.
    columns:
      - &zone_id { name: zone_id, data_type: varchar, description: The zone. }
      - { name: departures, data_type: bigint, description: Trips that began here. }
      - { name: arrivals, data_type: bigint, description: Trips that ended here. }
      - { name: posts, data_type: bigint, description: Kept posts. }
      - { name: has_trips, data_type: boolean, description: Whether it has enough trip ends to learn from. }
      - { name: has_posts, data_type: boolean, description: Whether it has enough posts to learn from. }
      - { name: status, data_type: varchar, description: "`modelled`, or what it has too few of." }
    data_tests:
      - unique_together:
          name: one_row_per_zone
          arguments: { columns: [zone_id] }

  - name: post_sample
    description: One row per post within the training budget. Never published.
    columns:
      - { name: content_key, data_type: ubigint, description: "A hash, which gives a fixed random order." }
      - *zone_id
      - { name: tokens, data_type: varchar, description: "The post's words, joined by spaces." }

unit_tests:
  - name: a_zone_with_few_posts_is_modelled_from_its_trips
    model: zone_evidence
    given:
      - input: source('window', 'analysis_window')
        rows: [{ min_trip_ends: 10, min_posts: 2, require_both: false }]
      - &zones
        input: source('landed', 'zone_shapes')
        rows: [{ zone_number: 0, zone_id: a }, { zone_number: 1, zone_id: b }]
      - input: ref('all_zone_hours')
        rows:
          - { zone_id: a, departures: 6, arrivals: 4 }
          - { zone_id: b, departures: 9, arrivals: 0 }
      - input: ref('int_kept_posts')
        rows: [{ zone_number: 1 }]
    expect:
      rows:
        - { zone_id: a, posts: 0, status: modelled }
        - { zone_id: b, posts: 1, status: too_few_trips_and_posts }

  - name: the_budget_is_taken_from_the_busiest_zones
    model: post_sample
    given:
      - input: source('window', 'analysis_window')
        rows: [{ max_posts: 3 }]
      - *zones
      - input: ref('int_kept_posts')
        format: csv
        rows: |
          content_key,zone_number,tokens
          1,0,x
          2,0,x
          3,0,x
          4,1,x
    expect:
      rows: [{ content_key: 1 }, { content_key: 2 }, { content_key: 4 }]
