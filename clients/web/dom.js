// Builds the page's parts. Strings always become text, never markup.

import { text } from "./words/index.js";

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, any>} [given] a class, or properties; those with a hyphen are attributes
 * @param {any[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, given = {}, ...children) {
  const node = document.createElement(tag);
  fill(node, ...children);
  for (const [name, value] of Object.entries(typeof given === "string" ? { className: given } : given)) {
    if (name === "style") Object.assign(node.style, value);
    else if (name.includes("-") || name === "list") node.setAttribute(name, value);
    else node[name] = value;
  }
  return node;
}

const present = (children) => children.flat(3).filter((child) => child || child === 0);

/** @param {Element} node */
export function fill(node, ...children) {
  node.replaceChildren(...present(children));
}

/** As `fill`, but what is there already stays, and with it the focus, a click under way and an alert once read out. */
export function redraw(/** @type {HTMLElement} */ node, ...children) {
  const fresh = h("div", {}, ...children);
  if (fresh.innerHTML === node.innerHTML) return;
  const stops = () => [...node.querySelectorAll("button, a, summary, select, input")];
  const focused = stops().indexOf(/** @type {Element} */ (document.activeElement));
  patch(node, fresh);
  if (!node.contains(document.activeElement))
    /** @type {HTMLElement | undefined} */ (stops()[focused])?.focus({ preventScroll: true });
}

/** A node may stand in for another of the same tag with the same `data-` attributes or, without any, first class. */
const kindOf = (/** @type {Node} */ node) =>
  node instanceof HTMLElement ? `${node.tagName} ${Object.entries(node.dataset).join() || node.classList[0]}` : "";

/** Of the listeners, only `onclick` is carried over. */
function patch(/** @type {Node} */ node, /** @type {Node} */ fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of node.childNodes) {
    const kind = kindOf(child);
    if (!spare.get(kind)?.push(child)) spare.set(kind, [child]);
  }
  const children = [...fresh.childNodes].map((wanted) => {
    const kept = spare.get(kindOf(wanted))?.shift();
    if (kept instanceof HTMLElement && wanted instanceof HTMLElement) {
      kept.onclick = wanted.onclick;
      if (kept.isEqualNode(wanted) && ![...wanted.querySelectorAll("button")].some((one) => one.onclick)) return kept;
      for (const name of kept.getAttributeNames()) if (!wanted.hasAttribute(name)) kept.removeAttribute(name);
      for (const { name, value } of wanted.attributes) {
        if (kept.getAttribute(name) === value) continue;
        if (name === "style")
          kept.style.cssText = value; // The page's policy forbids setting the attribute.
        else kept.setAttribute(name, value);
      }
      patch(kept, wanted);
    } else if (kept && kept.nodeValue !== wanted.nodeValue) kept.nodeValue = wanted.nodeValue;
    return kept ?? wanted;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  let next = node.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else node.insertBefore(child, next);
  }
}

export function complain(/** @type {string} */ message) {
  const problem = /** @type {HTMLElement} */ (
    document.querySelector("dialog[open] .problem") ?? document.getElementById("problem")
  );
  fill(problem, message && [h("span", {}, message), button(text.dismiss, () => fill(problem), "quiet")]);
  if (message) problem.scrollIntoView({ block: "nearest" });
}

/** Runs an action, and shows its failure. */
export const guarded =
  (/** @type {(...given: any[]) => any} */ action) =>
  async (...given) => {
    try {
      return await action(...given);
    } catch (error) {
      complain(/** @type {Error} */ (error).message);
    }
  };

/** For a button or a form: it takes no second press while the action runs. */
export function once(/** @type {(event: Event) => any} */ action) {
  let busy = false;
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    await guarded(action)(event);
    busy = false;
  };
}

export const button = (label, /** @type {(event: Event) => any} */ action, className = "", more = {}) =>
  h("button", { type: "button", className, onclick: once(action), ...more }, label);

export const field = (label, control, hint = "") =>
  h("label", "field", h("span", {}, label, hint && h("small", {}, ` ${hint}`)), control);

export const check = (label, /** @type {HTMLInputElement} */ box) => h("label", "check", box, h("span", {}, label));

/** @param {[string, string][]} options values and labels */
export function select(options, value = options[0]?.[0], more = {}) {
  return h("select", { value, ...more }, ...options.map(([key, label]) => h("option", { value: key }, label)));
}

export const card = (title, ...children) => h("section", "card", title && h("h2", {}, title), ...children);

export function table(caption, /** @type {any[]} */ headings, /** @type {any[][]} */ rows) {
  const head = h(
    "tr",
    {},
    headings.map((heading) => (heading ? h("th", { scope: "col" }, heading) : h("td"))),
  );
  const body = rows.map(([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    ),
  );
  const whole = h("table", {}, h("thead", {}, head), h("tbody", {}, body));
  return h("div", { className: "scrolls", tabIndex: 0, role: "group", "aria-label": caption }, whole);
}

/** With `save` it is a form, which closes once that has succeeded. */
export function dialog(title, content, /** @type {(() => any) | null} */ save = null, label = text.save) {
  const close = button(save ? text.cancel : text.close, () => node.close());
  const actions = h("div", "row end", close, save && h("button", "primary", label));
  const form = h("form", {}, h("h2", {}, title), content, h("div", { className: "problem", role: "alert" }), actions);
  const node = h("dialog", { "aria-label": title, onclose: () => node.remove() }, form);
  form.onsubmit = once(async () => {
    await save?.();
    node.close();
  });
  document.body.append(node);
  node.showModal();
  return node;
}

export function clock(/** @type {number | null | undefined} */ seconds) {
  if (seconds == null) return "";
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}

export const percent = (/** @type {number | null} */ share) => (share == null ? "–" : `${Math.round(100 * share)}%`);

export const date = (/** @type {string | number} */ moment) =>
  new Date(moment).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

/** Calls now and then again and again, never two at once, until the view is left. */
export async function poll(/** @type {AbortSignal} */ signal, seconds, action) {
  while (!signal.aborted) {
    await action();
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  }
}

export function filePicker(label, /** @type {(files: File[]) => any} */ take, more = {}) {
  const onchange = guarded(() => {
    const files = [...(input.files ?? [])];
    input.value = "";
    return files.length && take(files);
  });
  const input = h("input", { type: "file", className: "unseen", multiple: true, onchange, ...more });
  return h("label", "button", input, label);
}
