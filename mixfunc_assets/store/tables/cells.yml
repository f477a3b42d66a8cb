cells:
  description: One row per cell that touches a zone.
  columns:
    cell_id: [varchar, "Its column and row in the grid, such as `E3N-12`."]
    geometry: [blob, Its outline as WKB in WGS84.]
    posts: [bigint, Posts kept here in the window.]
    verbs: [bigint, "Verbs in them, each counted once per post."]
    activity_verbs: [bigint, Those of the verbs that name an activity.]
    image_points: [bigint, Street points whose images were encoded.]
    status: [varchar, "`modelled`; `from_imagery`; `too_few_verbs` (or too few people: its shares are mostly the prior); or, without shares, `no_evidence` and `no_result` (see `left_out`)."]

verb_memberships:
  description: One row per verb that names an activity and that `min_count` people used, and function.
  columns:
    verb: [varchar, The verb in its dictionary form.]
    function: &function [varchar, The cell function.]
    membership: [double, From 0 to 1. A verb's memberships sum to 1.]

cell_functions:
  description: One row per cell with evidence, and function.
  columns:
    cell_id: [varchar, The cell.]
    function: *function
    verb_share: [double, "The share by the cell's own verbs; null without any, or where fewer than `min_count` people posted."]
    image_share: [double, "The share by its street images, whether trusted or not; null without any."]
    prior_share: [double, The share by the published verb shares of the cells around it and by the verbs of the whole city.]
    verb_weight: [double, The weight of `verb_share` in `share`.]
    image_weight: [double, The weight of `image_share`. What is left goes to `prior_share`.]
    share: [double, The fused share. A cell's shares sum to 1.]
    share_low: [double, Lower end of a rough 90% interval for the sampling of verbs alone.]
    share_high: [double, Upper end of that interval.]
    location_quotient: [double, "`share` over the function's share of all verbs in the city."]

zone_activities:
  description: One row per zone with activity verbs in which `min_count` people posted, and cell function.
  columns:
    zone_id: [varchar, The zone.]
    function: *function
    share: [double, The share by the zone's own verbs. A zone's shares sum to 1.]
    activity_verbs: [bigint, How many verbs the zone's shares rest on.]
