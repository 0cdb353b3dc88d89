// The charts of one run, on one time axis.
/* global el, button, cssValue, partColour, formatNumber, formatTime, addChart, timeAxis,
   valueAxis, legendItem, lanesView */
/* exported timelineView */

/** The stretch of time on show, the moment pointed at, and what capacity is split by. */
class Viewport {
  constructor(duration, stack) {
    Object.assign(this, {duration, stack, from: 0, until: duration, cursor: null});
    this.listeners = {zoom: [], point: [], stack: []};
  }

  on(change, listener) {
    this.listeners[change].push(listener);
  }

  tell(change) {
    for (const listener of this.listeners[change]) listener();
  }

  zoom(from, until) {
    const span = Math.min(this.duration, Math.max(10, until - from));
    const start = Math.max(0, Math.min((from + until - span) / 2, this.duration - span));
    if (Math.abs(start - this.from) + Math.abs(start + span - this.until) < 1e-6) return;
    Object.assign(this, {from: start, until: start + span});
    this.tell("zoom");
    this.tell("point");
  }

  /** Moves both ends, each by a share of the stretch. */
  nudge(left, right) {
    const span = this.until - this.from;
    this.zoom(this.from + left * span, this.until + right * span);
  }

  /** The moment that legends describe. */
  get moment() {
    return this.cursor === null ? this.until : this.cursor;
  }

  share(time) {
    return Math.max(0, Math.min(1, (time - this.from) / (this.until - this.from)));
  }

  /** Lays an element over a stretch of its track. */
  place(element, from, until) {
    element.style.left = `${100 * this.share(from)}%`;
    element.style.width = `${100 * (this.share(until) - this.share(from))}%`;
    return element;
  }
}

function rowAt(rows, time, isSloped) {
  const next = rows.findIndex(row => row[0] > time);
  const row = rows[next < 0 ? rows.length - 1 : Math.max(0, next - 1)];
  if (!isSloped || next <= 0) return row;
  const share = (time - row[0]) / (rows[next][0] - row[0]);
  return row.map((value, index) => value + share * (rows[next][index] - value));
}

function shadeBands(bands, kinds) {
  return (context, area, graph) => {
    for (const {kind, from, until} of bands.filter(band => kinds.includes(band.kind))) {
      const left = graph.toDomXCoord(from);
      context.fillStyle = cssValue(`--${kind}-wash`);
      const box = [left, area.y, Math.max(2, graph.toDomXCoord(until) - left), area.h];
      context.clearRect(...box);
      context.fillRect(...box);
    }
  };
}

/** A chart that follows the viewport, and steers it when dragged. */
function timeChart(view, element, rows, options) {
  const {mousedown, willDestroyContextMyself} = Dygraph.defaultInteractionModel;
  let valueRange = null;
  const chart = addChart(element, rows, () => {
    const own = options();
    valueRange = own.valueRange || null;
    return {
      dateWindow: [view.from, view.until],
      includeZero: true,
      rightGap: 20,
      panEdgeFraction: 1e-9,
      interactionModel: {
        mousedown, willDestroyContextMyself, dblclick: () => view.zoom(0, view.duration),
      },
      drawCallback: graph => view.zoom(...graph.xAxisRange()),
      // Only time zooms.
      zoomCallback: () => chart.graph.updateOptions({valueRange}),
      ...own,
    };
  });
  view.on("zoom", () => chart.graph.updateOptions({dateWindow: [view.from, view.until]}));
  return chart;
}

function panelFrame(title, legend, plot, ...controls) {
  plot.setAttribute("role", "img");
  plot.setAttribute("aria-label", `${title} over time`);
  return el("figure.panel", el("figcaption", el("h3", title), controls, legend), plot);
}

function showValues(legend, values, unit = "") {
  legend.querySelectorAll("b").forEach((figure, index) => {
    figure.textContent = formatNumber(values[index]) + unit;
  });
}

