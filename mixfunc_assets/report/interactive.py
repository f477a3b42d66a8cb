"""The map and the chart of a place's week as Bokeh models. map.js colours and fills them."""

from typing import Any

import pandas as pd
from bokeh import models
from bokeh.embed import json_item
from bokeh.plotting import figure
from bokeh.resources import Resources

from mixfunc_assets.report.colours import INK, MUTED, NO_EVIDENCE
from mixfunc_assets.report.drawing import rings
from mixfunc_assets.report.results import Results


def library() -> str:
    return "\n".join(Resources("inline", components=["bokeh"], log_level="error").js_raw)


def city_map(results: Results, units: dict[str, dict[str, Any]]) -> Any:
    zoom = models.WheelZoomTool(zoom_on_axis=False, modifiers={"ctrl": True})
    tools = [
        models.PanTool(),
        zoom,
        models.ZoomInTool(factor=0.4),
        models.ZoomOutTool(factor=0.4),
        models.ResetTool(),
    ]
    plot = figure(
        name="map",
        match_aspect=True,
        sizing_mode="stretch_both",
        tools=tools,
        active_scroll=zoom,
        x_axis_location=None,
        y_axis_location=None,
        outline_line_color=None,
        min_border=0,
    )
    plot.toolbar.logo = None
    plot.grid.visible = False
    plot.add_layout(
        models.ScaleBar(
            unit="m",
            range=plot.x_range,
            location="bottom_left",
            bar_line_color=INK,
            border_line_color=None,
        )
    )

    # The zones' outlines are sent once, and also lie under the cells.
    sources = {unit: _source(results.outlines(unit)) for unit in {"zone", *units}}
    plot.multi_polygons(
        "xs", "ys", source=sources["zone"], name="borders", fill_color=None, line_color="#c8cdd2"
    )
    layers = []
    for unit, places in units.items():
        source = sources[unit]
        source.data.update(name=places["names"], colour=[NO_EVIDENCE] * len(places["names"]))
        width = 0.6 if len(places["names"]) < 1000 else 0.25
        layer = plot.multi_polygons(
            "xs",
            "ys",
            source=source,
            name=unit,
            fill_color="colour",
            line_color="#aab1b8",
            line_width=width,
        )
        layer.nonselection_glyph = None
        layer.selection_glyph = layer.glyph.clone(line_color="black", line_width=2.5)
        layers.append(layer)
    plot.add_tools(
        models.TapTool(renderers=layers, mode="replace", visible=False),
        models.HoverTool(renderers=layers, tooltips="@name", visible=False),
    )
    return json_item(plot, "map")


def week_chart() -> Any:
    source = models.ColumnDataSource(
        {"hour": list(range(168)), "departures": [0] * 168, "arrivals": [0] * 168}, name="week"
    )
    plot = figure(
        height=130,
        sizing_mode="stretch_width",
        tools="",
        toolbar_location=None,
        x_range=(0, 167),
        outline_line_color=None,
        y_axis_label="trips, all weeks",
    )
    plot.varea("hour", 0, "arrivals", source=source, color=MUTED, alpha=0.6)
    plot.line("hour", "departures", source=source, color=INK)
    days = {
        24 * day + 12: name
        for day, name in enumerate(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"])
    }
    plot.xaxis.update(ticker=list(days), major_label_overrides=days, major_tick_line_color=None)
    plot.yaxis.update(
        minor_tick_line_color=None,
        axis_label_text_font_size="10px",
        axis_label_text_font_style="normal",
    )
    plot.yaxis[0].ticker.desired_num_ticks = 3
    plot.grid.visible = False
    return json_item(plot, "week")


def _source(outlines: pd.Series) -> models.ColumnDataSource:
    shapes = rings(outlines)
    xs, ys = (
        [
            [
                [ring[:-1, axis].round().astype(int).tolist() for ring in polygon]
                for polygon in shape
            ]
            for shape in shapes
        ]
        for axis in (0, 1)
    )
    return models.ColumnDataSource({"xs": xs, "ys": ys})
