// A lane for each instance, and its story.
/* global el, button, oneTabStop, withCode, partColour, formatNumber, legendItem, accountView */
/* exported lanesView */

const stateLooks = {
  "Pending": "starting",
  "Pending:Wait": "starting",
  "InService:Initial": "starting",
  "InService": "serving",
  "Protected": "serving",
  "Unhealthy": "unhealthy",
  "Standby": "idle",
  "Stopped": "idle",
  "Warmed:Pending": "idle",
  "Warmed:Stopped": "idle",
  "Warmed:Running": "idle",
  "Removing:Wait": "leaving",
  "Removing": "leaving",
};

/** The data numbers its sentences and settings, since most of them recur. */
function accountsOf(lane, phrases) {
  const step = ([at, text, settings]) =>
    ({at_s: at, text: phrases[text], settings: phrases[settings]});
  return lane.accounts.map(([question, reasons, steps]) =>
    accountView({question, reasons: reasons.map(step), steps: steps.map(step)}));
}

function laneTrack(view, lane, names) {
  const track = el("span.track");
  const {title, parts} = view.stack;
  lane.states.forEach(([from, state, image], index) => {
    const until = index + 1 < lane.states.length ? lane.states[index + 1][0] : view.duration;
    const look = stateLooks[names[state]];
    if (!look || until <= from || until <= view.from || from >= view.until) return;
    const part = parts.indexOf(title === "image" ? image : lane[title]);
    const bar = view.place(el(`i.${look}`), from, until);
    bar.style.setProperty("--colour", `var(${part < 0 ? "--faint" : partColour(part)})`);
    track.append(bar);
  });
  return track;
}

function lanesView(view, {lanes, phrases, states, groups, instances}) {
  const story = el("div.story.accounts");
  story.setAttribute("aria-live", "polite");
  const list = el("div.lanes");
  const keepTabStop = oneTabStop(list, "ArrowUp", "ArrowDown");
  const count = el("span.note");
  let chosen = null;
  const choose = (lane, row) => {
    chosen = lane;
    for (const other of list.querySelectorAll(".lane"))
      other.setAttribute("aria-pressed", other === row);
    story.replaceChildren(...accountsOf(lane, phrases));
    story.scrollIntoView({block: "nearest"});
  };
  const rowOf = lane => {
    const row = button("button.strip.lane",
      [el("span.name", el("bdi", lane.name)), laneTrack(view, lane, states)],
      () => choose(lane, row));
    row.title = lane.name;
    row.setAttribute("aria-pressed", lane === chosen);
    return row;
  };
  // Thousands of lanes would be slow to open and to zoom, so they come as the list is scrolled.
  let shown = [];
  let drawn = 0;
  const drawMore = () => {
    for (const end = Math.min(shown.length, drawn + 150); drawn < end; ++drawn) {
      const {group} = shown[drawn];
      // A lane has room only for the end of its name, so a heading says whose it is.
      if (groups.length > 1 && (drawn === 0 || shown[drawn - 1].group !== group))
        list.append(el("div.group", el("h4", groups[group])));
      (groups.length > 1 ? list.lastChild : list).append(rowOf(shown[drawn]));
    }
    keepTabStop();
  };
  const draw = () => {
    shown = lanes.filter(lane => {
      const [last, state] = lane.states[lane.states.length - 1];
      return lane.states[0][0] <= view.until && (stateLooks[states[state]] || last >= view.from);
    }).sort((one, other) => one.group - other.group);
    count.textContent = `${formatNumber(shown.length)} in this stretch`;
    list.replaceChildren();
    drawn = 0;
    drawMore();
  };
  draw();
  list.addEventListener("scroll", () => {
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) drawMore();
  });
  view.on("zoom", draw);
  view.on("stack", draw);

  const isWarmed = ([, state]) => states[state].startsWith("Warmed");
  const idle = lanes.some(lane => lane.states.some(isWarmed)) ? "standby or warm pool" :
    "standby or stopped";
  const legend = el("div.legend", [["starting", "starting"], ["serving", "in service"],
    ["unhealthy", "serving nothing"], ["leaving", "being removed"], ["idle", idle],
  ].map(([look, label]) => legendItem(`area.${look}`, "--part-0", label)));
  const sample = lanes.length < instances &&
    ` These are an even sample, ${formatNumber(lanes.length)} of ${formatNumber(instances)}; ` +
    "`fleetsim explain --instance` tells of any other.";
  return {
    story,
    lanes: lanes.length > 0 && el("figure.panel.instances",
      el("figcaption", el("h3", "Instances"), count, legend), list,
      el("p.note", withCode("Pick a lane to see why the instance came and went; the arrow keys " +
        `move between lanes.${sample || ""}`))),
  };
}
