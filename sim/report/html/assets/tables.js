// Tables, which turn into a card for each row where they are too wide for the screen.
/* global el, withCode, withBreaks, badge, sketchView */
/* exported tableView, fitTables */

function topOf({sketch}) {
  return Math.max(1, ...sketch.flatMap(row => row.slice(1)));
}

/** Flags that copy as one line. Each starts a line, and wraps only between the parts of a path. */
function flagsView(flags) {
  const partsOf = flag =>
    flag.split(/(?<=[.,=])(?!\d)/).flatMap(part => [el("span", part), el("wbr")]);
  return el("code.flags", flags.flatMap(flag => [el("span.flag", partsOf(flag)), " "]));
}

function cellContent(cell) {
  if (cell === "PASS" || cell === "FAIL") return badge(cell === "PASS");
  if (typeof cell === "string") return withCode(cell).flatMap(withBreaks);
  if (cell.flags) return [flagsView(cell.flags), ...withCode(cell.text)];
  if (cell.sketch) return sketchView(cell);
  if (cell.link) return Object.assign(el("a", withBreaks(cell.text)), {href: `#${cell.link}`});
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
    // A card has no header row, so a cell carries its heading, unless it names the row or is the
    // only thing said of it. A setting's value, under a lower-case heading, names nothing alone.
    const isFirst = column === 0 || (column === 1 && header[0] === "#");
    view.classList.toggle("title", isFirst && !/^[a-z]/.test(header[column]));
    if (!view.classList.contains("title") && !(prose && header.length === 2))
      view.dataset.label = header[column];
    return view;
  };
  return el("div.card.scrolls", el(prose ? "table.prose" : "table.figures",
    el("thead", el("tr", header.map((label, column) =>
      el(`th${looks[column]}`, withBreaks(label))))),
    el("tbody", rows.map(row => el("tr", row.map(cellView))))));
}

function fitTables() {
  const frames = [...document.querySelectorAll(".scrolls")];
  for (const frame of frames) frame.classList.remove("stacked");
  const isPhone = matchMedia("(max-width: 700px)").matches;
  const tooWide = frames.filter(frame => isPhone || frame.scrollWidth > frame.clientWidth);
  for (const frame of tooWide) frame.classList.add("stacked");
}
