zone_hourly_flows:
  description: One row per hour of the week and zone that has ten times `min_count` trip ends.
  columns:
    zone_id: &zone [varchar, The zone.]
    hour_of_week: &hour [smallint, "0 to 167; 0 is Monday 00:00, local time."]
    departures: &departures [bigint, Trips that began here in this hour.]
    arrivals: &arrivals [bigint, Trips that ended here in this hour.]

cell_hourly_flows:
  description: One row per hour of the week with trips, and cell that has ten times `min_count` trip ends. Only those at points or stations count.
  columns:
    cell_id: &cell [varchar, The cell.]
    hour_of_week: *hour
    departures: *departures
    arrivals: *arrivals

zone_od_flows:
  description: One row per ordered pair of zones with at least `min_count` trips between them.
  columns:
    origin_zone_id: [varchar, Where the trips began.]
    destination_zone_id: [varchar, Where they ended.]
    trips: [bigint, Trips with both ends usable and inside the zones.]

function_flows:
  description: One row per ordered pair of functions. All trips between modelled zones count, also those of pairs too small to publish.
  columns:
    origin_function: [varchar, The function where the trips began.]
    destination_function: [varchar, The function where they ended.]
    trips: [double, "Each trip divided by the shares of its two zones, summed and rounded."]

zone_verb_frequencies:
  description: One row per zone and verb that at least `min_count` people used there.
  columns:
    zone_id: *zone
    verb: &verb [varchar, The verb in its dictionary form.]
    frequency: &frequency [bigint, Kept posts that use it.]

cell_verb_frequencies:
  description: One row per cell and verb that at least `min_count` people used there.
  columns:
    cell_id: *cell
    verb: *verb
    frequency: *frequency
