// Opens each kind of report as a reader would. `run` sets up what this needs.
"use strict";

const assert = require("node:assert/strict");
const {spawnSync} = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const {after, before, test} = require("node:test");
const {pathToFileURL} = require("node:url");
const {chromium} = require("playwright-core");

const root = path.resolve(__dirname, "../..");
const canary = "scenarios/canary-refresh.json";
const mix = ["scenarios/spot-mix.json", "--runs", "12"];
const share = "groups.web.on_demand_percentage_above_base_capacity";
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fleetsim-"));
let browser;

before(async () => {
  browser = await chromium.launch({executablePath: process.env.CHROMIUM, args: ["--disable-gpu"]});
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, {recursive: true});
});

function write(name, content) {
  fs.writeFileSync(path.join(folder, name), JSON.stringify(content));
  return path.join(folder, name);
}

/** Hands `look` the page and the JSON result. Any message, error or request fails the test. */
async function withReport(command, look) {
  const file = path.join(folder, "report.html");
  const done = spawnSync(path.resolve(process.env.FLEETSIM_BUILD, "fleetsim"),
    [...command, "--format", "json", "--html", file], {cwd: root, encoding: "utf8"});
  assert.ok(done.status <= 1, done.stderr);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({viewport: {width: 1200, height: 900}});
  const complaints = [];
  page.on("console", message => complaints.push(message.text()));
  page.on("pageerror", error => complaints.push(error.stack));
  page.on("request", request => request.url() === url || complaints.push(request.url()));
  page.setDefaultTimeout(20000);
  await page.goto(url);
  await look(page, JSON.parse(done.stdout));

  await page.emulateMedia({colorScheme: "dark"});
  await page.setViewportSize({width: 360, height: 700});
  await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
  assert.deepEqual(complaints, []);
  await page.close();
}

/** Whether the first number in the text is the value, to as many digits as it shows. */
function assertShows(text, value) {
  const shown = text.replaceAll(",", "").match(/-?\d+(?:\.(\d+))?/);
  const halfDigit = 0.5 * 10 ** -(shown[1] || "").length;
  assert.ok(Math.abs(Number(shown[0]) - value) <= halfDigit * (1 + 1e-9), `${text} for ${value}`);
}

function rowsOf(page, heading) {
  return page.locator("section", {has: page.locator("h2", {hasText: heading})}).locator("tbody tr")
    .evaluateAll(rows => rows.map(row => [...row.cells].map(cell => cell.textContent)));
}

async function assertFigures(page, result) {
  const tiles = await page.locator("[data-figure]").all();
  assert.ok(tiles.length >= 4);
  for (const tile of tiles) {
    const [metric, stat] = (await tile.getAttribute("data-figure")).split(".");
    assertShows(await tile.textContent(), result.metrics[metric][stat]);
  }
  const rows = await rowsOf(page, "All figures");
  assert.deepEqual(rows.map(row => row[0]), Object.keys(result.metrics));
  for (const [metric, ...cells] of rows) {
    ["min", "max", "mean", "final"].forEach((stat, index) =>
      assertShows(cells[index], result.metrics[metric][stat]));
  }
  assert.deepEqual((await rowsOf(page, "Assumptions")).map(row => row.slice(0, 2)),
    result.assumptions.map(({name, value}) => [name, value]));
  assert.equal(await page.locator(".checks .badge.pass").count(),
    result.expectations.filter(each => each.passed).length);
}

function panel(page, title) {
  return page.locator(".panel", {has: page.locator("h3", {hasText: title})});
}

/** Where a share of the time axis is on the screen, over the capacity chart. */
async function pointOn(page, shareOfAxis) {
  const plot = page.locator(".plot.tall");
  await plot.scrollIntoViewIfNeeded();
  const axis = await page.locator(".overlay").boundingBox();
  return [axis.x + shareOfAxis * axis.width, (await plot.boundingBox()).y + 80];
}

test("a run shows the verdict first, and the figures of its JSON result", () => {
  const stricter = write("nine.json", {expect: [{name: "nine", always: "in_service >= 9"}]});
  return withReport(["run", canary, "--with", stricter, "--metric", "total"], async (page, run) => {
    assert.match(await page.textContent("header .verdict.fail"), /1 of 6.*got 8 at 45m/);
    await assertFigures(page, run);
    assertShows(await panel(page, "Cost").locator("b").first().textContent(),
      run.metrics.cost.final);
    await page.click(".checks summary");
    assert.match(await page.innerText(".checks .accounts"), /zone b goes down[^]*BalancedOnly/);

    // At 1h, the outage has emptied zone b.
    await page.mouse.move(...await pointOn(page, 1 / 6));
    assert.deepEqual(await panel(page, "Capacity").locator(".key").allTextContents(),
      ["a4", "b0", "c4", "in service8", "desired12"]);
    await page.getByRole("button", {name: "market"}).click();
    assert.deepEqual(await panel(page, "Capacity").locator(".key").allTextContents(),
      ["on_demand3", "spot9", "in service12", "desired12"]);
  });
});

