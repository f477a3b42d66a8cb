models:
  - name: all_cell_verbs
    description: One row per cell and verb, however rare. Never published.
    # Millions of rows, which are read once.
    config: { materialized: view }
    columns:
      - &cell_id { name: cell_id, data_type: varchar, description: The cell. }
      - &verb { name: verb, data_type: varchar, description: The verb in its dictionary form. }
      - &frequency { name: frequency, data_type: bigint, description: Kept posts that use it. }
      - &people { name: people, data_type: bigint, description: "Their authors, and each post whose author is unknown." }

  - name: all_zone_verbs
    description: One row per zone and verb, however rare. Never published.
    config: { materialized: view }
    columns:
      - { name: zone_id, data_type: varchar, description: The zone. }
      - *verb
      - *frequency
      - *people

  - name: post_places
    description: One row per zone, per cell and per overlap of the two, with the people who posted there.
    columns:
      - { name: zone_id, data_type: varchar, description: The zone; null in the row of a whole cell. }
      - { name: cell_id, data_type: varchar, description: The cell; null in the row of a whole zone. }
      - { name: amount, data_type: bigint, description: "Authors, and each post whose author is unknown." }

  - name: cell_posts
    description: One row per cell with kept posts.
    columns:
      - *cell_id
      - { name: posts, data_type: bigint, description: Kept posts. }
      - { name: verbs, data_type: bigint, description: Verbs in them. }

unit_tests:
  - name: verbs_are_counted_by_cell
    model: all_cell_verbs
    given:
      - &cell
        input: source('landed', 'grid_cells')
        rows: [{ cell_number: 5, cell_id: E0N0 }]
      - &verbs
        input: ref('int_post_verbs')
        format: csv
        rows: |
          user_key,zone_number,cell_number,verb
          7,0,5,eat
          7,0,5,eat
          ,0,6,run
    expect:
      rows: [{ cell_id: E0N0, verb: eat, frequency: 2, people: 1 }]

  - name: verbs_are_counted_by_zone
    model: all_zone_verbs
    given:
      - *verbs
      - &zone
        input: source('landed', 'zone_shapes')
        rows: [{ zone_number: 0, zone_id: a }]
    expect:
      rows:
        - { zone_id: a, verb: eat, frequency: 2, people: 1 }
        - { zone_id: a, verb: run, frequency: 1, people: 1 }

  - name: posts_without_an_author_count_as_one_person_each
    model: post_places
    given:
      - *cell
      - *zone
      - input: ref('int_kept_posts')
        format: csv
        rows: |
          user_key,zone_number,cell_number
          7,0,5
          7,0,5
          ,0,5
          ,0,5
    expect:
      rows: [{ amount: 3 }, { amount: 3 }, { amount: 3 }]

  - name: a_cell_whose_posts_have_no_verbs_counts_none
    model: cell_posts
    given:
      - input: source('landed', 'grid_cells')
        rows: [{ cell_number: 5, cell_id: E0N0 }, { cell_number: 6, cell_id: E1N0 }]
      - input: ref('int_kept_posts')
        rows:
          - { cell_number: 5, verbs: eat run }
          - { cell_number: 5, verbs: eat }
          - { cell_number: 6, verbs: "" }
    expect:
      rows: [{ cell_id: E0N0, posts: 2, verbs: 3 }, { cell_id: E1N0, posts: 1, verbs: 0 }]
