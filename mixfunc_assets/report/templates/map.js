// Colours the map and fills the panel beside it. Text from the data only ever becomes text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const percent = (thousandths) => `${Math.round(thousandths / 10)}%`;
const model = (name) => Bokeh.documents.map((doc) => doc.get_model_by_name(name)).find(Boolean);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const UNCHANGED = "#ffffff";

function element(tag, className, children = [], style = {}) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  Object.assign(node.style, style);
  return node;
}

const key = (colour, label) =>
  element("span", "", [element("i", "swatch", [], { background: colour, outline: "1px solid #dde1e5" }), label]);

const ramp = (colours, from, to) =>
  element("span", "", [from, element("i", "ramp", [], { background: `linear-gradient(90deg, ${colours})` }), to]);

function tint(colour, amount) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return `rgb(${channels.map((channel) => Math.round(255 + (channel - 255) * amount))})`;
}

// Each layer has a label, a colour for every place, and a legend.
function layersOf(places) {
  const sound = (values) => values.filter((_, index) => places.sound[index]);
  const dominant = places.shares.map((shares) => places.functions[shares.indexOf(largest(shares))]);
  const mostMixed = largest(sound(places.mixture)) || 1;
  const layers = [
    {
      label: "dominant function",
      colour: (index) => data.colours[dominant[index]],
      legend: () => places.functions.filter((name) => sound(dominant).includes(name)).map((name) => key(data.colours[name], name)),
    },
    {
      label: "mixture index",
      colour: (index) => data.mixtureColours[Math.round((31 * places.mixture[index]) / mostMixed)],
      legend: () => [ramp(data.mixtureColours, "0 bits (one function)", `${mostMixed.toFixed(1)} bits`)],
    },
  ];
  places.functions.forEach((name, column) => {
    const top = Math.ceil(largest(sound(places.shares).map((shares) => shares[column])) / 100) * 100 || 100;
    layers.push({
      label: `share of ${name}`,
      colour: (index) => tint(data.colours[name], places.shares[index][column] / top),
      legend: () => [ramp(["white", data.colours[name]], "0%", percent(top))],
    });
  });
  layers.push(changeLayer(places.change));
  return layers;
}

function changeLayer(change) {
  if (!change) return { label: "change (needs two windows of zone functions)", disabled: true };
  const described = (moves) => `${moves[0][1] > 0 ? "more" : "less"} ${moves[0][0]}`;
  const colour = (moves) => tint(data.colours[moves[0][0]], moves[0][1] > 0 ? 1 : 0.4);
  const kinds = new Map(change.moves.filter((moves) => moves?.length).map((moves) => [described(moves), colour(moves)]));
  return {
    label: `change since ${change.since}`,
    colour: (index) => (!change.moves[index] ? data.grey : change.moves[index].length ? colour(change.moves[index]) : UNCHANGED),
    legend: () => [...[...kinds].map(([label, fill]) => key(fill, label)), key(UNCHANGED, "no change beyond noise")],
  };
}

let unit, places, layers;

function paint() {
  const layer = layers[byId("layer").selectedIndex];
  const source = model(unit).data_source;
  source.data = { ...source.data, colour: places.sound.map((isSound, index) => (isSound ? layer.colour(index) : data.grey)) };
  byId("legend").replaceChildren(...layer.legend(), key(data.grey, "too little evidence"));
}

function chooseUnit() {
  unit = byId("unit").value;
  places = data.units[unit];
  layers = layersOf(places);
  for (const name of Object.keys(data.units)) {
    model(name).visible = name === unit;
    model(name).data_source.selected.indices = [];
  }
  model("borders").visible = unit === "cell";
  byId("layer").replaceChildren(...layers.map(({ label, disabled }) => Object.assign(new Option(label), { disabled })));
  paint();
  showPlace();
}

function shareRow(index, column) {
  const [share, low, high] = [places.shares, places.low, places.high].map((rows) => rows[index][column]);
  const name = places.functions[column];
  const bar = element("span", "bar", [
    element("i", "", [], { width: `${share / 10}%`, background: data.colours[name] }),
    element("i", "interval", [], { left: `${low / 10}%`, width: `${(high - low) / 10}%` }),
  ]);
  const range = element("small", "", [` ${Math.round(low / 10)}–${percent(high)}`]);
  return element("div", "share", [element("span", "", [name]), bar, element("span", "", [percent(share), range])]);
}

function showWeek(week) {
  byId("rhythm").hidden = !week;
  if (!week) return;
  const [peak, bytes] = week;
  const trips = Array.from(atob(bytes), (byte) => (byte.charCodeAt(0) * peak) / 255);
  model("week").data = { ...model("week").data, departures: trips.slice(0, 168), arrivals: trips.slice(168) };
}

function showPlace() {
  const [index] = model(unit).data_source.selected.indices;
  showWeek(places.weeks[index]);
  byId("company").replaceChildren();
  if (index === undefined) {
    byId("place").replaceChildren(element("p", "absent", ["Click a place to see its shares, its week, its verbs and the places most like it."]));
    return;
  }
  const shares = places.shares[index];
  const rows = [...shares.keys()].sort((a, b) => shares[b] - shares[a]).map((column) => shareRow(index, column));
  const doubt = data.statusWords[places.status[index]];
  byId("place").replaceChildren(
    element("h3", "", [places.names[index]]),
    element("p", "note", [places.facts[index]]),
    ...(doubt ? [element("p", "absent", [doubt])] : []),
    ...(largest(shares) ? [element("h4", "", [`Shares with 90% intervals; mixture ${places.mixture[index]} bits`]), ...rows] : []),
  );

  const moves = places.change?.moves[index] ?? [];
  const similar = places.similar[index].map((other) =>
    Object.assign(element("button", "link", [places.names[other]]), {
      onclick: () => (model(unit).data_source.selected.indices = [other]),
    }),
  );
  const sections = [
    [`Change since ${places.change?.since}`, moves.map(([name, by]) => `${name} ${by > 0 ? "+" : ""}${Math.round(by / 10)} points. `)],
    ["Telling verbs", places.verbs[index] ? [places.verbs[index]] : []],
    ["Most similar places", similar],
  ];
  for (const [title, content] of sections.filter(([, content]) => content.length)) {
    byId("company").append(element("h4", "", [title]), element("p", "", content));
  }
}

Promise.all([Bokeh.embed.embed_item(data.map), Bokeh.embed.embed_item(data.week)]).then(() => {
  for (const name of Object.keys(data.units)) {
    model(name).data_source.selected.properties.indices.change.connect(showPlace);
  }
  byId("unit").onchange = chooseUnit;
  byId("layer").onchange = paint;
  chooseUnit();
  document.body.dataset.ready = "true";
});
