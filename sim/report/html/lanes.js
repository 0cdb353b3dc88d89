// A lane for each instance, and its story.
/* global el, button, withCode, partColour, formatNumber, legendItem, accountView */
/* exported lanesView */

const stateLooks = {
  "Pending": "starting",
  "Pending:Wait": "starting",
  "InService": "serving",
  "Protected": "serving",
  "Unhealthy": "unhealthy",
  "Standby": "idle",
  "Stopped": "idle",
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
  const part = view.stack.parts.indexOf(lane[view.stack.title]);
  track.style.setProperty("--colour", `var(${part < 0 ? "--faint" : partColour(part)})`);
  lane.states.forEach(([from, state], index) => {
    const until = index + 1 < lane.states.length ? lane.states[index + 1][0] : view.duration;
    const look = stateLooks[names[state]];
    if (look && until > from && until > view.from && from < view.until) {
      track.append(view.place(el(`i.${look}`), from, until));
    }
  });
  return track;
}

function lanesView(view, {lanes, phrases, states, instances}) {
  const story = el("div.story.accounts");
  story.setAttribute("aria-live", "polite");
  const list = el("div.lanes");
  const count = el("span.note");
  let chosen = null;
  const choose = (lane, row) => {
    chosen = lane;
    for (const other of list.children) other.setAttribute("aria-pressed", other === row);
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
  const drawMore = () => {
    const drawn = list.children.length;
    list.append(...shown.slice(drawn, drawn + 150).map(rowOf));
  };
  const draw = () => {
    shown = lanes.filter(lane => {
      const [last, state] = lane.states[lane.states.length - 1];
      return lane.states[0][0] <= view.until && (stateLooks[states[state]] || last >= view.from);
    });
    count.textContent = `${formatNumber(shown.length)} in this stretch`;
    list.replaceChildren();
    drawMore();
  };
  draw();
  list.addEventListener("scroll", () => {
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) drawMore();
  });
  view.on("zoom", draw);
  view.on("stack", draw);

  const legend = el("div.legend", [["starting", "starting"], ["serving", "in service"],
    ["unhealthy", "serving nothing"], ["leaving", "being removed"], ["idle", "standby or stopped"],
  ].map(([look, label]) => legendItem(`area.${look}`, "--part-0", label)));
  const sample = lanes.length < instances &&
    ` These are an even sample, ${formatNumber(lanes.length)} of ${formatNumber(instances)}; ` +
    "`fleetsim explain --instance` tells of any other.";
  return {
    story,
    lanes: lanes.length > 0 && el("figure.panel",
      el("figcaption", el("h3", "Instances"), count, legend), list,
      el("p.note", withCode(`Click a lane to see why the instance came and went.${sample || ""}`))),
  };
}