function stackView(view, stacks, bands) {
  const legend = el("div.legend");
  const plot = el("div.plot.tall");
  const choices = stacks.map(stack => button("button", stack.title, () => {
    view.stack = stack;
    view.tell("stack");
  }));
  const chart = timeChart(view, plot, [], () => {
    const {parts} = view.stack;
    const series = {};
    parts.forEach((_, index) => {
      series[`s${index + 1}`] =
        {color: cssValue(partColour(index)), fillGraph: true, strokeWidth: 0};
    });
    series[`s${parts.length + 1}`] = {color: cssValue("--ink"), strokeWidth: 0.75};
    series[`s${parts.length + 2}`] =
      {color: cssValue("--ink"), strokeWidth: 1.5, strokePattern: [5, 4]};
    return {
      series, stepPlot: true, fillAlpha: 1, axes: {x: timeAxis(), y: valueAxis("", true)},
      underlayCallback: shadeBands(bands, ["fault", "failure"]),
    };
  });
  const point = () => {
    const row = rowAt(view.stack.rows, view.moment);
    showValues(legend, [...view.stack.parts.map(part => row[part + 1]), ...row.slice(-2)]);
  };
  const choose = () => {
    const {parts, labels, rows} = view.stack;
    chart.rows = rows.map(row => {
      let sum = 0;
      return [row[0], ...parts.map(part => (sum += row[part + 1])), ...row.slice(-2)];
    });
    choices.forEach((choice, index) =>
      choice.setAttribute("aria-pressed", stacks[index] === view.stack));
    legend.replaceChildren(
      ...parts.map((part, index) => legendItem("area", partColour(index), labels[part] || "none")),
      legendItem("line", "--ink", "in service"), legendItem("dashes", "--ink", "desired"));
    point();
  };
  choose();
  view.on("point", point);
  view.on("stack", () => {
    choose();
    chart.draw();
  });
  return panelFrame("Capacity", legend, plot, el("span.choices", choices));
}

function lineView(view, {kind, title, labels, rows}, bands) {
  const unit = kind === "percent" || kind === "progress" ? "%" : "";
  const legend = el("div.legend", labels.map((label, index) =>
    legendItem("line", partColour(index), label)));
  const plot = el("div.plot");
  const shade = shadeBands(bands, kind === "progress" ? ["pause"] : ["fault", "failure"]);
  timeChart(view, plot, rows, () => ({
    colors: labels.map((_, index) => cssValue(partColour(index))),
    strokeWidth: 1.75,
    stepPlot: kind !== "total",
    valueRange: kind === "progress" ? [0, 108] : null,
    axes: {x: timeAxis(), y: valueAxis(unit)},
    underlayCallback(context, area, graph) {
      shade(context, area, graph);
      if (kind !== "percent") return;
      context.fillStyle = cssValue("--faint");
      context.fillRect(area.x, graph.toDomYCoord(100), area.w, 1);
    },
  }));
  view.on("point", () =>
    showValues(legend, rowAt(rows, view.moment, kind === "total").slice(1), unit));
  return panelFrame(title, legend, plot);
}

function fanView(view, {metric, slices}) {
  const [title, unit] = {
    capacity: ["Lowest capacity", ""],
    utilization: ["Highest utilisation", "%"],
    pods_pending: ["Most pods pending", ""],
    cost: ["Cost so far", ""],
  }[metric];
  // A total is known at the end of each slice; a level's worst holds for the whole of it.
  const isTotal = metric === "cost";
  const points = isTotal ? [[0, 0, 0], ...slices] : [...slices, slices[slices.length - 1]];
  const rows = points.map((values, index) => [view.duration * index / slices.length, ...values]);
  const legend = el("div.legend", legendItem("area.pale", "--part-0", "5% to 95%"),
    legendItem("line", "--part-0", "median"));
  const plot = el(metric === "capacity" ? "div.plot.tall" : "div.plot");
  const bars = rows.map(([t, ...percentiles]) => [t, percentiles]);
  timeChart(view, plot, bars, () => ({
    customBars: true, stepPlot: !isTotal, fillAlpha: 0.28, strokeWidth: 1.5,
    colors: [cssValue("--part-0")],
    axes: {x: timeAxis(), y: valueAxis(unit, metric === "capacity")},
  }));
  view.on("point", () => {
    const [, p5, p50, p95] =
      rowAt(rows, view.moment, isTotal).map(value => formatNumber(value) + unit);
    const texts = [`${p5}–${p95}`, p50];
    legend.querySelectorAll("b").forEach((figure, index) => (figure.textContent = texts[index]));
  });
  const slice = formatTime(Math.round(view.duration / slices.length) || 1);
  return panelFrame(isTotal ? title : `${title} in each ${slice}`, legend, plot);
}

/** A row for each kind of band. A label takes the room up to the next band. */
function bandsView(view, bands) {
  const kinds = {action: "Actions", fault: "Faults", pause: "Pauses", failure: "Failed"};
  return el("div.bands", Object.entries(kinds).map(([kind, name]) => {
    const own = bands.filter(band => band.kind === kind).sort((a, b) => a.from - b.from);
    // Bands that overlap go on rows of their own, up to a few.
    const rows = [];
    for (const band of own) {
      const free = rows.find(row => row[row.length - 1].until + view.duration / 8 < band.from ||
                                    row[row.length - 1].text === band.text);
      if (free || rows.length === 3) (free || rows[2]).push(band);
      else rows.push([band]);
    }
    return rows.map((row, index) =>
      el(`div.strip.${kind}`, el("span.name", index === 0 && name), bandTrack(view, row)));
  }).flat());
}

