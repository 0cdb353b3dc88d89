// Reads a run's charts and lanes by mouse, by touch and by keyboard.
"use strict";

const assert = require("node:assert/strict");
const {test} = require("node:test");
const {write, withReport, panel, pointOn, smallScenario, phone} = require("./harness");

const canary = "scenarios/canary-refresh.json";
// Zone b's two instances fail at 30m. Their replacements serve from 31m30s, in zones a and c.
const outage = smallScenario({}, {
  timeline: [{at: "30m", do: "zone_outage", zone: "b", for: "30m"},
    {at: "90m", do: "set", max_size: 50}],
});

function valuesOf(page, title) {
  return panel(page, title).first().locator(".key b").allTextContents();
}

function focused(page) {
  return page.evaluate(() => document.activeElement.title);
}

async function pressOnSlider(page, ...keys) {
  for (const key of keys) await page.getByRole("slider").press(key);
}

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

test("a finger picks a moment, which stays when it lifts", () =>
  withReport(["run", write("outage.json", outage)], async page => {
    await page.touchscreen.tap(...await pointOn(page, 1 / 8));
    assert.match(await page.textContent(".moment"), /at 1[45]m/);
    assert.deepEqual(await valuesOf(page, "Capacity"), ["2", "2", "2", "6", "6"]);
    await page.touchscreen.tap(...await pointOn(page, 3 / 8));
    assert.deepEqual(await valuesOf(page, "Capacity"), ["3", "0", "3", "6", "6"]);

    const action = page.locator(".action .band");
    const {width, height} = await action.boundingBox();
    assert.ok(width >= 24 && height >= 24, `${width} by ${height}`);
    assert.ok((await page.locator(".lane").first().boundingBox()).height >= 24);
    await action.tap();
    assert.equal(await page.innerText(".caption"), "1h30m: the operator sets max_size to 50");
    assert.equal(await page.textContent(".moment"), "values at 1h30m");
  }, phone));

test("the keyboard picks a moment, and keeps its place", () =>
  withReport(["run", write("outage.json", outage)], async page => {
    await pressOnSlider(page, "Home", "PageUp", "ArrowRight");
    assert.equal(await page.textContent(".moment"), "values at 31m");
    assert.deepEqual(await valuesOf(page, "Capacity"), ["2", "0", "2", "4", "6"]);
    assert.match(await page.getByRole("slider").getAttribute("aria-valuetext"),
      /^31m\. Capacity: a 2, b 0, c 2, in service 4, desired 6/);
    await pressOnSlider(page, "PageUp");
    assert.equal(await page.textContent(".moment"), "values at 31m30s");

    await page.locator(".fault .band").press("Enter");
    assert.equal(await page.textContent(".range"), "22m30s to 1h7m30s");
    assert.equal(await focused(page), "30m to 1h: zone b goes down for 30m");

    await page.getByRole("button", {name: "image"}).press("Tab");
    assert.equal(await focused(page), "web-1");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    assert.match(await page.innerText(".story"), /Why did web-2 come/);
    await page.keyboard.press("Tab");
    assert.equal(await page.locator(".lanes :focus").count(), 0);
  }));

test("a metric is read as a value that it had", () => {
  const metrics = ["launched{zone=a}", "launched + hours(total)", "mean(in_service)"];
  const command = ["run", write("outage.json", outage), ...metrics.flatMap(m => ["--metric", m])];
  return withReport(command, async page => {
    await pressOnSlider(page, "Home", "PageUp", ...Array(10).fill("ArrowLeft"));
    assert.equal(await page.textContent(".moment"), "values at 20m");
    // Nothing has been launched yet, and six instances have run for a third of an hour.
    assert.deepEqual(await valuesOf(page, "zone=a"), ["0"]);
    assert.deepEqual(await valuesOf(page, "hours(total)"), ["2"]);
    assert.deepEqual(await valuesOf(page, "mean(in_service)"), ["≈6"]);
  });
});

test("a thinned chart gives the range around a moment, not one of its points", () => {
  // Demand swings between 100 and 500 each second: 7,200 points.
  const demand = Array.from({length: 7200}, (_, second) => [`${second}s`, second % 2 ? 500 : 100]);
  const file = write("swings.json", smallScenario({load: {demand, per_instance: 100}}));
  return withReport(["run", file], async page => {
    await page.mouse.move(...await pointOn(page, 0.5013));
    assert.deepEqual(await valuesOf(page, "Demand"), ["100–500"]);
  });
});

test("a lane takes the colour of a new image", () =>
  withReport(["run", "scenarios/pools/rolling-upgrade.json"], async page => {
    await page.getByRole("button", {name: "image", exact: true}).click();
    const colours = locator =>
      locator.evaluateAll(marks => marks.map(mark => getComputedStyle(mark).backgroundColor));
    const images = await colours(panel(page, "Capacity").locator(".area"));
    assert.equal(images.length, 2);
    assert.deepEqual(await colours(page.locator(".lane").first().locator(".serving")), images);
  }));

test("many groups with long names can be told apart", () => {
  const {groups: {web}, ...rest} = smallScenario({desired_capacity: 1});
  const names = [..."abcdefghijkl"].map(letter => `${letter}-checkout-production-workers`);
  const groups = Object.fromEntries(names.map(name => [name, web]));
  return withReport(["run", write("many.json", {...rest, groups})], async page => {
    await page.getByRole("button", {name: "group", exact: true}).click();
    assert.deepEqual(await page.locator(".lanes h4").allInnerTexts(), names);
    const colours = await page.locator(".lane .serving")
      .evaluateAll(bars => bars.map(bar => getComputedStyle(bar).backgroundColor));
    assert.equal(new Set(colours).size, names.length);
  });
});
