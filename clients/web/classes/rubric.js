// Edits the criteria by which each person is marked.

import { button, fill, h } from "../dom.js";
import { text } from "../words/index.js";

export const usualRubric = () => text.usualRubric.split("|").map((name) => ({ name, most: 5 }));

export function rubricEditor(/** @type {Criterion[]} */ given) {
  const [criteria, list] = [structuredClone(given), h("ul", "stack")];

  function row(/** @type {Criterion} */ criterion) {
    const name = h("input", { required: true, maxLength: 100, value: criterion.name, "aria-label": text.criterion });
    const most = h("input", {
      type: "number",
      required: true,
      min: 1,
      max: 100,
      value: criterion.most,
      "aria-label": text.mostMarks,
    });
    const oninput = () => Object.assign(criterion, { name: name.value, most: most.valueAsNumber });
    const remove = () => draw(criteria.splice(criteria.indexOf(criterion), 1));
    return h(
      "li",
      { className: "criterion", oninput },
      name,
      "/",
      most,
      button("✕", remove, "quiet", { "aria-label": text.remove }),
    );
  }

  const draw = (_) => fill(list, criteria.map(row));
  const add = () => {
    draw(criteria.push({ name: "", most: 5 }));
    list.lastElementChild?.querySelector("input")?.focus();
  };
  draw(null);
  return { node: h("div", "stack", list, button(`+ ${text.criterion}`, add)), criteria };
}