function bandTrack(view, bands) {
  const track = el("div.track");
  const draw = () => {
    const shown = bands.filter(band => band.until >= view.from && band.from <= view.until);
    track.replaceChildren(...shown.flatMap((band, index) => {
      const {from, until, text} = band;
      const margin = Math.max(60, (until - from) / 4);
      const mark = button("button.band", "", () => view.zoom(from - margin, until + margin));
      mark.title = `${formatTime(from)}${until > from ? ` to ${formatTime(until)}` : ""}: ${text}`;
      const next = index + 1 < shown.length ? shown[index + 1].from : view.until;
      const before = index > 0 ? view.share(shown[index - 1].until) : 0;
      const room = view.share(next) - view.share(from);
      const label = el("span.label", text);
      view.place(mark, from, until);
      if (room >= 0.25 || (index > 0 && room >= 0.1)) return [mark, view.place(label, from, next)];
      if (index > 0 || view.share(from) - before < 0.25) return [mark];
      label.classList.add("before");
      return [mark, view.place(label, view.from, from)];
    }));
  };
  draw();
  view.on("zoom", draw);
  return track;
}

function toolbarView(view) {
  const status = el("output");
  view.on("point", () => {
    const moment = formatTime(Math.round(view.moment));
    status.replaceChildren(
      el("span.range", `${formatTime(Math.round(view.from))} to ` +
                       formatTime(Math.round(view.until))),
      el("span.moment", `values at ${moment}`));
  });
  const tools = [
    ["‹", "Earlier", () => view.nudge(-0.4, -0.4)],
    ["›", "Later", () => view.nudge(0.4, 0.4)],
    ["−", "Zoom out", () => view.nudge(-0.5, 0.5)],
    ["+", "Zoom in", () => view.nudge(0.25, -0.25)],
    ["All", "Show the whole run", () => view.zoom(0, view.duration)],
  ].map(([label, name, act]) => {
    const tool = button("button", label, act);
    tool.title = name;
    tool.setAttribute("aria-label", name);
    return tool;
  });
  return el("div.toolbar", status, el("span.hint", "Drag across a chart to zoom"),
    el("span.choices", tools));
}

/** A line across every chart, at the moment pointed at. */
function followPointer(view, body) {
  const line = el("div.cursor");
  const track = el("div.track.overlay", line);
  const point = cursor => {
    view.cursor = cursor;
    line.hidden = cursor === null;
    line.style.left = `${100 * view.share(cursor)}%`;
    view.tell("point");
  };
  body.append(track);
  body.addEventListener("pointerleave", () => point(null));
  body.addEventListener("pointermove", ({clientX}) => {
    const {left, width} = track.getBoundingClientRect();
    const share = (clientX - left) / width;
    point(share < 0 || share > 1 ? null : view.from + share * (view.until - view.from));
  });
  point(null);
}

function timelineView(timeline) {
  const {duration, fans, panels, bands, bandsLeftOut, run} = timeline;
  const stacks = panels.filter(panel => panel.kind === "stack");
  for (const stack of stacks) {
    stack.parts = stack.labels.slice(0, -2).map((_, part) => part)
      .filter(part => stack.rows.some(row => row[part + 1] > 0));
  }
  const view = new Viewport(duration, stacks[0]);
  const blur = Math.max(...panels.map(panel => panel.blur));
  const {lanes, story} = lanesView(view, timeline);
  const body = el("div.axis",
    fans.length > 0 && el("p.part", `Across ${fans[0].runs} runs`),
    fans.map(fan => fanView(view, fan)),
    fans.length > 0 && el("p.part", `Run ${run}, the worst`),
    bandsView(view, bands),
    stackView(view, stacks, bands),
    panels.filter(panel => panel.kind !== "stack").map(panel => lineView(view, panel, bands)),
    blur > 0 && el("p.note",
      `Thinned: each ${formatTime(blur)} keeps its lowest, highest and last values.`),
    bandsLeftOut > 0 && el("p.note", `${formatNumber(bandsLeftOut)} later actions are not marked.`),
    lanes);
  const toolbar = toolbarView(view);
  followPointer(view, body);
  return el("div.timeline.card", toolbar, body, story);
}