test("a drag zooms every chart and the lanes, and a click tells an instance's story", () =>
  withReport(["run", canary], async page => {
    const ticks = () => page.locator(".axis .plot").evaluateAll(plots => plots.map(plot =>
      [...plot.querySelectorAll(".dygraph-axis-label-x")].map(tick => tick.textContent).join()));
    const lanesAre = count => page.waitForFunction(
      wanted => document.querySelectorAll(".lane").length === wanted, count);
    const whole = await ticks();
    // The twelve at the start, twelve replacements, and one more for the canary lost with zone b.
    await lanesAre(25);

    await page.mouse.move(...await pointOn(page, 0.49));
    await page.mouse.down();
    await page.mouse.move(...await pointOn(page, 0.68), {steps: 4});
    await page.mouse.up();
    assert.match(await page.textContent(".range"), /^2h5\dm\S* to 4h\dm/);
    assert.deepEqual(await ticks(), whole.map(() => (
      "3h,3h5m,3h10m,3h15m,3h20m,3h25m,3h30m,3h35m,3h40m,3h45m,3h50m,3h55m,4h")));
    await lanesAre(12);

    await page.getByRole("button", {name: "Show the whole run"}).click();
    assert.deepEqual(await ticks(), whole);
    await page.click(".lane[title=web-14]");
    assert.match(await page.innerText(".story"),
      /Why did web-14 come[^]*refresh is requested[^]*Why did web-14 go[^]*zone b goes down/);
  }));

test("a user's text stays text", () => {
  const text = "</script><!--<img src=x onerror=alert(1)>&amp;";
  const file = write("names.json", {
    name: text, duration: "1h",
    cloud: {zones: [text], instance_types: {[text]: {vcpu: 1, price: 1}}, currency: text},
    groups: {[text]: {min_size: 1, max_size: 1,
      configurations: {v1: {instance_types: [text], image_id: text}}}},
    timeline: [{name: text, at: "1m", do: "zone_outage", zone: text, for: "1m"}],
    expect: [{name: text, always: "in_service > 0"}],
  });
  return withReport(["run", file], async page => {
    await page.click(".lane");
    for (const place of ["h1", ".claim strong", ".legend .key", ".lane .name", ".story h4",
      ".fault .label"]) {
      assert.ok((await page.locator(place).first().textContent()).includes(text), place);
    }
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 3);
  });
});

test("many runs get percentile bands", () =>
  withReport(["run", ...mix], async (page, run) => {
    await assertFigures(page, run);
    const [band, median] = await panel(page, "Cost").first().locator("b").allTextContents();
    assertShows(band, run.spread.cost.final.p5);
    assertShows(median, run.spread.cost.final.p50);
  }));

test("a cluster gets a chart of its pods", () =>
  withReport(["run", "scenarios/pools/rolling-upgrade.json"], async (page, run) => {
    await assertFigures(page, run);
    assert.deepEqual(await panel(page, "Pods").locator(".key").allTextContents(),
      ["running40", "pending0"]);
  }));

test("a month of spot opens, with a sample of its lanes", () =>
  withReport(["run", "bench/spot-month.json"], async (page, run) => {
    await assertFigures(page, run);
    await page.locator(".lane").last().scrollIntoViewIfNeeded();
    await page.locator(".lane").nth(200).click();
    assert.match(await page.innerText(".story"), /given notice[^]*is launched/);
  }));

test("a comparison shows its differences and its front", () =>
  withReport(["compare", ...mix, "--vary", `${share}=0,50,100`], async (page, {variants}) => {
    const rows = await rowsOf(page, "Variants");
    const changes = await page.locator(".differences .change").allTextContents();
    variants.forEach((variant, index) => {
      assertShows(rows[index][2], variant.metrics.cost.final);
      if (index === 0) return;
      const {mean, ci95} = variant.difference.cost.final;
      assertShows(changes[index - 1], mean);
      assertShows(changes[index - 1].split("±")[1], ci95[1] - mean);
    });
    assert.equal(await page.locator(".markers .marker").count(), 3);
    assert.equal(await page.locator(".sketch .canvas").count(), 3);
  }));

test("an optimum shows the winner among its front", () =>
  withReport(["optimize", ...mix, "--vary", `${share}=0..100:50`], async (page, {best, front}) => {
    assert.match(await page.textContent(".headline"), new RegExp(`=${best.settings[share]}$`));
    assertShows(await page.textContent("[data-figure='cost.final']"), best.metrics.cost.final);
    assert.equal(await page.locator(".markers .marker").count(), front.length);
    assert.ok(await page.locator(".differences .interval").count() > 0);
  }));

test("a suite has a row and a chart for each scenario", () =>
  withReport(["test", "scenarios", "--runs", "2"], async (page, {results}) => {
    assert.equal(await page.locator(".sketch .canvas").count(), results.length);
  }));

test("a hunt shows the run with the faults that it found", () =>
  withReport(["hunt", "bench/hunt/skewed-at-peak.json"], async (page, {found}) => {
    assert.equal(await page.locator(".fault .band").count(), found.faults.length);
    await assertFigures(page, found.result);
  }));

test("a drill of a plan has a row for each fault, with a chart before and one after", () =>
  withReport(["drill", "tests/fixtures/terraform-plan.json"], async (page, drill) => {
    assert.match(await page.textContent(".verdict.fail"), /WORSE/);
    const rows = await rowsOf(page, "Group web");
    assert.equal(rows.length, drill.drills.length);
    drill.drills.forEach((row, index) => {
      assertShows(rows[index][1], 100 * row.after.lowest_share);
      assertShows(rows[index][3], row.after.cost);
    });
    assert.equal(await page.locator(".sketch .canvas").count(), 2 * rows.length);
    assert.equal((await rowsOf(page, "Findings")).length, drill.findings.length);
  }));
