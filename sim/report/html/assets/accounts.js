// Expectations, and the answers to "why?".
/* global el, withCode, badge, formatTime */
/* exported accountView, checksView */

function stepView(step, isTimed) {
  return el("li",
    isTimed && el("time", formatTime(step.at_s)),
    el("div", el("span.sentence", withCode(step.text)),
      step.settings.length > 0 &&
        el("span.settings", step.settings.map(setting => el("code", setting)))));
}

function accountView({question, reasons, steps}) {
  return el("div.account",
    el("h4", withCode(question)),
    reasons.length > 0 && el("ul.reasons", reasons.map(reason => stepView(reason, false))),
    steps.length > 0 && el("ol.steps", steps.map(step => stepView(step, true))));
}

/** With `isOpen`, each failure shows its explanation at once. */
function checksView({checks, isOpen}) {
  const whyView = accounts => {
    const why = el("details", el("summary", "Why?"), el("div.accounts", accounts.map(accountView)));
    why.open = Boolean(isOpen);
    return why;
  };
  return el("ul.checks.card", checks.map(check => el("li",
    badge(check.passed),
    el("div.claim", check.name && el("strong", check.name), el("code", check.text)),
    el("div.evidence", check.evidence),
    check.accounts && whyView(check.accounts),
    check.replay && el("div.replay", "Replay: ", el("code", check.replay)))));
}
