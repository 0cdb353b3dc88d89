// The charts of one run, on one time axis.
/* global el, button, cssValue, partColour, formatNumber, formatTime, addChart, timeAxis,
   valueAxis, legendItem, lanesView, bandsView, Viewport, toolbarView, followPointer, readAt,
   showReading */
/* exported timelineView */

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
    const {texts, caveat} = readAt(view.stack, view.moment);
    showReading(legend,
      {texts: [...view.stack.parts.map(part => texts[part]), ...texts.slice(-2)], caveat});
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

function lineView(view, panel, bands) {
  const {kind, title, labels, rows} = panel;
  const unit = kind === "percent" || kind === "progress" ? "%" : panel.unit;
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
  view.on("point", () => showReading(legend, readAt(panel, view.moment, unit)));
  return panelFrame(title, legend, plot);
}

function fanView(view, {metric, slices}) {
  const [title, unit] = {
    capacity: ["Lowest capacity", ""],
    utilization: ["Highest utilisation", "%"],
    error_rate: ["Highest error rate", ""],
    latency: ["Highest p99 latency", " s"],
    jobs_waiting: ["Most jobs waiting", ""],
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
    const [p5, p50, p95] =
      readAt({rows, kind: isTotal ? "total" : "level", isCurved: true}, view.moment, unit).texts;
    showReading(legend, {texts: [`${p5}–${p95.replace("≈", "")}`, p50]});
  });
  const slice = formatTime(Math.round(view.duration / slices.length) || 1);
  return panelFrame(isTotal ? title : `${title} in each ${slice}`, legend, plot);
}

/** The legends as they stand, as one text. */
function legendsIn(body) {
  return [...body.querySelectorAll(".panel:not(.instances)")].map(panel => {
    const keys = [...panel.querySelectorAll(".key")].map(key =>
      [...key.childNodes].map(node => node.textContent).join(" ").trim());
    return `${panel.querySelector("h3").textContent}: ${keys.join(", ")}.`;
  }).join(" ");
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
    blur > 0 && el("p.note", `Thinned: each ${formatTime(blur)} keeps its lowest, highest and ` +
      "last values, so a legend gives the range within it, and ≈ marks an estimate."),
    bandsLeftOut > 0 && el("p.note", `${formatNumber(bandsLeftOut)} later actions are not marked.`),
    lanes);
  const changes = stacks[0].rows.map(([time]) => time);
  const toolbar = toolbarView(view, changes, () => legendsIn(body));
  followPointer(view, body);
  view.tell("point");
  return el("div.timeline.card", toolbar, body, story);
}
