// Elements, and the way that numbers and times are written.
/* exported el, button, withCode, badge, formatNumber, formatTime, cssValue, partColour */
"use strict";

/** `name` is a tag and its classes, as in "p.note". Text children are never parsed. */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

function button(name, label, onClick) {
  const element = el(name, label);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/** Sets what is between backticks as code. */
function withCode(text) {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, index) => (index % 2 ? el("code", part) : part));
}

function badge(passed) {
  return el(passed ? "span.badge.pass" : "span.badge.fail", passed ? "✓ PASS" : "✕ FAIL");
}

/** Whole digits are never rounded away. */
function formatNumber(value) {
  if (value === null) return "unknown";
  const digits = Math.abs(value) < 1000 ? {maximumSignificantDigits: 4}
                                        : {maximumFractionDigits: 0};
  return value.toLocaleString("en-US", digits);
}

/** As a scenario writes it: "1h30m". */
function formatTime(seconds) {
  let rest = Math.round(seconds * 1000);
  let text = "";
  for (const [unit, length] of [["d", 864e5], ["h", 36e5], ["m", 6e4]]) {
    if (rest >= length) text += Math.floor(rest / length) + unit;
    rest %= length;
  }
  return rest > 0 || !text ? `${text}${rest / 1000}s` : text;
}

function cssValue(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** The name of the colour of a chart's nth series. */
function partColour(index) {
  return `--part-${index % 8}`;
}
