models:
  - name: all_cell_verbs
    description: One row per cell and verb, however rare. Never published.
    columns:
      - &cell_id { name: cell_id, data_type: varchar, description: The cell. }
      - &verb { name: verb, data_type: varchar, description: The verb in its dictionary form. }
      - &frequency { name: frequency, data_type: bigint, description: Kept posts that use it. }
      - &people { name: people, data_type: bigint, description: "Their authors, and each post whose author is unknown." }
      - { name: in_one_half, data_type: bigint, description: Those in a random half of the posts. A post's verbs stay together. }

  - name: verb_frequencies
    description: One row per verb in the whole city.
    columns: [*verb, *frequency, *people]

  - name: all_zone_verbs
    description: One row per zone and verb, however rare. Never published.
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

  - name: spot_verb_frequencies
    description: One row per square of 25 m and verb, for the labels of street points. Never published.
    columns:
      - { name: x_metres, data_type: double, description: The square's centre in the grid's projection. }
      - { name: y_metres, data_type: double, description: The square's centre in the grid's projection. }
      - *verb
      - *frequency

  - name: cell_posts
    description: One row per cell with kept posts.
    columns:
      - *cell_id
      - { name: posts, data_type: bigint, description: Kept posts. }
      - { name: verbs, data_type: bigint, description: Verbs in them. }

unit_tests:
  - name: verbs_are_counted_by_cell_and_half
    model: all_cell_verbs
    given:
      - &cell
        input: source('landed', 'grid_cells')
        rows: [{ cell_number: 5, cell_id: E0N0 }]
      - &verbs
        input: ref('int_post_verbs')
        format: csv
        rows: |
          content_key,user_key,zone_number,cell_number,x_metres,y_metres,verb
          10,7,0,5,20,110,eat
          11,7,0,5,30,95,eat
          12,,0,6,520,95,run
    expect:
      rows: [{ cell_id: E0N0, verb: eat, frequency: 2, people: 1, in_one_half: 1 }]

  - name: an_author_counts_once_in_the_city
    model: verb_frequencies
    given: [*verbs]
    expect:
      rows: [{ verb: eat, frequency: 2, people: 1 }, { verb: run, frequency: 1, people: 1 }]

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

  - name: nearby_verbs_share_a_spot
    model: spot_verb_frequencies
    given: [*verbs]
    expect:
      rows:
        - { x_metres: 25, y_metres: 100, verb: eat, frequency: 2 }
        - { x_metres: 525, y_metres: 100, verb: run, frequency: 1 }

  - name: a_cell_whose_posts_have_no_verbs_counts_none
    model: cell_posts
    given:
      - input: ref('all_cell_verbs')
        rows:
          - { cell_id: E0N0, verb: eat, frequency: 2 }
          - { cell_id: E0N0, verb: run, frequency: 1 }
      - input: source('landed', 'grid_cells')
        rows: [{ cell_number: 5, cell_id: E0N0 }, { cell_number: 6, cell_id: E1N0 }]
      - input: ref('int_kept_posts')
        rows: [{ cell_number: 5 }, { cell_number: 5 }, { cell_number: 6 }]
    expect:
      rows: [{ cell_id: E0N0, posts: 2, verbs: 3 }, { cell_id: E1N0, posts: 1, verbs: 0 }]
