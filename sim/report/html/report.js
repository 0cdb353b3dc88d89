// Builds the page from its data: the verdict, then one section for each block.
/* global el, withCode, badge, checksView, timelineView, differencesView, frontView, sketchView,
   accountView, drawCharts */

function verdictView({passed, text, note}) {
  const [look, sign] = passed === null ? ["none", "i"] : passed ? ["pass", "✓"] : ["fail", "✕"];
  return el(`div.verdict.${look}`, el("span.sign", sign),
    el("div", el("p.headline", withCode(text).flatMap(withBreaks)),
      note && el("p", withCode(note).flatMap(withBreaks))));
}

function tilesView({tiles}) {
  return el("dl.tiles", tiles.map(({label, figure, value, unit, note}) => {
    const [mean, reach] = value.split(" ± ");
    const number = el("span.number", mean);
    number.dataset.figure = figure;
    return el("div.card", el("dt", label),
      el("dd", number, unit && el("small", unit)), reach && el("dd.note", `± ${reach}`),
      el("dd.note", note));
  }));
}

/** Lets a long name wrap between its words. */
function withBreaks(text) {
  if (typeof text !== "string" || text.length < 30) return [text];
  return text.split(/(?<=[_/])/).flatMap(part => [part, el("wbr")]);
}

function topOf({sketch}) {
  return Math.max(1, ...sketch.flatMap(row => row.slice(1)));
}

function cellContent(cell) {
  if (cell === "PASS" || cell === "FAIL") return badge(cell === "PASS");
  if (typeof cell === "string") return withCode(cell).flatMap(withBreaks);
  if (cell.sketch) return sketchView(cell);
  return ["passed" in cell ? badge(cell.passed) : cell.text,
    cell.alarm && el("span.badge.fail.alarm", `✕ ${cell.alarm}`),
    cell.note && el("small", cell.note)];
}

function tableView({header, rows, prose, sharesScale}) {
  if (rows.length === 0) return null;
  // The charts of one row always share a scale.
  for (const cells of sharesScale ? [rows.flat()] : rows) {
    const drawn = cells.filter(cell => cell.sketch);
    const top = Math.max(...drawn.map(topOf));
    for (const cell of drawn) cell.top = top;
  }
  const isFigure = cell => cell.isFigure ||
    (typeof cell === "string" && /^([-+]?\d[\d.,%±dhms A-Z]*|unknown|)$/.test(cell));
  const looks = header.map((_, column) =>
    (column > 0 && !prose && rows.every(row => isFigure(row[column])) ? ".figure" : ""));
  const cellView = (cell, column) => {
    const view = el(`td${cell.sketch ? ".drawn" : looks[column]}`, cellContent(cell));
    view.dataset.label = header[column];
    return view;
  };
  return el("div.card.scrolls", el(prose ? "table.prose" : "table.figures",
    el("thead", el("tr", header.map((label, column) =>
      el(`th${looks[column]}`, withBreaks(label))))),
    el("tbody", rows.map(row => el("tr", row.map(cellView))))));
}

function sectionView(block) {
  const content = {
    tiles: tilesView,
    checks: checksView,
    accounts: ({accounts}) => el("div.accounts.card", accounts.map(accountView)),
    table: tableView,
    timeline: timelineView,
    differences: differencesView,
    front: frontView,
    command: ({text}) => el("pre.card", text),
    text: () => el("hr"),
  }[block.type](block);
  if (!content) return null;
  const heading = block.heading && el("h2", withBreaks(block.heading));
  const note = block.note && el("p.note", withCode(block.note));
  if (block.folded) return el("section", el("details", el("summary", heading), content, note));
  return el("section", heading, content, note);
}

function showReport() {
  const report = JSON.parse(document.getElementById("data").textContent);
  const main = document.querySelector("main");
  document.title = `${report.title} · fleetsim ${report.command}`;
  main.replaceChildren(
    el("header", el("h1", report.title),
      el("p.note", [report.program, report.command, report.conditions].filter(Boolean).join(" · ")),
      verdictView(report.verdict)),
    ...report.blocks.map(sectionView).filter(Boolean));
  drawCharts();

  let width = main.clientWidth;
  addEventListener("resize", () => {
    if (width !== main.clientWidth) drawCharts();
    width = main.clientWidth;
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
}

showReport();
