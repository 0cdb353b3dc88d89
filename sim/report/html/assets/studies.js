// Variants side by side: differences with their intervals, and cost against risk.
/* global el, withBreaks, cssValue, formatNumber, addChart, valueAxis, legendItem */
/* exported differencesView, frontView */

function differenceRow({label, reach: [mean, low, high], text}, scale) {
  const position = value => 50 + 46 * value / scale;
  const bar = el("i.interval");
  bar.style.left = `${position(low)}%`;
  bar.style.width = `${position(high) - position(low)}%`;
  const dot = el(low > 0 || high < 0 ? "i.dot" : "i.dot.hollow");
  dot.style.left = `${position(mean)}%`;
  return el("li", el("span.variant", withBreaks(label)),
    el("span.scale", mean !== null && [bar, dot]), el("span.change", text));
}

function differencesView({figures}) {
  return el("div.differences.card", figures.map(({label, rows}) => {
    const scale = Math.max(...rows.flatMap(row => row.reach.map(Math.abs))) || 1;
    return el("div", el("h3", label), el("ul", rows.map(row => differenceRow(row, scale))));
  }));
}

/** From the least to the most that the intervals reach, with a margin. */
function paddedRange(reaches) {
  const low = Math.min(...reaches.flat());
  const high = Math.max(...reaches.flat());
  const margin = (high - low) / 10 || 1;
  return [low - margin, high + margin];
}

function drawIntervals(points, context, graph) {
  context.strokeStyle = cssValue("--faint");
  context.beginPath();
  for (const {cost, risk} of points) {
    context.moveTo(...graph.toDomCoords(cost[1], risk[0]));
    context.lineTo(...graph.toDomCoords(cost[2], risk[0]));
    context.moveTo(...graph.toDomCoords(cost[0], risk[1]));
    context.lineTo(...graph.toDomCoords(cost[0], risk[2]));
  }
  context.stroke();
}

function markerView(point, [x, y]) {
  const marker = el(point.passed ? "span.marker.pass" : "span.marker.fail", String(point.number));
  marker.classList.toggle("chosen", Boolean(point.chosen));
  marker.title =
    `${point.label}: cost ${formatNumber(point.cost[0])}, risk ${formatNumber(point.risk[0])}`;
  Object.assign(marker.style, {left: `${x}px`, top: `${y}px`});
  return marker;
}

function frontView(block) {
  const points = block.points.map((point, index) => ({...point, number: index + 1}))
    .filter(point => point.cost[0] !== null)
    .sort((a, b) => a.cost[0] - b.cost[0] || a.risk[0] - b.risk[0]);
  // With one risk for all there is no trade-off to show.
  if (points.every(point => point.risk[0] === points[0].risk[0])) return null;
  const front = [];
  for (const {cost, risk} of points) {
    if (front.length === 0 || risk[0] < front[front.length - 1][1]) front.push([cost[0], risk[0]]);
  }
  const plot = el("div.plot.tall");
  const markers = el("div.markers");
  const fromZero = axis => ({
    ...axis, ticker: (...given) => Dygraph.numericTicks(...given).filter(({v}) => v >= 0),
  });
  addChart(plot, front, () => ({
    colors: [cssValue("--part-0")],
    strokeWidth: 1.5,
    dateWindow: paddedRange(points.map(point => point.cost)),
    valueRange: paddedRange(points.map(point => point.risk)),
    axes: {x: fromZero({...valueAxis(""), pixelsPerLabel: 70}), y: fromZero(valueAxis(""))},
    underlayCallback: (context, area, graph) => drawIntervals(points, context, graph),
    drawCallback: graph => markers.replaceChildren(...points.map(point =>
      markerView(point, graph.toDomCoords(point.cost[0], point.risk[0])))),
  }));
  const legend = points.some(point => !point.passed) && el("div.legend",
    legendItem("marker.pass", null, "meets the expectations"),
    legendItem("marker.fail", null, "fails"));
  return el("figure.front.panel.card", el("figcaption", el("h3", `↑ ${block.risk}`), legend),
    el("div.stage", plot, markers), el("h3.across", `${block.cost} →`));
}
